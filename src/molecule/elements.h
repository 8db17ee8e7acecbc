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

/* The alkali metals, Ca, Sr, Ba and Ra, which are ions wherever there is a non-metal. */
static inline bool gesso_is_ionic(uint8_t element) {
    return element == 3 || element == 11 || element == 19 || element == 20 || element == 37 ||
           element == 38 || element == 55 || element == 56 || element == 88;
}

static inline bool gesso_is_metal(uint8_t element) {
    return element == 4 || element == 12 || element == 13 || (element >= 21 && element <= 31) ||
           (element >= 39 && element <= 50) || (element >= 57 && element <= 84) || element >= 87 ||
           gesso_is_ionic(element);
}

/* The atomic number for a symbol in any letter case, or 0. A `second` that is no letter is left
 * out. Deuterium is hydrogen. */
uint8_t gesso_element_find(char first, char second);

#endif
