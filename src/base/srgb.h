/* The sRGB transfer function. */
#ifndef GESSO_BASE_SRGB_H
#define GESSO_BASE_SRGB_H

#include <math.h>
#include <stdint.h>

enum {
    /* Linear light in this many bits tells all 256 values of a byte apart. */
    GESSO_LIGHT_BITS = 13,
    GESSO_FULL_LIGHT = (1 << GESSO_LIGHT_BITS) - 1
};

/* Both ways between bytes and such light, for loops in which powf() would take all the time. */
typedef struct gesso_srgb_table {
    uint16_t light[UINT8_MAX + 1];
    uint8_t encoded[GESSO_FULL_LIGHT + 1];
} gesso_srgb_table;

/* To linear light. */
static inline float gesso_srgb_decode(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

/* From linear light, which may be above 1. */
static inline float gesso_srgb_encode(float light) {
    return light <= 0.0031308F ? light * 12.92F : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

static inline void gesso_srgb_table_make(gesso_srgb_table *table) {
    for (int value = 0, next = 0; value <= UINT8_MAX; value++) {
        table->light[value] =
            (uint16_t)lrintf(GESSO_FULL_LIGHT * gesso_srgb_decode((float)value / UINT8_MAX));
        float limit = GESSO_FULL_LIGHT * gesso_srgb_decode(((float)value + 0.5F) / UINT8_MAX);
        for (; next <= GESSO_FULL_LIGHT && (float)next < limit; next++) {
            table->encoded[next] = (uint8_t)value;
        }
    }
}

/* `light` goes from 0 to 1. */
static inline uint8_t gesso_srgb_table_encode(const gesso_srgb_table *table, float light) {
    return table->encoded[(int)(light * GESSO_FULL_LIGHT + 0.5F)];
}

#endif
