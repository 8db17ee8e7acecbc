/* Chains are paired greedily, the best alignment first. Among chains that align about as well, as
 * in an oligomer, the one that the fit so far brings nearest is taken. */
#include <gesso/superpose.h>

#include "base/memory.h"
#include "geometry/vector.h"
#include "molecule/elements.h"
#include "molecule/sequence_alignment.h"
#include "molecule/topology.h"
#include "spatial/neighbors.h"

#include <gesso/fit.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOVING,
    FIXED,
    FEWEST_PAIRS = 3,
    /* As in PyMOL's align, so that the two give the same numbers. */
    REJECTION_CYCLES = 5,
    MOST_CHAINS = 1000,
    /* Unrelated chains seldom score more by chance. */
    CHANCE_SCORE = 40
};

static const double OUTLIER_RMSDS = 2;
/* In ångströms: what rounding to a file's three decimals can leave. */
static const double EXACT_RMSD = 0.005;
static const double AS_GOOD_A_SCORE = 0.85;

/* Monomers that follow each other in one chain. */
typedef struct run {
    size_t first;
    gesso_sequence sequence;
    float center[3];
    bool is_paired;
} run;

typedef struct side {
    const gesso_molecule *molecule;
    gesso_topology *topology;
    bool *is_selected; /* by atom */
    char *letters;     /* by monomer */
    run *runs;         /* those with a selected atom */
    size_t run_count, run_capacity;
} side;

typedef struct fitting {
    side sides[2];
    gesso_error *error;
    int *scores;        /* for each moving run against each fixed one */
    uint32_t *partners; /* for each moving monomer, or GESSO_UNALIGNED */
    float (*points[2])[3];
    uint32_t *atoms, *kept; /* for each pair its moving atom; and the pairs that are no outliers */
    gesso_superposition *result;
} fitting;

static const gesso_monomer *monomer_at(const side *at, size_t index) {
    return &at->topology->polymers.monomers[index];
}

static const gesso_residue *residue_at(const side *at, size_t monomer) {
    return &at->molecule->residues[monomer_at(at, monomer)->residue];
}

static bool select_atoms(side *at, const gesso_selection *selection, size_t file_index,
                         gesso_error *error) {
    gesso_selected *selected = gesso_selected_create(
        &(gesso_selected_desc){at->molecule, selection, NULL,
                               GESSO_ATOM_SOLVENT | GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_VIRTUAL,
                               file_index},
        error);
    at->is_selected = selected ? gesso_allocate(at->molecule->atom_count, 1, error) : NULL;
    for (size_t i = 0; at->is_selected && i < selected->atom_count; i++) {
        uint32_t atom = selected->groups->atoms[i];
        at->is_selected[atom] = at->molecule->elements[atom] != GESSO_HYDROGEN;
    }
    gesso_selected_destroy(selected);
    return at->is_selected != NULL;
}

static bool has_selected_atom(const side *at, const gesso_residue *residue) {
    bool has = false;
    for (uint32_t i = 0; !has && i < residue->atom_count; i++) {
        has = at->is_selected[gesso_residue_atom(at->molecule, residue, i)];
    }
    return has;
}

static const float *trace_of(const side *at, size_t monomer) {
    uint32_t atom = monomer_at(at, monomer)->trace;
    return at->molecule
        ->positions[atom != GESSO_NO_ATOM
                        ? atom
                        : gesso_residue_atom(at->molecule, residue_at(at, monomer), 0)];
}

static bool find_runs(side *at, gesso_error *error) {
    size_t count = at->topology->polymers.count;
    bool ok = (at->letters = gesso_allocate(count, 1, error)) != NULL;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        run found = {first, .sequence.letters = at->letters + first};
        bool is_selected = false;
        for (; end < count && residue_at(at, end)->chain == residue_at(at, first)->chain; end++) {
            at->letters[end] = gesso_residue_letter(residue_at(at, end));
            is_selected = is_selected || has_selected_atom(at, residue_at(at, end));
            found.sequence.length++;
            for (int axis = 0; axis < 3; axis++) {
                found.center[axis] +=
                    (trace_of(at, end)[axis] - found.center[axis]) / (float)found.sequence.length;
            }
        }
        ok = gesso_reserve(&at->runs, &at->run_capacity, at->run_count + 1, sizeof found, error);
        if (ok && is_selected) {
            at->runs[at->run_count++] = found;
        }
    }
    return ok &&
           (at->run_count <= MOST_CHAINS ||
            gesso_fail(error, "at most %d chains can be superposed; select fewer", MOST_CHAINS));
}

static bool are_same(gesso_sequence a, gesso_sequence b) {
    return a.length == b.length && memcmp(a.letters, b.letters, a.length) == 0;
}

static size_t first_like(const side *at, gesso_sequence sequence) {
    size_t index = 0;
    while (index < at->run_count && !are_same(at->runs[index].sequence, sequence)) {
        index++;
    }
    return index;
}

/* Each pair of sequences is aligned once, and not at all if both have their like on the other side.
 */
