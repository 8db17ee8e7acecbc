#ifndef GESSO_FORMATS_IMAGE_PVRTC_H
#define GESSO_FORMATS_IMAGE_PVRTC_H

#include <gesso/image.h>

/* `block_width` is 4 at 4bpp and 8 at 2bpp. The level's sides are powers of two. */
bool gesso_pvrtc_decode(const gesso_image_level *level, size_t block_width, bool has_alpha,
                        uint8_t *rgba, gesso_error *error);

#endif
