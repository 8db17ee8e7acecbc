/* Molecular surfaces of plain spheres, as meshes. A figure makes its own; see docs/surfaces.md.
 * Safe on any thread. */
#ifndef GESSO_SURFACE_H
#define GESSO_SURFACE_H

#include <gesso/model.h>

typedef enum gesso_surface_kind {
    GESSO_SURFACE_EXCLUDED, /* the solvent-excluded surface, which a rolling probe traces */
    GESSO_SURFACE_GAUSSIAN  /* a contour of the spheres, blurred */
} gesso_surface_kind;

/* What becomes of the walls of closed hollows. */
typedef enum gesso_cavities {
    GESSO_CAVITIES_KEPT,
    GESSO_CAVITIES_FILLED,
    GESSO_CAVITIES_ONLY /* as solids, with nothing round them */
} gesso_cavities;

typedef struct gesso_surface_desc {
    size_t count;
    const float (*centers)[3];
    const float *radii; /* a sphere of radius 0 is left out */
    gesso_surface_kind kind;
    float probe;      /* its radius: 1.4 Å for water, 0 for the union of the spheres */
    float resolution; /* of the Gaussian surface; default: 2.4 mean radii, or 4 Å for atoms */
    float spacing;    /* of the grid; default: a quarter of the mean radius */
    gesso_cavities cavities;
} gesso_surface_desc;

/* Makes a watertight mesh that faces outward, with normals; it may be empty. Release it with
 * gesso_mesh_data_release(). Unless `nearest` is NULL, it gets an array, for free(), of each
 * vertex's nearest sphere. After a failure there is nothing to release. */
GESSO_API bool gesso_surface_make(const gesso_surface_desc *desc, gesso_mesh_data *mesh,
                                  uint32_t **nearest, gesso_error *error);

#endif
