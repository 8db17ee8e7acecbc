/* What a molecule knows beyond its public arrays. */
#ifndef GESSO_MOLECULE_MEASURE_H
#define GESSO_MOLECULE_MEASURE_H

#include <gesso/molecule.h>

#include <math.h>

enum {
    /* Beyond the stored atoms, in parts of an assembly or pieces of a figure that have atoms in
     * common. Unlike copies, these take memory. */
    GESSO_MOST_REPEATED_ATOMS = 50000000
};

/* What messages call its file. */
const char *gesso_molecule_path(const gesso_molecule *molecule);

/* Fails for a struct that a caller filled in, and that lacks what every molecule has. */
bool gesso_check_arrays(const gesso_molecule *molecule, gesso_error *error);

static inline float gesso_farthest_coordinate(const float place[3]) {
    return fmaxf(fabsf(place[0]), fmaxf(fabsf(place[1]), fabsf(place[2])));
}

/* How far from the origin the atoms may lie, along any axis, before floats blur their shape. */
float gesso_precise_reach(const gesso_molecule *molecule);

/* Both give the cause alone. The first fails if more than a few stray atoms are past that reach. */
bool gesso_check_precision(const gesso_molecule *molecule, gesso_error *error);
bool gesso_fail_imprecise(const gesso_molecule *molecule, const float place[3], gesso_error *error);

/* As gesso_molecule_column, but the error lists the columns that there are. */
const float *gesso_require_column(const gesso_molecule *molecule, const char *name,
                                  gesso_error *error);

/* The gesso_atom_flag bits that any atom has. */
uint8_t gesso_gather_flags(const gesso_molecule *molecule);

/* What makes percentages of a prediction's confidences: 100 where they are fractions, else 1. */
float gesso_confidence_scale(const float *values, size_t count);

/* What stands for an ångström in the sizes of sticks and marks. Beads may be in any unit. */
float gesso_size_unit(const gesso_molecule *molecule);

/* In a molecule whose file gives no radii. */
float gesso_radius_of_element(const gesso_molecule *molecule, uint8_t element);

#endif
