/* A simulation's frames as they should be seen: whole molecules, with the box round them.
 * Likewise a crystal's cell, which is completed.
 *
 * docs/simulations.md has the rules. One thread at a time may use a gesso_periodic. */
#ifndef GESSO_PERIODIC_H
#define GESSO_PERIODIC_H

#include <gesso/molecule.h>

typedef enum gesso_periodic_mode {
    GESSO_PERIODIC_WHOLE,  /* molecules whole, a complex together, and the solvent round it */
    GESSO_PERIODIC_WRAP,   /* every atom inside the box */
    GESSO_PERIODIC_STORED, /* every atom where the file has it */
    /* As WHOLE, for a supercell: a box of elements with no residues or listed bonds is completed as
     * a crystal, and no atom is repeated on a face where it would float. */
    GESSO_PERIODIC_CRYSTAL
} gesso_periodic_mode;

typedef struct gesso_periodic gesso_periodic;

GESSO_API gesso_periodic *gesso_periodic_create(gesso_periodic_mode mode, gesso_error *error);
GESSO_API void gesso_periodic_destroy(gesso_periodic *periodic);

/* Returns the frame with its atoms and its cell moved, or `frame` itself if it has no periodic box,
 * or NULL on failure. The result shares the frame's other arrays, and lasts until the next call.
 * A whole crystal has more atoms: its own, and then the repeats of those on the cell's faces.
 * The first frame given fixes where the solute stays; the others may come in any order. */
GESSO_API const gesso_molecule *
gesso_periodic_apply(gesso_periodic *periodic, const gesso_molecule *frame, gesso_error *error);

#endif
