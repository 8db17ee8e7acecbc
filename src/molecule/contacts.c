/* Hydrogen bonds go by the criteria of Baker and Hubbard, Prog. Biophys. Mol. Biol. 44, 97 (1984),
 * and salt bridges by those of Barlow and Thornton, J. Mol. Biol. 168, 867 (1983). */
#include "molecule/contacts.h"

#include "base/memory.h"
#include "molecule/contacts_polarity.h"
#include "molecule/elements.h"
#include "molecule/join.h"
#include "molecule/selection_tree.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

/* In ångströms. Sodium and calcium reach further than other metals, and larger ions further still.
 */
static const float LONGEST_HYDROGEN_BOND = 3.5F, LONGEST_SALT_BRIDGE = 4.0F;
static const float LONGEST_METAL_BOND = 2.8F, LONGEST_IONIC_BOND = 3.2F;
static const float SHORTEST_CONTACT = 1.5F;
/* Cosines of the least angles: 120° at a hydrogen, and at a heavy atom 90°, less 10° for the errors
 * of a crystal structure. */
static const double STRAIGHT_ENOUGH = -0.5, OPEN_ENOUGH = 0.174;

enum {
    MOST_ENDS = 5000000,
    /* Atoms this few bonds apart are near each other whether they attract or not. */
    FEWEST_BONDS_BETWEEN = 3
};

enum end_flag {
    IS_OWN = 1,
    IS_PARTNER = 2,
    IS_SPARE_WATER = 4 /* takes part only as a bridge, or on a metal */
};

/* A polar atom in one copy. */
typedef struct end {
    uint32_t atom, copy, mark;
    uint32_t metal; /* one more than the end of a metal that holds it, or 0 */
    uint8_t flags;
    const float *transform;
} end;

typedef struct pairing {
    uint32_t ends[2];
    uint64_t residues[2]; /* with their copies, the lower first */
    gesso_contact_kind kind;
    float distance;
    bool is_spare; /* a salt bridge that is no hydrogen bond too */
} pairing;

typedef struct search {
    const gesso_molecule *molecule;
    const gesso_assembly *assembly;
    const uint8_t *own, *partners; /* marks; NULL for all */
    bool through_waters, names_waters;
    const float *files; /* of each atom, in a joined molecule */
    gesso_error *error;
    gesso_topology *topology;
    float low[3], high[3]; /* of the box that holds all ends */
    end *ends;
    float (*points)[3];
    size_t end_count, end_capacity, point_capacity;
    gesso_grid grid;
    pairing *pairs;
    size_t pair_count, pair_capacity;
} search;

static void place(const search *work, end at, float point[3]) {
    gesso_vector_store(gesso_vector_place(at.transform, work->molecule->positions[at.atom]), point);
}

static bool widen_box(search *work, end at) {
    if (at.flags & IS_OWN) {
        float point[3];
        place(work, at, point);
        float reach = LONGEST_SALT_BRIDGE * (work->through_waters ? 2.0F : 1.0F);
        for (int axis = 0; axis < 3; axis++) {
            work->low[axis] = fminf(work->low[axis], point[axis] - reach);
            work->high[axis] = fmaxf(work->high[axis], point[axis] + reach);
        }
    }
    return true;
}

static bool add_end(search *work, end at) {
    float point[3];
    place(work, at, point);
    for (int axis = 0; axis < 3; axis++) {
        if (!(point[axis] >= work->low[axis] && point[axis] <= work->high[axis])) {
            return true;
        }
    }
    size_t count = work->end_count + 1;
    if (count > MOST_ENDS) {
        return gesso_fail(work->error, "contacts are sought among at most %d polar atoms",
                          MOST_ENDS);
    }
    if (!gesso_reserve(&work->ends, &work->end_capacity, count, sizeof at, work->error) ||
        !gesso_reserve(&work->points, &work->point_capacity, count, sizeof point, work->error)) {
        return false;
    }
    memcpy(work->points[work->end_count], point, sizeof point);
    work->ends[work->end_count++] = at;
    return true;
}

