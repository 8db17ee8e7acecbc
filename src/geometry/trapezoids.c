/* A line sweeps upwards, and keeps the edges that it meets in order from left to right (Bentley and
 * Ottmann, 1979). The span between two neighbours ends as a trapezoid when either changes.
 *
 * Winding numbers follow from the order alone, and neighbours that are found in the wrong order
 * are swapped, so rounding can misplace a sliver but cannot spoil the rest. */
#include "geometry/trapezoids.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    /* Of the skip list. Each has a quarter of the slots of the one below. */
    LEVELS = 10,
    /* The slot that stands before the first and after the last. */
    HEAD = 0,
    /* Sound meshes have few crossings; n long edges could have n * n. */
    FREE_CROSSINGS = 1 << 22,
    CROSSINGS_PER_CORNER = 16
};

/* As a share of the largest x: far above the rounding of doubles, and below that of floats. */
static const double ORDER_TOLERANCE = 1e-10;

/* No two have the same y, so no edge is level. An edge has the index of the vertex it leaves. */
typedef struct gesso_sweep_vertex {
    double x, y;
    uint32_t loop;
    uint32_t slot; /* of its edge, while the line meets that */
} vertex;

typedef struct edge {
    uint32_t index, low, high;
} edge;

/* A place in the order: an edge, and the span to its right. */
typedef struct gesso_sweep_slot {
    edge edge;
    int winding;
    uint32_t region;
    uint32_t version; /* of the crossing that is expected with the next slot */
    double span_bottom;
    uint32_t levels, next[LEVELS], previous[LEVELS];
} slot;

/* Spans that no edge parts, as a union-find forest. */
typedef struct gesso_sweep_region {
    uint32_t parent, owner;
    double owner_area;
} region;

typedef struct gesso_sweep_crossing {
    double y;
    uint32_t slot, version;
} crossing;

typedef struct sweep {
    const gesso_loop *loops;
    gesso_trapezoids *found;
    vertex *vertices;
    slot *slots;
    double y, tolerance;
    size_t crossings_left;
    bool has_failed;
    gesso_error *error;
} sweep;

/* Unlike nextafter(), it gives no subnormal number, which a host may have set to count as zero. */
static double just_above(double y) {
    return y + fmax(fabs(y), FLT_MIN) * DBL_EPSILON;
}

static double x_at(const sweep *line, edge on, double y) {
    const vertex *low = &line->vertices[on.low];
    const vertex *high = &line->vertices[on.high];
    double share = (y - low->y) / (high->y - low->y);
    return low->x * (1 - share) + high->x * share;
}

/* What crossing the edge from left to right adds to the winding number. */
static int winding_step(edge crossed) {
    return crossed.index == crossed.high ? 1 : -1;
}

static uint32_t add_region(sweep *line) {
    uint32_t index = (uint32_t)line->found->regions.count;
    line->has_failed |=
        !GESSO_APPEND(line->found->regions, ((region){index, 0, INFINITY}), line->error);
    return line->has_failed ? 0 : index;
}

static region *find_root(const sweep *line, uint32_t index) {
    region *regions = line->found->regions.items;
    while (regions[index].parent != index) {
        index = regions[index].parent = regions[regions[index].parent].parent;
    }
    return &regions[index];
}

static void offer_owner(region *root, uint32_t loop, double area) {
    if (area < root->owner_area) {
        root->owner = loop;
        root->owner_area = area;
    }
}

/* `side` is 1 for the span's left edge, and -1 for its right. The rim of a hole, or of a solid that
 * lies beside the span, owns it only if no other loop does. */
static void offer_edge(const sweep *line, const slot *span, edge border, int side) {
    uint32_t loop = line->vertices[border.index].loop;
    double area = line->loops[loop].area;
    bool goes_round = area * winding_step(border) * side > 0 && area * span->winding > 0;
    offer_owner(find_root(line, span->region), loop, goes_round ? fabs(area) : DBL_MAX);
}

static void end_span(sweep *line, uint32_t index) {
    slot *span = &line->slots[index];
    const double heights[2] = {span->span_bottom, line->y};
    span->span_bottom = line->y;
    if (span->winding == 0 || (float)heights[0] == (float)heights[1]) {
        return;
    }
    const edge borders[2] = {span->edge, line->slots[span->next[0]].edge};
    offer_edge(line, span, borders[0], 1);
    offer_edge(line, span, borders[1], -1);
    for (int i = 0; i < 4; i++) {
        gesso_point corner = {(float)x_at(line, borders[i % 2], heights[i / 2]),
                              (float)heights[i / 2]};
        line->has_failed |= !GESSO_APPEND(line->found->corners, corner, line->error);
    }
    line->has_failed |= !GESSO_APPEND(line->found->owners, span->region, line->error);
}

/* The crossings are a binary heap, with the lowest first. */
static void push_crossing(sweep *line, crossing added) {
    if (!GESSO_APPEND(line->found->crossings, added, line->error)) {
        line->has_failed = true;
        return;
    }
    crossing *heap = line->found->crossings.items;
    size_t at = line->found->crossings.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].y > added.y; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
}

