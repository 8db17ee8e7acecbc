#include "molecule/graph.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    /* The search for a ring passes over atoms with more bonds: metals, which close false rings. */
    MOST_RING_BONDS = 4
};

bool gesso_graph_build(gesso_graph *graph, const gesso_bond_list *bonds, size_t atom_count,
                       gesso_error *error) {
    graph->starts = gesso_allocate(atom_count + 2, sizeof *graph->starts, error);
    graph->neighbors = gesso_allocate(bonds->count, 2 * sizeof *graph->neighbors, error);
    if (!graph->starts || !graph->neighbors) {
        gesso_graph_release(graph);
        return false;
    }
    /* A counting sort. Filling an atom's list moves its entry in `next` to the start of the
     * following atom's. */
    size_t *next = graph->starts + 1;
    for (size_t i = 0; i < 2 * bonds->count; i++) {
        next[bonds->pairs[i / 2][i % 2] + 1]++;
    }
    for (size_t atom = 1; atom < atom_count; atom++) {
        next[atom] += next[atom - 1];
    }
    for (size_t i = 0; i < 2 * bonds->count; i++) {
        graph->neighbors[next[bonds->pairs[i / 2][i % 2]]++] = bonds->pairs[i / 2][1 - i % 2];
    }
    return true;
}

void gesso_graph_release(gesso_graph *graph) {
    free(graph->starts);
    free(graph->neighbors);
    *graph = (gesso_graph){0};
}

/* Depth first: lengthens a path of `length` atoms until it is a ring of `size`. */
static bool close_ring(const gesso_graph *graph, uint32_t *path, size_t length, size_t size) {
    size_t first = graph->starts[path[length - 1]], end = graph->starts[path[length - 1] + 1];
    for (size_t i = first; end - first <= MOST_RING_BONDS && i < end; i++) {
        uint32_t next = graph->neighbors[i];
        size_t place = 0;
        while (place < length && path[place] != next) {
            place++;
        }
        if (length == size && place == 0) {
            return true;
        }
        if (length < size && place == length) {
            path[length] = next;
            if (close_ring(graph, path, length + 1, size)) {
                return true;
            }
        }
    }
    return false;
}

size_t gesso_find_ring(const gesso_graph *graph, uint32_t a, uint32_t b,
                       uint32_t ring[GESSO_LARGEST_RING]) {
    ring[0] = a;
    ring[1] = b;
    for (size_t size = 3; size <= GESSO_LARGEST_RING; size++) {
        if (close_ring(graph, ring, 2, size)) {
            return size;
        }
    }
    return 0;
}

static uint32_t first_real_atom(const gesso_molecule *molecule, const gesso_residue *residue) {
    uint32_t i = 0;
    while (i + 1 < residue->atom_count &&
           molecule->flags[gesso_residue_atom(molecule, residue, i)] & GESSO_ATOM_VIRTUAL) {
        i++;
    }
    return gesso_residue_atom(molecule, residue, i);
}

uint32_t *gesso_number_molecules(const gesso_bond_list *bonds, const gesso_molecule *molecule,
                                 gesso_error *error) {
    size_t atom_count = molecule->atom_count;
    uint32_t *sets = gesso_allocate(atom_count, sizeof *sets, error);
    if (!sets) {
        return NULL;
    }
    for (uint32_t atom = 0; atom < atom_count; atom++) {
        sets[atom] = atom;
    }
    for (size_t i = 0; i < bonds->count; i++) {
        gesso_unite(sets, bonds->pairs[i][0], bonds->pairs[i][1]);
    }
    for (uint32_t atom = 0; atom < atom_count; atom++) {
        if (molecule->flags[atom] & GESSO_ATOM_VIRTUAL) {
            gesso_unite(sets, atom, first_real_atom(molecule, gesso_residue_of(molecule, atom)));
        }
    }
    /* A parent comes before its children, so it has its number by the time that they ask. */
    for (uint32_t atom = 0, count = 0; atom < atom_count; atom++) {
        sets[atom] = sets[atom] == atom ? count++ : sets[sets[atom]];
    }
    return sets;
}