static uint8_t flags_of(const search *work, end at) {
    uint8_t flags = work->molecule->flags[at.atom];
    if (flags & (GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_VIRTUAL) ||
        !gesso_can_be_polar(work->molecule->elements[at.atom])) {
        return 0;
    }
    if (flags & GESSO_ATOM_SOLVENT && !work->names_waters) {
        return work->through_waters ? IS_SPARE_WATER : 0;
    }
    return (!work->own || work->own[at.mark] ? IS_OWN : 0) |
           (!work->partners || work->partners[at.mark] ? IS_PARTNER : 0);
}

static bool visit_ends(search *work, bool (*visit)(search *, end)) {
    end at = {0};
    for (size_t i = 0; i < work->assembly->part_count; i++) {
        const gesso_assembly_part *part = &work->assembly->parts[i];
        for (size_t copy = 0; copy < part->transform_count; copy++, at.copy++) {
            at.transform = part->transforms[copy];
            for (size_t k = 0; k < part->range_count; k++) {
                gesso_atom_range range = part->ranges[k];
                for (at.atom = range.first; at.atom < range.first + range.count;
                     at.atom++, at.mark++) {
                    if ((at.flags = flags_of(work, at)) && !visit(work, at)) {
                        return false;
                    }
                }
            }
        }
    }
    return true;
}

static bool are_linked(const gesso_graph *graph, uint32_t from, uint32_t to, int bonds) {
    for (size_t i = graph->starts[from]; bonds > 0 && i < graph->starts[from + 1]; i++) {
        if (graph->neighbors[i] == to || are_linked(graph, graph->neighbors[i], to, bonds - 1)) {
            return true;
        }
    }
    return false;
}

/* Whether each bond of the atom points well away from the direction. */
static bool is_open(const gesso_polarity *atom, const float transform[16], gesso_vector direction) {
    bool is_clear = true;
    for (int i = 0; i < atom->heavy_count; i++) {
        is_clear &=
            gesso_vector_dot(gesso_vector_unit(gesso_vector_turn(transform, atom->heavy[i])),
                             gesso_vector_unit(direction)) <= OPEN_ENOUGH;
    }
    return is_clear;
}

static bool donates(const gesso_polarity *donor, const float transform[16],
                    gesso_vector to_acceptor) {
    bool is_aimed = donor->hydrogen_count == 0;
    for (int i = 0; i < donor->hydrogen_count; i++) {
        gesso_vector arm = gesso_vector_turn(transform, donor->hydrogens[i]);
        gesso_vector onward = gesso_vector_unit(gesso_vector_subtract(to_acceptor, arm));
        is_aimed |= -gesso_vector_dot(gesso_vector_unit(arm), onward) <= STRAIGHT_ENOUGH;
    }
    return donor->roles & GESSO_DONOR && is_aimed &&
           (donor->hydrogen_count > 0 || is_open(donor, transform, to_acceptor));
}

static float metal_reach(uint8_t element) {
    bool is_large = element == 19 || element == 37 || element == 38 || element == 55 ||
                    element == 56; /* K, Rb, Sr, Cs and Ba */
    bool is_middling = element == 11 || element == 20;
    return is_large      ? LONGEST_IONIC_BOND
           : is_middling ? (LONGEST_METAL_BOND + LONGEST_IONIC_BOND) / 2
                         : LONGEST_METAL_BOND;
}

