/* What a program holds beyond its GL object. */
#ifndef GESSO_GLSL_NOTES_H
#define GESSO_GLSL_NOTES_H

#include "glsl/source.h"
#include "glsl/traits.h"
#include "gpu/program.h"

#include <gesso/shader_inputs.h>

/* What a bound call reads in place of the inputs that it is not given. */
typedef struct gesso_stand_ins {
    gesso_buffer *constants, *rectangle;
    size_t constant_copies;
    gesso_texture *white;
} gesso_stand_ins;

enum {
    GESSO_MOST_BUFFERS = 16
};

/* A pass that draws a texture for the passes after it, and for the next frame's. */
typedef struct gesso_buffer_pass {
    gesso_program *program;
    char sampler[24];         /* glslViewer's name for it; empty for Shadertoy's */
    int channel;              /* Shadertoy's letter, from 0; else -1 */
    double size[2];           /* in pixels, where the shader fixes it; else zeros */
    double scale;             /* likewise, as a share of the picture's size */
    gesso_target *targets[2]; /* for even and odd steps; without feedback, only the first */
} gesso_buffer_pass;

/* A program's buffers, in the order of drawing, and how far they have come. */
typedef struct gesso_buffers {
    gesso_buffer_pass passes[GESSO_MOST_BUFFERS];
    size_t count;
    bool feeds_back;
    int width, height;        /* of the picture that they were started for */
    int steps;                /* that the targets hold the result of */
    gesso_shader_clock clock; /* of the last */
    bool is_stale;            /* a picture has begun since */
} gesso_buffers;

typedef struct gesso_program_notes {
    char **files;
    size_t file_count, file_capacity;
    const char *vertex_file; /* one of those, or NULL */
    gesso_traits traits;
    struct gesso_known_name *meanings; /* what each uniform's `known` may point to */
    gesso_blend blend;                 /* for scenes and backdrops */
    gesso_cull cull;
    gesso_stand_ins stand_ins; /* made when a call is first bound */
    gesso_buffers *buffers;    /* NULL for none */
    /* For one of Shadertoy's passes: the prefix of its own settings, such as "A."; and Buffers A to
     * D as it is about to read them. */
    const char *scope;
    gesso_texture *channels[GESSO_SHADERTOY_BUFFERS];
} gesso_program_notes;

/* Notes the files that were read. The rest starts as zeros. */
bool gesso_program_add_notes(gesso_program *program,
                             const gesso_shader_source sources[GESSO_STAGES], gesso_error *error);

/* Takes the pass's program over, on failure too. */
bool gesso_program_add_buffer(gesso_program *program, gesso_buffer_pass pass, gesso_error *error);

/* As gesso_draw_call_bind(), for a caller that has drawn the program's buffers. */
bool gesso_bind_pass(const gesso_draw_call *call, const gesso_shader_inputs *inputs,
                     gesso_bound_call *bound, gesso_error *error);

#endif
