/* Feeding a user's program by meaning, whatever its dialect calls things. */
#ifndef GESSO_SHADER_INPUTS_H
#define GESSO_SHADER_INPUTS_H

#include <gesso/settings.h>

enum {
    GESSO_MOST_SHADER_TEXTURES = 4,
    GESSO_MOST_BOUND_ATTRIBUTES = 16,
    GESSO_MOST_BOUND_UNIFORMS = 192
};

/* The moment at which a frame is drawn. */
typedef struct gesso_shader_clock {
    double seconds;
    float delta_seconds; /* default 1/60 */
    int frame;
    float date[4];  /* year, month from 0, day, seconds; default: `seconds` into 1 January 2000 */
    float mouse[4]; /* x and y, then those of the last click; pixels from the bottom left */
    /* For buffers that feed back. They take a step for each new `frame`, and make up for the frames
     * that they have missed since frame 0. With a live clock they never do: they start anew. */
    bool is_live;
} gesso_shader_clock;

/* Moves on to the next frame, at `seconds`, with the local date. The clock is then live. */
GESSO_API void gesso_shader_clock_advance(gesso_shader_clock *clock, double seconds);

typedef struct gesso_shader_inputs {
    const gesso_view *view; /* required */
    /* Names are ignored, and `components` defaults to 3, 3, 2, 4, 4 and 1. One with no buffer is
     * constant: +z, zero, white, +x, 1. With no positions, a rectangle fills the picture. */
    gesso_attribute position, normal, texcoord, color, tangent, radius;
    /* Column-major, of the whole picture: the tile is applied afterwards. Defaults: the identity,
     * and the view's camera. For the rectangle, all default to the identity. */
    const float *model_matrix, *view_matrix, *projection_matrix;
    float light[3];    /* towards it, in the camera's frame; default upper left */
    const float *tint; /* RGBA; default white */
    const gesso_shader_clock *clock;
    /* Top row at v = 0. Where there are positions, the first defaults to white. */
    gesso_texture *textures[GESSO_MOST_SHADER_TEXTURES];
    bool premultiplied; /* the first texture is */
    bool top_row_first; /* draw upside down, so that the target can serve as such a texture */
    gesso_settings *settings;
    bool is_opaque; /* write an alpha of 1, whatever the shader gives */
} gesso_shader_inputs;

/* A call with room for its arrays. */
typedef struct gesso_bound_call {
    gesso_draw_call call;
    gesso_attribute attributes[GESSO_MOST_BOUND_ATTRIBUTES];
    gesso_uniform uniforms[GESSO_MOST_BOUND_UNIFORMS];
} gesso_bound_call;

/* Makes `bound->call` a copy of `call` with all that its program asks for. Settings come before the
 * call's own attributes and uniforms, and those before the inputs; what none of them fills reads as
 * zero, and a sampler as opaque black. An instanced call must state its
 * `instance_count`. Points become squares, which have no largest size and no seams between tiles.
 * The result points into `bound` and the program, and a steady frame allocates nothing. */
GESSO_API bool gesso_draw_call_bind(const gesso_draw_call *call, const gesso_shader_inputs *inputs,
                                    gesso_bound_call *bound, gesso_error *error);

/* How a scene or a backdrop draws with the program. The defaults are GL's: opaque, and both sides
 * of a triangle. */
GESSO_API void gesso_program_set_blend(gesso_program *program, gesso_blend blend);
GESSO_API void gesso_program_set_cull(gesso_program *program, gesso_cull cull);

/* A program that fills the picture, as Shadertoy's and glslViewer's do, with any buffers that it
 * has. The fields are read at each frame, so the clock may run and the program may be swapped. */
typedef struct gesso_backdrop {
    gesso_program *program;
    gesso_shader_clock clock;
    gesso_texture *textures[GESSO_MOST_SHADER_TEXTURES];
    gesso_settings *settings;
} gesso_backdrop;

/* The backdrop must outlive the list. */
GESSO_API gesso_producer gesso_backdrop_producer(gesso_backdrop *backdrop);

#endif