/* Fills in the kind, or returns false if the two ends have no contact. */
static bool classify(const search *work, const gesso_polarity atoms[2], pairing *pair) {
    const end ends[2] = {work->ends[pair->ends[0]], work->ends[pair->ends[1]]};
    bool is_salt = false, is_hydrogen_bond = false;
    for (int a = 0, b = 1; a < 2; a++, b--) {
        if (atoms[a].roles & GESSO_METAL) {
            pair->kind = GESSO_CONTACT_METAL;
            return atoms[b].roles & GESSO_BINDS_METAL &&
                   pair->distance <= metal_reach(work->molecule->elements[ends[a].atom]);
        }
        gesso_vector across = gesso_vector_subtract(gesso_vector_load(work->points[pair->ends[b]]),
                                                    gesso_vector_load(work->points[pair->ends[a]]));
        is_salt |= atoms[a].roles & GESSO_CATION && atoms[b].roles & GESSO_ANION;
        is_hydrogen_bond |= pair->distance <= LONGEST_HYDROGEN_BOND &&
                            atoms[b].roles & GESSO_ACCEPTOR &&
                            donates(&atoms[a], ends[a].transform, across) &&
                            is_open(&atoms[b], ends[b].transform, gesso_vector_scale(across, -1));
    }
    pair->kind = is_salt ? GESSO_CONTACT_SALT_BRIDGE : GESSO_CONTACT_HYDROGEN_BOND;
    pair->is_spare = !is_hydrogen_bond;
    return (is_salt || is_hydrogen_bond) &&
           (ends[0].copy != ends[1].copy ||
            !are_linked(&work->topology->graph, ends[0].atom, ends[1].atom, FEWEST_BONDS_BETWEEN));
}

/* Models lie on top of each other, as may the files that are joined to a first. A file with no
 * residues is all one. */
static bool may_touch(const search *work, end a, end b) {
    const gesso_molecule *molecule = work->molecule;
    if (work->files && work->files[a.atom] != work->files[b.atom]) {
        return work->files[GESSO_MIN(a.atom, b.atom)] == work->files[0];
    }
    const gesso_residue *first = gesso_residue_of(molecule, a.atom);
    const gesso_residue *second = gesso_residue_of(molecule, b.atom);
    return molecule->chains[first->chain].model == molecule->chains[second->chain].model &&
           (a.copy != b.copy || first != second || molecule->residue_count == 1);
}

static bool add_pair(search *work, pairing pair) {
    for (int i = 0; i < 2; i++) {
        end at = work->ends[pair.ends[i]];
        pair.residues[i] = (uint64_t)at.copy << 32 | work->molecule->residue_indices[at.atom];
    }
    uint64_t lower = GESSO_MIN(pair.residues[0], pair.residues[1]);
    pair.residues[1] = GESSO_MAX(pair.residues[0], pair.residues[1]);
    pair.residues[0] = lower;
    if (!gesso_reserve(&work->pairs, &work->pair_capacity, work->pair_count + 1, sizeof pair,
                       work->error)) {
        return false;
    }
    work->pairs[work->pair_count++] = pair;
    return true;
}

/* An own atom meets partners, and a spare water meets both. */
static bool pair_with_neighbors(search *work, uint32_t index) {
    end from = work->ends[index];
    const gesso_graph *graph = &work->topology->graph;
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(&work->grid, work->points[index], LONGEST_SALT_BRIDGE, near);
    gesso_polarity atoms[2] = {gesso_polarity_of(work->molecule, graph, from.atom)};
    uint8_t wanted = from.flags & IS_SPARE_WATER ? IS_OWN | IS_PARTNER : IS_PARTNER;
    for (size_t i = 0; i < count; i++) {
        end to = work->ends[near[i].index];
        pairing pair = {{index, near[i].index}, .distance = sqrtf(near[i].squared_distance)};
        bool is_repeat = to.flags & IS_OWN && from.flags & IS_PARTNER && near[i].index < index;
        if (!(to.flags & wanted) || is_repeat || pair.distance < SHORTEST_CONTACT ||
            !may_touch(work, from, to)) {
            continue;
        }
        atoms[1] = gesso_polarity_of(work->molecule, graph, to.atom);
        if (classify(work, atoms, &pair) && !add_pair(work, pair)) {
            return false;
        }
    }
    return true;
}

