/* The styles of units in LAMMPS. */
#ifndef GESSO_FORMATS_MOLECULE_LAMMPS_UNITS_H
#define GESSO_FORMATS_MOLECULE_LAMMPS_UNITS_H

#include "molecule/builder.h"

typedef struct gesso_lammps_units {
    const char *name;
    float angstroms;  /* in one length, for the styles that suit atoms; else 1 */
    const char *unit; /* as in gesso_molecule */
} gesso_lammps_units;

/* NULL for a name that is none. */
const gesso_lammps_units *gesso_find_lammps_units(gesso_text name);

/* Multiplies the positions, the radii and the cell. */
void gesso_scale_lengths(gesso_builder *builder, float scale);

/* Converts the lengths, or names their unit. With `units` NULL, only elements show ångströms. */
void gesso_apply_lammps_units(gesso_builder *builder, const gesso_lammps_units *units,
                              bool has_elements);

#endif
