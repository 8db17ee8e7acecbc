/* Colours for chains and copies. */
#ifndef GESSO_MOLECULE_PALETTE_H
#define GESSO_MOLECULE_PALETTE_H

#include <gesso/molecule.h>

/* Colours that differ clearly from one number to the next. */
uint32_t gesso_distinct_color(size_t number);

/* Fills in a colour for each chain. Chains of one sequence get shades of one hue, so that a picture
 * shows both what is alike and where each chain ends. */
bool gesso_color_chains(const gesso_molecule *molecule, bool has_copies, uint32_t *colors,
                        gesso_error *error);

#endif
