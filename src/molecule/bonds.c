#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "molecule/backbone.h"
#include "molecule/elements.h"
#include "spatial/neighbors.h"

#include <gesso/bonds.h>

#include <stdlib.h>
#include <string.h>

enum {
    ATOMS_PER_TASK = 4096,
    /* A body-centred metal has 14 neighbours. An atom with more lies in a heap, and gets none. */
    MOST_BONDS = 16,
    /* One with more atoms is a whole system of particles, not a monomer or a lipid's beads. */
    LARGEST_RESIDUE = 64
};

/* In ångströms. Martini's beads follow at 4.7 or less. */
static const float TOLERANCE = 0.4F, SHORTEST_BOND = 0.4F, LONGEST_BEAD_BOND = 5.8F;
static const float LONGEST_STRAINED_BOND = 2.7F;
/* Twice the reach of carbon, which most searches have. */
static const float SMALLEST_CELL = 3.9F;

/* Covalent radii in picometres, ten elements a line, from Cordero et al., Dalton Trans. 2832
 * (2008). Noble gases, alkali metals, Ca, Sr, Ba, Ra and all past Cm have 0: they get no bonds. */
/* clang-format off */
static const uint8_t RADII[GESSO_ELEMENT_COUNT] = {
      0,  31,   0,   0,  96,  84,  76,  71,  66,  57,
      0,   0, 141, 121, 111, 107, 105, 102,   0,   0,
      0, 170, 160, 153, 139, 150, 142, 138, 124, 132,
    122, 122, 120, 119, 120, 120,   0,   0,   0, 190,
    175, 164, 154, 147, 146, 142, 139, 145, 144, 142,
    139, 139, 138, 139,   0,   0,   0, 207, 204, 203,
    201, 199, 198, 198, 196, 194, 192, 192, 189, 190,
    187, 187, 175, 170, 162, 151, 144, 141, 136, 136,
    132, 145, 146, 148, 140, 150,   0,   0,   0, 215,
    206, 200, 196, 190, 187, 180, 169};
/* clang-format on */

enum atom_state {
    CHOSEN = 1,
    LISTED = 2 /* an end of one of the file's bonds */
};

typedef struct pair_list {
    uint32_t (*pairs)[2];
    size_t count, capacity;
    bool has_failed;
} pair_list;

typedef struct bond_search {
    const gesso_molecule *molecule;
    uint8_t *states;
    uint8_t *conformers; /* 0 for an atom that all alternate locations share */
    pair_list listed;    /* sorted */
    uint32_t *atoms;     /* those that can bond by radius */
    size_t atom_count;
    bool has_nonmetals;
    gesso_grid grid;
    /* One for each task, then one for complete_residues(). */
    pair_list *found;
    size_t task_count;
} bond_search;

static float reach(uint8_t a, uint8_t b) {
    return (float)(RADII[a] + RADII[b]) * 0.01F + TOLERANCE;
}

static bool is_metal(uint8_t element) {
    return element == 4 || element == 12 || element == 13 || (element >= 21 && element <= 31) ||
           (element >= 39 && element <= 50) || element >= 57;
}

static int compare_pairs(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    int end = a[0] == b[0];
    return (a[end] > b[end]) - (a[end] < b[end]);
}

static void append(pair_list *list, uint32_t a, uint32_t b) {
    if (list->count == list->capacity &&
        !gesso_reserve(&list->pairs, &list->capacity, list->count + 1, sizeof *list->pairs, NULL)) {
        list->has_failed = true;
        return;
    }
    list->pairs[list->count][0] = GESSO_MIN(a, b);
    list->pairs[list->count++][1] = GESSO_MAX(a, b);
}

static void add_found(const bond_search *search, pair_list *list, uint32_t a, uint32_t b) {
    uint8_t both = search->states[a] & search->states[b];
    const uint32_t pair[2] = {GESSO_MIN(a, b), GESSO_MAX(a, b)};
    bool is_listed = both & LISTED && bsearch(pair, search->listed.pairs, search->listed.count,
                                              sizeof pair, compare_pairs);
    if (both & CHOSEN && !is_listed) {
        append(list, a, b);
    }
}