/* The pairs from `first` on are those of one water. */
static void keep_if_bridging(search *work, size_t first) {
    bool holds_own = false, holds_other = false, is_on_metal = false;
    for (pairing *pair = work->pairs + first; pair < work->pairs + work->pair_count; pair++) {
        if (work->ends[pair->ends[1]].flags & IS_OWN) {
            holds_own = true;
            is_on_metal |= pair->kind == GESSO_CONTACT_METAL;
            uint32_t water = pair->ends[0];
            pair->ends[0] = pair->ends[1];
            pair->ends[1] = water;
        } else {
            holds_other = true;
        }
    }
    work->pair_count = is_on_metal || (holds_own && holds_other) ? work->pair_count : first;
}

static int compare_by_residues(const void *first, const void *second) {
    const pairing *a = first, *b = second;
    int side = a->residues[0] == b->residues[0];
    return a->residues[side] != b->residues[side] ? (a->residues[side] > b->residues[side] ? 1 : -1)
           : a->kind != b->kind                   ? (int)a->kind - (int)b->kind
                                : (a->distance > b->distance) - (a->distance < b->distance);
}

/* Two charged groups have up to six pairs of atoms. The shortest stands for them, with any that are
 * hydrogen bonds too. */
static void thin_salt_bridges(search *work) {
    size_t kept = 0;
    if (work->pair_count > 0) {
        qsort(work->pairs, work->pair_count, sizeof *work->pairs, compare_by_residues);
    }
    for (size_t i = 0; i < work->pair_count; i++) {
        pairing pair = work->pairs[i];
        bool is_covered =
            kept > 0 && pair.kind == GESSO_CONTACT_SALT_BRIDGE && pair.is_spare &&
            work->pairs[kept - 1].kind == pair.kind &&
            memcmp(work->pairs[kept - 1].residues, pair.residues, sizeof pair.residues) == 0;
        work->pairs[kept] = pair;
        kept += !is_covered;
    }
    work->pair_count = kept;
}

