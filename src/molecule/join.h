/* Several models, or files, as one molecule. */
#ifndef GESSO_MOLECULE_JOIN_H
#define GESSO_MOLECULE_JOIN_H

#include "molecule/builder.h"

/* A label that no file's assembly can list. */
#define GESSO_UNLISTED_LABEL ((gesso_name){"\n"})

/* Adds the atoms and bonds of an unfinished part, as a further model. A builder with no atoms takes
 * the part's columns, cell and assemblies too. With `is_other_file`, a chain is kept out of the
 * assemblies that list an earlier chain of its name. The error gives the cause alone. */
bool gesso_builder_append(gesso_builder *builder, gesso_builder *part, bool is_other_file,
                          gesso_error *error);

/* In a joined molecule, each atom's input, from 1. No file's own column has a space in its name. */
#define GESSO_FILE_COLUMN "input file"

typedef struct gesso_joined_file {
    const gesso_molecule *molecule; /* which has a gesso_builder_of() */
    size_t index;                   /* among the inputs, from 0 */
} gesso_joined_file;

/* Finished molecules as the models of a new one, which has the first's cell and assemblies. */
gesso_molecule *gesso_molecule_join(const gesso_joined_file *files, size_t count,
                                    gesso_error *error);

#endif