static bool score_runs(fitting *work) {
    const side *moving = &work->sides[MOVING], *fixed = &work->sides[FIXED];
    size_t width = fixed->run_count;
    bool ok = (work->scores = gesso_allocate(moving->run_count * width, sizeof(int), work->error));
    for (size_t i = 0; ok && i < moving->run_count; i++) {
        gesso_sequence a = moving->runs[i].sequence;
        size_t row = first_like(moving, a);
        bool has_like = first_like(fixed, a) < width;
        for (size_t j = 0; ok && j < width; j++) {
            gesso_sequence b = fixed->runs[j].sequence;
            size_t column = first_like(fixed, b);
            int *score = &work->scores[i * width + j];
            *score = work->scores[row * width + column];
            if (row == i && column == j &&
                (are_same(a, b) || !has_like || first_like(moving, b) == moving->run_count)) {
                ok = gesso_align_sequences(a, b, score, NULL, work->error);
            }
        }
    }
    return ok;
}

static float distance_after(const float m[16], const float moving[3], const float fixed[3]) {
    float moved[3];
    gesso_vector_store(gesso_vector_place(m, moving), moved);
    return sqrtf(gesso_squared_distance(moved, fixed));
}

static void add_pair(fitting *work, uint32_t moving, uint32_t fixed) {
    size_t index = work->result->pair_count++;
    work->atoms[index] = moving;
    memcpy(work->points[MOVING][index], work->sides[MOVING].molecule->positions[moving],
           sizeof(float[3]));
    memcpy(work->points[FIXED][index], work->sides[FIXED].molecule->positions[fixed],
           sizeof(float[3]));
}

static void pair_atoms(fitting *work, const gesso_residue *a, const gesso_residue *b) {
    const side *moving = &work->sides[MOVING], *fixed = &work->sides[FIXED];
    for (uint32_t i = 0; i < a->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(moving->molecule, a, i);
        for (uint32_t j = 0; moving->is_selected[atom] && j < b->atom_count; j++) {
            /* From the same place on, which keeps the order of atoms that share a name. */
            uint32_t other = gesso_residue_atom(fixed->molecule, b, (i + j) % b->atom_count);
            if (fixed->is_selected[other] && strcmp(gesso_atom_name(moving->molecule, atom),
                                                    gesso_atom_name(fixed->molecule, other)) == 0) {
                add_pair(work, atom, other);
                break;
            }
        }
    }
}

static bool pair_runs(fitting *work, run *a, run *b) {
    uint32_t *partners = work->partners + a->first;
    a->is_paired = b->is_paired = true;
    bool ok = gesso_align_sequences(a->sequence, b->sequence, &(int){0}, partners, work->error);
    for (size_t i = 0; ok && i < a->sequence.length; i++) {
        if (partners[i] != GESSO_UNALIGNED) {
            partners[i] += (uint32_t)b->first;
            pair_atoms(work, residue_at(&work->sides[MOVING], a->first + i),
                       residue_at(&work->sides[FIXED], partners[i]));
        }
    }
    return ok;
}

static float deviation_of(const fitting *work, size_t pair) {
    return distance_after(work->result->transform, work->points[MOVING][pair],
                          work->points[FIXED][pair]);
}

static void fit(fitting *work) {
    gesso_superposition *result = work->result;
    for (result->kept_count = 0; result->kept_count < result->pair_count; result->kept_count++) {
        work->kept[result->kept_count] = (uint32_t)result->kept_count;
    }
    for (int cycle = 0;; cycle++) {
        result->rmsd = gesso_fit_superpose(work->points[MOVING], work->points[FIXED], work->kept,
                                           result->kept_count, result->transform);
        if (cycle == REJECTION_CYCLES || result->rmsd < EXACT_RMSD) {
            return;
        }
        /* At most a quarter lie beyond twice the RMSD, so enough are always left. */
        size_t count = 0;
        for (size_t i = 0; i < result->kept_count; i++) {
            work->kept[count] = work->kept[i];
            count += deviation_of(work, work->kept[i]) <= OUTLIER_RMSDS * result->rmsd;
        }
        result->kept_count = count;
    }
}

/* Returns false if no two free runs are worth pairing. */
static bool choose_runs(const fitting *work, bool is_placed, run *chosen[2]) {
    const side *moving = &work->sides[MOVING], *fixed = &work->sides[FIXED];
    int best = 0;
    float nearest = INFINITY;
    for (int pass = 0; pass < 1 + is_placed; pass++) {
        for (size_t k = 0; k < moving->run_count * fixed->run_count; k++) {
            run *a = &moving->runs[k / fixed->run_count], *b = &fixed->runs[k % fixed->run_count];
            int score = work->scores[k];
            if (a->is_paired || b->is_paired || score <= 0 ||
                (is_placed && score < CHANCE_SCORE && !are_same(a->sequence, b->sequence))) {
                continue;
            }
            float distance =
                pass ? distance_after(work->result->transform, a->center, b->center) : 0;
            if (pass ? score >= AS_GOOD_A_SCORE * best && distance < nearest : score > best) {
                best = pass ? best : score;
                nearest = pass ? distance : nearest;
                chosen[MOVING] = a;
                chosen[FIXED] = b;
            }
        }
    }
    return best > 0;
}

