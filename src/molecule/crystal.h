/* The content of a unit cell as it is drawn: whole molecules, and the atoms on its faces repeated.
 * Errors give the cause alone. */
#ifndef GESSO_MOLECULE_CRYSTAL_H
#define GESSO_MOLECULE_CRYSTAL_H

#include "molecule/box.h"
#include "molecule/builder.h"

/* An atom in the cell that lies so many edges away. */
typedef struct gesso_image_atom {
    uint32_t atom;
    int32_t shift[3];
} gesso_image_atom;

/* The bonds of the endless crystal. In a small cell an atom is bonded to several images of one. */
typedef struct gesso_crystal_bonds {
    gesso_periodic_box box;
    vec3 *fractions; /* of each atom, wrapped into the cell */
    /* Atom `i` is bonded to those from `partners[starts[i]]` up to `starts[i + 1]`. */
    size_t *starts;
    gesso_image_atom *partners;
} gesso_crystal_bonds;

/* crystal_bonds.c. Release the bonds either way. */
bool gesso_find_crystal_bonds(gesso_crystal_bonds *bonds, const gesso_molecule *crystal,
                              gesso_error *error);
void gesso_crystal_bonds_release(gesso_crystal_bonds *bonds);

/* An unfinished molecule of these images, with no bonds; or NULL. */
gesso_builder *gesso_gather_images(const gesso_crystal_bonds *bonds, const gesso_molecule *crystal,
                                   const gesso_image_atom *images, size_t count,
                                   gesso_error *error);

/* crystal.c */

/* Where the first frame of a run showed its atoms. All zero is empty; the holder frees `places`. */
typedef struct gesso_crystal_memory {
    struct gesso_crystal_place *places;
    size_t count;
} gesso_crystal_memory;

/* The crystal's own atoms come first, in their order, and then their repeats. An atom that vibrates
 * about a face stays as `memory` has it. A cell that `is_tiled` leaves an atom on a face to the
 * next cell if only that joins it to the rest. Returns NULL on failure; the caller destroys the
 * result. */
gesso_molecule *gesso_complete_crystal(const gesso_molecule *crystal, gesso_crystal_memory *memory,
                                       bool is_tiled, gesso_error *error);

#endif
