/* Hydrogen bonds, turns and bridges are those of Kabsch and Sander, Biopolymers 22, 2577 (1983).
 * DSSP's H, G and I are helix, its E is strand, and the rest is loop. */
#include "base/memory.h"
#include "base/parallel.h"
#include "geometry/directions.h"
#include "molecule/topology.h"
#include "spatial/neighbors.h"

#include <gesso/secondary.h>

#include <stdlib.h>
#include <string.h>

enum {
    MONOMERS_PER_TASK = 2048,
    MOST_BRIDGES = 2
};

#define NO_MONOMER UINT32_MAX

/* In kcal/mol and ångströms. No bond between N and O further apart is as strong as the weakest. */
static const double COUPLING = 0.084 * 332, WEAKEST_BOND = -0.5;
static const float LONGEST_BOND = 5.2F;
/* Between C-alpha atoms that face each other in a sheet. */
static const float WIDEST_LADDER = 5.7F;

typedef struct bridge {
    uint32_t partner;
    int direction; /* 1 for parallel, -1 for antiparallel */
} bridge;

typedef struct peptide {
    uint32_t run;          /* alike along an unbroken chain */
    uint32_t acceptors[2]; /* of its N-H, the stronger first */
    bridge bridges[MOST_BRIDGES];
    uint8_t bridge_count;
    uint8_t turn_length; /* of its helix, or 0 */
    bool is_whole;       /* has N, C and O */
    bool is_trace;       /* has only a C-alpha of these */
} peptide;

typedef struct folding {
    const gesso_molecule *molecule;
    gesso_polymers polymers;
    peptide *peptides;
    /* Of each monomer: its oxygen where it is whole, else its C-alpha. */
    float (*sites)[3];
    gesso_grid oxygens, traces;
    uint8_t *secondary;
} folding;

static gesso_vector position(const folding *fold, uint32_t atom) {
    return gesso_vector_load(fold->molecule->positions[atom]);
}

static double distance(gesso_vector a, gesso_vector b) {
    return gesso_vector_length(gesso_vector_subtract(a, b));
}

/* Either may be out of range, also by wrapping below zero. */
static bool are_joined(const folding *fold, size_t a, size_t b) {
    return a < fold->polymers.count && b < fold->polymers.count &&
           fold->peptides[a].run == fold->peptides[b].run;
}

static uint8_t *state_of(const folding *fold, size_t index) {
    return &fold->secondary[fold->polymers.monomers[index].residue];
}

static void mark(const folding *fold, size_t a, size_t b, uint8_t state) {
    for (size_t i = GESSO_MIN(a, b); i <= GESSO_MAX(a, b); i++) {
        if (*state_of(fold, i) == GESSO_SECONDARY_LOOP) {
            *state_of(fold, i) = state;
        }
    }
}

static void find_acceptors(const folding *fold, size_t donor) {
    const gesso_molecule *molecule = fold->molecule;
    const gesso_monomer *monomers = fold->polymers.monomers;
    if (!are_joined(fold, donor - 1, donor) || !fold->peptides[donor].is_whole ||
        !fold->peptides[donor - 1].is_whole ||
        strcmp(molecule->residues[monomers[donor].residue].name, "PRO") == 0) {
        return;
    }
    gesso_vector n = position(fold, monomers[donor].head);
    gesso_vector carbonyl = gesso_vector_subtract(position(fold, monomers[donor - 1].tail),
                                                  position(fold, monomers[donor - 1].oxygen));
    gesso_vector h = gesso_vector_add_scaled(n, gesso_vector_unit(carbonyl), 1);
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(&fold->oxygens, molecule->positions[monomers[donor].head],
                                   LONGEST_BOND, near);
    uint32_t *acceptors = fold->peptides[donor].acceptors;
    double energies[2] = {WEAKEST_BOND, WEAKEST_BOND};
    for (size_t i = 0; i < count; i++) {
        uint32_t other = near[i].index;
        if (other == donor || other == donor - 1) {
            continue;
        }
        gesso_vector c = position(fold, monomers[other].tail);
        gesso_vector o = position(fold, monomers[other].oxygen);
        double energy = COUPLING * (1 / distance(o, n) + 1 / distance(c, h) - 1 / distance(o, h) -
                                    1 / distance(c, n));
        if (energy < energies[1]) {
            int rank = energy >= energies[0];
            energies[1] = energies[0];
            acceptors[1] = acceptors[0];
            energies[rank] = energy;
            acceptors[rank] = other;
        }
    }
}

