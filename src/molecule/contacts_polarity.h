/* What an atom can do in a contact, from its element, its bonds and any hydrogens. */
#ifndef GESSO_MOLECULE_CONTACTS_POLARITY_H
#define GESSO_MOLECULE_CONTACTS_POLARITY_H

#include "geometry/directions.h"
#include "molecule/topology.h"

enum gesso_polar_role {
    GESSO_DONOR = 1,
    GESSO_ACCEPTOR = 2,
    GESSO_CATION = 4,
    GESSO_ANION = 8,
    GESSO_METAL = 16,
    GESSO_BINDS_METAL = 32
};

enum {
    GESSO_MOST_ARMS = 4
};

/* The arms are offsets from the atom, as it is stored. */
typedef struct gesso_polarity {
    uint8_t roles;
    uint8_t heavy_count, hydrogen_count;
    uint32_t heavy_atoms[GESSO_MOST_ARMS]; /* bonded to it, but for metals */
    float heavy[GESSO_MOST_ARMS][3];
    float hydrogens[GESSO_MOST_ARMS][3]; /* the file's, or the one that a planar NH must have */
} gesso_polarity;

bool gesso_can_be_polar(uint8_t element);
gesso_polarity gesso_polarity_of(const gesso_molecule *molecule, const gesso_graph *graph,
                                 uint32_t atom);

#endif
