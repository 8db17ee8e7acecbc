/* The blocks of spheres that a view may show, from near to far. */
#ifndef GESSO_SPATIAL_VISITS_H
#define GESSO_SPATIAL_VISITS_H

#include "spatial/lens.h"
#include "spatial/sphere_set.h"

#include <gesso/cut.h>
#include <gesso/model.h>

/* The part of a stick that its bounding sphere does not tell. Each half has a colour and an index.
 */
typedef struct gesso_stick {
    float half[3]; /* from the middle to the second end */
    uint32_t colors[2], indices[2];
} gesso_stick;

/* What varies over a triangle beyond its corners' colours. */
typedef struct gesso_maps {
    bool glows;
    float emissive[3];
    const struct gesso_texels *texels[GESSO_MODEL_SLOT_COUNT];
    float metallic, roughness, normal_scale, occlusion_strength;
    float alpha_cutoff; /* 0 for no mask */
} gesso_maps;

/* What the members of a set are: its spheres themselves, or the sticks or triangles that they
 * bound. */
typedef struct gesso_leaves {
    const gesso_sphere_set *set;
    uint32_t slot;       /* see shaders/common/surface_buffer.glsl */
    uint32_t color_mask; /* what is kept of a member's group and colour */
    const gesso_stick *sticks;
    float stick_radius;
    const gesso_mesh_data *mesh;
    const uint32_t *vertex_indices; /* may be NULL */
    const uint8_t *vertex_groups;   /* may be NULL */
    float tint[4];
    const gesso_maps *maps; /* may be NULL */
    uint32_t material;      /* stored in place of a triangle's id, unless 0 */
    bool one_sided, normals_oppose_winding, is_never_cut;
} gesso_leaves;

/* One copy of a set, in one view. */
typedef struct gesso_placement {
    float rows[3][4]; /* give x, y and depth */
    gesso_scales scales;
    uint32_t first_id;  /* a member's id is this plus its index */
    uint32_t color_add; /* this copy's group, and its colour if it has one */
    uint32_t object;    /* for the caller */
    const gesso_leaves *leaves;
} gesso_placement;

/* Planes over x, y and depth, with unit normals. What lies above all of them is cut away, or with
 * `either` what lies above any. */
typedef struct gesso_view_cut {
    int count;
    bool either;
    float planes[GESSO_MOST_CUT_PLANES][4];
} gesso_view_cut;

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
    gesso_view_cut cut;
    gesso_visit *items;
    size_t count, capacity;
    uint32_t *order; /* of the items */
    size_t order_capacity;
    gesso_rect rect; /* holds every footprint */
    float farthest;
} gesso_visits;

/* Makes the items, their order and their extent from the placements and the cut. */
bool gesso_visits_find(gesso_visits *visits, const gesso_lens *lens, gesso_error *error);
void gesso_visits_release(gesso_visits *visits);

#endif
