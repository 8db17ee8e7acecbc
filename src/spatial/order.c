/* A radix sort, high digits first. Whole spheres are dealt into cells small enough for a cache, and
 * each cell is sorted there. So the caller's arrays are only ever read from start to end. */
#include "spatial/order.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "spatial/curve.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELL_KEY_BITS = 2 * GESSO_CURVE_STEP_BITS,
    MOST_CELL_BITS = 10,    /* stores to more cells miss the processor's table of pages */
    USUAL_CELL = 1 << 16,   /* spheres */
    CROWDED_CELL = 1 << 19, /* more are dealt again, which bounds each thread's scratch memory */
    TOP_SHIFT = 64 - GESSO_DIGIT_BITS,
    UNSORTED = 8,     /* so few neighbours mostly end in one cluster, in whatever order */
    FEW = 24,         /* insertion sort is quicker below this */
    SCRATCH_WORDS = 3 /* for each sphere: its entry, and room for a copy of it */
};

/* A range of the list is filled from `source`. Threads take shares of that, and then of the cells.
 */
typedef struct dealer {
    gesso_spheres_desc source;
    gesso_sphere_list list;
    size_t first;
    gesso_curve curve;
    int cell_bits;
    size_t share_count;
    gesso_box boxes[GESSO_MOST_SHARES];
    uint32_t *places; /* for each share and cell: how many, and then where the next goes */
    uint64_t *scratch;
    size_t scratch_count; /* spheres, for each thread */
    gesso_range *crowded; /* cells that are yet to be dealt again */
    size_t crowded_count;
    uint32_t *crowded_indices;
} dealer;

/* Part of a cell. An entry is a key in its high half and a place in the cell in its low half. */
typedef struct sorter {
    const float (*spheres)[4];
    uint64_t *entries, *spare;
    size_t count;
} sorter;

static inline uint64_t entry_of(const gesso_curve *curve, const float (*spheres)[4], size_t place,
                                int shared_bits) {
    uint32_t key = gesso_curve_key(curve, spheres[place], GESSO_CURVE_BITS);
    return gesso_sort_entry(key << (32 - GESSO_CURVE_BITS + shared_bits), place);
}

/* Many spheres with one key, as when a stray one stretches the cube, get a cube of their own. False
 * if they coincide. */
static bool make_finer_keys(const sorter *work) {
    gesso_box bounds = GESSO_EMPTY_BOX;
    for (size_t i = 0; i < work->count; i++) {
        const float *center = work->spheres[(uint32_t)work->entries[i]];
        gesso_box_grow(&bounds, center, center);
    }
    gesso_curve curve;
    bool has_room = gesso_curve_fit(&curve, &bounds);
    for (size_t i = 0; has_room && i < work->count; i++) {
        work->entries[i] = entry_of(&curve, work->spheres, (uint32_t)work->entries[i], 0);
    }
    return has_room;
}

static void sort_entries(const sorter *work, int shift) {
    if (work->count < FEW) {
        gesso_insertion_sort(work->entries, work->count);
        return;
    }
    if (shift < 32) {
        if (!make_finer_keys(work)) {
            return;
        }
        shift = TOP_SHIFT;
    }
    size_t starts[GESSO_DIGITS + 1];
    gesso_split_by_digit(work->entries, work->spare, work->count, shift, starts);
    memcpy(work->entries, work->spare, work->count * sizeof *work->entries);
    for (size_t digit = 0; digit < GESSO_DIGITS; digit++) {
        size_t count = starts[digit + 1] - starts[digit];
        if (count > UNSORTED) {
            sort_entries(
                &(sorter){work->spheres, work->entries + starts[digit], work->spare, count},
                shift - GESSO_DIGIT_BITS);
        }
    }
}

static inline void permute(const sorter *work, void *items, size_t item_size) {
    const char *copy = memcpy(work->spare, items, work->count * item_size);
    const uint64_t *entries = work->entries;
    for (size_t i = 0, count = work->count; i < count; i++) {
        memcpy((char *)items + i * item_size, copy + (uint32_t)entries[i] * item_size, item_size);
    }
}

static void sort_cell(const dealer *deal, gesso_range cell, uint64_t *scratch) {
    const gesso_sphere_list *list = &deal->list;
    const gesso_curve curve = deal->curve;
    sorter work = {(const float(*)[4])list->spheres + cell.first, scratch, scratch + cell.count,
                   cell.count};
    for (size_t i = 0; i < cell.count; i++) {
        scratch[i] = entry_of(&curve, work.spheres, i, deal->cell_bits);
    }
    sort_entries(&work, TOP_SHIFT);
    permute(&work, list->spheres + cell.first, sizeof *list->spheres);
    permute(&work, list->indices + cell.first, sizeof *list->indices);
    if (list->colors) {
        permute(&work, list->colors + cell.first, sizeof *list->colors);
    }
}

static inline const float *center_of(const dealer *deal, size_t i) {
    return deal->source.centers + 3 * (size_t)gesso_sphere_index(&deal->source, i);
}

static inline size_t cell_of(const dealer *deal, size_t i) {
    return gesso_curve_key(&deal->curve, center_of(deal, i), CELL_KEY_BITS) >>
           (CELL_KEY_BITS - deal->cell_bits);
}

static uint32_t *places_of(const dealer *deal, size_t share) {
    return deal->places + (share << deal->cell_bits);
}

/* Once the spheres are dealt, the last share's places are the cells' ends. */
static gesso_range dealt_cell(const dealer *deal, size_t cell) {
    const uint32_t *ends = places_of(deal, deal->share_count - 1);
    size_t first = cell ? ends[cell - 1] : deal->first;
    return (gesso_range){first, ends[cell] - first};
}

