/* The potential of point charges, where the dielectric constant grows with distance. */
#ifndef GESSO_VOLUME_COULOMB_H
#define GESSO_VOLUME_COULOMB_H

#include "volume/accessible.h"

/* Nearer charges count as this far, in ångströms: about where a water's centre would be. */
#define GESSO_NEAREST_CHARGE 2.5F

/* Gives each point the sum of 332 q / (4 r²), in kcal/(mol e). A charge is a ball whose radius is
 * q.
 */
bool gesso_coulomb_potential(const gesso_ball *charges, size_t charge_count,
                             const float (*points)[3], size_t point_count, float *values,
                             gesso_error *error);

#endif
