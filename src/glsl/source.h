/* Joining shader files into one text, and tracing its lines back to them. */
#ifndef GESSO_GLSL_SOURCE_H
#define GESSO_GLSL_SOURCE_H

#include <gesso/program.h>

typedef struct gesso_shader_source_line {
    size_t file, number;
    size_t start; /* in the joined text */
} gesso_shader_source_line;

/* From `uniform vec3 name = vec3(...);`, which GLSL ES does not allow the driver to see. */
typedef struct gesso_shader_source_default {
    char name[64];
    float values[16];
    size_t count;
} gesso_shader_source_default;

typedef struct gesso_shader_source_file {
    char *path;
    bool was_read; /* from disk, and not given as text */
} gesso_shader_source_file;

/* Start from zeros. */
typedef struct gesso_shader_source {
    const char *const *include_folders; /* optional; NULL ends them */
    char *text;
    size_t length, text_capacity;
    char *raw; /* the files as they were written, comments and all */
    size_t raw_length, raw_capacity;
    gesso_shader_source_file *files;
    size_t file_count, file_capacity;
    size_t main_file; /* the last that was appended, and not included */
    gesso_shader_source_line *lines;
    size_t line_count, line_capacity;
    gesso_shader_source_default *defaults;
    size_t default_count, default_capacity;
} gesso_shader_source;

static inline bool gesso_shader_is_given(gesso_shader shader) {
    return shader.path || shader.text;
}

/* A copy of its text, or else its file's. The caller frees it. */
char *gesso_shader_read(gesso_shader shader, gesso_error *error);

/* Appends a shader with all that it includes, as gesso_glsl_clean() leaves them. */
bool gesso_shader_source_append(gesso_shader_source *source, gesso_shader shader,
                                gesso_error *error);
void gesso_shader_source_release(gesso_shader_source *source);

/* Writes "FILE:LINE: cause, in `code`" for a line of the joined text, from 1. With line 0 it names
 * only the file. A character in the line that is not ASCII takes the place of `cause`. Returns
 * false. */
bool gesso_shader_source_fail(const gesso_shader_source *source, size_t line, const char *cause,
                              gesso_error *error);

#endif
