/* All the points near a place, for distances that take in only a few. A hashed grid: time and
 * memory are linear in the count, however far apart the points lie. */
#ifndef GESSO_SPATIAL_NEIGHBORS_H
#define GESSO_SPATIAL_NEIGHBORS_H

#include <gesso/base.h>

/* Several times what the densest matter puts into the cells around an atom. */
enum {
    GESSO_MOST_NEIGHBORS = 2048
};

typedef struct gesso_grid_point {
    float position[3];
    uint32_t index;
} gesso_grid_point;

typedef struct gesso_grid {
    double cells_per_unit;
    uint32_t slot_mask, y_step, z_step;
    uint32_t *starts; /* of each slot in `points` */
    gesso_grid_point *points;
} gesso_grid;

typedef struct gesso_neighbor {
    uint32_t index;
    float squared_distance;
} gesso_neighbor;

/* Copies the finite `points` that `indices` name. Searches are quickest at half the `cell_size`.
 * Release the grid even after a failure. */
bool gesso_grid_build(gesso_grid *grid, const float (*points)[3], const uint32_t *indices,
                      size_t count, float cell_size, gesso_error *error);
void gesso_grid_release(gesso_grid *grid);

/* Lists the points within `radius`, which is at most the cell size, and returns their count. In a
 * heap of more than GESSO_MOST_NEIGHBORS it finds none, which keeps the cost of a search bounded.
 */
size_t gesso_grid_find(const gesso_grid *grid, const float center[3], float radius,
                       gesso_neighbor found[GESSO_MOST_NEIGHBORS]);

static inline float gesso_squared_distance(const float a[3], const float b[3]) {
    float x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z;
}

#endif
