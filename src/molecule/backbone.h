/* The residues that form chains, with the atoms that give them their shape. */
#ifndef GESSO_MOLECULE_BACKBONE_H
#define GESSO_MOLECULE_BACKBONE_H

#include <gesso/molecule.h>

#define GESSO_NO_ATOM UINT32_MAX

enum gesso_role {
    GESSO_ROLE_NONE,
    GESSO_ROLE_N,
    GESSO_ROLE_CA,
    GESSO_ROLE_C,
    GESSO_ROLE_O,
    GESSO_ROLE_P,
    GESSO_ROLE_SUGAR_C1,
    GESSO_ROLE_SUGAR_C4,
    GESSO_ROLE_SUGAR_O3,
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

/* An amino acid or nucleotide. Its atoms are first alternate locations, or GESSO_NO_ATOM. */
typedef struct gesso_monomer {
    uint32_t residue;
    uint32_t trace; /* always there: C-alpha, C4' or else P */
    uint32_t nitrogen, carbon, oxygen;
    bool is_nucleic;
    bool is_joined; /* to the monomer before, with no gap */
} gesso_monomer;

typedef struct gesso_backbone {
    const gesso_molecule *molecule;
    uint8_t *roles; /* of each atom name */
    size_t count;
    gesso_monomer *monomers;
} gesso_backbone;

static inline bool gesso_is_polymer(const gesso_residue *residue) {
    return residue->kind == GESSO_RESIDUE_PROTEIN || residue->kind == GESSO_RESIDUE_NUCLEIC;
}

/* Release the backbone even after a failure. */
bool gesso_backbone_find(gesso_backbone *backbone, const gesso_molecule *molecule,
                         gesso_error *error);
void gesso_backbone_release(gesso_backbone *backbone);

/* The atom of a residue in each role, or GESSO_NO_ATOM. */
void gesso_backbone_atoms(const gesso_backbone *backbone, size_t residue,
                          uint32_t atoms[GESSO_ROLE_COUNT]);

/* One past the last monomer that is joined, through those between, to `first`. */
size_t gesso_backbone_run_end(const gesso_backbone *backbone, size_t first);

/* One past the last of the residues from `first` on that share its place in a chain: alternate
 * locations can differ in their residue name. */
size_t gesso_site_end(const gesso_molecule *molecule, size_t first);

#endif
