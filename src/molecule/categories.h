/* Colours for values that are kinds and no amounts: types, molecules, clusters and words. */
#ifndef GESSO_MOLECULE_CATEGORIES_H
#define GESSO_MOLECULE_CATEGORIES_H

#include "molecule/colors.h"

/* The colour of type 1, 2 and so on. They repeat after as many as a legend holds. */
uint32_t gesso_type_color(int64_t number);

/* What stands for a word in a column of numbers. It is the same in every frame. */
float gesso_word_value(const gesso_name *word);

/* Notes the distinct values that the atoms have in the colouring's column. */
void gesso_note_categories(gesso_atom_list list, gesso_coloring *coloring);

/* Whether what has been noted is better shown so than by a colour map. */
bool gesso_has_categories(const gesso_coloring *coloring);

/* As gesso_color_atoms: for such a column, and for the schemes by molecule and by type. */
void gesso_color_by_column(gesso_atom_list list, const gesso_coloring *coloring, uint32_t *colors,
                           gesso_legend *legend);
bool gesso_color_by_number(gesso_atom_list list, gesso_color_scheme scheme, uint32_t *colors,
                           gesso_legend *legend, gesso_error *error);

#endif
