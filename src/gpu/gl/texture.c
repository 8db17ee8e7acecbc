#include "base/memory.h"
#include "gpu/gl/gl.h"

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
    [GESSO_TEXEL_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT, 16},
    [GESSO_TEXEL_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4},
};

/* In the order of gesso_wrap. */
static const GLint WRAPS[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};

/* Without and, for PVRTC, with alpha. sRGB variants are not used: looks decode colour themselves.
 */
static const GLenum COMPRESSED_FORMATS[GESSO_IMAGE_UNSUPPORTED + 1][2] = {
    [GESSO_IMAGE_PVRTC1_2BPP] = {GL_COMPRESSED_RGB_PVRTC_2BPPV1_IMG,
                                 GL_COMPRESSED_RGBA_PVRTC_2BPPV1_IMG},
    [GESSO_IMAGE_PVRTC1_4BPP] = {GL_COMPRESSED_RGB_PVRTC_4BPPV1_IMG,
                                 GL_COMPRESSED_RGBA_PVRTC_4BPPV1_IMG},
    [GESSO_IMAGE_ETC2_RGB] = {GL_COMPRESSED_RGB8_ETC2},
    [GESSO_IMAGE_ETC2_RGB_A1] = {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2},
    [GESSO_IMAGE_ETC2_RGBA] = {GL_COMPRESSED_RGBA8_ETC2_EAC},
    [GESSO_IMAGE_EAC_R11] = {GL_COMPRESSED_R11_EAC},
    [GESSO_IMAGE_EAC_R11_SIGNED] = {GL_COMPRESSED_SIGNED_R11_EAC},
    [GESSO_IMAGE_EAC_RG11] = {GL_COMPRESSED_RG11_EAC},
    [GESSO_IMAGE_EAC_RG11_SIGNED] = {GL_COMPRESSED_SIGNED_RG11_EAC},
};

static bool is_pvrtc(const gesso_image *image) {
    return image->pixel_format == GESSO_IMAGE_PVRTC1_2BPP ||
           image->pixel_format == GESSO_IMAGE_PVRTC1_4BPP;
}

static GLenum face_of(const gesso_texture *texture, size_t face) {
    return texture->is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : GL_TEXTURE_2D;
}

/* The texture must be bound. */
static void set_sampling(const gesso_texture *texture) {
    const GLint filters[2][2] = {{GL_LINEAR, GL_NEAREST},
                                 {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST}};
    gesso_sampling sampling = texture->sampling;
    GLenum binding = gesso_texture_binding(texture);
    glTexParameteri(binding, GL_TEXTURE_MIN_FILTER,
                    filters[sampling.mipmaps][sampling.minify_nearest]);
    glTexParameteri(binding, GL_TEXTURE_MAG_FILTER, filters[false][sampling.magnify_nearest]);
    glTexParameteri(binding, GL_TEXTURE_WRAP_S, WRAPS[sampling.wrap[0]]);
    glTexParameteri(binding, GL_TEXTURE_WRAP_T, WRAPS[sampling.wrap[1]]);
    glTexParameteri(binding, GL_TEXTURE_WRAP_R, WRAPS[sampling.wrap[0]]);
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
    glBindTexture(gesso_texture_binding(texture), texture->id);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    set_sampling(texture);
    return true;
}

void gesso_gl_texture_delete(gesso_texture *texture) {
    if (texture->id) {
        gesso_gl_begin_deleting(texture->context);
        glDeleteTextures(1, &texture->id);
        gesso_gl_end(texture->context, "deleting a texture", NULL);
        texture->id = 0;
    }
}

static bool end(gesso_texture *texture, gesso_error *error) {
    bool ok = gesso_gl_end(texture->context, "making a texture", error);
    if (!ok) {
        gesso_gl_texture_delete(texture);
    }
    return ok;
}

