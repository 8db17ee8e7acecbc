/* Bonds from covalent radii, in time linear in the atoms. */
#include "molecule/bond_search.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "molecule/elements.h"
#include "spatial/neighbors.h"

#include <stdlib.h>
#include <string.h>

enum {
    ATOMS_PER_TASK = 4096,
    /* A body-centred metal has 14 neighbours. An atom with more lies in a heap, and gets none. */
    MOST_BONDS = 16
};

/* In ångströms. */
static const float TOLERANCE = 0.4F, SHORTEST_BOND = 0.4F;
/* For two metals that something else could be holding together. */
static const float TIGHT_TOLERANCE = 0.2F;
/* Twice the reach of carbon, which most searches have. */
static const float SMALLEST_CELL = 3.9F;
/* How far a frame may stretch a bond past its reach, and the longest between beads or in a trace.
 */
static const float MOST_STRAIN = 1.2F, LONGEST_NAMED_BOND = 12;

/* Covalent radii in picometres, ten elements a line, from Cordero et al., Dalton Trans. 2832
 * (2008). All past Cm have 0: they get no bonds. */
/* clang-format off */
static const uint8_t RADII[GESSO_ELEMENT_COUNT] = {
      0,  31,  28, 128,  96,  84,  76,  71,  66,  57,
     58, 166, 141, 121, 111, 107, 105, 102, 106, 203,
    176, 170, 160, 153, 139, 150, 142, 138, 124, 132,
    122, 122, 120, 119, 120, 120, 116, 220, 195, 190,
    175, 164, 154, 147, 146, 142, 139, 145, 144, 142,
    139, 139, 138, 139, 140, 244, 215, 207, 204, 203,
    201, 199, 198, 198, 196, 194, 192, 192, 189, 190,
    187, 187, 175, 170, 162, 151, 144, 141, 136, 136,
    132, 145, 146, 148, 140, 150, 150,   0, 221, 215,
    206, 200, 196, 190, 187, 180, 169};
/* clang-format on */

typedef struct radius_search {
    gesso_bond_search *search;
    uint32_t *atoms; /* those that can bond: the heavy ones, and then the hydrogens */
    size_t heavy_count, atom_count;
    gesso_grid grid; /* of the heavy ones */
    /* By place among the hydrogens: it has no heavy atom to bond to. */
    bool *is_spare;
} radius_search;

static float reach(uint8_t a, uint8_t b) {
    return (float)(RADII[a] + RADII[b]) * 0.01F + TOLERANCE;
}

float gesso_covalent_radius(uint8_t element) {
    return (float)RADII[element] * 0.01F;
}

static bool is_noble(uint8_t element) {
    return element == 2 || element == 10 || element == 18 || element == 36 || element == 54 ||
           element == 86;
}

static int compare_pairs(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    int end = a[0] == b[0];
    return (a[end] > b[end]) - (a[end] < b[end]);
}

static void append(gesso_pairs *list, uint32_t a, uint32_t b) {
    if (list->count == list->capacity &&
        !gesso_reserve(&list->pairs, &list->capacity, list->count + 1, sizeof *list->pairs, NULL)) {
        list->has_failed = true;
        return;
    }
    list->pairs[list->count][0] = GESSO_MIN(a, b);
    list->pairs[list->count++][1] = GESSO_MAX(a, b);
}

void gesso_add_pair(const gesso_bond_search *search, gesso_pairs *list, uint32_t a, uint32_t b) {
    const uint32_t pair[2] = {GESSO_MIN(a, b), GESSO_MAX(a, b)};
    if (!search->listed.count || !search->is_listed[a] || !search->is_listed[b] ||
        !bsearch(pair, search->listed.pairs, search->listed.count, sizeof pair, compare_pairs)) {
        append(list, a, b);
    }
}

