/* Taking a pack of spheres into view space and finding the pixels that each may cover. */
#ifndef GESSO_RENDER_PROJECTION_H
#define GESSO_RENDER_PROJECTION_H

#include "render/culling.h"
#include "translated/functions.h"

enum {
    PACK_VECTORS = GESSO_PACK_SIZE / LANES
};

typedef union pack_floats {
    floats vectors[PACK_VECTORS];
    float each[GESSO_PACK_SIZE];
} pack_floats;

typedef union pack_ints {
    ints vectors[PACK_VECTORS];
    int32_t each[GESSO_PACK_SIZE];
} pack_ints;

typedef struct projected_pack {
    pack_floats x, y, depth, radius;
    pack_ints left, bottom, right, top;
} projected_pack;

/* A rectangle of pixels. A point p of the image plane is at pixel p * scale + shift. */
typedef struct window {
    float scale, shift[2];
    float size[2];
    bool perspective;
    const gesso_view_cut *cut;
} window;

static inline window window_of(const gesso_lens *lens, const gesso_view_cut *cut, gesso_rect rect) {
    float scale = 1 / lens->step;
    return (window){
        scale,
        {-lens->origin[0] * scale - (float)rect.x, -lens->origin[1] * scale - (float)rect.y},
        {(float)rect.width, (float)rect.height},
        lens->perspective,
        cut};
}

static const float SLACK_PIXELS = 0.01F;

/* Along one axis, the first and last pixel between two magnified places of the image plane. Returns
 * where there is any. */
LANES_INLINE flags pixels_between(const window *within, int axis, floats low, floats high,
                                  ints *first, ints *last) {
    floats size = spread(within->size[axis]);
    low = least(most(low + (within->shift[axis] - SLACK_PIXELS), spread(0)), size);
    high = least(most(high + (within->shift[axis] + SLACK_PIXELS + 1), spread(0)), size);
    /* Truncating these, which are not negative, rounds `low` up and `high` down. */
    *first = truncated(size) - truncated(size - low);
    *last = truncated(high) - 1;
    return less(floats_of(*first - 1), floats_of(*last));
}

/* The same under the cube round each sphere, whose front and back are magnified by `front` and
 * `back`. */
LANES_INLINE flags cover(const window *within, int axis, floats center, floats radius, floats front,
                         floats back, ints *first, ints *last) {
    floats low = least((center - radius) * front, (center - radius) * back);
    floats high = most((center + radius) * front, (center + radius) * back);
    return pixels_between(within, axis, low, high, first, last);
}

/* How far inside the part that is cut away a point lies. */
LANES_INLINE floats cut_distance(const gesso_view_cut *cut, const floats point[3]) {
    floats planes[GESSO_MOST_CUT_PLANES][4];
#pragma GCC unroll 12
    for (int i = 0; i < 4 * GESSO_MOST_CUT_PLANES; i++) {
        planes[i / 4][i % 4] = spread(cut->planes[i / 4][i % 4]);
    }
    return glsl_cut_distance(point, planes[0], planes[1], planes[2], cut->either);
}

/* Returns a bit for each sphere that may cover a pixel of the window. A cut takes spheres and
 * sticks whole, by their centres. */
LANES_INLINE uint32_t project_pack(const window *within, const gesso_instance *instance,
                                   const gesso_pack *pack, bool are_bounds, projected_pack *out) {
    const float least_depth = 1e-15F;
    const gesso_drawable *drawable = instance->drawable;
    bool are_spheres = !are_bounds && drawable->kind == GESSO_GEOMETRY_SPHERES;
    float radius_scale = are_spheres ? instance->scales.radius : instance->scales.bound;
    float cut_slack = are_bounds ? 1 : 0;
    uint32_t seen = 0;
    for (int i = 0; i < PACK_VECTORS; i++) {
        floats moved[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *row = instance->rows[axis];
            moved[axis] = load(pack->x + i * LANES) * row[0] + load(pack->y + i * LANES) * row[1] +
                          load(pack->z + i * LANES) * row[2] + row[3];
        }
        floats radius = load(pack->radius + i * LANES) * radius_scale;
        floats front = spread(within->scale);
        floats back = front;
        if (within->perspective) {
            front /= most(moved[2] - radius, spread(least_depth));
            back /= most(moved[2] + radius, spread(least_depth));
        }
        flags shown = less(spread(0), least(radius, moved[2] + radius)) &
                      cover(within, 0, moved[0], radius, front, back, &out->left.vectors[i],
                            &out->right.vectors[i]) &
                      cover(within, 1, moved[1], radius, front, back, &out->bottom.vectors[i],
                            &out->top.vectors[i]);
        if (drawable->is_cut) {
            shown &= less(cut_distance(within->cut, moved), radius * cut_slack);
        }
        out->x.vectors[i] = moved[0];
        out->y.vectors[i] = moved[1];
        out->depth.vectors[i] = moved[2];
        out->radius.vectors[i] = radius;
        seen |= bits_of(shown) << i * LANES;
    }
    return seen;
}

LANES_INLINE gesso_footprint footprint_at(const projected_pack *pack, int lane) {
    return (gesso_footprint){pack->x.each[lane],     pack->y.each[lane],
                             pack->depth.each[lane], pack->radius.each[lane],
                             pack->left.each[lane],  pack->bottom.each[lane],
                             pack->right.each[lane], pack->top.each[lane]};
}

#endif
