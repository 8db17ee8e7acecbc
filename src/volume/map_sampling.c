/* A map's values at other places than its stored points. */
#include "volume/map.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

/* How far, in steps, a point may lie outside the array and count as on its border. */
static const double BORDER_TOLERANCE = 1e-3;
static const double FARTHEST_INDEX = 1e12;

/* NaN if the point, moved by whole cells where the map repeats, is not stored. */
static float find_stored(const gesso_map *map, const int64_t indices[3]) {
    size_t at = 0;
    for (size_t axis = 3; axis-- > 0;) {
        int64_t index = indices[axis];
        int64_t period = map->storage->period[axis];
        if ((size_t)index >= map->size[axis] && period > 0) {
            index %= period;
            index += index < 0 ? period : 0;
        }
        if ((size_t)index >= map->size[axis]) {
            return NAN;
        }
        at = at * map->size[axis] + (size_t)index;
    }
    return map->values[at];
}

static float look_up(const gesso_map *map, const int64_t indices[3]) {
    float value = find_stored(map, indices);
    size_t count = gesso_map_repeats(map) ? map->storage->operator_count : 0;
    for (size_t i = 0; isnan(value) && i < count; i++) {
        const gesso_grid_operator *move = &map->storage->operators[i];
        int64_t moved[3];
        for (size_t row = 0; row < 3; row++) {
            moved[row] = move->shift[row] + move->matrix[row][0] * indices[0] +
                         move->matrix[row][1] * indices[1] + move->matrix[row][2] * indices[2];
        }
        value = find_stored(map, moved);
    }
    return value;
}

static float sample(const gesso_map *map, const float point[3]) {
    double at[3];
    int64_t first[3];
    float shares[3];
    gesso_map_locate(map, point, at);
    for (size_t axis = 0; axis < 3; axis++) {
        if (!(fabs(at[axis]) < FARTHEST_INDEX)) {
            return NAN;
        }
        double nearest = fmin(fmax(at[axis], 0), (double)map->size[axis] - 1);
        at[axis] = fabs(at[axis] - nearest) < BORDER_TOLERANCE ? nearest : at[axis];
        first[axis] = (int64_t)floor(at[axis]);
        shares[axis] = (float)(at[axis] - (double)first[axis]);
    }
    float value = 0;
    for (int64_t corner = 0; corner < 8; corner++) {
        int64_t indices[3];
        float weight = 1;
        for (size_t axis = 0; axis < 3; axis++) {
            indices[axis] = first[axis] + (corner >> axis & 1);
            weight *= corner >> axis & 1 ? shares[axis] : 1 - shares[axis];
        }
        value += weight > 0 ? weight * look_up(map, indices) : 0;
    }
    return value;
}

void gesso_map_sample(const gesso_map *map, const float (*points)[3], size_t count, float *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = sample(map, points[i]);
    }
}

typedef struct cropping {
    const gesso_map *map;
    const int64_t *first, *size;
    float *values;
} cropping;

/* What no operator reaches gets the mean, which lies inside no contour. */
static void crop_plane(void *user, size_t plane, size_t thread) {
    (void)thread;
    const cropping *work = user;
    const int64_t *first = work->first;
    float *to = work->values + plane * (size_t)(work->size[0] * work->size[1]);
    for (int64_t y = 0; y < work->size[1]; y++) {
        for (int64_t x = 0; x < work->size[0]; x++) {
            float value = look_up(
                work->map, (int64_t[3]){first[0] + x, first[1] + y, first[2] + (int64_t)plane});
            *to++ = isnan(value) ? work->map->mean : value;
        }
    }
}

/* The array is taken as `length` slices of `width` values, in each of several slabs. */
typedef struct refining {
    const float *from;
    float *to;
    size_t width, length, fineness, fine_length;
} refining;

/* A Catmull-Rom spline passes through the stored values, and has no kink at them. */
static void refine_slice(const refining *work, size_t slab, size_t slice) {
    size_t before = slice / work->fineness;
    float t = (float)(slice % work->fineness) / (float)work->fineness;
    float weights[4] = {t * (-1 + t * (2 - t)) / 2, 1 + t * t * (3 * t - 5) / 2,
                        t * (1 + t * (4 - 3 * t)) / 2, t * t * (t - 1) / 2};
    const float *rows[4];
    for (size_t i = 0; i < 4; i++) {
        size_t source = GESSO_MIN(GESSO_MAX(before + i, 1) - 1, work->length - 1);
        rows[i] = work->from + (slab * work->length + source) * work->width;
    }
    float *to = work->to + (slab * work->fine_length + slice) * work->width;
#pragma omp simd
    for (size_t x = 0; x < work->width; x++) {
        to[x] = weights[0] * rows[0][x] + weights[1] * rows[1][x] + weights[2] * rows[2][x] +
                weights[3] * rows[3][x];
    }
}

static void refine_slab(void *user, size_t slab, size_t thread) {
    (void)thread;
    const refining *work = user;
    for (size_t slice = 0; slice < work->fine_length; slice++) {
        refine_slice(work, slab, slice);
    }
}

static bool refine(gesso_map_storage *map, const int64_t coarse[3], size_t fineness,
                   gesso_error *error) {
    size_t width = 1;
    size_t slabs = (size_t)(coarse[0] * coarse[1] * coarse[2]);
    for (size_t axis = 0; fineness > 1 && axis < 3; axis++) {
        slabs /= (size_t)coarse[axis];
        size_t fine_length = map->view.size[axis];
        float *fine = gesso_allocate_aligned(width * fine_length * slabs, sizeof *fine, error);
        if (!fine) {
            return false;
        }
        gesso_parallel_for(
            slabs, refine_slab,
            &(refining){map->values, fine, width, (size_t)coarse[axis], fineness, fine_length});
        free(map->values);
        map->values = fine;
        width *= fine_length;
    }
    return true;
}

gesso_map *gesso_map_resample(const gesso_map *map, const int64_t first[3], const int64_t size[3],
                              size_t fineness, gesso_error *error) {
    gesso_map_storage *made = gesso_map_start(map->format, error);
    if (!made) {
        return NULL;
    }
    int64_t fine_size[3];
    for (size_t axis = 0; axis < 3; axis++) {
        fine_size[axis] = (size[axis] - 1) * (int64_t)fineness + 1;
        for (size_t i = 0; i < 3; i++) {
            made->view.steps[axis][i] = map->steps[axis][i] / (double)fineness;
        }
    }
    gesso_map_place(map, (double[3]){(double)first[0], (double)first[1], (double)first[2]},
                    made->view.origin);
    bool ok = gesso_map_set_size(made, fine_size, error) &&
              (made->values = gesso_allocate_aligned((size_t)(size[0] * size[1] * size[2]),
                                                     sizeof(float), error));
    if (ok) {
        gesso_parallel_for((size_t)size[2], crop_plane,
                           &(cropping){map, first, size, made->values});
    }
    if (ok && refine(made, size, fineness, error) && gesso_map_measure(made, &(size_t){0}, error)) {
        return &made->view;
    }
    gesso_map_destroy(&made->view);
    return NULL;
}
