/* The sphere whose surface is nearest to a point, by a k-d tree (Bentley, 1975). */
#ifndef GESSO_SPATIAL_SPHERE_TREE_H
#define GESSO_SPATIAL_SPHERE_TREE_H

#include "spatial/neighbors.h"

#include <math.h>

#define GESSO_NO_SPHERE UINT32_MAX

typedef struct gesso_sphere_tree {
    /* The holder sets these, and keeps the arrays. */
    size_t count;
    const float (*centers)[3];
    const float *radii;   /* NULL for points */
    const uint32_t *keys; /* a border lies between spheres whose keys differ */
    float reach;          /* no sphere is found beyond it; may be infinite */

    struct gesso_sphere_node *nodes; /* NULL until it is built; the holder frees them */
    float largest_radius;
} gesso_sphere_tree;

/* Does nothing to a tree that is built. */
bool gesso_sphere_tree_build(gesso_sphere_tree *tree, gesso_error *error);

/* Negative inside. It needs no built tree. */
static inline float gesso_tree_distance(const gesso_sphere_tree *tree, uint32_t sphere,
                                        const float point[3]) {
    return sphere == GESSO_NO_SPHERE ? tree->reach
                                     : sqrtf(gesso_squared_distance(tree->centers[sphere], point)) -
                                           (tree->radii ? tree->radii[sphere] : 0);
}

/* Of equals, the last wins. A near `guess`, which may be GESSO_NO_SPHERE, only saves time. */
uint32_t gesso_nearest_sphere(const gesso_sphere_tree *tree, const float point[3], uint32_t guess);

/* A point and its nearest sphere. */
typedef struct gesso_claimed_point {
    float position[3];
    uint32_t sphere;
} gesso_claimed_point;

/* The share of the way from one point to another at which the first one's key ends. Until the tree
 * is built, only the points' own two spheres count. */
float gesso_find_border(const gesso_sphere_tree *tree, gesso_claimed_point from,
                        gesso_claimed_point to);

#endif
