/* A spanning tree of each molecule, along which it is made whole in a periodic box. */
#ifndef GESSO_MOLECULE_FOREST_H
#define GESSO_MOLECULE_FOREST_H

#include <gesso/molecule.h>

struct gesso_bond_list;

typedef struct gesso_tree {
    uint32_t first, count; /* in `steps` */
    bool has_polymer, is_solvent;
} gesso_tree;

/* All zero is empty. */
typedef struct gesso_forest {
    uint32_t (*steps)[2]; /* every atom with its parent, which comes before it; a root is its own */
    gesso_tree *trees;
    size_t tree_count;
    uint32_t (*closures)[3]; /* the bonds that close rings: two atoms, and their tree */
    size_t closure_count;
} gesso_forest;

/* A residue's atoms are in one tree even without bonds, as beads and virtual sites are. After a
 * failure the forest is empty. */
bool gesso_forest_build(gesso_forest *forest, const struct gesso_bond_list *bonds,
                        const gesso_molecule *molecule, gesso_error *error);
void gesso_forest_release(gesso_forest *forest);

#endif
