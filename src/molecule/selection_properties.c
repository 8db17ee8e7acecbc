#include "molecule/selection_properties.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "molecule/elements.h"
#include "molecule/join.h"
#include "molecule/measure.h"
#include "molecule/selection_words.h"

#include <gesso/secondary.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

typedef struct atom_job {
    const gesso_marker *marker;
    const gesso_term *term;
    const float *values; /* for a term that compares a number of each atom */
    float scale;
    uint8_t *marks;
} atom_job;

static bool has_number(const gesso_marker *m, const gesso_term *term, double number) {
    return gesso_term_has_number(m->selection, term, number);
}

/* Chains, segments and types tell letter cases apart: large structures have both A and a, and force
 * fields both CA and ca. */
static bool has_name(const gesso_marker *m, const gesso_term *term, const char *name) {
    bool is_exact = term->kind == GESSO_TERM_CHAIN || term->kind == GESSO_TERM_SEGMENT ||
                    term->kind == GESSO_TERM_TYPE;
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

static bool residue_matches(const gesso_marker *m, const gesso_term *term, size_t index) {
    const gesso_molecule *molecule = m->molecule;
    const gesso_residue *residue = &molecule->residues[index];
    const gesso_chain *chain = &molecule->chains[residue->chain];
    if (term->kind == GESSO_TERM_SEGMENT && residue->segment) {
        return has_name(m, term, molecule->segments[residue->segment].text);
    }
    switch (term->kind) {
    case GESSO_TERM_CHAIN:
    case GESSO_TERM_SEGMENT:
        return has_name(m, term, chain->name.text) || (chain->is_unnamed && has_name(m, term, ""));
    case GESSO_TERM_RESIDUE_NAME:
        return has_name(m, term, residue->name);
    case GESSO_TERM_RESIDUE_NUMBER:
        return has_number(m, term,
                          (double)residue->number * GESSO_INSERTION_CODES +
                              (unsigned char)gesso_to_upper(residue->insertion_code));
    case GESSO_TERM_MODEL:
        return has_number(m, term, (double)(molecule->frame + chain->model + 1));
    case GESSO_TERM_SECONDARY:
        return residue->kind == GESSO_RESIDUE_PROTEIN && term->bits >> m->secondary[index] & 1;
    default:
        return term->bits >> residue->kind & 1;
    }
}

static bool mark_residues(gesso_marker *m, const gesso_term *term, uint8_t *marks) {
    const gesso_molecule *molecule = m->molecule;
    if (term->kind == GESSO_TERM_SECONDARY && !m->secondary) {
        m->secondary = gesso_allocate(molecule->residue_count, 1, m->error);
        if (!m->secondary || !gesso_secondary_assign(molecule, m->secondary, m->error)) {
            return false;
        }
    }
    for (size_t i = 0; i < molecule->residue_count; i++) {
        gesso_fill_residue(molecule, &molecule->residues[i], marks, residue_matches(m, term, i));
    }
    return true;
}

/* A bit for each kind of residue in which an atom of this name, or this type, matches. */
static uint8_t kinds_matching(const gesso_marker *m, const gesso_term *term, const char *name) {
    if (term->kind == GESSO_TERM_NAME || term->kind == GESSO_TERM_TYPE) {
        int64_t number;
        const char *end = name + strlen(name);
        bool is_number =
            term->kind == GESSO_TERM_TYPE && gesso_parse_integer(name, end, &number) == end;
        return (is_number ? has_number(m, term, (double)number) : has_name(m, term, name))
                   ? UINT8_MAX
                   : 0;
    }
    bool wanted = term->kind == GESSO_TERM_BACKBONE;
    bool in_peptide = gesso_is_backbone_name(name, GESSO_RESIDUE_PROTEIN);
    bool in_nucleic = gesso_is_backbone_name(name, GESSO_RESIDUE_NUCLEIC);
    return (uint8_t)((in_peptide == wanted) << GESSO_RESIDUE_PROTEIN |
                     (in_nucleic == wanted) << GESSO_RESIDUE_NUCLEIC);
}

/* As in VMD, an atom's type is its name where the file has no types. */
static bool mark_names(const gesso_marker *m, const gesso_term *term, uint8_t *marks) {
    const gesso_molecule *molecule = m->molecule;
    bool is_typed = term->kind == GESSO_TERM_TYPE && molecule->type_indices;
    size_t count = is_typed ? molecule->type_count : molecule->name_count;
    const uint32_t *indices = is_typed ? molecule->type_indices : molecule->name_indices;
    uint8_t *kinds = gesso_allocate(count, 1, m->error);
    if (!kinds) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        kinds[i] = kinds_matching(m, term, (is_typed ? molecule->types : molecule->names)[i].text);
    }
    for (size_t i = 0; i < molecule->atom_count; i++) {
        marks[i] = kinds[indices[i]] >> gesso_residue_of(molecule, i)->kind & 1;
    }
    free(kinds);
    return true;
}

static void mark_altlocs(const gesso_marker *m, const gesso_term *term, uint8_t *marks) {
    bool matches[UINT8_MAX + 1];
    for (size_t letter = 0; letter < GESSO_COUNT(matches); letter++) {
        matches[letter] = has_name(m, term, (char[]){(char)letter, 0});
    }
    const char *altlocs = m->molecule->altlocs;
    for (size_t i = 0; i < m->molecule->atom_count; i++) {
        marks[i] = matches[altlocs ? (unsigned char)altlocs[i] : 0];
    }
}

static bool atom_matches(const atom_job *job, size_t atom) {
    const gesso_marker *m = job->marker;
    const gesso_term *term = job->term;
    return job->values ? has_number(m, term, job->values[atom] * job->scale)
                       : has_number(m, term, m->topology->molecules[atom] + 1);
}

