/* The curve is that of C. Hamilton, "Compact Hilbert Indices" (2006). Unlike Morton order it never
 * jumps, so a run of points has tight bounds. Keys are sorted by radix, high digits first. */
#include "spatial/order.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "spatial/box.h"

#include <stdlib.h>
#include <string.h>

enum {
    AXIS_BITS = 10,
    STATES = 24, /* 8 entry corners times 3 directions */
    TOP_SHIFT = 64 - GESSO_DIGIT_BITS,
    UNSORTED = 8,          /* so few neighbours mostly end in one cluster, in whatever order */
    FEW = 24,              /* insertion sort is quicker below this */
    LEAST_SHARE = 1 << 15, /* points that repay a thread */
    MOST_SHARES = 32
};

/* For a state and two bits of each axis: the next state, times 64, plus six bits of key. */
typedef struct curve {
    uint16_t steps[STATES * 64];
} curve;

/* An entry is a key in its high half and an index in its low half. */
typedef struct sorter {
    const curve *curve;
    const float (*points)[3];
    uint64_t *entries, *spare;
    size_t count;
    float low[3], scale;
    size_t starts[GESSO_DIGITS + 1];
} sorter;

/* The split by the highest digit, which threads do in shares of the points. */
typedef struct first_split {
    sorter all;
    uint32_t *indices;
    size_t share_count;
    gesso_box boxes[MOST_SHARES];
    uint32_t places[MOST_SHARES][GESSO_DIGITS]; /* how many, and then where the next goes */
} first_split;

static unsigned rotate_left(unsigned bits, unsigned by) {
    return (bits << by % 3 | bits >> (3 - by % 3)) & 7;
}

/* Returns the octant's rank along the curve, and enters it. */
static unsigned descend(unsigned *state, unsigned octant) {
    unsigned corner = *state & 7;
    unsigned direction = *state >> 3;
    unsigned gray = rotate_left(octant ^ corner, 2 - direction);
    unsigned rank = gray ^ gray >> 1 ^ gray >> 2;
    unsigned before = rank ? (rank - 1) & ~1U : 0;
    unsigned turn = rank ? (unsigned)__builtin_ctz(~((rank - 1) | 1U)) : 0;
    corner ^= rotate_left(before ^ before >> 1, direction + 1);
    *state = (direction + turn + 1) % 3 << 3 | corner;
    return rank;
}

static void tabulate(curve *table) {
    for (unsigned i = 0; i < STATES * 64; i++) {
        unsigned state = i >> 6;
        unsigned high = descend(&state, (i >> 1 & 1) | (i >> 2 & 2) | (i >> 3 & 4));
        unsigned low = descend(&state, (i & 1) | (i >> 1 & 2) | (i >> 2 & 4));
        table->steps[i] = (uint16_t)(state << 6 | high << 3 | low);
    }
}

/* Fits the curve's cube round a box. False if that is a point. */
static bool fit_cube(sorter *work, const gesso_box *bounds) {
    float side = 0;
    for (int axis = 0; axis < 3; axis++) {
        work->low[axis] = bounds->min[axis];
        side = GESSO_MAX(side, bounds->max[axis] - bounds->min[axis]);
    }
    work->scale = ((1 << AXIS_BITS) - 0.5F) / side;
    return side > 1e-30F;
}

static inline uint64_t entry_of(const sorter *work, uint32_t index) {
    unsigned cell[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (unsigned)((work->points[index][axis] - work->low[axis]) * work->scale);
    }
    uint64_t key = 0;
    unsigned step = 0;
    for (int shift = AXIS_BITS - 2; shift >= 0; shift -= 2) {
        step = work->curve->steps[(step & ~63U) | (cell[0] >> shift & 3) |
                                  (cell[1] >> shift & 3) << 2 | (cell[2] >> shift & 3) << 4];
        key = key << 6 | (step & 63);
    }
    return key << (64 - 3 * AXIS_BITS) | index;
}

/* Many points in one cell, as when a stray one stretches the cube, get a cube of their own. False
 * if they coincide. */
static bool make_finer_keys(sorter *work) {
    gesso_box bounds = GESSO_EMPTY_BOX;
    for (size_t i = 0; i < work->count; i++) {
        const float *point = work->points[(uint32_t)work->entries[i]];
        gesso_box_grow(&bounds, point, point);
    }
    bool have_room = fit_cube(work, &bounds);
    for (size_t i = 0; have_room && i < work->count; i++) {
        work->entries[i] = entry_of(work, (uint32_t)work->entries[i]);
    }
    return have_room;
}

