/* Reading a file as a stream of bytes. Gzip, of one member or many, is inflated on the way. */
#ifndef GESSO_BASE_INPUT_H
#define GESSO_BASE_INPUT_H

#include <gesso/base.h>

typedef struct gesso_input gesso_input;

/* Bytes owned by the holder. Zero bytes follow `size`, so that text ends in a NUL and a parser
 * can load a whole vector at the last byte. */
typedef struct gesso_bytes {
    uint8_t *data;
    size_t size;
} gesso_bytes;

enum {
    GESSO_BYTES_PADDING = 64
};

/* An empty file is an error. `path` must outlive the input; every error here names it. */
gesso_input *gesso_input_open(const char *path, gesso_error *error);
void gesso_input_close(gesso_input *input);

/* Fills `buffer`. `*size` is below `capacity` only at the end of the file. */
bool gesso_input_read(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                      gesso_error *error);

/* Reads a whole file, refusing one that holds or inflates to more than `limit_bytes`. */
bool gesso_read_file(const char *path, size_t limit_bytes, gesso_bytes *bytes, gesso_error *error);

#endif