/* Models may lie on top of each other, so only a polymer's and a ligand's can be bonded. */
static bool can_residues_touch(const gesso_bond_search *search, uint32_t a, uint32_t b) {
    const gesso_molecule *molecule = search->molecule;
    if ((molecule->flags[a] | molecule->flags[b]) & GESSO_ATOM_SOLVENT) {
        return molecule->residue_indices[a] == molecule->residue_indices[b];
    }
    if (!search->has_polymer) {
        return true;
    }
    uint32_t first = molecule->chains[gesso_residue_of(molecule, a)->chain].model;
    uint32_t second = molecule->chains[gesso_residue_of(molecule, b)->chain].model;
    /* A docked pose may lie on the receptor's own ligand. */
    bool are_ligands = gesso_residue_of(molecule, a)->kind == GESSO_RESIDUE_LIGAND &&
                       gesso_residue_of(molecule, b)->kind == GESSO_RESIDUE_LIGAND;
    return first == second ||
           (search->has_polymer[first] != search->has_polymer[second] && !are_ligands);
}

bool gesso_may_bond(const gesso_bond_search *search, uint32_t a, uint32_t b,
                    float squared_distance) {
    const gesso_molecule *molecule = search->molecule;
    float longest = reach(molecule->elements[a], molecule->elements[b]);
    const char *altlocs = molecule->altlocs;
    return squared_distance <= longest * longest &&
           squared_distance >= SHORTEST_BOND * SHORTEST_BOND && RADII[molecule->elements[a]] &&
           RADII[molecule->elements[b]] &&
           !(altlocs && altlocs[a] && altlocs[b] && altlocs[a] != altlocs[b]) &&
           can_residues_touch(search, a, b);
}

float gesso_longest_bond(const gesso_molecule *molecule, const uint32_t pair[2], uint8_t source) {
    return source == GESSO_BOND_BY_NAMES
               ? LONGEST_NAMED_BOND
               : reach(molecule->elements[pair[0]], molecule->elements[pair[1]]) + MOST_STRAIN;
}

bool gesso_bond_is_whole(const gesso_molecule *molecule, const gesso_periodic_box *box,
                         const uint32_t pair[2], uint8_t source) {
    const float *a = molecule->positions[pair[0]], *b = molecule->positions[pair[1]];
    float squared = gesso_squared_distance(a, b);
    float longest = gesso_longest_bond(molecule, pair, source);
    if (source == GESSO_BOND_LISTED) {
        /* Beads may be in any unit. */
        return (squared <= longest * longest && molecule->bead_radius == 0) ||
               gesso_squared_image_distance(box, a, b) >= squared / 2;
    }
    return squared <= longest * longest;
}

static bool is_ion(const gesso_molecule *molecule, uint32_t atom) {
    return gesso_residue_of(molecule, atom)->kind == GESSO_RESIDUE_ION;
}

/* Metals that share ligands, as in an oxide or an iron-sulphur cluster, are as near as bonded ones.
 * `near` has the atoms round the first. */
static bool are_metals_bonded(const gesso_molecule *molecule, uint32_t a, gesso_neighbor b,
                              const gesso_neighbor *near, size_t count) {
    const uint8_t *elements = molecule->elements;
    size_t bridges = 0, anions = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t element = elements[near[i].index];
        float to_a = reach(elements[a], element), to_b = reach(elements[b.index], element);
        anions += !gesso_is_metal(element) && element > GESSO_CARBON &&
                  near[i].squared_distance <= to_a * to_a;
        bridges += !gesso_is_metal(element) && near[i].squared_distance <= to_a * to_a &&
                   gesso_squared_distance(molecule->positions[b.index],
                                          molecule->positions[near[i].index]) <= to_b * to_b;
    }
    float tight = reach(elements[a], elements[b.index]) - TOLERANCE + TIGHT_TOLERANCE;
    /* In a solid oxide or halide, only metals that overlap and have no bridge are bonded. */
    float overlapping = tight - TIGHT_TOLERANCE - TOLERANCE;
    if (molecule->has_cell && !molecule->residues[0].name[0] && anions > 1 &&
        (bridges > 0 || b.squared_distance > overlapping * overlapping)) {
        return false;
    }
    bool is_doubtful = bridges > 0 || is_ion(molecule, a) || is_ion(molecule, b.index);
    return bridges < 2 && (!is_doubtful || b.squared_distance <= tight * tight);
}

