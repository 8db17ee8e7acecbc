/* Elements from the masses that a force field gives its atoms, in daltons. */
#ifndef GESSO_FORMATS_MOLECULE_MASSES_H
#define GESSO_FORMATS_MOLECULE_MASSES_H

#include "molecule/builder.h"

/* A lone pair, a Drude particle or a massless site is lighter than this. */
#define GESSO_LIGHTEST_ATOM 0.9

/* The element with this standard atomic weight, or 0. */
uint8_t gesso_element_by_mass(double mass);

/* For gesso_atom_desc. The name helps where mass has been moved to or from hydrogens. */
uint8_t gesso_element_by_mass_and_name(double mass, const char *name);

#endif
