#include "glsl/tokens.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "glsl/clean.h"

#include <stdlib.h>

enum {
    MARGIN_TOKENS = 4
};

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
