/* Decompressing a stream: gzip through ISA-L, and bzip2, xz and Zstandard through their own
 * libraries, each of which is loaded when a file first needs it. */
#ifndef GESSO_OS_DECOMPRESS_H
#define GESSO_OS_DECOMPRESS_H

#include <gesso/base.h>

typedef struct gesso_decompressor gesso_decompressor;

/* The bytes not yet taken, and the room not yet filled. A step moves both on. */
typedef struct gesso_flow {
    const uint8_t *input;
    size_t input_size;
    uint8_t *output;
    size_t output_size;
} gesso_flow;

/* "gzip", "bzip2", "xz" or "Zstandard" if these are the first bytes of such data, or else NULL. */
const char *gesso_compression_of(const void *start, size_t size);

/* For data that starts with these bytes, which gesso_compression_of() knows. */
gesso_decompressor *gesso_decompressor_create(const void *start, size_t size, gesso_error *error);
void gesso_decompressor_destroy(gesso_decompressor *decompressor);

/* Goes some way, if there is any input or held-back output. Members that follow each other, as
 * parallel compressors write them, are one stream. Errors do not name the file. */
bool gesso_decompressor_step(gesso_decompressor *decompressor, gesso_flow *flow,
                             gesso_error *error);

/* Whether a member has just ended, so that the data may end here. */
bool gesso_decompressor_is_at_rest(const gesso_decompressor *decompressor);

#endif
