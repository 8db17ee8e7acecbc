#include "base/memory.h"
#include "gpu/gl.h"
#include "gpu/internal.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    GLint stored;
    GLenum channels, scalar;
    size_t bytes;
} FORMATS[] = {
    [GESSO_TEXEL_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    [GESSO_TEXEL_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
    [GESSO_TEXEL_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
    [GESSO_TEXEL_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4},
    [GESSO_TEXEL_RG32UI] = {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8},
    [GESSO_TEXEL_RGBA32UI] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16},
};

/* In the order of gesso_wrap. */
static const GLint WRAPS[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};

static bool check_desc(const gesso_texture_desc *desc, gesso_error *error) {
    if (desc->cube && desc->width != desc->height) {
        return gesso_fail(error, "a cube map's faces must be square");
    }
    return ((size_t)desc->format < GESSO_COUNT(FORMATS) &&
            (size_t)desc->sampling.wrap[0] < GESSO_COUNT(WRAPS) &&
            (size_t)desc->sampling.wrap[1] < GESSO_COUNT(WRAPS)) ||
           gesso_fail(error, "unknown texel format or wrap mode");
}

/* With no GL object. */
static gesso_texture *plan(gesso_context *context, const gesso_texture_desc *desc,
                           gesso_error *error) {
    gesso_texture *texture;
    if (!check_desc(desc, error) || !(texture = gesso_allocate(1, sizeof *texture, error))) {
        return NULL;
    }
    gesso_sampling sampling = desc->sampling;
    if (FORMATS[desc->format].scalar != GL_UNSIGNED_BYTE) {
        sampling.magnify_nearest = sampling.minify_nearest = true;
        sampling.mipmaps = false;
    }
    *texture =
        (gesso_texture){context,      .binding = desc->cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                        desc->width,  desc->height,
                        desc->format, sampling};
    texture->is_plain = desc->format == GESSO_TEXEL_RGBA8 && !desc->cube &&
                        !sampling.magnify_nearest && !sampling.minify_nearest &&
                        !sampling.mipmaps && sampling.wrap[0] == GESSO_WRAP_CLAMP &&
                        sampling.wrap[1] == GESSO_WRAP_CLAMP;
    return texture;
}

/* The texture must be bound. */
static void set_sampling(const gesso_texture *texture) {
    const GLint filters[2][2] = {{GL_LINEAR, GL_NEAREST},
                                 {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST}};
    gesso_sampling sampling = texture->sampling;
    GLenum binding = texture->binding;
    glTexParameteri(binding, GL_TEXTURE_MIN_FILTER,
                    filters[sampling.mipmaps][sampling.minify_nearest]);
    glTexParameteri(binding, GL_TEXTURE_MAG_FILTER, filters[false][sampling.magnify_nearest]);
    glTexParameteri(binding, GL_TEXTURE_WRAP_S, WRAPS[sampling.wrap[0]]);
    glTexParameteri(binding, GL_TEXTURE_WRAP_T, WRAPS[sampling.wrap[1]]);
}

/* GL is begun on success. */
static bool begin(gesso_texture *texture, gesso_error *error) {
    int largest = gesso_context_driver(texture->context)->largest_size;
    if (GESSO_MIN(texture->width, texture->height) < 1 ||
        GESSO_MAX(texture->width, texture->height) > largest) {
        return gesso_fail(error, "a size of %dx%d is outside this driver's range of 1 to %d",
                          texture->width, texture->height, largest);
    }
    gesso_gl_begin(texture->context);
    glGenTextures(1, &texture->id);
    glBindTexture(texture->binding, texture->id);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    set_sampling(texture);
    return true;
}

static void unbuild(gesso_texture *texture) {
    if (texture->id) {
        gesso_gl_begin(texture->context);
        glDeleteTextures(1, &texture->id);
        gesso_gl_end(texture->context, "deleting a texture", NULL);
        texture->id = 0;
    }
}

gesso_texture *gesso_texture_begin(gesso_context *context, const gesso_texture_desc *desc,
                                   gesso_error *error) {
    gesso_texture *texture = plan(context, desc, error);
    if (texture && !begin(texture, error)) {
        free(texture);
        return NULL;
    }
    return texture;
}

bool gesso_texture_is_held(const gesso_context *context, const gesso_image *image) {
    return !gesso_context_has_gpu(context) && GESSO_MIN(image->width, image->height) > 0 &&
           GESSO_MAX(image->width, image->height) <= GESSO_LARGEST_TEXELS_SIDE;
}

gesso_texture *gesso_texture_hold(gesso_context *context, const gesso_image *image, size_t levels,
                                  gesso_sampling sampling, gesso_error *error) {
    gesso_texture_desc desc = {(int)image->width, (int)image->height, .sampling = sampling};
    gesso_texture *texture = plan(context, &desc, error);
    if (texture && !(texture->texels = gesso_texels_create(image, levels, sampling, error))) {
        free(texture);
        return NULL;
    }
    return texture;
}

/* From the copy in memory. The texture must be bound. */
static void upload_levels(const gesso_texels *texels, int first_level) {
    for (int level = first_level; level < texels->level_count; level++) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, gesso_level_side(texels->width, level),
                     gesso_level_side(texels->height, level), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texels->words + texels->starts[level]);
    }
}

