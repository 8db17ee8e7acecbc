#include "molecule/roles.h"

#include "base/memory.h"
#include "base/word_list.h"

/* With the names of CHARMM and GROMACS, Martini's beads, and stars for primes. */
static const char *const NAMES[GESSO_ROLE_COUNT] = {
    [GESSO_ROLE_N] = "N",
    [GESSO_ROLE_CA] = "CA BB",
    [GESSO_ROLE_C] = "C",
    [GESSO_ROLE_O] = "O OT1 OC1",
    [GESSO_ROLE_OXT] = "OXT OT2 OC2 O2",
    [GESSO_ROLE_P] = "P BB1",
    [GESSO_ROLE_SUGAR_C1] = "C1' C1*",
    [GESSO_ROLE_SUGAR_C4] = "C4' C4*",
    [GESSO_ROLE_SUGAR_O3] = "O3' O3*",
    [GESSO_ROLE_SUGAR_H3] = "HO3' H3T",
    [GESSO_ROLE_N1] = "N1",
    [GESSO_ROLE_C2] = "C2",
    [GESSO_ROLE_N3] = "N3",
    [GESSO_ROLE_C4] = "C4",
    [GESSO_ROLE_C5] = "C5",
    [GESSO_ROLE_C6] = "C6",
    [GESSO_ROLE_N7] = "N7",
    [GESSO_ROLE_C8] = "C8",
    [GESSO_ROLE_N9] = "N9",
};

static const char PEPTIDE_BACKBONE[] = "N CA C O OXT OT1 OT2 OC1 OC2 H HN H1 H2 H3 HT1 HT2 HT3 HA "
                                       "HA1 HA2 HA3 BB";
/* And the sugar, whose names have a prime or a star. */
static const char NUCLEIC_BACKBONE[] = "P OP1 OP2 OP3 O1P O2P O3P H3T H5T BB1 BB2 BB3";

static gesso_name in_capitals(const char *name) {
    gesso_name capitals = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof capitals.text; i++) {
        capitals.text[i] = gesso_to_upper(name[i]);
    }
    return capitals;
}

uint8_t *gesso_roles_create(const gesso_molecule *molecule, gesso_error *error) {
    uint8_t *roles = gesso_allocate(molecule->name_count, 1, error);
    for (size_t i = 0; roles && i < molecule->name_count; i++) {
        gesso_name name = in_capitals(molecule->names[i].text);
        bool may_have_role = name.text[0] && strchr("BCHNOP", name.text[0]) && !name.text[4];
        for (size_t role = 1; may_have_role && !roles[i] && role < GESSO_ROLE_COUNT; role++) {
            roles[i] = gesso_lists(NAMES[role], name.text) ? (uint8_t)role : GESSO_ROLE_NONE;
        }
    }
    return roles;
}

void gesso_find_roles(const gesso_molecule *molecule, const uint8_t *roles,
                      const gesso_residue *residue, uint32_t atoms[GESSO_ROLE_COUNT]) {
    memset(atoms, UINT8_MAX, GESSO_ROLE_COUNT * sizeof *atoms);
    for (uint32_t i = residue->atom_count; i-- > 0;) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        if (!(molecule->flags[atom] & GESSO_ATOM_LATER_ALTLOC)) {
            atoms[roles[molecule->name_indices[atom]]] = atom;
        }
    }
}

bool gesso_is_backbone_name(const char *name, uint8_t residue_kind) {
    gesso_name capitals = in_capitals(name);
    if (residue_kind == GESSO_RESIDUE_PROTEIN) {
        return gesso_lists(PEPTIDE_BACKBONE, capitals.text);
    }
    return residue_kind == GESSO_RESIDUE_NUCLEIC &&
           (strpbrk(name, "'*") || gesso_lists(NUCLEIC_BACKBONE, capitals.text));
}
