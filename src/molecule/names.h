/* Short names, and tables that number the distinct ones in the order first seen. */
#ifndef GESSO_MOLECULE_NAMES_H
#define GESSO_MOLECULE_NAMES_H

#include "base/text.h"

#include <gesso/molecule.h>

/* 2^64 over the golden ratio. */
#define GESSO_HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

/* All zero is an empty table. */
typedef struct gesso_names {
    gesso_name *names;
    size_t count, capacity;
    uint32_t *slots; /* open addressing: a name's number plus one, or 0 */
    size_t slot_count;
} gesso_names;

/* Fails on text that is too long. */
bool gesso_name_set(gesso_name *name, gesso_text text, gesso_error *error);

/* Any 16 bytes serve as a key. */
bool gesso_names_find_key(const gesso_names *table, const gesso_name *key, uint32_t *number);
bool gesso_names_find(const gesso_names *table, gesso_text text, uint32_t *number);

/* Finds the name, adding it if it is new. */
bool gesso_names_add(gesso_names *table, const gesso_name *name, uint32_t *number,
                     gesso_error *error);
bool gesso_names_add_text(gesso_names *table, gesso_text text, uint32_t *number,
                          gesso_error *error);

/* Adds all the names of `from`, in order. */
bool gesso_names_add_all(gesso_names *table, const gesso_names *from, gesso_error *error);

void gesso_names_free(gesso_names *table);

#endif
