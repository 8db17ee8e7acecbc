/* The segments are the edges of a graph, whose nodes are the distinct points. Its cycles are taken
 * out twice: first those whose segments all run one way, as in a sound mesh; then, with the loose
 * ends paired by bridges, those that are left, whichever way their segments run. */
#include "geometry/loops.h"

#include "base/sort.h"
#include "geometry/mesh_data.h"

#include <math.h>

enum {
    /* Near points are mostly neighbours along a Z-order curve, and in two dimensions one of three
     * shifted curves always has them in one small cell (Chan, "Closest-point problems simplified on
     * the RAM", 2002). */
    CURVE_SHIFTS = 3,
    CURVE_NEIGHBOURS = 4,
    CURVE_BITS = 16
};

/* A gap is small beside a loop's mean radius, 2 * area / perimeter. The space between two sheets is
 * about as wide as that, so a share below 1 leaves it open. */
static const double WIDEST_GAP_IN_RADII = 0.75;
static const double MOST_GAPS_IN_PERIMETER = 0.2;

/* Segment i has the ends 2 * i and 2 * i + 1, so `end ^ 1` is the other one. */
typedef struct gesso_loop_end {
    uint32_t node;
    uint32_t next; /* the next end at the same node */
    bool is_walked, is_taken;
} segment_end;

typedef struct gesso_loop_node {
    uint32_t first_end;
    uint32_t depth; /* on the path, or GESSO_NO_INDEX */
    bool is_loose;  /* an odd number of segments is left here */
} graph_node;

typedef struct gesso_loop_gap {
    uint32_t nodes[2];
} gap;

static gesso_point point_at(const gesso_loops *found, uint32_t end) {
    return found->order.distinct.items[found->ends.items[end].node];
}

static double distance(gesso_point a, gesso_point b) {
    double x = (double)a.x - b.x;
    double y = (double)a.y - b.y;
    return sqrt(x * x + y * y);
}

/* `path` holds the end by which the cycle leaves each of its nodes. */
static void take_cycle(gesso_loops *found, const uint32_t *path, uint32_t count) {
    size_t first_bridge = found->order.ranks.count;
    gesso_point origin = point_at(found, path[0]);
    double area = 0;
    double perimeter = 0;
    double forwards = 0;
    double bridged = 0;
    double widest_gap = 0;
    for (uint32_t i = 0; i < count; i++) {
        found->ends.items[path[i]].is_taken = found->ends.items[path[i] ^ 1].is_taken = true;
        gesso_point from = point_at(found, path[i]);
        gesso_point to = point_at(found, path[i] ^ 1);
        area += ((double)from.x + to.x - 2.0 * origin.x) * ((double)to.y - from.y) / 2;
        double length = distance(from, to);
        perimeter += length;
        if (path[i] >= first_bridge) {
            bridged += length;
            widest_gap = fmax(widest_gap, length);
        } else {
            forwards += path[i] % 2 ? -length : length;
        }
    }
    if (count < 3 || bridged > MOST_GAPS_IN_PERIMETER * perimeter ||
        widest_gap > WIDEST_GAP_IN_RADII * 2 * fabs(area) / perimeter) {
        return;
    }
    found->loops.items[found->loops.count++] =
        (gesso_loop){(uint32_t)found->corners.count, count, forwards < 0 ? -area : area};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = forwards < 0 ? path[count - 1 - i] ^ 1 : path[i];
        found->corners.items[found->corners.count++] = point_at(found, end);
        found->segments.items[found->segments.count++] =
            end < first_bridge ? end / 2 : GESSO_NO_INDEX;
    }
}

/* Marks a segment at `node` as walked, and gives its end there, if any is left. */
static uint32_t leave(segment_end *ends, graph_node *node) {
    while (node->first_end != GESSO_NO_INDEX && ends[node->first_end].is_walked) {
        node->first_end = ends[node->first_end].next;
    }
    if (node->first_end != GESSO_NO_INDEX) {
        ends[node->first_end].is_walked = ends[node->first_end ^ 1].is_walked = true;
    }
    return node->first_end;
}

