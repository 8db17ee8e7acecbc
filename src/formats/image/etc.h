#ifndef GESSO_FORMATS_IMAGE_ETC_H
#define GESSO_FORMATS_IMAGE_ETC_H

#include <gesso/image.h>

/* For any ETC or EAC format. As GL shows them in an RGBA8 target, a missing green or blue is 0, a
 * missing alpha is 255, and a negative value is 0. */
void gesso_etc_decode(const gesso_image_level *level, gesso_image_pixel_format format,
                      uint8_t *rgba);

#endif
