/* Helices and strands. Each function writes a gesso_secondary for every residue of the molecule to
 * `secondary`, fails only for lack of memory, and may be called from any thread. */
#ifndef GESSO_SECONDARY_H
#define GESSO_SECONDARY_H

#include <gesso/molecule.h>

/* What the file assigns or, in a chain with no records, what gesso_secondary_compute() finds. */
GESSO_API bool gesso_secondary_assign(const gesso_molecule *molecule, uint8_t *secondary,
                                      gesso_error *error);

/* From the backbone's hydrogen bonds, or from its shape where there are only C-alpha atoms. */
GESSO_API bool gesso_secondary_compute(const gesso_molecule *molecule, uint8_t *secondary,
                                       gesso_error *error);

#endif
