/* Atoms as rows of words, under columns that a header names: XYZ files and LAMMPS dumps. */
#ifndef GESSO_FORMATS_MOLECULE_ATOM_TABLE_H
#define GESSO_FORMATS_MOLECULE_ATOM_TABLE_H

#include "formats/molecule/stream.h"
#include "molecule/builder.h"

enum {
    GESSO_MOST_FIELDS = 4096
};

typedef enum gesso_field_role {
    GESSO_FIELD_X,
    GESSO_FIELD_Y,
    GESSO_FIELD_Z,
    GESSO_FIELD_UNUSED,
    GESSO_FIELD_NAME,
    GESSO_FIELD_VALUE,
    GESSO_FIELD_WORD, /* a category, whose value stands for its text */
    GESSO_FIELD_TYPE, /* the name, and a value too */
    GESSO_FIELD_ID    /* what the atoms are sorted by, and a value too */
} gesso_field_role;

/* Set `builder`, and leave the rest zero. */
typedef struct gesso_atom_table {
    gesso_builder *builder;
    size_t field_count, value_count, word_count;
    bool has_ids, has_dropped_columns;
    bool allows_more_fields;
    bool is_scaled; /* positions are fractions of `cell` */
    gesso_cell cell;
    uint8_t roles[GESSO_MOST_FIELDS];
} gesso_atom_table;

/* Adds the next field. `name` is for the column, if its role has a value. */
bool gesso_atom_table_add(gesso_atom_table *table, gesso_stream *stream, gesso_field_role role,
                          gesso_text name);

/* Adds the atoms, with no elements. A column named "mol" gives residues, and "radius" or "diameter"
 * radii. */
bool gesso_atom_table_read(const gesso_atom_table *table, gesso_stream *stream, size_t count);

/* Gives elements by the atoms' names: symbols, atomic numbers, or names as in a PDB file. */
bool gesso_elements_from_names(gesso_builder *builder, gesso_stream *stream);

#endif
