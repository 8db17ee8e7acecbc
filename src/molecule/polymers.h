/* The amino acids and nucleotides of a molecule, in the order in which they are bonded. */
#ifndef GESSO_MOLECULE_POLYMERS_H
#define GESSO_MOLECULE_POLYMERS_H

#include "molecule/roles.h"

/* How a monomer follows the one before it in the list. */
enum gesso_monomer_link {
    GESSO_LINK_NONE, /* it starts a polymer */
    GESSO_LINK_RING, /* it starts one whose last monomer is bonded to it */
    GESSO_LINK_GAP,  /* residues are missing between them */
    GESSO_LINK_BOND
};

/* Its atoms are first alternate locations, or GESSO_NO_ATOM. */
typedef struct gesso_monomer {
    uint32_t residue;
    uint32_t trace;  /* C-alpha, C4' or else P; or what lies between odd ends */
    uint32_t head;   /* bonds to the monomer before: N or P */
    uint32_t tail;   /* bonds to the next: C or O3' */
    uint32_t oxygen; /* of a peptide's carbonyl */
    uint8_t link;    /* a gesso_monomer_link */
    bool is_nucleic;
    bool is_odd; /* its head or its tail has another name, as in a chromophore */
} gesso_monomer;

/* All zero is empty. The holder frees `monomers`. */
typedef struct gesso_polymers {
    size_t count;
    gesso_monomer *monomers;
} gesso_polymers;

/* Takes the residues' kinds as hints: a ligand may turn out to be part of a polymer, and an amino
 * acid to be free. */
bool gesso_polymers_find(gesso_polymers *polymers, const gesso_molecule *molecule,
                         gesso_error *error);

/* One past the last monomer of the polymer that starts at `first`, gaps included. */
size_t gesso_polymer_end(const gesso_polymers *polymers, size_t first);

/* Whether, in this frame, two monomers have traces near enough to be drawn as neighbours. They are
 * not where a face of a periodic box lies between them. */
bool gesso_are_in_step(const gesso_molecule *molecule, const gesso_monomer *a,
                       const gesso_monomer *b);

/* Likewise, for the two sides of a gap. */
bool gesso_can_span_gap(const gesso_molecule *molecule, const gesso_monomer *a,
                        const gesso_monomer *b);

/* One past the last monomer that is bonded to `first`, and in step, through those between. */
size_t gesso_run_end(const gesso_polymers *polymers, const gesso_molecule *molecule, size_t first);

#endif