/* A depth-first search, which takes out a cycle whenever it meets its own path. */
static void walk_from(gesso_loops *found, uint32_t start) {
    segment_end *ends = found->ends.items;
    graph_node *nodes = found->nodes.items;
    uint32_t *path = found->path.items;
    graph_node *node = &nodes[start];
    node->depth = 0;
    for (;;) {
        uint32_t depth = node->depth;
        path[depth] = leave(ends, node);
        if (path[depth] == GESSO_NO_INDEX) {
            node->depth = GESSO_NO_INDEX;
            if (depth == 0) {
                return;
            }
            node = &nodes[ends[path[depth - 1]].node];
            continue;
        }
        node = &nodes[ends[path[depth] ^ 1].node];
        if (node->depth == GESSO_NO_INDEX) {
            node->depth = depth + 1;
            continue;
        }
        take_cycle(found, path + node->depth, depth + 1 - node->depth);
        for (; depth > node->depth; depth--) {
            nodes[ends[path[depth]].node].depth = GESSO_NO_INDEX;
        }
    }
}

static bool take_cycles(gesso_loops *found, bool is_directed, gesso_error *error) {
    size_t segment_count = found->ends.count / 2;
    if (!GESSO_RESERVE(found->path, segment_count + 1, error) ||
        !GESSO_RESERVE(found->loops, segment_count / 3, error) ||
        !GESSO_RESERVE(found->corners, segment_count, error) ||
        !GESSO_RESERVE(found->segments, segment_count, error)) {
        return false;
    }
    graph_node *nodes = found->nodes.items;
    for (size_t i = 0; i < found->nodes.count; i++) {
        nodes[i] = (graph_node){GESSO_NO_INDEX, GESSO_NO_INDEX, false};
    }
    for (uint32_t i = 0; i < found->ends.count; i += is_directed ? 2 : 1) {
        segment_end *end = &found->ends.items[i];
        end->is_walked = end->is_taken;
        end->next = nodes[end->node].first_end;
        nodes[end->node].first_end = i;
    }
    for (uint32_t i = 0; i < found->nodes.count; i++) {
        walk_from(found, i);
    }
    return true;
}

static bool list_loose_nodes(gesso_loops *found, gesso_error *error) {
    for (size_t i = 0; i < found->ends.count; i++) {
        found->nodes.items[found->ends.items[i].node].is_loose ^= !found->ends.items[i].is_taken;
    }
    found->loose_nodes.count = 0;
    for (uint32_t i = 0; i < found->nodes.count; i++) {
        if (found->nodes.items[i].is_loose && !GESSO_APPEND(found->loose_nodes, i, error)) {
            return false;
        }
    }
    return true;
}

/* Of a point whose coordinates are from 0 to below 1. */
static uint32_t z_order(double x, double y) {
    uint32_t column = (uint32_t)(x * (1 << CURVE_BITS));
    uint32_t row = (uint32_t)(y * (1 << CURVE_BITS));
    uint32_t key = 0;
    for (int bit = 0; bit < CURVE_BITS; bit++) {
        key |= (column >> bit & 1) << 2 * bit | (row >> bit & 1) << (2 * bit + 1);
    }
    return key;
}