static void take_listed(bond_search *search) {
    const gesso_molecule *molecule = search->molecule;
    for (size_t i = 0; i < molecule->bond_count; i++) {
        uint32_t a = molecule->bonds[i][0], b = molecule->bonds[i][1];
        if (search->states[a] & search->states[b] & CHOSEN) {
            append(&search->listed, a, b);
            search->states[a] |= LISTED;
            search->states[b] |= LISTED;
        }
    }
    if (search->listed.count && !molecule->has_all_bonds) {
        qsort(search->listed.pairs, search->listed.count, sizeof(uint32_t[2]), compare_pairs);
    }
}

/* A molecule only tells the first alternate location from the later ones. Those are told apart by
 * their order among a site's atoms of one name. `counts` is zero for each name, before and after.
 */
static void number_conformers(bond_search *search, size_t first_residue, size_t end_residue,
                              uint8_t *counts) {
    const gesso_molecule *molecule = search->molecule;
    const gesso_residue *last = &molecule->residues[end_residue - 1];
    size_t first = molecule->residues[first_residue].first_atom;
    size_t end = last->first_atom + last->atom_count;
    bool has_later = false;
    for (size_t i = first; i < end; i++) {
        if (molecule->flags[i] & GESSO_ATOM_LATER_ALTLOC) {
            search->conformers[i] = (uint8_t)(1 + ++counts[molecule->name_indices[i]]);
            has_later = true;
        }
    }
    for (size_t i = first; has_later && i < end; i++) {
        /* Where the residue itself differs, only the backbone can be shared. */
        const char *name = molecule->names[molecule->name_indices[i]].text;
        bool is_own =
            end_residue > first_residue + 1 && name[0] && name[1] && strcmp(name, "CA") != 0;
        if (!search->conformers[i] && (counts[molecule->name_indices[i]] || is_own)) {
            search->conformers[i] = 1;
        }
    }
    for (size_t i = first; has_later && i < end; i++) {
        counts[molecule->name_indices[i]] = 0;
    }
}

static bool find_conformers(bond_search *search, gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    uint8_t *counts = gesso_allocate(molecule->name_count, 1, error);
    if (!counts) {
        return false;
    }
    for (size_t first = 0, end; first < molecule->residue_count; first = end) {
        end = gesso_site_end(molecule, first);
        number_conformers(search, first, end, counts);
    }
    free(counts);
    return true;
}

static bool may_bond(const bond_search *search, uint32_t a, gesso_neighbor neighbor) {
    const gesso_molecule *molecule = search->molecule;
    uint32_t b = neighbor.index;
    float longest = reach(molecule->elements[a], molecule->elements[b]);
    if (neighbor.squared_distance > longest * longest ||
        neighbor.squared_distance < SHORTEST_BOND * SHORTEST_BOND) {
        return false;
    }
    const uint8_t *conformers = search->conformers;
    if (conformers[a] && conformers[b] && conformers[a] != conformers[b]) {
        return false;
    }
    if ((molecule->flags[a] | molecule->flags[b]) & GESSO_ATOM_SOLVENT) {
        return molecule->residue_indices[a] == molecule->residue_indices[b];
    }
    /* Metals that share ligands, as in an iron-sulphur cluster, are as near as bonded ones. */
    return !(is_metal(molecule->elements[a]) && is_metal(molecule->elements[b]) &&
             search->has_nonmetals);
}

static void bond_hydrogen(const bond_search *search, uint32_t atom, pair_list *list) {
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count =
        gesso_grid_find(&search->grid, search->molecule->positions[atom], SMALLEST_CELL / 2, near);
    const gesso_neighbor *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        if ((!nearest || near[i].squared_distance < nearest->squared_distance) &&
            may_bond(search, atom, near[i])) {
            nearest = &near[i];
        }
    }
    if (nearest) {
        add_found(search, list, atom, nearest->index);
    }
}

