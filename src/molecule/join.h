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

#endif
