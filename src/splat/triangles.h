/* Drawing the small triangles of a dense mesh. Part of the kernel.
 *
 * The test is that of S. Woop, C. Benthin and I. Wald, "Watertight Ray/Triangle Intersection"
 * (2013). It needs no clipping, and its weights are right in perspective. */
#ifndef GESSO_SPLAT_TRIANGLES_H
#define GESSO_SPLAT_TRIANGLES_H

#include "base/memory.h"
#include "splat/leaves.h"

typedef struct triangle {
    float corners[3][3]; /* x, y and depth */
    const uint32_t *vertices;
} triangle;

/* What all the triangles of one copy share. */
typedef struct triangle_frame {
    const gesso_placement *copy;
    float normal_rows[3][3]; /* the inverse transpose, but for a positive factor */
    float front;             /* the sign of a front face's area */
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
    /* The rows give depth, not z, so a transform that mirrors nothing has a negative determinant.
     */
    frame.front = dot3(rows[0], frame.normal_rows[0]) < 0 ? 1 : -1;
    float scale = frame.front / (copy->scales.bound * copy->scales.bound);
    for (int i = 0; i < 9; i++) {
        frame.normal_rows[i / 3][i % 3] *= i / 3 == 2 ? scale : -scale;
    }
    return frame;
}

/* Narrows a footprint to the pixels under the corners, and returns false if there are none. */
LANES_INLINE bool narrow(gesso_footprint *under, const triangle *shape, const window *within,
                         bool perspective) {
    const float slack_pixels = 0.01F;
    float low[2] = {INFINITY, INFINITY};
    float high[2] = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 3; corner++) {
        float scale = perspective ? within->scale / shape->corners[corner][2] : within->scale;
        for (int axis = 0; axis < 2; axis++) {
            float at = shape->corners[corner][axis] * scale + within->shift[axis];
            low[axis] = GESSO_MIN(low[axis], at);
            high[axis] = GESSO_MAX(high[axis], at);
        }
    }
    const float side = GESSO_TILE_SIDE;
    int first[2];
    int last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] =
            GESSO_TILE_SIDE - (int)(side - GESSO_MIN(GESSO_MAX(low[axis] - slack_pixels, 0), side));
        last[axis] = (int)GESSO_MIN(GESSO_MAX(high[axis] + slack_pixels + 1, 0), side) - 1;
    }
    under->left = GESSO_MAX(under->left, first[0]);
    under->bottom = GESSO_MAX(under->bottom, first[1]);
    under->right = GESSO_MIN(under->right, last[0]);
    under->top = GESSO_MIN(under->top, last[1]);
    return (under->left <= under->right) & (under->bottom <= under->top);
}

/* Gives each corner's weight, and returns twice the signed area, or NaN outside the triangle. */
LANES_INLINE floats weigh(rays at, const triangle *shape, floats weights[3], bool perspective) {
    floats x[3];
    floats y[3];
    for (int i = 0; i < 3; i++) {
        const float *corner = shape->corners[i];
        x[i] = corner[0] - (perspective ? at.x * corner[2] : at.x);
        y[i] = corner[1] - (perspective ? at.y * corner[2] : at.y);
    }
    /* Comparing the products, not their difference, makes neighbours agree about an edge even where
     * the compiler fuses multiplication and subtraction. */
    flags below = less(spread(0), spread(0));
    flags above = below;
    for (int i = 0; i < 3; i++) {
        floats forward = x[(i + 1) % 3] * y[(i + 2) % 3];
        floats backward = y[(i + 1) % 3] * x[(i + 2) % 3];
        below |= less(forward, backward);
        above |= less(backward, forward);
        weights[i] = forward - backward;
    }
    floats area = choose(below & above, spread(NAN), weights[0] + weights[1] + weights[2]);
    floats share = 1 / area;
    for (int i = 0; i < 3; i++) {
        weights[i] *= share;
    }
    return area;
}

LANES_INLINE floats blend(const floats weights[3], float a, float b, float c) {
    return a + weights[1] * (b - a) + weights[2] * (c - a);
}

