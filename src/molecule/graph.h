/* Bonds as a graph: neighbours, rings and connected sets. */
#ifndef GESSO_MOLECULE_GRAPH_H
#define GESSO_MOLECULE_GRAPH_H

#include "molecule/topology.h"

enum {
    GESSO_LARGEST_RING = 7
};

/* After a failure the graph is empty. */
bool gesso_graph_build(gesso_graph *graph, const gesso_bond_list *bonds, size_t atom_count,
                       gesso_error *error);
void gesso_graph_release(gesso_graph *graph);

/* The smallest ring through the bond between `a` and `b`, starting with those two. Returns its
 * size, or 0 if there is none up to the largest. */
size_t gesso_find_ring(const gesso_graph *graph, uint32_t a, uint32_t b,
                       uint32_t ring[GESSO_LARGEST_RING]);

/* For each atom the number of its connected set, in which a residue's virtual sites count too. The
 * caller frees the result, which is NULL on failure. */
uint32_t *gesso_number_molecules(const gesso_bond_list *bonds, const gesso_molecule *molecule,
                                 gesso_error *error);

/* Union-find, in which each set's root is its lowest member. `parents` starts as 0, 1, 2... */
static inline uint32_t gesso_root_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

static inline void gesso_unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = gesso_root_of(parents, a);
    b = gesso_root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
