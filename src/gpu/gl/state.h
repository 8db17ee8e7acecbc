/* What GL is known to hold during one run of the executor, so that only differences are sent. */
#ifndef GESSO_GPU_GL_STATE_H
#define GESSO_GPU_GL_STATE_H

#include "gpu/gl/gl.h"

typedef struct gesso_attribute_slot {
    GLuint buffer; /* 0: switched off */
    GLint components;
    GLenum scalar;
    GLuint divisor;
    size_t offset, stride;
} gesso_attribute_slot;

typedef struct gesso_gl_state {
    gesso_context *context;
    gesso_render_state render;
    bool render_is_known;
    const gesso_target *target;
    const gesso_program *program;
    const gesso_buffer *indices;
    gesso_attribute_slot attributes[GESSO_ATTRIBUTE_SLOTS];
    uint32_t enabled_attributes; /* a bit for each slot */
    const gesso_texture *textures[GESSO_TEXTURE_UNITS];
    uint32_t comparing_units; /* a bit for each that has the context's shadow sampler */
} gesso_gl_state;

bool gesso_apply_render_state(gesso_gl_state *gl, const gesso_render_state *wanted,
                              gesso_error *error);

/* The call's program must be in use. */
bool gesso_apply_uniforms(gesso_gl_state *gl, const gesso_draw_call *call, gesso_error *error);

/* Takes the shadow sampler off every texture unit. */
void gesso_stop_comparing(gesso_gl_state *gl);

/* `held` receives how many vertices and how many instances the buffers hold, or SIZE_MAX. */
bool gesso_apply_attributes(gesso_gl_state *gl, const gesso_draw_call *call, size_t held[2],
                            gesso_error *error);

/* GL takes an offset into a buffer as a pointer. */
static inline const void *gesso_gl_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

/* Switches off the attribute slots that are not among `kept`. */
void gesso_disable_attributes(gesso_gl_state *gl, uint32_t kept);

#endif