/* For a pair whose larger atom may be a metal or a noble gas. */
static bool suits_elements(const gesso_molecule *molecule, uint32_t a, gesso_neighbor b,
                           const gesso_neighbor *near, size_t count) {
    uint8_t first = molecule->elements[a], second = molecule->elements[b.index];
    if (gesso_is_metal(first) && gesso_is_metal(second)) {
        return are_metals_bonded(molecule, a, b, near, count);
    }
    return !(is_noble(first) && is_noble(second)) && !is_ion(molecule, a) &&
           !is_ion(molecule, b.index);
}

/* A file that lists the bonds of two oxygens would list a peroxide's. These are the ends of a
 * carboxylate whose angle is too tight. */
static bool are_listed_oxygens(const gesso_bond_search *search, uint32_t a, uint32_t b) {
    const uint8_t *elements = search->molecule->elements;
    return elements[a] == GESSO_OXYGEN && elements[b] == GESSO_OXYGEN && search->is_listed[a] &&
           search->is_listed[b];
}

/* A bond is found from its larger atom, so that one metal does not widen every search. */
static void bond_heavy_atom(const radius_search *work, uint32_t atom, gesso_pairs *list) {
    const gesso_molecule *molecule = work->search->molecule;
    const uint8_t *elements = molecule->elements;
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(&work->grid, molecule->positions[atom],
                                   reach(elements[atom], elements[atom]), near);
    uint64_t rank = (uint64_t)RADII[elements[atom]] << 32 | atom;
    bool is_organic = elements[atom] >= GESSO_CARBON && elements[atom] <= GESSO_OXYGEN;
    size_t before = list->count;
    for (size_t i = 0; i < count && list->count <= before + MOST_BONDS; i++) {
        uint32_t other = near[i].index;
        if (((uint64_t)RADII[elements[other]] << 32 | other) < rank &&
            gesso_may_bond(work->search, atom, other, near[i].squared_distance) &&
            !are_listed_oxygens(work->search, atom, other) &&
            (is_organic || suits_elements(molecule, atom, near[i], near, count))) {
            gesso_add_pair(work->search, list, atom, other);
        }
    }
    if (list->count > before + MOST_BONDS) {
        list->count = before;
    }
}

static uint32_t find_partner(const gesso_bond_search *search, const gesso_grid *grid,
                             uint32_t hydrogen) {
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count =
        gesso_grid_find(grid, search->molecule->positions[hydrogen], SMALLEST_CELL / 2, near);
    gesso_neighbor nearest = {GESSO_NO_ATOM, INFINITY};
    for (size_t i = 0; i < count; i++) {
        if (near[i].squared_distance < nearest.squared_distance &&
            gesso_may_bond(search, hydrogen, near[i].index, near[i].squared_distance) &&
            (search->molecule->elements[near[i].index] <= GESSO_OXYGEN ||
             !is_ion(search->molecule, near[i].index))) {
            nearest = near[i];
        }
    }
    return nearest.index;
}

static void bond_atoms(void *user, size_t task, size_t thread) {
    (void)thread;
    const radius_search *work = user;
    gesso_pairs list = {0};
    size_t end = GESSO_MIN((task + 1) * ATOMS_PER_TASK, work->atom_count);
    for (size_t i = task * ATOMS_PER_TASK; i < end; i++) {
        uint32_t atom = work->atoms[i];
        if (i < work->heavy_count) {
            bond_heavy_atom(work, atom, &list);
            continue;
        }
        uint32_t partner = find_partner(work->search, &work->grid, atom);
        /* Dihydrogen stays a molecule where it lies on a metal. */
        work->is_spare[i - work->heavy_count] =
            partner == GESSO_NO_ATOM || gesso_is_metal(work->search->molecule->elements[partner]);
        if (partner != GESSO_NO_ATOM) {
            gesso_add_pair(work->search, &list, atom, partner);
        }
    }
    work->search->found[task] = list;
}

