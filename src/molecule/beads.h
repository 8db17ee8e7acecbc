/* Models whose atoms are no elements: coarse-grained beads, and the numbered types of LAMMPS. */
#ifndef GESSO_MOLECULE_BEADS_H
#define GESSO_MOLECULE_BEADS_H

#include "molecule/builder.h"

/* Returns 0 if most atoms are elements, or else `known` if that is above 0. */
float gesso_bead_radius(const gesso_molecule *molecule, float known);

/* A bead's colour goes by the number of its name, which this makes the same in any order of atoms.
 */
bool gesso_sort_bead_names(gesso_builder *builder, gesso_error *error);

enum {
    GESSO_MOST_BEAD_BONDS = 96
};

/* The bonds that Martini's names tell of, as numbers of a molecule's names. */
typedef struct gesso_bead_rules {
    size_t count;
    uint32_t names[GESSO_MOST_BEAD_BONDS][3]; /* two ends, and a bead that rules the bond out */
} gesso_bead_rules;

gesso_bead_rules gesso_bead_rules_for(const gesso_molecule *molecule);

/* The bonds among the beads of one residue. Returns their count. */
size_t gesso_find_bead_bonds(const gesso_bead_rules *rules, const gesso_molecule *molecule,
                             const uint32_t *beads, size_t bead_count,
                             uint32_t pairs[GESSO_MOST_BEAD_BONDS][2]);

#endif
