#include "molecule/properties.h"

#include "base/memory.h"
#include "molecule/selection_words.h"

#include <math.h>

static const struct {
    const char *names;
    float value;
} HYDROPATHY[] = {{"ile", 4.5F},
                  {"val", 4.2F},
                  {"leu", 3.8F},
                  {"phe", 2.8F},
                  {"cys cyx cym", 2.5F},
                  {"met mse", 1.9F},
                  {"ala", 1.8F},
                  {"gly", -0.4F},
                  {"thr", -0.7F},
                  {"ser", -0.8F},
                  {"trp", -0.9F},
                  {"tyr", -1.3F},
                  {"pro", -1.6F},
                  {"his hid hie hip hsd hse hsp", -3.2F},
                  {"asp ash asn glu glh gln", -3.5F},
                  {"lys lyn", -3.9F},
                  {"arg", -4.5F}};

/* The charge is shared among those of the atoms that are there. A side chain that was not modelled,
 * or is beads, has it on its last atom. */
typedef struct charged_group {
    const char *residues, *atoms;
    float charge;
} charged_group;

static const charged_group SIDE_CHAINS[] = {{"lys", "nz", 1},
                                            {"arg", "ne nh1 nh2", 1},
                                            {"hip hsp", "nd1 ne2", 1},
                                            {"asp", "od1 od2", -1},
                                            {"glu", "oe1 oe2", -1},
                                            {"cym", "sg", -1},
                                            {"sep tpo ptr", "o1p o2p o3p op1 op2 op3", -2}};

static const struct {
    const char *symbols;
    float charge;
} IONS[] = {{"li na k rb cs", 1}, {"mg ca sr ba mn fe co ni cu zn cd", 2}, {"f cl br i", -1}};

float gesso_hydrophobicity(const gesso_residue *residue) {
    for (size_t i = 0; i < GESSO_COUNT(HYDROPATHY); i++) {
        if (gesso_spelling_is(gesso_text_from(residue->name), HYDROPATHY[i].names)) {
            return HYDROPATHY[i].value;
        }
    }
    return NAN;
}

static bool is_named(const gesso_molecule *molecule, uint32_t atom, const char *names) {
    return !(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC) &&
           gesso_spelling_is(gesso_text_from(molecule->names[molecule->name_indices[atom]].text),
                             names);
}

/* Returns false if the residue has no such atom. */
static bool share_charge(const gesso_molecule *molecule, const gesso_residue *residue,
                         const char *names, float charge, float *charges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < residue->atom_count; i++) {
        count += is_named(molecule, gesso_residue_atom(molecule, residue, i), names);
    }
    for (uint32_t i = 0; count > 0 && i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        charges[atom] += is_named(molecule, atom, names) ? charge / (float)count : 0;
    }
    return count > 0;
}

/* A model often starts or ends where its density does, so an end is charged only where the file
 * shows it to be the chain's own. */
static void charge_amino_acid(const gesso_molecule *molecule, const gesso_residue *residue,
                              float *charges) {
    for (size_t i = 0; i < GESSO_COUNT(SIDE_CHAINS); i++) {
        const charged_group *group = &SIDE_CHAINS[i];
        if (gesso_spelling_is(gesso_text_from(residue->name), group->residues) &&
            !share_charge(molecule, residue, group->atoms, group->charge, charges)) {
            charges[gesso_residue_atom(molecule, residue, residue->atom_count - 1)] = group->charge;
        }
    }
    share_charge(molecule, residue, "oxt ot1 ot2 oc1 oc2", -1, charges);
    if (!share_charge(molecule, residue, "h1 h2 h3 ht1 ht2 ht3", 1, charges) &&
        residue->number == 1) {
        share_charge(molecule, residue, "n", 1, charges);
    }
}

static void charge_residue(const gesso_molecule *molecule, const gesso_residue *residue,
                           float *charges) {
    if (residue->kind == GESSO_RESIDUE_PROTEIN) {
        charge_amino_acid(molecule, residue, charges);
    } else if (residue->kind == GESSO_RESIDUE_NUCLEIC &&
               !share_charge(molecule, residue, "op1 op2 o1p o2p", -1, charges)) {
        share_charge(molecule, residue, "p", -1, charges);
    }
    uint32_t atom = gesso_residue_atom(molecule, residue, 0);
    gesso_text symbol = gesso_text_from(gesso_element_at(molecule->elements[atom])->symbol);
    for (size_t i = 0; residue->kind == GESSO_RESIDUE_ION && i < GESSO_COUNT(IONS); i++) {
        charges[atom] += gesso_spelling_is(symbol, IONS[i].symbols) ? IONS[i].charge : 0;
    }
}

void gesso_assign_charges(const gesso_molecule *molecule, float *charges) {
    const float *given = gesso_molecule_column(molecule, "charge");
    given = given ? given : gesso_molecule_column(molecule, "q");
    bool has_any = false;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        charges[i] = given && !isnan(given[i]) ? given[i] : 0;
        has_any |= charges[i] != 0;
    }
    for (size_t i = 0; !has_any && i < molecule->residue_count; i++) {
        charge_residue(molecule, &molecule->residues[i], charges);
    }
}
