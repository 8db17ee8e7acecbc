/* Cutting the area that loops wind round into trapezoids, by the nonzero rule. */
#ifndef GESSO_GEOMETRY_TRAPEZOIDS_H
#define GESSO_GEOMETRY_TRAPEZOIDS_H

#include "geometry/loops.h"

/* All zero is ready for use, and it may be used again. */
typedef struct gesso_trapezoids {
    /* Four for each: the left and right ends of its lower side, and then those of its upper. */
    GESSO_ARRAY(gesso_point) corners;
    /* For each, the smallest loop that both bounds its region and goes round it. */
    GESSO_ARRAY(uint32_t) owners;

    gesso_point_order order;
    GESSO_ARRAY(struct gesso_sweep_vertex) vertices;
    GESSO_ARRAY(struct gesso_sweep_slot) slots;
    GESSO_ARRAY(struct gesso_sweep_region) regions;
    GESSO_ARRAY(struct gesso_sweep_crossing) crossings;
} gesso_trapezoids;

/* Loops may cross themselves and each other. Fails if they do so millions of times. */
bool gesso_find_trapezoids(const gesso_loops *loops, gesso_trapezoids *trapezoids,
                           gesso_error *error);
void gesso_trapezoids_release(gesso_trapezoids *trapezoids);

#endif
