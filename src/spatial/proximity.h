/* Whether any of a set of points is near a place, at any distance. A tree of boxes, since the cells
 * of a grid fill up as the distance grows. */
#ifndef GESSO_SPATIAL_PROXIMITY_H
#define GESSO_SPATIAL_PROXIMITY_H

#include <gesso/base.h>

enum {
    GESSO_PROXIMITY_PLACES = 16
};

typedef struct gesso_proximity gesso_proximity;

/* Copies the points, which are finite and fewer than 2^32. There may be none. */
gesso_proximity *gesso_proximity_create(const float (*points)[3], size_t count, gesso_error *error);
void gesso_proximity_destroy(gesso_proximity *tree);

/* Sets marks[i] to 1 where a point is within `radius` of places[i], and leaves the others. It takes
 * up to GESSO_PROXIMITY_PLACES, and is quickest where they lie together. */
void gesso_proximity_mark(const gesso_proximity *tree, const float (*places)[3], size_t count,
                          float radius, uint8_t *marks);

#endif
