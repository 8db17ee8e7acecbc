/* Choosing the colours of atoms. */
#ifndef GESSO_MOLECULE_COLORS_H
#define GESSO_MOLECULE_COLORS_H

#include "molecule/names.h"
#include "molecule/topology.h"

#include <gesso/legend.h>

typedef enum gesso_color_scheme {
    GESSO_COLOR_AUTO,
    GESSO_COLOR_UNIFORM,
    GESSO_COLOR_CARBON,  /* elements, with one colour for carbon */
    GESSO_COLOR_POLYMER, /* chains, with their ligands by element */
    GESSO_COLOR_ELEMENT,
    GESSO_COLOR_CHAIN,
    GESSO_COLOR_SEGMENT,
    GESSO_COLOR_COPY,
    GESSO_COLOR_RESIDUE,
    GESSO_COLOR_SECONDARY,
    GESSO_COLOR_PLDDT,
    GESSO_COLOR_RAINBOW,
    GESSO_COLOR_MOLECULE,
    GESSO_COLOR_TYPE,
    /* These map a number. */
    GESSO_COLOR_BFACTOR,
    GESSO_COLOR_RADIAL,
    GESSO_COLOR_COLUMN,
    /* For these, the numbers are put into the colouring. */
    GESSO_COLOR_HYDROPHOBICITY,
    GESSO_COLOR_VALUES,
    GESSO_COLOR_COULOMB,
    GESSO_COLOR_POTENTIAL /* from a map */
} gesso_color_scheme;

enum {
    GESSO_MAP_STOPS = 9
};

/* Evenly spaced colours, lowest first. */
typedef struct gesso_color_map {
    size_t count;
    uint32_t stops[GESSO_MAP_STOPS];
} gesso_color_map;

/* The distinct values of a column. A value's slot gives its colour. All zero is none yet. */
typedef struct gesso_categories {
    float values[GESSO_MOST_LEGEND_ENTRIES];
    gesso_name names[GESSO_MOST_LEGEND_ENTRIES]; /* empty for a free slot */
    size_t count, repeats;
    bool are_asked_for, are_too_many, has_fractions, has_words;
} gesso_categories;

typedef struct gesso_coloring {
    gesso_color_scheme scheme;
    uint32_t color;
    char column[64];
    bool has_range;
    float range[2];
    bool is_fitted; /* the range follows the values, */
    float found[2]; /* of which these are the least and the greatest so far */
    gesso_categories categories;
    bool has_copies;     /* shades of one hue then suit a single kind of chain */
    size_t shown_copies; /* about how many times over the layer shows its atoms */
    float center[3];     /* of GESSO_COLOR_RADIAL, in the stored atoms' frame */
    gesso_color_map map; /* with no stops: what suits the scheme */
    float *values;       /* of each stored atom; the holder frees them */
} gesso_coloring;

static inline bool gesso_is_potential(const gesso_coloring *coloring) {
    return coloring->scheme >= GESSO_COLOR_COULOMB;
}

/* The stored atoms that are to be coloured, ascending. */
typedef struct gesso_atom_list {
    const gesso_molecule *molecule;
    const uint32_t *atoms;
    size_t count;
} gesso_atom_list;

enum {
    GESSO_MOST_FAMILIES = 5
};

/* The colour of each chain. Where they are too many to tell apart, a legend has one entry for each
 * family of shades. The holder frees both arrays. */
typedef struct gesso_chain_colors {
    uint32_t *colors;
    uint8_t *families; /* by chain: an index into `entries`, plus one; NULL, or 0, for none */
    gesso_legend_entry entries[GESSO_MOST_FAMILIES];
} gesso_chain_colors;

/* What colourings look up in one molecule. All but the polymers start as zeros, and each part is
 * made on first use. */
typedef struct gesso_color_tables {
    const gesso_polymers *polymers;
    gesso_chain_colors chains;
    uint32_t *segment_colors;
    float *places; /* by residue: how far along its chain, or 0 for one in no polymer */
    float confidence_scale;
    uint8_t *secondary;
    bool has_elements;
    uint32_t element_colors[GESSO_ELEMENT_COUNT];
    gesso_names classes; /* the names of residues that are of no standard class */
    uint32_t *class_colors;
    uint32_t *residue_classes; /* into `class_colors`, which has the standard classes first */
} gesso_color_tables;

bool gesso_tables_find_secondary(gesso_color_tables *tables, const gesso_molecule *molecule,
                                 gesso_error *error);
void gesso_tables_release(gesso_color_tables *tables);

/* Whether the atoms are one for each residue of a polymer, as in a C-alpha trace. */
bool gesso_is_trace(gesso_atom_list list);

/* Reads COLOR, carbon:COLOR, SCHEME, column:NAME or category:NAME. One that maps a number may end
 * in :LOW,HIGH. */
bool gesso_coloring_parse(const char *text, gesso_coloring *coloring, gesso_error *error);

/* Fails if the molecule lacks what the scheme goes by. */
bool gesso_coloring_check(const gesso_coloring *coloring, const gesso_molecule *molecule,
                          gesso_error *error);

/* The scheme that best shows the structure of this many copies of the atoms. */
gesso_color_scheme gesso_suitable_scheme(gesso_atom_list list, size_t copy_count, bool shows_fold);

/* For a scheme that maps a number, widens `range` to hold that of each atom. */
void gesso_widen_range(gesso_atom_list list, gesso_coloring *coloring, float range[2]);

/* Sets the range from that of the values. Charges, and numbers of both signs, go evenly about zero.
 */
void gesso_choose_range(gesso_coloring *coloring, const float found[2]);

/* Writes 0xRRGGBB to `colors[atom]` for each listed atom, and adds what the colours mean to the
 * legend, if there is one. The scheme is not automatic; by copy, nothing is written. */
bool gesso_color_atoms(gesso_atom_list list, const gesso_coloring *coloring,
                       gesso_color_tables *tables, uint32_t *colors, gesso_legend *legend,
                       gesso_error *error);

/* Adds an entry unless one has that text. One in the colour of another is left out, as are those
 * that do not fit, and the legend is then cut short. */
void gesso_legend_add(gesso_legend *legend, const char *text, uint32_t color);

#endif
