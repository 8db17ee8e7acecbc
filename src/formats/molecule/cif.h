/* The syntaxes of CIF 1.1 and BinaryCIF. Each streams the rows of chosen categories, with their
 * columns found by name. */
#ifndef GESSO_FORMATS_MOLECULE_CIF_H
#define GESSO_FORMATS_MOLECULE_CIF_H

#include "base/numbers.h"
#include "formats/molecule/stream.h"
#include "molecule/recipes.h"

#include <math.h>

enum {
    GESSO_CIF_MOST_COLUMNS = 24,
    GESSO_CIF_MOST_CATEGORIES = 9
};

typedef struct gesso_cif_row {
    /* In the order of the category's `columns`; empty where absent, "." or "?". */
    const gesso_text *values;
    /* NULL for text. Else it stands in for the empty `values` of number columns; NaN is absent. */
    const double *numbers;
    size_t line;
    gesso_mark start;
    size_t data_block; /* counts up through the file */
} gesso_cif_row;

/* A number may end with its uncertainty in brackets. */
static inline bool gesso_cif_number(const gesso_cif_row *row, int column, double *value) {
    gesso_text text = row->values[column];
    if (row->numbers && text.length == 0) {
        *value = row->numbers[column];
        return fabs(*value) <= GESSO_LARGEST_COORDINATE;
    }
    const char *end = gesso_text_end(text);
    const char *stop = gesso_parse_real(text.start, end, value);
    return stop && (stop == end || (*stop == '(' && end[-1] == ')')) &&
           fabs(*value) <= GESSO_LARGEST_COORDINATE;
}

typedef struct gesso_cif_category {
    const char *name; /* with its underscore and dot */
    const char *const *columns;
    size_t column_count;
    size_t number_count; /* so many columns, at the start, are wanted as numbers */
    /* Called for each row in turn, on any thread. An error gives the cause alone. */
    bool (*read_row)(void *user, const gesso_cif_row *row, gesso_error *error);
} gesso_cif_category;

typedef struct gesso_cif_reading {
    gesso_stream *stream; /* which gets any fault */
    const gesso_cif_category *categories;
    size_t category_count;
    void *user;
    void *file; /* the syntax's own, made by read_file */
} gesso_cif_reading;

typedef struct gesso_cif_syntax {
    bool (*read_file)(gesso_cif_reading *reading);
    /* Reads some rows again, from the first table of the first category. */
    bool (*read_rows)(gesso_cif_reading *reading, gesso_mark first, size_t count);
    void (*destroy_file)(void *file); /* takes NULL too */
} gesso_cif_syntax;

extern const gesso_cif_syntax gesso_cif_text, gesso_cif_binary;

#endif
