/* The surface on which a dense 3D array has a given value. */
#ifndef GESSO_VOLUME_CONTOUR_H
#define GESSO_VOLUME_CONTOUR_H

#include "volume/mesher.h"

typedef struct gesso_contour_desc {
    size_t size[3];        /* points along each step of the lattice */
    gesso_lattice lattice; /* skewed and mirrored cells are fine */
    float level;
    bool encloses_lower; /* the inside is below the level, as for a negative contour */
    const float *values; /* the first axis runs fastest */
    /* In place of `values`, for arrays that are converted, repeated or masked: gives `count` values
     * along the first axis, all within `size`. It is called on many threads. */
    void (*read_row)(const void *user, const size_t first[3], size_t count, float *row);
    /* Optional: false if no point from `first` to `last` is inside, which spares reading them. */
    bool (*may_be_inside)(const void *user, const size_t first[3], const size_t last[3]);
    const void *user;
} gesso_contour_desc;

/* As gesso_mesh_field. Where the inside meets the array's border, it is closed flat. */
bool gesso_contour(const gesso_contour_desc *desc, gesso_mesh_data *mesh, gesso_error *error);

#endif
