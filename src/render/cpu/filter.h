/* Reading a texture as GL does. Part of the kernel. */
#ifndef GESSO_RENDER_CPU_FILTER_H
#define GESSO_RENDER_CPU_FILTER_H

#include "gpu/texels.h"
#include "render/projection.h"

#include <float.h>

/* Texture coordinates, and how they change with a step across and a step up. */
typedef struct texcoords {
    floats at[2], rates[2][2];
} texcoords;

/* From 0 to 255. The colours of an sRGB texture are in linear light. */
typedef struct channels {
    floats of[4];
} channels;

/* Along one axis, the two texels round a place, and the second one's share. */
typedef struct texel_pair {
    ints first, second;
    floats share;
} texel_pair;

/* From a byte to a share. */
static const float PER_STEP = 1 / 255.0F;

/* From sRGB to linear light. It runs on every texel, so it is a fit of its own: for bytes, with no
 * branch, exact at both ends and near enough that encoding gives each byte back. */
LANES_INLINE void decode(channels *color) {
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        floats c = color->of[channel];
        floats ratio =
            5.822679e-02F +
            c * (1.232450e-03F + c * (1.980796e-05F + c * (-6.447521e-08F + c * 9.662951e-11F)));
        color->of[channel] = c * most(ratio, spread(1 / 12.92F));
    }
}

/* The word at each place, and the one after it. */
LANES_INLINE void gather_pairs(const uint32_t *words, ints at, unsigned_ints pair[2]) {
#if LANES == 8
    /* Reading the places back from memory leaves the vector units free. */
    volatile unsigned_ints places = (unsigned_ints)at;
    __m128 twos[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        __m128 low = (__m128)_mm_loadu_si64(words + places[2 * i]);
        twos[i] = _mm_loadh_pi(low, (const void *)(words + places[2 * i + 1]));
    }
    __m256 even = _mm256_setr_m128(twos[0], twos[2]);
    __m256 odd = _mm256_setr_m128(twos[1], twos[3]);
    pair[0] = (unsigned_ints)_mm256_shuffle_ps(even, odd, _MM_SHUFFLE(2, 0, 2, 0));
    pair[1] = (unsigned_ints)_mm256_shuffle_ps(even, odd, _MM_SHUFFLE(3, 1, 3, 1));
#else
    typedef uint64_t wide_ints __attribute__((vector_size(8 * LANES)));
    wide_ints both = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        uint64_t two;
        memcpy(&two, words + (uint32_t)at[lane], sizeof two);
        both[lane] = two;
    }
    pair[0] = __builtin_convertvector(both, unsigned_ints);
    pair[1] = __builtin_convertvector(both >> 32, unsigned_ints);
#endif
}

LANES_INLINE floats rounded_where(flags where, floats share) {
    return choose(where, floored(share + 0.5F), share);
}

/* NaN and infinities give some texel of the texture. Past a clamped edge, the second texel has no
 * share. */
LANES_INLINE texel_pair pair_at(floats coordinate, float size, const gesso_sampling *sampling,
                                int axis, flags is_nearest) {
    gesso_wrap wrap = sampling->wrap[axis];
    if (wrap == GESSO_WRAP_MIRROR) {
        coordinate = magnitude(coordinate - 2 * floored(coordinate * 0.5F + 0.5F));
    } else if (wrap == GESSO_WRAP_REPEAT) {
        coordinate -= floored(coordinate);
    }
    floats place = least(most(coordinate, spread(0)), spread(1)) * size - 0.5F;
    if (wrap != GESSO_WRAP_REPEAT) {
        place = least(most(place, spread(0)), spread(size - 1));
    }
    floats first = floored(place);
    floats second = choose(less(first + 1, spread(size)), first + 1, spread(0));
    floats share = place - first;
    if (sampling->minify_nearest || sampling->magnify_nearest) {
        share = rounded_where(is_nearest, share);
    }
    first = choose(less(first, spread(0)), spread(size - 1), first);
    return (texel_pair){truncated(first), truncated(second), share};
}

LANES_INLINE void add_texel(unsigned_ints texel, floats share, bool is_srgb, channels *sum) {
    channels stored;
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; channel++) {
        stored.of[channel] = floats_of((ints)(texel >> 8 * channel & 0xff));
    }
    if (is_srgb) {
        decode(&stored);
    }
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; channel++) {
        sum->of[channel] += share * stored.of[channel];
    }
}

