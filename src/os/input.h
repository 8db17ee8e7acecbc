/* Reading a file as a stream of bytes. Compressed data is inflated on the way. */
#ifndef GESSO_OS_INPUT_H
#define GESSO_OS_INPUT_H

#include <gesso/base.h>

#include <stdio.h>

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

/* An empty file is an error, and "-" is standard input. `path` must outlive the input; every error
 * here names it. */
gesso_input *gesso_input_open(const char *path, gesso_error *error);
/* The same for an open file, from where it stands. Closes the file, on failure too. */
gesso_input *gesso_input_adopt(FILE *file, const char *name, gesso_error *error);
/* The same for a copy of a file that is in memory. */
gesso_input *gesso_input_from_bytes(const void *data, size_t size, const char *name,
                                    gesso_error *error);
void gesso_input_close(gesso_input *input);

/* From now on each read tells how much of the stored file has been used, and may be cancelled. */
void gesso_input_set_progress(gesso_input *input, gesso_progress progress);

/* What messages call the input. */
const char *gesso_input_name(const gesso_input *input);
void gesso_input_rename(gesso_input *input, const char *name);
/* "gzip", "bzip2", "xz" or "Zstandard", by the content. NULL for a plain file. */
const char *gesso_input_compression(const gesso_input *input);

/* The bytes of the file as it is stored; 0 for a pipe. */
size_t gesso_input_stored_size(const gesso_input *input);

/* Before any reading: gives the bytes as they are stored. */
void gesso_input_keep_compressed(gesso_input *input);

/* From now on compressed data that stops short ends the file, and is no error. */
void gesso_input_allow_cut(gesso_input *input);
/* Whether reading has come to such an end. */
bool gesso_input_is_cut(const gesso_input *input);

/* Fills `buffer`. `*size` is below `capacity` only at the end of the file. */
bool gesso_input_read(gesso_input *input, void *buffer, size_t capacity, size_t *size,
                      gesso_error *error);

/* Offsets count inflated bytes, and may lie past the end. Going back in compressed data inflates it
 * again from the start. A pipe goes only forwards. */
uint64_t gesso_input_tell(const gesso_input *input);
bool gesso_input_seek(gesso_input *input, uint64_t offset, gesso_error *error);

/* Before any reading: copies a pipe to a temporary file, so that it can go back. */
bool gesso_input_make_seekable(gesso_input *input, gesso_error *error);

/* As gesso_read_file. The holder frees `bytes->data`, on failure too. */
bool gesso_input_read_all(gesso_input *input, size_t limit_bytes, gesso_bytes *bytes,
                          gesso_error *error);

/* Reads a whole file, refusing one that holds or inflates to more than `limit_bytes`. */
bool gesso_read_file(const char *path, size_t limit_bytes, gesso_bytes *bytes, gesso_error *error);

#endif