/* A bond is found from its larger atom, so that one metal does not widen every search. */
static void bond_heavy_atom(const bond_search *search, uint32_t atom, pair_list *list) {
    const uint8_t *elements = search->molecule->elements;
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(&search->grid, search->molecule->positions[atom],
                                   reach(elements[atom], elements[atom]), near);
    uint64_t rank = (uint64_t)RADII[elements[atom]] << 32 | atom;
    size_t smaller = 0;
    for (size_t i = 0; i < count; i++) {
        near[smaller] = near[i];
        smaller += ((uint64_t)RADII[elements[near[i].index]] << 32 | near[i].index) < rank;
    }
    size_t before = list->count;
    for (size_t i = 0; i < smaller; i++) {
        if (may_bond(search, atom, near[i])) {
            add_found(search, list, atom, near[i].index);
        }
    }
    if (list->count > before + MOST_BONDS) {
        list->count = before;
    }
}

static void bond_atoms(void *user, size_t task, size_t thread) {
    (void)thread;
    bond_search *search = user;
    pair_list list = {0};
    size_t end = GESSO_MIN((task + 1) * ATOMS_PER_TASK, search->atom_count);
    for (size_t i = task * ATOMS_PER_TASK; i < end; i++) {
        uint32_t atom = search->atoms[i];
        if (search->molecule->elements[atom] != GESSO_HYDROGEN) {
            bond_heavy_atom(search, atom, &list);
        } else if (!(search->states[atom] & LISTED)) {
            bond_hydrogen(search, atom, &list);
        }
    }
    search->found[task] = list;
}

/* OPM marks a membrane's planes with nitrogens and oxygens in residues named DUM. */
static bool can_bond(const bond_search *search, uint32_t atom) {
    const gesso_molecule *molecule = search->molecule;
    const gesso_residue *residue = &molecule->residues[molecule->residue_indices[atom]];
    return search->states[atom] & CHOSEN && RADII[molecule->elements[atom]] &&
           residue->kind != GESSO_RESIDUE_ION && memcmp(residue->name, "DUM", sizeof "DUM") != 0;
}

/* Lists the heavy atoms, which alone go into the grid, and then the hydrogens. */
static bool index_atoms(bond_search *search, gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    float cell_size = SMALLEST_CELL;
    for (uint32_t atom = 0; atom < molecule->atom_count; atom++) {
        uint8_t element = molecule->elements[atom];
        search->has_nonmetals |= element > GESSO_HYDROGEN && !is_metal(element);
        if (element != GESSO_HYDROGEN && can_bond(search, atom)) {
            search->atoms[search->atom_count++] = atom;
            cell_size = GESSO_MAX(cell_size, reach(element, element));
        }
    }
    size_t heavy_count = search->atom_count;
    for (uint32_t atom = 0; atom < molecule->atom_count; atom++) {
        if (molecule->elements[atom] == GESSO_HYDROGEN && can_bond(search, atom)) {
            search->atoms[search->atom_count++] = atom;
        }
    }
    return gesso_grid_build(&search->grid, molecule->positions, search->atoms, heavy_count,
                            cell_size, error);
}

/* Particles in no named residue, such as numbered types, are in no known order. */
static bool is_beads(const gesso_molecule *molecule, const gesso_residue *residue) {
    size_t count = 0;
    while (count < residue->atom_count && !molecule->elements[residue->first_atom + count]) {
        count++;
    }
    return residue->name[0] && count == residue->atom_count && count <= LARGEST_RESIDUE;
}

/* Each bead joins the one before or, at the start of a branch, the nearest earlier one. */
static void join_beads(const bond_search *search, const gesso_residue *residue, pair_list *list) {
    const float(*positions)[3] = search->molecule->positions;
    uint32_t first = residue->first_atom;
    for (uint32_t bead = first + 1; bead < first + residue->atom_count; bead++) {
        float least = LONGEST_BEAD_BOND * LONGEST_BEAD_BOND;
        uint32_t partner = GESSO_NO_ATOM;
        for (uint32_t other = bead; other-- > first && partner != bead - 1;) {
            float squared = gesso_squared_distance(positions[bead], positions[other]);
            if (squared < least) {
                least = squared;
                partner = other;
            }
        }
        if (partner != GESSO_NO_ATOM) {
            add_found(search, list, partner, bead);
        }
    }
}

