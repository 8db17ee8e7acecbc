/* Links are found in passes, from the surest sign to the least sure. The first, between residues
 * that are listed one after the other, leaves the rest only the ends of chains to look at. */
#include "molecule/links.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "molecule/box.h"
#include "molecule/elements.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    RESIDUES_PER_TASK = 1 << 14,
    /* A chromophore has about 40 atoms. A larger residue is linked only through named ones. */
    LARGEST_ODD_RESIDUE = 64
};

/* In ångströms. Above a peptide bond (1.33) and a phosphate ester (1.6), and below any contact. */
static const float LONGEST_LINK = 2.0F;
static const float LONGEST_STRETCHED_LINK = 3.0F;
/* C-alpha atoms follow at 3.8, or across a missing residue at 5 and more; phosphates at 5 to 7.5.
 */
static const float LONGEST_PEPTIDE_STEP = 4.6F, LONGEST_NUCLEIC_STEP = 8.5F;

typedef struct linker {
    const gesso_molecule *molecule;
    gesso_periodic_box box;
    uint8_t *roles;
    gesso_linked *residues;
    gesso_error *error;
} linker;

/* A residue that lacks a neighbour on one side or both. */
typedef struct loose_end {
    const gesso_residue *residue;
    uint32_t index;
} loose_end;

int gesso_compare_places(const gesso_residue *a, const gesso_residue *b) {
    if (a->segment != b->segment) {
        return a->segment > b->segment ? 1 : -1;
    }
    if (a->number != b->number) {
        return a->number > b->number ? 1 : -1;
    }
    return a->insertion_code - b->insertion_code;
}

static gesso_linked describe(const linker *work, const gesso_residue *residue) {
    uint32_t atoms[GESSO_ROLE_COUNT];
    gesso_find_roles(work->molecule, work->roles, residue, atoms);
    uint32_t sugar = atoms[GESSO_ROLE_SUGAR_C4], phosphorus = atoms[GESSO_ROLE_P];
    bool looks_nucleic =
        atoms[GESSO_ROLE_CA] == GESSO_NO_ATOM &&
        (phosphorus != GESSO_NO_ATOM || atoms[GESSO_ROLE_SUGAR_O3] != GESSO_NO_ATOM);
    if (gesso_is_polymer(residue) ? residue->kind == GESSO_RESIDUE_NUCLEIC : looks_nucleic) {
        return (gesso_linked){.trace = sugar != GESSO_NO_ATOM ? sugar : phosphorus,
                              .head = phosphorus,
                              .tail = atoms[GESSO_ROLE_SUGAR_O3],
                              .oxygen = GESSO_NO_ATOM,
                              .is_nucleic = true,
                              .is_terminal = atoms[GESSO_ROLE_SUGAR_H3] != GESSO_NO_ATOM};
    }
    return (gesso_linked){atoms[GESSO_ROLE_CA], atoms[GESSO_ROLE_N], atoms[GESSO_ROLE_C],
                          atoms[GESSO_ROLE_O],
                          .is_terminal = atoms[GESSO_ROLE_OXT] != GESSO_NO_ATOM};
}

static bool is_shown(const gesso_molecule *molecule, const gesso_residue *residue) {
    for (uint32_t i = 0; i < residue->atom_count; i++) {
        if (!(molecule->flags[gesso_residue_atom(molecule, residue, i)] &
              GESSO_ATOM_LATER_ALTLOC)) {
            return true;
        }
    }
    return false;
}

/* Through the box too, since a simulation leaves molecules split across its faces. */
static bool are_within(const linker *work, uint32_t a, uint32_t b, float distance) {
    if (a == GESSO_NO_ATOM || b == GESSO_NO_ATOM) {
        return false;
    }
    const float *p = work->molecule->positions[a], *q = work->molecule->positions[b];
    return gesso_squared_distance(p, q) <= distance * distance ||
           gesso_squared_image_distance(&work->box, p, q) <= distance * distance;
}

