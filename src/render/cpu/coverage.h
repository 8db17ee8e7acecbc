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
typedef struct edges {
    pack_floats value, rates[2];
    pack_floats slack; /* the most that rounding may change it within the tile */
} edges;

/* Where triangles lie on a texture: their first corners, and their sides from there. The last axis
 * of each is u or v. */
typedef struct mapping {
    pack_floats first[2], sides[2][2];
    pack_floats rates[2][2]; /* of the sides, weighed as `edges` are, with a step across and up */
} mapping;

/* The triangles of a cluster in view space, a lane each. */
typedef struct triangle_pack {
    const uint32_t (*vertices)[3];
    pack_floats corners[3][3]; /* x, y and depth */
    pack_floats front;
    pack_floats
        nearest;     /* a hit before this may be only rounding, as when the eye is in its plane */
    pack_ints boxes; /* the cells under each, as cell_box() gives them */
    edges edges[3];
    uint32_t vast; /* a bit for each that reaches far past the picture */
    /* Of a vast one: its depth, or in perspective the inverse, over the image plane. */
    float planes[GESSO_PACK_SIZE][3];
    pack_floats light[2][3][3]; /* if the look asks: of the front and the back, at each corner */
    /* Only the first, unless the material maps its textures differently. */
    mapping mappings[GESSO_MODEL_SLOT_COUNT];
    pack_floats area_rates[2]; /* with the mappings: the sums of the edges' rates */
} triangle_pack;

typedef struct triangle {
    const triangle_pack *pack;
    int lane;
} triangle;

enum {
    VAST_PIXELS = 1 << 17 /* across; floats are then a hundredth of a pixel apart */
};

/* How near the eye a triangle is cut off, as a share of its extent. */
static const float NEAREST_SHARE = 1e-5F;

LANES_INLINE float corner_of(triangle shape, int corner, int axis) {
    return shape.pack->corners[corner][axis].each[shape.lane];
}

LANES_INLINE const uint32_t *vertices_of(triangle shape) {
    return shape.pack->vertices[shape.lane];
}

/* The sign of a front face's area. */
LANES_INLINE float front_sign(const gesso_instance *copy) {
    return copy->scales.mirrors ? -1 : 1;
}

LANES_INLINE void place_triangles(const gesso_instance *copy, const gesso_triangle_cluster *cluster,
                                  int v, triangle_pack *pack) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        const float(*point)[GESSO_PACK_SIZE] = cluster->corners[i / 3];
        const float *row = copy->rows[i % 3];
        pack->corners[i / 3][i % 3].vectors[v] = load(point[0] + v * LANES) * row[0] +
                                                 load(point[1] + v * LANES) * row[1] +
                                                 load(point[2] + v * LANES) * row[2] + row[3];
    }
}

/* Finds the cells under the corners, or all where a triangle reaches behind the eye. There are
 * none where the area surely has the sign `hidden`. */
LANES_INLINE void bound_triangles(triangle_pack *pack, int v, const window *within, float hidden,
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
    pack->nearest.vectors[v] = perspective ? NEAREST_SHARE * extent : spread(0);
    pack->vast |= bits_of(less((float)VAST_PIXELS * (perspective ? front : spread(1)),
                               extent * within->scale))
                  << v * LANES;
    flags is_ahead = less(spread(perspective ? 1e-15F : -INFINITY), front);
    floats area = (at[0][1] - at[0][0]) * (at[1][2] - at[1][0]) -
                  (at[1][1] - at[1][0]) * (at[0][2] - at[0][0]);
    floats size = spread(0);
    flags covers[2];
    ints first[2];
    ints last[2];
    for (int axis = 0; axis < 2; axis++) {
        floats low = choose(is_ahead, least(at[axis][0], least(at[axis][1], at[axis][2])),
                            spread(-INFINITY));
        floats high =
            choose(is_ahead, most(at[axis][0], most(at[axis][1], at[axis][2])), spread(INFINITY));
        covers[axis] = pixels_between(within, axis, low, high, &first[axis], &last[axis]);
        size += high - low;
    }
    flags shown = covers[0] & covers[1] &
                  ~less(size * (SLACK_PIXELS + size * 4 * FLT_EPSILON), area * hidden);
    unsigned_ints box = {0};
    for (int axis = 0; axis < 2; axis++) {
        unsigned_ints ones = (unsigned_ints){0} + (1U << axis * COLUMNS);
        box |= (2 * ones << (unsigned_ints)(last[axis] >> CELL_SHIFT & (COLUMNS - 1))) -
               (ones << (unsigned_ints)(first[axis] >> CELL_SHIFT & (COLUMNS - 1)));
    }
    pack->boxes.vectors[v] = (ints)choose(shown, (floats)box, spread(0));
}

