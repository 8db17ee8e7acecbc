/* Which pixels a triangle covers. Part of the kernel.
 *
 * The test is that of S. Woop, C. Benthin and I. Wald, "Watertight Ray/Triangle Intersection"
 * (2013). It needs no clipping, and its weights are right in perspective. */
#ifndef GESSO_SPLAT_COVERAGE_H
#define GESSO_SPLAT_COVERAGE_H

#include "base/memory.h"
#include "splat/leaves.h"

/* What weigh() finds for a corner before it divides, at the tile's first pixel and with each step
 * across and up. It is linear, even where the triangle reaches behind the eye. */
typedef struct edge {
    float value, rates[2], rounding;
} edge;

typedef struct triangle {
    float corners[3][3]; /* x, y and depth */
    const uint32_t *vertices;
    edge edges[3]; /* only of a large one, or one with maps */
} triangle;

/* The sign of a front face's area. */
LANES_INLINE float front_sign(const gesso_placement *copy) {
    return copy->scales.mirrors ? -1 : 1;
}

/* Narrows a footprint to the pixels under the corners. Returns false if there are none, or if the
 * triangle's area surely has the sign `hidden`. */
LANES_INLINE bool narrow(gesso_footprint *under, const triangle *shape, const window *within,
                         float hidden, bool perspective) {
    const float slack_pixels = 0.01F;
    float low[2] = {INFINITY, INFINITY};
    float high[2] = {-INFINITY, -INFINITY};
    float at[3][2];
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        float scale = perspective ? within->scale / shape->corners[corner][2] : within->scale;
        for (int axis = 0; axis < 2; axis++) {
            at[corner][axis] = shape->corners[corner][axis] * scale + within->shift[axis];
            low[axis] = GESSO_MIN(low[axis], at[corner][axis]);
            high[axis] = GESSO_MAX(high[axis], at[corner][axis]);
        }
    }
    float area = (at[1][0] - at[0][0]) * (at[2][1] - at[0][1]) -
                 (at[1][1] - at[0][1]) * (at[2][0] - at[0][0]);
    float size = high[0] - low[0] + high[1] - low[1];
    if (area * hidden > size * (slack_pixels + size * 4 * FLT_EPSILON)) {
        return false;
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

/* As list_cells(), but without the cells that lie outside an edge. */
LANES_INLINE void list_cells_within(const tile *pixels, const gesso_footprint *under,
                                    const edge edges[3], float front, uint32_t tag,
                                    work_list *list) {
    const float middle = (CELL_SIDE - 1) / 2.0F;
    uint32_t columns = (2U << under->right / CELL_SIDE) - (1U << under->left / CELL_SIDE);
    uint32_t count = list->count;
    for (int row = under->bottom / CELL_SIDE; row <= under->top / CELL_SIDE; row++) {
        uint32_t above = columns & pixels->open[row];
        uint32_t below = above;
#pragma GCC unroll 3
        for (const edge *side = edges; side < edges + 3; side++) {
            float start = side->value + side->rates[1] * ((float)(row * CELL_SIDE) + middle);
            float spread_in_cell =
                (fabsf(side->rates[0]) + fabsf(side->rates[1])) * CELL_SIDE / 2 + side->rounding;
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

#endif
