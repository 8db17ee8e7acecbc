/* The one mesher: marching cubes (Lorensen and Cline, 1987) over a sparse grid of bricks. A brick's
 * values are made when it is meshed and are not kept, so memory follows the surface alone. */
#ifndef GESSO_VOLUME_MESHER_H
#define GESSO_VOLUME_MESHER_H

#include <gesso/model.h>

enum {
    GESSO_BRICK_SIDE = 32, /* samples: the signs of a row fill one word */
    /* The other three samples close the last cell and give the gradient at both ends. */
    GESSO_BRICK_CELLS = GESSO_BRICK_SIDE - 3,
    GESSO_BRICK_SAMPLES = GESSO_BRICK_SIDE * GESSO_BRICK_SIDE * GESSO_BRICK_SIDE
};

typedef struct gesso_brick {
    int32_t at[3]; /* in bricks */
} gesso_brick;

/* The grid point of a brick's first sample. Neighbours overlap by three samples. */
static inline int32_t gesso_brick_start(const gesso_brick *brick, int axis) {
    return brick->at[axis] * GESSO_BRICK_CELLS - 1;
}

/* For qsort and bsearch: by z, then y, then x. */
int gesso_brick_compare(const void *a, const void *b);

/* Grid point (i, j, k) lies at origin + i * steps[0] + j * steps[1] + k * steps[2]. */
typedef struct gesso_lattice {
    double origin[3], steps[3][3];
} gesso_lattice;

/* A function of space whose inside is where it is above `level`. NaN is outside. */
typedef struct gesso_field {
    gesso_lattice lattice;
    float level;
    /* In the order of gesso_brick_compare: every brick with a sample that is inside. */
    const gesso_brick *bricks;
    size_t brick_count;
    /* Fills a brick's samples, x fastest, or returns false if all lie on one side. Bricks must
     * agree to the bit where they overlap. */
    bool (*sample)(void *user, size_t brick, float *values, size_t thread);
    /* Optional: a number for the vertex between two samples of the thread's latest brick. */
    uint32_t (*label)(void *user, size_t thread, size_t from, size_t to, const float position[3]);
    void *user;
} gesso_field;

/* Makes positions, unit normals and triangles: a closed manifold that faces outward, with shared
 * vertices, and the same for any number of threads. It may be empty. `labels` is for a field with
 * `label`, and is freed by the caller. After a failure there is nothing to release. */
bool gesso_mesh_field(const gesso_field *field, gesso_mesh_data *mesh, uint32_t **labels,
                      gesso_error *error);

#endif
