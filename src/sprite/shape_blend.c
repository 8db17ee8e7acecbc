/* shaders/sprite/shape.glsl for the CPU, eight pixels of a row at a time. */
#include "sprite/blend.h"
#include "sprite/shapes.h"

#ifdef __x86_64__
#include <math.h>
#include <string.h>

/* So that each form gets a loop of its own. */
#define INLINED static inline __attribute__((always_inline))

typedef enum form {
    SHARP_BOX,
    ROUND_BOX,
    ELLIPSE,
    CONVEX,
    PATH
} form;

/* A turned shape wider than this is worth cutting each row to. */
enum {
    WIDE_PIXELS = 3 * LANES
};

AVX2 static inline __m256 absolute(__m256 value) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), value);
}

AVX2 static inline __m256 saturated(__m256 value) {
    return _mm256_min_ps(_mm256_max_ps(value, (__m256){0}), _mm256_set1_ps(1));
}

AVX2 static inline __m256 length(__m256 x, __m256 y) {
    return _mm256_sqrt_ps(_mm256_fmadd_ps(x, x, y * y));
}

AVX2 static inline __m256 box_distance(const gesso_placed_shape *shape, __m256 across, __m256 up) {
    __m256 zero = {0};
    __m256 x = across - (shape->half[0] - shape->radius);
    __m256 y = up - (shape->half[1] - shape->radius);
    return length(_mm256_max_ps(x, zero), _mm256_max_ps(y, zero)) +
           _mm256_min_ps(_mm256_max_ps(x, y), zero) - shape->radius;
}

AVX2 static inline __m256 ellipse_distance(const gesso_placed_shape *shape, __m256 across,
                                           __m256 up) {
    float shrink[2] = {1 / shape->half[0], 1 / shape->half[1]};
    __m256 x = (across + 1e-4F) * shrink[0];
    __m256 y = (up + 1e-4F) * shrink[1];
    __m256 unit = length(x, y);
    return (unit - 1) * unit / length(x * shrink[0], y * shrink[1]);
}

AVX2 static inline __m256 path_distance(const gesso_placed_shape *shape, const float *points,
                                        __m256 pixel_x, float pixel_y) {
    const float *start = points + 4 * (size_t)shape->first_point;
    __m256 nearest = _mm256_set1_ps(1e30F);
    __m256i inside = {0};
    for (int i = (int)shape->point_count; i > 1; i--, start += 4) {
        float edge[2] = {start[4] - start[0], start[5] - start[1]};
        float shrink = 1 / GESSO_MAX(edge[0] * edge[0] + edge[1] * edge[1], 1e-12F);
        __m256 x = pixel_x - start[0];
        float y = pixel_y - start[1];
        __m256 along = saturated((x * edge[0] + y * edge[1]) * shrink);
        __m256 away[2] = {x - along * edge[0], y - along * edge[1]};
        nearest = _mm256_min_ps(nearest, away[0] * away[0] + away[1] * away[1]);
        float sense = (float)((pixel_y >= start[1]) != (pixel_y >= start[5])) * edge[1];
        inside ^= (__m256i)((edge[0] * y - edge[1] * x) * sense > 0);
    }
    __m256 sign = _mm256_and_ps((__m256)inside, _mm256_set1_ps(shape->radius == 0 ? -0.0F : 0));
    return _mm256_or_ps(_mm256_sqrt_ps(nearest), sign) - shape->radius;
}

AVX2 static inline __m256 convex_distance(const gesso_placed_shape *shape, const float *points,
                                          __m256 pixel_x, float pixel_y) {
    const float *edge = points + 4 * (size_t)shape->first_point;
    __m256 y = _mm256_set1_ps(pixel_y);
    __m256 outside = _mm256_max_ps(absolute(pixel_x - shape->center[0]) - shape->half[0],
                                   absolute(y - shape->center[1]) - shape->half[1]);
    for (int i = (int)shape->point_count; i > 1; i--, edge += 4) {
        __m256 level = _mm256_fmadd_ps(y, _mm256_set1_ps(edge[1]), _mm256_set1_ps(edge[2]));
        outside = _mm256_max_ps(outside, _mm256_fmadd_ps(pixel_x, _mm256_set1_ps(edge[0]), level));
    }
    return outside;
}

AVX2 INLINED __m256 find_distance(const gesso_placed_shape *shape, form kind, const float *points,
                                  __m256 pixel_x, float pixel_y) {
    if (kind == CONVEX || kind == PATH) {
        return (kind == PATH ? path_distance : convex_distance)(shape, points, pixel_x, pixel_y);
    }
    __m256 x = pixel_x - shape->center[0];
    __m256 y = _mm256_set1_ps(pixel_y) - shape->center[1];
    __m256 at[2];
    for (int i = 0; i < 2; i++) {
        at[i] = absolute(
            _mm256_fmadd_ps(y, _mm256_set1_ps(shape->normals[i][1]), x * shape->normals[i][0]));
    }
    return kind == SHARP_BOX   ? _mm256_max_ps(at[0] - shape->half[0], at[1] - shape->half[1])
           : kind == ROUND_BOX ? box_distance(shape, at[0], at[1])
                               : ellipse_distance(shape, at[0], at[1]);
}