static void find_hydrogen_bonds(void *user, size_t task, size_t thread) {
    (void)thread;
    const folding *fold = user;
    size_t end = GESSO_MIN((task + 1) * MONOMERS_PER_TASK, fold->polymers.count);
    for (size_t donor = task * MONOMERS_PER_TASK; donor < end; donor++) {
        find_acceptors(fold, donor);
    }
}

static bool is_bonded(const folding *fold, size_t acceptor, size_t donor) {
    const uint32_t *acceptors = fold->peptides[donor].acceptors;
    return acceptors[0] == acceptor || acceptors[1] == acceptor;
}

static bool is_turn(const folding *fold, size_t first, size_t length) {
    return are_joined(fold, first, first + length) && is_bonded(fold, first, first + length);
}

/* Two turns in a row make a helix. One of three residues a turn stands only where there is nothing
 * else, and one of five only where there is no strand. */
static void mark_helices(const folding *fold, size_t turn_length) {
    for (size_t i = 0; i < fold->polymers.count; i++) {
        bool is_helix = is_turn(fold, i, turn_length) && is_turn(fold, i + 1, turn_length);
        for (size_t k = 1; is_helix && turn_length != 4 && k <= turn_length; k++) {
            const peptide *own = &fold->peptides[i + k];
            is_helix = own->turn_length == turn_length || own->turn_length == turn_length - 1 ||
                       (*state_of(fold, i + k) == GESSO_SECONDARY_LOOP && !own->bridge_count);
        }
        for (size_t k = 1; is_helix && k <= turn_length; k++) {
            fold->peptides[i + k].turn_length = (uint8_t)turn_length;
            *state_of(fold, i + k) = GESSO_SECONDARY_HELIX;
        }
    }
}

static void add_bridge(peptide *from, size_t partner, int direction) {
    for (size_t i = 0; i < from->bridge_count; i++) {
        if (from->bridges[i].partner == partner) {
            return;
        }
    }
    if (from->bridge_count < MOST_BRIDGES) {
        from->bridges[from->bridge_count++] = (bridge){(uint32_t)partner, direction};
    }
}

static bool can_bridge(const folding *fold, size_t i, size_t j) {
    return are_joined(fold, i - 1, i + 1) && are_joined(fold, j - 1, j + 1) &&
           (i > j + 2 || j > i + 2);
}

static void try_bridge(const folding *fold, size_t i, size_t j) {
    if (!can_bridge(fold, i, j)) {
        return;
    }
    bool is_parallel = (is_bonded(fold, i - 1, j) && is_bonded(fold, j, i + 1)) ||
                       (is_bonded(fold, j - 1, i) && is_bonded(fold, i, j + 1));
    bool is_antiparallel = (is_bonded(fold, i, j) && is_bonded(fold, j, i)) ||
                           (is_bonded(fold, i - 1, j + 1) && is_bonded(fold, j - 1, i + 1));
    if (is_parallel || is_antiparallel) {
        add_bridge(&fold->peptides[i], j, is_parallel ? 1 : -1);
        add_bridge(&fold->peptides[j], i, is_parallel ? 1 : -1);
    }
}

/* Every kind of bridge has a bond in one of three places, so bonds lead to all of them. */
static void find_bridges(const folding *fold) {
    for (size_t donor = 0; donor < fold->polymers.count; donor++) {
        const uint32_t *acceptors = fold->peptides[donor].acceptors;
        for (size_t i = 0; i < 2 && acceptors[i] != NO_MONOMER; i++) {
            try_bridge(fold, donor, acceptors[i]);
            try_bridge(fold, donor, acceptors[i] + 1);
            try_bridge(fold, donor - 1, acceptors[i] + 1);
        }
    }
}

