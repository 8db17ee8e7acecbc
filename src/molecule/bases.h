/* The rings of a nucleotide's base, as a cartoon draws them. */
#ifndef GESSO_MOLECULE_BASES_H
#define GESSO_MOLECULE_BASES_H

#include "molecule/topology.h"

enum {
    GESSO_MOST_BASE_CORNERS = 9,
    GESSO_MOST_BASE_RIMS = 3
};

/* Each rim can be seen whole from its first corner. */
typedef struct gesso_base {
    size_t rim_count;
    uint32_t corner_counts[GESSO_MOST_BASE_RIMS];
    uint32_t corners[GESSO_MOST_BASE_RIMS][GESSO_MOST_BASE_CORNERS];
    uint32_t root; /* the corner nearest the sugar, which in pseudouridine is a carbon */
} gesso_base;

/* By the usual names, or else by the bonds. `roles` is from gesso_roles_create. */
bool gesso_find_base(gesso_base *base, const gesso_molecule *molecule, gesso_topology *topology,
                     const uint8_t *roles, const gesso_monomer *monomer, gesso_error *error);

#endif