/* Between the corners of a floor that reaches far past the picture, depths would be grainy. */
static void find_plane(triangle shape, bool perspective, float plane[3]) {
    double corner[3];
    double sides[2][3];
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] = corner_of(shape, 0, axis);
        sides[0][axis] = corner_of(shape, 1, axis) - corner[axis];
        sides[1][axis] = corner_of(shape, 2, axis) - corner[axis];
    }
    double normal[3];
    for (int i = 0; i < 3; i++) {
        normal[i] = sides[0][(i + 1) % 3] * sides[1][(i + 2) % 3] -
                    sides[0][(i + 2) % 3] * sides[1][(i + 1) % 3];
    }
    double offset = gesso_dot(normal, corner);
    double divisor = perspective ? offset : -normal[2];
    plane[0] = (float)(normal[0] / divisor);
    plane[1] = (float)(normal[1] / divisor);
    plane[2] = (float)((perspective ? normal[2] : -offset) / divisor);
}

LANES_INLINE void find_edges(const tile *pixels, triangle_pack *pack, int v, bool perspective) {
    floats x[3];
    floats y[3];
    floats step[3];
    floats reach[3];
    floats drift[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats scale = perspective ? pack->corners[i][2].vectors[v] : spread(1);
        x[i] = pack->corners[i][0].vectors[v] - pixels->plane_x[0].each[0] * scale;
        y[i] = pack->corners[i][1].vectors[v] - pixels->plane_y[0].each[0] * scale;
        step[i] = scale * pixels->render->lens.step;
        reach[i] = magnitude(x[i]) + magnitude(y[i]) + magnitude(step[i]) * (float)GESSO_TILE_SIDE;
        /* The exact test rounds these differences, whose terms may be far larger. */
        drift[i] = magnitude(pack->corners[i][0].vectors[v]) +
                   magnitude(pack->corners[i][1].vectors[v]) + reach[i];
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        int a = (i + 1) % 3;
        int b = (i + 2) % 3;
        edges *side = &pack->edges[i];
        side->rates[0].vectors[v] = y[a] * step[b] - step[a] * y[b];
        side->rates[1].vectors[v] = step[a] * x[b] - x[a] * step[b];
        side->value.vectors[v] = x[a] * y[b] - y[a] * x[b];
        side->slack.vectors[v] =
            4 * FLT_EPSILON * (drift[a] * reach[b] + reach[a] * drift[b]) + FLT_MIN;
    }
}

/* Takes a cluster into view space, and returns the box round those of all its triangles. */
LANES_INLINE uint32_t set_up_triangles(const tile *pixels, const gesso_instance *copy,
                                       size_t cluster, triangle_pack *pack, bool perspective) {
    const gesso_mesh_arrays *mesh = &copy->drawable->mesh->arrays;
    float hidden = copy->drawable->is_one_sided ? -front_sign(copy) : 0;
    pack->vertices = mesh->clusters[cluster].vertices;
    pack->vast = 0;
    for (int v = 0; v < PACK_VECTORS; v++) {
        place_triangles(copy, &mesh->clusters[cluster], v, pack);
        bound_triangles(pack, v, &pixels->window, hidden, perspective);
        find_edges(pixels, pack, v, perspective);
    }
    for (size_t lane = mesh->bounds.count - cluster * GESSO_PACK_SIZE; lane < GESSO_PACK_SIZE;
         lane++) {
        pack->boxes.each[lane] = 0;
    }
    uint32_t box = 0;
#pragma omp simd reduction(| : box)
    for (int lane = 0; lane < GESSO_PACK_SIZE; lane++) {
        box |= (uint32_t)pack->boxes.each[lane];
    }
    for (uint32_t bits = pack->vast; bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        find_plane((triangle){pack, lane}, perspective, pack->planes[lane]);
    }
    return box;
}

/* Along row y of the tile, a triangle lies right of three bounds and left of three others, each
 * `start` + `slope` * y. An edge is one of them, and the unused ones lie outside the tile. */
typedef struct span_bounds {
    floats start[2][3], slope[2][3];
} span_bounds;

