/* Borrowing a host's GL context: all state that Gesso sets, or that changes what Gesso draws. */
#include "base/memory.h"
#include "gpu/gl/gl.h"

/* All are switched off while the context is borrowed. */
static const GLenum FEATURES[] = {GL_BLEND,
                                  GL_CULL_FACE,
                                  GL_DEPTH_TEST,
                                  GL_DITHER,
                                  GL_SCISSOR_TEST,
                                  GL_STENCIL_TEST,
                                  GL_POLYGON_OFFSET_FILL,
                                  GL_PRIMITIVE_RESTART_FIXED_INDEX,
                                  GL_RASTERIZER_DISCARD,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_COVERAGE};

static const struct {
    GLenum name;
    GLint initial;
} PIXEL_STORE[] = {{GL_PACK_ALIGNMENT, 4},      {GL_PACK_ROW_LENGTH, 0},
                   {GL_PACK_SKIP_PIXELS, 0},    {GL_PACK_SKIP_ROWS, 0},
                   {GL_UNPACK_ALIGNMENT, 4},    {GL_UNPACK_ROW_LENGTH, 0},
                   {GL_UNPACK_SKIP_PIXELS, 0},  {GL_UNPACK_SKIP_ROWS, 0},
                   {GL_UNPACK_IMAGE_HEIGHT, 0}, {GL_UNPACK_SKIP_IMAGES, 0}};

typedef struct binding {
    GLenum target, query;
} binding;

