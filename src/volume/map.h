/* The inside of a map, for those that make one. Errors give the cause alone. */
#ifndef GESSO_VOLUME_MAP_H
#define GESSO_VOLUME_MAP_H

#include "volume/symmetry.h"

#include <gesso/map.h>

#include <math.h>

enum {
    GESSO_LONGEST_MAP_SIDE = 1 << 16,
    GESSO_MOST_MAP_POINTS = 2000000000, /* 8 GB, or 1259 cubed */
    GESSO_MAP_BLOCK_SIDE = 8
};

/* A symmetry operator on the indices of the stored array. */
typedef struct gesso_grid_operator {
    int64_t matrix[3][3], shift[3];
} gesso_grid_operator;

typedef struct gesso_map_range {
    float low, high;
} gesso_map_range;

/* In a map's indices. Both ends belong to it. */
typedef struct gesso_index_box {
    double low[3], high[3];
} gesso_index_box;

static const gesso_index_box GESSO_NO_POINTS = {{INFINITY, INFINITY, INFINITY},
                                                {-INFINITY, -INFINITY, -INFINITY}};

/* A finished map is the `view` of its storage. */
typedef struct gesso_map_storage {
    gesso_map view;
    float *values;
    gesso_molecule *molecule;
    double to_indices[3][3]; /* the inverse of the steps */

    size_t block_counts[3];
    gesso_map_range *blocks; /* of each cube of GESSO_MAP_BLOCK_SIDE points a side */

    int64_t period[3]; /* points across a cell; 0 for a map that is not repeated */
    size_t operator_count;
    gesso_grid_operator operators[GESSO_MOST_OPERATORS];
} gesso_map_storage;

static inline size_t gesso_map_point_count(const gesso_map *map) {
    return map->size[0] * map->size[1] * map->size[2];
}

/* The length of the step along one index. */
static inline double gesso_map_step(const gesso_map *map, size_t axis) {
    const double *step = map->steps[axis];
    return sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
}

static inline double gesso_map_longest_step(const gesso_map *map) {
    return fmax(fmax(gesso_map_step(map, 0), gesso_map_step(map, 1)), gesso_map_step(map, 2));
}

/* How many steps of one index a distance may span. */
static inline double gesso_map_span(const gesso_map *map, size_t axis, double distance) {
    const double *row = map->storage->to_indices[axis];
    return distance * sqrt(row[0] * row[0] + row[1] * row[1] + row[2] * row[2]);
}

static inline bool gesso_map_is_signed(const gesso_map *map) {
    return map->kind >= GESSO_MAP_DIFFERENCE;
}

static inline bool gesso_map_repeats(const gesso_map *map) {
    return map->storage->period[0] > 0;
}

/* map.c */
/* gesso_map_destroy on the view frees it at any stage. `format` is a constant. */
gesso_map_storage *gesso_map_start(const char *format, gesso_error *error);
/* Fails past the limits. */
bool gesso_map_set_size(gesso_map_storage *map, const int64_t size[3], gesso_error *error);
/* Makes it a crystal's. Both arrays are in the order of its indices: `first` is the place in the
 * cell of the first stored point. Operators that do not fit the grid are left out. */
void gesso_map_repeat(gesso_map_storage *map, const int64_t period[3], const int64_t first[3],
                      const gesso_symmetry *group);
/* Checks the steps, and fills in all that follows from the values. Values that are not finite
 * become 0, and are counted. */
bool gesso_map_measure(gesso_map_storage *map, size_t *replaced_count, gesso_error *error);
/* The same, and settles the kind: `asked`, or else by the view's own as a hint and the values. */
bool gesso_map_finish(gesso_map_storage *map, gesso_map_kind asked, const char *name,
                      const gesso_warnings *warnings, gesso_error *error);

/* Between places and indices, which need not be whole or within the array. */
void gesso_map_place(const gesso_map *map, const double indices[3], double place[3]);
void gesso_map_locate(const gesso_map *map, const float place[3], double indices[3]);

/* map_statistics.c */
bool gesso_map_find_statistics(gesso_map_storage *map, size_t *replaced_count, gesso_error *error);
/* Holds the values of all points from `first` to `last`. */
gesso_map_range gesso_map_range_in(const gesso_map *map, const size_t first[3],
                                   const size_t last[3]);
/* Holds all points whose values are outside the range, and `border` more where the map has them. */
gesso_index_box gesso_map_find_beyond(const gesso_map *map, gesso_map_range range, double border);

/* map_level.c */
gesso_map_kind gesso_map_guess_kind(const gesso_map *map);

/* map_sampling.c */
/* A new map of `size` points from index `first` on, which for a crystal may lie anywhere. Then
 * each step is cut into `fineness`, by cubic interpolation. */
gesso_map *gesso_map_resample(const gesso_map *map, const int64_t first[3], const int64_t size[3],
                              size_t fineness, gesso_error *error);

#endif
