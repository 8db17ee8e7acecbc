/* Vectors as wide as the instruction set that the including file is compiled for. Arithmetic uses
 * the compiler's vector types; only what they cannot express is spelt out for each set. */
#ifndef GESSO_SPATIAL_LANES_H
#define GESSO_SPATIAL_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512DQ__)
#define LANES 16
#define INTRINSIC(name) _mm512_##name
#elif defined(__AVX2__)
#define LANES 8
#define INTRINSIC(name) _mm256_##name
#elif defined(__SSE2__)
#define LANES 4
#define INTRINSIC(name) _mm_##name
#else
#define LANES 4
#endif

#ifdef INTRINSIC
#include <immintrin.h>
#endif

#define LANES_INLINE static inline __attribute__((always_inline))

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t unsigned_ints __attribute__((vector_size(4 * LANES)));

/* For translated shaders, in which a condition is a vector of integers with all bits set or none.
 */
#define CHOSEN(where, yes, no)                                                                     \
    ((__typeof__(yes))(((where) & (ints)(yes)) | (~(where) & (ints)(no))))

/* Subtracting zero, unlike adding it, changes no value, and so costs nothing. */
LANES_INLINE floats spread(float value) {
    return value - (floats){0};
}

LANES_INLINE floats load(const void *values) {
    floats loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

LANES_INLINE void put(void *values, floats stored) {
    memcpy(values, &stored, sizeof stored);
}

#if LANES == 16

typedef __mmask16 flags;

LANES_INLINE flags less(floats a, floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

LANES_INLINE flags less_ints(ints a, ints b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

LANES_INLINE flags equal_ints(ints a, ints b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

LANES_INLINE floats choose(flags where, floats yes, floats no) {
    return _mm512_mask_blend_ps(where, no, yes);
}

LANES_INLINE uint32_t bits_of(flags set) {
    return set;
}

#else

typedef ints flags;

LANES_INLINE flags less(floats a, floats b) {
    return a < b;
}

LANES_INLINE flags less_ints(ints a, ints b) {
    return a < b;
}

LANES_INLINE flags equal_ints(ints a, ints b) {
    return a == b;
}

LANES_INLINE floats choose(flags where, floats yes, floats no) {
#if LANES == 8
    return _mm256_blendv_ps(no, yes, (floats)where);
#else
    return (floats)((where & (ints)yes) | (~where & (ints)no));
#endif
}

LANES_INLINE uint32_t bits_of(flags set) {
#ifdef INTRINSIC
    return (uint32_t)INTRINSIC(movemask_ps)((floats)set);
#else
    return (uint32_t)((set[0] & 1) | (set[1] & 2) | (set[2] & 4) | (set[3] & 8));
#endif
}

#endif

/* Where either is NaN, `least` and `most` give the second. */
LANES_INLINE floats least(floats a, floats b) {
#ifdef INTRINSIC
    return INTRINSIC(min_ps)(a, b);
#else
    return choose(less(a, b), a, b);
#endif
}

LANES_INLINE floats most(floats a, floats b) {
#ifdef INTRINSIC
    return INTRINSIC(max_ps)(a, b);
#else
    return choose(less(b, a), a, b);
#endif
}

LANES_INLINE float greatest_lane(floats a) {
#if LANES == 16
    return _mm512_reduce_max_ps(a);
#elif defined(INTRINSIC)
#if LANES == 8
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
#else
    __m128 four = a;
#endif
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_max_ss(two, _mm_shuffle_ps(two, two, 1)));
#else
    return fmaxf(fmaxf(a[0], a[1]), fmaxf(a[2], a[3]));
#endif
}

/* The bits that any lane has. */
LANES_INLINE uint32_t any_bits(ints a) {
#if LANES == 16
    return (uint32_t)_mm512_reduce_or_epi32((__m512i)a);
#elif LANES == 8
    __m128i four =
        _mm_or_si128(_mm256_castsi256_si128((__m256i)a), _mm256_extracti128_si256((__m256i)a, 1));
    __m128i two = _mm_or_si128(four, _mm_unpackhi_epi64(four, four));
    return (uint32_t)_mm_cvtsi128_si32(_mm_or_si128(two, _mm_srli_epi64(two, 32)));
#else
    return (uint32_t)(a[0] | a[1] | a[2] | a[3]);
#endif
}

/* NaN below zero. */
LANES_INLINE floats root(floats a) {
#ifdef INTRINSIC
    return INTRINSIC(sqrt_ps)(a);
#else
    return (floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

LANES_INLINE floats magnitude(floats a) {
    return (floats)((ints)a & INT32_MAX);
}

LANES_INLINE ints truncated(floats a) {
    return __builtin_convertvector(a, ints);
}

/* For exponents from 0 to 30. SSE2 cannot shift each lane by its own amount. */
LANES_INLINE ints power_of_two(ints exponent) {
#if LANES > 4
    return ((ints){0} + 1) << exponent;
#else
    return truncated((floats)((exponent + 127) << 23));
#endif
}

/* The nearest of 0 to 255. */
LANES_INLINE unsigned_ints to_byte(floats value) {
    return (unsigned_ints)truncated(least(most(value + 0.5F, spread(0)), spread(255)));
}

LANES_INLINE floats floats_of(ints a) {
    return __builtin_convertvector(a, floats);
}

LANES_INLINE floats floored(floats a) {
#if LANES > 4
    return INTRINSIC(floor_ps)(a);
#else
    floats whole = floats_of(truncated(a));
    return choose(less(a, whole), whole - 1, whole);
#endif
}

/* This is no slower than x86's own gathers. */
LANES_INLINE unsigned_ints gathered(const uint32_t *words, ints at) {
#if LANES == 8
    /* Reading the places back from memory, and each word into all lanes, takes only the units that
     * load, and a blend is cheaper than an insertion. */
    volatile ints places = at;
    __m256 pairs[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        pairs[i] =
            _mm256_blend_ps(_mm256_broadcast_ss((const void *)(words + places[2 * i])),
                            _mm256_broadcast_ss((const void *)(words + places[2 * i + 1])), 0xaa);
    }
    return (unsigned_ints)_mm256_blend_ps(_mm256_blend_ps(pairs[0], pairs[1], 0xcc),
                                          _mm256_blend_ps(pairs[2], pairs[3], 0xcc), 0xf0);
#else
    unsigned_ints found = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        found[lane] = words[at[lane]];
    }
    return found;
#endif
}

LANES_INLINE ints lane_numbers(void) {
    static const float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return truncated(load(numbers));
}

#endif
