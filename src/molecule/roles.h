/* The parts that atoms play in an amino acid or a nucleotide, going by their names. */
#ifndef GESSO_MOLECULE_ROLES_H
#define GESSO_MOLECULE_ROLES_H

#include <gesso/molecule.h>

#include <string.h>

#define GESSO_NO_ATOM UINT32_MAX

enum gesso_role {
    GESSO_ROLE_NONE,
    GESSO_ROLE_N,
    GESSO_ROLE_CA,
    GESSO_ROLE_C,
    GESSO_ROLE_O,
    GESSO_ROLE_OXT, /* the second oxygen at a peptide's end */
    GESSO_ROLE_P,
    GESSO_ROLE_SUGAR_C1,
    GESSO_ROLE_SUGAR_C4,
    GESSO_ROLE_SUGAR_O3,
    GESSO_ROLE_SUGAR_H3, /* on the oxygen at a strand's end */
    GESSO_ROLE_N1,
    GESSO_ROLE_C2,
    GESSO_ROLE_N3,
    GESSO_ROLE_C4,
    GESSO_ROLE_C5,
    GESSO_ROLE_C6,
    GESSO_ROLE_N7,
    GESSO_ROLE_C8,
    GESSO_ROLE_N9,
    GESSO_ROLE_COUNT
};

/* A gesso_role for each of the molecule's names, which the caller frees; or NULL. */
uint8_t *gesso_roles_create(const gesso_molecule *molecule, gesso_error *error);

/* The atom of a residue in each role, or GESSO_NO_ATOM. Later alternate locations have none. */
void gesso_find_roles(const gesso_molecule *molecule, const uint8_t *roles,
                      const gesso_residue *residue, uint32_t atoms[GESSO_ROLE_COUNT]);

/* Whether an atom of this name is in the backbone of a residue of this kind. */
bool gesso_is_backbone_name(const char *name, uint8_t residue_kind);

static inline bool gesso_is_polymer(const gesso_residue *residue) {
    return residue->kind == GESSO_RESIDUE_PROTEIN || residue->kind == GESSO_RESIDUE_NUCLEIC;
}

static inline bool gesso_has_polymer(const gesso_molecule *molecule) {
    bool found = false;
    for (size_t i = 0; !found && i < molecule->residue_count; i++) {
        found = gesso_is_polymer(&molecule->residues[i]);
    }
    return found;
}

static inline const gesso_residue *gesso_residue_of(const gesso_molecule *molecule, size_t atom) {
    return &molecule->residues[molecule->residue_indices[atom]];
}

static inline const char *gesso_atom_name(const gesso_molecule *molecule, size_t atom) {
    return molecule->names[molecule->name_indices[atom]].text;
}

/* Sets the bytes, of which there is one for each atom, that belong to a residue. */
static inline void gesso_fill_residue(const gesso_molecule *molecule, const gesso_residue *residue,
                                      uint8_t *bytes, uint8_t value) {
    if (!molecule->residue_atoms) {
        memset(bytes + residue->first_atom, value, residue->atom_count);
    }
    for (uint32_t i = 0; molecule->residue_atoms && i < residue->atom_count; i++) {
        bytes[gesso_residue_atom(molecule, residue, i)] = value;
    }
}

#endif
