/* All 230 space groups, for crystals whose files name theirs and list no operators. */
#ifndef GESSO_FORMATS_MOLECULE_SPACE_GROUP_H
#define GESSO_FORMATS_MOLECULE_SPACE_GROUP_H

#include "volume/symmetry.h"

/* hall.c: fills in the group, or returns false for a symbol that is not understood. */
bool gesso_symmetry_from_hall(gesso_symmetry *group, gesso_text symbol);

/* space_group.c: finds a group by its Hermann-Mauguin name or, if that is empty, by its number.
 * Returns how many Hall symbols it gives: two where the name leaves the choice of origin open. */
size_t gesso_find_hall_symbols(gesso_text name, int number, bool has_hexagonal_cell,
                               const char *symbols[2]);

#endif