/* From the copy in memory. The texture must be bound. */
static void upload_levels(const gesso_texels *texels, int first_level) {
    GLint format = texels->sampling.is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    for (int level = first_level; level < texels->level_count; level++) {
        glTexImage2D(GL_TEXTURE_2D, level, format, gesso_level_side(texels->width, level),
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
    return end(texture, error);
}

static bool upload_slices(gesso_texture *texture, const void *pixels, gesso_error *error) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &largest);
    if (GESSO_MAX(GESSO_MAX(texture->width, texture->height), texture->depth) > largest) {
        return gesso_fail(error, "a 3D texture of %dx%dx%d is past this driver's %d a side",
                          texture->width, texture->height, texture->depth, largest);
    }
    gesso_texel_format format = texture->format;
    glTexImage3D(GL_TEXTURE_3D, 0, FORMATS[format].stored, texture->width, texture->height,
                 texture->depth, 0, FORMATS[format].channels, FORMATS[format].scalar, pixels);
    return true;
}

bool gesso_gl_texture_from_pixels(gesso_texture *texture, const void *pixels, gesso_error *error) {
    if (!begin(texture, error)) {
        return false;
    }
    gesso_texel_format format = texture->format;
    size_t face_bytes = (size_t)texture->width * (size_t)texture->height * FORMATS[format].bytes;
    size_t faces = texture->is_cube ? GESSO_IMAGE_CUBE_FACES : texture->depth ? 0 : 1;
    bool ok = faces > 0 || upload_slices(texture, pixels, error);
    for (size_t face = 0; face < faces; face++) {
        glTexImage2D(face_of(texture, face), 0, FORMATS[format].stored, texture->width,
                     texture->height, 0, FORMATS[format].channels, FORMATS[format].scalar,
                     pixels ? (const char *)pixels + face * face_bytes : NULL);
    }
    if (ok && texture->sampling.mipmaps) {
        glGenerateMipmap(gesso_texture_binding(texture));
    }
    return end(texture, error) && ok;
}

bool gesso_gl_texture_from_image(gesso_texture *texture, const gesso_image *image, size_t levels,
                                 gesso_error *error) {
    if (!begin(texture, error)) {
        return false;
    }
    GLenum format = COMPRESSED_FORMATS[image->pixel_format][is_pvrtc(image) && image->has_alpha];
    for (size_t level = 0; level < levels; level++) {
        for (size_t face = 0; face < image->faces; face++) {
            const gesso_image_level *stored = &image->levels[level][face];
            GLenum where = face_of(texture, face);
            GLsizei width = (GLsizei)stored->width;
            GLsizei height = (GLsizei)stored->height;
            if (format) {
                glCompressedTexImage2D(where, (GLint)level, format, width, height, 0,
                                       (GLsizei)stored->size_bytes, stored->data);
            } else {
                glTexImage2D(where, (GLint)level, GL_RGBA8, width, height, 0, GL_RGBA,
                             GL_UNSIGNED_BYTE, stored->data);
            }
        }
    }
    if (texture->sampling.mipmaps && levels == 1 && !format) {
        glGenerateMipmap(gesso_texture_binding(texture));
    } else {
        glTexParameteri(gesso_texture_binding(texture), GL_TEXTURE_MAX_LEVEL, (GLint)levels - 1);
    }
    return end(texture, error);
}

bool gesso_gl_texture_update(gesso_texture *texture, gesso_rect rect, const void *pixels,
                             int stride, gesso_error *error) {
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

bool gesso_gl_texture_set_sampling(gesso_texture *texture, gesso_error *error) {
    gesso_gl_begin(texture->context);
    glBindTexture(gesso_texture_binding(texture), texture->id);
    set_sampling(texture);
    return gesso_gl_end(texture->context, "setting a texture's filter", error);
}

bool gesso_gl_texture_read(gesso_texture *texture, void *rgba, gesso_error *error) {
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

bool gesso_gl_reads_compressed(gesso_context *context, const gesso_image *image) {
    if (!is_pvrtc(image)) {
#ifdef __EMSCRIPTEN__
        return false; /* WebGL 2 promises no ETC2 */
#else
        return true;
#endif
    }
    gesso_gl_begin(context);
    bool reads = gesso_gl_has_extension("GL_IMG_texture_compression_pvrtc");
    /* Apple's drivers take only square PVRTC. */
    return gesso_gl_end(context, "asking for an extension", NULL) && reads &&
           image->width == image->height;
}