static bool is_trace(const gesso_molecule *molecule, const gesso_monomer *monomer) {
    return monomer->is_nucleic
               ? molecule->residues[monomer->residue].atom_count == 1 ||
                     !molecule->elements[monomer->trace]
               : monomer->nitrogen == GESSO_NO_ATOM && monomer->carbon == GESSO_NO_ATOM;
}

/* The lowest atom of those that bonds connect within a residue. */
static uint32_t piece_of(const uint8_t *steps_back, uint32_t atom) {
    while (steps_back[atom]) {
        atom -= steps_back[atom];
    }
    return atom;
}

static void join_pieces(uint8_t *steps_back, uint32_t a, uint32_t b) {
    a = piece_of(steps_back, a);
    b = piece_of(steps_back, b);
    steps_back[GESSO_MAX(a, b)] = (uint8_t)(GESSO_MAX(a, b) - GESSO_MIN(a, b));
}

static bool is_framework(const gesso_molecule *molecule, uint32_t atom) {
    return molecule->elements[atom] > GESSO_HYDROGEN &&
           !(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC);
}

/* Joins the two nearest pieces of a residue. False if none are near enough. */
static bool mend_once(const bond_search *search, const gesso_residue *residue, uint8_t *steps_back,
                      pair_list *list) {
    const gesso_molecule *molecule = search->molecule;
    float least = LONGEST_STRAINED_BOND * LONGEST_STRAINED_BOND;
    uint32_t best[2] = {0, 0};
    for (uint32_t a = residue->first_atom; a < residue->first_atom + residue->atom_count; a++) {
        for (uint32_t b = residue->first_atom; b < a && is_framework(molecule, a); b++) {
            float squared = gesso_squared_distance(molecule->positions[a], molecule->positions[b]);
            if (squared < least && is_framework(molecule, b) &&
                piece_of(steps_back, a) != piece_of(steps_back, b)) {
                least = squared;
                best[0] = a;
                best[1] = b;
            }
        }
    }
    if (best[0] != best[1]) {
        join_pieces(steps_back, best[0], best[1]);
        add_found(search, list, best[0], best[1]);
    }
    return best[0] != best[1];
}

/* An amino acid or nucleotide is one piece, even in an old model with bonds far too long. */
static void mend_residue(const bond_search *search, const gesso_residue *residue,
                         uint8_t *steps_back, pair_list *list) {
    size_t pieces = 0;
    for (uint32_t i = residue->first_atom; i < residue->first_atom + residue->atom_count; i++) {
        if (is_framework(search->molecule, i)) {
            if (!(search->states[i] & CHOSEN)) {
                return;
            }
            pieces += !steps_back[i];
        }
    }
    while (pieces > 1 && mend_once(search, residue, steps_back, list)) {
        pieces--;
    }
}

static void connect_all(const gesso_molecule *molecule, const pair_list *list,
                        uint8_t *steps_back) {
    for (size_t i = 0; i < list->count; i++) {
        uint32_t a = list->pairs[i][0], b = list->pairs[i][1];
        uint32_t residue = molecule->residue_indices[a];
        if (residue == molecule->residue_indices[b] && is_framework(molecule, a) &&
            is_framework(molecule, b) &&
            molecule->residues[residue].atom_count <= LARGEST_RESIDUE) {
            join_pieces(steps_back, a, b);
        }
    }
}

static void link_monomers(const bond_search *search, const gesso_monomer pair[2], pair_list *list) {
    const gesso_molecule *molecule = search->molecule;
    uint32_t carbon = pair[0].carbon, nitrogen = pair[1].nitrogen;
    if (is_trace(molecule, pair) || is_trace(molecule, pair + 1)) {
        add_found(search, list, pair[0].trace, pair[1].trace);
    } else if (carbon != GESSO_NO_ATOM && nitrogen != GESSO_NO_ATOM) {
        float squared =
            gesso_squared_distance(molecule->positions[carbon], molecule->positions[nitrogen]);
        float usual = reach(molecule->elements[carbon], molecule->elements[nitrogen]);
        if (squared > usual * usual && squared < LONGEST_STRAINED_BOND * LONGEST_STRAINED_BOND) {
            add_found(search, list, carbon, nitrogen);
        }
    }
}

