/* Which pixels a triangle covers. Part of the kernel.
 *
 * The test is that of S. Woop, C. Benthin and I. Wald, "Watertight Ray/Triangle Intersection"
 * (2013). It needs no clipping, and its weights are right in perspective. */
#ifndef GESSO_RENDER_CPU_COVERAGE_H
#define GESSO_RENDER_CPU_COVERAGE_H

#include "base/memory.h"
#include "render/cpu/spheres.h"

/* What weigh() finds for a corner before it divides, at the tile's first pixel and with each step
 * across and up. It is linear, even where the triangle reaches behind the eye. */
typedef struct edge {
    float value, rates[2], rounding;
} edge;

typedef struct triangle {
    float corners[3][3]; /* x, y and depth */
    float nearest; /* a hit before this may be only rounding, as when the eye is in its plane */
    bool is_vast;
    float plane[3]; /* of a vast one: its depth, or in perspective the inverse, over the image plane
                     */
    const uint32_t *vertices;
    edge edges[3];        /* only of a large one, or one with textures */
    float light[2][3][3]; /* if its look asks: of the front and the back, at each corner */
} triangle;

/* The sign of a front face's area. */
LANES_INLINE float front_sign(const gesso_instance *copy) {
    return copy->scales.mirrors ? -1 : 1;
}

/* The triangles of a cluster, a lane each. */
typedef struct triangle_pack {
    const uint32_t *vertices[GESSO_PACK_SIZE];
    pack_floats corners[3][3], front, extent;
    pack_ints first[2], last[2]; /* pixels, across and up */
} triangle_pack;

/* Takes the `shown` triangles from `first` on into view space. The first loop does nothing else, so
 * that its reads can all miss the cache at once. */
LANES_INLINE void place_triangles(const gesso_instance *copy, size_t first, uint32_t shown,
                                  triangle_pack *pack) {
    const gesso_sphere_set *set = copy->drawable->bounds;
    const gesso_mesh_data *mesh = &copy->drawable->mesh->arrays.data;
    pack_floats stored[3][3] = {0};
    for (; shown; shown &= shown - 1) {
        int member = __builtin_ctz(shown);
        const uint32_t *vertices = pack->vertices[member] =
            mesh->triangles[set->colors[first + (size_t)member]];
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            stored[i / 3][i % 3].each[member] = mesh->positions[vertices[i / 3]][i % 3];
        }
    }
    for (int v = 0; v < PACK_VECTORS; v++) {
        for (int corner = 0; corner < 3; corner++) {
            floats point[3];
            for (int axis = 0; axis < 3; axis++) {
                point[axis] = stored[corner][axis].vectors[v] - (float)set->center[axis];
            }
            for (int axis = 0; axis < 3; axis++) {
                const float *row = copy->rows[axis];
                pack->corners[corner][axis].vectors[v] =
                    point[0] * row[0] + point[1] * row[1] + point[2] * row[2] + row[3];
            }
        }
    }
}

/* Finds the pixels under the corners, or all where a triangle reaches behind the eye. Returns where
 * there are any, and the area does not surely have the sign `hidden`. */
LANES_INLINE flags bound_triangles(triangle_pack *pack, int v, const window *within, float hidden,
                                   bool perspective) {
    floats at[2][3];
    floats front = spread(INFINITY);
    floats extent = spread(0);
    for (int corner = 0; corner < 3; corner++) {
        floats depth = pack->corners[corner][2].vectors[v];
        floats scale = perspective ? within->scale / depth : spread(within->scale);
        at[0][corner] = pack->corners[corner][0].vectors[v] * scale;
        at[1][corner] = pack->corners[corner][1].vectors[v] * scale;
        front = least(front, depth);
        for (int axis = 0; axis < 3; axis++) {
            extent = most(extent, magnitude(pack->corners[corner][axis].vectors[v] -
                                            pack->corners[(corner + 1) % 3][axis].vectors[v]));
        }
    }
    pack->front.vectors[v] = front;
    pack->extent.vectors[v] = extent;
    flags is_ahead = less(spread(perspective ? 1e-15F : -INFINITY), front);
    floats area = (at[0][1] - at[0][0]) * (at[1][2] - at[1][0]) -
                  (at[1][1] - at[1][0]) * (at[0][2] - at[0][0]);
    floats size = spread(0);
    flags covers[2];
    for (int axis = 0; axis < 2; axis++) {
        floats low = choose(is_ahead, least(at[axis][0], least(at[axis][1], at[axis][2])),
                            spread(-INFINITY));
        floats high =
            choose(is_ahead, most(at[axis][0], most(at[axis][1], at[axis][2])), spread(INFINITY));
        covers[axis] = pixels_between(within, axis, low, high, &pack->first[axis].vectors[v],
                                      &pack->last[axis].vectors[v]);
        size += high - low;
    }
    return covers[0] & covers[1] &
           ~less(size * (SLACK_PIXELS + size * 4 * FLT_EPSILON), area * hidden);
}

/* Between the corners of a floor that reaches far past the picture, depths would be grainy. */
static void find_plane(triangle *shape, bool perspective) {
    double corner[3];
    double sides[2][3];
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] = shape->corners[0][axis];
        sides[0][axis] = shape->corners[1][axis] - corner[axis];
        sides[1][axis] = shape->corners[2][axis] - corner[axis];
    }
    double normal[3];
    for (int i = 0; i < 3; i++) {
        normal[i] = sides[0][(i + 1) % 3] * sides[1][(i + 2) % 3] -
                    sides[0][(i + 2) % 3] * sides[1][(i + 1) % 3];
    }
    double offset = gesso_dot(normal, corner);
    double divisor = perspective ? offset : -normal[2];
    shape->plane[0] = (float)(normal[0] / divisor);
    shape->plane[1] = (float)(normal[1] / divisor);
    shape->plane[2] = (float)((perspective ? normal[2] : -offset) / divisor);
}

