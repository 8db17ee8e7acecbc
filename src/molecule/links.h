/* Which residue follows which in a polymer. */
#ifndef GESSO_MOLECULE_LINKS_H
#define GESSO_MOLECULE_LINKS_H

#include "molecule/polymers.h"

#define GESSO_NO_RESIDUE UINT32_MAX

/* A residue that may be part of a polymer. For any other, such as a water, it is all zero. */
typedef struct gesso_linked {
    uint32_t trace, head, tail, oxygen; /* as in gesso_monomer */
    uint32_t next, previous;            /* residues, or GESSO_NO_RESIDUE */
    bool is_candidate, is_nucleic;
    bool is_terminal; /* it has the atoms that end a chain */
    bool has_odd_head, has_odd_tail;
} gesso_linked;

/* One for each residue, which the caller frees; or NULL. */
gesso_linked *gesso_links_create(const gesso_molecule *molecule, gesso_error *error);

/* By segment, number and insertion code, as for qsort. */
int gesso_compare_places(const gesso_residue *a, const gesso_residue *b);

#endif
