/* Finding a molecule's bonds: those that its file lists, those that covalent radii imply, and those
 * that follow from what its residues are. */
#ifndef GESSO_MOLECULE_BOND_SEARCH_H
#define GESSO_MOLECULE_BOND_SEARCH_H

#include "molecule/box.h"
#include "molecule/topology.h"

/* After a failure the list is empty. */
bool gesso_find_bonds(gesso_bond_list *bonds, const gesso_molecule *molecule,
                      const gesso_polymers *polymers, gesso_error *error);
void gesso_bond_list_release(gesso_bond_list *bonds);

/* In ångströms; 0 for an element that gets no bonds. */
float gesso_covalent_radius(uint8_t element);

/* How far a frame may stretch an inferred bond, in ångströms. */
float gesso_longest_bond(const gesso_molecule *molecule, const uint32_t pair[2], uint8_t source);

/* Whether a bond can be drawn in this frame. One is left out that leads through a face of the box,
 * or that was inferred and has since been pulled apart. */
bool gesso_bond_is_whole(const gesso_molecule *molecule, const gesso_periodic_box *box,
                         const uint32_t pair[2], uint8_t source);

/* False for bare particles, metals and large minerals, which have no bonds or residues. */
bool gesso_may_have_molecules(const gesso_molecule *molecule);

/* What follows is shared by bonds.c, face_bonds.c and residue_bonds.c. */

/* All zero is empty. */
typedef struct gesso_pairs {
    uint32_t (*pairs)[2];
    size_t count, capacity;
    bool has_failed;
} gesso_pairs;

typedef struct gesso_bond_search {
    const gesso_molecule *molecule;
    gesso_periodic_box box;
    gesso_pairs listed; /* sorted */
    bool *is_listed;    /* by atom: it is an end of one of those */
    bool *has_polymer;  /* by model; NULL if there is only one */
    /* The bonds by radii, in a list for each task and then one more. */
    gesso_pairs *found;
    size_t found_count;
    gesso_pairs named;
} gesso_bond_search;

/* Unless the file lists it. */
void gesso_add_pair(const gesso_bond_search *search, gesso_pairs *list, uint32_t a, uint32_t b);

/* Whether two atoms this far apart are bonded, going by their radii. */
bool gesso_may_bond(const gesso_bond_search *search, uint32_t a, uint32_t b,
                    float squared_distance);

/* A water of one molecule, whose bonds need no search through space. */
static inline bool gesso_is_lone_water(const gesso_residue *residue) {
    enum {
        MOST_WATER_ATOMS = 8
    };
    return residue->kind == GESSO_RESIDUE_WATER && residue->atom_count <= MOST_WATER_ATOMS;
}

/* Adds those that lead through the faces of a periodic box, to the last of `found`. */
bool gesso_add_face_bonds(gesso_bond_search *search, gesso_error *error);

/* Adds the bonds that follow from what residues are, to the last of `found` and to `named`. */
bool gesso_add_residue_bonds(gesso_bond_search *search, const gesso_polymers *polymers,
                             gesso_error *error);

#endif
