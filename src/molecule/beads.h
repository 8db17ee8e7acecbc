/* Models whose atoms are no elements: coarse-grained beads, and the numbered types of LAMMPS. */
#ifndef GESSO_MOLECULE_BEADS_H
#define GESSO_MOLECULE_BEADS_H

#include "molecule/builder.h"

/* Returns 0 if most atoms are elements, or else `known` if that is above 0. */
float gesso_bead_radius(const gesso_molecule *molecule, float known);

/* A bead's colour goes by the number of its name, which this makes the same in any order of atoms.
 */
bool gesso_sort_bead_names(gesso_builder *builder, gesso_error *error);

#endif
