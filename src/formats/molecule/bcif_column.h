/* One column of a BinaryCIF file, decoded a few values at a time, so that no count in the file
 * decides an allocation. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_BCIF_COLUMN_H
#define GESSO_FORMATS_MOLECULE_BCIF_COLUMN_H

#include "formats/molecule/message_pack.h"

enum {
    GESSO_BCIF_BATCH = 128
};

typedef struct gesso_bcif_decoder gesso_bcif_decoder;

/* All zero is closed. */
typedef struct gesso_bcif_column {
    gesso_bcif_decoder *data, *mask;
    bool has_strings;
    gesso_text *strings;
    size_t string_count;
    /* The latest batch: numbers, or indices into `strings`. NaN is absent. */
    double values[GESSO_BCIF_BATCH];
} gesso_bcif_column;

/* Close the column even on failure. It points into `packed`. */
bool gesso_bcif_column_open(gesso_bcif_column *column, const msgpack_object *packed,
                            gesso_error *error);
void gesso_bcif_column_close(gesso_bcif_column *column);

/* Decodes the next `count` values, at most a batch. */
bool gesso_bcif_column_read(gesso_bcif_column *column, size_t count, gesso_error *error);

#endif
