/* Which atoms are bonded. Every function here may be called from any thread. */
#ifndef GESSO_BONDS_H
#define GESSO_BONDS_H

#include <gesso/molecule.h>

typedef struct gesso_bonds {
    size_t count;
    uint32_t (*pairs)[2]; /* stored atoms, the lower first; each bond once */
    uint8_t *orders;      /* a gesso_bond_order for each */
} gesso_bonds;

typedef struct gesso_bonds_desc {
    const gesso_molecule *molecule;
    const uint32_t *atoms; /* if set, only bonds with both ends among these distinct atoms */
    size_t atom_count;
} gesso_bonds_desc;

/* The file's bonds and, unless it lists them all, those that docs/molecules.md says are inferred.
 * They are worked out once for a molecule, in linear time, and its frames share them.
 * Returns NULL on failure. The caller destroys the result. */
GESSO_API gesso_bonds *gesso_bonds_create(const gesso_bonds_desc *desc, gesso_error *error);
GESSO_API void gesso_bonds_destroy(gesso_bonds *bonds);

/* How many gesso_bonds_create would give for all atoms. */
GESSO_API bool gesso_molecule_count_bonds(const gesso_molecule *molecule, size_t *count,
                                          gesso_error *error);

#endif
