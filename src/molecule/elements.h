/* Finding elements by symbol. */
#ifndef GESSO_MOLECULE_ELEMENTS_H
#define GESSO_MOLECULE_ELEMENTS_H

#include <gesso/molecule.h>

enum {
    GESSO_HYDROGEN = 1,
    GESSO_CARBON = 6,
    GESSO_NITROGEN = 7,
    GESSO_OXYGEN = 8,
    GESSO_PHOSPHORUS = 15,
    GESSO_BISMUTH = 83
};

/* The atomic number for a symbol in any letter case, or 0. A `second` that is no letter is left
 * out. Deuterium is hydrogen. */
uint8_t gesso_element_find(char first, char second);

#endif
