#include "molecule/backbone.h"

#include "base/memory.h"
#include "spatial/neighbors.h"

#include <stdlib.h>
#include <string.h>

/* In ångströms. C-alpha atoms follow at 3.8, or across a missing residue at 5 and more; phosphates
 * follow at 5 to 7.5, and the bond to one is 1.6 long. */
static const float LONGEST_PEPTIDE_STEP = 4.6F, LONGEST_NUCLEIC_STEP = 8.5F, LONGEST_ESTER = 3.0F;

/* With the names of CHARMM and GROMACS for a last oxygen, Martini's beads, and stars for primes. */
static const struct {
    char name[4];
    uint8_t role;
} ROLES[] = {
    {"N", GESSO_ROLE_N},          {"CA", GESSO_ROLE_CA},        {"BB", GESSO_ROLE_CA},
    {"C", GESSO_ROLE_C},          {"O", GESSO_ROLE_O},          {"OT1", GESSO_ROLE_O},
    {"OC1", GESSO_ROLE_O},        {"P", GESSO_ROLE_P},          {"BB1", GESSO_ROLE_P},
    {"C1'", GESSO_ROLE_SUGAR_C1}, {"C1*", GESSO_ROLE_SUGAR_C1}, {"C4'", GESSO_ROLE_SUGAR_C4},
    {"C4*", GESSO_ROLE_SUGAR_C4}, {"O3'", GESSO_ROLE_SUGAR_O3}, {"O3*", GESSO_ROLE_SUGAR_O3},
    {"N1", GESSO_ROLE_N1},        {"C2", GESSO_ROLE_C2},        {"N3", GESSO_ROLE_N3},
    {"C4", GESSO_ROLE_C4},        {"C5", GESSO_ROLE_C5},        {"C6", GESSO_ROLE_C6},
    {"N7", GESSO_ROLE_N7},        {"C8", GESSO_ROLE_C8},        {"N9", GESSO_ROLE_N9},
};

size_t gesso_site_end(const gesso_molecule *molecule, size_t first) {
    const gesso_residue *residues = molecule->residues;
    size_t end = first + 1;
    while (end < molecule->residue_count && residues[end].chain == residues[first].chain &&
           residues[end].number == residues[first].number &&
           residues[end].insertion_code == residues[first].insertion_code) {
        end++;
    }
    return end;
}

void gesso_backbone_atoms(const gesso_backbone *backbone, size_t residue,
                          uint32_t atoms[GESSO_ROLE_COUNT]) {
    const gesso_molecule *molecule = backbone->molecule;
    memset(atoms, 0xff, GESSO_ROLE_COUNT * sizeof *atoms);
    uint32_t first = molecule->residues[residue].first_atom;
    for (uint32_t atom = first + molecule->residues[residue].atom_count; atom-- > first;) {
        if (!(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC)) {
            atoms[backbone->roles[molecule->name_indices[atom]]] = atom;
        }
    }
}

static bool are_within(const gesso_molecule *molecule, uint32_t a, uint32_t b, float distance) {
    return gesso_squared_distance(molecule->positions[a], molecule->positions[b]) <=
           distance * distance;
}

static bool follows(const gesso_molecule *molecule, const gesso_monomer *before,
                    const gesso_monomer *monomer) {
    return before->is_nucleic == monomer->is_nucleic &&
           molecule->residues[before->residue].chain ==
               molecule->residues[monomer->residue].chain &&
           are_within(molecule, before->trace, monomer->trace,
                      monomer->is_nucleic ? LONGEST_NUCLEIC_STEP : LONGEST_PEPTIDE_STEP);
}

static void list_monomers(gesso_backbone *backbone) {
    const gesso_molecule *molecule = backbone->molecule;
    uint32_t last_oxygen = GESSO_NO_ATOM;
    for (uint32_t residue = 0; residue < molecule->residue_count; residue++) {
        bool is_nucleic = molecule->residues[residue].kind == GESSO_RESIDUE_NUCLEIC;
        if (!gesso_is_polymer(&molecule->residues[residue])) {
            continue;
        }
        uint32_t atoms[GESSO_ROLE_COUNT];
        gesso_backbone_atoms(backbone, residue, atoms);
        uint32_t phosphorus = atoms[GESSO_ROLE_P], sugar = atoms[GESSO_ROLE_SUGAR_C4];
        uint32_t trace = sugar != GESSO_NO_ATOM ? sugar : phosphorus;
        gesso_monomer monomer = {.residue = residue,
                                 .trace = is_nucleic ? trace : atoms[GESSO_ROLE_CA],
                                 .nitrogen = atoms[GESSO_ROLE_N],
                                 .carbon = atoms[GESSO_ROLE_C],
                                 .oxygen = atoms[GESSO_ROLE_O],
                                 .is_nucleic = is_nucleic};
        if (monomer.trace == GESSO_NO_ATOM) {
            continue;
        }
        bool is_cut = is_nucleic && last_oxygen != GESSO_NO_ATOM && phosphorus != GESSO_NO_ATOM &&
                      !are_within(molecule, last_oxygen, phosphorus, LONGEST_ESTER);
        monomer.is_joined = backbone->count > 0 && !is_cut &&
                            follows(molecule, &backbone->monomers[backbone->count - 1], &monomer);
        backbone->monomers[backbone->count++] = monomer;
        last_oxygen = atoms[GESSO_ROLE_SUGAR_O3];
    }
}

bool gesso_backbone_find(gesso_backbone *backbone, const gesso_molecule *molecule,
                         gesso_error *error) {
    *backbone = (gesso_backbone){
        .molecule = molecule,
        .roles = gesso_allocate(molecule->name_count, 1, error),
        .monomers = gesso_allocate(molecule->residue_count, sizeof(gesso_monomer), error)};
    if (!backbone->roles || !backbone->monomers) {
        return false;
    }
    for (size_t name = 0; name < molecule->name_count; name++) {
        for (size_t i = 0; i < GESSO_COUNT(ROLES); i++) {
            if (strcmp(molecule->names[name].text, ROLES[i].name) == 0) {
                backbone->roles[name] = ROLES[i].role;
            }
        }
    }
    list_monomers(backbone);
    return true;
}

void gesso_backbone_release(gesso_backbone *backbone) {
    free(backbone->roles);
    free(backbone->monomers);
    *backbone = (gesso_backbone){0};
}

size_t gesso_backbone_run_end(const gesso_backbone *backbone, size_t first) {
    size_t end = first + 1;
    while (end < backbone->count && backbone->monomers[end].is_joined) {
        end++;
    }
    return end;
}