static void sort_bucket(const sorter *whole, size_t digit, int shift) {
    size_t start = whole->starts[digit];
    size_t count = whole->starts[digit + 1] - start;
    if (count < FEW) {
        gesso_insertion_sort(whole->entries + start, count);
        return;
    }
    sorter part = {.curve = whole->curve,
                   .points = whole->points,
                   .entries = whole->entries + start,
                   .spare = whole->spare + start,
                   .count = count};
    if (shift < 32) {
        if (!make_finer_keys(&part)) {
            return;
        }
        shift = TOP_SHIFT;
    }
    gesso_split_by_digit(part.entries, part.spare, count, shift, part.starts);
    memcpy(part.entries, part.spare, count * sizeof *part.entries);
    for (size_t next = 0; next < GESSO_DIGITS; next++) {
        if (part.starts[next + 1] - part.starts[next] > UNSORTED) {
            sort_bucket(&part, next, shift - GESSO_DIGIT_BITS);
        }
    }
}

static size_t start_of(const first_split *split, size_t share) {
    return split->all.count * share / split->share_count;
}

static void bound_share(void *user, size_t share, size_t thread) {
    (void)thread;
    first_split *split = user;
    gesso_box bounds = GESSO_EMPTY_BOX;
    for (size_t i = start_of(split, share), end = start_of(split, share + 1); i < end; i++) {
        const float *point = split->all.points[split->indices[i]];
        gesso_box_grow(&bounds, point, point);
    }
    split->boxes[share] = bounds;
}

static void count_share(void *user, size_t share, size_t thread) {
    (void)thread;
    first_split *split = user;
    uint32_t *counts = memset(split->places[share], 0, sizeof split->places[share]);
    for (size_t i = start_of(split, share), end = start_of(split, share + 1); i < end; i++) {
        split->all.spare[i] = entry_of(&split->all, split->indices[i]);
        counts[split->all.spare[i] >> TOP_SHIFT]++;
    }
}

static void place_share(void *user, size_t share, size_t thread) {
    (void)thread;
    first_split *split = user;
    uint32_t *next = split->places[share];
    for (size_t i = start_of(split, share), end = start_of(split, share + 1); i < end; i++) {
        uint64_t entry = split->all.spare[i];
        split->all.entries[next[entry >> TOP_SHIFT]++] = entry;
    }
}

static void finish_share(void *user, size_t share, size_t thread) {
    (void)thread;
    first_split *split = user;
    for (size_t digit = share; digit < GESSO_DIGITS; digit += split->share_count) {
        sort_bucket(&split->all, digit, TOP_SHIFT - GESSO_DIGIT_BITS);
        for (size_t i = split->all.starts[digit]; i < split->all.starts[digit + 1]; i++) {
            split->indices[i] = (uint32_t)split->all.entries[i];
        }
    }
}

void gesso_spatial_order_using(const float (*points)[3], uint32_t *indices, size_t count,
                               void *scratch) {
    uint64_t *entries = scratch;
    curve table;
    tabulate(&table);
    first_split split;
    split.all = (sorter){&table, points, entries, entries + count, .count = count};
    split.indices = indices;
    split.share_count = GESSO_MIN(1 + count / LEAST_SHARE, (size_t)MOST_SHARES);
    gesso_parallel_for(split.share_count, bound_share, &split);
    for (size_t share = 1; share < split.share_count; share++) {
        gesso_box_grow(split.boxes, split.boxes[share].min, split.boxes[share].max);
    }
    if (!fit_cube(&split.all, split.boxes)) {
        return;
    }
    gesso_parallel_for(split.share_count, count_share, &split);
    size_t total = 0;
    for (size_t digit = 0; digit < GESSO_DIGITS; digit++) {
        for (size_t share = 0; share < split.share_count; share++) {
            size_t held = split.places[share][digit];
            split.places[share][digit] = (uint32_t)total;
            total += held;
        }
        split.all.starts[digit + 1] = total;
    }
    gesso_parallel_for(split.share_count, place_share, &split);
    gesso_parallel_for(split.share_count, finish_share, &split);
}

bool gesso_spatial_order(const float (*points)[3], uint32_t *indices, size_t count,
                         gesso_error *error) {
    void *scratch = gesso_allocate_aligned(count, 2 * sizeof(uint64_t), error);
    if (!scratch) {
        return false;
    }
    gesso_spatial_order_using(points, indices, count, scratch);
    free(scratch);
    return true;
}
