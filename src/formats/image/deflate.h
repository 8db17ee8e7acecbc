/* Deflate (RFC 1951) in memory, on ISA-L. A build without that stores data as it is. */
#ifndef GESSO_FORMATS_IMAGE_DEFLATE_H
#define GESSO_FORMATS_IMAGE_DEFLATE_H

#include "formats/image/span.h"
#include "os/input.h"

#if GESSO_HAS_ISAL
#include <isa-l/igzip_lib.h>
#endif

enum {
    /* The longest match is 258 bytes, and takes at least two bits. */
    GESSO_MOST_DEFLATE_RATIO = 1032
};

/* Scratch memory, which needs no initial value. */
typedef struct gesso_deflater {
#if GESSO_HAS_ISAL
    struct isal_zstream stream;
    _Alignas(64) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
#else
    char unused;
#endif
} gesso_deflater;

/* Room enough for what gesso_deflate_piece() makes of `size` bytes. */
size_t gesso_deflate_bound(size_t size);

/* Makes blocks that refer to nothing earlier and end on a byte boundary, none of them final, so
 * that pieces can be joined into one stream. Returns their size, or 0 on failure. */
size_t gesso_deflate_piece(gesso_deflater *deflater, const uint8_t *data, size_t size,
                           uint8_t *result);

/* The checksums of PNG and gzip, and of zlib. */
uint32_t gesso_crc32(const uint8_t *data, size_t size);
uint32_t gesso_adler32(const uint8_t *data, size_t size);

/* Inflates one zlib stream. The caller frees `result->data`,
 * which has no padding, after a failure too. */
bool gesso_inflate(gesso_span stream, size_t limit_bytes, gesso_bytes *result, gesso_error *error);

#endif
