/* Drawing triangles. Part of the kernel. */
#ifndef GESSO_SPLAT_TRIANGLES_H
#define GESSO_SPLAT_TRIANGLES_H

#include "splat/materials.h"

/* Where a triangle's box is smaller, trying all of it is quicker than finding its edges. */
enum {
    LARGE_TRIANGLE_PIXELS = 64,
    VAST_PIXELS = 1 << 17 /* across; floats are then a hundredth of a pixel apart */
};

/* These two are as in GL's path: how near the eye a triangle is cut off, as a share of its extent;
 * and what lets a glowing face show on one that it lies on. */
static const float NEAREST_SHARE = 1e-5F;
static const float GLOW_LIFT = 1.00001F;

/* What all the triangles of one copy share. */
typedef struct triangle_frame {
    const gesso_placement *copy;
    float normal_rows[3][3]; /* the inverse transpose, but for a positive factor */
} triangle_frame;

LANES_INLINE triangle_frame frame_of(const gesso_placement *copy) {
    triangle_frame frame = {.copy = copy};
    const float(*rows)[4] = copy->rows;
    for (int i = 0; i < 3; i++) {
        const float *a = rows[(i + 1) % 3];
        const float *b = rows[(i + 2) % 3];
        for (int j = 0; j < 3; j++) {
            frame.normal_rows[i][j] =
                a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
        }
    }
    float outward = copy->leaves->normals_oppose_winding ? -1 : 1;
    float scale = front_sign(copy) * outward / (copy->scales.bound * copy->scales.bound);
    for (int i = 0; i < 9; i++) {
        frame.normal_rows[i / 3][i % 3] *= i / 3 == 2 ? scale : -scale;
    }
    return frame;
}

LANES_INLINE void draw_triangle(tile *pixels, rays at, const triangle *shape,
                                const triangle_frame *frame, bool perspective, bool has_maps) {
    const gesso_leaves *leaves = frame->copy->leaves;
    const uint32_t *vertices = shape->vertices;
    spot place = {.shape = shape, .copy = frame->copy};
    place.area = weigh(at, shape, place.weights, perspective);
    const floats *weights = place.weights;
    flags is_back = less(place.area * front_sign(frame->copy), spread(0));
    surfaces found = {.depth = depth_at(at, shape, weights, perspective)};
    found.depth = choose(less(spread(shape->nearest), found.depth), found.depth, spread(0));
    if (has_maps && leaves->maps->glows) {
        found.depth /= GLOW_LIFT;
    }
    if (leaves->one_sided) {
        found.depth = choose(is_back, spread(0), found.depth);
    }
    if (pixels->window.cut->count > 0) {
        floats scale = perspective ? found.depth : spread(1);
        floats inside = cut_depth(pixels->window.cut, at.x * scale, at.y * scale, found.depth);
        found.depth = choose(less(inside, spread(0)), found.depth, spread(0));
    }
    floats held = pixels->depth[at.cell].vectors[at.vector];
    flags may_show = less(found.depth, held * DEPTH_SLACK) & less(spread(0), found.depth);
    if (has_maps && !bits_of(may_show)) {
        return;
    }
    float(*normals)[3] = leaves->mesh->normals;
    floats local[3];
    for (int i = 0; i < 3; i++) {
        local[i] = blend(weights, normals[vertices[0]][i], normals[vertices[1]][i],
                         normals[vertices[2]][i]);
    }
    for (int i = 0; i < 3; i++) {
        const float *row = frame->normal_rows[i];
        found.normal[i] = local[0] * row[0] + local[1] * row[1] + local[2] * row[2];
    }
    uint32_t index = leaves->vertex_indices ? leaves->vertex_indices[vertices[2]] : 0;
    found.id = spread_bits(leaves->material ? leaves->material : index + frame->copy->first_id);
    floats glow = spread(0);
    if (has_maps) {
        apply_maps(&place, may_show, &found, &glow);
    } else {
        found.color = color_at(&place, NULL);
    }
    for (int i = 0; i < 3; i++) {
        found.normal[i] = choose(is_back, -found.normal[i], found.normal[i]);
    }
    flags won = keep_nearer(pixels, at, &found, leaves->slot);
    if (has_maps && leaves->maps->glows) {
        keep(&pixels->glow[at.cell], at.vector, won, glow);
    }
}

LANES_INLINE void draw_listed(tile *pixels, const work_list *list, const triangle *shapes,
                              const gesso_placement *copy, bool perspective, bool has_maps) {
    triangle_frame frame = frame_of(copy);
    for (uint32_t i = 0; i < list->count; i++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            draw_triangle(pixels, rays_at(pixels, list->items[i] % CELLS, v),
                          &shapes[list->items[i] / CELLS], &frame, perspective, has_maps);
        }
    }
}

LANES_INLINE void take_triangle(const triangle_pack *pack, int member, const gesso_placement *copy,
                                const tile *pixels, triangle *shape, bool perspective) {
    shape->vertices = pack->vertices[member];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        shape->corners[i / 3][i % 3] = pack->corners[i / 3][i % 3].each[member];
    }
    for (int corner = 0; corner < 3; corner++) {
        __builtin_prefetch(copy->leaves->mesh->normals[shape->vertices[corner]]);
    }
    float extent = pack->extent.each[member];
    shape->nearest = perspective ? NEAREST_SHARE * extent : 0;
    shape->is_vast =
        extent * pixels->window.scale > VAST_PIXELS * (perspective ? pack->front.each[member] : 1);
    if (shape->is_vast) {
        find_plane(shape, perspective);
    }
}

LANES_INLINE void draw_triangles(tile *pixels, work_list *list, uint32_t shown,
                                 const gesso_placement *copy, size_t first, bool perspective) {
    triangle_pack pack;
    place_triangles(copy, first, shown, &pack);
    float hidden = copy->leaves->one_sided ? -front_sign(copy) : 0;
    uint32_t covering = 0;
    for (int v = 0; v < PACK_VECTORS; v++) {
        covering |= bits_of(bound_triangles(&pack, v, &pixels->window, hidden, perspective))
                    << v * LANES;
    }
    triangle shapes[GESSO_PACK_SIZE];
    bool has_maps = copy->leaves->maps != NULL;
    list->count = 0;
    for (shown &= covering; shown; shown &= shown - 1) {
        int member = __builtin_ctz(shown);
        triangle *shape = &shapes[member];
        take_triangle(&pack, member, copy, pixels, shape, perspective);
        float front = pack.front.each[member];
        gesso_footprint under = {.left = pack.first[0].each[member],
                                 .bottom = pack.first[1].each[member],
                                 .right = pack.last[0].each[member],
                                 .top = pack.last[1].each[member]};
        if (!has_maps &&
            (under.right - under.left) * (under.top - under.bottom) < LARGE_TRIANGLE_PIXELS) {
            list_cells(pixels, &under, front, false, (uint32_t)member * CELLS, list);
        } else {
            find_edges(pixels, shape, shape->edges, perspective);
            list_cells_within(pixels, &under, shape->edges, front, (uint32_t)member * CELLS, list);
        }
    }
    if (list->count > 0 && has_maps) {
        draw_listed(pixels, list, shapes, copy, perspective, true);
    } else if (list->count > 0) {
        draw_listed(pixels, list, shapes, copy, perspective, false);
    }
}

#endif