/* Two spare hydrogens are bonded if each is the other's nearest. */
static bool pair_hydrogens(const radius_search *work, gesso_error *error) {
    gesso_bond_search *search = work->search;
    uint32_t *spare = work->atoms + work->heavy_count;
    size_t count = 0;
    for (size_t i = 0; i < work->atom_count - work->heavy_count; i++) {
        spare[count] = spare[i];
        count += work->is_spare[i];
    }
    gesso_grid grid;
    bool ok =
        gesso_grid_build(&grid, search->molecule->positions, spare, count, SMALLEST_CELL, error);
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t partner = find_partner(search, &grid, spare[i]);
        if (partner < spare[i] && find_partner(search, &grid, partner) == spare[i]) {
            gesso_add_pair(search, &search->found[search->found_count - 1], spare[i], partner);
        }
    }
    gesso_grid_release(&grid);
    return ok;
}

/* OPM marks a membrane's planes with nitrogens and oxygens in residues named DUM. */
static bool can_bond(const gesso_molecule *molecule, uint32_t atom) {
    const gesso_residue *residue = gesso_residue_of(molecule, atom);
    return !gesso_is_lone_water(residue) && memcmp(residue->name, "DUM", sizeof "DUM") != 0 &&
           (residue->kind != GESSO_RESIDUE_ION || gesso_is_metal(molecule->elements[atom]));
}

static bool index_atoms(radius_search *work, gesso_error *error) {
    const gesso_molecule *molecule = work->search->molecule;
    size_t counts[GESSO_ELEMENT_COUNT];
    gesso_molecule_count_elements(molecule, counts);
    size_t nonmetals = 0, others = 0;
    for (unsigned element = 1; element < GESSO_ELEMENT_COUNT; element++) {
        nonmetals += counts[element] > 0 && !gesso_is_metal((uint8_t)element);
        others += counts[element] > 0 && !gesso_is_ionic((uint8_t)element);
    }
    /* A crystal of a simple salt would have no sticks at all, so there they join the ions. */
    bool leaves_ions = nonmetals > 0 && !(molecule->cell.is_crystal && others == 1);
    bool is_heavy[GESSO_ELEMENT_COUNT] = {0};
    for (unsigned element = 2; element < GESSO_ELEMENT_COUNT; element++) {
        is_heavy[element] = RADII[element] && !(leaves_ions && gesso_is_ionic((uint8_t)element));
    }
    uint8_t largest = GESSO_CARBON;
    for (uint32_t atom = 0; atom < molecule->atom_count; atom++) {
        uint8_t element = molecule->elements[atom];
        if (is_heavy[element] && can_bond(molecule, atom)) {
            work->atoms[work->heavy_count++] = atom;
            largest = RADII[element] > RADII[largest] ? element : largest;
        }
    }
    work->atom_count = work->heavy_count;
    for (uint32_t atom = 0; counts[GESSO_HYDROGEN] && atom < molecule->atom_count; atom++) {
        if (molecule->elements[atom] == GESSO_HYDROGEN && !work->search->is_listed[atom] &&
            can_bond(molecule, atom)) {
            work->atoms[work->atom_count++] = atom;
        }
    }
    return gesso_grid_build(&work->grid, molecule->positions, work->atoms, work->heavy_count,
                            fmaxf(SMALLEST_CELL, reach(largest, largest)), error);
}

static bool bond_by_radii(gesso_bond_search *search, gesso_error *error) {
    radius_search work = {
        search, .atoms = gesso_allocate(search->molecule->atom_count, sizeof(uint32_t), error)};
    bool ok = work.atoms && index_atoms(&work, error) &&
              (work.is_spare = gesso_allocate(work.atom_count - work.heavy_count, 1, error));
    size_t task_count = gesso_divide_up(work.atom_count, ATOMS_PER_TASK);
    ok = ok && (search->found = gesso_allocate(task_count + 1, sizeof *search->found, error));
    if (ok) {
        search->found_count = task_count + 1;
        gesso_parallel_for(task_count, bond_atoms, &work);
    }
    gesso_grid_release(&work.grid);
    ok = ok && pair_hydrogens(&work, error);
    free(work.atoms);
    free(work.is_spare);
    return ok;
}

