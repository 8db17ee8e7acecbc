/* Making a molecule, a residue and an atom at a time. Chains, altlocs, kinds of residue and missing
 * elements are decided here, the same for every format. Errors give the cause alone. */
#ifndef GESSO_MOLECULE_BUILDER_H
#define GESSO_MOLECULE_BUILDER_H

#include "molecule/bond_orders.h"
#include "molecule/recipes.h"

enum {
    /* In place of an atomic number, where the file gives none. */
    GESSO_ELEMENT_FROM_NAME = 255,
    /* The same, for a name placed where PDB files put those of two-letter elements. */
    GESSO_ELEMENT_FROM_WIDE_NAME = 254,
    /* For what the file says is a virtual site. */
    GESSO_ELEMENT_OF_SITE = 253,
    GESSO_MOST_ATOMS = 500000000,
    GESSO_MOST_COLUMNS = 64
};

typedef struct gesso_atom_desc {
    gesso_name name;
    float position[3];
    float b_factor;
    float value;  /* for the first column, if there is one */
    float radius; /* if the builder has radii */
    uint8_t element;
    char altloc; /* 0 for none */
    bool is_hetero;
} gesso_atom_desc;

typedef struct gesso_residue_desc {
    gesso_text name; /* cut to fit */
    gesso_name chain;
    gesso_name segment;
    gesso_name label; /* the chain as assemblies name it */
    int32_t number;
    char insertion_code;
    bool follows_terminator; /* ends the chain before, if that has no name */
} gesso_residue_desc;

/* An atom with its residue, for formats that repeat the residue on each atom's line. */
typedef struct gesso_site {
    gesso_atom_desc atom;
    gesso_text residue_name;
    gesso_name chain;
    int32_t residue_number;
    char insertion_code;
    bool follows_terminator;
} gesso_site;

/* A helix or a strand as a file gives it, from a residue that is there. It has no padding. */
typedef struct gesso_span {
    uint32_t atom;      /* of that residue */
    int32_t numbers[2]; /* of its first residue and its last */
    char far_insertion_code;
    uint8_t secondary;
    uint16_t is_backwards; /* `atom` is in its last residue, since the first is missing */
} gesso_span;

/* In a crystal, a bond from the first atom to an image of the second that is not shown. */
typedef struct gesso_half_bond {
    uint32_t atoms[2];
    float offset[3]; /* to that image */
} gesso_half_bond;

struct gesso_type_rules;

/* A finished molecule is the `view` of its builder. */
typedef struct gesso_builder {
    gesso_molecule view; /* counts are kept up to date; pointers are set at the finish */
    char *path;
    gesso_recipes recipes;
    gesso_order_table components; /* what the file says of the bonds in each kind of residue */
    gesso_span *spans;
    size_t span_count, span_capacity;
    bool has_records;         /* its reader has added what the file says away from the atoms */
    gesso_topology *topology; /* NULL until it is finished */

    float (*positions)[3];
    uint8_t *elements, *flags;
    float *b_factors;
    uint32_t *residue_indices, *name_indices, *residue_atoms;
    float *radii;
    bool has_radii;     /* set before the first atom */
    bool has_occupancy; /* as the only column, which goes if the molecule grows huge */
    float *column_values[GESSO_MOST_COLUMNS];
    gesso_atom_column *columns;
    char *altlocs;          /* NULL until an atom has one */
    uint32_t *type_indices; /* likewise */
    uint32_t (*bonds)[2];
    uint8_t *bond_orders;
    gesso_half_bond *half_bonds;
    size_t half_bond_count, half_bond_capacity;
    struct gesso_type_rules *type_rules; /* NULL for none */
    uint8_t *rule_numbers;               /* by atom: its place among those from 1, or 0 */
    bool lacks_unit;                     /* its lengths are ångströms if it has elements */
    float length_scale; /* by which the file's lengths were made ångströms, or 0 */
    gesso_names words;  /* of the columns that hold no numbers */
    size_t column_capacity, bond_capacity, order_capacity;
    gesso_residue *residues;
    gesso_chain *chains;
    size_t atom_capacity, residue_capacity, chain_capacity;
    gesso_names atom_names, chain_names, segments, types;

    uint32_t *latest_chains; /* by number in `chain_names` */
    size_t latest_chain_capacity;
    size_t first_open_chain; /* earlier chains take no more residues */
    uint32_t model;          /* of the chains to come */
} gesso_builder;

/* NULL for a molecule that a caller filled in, or for a copy with another number of atoms. */
static inline const gesso_builder *gesso_builder_of(const gesso_molecule *molecule) {
    const gesso_builder *builder = molecule->storage;
    return builder && builder->view.atom_count == molecule->atom_count ? builder : NULL;
}

/* `format` is a constant; `path` is copied. gesso_molecule_destroy on the view frees it all. */
gesso_builder *gesso_builder_create(const char *format, const char *path, gesso_error *error);

/* At least one atom must follow. */
bool gesso_builder_add_residue(gesso_builder *builder, const gesso_residue_desc *desc,
                               gesso_error *error);

/* Adds to the latest residue. */
bool gesso_builder_add_atom(gesso_builder *builder, const gesso_atom_desc *atom,
                            gesso_error *error);

/* Of the latest atom. */
bool gesso_builder_set_type(gesso_builder *builder, gesso_text type, gesso_error *error);

/* Starts a residue first, unless the site is in the latest. */
bool gesso_builder_add_site(gesso_builder *builder, const gesso_site *site, gesso_error *error);

/* Before the first atom, and at most GESSO_MOST_COLUMNS times. The name is cut to fit. */
bool gesso_builder_add_column(gesso_builder *builder, gesso_text name, gesso_error *error);
bool gesso_builder_add_occupancy(gesso_builder *builder, gesso_error *error);

/* By the indices of two atoms. Repeats go at the finish. */
bool gesso_builder_add_bond(gesso_builder *builder, uint32_t first, uint32_t second,
                            gesso_bond_order order, gesso_error *error);

bool gesso_builder_add_span(gesso_builder *builder, gesso_span span, gesso_error *error);

/* Copies the rules, which may be NULL, to apply them at the finish. */
bool gesso_builder_take_types(gesso_builder *builder, const struct gesso_type_rules *rules,
                              gesso_error *error);

/* Later residues belong to a further model, and start new chains even under a name already used. */
void gesso_builder_start_model(gesso_builder *builder);

/* Returns the view, or destroys the builder and returns NULL. */
gesso_molecule *gesso_builder_finish(gesso_builder *builder, gesso_error *error);

/* The two halves of that, which leave the builder to the caller. The first settles residues and
 * elements, which is enough to tell whether a frame has the same atoms as another. */
bool gesso_builder_finish_atoms(gesso_builder *builder, gesso_error *error);
bool gesso_builder_finish_topology(gesso_builder *builder, gesso_error *error);

/* Points the view at the builder's arrays. */
void gesso_builder_publish(gesso_builder *builder);

#endif
