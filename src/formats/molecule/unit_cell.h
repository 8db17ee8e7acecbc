/* Filling a crystal's cell from the sites of its asymmetric unit. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_UNIT_CELL_H
#define GESSO_FORMATS_MOLECULE_UNIT_CELL_H

#include "molecule/builder.h"
#include "volume/symmetry.h"

typedef struct gesso_crystal_site {
    gesso_atom_desc atom; /* its value is the occupancy, and its position is not used */
    double fraction[3];
} gesso_crystal_site;

typedef struct gesso_asymmetric_unit {
    gesso_cell cell;
    const gesso_crystal_site *sites;
    size_t site_count;
} gesso_asymmetric_unit;

/* How many atoms the cell has under this group. */
size_t gesso_count_cell_atoms(const gesso_asymmetric_unit *unit, const gesso_symmetry *group);

/* Adds them, with fractions from 0 to below 1. Atoms that share a site are alternate locations,
 * of which the most occupied is the first. */
bool gesso_fill_unit_cell(gesso_builder *builder, const gesso_asymmetric_unit *unit,
                          const gesso_symmetry *group, gesso_error *error);

#endif
