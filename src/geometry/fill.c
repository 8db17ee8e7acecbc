/* Each hole is joined to the loop round it by a doubled edge, as in D. Eberly, "Triangulation by
 * Ear Clipping" (2002). That leaves simple polygons. */
#include "geometry/fill.h"

#include "geometry/mesh_data.h"
#include "geometry/triangulate.h"

#include <stdlib.h>

typedef struct node {
    gesso_point at;
    uint32_t corner, previous, next;
    bool is_filled;
} node;

typedef struct rings {
    node *nodes;
    uint32_t count;
} rings;

typedef struct hole {
    float x;
    uint32_t rightmost;
} hole;

/* Positive if the way from a through b to c bends to the left. */
static double turn(gesso_point a, gesso_point b, gesso_point c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* Whether the point lies in the angle that is to be filled at a node. */
static bool opens_to(const node *nodes, const node *corner, gesso_point point) {
    gesso_point before = nodes[corner->previous].at, after = nodes[corner->next].at;
    bool is_left_of_first = turn(before, corner->at, point) >= 0;
    bool is_left_of_second = turn(corner->at, after, point) >= 0;
    return turn(before, corner->at, after) > 0 ? is_left_of_first && is_left_of_second
                                               : is_left_of_first || is_left_of_second;
}

/* The first node of the nearest rising edge to the right of a point, or GESSO_NO_INDEX. */
static uint32_t find_edge(rings all, gesso_point from) {
    uint32_t found = GESSO_NO_INDEX;
    double nearest = INFINITY;
    for (uint32_t i = 0; i < all.count; i++) {
        gesso_point low = all.nodes[i].at, high = all.nodes[all.nodes[i].next].at;
        if (low.y <= from.y && from.y <= high.y && low.y < high.y) {
            double distance = turn(low, high, from) / ((double)high.y - low.y);
            found = distance > 0 && distance < nearest ? i : found;
            nearest = found == i ? distance : nearest;
        }
    }
    return found;
}

/* A node that can be seen from the point: the edge's right end, unless others are in the way. */
static uint32_t find_landing(rings all, gesso_point from, uint32_t edge) {
    const node *low = &all.nodes[edge], *high = &all.nodes[low->next];
    uint32_t found = low->at.x > high->at.x ? edge : low->next;
    double side = found == edge ? -1 : 1;
    gesso_point end = all.nodes[found].at;
    double least_slope = INFINITY;
    for (uint32_t i = 0; i < all.count; i++) {
        gesso_point at = all.nodes[i].at;
        double slope = side * ((double)at.y - from.y) / ((double)at.x - from.x);
        if (at.x > from.x && slope >= 0 && side * turn(from, end, at) <= 0 &&
            turn(low->at, high->at, at) >= 0 && opens_to(all.nodes, &all.nodes[i], from) &&
            (slope < least_slope || (slope == least_slope && at.x < all.nodes[found].at.x))) {
            found = i;
            least_slope = slope;
        }
    }
    return found;
}

static void follow(node *nodes, uint32_t first, uint32_t second) {
    nodes[first].next = second;
    nodes[second].previous = first;
}

static void join_hole(rings *all, uint32_t start) {
    node *nodes = all->nodes;
    uint32_t edge = find_edge(*all, nodes[start].at);
    if (edge == GESSO_NO_INDEX) {
        return;
    }
    uint32_t landing = find_landing(*all, nodes[start].at, edge);
    uint32_t start_again = all->count++, landing_again = all->count++;
    nodes[start_again] = nodes[start];
    nodes[landing_again] = nodes[landing];
    follow(nodes, nodes[start].previous, start_again);
    follow(nodes, start_again, landing_again);
    follow(nodes, landing_again, nodes[landing].next);
    follow(nodes, landing, start);
}

static int compare_holes(const void *a, const void *b) {
    const hole *one = a, *other = b;
    return one->x != other->x
               ? (one->x < other->x) - (one->x > other->x)
               : (one->rightmost > other->rightmost) - (one->rightmost < other->rightmost);
}

/* From right to left, so that what a hole is joined to is already part of the outline. */
static void join_holes(const gesso_loops *loops, rings *all, hole *holes) {
    size_t hole_count = 0;
    for (size_t i = 0; i < loops->loops.count; i++) {
        const gesso_loop *loop = &loops->loops.items[i];
        holes[hole_count].x = -INFINITY;
        for (uint32_t k = 0; k < loop->count; k++) {
            uint32_t at = loop->first + k;
            all->nodes[at] = (node){loops->corners.items[at], at,
                                    loop->first + (k + loop->count - 1) % loop->count,
                                    .next = loop->first + (k + 1) % loop->count};
            if (all->nodes[at].at.x > holes[hole_count].x) {
                holes[hole_count] = (hole){all->nodes[at].at.x, at};
            }
        }
        hole_count += loop->area < 0;
    }
    qsort(holes, hole_count, sizeof *holes, compare_holes);
    for (size_t i = 0; i < hole_count; i++) {
        join_hole(all, holes[i].rightmost);
    }
}

static bool fill_ring(node *nodes, uint32_t start, const gesso_vector *points, uint32_t *corners,
                      gesso_fill *fill, gesso_error *error) {
    size_t count = 0;
    for (node *at = &nodes[start]; !at->is_filled; at = &nodes[at->next]) {
        at->is_filled = true;
        corners[count++] = at->corner;
    }
    if (count < 3) {
        return true;
    }
    uint32_t(*made)[3] = fill->triangles + fill->count;
    if (!gesso_triangulate(points, corners, count, made, error)) {
        return false;
    }
    for (size_t i = 0; i < 3 * (count - 2); i++) {
        made[i / 3][i % 3] = corners[made[i / 3][i % 3]];
    }
    fill->count += count - 2;
    return true;
}

bool gesso_fill_loops(const gesso_loops *loops, gesso_fill *fill, gesso_error *error) {
    size_t most = loops->corners.count + 2 * loops->loops.count;
    rings all = {gesso_allocate(most, sizeof(node), error), (uint32_t)loops->corners.count};
    hole *holes = gesso_allocate(loops->loops.count, sizeof *holes, error);
    gesso_vector *points = gesso_allocate(loops->corners.count, sizeof *points, error);
    uint32_t *corners = gesso_allocate(most, sizeof *corners, error);
    *fill = (gesso_fill){0, gesso_allocate(most, sizeof *fill->triangles, error)};
    bool ok = all.nodes && holes && points && corners && fill->triangles;
    for (size_t i = 0; ok && i < loops->corners.count; i++) {
        points[i] = (gesso_vector){loops->corners.items[i].x, loops->corners.items[i].y, 0};
    }
    if (ok) {
        join_holes(loops, &all, holes);
    }
    for (uint32_t i = 0; ok && i < all.count; i++) {
        ok = fill_ring(all.nodes, i, points, corners, fill, error);
    }
    free(all.nodes);
    free(holes);
    free(points);
    free(corners);
    return ok;
}
