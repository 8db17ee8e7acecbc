/* A parsed selection. */
#ifndef GESSO_MOLECULE_SELECTION_TREE_H
#define GESSO_MOLECULE_SELECTION_TREE_H

#include <gesso/selection.h>

typedef enum gesso_term_kind {
    /* Of `left` and `right`. */
    GESSO_TERM_AND,
    GESSO_TERM_OR,
    /* Of `left`. */
    GESSO_TERM_NOT,
    GESSO_TERM_WITHIN,
    GESSO_TERM_AROUND,
    GESSO_TERM_CONTACTS,
    GESSO_TERM_WATER_CONTACTS,
    GESSO_TERM_BOUND_TO,
    GESSO_TERM_NEIGHBOR,
    GESSO_TERM_BY_MOLECULE,
    GESSO_TERM_BY_RESIDUE,
    GESSO_TERM_BY_CHAIN,
    /* With values that are patterns. */
    GESSO_TERM_CHAIN,
    GESSO_TERM_RESIDUE_NAME,
    GESSO_TERM_NAME,
    GESSO_TERM_SEGMENT,
    GESSO_TERM_ALTLOC,
    /* With either. */
    GESSO_TERM_TYPE,
    /* With values that are intervals. */
    GESSO_TERM_RESIDUE_NUMBER,
    GESSO_TERM_INDEX,
    GESSO_TERM_RANK,
    GESSO_TERM_COPY,
    GESSO_TERM_FILE,
    GESSO_TERM_MODEL,
    GESSO_TERM_MOLECULE,
    GESSO_TERM_B_FACTOR,
    GESSO_TERM_CONFIDENCE,
    GESSO_TERM_COLUMN,
    GESSO_TERM_X,
    GESSO_TERM_Y,
    GESSO_TERM_Z,
    GESSO_TERM_ELEMENT,
    /* With `bits`: one for each gesso_residue_kind, gesso_secondary or flag that matches. */
    GESSO_TERM_FLAG,
    GESSO_TERM_KIND,
    GESSO_TERM_SECONDARY,
    /* With nothing. */
    GESSO_TERM_HYDROGEN,
    GESSO_TERM_HEAVY,
    GESSO_TERM_BACKBONE,
    GESSO_TERM_SIDE_CHAIN
} gesso_term_kind;

/* Residues compare as their number times this, plus their insertion code. */
enum {
    GESSO_INSERTION_CODES = 256
};

typedef struct gesso_term_value {
    double low, high; /* both included */
    char pattern[32];
    bool has_wildcards; /* as fnmatch() reads them */
} gesso_term_value;

typedef struct gesso_term {
    gesso_term_kind kind;
    bool depends_on_copy;
    unsigned bits;
    float distance;
    size_t left, right; /* earlier terms */
    size_t first_value, value_count;
    char column[sizeof(((gesso_atom_column *)0)->name)];
} gesso_term;

/* The last term is the whole. */
struct gesso_selection {
    gesso_term *terms;
    gesso_term_value *values;
    size_t term_count, term_capacity, value_count, value_capacity;
    uint8_t named_flags; /* the gesso_atom_flag bits of the hidden atoms that it asks for */
    bool names_models;
};

/* For text that repeats selections which are already known to be within the limits. */
gesso_selection *gesso_selection_compose(const char *text, gesso_error *error);

/* Writes 1 or 0 to `marks` for each atom of the assembly: by part, then by copy, then by atom. With
 * no assembly it does so for each stored atom. */
bool gesso_selection_mark(const gesso_selected_desc *desc, const gesso_assembly *assembly,
                          uint8_t *marks, gesso_error *error);

/* The stored atoms as an assembly of one copy. It points into itself, and so must stay in place. */
typedef struct gesso_lone_copy {
    gesso_assembly assembly;
    gesso_assembly_part part;
    gesso_atom_range range;
} gesso_lone_copy;

const gesso_assembly *gesso_lone_copy_set(gesso_lone_copy *lone, const gesso_molecule *molecule);

#endif
