/* Putting the atoms of a table in the order of their ids. */
#ifndef GESSO_FORMATS_MOLECULE_SORT_ATOMS_H
#define GESSO_FORMATS_MOLECULE_SORT_ATOMS_H

#include "molecule/builder.h"

/* Moves positions, names and columns, for atoms that differ in nothing else. Atoms of one id keep
 * their order. An error gives the cause alone. */
bool gesso_sort_atoms(gesso_builder *builder, const int64_t *ids, gesso_error *error);

#endif
