/* The curve that a cartoon follows, and which way its flat side faces. */
#ifndef GESSO_MOLECULE_CARTOON_PATH_H
#define GESSO_MOLECULE_CARTOON_PATH_H

#include "geometry/directions.h"
#include "molecule/polymers.h"

/* The curve at one residue. */
typedef struct gesso_guide {
    gesso_vector point;
    gesso_vector velocity; /* in ångströms a residue */
    gesso_vector tangent;  /* the same at unit length */
    gesso_vector side;     /* unit, along a ribbon's width */
    uint8_t secondary;
} gesso_guide;

/* The curve of one run of monomers. It starts as zeros, and can be traced again and again. */
typedef struct gesso_path {
    const gesso_monomer *monomers;
    size_t count;
    bool is_ring;
    /* One for each monomer, and also guides[-1] and guides[count], which lead on past the ends. */
    const gesso_guide *guides;

    gesso_guide *guide_memory;
    gesso_monomer *ring_memory;
    size_t guide_capacity, ring_capacity;
} gesso_path;

/* For the monomers from `first` up to `end`, as gesso_run_end gives it. They are at least two. */
bool gesso_path_trace(gesso_path *path, const gesso_molecule *molecule,
                      const gesso_polymers *polymers, size_t first, size_t end,
                      const uint8_t *secondary, gesso_error *error);
void gesso_path_release(gesso_path *path);

/* Where a ribbon passes a residue. */
typedef struct gesso_anchor {
    float point[3];
    uint32_t trace;
    bool is_set;
} gesso_anchor;

/* One for each residue, which the caller frees; or NULL. */
gesso_anchor *gesso_anchors_create(const gesso_molecule *molecule, const gesso_polymers *polymers,
                                   const uint8_t *secondary, gesso_error *error);

/* The curve at `offset` residues from a guide, up to one either way. */
gesso_guide gesso_guide_at(const gesso_guide *guide, double offset);

#endif
