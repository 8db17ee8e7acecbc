/* Boxes along the axes, round points. */
#ifndef GESSO_SPATIAL_BOX_H
#define GESSO_SPATIAL_BOX_H

#include "base/memory.h"

#include <math.h>

typedef struct gesso_box {
    float min[3], max[3];
} gesso_box;

static const gesso_box GESSO_EMPTY_BOX = {{INFINITY, INFINITY, INFINITY},
                                          {-INFINITY, -INFINITY, -INFINITY}};

/* For a point, give it as both corners. */
static inline void gesso_box_grow(gesso_box *grown, const float min[3], const float max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        grown->min[axis] = GESSO_MIN(grown->min[axis], min[axis]);
        grown->max[axis] = GESSO_MAX(grown->max[axis], max[axis]);
    }
}

#endif
