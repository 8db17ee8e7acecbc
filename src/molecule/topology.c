#include "molecule/topology.h"

#include "base/memory.h"
#include "molecule/bond_orders.h"
#include "molecule/bond_search.h"
#include "molecule/builder.h"
#include "molecule/graph.h"
#include "molecule/measure.h"

#include <gesso/bonds.h>

#include <stdlib.h>

gesso_topology *gesso_topology_create(const gesso_molecule *molecule, gesso_error *error) {
    gesso_topology *topology = gesso_allocate(1, sizeof *topology, error);
    if (!topology) {
        return NULL;
    }
    topology->basis = *molecule;
    pthread_mutex_init(&topology->lock, NULL);
    if (!gesso_polymers_find(&topology->polymers, molecule, error)) {
        gesso_topology_destroy(topology);
        return NULL;
    }
    return topology;
}

static void forget_bonds(gesso_topology *topology) {
    gesso_bond_list_release(&topology->bonds);
    gesso_graph_release(&topology->graph);
    gesso_forest_release(&topology->forest);
    free(topology->molecules);
    topology->molecules = NULL;
    topology->parts = 0;
}

void gesso_topology_destroy(gesso_topology *topology) {
    if (topology) {
        forget_bonds(topology);
        free(topology->polymers.monomers);
        free(topology->first_positions);
        pthread_mutex_destroy(&topology->lock);
        free(topology);
    }
}

bool gesso_topology_prepare_move(gesso_topology *topology, gesso_error *error) {
    gesso_molecule *basis = &topology->basis;
    if (topology->parts || topology->first_positions || basis->has_all_bonds ||
        gesso_may_react(basis)) {
        return true;
    }
    size_t size = sizeof *basis->positions;
    if (!(topology->first_positions = gesso_allocate_aligned(basis->atom_count, size, error))) {
        return false;
    }
    basis->positions =
        memcpy(topology->first_positions, basis->positions, basis->atom_count * size);
    return true;
}

void gesso_topology_finish_move(gesso_topology *topology, const gesso_molecule *moved) {
    if (gesso_may_react(moved)) {
        forget_bonds(topology);
    }
    if (!topology->first_positions) {
        topology->basis = *moved;
    }
}

static bool make_part(gesso_topology *topology, unsigned part, gesso_error *error) {
    const gesso_molecule *basis = &topology->basis;
    switch (part) {
    case GESSO_NEEDS_BONDS:
        return gesso_find_bonds(&topology->bonds, basis, &topology->polymers, error);
    case GESSO_NEEDS_ORDERS:
        return gesso_find_bond_orders(&topology->bonds, basis, error);
    case GESSO_NEEDS_GRAPH:
        return gesso_graph_build(&topology->graph, &topology->bonds, basis->atom_count, error);
    case GESSO_NEEDS_FOREST:
        return gesso_forest_build(&topology->forest, &topology->bonds, basis, error);
    default:
        topology->molecules = gesso_number_molecules(&topology->bonds, basis, error);
        return topology->molecules != NULL;
    }
}

bool gesso_topology_need(gesso_topology *topology, unsigned parts, gesso_error *error) {
    parts |= parts ? GESSO_NEEDS_BONDS : 0;
    bool ok = true;
    pthread_mutex_lock(&topology->lock);
    for (unsigned part = 1; ok && part <= parts; part <<= 1) {
        if (part & parts & ~topology->parts) {
            ok = make_part(topology, part, error);
            topology->parts |= ok ? part : 0;
        }
    }
    pthread_mutex_unlock(&topology->lock);
    return ok;
}

/* Whether a copy of the struct is the same in all that its topology follows from. Other positions
 * are just another frame. */
static bool has_same_atoms(const gesso_molecule *a, const gesso_molecule *b) {
    return a->elements == b->elements && a->flags == b->flags && a->altlocs == b->altlocs &&
           a->names == b->names && a->name_indices == b->name_indices &&
           a->residues == b->residues && a->residue_count == b->residue_count &&
           a->residue_indices == b->residue_indices && a->chains == b->chains &&
           a->bonds == b->bonds && a->bond_count == b->bond_count &&
           a->bond_orders == b->bond_orders && a->has_all_bonds == b->has_all_bonds &&
           (a->positions == b->positions || !gesso_may_react(a));
}

gesso_topology *gesso_topology_open(const gesso_molecule *molecule, unsigned parts,
                                    gesso_error *error) {
    if (!gesso_check_arrays(molecule, error)) {
        return NULL;
    }
    const gesso_builder *builder = gesso_builder_of(molecule);
    gesso_topology *topology = builder && has_same_atoms(molecule, &builder->view)
                                   ? builder->topology
                                   : gesso_topology_create(molecule, error);
    if (topology && !gesso_topology_need(topology, parts, error)) {
        gesso_topology_close(topology);
        return NULL;
    }
    return topology;
}

void gesso_topology_close(gesso_topology *topology) {
    gesso_topology_destroy(topology && topology->is_shared ? NULL : topology);
}

bool gesso_molecule_count_bonds(const gesso_molecule *molecule, size_t *count, gesso_error *error) {
    gesso_topology *topology = gesso_topology_open(molecule, GESSO_NEEDS_BONDS, error);
    bool ok = topology != NULL;
    *count = ok ? topology->bonds.count : 0;
    gesso_topology_close(topology);
    return ok;
}

/* The arrays follow the struct in one allocation. */
static gesso_bonds *copy_bonds(const gesso_bond_list *all, const bool *is_chosen,
                               gesso_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        count += !is_chosen || (is_chosen[all->pairs[i][0]] && is_chosen[all->pairs[i][1]]);
    }
    gesso_bonds *bonds = gesso_allocate(1, sizeof *bonds + count * (sizeof *all->pairs + 1), error);
    if (!bonds) {
        return NULL;
    }
    bonds->pairs = (void *)(bonds + 1);
    bonds->orders = (uint8_t *)(bonds->pairs + count);
    for (size_t i = 0; i < all->count; i++) {
        if (!is_chosen || (is_chosen[all->pairs[i][0]] && is_chosen[all->pairs[i][1]])) {
            memcpy(bonds->pairs[bonds->count], all->pairs[i], sizeof *all->pairs);
            bonds->orders[bonds->count++] = all->orders[i];
        }
    }
    return bonds;
}

gesso_bonds *gesso_bonds_create(const gesso_bonds_desc *desc, gesso_error *error) {
    gesso_topology *topology = gesso_topology_open(desc->molecule, GESSO_NEEDS_ORDERS, error);
    bool *is_chosen =
        topology && desc->atoms ? gesso_allocate(desc->molecule->atom_count, 1, error) : NULL;
    for (size_t i = 0; is_chosen && i < desc->atom_count; i++) {
        is_chosen[desc->atoms[i]] = true;
    }
    gesso_bonds *bonds = topology && (is_chosen || !desc->atoms)
                             ? copy_bonds(&topology->bonds, is_chosen, error)
                             : NULL;
    free(is_chosen);
    gesso_topology_close(topology);
    return bonds;
}

void gesso_bonds_destroy(gesso_bonds *bonds) {
    free(bonds);
}