static bool are_free_to_link(const linker *work, uint32_t from, uint32_t to) {
    const gesso_molecule *molecule = work->molecule;
    const gesso_linked *a = &work->residues[from], *b = &work->residues[to];
    return from != to && a->is_candidate && b->is_candidate && a->next == GESSO_NO_RESIDUE &&
           b->previous == GESSO_NO_RESIDUE &&
           molecule->chains[molecule->residues[from].chain].model ==
               molecule->chains[molecule->residues[to].chain].model;
}

static void join(const linker *work, uint32_t from, uint32_t to) {
    work->residues[from].next = to;
    work->residues[to].previous = from;
}

static void link_if_bonded(const linker *work, uint32_t from, uint32_t to) {
    const gesso_linked *a = &work->residues[from], *b = &work->residues[to];
    if (are_free_to_link(work, from, to) && a->is_nucleic == b->is_nucleic &&
        are_within(work, a->tail, b->head, LONGEST_LINK)) {
        join(work, from, to);
    }
}

/* The link into a task's first residue is made afterwards. */
static void link_neighbors(void *user, size_t task, size_t thread) {
    (void)thread;
    const linker *work = user;
    size_t first = task * RESIDUES_PER_TASK;
    size_t end = GESSO_MIN(first + RESIDUES_PER_TASK, work->molecule->residue_count);
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        const gesso_residue *residue = &work->molecule->residues[i];
        if (residue->kind == GESSO_RESIDUE_WATER || residue->kind == GESSO_RESIDUE_ION ||
            !residue->name[0] || !is_shown(work->molecule, residue)) {
            continue;
        }
        gesso_linked *own = &work->residues[i];
        *own = describe(work, residue);
        own->is_candidate = true;
        own->next = own->previous = GESSO_NO_RESIDUE;
        if (i > first) {
            link_if_bonded(work, i - 1, i);
        }
    }
}

/* Whether any of its atoms may stand in for the named one, as in a chromophore. */
static bool may_be_odd(const linker *work, uint32_t index, uint32_t named) {
    const gesso_residue *residue = &work->molecule->residues[index];
    return residue->atom_count <= LARGEST_ODD_RESIDUE && residue->atom_count > 1 &&
           (named == GESSO_NO_ATOM || !gesso_is_polymer(residue));
}

static bool index_loose_atoms(const linker *work, const loose_end *ends, size_t end_count,
                              gesso_grid *grid) {
    const gesso_molecule *molecule = work->molecule;
    uint32_t *atoms = NULL;
    size_t count = 0, capacity = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < end_count; i++) {
        uint32_t index = ends[i].index;
        const gesso_linked *own = &work->residues[index];
        bool is_odd = may_be_odd(work, index, own->head) || may_be_odd(work, index, own->tail);
        ok = gesso_reserve(&atoms, &capacity, count + LARGEST_ODD_RESIDUE, sizeof *atoms,
                           work->error);
        for (uint32_t k = 0; ok && is_odd && k < ends[i].residue->atom_count; k++) {
            uint32_t atom = atoms[count] = gesso_residue_atom(molecule, ends[i].residue, k);
            count += molecule->elements[atom] > GESSO_HYDROGEN &&
                     !(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC);
        }
        if (ok && !is_odd && own->head != GESSO_NO_ATOM) {
            atoms[count++] = own->head;
        }
    }
    ok = ok &&
         gesso_grid_build(grid, molecule->positions, atoms, count, 2 * LONGEST_LINK, work->error);
    free(atoms);
    return ok;
}

