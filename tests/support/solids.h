/* Measuring the triangles of a binary STL file, with no help from the library. */
#ifndef TESTS_SUPPORT_SOLIDS_H
#define TESTS_SUPPORT_SOLIDS_H

#include "support/support.h"

typedef struct solid {
    size_t triangle_count;
    float (*corners)[3]; /* three a triangle; they last until the program ends */
    double area;
    double volume;     /* negative if the triangles face inward */
    size_t open_edges; /* that no other triangle runs along in the opposite direction */
    double min[3], max[3];
} solid;

/* Of a file in the scratch folder. */
solid read_solid(const char *name);

#endif
