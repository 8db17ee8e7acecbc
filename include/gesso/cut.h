/* Cutaways, for gesso_scene_set_cut. Plain data, with no GL. */
#ifndef GESSO_CUT_H
#define GESSO_CUT_H

#include <gesso/view.h>

enum {
    GESSO_MOST_CUT_PLANES = 3
};

/* What lies on the normal's side of a plane is above it. */
typedef struct gesso_plane {
    double point[3];
    double normal[3];
} gesso_plane;

/* What lies above all the planes is cut away, which opens a wedge; or with `either` what lies above
 * any, which leaves a slab. Spheres and sticks go whole, by their centres. */
typedef struct gesso_cut {
    size_t count;
    gesso_plane planes[GESSO_MOST_CUT_PLANES];
    bool either;
} gesso_cut;

/* Reads a cut through the camera's target that opens towards its eye: "plane", "wedge" or "corner",
 * each with an optional ":OFFSET" towards the eye, or "slab:THICKNESS". "all:" and "any:" take six
 * numbers for each plane, a point and a normal, and ignore the camera. */
GESSO_API bool gesso_cut_parse(const char *text, const gesso_camera *camera, gesso_cut *cut,
                               gesso_error *error);

GESSO_API bool gesso_cut_removes(const gesso_cut *cut, const double point[3]);

#endif
