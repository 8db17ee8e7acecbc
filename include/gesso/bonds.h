/* Which atoms are bonded. Every function here may be called from any thread. */
#ifndef GESSO_BONDS_H
#define GESSO_BONDS_H

#include <gesso/molecule.h>

typedef struct gesso_bonds {
    size_t count;
    uint32_t (*pairs)[2]; /* stored atoms, the lower first; each bond once */
} gesso_bonds;

typedef struct gesso_bonds_desc {
    const gesso_molecule *molecule;
    const uint32_t *atoms; /* if set, only bonds with both ends among these distinct atoms */
    size_t atom_count;
} gesso_bonds_desc;

/* The file's bonds and, unless it lists them all, those that covalent radii imply, in linear time.
 * None is inferred to an ion, out of a water, between two hydrogens or between alternate locations,
 * and a hydrogen gets at most one. Metals bond to each other only where there is nothing else.
 * Backbone traces and coarse-grained beads are joined along their chains.
 * Returns NULL on failure. The caller destroys the result. */
GESSO_API gesso_bonds *gesso_bonds_create(const gesso_bonds_desc *desc, gesso_error *error);
GESSO_API void gesso_bonds_destroy(gesso_bonds *bonds);

#endif
