/* The tree is implicit: the middle node of a range parts the rest of it along that node's axis. */
#include "spatial/sphere_tree.h"

#include "base/memory.h"
#include "spatial/box.h"

#include <cglm/cglm.h>

enum {
    LEAF_NODES = 8,
    MOST_BORDER_STEPS = 3
};

typedef struct gesso_sphere_node {
    float center[3], radius;
    uint32_t sphere, axis;
} node;

typedef struct search {
    const float *point;
    float largest_radius, distance;
    uint32_t sphere;
} search;

static uint32_t widest_axis(const node *nodes, size_t count) {
    gesso_box box = GESSO_EMPTY_BOX;
    for (size_t i = 0; i < count; i += 1 + count / 32) {
        gesso_box_grow(&box, nodes[i].center, nodes[i].center);
    }
    vec3 sides;
    glm_vec3_sub(box.max, box.min, sides);
    return sides[2] > glm_max(sides[0], sides[1]) ? 2 : sides[1] > sides[0];
}

/* Hoare's quickselect. */
static void place_median(node *nodes, size_t count, uint32_t axis) {
    ptrdiff_t middle = (ptrdiff_t)count / 2;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        float pivot = nodes[middle].center[axis];
        ptrdiff_t up = low, down = high;
        while (up <= down) {
            while (nodes[up].center[axis] < pivot) {
                up++;
            }
            while (pivot < nodes[down].center[axis]) {
                down--;
            }
            if (up <= down) {
                node swapped = nodes[up];
                nodes[up++] = nodes[down];
                nodes[down--] = swapped;
            }
        }
        low = down < middle ? up : low;
        high = middle < up ? down : high;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void arrange(node *nodes, size_t count) {
    if (count > LEAF_NODES) {
        uint32_t axis = widest_axis(nodes, count);
        place_median(nodes, count, axis);
        nodes[count / 2].axis = axis;
        arrange(nodes, count / 2);
        arrange(nodes + count / 2 + 1, count - count / 2 - 1);
    }
}

bool gesso_sphere_tree_build(gesso_sphere_tree *tree, gesso_error *error) {
    if (tree->nodes) {
        return true;
    }
    if (!(tree->nodes = gesso_allocate(tree->count, sizeof(node), error))) {
        return false;
    }
    for (uint32_t i = 0; i < tree->count; i++) {
        const float *at = tree->centers[i];
        tree->nodes[i] =
            (node){{at[0], at[1], at[2]}, tree->radii ? tree->radii[i] : 0, .sphere = i};
        tree->largest_radius = glm_max(tree->largest_radius, tree->nodes[i].radius);
    }
    arrange(tree->nodes, tree->count);
    return true;
}

static inline void try_node(search *best, const node *tried) {
    float distance = sqrtf(gesso_squared_distance(tried->center, best->point)) - tried->radius;
    if (distance <= best->distance && (distance < best->distance || tried->sphere > best->sphere)) {
        best->distance = distance;
        best->sphere = tried->sphere;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static void descend(search *best, const node *nodes, size_t count) {
    while (count > LEAF_NODES) {
        const node *middle = nodes + count / 2;
        const node *halves[2] = {nodes, middle + 1};
        const size_t counts[2] = {count / 2, count - count / 2 - 1};
        float offset = best->point[middle->axis] - middle->center[middle->axis];
        int side = offset > 0;
        if (fabsf(offset) - best->largest_radius <= best->distance) {
            descend(best, halves[side], counts[side]);
            if (fabsf(offset) - best->largest_radius > best->distance) {
                return;
            }
            try_node(best, middle);
            side = !side;
        }
        nodes = halves[side];
        count = counts[side];
    }
    for (size_t i = 0; i < count; i++) {
        try_node(best, &nodes[i]);
    }
}

uint32_t gesso_nearest_sphere(const gesso_sphere_tree *tree, const float point[3], uint32_t guess) {
    search best = {point, tree->largest_radius, gesso_tree_distance(tree, guess, point), guess};
    if (best.distance >= tree->reach) {
        best.distance = tree->reach;
        best.sphere = GESSO_NO_SPHERE;
    }
    descend(&best, tree->nodes, tree->count);
    return best.sphere;
}

/* By how much a point's own sphere is nearer than the other. */
static float lead_of(const gesso_sphere_tree *tree, const gesso_claimed_point *point,
                     uint32_t other) {
    return glm_max(gesso_tree_distance(tree, other, point->position) -
                       gesso_tree_distance(tree, point->sphere, point->position),
                   FLT_MIN);
}

/* By false position. Where a third sphere is nearer at the estimate, that becomes one end. */
float gesso_find_border(const gesso_sphere_tree *tree, gesso_claimed_point from,
                        gesso_claimed_point to) {
    gesso_claimed_point ends[2] = {from, to};
    float shares[2] = {0, 1};
    for (int step = 1;; step++) {
        float first = lead_of(tree, &ends[0], ends[1].sphere);
        float second = lead_of(tree, &ends[1], ends[0].sphere);
        float share = glm_lerp(shares[0], shares[1], first / (first + second));
        if (!tree->nodes || step == MOST_BORDER_STEPS) {
            return share;
        }
        gesso_claimed_point found;
        glm_vec3_lerp(from.position, to.position, share, found.position);
        found.sphere = gesso_nearest_sphere(tree, found.position, ends[0].sphere);
        if (found.sphere == ends[0].sphere || found.sphere == ends[1].sphere) {
            return share;
        }
        bool is_beyond = found.sphere == GESSO_NO_SPHERE || from.sphere == GESSO_NO_SPHERE
                             ? found.sphere != from.sphere
                             : tree->keys[found.sphere] != tree->keys[from.sphere];
        ends[is_beyond] = found;
        shares[is_beyond] = share;
    }
}