LANES_INLINE floats color_of(const triangle *shape, const gesso_placement *copy,
                             const floats weights[3]) {
    const gesso_leaves *leaves = copy->leaves;
    uint8_t(*colors)[4] = leaves->mesh->colors;
    const uint32_t *at = shape->vertices;
    uint32_t group = leaves->vertex_groups ? (uint32_t)leaves->vertex_groups[at[2]] << 24 : 0;
    if (!colors || leaves->color_mask != UINT32_MAX) {
        return spread_bits(group + copy->color_add);
    }
    unsigned_ints packed = (unsigned_ints)spread_bits(group + copy->color_add);
    for (int channel = 0; channel < 3; channel++) {
        floats value =
            blend(weights, colors[at[0]][channel], colors[at[1]][channel], colors[at[2]][channel]);
        value = least(most(value * leaves->tint[channel] + 0.5F, spread(0)), spread(255));
        packed |= (unsigned_ints)truncated(value) << (16 - 8 * channel);
    }
    return (floats)packed;
}

LANES_INLINE void draw_triangle(tile *pixels, rays at, const triangle *shape,
                                const triangle_frame *frame, bool perspective) {
    const gesso_leaves *leaves = frame->copy->leaves;
    const uint32_t *vertices = shape->vertices;
    floats weights[3];
    flags is_back = less(weigh(at, shape, weights, perspective) * frame->front, spread(0));
    surfaces found = {
        .depth = blend(weights, shape->corners[0][2], shape->corners[1][2], shape->corners[2][2])};
    if (leaves->one_sided) {
        found.depth = choose(is_back, spread(0), found.depth);
    }
    if (pixels->window.cut->count > 0) {
        floats scale = perspective ? found.depth : spread(1);
        floats inside = cut_depth(pixels->window.cut, at.x * scale, at.y * scale, found.depth);
        found.depth = choose(less(inside, spread(0)), found.depth, spread(0));
    }
    float(*normals)[3] = leaves->mesh->normals;
    floats local[3];
    for (int i = 0; i < 3; i++) {
        local[i] = blend(weights, normals[vertices[0]][i], normals[vertices[1]][i],
                         normals[vertices[2]][i]);
    }
    float outward = leaves->normals_oppose_winding ? -1 : 1;
    floats side = choose(is_back, spread(-outward), spread(outward));
    for (int i = 0; i < 3; i++) {
        const float *row = frame->normal_rows[i];
        found.normal[i] = (local[0] * row[0] + local[1] * row[1] + local[2] * row[2]) * side;
    }
    uint32_t index = leaves->vertex_indices ? leaves->vertex_indices[vertices[2]] : 0;
    found.color = color_of(shape, frame->copy, weights);
    found.id = spread_bits(leaves->material ? leaves->material : index + frame->copy->first_id);
    keep_nearer(pixels, at, &found, leaves->slot);
}

LANES_INLINE void draw_triangles(tile *pixels, work_list *list, const projected_pack *members,
                                 uint32_t shown, const gesso_placement *copy, size_t first,
                                 bool perspective) {
    const gesso_sphere_set *set = copy->leaves->set;
    const gesso_mesh_data *mesh = copy->leaves->mesh;
    const float center[3] = {(float)set->center[0], (float)set->center[1], (float)set->center[2]};
    triangle shapes[GESSO_PACK_SIZE];
    list->count = 0;
    for (; shown; shown &= shown - 1) {
        int member = __builtin_ctz(shown);
        triangle *shape = &shapes[member];
        shape->vertices = mesh->triangles[set->indices[first + (size_t)member]];
        float front = INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            const float *stored = mesh->positions[shape->vertices[corner]];
            float point[3] = {stored[0] - center[0], stored[1] - center[1], stored[2] - center[2]};
            for (int axis = 0; axis < 3; axis++) {
                shape->corners[corner][axis] = dot3(copy->rows[axis], point) + copy->rows[axis][3];
            }
            front = GESSO_MIN(front, shape->corners[corner][2]);
        }
        gesso_footprint under = footprint_at(members, member);
        if (front < 1e-15F || narrow(&under, shape, &pixels->window, perspective)) {
            list_cells(pixels, &under, front, false, (uint32_t)member * CELLS, list);
        }
    }
    if (list->count == 0) {
        return;
    }
    triangle_frame frame = frame_of(copy);
    for (uint32_t i = 0; i < list->count; i++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            draw_triangle(pixels, rays_at(pixels, list->items[i] % CELLS, v),
                          &shapes[list->items[i] / CELLS], &frame, perspective);
        }
    }
}

#endif
