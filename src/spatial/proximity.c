#include "spatial/proximity.h"

#include "base/memory.h"
#include "spatial/neighbors.h"
#include "spatial/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAF_POINTS = 16,
    MOST_DEPTH = 32
};

typedef struct box {
    float min[3], max[3];
} box;

static const box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* Node 1 is the root, and node n has the children 2n and 2n + 1. */
struct gesso_proximity {
    size_t count, first_leaf;
    float (*points)[3];
    box *boxes;
};

static void grow_box(box *grown, const float min[3], const float max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        grown->min[axis] = GESSO_MIN(grown->min[axis], min[axis]);
        grown->max[axis] = GESSO_MAX(grown->max[axis], max[axis]);
    }
}

/* Never above gesso_squared_distance() of points in the boxes, even after rounding. */
static float squared_gap(const box *a, const box *b) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = GESSO_MAX(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]);
        gap = GESSO_MAX(gap, 0);
        sum += gap * gap;
    }
    return sum;
}

static bool copy_in_order(gesso_proximity *tree, const float (*points)[3], gesso_error *error) {
    uint32_t *order = gesso_allocate(tree->count, sizeof *order, error);
    if (!order) {
        return false;
    }
    for (size_t i = 0; i < tree->count; i++) {
        order[i] = (uint32_t)i;
    }
    bool ok = tree->count <= LEAF_POINTS || gesso_spatial_order(points, order, tree->count, error);
    for (size_t i = 0; ok && i < tree->count; i++) {
        memcpy(tree->points[i], points[order[i]], sizeof *points);
    }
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
        tree->boxes[node] = EMPTY_BOX;
    }
    for (size_t i = 0; i < count; i++) {
        grow_box(&tree->boxes[tree->first_leaf + i / LEAF_POINTS], tree->points[i],
                 tree->points[i]);
    }
    for (size_t node = 2 * tree->first_leaf - 1; node > 1; node--) {
        grow_box(&tree->boxes[node / 2], tree->boxes[node].min, tree->boxes[node].max);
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

static bool leaf_has_point_near(const gesso_proximity *tree, size_t leaf, const float place[3],
                                float limit) {
    size_t first = (leaf - tree->first_leaf) * LEAF_POINTS;
    size_t end = GESSO_MIN(first + LEAF_POINTS, tree->count);
    bool found = false;
    for (size_t i = first; i < end; i++) {
        found |= gesso_squared_distance(tree->points[i], place) <= limit;
    }
    return found;
}

/* A leaf whose box is near `region` and, if `place` is given, that has a point near it; or 0. */
static size_t find_leaf(const gesso_proximity *tree, const box *region, const float *place,
                        float limit) {
    size_t stack[MOST_DEPTH + 1] = {1};
    size_t depth = squared_gap(&tree->boxes[1], region) <= limit;
    while (depth > 0) {
        size_t node = stack[--depth];
        if (node >= tree->first_leaf) {
            if (!place || leaf_has_point_near(tree, node, place, limit)) {
                return node;
            }
            continue;
        }
        const float gaps[2] = {squared_gap(&tree->boxes[2 * node], region),
                               squared_gap(&tree->boxes[2 * node + 1], region)};
        size_t nearer = gaps[1] < gaps[0];
        stack[depth] = 2 * node + 1 - nearer;
        depth += gaps[1 - nearer] <= limit;
        stack[depth] = 2 * node + nearer;
        depth += gaps[nearer] <= limit;
    }
    return 0;
}

void gesso_proximity_mark(const gesso_proximity *tree, const float (*places)[3], size_t count,
                          float radius, uint8_t *marks) {
    box all = EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        grow_box(&all, places[i], places[i]);
    }
    float limit = radius * radius;
    /* The leaf that served one place mostly serves the next. */
    size_t latest = find_leaf(tree, &all, NULL, limit);
    for (size_t i = 0; latest && i < count; i++) {
        const float *p = places[i];
        if (marks[i] || leaf_has_point_near(tree, latest, p, limit)) {
            marks[i] = 1;
            continue;
        }
        size_t leaf = find_leaf(tree, &(box){{p[0], p[1], p[2]}, {p[0], p[1], p[2]}}, p, limit);
        if (leaf) {
            latest = leaf;
            marks[i] = 1;
        }
    }
}
