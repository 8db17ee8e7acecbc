#include "base/memory.h"
#include "gpu/gl/gl.h"

#include <GLES2/gl2ext.h>

/* Ends GL, with the target's framebuffer bound. */
static bool end_attaching(gesso_target *target, gesso_error *error) {
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    return gesso_gl_end(target->context, "making a target", error) &&
           (status == GL_FRAMEBUFFER_COMPLETE ||
            gesso_fail(error, "the GL driver cannot draw into this target (status 0x%04x)",
                       status));
}

static const GLenum COLOR_ATTACHMENTS[GESSO_MOST_TARGET_COLORS] = {
    GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};

static void attach_depth(gesso_target *target) {
    const gesso_target_desc *desc = &target->desc;
    GLenum attachment = desc->stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    if (target->depth_texture) {
        glBindTexture(GL_TEXTURE_2D, target->depth_texture->id);
        if (desc->stencil) {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, desc->width, desc->height, 0,
                         GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, NULL);
        }
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target->depth_texture->id,
                               0);
    } else if (target->depth_bits > 0) {
        glGenRenderbuffers(1, &target->depth_buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, target->depth_buffer);
        glRenderbufferStorage(GL_RENDERBUFFER,
                              desc->stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT32F,
                              desc->width, desc->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                                  target->depth_buffer);
    }
}

static bool attach(gesso_target *target, gesso_error *error) {
    size_t count = 1 + target->desc.extra_count;
    gesso_gl_begin(target->context);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    for (size_t i = 0; i < count; i++) {
        glFramebufferTexture2D(GL_FRAMEBUFFER, COLOR_ATTACHMENTS[i], GL_TEXTURE_2D,
                               gesso_target_texture_at(target, i)->id, 0);
    }
    glDrawBuffers((GLsizei)count, COLOR_ATTACHMENTS);
    attach_depth(target);
    return end_attaching(target, error);
}

void gesso_gl_target_delete(gesso_target *target) {
    if (target->texture) {
        gesso_gl_begin_deleting(target->context);
        glDeleteFramebuffers(1, &target->framebuffer);
        glDeleteRenderbuffers(1, &target->depth_buffer);
        gesso_gl_end(target->context, "deleting a target", NULL);
        for (size_t i = 0; i <= target->desc.extra_count; i++) {
            gesso_texture_destroy(gesso_target_texture_at(target, i));
        }
        gesso_texture_destroy(target->depth_texture);
        *target = (gesso_target){target->context, .desc = target->desc, target->depth_bits};
    }
}

static bool make_color(gesso_target *target, size_t location, gesso_error *error) {
    gesso_texel_format format = gesso_target_format(target, location);
    if (format == GESSO_TEXEL_DEPTH) {
        return gesso_fail(error, "a target's outputs are colours: ask for its `depth_texture`");
    }
    gesso_texture_desc texels = {target->desc.width, target->desc.height, .format = format};
    gesso_texture *texture = gesso_texture_create(target->context, &texels, error);
    *(location == 0 ? &target->texture : &target->extra_textures[location - 1]) = texture;
    if (!texture || !gesso_texel_is_float(format)) {
        return texture != NULL;
    }
    const gesso_driver *driver = &target->context->driver;
    if (!(format == GESSO_TEXEL_RGBA16F ? driver->has_half_float_targets
                                        : driver->has_float_targets)) {
        return gesso_fail_as(error, GESSO_ERROR_DRIVER,
                             "this driver has no float targets: %s lacks GL_EXT_color_buffer_float",
                             driver->renderer);
    }
    if (driver->filters_floats) {
        texture->sampling = (gesso_sampling){0};
    }
    return gesso_gl_texture_set_sampling(texture, error);
}

