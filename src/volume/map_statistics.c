/* The range, mean and spread of a map's values, and the range in each of its blocks. */
#include "volume/map.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    SIDE = GESSO_MAP_BLOCK_SIDE
};

/* Past this a value stands for "none", and would overflow in a contour's gradient. */
static const float LARGEST_VALUE = 1e15F;

/* Sums are of the distances from a pivot, so that a large mean does not drown the spread. */
typedef struct sums {
    double values, squares;
    size_t replaced;
} sums;

typedef struct measuring {
    gesso_map_storage *map;
    float pivot;
    sums *layers;   /* of blocks */
    float *columns; /* for each thread, a row of lows and one of highs */
} measuring;

static size_t clean_row(float *row, size_t count) {
    size_t replaced = 0;
    for (size_t x = 0; x < count; x++) {
        if (!(fabsf(row[x]) <= LARGEST_VALUE)) {
            row[x] = 0;
            replaced++;
        }
    }
    return replaced;
}

static void measure_row(float *restrict row, size_t count, float pivot, float *restrict lows,
                        float *restrict highs, sums *total) {
    float values, squares;
    for (bool is_clean = false;; is_clean = true) {
        values = squares = 0;
#pragma omp simd simdlen(16) reduction(+ : values, squares)
        for (size_t x = 0; x < count; x++) {
            values += row[x] - pivot;
            squares += (row[x] - pivot) * (row[x] - pivot);
        }
        if (is_clean || squares < LARGEST_VALUE) {
            break;
        }
        total->replaced += clean_row(row, count);
    }
    total->values += values;
    total->squares += squares;
#pragma omp simd
    for (size_t x = 0; x < count; x++) {
        lows[x] = GESSO_MIN(lows[x], row[x]);
        highs[x] = GESSO_MAX(highs[x], row[x]);
    }
}

static const gesso_map_range NO_VALUES = {INFINITY, -INFINITY};

static gesso_map_range join(gesso_map_range a, gesso_map_range b) {
    return (gesso_map_range){GESSO_MIN(a.low, b.low), GESSO_MAX(a.high, b.high)};
}

static void measure_layer(void *user, size_t layer, size_t thread) {
    measuring *work = user;
    gesso_map_storage *map = work->map;
    const size_t *size = map->view.size;
    float *lows = work->columns + 2 * thread * size[0];
    float *highs = lows + size[0];
    sums total = {0};
    for (size_t line = 0; line < map->block_counts[1]; line++) {
        for (size_t x = 0; x < size[0]; x++) {
            lows[x] = NO_VALUES.low;
            highs[x] = NO_VALUES.high;
        }
        for (size_t z = layer * SIDE; z < GESSO_MIN(layer * SIDE + SIDE, size[2]); z++) {
            for (size_t y = line * SIDE; y < GESSO_MIN(line * SIDE + SIDE, size[1]); y++) {
                measure_row(map->values + (z * size[1] + y) * size[0], size[0], work->pivot, lows,
                            highs, &total);
            }
        }
        gesso_map_range *blocks =
            map->blocks + (layer * map->block_counts[1] + line) * map->block_counts[0];
        for (size_t x = 0; x < size[0]; x++) {
            blocks[x / SIDE] =
                join(x % SIDE ? blocks[x / SIDE] : NO_VALUES, (gesso_map_range){lows[x], highs[x]});
        }
    }
    work->layers[layer] = total;
}

gesso_map_range gesso_map_range_in(const gesso_map *map, const size_t first[3],
                                   const size_t last[3]) {
    const size_t *counts = map->storage->block_counts;
    gesso_map_range range = NO_VALUES;
    for (size_t z = first[2] / SIDE; z <= last[2] / SIDE; z++) {
        for (size_t y = first[1] / SIDE; y <= last[1] / SIDE; y++) {
            for (size_t x = first[0] / SIDE; x <= last[0] / SIDE; x++) {
                range = join(range, map->storage->blocks[(z * counts[1] + y) * counts[0] + x]);
            }
        }
    }
    return range;
}

static void add_up(const measuring *work, size_t *replaced_count) {
    gesso_map *map = &work->map->view;
    sums total = {0};
    for (size_t i = 0; i < work->map->block_counts[2]; i++) {
        total.values += work->layers[i].values;
        total.squares += work->layers[i].squares;
        total.replaced += work->layers[i].replaced;
    }
    double count = (double)gesso_map_point_count(map);
    double offset = total.values / count;
    map->mean = (float)(work->pivot + offset);
    map->rms = (float)sqrt(fmax(total.squares / count - offset * offset, 0));
    gesso_map_range range = gesso_map_range_in(
        map, (size_t[3]){0}, (size_t[3]){map->size[0] - 1, map->size[1] - 1, map->size[2] - 1});
    map->value_min = range.low;
    map->value_max = range.high;
    *replaced_count = total.replaced;
}

bool gesso_map_find_statistics(gesso_map_storage *map, size_t *replaced_count, gesso_error *error) {
    size_t *counts = map->block_counts;
    for (size_t axis = 0; axis < 3; axis++) {
        counts[axis] = gesso_divide_up(map->view.size[axis], SIDE);
    }
    measuring work = {map, .pivot = fabsf(map->values[0]) <= LARGEST_VALUE ? map->values[0] : 0};
    bool ok = (map->blocks =
                   gesso_allocate(counts[0] * counts[1] * counts[2], sizeof *map->blocks, error)) &&
              (work.layers = gesso_allocate(counts[2], sizeof *work.layers, error)) &&
              (work.columns = gesso_allocate(2 * gesso_thread_count() * map->view.size[0],
                                             sizeof(float), error));
    if (ok) {
        gesso_parallel_for(counts[2], measure_layer, &work);
        add_up(&work, replaced_count);
    }
    free(work.layers);
    free(work.columns);
    return ok;
}

gesso_index_box gesso_map_find_beyond(const gesso_map *map, gesso_map_range range, double border) {
    const size_t *counts = map->storage->block_counts;
    const gesso_map_range *blocks = map->storage->blocks;
    gesso_index_box box = GESSO_NO_POINTS;
    for (size_t i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        bool reaches = blocks[i].low < range.low || blocks[i].high > range.high;
        for (size_t axis = 0, rest = i; reaches && axis < 3; rest /= counts[axis++]) {
            double first = (double)(rest % counts[axis] * SIDE);
            box.low[axis] = fmin(box.low[axis], fmax(first - border, 0));
            box.high[axis] =
                fmax(box.high[axis], fmin(first + SIDE + border, (double)map->size[axis]) - 1);
        }
    }
    return box;
}
