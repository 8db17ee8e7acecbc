/* Colours for numbers. */
#ifndef GESSO_MOLECULE_COLOR_MAPS_H
#define GESSO_MOLECULE_COLOR_MAPS_H

#include "base/text.h"
#include "molecule/colors.h"

enum {
    GESSO_NO_VALUE_COLOR = 0xb4b4b4
};

/* Reads a map's name, or 2 to 9 colours with commas between them. "-" before a name reverses it. */
bool gesso_color_map_parse(gesso_text text, gesso_color_map *map, gesso_error *error);

/* From numbers to colours. */
typedef struct gesso_color_scale {
    gesso_color_map map;
    float range[2];
    bool centers_zero; /* zero has the middle colour, whatever the range */
} gesso_color_scale;

gesso_color_scale gesso_color_scale_of(const gesso_coloring *coloring);
uint32_t gesso_scale_color(const gesso_color_scale *scale, float value);

/* As gesso_color_atoms, for a scheme that maps a number. */
void gesso_color_by_value(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                          gesso_legend *legend);

/* The colour at `share`, from 0 to 1, of the way along a chain. */
uint32_t gesso_rainbow_color(float share);
void gesso_describe_rainbow(gesso_legend *legend);

#endif