static crossing pop_crossing(sweep *line) {
    crossing *heap = line->found->crossings.items;
    crossing lowest = heap[0];
    size_t count = --line->found->crossings.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].y < heap[child].y;
        if (heap[child].y >= heap[count].y) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return lowest;
}

static double lower_top(const sweep *line, edge a, edge b) {
    return fmin(line->vertices[a.high].y, line->vertices[b.high].y);
}

/* Works out anew whether the slot's edge will cross the next one. */
static void expect_crossing(sweep *line, uint32_t index) {
    slot *left = &line->slots[index];
    left->version++;
    if (index == HEAD || left->next[0] == HEAD) {
        return;
    }
    edge right = line->slots[left->next[0]].edge;
    double top = lower_top(line, left->edge, right);
    double width = x_at(line, right, line->y) - x_at(line, left->edge, line->y);
    double top_width = x_at(line, right, top) - x_at(line, left->edge, top);
    if (width < -line->tolerance) {
        push_crossing(line, (crossing){line->y, index, left->version});
    } else if (top_width < -line->tolerance) {
        /* Rounded upwards, or a nearly level edge would still be in the old order there. */
        double y = line->y + (top - line->y) * fmax(width, 0) / (width - top_width);
        push_crossing(line, (crossing){fmin(just_above(y), top), index, left->version});
    }
}

static void put_edge(sweep *line, uint32_t index, edge placed) {
    slot *place = &line->slots[index];
    place->edge = placed;
    place->winding = line->slots[place->previous[0]].winding + winding_step(placed);
    line->vertices[placed.index].slot = index;
}

/* Both take the two slots of a pair of neighbours, or one slot twice. */
static void end_spans_around(sweep *line, uint32_t left, uint32_t right) {
    end_span(line, line->slots[left].previous[0]);
    end_span(line, left);
    end_span(line, right);
}

static void expect_crossings_around(sweep *line, uint32_t left, uint32_t right) {
    expect_crossing(line, line->slots[left].previous[0]);
    expect_crossing(line, left);
    if (right != left) {
        expect_crossing(line, right);
    }
}

static void swap_with_next(sweep *line, uint32_t left) {
    if (line->crossings_left-- == 0) {
        line->has_failed = !gesso_fail(line->error, "the mesh passes through itself too often");
    }
    uint32_t right = line->slots[left].next[0];
    end_spans_around(line, left, right);
    edge first = line->slots[left].edge;
    put_edge(line, left, line->slots[right].edge);
    put_edge(line, right, first);
    line->slots[left].region = add_region(line);
    expect_crossings_around(line, left, right);
}

static void advance_to(sweep *line, double y) {
    while (!line->has_failed && line->found->crossings.count > 0 &&
           line->found->crossings.items[0].y <= y) {
        crossing next = pop_crossing(line);
        if (next.version == line->slots[next.slot].version) {
            line->y = next.y;
            swap_with_next(line, next.slot);
        }
    }
    line->y = y;
}

/* `before` holds the slot to its left on each level, and then holds those for the next. */
static uint32_t insert_slot(sweep *line, uint32_t before[LEVELS], edge placed, uint32_t in_region) {
    uint32_t index = (uint32_t)line->found->slots.count++;
    uint32_t hash = index * 0x9e3779b9U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    uint32_t levels = 1 + (uint32_t)__builtin_clz(hash | 1) / 2;
    slot *added = &line->slots[index];
    *added = (slot){.region = in_region, .span_bottom = line->y};
    added->levels = GESSO_MIN(levels, LEVELS);
    for (uint32_t level = 0; level < added->levels; level++) {
        added->previous[level] = before[level];
        added->next[level] = line->slots[before[level]].next[level];
        line->slots[before[level]].next[level] = index;
        line->slots[added->next[level]].previous[level] = index;
        before[level] = index;
    }
    put_edge(line, index, placed);
    return index;
}

static void remove_slot(sweep *line, uint32_t index) {
    slot *removed = &line->slots[index];
    removed->version++;
    for (uint32_t level = 0; level < removed->levels; level++) {
        line->slots[removed->previous[level]].next[level] = removed->next[level];
        line->slots[removed->next[level]].previous[level] = removed->previous[level];
    }
}

static void start_edges(sweep *line, edge a, edge b) {
    if (!GESSO_RESERVE(line->found->slots, line->found->slots.count + 2, line->error)) {
        line->has_failed = true;
        return;
    }
    slot *slots = line->slots = line->found->slots.items;
    uint32_t before[LEVELS];
    uint32_t at = HEAD;
    for (int level = LEVELS - 1; level >= 0; level--) {
        while (slots[at].next[level] != HEAD &&
               x_at(line, slots[slots[at].next[level]].edge, line->y) <= line->vertices[a.low].x) {
            at = slots[at].next[level];
        }
        before[level] = at;
    }
    end_span(line, at);
    double top = lower_top(line, a, b);
    bool a_is_left = x_at(line, a, top) < x_at(line, b, top);
    uint32_t left = insert_slot(line, before, a_is_left ? a : b, add_region(line));
    uint32_t right = insert_slot(line, before, a_is_left ? b : a, slots[at].region);
    expect_crossings_around(line, left, right);
}

