/* Linked residues form runs. Runs are put in order by their numbers, never by their place in the
 * file, and those that continue each other across a gap form a polymer. */
#include "molecule/polymers.h"

#include "base/memory.h"
#include "molecule/links.h"
#include "spatial/neighbors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In ångströms. How far a chain gets with each residue, at most. */
static const float PEPTIDE_REACH = 3.8F, NUCLEIC_REACH = 7.5F;
/* Above the step over a chromophore, and below any simulation's box. */
static const float LONGEST_STEP = 12;
/* Files are often renumbered, so a named chain is one across this much whatever its numbers say. */
static const float USUAL_GAP = 30;

typedef struct run {
    const gesso_residue *start;
    uint32_t first, last; /* residues, in the order of their bonds */
    uint32_t length;
    uint32_t lowest, highest; /* of their indices */
    uint32_t section;         /* alike for the runs that may belong to one chain */
    bool is_ring;
} run;

typedef struct ordering {
    const gesso_molecule *molecule;
    gesso_linked *links;
    run *runs;
    size_t run_count, run_capacity, monomer_count;
} ordering;

static float distance_between(const gesso_molecule *molecule, uint32_t a, uint32_t b) {
    return a == GESSO_NO_ATOM || b == GESSO_NO_ATOM
               ? INFINITY
               : sqrtf(gesso_squared_distance(molecule->positions[a], molecule->positions[b]));
}

bool gesso_are_in_step(const gesso_molecule *molecule, const gesso_monomer *a,
                       const gesso_monomer *b) {
    return distance_between(molecule, a->trace, b->trace) <= LONGEST_STEP;
}

static bool is_named(const gesso_molecule *molecule, const gesso_residue *residue) {
    const gesso_chain *chain = &molecule->chains[residue->chain];
    return chain->name.text[0] && !chain->is_unnamed;
}

bool gesso_can_span_gap(const gesso_molecule *molecule, const gesso_monomer *a,
                        const gesso_monomer *b) {
    const gesso_residue *from = &molecule->residues[a->residue];
    const gesso_residue *to = &molecule->residues[b->residue];
    float steps = (float)((int64_t)to->number - from->number + 1);
    float reach = steps * (a->is_nucleic ? NUCLEIC_REACH : PEPTIDE_REACH);
    /* A residue beside a gap may be there only in part. */
    uint32_t last = a->trace != GESSO_NO_ATOM ? a->trace : gesso_residue_atom(molecule, from, 0);
    uint32_t next = b->trace != GESSO_NO_ATOM ? b->trace : gesso_residue_atom(molecule, to, 0);
    return steps >= 1 && distance_between(molecule, last, next) <=
                             (is_named(molecule, from) ? fmaxf(reach, USUAL_GAP) : reach);
}

size_t gesso_polymer_end(const gesso_polymers *polymers, size_t first) {
    size_t end = first + 1;
    while (end < polymers->count && polymers->monomers[end].link >= GESSO_LINK_GAP) {
        end++;
    }
    return end;
}

size_t gesso_run_end(const gesso_polymers *polymers, const gesso_molecule *molecule, size_t first) {
    const gesso_monomer *monomers = polymers->monomers;
    size_t end = first + 1;
    while (end < polymers->count && monomers[end].link == GESSO_LINK_BOND &&
           gesso_are_in_step(molecule, &monomers[end - 1], &monomers[end])) {
        end++;
    }
    return end;
}

/* A ring starts at its lowest number. */
static run find_start(const ordering *work, uint32_t member) {
    const gesso_residue *residues = work->molecule->residues;
    uint32_t at = member, least = member;
    while (work->links[at].previous != GESSO_NO_RESIDUE && work->links[at].previous != member) {
        at = work->links[at].previous;
        least = gesso_compare_places(&residues[at], &residues[least]) < 0 ? at : least;
    }
    bool is_ring = work->links[at].previous == member;
    uint32_t first = is_ring ? least : at;
    return (run){&residues[first], first, .lowest = member, .is_ring = is_ring};
}

/* Takes the run's residues off the candidates. */
static run take_run(const ordering *work, uint32_t member) {
    run found = find_start(work, member);
    for (uint32_t at = found.first; at != GESSO_NO_RESIDUE && work->links[at].is_candidate;
         at = work->links[at].next) {
        work->links[at].is_candidate = false;
        found.last = at;
        found.highest = GESSO_MAX(found.highest, at);
        found.length++;
    }
    return found;
}

/* Deposited files mark a free amino acid as HETATM, and selenomethionine in any case. Others give
 * it a terminal oxygen. */
