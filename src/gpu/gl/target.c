#include "base/memory.h"
#include "gpu/gl/gl.h"

/* Ends GL, with the target's framebuffer bound. */
static bool end_attaching(gesso_target *target, gesso_error *error) {
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    return gesso_gl_end(target->context, "making a target", error) &&
           (status == GL_FRAMEBUFFER_COMPLETE ||
            gesso_fail(error, "the GL driver cannot draw into this target (status 0x%04x)",
                       status));
}

static bool attach(gesso_target *target, gesso_error *error) {
    const gesso_target_desc *desc = &target->desc;
    gesso_gl_begin(target->context);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture->id,
                           0);
    if (desc->depth || desc->stencil) {
        glGenRenderbuffers(1, &target->depth_buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, target->depth_buffer);
        glRenderbufferStorage(GL_RENDERBUFFER,
                              desc->stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT32F,
                              desc->width, desc->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  desc->stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
                                  GL_RENDERBUFFER, target->depth_buffer);
    }
    return end_attaching(target, error);
}

void gesso_gl_target_delete(gesso_target *target) {
    if (target->texture) {
        gesso_gl_begin_deleting(target->context);
        glDeleteFramebuffers(1, &target->framebuffer);
        glDeleteRenderbuffers(1, &target->depth_buffer);
        gesso_gl_end(target->context, "deleting a target", NULL);
        gesso_texture_destroy(target->texture);
        target->texture = NULL;
        target->framebuffer = target->depth_buffer = 0;
    }
}

bool gesso_target_build(gesso_target *target, gesso_error *error) {
    if (target->texture || target->is_wrapped) {
        return true;
    }
    const gesso_target_desc *desc = &target->desc;
    gesso_texture_desc texels = {
        .width = desc->width, .height = desc->height, .format = desc->format};
    bool ok = (target->texture = gesso_texture_create(target->context, &texels, error)) &&
              attach(target, error);
    if (!ok) {
        gesso_gl_target_delete(target);
    }
    return ok;
}

bool gesso_target_attach(gesso_target *target, gesso_target *second, gesso_error *error) {
    if (!gesso_target_build(target, error) || (second && !gesso_target_build(second, error))) {
        return false;
    }
    gesso_gl_begin(target->context);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D,
                           second ? second->texture->id : 0, 0);
    glDrawBuffers(second ? 2 : 1, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    return end_attaching(target, error);
}

gesso_target *gesso_target_wrap(gesso_context *context, uint32_t framebuffer, int width, int height,
                                gesso_error *error) {
    gesso_gl_begin(context);
    bool exists = framebuffer == 0 || glIsFramebuffer(framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, exists ? framebuffer : 0);
    bool is_complete =
        exists && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    GLint depth_bits = 0;
    if (is_complete) {
        glGetIntegerv(GL_DEPTH_BITS, &depth_bits);
    }
    if (!gesso_gl_end(context, "wrapping a framebuffer", error)) {
        return NULL;
    }
    if (!is_complete || width < 1 || height < 1) {
        gesso_fail(error, "framebuffer %u of %dx%d pixels is missing, incomplete or empty",
                   framebuffer, width, height);
        return NULL;
    }
    gesso_target *target = gesso_allocate(1, sizeof *target, error);
    if (target) {
        *target = (gesso_target){context, framebuffer, .desc = {.width = width, .height = height},
                                 depth_bits, .is_wrapped = true};
    }
    return target;
}

bool gesso_target_copy(gesso_target *from, gesso_target *to, gesso_error *error) {
    gesso_gl_begin(from->context);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to->framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(0, 0, from->desc.width, from->desc.height, 0, 0, from->desc.width,
                      from->desc.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return gesso_gl_end(from->context, "copying a target", error);
}

bool gesso_target_read(gesso_target *target, gesso_rect rect, void *pixels, gesso_error *error) {
    if (!gesso_check_inside(rect, target->desc.width, target->desc.height, error)) {
        return false;
    }
    bool is_integer = gesso_texel_is_integer(target->desc.format);
    gesso_gl_begin(target->context);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glReadPixels(rect.x, rect.y, rect.width, rect.height, is_integer ? GL_RGBA_INTEGER : GL_RGBA,
                 is_integer ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, pixels);
    return gesso_gl_end(target->context, "reading pixels", error);
}
