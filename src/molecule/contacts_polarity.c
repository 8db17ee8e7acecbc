#include "molecule/contacts_polarity.h"

#include "base/word_list.h"
#include "molecule/elements.h"
#include "molecule/graph.h"

enum {
    SULFUR = 16,
    CHLORINE = 17,
    /* A larger residue is a whole file with no residues, and is not searched to its end. */
    MOST_SEARCHED_ATOMS = 500
};

/* In ångströms. Each lies between the usual lengths of two kinds of bond. */
static const double LONGEST_CARBONYL = 1.30, LONGEST_NITRILE = 1.20, SHORTEST_AMINE = 1.42;
/* The three unit bonds of a planar nitrogen add up to 0, and those of a pyramidal one to 1. */
static const double FLATTEST_AMINE = 0.6;

typedef struct surroundings {
    const gesso_molecule *molecule;
    const gesso_graph *graph;
    uint32_t atom;
    const gesso_residue *residue;
    gesso_polarity polarity;
    bool is_on_metal;
} surroundings;

bool gesso_can_be_polar(uint8_t element) {
    return element == GESSO_NITROGEN || element == GESSO_OXYGEN || element == SULFUR ||
           element == CHLORINE || gesso_is_metal(element);
}

static bool is_real(const gesso_molecule *molecule, uint32_t atom) {
    return !(molecule->flags[atom] & (GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_VIRTUAL));
}

static bool is_skeletal(const gesso_molecule *molecule, uint32_t atom) {
    uint8_t element = molecule->elements[atom];
    return element != GESSO_HYDROGEN && !gesso_is_metal(element) && is_real(molecule, atom);
}

static void find_arms(surroundings *at) {
    const gesso_molecule *molecule = at->molecule;
    gesso_polarity *found = &at->polarity;
    for (size_t i = at->graph->starts[at->atom]; i < at->graph->starts[at->atom + 1]; i++) {
        uint32_t other = at->graph->neighbors[i];
        gesso_vector arm = gesso_vector_subtract(gesso_vector_load(molecule->positions[other]),
                                                 gesso_vector_load(molecule->positions[at->atom]));
        at->is_on_metal |= gesso_is_metal(molecule->elements[other]);
        if (is_skeletal(molecule, other) && found->heavy_count < GESSO_MOST_ARMS) {
            found->heavy_atoms[found->heavy_count] = other;
            gesso_vector_store(arm, found->heavy[found->heavy_count++]);
        } else if (molecule->elements[other] == GESSO_HYDROGEN && is_real(molecule, other) &&
                   found->hydrogen_count < GESSO_MOST_ARMS) {
            gesso_vector_store(arm, found->hydrogens[found->hydrogen_count++]);
        }
    }
}

/* How many atoms of this element hang on `center` with no other heavy neighbour. */
static int count_terminal(const surroundings *at, uint32_t center, uint8_t element) {
    const gesso_graph *graph = at->graph;
    int count = 0;
    for (size_t i = graph->starts[center]; i < graph->starts[center + 1]; i++) {
        uint32_t end = graph->neighbors[i];
        int bonds = 0;
        for (size_t k = graph->starts[end]; k < graph->starts[end + 1]; k++) {
            bonds += is_skeletal(at->molecule, graph->neighbors[k]);
        }
        count += at->molecule->elements[end] == element && bonds == 1 && is_real(at->molecule, end);
    }
    return count;
}

/* With no `name`, whether it has a hydrogen. */
static bool residue_has(const surroundings *at, const char *name) {
    for (uint32_t i = 0; i < at->residue->atom_count && i < MOST_SEARCHED_ATOMS; i++) {
        uint32_t atom = gesso_residue_atom(at->molecule, at->residue, i);
        if (name ? strcmp(gesso_atom_name(at->molecule, atom), name) == 0
                 : at->molecule->elements[atom] == GESSO_HYDROGEN) {
            return true;
        }
    }
    return false;
}

static double arm_length(const surroundings *at, int arm) {
    return gesso_vector_length(gesso_vector_load(at->polarity.heavy[arm]));
}

/* Acids are taken to be ionised unless they have a hydrogen. A hydroxyl's hydrogen is often left
 * out where others are given, so in a polymer its absence says nothing. */
static uint8_t oxygen_roles(const surroundings *at) {
    const gesso_polarity *arms = &at->polarity;
    if (arms->hydrogen_count > 0 || arms->heavy_count == 0) {
        return GESSO_ACCEPTOR | GESSO_DONOR;
    }
    uint32_t center = arms->heavy_atoms[0];
    uint8_t element = at->molecule->elements[center];
    int oxygens = count_terminal(at, center, GESSO_OXYGEN);
    if (arms->heavy_count > 1 || element == GESSO_NITROGEN) {
        return GESSO_ACCEPTOR;
    }
    if (oxygens >= (element == SULFUR ? 3 : 2)) {
        return GESSO_ACCEPTOR | GESSO_ANION;
    }
    bool is_hydroxyl = gesso_is_polymer(at->residue)
                           ? gesso_lists("OG OG1 OH O2' O3' O5' O2* O3* O5*",
                                         gesso_atom_name(at->molecule, at->atom))
                           : element == GESSO_CARBON && arm_length(at, 0) > LONGEST_CARBONYL &&
                                 !residue_has(at, NULL);
    return GESSO_ACCEPTOR | (is_hydroxyl ? GESSO_DONOR : 0);
}

