#include "molecule/forest.h"

#include "base/memory.h"
#include "molecule/bond_search.h"
#include "molecule/graph.h"

#include <stdlib.h>

enum {
    /* One with more atoms is a whole system of particles. */
    LARGEST_TIED_RESIDUE = 256
};

/* Adds the pair to the branches, unless it would close a ring. */
static bool join(gesso_bond_list *branches, uint32_t *sets, uint32_t a, uint32_t b) {
    if (gesso_root_of(sets, a) == gesso_root_of(sets, b)) {
        return false;
    }
    gesso_unite(sets, a, b);
    branches->pairs[branches->count][0] = a;
    branches->pairs[branches->count++][1] = b;
    return true;
}

static void tie_residues(gesso_bond_list *branches, uint32_t *sets,
                         const gesso_molecule *molecule) {
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        bool is_one_molecule = residue->kind == GESSO_RESIDUE_WATER
                                   ? gesso_is_lone_water(residue)
                                   : residue->kind != GESSO_RESIDUE_ION && residue->name[0] &&
                                         residue->atom_count <= LARGEST_TIED_RESIDUE;
        for (uint32_t k = 1; is_one_molecule && k < residue->atom_count; k++) {
            join(branches, sets, gesso_residue_atom(molecule, residue, k - 1),
                 gesso_residue_atom(molecule, residue, k));
        }
    }
}

/* Breadth first from `root`, with the steps as the queue. It notes each atom's tree. */
static void grow_tree(gesso_forest *forest, const gesso_graph *graph,
                      const gesso_molecule *molecule, uint32_t root, uint32_t *tree_of) {
    gesso_tree *tree = &forest->trees[forest->tree_count];
    uint32_t first = forest->tree_count ? tree[-1].first + tree[-1].count : 0;
    *tree = (gesso_tree){first, 1, .is_solvent = molecule->flags[root] & GESSO_ATOM_SOLVENT};
    uint32_t(*steps)[2] = forest->steps + first;
    steps[0][0] = steps[0][1] = root;
    for (uint32_t at = 0; at < tree->count; at++) {
        uint32_t atom = steps[at][0];
        tree_of[atom] = (uint32_t)forest->tree_count;
        tree->has_polymer |= gesso_is_polymer(gesso_residue_of(molecule, atom));
        for (size_t i = graph->starts[atom]; i < graph->starts[atom + 1]; i++) {
            if (graph->neighbors[i] != steps[at][1]) {
                steps[tree->count][0] = graph->neighbors[i];
                steps[tree->count++][1] = atom;
            }
        }
    }
    forest->tree_count++;
}

static bool find_branches(gesso_forest *forest, gesso_bond_list *branches, uint32_t *sets,
                          const gesso_bond_list *bonds, gesso_error *error) {
    size_t capacity = 0;
    for (size_t i = 0; i < bonds->count; i++) {
        if (join(branches, sets, bonds->pairs[i][0], bonds->pairs[i][1])) {
            continue;
        }
        if (!gesso_reserve(&forest->closures, &capacity, forest->closure_count + 1,
                           sizeof *forest->closures, error)) {
            return false;
        }
        memcpy(forest->closures[forest->closure_count++], bonds->pairs[i], sizeof *bonds->pairs);
    }
    return true;
}

bool gesso_forest_build(gesso_forest *forest, const gesso_bond_list *bonds,
                        const gesso_molecule *molecule, gesso_error *error) {
    size_t count = molecule->atom_count;
    gesso_bond_list branches = {.pairs = gesso_allocate(count, sizeof *branches.pairs, error)};
    uint32_t *sets = gesso_allocate(count, sizeof *sets, error);
    gesso_graph graph = {0};
    for (uint32_t atom = 0; sets && atom < count; atom++) {
        sets[atom] = atom;
    }
    bool ok = branches.pairs && sets && find_branches(forest, &branches, sets, bonds, error);
    if (ok) {
        tie_residues(&branches, sets, molecule);
    }
    ok = ok && gesso_graph_build(&graph, &branches, count, error) &&
         (forest->steps = gesso_allocate(count, sizeof *forest->steps, error)) &&
         (forest->trees = gesso_allocate(count - branches.count, sizeof *forest->trees, error));
    if (ok) {
        uint32_t *tree_of = memset(sets, UINT8_MAX, count * sizeof *sets);
        for (uint32_t atom = 0; atom < count; atom++) {
            if (tree_of[atom] == UINT32_MAX) {
                grow_tree(forest, &graph, molecule, atom, tree_of);
            }
        }
        for (size_t i = 0; i < forest->closure_count; i++) {
            forest->closures[i][2] = tree_of[forest->closures[i][0]];
        }
    } else {
        gesso_forest_release(forest);
    }
    gesso_graph_release(&graph);
    free(branches.pairs);
    free(sets);
    return ok;
}

void gesso_forest_release(gesso_forest *forest) {
    free(forest->steps);
    free(forest->trees);
    free(forest->closures);
    *forest = (gesso_forest){0};
}
