/* Colours for chains and copies. */
#ifndef GESSO_MOLECULE_PALETTE_H
#define GESSO_MOLECULE_PALETTE_H

#include "molecule/colors.h"

/* Colours that differ clearly from one number to the next. */
uint32_t gesso_distinct_color(size_t number);

/* Gives `count` things colours of which no two are alike, and returns `count`; or 0 if they are
 * more than a legend holds. */
size_t gesso_color_few(uint32_t colors[GESSO_MOST_LEGEND_ENTRIES], size_t count);

/* Chains of one sequence get shades of one hue, so that a picture shows both what is alike and
 * where each chain ends. If a legend can hold all chains, or else those that are shown, no two of
 * them are alike; unless the picture has more chains than that, as a capsid has, and they form
 * families. */
bool gesso_color_chains(gesso_atom_list shown, const gesso_polymers *polymers,
                        const gesso_coloring *coloring, gesso_chain_colors *result,
                        gesso_error *error);

#endif
