/* Shader programs, in any of the dialects of docs/shaders.md.
 *
 * A shader may `#include "file"`, from beside itself, or `#include <common/srgb.glsl>`, from
 * Gesso's own shaders. Each file is included once. A uniform may have a default, on one line:
 * `uniform vec3 tint = vec3(1.0, 0.5, 0.0);`. Errors give the file and line at fault. */
#ifndef GESSO_PROGRAM_H
#define GESSO_PROGRAM_H

#include <gesso/context.h>

enum {
    GESSO_SHADERTOY_BUFFERS = 4
};

typedef struct gesso_program gesso_program;
typedef struct gesso_settings gesso_settings;

/* A file to read; or text, with an optional path that names it in errors. */
typedef struct gesso_shader {
    const char *path;
    const char *text;
} gesso_shader;

/* A stage that is not given is the file beside the other with the same stem. With no such file, a
 * default vertex stage serves the fragment shader's varyings. */
typedef struct gesso_program_desc {
    gesso_shader vertex, fragment;
    const char *path;                   /* in place of those: a file of either stage */
    const char *const *include_folders; /* tried after the including file's own; NULL ends them */
    /* What the mesh has, for shaders that test MODEL_VERTEX_COLOR and its kin. */
    bool has_colors, has_normals, has_texcoords, has_tangents;
    const char *other_path;   /* with `path`: the other stage, whatever the two files' names */
    gesso_settings *settings; /* its macros and bound names count; it is not kept */
    /* Shadertoy's further tabs, for a backdrop: Common, and Buffer A to Buffer D. */
    gesso_shader common, buffers[GESSO_SHADERTOY_BUFFERS];
} gesso_program_desc;

GESSO_API gesso_program *gesso_program_create(gesso_context *context,
                                              const gesso_program_desc *desc, gesso_error *error);
GESSO_API void gesso_program_destroy(gesso_program *program);

/* The files that were read to build it, the fragment shader's first; NULL past the last. The
 * program owns them. */
GESSO_API const char *gesso_program_file(const gesso_program *program, size_t index);

/* Whether the name ends in .vsh, .fsh, .vert, .frag, .vs, .fs or .glsl, in any letter case. */
GESSO_API bool gesso_path_is_shader(const char *path);

#endif
