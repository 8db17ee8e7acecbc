#include "molecule/names.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    FIRST_SLOT_COUNT = 256,
    /* Sparse, because a collision costs a mispredicted branch for every atom of that name. */
    SLOTS_PER_NAME = 8
};

bool gesso_name_set(gesso_name *name, gesso_text text, gesso_error *error) {
    *name = (gesso_name){0};
    if (text.length >= sizeof name->text) {
        return gesso_fail(error, "the name '%.*s' is longer than the limit of %zu characters",
                          GESSO_QUOTE(text), sizeof name->text - 1);
    }
    memcpy(name->text, text.start, text.length);
    return true;
}

/* The slot that holds the name, or the empty one where it belongs. */
static inline uint32_t *find_slot(const gesso_names *table, const gesso_name *name) {
    uint64_t words[2];
    memcpy(words, name, sizeof words);
    uint64_t hash = (words[0] + words[1] * GESSO_HASH_MULTIPLIER) * GESSO_HASH_MULTIPLIER;
    size_t at = (size_t)(((hash >> 32) * table->slot_count) >> 32);
    while (table->slots[at] &&
           memcmp(&table->names[table->slots[at] - 1], name, sizeof *name) != 0) {
        at = (at + 1) & (table->slot_count - 1);
    }
    return &table->slots[at];
}

bool gesso_names_find_key(const gesso_names *table, const gesso_name *key, uint32_t *number) {
    uint32_t slot = table->count ? *find_slot(table, key) : 0;
    *number = slot - 1;
    return slot != 0;
}

bool gesso_names_find(const gesso_names *table, gesso_text text, uint32_t *number) {
    gesso_name name;
    *number = UINT32_MAX;
    return gesso_name_set(&name, text, NULL) && gesso_names_find_key(table, &name, number);
}

static bool add_slots(gesso_names *table, gesso_error *error) {
    size_t slot_count = GESSO_MAX(2 * table->slot_count, (size_t)FIRST_SLOT_COUNT);
    uint32_t *slots = gesso_allocate(slot_count, sizeof *slots, error);
    if (!slots) {
        return false;
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (uint32_t i = 0; i < table->count; i++) {
        *find_slot(table, &table->names[i]) = i + 1;
    }
    return true;
}

bool gesso_names_add(gesso_names *table, const gesso_name *name, uint32_t *number,
                     gesso_error *error) {
    if (table->count * SLOTS_PER_NAME >= table->slot_count && !add_slots(table, error)) {
        return false;
    }
    uint32_t *slot = find_slot(table, name);
    if (!*slot) {
        if (!gesso_reserve(&table->names, &table->capacity, table->count + 1, sizeof *name,
                           error)) {
            return false;
        }
        table->names[table->count++] = *name;
        *slot = (uint32_t)table->count;
    }
    *number = *slot - 1;
    return true;
}

bool gesso_names_add_text(gesso_names *table, gesso_text text, uint32_t *number,
                          gesso_error *error) {
    gesso_name name;
    return gesso_name_set(&name, text, error) && gesso_names_add(table, &name, number, error);
}

bool gesso_names_add_all(gesso_names *table, const gesso_names *from, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < from->count; i++) {
        uint32_t number;
        ok = gesso_names_add(table, &from->names[i], &number, error);
    }
    return ok;
}

void gesso_names_free(gesso_names *table) {
    free(table->names);
    free(table->slots);
}
