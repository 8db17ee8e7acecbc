/* Putting points in an order in which neighbours in the list are neighbours in space. */
#ifndef GESSO_SPATIAL_ORDER_H
#define GESSO_SPATIAL_ORDER_H

#include <gesso/base.h>

/* Reorders `indices`, which name finite `points`, along a Hilbert curve. Runs of a few close points
 * may keep the order that they had. */
bool gesso_spatial_order(const float (*points)[3], uint32_t *indices, size_t count,
                         gesso_error *error);

/* The same in the caller's memory, of 16 bytes a point. */
void gesso_spatial_order_using(const float (*points)[3], uint32_t *indices, size_t count,
                               void *scratch);

#endif
