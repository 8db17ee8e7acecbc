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

/* From sRGB to linear light. */
LANES_INLINE void decode(channels *color) {
    floats light[3];
    glsl_to_linear((const floats[3]){color->of[0] * PER_STEP, color->of[1] * PER_STEP,
                                     color->of[2] * PER_STEP},
                   light);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        color->of[channel] = light[channel] * 255;
    }
}

LANES_INLINE floats rounded_where(flags where, floats share) {
    return choose(where, floored(share + 0.5F), share);
}

/* NaN and infinities give some texel of the texture. */
LANES_INLINE texel_pair pair_at(floats coordinate, floats size, gesso_wrap wrap, flags is_nearest) {
    if (wrap == GESSO_WRAP_MIRROR) {
        coordinate = magnitude(coordinate - 2 * floored(coordinate * 0.5F + 0.5F));
    } else if (wrap == GESSO_WRAP_REPEAT) {
        coordinate -= floored(coordinate);
    }
    floats place = least(most(coordinate, spread(0)), spread(1)) * size - 0.5F;
    floats first = floored(place);
    floats second = first + 1;
    floats share = rounded_where(is_nearest, place - first);
    bool repeats = wrap == GESSO_WRAP_REPEAT;
    first = choose(less(first, spread(0)), repeats ? size - 1 : spread(0), first);
    second = choose(less(second, size), second, repeats ? spread(0) : size - 1);
    return (texel_pair){truncated(first), truncated(second), share};
}

LANES_INLINE void add_level(const gesso_texels *texels, const texcoords *where, ints level,
                            flags is_nearest, floats weight, channels *sum) {
    const floats width = most(floats_of(texels->width >> level), spread(1));
    const floats height = most(floats_of(texels->height >> level), spread(1));
    texel_pair x = pair_at(where->at[0], width, texels->sampling.wrap[0], is_nearest);
    texel_pair y = pair_at(where->at[1], height, texels->sampling.wrap[1], is_nearest);
    ints start = (ints)gathered((const uint32_t *)texels->starts, level);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        ints row = start + (corner / 2 ? y.second : y.first) * truncated(width);
        ints texel = (ints)gathered(texels->words, row + (corner % 2 ? x.second : x.first));
        floats share =
            weight * (corner / 2 ? y.share : 1 - y.share) * (corner % 2 ? x.share : 1 - x.share);
        channels stored;
#pragma GCC unroll 4
        for (int channel = 0; channel < 4; channel++) {
            stored.of[channel] = floats_of(texel >> 8 * channel & 0xff);
        }
        if (texels->sampling.is_srgb) {
            decode(&stored);
        }
#pragma GCC unroll 4
        for (int channel = 0; channel < 4; channel++) {
            sum->of[channel] += share * stored.of[channel];
        }
    }
}

/* Half the logarithm to base 2, within 0.003. */
LANES_INLINE floats half_logarithm(floats value) {
    const int fraction_bits = FLT_MANT_DIG - 1;
    floats line = floats_of((ints)value - (ints)spread(1)) / (float)(1 << fraction_bits);
    floats part = line - floored(line);
    return 0.5F * (line + 0.3466F * part * (1 - part));
}

/* Only the lanes that are `wanted` are sure to be right. */
static channels filter(const gesso_texels *texels, const texcoords *where, flags wanted) {
    floats longest = spread(0);
    for (int step = 0; step < 2; step++) {
        floats x = where->rates[step][0] * (float)texels->width;
        floats y = where->rates[step][1] * (float)texels->height;
        longest = most(x * x + y * y, longest);
    }
    const gesso_sampling *sampling = &texels->sampling;
    flags is_nearest =
        less(spread(0), choose(less(spread(1), longest), spread(sampling->minify_nearest),
                               spread(sampling->magnify_nearest)));
    floats last = spread((float)(texels->level_count - 1));
    floats depth = rounded_where(is_nearest, least(most(half_logarithm(longest), spread(0)), last));
    floats level = floored(depth);
    channels sum = {0};
    add_level(texels, where, truncated(level), is_nearest, 1 - (depth - level), &sum);
    if (bits_of(wanted & less(level, depth))) {
        add_level(texels, where, truncated(least(level + 1, last)), is_nearest, depth - level,
                  &sum);
    }
    return sum;
}

#endif
