/* One ATOM or HETATM record of a PQR file, in the PDB format's columns or split by space. */
#ifndef GESSO_FORMATS_MOLECULE_PQR_ATOM_H
#define GESSO_FORMATS_MOLECULE_PQR_ATOM_H

#include "molecule/builder.h"

/* The atom's value is its charge. An error gives the cause alone. */
bool gesso_pqr_parse_atom(gesso_text line, gesso_site *site, gesso_error *error);

#endif
