/* Finding equal keys, where a key is three 32-bit words: a position, or three indices below 2^31.
 * The floats 0 and -0 are equal. */
#ifndef GESSO_GEOMETRY_WELD_H
#define GESSO_GEOMETRY_WELD_H

#include <gesso/base.h>

typedef struct gesso_key {
    uint32_t words[3];
} gesso_key;

/* Sets first[i] to the lowest index whose key equals key i. */
bool gesso_find_first_equal(const void *keys, size_t count, uint32_t *first, gesso_error *error);

/* The arrays belong to the holder. */
typedef struct gesso_welded {
    gesso_key *keys; /* each once, in order of first use */
    size_t key_count;
    uint32_t (*triangles)[3];
} gesso_welded;

/* Indexes triangles of three keys each, which start `stride_bytes` apart at any alignment. */
bool gesso_weld_triangles(const void *triangles, size_t stride_bytes, size_t count,
                          gesso_welded *welded, gesso_error *error);

#endif