static bool note_models(gesso_bond_search *search, const gesso_polymers *polymers,
                        gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    uint32_t last = 0;
    for (size_t i = 0; i < molecule->chain_count; i++) {
        last = GESSO_MAX(last, molecule->chains[i].model);
    }
    search->has_polymer = last ? gesso_allocate((size_t)last + 1, 1, error) : NULL;
    for (size_t i = 0; search->has_polymer && i < polymers->count; i++) {
        uint32_t chain = molecule->residues[polymers->monomers[i].residue].chain;
        search->has_polymer[molecule->chains[chain].model] = true;
    }
    return !last || search->has_polymer;
}

static bool infer_bonds(gesso_bond_search *search, const gesso_polymers *polymers,
                        gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    if (!(search->is_listed = gesso_allocate(molecule->atom_count, 1, error))) {
        return false;
    }
    for (size_t i = 0; i < molecule->bond_count; i++) {
        append(&search->listed, molecule->bonds[i][0], molecule->bonds[i][1]);
        search->is_listed[molecule->bonds[i][0]] = search->is_listed[molecule->bonds[i][1]] = true;
    }
    if (search->listed.count) {
        qsort(search->listed.pairs, search->listed.count, sizeof(uint32_t[2]), compare_pairs);
    }
    return note_models(search, polymers, error) && bond_by_radii(search, error) &&
           gesso_add_face_bonds(search, error) && gesso_add_residue_bonds(search, polymers, error);
}

static void take_pairs(gesso_bond_list *bonds, const gesso_pairs *list, uint8_t source) {
    if (list->count) {
        memcpy(bonds->pairs + bonds->count, list->pairs, list->count * sizeof *list->pairs);
        memset(bonds->sources + bonds->count, source, list->count);
        bonds->count += list->count;
    }
}

static bool gather(gesso_bond_list *bonds, const gesso_bond_search *search, gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    size_t total = molecule->bond_count + search->named.count;
    bool has_failed = search->listed.has_failed || search->named.has_failed;
    for (size_t i = 0; i < search->found_count; i++) {
        total += search->found[i].count;
        has_failed |= search->found[i].has_failed;
    }
    if (has_failed) {
        return gesso_fail_memory(error);
    }
    if (!(bonds->pairs = gesso_allocate(total, sizeof *bonds->pairs, error)) ||
        !(bonds->sources = gesso_allocate(total, 1, error)) ||
        !(bonds->orders = gesso_allocate(total, 1, error))) {
        return false;
    }
    for (size_t i = 0; i < molecule->bond_count; i++, bonds->count++) {
        bonds->pairs[i][0] = GESSO_MIN(molecule->bonds[i][0], molecule->bonds[i][1]);
        bonds->pairs[i][1] = GESSO_MAX(molecule->bonds[i][0], molecule->bonds[i][1]);
        bonds->sources[i] = GESSO_BOND_LISTED;
        bonds->orders[i] = molecule->bond_orders ? molecule->bond_orders[i] : GESSO_BOND_UNKNOWN;
    }
    for (size_t i = 0; i < search->found_count; i++) {
        take_pairs(bonds, &search->found[i], GESSO_BOND_BY_RADII);
    }
    take_pairs(bonds, &search->named, GESSO_BOND_BY_NAMES);
    return true;
}

bool gesso_find_bonds(gesso_bond_list *bonds, const gesso_molecule *molecule,
                      const gesso_polymers *polymers, gesso_error *error) {
    gesso_bond_search search = {molecule, .box = gesso_box_of(molecule)};
    bool ok = (molecule->has_all_bonds || infer_bonds(&search, polymers, error)) &&
              gather(bonds, &search, error);
    for (size_t i = 0; i < search.found_count; i++) {
        free(search.found[i].pairs);
    }
    free(search.found);
    free(search.named.pairs);
    free(search.listed.pairs);
    free(search.is_listed);
    free(search.has_polymer);
    if (!ok) {
        gesso_bond_list_release(bonds);
    }
    return ok;
}

void gesso_bond_list_release(gesso_bond_list *bonds) {
    free(bonds->pairs);
    free(bonds->sources);
    free(bonds->orders);
    *bonds = (gesso_bond_list){0};
}
