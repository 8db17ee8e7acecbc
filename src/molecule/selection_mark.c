/* Terms to marks, a byte an atom. A term that is alike in all copies is worked out once, over the
 * stored atoms, and only then spread over an assembly. */
#include "base/memory.h"
#include "base/parallel.h"
#include "molecule/contacts.h"
#include "molecule/lattice.h"
#include "molecule/selection_properties.h"
#include "spatial/proximity.h"

#include <stdlib.h>

enum {
    ATOMS_PER_SPAN = 1 << 14
};

/* Adjacent stored atoms in one copy. */
typedef struct span {
    uint32_t first_atom, count;
    size_t first_mark, copy;
    const float *transform;
} span;

/* The atoms that marks stand for. */
typedef struct domain {
    const gesso_assembly *assembly;
    span *spans;
    size_t span_count, span_capacity, atom_count;
} domain;

typedef struct marker {
    gesso_marker base;
    domain stored;
} marker;

const gesso_assembly *gesso_lone_copy_set(gesso_lone_copy *lone, const gesso_molecule *molecule) {
    static const float IN_PLACE[1][16] = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    lone->range = (gesso_atom_range){0, (uint32_t)molecule->atom_count};
    lone->part = (gesso_assembly_part){molecule->atom_count, 1, &lone->range, 1, IN_PLACE};
    lone->assembly = (gesso_assembly){
        .atom_count = molecule->atom_count, .copy_count = 1, .part_count = 1, .parts = &lone->part};
    return &lone->assembly;
}

static bool add_spans(domain *atoms, gesso_atom_range range, size_t copy, const float *transform,
                      gesso_error *error) {
    for (uint32_t done = 0; done < range.count; done += ATOMS_PER_SPAN) {
        if (!gesso_reserve(&atoms->spans, &atoms->span_capacity, atoms->span_count + 1,
                           sizeof(span), error)) {
            return false;
        }
        uint32_t count = GESSO_MIN(range.count - done, (uint32_t)ATOMS_PER_SPAN);
        atoms->spans[atoms->span_count++] =
            (span){range.first + done, count, atoms->atom_count, copy, transform};
        atoms->atom_count += count;
    }
    return true;
}