/* Bridges form a ladder if they are adjacent, or apart by a bulge: at most one residue between them
 * on one strand, and four on the other. */
static void mark_ladder_from(const folding *fold, size_t first, bridge rung) {
    for (size_t next = first + 1; next <= first + 5 && are_joined(fold, first, next); next++) {
        for (size_t i = 0; i < fold->peptides[next].bridge_count; i++) {
            bridge other = fold->peptides[next].bridges[i];
            int64_t step = ((int64_t)other.partner - rung.partner) * rung.direction;
            if (other.direction == rung.direction && step >= 1 &&
                step <= (next <= first + 2 ? 5 : 2) &&
                are_joined(fold, rung.partner, other.partner)) {
                mark(fold, first, next, GESSO_SECONDARY_STRAND);
            }
        }
    }
}

static void mark_strands(const folding *fold) {
    for (size_t first = 0; first < fold->polymers.count; first++) {
        for (size_t i = 0; i < fold->peptides[first].bridge_count; i++) {
            mark_ladder_from(fold, first, fold->peptides[first].bridges[i]);
        }
    }
}

static double trace_distance(const folding *fold, size_t a, size_t b) {
    return distance(position(fold, fold->polymers.monomers[a].trace),
                    position(fold, fold->polymers.monomers[b].trace));
}

/* Whether five C-alpha atoms lie as in an alpha helix: 5.5, 5.2 and 6.2 Å from the second, third
 * and fourth to follow. */
static bool is_coiled(const folding *fold, size_t first) {
    if (!are_joined(fold, first, first + 4) || fold->peptides[first + 2].is_whole) {
        return false;
    }
    return fabs(trace_distance(fold, first, first + 3) - 5.3) < 0.9 &&
           fabs(trace_distance(fold, first + 1, first + 4) - 5.3) < 0.9 &&
           fabs(trace_distance(fold, first, first + 4) - 6.2) < 1.0;
}

/* Second neighbours are 6.7 Å apart in a strand, and 5.5 Å in a helix or a turn. */
static bool is_stretched(const folding *fold, size_t index) {
    return trace_distance(fold, index - 1, index + 1) > 5.9;
}

/* Without hydrogen bonds, a bridge is three stretched residues that run beside three others. */
static void find_trace_bridges(const folding *fold, size_t i) {
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(&fold->traces, fold->sites[i], WIDEST_LADDER, near);
    for (size_t k = 0; k < count; k++) {
        size_t j = near[k].index;
        if (!can_bridge(fold, i, j) || !is_stretched(fold, i) || !is_stretched(fold, j)) {
            continue;
        }
        double along = fmax(trace_distance(fold, i - 1, j - 1), trace_distance(fold, i + 1, j + 1));
        double against =
            fmax(trace_distance(fold, i - 1, j + 1), trace_distance(fold, i + 1, j - 1));
        if (fmin(along, against) < WIDEST_LADDER + 1) {
            add_bridge(&fold->peptides[i], j, along < against ? 1 : -1);
        }
    }
}

static void read_traces(const folding *fold) {
    for (size_t i = 0; i < fold->polymers.count; i++) {
        if (!fold->peptides[i].is_trace) {
            continue;
        }
        if (is_coiled(fold, i) && is_coiled(fold, i + 1)) {
            mark(fold, i + 1, i + 4, GESSO_SECONDARY_HELIX);
        }
        find_trace_bridges(fold, i);
    }
}

