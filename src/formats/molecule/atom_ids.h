/* The numbers by which a file's bonds name its atoms. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_ATOM_IDS_H
#define GESSO_FORMATS_MOLECULE_ATOM_IDS_H

#include "molecule/builder.h"

/* All zero is empty. */
typedef struct gesso_atom_ids {
    uint32_t in_order; /* so many atoms at the start are numbered 1, 2, 3... */
    gesso_names others;
} gesso_atom_ids;

bool gesso_atom_ids_add(gesso_atom_ids *ids, int64_t id, gesso_error *error);
bool gesso_add_bond_by_ids(gesso_builder *builder, const gesso_atom_ids *ids, const int64_t ends[2],
                           gesso_bond_order order, gesso_error *error);

#endif