static gesso_vector sum_of_bonds(const gesso_polarity *arms) {
    gesso_vector sum = {0, 0, 0};
    for (int i = 0; i < arms->heavy_count; i++) {
        sum = gesso_vector_add_scaled(sum, gesso_vector_unit(gesso_vector_load(arms->heavy[i])), 1);
    }
    return sum;
}

static bool is_amide(const surroundings *at) {
    bool found = false;
    for (int i = 0; i < at->polarity.heavy_count; i++) {
        uint32_t center = at->polarity.heavy_atoms[i];
        found |=
            at->molecule->elements[center] != GESSO_CARBON ||
            (count_terminal(at, center, GESSO_OXYGEN) > 0 && arm_length(at, i) < SHORTEST_AMINE);
    }
    return found;
}

/* Amines, amidines and guanidines, which are charged in neutral water. */
static bool is_basic(const surroundings *at) {
    const gesso_polarity *arms = &at->polarity;
    if (gesso_is_polymer(at->residue)) {
        const char *name = gesso_atom_name(at->molecule, at->atom);
        return gesso_lists("NZ NE NH1 NH2", name) || arms->hydrogen_count == 3;
    }
    bool is_amine =
        arms->heavy_count > 0 && !is_amide(at) &&
        (arms->heavy_count != 3 || gesso_vector_length(sum_of_bonds(arms)) > FLATTEST_AMINE);
    bool is_amidine = false;
    for (int i = 0; i < arms->heavy_count; i++) {
        is_amine &= arm_length(at, i) > SHORTEST_AMINE;
        is_amidine |= at->molecule->elements[arms->heavy_atoms[i]] == GESSO_CARBON &&
                      count_terminal(at, arms->heavy_atoms[i], GESSO_NITROGEN) >= 2 &&
                      !is_amide(at);
    }
    return is_amidine ||
           (is_amine && (arms->heavy_count + arms->hydrogen_count == 4 || !residue_has(at, NULL)));
}

/* A planar nitrogen with two heavy neighbours, in a residue with no hydrogens. */
static uint8_t guess_planar_roles(const surroundings *at) {
    const char *name = gesso_atom_name(at->molecule, at->atom);
    if (at->residue->kind == GESSO_RESIDUE_NUCLEIC) {
        bool is_imino = (strcmp(name, "N1") == 0 && residue_has(at, "O6")) ||
                        (strcmp(name, "N3") == 0 && residue_has(at, "O4"));
        return is_imino ? GESSO_DONOR : GESSO_ACCEPTOR;
    }
    uint32_t ring[GESSO_LARGEST_RING];
    /* Either nitrogen of a histidine may hold the hydrogen. */
    bool may_accept = at->residue->kind == GESSO_RESIDUE_PROTEIN
                          ? gesso_lists("ND1 NE2", name)
                          : !is_amide(at) && gesso_find_ring(at->graph, at->atom,
                                                             at->polarity.heavy_atoms[0], ring) > 0;
    return GESSO_DONOR | (may_accept ? GESSO_ACCEPTOR : 0);
}

static uint8_t nitrogen_roles(surroundings *at) {
    gesso_polarity *arms = &at->polarity;
    uint8_t charge = is_basic(at) ? GESSO_CATION : 0;
    if (arms->hydrogen_count > 0) {
        return GESSO_DONOR | charge;
    }
    if (at->is_on_metal && arms->heavy_count == 2) {
        return 0;
    }
    if (arms->heavy_count > 2) {
        return charge && arms->heavy_count == 3 ? GESSO_DONOR | charge : charge;
    }
    if (arms->heavy_count < 2) {
        bool is_nitrile = arms->heavy_count == 1 && arm_length(at, 0) < LONGEST_NITRILE;
        return is_nitrile ? GESSO_ACCEPTOR : GESSO_DONOR | charge;
    }
    if (!charge && residue_has(at, NULL) && !is_amide(at)) {
        return GESSO_ACCEPTOR;
    }
    if (fmin(arm_length(at, 0), arm_length(at, 1)) < SHORTEST_AMINE) {
        gesso_vector_store(gesso_vector_scale(gesso_vector_unit(sum_of_bonds(arms)), -1),
                           arms->hydrogens[arms->hydrogen_count++]);
    }
    return charge ? GESSO_DONOR | charge : guess_planar_roles(at);
}

gesso_polarity gesso_polarity_of(const gesso_molecule *molecule, const gesso_graph *graph,
                                 uint32_t atom) {
    surroundings at = {molecule, graph, atom, .residue = gesso_residue_of(molecule, atom)};
    uint8_t element = molecule->elements[atom];
    if (gesso_is_metal(element)) {
        return (gesso_polarity){.roles = GESSO_METAL};
    }
    find_arms(&at);
    uint8_t roles = element == GESSO_OXYGEN                               ? oxygen_roles(&at)
                    : element == GESSO_NITROGEN                           ? nitrogen_roles(&at)
                    : element == CHLORINE && at.polarity.heavy_count == 0 ? GESSO_ACCEPTOR
                                                                          : 0;
    at.polarity.roles = roles | (at.polarity.heavy_count < 3 ? GESSO_BINDS_METAL : 0);
    return at.polarity;
}
