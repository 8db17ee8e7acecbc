/* The sRGB transfer function. */
#ifndef GESSO_BASE_SRGB_H
#define GESSO_BASE_SRGB_H

#include <math.h>

/* To linear light. */
static inline float gesso_srgb_decode(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

/* From linear light, which may be above 1. */
static inline float gesso_srgb_encode(float light) {
    return light <= 0.0031308F ? light * 12.92F : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

#endif
