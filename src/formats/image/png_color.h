/* The chunks in which a PNG file says what its colours mean. */
#ifndef GESSO_FORMATS_IMAGE_PNG_COLOR_H
#define GESSO_FORMATS_IMAGE_PNG_COLOR_H

#include "formats/image/profile.h"

/* The data of iCCP, sRGB, gAMA and cHRM. That of a chunk that is missing is empty. */
typedef struct gesso_png_color_chunks {
    gesso_span profile, srgb, gamma, chromaticities;
} gesso_png_color_chunks;

/* Where a chunk of this type belongs, or NULL. */
gesso_span *gesso_png_color_chunk(gesso_png_color_chunks *chunks, const char *type);

/* As gesso_conversion_create(), but a file that is plainly sRGB needs no library. */
bool gesso_png_choose_conversion(const gesso_png_color_chunks *chunks, gesso_samples samples,
                                 gesso_conversion **conversion, gesso_error *error);

#endif
