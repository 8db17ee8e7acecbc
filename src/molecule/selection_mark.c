/* Terms to marks, a byte an atom. A term that is alike in all copies is worked out once, over the
 * stored atoms, and only then spread over an assembly. */
#include "base/memory.h"
#include "base/parallel.h"
#include "molecule/elements.h"
#include "molecule/selection_words.h"
#include "spatial/proximity.h"

#include <gesso/secondary.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

enum {
    ATOMS_PER_SPAN = 1 << 14
};

static const char PEPTIDE_BACKBONE[] = "N CA C O OXT OT1 OT2 OC1 OC2 H HN H1 H2 H3 HT1 HT2 HT3 HA "
                                       "HA1 HA2 HA3 BB";
/* And the sugar, whose names have a prime or a star. */
static const char NUCLEIC_BACKBONE[] = "P OP1 OP2 OP3 O1P O2P O3P BB1 BB2 BB3";

/* Adjacent stored atoms in one copy. */
typedef struct span {
    uint32_t first_atom, count;
    size_t first_mark, copy;
    const float *transform;
} span;

/* The atoms that marks stand for. */
typedef struct domain {
    span *spans;
    size_t span_count, span_capacity, atom_count;
} domain;

typedef struct marker {
    const gesso_selection *selection;
    const gesso_molecule *molecule;
    domain stored;
    uint8_t *secondary; /* made when first needed */
    gesso_error *error;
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
    const float *p = m->molecule->positions[atoms->first_atom + index];
    const float *row = atoms->transform + axis;
    return row[0] * p[0] + row[4] * p[1] + row[8] * p[2] + row[12];
}

static void place(const marker *m, const span *atoms, size_t index, float position[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        position[axis] = coordinate(m, atoms, index, axis);
    }
}

static bool has_number(const marker *m, const gesso_term *term, double number) {
    const gesso_term_value *values = m->selection->values + term->first_value;
    bool found = false;
    for (size_t i = 0; i < term->value_count; i++) {
        found |= (number >= values[i].low) & (number <= values[i].high);
    }
    return found;
}

/* Only chains tell letter cases apart: large structures have both A and a. */
static bool has_name(const marker *m, const gesso_term *term, const char *name) {
    bool is_exact = term->kind == GESSO_TERM_CHAIN;
    for (size_t i = 0; i < term->value_count; i++) {
        const gesso_term_value *value = &m->selection->values[term->first_value + i];
        int difference = value->has_wildcards
                             ? fnmatch(value->pattern, name, is_exact ? 0 : FNM_CASEFOLD)
                             : (is_exact ? strcmp : strcasecmp)(value->pattern, name);
        if (difference == 0) {
            return true;
        }
    }
    return false;
}

static bool residue_matches(const marker *m, const gesso_term *term, size_t index) {
    const gesso_residue *residue = &m->molecule->residues[index];
    switch (term->kind) {
    case GESSO_TERM_CHAIN:
        return has_name(m, term, m->molecule->chains[residue->chain].name.text);
    case GESSO_TERM_RESIDUE_NAME:
        return has_name(m, term, residue->name);
    case GESSO_TERM_RESIDUE_NUMBER:
        return has_number(m, term,
                          (double)residue->number * GESSO_INSERTION_CODES +
                              (unsigned char)gesso_to_upper(residue->insertion_code));
    case GESSO_TERM_SECONDARY:
        return residue->kind == GESSO_RESIDUE_PROTEIN && term->bits >> m->secondary[index] & 1;
    default:
        return term->bits >> residue->kind & 1;
    }
}

static bool mark_residues(marker *m, const gesso_term *term, uint8_t *marks) {
    const gesso_molecule *molecule = m->molecule;
    if (term->kind == GESSO_TERM_SECONDARY && !m->secondary) {
        m->secondary = gesso_allocate(molecule->residue_count, 1, m->error);
        if (!m->secondary || !gesso_secondary_assign(molecule, m->secondary, m->error)) {
            return false;
        }
    }
    for (size_t i = 0; i < molecule->residue_count; i++) {
        memset(marks + molecule->residues[i].first_atom, residue_matches(m, term, i),
               molecule->residues[i].atom_count);
    }
    return true;
}

/* A bit for each kind of residue in which an atom of this name matches. */
static uint8_t kinds_matching(const marker *m, const gesso_term *term, const char *name) {
    if (term->kind == GESSO_TERM_NAME) {
        return has_name(m, term, name) ? UINT8_MAX : 0;
    }
    bool wanted = term->kind == GESSO_TERM_BACKBONE;
    bool in_peptide = gesso_spelling_is(gesso_text_from(name), PEPTIDE_BACKBONE);
    bool in_nucleic =
        strpbrk(name, "'*") || gesso_spelling_is(gesso_text_from(name), NUCLEIC_BACKBONE);
    return (uint8_t)((in_peptide == wanted) << GESSO_RESIDUE_PROTEIN |
                     (in_nucleic == wanted) << GESSO_RESIDUE_NUCLEIC);
}

static bool mark_names(const marker *m, const gesso_term *term, uint8_t *marks) {
    const gesso_molecule *molecule = m->molecule;
    uint8_t *kinds = gesso_allocate(molecule->name_count, 1, m->error);
    if (!kinds) {
        return false;
    }
    for (size_t i = 0; i < molecule->name_count; i++) {
        kinds[i] = kinds_matching(m, term, molecule->names[i].text);
    }
    for (size_t i = 0; i < molecule->atom_count; i++) {
        uint8_t kind = molecule->residues[molecule->residue_indices[i]].kind;
        marks[i] = kinds[molecule->name_indices[i]] >> kind & 1;
    }
    free(kinds);
    return true;
}

