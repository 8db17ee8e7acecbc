/* The executor: the only place where GL state changes during a frame. */
#include "base/error.h"
#include "base/memory.h"
#include "gpu/gl/state.h"
#include "gpu/internal.h"
#include "spatial/lens.h"

#include <limits.h>

/* In the order of gesso_primitive. */
static const GLenum PRIMITIVES[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_LINE_STRIP,
                                    GL_POINTS};

static bool clear(gesso_gl_state *gl, const gesso_clear *what, gesso_render_state state,
                  gesso_error *error) {
    state.no_color_write = state.no_depth_write = false;
    if (!gesso_apply_render_state(gl, &state, error)) {
        return false;
    }
    for (size_t i = 0; what->color && i <= gl->target->desc.extra_count; i++) {
        if (gesso_texel_is_integer(gesso_target_format(gl->target, i))) {
            glClearBufferuiv(GL_COLOR, (GLint)i, (const GLuint[4]){0});
        } else {
            glClearBufferfv(GL_COLOR, (GLint)i, what->rgba);
        }
    }
    if (what->depth) {
        glClearBufferfv(GL_DEPTH, 0, &(const GLfloat){1});
    }
    if (what->stencil) {
        glClearBufferiv(GL_STENCIL, 0, &(const GLint){0});
    }
    return true;
}

/* Resolves a count of 0 to all that is held, and refuses one that reads past the data. */
static bool resolve_count(size_t *count, size_t first, size_t held, const char *what,
                          gesso_error *error) {
    if (*count == 0 && held == SIZE_MAX) {
        return gesso_fail(error, "a call with no buffers needs a count");
    }
    held = GESSO_MIN(held, INT_MAX);
    if (first > held || *count > held - first) {
        return gesso_fail(error, "%zu %s are drawn from number %zu, but there are only %zu", *count,
                          what, first, held);
    }
    *count = *count ? *count : held - first;
    return true;
}

/* Drivers may read any memory for an index past the data. The buffer must be bound. */
static bool check_indices(const gesso_buffer *indices, size_t first, size_t count, size_t vertices,
                          gesso_error *error) {
    uint32_t largest = indices->largest_index;
    size_t size = (size_t)indices->index_size;
    if (largest >= vertices && count > 0 && count * size < indices->size) {
        /* The large index may lie in a part that other calls draw. */
#ifdef __EMSCRIPTEN__
        (void)first;
        return true; /* WebGL maps no buffers, and reads no memory past one */
#else
        const void *part = glMapBufferRange(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)(first * size),
                                            (GLsizeiptr)(count * size), GL_MAP_READ_BIT);
        if (!part) {
            return gesso_fail(error, "the GL driver cannot read the indices back");
        }
        largest = gesso_largest_index(part, count, indices->index_size);
        glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
#endif
    }
    return largest < vertices || count == 0 ||
           gesso_fail(error, "an index is %u, but there are only %zu vertices", largest, vertices);
}

static bool draw(gesso_gl_state *gl, const gesso_draw_call *call, gesso_error *error) {
    const gesso_buffer *indices = call->indices;
    if ((size_t)call->primitive >= GESSO_COUNT(PRIMITIVES) || (indices && !indices->index_size)) {
        return gesso_fail(error, "the primitive is unknown, or the indices have no index_size");
    }
    if (call->program->context != gl->context || (indices && indices->context != gl->context)) {
        return gesso_fail(error, "the program or the indices belong to another context");
    }
    if (gl->program != call->program) {
        gl->program = call->program;
        glUseProgram(call->program->id);
    }
    size_t held[2];
    if (!gesso_apply_uniforms(gl, call, error) || !gesso_apply_attributes(gl, call, held, error)) {
        return false;
    }
    size_t count = call->count;
    size_t instances = call->instance_count || held[1] != SIZE_MAX ? call->instance_count : 1;
    size_t elements = indices ? indices->size / (size_t)indices->index_size : held[0];
    if (!resolve_count(&count, call->first, elements, indices ? "indices" : "vertices", error) ||
        !resolve_count(&instances, 0, held[1], "instances", error)) {
        return false;
    }
    GLenum primitive = PRIMITIVES[call->primitive];
    if (!indices) {
        glDrawArraysInstanced(primitive, (GLint)call->first, (GLsizei)count, (GLsizei)instances);
        return true;
    }
    if (gl->indices != indices) {
        gl->indices = indices;
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices->id);
    }
    if (!check_indices(indices, call->first, count, held[0], error)) {
        return false;
    }
    glDrawElementsInstanced(
        primitive, (GLsizei)count, indices->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
        gesso_gl_offset(call->first * (size_t)indices->index_size), (GLsizei)instances);
    return true;
}

static bool run_call(gesso_gl_state *gl, const gesso_draw_call *call, const gesso_target *target,
                     gesso_rect viewport, gesso_error *error) {
    if (call->target) {
        target = call->target;
        viewport = gesso_target_rect(target);
    }
    if (!target || call->disabled) {
        return true;
    }
    if (gl->target != target) {
        if (target->context != gl->context) {
            return gesso_fail(error, "the target belongs to another context");
        }
        gl->target = target;
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    }
    gesso_render_state state = call->state;
    if (gesso_rect_is_empty(state.viewport)) {
        state.viewport = viewport;
    }
    bool clears = call->clear.color || call->clear.depth || call->clear.stencil;
    if (clears && !clear(gl, &call->clear, state, error)) {
        return false;
    }
    return !call->program || (gesso_apply_render_state(gl, &state, error) && draw(gl, call, error));
}

/* Assumes nothing about what GL holds. */
static void reset(gesso_gl_state *gl) {
    glBindVertexArray(gl->context->vertex_array);
    glDisable(GL_DITHER);
    gesso_disable_attributes(gl, 0);
    gesso_stop_comparing(gl);
    *gl = (gesso_gl_state){.context = gl->context};
}

bool gesso_execute_supplied(gesso_context *context, gesso_call_supply supply, gesso_target *target,
                            gesso_rect viewport, gesso_error *error) {
    gesso_gl_state gl = {.context = context};
    gesso_gl_begin(context);
    reset(&gl);
    bool ok = true;
    for (size_t i = supply.first; ok && i < supply.end; i++) {
        uint64_t brackets = context->brackets;
        const gesso_draw_call *call = supply.call_at(supply.user, i);
        if (context->brackets != brackets) {
            reset(&gl); /* the supply has used GL */
        }
        gesso_error cause;
        ok =
            run_call(&gl, call, target, viewport, &cause) ||
            (call->name ? gesso_fail_because(error, &cause, "draw call '%s': %s", call->name,
                                             cause.message)
                        : gesso_fail_because(error, &cause, "draw call %zu: %s", i, cause.message));
    }
    gesso_disable_attributes(&gl, 0);
    gesso_stop_comparing(&gl);
    return gesso_gl_end(context, "drawing", ok ? error : NULL) && ok;
}

static const gesso_draw_call *only_call(void *user, size_t index) {
    (void)index;
    return *(const gesso_draw_call **)user;
}

bool gesso_execute(gesso_context *context, const gesso_draw_call *call, gesso_target *target,
                   gesso_rect viewport, gesso_error *error) {
    gesso_call_supply supply = {only_call, &call, 0, 1};
    return gesso_execute_supplied(context, supply, target, viewport, error);
}
