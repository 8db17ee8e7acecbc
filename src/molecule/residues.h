/* Steps in finishing a molecule, which make residues and chains of what a file lists. */
#ifndef GESSO_MOLECULE_RESIDUES_H
#define GESSO_MOLECULE_RESIDUES_H

#include "molecule/builder.h"
#include "molecule/polymers.h"

/* residues.c. Both need the builder published, and residues' kinds set from their names. */

/* Makes one residue of pieces that are listed apart, as where hydrogens come last. */
bool gesso_gather_residues(gesso_builder *builder, gesso_error *error);
/* At each place in a chain, flags all alternate locations but the first in the alphabet. */
bool gesso_flag_later_altlocs(gesso_builder *builder, gesso_error *error);

/* chains.c */

/* Sets the residues' kinds, chains and secondary structure from the polymers that they form. */
bool gesso_settle_chains(gesso_builder *builder, const gesso_polymers *polymers,
                         gesso_error *error);
/* Drops the chains that have no residue, and numbers the rest by their first. */
bool gesso_renumber_chains(gesso_builder *builder, gesso_error *error);

#endif
