/* Joining shader files into one text, and tracing the driver's complaints back to them. */
#ifndef GESSO_GPU_SOURCE_H
#define GESSO_GPU_SOURCE_H

#include <gesso/program.h>

typedef struct gesso_source_line {
    size_t file, number;
    size_t start; /* in the joined text */
} gesso_source_line;

/* From `uniform vec3 name = vec3(...);`, which GLSL ES does not allow the driver to see. */
typedef struct gesso_source_default {
    char name[64];
    float values[16];
    size_t count;
} gesso_source_default;

/* Start from zeros. */
typedef struct gesso_source {
    char *text;
    size_t length, text_capacity;
    char **files;
    size_t file_count, file_capacity;
    gesso_source_line *lines;
    size_t line_count, line_capacity;
    gesso_source_default *defaults;
    size_t default_count, default_capacity;
} gesso_source;

/* Appends a shader with all that it includes. */
bool gesso_source_append(gesso_source *source, gesso_shader shader, gesso_error *error);
void gesso_source_release(gesso_source *source);

/* Turns the first error of a compiler's log into "FILE:LINE: cause". Returns false. */
bool gesso_source_explain(const gesso_source *source, const char *log, gesso_error *error);

#endif