static bool is_ligand(const ordering *work, const run *found) {
    const gesso_molecule *molecule = work->molecule;
    const gesso_residue *residue = found->start;
    bool is_hetero = molecule->flags[gesso_residue_atom(molecule, residue, 0)] & GESSO_ATOM_HETERO;
    return found->length == 1 &&
           (!gesso_is_polymer(residue) || work->links[found->first].is_terminal ||
            (is_hetero && strcmp(residue->name, "MSE") != 0));
}

static bool list_runs(ordering *work, gesso_error *error) {
    for (uint32_t i = 0; i < work->molecule->residue_count; i++) {
        if (!work->links[i].is_candidate) {
            continue;
        }
        run found = take_run(work, i);
        if (is_ligand(work, &found)) {
            continue;
        }
        if (!gesso_reserve(&work->runs, &work->run_capacity, work->run_count + 1, sizeof found,
                           error)) {
            return false;
        }
        work->runs[work->run_count++] = found;
        work->monomer_count += found.length;
    }
    return true;
}

/* A named chain is a section. Without names, one ends where the numbers start again. */
static void find_sections(const ordering *work) {
    const gesso_molecule *molecule = work->molecule;
    const run *opener = NULL;
    uint32_t highest_index = 0;
    int32_t highest_number = 0;
    for (run *own = work->runs; own < work->runs + work->run_count; own++) {
        if (is_named(molecule, own->start)) {
            own->section = molecule->chains[own->start->chain].first_residue;
            continue;
        }
        if (!opener ||
            (own->lowest > highest_index &&
             (own->start->number <= highest_number || own->start->chain != opener->start->chain))) {
            opener = own;
            highest_number = INT32_MIN;
        }
        own->section = opener->lowest;
        highest_index = GESSO_MAX(highest_index, own->highest);
        highest_number = GESSO_MAX(highest_number, molecule->residues[own->last].number);
    }
}

static int compare_runs(const void *first, const void *second) {
    const run *a = first, *b = second;
    int order = (a->section > b->section) - (a->section < b->section);
    order = order ? order : gesso_compare_places(a->start, b->start);
    return order ? order : (a->lowest > b->lowest) - (a->lowest < b->lowest);
}

static gesso_monomer monomer_at(const ordering *work, uint32_t residue) {
    const gesso_linked *own = &work->links[residue];
    return (gesso_monomer){
        residue,     own->trace,      own->head,       own->tail,
        own->oxygen, GESSO_LINK_BOND, own->is_nucleic, own->has_odd_head || own->has_odd_tail};
}

static bool follows_gap(const ordering *work, size_t index) {
    if (index == 0 || index == work->run_count) {
        return false;
    }
    const run *before = &work->runs[index - 1], *own = &work->runs[index];
    gesso_monomer last = monomer_at(work, before->last), first = monomer_at(work, own->first);
    return before->section == own->section && before->start->segment == own->start->segment &&
           !before->is_ring && !own->is_ring && last.is_nucleic == first.is_nucleic &&
           !work->links[before->last].is_terminal &&
           gesso_can_span_gap(work->molecule, &last, &first);
}

/* A whole amino acid or nucleoside that is no part of any chain. */
static bool is_free(const ordering *work, size_t index) {
    const gesso_linked *own = &work->links[work->runs[index].first];
    return work->runs[index].length == 1 && own->trace != GESSO_NO_ATOM &&
           own->tail != GESSO_NO_ATOM && (own->is_nucleic || own->head != GESSO_NO_ATOM) &&
           !follows_gap(work, index) && !follows_gap(work, index + 1);
}

static void list_monomers(const ordering *work, gesso_polymers *polymers) {
    for (size_t i = 0; i < work->run_count; i++) {
        const run *own = &work->runs[i];
        if (is_free(work, i)) {
            continue;
        }
        gesso_monomer *monomers = polymers->monomers + polymers->count;
        for (uint32_t k = 0, at = own->first; k < own->length; k++, at = work->links[at].next) {
            monomers[k] = monomer_at(work, at);
        }
        monomers->link = own->is_ring           ? GESSO_LINK_RING
                         : follows_gap(work, i) ? GESSO_LINK_GAP
                                                : GESSO_LINK_NONE;
        polymers->count += own->length;
    }
}

bool gesso_polymers_find(gesso_polymers *polymers, const gesso_molecule *molecule,
                         gesso_error *error) {
    *polymers = (gesso_polymers){0};
    ordering work = {molecule, .links = gesso_links_create(molecule, error)};
    bool ok =
        work.links && list_runs(&work, error) &&
        (polymers->monomers = gesso_allocate(work.monomer_count, sizeof(gesso_monomer), error));
    if (ok && work.run_count > 0) {
        find_sections(&work);
        qsort(work.runs, work.run_count, sizeof *work.runs, compare_runs);
        list_monomers(&work, polymers);
    }
    free(work.links);
    free(work.runs);
    return ok;
}
