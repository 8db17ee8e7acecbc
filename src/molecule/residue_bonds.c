/* The bonds that follow from what residues are, where radii alone do not find them: in water,
 * between beads, along traces, and where a residue is strained. */
#include "molecule/bond_search.h"

#include "base/memory.h"
#include "molecule/beads.h"
#include "molecule/elements.h"
#include "molecule/graph.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    /* One with more atoms is a whole system of particles, not a monomer or a lipid. */
    LARGEST_RESIDUE = 256,
    /* In heavy atoms. Mending takes time as their cube. */
    LARGEST_MENDED_RESIDUE = 48
};

/* In ångströms. */
static const float LONGEST_STRAINED_BOND = 2.7F, LONGEST_LIKELY_BOND = 3.3F,
                   LONGEST_WATER_BOND = 1.4F;

typedef struct residue_work {
    gesso_bond_search *search;
    const gesso_molecule *molecule;
    gesso_pairs *list;
    uint32_t *pieces; /* union-find over the bonds within residues */
    uint32_t atoms[LARGEST_RESIDUE];
    uint32_t count; /* of the residue in hand */
} residue_work;

static float squared_between(const residue_work *work, uint32_t a, uint32_t b) {
    return gesso_squared_distance(work->molecule->positions[a], work->molecule->positions[b]);
}

static float squared_through_box(const residue_work *work, uint32_t a, uint32_t b) {
    return gesso_squared_image_distance(&work->search->box, work->molecule->positions[a],
                                        work->molecule->positions[b]);
}

static void bond_water(const residue_work *work) {
    const uint8_t *elements = work->molecule->elements;
    for (uint32_t i = 0; i < work->count; i++) {
        uint32_t hydrogen = work->atoms[i];
        bool is_loose = elements[hydrogen] == GESSO_HYDROGEN && !work->search->is_listed[hydrogen];
        for (uint32_t k = 0; is_loose && k < work->count; k++) {
            uint32_t oxygen = work->atoms[k];
            if (elements[oxygen] != GESSO_OXYGEN) {
                continue;
            }
            float squared = squared_between(work, hydrogen, oxygen);
            if (squared > LONGEST_WATER_BOND * LONGEST_WATER_BOND) {
                squared = squared_through_box(work, hydrogen, oxygen);
            }
            if (gesso_may_bond(work->search, hydrogen, oxygen, squared)) {
                gesso_add_pair(work->search, work->list, hydrogen, oxygen);
                is_loose = false;
            }
        }
    }
}

static void bond_beads(const residue_work *work, const gesso_bead_rules *rules) {
    uint32_t pairs[GESSO_MOST_BEAD_BONDS][2];
    size_t count = gesso_find_bead_bonds(rules, work->molecule, work->atoms, work->count, pairs);
    for (size_t i = 0; i < count; i++) {
        gesso_add_pair(work->search, &work->search->named, pairs[i][0], pairs[i][1]);
    }
}

static bool are_apart(const residue_work *work, uint32_t a, uint32_t b) {
    return gesso_root_of(work->pieces, a) != gesso_root_of(work->pieces, b);
}

/* How many bonds from C-alpha an amino acid's atom is by its name, whose second letter is Greek.
 * The backbone counts down, and the side chain up. */
static int steps_from_alpha(const char *name) {
    static const char GREEK[] = "ABGDEZH";
    const char *letter = name[0] && name[1] ? strchr(GREEK, name[1]) : NULL;
    return letter ? (int)(letter - GREEK) : name[0] == 'O' ? -2 : -1;
}

static bool are_named_as_bonded(const residue_work *work, uint32_t a, uint32_t b) {
    return abs(steps_from_alpha(gesso_atom_name(work->molecule, a)) -
               steps_from_alpha(gesso_atom_name(work->molecule, b))) == 1;
}

/* Joins the two nearest pieces of a residue. False if none are near enough. */
static bool mend_once(const residue_work *work, bool goes_by_names) {
    float longest = goes_by_names ? LONGEST_LIKELY_BOND : LONGEST_STRAINED_BOND;
    float least = longest * longest;
    uint32_t best[2] = {0, 0};
    for (uint32_t i = 0; i < work->count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            float squared = squared_between(work, work->atoms[i], work->atoms[k]);
            if (squared < least && are_apart(work, work->atoms[i], work->atoms[k]) &&
                (!goes_by_names || are_named_as_bonded(work, work->atoms[i], work->atoms[k]))) {
                least = squared;
                best[0] = work->atoms[i];
                best[1] = work->atoms[k];
            }
        }
    }
    if (best[0] != best[1]) {
        gesso_unite(work->pieces, best[0], best[1]);
        gesso_add_pair(work->search, work->list, best[0], best[1]);
    }
    return best[0] != best[1];
}

/* An amino acid or nucleotide is one piece, even in an old model with bonds far too long. This
 * leaves only the heavy atoms that are shown in hand. */