static bool list_spans(domain *atoms, const gesso_assembly *assembly, gesso_error *error) {
    atoms->assembly = assembly;
    size_t copy = 0;
    for (size_t i = 0; i < assembly->part_count; i++) {
        const gesso_assembly_part *part = &assembly->parts[i];
        for (size_t transform = 0; transform < part->transform_count; transform++, copy++) {
            for (size_t range = 0; range < part->range_count; range++) {
                if (!add_spans(atoms, part->ranges[range], copy, part->transforms[transform],
                               error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static float coordinate(const marker *m, const span *atoms, size_t index, size_t axis) {
    const float *p = m->base.molecule->positions[atoms->first_atom + index];
    const float *row = atoms->transform + axis;
    return row[0] * p[0] + row[4] * p[1] + row[8] * p[2] + row[12];
}

static void place(const marker *m, const span *atoms, size_t index, float position[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        position[axis] = coordinate(m, atoms, index, axis);
    }
}

typedef struct span_job {
    const marker *marker;
    const domain *atoms;
    const gesso_term *term;
    const gesso_proximity *targets;
    uint8_t *marks;
} span_job;

/* For the terms that differ from copy to copy by themselves. */
static void mark_places(void *user, size_t task, size_t thread) {
    (void)thread;
    const span_job *job = user;
    const gesso_selection *selection = job->marker->base.selection;
    const gesso_term *term = job->term;
    const span *atoms = &job->atoms->spans[task];
    uint8_t *marks = job->marks + atoms->first_mark;
    if (term->kind == GESSO_TERM_COPY) {
        memset(marks, gesso_term_has_number(selection, term, (double)atoms->copy + 1),
               atoms->count);
        return;
    }
    for (size_t i = 0; i < atoms->count; i++) {
        float value = coordinate(job->marker, atoms, i, term->kind - GESSO_TERM_X);
        marks[i] = gesso_term_has_number(selection, term, value);
    }
}

static void mark_near_targets(void *user, size_t task, size_t thread) {
    (void)thread;
    const span_job *job = user;
    const span *atoms = &job->atoms->spans[task];
    for (size_t first = 0; first < atoms->count; first += GESSO_PROXIMITY_PLACES) {
        size_t count = GESSO_MIN(atoms->count - first, (size_t)GESSO_PROXIMITY_PLACES);
        uint8_t *marks = job->marks + atoms->first_mark + first;
        float places[GESSO_PROXIMITY_PLACES][3];
        uint8_t near[GESSO_PROXIMITY_PLACES];
        for (size_t i = 0; i < count; i++) {
            place(job->marker, atoms, first + i, places[i]);
            near[i] = marks[i];
        }
        gesso_proximity_mark(job->targets, places, count, job->term->distance, near);
        for (size_t i = 0; i < count; i++) {
            marks[i] = job->term->kind == GESSO_TERM_AROUND ? near[i] ^ marks[i] : near[i];
        }
    }
}

/* `marks` holds the atoms to measure from. */
static bool mark_near(const marker *m, const domain *atoms, const gesso_term *term,
                      uint8_t *marks) {
    size_t count = 0;
    for (size_t i = 0; i < atoms->atom_count; i++) {
        count += marks[i];
    }
    float(*points)[3] = gesso_allocate(count, sizeof *points, m->base.error);
    if (!points) {
        return false;
    }
    count = 0;
    for (size_t s = 0; s < atoms->span_count; s++) {
        const span *some = &atoms->spans[s];
        for (size_t i = 0; i < some->count; i++) {
            if (marks[some->first_mark + i]) {
                place(m, some, i, points[count++]);
            }
        }
    }
    bool has_copies = atoms->atom_count != m->base.molecule->atom_count;
    gesso_proximity *targets = has_copies || gesso_add_images(m->base.molecule, term->distance,
                                                              &points, &count, m->base.error)
                                   ? gesso_proximity_create(points, count, m->base.error)
                                   : NULL;
    free(points);
    if (!targets) {
        return false;
    }
    gesso_parallel_for(atoms->span_count, mark_near_targets,
                       &(span_job){m, atoms, term, targets, marks});
    gesso_proximity_destroy(targets);
    return true;
}

/* What a term widens marks to. With `molecules` NULL, residues stand for them. */
typedef struct widening {
    const gesso_molecule *molecule;
    gesso_term_kind kind;
    const uint32_t *molecules;
    const gesso_graph
        *graph;        /* set where the units are atoms, which take their neighbours' marks */
    size_t *marked_in; /* for each unit, one more than the latest copy in which it has a mark */
} widening;

static size_t unit_of(const widening *work, size_t atom) {
    if (work->graph || work->molecules) {
        return work->graph ? atom : work->molecules[atom];
    }
    uint32_t residue = work->molecule->residue_indices[atom];
    return work->kind == GESSO_TERM_BY_CHAIN ? work->molecule->residues[residue].chain : residue;
}

static void note_marks(const widening *work, const span *some, const uint8_t *marks) {
    const gesso_graph *graph = work->graph;
    for (size_t i = 0, atom = some->first_atom; i < some->count; i++, atom++) {
        if (!marks[i]) {
            continue;
        }
        if (!graph) {
            work->marked_in[unit_of(work, atom)] = some->copy + 1;
            continue;
        }
        for (size_t k = graph->starts[atom]; k < graph->starts[atom + 1]; k++) {
            work->marked_in[graph->neighbors[k]] = some->copy + 1;
        }
    }
}

/* A column of molecules has already made the residues. */
static bool start_widening(const marker *m, widening *work) {
    gesso_topology *topology = m->base.topology;
    const gesso_molecule *molecule = work->molecule;
    bool is_bonds = work->kind == GESSO_TERM_BOUND_TO || work->kind == GESSO_TERM_NEIGHBOR;
    bool is_molecules = work->kind == GESSO_TERM_BY_MOLECULE &&
                        (molecule->residues->name[0] || !gesso_molecule_column(molecule, "mol"));
    unsigned parts = is_bonds ? GESSO_NEEDS_GRAPH : is_molecules ? GESSO_NEEDS_MOLECULES : 0;
    if (!gesso_topology_need(topology, parts, m->base.error)) {
        return false;
    }
    work->graph = is_bonds ? &topology->graph : NULL;
    work->molecules = is_molecules ? topology->molecules : NULL;
    size_t count =
        parts ? molecule->atom_count : GESSO_MAX(molecule->residue_count, molecule->chain_count);
    work->marked_in = gesso_allocate(count, sizeof *work->marked_in, m->base.error);
    return work->marked_in != NULL;
}

/* Widens the marks to whole residues, chains or molecules, or along bonds, a copy at a time. */
static bool widen(const marker *m, const domain *atoms, const gesso_term *term, uint8_t *marks) {
    /* With no marks, no bonds need be found. */
    if (!memchr(marks, 1, atoms->atom_count)) {
        return true;
    }
    widening work = {m->base.molecule, .kind = term->kind};
    if (!start_widening(m, &work)) {
        return false;
    }
    for (size_t first = 0, end = 0; first < atoms->span_count; first = end) {
        size_t copy = atoms->spans[first].copy;
        for (; end < atoms->span_count && atoms->spans[end].copy == copy; end++) {
            note_marks(&work, &atoms->spans[end], marks + atoms->spans[end].first_mark);
        }
        for (const span *some = atoms->spans + first; some < atoms->spans + end; some++) {
            uint8_t *own = marks + some->first_mark;
            for (size_t i = 0; i < some->count; i++) {
                own[i] = work.marked_in[unit_of(&work, some->first_atom + i)] == copy + 1 &&
                         !(own[i] && term->kind == GESSO_TERM_NEIGHBOR);
            }
        }
    }
    free(work.marked_in);
    return true;
}

static bool mark_term(marker *m, const domain *atoms, size_t index, uint8_t *marks);

static bool spread_over_copies(marker *m, const domain *atoms, size_t index, uint8_t *marks) {
    uint8_t *stored = gesso_allocate(m->stored.atom_count, 1, m->base.error);
    bool ok = stored && mark_term(m, &m->stored, index, stored);
    for (size_t i = 0; ok && i < atoms->span_count; i++) {
        const span *some = &atoms->spans[i];
        memcpy(marks + some->first_mark, stored + some->first_atom, some->count);
    }
    free(stored);
    return ok;
}

/* `marks` holds the left side. */
static bool combine(marker *m, const domain *atoms, const gesso_term *term, uint8_t *marks) {
    size_t count = atoms->atom_count;
    uint8_t *right = gesso_allocate(count, 1, m->base.error);
    bool ok = right && mark_term(m, atoms, term->right, right);
    if (ok) {
        bool is_and = term->kind == GESSO_TERM_AND;
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            marks[i] = is_and ? marks[i] & right[i] : marks[i] | right[i];
        }
    }
    free(right);
    return ok;
}

static void invert(uint8_t *marks, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        marks[i] ^= 1;
    }
}

static bool mark_term(marker *m, const domain *atoms, size_t index, uint8_t *marks) {
    const gesso_term *term = &m->base.selection->terms[index];
    if (!term->depends_on_copy && atoms != &m->stored) {
        return spread_over_copies(m, atoms, index, marks);
    }
    if (term->kind <= GESSO_TERM_BY_CHAIN && !mark_term(m, atoms, term->left, marks)) {
        return false;
    }
    switch (term->kind) {
    case GESSO_TERM_AND:
    case GESSO_TERM_OR:
        return combine(m, atoms, term, marks);
    case GESSO_TERM_NOT:
        invert(marks, atoms->atom_count);
        return true;
    case GESSO_TERM_WITHIN:
    case GESSO_TERM_AROUND:
        return mark_near(m, atoms, term, marks);
    case GESSO_TERM_CONTACTS:
    case GESSO_TERM_WATER_CONTACTS:
        return gesso_mark_contacts(m->base.molecule, atoms->assembly,
                                   term->kind == GESSO_TERM_WATER_CONTACTS, marks, m->base.error);
    case GESSO_TERM_BOUND_TO:
    case GESSO_TERM_NEIGHBOR:
    case GESSO_TERM_BY_MOLECULE:
    case GESSO_TERM_BY_RESIDUE:
    case GESSO_TERM_BY_CHAIN:
        return widen(m, atoms, term, marks);
    case GESSO_TERM_COPY:
    case GESSO_TERM_X:
    case GESSO_TERM_Y:
    case GESSO_TERM_Z:
        gesso_parallel_for(atoms->span_count, mark_places,
                           &(span_job){m, atoms, term, NULL, marks});
        return true;
    default:
        return gesso_mark_property(&m->base, term, marks);
    }
}

bool gesso_selection_mark(const gesso_selected_desc *desc, const gesso_assembly *assembly,
                          uint8_t *marks, gesso_error *error) {
    const gesso_selection *selection = desc->selection;
    const gesso_molecule *molecule = desc->molecule;
    marker m = {.base = {selection, molecule, gesso_topology_open(molecule, 0, error),
                         desc->file_index, .error = error}};
    gesso_lone_copy lone;
    domain copies = {0};
    bool ok = m.base.topology &&
              list_spans(&m.stored, gesso_lone_copy_set(&lone, molecule), error) &&
              (!assembly || list_spans(&copies, assembly, error)) &&
              mark_term(&m, assembly ? &copies : &m.stored, selection->term_count - 1, marks);
    free(copies.spans);
    free(m.stored.spans);
    free(m.base.secondary);
    gesso_topology_close(m.base.topology);
    return ok;
}
