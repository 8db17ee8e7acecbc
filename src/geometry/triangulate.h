#ifndef GESSO_GEOMETRY_TRIANGULATE_H
#define GESSO_GEOMETRY_TRIANGULATE_H

#include "geometry/vector.h"

#include <gesso/base.h>

/* Cuts the polygon through positions[vertices[i]], of 3 or more corners, into count - 2 triangles
 * of the same winding. They hold corner numbers, below `count`. The polygon may be concave, and
 * may reach holes along doubled edges. Fails on one too intricate to cut in a few seconds. */
bool gesso_triangulate(const gesso_vector *positions, const uint32_t *vertices, size_t count,
                       uint32_t (*triangles)[3], gesso_error *error);

#endif
