/* The molecule readers. Each adds the model `desc->frame` to the builder, if the file has it, and
 * sets the view's model_count if it read to the end. Errors name the file and line. */
#ifndef GESSO_FORMATS_MOLECULE_READERS_H
#define GESSO_FORMATS_MOLECULE_READERS_H

#include "molecule/builder.h"

typedef bool gesso_molecule_reader(const gesso_molecule_desc *desc, gesso_builder *builder,
                                   gesso_error *error);

gesso_molecule_reader gesso_read_pdb;
/* An assembly already expanded, with a MODEL for each copy. */
gesso_molecule_reader gesso_read_pdb_assembly;
gesso_molecule_reader gesso_read_mmcif;

#endif
