#include "molecule/bases.h"

#include "molecule/elements.h"
#include "molecule/graph.h"
#include "spatial/neighbors.h"

#include <math.h>

static const uint8_t PURINE[GESSO_MOST_BASE_CORNERS] = {
    GESSO_ROLE_C4, GESSO_ROLE_N3, GESSO_ROLE_C2, GESSO_ROLE_N1, GESSO_ROLE_C6,
    GESSO_ROLE_C5, GESSO_ROLE_N7, GESSO_ROLE_C8, GESSO_ROLE_N9};
enum {
    PYRIMIDINE_CORNERS = 6, /* the first of a purine's */
    SMALLEST_RING = 5,
    /* A nucleotide with its hydrogens has up to 34 atoms. */
    LARGEST_NUCLEOTIDE = 128
};
/* Ring bonds are 1.4 Å long. Atoms of the same names further apart are some other compound. */
static const float LONGEST_RING_BOND = 1.9F;

static bool take_named_rim(gesso_base *base, const gesso_molecule *molecule, const uint32_t *atoms,
                           uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = atoms[PURINE[i]], b = atoms[PURINE[(i + 1) % count]];
        if (a == GESSO_NO_ATOM || b == GESSO_NO_ATOM ||
            gesso_squared_distance(molecule->positions[a], molecule->positions[b]) >
                LONGEST_RING_BOND * LONGEST_RING_BOND) {
            return false;
        }
        base->corners[0][i] = a;
    }
    base->corner_counts[base->rim_count++] = count;
    return true;
}

/* One of carbon and nitrogen, as the sugar's is not. */
static bool is_base_ring(const gesso_molecule *molecule, const uint32_t *ring, size_t size) {
    bool is_base = size >= SMALLEST_RING;
    for (size_t i = 0; is_base && i < size; i++) {
        is_base = molecule->elements[ring[i]] != GESSO_OXYGEN &&
                  !(molecule->flags[ring[i]] & GESSO_ATOM_LATER_ALTLOC) &&
                  molecule->residue_indices[ring[i]] == molecule->residue_indices[ring[0]];
    }
    return is_base;
}

static bool has_corner(const gesso_base *base, uint32_t atom) {
    for (size_t rim = 0; rim < base->rim_count; rim++) {
        for (size_t i = 0; i < base->corner_counts[rim]; i++) {
            if (base->corners[rim][i] == atom) {
                return true;
            }
        }
    }
    return false;
}

static void add_ring(gesso_base *base, const uint32_t *ring, size_t size) {
    for (size_t i = 0; i < size; i++) {
        base->corners[base->rim_count][i] = ring[i];
    }
    base->corner_counts[base->rim_count++] = (uint32_t)size;
}

static void take_bonded_rims(gesso_base *base, const gesso_molecule *molecule,
                             const gesso_graph *graph, const gesso_residue *residue) {
    for (uint32_t i = 0; i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        for (size_t k = graph->starts[atom]; k < graph->starts[atom + 1]; k++) {
            uint32_t ring[GESSO_LARGEST_RING];
            bool is_new = base->rim_count < GESSO_MOST_BASE_RIMS && !has_corner(base, atom);
            size_t size = is_new ? gesso_find_ring(graph, atom, graph->neighbors[k], ring) : 0;
            if (is_base_ring(molecule, ring, size)) {
                add_ring(base, ring, size);
            }
        }
    }
}

static void find_root(gesso_base *base, const gesso_molecule *molecule, uint32_t sugar) {
    float least = INFINITY;
    for (size_t rim = 0; rim < base->rim_count; rim++) {
        for (size_t i = 0; i < base->corner_counts[rim]; i++) {
            uint32_t corner = base->corners[rim][i];
            float squared =
                gesso_squared_distance(molecule->positions[corner], molecule->positions[sugar]);
            base->root = squared < least ? corner : base->root;
            least = fminf(least, squared);
        }
    }
}

bool gesso_find_base(gesso_base *base, const gesso_molecule *molecule, gesso_topology *topology,
                     const uint8_t *roles, const gesso_monomer *monomer, gesso_error *error) {
    const gesso_residue *residue = &molecule->residues[monomer->residue];
    uint32_t atoms[GESSO_ROLE_COUNT];
    gesso_find_roles(molecule, roles, residue, atoms);
    *base = (gesso_base){0};
    if (!take_named_rim(base, molecule, atoms, GESSO_MOST_BASE_CORNERS) &&
        !take_named_rim(base, molecule, atoms, PYRIMIDINE_CORNERS) &&
        residue->atom_count > SMALLEST_RING && residue->atom_count <= LARGEST_NUCLEOTIDE &&
        molecule->elements[monomer->trace]) {
        if (!gesso_topology_need(topology, GESSO_NEEDS_GRAPH, error)) {
            return false;
        }
        take_bonded_rims(base, molecule, &topology->graph, residue);
    }
    uint32_t sugar = atoms[GESSO_ROLE_SUGAR_C1];
    find_root(base, molecule, sugar != GESSO_NO_ATOM ? sugar : monomer->trace);
    return true;
}
