/* The solvent-accessible surface (Lee and Richards, 1971): where the probe's centre can be when it
 * touches a sphere. It is the outside of the spheres, each grown by the probe. */
#ifndef GESSO_VOLUME_ACCESSIBLE_H
#define GESSO_VOLUME_ACCESSIBLE_H

#include "base/array.h"

enum {
    GESSO_CAP_GROUP = 8
};

typedef struct gesso_ball {
    float center[3], radius;
} gesso_ball;

/* A neighbour covers a cap of a ball: the unit vectors u for which u · axis > cosine. */
typedef struct gesso_cap_group {
    float axis[3][GESSO_CAP_GROUP], cosine[GESSO_CAP_GROUP];
} gesso_cap_group;

/* An uncovered part of the circle in which two balls meet. */
typedef struct gesso_arc {
    gesso_ball circle;
    float to_middle[3], along[3], axis[3]; /* unit vectors; the second is the tangent there */
    float cosine, sine;                    /* of half its angle */
    float low[3], high[3];                 /* a box round it */
} gesso_arc;

/* What is uncovered of one ball. An arc is listed by the earlier of its two balls. */
typedef struct gesso_exposure {
    const gesso_cap_group *caps;
    const gesso_arc *arcs;
    uint32_t group_count, arc_count;
    bool is_exposed;
} gesso_exposure;

/* What the balls of one neighbourhood point into. */
typedef struct gesso_exposure_store {
    GESSO_ARRAY(gesso_cap_group) caps;
    GESSO_ARRAY(gesso_arc) arcs;
} gesso_exposure_store;

typedef struct gesso_accessible {
    gesso_exposure *exposures; /* of each ball */
    gesso_exposure_store *stores;
    size_t store_count;
} gesso_accessible;

/* Balls of radius 0 are left out. Release the result even after a failure. */
bool gesso_accessible_find(gesso_accessible *found, const gesso_ball *balls, size_t count,
                           gesso_error *error);
void gesso_accessible_release(gesso_accessible *found);

#endif