static const binding BUFFERS[] = {{GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
                                  {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
                                  {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
                                  {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING}};
static const binding FRAMEBUFFERS[] = {{GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING},
                                       {GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING}};
static const binding TEXTURES[] = {{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
                                   {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
                                   {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP}};

typedef struct stencil_face {
    GLuint test, reference, read_mask, write_mask, on_fail, on_depth_fail, on_pass;
} stencil_face;

typedef struct buffer_range {
    GLint64 buffer, start, size;
} buffer_range;

struct gesso_host_state {
    GLenum pending_error;
    bool feeds_back;
    GLuint program, vertex_array, renderbuffer, active_texture;
    GLuint buffers[GESSO_COUNT(BUFFERS)], framebuffers[GESSO_COUNT(FRAMEBUFFERS)];
    GLuint textures[GESSO_TEXTURE_UNITS][GESSO_COUNT(TEXTURES)], samplers[GESSO_TEXTURE_UNITS];
    buffer_range blocks[GESSO_UNIFORM_BLOCKS];
    GLint pixel_store[GESSO_COUNT(PIXEL_STORE)];
    GLboolean features[GESSO_COUNT(FEATURES)], color_mask[4], depth_mask;
    GLint viewport[4], scissor[4];
    GLfloat depth_range[2], line_width;
    GLenum depth_test, cull_face, front_face, blend_factors[4], blend_equations[2];
    stencil_face front, back;
};

gesso_host_state *gesso_host_state_create(gesso_error *error) {
    return gesso_allocate(1, sizeof(gesso_host_state), error);
}

/* A mask of all ones does not fit a GLint. */
static GLuint get(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return (GLuint)value;
}

static void borrow_bindings(gesso_host_state *host) {
    host->program = get(GL_CURRENT_PROGRAM);
    host->vertex_array = get(GL_VERTEX_ARRAY_BINDING);
    host->renderbuffer = get(GL_RENDERBUFFER_BINDING);
    host->active_texture = get(GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < GESSO_COUNT(BUFFERS); i++) {
        host->buffers[i] = get(BUFFERS[i].query);
        glBindBuffer(BUFFERS[i].target, 0);
    }
    for (size_t i = 0; i < GESSO_COUNT(FRAMEBUFFERS); i++) {
        host->framebuffers[i] = get(FRAMEBUFFERS[i].query);
    }
    for (GLuint i = 0; i < GESSO_UNIFORM_BLOCKS; i++) {
        glGetInteger64i_v(GL_UNIFORM_BUFFER_BINDING, i, &host->blocks[i].buffer);
        glGetInteger64i_v(GL_UNIFORM_BUFFER_START, i, &host->blocks[i].start);
        glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, i, &host->blocks[i].size);
    }
    /* This leaves one of the noted units active, for the making of textures. */
    for (GLuint unit = 0; unit < GESSO_TEXTURE_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < GESSO_COUNT(TEXTURES); i++) {
            host->textures[unit][i] = get(TEXTURES[i].query);
        }
        host->samplers[unit] = get(GL_SAMPLER_BINDING);
        glBindSampler(unit, 0);
    }
}

static void return_bindings(const gesso_host_state *host) {
    /* A program that the host deleted while it was in use is gone by now. */
    glUseProgram(glIsProgram(host->program) ? host->program : 0);
    glBindVertexArray(host->vertex_array);
    glBindRenderbuffer(GL_RENDERBUFFER, host->renderbuffer);
    for (GLuint i = 0; i < GESSO_UNIFORM_BLOCKS; i++) {
        buffer_range range = host->blocks[i];
        if (range.size > 0) {
            glBindBufferRange(GL_UNIFORM_BUFFER, i, (GLuint)range.buffer, (GLintptr)range.start,
                              (GLsizeiptr)range.size);
        } else {
            glBindBufferBase(GL_UNIFORM_BUFFER, i, (GLuint)range.buffer);
        }
    }
    for (size_t i = 0; i < GESSO_COUNT(BUFFERS); i++) {
        glBindBuffer(BUFFERS[i].target, host->buffers[i]);
    }
    for (size_t i = 0; i < GESSO_COUNT(FRAMEBUFFERS); i++) {
        glBindFramebuffer(FRAMEBUFFERS[i].target, host->framebuffers[i]);
    }
    for (GLuint unit = 0; unit < GESSO_TEXTURE_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < GESSO_COUNT(TEXTURES); i++) {
            glBindTexture(TEXTURES[i].target, host->textures[unit][i]);
        }
        glBindSampler(unit, host->samplers[unit]);
    }
    glActiveTexture(host->active_texture);
}

static void borrow_rendering(gesso_host_state *host) {
    glGetIntegerv(GL_VIEWPORT, host->viewport);
    glGetIntegerv(GL_SCISSOR_BOX, host->scissor);
    glGetBooleanv(GL_COLOR_WRITEMASK, host->color_mask);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &host->depth_mask);
    glGetFloatv(GL_DEPTH_RANGE, host->depth_range);
    glGetFloatv(GL_LINE_WIDTH, &host->line_width);
    host->depth_test = get(GL_DEPTH_FUNC);
    host->cull_face = get(GL_CULL_FACE_MODE);
    host->front_face = get(GL_FRONT_FACE);
    host->blend_factors[0] = get(GL_BLEND_SRC_RGB);
    host->blend_factors[1] = get(GL_BLEND_DST_RGB);
    host->blend_factors[2] = get(GL_BLEND_SRC_ALPHA);
    host->blend_factors[3] = get(GL_BLEND_DST_ALPHA);
    host->blend_equations[0] = get(GL_BLEND_EQUATION_RGB);
    host->blend_equations[1] = get(GL_BLEND_EQUATION_ALPHA);
    host->front = (stencil_face){get(GL_STENCIL_FUNC),           get(GL_STENCIL_REF),
                                 get(GL_STENCIL_VALUE_MASK),     get(GL_STENCIL_WRITEMASK),
                                 get(GL_STENCIL_FAIL),           get(GL_STENCIL_PASS_DEPTH_FAIL),
                                 get(GL_STENCIL_PASS_DEPTH_PASS)};
    host->back =
        (stencil_face){get(GL_STENCIL_BACK_FUNC),           get(GL_STENCIL_BACK_REF),
                       get(GL_STENCIL_BACK_VALUE_MASK),     get(GL_STENCIL_BACK_WRITEMASK),
                       get(GL_STENCIL_BACK_FAIL),           get(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
                       get(GL_STENCIL_BACK_PASS_DEPTH_PASS)};
    glDepthRangef(0, 1);
    glLineWidth(1);
    glFrontFace(GL_CCW);
    glBlendEquation(GL_FUNC_ADD);
    glStencilMask(~0U);
}

static void return_stencil(GLenum side, const stencil_face *face) {
    glStencilFuncSeparate(side, face->test, (GLint)face->reference, face->read_mask);
    glStencilMaskSeparate(side, face->write_mask);
    glStencilOpSeparate(side, face->on_fail, face->on_depth_fail, face->on_pass);
}

static void return_rendering(const gesso_host_state *host) {
    glViewport(host->viewport[0], host->viewport[1], host->viewport[2], host->viewport[3]);
    glScissor(host->scissor[0], host->scissor[1], host->scissor[2], host->scissor[3]);
    glColorMask(host->color_mask[0], host->color_mask[1], host->color_mask[2], host->color_mask[3]);
    glDepthMask(host->depth_mask);
    glDepthRangef(host->depth_range[0], host->depth_range[1]);
    glLineWidth(host->line_width);
    glDepthFunc(host->depth_test);
    glCullFace(host->cull_face);
    glFrontFace(host->front_face);
    glBlendFuncSeparate(host->blend_factors[0], host->blend_factors[1], host->blend_factors[2],
                        host->blend_factors[3]);
    glBlendEquationSeparate(host->blend_equations[0], host->blend_equations[1]);
    return_stencil(GL_FRONT, &host->front);
    return_stencil(GL_BACK, &host->back);
}

/* GL has no call that sets an error flag, but a faulty call does so and has no other effect. */
static void raise_error(GLenum code) {
    if (code == GL_INVALID_ENUM) {
        glFrontFace(GL_NONE);
    } else if (code == GL_INVALID_VALUE) {
        glLineWidth(-1);
    } else if (code != GL_NO_ERROR) {
        glBindVertexArray(~0U);
    }
}

void gesso_host_state_borrow(gesso_host_state *host) {
    host->pending_error = gesso_gl_take_error();
    host->feeds_back = get(GL_TRANSFORM_FEEDBACK_ACTIVE) && !get(GL_TRANSFORM_FEEDBACK_PAUSED);
    if (host->feeds_back) {
        glPauseTransformFeedback();
    }
    for (size_t i = 0; i < GESSO_COUNT(FEATURES); i++) {
        host->features[i] = glIsEnabled(FEATURES[i]);
        glDisable(FEATURES[i]);
    }
    for (size_t i = 0; i < GESSO_COUNT(PIXEL_STORE); i++) {
        glGetIntegerv(PIXEL_STORE[i].name, &host->pixel_store[i]);
        glPixelStorei(PIXEL_STORE[i].name, PIXEL_STORE[i].initial);
    }
    borrow_bindings(host);
    borrow_rendering(host);
}

void gesso_host_state_return(const gesso_host_state *host) {
    for (size_t i = 0; i < GESSO_COUNT(FEATURES); i++) {
        (host->features[i] ? glEnable : glDisable)(FEATURES[i]);
    }
    for (size_t i = 0; i < GESSO_COUNT(PIXEL_STORE); i++) {
        glPixelStorei(PIXEL_STORE[i].name, host->pixel_store[i]);
    }
    return_bindings(host);
    return_rendering(host);
    if (host->feeds_back) {
        glResumeTransformFeedback();
    }
    raise_error(host->pending_error);
}