/* A row's columns lie within `reach` of `start + y * slope`. */
typedef struct strip {
    float start, slope, reach;
} strip;

/* Between the two sides of the parallelogram that cut most off its rows. */
static inline strip find_strip(const gesso_placed_shape *shape) {
    int side =
        shape->half[0] * fabsf(shape->normals[1][0]) > shape->half[1] * fabsf(shape->normals[0][0]);
    float stretch = 1 / shape->normals[side][0];
    float slope = -shape->normals[side][1] * stretch;
    return (strip){shape->center[0] - shape->center[1] * slope, slope,
                   (shape->half[side] + 0.5F) * fabsf(stretch)};
}

/* The pixels take `weights` of the difference that the whole colour would make. */
AVX2 static inline __m256i cover(__m256i under, colors source, __m256i alpha, __m256i weights) {
    colors old = widen(under);
    __m256i rest = _mm256_mulhrs_epi16(alpha, weights) ^ _mm256_set1_epi16(INT16_MAX);
    __m256i red_blue = _mm256_add_epi16(_mm256_mulhrs_epi16(source.red_blue, weights),
                                        _mm256_mulhrs_epi16(old.red_blue, rest));
    __m256i green_alpha = _mm256_add_epi16(_mm256_mulhrs_epi16(source.green_alpha, weights),
                                           _mm256_mulhrs_epi16(old.green_alpha, rest));
    __m256i most = _mm256_set1_epi16(UINT8_MAX);
    return _mm256_min_epi16(red_blue, most) |
           _mm256_slli_epi16(_mm256_min_epi16(green_alpha, most), 8);
}

/* Pixels past the shape have no coverage, so only the picture's edge needs a mask. */
AVX2 INLINED void blend_rows(const gesso_placed_shape shape, form kind, const float *points,
                             uint32_t *pixels, int width, int first_row, int end_row) {
    const int all[2] = {first_pixel(shape.center[0] - shape.reach[0], width),
                        first_pixel(shape.center[0] + shape.reach[0], width)};
    strip slant = all[1] - all[0] > WIDE_PIXELS ? find_strip(&shape) : (strip){.reach = INFINITY};
    bool cuts_rows = slant.reach + LANES < shape.reach[0];
    int color;
    memcpy(&color, shape.color, sizeof color);
    colors source = widen(_mm256_set1_epi32(color));
    __m256i alpha = to_weights(spread(source.green_alpha, true));
    for (int row = first_row; row < end_row; row++) {
        float y = (float)row + 0.5F;
        int column = all[0];
        int end = all[1];
        if (cuts_rows) {
            column =
                GESSO_MAX(column, first_pixel(slant.start + y * slant.slope - slant.reach, width));
            end = GESSO_MIN(end, first_pixel(slant.start + y * slant.slope + slant.reach, width));
        }
        __m256 x = (__m256){0.5F, 1.5F, 2.5F, 3.5F, 4.5F, 5.5F, 6.5F, 7.5F} + (float)column;
        for (; column < end; column += LANES, x += (float)LANES) {
            __m256 inside = 0.5F - find_distance(&shape, kind, points, x, y);
            __m256 coverage = saturated(inside);
            if (kind != CONVEX) {
                coverage -= saturated(inside - shape.thickness);
            }
            __m256i weights = spread(_mm256_cvtps_epi32(coverage * INT16_MAX), false);
            void *at = pixels + (ptrdiff_t)row * width + column;
            if (column + LANES <= width) {
                _mm256_storeu_si256(at, cover(_mm256_loadu_si256(at), source, alpha, weights));
            } else {
                __m256i mask = (__m256i)(x < (float)width);
                _mm256_maskstore_epi32(
                    at, mask, cover(_mm256_maskload_epi32(at, mask), source, alpha, weights));
            }
        }
    }
}

AVX2 void gesso_shape_blend(const gesso_placed_shape *shape, const float *points, uint32_t *pixels,
                            int width, const int rows[2]) {
    if (shape->point_count > 0 && shape->radius < 0) {
        blend_rows(*shape, CONVEX, points, pixels, width, rows[0], rows[1]);
    } else if (shape->point_count > 0) {
        blend_rows(*shape, PATH, points, pixels, width, rows[0], rows[1]);
    } else if (shape->radius < 0) {
        blend_rows(*shape, ELLIPSE, points, pixels, width, rows[0], rows[1]);
    } else if (shape->radius > 0) {
        blend_rows(*shape, ROUND_BOX, points, pixels, width, rows[0], rows[1]);
    } else {
        blend_rows(*shape, SHARP_BOX, points, pixels, width, rows[0], rows[1]);
    }
}
#endif