/* Whether an atom can be the head that follows this residue, or else the tail that comes before. */
static bool can_meet(const linker *work, uint32_t index, uint32_t atom, bool is_head) {
    uint32_t other = work->molecule->residue_indices[atom];
    const gesso_linked *own = &work->residues[index], *met = &work->residues[other];
    uint32_t named = is_head ? met->head : met->tail;
    uint8_t element = own->is_nucleic ? (is_head ? GESSO_PHOSPHORUS : GESSO_OXYGEN)
                                      : (is_head ? GESSO_NITROGEN : GESSO_CARBON);
    bool is_undecided = met->next == GESSO_NO_RESIDUE && met->previous == GESSO_NO_RESIDUE &&
                        !gesso_is_polymer(&work->molecule->residues[other]);
    return are_free_to_link(work, is_head ? index : other, is_head ? other : index) &&
           (met->is_nucleic == own->is_nucleic || is_undecided) &&
           work->molecule->elements[atom] == element &&
           (atom == named || may_be_odd(work, other, named));
}

/* Links a residue's tail to the nearest head, or else its head to the nearest tail. */
static void link_to_nearest(const linker *work, const gesso_grid *grid, uint32_t index,
                            bool seeks_head) {
    const gesso_linked *own = &work->residues[index];
    uint32_t from = seeks_head ? own->tail : own->head;
    if (from == GESSO_NO_ATOM || (seeks_head ? own->next : own->previous) != GESSO_NO_RESIDUE) {
        return;
    }
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(grid, work->molecule->positions[from], LONGEST_LINK, near);
    gesso_neighbor best = {GESSO_NO_ATOM, INFINITY};
    for (size_t i = 0; i < count; i++) {
        if (near[i].squared_distance < best.squared_distance &&
            can_meet(work, index, near[i].index, seeks_head)) {
            best = near[i];
        }
    }
    if (best.index == GESSO_NO_ATOM) {
        return;
    }
    uint32_t other = work->molecule->residue_indices[best.index];
    gesso_linked *met = &work->residues[other];
    uint32_t *end = seeks_head ? &met->head : &met->tail;
    *(seeks_head ? &met->has_odd_head : &met->has_odd_tail) = *end != best.index;
    *end = best.index;
    met->is_nucleic = own->is_nucleic;
    join(work, seeks_head ? index : other, seeks_head ? other : index);
}

static bool is_odd_and_unknown(const linker *work, uint32_t index, bool has_odd_end) {
    return has_odd_end && !gesso_is_polymer(&work->molecule->residues[index]);
}

/* From a residue that was entered by an odd head, goes on through any further ones that have no
 * named tail to follow. */
static void follow_odd_residues(const linker *work, const gesso_grid *grid, uint32_t index) {
    const gesso_molecule *molecule = work->molecule;
    for (gesso_linked *own = &work->residues[index];
         own->has_odd_head && own->next == GESSO_NO_RESIDUE; own = &work->residues[index]) {
        const gesso_residue *residue = &molecule->residues[index];
        uint32_t named = own->tail;
        for (uint32_t i = 0; own->next == GESSO_NO_RESIDUE && i < residue->atom_count; i++) {
            own->tail = gesso_residue_atom(molecule, residue, i);
            if (molecule->elements[own->tail] == (own->is_nucleic ? GESSO_OXYGEN : GESSO_CARBON) &&
                !(molecule->flags[own->tail] & GESSO_ATOM_LATER_ALTLOC)) {
                link_to_nearest(work, grid, index, true);
            }
        }
        if (own->next == GESSO_NO_RESIDUE) {
            own->tail = named;
            return;
        }
        own->has_odd_tail = own->tail != named;
        index = own->next;
    }
}

static uint32_t atom_between_ends(const linker *work, const loose_end *end) {
    const gesso_molecule *molecule = work->molecule;
    const gesso_linked *own = &work->residues[end->index];
    vec3 middle;
    glm_vec3_center((float *)molecule->positions[own->head],
                    (float *)molecule->positions[own->tail], middle);
    uint32_t best = own->head;
    for (uint32_t i = 0; i < end->residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, end->residue, i);
        if (molecule->elements[atom] > GESSO_HYDROGEN &&
            !(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC) &&
            gesso_squared_distance(molecule->positions[atom], middle) <
                gesso_squared_distance(molecule->positions[best], middle)) {
            best = atom;
        }
    }
    return best;
}

