/* What a molecule knows beyond its public arrays. */
#ifndef GESSO_MOLECULE_MEASURE_H
#define GESSO_MOLECULE_MEASURE_H

#include <gesso/molecule.h>

enum {
    /* Beyond the stored atoms, in parts of an assembly or pieces of a figure that have atoms in
     * common. Unlike copies, these take memory. */
    GESSO_MOST_REPEATED_ATOMS = 50000000
};

/* What messages call its file. */
const char *gesso_molecule_path(const gesso_molecule *molecule);

/* In a molecule whose file gives no radii. */
float gesso_radius_of_element(const gesso_molecule *molecule, uint8_t element);

#endif
