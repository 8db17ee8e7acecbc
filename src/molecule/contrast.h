/* Keeping colours apart, as the eye sees them. Colours are 0xRRGGBB. */
#ifndef GESSO_MOLECULE_CONTRAST_H
#define GESSO_MOLECULE_CONTRAST_H

#include <gesso/legend.h>

/* Whether a reader could take one for the other. */
bool gesso_colors_are_alike(uint32_t a, uint32_t b);

/* Changes each colour that is like an earlier one, by as little as sets it apart from them all.
 * More colours than a legend holds cannot all be told apart, and are left as they are. */
void gesso_separate_colors(uint32_t *colors, size_t count);

#endif
