/* Choosing the colours of atoms. */
#ifndef GESSO_MOLECULE_COLORS_H
#define GESSO_MOLECULE_COLORS_H

#include <gesso/molecule.h>

typedef enum gesso_color_scheme {
    GESSO_COLOR_UNIFORM,
    GESSO_COLOR_ELEMENT,
    GESSO_COLOR_CHAIN,
    GESSO_COLOR_POLYMER, /* chains, with their ligands by element */
    GESSO_COLOR_COPY,
    GESSO_COLOR_AUTO
} gesso_color_scheme;

typedef struct gesso_coloring {
    gesso_color_scheme scheme;
    uint32_t color; /* for GESSO_COLOR_UNIFORM */
} gesso_coloring;

/* Reads a scheme's name or one colour. NULL is GESSO_COLOR_AUTO. */
bool gesso_coloring_parse(const char *text, gesso_coloring *coloring, gesso_error *error);

/* The scheme that best shows the structure of this many copies of the molecule. */
gesso_color_scheme gesso_suitable_scheme(const gesso_molecule *molecule, size_t copy_count);

/* Fills in 0xRRGGBB for each atom. The scheme is neither by copy nor automatic. */
bool gesso_color_atoms(const gesso_molecule *molecule, gesso_coloring coloring, bool has_copies,
                       uint32_t *colors, gesso_error *error);

#endif
