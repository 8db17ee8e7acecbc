/* Closed surfaces with round edges, added to a growing mesh: ribbons and tubes, as a section swept
 * along a curve, and slabs. Every vertex gets the current tag. */
#ifndef GESSO_GEOMETRY_SWEEP_H
#define GESSO_GEOMETRY_SWEEP_H

#include "geometry/directions.h"

#include <gesso/model.h>

enum {
    GESSO_MOST_SWEEP_SIDES = 32,
    GESSO_MOST_SLAB_CORNERS = 16
};

/* Two half circles, joined by flat faces. */
typedef struct gesso_section {
    gesso_vector center;
    gesso_vector tangent, side; /* unit, at right angles */
    double radius;
    double spread;  /* from the centre to that of each half circle, along `side`; 0 for a tube */
    double flaring; /* how fast the spread grows along the tangent */
} gesso_section;

/* The holder takes over or frees `mesh` and `tags`. After a failure nothing more is added. */
typedef struct gesso_sweep {
    gesso_mesh_data mesh;
    uint32_t *tags;
    uint32_t tag;
    bool has_failed;
    gesso_error *error;

    size_t vertex_capacity, triangle_capacity;
    uint32_t sides;
    double girth; /* makes up for what a polygon lacks of its circle */
    /* The cosine and sine of each normal of a section. */
    double round[GESSO_MOST_SWEEP_SIDES][2], flat[GESSO_MOST_SWEEP_SIDES][2];
} gesso_sweep;

/* `sides` is even, and at least 4. */
void gesso_sweep_start(gesso_sweep *sweep, uint32_t sides, gesso_error *error);

/* Adds a ring of vertices and, if `is_joined`, the surface from the ring just before. */
void gesso_sweep_ring(gesso_sweep *sweep, const gesso_section *section, bool is_joined);

/* Closes a sweep's start, where `direction` is -1, or its end, where it is 1. */
void gesso_sweep_cap(gesso_sweep *sweep, const gesso_section *section, int direction);
void gesso_sweep_dome(gesso_sweep *sweep, const gesso_section *section, int direction);

/* A nearly flat polygon, all of which can be seen from its first corner, widened by `margin` and
 * then thickened all round by `radius`. */
void gesso_sweep_slab(gesso_sweep *sweep, const gesso_vector *corners, uint32_t count,
                      double margin, double radius);

#endif
