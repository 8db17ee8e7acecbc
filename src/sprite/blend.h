/* Blending eight pixels at a time, for the sprites and shapes that the CPU draws. */
#ifndef GESSO_SPRITE_BLEND_H
#define GESSO_SPRITE_BLEND_H

#include "base/memory.h"

enum {
    LANES = 8
};

/* The first pixel whose centre is not below `at`, from 0 to `limit`. */
static inline int first_pixel(float at, int limit) {
    float inside = GESSO_MIN(GESSO_MAX(at - 0.5F, 0), (float)limit);
    return (int)inside + ((float)(int)inside < inside);
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))

/* Eight pixels, at 16 bits a channel. Weights are shares of 32767. */
typedef struct colors {
    __m256i red_blue, green_alpha;
} colors;

AVX2 static inline colors widen(__m256i bytes) {
    return (colors){bytes & _mm256_set1_epi16(UINT8_MAX), _mm256_srli_epi16(bytes, 8)};
}

AVX2 static inline __m256i to_weights(__m256i levels) {
    return _mm256_slli_epi16(levels, 7) | _mm256_srli_epi16(levels, 1);
}

/* Copies the low or the high half of each lane to both. */
AVX2 static inline __m256i spread(__m256i lanes, bool high) {
    __m256i low = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
    return _mm256_shuffle_epi8(lanes, _mm256_add_epi8(low, _mm256_set1_epi8(high ? 2 : 0)));
}

#endif

#endif