static void continue_edge(sweep *line, edge ended, edge started) {
    uint32_t index = line->vertices[ended.index].slot;
    end_spans_around(line, index, index);
    put_edge(line, index, started);
    expect_crossings_around(line, index, index);
}

static void end_edges(sweep *line, edge a, edge b) {
    slot *slots = line->slots;
    uint32_t left = line->vertices[a.index].slot;
    uint32_t right = line->vertices[b.index].slot;
    /* Other edges that pass through the vertex may stand between the two, in either order. */
    uint32_t after_a = left;
    for (uint32_t after_b = right; after_a != right && after_a != HEAD && after_b != left;) {
        after_a = slots[after_a].next[0];
        after_b = after_b == HEAD ? HEAD : slots[after_b].next[0];
    }
    if (after_a != right) {
        left = right;
        right = line->vertices[a.index].slot;
    }
    for (; slots[left].next[0] != right; left = slots[left].next[0]) {
        swap_with_next(line, left);
    }
    end_spans_around(line, left, right);
    uint32_t outside = slots[left].previous[0];
    region *kept = find_root(line, slots[outside].region);
    region *joined = find_root(line, slots[right].region);
    joined->parent = kept->parent;
    offer_owner(kept, joined->owner, joined->owner_area);
    remove_slot(line, left);
    remove_slot(line, right);
    expect_crossing(line, outside);
}

static void pass_vertex(sweep *line, uint32_t index) {
    const vertex *vertices = line->vertices;
    const gesso_loop *loop = &line->loops[vertices[index].loop];
    uint32_t last = loop->first + loop->count - 1;
    uint32_t previous = index == loop->first ? last : index - 1;
    uint32_t next = index == last ? loop->first : index + 1;
    bool previous_is_above = vertices[previous].y > line->y;
    bool next_is_above = vertices[next].y > line->y;
    edge in =
        previous_is_above ? (edge){previous, index, previous} : (edge){previous, previous, index};
    edge out = next_is_above ? (edge){index, index, next} : (edge){index, next, index};
    if (previous_is_above && next_is_above) {
        start_edges(line, in, out);
    } else if (previous_is_above || next_is_above) {
        continue_edge(line, next_is_above ? in : out, next_is_above ? out : in);
    } else {
        end_edges(line, in, out);
    }
}

/* Vertices of one height are raised above each other by the least step of a double. */
static void place_vertices(sweep *line, const gesso_loops *loops) {
    for (uint32_t i = 0; i < loops->loops.count; i++) {
        for (uint32_t j = 0; j < line->loops[i].count; j++) {
            line->vertices[line->loops[i].first + j].loop = i;
        }
    }
    double y = -DBL_MAX;
    for (size_t i = 0; i < loops->corners.count; i++) {
        uint32_t index = line->found->order.indices.items[i];
        gesso_point corner = loops->corners.items[index];
        y = corner.y > y ? corner.y : just_above(y);
        line->vertices[index].x = corner.x;
        line->vertices[index].y = y;
        line->tolerance = fmax(line->tolerance, ORDER_TOLERANCE * fabsf(corner.x));
    }
}

bool gesso_find_trapezoids(const gesso_loops *loops, gesso_trapezoids *trapezoids,
                           gesso_error *error) {
    size_t count = loops->corners.count;
    trapezoids->corners.count = trapezoids->owners.count = 0;
    trapezoids->slots.count = trapezoids->regions.count = trapezoids->crossings.count = 0;
    if (!gesso_order_points(loops->corners.items, count, &trapezoids->order, error) ||
        !GESSO_RESERVE(trapezoids->vertices, count, error) ||
        !GESSO_APPEND(trapezoids->slots, (slot){0}, error)) {
        return false;
    }
    sweep line = {loops->loops.items,
                  trapezoids,
                  trapezoids->vertices.items,
                  trapezoids->slots.items,
                  .crossings_left = FREE_CROSSINGS + CROSSINGS_PER_CORNER * count,
                  .error = error};
    add_region(&line);
    place_vertices(&line, loops);
    for (size_t i = 0; i < count && !line.has_failed; i++) {
        uint32_t index = trapezoids->order.indices.items[i];
        advance_to(&line, line.vertices[index].y);
        pass_vertex(&line, index);
    }
    /* Until now each trapezoid has held its region. */
    for (size_t i = 0; i < trapezoids->owners.count; i++) {
        trapezoids->owners.items[i] = find_root(&line, trapezoids->owners.items[i])->owner;
    }
    return !line.has_failed;
}

void gesso_trapezoids_release(gesso_trapezoids *trapezoids) {
    free(trapezoids->corners.items);
    free(trapezoids->owners.items);
    gesso_point_order_release(&trapezoids->order);
    free(trapezoids->vertices.items);
    free(trapezoids->slots.items);
    free(trapezoids->regions.items);
    free(trapezoids->crossings.items);
}
