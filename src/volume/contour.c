#include "volume/contour.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = GESSO_BRICK_SIDE,
    LONGEST_SIDE = 1 << 20 /* points; the count of all then fits in 64 bits */
};

/* Beyond the border. It draws the closing vertices up to the last points, and turns their normals
 * straight out. */
static const float FAR_OUTSIDE = -1e30F;

typedef struct source {
    const gesso_contour_desc *desc;
    const gesso_brick *bricks;
} source;

static void read_row(const gesso_contour_desc *desc, const size_t first[3], size_t count,
                     float *row) {
    if (desc->read_row) {
        desc->read_row(desc->user, first, count, row);
    } else {
        size_t at = (first[2] * desc->size[1] + first[1]) * desc->size[0] + first[0];
        memcpy(row, desc->values + at, count * sizeof *row);
        if (first[2] + 1 < desc->size[2]) {
            /* Rows are too short for the processor to foresee. */
            const float *ahead = desc->values + at + desc->size[1] * desc->size[0];
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + count / 2);
            __builtin_prefetch(ahead + count - 1);
        }
    }
    for (size_t x = 0; desc->encloses_lower && x < count; x++) {
        row[x] = -row[x];
    }
}

/* The array's point 0 is the grid's point 1, so that the cells that close it lie in brick 0. */
static bool sample(void *user, size_t brick, float *values, size_t thread) {
    (void)thread;
    const source *from = user;
    const gesso_contour_desc *desc = from->desc;
    size_t first[3], last[3], skipped[3];
    bool is_whole = true;
    for (int axis = 0; axis < 3; axis++) {
        int32_t start = gesso_brick_start(&from->bricks[brick], axis) - 1;
        first[axis] = (size_t)GESSO_MAX(start, 0);
        last[axis] = GESSO_MIN((size_t)(start + SIDE), desc->size[axis]) - 1;
        skipped[axis] = (size_t)GESSO_MAX(-start, 0);
        is_whole &= last[axis] - first[axis] + 1 == SIDE;
    }
    if (desc->may_be_inside && !desc->may_be_inside(desc->user, first, last)) {
        return false;
    }
    for (size_t i = 0; !is_whole && i < GESSO_BRICK_SAMPLES; i++) {
        values[i] = FAR_OUTSIDE;
    }
    values += (skipped[2] * SIDE + skipped[1]) * SIDE + skipped[0];
    for (size_t z = 0; z <= last[2] - first[2]; z++) {
        for (size_t y = 0; y <= last[1] - first[1]; y++) {
            read_row(desc, (size_t[3]){first[0], first[1] + y, first[2] + z},
                     last[0] - first[0] + 1, values + (z * SIDE + y) * SIDE);
        }
    }
    return true;
}

bool gesso_contour(const gesso_contour_desc *desc, gesso_mesh_data *mesh, gesso_error *error) {
    *mesh = (gesso_mesh_data){0};
    gesso_field field = {desc->lattice, desc->encloses_lower ? -desc->level : desc->level,
                         .brick_count = 1, .sample = sample};
    size_t counts[3];
    for (int axis = 0; axis < 3; axis++) {
        if (desc->size[axis] == 0 || desc->size[axis] > LONGEST_SIDE) {
            return gesso_fail(error, "a grid has 1 to %d points a side, not %zu", LONGEST_SIDE,
                              desc->size[axis]);
        }
        counts[axis] = gesso_divide_up(desc->size[axis] + 1, GESSO_BRICK_CELLS);
        field.brick_count *= counts[axis];
        for (int i = 0; i < 3; i++) {
            field.lattice.origin[i] -= desc->lattice.steps[axis][i];
        }
    }
    gesso_brick *bricks = gesso_allocate(field.brick_count, sizeof *bricks, error);
    for (size_t i = 0; bricks && i < field.brick_count; i++) {
        bricks[i] = (gesso_brick){{(int32_t)(i % counts[0]), (int32_t)(i / counts[0] % counts[1]),
                                   (int32_t)(i / counts[0] / counts[1])}};
    }
    field.bricks = bricks;
    field.user = &(source){desc, bricks};
    bool ok = bricks && gesso_mesh_field(&field, mesh, NULL, error);
    free(bricks);
    return ok;
}
