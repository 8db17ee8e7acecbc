#include "formats/molecule/sort_atoms.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    DIGIT_BITS = 11,
    DIGIT_COUNT = 1 << DIGIT_BITS,
    ATOMS_PER_TASK = 1 << 17
};

typedef struct gathering {
    const uint32_t *order;
    size_t count, item_bytes;
    const char *from;
    char *to;
} gathering;

/* Ids are most often every number of some range, and are then their atoms' places. */
static bool place_by_id(const int64_t *ids, size_t count, int64_t lowest, uint32_t *order) {
    memset(order, UINT8_MAX, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[ids[i] - lowest] = (uint32_t)i;
    }
    bool has_gap = false;
    for (size_t i = 0; i < count; i++) {
        has_gap |= order[i] == UINT32_MAX;
    }
    return !has_gap;
}

/* A radix sort from the lowest digit. `order` has room for twice `count`. Returns the sorted half.
 */
static uint32_t *sort_by_id(const int64_t *ids, size_t count, int64_t lowest, uint64_t range,
                            uint32_t *order) {
    uint32_t *other = order + count;
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)i;
    }
    for (int shift = 0; shift < 64 && range >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGIT_COUNT + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[((uint64_t)(ids[i] - lowest) >> shift) % DIGIT_COUNT + 1]++;
        }
        for (size_t digit = 0; digit < DIGIT_COUNT; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (size_t i = 0; i < count; i++) {
            other[starts[((uint64_t)(ids[order[i]] - lowest) >> shift) % DIGIT_COUNT]++] = order[i];
        }
        uint32_t *sorted = other;
        other = order;
        order = sorted;
    }
    return order;
}

static void gather_some(void *user, size_t task, size_t thread) {
    (void)thread;
    const gathering work = *(const gathering *)user;
    size_t end = GESSO_MIN((task + 1) * ATOMS_PER_TASK, work.count);
    for (size_t i = task * ATOMS_PER_TASK; i < end; i++) {
        /* Copies of constant size are inlined. */
        if (work.item_bytes == sizeof(float)) {
            memcpy(work.to + i * sizeof(float), work.from + work.order[i] * sizeof(float),
                   sizeof(float));
        } else {
            memcpy(work.to + i * sizeof(float[3]), work.from + work.order[i] * sizeof(float[3]),
                   sizeof(float[3]));
        }
    }
}

static void gather(gathering *work, void *array, size_t item_bytes) {
    work->from = array;
    work->item_bytes = item_bytes;
    gesso_parallel_for(gesso_divide_up(work->count, ATOMS_PER_TASK), gather_some, work);
    memcpy(array, work->to, work->count * item_bytes);
}

/* Numbers the names as first seen in the new order, which is the same in every frame. `scratch` has
 * room for a number for each name. */
static bool renumber_names(gesso_builder *builder, uint32_t *scratch, gesso_error *error) {
    gesso_names old = builder->atom_names;
    builder->atom_names = (gesso_names){0};
    memset(scratch, UINT8_MAX, old.count * sizeof *scratch);
    bool ok = true;
    for (size_t i = 0; ok && i < builder->view.atom_count; i++) {
        uint32_t index = builder->name_indices[i];
        ok = scratch[index] != UINT32_MAX ||
             gesso_names_add(&builder->atom_names, &old.names[index], &scratch[index], error);
        builder->name_indices[i] = scratch[index];
    }
    gesso_names_free(&old);
    return ok;
}

bool gesso_sort_atoms(gesso_builder *builder, const int64_t *ids, gesso_error *error) {
    size_t count = builder->view.atom_count;
    int64_t lowest = ids[0];
    int64_t highest = ids[0];
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        is_sorted &= ids[i] >= ids[i - 1];
        lowest = GESSO_MIN(lowest, ids[i]);
        highest = GESSO_MAX(highest, ids[i]);
    }
    if (is_sorted) {
        return true;
    }
    uint32_t *order =
        gesso_allocate_aligned(count, 2 * sizeof *order + sizeof *builder->positions, error);
    if (!order) {
        return false;
    }
    uint64_t range = (uint64_t)(highest - lowest);
    bool is_placed = range + 1 == count && place_by_id(ids, count, lowest, order);
    gathering work = {is_placed ? order : sort_by_id(ids, count, lowest, range, order), count,
                      .to = (char *)(order + 2 * count)};
    gather(&work, builder->positions, sizeof *builder->positions);
    gather(&work, builder->name_indices, sizeof *builder->name_indices);
    for (size_t i = 0; i < builder->view.column_count; i++) {
        gather(&work, builder->column_values[i], sizeof(float));
    }
    bool ok = renumber_names(builder, order, error);
    free(order);
    return ok;
}
