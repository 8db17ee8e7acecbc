/* Entries of the Protein Data Bank, named as "pdb:2btv", by way of the user's cache folder. */
#ifndef GESSO_FORMATS_MOLECULE_PDB_ENTRY_H
#define GESSO_FORMATS_MOLECULE_PDB_ENTRY_H

#include "formats/molecule/source.h"

bool gesso_is_pdb_entry(const char *path);

/* Opens the entry's mmCIF file. `cached` is filled in, and must outlive the input's name. */
gesso_input *gesso_open_pdb_entry(const gesso_molecule_desc *desc, char cached[PATH_MAX],
                                  gesso_error *error);

#endif
