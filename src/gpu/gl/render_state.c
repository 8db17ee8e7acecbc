#include "base/memory.h"
#include "gpu/gl/state.h"

#include <string.h>

/* In the order of their public enumerations. */
static const GLenum COMPARISONS[] = {GL_ALWAYS,   GL_LESS,    GL_LEQUAL, GL_EQUAL,
                                     GL_NOTEQUAL, GL_GREATER, GL_GEQUAL, GL_ALWAYS};
static const GLenum STENCIL_ACTIONS[] = {GL_KEEP, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT};
static const struct {
    GLenum source, destination, source_alpha, destination_alpha;
} BLENDS[] = {{GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
              {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
              {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
              {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
              {GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_ONE},
              {GL_ONE_MINUS_DST_ALPHA, GL_ONE, GL_ONE_MINUS_DST_ALPHA, GL_ONE},
              {GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
              {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE}};

static void enable(GLenum feature, bool on) {
    (on ? glEnable : glDisable)(feature);
}

static bool is_valid(const gesso_render_state *state) {
    return (size_t)state->depth_test < GESSO_COUNT(COMPARISONS) &&
           (size_t)state->stencil.test < GESSO_COUNT(COMPARISONS) &&
           (size_t)state->stencil.on_pass < GESSO_COUNT(STENCIL_ACTIONS) &&
           (size_t)state->blend < GESSO_COUNT(BLENDS) && (size_t)state->cull <= GESSO_CULL_FRONT;
}

#define DIFFERS(field)                                                                             \
    (!gl->render_is_known || memcmp(&gl->render.field, &wanted->field, sizeof wanted->field) != 0)

bool gesso_apply_render_state(gesso_gl_state *gl, const gesso_render_state *wanted,
                              gesso_error *error) {
    if (!is_valid(wanted)) {
        return gesso_fail(error, "the render state holds a value outside its enumeration");
    }
    if (DIFFERS(depth_test)) {
        enable(GL_DEPTH_TEST, wanted->depth_test != GESSO_COMPARE_OFF);
        glDepthFunc(COMPARISONS[wanted->depth_test]);
    }
    if (DIFFERS(no_depth_write)) {
        glDepthMask(!wanted->no_depth_write);
    }
    if (DIFFERS(no_color_write)) {
        GLboolean write = !wanted->no_color_write;
        glColorMask(write, write, write, write);
    }
    if (DIFFERS(cull)) {
        enable(GL_CULL_FACE, wanted->cull != GESSO_CULL_NONE);
        glCullFace(wanted->cull == GESSO_CULL_FRONT ? GL_FRONT : GL_BACK);
    }
    if (DIFFERS(blend)) {
        enable(GL_BLEND, wanted->blend != GESSO_BLEND_OFF);
        glBlendFuncSeparate(BLENDS[wanted->blend].source, BLENDS[wanted->blend].destination,
                            BLENDS[wanted->blend].source_alpha,
                            BLENDS[wanted->blend].destination_alpha);
    }
    if (DIFFERS(stencil)) {
        const gesso_stencil *stencil = &wanted->stencil;
        enable(GL_STENCIL_TEST, stencil->test != GESSO_COMPARE_OFF || stencil->on_pass);
        glStencilFunc(COMPARISONS[stencil->test], stencil->reference, 0xff);
        glStencilOp(GL_KEEP, GL_KEEP, STENCIL_ACTIONS[stencil->on_pass]);
    }
    if (DIFFERS(viewport)) {
        gesso_rect rect = wanted->viewport;
        glViewport(rect.x, rect.y, rect.width, rect.height);
    }
    if (DIFFERS(scissor)) {
        gesso_rect rect = wanted->scissor;
        enable(GL_SCISSOR_TEST, memcmp(&rect, &(gesso_rect){0}, sizeof rect) != 0);
        glScissor(rect.x, rect.y, GESSO_MAX(rect.width, 0), GESSO_MAX(rect.height, 0));
    }
    gl->render = *wanted;
    gl->render_is_known = true;
    return true;
}
