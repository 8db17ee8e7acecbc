/* The GL back end. It draws at once, through the executor, with the shaders under shaders/. */
#ifndef GESSO_RENDER_GL_GL_H
#define GESSO_RENDER_GL_GL_H

#include "render/renderer.h"

typedef struct gesso_known_program {
    const char *fragment; /* a literal; compared by its address */
    const gesso_look *look;
    uint32_t features;
    gesso_program *program;
} gesso_known_program;

/* Start from zeros. */
typedef struct gesso_gl_back_end_state {
    gesso_known_program *programs;
    size_t program_count, program_capacity;
    gesso_screen_buffer zeros;  /* of one texel, for a sampler that has nothing to read */
    gesso_screen_buffer packed; /* see gesso_gl_pack() */
    uint32_t *upload_rows;
    size_t upload_capacity;
    struct gesso_impostors *impostors;
    struct gesso_mesh_batches *mesh_batches;
    uint8_t (*copy_colors)[4]; /* of one object, for a user's program */
    size_t copy_color_capacity;
} gesso_gl_back_end_state;

/* One drawing of a queue into a G-buffer. */
typedef struct gesso_gl_sweep {
    gesso_render *render;
    gesso_render_queue *queue;
    gesso_gbuffer *gbuffer;
    gesso_gbuffer *nearer; /* the layer before; NULL for the first, and for what is opaque */
    uint32_t features;     /* that all of its programs have */
    float farthest;        /* the depth that the depth buffer's 1 stands for */
} gesso_gl_sweep;

/* gl.c */
void gesso_gl_back_end_state_destroy(gesso_gl_back_end_state *gl);
/* Starts a call that draws a drawable into the sweep's G-buffer. */
void gesso_gl_start_storing(const gesso_gl_sweep *sweep, const gesso_drawable *drawable,
                            gesso_draw_call call, gesso_pass *pass);
/* On the call's own target, or else on the render's. */
bool gesso_gl_draw(const gesso_render *render, const gesso_draw_call *call);

/* programs.c. The context owns these. With no `vertex`, a program covers the viewport. */
gesso_program *gesso_gl_program(gesso_scene *scene, const char *vertex, const char *fragment,
                                uint32_t features, gesso_error *error);
gesso_program *gesso_gl_look_program(const gesso_look *look, uint32_t features, gesso_error *error);

/* buffers.c */
/* Gives a buffer a target that suits its shape. Its texels are then unset. */
bool gesso_gl_reserve(const gesso_render *render, gesso_screen_buffer *buffer, bool has_depth);
/* Makes sure that GL has its texels: it clears a blank buffer, and uploads one in memory. */
bool gesso_gl_hold(const gesso_render *render, gesso_screen_buffer *buffer);
/* Uploads colours from memory as integers, each beside its depth unless `depths` is NULL. The two
 * must have one shape. Returns the buffer that holds them, or NULL. */
gesso_screen_buffer *gesso_gl_pack(const gesso_render *render, const gesso_screen_buffer *colors,
                                   const gesso_screen_buffer *depths);

/* impostors.c */
bool gesso_gl_draw_impostors(const gesso_gl_sweep *sweep);
void gesso_impostors_destroy(struct gesso_impostors *impostors);

/* meshes.c */
/* A queue is batched once, however often it is then drawn. */
bool gesso_gl_batch_meshes(const gesso_gl_sweep *sweep);
bool gesso_gl_draw_meshes(const gesso_gl_sweep *sweep);
/* Appends the attributes that the mesh has, uploading them if need be, and sets the indices. */
bool gesso_gl_bind_mesh(gesso_mesh *mesh, gesso_draw_call *call, gesso_error *error);
void gesso_mesh_batches_destroy(struct gesso_mesh_batches *batches);

/* user_programs.c */
/* Adds the calls of the objects that users' own programs draw. */
bool gesso_add_program_calls(gesso_scene *scene, const gesso_view *view, gesso_frame *frame,
                             gesso_error *error);

/* any_surface.c */
bool gesso_gl_find_any_surface(const gesso_render *render, const gesso_gbuffer *gbuffer,
                               bool *has_any);

#endif
