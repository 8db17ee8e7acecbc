/* What figures need of surfaces, beyond the public header. */
#ifndef GESSO_VOLUME_SURFACE_H
#define GESSO_VOLUME_SURFACE_H

#include "spatial/sphere_tree.h"

#include <gesso/surface.h>

/* The default resolution, in mean radii. */
#define GESSO_USUAL_RESOLUTION 2.4F

/* The nearest sphere is the one with the least of this. */
static inline float gesso_distance_to_sphere(const gesso_surface_desc *desc, uint32_t sphere,
                                             const float point[3]) {
    return gesso_tree_distance(&(gesso_sphere_tree){.centers = desc->centers, .radii = desc->radii},
                               sphere, point);
}

#endif
