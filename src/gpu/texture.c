/* Textures as plain data. Where there is no GPU, an image is kept in memory for the CPU, and GL is
 * given it only when a call samples it. */
#include "base/memory.h"
#include "gpu/objects.h"

#include <stdlib.h>
#include <string.h>

static bool check_desc(const gesso_texture_desc *desc, gesso_error *error) {
    if (desc->cube && desc->width != desc->height) {
        return gesso_fail(error, "a cube map's faces must be square");
    }
    if (desc->depth < 0 || (desc->depth > 0 && (desc->cube || desc->format == GESSO_TEXEL_DEPTH))) {
        return gesso_fail(error, "a 3D texture needs slices of colour, and is no cube map");
    }
    return ((size_t)desc->format <= GESSO_TEXEL_DEPTH &&
            (size_t)desc->sampling.wrap[0] <= GESSO_WRAP_MIRROR &&
            (size_t)desc->sampling.wrap[1] <= GESSO_WRAP_MIRROR) ||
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
    if (desc->format >= GESSO_TEXEL_RGBA32F && desc->format != GESSO_TEXEL_RGBA16F) {
        sampling.magnify_nearest = sampling.minify_nearest = true;
    }
    sampling.mipmaps &= desc->format < GESSO_TEXEL_RGBA32F;
    *texture = (gesso_texture){context,      .is_cube = desc->cube, desc->width,
                               desc->height, desc->format,          sampling};
    texture->depth = desc->depth;
    texture->is_plain = desc->format == GESSO_TEXEL_RGBA8 && !desc->cube && !desc->depth &&
                        !sampling.magnify_nearest && !sampling.minify_nearest &&
                        !sampling.mipmaps && !sampling.is_srgb &&
                        sampling.wrap[0] == GESSO_WRAP_CLAMP &&
                        sampling.wrap[1] == GESSO_WRAP_CLAMP;
    return texture;
}

static bool is_for_memory(const gesso_texture *texture) {
    return (!gesso_context_has_gpu(texture->context) || texture->sampling.is_srgb) &&
           texture->format == GESSO_TEXEL_RGBA8 && !texture->is_cube && !texture->depth &&
           GESSO_MIN(texture->width, texture->height) > 0 &&
           GESSO_MAX(texture->width, texture->height) <= GESSO_LARGEST_TEXELS_SIDE;
}

static bool keep_in_memory(gesso_texture *texture, const gesso_image *image, size_t levels,
                           gesso_error *error) {
    texture->texels = gesso_texels_create(image, levels, texture->sampling, error);
    return texture->texels != NULL;
}

static gesso_texture *keep_if(bool ok, gesso_texture *texture) {
    if (!ok) {
        gesso_texture_destroy(texture);
    }
    return ok ? texture : NULL;
}

gesso_texture *gesso_texture_create(gesso_context *context, const gesso_texture_desc *desc,
                                    gesso_error *error) {
    gesso_texture *texture = plan(context, desc, error);
    if (!texture) {
        return NULL;
    }
    texture->is_plain &= desc->pixels != NULL; /* not a target's */
    gesso_image image = {.width = (size_t)desc->width, .height = (size_t)desc->height};
    image.levels[0][0].data = (uint8_t *)desc->pixels;
    bool ok = desc->pixels && is_for_memory(texture)
                  ? keep_in_memory(texture, &image, 1, error)
                  : gesso_gl_texture_from_pixels(texture, desc->pixels, error);
    return keep_if(ok, texture);
}

gesso_texture *gesso_texture_of_levels(gesso_context *context, const gesso_image *image,
                                       size_t levels, gesso_sampling sampling, gesso_error *error) {
    gesso_texture_desc desc = {(int)image->width, (int)image->height, .sampling = sampling,
                               .cube = image->faces > 1};
    gesso_texture *texture = plan(context, &desc, error);
    if (!texture) {
        return NULL;
    }
    bool is_compressed = image->pixel_format != GESSO_IMAGE_RGBA8;
    texture->is_plain &= !is_compressed;
    bool ok = !is_compressed && is_for_memory(texture)
                  ? keep_in_memory(texture, image, levels, error)
                  : gesso_gl_texture_from_image(texture, image, levels, error);
    return keep_if(ok, texture);
}

const gesso_texels *gesso_texture_texels(const gesso_texture *texture,
                                         const gesso_context *context) {
    return texture->context == context ? texture->texels : NULL;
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
    return gesso_gl_texture_read(texture, rgba, error);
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
    if (texture->is_cube || texture->depth) {
        return gesso_fail(error, "a cube map or a 3D texture cannot be updated");
    }
    if (texture->texels) {
        gesso_texels_update(texture->texels, rect, pixels, stride);
    }
    return !texture->id || gesso_gl_texture_update(texture, rect, pixels, stride, error);
}

bool gesso_texture_make_nearest(gesso_texture *texture, gesso_error *error) {
    texture->sampling.magnify_nearest = texture->sampling.minify_nearest = true;
    texture->is_plain = false;
    if (texture->texels) {
        texture->texels->sampling = texture->sampling;
    }
    return !texture->id || gesso_gl_texture_set_sampling(texture, error);
}

bool gesso_texture_is_srgb(const gesso_texture *texture) {
    return texture && texture->texels && texture->texels->sampling.is_srgb;
}

void gesso_texture_keep_encoded(gesso_texture *texture) {
    if (gesso_texture_is_srgb(texture)) {
        texture->sampling.is_srgb = texture->texels->sampling.is_srgb = false;
        gesso_gl_texture_delete(texture);
    }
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
        gesso_gl_texture_delete(texture);
        free(texture->texels);
        free(texture);
    }
}
