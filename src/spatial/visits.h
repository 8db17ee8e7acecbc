/* The blocks of spheres that a view may show, from near to far. */
#ifndef GESSO_SPATIAL_VISITS_H
#define GESSO_SPATIAL_VISITS_H

#include "spatial/lens.h"
#include "spatial/sphere_set.h"

/* One copy of a set, in one view. */
typedef struct gesso_placement {
    float rows[3][4]; /* give x, y and depth */
    gesso_scales scales;
    uint32_t first_id;              /* a sphere's id is this plus its index */
    uint32_t color_mask, color_add; /* turn the set's group and colour into this copy's */
    uint32_t look;
    uint32_t object; /* for the caller */
    const gesso_sphere_set *set;
} gesso_placement;

/* A sphere in view space, with the first and last pixels of the view's tile that it may cover. */
typedef struct gesso_footprint {
    float x, y, depth, radius;
    int32_t left, bottom, right, top;
} gesso_footprint;

typedef struct gesso_visit {
    gesso_footprint bound;
    uint32_t placement, block;
    float floor; /* nothing in this block, or in any later in the order, is nearer */
} gesso_visit;

/* Start from zeros, and keep it from view to view for its memory. */
typedef struct gesso_visits {
    gesso_placement *placements;
    size_t placement_count, placement_capacity;
    gesso_visit *items;
    size_t count, capacity;
    uint32_t *order; /* of the items */
    size_t order_capacity;
    gesso_rect rect; /* holds every footprint */
    float farthest;
} gesso_visits;

/* Makes the items, their order and their extent from the placements. */
bool gesso_visits_find(gesso_visits *visits, const gesso_lens *lens, gesso_error *error);
void gesso_visits_release(gesso_visits *visits);

#endif
