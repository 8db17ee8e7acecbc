/* The terms of a selection that are alike in all copies, and have no terms under them. */
#ifndef GESSO_MOLECULE_SELECTION_PROPERTIES_H
#define GESSO_MOLECULE_SELECTION_PROPERTIES_H

#include "molecule/selection_tree.h"
#include "molecule/topology.h"

/* The holder frees `secondary`, which is made when first needed. */
typedef struct gesso_marker {
    const gesso_selection *selection;
    const gesso_molecule *molecule;
    gesso_topology *topology;
    size_t file_index;
    uint8_t *secondary;
    gesso_error *error;
} gesso_marker;

/* Writes 1 or 0 for each stored atom. */
bool gesso_mark_property(gesso_marker *marker, const gesso_term *term, uint8_t *marks);

static inline bool gesso_term_has_number(const gesso_selection *selection, const gesso_term *term,
                                         double number) {
    const gesso_term_value *values = selection->values + term->first_value;
    bool found = false;
    for (size_t i = 0; i < term->value_count; i++) {
        found |= (number >= values[i].low) & (number <= values[i].high);
    }
    return found;
}

#endif