static void bound_share(void *user, size_t share, size_t thread) {
    (void)thread;
    dealer *deal = user;
    gesso_range part = gesso_share_of(deal->source.count, share);
    gesso_box bounds = GESSO_EMPTY_BOX;
    for (size_t i = part.first; i < part.first + part.count; i++) {
        gesso_box_grow(&bounds, center_of(deal, i), center_of(deal, i));
    }
    deal->boxes[share] = bounds;
}

/* The processor does not foresee so many streams of stores. */
static inline void fetch_next_line(const void *item) {
    __builtin_prefetch((const char *)item + GESSO_CACHE_LINE_BYTES, 1);
}

/* This and the next work on a copy of the dealer, which their stores cannot alias. */
static void count_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const dealer deal = *(const dealer *)user;
    gesso_range part = gesso_share_of(deal.source.count, share);
    uint32_t *counts = memset(places_of(&deal, share), 0, sizeof *counts << deal.cell_bits);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        counts[cell_of(&deal, i)]++;
    }
}

static void deal_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const dealer deal = *(const dealer *)user;
    gesso_range part = gesso_share_of(deal.source.count, share);
    uint32_t *next = places_of(&deal, share);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        size_t place = next[cell_of(&deal, i)]++;
        gesso_sphere_list_put(&deal.list, place, &deal.source, gesso_sphere_index(&deal.source, i));
        fetch_next_line(deal.list.spheres + place);
        fetch_next_line(deal.list.indices + place);
        if (deal.list.colors) {
            fetch_next_line(deal.list.colors + place);
        }
    }
}

static void sort_share(void *user, size_t share, size_t thread) {
    const dealer *deal = user;
    for (size_t index = share; index >> deal->cell_bits == 0; index += deal->share_count) {
        gesso_range cell = dealt_cell(deal, index);
        if (cell.count <= CROWDED_CELL) {
            sort_cell(deal, cell, deal->scratch + thread * SCRATCH_WORDS * deal->scratch_count);
        }
    }
}

static void divide(dealer *deal) {
    deal->share_count = gesso_share_count(deal->source.count);
    deal->cell_bits = 0;
    while (deal->cell_bits < MOST_CELL_BITS && deal->source.count >> deal->cell_bits > USUAL_CELL) {
        deal->cell_bits++;
    }
}

/* Finds where each share's spheres go. Returns how many the fullest cell gets. */
static size_t count_cells(dealer *deal) {
    gesso_parallel_for(deal->share_count, bound_share, deal);
    for (size_t share = 1; share < deal->share_count; share++) {
        gesso_box_grow(deal->boxes, deal->boxes[share].min, deal->boxes[share].max);
    }
    gesso_curve_fit(&deal->curve, deal->boxes);
    gesso_parallel_for(deal->share_count, count_share, deal);
    size_t place = deal->first;
    size_t fullest = 0;
    for (size_t cell = 0; cell >> deal->cell_bits == 0; cell++) {
        size_t first = place;
        for (size_t share = 0; share < deal->share_count; share++) {
            size_t count = places_of(deal, share)[cell];
            places_of(deal, share)[cell] = (uint32_t)place;
            place += count;
        }
        fullest = GESSO_MAX(fullest, place - first);
    }
    return fullest;
}

static void deal_and_sort(dealer *deal) {
    gesso_parallel_for(deal->share_count, deal_share, deal);
    gesso_parallel_for(deal->share_count, sort_share, deal);
    for (size_t index = 0; index >> deal->cell_bits == 0; index++) {
        gesso_range cell = dealt_cell(deal, index);
        /* Only spheres that coincide all fall in one cell of their own cube. */
        if (cell.count > CROWDED_CELL && cell.count < deal->source.count) {
            deal->crowded[deal->crowded_count++] = cell;
        }
    }
}

static void deal_crowded_cells(dealer *deal) {
    while (deal->crowded_count > 0) {
        gesso_range cell = deal->crowded[--deal->crowded_count];
        deal->source.indices = memcpy(deal->crowded_indices, deal->list.indices + cell.first,
                                      cell.count * sizeof *deal->crowded_indices);
        deal->source.count = cell.count;
        deal->first = cell.first;
        divide(deal);
        count_cells(deal);
        deal_and_sort(deal);
    }
}

static bool allocate_scratch(dealer *deal, size_t fullest, gesso_error *error) {
    deal->scratch_count = GESSO_MIN(fullest, (size_t)CROWDED_CELL);
    size_t threads = GESSO_MIN(gesso_thread_count(), deal->share_count);
    deal->scratch = gesso_allocate_aligned(threads * deal->scratch_count,
                                           SCRATCH_WORDS * sizeof *deal->scratch, error);
    if (!deal->scratch || fullest <= CROWDED_CELL) {
        return deal->scratch;
    }
    deal->crowded = gesso_allocate(deal->source.count / CROWDED_CELL, sizeof(gesso_range), error);
    deal->crowded_indices = gesso_allocate_aligned(fullest, sizeof(uint32_t), error);
    return deal->crowded && deal->crowded_indices;
}

bool gesso_spatial_order(const gesso_spheres_desc *desc, const gesso_sphere_list *list,
                         gesso_error *error) {
    dealer deal = {*desc, .list = *list};
    divide(&deal);
    deal.places = gesso_allocate(deal.share_count << deal.cell_bits, sizeof *deal.places, error);
    bool ok = deal.places && allocate_scratch(&deal, count_cells(&deal), error);
    if (ok) {
        deal_and_sort(&deal);
        deal_crowded_cells(&deal);
    }
    free(deal.places);
    free(deal.scratch);
    free(deal.crowded);
    free(deal.crowded_indices);
    return ok;
}
