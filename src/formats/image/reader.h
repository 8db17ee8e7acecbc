/* What each image file reader provides, and what they share. Errors do not name the file. */
#ifndef GESSO_FORMATS_IMAGE_READER_H
#define GESSO_FORMATS_IMAGE_READER_H

#include "base/memory.h"
#include "formats/image/span.h"

#include <gesso/image.h>

enum {
    GESSO_RGBA_BYTES = 4
};

/* `image` starts as one face of one level of RGBA8, with no size. */
typedef bool gesso_image_reader(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                                gesso_error *error);

gesso_image_reader gesso_png_read, gesso_jpeg_read, gesso_pvr_read, gesso_ktx_read, gesso_tga_read,
    gesso_webp_read;

/* TGA has no signature. Returns whether the file starts with a header that makes sense. */
bool gesso_is_tga(gesso_span file);

/* stb.c: fills the allocated first level of a TGA image. */
bool gesso_tga_decode(gesso_span file, gesso_image *image, gesso_error *error);

/* Fails for a size, or a number of levels or faces, that no image has or that is past the limit. */
bool gesso_image_check_shape(const gesso_image *image, gesso_error *error);

/* Bytes in one face of a level. A row of RGBA8 is never padded. */
size_t gesso_image_level_bytes(const gesso_image *image, size_t level);

/* Fills in `levels`, with uninitialised data, for an image whose shape has been checked. */
bool gesso_image_allocate(gesso_image *image, gesso_error *error);

static inline bool gesso_image_is_pvrtc(const gesso_image *image) {
    return image->pixel_format == GESSO_IMAGE_PVRTC1_2BPP ||
           image->pixel_format == GESSO_IMAGE_PVRTC1_4BPP;
}

static inline size_t gesso_level_side(size_t side, size_t level) {
    return GESSO_MAX(side >> level, 1);
}

static inline bool gesso_fail_cut_short(gesso_error *error) {
    gesso_fail(error, "the file is cut short");
    return false;
}

#endif
