#include "formats/image/deflate.h"

#include "base/memory.h"

#include <isa-l/crc.h>
#include <stdlib.h>

enum {
    LEAD_BYTES = 16,
    INFLATE_STEP_BYTES = 1 << 18
};

size_t gesso_deflate_bound(size_t size) {
    return size + size / 8 + 4 * (size_t)ISAL_DEF_MAX_HDR_SIZE;
}

static bool flush(struct isal_zstream *stream, size_t size) {
    stream->avail_in = (uint32_t)size;
    return size == 0 ||
           (isal_deflate(stream) == COMP_OK && stream->avail_in == 0 && stream->avail_out > 0);
}

size_t gesso_deflate_piece(gesso_deflater *deflater, const uint8_t *data, size_t size,
                           uint8_t *result) {
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->flush = SYNC_FLUSH;
    stream->next_in = (uint8_t *)data;
    stream->next_out = result;
    stream->avail_out = (uint32_t)gesso_deflate_bound(size);
    /* On the first byte of a stream, ISA-L's main loop hashes the stream's address, so its output
     * differs now and then from run to run. A few bytes flushed first never enter that loop. */
    size_t lead = GESSO_MIN(size, LEAD_BYTES);
    return flush(stream, lead) && flush(stream, size - lead) ? stream->total_out : 0;
}

uint32_t gesso_crc32(const uint8_t *data, size_t size) {
    return crc32_gzip_refl(0, data, size);
}

uint32_t gesso_adler32(const uint8_t *data, size_t size) {
    return isal_adler32(1, data, size);
}

static bool inflate_to_end(struct inflate_state *inflater, size_t limit_bytes, gesso_bytes *result,
                           gesso_error *error) {
    size_t capacity = 0;
    while (inflater->block_state != ISAL_BLOCK_FINISH) {
        if (!gesso_reserve(&result->data, &capacity, result->size + INFLATE_STEP_BYTES, 1, error)) {
            return false;
        }
        inflater->next_out = result->data + result->size;
        inflater->avail_out = INFLATE_STEP_BYTES;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK) {
            return gesso_fail(error, "the compressed data is damaged");
        }
        result->size += INFLATE_STEP_BYTES - inflater->avail_out;
        if (result->size > limit_bytes) {
            return gesso_fail(error, "the data inflates to more than %zu bytes", limit_bytes);
        }
        if (inflater->avail_out > 0 && inflater->block_state != ISAL_BLOCK_FINISH) {
            return gesso_fail(error, "the compressed data is cut short");
        }
    }
    return true;
}

bool gesso_inflate(gesso_span stream, size_t limit_bytes, gesso_bytes *result, gesso_error *error) {
    *result = (gesso_bytes){0};
    struct inflate_state *inflater = gesso_allocate(1, sizeof *inflater, error);
    if (!inflater) {
        return false;
    }
    isal_inflate_init(inflater);
    inflater->crc_flag = ISAL_ZLIB;
    inflater->next_in = (uint8_t *)stream.data;
    inflater->avail_in = (uint32_t)stream.size;
    bool ok = inflate_to_end(inflater, limit_bytes, result, error);
    free(inflater);
    return ok;
}