/* Unknown residues that hang from a chain's end by odd atoms are a covalent ligand. */
static void unlink_odd_ends(const linker *work, uint32_t index) {
    gesso_linked *own = &work->residues[index];
    while (own->next == GESSO_NO_RESIDUE && own->previous != GESSO_NO_RESIDUE &&
           is_odd_and_unknown(work, index, own->has_odd_head)) {
        index = own->previous;
        own->previous = GESSO_NO_RESIDUE;
        own = &work->residues[index];
        own->next = GESSO_NO_RESIDUE;
    }
    while (own->previous == GESSO_NO_RESIDUE && own->next != GESSO_NO_RESIDUE &&
           is_odd_and_unknown(work, index, own->has_odd_tail)) {
        index = own->next;
        own->next = GESSO_NO_RESIDUE;
        own = &work->residues[index];
        own->previous = GESSO_NO_RESIDUE;
    }
}

/* A residue with odd ends needs an atom for the ribbon to pass through. */
static void find_odd_trace(const linker *work, const loose_end *end) {
    gesso_linked *own = &work->residues[end->index];
    if (own->trace == GESSO_NO_ATOM && own->head != GESSO_NO_ATOM && own->tail != GESSO_NO_ATOM &&
        (own->has_odd_head || own->has_odd_tail)) {
        own->trace = atom_between_ends(work, end);
    }
}

static bool link_loose_ends(const linker *work, const loose_end *ends, size_t count) {
    gesso_grid grid = {0};
    bool ok = index_loose_atoms(work, ends, count, &grid);
    for (size_t i = 0; ok && i < 2 * count; i++) {
        link_to_nearest(work, &grid, ends[i % count].index, i < count);
    }
    for (size_t i = 0; ok && i < count; i++) {
        follow_odd_residues(work, &grid, ends[i].index);
    }
    for (size_t i = 0; ok && i < count; i++) {
        unlink_odd_ends(work, ends[i].index);
        find_odd_trace(work, &ends[i]);
    }
    gesso_grid_release(&grid);
    return ok;
}

static bool are_numbered_in_turn(const gesso_residue *a, const gesso_residue *b) {
    return b->number == a->number || b->number == (int64_t)a->number + 1;
}

/* A known residue, or one of which there is nothing but a trace or beads. */
static bool may_be_traced(const linker *work, const loose_end *end) {
    uint32_t trace = work->residues[end->index].trace;
    return trace != GESSO_NO_ATOM &&
           (gesso_is_polymer(end->residue) || end->residue->atom_count == 1 ||
            !work->molecule->elements[trace]);
}

/* For residues that lack the atoms of a link, as in a C-alpha trace, or whose link is stretched. */
static bool lie_in_step(const linker *work, const loose_end *from, const loose_end *to) {
    const gesso_linked *a = &work->residues[from->index], *b = &work->residues[to->index];
    if (!are_free_to_link(work, from->index, to->index) || a->is_nucleic != b->is_nucleic ||
        a->is_terminal || from->residue->chain != to->residue->chain ||
        !may_be_traced(work, from) || !may_be_traced(work, to)) {
        return false;
    }
    bool is_near = are_within(work, a->trace, b->trace,
                              a->is_nucleic ? LONGEST_NUCLEIC_STEP : LONGEST_PEPTIDE_STEP);
    if (a->tail == GESSO_NO_ATOM || b->head == GESSO_NO_ATOM) {
        return is_near;
    }
    return are_numbered_in_turn(from->residue, to->residue) &&
           (are_within(work, a->tail, b->head, LONGEST_STRETCHED_LINK) ||
            (is_near && !a->is_nucleic));
}

/* `far_ends` has, for each end of a run of linked residues, the other end. Nearness alone closes no
 * ring. */
