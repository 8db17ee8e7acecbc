/* The curve that a cartoon follows, and which way its flat side faces. */
#ifndef GESSO_MOLECULE_CARTOON_PATH_H
#define GESSO_MOLECULE_CARTOON_PATH_H

#include "geometry/directions.h"
#include "molecule/backbone.h"

/* The curve at one residue. */
typedef struct gesso_guide {
    gesso_vector point;
    gesso_vector velocity; /* in ångströms a residue */
    gesso_vector tangent;  /* the same at unit length */
    gesso_vector side;     /* unit, along a ribbon's width */
    uint8_t secondary;
} gesso_guide;

/* Fills in a guide for each of `count` joined monomers, at least two, and also guides[-1] and
 * guides[count], which are loops that lead straight on. */
void gesso_guides_trace(const gesso_molecule *molecule, const gesso_monomer *monomers, size_t count,
                        const uint8_t *secondary, gesso_guide *guides);

/* The curve at `offset` residues from a guide, up to one either way. */
gesso_guide gesso_guide_at(const gesso_guide *guide, double offset);

#endif
