/* What a map's values say: their range, mean and spread, its kind and its default level. */
#include "volume/map.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    SIDE = GESSO_MAP_BLOCK_SIDE,
    MOST_SAMPLES = 1 << 17,
    BISECTIONS = 40
};

/* Past this a value stands for "none", and would overflow in a contour's gradient. */
static const float LARGEST_VALUE = 1e15F;
/* As ChimeraX, Coot and APBS's manual have them. */
static const double ENCLOSED_POINTS = 0.01;
static const float CRYSTAL_RMS = 1.5F, DIFFERENCE_RMS = 3, POTENTIAL_LEVEL = 1;
/* Of an orbital's squared values. It gives a small molecule about 0.04 atomic units. */
static const double ENCLOSED_PROBABILITY = 0.8;
/* A map has both signs if its lower tail, past so many rms, holds this share of its upper one. */
static const float TAIL_RMS = 2.5F;
static const double LOWER_TAIL_SHARE = 0.3;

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

static const gesso_value_range NO_VALUES = {INFINITY, -INFINITY};

static gesso_value_range join(gesso_value_range a, gesso_value_range b) {
    return (gesso_value_range){GESSO_MIN(a.low, b.low), GESSO_MAX(a.high, b.high)};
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
        gesso_value_range *blocks =
            map->blocks + (layer * map->block_counts[1] + line) * map->block_counts[0];
        for (size_t x = 0; x < size[0]; x++) {
            blocks[x / SIDE] = join(x % SIDE ? blocks[x / SIDE] : NO_VALUES,
                                    (gesso_value_range){lows[x], highs[x]});
        }
    }
    work->layers[layer] = total;
}

gesso_value_range gesso_map_range_in(const gesso_map *map, const size_t first[3],
                                     const size_t last[3]) {
    const size_t *counts = map->storage->block_counts;
    gesso_value_range range = NO_VALUES;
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
    gesso_value_range range = gesso_map_range_in(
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

static size_t count_samples(const gesso_map *map) {
    return GESSO_MIN(gesso_map_point_count(map), MOST_SAMPLES);
}

/* One point from each of equal stretches, at a scrambled place so that no row or plane is
 * favoured. */
static float sample_at(const gesso_map *map, size_t index) {
    size_t first = index * gesso_map_point_count(map) / count_samples(map);
    size_t length = gesso_map_point_count(map) / count_samples(map);
    return map->values[first + (index * 0x9e3779b97f4a7c15U >> 40) % length];
}

static bool has_both_tails(const gesso_map *map) {
    size_t tails[2] = {0};
    for (size_t i = 0; i < count_samples(map); i++) {
        float distance = sample_at(map, i) - map->mean;
        tails[distance > 0] += fabsf(distance) > TAIL_RMS * map->rms;
    }
    return map->value_min < 0 && (double)tails[0] > LOWER_TAIL_SHARE * (double)tails[1];
}

gesso_map_kind gesso_map_guess_kind(const gesso_map *map) {
    switch (map->kind) {
    case GESSO_MAP_CRYSTAL:
        return has_both_tails(map) ? GESSO_MAP_DIFFERENCE : GESSO_MAP_CRYSTAL;
    case GESSO_MAP_AUTO:
        /* An orbital fades to nothing, so its peaks stand far above its rms, as noise does not. */
        return map->value_min < -2 * TAIL_RMS * map->rms && has_both_tails(map) ? GESSO_MAP_ORBITAL
                                                                                : GESSO_MAP_DENSITY;
    default:
        return map->kind;
    }
}

/* Of the samples above `level`: their count, or the sum of their squares. */
static double weigh_above(const float *samples, size_t count, float level, bool by_square) {
    float weight = 0;
#pragma omp simd reduction(+ : weight)
    for (size_t i = 0; i < count; i++) {
        weight += samples[i] > level ? (by_square ? samples[i] * samples[i] : 1) : 0;
    }
    return weight;
}

/* The highest level above which that share of the weight lies, by bisection. */
static float find_enclosing_level(const gesso_map *map, double share, bool by_square) {
    size_t count = count_samples(map);
    float *samples = gesso_allocate_aligned(count, sizeof *samples, NULL);
    float low = by_square ? 0 : map->value_min;
    float high = GESSO_MAX(map->value_max, by_square ? -map->value_min : map->value_max);
    for (size_t i = 0; samples && i < count; i++) {
        samples[i] = by_square ? fabsf(sample_at(map, i)) : sample_at(map, i);
    }
    double wanted = samples ? share * weigh_above(samples, count, -INFINITY, by_square) : 0;
    for (int i = 0; samples && i < BISECTIONS; i++) {
        float middle = (low + high) / 2;
        *(weigh_above(samples, count, middle, by_square) >= wanted ? &low : &high) = middle;
    }
    free(samples);
    return low;
}

float gesso_map_default_level(const gesso_map *map) {
    switch (map->kind) {
    case GESSO_MAP_CRYSTAL:
        return map->mean + CRYSTAL_RMS * map->rms;
    case GESSO_MAP_DIFFERENCE:
        return map->mean + DIFFERENCE_RMS * map->rms;
    case GESSO_MAP_POTENTIAL:
        return POTENTIAL_LEVEL;
    case GESSO_MAP_ORBITAL:
        return find_enclosing_level(map, ENCLOSED_PROBABILITY, true);
    default:
        break;
    }
    float level = find_enclosing_level(map, ENCLOSED_POINTS, false);
    /* A mask has a plateau at each end, and its border lies between them. */
    float margin = (map->value_max - map->value_min) / 1000;
    bool is_at_end = level < map->value_min + margin || level > map->value_max - margin;
    return is_at_end && !map->molecule ? (map->value_min + map->value_max) / 2 : level;
}
