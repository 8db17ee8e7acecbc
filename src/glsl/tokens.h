/* GLSL as tokens, before preprocessing: enough to rename things and to see what is declared. */
#ifndef GESSO_GLSL_TOKENS_H
#define GESSO_GLSL_TOKENS_H

#include "base/word_list.h"

typedef enum gesso_token_kind {
    GESSO_TOKEN_MARK, /* one character of punctuation */
    GESSO_TOKEN_WORD,
    GESSO_TOKEN_INTEGER, /* in plain decimal */
    GESSO_TOKEN_NUMBER   /* any other */
} gesso_token_kind;

enum {
    GESSO_MOST_CASTS = 2
};

/* A call that is to be written round an expression. */
typedef struct gesso_cast {
    const char *function;
    const struct gesso_token *last;
} gesso_cast;

typedef struct gesso_token {
    gesso_text text;
    gesso_text gap; /* the space before it */
    gesso_token_kind kind;
    size_t line;                         /* from 1 */
    const struct gesso_token *directive; /* the "#" that it follows, or is */
    const struct gesso_token *statement; /* the first token of its statement */
    int braces, brackets;                /* that are open before it */
    bool is_conditional;                 /* under an #if */
    bool is_declared;                    /* the name in a declaration or a #define */
    gesso_cast casts[GESSO_MOST_CASTS];  /* that start here, the innermost first */
    int cast_count, casts_ended;
} gesso_token;

/* Empty tokens lie on either side of the items, so neighbours can be read with no check. */
typedef struct gesso_tokens {
    char *text; /* with comments blanked */
    gesso_token *items, *end;
    gesso_token *storage;
    bool converts_in_macros; /* a cast needs shaders/dialects/conversions.glsl */
} gesso_tokens;

/* Release the tokens after a failure too. */
bool gesso_tokens_read(gesso_tokens *tokens, const char *text, gesso_error *error);
void gesso_tokens_release(gesso_tokens *tokens);

static inline bool gesso_token_is(const gesso_token *token, const char *words) {
    return gesso_is_among(token->text, words);
}

/* Outside every function, struct and parameter list. */
static inline bool gesso_token_is_global(const gesso_token *token) {
    return token->braces == 0 && token->brackets == 0;
}

/* Whether one of `words` comes before the token in its statement, outside any brackets. */
bool gesso_token_is_qualified(const gesso_token *token, const char *words);

/* The first token that is one of `words`, or NULL. */
const gesso_token *gesso_tokens_find(const gesso_tokens *tokens, const char *words);

/* Marks the casts that desktop GLSL implies and GLSL ES wants written. Fails only for memory. */
bool gesso_tokens_add_casts(gesso_tokens *tokens, gesso_error *error);

#endif
