#include "gpu/tokens.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "gpu/clean.h"

#include <stdlib.h>

enum {
    MARGIN_TOKENS = 4
};

static const char INTEGER_TYPES[] = "int uint ivec2 ivec3 ivec4 uvec2 uvec3 uvec4";

bool gesso_is_among(gesso_text word, const char *words) {
    const char *end = words ? words + strlen(words) : NULL;
    for (const char *at = words; at && word.length > 0; at += word.length) {
        at = memmem(at, (size_t)(end - at), word.start, word.length);
        if (!at || ((at == words || at[-1] == ' ') && gesso_is_space(at[word.length]))) {
            return at != NULL;
        }
    }
    return false;
}

static bool is_word_part(char c) {
    return gesso_is_letter(c) || gesso_is_digit(c) || c == '_';
}

static gesso_token scan(const char *start) {
    const char *end = start + 1;
    gesso_token_kind kind = GESSO_TOKEN_MARK;
    if (gesso_is_digit(*start) || (*start == '.' && gesso_is_digit(*end))) {
        while (is_word_part(*end) || *end == '.' ||
               ((*end == '-' || *end == '+') && gesso_to_upper(end[-1]) == 'E')) {
            end++;
        }
        bool is_octal = *start == '0' && end > start + 1;
        bool is_plain = start + strspn(start, "0123456789") == end && !is_octal;
        kind = is_plain ? GESSO_TOKEN_INTEGER : GESSO_TOKEN_NUMBER;
    } else if (is_word_part(*start)) {
        while (is_word_part(*end)) {
            end++;
        }
        kind = GESSO_TOKEN_WORD;
    }
    return (gesso_token){.text = gesso_text_between(start, end), .kind = kind};
}

/* Returns the count. `items` may be NULL. */
static size_t split(const char *text, gesso_token *items) {
    size_t count = 0;
    size_t line = 1;
    const gesso_token *directive = NULL;
    const char *gap = text;
    while (*text) {
        if (gesso_is_space(*text) || (text[0] == '\\' && text[1] == '\n')) {
            directive = *text == '\n' ? NULL : directive;
            text += *text == '\\';
            line += *text++ == '\n';
            continue;
        }
        gesso_token token = scan(text);
        if (items) {
            directive = !directive && *text == '#' ? &items[count] : directive;
            token.gap = gesso_text_between(gap, text);
            token.line = line;
            token.directive = directive;
            items[count] = token;
        }
        count++;
        gap = text += token.text.length;
    }
    return count;
}

/* `first` is the name that the statement has declared so far, if any. */
static bool declares(const gesso_token *token, const gesso_token *first) {
    const gesso_token *before = token - 1;
    bool next_is_word = token[1].kind == GESSO_TOKEN_WORD && !token[1].directive;
    if (token->kind != GESSO_TOKEN_WORD || before->directive || next_is_word) {
        return false;
    }
    if (gesso_token_is(before, ",")) {
        return first && first->brackets == token->brackets;
    }
    return before->kind == GESSO_TOKEN_WORD && !gesso_token_is(before, "return else case do");
}

static void find_structure(gesso_tokens *tokens) {
    gesso_token state = {0};
    const gesso_token *first = NULL;
    int conditions = 0;
    for (gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (token->directive) {
            bool is_name = token == token->directive + 1;
            conditions += is_name && gesso_token_is(token, "if ifdef ifndef");
            conditions -= is_name && gesso_token_is(token, "endif");
            token->is_declared =
                token == token->directive + 2 && gesso_token_is(token - 1, "define");
            token->statement = token;
            continue;
        }
        state.statement = state.statement ? state.statement : token;
        token->statement = state.statement;
        token->braces = state.braces;
        token->brackets = state.brackets;
        token->is_conditional = conditions > 0;
        token->is_declared = declares(token, first);
        first = !first && token->is_declared ? token : first;
        char mark = *token->text.start;
        state.braces += (mark == '{') - (mark == '}');
        state.brackets += (mark == '(' || mark == '[') - (mark == ')' || mark == ']');
        if (strchr(";{}", mark)) {
            state.statement = first = NULL;
        }
    }
}