LANES_INLINE void find_edges(const tile *pixels, const triangle *shape, edge edges[3],
                             bool perspective) {
    float x[3];
    float y[3];
    float step[3];
    for (int i = 0; i < 3; i++) {
        float scale = perspective ? shape->corners[i][2] : 1;
        x[i] = shape->corners[i][0] - pixels->plane_x[0].each[0] * scale;
        y[i] = shape->corners[i][1] - pixels->plane_y[0].each[0] * scale;
        step[i] = scale / pixels->window.scale;
    }
    for (int i = 0; i < 3; i++) {
        int a = (i + 1) % 3;
        int b = (i + 2) % 3;
        float reach_a = fabsf(x[a]) + fabsf(y[a]) + fabsf(step[a]) * GESSO_TILE_SIDE;
        float reach_b = fabsf(x[b]) + fabsf(y[b]) + fabsf(step[b]) * GESSO_TILE_SIDE;
        edges[i] = (edge){x[a] * y[b] - y[a] * x[b],
                          {y[a] * step[b] - step[a] * y[b], step[a] * x[b] - x[a] * step[b]},
                          4 * FLT_EPSILON * reach_a * reach_b};
    }
}

/* How far an edge's value may stray from that at the middle of a box with these half sides. */
LANES_INLINE float spread_over(const edge *side, float half_width, float half_height) {
    return fabsf(side->rates[0]) * half_width + fabsf(side->rates[1]) * half_height +
           side->rounding;
}

/* True for most of the tiles under a long sliver. */
LANES_INLINE bool is_outside(const gesso_footprint *under, const edge edges[3]) {
    float half[2] = {(float)(under->right - under->left) / 2,
                     (float)(under->top - under->bottom) / 2};
    bool is_below = false;
    bool is_above = false;
#pragma GCC unroll 3
    for (const edge *side = edges; side < edges + 3; side++) {
        float middle = side->value + side->rates[0] * ((float)under->left + half[0]) +
                       side->rates[1] * ((float)under->bottom + half[1]);
        float stray = spread_over(side, half[0] + 0.5F, half[1] + 0.5F);
        is_below |= middle < -stray;
        is_above |= middle > stray;
    }
    return is_below && is_above;
}

/* As list_cells(), but without the cells that lie outside an edge. */
LANES_INLINE void list_cells_within(const tile *pixels, const gesso_footprint *under,
                                    const edge edges[3], float front, uint32_t tag,
                                    work_list *list) {
    if (is_outside(under, edges)) {
        return;
    }
    const float middle = (CELL_SIDE - 1) / 2.0F;
    uint32_t columns = (2U << under->right / CELL_SIDE) - (1U << under->left / CELL_SIDE);
    uint32_t count = list->count;
    for (int row = under->bottom / CELL_SIDE; row <= under->top / CELL_SIDE; row++) {
        uint32_t above = columns & pixels->open[row];
        uint32_t below = above;
#pragma GCC unroll 3
        for (const edge *side = edges; side < edges + 3; side++) {
            float start = side->value + side->rates[1] * ((float)(row * CELL_SIDE) + middle);
            float spread_in_cell = spread_over(side, CELL_SIDE / 2.0F, CELL_SIDE / 2.0F);
            for (int v = 0; v < PACK_VECTORS; v++) {
                floats x = floats_of(lane_numbers() + v * LANES);
                floats value = start + side->rates[0] * (x * (float)CELL_SIDE + middle);
                above &= ~(bits_of(less(value, spread(-spread_in_cell))) << v * LANES);
                below &= ~(bits_of(less(spread(spread_in_cell), value)) << v * LANES);
            }
        }
        for (uint32_t bits = above | below; bits; bits &= bits - 1) {
            uint32_t cell = (uint32_t)(row * COLUMNS + __builtin_ctz(bits));
            list->items[count] = (uint16_t)(tag + cell);
            count += cell_shows(pixels, cell, front / DEPTH_SLACK);
        }
    }
    list->count = count;
}

/* Gives each corner's weight, and returns twice the signed area, or NaN outside the triangle. */
LANES_INLINE floats weigh(rays at, const triangle *shape, floats weights[3], bool perspective) {
    floats x[3];
    floats y[3];
    for (int i = 0; i < 3; i++) {
        const float *corner = shape->corners[i];
        x[i] = corner[0] - (perspective ? at.plane[0] * corner[2] : at.plane[0]);
        y[i] = corner[1] - (perspective ? at.plane[1] * corner[2] : at.plane[1]);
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

/* NaN where the weights are. */
LANES_INLINE floats depth_at(rays at, const triangle *shape, const floats weights[3],
                             bool perspective) {
    if (!shape->is_vast) {
        return blend(weights, shape->corners[0][2], shape->corners[1][2], shape->corners[2][2]);
    }
    floats value = at.plane[0] * shape->plane[0] + at.plane[1] * shape->plane[1] + shape->plane[2] +
                   0 * weights[0];
    return perspective ? 1 / value : value;
}

#endif
