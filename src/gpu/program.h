/* Linked programs and their variables, and the steps that build one from GLSL ES. No GL types. */
#ifndef GESSO_GPU_PROGRAM_H
#define GESSO_GPU_PROGRAM_H

#include <gesso/draw.h>

enum {
    GESSO_VERTEX,
    GESSO_FRAGMENT,
    GESSO_STAGES
};

enum {
    GESSO_LOG_BYTES = 4096
};

typedef struct gesso_glsl_type {
    unsigned gl;
    const char *name;
    gesso_uniform_type given_as;
    unsigned scalar; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT; for a sampler, its texture binding */
    int rows, columns;
} gesso_glsl_type;

static inline bool gesso_uniform_type_is_float(gesso_uniform_type type) {
    return type < GESSO_INT;
}

/* A uniform block. Unless a call gives a buffer for it, its members are gathered in `bytes`. */
typedef struct gesso_uniform_block {
    char *name;
    uint8_t *bytes;
    size_t size;
    unsigned buffer;
    bool is_changed;   /* since `buffer` was filled */
    uint64_t given_at; /* as in gesso_variable */
} gesso_uniform_block;

/* Where a uniform lies in its block, in bytes. */
typedef struct gesso_block_member {
    gesso_uniform_block *block; /* NULL if it is in none */
    int offset, array_stride, row_stride, column_stride;
} gesso_block_member;

/* An attribute or a uniform of a linked program. Each sampler of an array is one, as "name[1]". */
typedef struct gesso_variable {
    char *name;
    const gesso_glsl_type *type;
    int location;
    int array_length;
    int texture_unit;
    size_t bytes;
    void *fallback;    /* its default */
    void *current;     /* what GL holds */
    uint64_t given_at; /* the program's draw count when a call last named it */
    gesso_block_member member;
    /* These are set by glsl/. */
    const struct gesso_known_name *known; /* NULL for no meaning */
    bool has_default, was_reported;
    bool is_of_vertex_stage; /* and not of the other, in a user's program */
} gesso_variable;

typedef struct gesso_variables {
    gesso_variable *items;
    size_t count;
} gesso_variables;

struct gesso_program {
    gesso_context *context;
    unsigned id;
    gesso_variables attributes, uniforms;
    gesso_uniform_block *blocks; /* each at the binding point of its index */
    size_t block_count;
    uint64_t draws;
    uint64_t cache_key;
    gesso_program *next_cached;
    /* What glsl/ keeps with the program. Both may be NULL. */
    struct gesso_program_notes *notes;
    void (*destroy_notes)(struct gesso_program_notes *notes);
};

/* A program with no stages. GL is begun on success. */
gesso_program *gesso_program_begin(gesso_context *context, gesso_error *error);

/* GL must be begun. */
bool gesso_gl_has_extension(const char *name);

/* On failure these two leave the driver's words in `log`, and a stage may be tried again. */
bool gesso_program_compile(gesso_program *program, int stage, const char *text,
                           char log[GESSO_LOG_BYTES]);
bool gesso_program_link(gesso_program *program, char log[GESSO_LOG_BYTES]);

/* Lists the attributes and uniforms of a program that has just been linked. */
bool gesso_program_reflect(gesso_program *program, gesso_error *error);

/* Ends GL, and returns the program if all is `ok`; else destroys it and returns NULL. */
gesso_program *gesso_program_end(gesso_program *program, bool ok, gesso_error *error);

/* A context owns the programs in its cache. NULL if none has the key. */
gesso_program *gesso_program_cache_find(const gesso_context *context, uint64_t key);
void gesso_program_cache_add(gesso_program *program, uint64_t key);

void gesso_variables_release(gesso_variables *variables);
gesso_variable *gesso_variables_find(const gesso_variables *variables, const char *name);
/* Whether the variable is an element of the array of samplers `name`. */
bool gesso_variable_is_element(const gesso_variable *variable, const char *name, size_t length);
/* The error for a name that is not there, which lists those that are. */
bool gesso_variables_lack(const gesso_variables *variables, const char *kind, const char *name,
                          gesso_error *error);
/* Writes a float or, for a type of integers, an int32_t. */
void gesso_glsl_store(const gesso_glsl_type *type, void *values, int index, float value);
const char *gesso_uniform_type_name(gesso_uniform_type type);

#endif
