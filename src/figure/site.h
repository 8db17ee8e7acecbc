/* What the files of a binding site and of a clear view share. */
#ifndef GESSO_FIGURE_SITE_H
#define GESSO_FIGURE_SITE_H

#include "figure/figure.h"

/* placed_atoms.c. Each `select` is taken, and may be NULL after a failure. Texts are the caller's
 * to free, and NULL on failure. */
bool gesso_place_atoms(const gesso_figure *figure, const gesso_molecule *molecule, char *select,
                       gesso_placed_atoms *placed, gesso_error *error);
/* Returns the radius round their mean. */
double gesso_bound_atoms(gesso_placed_atoms atoms, gesso_vector *center);
/* Sorts the atoms, and gives a selection of them by their numbers; "none" for none. */
char *gesso_spell_atoms(const gesso_figure *figure, gesso_placed_atoms atoms, gesso_error *error);
/* The same for the atoms that a selection now matches. */
char *gesso_freeze_selection(const gesso_figure *figure, const gesso_molecule *molecule,
                             char *select, gesso_error *error);

/* clear_view.c: towards the eye, and up; zeros where gesso_figure_find_view has no choice. */
bool gesso_find_clear_side(const gesso_figure *figure, const gesso_molecule *molecule,
                           const char *select, gesso_vector side[2], gesso_error *error);

/* fading.c: a selection of the residues that cover the ligand in more than a spot. */
char *gesso_find_veiled(const gesso_drawing *drawing);

#endif
