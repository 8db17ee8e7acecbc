/* Images as textures, compressed where that can be. */
#include "base/error.h"
#include "base/memory.h"
#include "gpu/objects.h"

#include <stdlib.h>

bool gesso_context_decode_image(gesso_context *context, const gesso_image *image, size_t level,
                                size_t face, uint8_t *rgba, gesso_error *error) {
    (void)context;
    return gesso_image_decode(image, level, face, rgba, error);
}

static void premultiply(uint8_t *rgba, size_t size_bytes) {
    for (size_t i = 0; i < size_bytes; i += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            rgba[i + channel] = (uint8_t)((rgba[i + channel] * rgba[i + 3] + 127) / 255);
        }
    }
}

/* `flags` is the image with only the flags that are to be undone. */
static gesso_texture *upload_decoded(gesso_context *context, const gesso_image *flags,
                                     size_t levels, bool premultiplies, gesso_sampling sampling,
                                     gesso_error *error) {
    gesso_image plain = {.width = flags->width, .height = flags->height, .faces = flags->faces};
    bool ok = true;
    for (size_t i = 0; ok && i < levels * flags->faces; i++) {
        size_t level = i / flags->faces;
        gesso_image_level *decoded = &plain.levels[level][i % flags->faces];
        *decoded = flags->levels[level][0];
        decoded->size_bytes = decoded->width * decoded->height * 4;
        ok = (decoded->data = gesso_allocate(decoded->size_bytes, 1, error)) &&
             gesso_image_decode(flags, level, i % flags->faces, decoded->data, error);
        if (ok) {
            gesso_image_make_upright(flags, level, decoded->data);
            premultiply(decoded->data, premultiplies ? decoded->size_bytes : 0);
        }
    }
    gesso_texture *texture =
        ok ? gesso_texture_of_levels(context, &plain, levels, sampling, error) : NULL;
    for (size_t i = 0; i < levels * flags->faces; i++) {
        free(plain.levels[i / flags->faces][i % flags->faces].data);
    }
    return texture;
}

static gesso_texture *from_image(gesso_context *context, const gesso_image *image,
                                 const gesso_texture_source *source, gesso_error *error) {
    if (!image->levels[0][0].data) {
        gesso_fail(error, "only the image's header was loaded");
        return NULL;
    }
    gesso_image flags = *image;
    bool premultiplies = source->premultiply && image->has_alpha && !image->premultiplied;
    flags.flip_x &= !source->as_stored;
    flags.flip_y &= !source->as_stored;
    flags.premultiplied &= !source->as_stored && !source->premultiply && image->has_alpha;
    size_t levels = source->sampling.mipmaps ? image->mip_levels : 1;
    bool is_readable =
        image->pixel_format == GESSO_IMAGE_RGBA8 ||
        (gesso_context_has_gpu(context) && gesso_gl_reads_compressed(context, image));
    if (is_readable && !flags.flip_x && !flags.flip_y && !flags.premultiplied && !premultiplies) {
        return gesso_texture_of_levels(context, image, levels, source->sampling, error);
    }
    return upload_decoded(context, &flags, levels, premultiplies, source->sampling, error);
}

gesso_texture *gesso_texture_load(gesso_context *context, const gesso_texture_source *source,
                                  gesso_error *error) {
    if (source->image) {
        return from_image(context, source->image, source, error);
    }
    gesso_image *image = gesso_image_load(&(gesso_image_desc){.path = source->path}, error);
    gesso_texture *texture = image ? from_image(context, image, source, error) : NULL;
    if (image && !texture) {
        gesso_blame(error, source->path);
    }
    gesso_image_destroy(image);
    return texture;
}
