/* Shader programs.
 *
 * A shader may `#include "file"`, from beside itself, or `#include <common/srgb.glsl>`, from
 * Gesso's own shaders. Each file is included once. A uniform may have a default, on one line:
 * `uniform vec3 tint = vec3(1.0, 0.5, 0.0);`. Errors give the file and line at fault. */
#ifndef GESSO_PROGRAM_H
#define GESSO_PROGRAM_H

#include <gesso/context.h>

typedef struct gesso_program gesso_program;

/* A file to read; or text, with an optional path that names it in errors. */
typedef struct gesso_shader {
    const char *path;
    const char *text;
} gesso_shader;

typedef struct gesso_program_desc {
    gesso_shader vertex, fragment;
} gesso_program_desc;

GESSO_API gesso_program *gesso_program_create(gesso_context *context,
                                              const gesso_program_desc *desc, gesso_error *error);
GESSO_API void gesso_program_destroy(gesso_program *program);

#endif
