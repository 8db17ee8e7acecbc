/* View-frustum culling: the blocks of 256 spheres, sticks or triangles that a view may show, from
 * near to far. */
#ifndef GESSO_RENDER_CULLING_H
#define GESSO_RENDER_CULLING_H

#include "render/drawables.h"

/* Planes over x, y and depth, with unit normals. What lies above all of them is cut away, or with
 * `either` what lies above any. A cut of fewer planes repeats one. */
typedef struct gesso_view_cut {
    float planes[GESSO_MOST_CUT_PLANES][4];
    bool either;
} gesso_view_cut;

/* A sphere in view space, with the first and last pixels of the view's tile that it may cover. */
typedef struct gesso_footprint {
    float x, y, depth, radius;
    int32_t left, bottom, right, top;
} gesso_footprint;

typedef struct gesso_visible_block {
    gesso_footprint bound;
    uint32_t instance, index; /* the second counts the blocks of the instance's bounds */
    float nearest_left;       /* no depth in this block, or in any later in the order, is less */
} gesso_visible_block;

/* What is rasterised together: all that is opaque, or all that is translucent. Start from zeros,
 * and keep it from view to view for its memory. */
typedef struct gesso_render_queue {
    gesso_instance *instances;
    size_t instance_count, instance_capacity;
    uint64_t looks;        /* a bit for each that they use */
    size_t material_words; /* how many of a material texel's they need */

    gesso_visible_block *blocks; /* in the order of the instances */
    size_t count, capacity;
    uint32_t *order; /* of the blocks, from near to far */
    size_t order_capacity;
    gesso_rect rect; /* holds every footprint */
    float farthest;
} gesso_render_queue;

/* Finds the blocks, their order and their extent from the instances. */
bool gesso_cull_blocks(gesso_render_queue *queue, const gesso_lens *lens, const gesso_view_cut *cut,
                       gesso_error *error);
void gesso_render_queue_release(gesso_render_queue *queue);

#endif
