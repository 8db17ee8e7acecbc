/* Triangles that fill loops and have only their corners, so that they meet what borders the loops
 * edge to edge. */
#ifndef GESSO_GEOMETRY_FILL_H
#define GESSO_GEOMETRY_FILL_H

#include "geometry/loops.h"

typedef struct gesso_fill {
    size_t count;
    uint32_t (*triangles)[3]; /* of the loops' corners; the holder frees them */
} gesso_fill;

/* Clockwise loops are holes. Loops that overlap are each filled. Fails for want of memory, or on a
 * loop too intricate for gesso_triangulate(). */
bool gesso_fill_loops(const gesso_loops *loops, gesso_fill *fill, gesso_error *error);

#endif
