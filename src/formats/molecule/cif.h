/* The syntax of CIF 1.1: streams the rows of chosen categories, with their columns found by name.
 */
#ifndef GESSO_FORMATS_MOLECULE_CIF_H
#define GESSO_FORMATS_MOLECULE_CIF_H

#include "base/text.h"

enum {
    GESSO_CIF_MOST_COLUMNS = 24
};

typedef struct gesso_cif_row {
    /* In the order of the category's `columns`; empty where absent, "." or "?". */
    const gesso_text *values;
    size_t line;
    size_t data_block; /* counts up through the file */
} gesso_cif_row;

typedef struct gesso_cif_category {
    const char *name; /* with its underscore and dot */
    const char *const *columns;
    size_t column_count;
    /* Called for each row in turn, on any thread. An error gives the cause alone. */
    bool (*read_row)(void *user, const gesso_cif_row *row, gesso_error *error);
} gesso_cif_category;

bool gesso_cif_read(const char *path, const gesso_cif_category *categories, size_t category_count,
                    void *user, gesso_error *error);

#endif
