#include "spatial/proximity.h"

#include "base/memory.h"
#include "spatial/box.h"
#include "spatial/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAF_POINTS = 8
};

/* Node 1 is the root, and node n has the children 2n and 2n + 1. */
struct gesso_proximity {
    size_t count, first_leaf;
    float (*points)[4];
    gesso_box *boxes;
};

static bool copy_in_order(gesso_proximity *tree, const float (*points)[3], gesso_error *error) {
    uint32_t *order = gesso_allocate(tree->count, sizeof *order, error);
    bool ok = order && gesso_spatial_order(
                           &(gesso_spheres_desc){tree->count, .centers = (const float *)points},
                           &(gesso_sphere_list){tree->points, .indices = order}, error);
    free(order);
    return ok;
}

gesso_proximity *gesso_proximity_create(const float (*points)[3], size_t count,
                                        gesso_error *error) {
    gesso_proximity *tree = gesso_allocate(1, sizeof *tree, error);
    if (!tree) {
        return NULL;
    }
    *tree = (gesso_proximity){.count = count, .first_leaf = 1};
    while (tree->first_leaf * LEAF_POINTS < count) {
        tree->first_leaf *= 2;
    }
    tree->points = gesso_allocate(count, sizeof *tree->points, error);
    tree->boxes = gesso_allocate(2 * tree->first_leaf, sizeof *tree->boxes, error);
    if (!tree->points || !tree->boxes || !copy_in_order(tree, points, error)) {
        gesso_proximity_destroy(tree);
        return NULL;
    }
    for (size_t node = 0; node < 2 * tree->first_leaf; node++) {
        tree->boxes[node] = GESSO_EMPTY_BOX;
    }
    for (size_t i = 0; i < count; i++) {
        gesso_box_grow(&tree->boxes[tree->first_leaf + i / LEAF_POINTS], tree->points[i],
                       tree->points[i]);
    }
    for (size_t node = 2 * tree->first_leaf - 1; node > 1; node--) {
        gesso_box_grow(&tree->boxes[node / 2], tree->boxes[node].min, tree->boxes[node].max);
    }
    return tree;
}

void gesso_proximity_destroy(gesso_proximity *tree) {
    if (tree) {
        free(tree->points);
        free(tree->boxes);
        free(tree);
    }
}

/* Places go down the tree together, a vector lane each. */
typedef struct packet {
    float coordinates[3][GESSO_PROXIMITY_PLACES];
    float limits[GESSO_PROXIMITY_PLACES]; /* the squared radius, or SETTLED */
} packet;

static const float SETTLED = -INFINITY;

/* Zero or less if the box is near a place that is not yet settled. */
static float least_excess(const packet *places, const gesso_box *bounds) {
    float least = INFINITY;
#pragma omp simd reduction(min : least)
    for (int i = 0; i < GESSO_PROXIMITY_PLACES; i++) {
        float sum = 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            float value = places->coordinates[axis][i];
            float nearest = GESSO_MAX(value, bounds->min[axis]);
            nearest = GESSO_MIN(nearest, bounds->max[axis]);
            sum += (value - nearest) * (value - nearest);
        }
        float excess = sum - places->limits[i];
        least = GESSO_MIN(least, excess);
    }
    return least;
}

static void settle(packet *places, const float point[3]) {
    float x = point[0], y = point[1], z = point[2];
#pragma omp simd
    for (int i = 0; i < GESSO_PROXIMITY_PLACES; i++) {
        float dx = places->coordinates[0][i] - x;
        float dy = places->coordinates[1][i] - y;
        float dz = places->coordinates[2][i] - z;
        float limit = places->limits[i];
        places->limits[i] = dx * dx + dy * dy + dz * dz <= limit ? SETTLED : limit;
    }
}

/* The nearer child goes first, and often settles all that the other could. */
static void visit(const gesso_proximity *tree, size_t node, packet *places) {
    if (node >= tree->first_leaf) {
        size_t first = (node - tree->first_leaf) * LEAF_POINTS;
        for (size_t i = first; i < GESSO_MIN(first + LEAF_POINTS, tree->count); i++) {
            settle(places, tree->points[i]);
        }
        return;
    }
    const gesso_box *children = &tree->boxes[2 * node];
    const float excess[2] = {least_excess(places, children), least_excess(places, children + 1)};
    size_t nearer = excess[1] < excess[0], further = 1 - nearer;
    if (excess[nearer] <= 0) {
        visit(tree, 2 * node + nearer, places);
    }
    if (excess[further] <= 0 && least_excess(places, children + further) <= 0) {
        visit(tree, 2 * node + further, places);
    }
}

void gesso_proximity_mark(const gesso_proximity *tree, const float (*places)[3], size_t count,
                          float radius, uint8_t *marks) {
    packet lanes;
    for (size_t i = 0; i < GESSO_PROXIMITY_PLACES; i++) {
        for (int axis = 0; axis < 3; axis++) {
            lanes.coordinates[axis][i] = i < count ? places[i][axis] : 0;
        }
        lanes.limits[i] = i < count && !marks[i] ? radius * radius : SETTLED;
    }
    if (least_excess(&lanes, &tree->boxes[1]) <= 0) {
        visit(tree, 1, &lanes);
    }
    for (size_t i = 0; i < count; i++) {
        marks[i] = lanes.limits[i] == SETTLED;
    }
}