typedef struct span_job {
    const marker *marker;
    const domain *atoms;
    const gesso_term *term;
    const gesso_proximity *targets;
    uint8_t *marks;
} span_job;

static bool atom_matches(const marker *m, const gesso_term *term, const span *atoms, size_t index) {
    size_t atom = atoms->first_atom + index;
    switch (term->kind) {
    case GESSO_TERM_HYDROGEN:
        return m->molecule->elements[atom] == GESSO_HYDROGEN;
    case GESSO_TERM_HEAVY:
        return m->molecule->elements[atom] != GESSO_HYDROGEN;
    case GESSO_TERM_HETERO:
        return m->molecule->flags[atom] & GESSO_ATOM_HETERO;
    case GESSO_TERM_ELEMENT:
        return has_number(m, term, m->molecule->elements[atom]);
    case GESSO_TERM_B_FACTOR:
        return has_number(m, term, m->molecule->b_factors[atom]);
    case GESSO_TERM_INDEX:
    case GESSO_TERM_RANK:
        return has_number(m, term, (double)(atom + (term->kind == GESSO_TERM_INDEX)));
    default:
        return has_number(m, term, coordinate(m, atoms, index, term->kind - GESSO_TERM_X));
    }
}

static void mark_atoms(void *user, size_t task, size_t thread) {
    (void)thread;
    const span_job *job = user;
    const span *atoms = &job->atoms->spans[task];
    uint8_t *marks = job->marks + atoms->first_mark;
    if (job->term->kind == GESSO_TERM_COPY) {
        memset(marks, has_number(job->marker, job->term, (double)atoms->copy + 1), atoms->count);
        return;
    }
    for (size_t i = 0; i < atoms->count; i++) {
        marks[i] = atom_matches(job->marker, job->term, atoms, i);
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
    float(*points)[3] = gesso_allocate(count, sizeof *points, m->error);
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
    gesso_proximity *targets = gesso_proximity_create(points, count, m->error);
    free(points);
    if (!targets) {
        return false;
    }
    gesso_parallel_for(atoms->span_count, mark_near_targets,
                       &(span_job){m, atoms, term, targets, marks});
    gesso_proximity_destroy(targets);
    return true;
}

static uint32_t unit_of(const marker *m, const gesso_term *term, size_t atom) {
    uint32_t residue = m->molecule->residue_indices[atom];
    return term->kind == GESSO_TERM_BY_CHAIN ? m->molecule->residues[residue].chain : residue;
}

/* Widens the marks to whole residues or chains, a copy at a time. */
static bool widen(const marker *m, const domain *atoms, const gesso_term *term, uint8_t *marks) {
    /* For each unit, one more than the latest copy in which it has a mark. */
    size_t *marked_in = gesso_allocate(
        GESSO_MAX(m->molecule->residue_count, m->molecule->chain_count), sizeof(size_t), m->error);
    if (!marked_in) {
        return false;
    }
    for (size_t first = 0, end = 0; first < atoms->span_count; first = end) {
        size_t copy = atoms->spans[first].copy;
        for (; end < atoms->span_count && atoms->spans[end].copy == copy; end++) {
            const span *some = &atoms->spans[end];
            for (size_t i = 0; i < some->count; i++) {
                if (marks[some->first_mark + i]) {
                    marked_in[unit_of(m, term, some->first_atom + i)] = copy + 1;
                }
            }
        }
        for (const span *some = atoms->spans + first; some < atoms->spans + end; some++) {
            for (size_t i = 0; i < some->count; i++) {
                marks[some->first_mark + i] =
                    marked_in[unit_of(m, term, some->first_atom + i)] == copy + 1;
            }
        }
    }
    free(marked_in);
    return true;
}

static bool mark_term(marker *m, const domain *atoms, size_t index, uint8_t *marks);

static bool spread_over_copies(marker *m, const domain *atoms, size_t index, uint8_t *marks) {
    uint8_t *stored = gesso_allocate(m->stored.atom_count, 1, m->error);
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
    uint8_t *right = gesso_allocate(count, 1, m->error);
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
    const gesso_term *term = &m->selection->terms[index];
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
    case GESSO_TERM_BY_RESIDUE:
    case GESSO_TERM_BY_CHAIN:
        return widen(m, atoms, term, marks);
    case GESSO_TERM_CHAIN:
    case GESSO_TERM_RESIDUE_NAME:
    case GESSO_TERM_RESIDUE_NUMBER:
    case GESSO_TERM_KIND:
    case GESSO_TERM_SECONDARY:
        return mark_residues(m, term, marks);
    case GESSO_TERM_NAME:
    case GESSO_TERM_BACKBONE:
    case GESSO_TERM_SIDE_CHAIN:
        return mark_names(m, term, marks);
    default:
        gesso_parallel_for(atoms->span_count, mark_atoms, &(span_job){m, atoms, term, NULL, marks});
        return true;
    }
}

bool gesso_selection_mark(const gesso_selection *selection, const gesso_molecule *molecule,
                          const gesso_assembly *assembly, uint8_t *marks, gesso_error *error) {
    marker m = {selection, molecule, .error = error};
    gesso_lone_copy lone;
    domain copies = {0};
    bool ok = list_spans(&m.stored, gesso_lone_copy_set(&lone, molecule), error) &&
              (!assembly || list_spans(&copies, assembly, error)) &&
              mark_term(&m, assembly ? &copies : &m.stored, selection->term_count - 1, marks);
    free(copies.spans);
    free(m.stored.spans);
    free(m.secondary);
    return ok;
}