/* Two atoms on one metal are near each other for that reason alone. */
static void drop_edges_of_metals(search *work) {
    for (size_t i = 0; i < work->pair_count; i++) {
        const pairing *pair = &work->pairs[i];
        if (pair->kind == GESSO_CONTACT_METAL) {
            bool is_second =
                gesso_is_metal(work->molecule->elements[work->ends[pair->ends[1]].atom]);
            work->ends[pair->ends[!is_second]].metal = pair->ends[is_second] + 1;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < work->pair_count; i++) {
        pairing pair = work->pairs[kept] = work->pairs[i];
        uint32_t metal = work->ends[pair.ends[0]].metal;
        kept += metal == 0 || metal != work->ends[pair.ends[1]].metal;
    }
    work->pair_count = kept;
}

static bool find_pairs(search *work) {
    for (int axis = 0; axis < 3; axis++) {
        work->low[axis] = INFINITY;
        work->high[axis] = -INFINITY;
    }
    work->files = gesso_molecule_column(work->molecule, GESSO_FILE_COLUMN);
    uint32_t *all = NULL;
    bool ok =
        visit_ends(work, widen_box) && visit_ends(work, add_end) &&
        (work->topology = gesso_topology_open(work->molecule, GESSO_NEEDS_GRAPH, work->error)) &&
        (all = gesso_allocate(work->end_count, sizeof *all, work->error));
    for (uint32_t i = 0; ok && i < work->end_count; i++) {
        all[i] = i;
    }
    ok = ok && gesso_grid_build(&work->grid, work->points, all, work->end_count,
                                2 * LONGEST_SALT_BRIDGE, work->error);
    free(all);
    for (uint32_t i = 0; ok && i < work->end_count; i++) {
        size_t first = work->pair_count;
        ok = !(work->ends[i].flags & (IS_OWN | IS_SPARE_WATER)) || pair_with_neighbors(work, i);
        if (work->ends[i].flags & IS_SPARE_WATER && work->pair_count > first) {
            keep_if_bridging(work, first);
        }
    }
    drop_edges_of_metals(work);
    thin_salt_bridges(work);
    return ok;
}

static void release(search *work) {
    gesso_topology_close(work->topology);
    gesso_grid_release(&work->grid);
    free(work->ends);
    free(work->points);
    free(work->pairs);
}

bool gesso_mark_contacts(const gesso_molecule *molecule, const gesso_assembly *assembly,
                         bool through_waters, uint8_t *marks, gesso_error *error) {
    search work = {molecule, assembly, marks, .through_waters = through_waters, .error = error};
    bool ok = find_pairs(&work);
    memset(marks, 0, assembly->atom_count);
    for (size_t i = 0; ok && i < 2 * work.pair_count; i++) {
        marks[work.ends[work.pairs[i / 2].ends[i % 2]].mark] = 1;
    }
    release(&work);
    return ok;
}

static int compare_contacts(const void *first, const void *second) {
    const gesso_contact *a = first, *b = second;
    const uint32_t keys[][2] = {{a->atoms[0], b->atoms[0]},
                                {a->atoms[1], b->atoms[1]},
                                {a->copies[0], b->copies[0]},
                                {a->copies[1], b->copies[1]}};
    size_t i = 0;
    while (i + 1 < GESSO_COUNT(keys) && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}

static gesso_contacts *list_contacts(const search *work) {
    gesso_contacts *contacts = gesso_allocate(1, sizeof *contacts, work->error);
    if (!contacts ||
        !(contacts->items = gesso_allocate(work->pair_count, sizeof(gesso_contact), work->error))) {
        free(contacts);
        return NULL;
    }
    for (; contacts->count < work->pair_count; contacts->count++) {
        const pairing *pair = &work->pairs[contacts->count];
        gesso_contact *contact = &contacts->items[contacts->count];
        *contact = (gesso_contact){pair->kind, .distance = pair->distance};
        for (int i = 0; i < 2; i++) {
            contact->atoms[i] = work->ends[pair->ends[i]].atom;
            contact->copies[i] = work->ends[pair->ends[i]].copy;
            memcpy(contact->points[i], work->points[pair->ends[i]], sizeof contact->points[i]);
        }
    }
    qsort(contacts->items, contacts->count, sizeof *contacts->items, compare_contacts);
    return contacts;
}

gesso_contacts *gesso_contacts_create(const gesso_contacts_desc *desc, gesso_error *error) {
    gesso_lone_copy lone;
    search work = {desc->molecule,
                   desc->assembly ? desc->assembly : gesso_lone_copy_set(&lone, desc->molecule),
                   .through_waters = desc->through_waters, .error = error};
    const gesso_selection *sides[2] = {desc->selection, desc->partners};
    uint8_t *marks[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        gesso_selected_desc side = {desc->molecule, sides[i], .file_index = desc->file_index};
        work.names_waters |= sides[i] && gesso_selection_names_solvent(sides[i]);
        ok = !sides[i] || ((marks[i] = gesso_allocate(work.assembly->atom_count, 1, error)) &&
                           gesso_selection_mark(&side, work.assembly, marks[i], error));
    }
    work.own = marks[0];
    work.partners = marks[1];
    gesso_contacts *contacts = ok && find_pairs(&work) ? list_contacts(&work) : NULL;
    release(&work);
    free(marks[0]);
    free(marks[1]);
    return contacts;
}

void gesso_contacts_destroy(gesso_contacts *contacts) {
    if (contacts) {
        free(contacts->items);
        free(contacts);
    }
}

const char *gesso_contact_kind_name(gesso_contact_kind kind) {
    return kind == GESSO_CONTACT_METAL         ? "metal"
           : kind == GESSO_CONTACT_SALT_BRIDGE ? "salt-bridge"
                                               : "hydrogen-bond";
}
