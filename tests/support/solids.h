/* Measuring the triangles of a mesh or a binary STL file, with no help from the library. */
#ifndef TESTS_SUPPORT_SOLIDS_H
#define TESTS_SUPPORT_SOLIDS_H

#include "support/support.h"

#include <gesso/model.h>

typedef struct solid {
    size_t triangle_count;
    float (*corners)[3]; /* three a triangle; they last until the program ends */
    double area;
    double volume;        /* negative if the triangles face inward */
    size_t open_edges;    /* that no other triangle runs along in the opposite direction */
    size_t crowded_edges; /* that more than two triangles share */
    double min[3], max[3];
} solid;

/* Of a file in the scratch folder. */
solid read_solid(const char *name);
solid measure_solid(const gesso_mesh_data *mesh);

/* Going by positions alone, each edge must be run along once in each direction. */
solid assert_watertight(const gesso_mesh_data *mesh);

void assert_same_mesh(const gesso_mesh_data *a, const gesso_mesh_data *b);

#endif
