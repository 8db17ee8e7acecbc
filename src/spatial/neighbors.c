#include "spatial/neighbors.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    FEWEST_SLOTS = 256
};

/* A cell's slot is x + y * y_step + z * z_step, so a row of cells is one run of points. Steps of
 * these shares of the table (powers of the plastic number) spread the rows evenly, and keep the
 * nine rows of one search at least 6% of the table apart. */
static const double Y_SHARE = 0.7548776662, Z_SHARE = 0.5698402910;

/* Cells from the origin to where all further ones are merged. */
static const double FARTHEST_CELL = 1e9;

static uint32_t cell_of(const gesso_grid *grid, double coordinate) {
    double cell = coordinate * grid->cells_per_unit + FARTHEST_CELL;
    cell = GESSO_MAX(cell, 0);
    return (uint32_t)GESSO_MIN(cell, 2 * FARTHEST_CELL);
}

static uint32_t slot_of(const gesso_grid *grid, uint32_t x, uint32_t y, uint32_t z) {
    return (x + y * grid->y_step + z * grid->z_step) & grid->slot_mask;
}

static uint32_t slot_of_point(const gesso_grid *grid, const float p[3]) {
    return slot_of(grid, cell_of(grid, p[0]), cell_of(grid, p[1]), cell_of(grid, p[2]));
}

bool gesso_grid_build(gesso_grid *grid, const float (*points)[3], const uint32_t *indices,
                      size_t count, float cell_size, gesso_error *error) {
    size_t slots = FEWEST_SLOTS;
    while (slots < count) {
        slots *= 2;
    }
    *grid = (gesso_grid){.cells_per_unit = 1.0 / cell_size,
                         .slot_mask = (uint32_t)(slots - 1),
                         .y_step = (uint32_t)((double)slots * Y_SHARE),
                         .z_step = (uint32_t)((double)slots * Z_SHARE),
                         .starts = gesso_allocate(slots + 2, sizeof *grid->starts, error),
                         .points = gesso_allocate(count, sizeof *grid->points, error)};
    if (!grid->starts || !grid->points) {
        return false;
    }
    /* A counting sort. Filling a slot moves its entry in `next` to the start of the following. */
    uint32_t *next = grid->starts + 1;
    for (size_t i = 0; i < count; i++) {
        next[slot_of_point(grid, points[indices[i]]) + 1]++;
    }
    for (size_t slot = 1; slot < slots; slot++) {
        next[slot] += next[slot - 1];
    }
    for (size_t i = 0; i < count; i++) {
        const float *p = points[indices[i]];
        grid->points[next[slot_of_point(grid, p)]++] =
            (gesso_grid_point){{p[0], p[1], p[2]}, indices[i]};
    }
    return true;
}

void gesso_grid_release(gesso_grid *grid) {
    free(grid->starts);
    free(grid->points);
    *grid = (gesso_grid){0};
}

typedef struct run {
    uint32_t first, end;
} run;

/* Rounding can add a fourth cell on each axis, and a row can wrap around the table's end. */
enum {
    MOST_RUNS = 4 * 4 * 2
};

static size_t list_runs(const gesso_grid *grid, const float center[3], float radius,
                        run runs[MOST_RUNS]) {
    uint32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_of(grid, (double)center[axis] - radius);
        high[axis] = cell_of(grid, (double)center[axis] + radius);
    }
    size_t count = 0;
    uint32_t slots = grid->slot_mask + 1;
    for (uint32_t z = low[2]; z <= high[2]; z++) {
        for (uint32_t y = low[1]; y <= high[1]; y++) {
            uint32_t first = slot_of(grid, low[0], y, z);
            uint32_t end = first + high[0] - low[0] + 1;
            if (end > slots) {
                runs[count++] = (run){0, grid->starts[end - slots]};
                end = slots;
            }
            runs[count++] = (run){grid->starts[first], grid->starts[end]};
        }
    }
    return count;
}

size_t gesso_grid_find(const gesso_grid *grid, const float center[3], float radius,
                       gesso_neighbor found[GESSO_MOST_NEIGHBORS]) {
    run runs[MOST_RUNS];
    size_t run_count = list_runs(grid, center, radius, runs);
    const float place[3] = {center[0], center[1], center[2]};
    size_t count = 0, seen = 0;
    for (size_t i = 0; i < run_count; i++) {
        seen += runs[i].end - runs[i].first;
        if (seen > GESSO_MOST_NEIGHBORS) {
            return 0;
        }
        const gesso_grid_point *end = grid->points + runs[i].end;
        for (const gesso_grid_point *point = grid->points + runs[i].first; point < end; point++) {
            /* Always writing spares a branch that no processor could predict. */
            float squared = gesso_squared_distance(point->position, place);
            found[count] = (gesso_neighbor){point->index, squared};
            count += squared <= radius * radius;
        }
    }
    return count;
}