/* Adds the bonds that follow from what residues are, and not from radii. */
static bool complete_residues(const bond_search *search, pair_list *list, gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    for (size_t i = 0; i < molecule->residue_count; i++) {
        if (is_beads(molecule, &molecule->residues[i])) {
            join_beads(search, &molecule->residues[i], list);
        }
    }
    gesso_backbone backbone;
    uint8_t *steps_back = gesso_allocate(molecule->atom_count, 1, error);
    bool ok = gesso_backbone_find(&backbone, molecule, error) && steps_back;
    for (size_t i = 0; ok && i <= search->task_count; i++) {
        connect_all(molecule, i < search->task_count ? &search->found[i] : &search->listed,
                    steps_back);
    }
    for (size_t i = 0; ok && i < backbone.count; i++) {
        const gesso_monomer *monomer = &backbone.monomers[i];
        if (molecule->residues[monomer->residue].atom_count <= LARGEST_RESIDUE) {
            mend_residue(search, &molecule->residues[monomer->residue], steps_back, list);
        }
        if (monomer->is_joined) {
            link_monomers(search, monomer - 1, list);
        }
    }
    gesso_backbone_release(&backbone);
    free(steps_back);
    return ok;
}

static bool infer_bonds(bond_search *search, size_t chosen_count, gesso_error *error) {
    search->atoms = gesso_allocate(chosen_count, sizeof *search->atoms, error);
    search->conformers = gesso_allocate(search->molecule->atom_count, 1, error);
    if (!search->atoms || !search->conformers || !find_conformers(search, error) ||
        !index_atoms(search, error)) {
        return false;
    }
    search->task_count = gesso_divide_up(search->atom_count, ATOMS_PER_TASK);
    search->found = gesso_allocate(search->task_count + 1, sizeof *search->found, error);
    if (!search->found) {
        return false;
    }
    gesso_parallel_for(search->task_count, bond_atoms, search);
    return complete_residues(search, &search->found[search->task_count], error);
}

/* The pairs follow the struct in one allocation. */
static gesso_bonds *gather(const bond_search *search, gesso_error *error) {
    size_t list_count = search->found ? search->task_count + 1 : 0;
    size_t total = search->listed.count;
    bool has_failed = search->listed.has_failed;
    for (size_t i = 0; i < list_count; i++) {
        total += search->found[i].count;
        has_failed |= search->found[i].has_failed;
    }
    if (has_failed) {
        gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory for bonds");
        return NULL;
    }
    gesso_bonds *bonds = gesso_allocate(1, sizeof *bonds + total * sizeof *bonds->pairs, error);
    for (size_t i = 0; bonds && i <= list_count; i++) {
        const pair_list *list = i < list_count ? &search->found[i] : &search->listed;
        bonds->pairs = (void *)(bonds + 1);
        if (list->count) {
            memcpy(bonds->pairs + bonds->count, list->pairs, list->count * sizeof *list->pairs);
            bonds->count += list->count;
        }
    }
    return bonds;
}

gesso_bonds *gesso_bonds_create(const gesso_bonds_desc *desc, gesso_error *error) {
    const gesso_molecule *molecule = desc->molecule;
    bond_search search = {molecule, .states = gesso_allocate(molecule->atom_count, 1, error)};
    if (!search.states) {
        return NULL;
    }
    size_t count = desc->atoms ? desc->atom_count : molecule->atom_count;
    for (size_t i = 0; i < count; i++) {
        search.states[desc->atoms ? desc->atoms[i] : i] = CHOSEN;
    }
    take_listed(&search);
    bool ok = molecule->has_all_bonds || infer_bonds(&search, count, error);
    gesso_bonds *bonds = ok ? gather(&search, error) : NULL;
    for (size_t i = 0; search.found && i <= search.task_count; i++) {
        free(search.found[i].pairs);
    }
    free(search.found);
    free(search.listed.pairs);
    free(search.atoms);
    free(search.conformers);
    free(search.states);
    gesso_grid_release(&search.grid);
    return bonds;
}

void gesso_bonds_destroy(gesso_bonds *bonds) {
    free(bonds);
}
