/* The curve is that of C. Hamilton, "Compact Hilbert Indices" (2006). Unlike Morton order it never
 * jumps, so a run of points has tight bounds. Keys are sorted by radix, high digits first. */
#include "spatial/order.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    AXIS_BITS = 10,
    STATES = 24, /* 8 entry corners times 3 directions */
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    TOP_SHIFT = 64 - DIGIT_BITS,
    FEW = 24,           /* insertion sort is quicker below this */
    KEY_CHUNK = 1 << 16 /* points a task */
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
    size_t starts[DIGITS + 1];
} sorter;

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

/* Fits the curve's cube round the points. False if they coincide. */
static bool fit_cube(sorter *work) {
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX};
    float high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < work->count; i++) {
        const float *point = work->points[(uint32_t)work->entries[i]];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = GESSO_MIN(low[axis], point[axis]);
            high[axis] = GESSO_MAX(high[axis], point[axis]);
        }
    }
    float side = GESSO_MAX(GESSO_MAX(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    memcpy(work->low, low, sizeof low);
    work->scale = ((1 << AXIS_BITS) - 0.5F) / side;
    return side > 1e-30F;
}

static void make_keys(void *user, size_t chunk, size_t thread) {
    (void)thread;
    const sorter *work = user;
    size_t end = GESSO_MIN(work->count, (chunk + 1) * KEY_CHUNK);
    for (size_t i = chunk * KEY_CHUNK; i < end; i++) {
        uint32_t index = (uint32_t)work->entries[i];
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
        work->entries[i] = key << (64 - 3 * AXIS_BITS) | index;
    }
}

static void split_by_digit(sorter *work, int shift) {
    size_t next[DIGITS] = {0};
    for (size_t i = 0; i < work->count; i++) {
        next[work->entries[i] >> shift & (DIGITS - 1)]++;
    }
    work->starts[0] = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        work->starts[digit + 1] = work->starts[digit] + next[digit];
        next[digit] = work->starts[digit];
    }
    for (size_t i = 0; i < work->count; i++) {
        work->spare[next[work->entries[i] >> shift & (DIGITS - 1)]++] = work->entries[i];
    }
    memcpy(work->entries, work->spare, work->count * sizeof *work->entries);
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
    /* Many points in one cell, as when a stray one stretches the cube, get a cube of their own. */
    if (shift < 32) {
        if (!fit_cube(&part)) {
            return;
        }
        for (size_t chunk = 0; chunk * KEY_CHUNK < count; chunk++) {
            make_keys(&part, chunk, 0);
        }
        shift = TOP_SHIFT;
    }
    split_by_digit(&part, shift);
    for (size_t next = 0; next < DIGITS; next++) {
        if (part.starts[next + 1] - part.starts[next] > 1) {
            sort_bucket(&part, next, shift - DIGIT_BITS);
        }
    }
}

static size_t top_task_count(const sorter *work) {
    return work->count > KEY_CHUNK ? DIGITS : 1;
}

static void sort_top_buckets(void *user, size_t task, size_t thread) {
    (void)thread;
    for (size_t digit = task; digit < DIGITS; digit += top_task_count(user)) {
        sort_bucket(user, digit, TOP_SHIFT - DIGIT_BITS);
    }
}

void gesso_spatial_order_using(const float (*points)[3], uint32_t *indices, size_t count,
                               void *scratch) {
    uint64_t *entries = scratch;
    curve table;
    tabulate(&table);
    sorter work = {&table, points, entries, entries + count, .count = count};
    for (size_t i = 0; i < count; i++) {
        entries[i] = indices[i];
    }
    if (fit_cube(&work)) {
        gesso_parallel_for(gesso_divide_up(count, KEY_CHUNK), make_keys, &work);
        split_by_digit(&work, TOP_SHIFT);
        gesso_parallel_for(top_task_count(&work), sort_top_buckets, &work);
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)entries[i];
    }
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
