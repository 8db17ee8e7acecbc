/* A build tool that turns Gesso's own shaders into C, for the CPU back end.
 *
 * It runs a shader once on symbols: calls are inlined, loops unrolled, vectors and structs split
 * into their numbers, and branches made into choices. What remains is a list of terms, each one
 * operation on a vector of pixels. Terms that lead nowhere are dropped, and a choice that is the
 * same for a whole row of pixels becomes a real branch again. Type checking is left to GL.
 *
 * It stops the build at what those shaders have no need of: matrices, overloads, `else`, `!`, `--`,
 * `while`, a loop whose length differs between pixels, a return before a function's end, a variable
 * with no first value, `==` on vectors, and division or functions of integers that are not
 * constant. */
#ifndef GESSO_TOOLS_TRANSLATOR_H
#define GESSO_TOOLS_TRANSLATOR_H

#include <stdbool.h>
#include <stdio.h>

enum {
    LONGEST_TEXT = 128,
    MOST_TOKENS = 16384,
    MOST_TERMS = 16384,
    MOST_NAMES = 512,
    MOST_CELLS = 2048,
    MOST_PARTS = 72, /* of one value; the sky's turns are the largest */
    MOST_ARGUMENTS = 16,
    MOST_TYPES = 32,
    MOST_ROUNDS = 8 /* of a loop whose length is a uniform: one for each light */
};

typedef enum term_kind {
    KIND_FLOAT,
    KIND_INT,
    KIND_UINT,
    KIND_BOOL,
    KIND_COLUMNS, /* where a texture is read, across */
    KIND_ROW      /* and upwards */
} term_kind;

/* A chain of conditions that are the same for a whole row. NULL is the one that always holds. */
typedef struct guard {
    const struct guard *outer;
    const struct term *condition;
    bool is_true;
} guard;

/* One number for each pixel. */
/* The expression of gl_FragCoord.x. */
static const char PIXEL_CENTERS[] = "centers_from(x)";

typedef struct term {
    char name[16], expression[LONGEST_TEXT];
    term_kind kind;
    bool is_constant;
    bool varies; /* along a row */
    double constant;
    const struct term *operands[3];
    bool is_choice; /* its operands are the condition, and the values if true and if false */
    bool is_mask;   /* of the pixels that are left after a discard */
    bool is_needed;
    const guard *needed_under;
} term;

typedef struct member {
    const char *name;
    int first, count;
} member;

/* A number, a vector, an array of vectors, or a struct of numbers and vectors. */
typedef struct glsl_type {
    const char *name;
    int count;
    int element_count; /* what an index picks */
    term_kind kinds[MOST_PARTS];
    member members[MOST_PARTS];
} glsl_type;

typedef struct value {
    const glsl_type *type; /* NULL for a computed number or vector */
    int count;
    const term *parts[MOST_PARTS];
    const term **cells[MOST_PARTS]; /* where each part lives, if it can be assigned */
} value;

typedef struct variable {
    const char *name;
    value value;
} variable;

typedef struct function {
    const char *name;
    int parameters; /* the token after the opening bracket */
    int end;        /* the token after the body */
} function;

typedef struct uniform {
    const char *name;
    int first, count; /* among the numbers; or among the samplers, with a count of 0 */
    const term *parts[MOST_PARTS];
} uniform;

/* Start from zeros. */
typedef struct translator {
    const char *path;
    char *text;
    const char *tokens[MOST_TOKENS];
    int at;

    term terms[MOST_TERMS];
    int term_count;
    guard guards[MOST_NAMES];
    int guard_count;
    glsl_type types[MOST_TYPES];
    int type_count;
    function functions[MOST_NAMES];
    int function_count;
    variable variables[MOST_NAMES];
    int variable_count;
    int global_count, first_local; /* the variables between these are its callers' */
    const term *cells[MOST_CELLS];
    int cell_count;

    uniform uniforms[MOST_NAMES];
    int uniform_count, sampler_count, number_count;
    double defaults[MOST_NAMES];
    const variable *output;

    const term *condition; /* of the statement being run */
    const term *kept;      /* the pixels not discarded */
    const function *running;
    value returned;
} translator;

/* tokens.c */
void read_tokens(translator *state, const char *path);
_Noreturn void fail(const translator *state, const char *cause);
/* Advances a count of things for which there are `capacity` places, and returns its old value. */
int claim(const translator *state, int *count, int capacity);
const char *peek(const translator *state);
const char *take(translator *state);
bool accept(translator *state, const char *token);
void expect(translator *state, const char *token);
/* From an opening bracket or brace to just past the one that closes it. */
void skip_brackets(translator *state);

/* terms.c */
/* `format` has a $ for each operand that is not NULL. */
const term *term_of(translator *state, term_kind kind, const char *format, const term *a,
                    const term *b, const term *c);
/* One that differs from pixel to pixel, given in C. */
const term *varying_term(translator *state, term_kind kind, const char *expression);
const term *constant_term(translator *state, term_kind kind, double constant);
const term *binary_term(translator *state, const char *symbol, const term *a, const term *b);
const term *chosen_term(translator *state, const term *condition, const term *yes, const term *no);
const term *converted_term(translator *state, term_kind kind, const term *source);

/* branches.c */
extern const char *const C_TYPES[];
/* Marks the terms that these results come from, each with the guard under which it is needed. */
void find_needed_terms(translator *state, const term *const *results, int count);
/* Writes the needed terms that vary along a row, or those that do not. */
void write_terms(FILE *file, const translator *state, bool varies, int indent);

/* passes.c */
void write_pass(FILE *file, translator *state, int index);

/* functions.c */
void write_function(FILE *file, translator *state, const char *name);

/* names.c */
void add_builtin_names(translator *state);
/* These give NULL for a name that is not of their sort. */
const glsl_type *find_type(const translator *state, const char *name);
const function *find_function(const translator *state, const char *name);
const variable *find_variable(const translator *state, const char *name);
const variable *add_variable(translator *state, const char *name, value initial);
value zeros_of(translator *state, const glsl_type *type);
value single(const term *only);
/* A single number stands for each part of a vector. */
const term *part_of(const value *whole, int index);

/* expressions.c */
value run_expression(translator *state);
value combine(translator *state, const char *symbol, const value *a, const value *b);

/* calls.c */
value run_call(translator *state, const char *name, const value *arguments, int count);

/* statements.c */
void run_statement(translator *state);

/* declarations.c */
void read_declarations(translator *state);

#endif
