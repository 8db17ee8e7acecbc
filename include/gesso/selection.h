/* Choosing atoms in the words of PyMOL and VMD; docs/selections.md has the language. A selection
 * never changes once parsed. Every function here may be called from any thread. */
#ifndef GESSO_SELECTION_H
#define GESSO_SELECTION_H

#include <gesso/molecule.h>

typedef struct gesso_selection gesso_selection;

/* Parses `text`, and keeps no pointer to it. Returns NULL on a mistake, which the error places. */
GESSO_API gesso_selection *gesso_selection_create(const char *text, gesso_error *error);
GESSO_API void gesso_selection_destroy(gesso_selection *selection);

/* Whether it says "water" or "solvent", or gives a water's residue name. */
GESSO_API bool gesso_selection_names_solvent(const gesso_selection *selection);

/* Whether it says "model". */
GESSO_API bool gesso_selection_names_models(const gesso_selection *selection);

/* Copies of one part of an assembly in which the same atoms (at least one) are selected. */
typedef struct gesso_atom_group {
    size_t part;
    size_t atom_count;
    uint32_t *atoms; /* stored atoms, ascending */
    size_t copy_count;
    uint32_t *copies;        /* ascending indices into the part's transforms */
    float (*transforms)[16]; /* those transforms */
} gesso_atom_group;

/* Groups are in the order of their parts. A part has at most one, unless the selection goes by
 * copy, coordinates or distance. */
typedef struct gesso_selected {
    size_t atom_count; /* over all groups and copies; 0 if nothing matches */
    size_t group_count;
    gesso_atom_group *groups;
} gesso_selected;

typedef struct gesso_selected_desc {
    const gesso_molecule *molecule;
    const gesso_selection *selection; /* default: all atoms */
    const gesso_assembly *assembly;   /* default: the stored atoms where they are, as copy 1 */
    uint8_t without_flags;            /* gesso_atom_flag bits of atoms to drop from the result */
    size_t file_index; /* the molecule's place among several, from 0, which `file 1` matches */
} gesso_selected_desc;

/* Returns NULL on failure. The caller destroys the result, which owns its arrays. */
GESSO_API gesso_selected *gesso_selected_create(const gesso_selected_desc *desc,
                                                gesso_error *error);
GESSO_API void gesso_selected_destroy(gesso_selected *selected);

#endif
