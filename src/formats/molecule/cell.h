/* Unit cells. Each function returns false for a cell that is flat, not finite, or
 * the 1 Å cube that files of NMR, microscopy and predictions carry in place of none. */
#ifndef GESSO_FORMATS_MOLECULE_CELL_H
#define GESSO_FORMATS_MOLECULE_CELL_H

#include <gesso/molecule.h>

/* The edges a, b and c, one after another, in units of `scale` ångströms. */
bool gesso_cell_from_vectors(gesso_cell *cell, const double edges[9], double scale);

enum {
    GESSO_CELL_PARAMETERS = 6
};

/* Three lengths, then alpha, beta and gamma in degrees. a is along x, and b in the xy plane. */
bool gesso_cell_from_parameters(gesso_cell *cell, const double parameters[GESSO_CELL_PARAMETERS]);

/* Marks a cell as a simulation's box, of which the file gives only the shape. */
static inline void gesso_cell_make_box(gesso_cell *cell) {
    cell->periodic_axes = GESSO_ALL_AXES;
    cell->lacks_origin = true;
}

#define GESSO_ANGSTROMS_PER_NANOMETRE 10.0

#endif
