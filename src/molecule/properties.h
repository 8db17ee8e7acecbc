/* Standard charges and hydrophobicities, by the names of residues and atoms. */
#ifndef GESSO_MOLECULE_PROPERTIES_H
#define GESSO_MOLECULE_PROPERTIES_H

#include <gesso/molecule.h>

/* On the scale of Kyte and Doolittle (1982), from -4.5 to 4.5. NaN for what is no amino acid. */
float gesso_hydrophobicity(const gesso_residue *residue);

/* Fills in each atom's charge, in e: the file's, or else the formal charges at pH 7 of amino acids,
 * nucleotides and common ions. */
void gesso_assign_charges(const gesso_molecule *molecule, float *charges);

#endif