/* Lists pairs of loose nodes that may be near each other. */
static void list_gaps(gesso_loops *found) {
    const gesso_point *points = found->order.distinct.items;
    const uint32_t *loose = found->loose_nodes.items;
    size_t count = found->loose_nodes.count;
    gesso_point least = points[loose[0]];
    double extent = 0;
    for (size_t i = 0; i < count; i++) {
        /* With fminf() and fmax() here, GCC 12 for aarch64 crashes. */
        double across = 2 * distance(points[loose[i]], points[loose[0]]);
        least.x = GESSO_MIN(least.x, points[loose[i]].x);
        extent = GESSO_MAX(extent, across);
    }
    /* The points fill a third of the curve's square, and are shifted by thirds. */
    double scale = 0.999 / CURVE_SHIFTS / extent;
    uint64_t *entries = found->entries.items;
    found->gaps.count = 0;
    for (int shift = 0; shift < CURVE_SHIFTS; shift++) {
        double offset = (double)shift / CURVE_SHIFTS;
        for (size_t i = 0; i < count; i++) {
            gesso_point point = points[loose[i]];
            entries[i] = gesso_sort_entry(z_order(((double)point.x - least.x) * scale + offset,
                                                  ((double)point.y - least.y) * scale + offset),
                                          loose[i]);
        }
        gesso_radix_sort(entries, entries + count, count);
        for (size_t i = 0; i < count; i++) {
            for (size_t j = i + 1; j < count && j <= i + CURVE_NEIGHBOURS; j++) {
                found->gaps.items[found->gaps.count++] =
                    (gap){{(uint32_t)entries[i], (uint32_t)entries[j]}};
            }
        }
    }
}

/* Pairs the loose nodes, the nearest first. take_cycle() judges whether a gap is too wide. */
static bool add_bridges(gesso_loops *found, gesso_error *error) {
    size_t most_gaps = found->loose_nodes.count * CURVE_SHIFTS * CURVE_NEIGHBOURS;
    if (most_gaps == 0) {
        return true;
    }
    if (!GESSO_RESERVE(found->gaps, most_gaps, error) ||
        !GESSO_RESERVE(found->entries, 2 * most_gaps, error) ||
        !GESSO_RESERVE(found->ends, found->ends.count + found->loose_nodes.count, error)) {
        return false;
    }
    list_gaps(found);
    const gesso_point *points = found->order.distinct.items;
    uint64_t *entries = found->entries.items;
    for (size_t i = 0; i < found->gaps.count; i++) {
        const uint32_t *pair = found->gaps.items[i].nodes;
        float width = (float)distance(points[pair[0]], points[pair[1]]);
        entries[i] = gesso_sort_entry(~gesso_descending_key(width), i);
    }
    gesso_radix_sort(entries, entries + most_gaps, found->gaps.count);
    graph_node *nodes = found->nodes.items;
    for (size_t i = 0; i < found->gaps.count; i++) {
        const uint32_t *pair = found->gaps.items[(uint32_t)entries[i]].nodes;
        if (nodes[pair[0]].is_loose && nodes[pair[1]].is_loose) {
            nodes[pair[0]].is_loose = nodes[pair[1]].is_loose = false;
            found->ends.items[found->ends.count++] = (segment_end){.node = pair[0]};
            found->ends.items[found->ends.count++] = (segment_end){.node = pair[1]};
        }
    }
    return true;
}

bool gesso_find_loops(const gesso_point *ends, size_t segment_count, gesso_loops *loops,
                      gesso_error *error) {
    loops->loops.count = loops->corners.count = loops->segments.count = 0;
    if (!gesso_order_points(ends, 2 * segment_count, &loops->order, error) ||
        !GESSO_RESERVE(loops->ends, 2 * segment_count, error) ||
        !GESSO_RESERVE(loops->nodes, loops->order.distinct.count, error)) {
        return false;
    }
    loops->nodes.count = loops->order.distinct.count;
    loops->ends.count = 2 * segment_count;
    for (size_t i = 0; i < loops->ends.count; i++) {
        loops->ends.items[i] = (segment_end){.node = loops->order.ranks.items[i]};
    }
    return take_cycles(loops, true, error) && list_loose_nodes(loops, error) &&
           add_bridges(loops, error) && take_cycles(loops, false, error);
}

void gesso_loops_release(gesso_loops *loops) {
    free(loops->loops.items);
    free(loops->corners.items);
    free(loops->segments.items);
    gesso_point_order_release(&loops->order);
    free(loops->ends.items);
    free(loops->nodes.items);
    free(loops->path.items);
    free(loops->loose_nodes.items);
    free(loops->gaps.items);
    free(loops->entries.items);
}