/* For the terms that go by an atom's element or its flags, which are one byte. */
static void mark_bytes(const gesso_marker *m, const gesso_term *term, uint8_t *marks) {
    bool matches[UINT8_MAX + 1];
    for (unsigned byte = 0; byte < GESSO_COUNT(matches); byte++) {
        matches[byte] = term->kind == GESSO_TERM_FLAG ? (byte & term->bits) != 0
                        : term->kind == GESSO_TERM_ELEMENT
                            ? has_number(m, term, byte)
                            : (byte == GESSO_HYDROGEN) == (term->kind == GESSO_TERM_HYDROGEN);
    }
    const uint8_t *bytes =
        term->kind == GESSO_TERM_FLAG ? m->molecule->flags : m->molecule->elements;
    for (size_t i = 0, count = m->molecule->atom_count; i < count; i++) {
        marks[i] = matches[bytes[i]];
    }
}

static void mark_ranges(const gesso_marker *m, const gesso_term *term, uint8_t *marks) {
    double count = (double)m->molecule->atom_count, base = term->kind == GESSO_TERM_INDEX;
    memset(marks, 0, m->molecule->atom_count);
    for (size_t i = 0; i < term->value_count; i++) {
        const gesso_term_value *range = &m->selection->values[term->first_value + i];
        double first = fmax(ceil(range->low) - base, 0);
        double end = fmin(floor(range->high) - base + 1, count);
        if (first < end) {
            memset(marks + (size_t)first, 1, (size_t)(end - first));
        }
    }
}

static void mark_atoms(void *user, size_t task, size_t thread) {
    (void)thread;
    const atom_job *job = user;
    gesso_range share = gesso_share_of(job->marker->molecule->atom_count, task);
    for (size_t i = share.first; i < share.first + share.count; i++) {
        job->marks[i] = atom_matches(job, i);
    }
}

/* Fractions are compared as percentages, unless the term's own numbers are fractions too. */
static float scale_confidence(const gesso_marker *m, const gesso_term *term) {
    const gesso_term_value *first = &m->selection->values[term->first_value];
    bool is_fraction = (isfinite(first->high) ? first->high : first->low) < 1.001;
    return is_fraction ? 1
                       : gesso_confidence_scale(m->molecule->b_factors, m->molecule->atom_count);
}

static bool fail_column(const gesso_term *term, gesso_error *error) {
    gesso_text likely = gesso_selection_suggest(gesso_text_from(term->column));
    return error && likely.length &&
           gesso_fail(error, "%s; did you mean '%.*s'?", error->message, GESSO_QUOTE(likely));
}

/* Finds the numbers that a term compares, if they are in an array. */
static bool find_values(atom_job *job) {
    const gesso_marker *m = job->marker;
    switch (job->term->kind) {
    case GESSO_TERM_CONFIDENCE:
    case GESSO_TERM_B_FACTOR:
        job->values = m->molecule->b_factors;
        job->scale = job->term->kind == GESSO_TERM_CONFIDENCE ? scale_confidence(m, job->term) : 1;
        return true;
    case GESSO_TERM_COLUMN:
        job->values = gesso_require_column(m->molecule, job->term->column, m->error);
        return job->values || fail_column(job->term, m->error);
    case GESSO_TERM_FILE:
        job->values = gesso_molecule_column(m->molecule, GESSO_FILE_COLUMN);
        return true;
    case GESSO_TERM_TYPE:
        job->values = gesso_molecule_column(m->molecule, "type");
        return true;
    case GESSO_TERM_MOLECULE:
        job->values = gesso_molecule_column(m->molecule, "mol");
        return job->values || gesso_topology_need(m->topology, GESSO_NEEDS_MOLECULES, m->error);
    default:
        return true;
    }
}

bool gesso_mark_property(gesso_marker *m, const gesso_term *term, uint8_t *marks) {
    atom_job job = {m, term, .scale = 1, .marks = marks};
    if (!find_values(&job)) {
        return false;
    }
    switch (term->kind) {
    case GESSO_TERM_CHAIN:
    case GESSO_TERM_SEGMENT:
    case GESSO_TERM_RESIDUE_NAME:
    case GESSO_TERM_RESIDUE_NUMBER:
    case GESSO_TERM_MODEL:
    case GESSO_TERM_KIND:
    case GESSO_TERM_SECONDARY:
        return mark_residues(m, term, marks);
    case GESSO_TERM_NAME:
    case GESSO_TERM_BACKBONE:
    case GESSO_TERM_SIDE_CHAIN:
        return mark_names(m, term, marks);
    case GESSO_TERM_ALTLOC:
        mark_altlocs(m, term, marks);
        return true;
    case GESSO_TERM_HYDROGEN:
    case GESSO_TERM_HEAVY:
    case GESSO_TERM_FLAG:
    case GESSO_TERM_ELEMENT:
        mark_bytes(m, term, marks);
        return true;
    case GESSO_TERM_INDEX:
    case GESSO_TERM_RANK:
        mark_ranges(m, term, marks);
        return true;
    default:
        break;
    }
    if (term->kind == GESSO_TERM_FILE && !job.values) {
        memset(marks, has_number(m, term, (double)m->file_index + 1), m->molecule->atom_count);
        return true;
    }
    /* A named type is an interval that starts at NaN. */
    if (term->kind == GESSO_TERM_TYPE &&
        (!job.values || isnan(m->selection->values[term->first_value].low))) {
        return mark_names(m, term, marks);
    }
    gesso_parallel_for(gesso_share_count(m->molecule->atom_count), mark_atoms, &job);
    return true;
}
