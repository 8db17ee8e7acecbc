/* Converting an image's colours to sRGB with Little CMS, which is loaded when a file needs it. */
#ifndef GESSO_FORMATS_IMAGE_PROFILE_H
#define GESSO_FORMATS_IMAGE_PROFILE_H

#include "formats/image/span.h"

#include <gesso/image.h>

typedef struct gesso_conversion gesso_conversion;

/* The chromaticities of sRGB, in the order below. */
static const double GESSO_SRGB_XY[4][2] = {
    {0.3127, 0.3290}, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}};

/* What a file says of its colours. A profile that is sound and suits the samples comes first. */
typedef struct gesso_color_space {
    gesso_span profile; /* ICC */
    bool has_primaries;
    double chromaticities[4][2]; /* x and y of white, red, green and blue */
    double exponent;             /* from a value to linear light; 0 is the curve of sRGB */
} gesso_color_space;

/* A pixel is four bytes: RGBA, with grey repeated, or CMYK. */
typedef struct gesso_samples {
    bool is_grey, is_cmyk;
    bool is_inverted; /* 255 is no ink */
    /* If not 0, a pixel is instead this many big-endian 16-bit samples, any alpha among them. */
    size_t wide_channels;
} gesso_samples;

/* Succeeds with NULL where there is nothing to convert by, or the space is as good as sRGB. */
bool gesso_conversion_create(const gesso_color_space *space, gesso_samples samples,
                             gesso_conversion **conversion, gesso_error *error);
void gesso_conversion_destroy(gesso_conversion *conversion);

/* From pixels of four bytes to RGBA, in place. */
void gesso_convert_level(const gesso_conversion *conversion, const gesso_image_level *level);

/* From wide pixels to the colours of RGBA pixels that lie `step_bytes` apart. Alpha is left alone.
 */
void gesso_convert_wide_row(const gesso_conversion *conversion, const uint8_t *row, size_t width,
                            uint8_t *rgba, size_t step_bytes);

#endif
