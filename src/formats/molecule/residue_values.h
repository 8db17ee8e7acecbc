/* A table of numbers for residues, such as conservation scores. docs/surfaces.md has its form. */
#ifndef GESSO_FORMATS_MOLECULE_RESIDUE_VALUES_H
#define GESSO_FORMATS_MOLECULE_RESIDUE_VALUES_H

#include "base/array.h"

#include <gesso/molecule.h>

/* With no padding, since keys are compared as bytes. */
typedef struct gesso_residue_key {
    gesso_name chain, name; /* either may be empty; a row with a name has no number */
    int32_t number, insertion_code;
} gesso_residue_key;

typedef struct gesso_residue_row {
    gesso_residue_key key;
    float value;
    uint32_t line;
} gesso_residue_row;

typedef struct gesso_residue_values {
    char title[64];
    GESSO_ARRAY(gesso_residue_row) rows; /* in the order of their keys */
} gesso_residue_values;

/* The table starts as zeros. The caller frees `rows.items`, after a failure too. `column`
 * names the one with the values, or is NULL. */
bool gesso_residue_values_read(const char *path, const char *column, gesso_residue_values *table,
                               gesso_error *error);

/* NULL if the table has none for it. */
const gesso_residue_row *gesso_residue_row_of(const gesso_residue_values *table,
                                              const gesso_molecule *molecule,
                                              const gesso_residue *residue);

#endif
