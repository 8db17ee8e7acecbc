/* One atom record of AutoDock's PDBQT format: a PDB record that ends in a charge and a type. */
#ifndef GESSO_FORMATS_MOLECULE_PDBQT_ATOM_H
#define GESSO_FORMATS_MOLECULE_PDBQT_ATOM_H

#include "formats/molecule/pdb_atom.h"

/* The atom's value is its charge. An error gives the cause alone. */
bool gesso_pdbqt_parse_atom(gesso_text line, gesso_pdb_atom *parsed, gesso_error *error);

#endif
