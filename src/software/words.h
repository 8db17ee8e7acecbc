/* What translated shaders are written in, beyond C's operators and spatial/lanes.h. A condition is
 * a vector of integers with all bits set or none. */
#ifndef GESSO_SOFTWARE_WORDS_H
#define GESSO_SOFTWARE_WORDS_H

#include "base/memory.h"
#include "software/shaders.h"
#include "spatial/lanes.h"

#define CHOSEN(where, yes, no)                                                                     \
    ((__typeof__(yes))(((where) & (ints)(yes)) | (~(where) & (ints)(no))))

typedef const uint32_t *words;

/* Where each pixel reads along a row of a texture. */
typedef struct columns {
    ints offsets; /* from the first pixel's */
    int32_t first;
    bool are_close; /* all within one vector */
} columns;

LANES_INLINE uint32_t bits_where(ints condition) {
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)condition);
#else
    return bits_of(condition);
#endif
}

LANES_INLINE bool is_none(ints condition) {
    return bits_where(condition) == 0;
}

LANES_INLINE floats centers_from(int x) {
    return floats_of(lane_numbers() + x) + 0.5F;
}

LANES_INLINE floats power(floats base, floats exponent) {
    for (int lane = 0; lane < LANES; lane++) {
        base[lane] = powf(base[lane], exponent[lane]);
    }
    return base;
}

/* The texel under a coordinate of 0 to 1, counted from the first that is held. */
LANES_INLINE ints texel_at(floats coordinate, int size, int first, int count) {
    floats texel = coordinate * (float)size - (float)first;
    return truncated(least(most(texel, spread(0)), spread((float)(count - 1))));
}

LANES_INLINE columns columns_at(const gesso_planes *planes, floats u) {
    ints texels = texel_at(u, planes->width, planes->rect.x, planes->rect.width);
    ints offsets = texels - texels[0];
    return (columns){offsets, texels[0], is_none((unsigned_ints)offsets >= LANES)};
}

/* A word past the last plane repeats that plane. */
LANES_INLINE words row_at(const gesso_planes *planes, size_t word, floats v) {
    gesso_rect held = planes->rect;
    return gesso_planes_at(planes, GESSO_MIN(word, planes->count - 1), held.x,
                           held.y + texel_at(v, planes->height, held.y, held.height)[0]);
}

/* Neighbouring pixels mostly read neighbouring texels, and shuffling one vector of those is many
 * times as fast as a gather. */
LANES_INLINE unsigned_ints fetch(words row, columns at) {
    row += at.first;
#if LANES == 16
    __m512i offsets = (__m512i)at.offsets;
    if (__builtin_expect(at.are_close, true)) {
        return (unsigned_ints)_mm512_permutexvar_epi32(offsets, _mm512_loadu_si512(row));
    }
    if (is_none((unsigned_ints)at.offsets >= 2 * LANES)) {
        return (unsigned_ints)_mm512_permutex2var_epi32(_mm512_loadu_si512(row), offsets,
                                                        _mm512_loadu_si512(row + LANES));
    }
#elif LANES == 8
    __m256i offsets = (__m256i)at.offsets;
    if (__builtin_expect(at.are_close, true)) {
        return (unsigned_ints)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)row),
                                                          offsets);
    }
    if (is_none((unsigned_ints)at.offsets >= 2 * LANES)) {
        __m256 first = _mm256_permutevar8x32_ps(load((const float *)row), offsets);
        __m256 second = _mm256_permutevar8x32_ps(load((const float *)row + LANES), offsets);
        return (unsigned_ints)choose(at.offsets < LANES, first, second);
    }
#endif
    return gathered(row, at.offsets);
}

LANES_INLINE unsigned_ints packed(floats red, floats green, floats blue, floats alpha) {
    return to_byte(red * 255) | to_byte(green * 255) << 8 | to_byte(blue * 255) << 16 |
           to_byte(alpha * 255) << 24;
}

/* Touches no other word, since that may be another thread's. */
LANES_INLINE void store(uint32_t *place, unsigned_ints values, ints where) {
    uint32_t bits = bits_where(where);
#if LANES == 16
    _mm512_mask_storeu_epi32(place, (__mmask16)bits, (__m512i)values);
#else
    if (bits == (1U << LANES) - 1) {
        memcpy(place, &values, sizeof values);
        return;
    }
    for (; bits; bits &= bits - 1) {
        place[__builtin_ctz(bits)] = values[__builtin_ctz(bits)];
    }
#endif
}

#endif
