/* Colours for numbers. */
#ifndef GESSO_MOLECULE_COLOR_MAPS_H
#define GESSO_MOLECULE_COLOR_MAPS_H

#include "molecule/colors.h"

enum {
    GESSO_NO_VALUE_COLOR = 0xb4b4b4
};

/* As gesso_color_atoms, for a scheme that maps a number. */
void gesso_color_by_value(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                          gesso_legend *legend);

/* The colour at `share`, from 0 to 1, of the way along a chain. */
uint32_t gesso_rainbow_color(float share);
void gesso_describe_rainbow(gesso_legend *legend);

#endif
