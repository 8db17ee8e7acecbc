/* A counting sort, with the counts in a hash table. */
#include "volume/bins.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SLOTS = 256
};

typedef struct slot {
    gesso_brick place;
    size_t next; /* first the bin's count, then where its next item goes; 0 in a free slot */
} slot;

typedef struct table {
    slot *slots;
    size_t size, used;
} table;

static slot *find_slot(const table *counts, gesso_brick place) {
    uint64_t hash = (uint32_t)place.at[0] * 0x9E3779B97F4A7C15U +
                    (uint32_t)place.at[1] * 0xC2B2AE3D27D4EB4FU +
                    (uint32_t)place.at[2] * 0x165667B19E3779F9U;
    for (size_t at = (size_t)(hash >> 32);; at++) {
        slot *found = &counts->slots[at & (counts->size - 1)];
        const int32_t *held = found->place.at;
        if (!found->next ||
            (held[0] == place.at[0] && held[1] == place.at[1] && held[2] == place.at[2])) {
            return found;
        }
    }
}

static bool grow(table *counts, gesso_error *error) {
    table larger = {NULL, GESSO_MAX(4 * counts->size, (size_t)FIRST_SLOTS), counts->used};
    if (!(larger.slots = gesso_allocate(larger.size, sizeof(slot), error))) {
        return false;
    }
    for (size_t i = 0; i < counts->size; i++) {
        if (counts->slots[i].next) {
            *find_slot(&larger, counts->slots[i].place) = counts->slots[i];
        }
    }
    free(counts->slots);
    *counts = larger;
    return true;
}

/* With no `items` it counts. */
static bool enter(table *counts, const gesso_bin_range *range, uint32_t item, uint32_t *items,
                  gesso_error *error) {
    for (int32_t x = range->low[0]; x <= range->high[0]; x++) {
        for (int32_t y = range->low[1]; y <= range->high[1]; y++) {
            for (int32_t z = range->low[2]; z <= range->high[2]; z++) {
                if (!items && 3 * counts->used > counts->size && !grow(counts, error)) {
                    return false;
                }
                slot *found = find_slot(counts, (gesso_brick){{x, y, z}});
                if (items) {
                    items[found->next - 1] = item;
                } else if (!found->next) {
                    found->place = (gesso_brick){{x, y, z}};
                    counts->used++;
                }
                found->next++;
            }
        }
    }
    return true;
}

static bool lay_out(gesso_bins *bins, table *counts, gesso_error *error) {
    if (!(bins->places = gesso_allocate(counts->used, sizeof *bins->places, error)) ||
        !(bins->starts = gesso_allocate(counts->used + 1, sizeof *bins->starts, error))) {
        return false;
    }
    for (size_t i = 0; i < counts->size; i++) {
        if (counts->slots[i].next) {
            bins->places[bins->count++] = counts->slots[i].place;
        }
    }
    qsort(bins->places, bins->count, sizeof *bins->places, gesso_brick_compare);
    for (size_t i = 0; i < bins->count; i++) {
        slot *found = find_slot(counts, bins->places[i]);
        bins->starts[i + 1] = bins->starts[i] + found->next;
        found->next = bins->starts[i] + 1; /* counted from 1, so that the slot stays taken */
    }
    return (bins->items = gesso_allocate(bins->starts[bins->count], sizeof(uint32_t), error));
}

bool gesso_bins_fill(gesso_bins *bins, const gesso_bin_range *ranges, size_t count,
                     gesso_error *error) {
    *bins = (gesso_bins){0};
    table counts = {0};
    bool ok = grow(&counts, error);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = enter(&counts, &ranges[i], i, NULL, error);
    }
    ok = ok && lay_out(bins, &counts, error);
    for (uint32_t i = 0; ok && i < count; i++) {
        enter(&counts, &ranges[i], i, bins->items, error);
    }
    free(counts.slots);
    return ok;
}

void gesso_bins_release(gesso_bins *bins) {
    free(bins->places);
    free(bins->starts);
    free(bins->items);
    *bins = (gesso_bins){0};
}
