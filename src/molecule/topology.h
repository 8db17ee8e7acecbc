/* What is joined to what in a molecule: polymers, bonds, their orders, and whole molecules.
 *
 * Polymers are found when a molecule is made. Each other part is worked out when first needed, and
 * then kept. Moving the atoms changes none of it, except where a file neither names residues nor
 * lists bonds, as for a reaction in an XYZ file: there each frame has bonds of its own. */
#ifndef GESSO_MOLECULE_TOPOLOGY_H
#define GESSO_MOLECULE_TOPOLOGY_H

#include "molecule/forest.h"
#include "molecule/polymers.h"

#include <pthread.h>

/* Why two atoms are bonded. */
enum gesso_bond_source {
    GESSO_BOND_BY_RADII,
    GESSO_BOND_BY_NAMES, /* between beads, or along a trace */
    GESSO_BOND_LISTED
};

/* All zero is empty. */
typedef struct gesso_bond_list {
    size_t count;
    uint32_t (*pairs)[2]; /* the lower atom first; each bond once */
    uint8_t *sources;
    uint8_t *orders; /* gesso_bond_order; without GESSO_NEEDS_ORDERS, only the listed ones */
} gesso_bond_list;

/* The atoms bonded to atom `i` are those from `neighbors[starts[i]]` up to `starts[i + 1]`. */
typedef struct gesso_graph {
    size_t *starts;
    uint32_t *neighbors;
} gesso_graph;

/* Each of these brings the bonds too. */
enum gesso_topology_part {
    GESSO_NEEDS_BONDS = 1,
    GESSO_NEEDS_ORDERS = 2,
    GESSO_NEEDS_GRAPH = 4,
    GESSO_NEEDS_MOLECULES = 8,
    GESSO_NEEDS_FOREST = 16
};

typedef struct gesso_topology {
    gesso_polymers polymers;
    gesso_bond_list bonds;
    gesso_graph graph;
    /* For each atom, which connected set it is in: from 0, in the order of their first atoms. */
    uint32_t *molecules;
    gesso_forest forest;

    gesso_molecule basis;        /* the arrays that it is worked out from */
    float (*first_positions)[3]; /* once the atoms have moved, until the bonds are found */
    bool is_shared;              /* it belongs to the molecule's builder */
    unsigned parts;
    pthread_mutex_t lock;
} gesso_topology;

/* Whether each frame has bonds of its own. */
static inline bool gesso_may_react(const gesso_molecule *molecule) {
    return !molecule->has_all_bonds && !molecule->residues[0].name[0];
}

/* For the builder, which keeps it up to date and destroys it. It has its polymers. */
gesso_topology *gesso_topology_create(const gesso_molecule *molecule, gesso_error *error);
void gesso_topology_destroy(gesso_topology *topology);
/* Call it before the positions that it was made from change. */
bool gesso_topology_prepare_move(gesso_topology *topology, gesso_error *error);
/* And this afterwards. */
void gesso_topology_finish_move(gesso_topology *topology, const gesso_molecule *moved);

/* The molecule's topology with these parts, or NULL. A copy of the struct with other residues,
 * names or bonds gets one of its own, which closing destroys. Safe on any thread. */
gesso_topology *gesso_topology_open(const gesso_molecule *molecule, unsigned parts,
                                    gesso_error *error);
bool gesso_topology_need(gesso_topology *topology, unsigned parts, gesso_error *error);
void gesso_topology_close(gesso_topology *topology);

#endif
