/* Making up molecules in tests, an atom or a peptide at a time. */
#ifndef TESTS_SUPPORT_STRUCTURES_H
#define TESTS_SUPPORT_STRUCTURES_H

#include "geometry/directions.h"
#include "support/molecule_support.h"

/* `label` is "chain residue number name element", with "-" for no element. An insertion code
 * follows the number, and an alternate location may come last. The B-factor counts the atoms. */
void put_atom(const char *label, double x, double y, double z);

typedef struct peptide_desc {
    char chain;
    int length;
    double phi, psi;    /* degrees */
    double beside;      /* shift along the middle residue's carbonyl */
    int missing_number; /* a residue to leave out; they count from 1 */
    bool is_trace;      /* C-alpha atoms alone */
} peptide_desc;

void put_peptide(peptide_desc desc);

/* Loads the atoms put since the last call, after the PDB records in `header`. */
gesso_molecule *take_molecule(const char *header);

#endif