static bool pair_polymers(fitting *work) {
    bool ok = score_runs(work), is_placed = false;
    for (run *chosen[2] = {0}; ok && choose_runs(work, is_placed, chosen);) {
        ok = pair_runs(work, chosen[MOVING], chosen[FIXED]);
        if (ok && !is_placed && work->result->pair_count >= FEWEST_PAIRS) {
            fit(work);
            is_placed = true;
        }
    }
    return ok;
}

/* Each selected residue goes with the next of its name, or the only one with the only one. */
static void pair_others(fitting *work) {
    const side *moving = &work->sides[MOVING], *fixed = &work->sides[FIXED];
    const gesso_residue *b = fixed->molecule->residues, *end = b + fixed->molecule->residue_count;
    bool is_lone = moving->molecule->residue_count == 1 && fixed->molecule->residue_count == 1;
    for (size_t i = 0; i < moving->molecule->residue_count; i++) {
        const gesso_residue *a = &moving->molecule->residues[i], *match = b;
        if (!has_selected_atom(moving, a)) {
            continue;
        }
        while (match < end && !((is_lone || strcmp(a->name, match->name) == 0) &&
                                has_selected_atom(fixed, match))) {
            match++;
        }
        if (match < end) {
            pair_atoms(work, a, match);
            b = match + 1;
        }
    }
}

static void find_deviations(fitting *work) {
    const side *moving = &work->sides[MOVING];
    gesso_superposition *result = work->result;
    for (size_t i = 0; i < moving->molecule->atom_count; i++) {
        result->deviations[i] = NAN;
    }
    double sum = 0;
    for (size_t i = 0; i < result->pair_count; i++) {
        double distance = result->deviations[work->atoms[i]] = deviation_of(work, i);
        sum += distance * distance;
    }
    result->rmsd_all = sqrt(sum / (double)result->pair_count);
    for (size_t i = 0; i < moving->topology->polymers.count; i++) {
        const gesso_residue *residue = residue_at(moving, i);
        for (uint32_t k = 0; work->partners[i] != GESSO_UNALIGNED && k < residue->atom_count; k++) {
            result->deviations[gesso_residue_atom(moving->molecule, residue, k)] =
                distance_after(result->transform, trace_of(moving, i),
                               trace_of(&work->sides[FIXED], work->partners[i]));
        }
    }
}

static bool start(fitting *work, const gesso_superposition_desc *desc) {
    gesso_error *error = work->error;
    size_t count = desc->moving->atom_count;
    for (int i = 0; i < 2; i++) {
        side *at = &work->sides[i];
        if (!(at->topology = gesso_topology_open(at->molecule, 0, error)) ||
            !select_atoms(at, desc->selection, i == MOVING ? desc->moving_file_index : 0, error) ||
            !find_runs(at, error) ||
            !(work->points[i] = gesso_allocate(count, sizeof(float[3]), error))) {
            return false;
        }
        if (!memchr(at->is_selected, true, at->molecule->atom_count)) {
            gesso_fail(error, "no atom to superpose is selected in the %s molecule",
                       i == MOVING ? "moving" : "first");
            return false;
        }
    }
    size_t monomers = work->sides[MOVING].topology->polymers.count;
    if (!(work->partners = gesso_allocate(monomers, sizeof(uint32_t), error))) {
        return false;
    }
    memset(work->partners, UINT8_MAX, monomers * sizeof(uint32_t));
    return (work->atoms = gesso_allocate(count, sizeof(uint32_t), error)) &&
           (work->kept = gesso_allocate(count, sizeof(uint32_t), error)) &&
           (work->result = gesso_allocate(1, sizeof *work->result, error)) &&
           (work->result->deviations = gesso_allocate(count, sizeof(float), error));
}

gesso_superposition *gesso_superposition_create(const gesso_superposition_desc *desc,
                                                gesso_error *error) {
    fitting work = {{{.molecule = desc->moving}, {.molecule = desc->fixed}}, .error = error};
    bool ok = start(&work, desc) && pair_polymers(&work);
    if (ok && (work.sides[MOVING].run_count == 0 || work.sides[FIXED].run_count == 0)) {
        pair_others(&work);
    }
    ok =
        ok && (work.result->pair_count >= FEWEST_PAIRS ||
               gesso_fail(
                   error,
                   "only %zu atoms match those of the first molecule, and a superposition needs %d",
                   work.result->pair_count, FEWEST_PAIRS));
    if (ok) {
        fit(&work);
        find_deviations(&work);
    }
    for (int i = 0; i < 2; i++) {
        gesso_topology_close(work.sides[i].topology);
        free(work.sides[i].is_selected);
        free(work.sides[i].letters);
        free(work.sides[i].runs);
        free(work.points[i]);
    }
    free(work.scores);
    free(work.partners);
    free(work.atoms);
    free(work.kept);
    gesso_superposition_destroy(ok ? NULL : work.result);
    return ok ? work.result : NULL;
}

void gesso_superposition_destroy(gesso_superposition *superposition) {
    if (superposition) {
        free(superposition->deviations);
        free(superposition);
    }
}
