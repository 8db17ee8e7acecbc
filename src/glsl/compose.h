/* Gesso's own programs, joined from parts and kept by their context. */
#ifndef GESSO_GLSL_COMPOSE_H
#define GESSO_GLSL_COMPOSE_H

#include <gesso/program.h>

enum {
    GESSO_MOST_SHADER_PARTS = 5
};

/* Each stage is its parts joined in order. Parts of zeros are skipped. */
typedef struct gesso_program_parts {
    gesso_shader vertex[GESSO_MOST_SHADER_PARTS];
    gesso_shader fragment[GESSO_MOST_SHADER_PARTS];
} gesso_program_parts;

/* The GLSL ES 3.00 program of Gesso's prelude, `defines` (which may be NULL) and these parts.
 * It is compiled on first use, and the context owns it. */
gesso_program *gesso_program_compose(gesso_context *context, const char *defines,
                                     const gesso_program_parts *parts, gesso_error *error);

/* The program of a pass over the viewport whose fragment stage is one built-in file. */
gesso_program *gesso_screen_program(gesso_context *context, const char *path, gesso_error *error);

#endif