/* Texels side by side are read at once, unless a pair lies across the seam of a repeat. */
LANES_INLINE void add_level(const gesso_texels *texels, const gesso_sampling *sampling,
                            const texcoords *where, int level, flags is_nearest, floats weight,
                            channels *sum) {
    const uint32_t *words = texels->words + texels->starts[level];
    int width = gesso_level_side(texels->width, level);
    int height = gesso_level_side(texels->height, level);
    texel_pair x = pair_at(where->at[0], (float)width, sampling, 0, is_nearest);
    texel_pair y = pair_at(where->at[1], (float)height, sampling, 1, is_nearest);
    bool has_seam = bits_of(equal_ints(x.second, (ints){0}) & less(spread(0), weight * x.share));
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        ints row = (side ? y.second : y.first) * width;
        floats share = weight * (side ? y.share : 1 - y.share);
        unsigned_ints pair[2];
        gather_pairs(words, row + x.first, pair);
        if (has_seam) {
            pair[1] = gathered(words, row + x.second);
        }
        add_texel(pair[0], share * (1 - x.share), texels->sampling.is_srgb, sum);
        add_texel(pair[1], share * x.share, texels->sampling.is_srgb, sum);
    }
}

/* Half the logarithm to base 2, within 0.003. */
LANES_INLINE floats half_logarithm(floats value) {
    const int fraction_bits = FLT_MANT_DIG - 1;
    floats line = floats_of((ints)value - (ints)spread(1)) / (float)(1 << fraction_bits);
    floats part = line - floored(line);
    return 0.5F * (line + 0.3466F * part * (1 - part));
}

LANES_INLINE void add_levels(const gesso_texels *texels, const gesso_sampling *sampling,
                             const texcoords *where, floats depth, flags is_nearest, flags wanted,
                             channels *sum) {
    floats last = spread((float)(texels->level_count - 1));
    depth = least(most(depth, spread(0)), last);
    if (sampling->minify_nearest || sampling->magnify_nearest) {
        depth = rounded_where(is_nearest, depth);
    }
    int first = (int)-greatest_lane(choose(wanted, -depth, -last));
    float deepest = greatest_lane(choose(wanted, depth, spread(0)));
    for (int level = first; (float)level < deepest + 1 && level < texels->level_count; level++) {
        floats weight = most(1 - magnitude(depth - (float)level), spread(0));
        add_level(texels, sampling, where, level, is_nearest, choose(wanted, weight, spread(0)),
                  sum);
    }
}

/* Only the lanes that are `wanted` are sure to be right. Structs of vectors are never copied whole
 * here: compilers do that in halves, and reading those back stalls the processor. */
LANES_INLINE void filter_by(const gesso_texels *texels, const texcoords *where,
                            const gesso_sampling *sampling, flags wanted, channels *result) {
    floats longest = spread(0);
#pragma GCC unroll 2
    for (int step = 0; step < 2; step++) {
        floats x = where->rates[step][0] * (float)texels->width;
        floats y = where->rates[step][1] * (float)texels->height;
        longest = most(x * x + y * y, longest);
    }
    flags is_minified = less(spread(1), longest);
    flags is_nearest = less(spread(0), choose(is_minified, spread(sampling->minify_nearest),
                                              spread(sampling->magnify_nearest)));
    channels sum = {0};
    if (!bits_of(is_minified & wanted)) {
        /* The texels are then read while `longest` is still being worked out. */
        add_level(texels, sampling, where, 0, is_nearest, choose(wanted, spread(1), spread(0)),
                  &sum);
    } else {
        add_levels(texels, sampling, where, half_logarithm(longest), is_nearest, wanted, &sum);
    }
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; channel++) {
        result->of[channel] = sum.of[channel];
    }
}

/* The usual sampling gets a copy of the loop with no tests in it. */
static void filter(const gesso_texels *texels, const texcoords *where, flags wanted,
                   channels *result) {
    static const gesso_sampling USUAL = {.wrap = {GESSO_WRAP_REPEAT, GESSO_WRAP_REPEAT}};
    const gesso_sampling *own = &texels->sampling;
    bool is_usual = own->wrap[0] == GESSO_WRAP_REPEAT && own->wrap[1] == GESSO_WRAP_REPEAT &&
                    !own->minify_nearest && !own->magnify_nearest;
    if (is_usual) {
        filter_by(texels, where, &USUAL, wanted, result);
    } else {
        filter_by(texels, where, own, wanted, result);
    }
}

#endif
