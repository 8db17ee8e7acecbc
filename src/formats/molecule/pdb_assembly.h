/* REMARK 350 of a PDB file: its biological assemblies. */
#ifndef GESSO_FORMATS_MOLECULE_PDB_ASSEMBLY_H
#define GESSO_FORMATS_MOLECULE_PDB_ASSEMBLY_H

#include "molecule/recipes.h"

/* All zero at the start of a file. */
typedef struct gesso_pdb_remark {
    int rows_read;  /* of an operator that is still open */
    int64_t serial; /* of that operator */
} gesso_pdb_remark;

/* Takes the text after "REMARK 350". A broken record is no failure here: it is noted in its
 * recipe, and reported if that assembly is asked for. */
bool gesso_pdb_read_remark(gesso_pdb_remark *remark, gesso_text text, size_t line,
                           gesso_recipes *recipes, gesso_error *error);

#endif
