/* What translated shaders are written in, beyond C's operators and spatial/lanes.h. A condition is
 * a vector of integers with all bits set or none. */
#ifndef GESSO_RENDER_CPU_SHADER_RUNTIME_H
#define GESSO_RENDER_CPU_SHADER_RUNTIME_H

#include "base/memory.h"
#include "render/cpu/shaders.h"
#include "spatial/lanes.h"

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

/* From a pixel to the held texel at (gl_FragCoord.x + offset) * scale, if that is one whole step
 * for all pixels. If it is not, the result leads far outside. */
LANES_INLINE ints shift_of(const gesso_planes *planes, floats offset, floats scale) {
    bool is_whole = scale[0] == 1 / (float)planes->width && offset[0] == floored(offset)[0];
    return is_whole ? truncated(offset) - planes->rect.x : (ints){0} + INT32_MIN / 2;
}

/* As columns_at(), for pixels that read the texels from `first` on, if all of those are held. */
LANES_INLINE columns columns_from(const gesso_planes *planes, int first, floats u) {
    bool are_held = first >= 0 && first + LANES <= planes->rect.width;
    return __builtin_expect(are_held, true) ? (columns){lane_numbers(), first, true}
                                            : columns_at(planes, u);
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

/* A place outside what is held reads some texel inside, as it may in GL. */
LANES_INLINE unsigned_ints fetch_anywhere(const gesso_planes *planes, ints x, ints y) {
    gesso_rect held = planes->rect;
    unsigned_ints at = (unsigned_ints)y * (uint32_t)held.width + (unsigned_ints)x -
                       (uint32_t)(held.y * held.width + held.x);
    ints safe = (ints)at & (at < (uint32_t)(held.width * held.height));
    int32_t first = GESSO_MIN(safe[0], safe[LANES - 1]);
    return fetch(planes->words, (columns){safe - first, first, .are_close = false});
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

LANES_INLINE void store_words(const gesso_run *run, int x, ints where, unsigned_ints first,
                              unsigned_ints second) {
    store(run->words[0] + (x - run->start), first, where);
    if (run->words[1]) {
        store(run->words[1] + (x - run->start), second, where);
    }
}

/* Each channel as to_byte() gives it. */
LANES_INLINE unsigned_ints packed_bytes(const floats channels[4]) {
#if LANES == 8
    /* Packing saturates, which saves clamping from below. */
    __m256i wide[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        wide[i] = (__m256i)truncated(least(spread(255), channels[i] + 0.5F));
    }
    __m256i planar = _mm256_packus_epi16(_mm256_packs_epi32(wide[0], wide[1]),
                                         _mm256_packs_epi32(wide[2], wide[3]));
    __m128i by_pixel = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (unsigned_ints)_mm256_shuffle_epi8(planar, _mm256_broadcastsi128_si256(by_pixel));
#else
    return to_byte(channels[0]) | to_byte(channels[1]) << 8 | to_byte(channels[2]) << 16 |
           to_byte(channels[3]) << 24;
#endif
}

/* A run that blends has readable words past its end, as all planes that Gesso allocates do. */
LANES_INLINE void store_color(const gesso_run *run, int x, ints where, floats red, floats green,
                              floats blue, floats alpha) {
    uint32_t *place = run->words[0] + (x - run->start);
    floats channels[4] = {red * 255, green * 255, blue * 255, alpha * 255};
    if (run->blends_under) {
        unsigned_ints held;
        memcpy(&held, place, sizeof held);
        floats open = 1 - floats_of((ints)(held >> 24)) * (1 / 255.0F);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            channels[i] = floats_of((ints)(held >> 8 * i & 0xff)) + open * channels[i];
        }
    }
    store(place, packed_bytes(channels), where);
}

#endif
