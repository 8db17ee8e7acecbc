/* One column of a BinaryCIF file, decoded a few values at a time, so that no count in the file
 * decides an allocation. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_BCIF_COLUMN_H
#define GESSO_FORMATS_MOLECULE_BCIF_COLUMN_H

#include "base/text.h"

#include <msgpack.h>

/* How many MessagePack objects the first one is made of, or 0 if the data ends before it does. */
size_t gesso_packed_count_objects(const uint8_t *data, size_t size);

/* Each of these takes NULL, and gives NULL or nothing for what is absent or of another type. */
const msgpack_object *gesso_packed_member(const msgpack_object *map, const char *key);
msgpack_object_array gesso_packed_array(const msgpack_object *map, const char *key);
gesso_text gesso_packed_text(const msgpack_object *map, const char *key);
double gesso_packed_number(const msgpack_object *map, const char *key); /* NaN for nothing */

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
