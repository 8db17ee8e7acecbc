/* Telling which integer literals a desktop shader meant as floats. */
#include "glsl/tokens.h"

static const char INTEGER_TYPES[] = "int uint ivec2 ivec3 ivec4 uvec2 uvec3 uvec4";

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
