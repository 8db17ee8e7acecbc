/* The colours inside a closed mesh, which its caps show. */
#ifndef GESSO_SCENE_INTERIOR_H
#define GESSO_SCENE_INTERIOR_H

#include "base/array.h"
#include "spatial/sphere_tree.h"

/* Its lengths are in the mesh's coordinates, and it owns its arrays. */
typedef struct gesso_interior {
    float spacing; /* of the grid that the mesh was made on, or of the lattice */

    /* Either a point is like its nearest sphere. A key is 0xRRGGBB, with a group above that. */
    gesso_sphere_tree spheres;
    float (*centers)[3], *radii;
    uint32_t *keys, *hit_indices;
    uint32_t color_beyond; /* the spheres' reach */

    /* Or its colour is interpolated in a lattice, along which x runs fastest. */
    uint32_t *lattice;
    size_t size[3]; /* each at least 2 */
    float origin[3];
} gesso_interior;

/* With zeros for that many spheres, for the caller to fill in. */
gesso_interior *gesso_interior_create(size_t sphere_count, float spacing, gesso_error *error);
void gesso_interior_destroy(gesso_interior *interior);

typedef struct gesso_cap_corner {
    float position[3];
    uint32_t hit_index;
    uint8_t color[4], group;
} gesso_cap_corner;

typedef GESSO_ARRAY(gesso_cap_corner) gesso_cap_corners;

/* Cuts a triangle of a cap into ones that are small enough to show the interior, and appends three
 * corners for each. Those of triangles that share an edge meet with no T-junction. */
bool gesso_interior_paint(gesso_interior *interior, const float triangle[3][3],
                          const double normal[3], gesso_cap_corners *painted, gesso_error *error);

#endif
