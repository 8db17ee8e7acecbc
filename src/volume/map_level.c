/* A map's kind and its default level, from a sample of its values. */
#include "volume/map.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    MOST_SAMPLES = 1 << 17,
    BISECTIONS = 32,
    SETTLING_STEPS = 8
};

/* As ChimeraX, Coot and APBS's manual have them. */
static const float ENCLOSED_POINTS = 0.01F;
static const float CRYSTAL_RMS = 1.5F, DIFFERENCE_RMS = 3, POTENTIAL_LEVEL = 1;
/* Of an orbital's squared values. It gives a small molecule about 0.04 atomic units. */
static const float ENCLOSED_PROBABILITY = 0.8F;
/* A map has both signs if its lower tail, past so many rms, holds this share of its upper one. */
static const float TAIL_RMS = 2.5F;
static const double LOWER_TAIL_SHARE = 0.3;
/* Of each side of a box that is cut close, and of its points. */
static const double FILLED_SHARE = 0.9;
static const float MOST_ENCLOSED_POINTS = 0.1F;
static const float HALFWAY = 0.55F; /* a little over, which keeps neighbouring chains apart */

static size_t count_samples(const gesso_map *map) {
    return GESSO_MIN(gesso_map_point_count(map), MOST_SAMPLES);
}

/* One point from each of equal stretches, at a scrambled place so that no row or plane is
 * favoured. */
static float sample_at(const gesso_map *map, size_t index) {
    size_t first = (size_t)((uint64_t)index * gesso_map_point_count(map) / count_samples(map));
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

typedef struct sample_list {
    float *values;
    size_t count;
    float low, high;
} sample_list;

/* The sum of a power, from 0 to 2, of the samples above `level`. */
static float sum_above(const sample_list *samples, float level, int power) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < samples->count; i++) {
        float value = samples->values[i];
        sum += value > level ? (power > 0 ? value : 1) * (power > 1 ? value : 1) : 0;
    }
    return sum;
}

/* The highest level above which that share of the sum lies, by bisection. */
static float find_enclosing_level(const sample_list *samples, float share, int power) {
    float low = samples->low;
    float high = samples->high;
    float wanted = share * sum_above(samples, -INFINITY, power);
    for (int i = 0; i < BISECTIONS; i++) {
        float middle = (low + high) / 2;
        *(sum_above(samples, middle, power) >= wanted ? &low : &high) = middle;
    }
    return low;
}

static bool fills_its_box(const gesso_map *map, float level) {
    gesso_index_box box = gesso_map_find_beyond(map, (gesso_map_range){-INFINITY, level}, 0);
    bool fills = true;
    for (size_t axis = 0; axis < 3; axis++) {
        fills &= box.high[axis] - box.low[axis] + 1 >= FILLED_SHARE * (double)map->size[axis];
    }
    return fills;
}

/* Lowers the level until it is halfway from the background to the mean of what it encloses (Ridler
 * and Calvard, 1978). Where it would sink into the noise, it stays as it was. */
static float settle_halfway(const sample_list *samples, float start) {
    float background = find_enclosing_level(samples, 0.5F, 0);
    float level = start;
    for (int i = 0; i < SETTLING_STEPS; i++) {
        float mean = sum_above(samples, level, 1) / sum_above(samples, level, 0);
        level = background + HALFWAY * (mean - background);
    }
    bool is_sound = sum_above(samples, level, 0) < MOST_ENCLOSED_POINTS * (float)samples->count;
    return is_sound && level < start ? level : start;
}

static float choose_density_level(const gesso_map *map, const sample_list *samples) {
    float level = find_enclosing_level(samples, ENCLOSED_POINTS, 0);
    /* A mask has a plateau at each end, and its border lies between them. The cusps at a cube's
     * nuclei only look like that. */
    float margin = (map->value_max - map->value_min) / 1000;
    if (level > map->value_max - margin || (level < map->value_min + margin && !map->molecule)) {
        return (map->value_min + map->value_max) / 2;
    }
    /* The usual share supposes a box that is mostly empty, and breaks up a map that is cut close.
     */
    return fills_its_box(map, level) ? settle_halfway(samples, level) : level;
}

float gesso_map_default_level(const gesso_map *map) {
    if (map->kind == GESSO_MAP_CRYSTAL || map->kind == GESSO_MAP_DIFFERENCE) {
        return map->mean +
               (map->kind == GESSO_MAP_CRYSTAL ? CRYSTAL_RMS : DIFFERENCE_RMS) * map->rms;
    }
    if (map->kind == GESSO_MAP_POTENTIAL) {
        return POTENTIAL_LEVEL;
    }
    bool is_orbital = map->kind == GESSO_MAP_ORBITAL;
    sample_list samples = {gesso_allocate_aligned(count_samples(map), sizeof(float), NULL),
                           count_samples(map), is_orbital ? 0 : map->value_min,
                           fmaxf(map->value_max, is_orbital ? -map->value_min : -INFINITY)};
    if (!samples.values) {
        return (samples.low + samples.high) / 2;
    }
    for (size_t i = 0; i < samples.count; i++) {
        samples.values[i] = is_orbital ? fabsf(sample_at(map, i)) : sample_at(map, i);
    }
    float level = is_orbital ? find_enclosing_level(&samples, ENCLOSED_PROBABILITY, 2)
                             : choose_density_level(map, &samples);
    free(samples.values);
    return level;
}
