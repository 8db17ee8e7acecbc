/* shaders/sprite/shape.glsl for the CPU, eight pixels of a row at a time. */
#include "sprite/blend.h"
#include "sprite/shapes.h"

#ifdef __x86_64__
#include <math.h>
#include <string.h>

/* A shape wider than this is worth cutting each row to. */
enum {
    WIDE_PIXELS = 4 * LANES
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

AVX2 static inline __m256 find_coverage(const gesso_placed_shape *shape, const float *points,
                                        __m256 pixel_x, float pixel_y) {
    __m256 outside;
    if (shape->point_count > 0) {
        outside = path_distance(shape, points, pixel_x, pixel_y);
    } else {
        __m256 x = pixel_x - shape->center[0];
        float y = pixel_y - shape->center[1];
        __m256 across = absolute(x * shape->normals[0][0] + y * shape->normals[0][1]);
        __m256 up = absolute(x * shape->normals[1][0] + y * shape->normals[1][1]);
        outside = shape->radius < 0 ? ellipse_distance(shape, across, up)
                                    : box_distance(shape, across, up);
    }
    return saturated(0.5F - outside) - saturated(0.5F - shape->thickness - outside);
}

/* Narrows the columns to where the row crosses the shape's parallelogram. */
static void cut_row(const gesso_placed_shape *shape, float y, int width, int columns[2]) {
    for (int side = 0; side < 2; side++) {
        const float *normal = shape->normals[side];
        if (fabsf(normal[0]) > 1e-3F) {
            float middle = shape->center[0] - (y - shape->center[1]) * normal[1] / normal[0];
            float reach = (shape->half[side] + 0.5F) / fabsf(normal[0]);
            columns[0] = GESSO_MAX(columns[0], first_pixel(middle - reach, width));
            columns[1] = GESSO_MIN(columns[1], first_pixel(middle + reach, width));
        }
    }
}

AVX2 void gesso_shape_blend(const gesso_placed_shape *given, const float *points,
                            uint32_t *bottom_row, int width, const int rows[2]) {
    const gesso_placed_shape shape = *given; /* which the pixels cannot alias */
    float reach[2];
    gesso_shape_reach(given, reach);
    const int all[2] = {first_pixel(shape.center[0] - reach[0], width),
                        first_pixel(shape.center[0] + reach[0], width)};
    int color;
    memcpy(&color, shape.color, sizeof color);
    colors source = widen(_mm256_set1_epi32(color));
    for (int row = rows[0], end = rows[1]; row < end; row++) {
        float y = (float)row + 0.5F;
        int columns[2] = {all[0], all[1]};
        if (all[1] - all[0] > WIDE_PIXELS) {
            cut_row(given, y, width, columns);
        }
        for (int column = columns[0]; column < columns[1]; column += LANES) {
            __m256 x = (__m256){0, 1, 2, 3, 4, 5, 6, 7} + ((float)column + 0.5F);
            __m256i is_in_row = (__m256i)(x < (float)columns[1]);
            __m256i weight =
                spread(_mm256_cvtps_epi32(find_coverage(&shape, points, x, y) * INT16_MAX), false);
            int *at = (int *)bottom_row - (ptrdiff_t)row * width + column;
            _mm256_maskstore_epi32(at, is_in_row,
                                   blend(source, (colors){weight, weight}, true,
                                         _mm256_maskload_epi32(at, is_in_row)));
        }
    }
}
#endif
