/* The sRGB transfer function. */
#ifndef GESSO_BASE_SRGB_H
#define GESSO_BASE_SRGB_H

#include <math.h>

/* To linear light. */
static inline float gesso_srgb_decode(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

#endif
