/* Pictures of the light from all around, in linear floats. */
#ifndef GESSO_FORMATS_IMAGE_PANORAMA_H
#define GESSO_FORMATS_IMAGE_PANORAMA_H

#include "formats/image/span.h"

enum {
    /* As floats, that is 1.6 GB. */
    GESSO_MOST_RADIANCE_PIXELS = 16384 * 8192
};

/* Three floats a pixel, top row first, one face after another. Release `rgb` with free(). */
typedef struct gesso_radiance {
    size_t width, height, faces;
    float *rgb;
    bool is_hdr; /* it may be brighter than white */
} gesso_radiance;

/* Reads a Radiance file, or any image or cube map. Errors name the file. */
bool gesso_radiance_load(const char *path, gesso_radiance *radiance, gesso_error *error);

/* stb.c. Errors do not name the file. */
bool gesso_hdr_read(gesso_span file, gesso_radiance *radiance, gesso_error *error);

#endif