bool gesso_tokens_read(gesso_tokens *tokens, const char *text, gesso_error *error) {
    *tokens = (gesso_tokens){.text = gesso_copy_text(text, error)};
    if (!tokens->text) {
        return false;
    }
    gesso_glsl_clean(tokens->text);
    size_t count = split(tokens->text, NULL);
    tokens->storage = gesso_allocate(count + 2 * (size_t)MARGIN_TOKENS, sizeof(gesso_token), error);
    if (!tokens->storage) {
        return false;
    }
    tokens->items = tokens->storage + MARGIN_TOKENS;
    tokens->end = tokens->items + split(tokens->text, tokens->items);
    find_structure(tokens);
    return true;
}

void gesso_tokens_release(gesso_tokens *tokens) {
    free(tokens->text);
    free(tokens->storage);
}

bool gesso_token_is_qualified(const gesso_token *token, const char *words) {
    const gesso_token *at = token->statement;
    /* Qualifiers come first, so a long statement need not be searched to its end. */
    for (; at < token && !at->is_declared; at++) {
        if (!at->directive && at->brackets == 0 && gesso_token_is(at, words)) {
            return true;
        }
    }
    return false;
}

const gesso_token *gesso_tokens_find(const gesso_tokens *tokens, const char *words) {
    for (const gesso_token *token = tokens->items; token < tokens->end; token++) {
        if (token->kind == GESSO_TOKEN_WORD && gesso_token_is(token, words)) {
            return token;
        }
    }
    return NULL;
}

/* Whether the operand next to `token`, in the direction `step`, has nothing but integers in it. */
static bool is_whole_operand(const gesso_token *token, int step) {
    int depth = 0;
    for (token += step; token->text.length > 0; token += step) {
        if (token->kind == GESSO_TOKEN_WORD || token->kind == GESSO_TOKEN_NUMBER) {
            return false;
        }
        depth += gesso_token_is(token, "(") - gesso_token_is(token, ")");
        if (depth == 0 && !gesso_token_is(token, "- +")) {
            break;
        }
    }
    return true;
}

/* An index, a part of an integer's declaration or constructor, or a loop's count. */
static bool must_stay_whole(const gesso_token *token) {
    int depth = token->brackets;
    for (const gesso_token *at = token - 1; at >= token->statement; at--) {
        if (at->brackets < depth) {
            depth = at->brackets;
            if (gesso_token_is(at, "[") || gesso_token_is(at - 1, INTEGER_TYPES)) {
                return true;
            }
        }
        if (at->is_declared && gesso_token_is(at - 1, INTEGER_TYPES)) {
            return true;
        }
    }
    const gesso_token *loop = token->statement - 1;
    while (loop->brackets > 0 && !gesso_token_is(loop, INTEGER_TYPES)) {
        loop--;
    }
    return loop->brackets > 0 && token->brackets > 0;
}

bool gesso_tokens_promote(gesso_tokens *tokens, size_t line) {
    gesso_token *first = tokens->items;
    while (first < tokens->end && first->line < line) {
        first++;
    }
    for (const gesso_token *token = first; token->line == line && line > 0; token++) {
        /* 1 / 2 is 0, and 1.0 / 2.0 is not. */
        if (gesso_token_is(token, "/") && is_whole_operand(token, -1) &&
            is_whole_operand(token, 1)) {
            return false;
        }
    }
    bool changed = false;
    for (gesso_token *token = first; token->line == line && line > 0; token++) {
        if (token->kind == GESSO_TOKEN_INTEGER && !token->directive && !token->needs_point &&
            !must_stay_whole(token)) {
            changed = token->needs_point = true;
        }
    }
    return changed;
}