bool gesso_target_build(gesso_target *target, gesso_error *error) {
    if (target->texture || target->is_wrapped) {
        return true;
    }
    const gesso_target_desc *desc = &target->desc;
    bool ok = true;
    for (size_t i = 0; ok && i <= desc->extra_count; i++) {
        ok = make_color(target, i, error);
    }
    gesso_texture_desc depths = {desc->width, desc->height, .format = GESSO_TEXEL_DEPTH};
    ok = ok &&
         (!desc->depth_texture ||
          (target->depth_texture = gesso_texture_create(target->context, &depths, error))) &&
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
    glDrawBuffers(second ? 2 : 1, COLOR_ATTACHMENTS);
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

static bool blit(gesso_target *from, gesso_target *to, bool flips, gesso_error *error) {
    int width = from->desc.width;
    int height = from->desc.height;
    gesso_gl_begin(from->context);
    /* Both bindings are set first: Chromium loses the one for reading when it shows a canvas, and
     * then ignores a call that names the same framebuffer again. */
    glBindFramebuffer(GL_FRAMEBUFFER, to->framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glDisable(GL_SCISSOR_TEST);
    glBlitFramebuffer(0, 0, width, height, 0, flips ? height : 0, width, flips ? 0 : height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return gesso_gl_end(from->context, "copying a target", error);
}

bool gesso_target_copy(gesso_target *from, gesso_target *to, gesso_error *error) {
    return blit(from, to, false, error);
}

static bool make_staging(gesso_target *target, gesso_error *error) {
    gesso_target_desc desc = {target->desc.width, .height = target->desc.height};
    gesso_target *staging = target->staging = gesso_target_create(target->context, &desc, error);
    if (!staging) {
        return false;
    }
    gesso_gl_begin(target->context);
    staging->is_bgra = gesso_gl_has_extension("GL_EXT_texture_format_BGRA8888");
    if (staging->is_bgra) {
        glBindTexture(GL_TEXTURE_2D, staging->texture->id);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_BGRA_EXT, desc.width, desc.height, 0, GL_BGRA_EXT,
                     GL_UNSIGNED_BYTE, NULL);
    }
    return gesso_gl_end(target->context, "making a target", error);
}

/* A window holds BGRA with the top row first. From pixels that are so already, a software driver's
 * blit is a plain copy; from any others it is a shader, which takes ten times as long. */
bool gesso_target_write(gesso_target *target, gesso_pixmap *pixmap, gesso_error *error) {
    if (target->is_wrapped && !target->staging && !make_staging(target, error)) {
        return false;
    }
    gesso_target *holder = target->is_wrapped ? target->staging : target;
    if (holder->is_bgra) {
        gesso_pixmap_turn_for_window(pixmap);
    }
    gesso_gl_begin(target->context);
    glBindTexture(GL_TEXTURE_2D, holder->texture->id);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, pixmap->width, pixmap->height,
                    holder->is_bgra ? GL_BGRA_EXT : GL_RGBA, GL_UNSIGNED_BYTE, pixmap->pixels);
    return gesso_gl_end(target->context, "filling a target", error) &&
           (holder == target || blit(holder, target, holder->is_bgra, error));
}

bool gesso_target_read_at(gesso_target *target, size_t location, gesso_rect rect, void *pixels,
                          gesso_error *error) {
    if (location > target->desc.extra_count) {
        return gesso_fail(error, "the target has no output at location %zu", location);
    }
    if (!gesso_check_inside(rect, target->desc.width, target->desc.height, error)) {
        return false;
    }
    gesso_texel_format format = gesso_target_format(target, location);
    bool is_integer = gesso_texel_is_integer(format);
    GLenum scalar = is_integer                     ? GL_UNSIGNED_INT
                    : gesso_texel_is_float(format) ? GL_FLOAT
                                                   : GL_UNSIGNED_BYTE;
    gesso_gl_begin(target->context);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (target->desc.extra_count > 0) {
        glReadBuffer(COLOR_ATTACHMENTS[location]);
    }
    glReadPixels(rect.x, rect.y, rect.width, rect.height, is_integer ? GL_RGBA_INTEGER : GL_RGBA,
                 scalar, pixels);
    return gesso_gl_end(target->context, "reading pixels", error);
}
