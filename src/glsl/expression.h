/* Finding the types of GLSL's expressions, as far as the casts that desktop GLSL implies need them.
 * The text is not preprocessed and may be wrong, so whatever is not understood has no known type
 * and is left for the driver to judge. */
#ifndef GESSO_GLSL_EXPRESSION_H
#define GESSO_GLSL_EXPRESSION_H

#include "glsl/tokens.h"

enum {
    GESSO_DEEPEST_NESTING = 100,
    GESSO_MOST_ARGUMENTS = 32
};

/* Each of the last three converts to those after it. */
typedef enum gesso_scalar_kind {
    GESSO_SCALAR_UNKNOWN,
    GESSO_SCALAR_INT,
    GESSO_SCALAR_UINT,
    GESSO_SCALAR_FLOAT
} gesso_scalar_kind;

/* An array has the type of its elements. */
typedef struct gesso_value_type {
    gesso_scalar_kind scalar;
    int size; /* of a vector of integers */
    bool is_array;
    gesso_text name; /* which may be a struct's */
} gesso_value_type;

typedef enum gesso_symbol_kind {
    GESSO_SYMBOL_VARIABLE,
    GESSO_SYMBOL_FUNCTION, /* its members are its parameters */
    GESSO_SYMBOL_STRUCT,
    GESSO_SYMBOL_MEMBER, /* follows what it belongs to */
    GESSO_SYMBOL_MACRO
} gesso_symbol_kind;

typedef struct gesso_glsl_symbol {
    gesso_symbol_kind kind;
    gesso_token *name;
    gesso_value_type type;
    size_t member_count;
} gesso_glsl_symbol;

typedef struct gesso_expression {
    gesso_value_type type;
    gesso_token *first, *last;
} gesso_expression;

typedef struct gesso_glsl_parser {
    gesso_tokens *tokens;
    gesso_token *at;
    const gesso_token *macro;   /* the directive whose body is being read, or NULL */
    gesso_glsl_symbol *symbols; /* those in scope, the innermost last */
    size_t symbol_count, symbol_capacity;
    int depth;
    gesso_expression (*arguments)[GESSO_MOST_ARGUMENTS]; /* of the call at each depth */
    size_t steps_left; /* macros may nest so that they grow exponentially */
} gesso_glsl_parser;

/* The next token. It is empty at the end of the text or of a macro's body. Outside a macro,
 * directives are passed over and their macros noted. */
gesso_token *gesso_parser_peek(gesso_glsl_parser *parser);
gesso_token *gesso_parser_next(gesso_glsl_parser *parser);
/* Takes the next token if it is one of `words`. */
bool gesso_parser_take(gesso_glsl_parser *parser, const char *words);
void gesso_parser_declare(gesso_glsl_parser *parser, gesso_glsl_symbol symbol);
/* False, once the text nests too deeply. Else `depth` is to be lowered again. */
bool gesso_parser_descend(gesso_glsl_parser *parser);

gesso_value_type gesso_type_named(gesso_text name);

/* Reads up to a comma or whatever else cannot go on, and marks the casts inside. */
gesso_expression gesso_parse_expression(gesso_glsl_parser *parser);
/* Marks a cast round the expression, if it needs one to be of that kind. */
void gesso_cast_to(gesso_glsl_parser *parser, gesso_expression *value, gesso_scalar_kind scalar);

#endif
