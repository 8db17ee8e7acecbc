/* What residues and atoms are, going by their names. */
#ifndef GESSO_MOLECULE_CLASSIFY_H
#define GESSO_MOLECULE_CLASSIFY_H

#include "molecule/builder.h"

bool gesso_is_water_name(const char *residue_name);

/* A gesso_residue_kind: protein, nucleic, water, or ligand for every other name. */
uint8_t gesso_kind_by_name(const char *residue_name);

/* Sets the residues' kinds, the solvent flags and the elements that the file left open. */
void gesso_classify(gesso_builder *builder);

#endif