/* Errs towards wider spans. */
LANES_INLINE span_bounds find_span_bounds(const triangle_pack *pack, int v, bool perspective) {
    /* Where a triangle is seen, its edges all have the sign of this determinant. */
    floats turn = spread(0);
    floats doubt = spread(0);
    floats depths[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        depths[i] = perspective ? pack->corners[i][2].vectors[v] : spread(1);
        turn += pack->edges[i].value.vectors[v] * depths[i];
        doubt += pack->edges[i].slack.vectors[v] * magnitude(depths[i]);
    }
    /* If that sign is in doubt, the triangle is so thin that more slack covers it either way. */
    doubt = choose(less(magnitude(turn), doubt), 2 * doubt, spread(0));
    floats sign = choose(less(turn, spread(0)), spread(-1), spread(1));
    floats widening = doubt / most(perspective ? pack->front.vectors[v] : spread(1), spread(0));
    span_bounds found;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const edges *side = &pack->edges[i];
        floats slack = side->slack.vectors[v];
        floats across = sign * side->rates[0].vectors[v];
        /* A level edge is given a slope too slight to matter. */
        across = choose(less(magnitude(across) * 256, slack), slack / 256, across);
        floats share = -1 / across;
        floats start = (sign * side->value.vectors[v] + slack + most(widening, spread(0))) * share;
        floats slope = sign * side->rates[1].vectors[v] * share;
        flags is_left = less(spread(0), across);
        found.start[0][i] = choose(is_left, start, spread(-1));
        found.slope[0][i] = choose(is_left, slope, spread(0));
        found.start[1][i] = choose(is_left, spread(GESSO_TILE_SIDE), start);
        found.slope[1][i] = choose(is_left, spread(0), slope);
    }
    return found;
}

/* A bit for each cell along one axis that has a pixel between two places, the first above -1 and
 * the second within the tile. */
LANES_INLINE ints cells_between(floats low, floats high) {
    /* Truncating these rounds `low` up and `high` down, if there is any pixel between. */
    ints first = GESSO_TILE_SIDE - truncated(most(GESSO_TILE_SIDE - low, spread(0)));
    ints last = truncated(most(high + 1, spread(0))) - 1;
    ints cells = power_of_two((last >> CELL_SHIFT) + 1) - power_of_two(first >> CELL_SHIFT);
    return (ints)choose(less_ints(last, first), spread(0), (floats)cells);
}

/* For each triangle, a bit for each column of cells in which it may cover a pixel of row y. */
LANES_INLINE ints columns_in_row(const span_bounds *bounds, float y) {
    floats low = spread(0);
    floats high = spread(GESSO_TILE_SIDE - 1);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        low = most(bounds->start[0][i] + bounds->slope[0][i] * y, low);
        high = least(bounds->start[1][i] + bounds->slope[1][i] * y, high);
    }
    return cells_between(low, high);
}

/* For each triangle, a bit for each row of cells in which its span may meet the columns from `left`
 * to `right`. A slanting sliver crosses few rows of its box there. */
LANES_INLINE ints rows_between(const span_bounds *bounds, float left, float right) {
    floats low = spread(0);
    floats high = spread(GESSO_TILE_SIDE - 1);
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        floats slope = bounds->slope[i / 3][i % 3];
        floats crossing = ((i < 3 ? right + 1 : left - 1) - bounds->start[i / 3][i % 3]) / slope;
        floats leaving = i < 3 ? slope : -slope;
        high = least(choose(less(spread(0), leaving), crossing, high), high);
        low = most(choose(less(leaving, spread(0)), crossing, low), low);
    }
    return cells_between(low - 0.5F, least(high + 0.5F, spread(GESSO_TILE_SIDE - 1)));
}

/* Also gives each corner's weight, times twice the signed area. */
LANES_INLINE flags is_outside(rays at, triangle shape, floats weights[3], bool perspective) {
    floats x[3];
    floats y[3];
    for (int i = 0; i < 3; i++) {
        float depth = corner_of(shape, i, 2);
        x[i] = corner_of(shape, i, 0) - (perspective ? at.plane[0] * depth : at.plane[0]);
        y[i] = corner_of(shape, i, 1) - (perspective ? at.plane[1] * depth : at.plane[1]);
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
    return below & above;
}

/* Gives each corner's weight, and returns twice the signed area, or NaN outside the triangle. */
LANES_INLINE floats weigh(rays at, triangle shape, floats weights[3], bool perspective) {
    flags misses = is_outside(at, shape, weights, perspective);
    floats area = choose(misses, spread(NAN), weights[0] + weights[1] + weights[2]);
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
LANES_INLINE floats depth_at(rays at, triangle shape, const floats weights[3], bool perspective) {
    if (!(shape.pack->vast >> shape.lane & 1)) {
        return blend(weights, corner_of(shape, 0, 2), corner_of(shape, 1, 2),
                     corner_of(shape, 2, 2));
    }
    const float *plane = shape.pack->planes[shape.lane];
    floats value = at.plane[0] * plane[0] + at.plane[1] * plane[1] + plane[2] + 0 * weights[0];
    return perspective ? 1 / value : value;
}

#endif