bool gesso_texture_build(gesso_texture *texture, gesso_error *error) {
    if (texture->id || !begin(texture, error)) {
        return texture->id != 0;
    }
    upload_levels(texture->texels, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, texture->texels->level_count - 1);
    bool ok = gesso_gl_end(texture->context, "making a texture", error);
    if (!ok) {
        unbuild(texture);
    }
    return ok;
}

const gesso_texels *gesso_texture_texels(const gesso_texture *texture,
                                         const gesso_context *context) {
    return texture->context == context ? texture->texels : NULL;
}

gesso_texture *gesso_texture_end(gesso_texture *texture, gesso_error *error) {
    if (!gesso_gl_end(texture->context, "making a texture", error)) {
        gesso_texture_destroy(texture);
        return NULL;
    }
    return texture;
}

gesso_texture *gesso_texture_create(gesso_context *context, const gesso_texture_desc *desc,
                                    gesso_error *error) {
    gesso_image image = {.width = (size_t)desc->width, .height = (size_t)desc->height};
    if ((image.levels[0][0].data = (uint8_t *)desc->pixels) && desc->format == GESSO_TEXEL_RGBA8 &&
        !desc->cube && gesso_texture_is_held(context, &image)) {
        return gesso_texture_hold(context, &image, 1, desc->sampling, error);
    }
    gesso_texture *texture = gesso_texture_begin(context, desc, error);
    if (!texture) {
        return NULL;
    }
    size_t face_bytes = (size_t)desc->width * (size_t)desc->height * FORMATS[desc->format].bytes;
    for (size_t face = 0; face < (desc->cube ? GESSO_IMAGE_CUBE_FACES : 1); face++) {
        glTexImage2D(gesso_texture_face(texture, face), 0, FORMATS[desc->format].stored,
                     desc->width, desc->height, 0, FORMATS[desc->format].channels,
                     FORMATS[desc->format].scalar,
                     desc->pixels ? (const char *)desc->pixels + face * face_bytes : NULL);
    }
    if (texture->sampling.mipmaps) {
        glGenerateMipmap(texture->binding);
    }
    texture->is_plain &= desc->pixels != NULL; /* not a target's */
    return gesso_texture_end(texture, error);
}

bool gesso_texture_is_plain(const gesso_texture *texture, const gesso_context *context) {
    return texture->is_plain && texture->context == context;
}

bool gesso_texture_read(gesso_texture *texture, void *rgba, gesso_error *error) {
    if (texture->texels) {
        memcpy(rgba, texture->texels->words,
               (size_t)texture->width * (size_t)texture->height * sizeof(uint32_t));
        return true;
    }
    gesso_target target = {texture->context,
                           .desc = {.width = texture->width, .height = texture->height}};
    gesso_gl_begin(texture->context);
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->id, 0);
    bool ok = gesso_target_read(&target, gesso_texture_rect(texture), rgba, error);
    glDeleteFramebuffers(1, &target.framebuffer);
    return gesso_gl_end(texture->context, "reading a texture", ok ? error : NULL) && ok;
}

bool gesso_texture_update(gesso_texture *texture, gesso_rect rect, const void *pixels,
                          gesso_error *error) {
    return gesso_texture_update_rows(texture, rect, pixels, rect.width, error);
}

bool gesso_texture_update_rows(gesso_texture *texture, gesso_rect rect, const void *pixels,
                               int stride, gesso_error *error) {
    if (!gesso_check_inside(rect, texture->width, texture->height, error)) {
        return false;
    }
    if (texture->binding != GL_TEXTURE_2D) {
        return gesso_fail(error, "a cube map cannot be updated");
    }
    if (texture->texels) {
        gesso_texels_update(texture->texels, rect, pixels, stride);
    }
    if (!texture->id) {
        return true;
    }
    gesso_gl_begin(texture->context);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, stride);
    glTexSubImage2D(GL_TEXTURE_2D, 0, rect.x, rect.y, rect.width, rect.height,
                    FORMATS[texture->format].channels, FORMATS[texture->format].scalar, pixels);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    if (texture->texels) {
        upload_levels(texture->texels, 1);
    } else if (texture->sampling.mipmaps) {
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    return gesso_gl_end(texture->context, "filling a texture", error);
}

bool gesso_texture_make_nearest(gesso_texture *texture, gesso_error *error) {
    texture->sampling.magnify_nearest = texture->sampling.minify_nearest = true;
    texture->is_plain = false;
    if (texture->texels) {
        texture->texels->sampling = texture->sampling;
    }
    if (!texture->id) {
        return true;
    }
    gesso_gl_begin(texture->context);
    glBindTexture(texture->binding, texture->id);
    set_sampling(texture);
    return gesso_gl_end(texture->context, "setting a texture's filter", error);
}

gesso_rect gesso_texture_rect(const gesso_texture *texture) {
    return (gesso_rect){0, 0, texture->width, texture->height};
}

bool gesso_check_inside(gesso_rect rect, int width, int height, gesso_error *error) {
    return (rect.x >= 0 && rect.y >= 0 && rect.width >= 0 && rect.height >= 0 &&
            rect.width <= width - rect.x && rect.height <= height - rect.y) ||
           gesso_fail(error, "%dx%d pixels at %d,%d do not lie inside %dx%d", rect.width,
                      rect.height, rect.x, rect.y, width, height);
}

void gesso_texture_destroy(gesso_texture *texture) {
    if (texture) {
        unbuild(texture);
        free(texture->texels);
        free(texture);
    }
}
