#include "base/memory.h"
#include "gpu/gl.h"

#include <stdlib.h>

static const struct {
    GLenum stored, channels, scalar;
} FORMATS[] = {
    [GESSO_TEXEL_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [GESSO_TEXEL_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [GESSO_TEXEL_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [GESSO_TEXEL_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    [GESSO_TEXEL_RG32UI] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    [GESSO_TEXEL_RGBA32UI] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
};

static bool check_desc(const gesso_context *context, const gesso_texture_desc *desc,
                       gesso_error *error) {
    int largest = context->driver.largest_size;
    if (desc->width < 1 || desc->height < 1 || desc->width > largest || desc->height > largest) {
        return gesso_fail(error, "a size of %dx%d is outside this driver's range of 1 to %d",
                          desc->width, desc->height, largest);
    }
    return (size_t)desc->format < GESSO_COUNT(FORMATS) ||
           gesso_fail(error, "unknown texel format %d", (int)desc->format);
}

gesso_texture *gesso_texture_create(gesso_context *context, const gesso_texture_desc *desc,
                                    gesso_error *error) {
    gesso_texture *texture;
    if (!check_desc(context, desc, error) ||
        !(texture = gesso_allocate(1, sizeof *texture, error))) {
        return NULL;
    }
    *texture = (gesso_texture){context, 0, GL_TEXTURE_2D, desc->width, desc->height, desc->format};
    GLint filter = FORMATS[desc->format].scalar == GL_UNSIGNED_BYTE ? GL_LINEAR : GL_NEAREST;
    gesso_gl_begin(context);
    glGenTextures(1, &texture->id);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glTexStorage2D(GL_TEXTURE_2D, 1, FORMATS[desc->format].stored, desc->width, desc->height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gesso_rect all = {0, 0, desc->width, desc->height};
    if (!gesso_gl_end(context, "making a texture", error) ||
        (desc->pixels && !gesso_texture_update(texture, all, desc->pixels, error))) {
        gesso_texture_destroy(texture);
        return NULL;
    }
    return texture;
}

bool gesso_texture_update(gesso_texture *texture, gesso_rect rect, const void *pixels,
                          gesso_error *error) {
    if (!gesso_check_inside(rect, texture->width, texture->height, error)) {
        return false;
    }
    gesso_gl_begin(texture->context);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height,
                    FORMATS[texture->format].channels, FORMATS[texture->format].scalar, pixels);
    return gesso_gl_end(texture->context, "filling a texture", error);
}

bool gesso_check_inside(gesso_rect rect, int width, int height, gesso_error *error) {
    return (rect.x >= 0 && rect.y >= 0 && rect.width >= 0 && rect.height >= 0 &&
            rect.width <= width - rect.x && rect.height <= height - rect.y) ||
           gesso_fail(error, "%dx%d pixels at %d,%d do not lie inside %dx%d", rect.width,
                      rect.height, rect.x, rect.y, width, height);
}

void gesso_texture_destroy(gesso_texture *texture) {
    if (texture) {
        gesso_gl_begin(texture->context);
        glDeleteTextures(1, &texture->id);
        gesso_gl_end(texture->context, "deleting a texture", NULL);
        free(texture);
    }
}