static void mend_monomer(residue_work *work, bool is_protein) {
    const gesso_molecule *molecule = work->molecule;
    uint32_t count = 0;
    bool is_broken = false;
    for (uint32_t i = 0; i < work->count; i++) {
        uint32_t atom = work->atoms[i];
        if (molecule->elements[atom] > GESSO_HYDROGEN &&
            !(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC)) {
            work->atoms[count++] = atom;
            is_broken |= are_apart(work, work->atoms[0], atom);
        }
    }
    work->count = count;
    is_broken &= count <= LARGEST_MENDED_RESIDUE;
    while (is_broken && ((is_protein && mend_once(work, true)) || mend_once(work, false))) {
    }
}

static void bond_residue(residue_work *work, const gesso_residue *residue,
                         const gesso_bead_rules *rules) {
    const gesso_molecule *molecule = work->molecule;
    uint32_t bead_count = 0, piece_count = 0;
    work->count = residue->atom_count;
    for (uint32_t i = 0; i < work->count; i++) {
        uint32_t atom = work->atoms[i] = gesso_residue_atom(molecule, residue, i);
        bead_count += !molecule->elements[atom];
        piece_count += molecule->elements[atom] && work->pieces[atom] == atom;
    }
    if (bead_count == work->count) {
        bond_beads(work, rules);
    } else if (gesso_is_lone_water(residue)) {
        bond_water(work);
    } else if (piece_count > 1 && gesso_is_polymer(residue)) {
        mend_monomer(work, residue->kind == GESSO_RESIDUE_PROTEIN);
    }
}

static void unite_within_residues(const residue_work *work, const gesso_pairs *list) {
    const uint32_t *residues = work->molecule->residue_indices;
    for (size_t i = 0; i < list->count; i++) {
        if (residues[list->pairs[i][0]] == residues[list->pairs[i][1]]) {
            gesso_unite(work->pieces, list->pairs[i][0], list->pairs[i][1]);
        }
    }
}

static bool is_trace(const gesso_molecule *molecule, const gesso_monomer *monomer) {
    return monomer->trace != GESSO_NO_ATOM && monomer->tail == GESSO_NO_ATOM &&
           (monomer->head == GESSO_NO_ATOM || monomer->head == monomer->trace) &&
           (!monomer->is_nucleic || molecule->residues[monomer->residue].atom_count == 1 ||
            !molecule->elements[monomer->trace]);
}

/* Martini joins a nucleotide's last backbone bead to the next one's first. */
static uint32_t last_of_trace(const gesso_molecule *molecule, const gesso_monomer *monomer) {
    const gesso_residue *residue = &molecule->residues[monomer->residue];
    for (uint32_t i = 0; monomer->is_nucleic && i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        if (strcmp(gesso_atom_name(molecule, atom), "BB3") == 0) {
            return atom;
        }
    }
    return monomer->trace;
}

static void link_monomers(const residue_work *work, const gesso_monomer *a,
                          const gesso_monomer *b) {
    const gesso_molecule *molecule = work->molecule;
    if (a->tail != GESSO_NO_ATOM && b->head != GESSO_NO_ATOM) {
        float squared = squared_through_box(work, a->tail, b->head);
        if (!gesso_may_bond(work->search, a->tail, b->head, squared) &&
            squared < LONGEST_STRAINED_BOND * LONGEST_STRAINED_BOND) {
            gesso_add_pair(work->search, work->list, a->tail, b->head);
        }
    } else if (a->trace != GESSO_NO_ATOM && b->trace != GESSO_NO_ATOM &&
               (is_trace(molecule, a) || is_trace(molecule, b)) &&
               !gesso_may_bond(work->search, a->trace, b->trace,
                               squared_between(work, a->trace, b->trace))) {
        gesso_add_pair(work->search, &work->search->named, last_of_trace(molecule, a), b->trace);
    }
}

bool gesso_add_residue_bonds(gesso_bond_search *search, const gesso_polymers *polymers,
                             gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    if (molecule->residue_count == 1 && !molecule->residues->name[0]) {
        return true;
    }
    residue_work work = {search, molecule, &search->found[search->found_count - 1],
                         .pieces = gesso_allocate(molecule->atom_count, sizeof(uint32_t), error)};
    if (!work.pieces) {
        return false;
    }
    for (uint32_t atom = 0; atom < molecule->atom_count; atom++) {
        work.pieces[atom] = atom;
    }
    unite_within_residues(&work, &search->listed);
    for (size_t i = 0; i < search->found_count; i++) {
        unite_within_residues(&work, &search->found[i]);
    }
    gesso_bead_rules rules = gesso_bead_rules_for(molecule);
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        if (residue->name[0] && residue->atom_count > 1 && residue->atom_count <= LARGEST_RESIDUE) {
            bond_residue(&work, residue, &rules);
        }
    }
    for (size_t i = 1; i < polymers->count; i++) {
        if (polymers->monomers[i].link == GESSO_LINK_BOND) {
            link_monomers(&work, &polymers->monomers[i - 1], &polymers->monomers[i]);
        }
    }
    free(work.pieces);
    return true;
}
