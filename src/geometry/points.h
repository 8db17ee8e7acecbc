/* Points in a plane, and their order. */
#ifndef GESSO_GEOMETRY_POINTS_H
#define GESSO_GEOMETRY_POINTS_H

#include "base/array.h"

typedef struct gesso_point {
    float x, y;
} gesso_point;

/* Points sorted by y, and then by x. All zero is ready for use, and it may be used again. */
typedef struct gesso_point_order {
    GESSO_ARRAY(uint32_t) indices;     /* of the points, in order */
    GESSO_ARRAY(gesso_point) distinct; /* in order, with equal points once */
    GESSO_ARRAY(uint32_t) ranks;       /* where each point is among the distinct ones */
    GESSO_ARRAY(uint64_t) entries;
} gesso_point_order;

bool gesso_order_points(const gesso_point *points, size_t count, gesso_point_order *order,
                        gesso_error *error);
void gesso_point_order_release(gesso_point_order *order);

#endif