static void link_in_step(const linker *work, const loose_end *ends, size_t count,
                         bool needs_numbers_in_turn, uint32_t *far_ends) {
    for (const loose_end *from = ends, *to = ends + 1; to < ends + count; from++, to++) {
        if ((!needs_numbers_in_turn || are_numbered_in_turn(from->residue, to->residue)) &&
            lie_in_step(work, from, to) && far_ends[from->index] != to->index) {
            uint32_t first = far_ends[from->index], last = far_ends[to->index];
            far_ends[first] = last;
            far_ends[last] = first;
            join(work, from->index, to->index);
        }
    }
}

static int by_index(const void *first, const void *second) {
    const loose_end *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

static int by_place(const void *first, const void *second) {
    const gesso_residue *a = ((const loose_end *)first)->residue;
    const gesso_residue *b = ((const loose_end *)second)->residue;
    int order = (a->chain > b->chain) - (a->chain < b->chain);
    order = order ? order : gesso_compare_places(a, b);
    return order ? order : by_index(first, second);
}

/* Keeps those that are still loose and have a trace, and returns their count. */
static size_t keep_traced(const linker *work, loose_end *ends, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const gesso_linked *own = &work->residues[ends[i].index];
        if ((own->next == GESSO_NO_RESIDUE || own->previous == GESSO_NO_RESIDUE) &&
            may_be_traced(work, &ends[i])) {
            ends[kept++] = ends[i];
        }
    }
    return kept;
}

/* Where the file's order and the numbers agree; then by the numbers; then by the file's order. */
static bool link_traces(const linker *work, loose_end *ends, size_t count) {
    uint32_t *far_ends =
        gesso_allocate(work->molecule->residue_count, sizeof *far_ends, work->error);
    if (!far_ends) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t first = ends[i].index, last = first;
        if (work->residues[first].previous == GESSO_NO_RESIDUE) {
            while (work->residues[last].next != GESSO_NO_RESIDUE) {
                last = work->residues[last].next;
            }
            far_ends[first] = last;
            far_ends[last] = first;
        }
    }
    count = keep_traced(work, ends, count);
    link_in_step(work, ends, count, true, far_ends);
    count = keep_traced(work, ends, count);
    qsort(ends, count, sizeof *ends, by_place);
    link_in_step(work, ends, count, false, far_ends);
    qsort(ends, count, sizeof *ends, by_index);
    link_in_step(work, ends, count, false, far_ends);
    free(far_ends);
    return true;
}

static bool link_all(linker *work) {
    const gesso_molecule *molecule = work->molecule;
    gesso_parallel_for(gesso_divide_up(molecule->residue_count, RESIDUES_PER_TASK), link_neighbors,
                       work);
    for (uint32_t i = RESIDUES_PER_TASK; i < molecule->residue_count; i += RESIDUES_PER_TASK) {
        link_if_bonded(work, i - 1, i);
    }
    loose_end *ends = NULL;
    size_t count = 0, capacity = 0;
    bool ok = true, has_polymer = false;
    for (uint32_t i = 0; ok && i < molecule->residue_count; i++) {
        const gesso_linked *own = &work->residues[i];
        if (own->next == GESSO_NO_RESIDUE || own->previous == GESSO_NO_RESIDUE) {
            has_polymer |= own->trace != GESSO_NO_ATOM || own->next != own->previous;
            ok = gesso_reserve(&ends, &capacity, count + 1, sizeof *ends, work->error);
            if (ok) {
                ends[count++] = (loose_end){&molecule->residues[i], i};
            }
        }
    }
    ok = ok &&
         (!has_polymer || (link_loose_ends(work, ends, count) && link_traces(work, ends, count)));
    free(ends);
    return ok;
}

gesso_linked *gesso_links_create(const gesso_molecule *molecule, gesso_error *error) {
    linker work = {molecule, gesso_box_of(molecule), gesso_roles_create(molecule, error),
                   gesso_allocate(molecule->residue_count, sizeof(gesso_linked), error), error};
    bool ok = work.roles && work.residues && link_all(&work);
    free(work.roles);
    if (!ok) {
        free(work.residues);
        return NULL;
    }
    return work.residues;
}
