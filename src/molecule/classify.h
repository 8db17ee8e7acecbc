/* What residues and atoms are, going by their names. */
#ifndef GESSO_MOLECULE_CLASSIFY_H
#define GESSO_MOLECULE_CLASSIFY_H

#include "molecule/builder.h"

bool gesso_is_water_name(const char *residue_name);

/* A gesso_residue_kind: protein, nucleic, water, or ligand for every other name. */
uint8_t gesso_kind_by_name(const char *residue_name);

/* Whether only the Martini model has atoms of this name. */
bool gesso_is_bead_name(const char *atom_name);

/* The element whose symbol is the whole of `name`, in any letter case, or 0. */
uint8_t gesso_element_by_symbol(gesso_text name);

/* The element of an atom whose residue is unknown, or 0. */
uint8_t gesso_element_by_atom_name(const char *name);

/* Gives each residue the kind that its name has. */
void gesso_classify_by_name(gesso_builder *builder);

/* After that, finds ions, solvent and virtual sites, and the elements that the file left open. */
bool gesso_classify(gesso_builder *builder, gesso_error *error);

#endif