static void describe_peptides(const folding *fold) {
    for (size_t i = 0, run = 0, end = 0; i < fold->polymers.count; i++) {
        if (i == end) {
            run = i;
            end = gesso_run_end(&fold->polymers, fold->molecule, i);
        }
        const gesso_monomer *monomer = &fold->polymers.monomers[i];
        bool is_peptide = !monomer->is_nucleic && monomer->trace != GESSO_NO_ATOM;
        bool is_whole = is_peptide && monomer->head != GESSO_NO_ATOM &&
                        monomer->tail != GESSO_NO_ATOM && monomer->oxygen != GESSO_NO_ATOM;
        fold->peptides[i] = (peptide){(uint32_t)run,
                                      {NO_MONOMER, NO_MONOMER},
                                      .is_whole = is_whole,
                                      .is_trace = is_peptide && !is_whole};
        if (is_peptide) {
            gesso_vector_store(position(fold, is_whole ? monomer->oxygen : monomer->trace),
                               fold->sites[i]);
        }
    }
}

static bool index_sites(const folding *fold, bool is_whole, gesso_grid *grid, gesso_error *error) {
    uint32_t *indices = gesso_allocate(fold->polymers.count, sizeof *indices, error);
    size_t count = 0;
    for (uint32_t i = 0; indices && i < fold->polymers.count; i++) {
        indices[count] = i;
        count += is_whole ? fold->peptides[i].is_whole : fold->peptides[i].is_trace;
    }
    bool ok =
        indices && gesso_grid_build(grid, fold->sites, indices, count, 2 * LONGEST_BOND, error);
    free(indices);
    return ok;
}

static bool fold_backbone(folding *fold, gesso_error *error) {
    fold->peptides = gesso_allocate(fold->polymers.count, sizeof *fold->peptides, error);
    fold->sites = gesso_allocate(fold->polymers.count, sizeof *fold->sites, error);
    if (!fold->peptides || !fold->sites) {
        return false;
    }
    describe_peptides(fold);
    if (!index_sites(fold, true, &fold->oxygens, error) ||
        !index_sites(fold, false, &fold->traces, error)) {
        return false;
    }
    gesso_parallel_for(gesso_divide_up(fold->polymers.count, MONOMERS_PER_TASK),
                       find_hydrogen_bonds, fold);
    find_bridges(fold);
    read_traces(fold);
    mark_strands(fold);
    mark_helices(fold, 4);
    mark_helices(fold, 3);
    mark_helices(fold, 5);
    return true;
}

static bool compute(const gesso_molecule *molecule, gesso_polymers polymers, uint8_t *secondary,
                    gesso_error *error) {
    folding fold = {molecule, polymers, .secondary = secondary};
    bool ok = fold_backbone(&fold, error);
    gesso_grid_release(&fold.oxygens);
    gesso_grid_release(&fold.traces);
    free(fold.peptides);
    free(fold.sites);
    return ok;
}

static bool find_secondary(const gesso_molecule *molecule, bool takes_records, uint8_t *secondary,
                           gesso_error *error) {
    gesso_topology *topology = gesso_topology_open(molecule, 0, error);
    bool *has_records = topology ? gesso_allocate(molecule->chain_count, 1, error) : NULL;
    const gesso_residue *residues = molecule->residues;
    for (size_t i = 0; has_records && i < molecule->residue_count; i++) {
        secondary[i] = GESSO_SECONDARY_LOOP;
        has_records[residues[i].chain] |= takes_records && residues[i].secondary;
    }
    bool lacks_records = false;
    for (size_t i = 0; has_records && i < molecule->residue_count; i++) {
        lacks_records |=
            residues[i].kind == GESSO_RESIDUE_PROTEIN && !has_records[residues[i].chain];
    }
    bool ok =
        has_records && (!lacks_records || compute(molecule, topology->polymers, secondary, error));
    for (size_t i = 0; ok && i < molecule->residue_count; i++) {
        secondary[i] = has_records[residues[i].chain] ? residues[i].secondary : secondary[i];
    }
    free(has_records);
    gesso_topology_close(topology);
    return ok;
}

bool gesso_secondary_compute(const gesso_molecule *molecule, uint8_t *secondary,
                             gesso_error *error) {
    return find_secondary(molecule, false, secondary, error);
}

bool gesso_secondary_assign(const gesso_molecule *molecule, uint8_t *secondary,
                            gesso_error *error) {
    return find_secondary(molecule, molecule->has_secondary, secondary, error);
}
