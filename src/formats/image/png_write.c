/* PNG (ISO/IEC 15948), compressed on all cores. Each strip of rows is deflated on its own, ends on
 * a byte boundary, and is one IDAT chunk; end to end they make one zlib stream. */
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/encoder.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The default limit of libpng, and so of most readers. */
    LONGEST_SIDE = 1000000,
    /* Filtered bytes in a strip: small enough to stay in a core's cache. */
    STRIP_BYTES = 1 << 18,
    STRIPS_PER_THREAD = 16,
    /* A chunk's length and type come before its data, and its CRC after. */
    CHUNK_HEAD_BYTES = 8,
    CHUNK_FRAME_BYTES = 12,
    COLOR_TYPE_RGB = 2,
    COLOR_TYPE_RGBA = 6,
    FILTER_PAETH = 4,
    ADLER_MODULUS = 65521,
    /* A pixel of zeros lies left of each row, and packing writes a byte past its end. */
    ROW_MARGIN_BYTES = 4
};

static const double METRES_PER_INCH = 0.0254;

typedef struct png_strip {
    gesso_band band;
    /* The row above the band, which is zeros at the top of the image. */
    const uint8_t *above;
    /* `chunk_bytes` is 0 if compression failed. */
    size_t chunk_bytes;
    uint32_t adler;
} png_strip;

typedef struct workspace {
    struct isal_zstream stream;
    _Alignas(64) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    /* Two packed rows, then the filtered strip. */
    uint8_t rows[];
} workspace;

typedef struct png_state {
    size_t width, channels;
    /* Of a filtered row, with its filter byte. */
    size_t row_bytes;
    size_t strip_rows;
    size_t thread_count, workspace_bytes;
    uint8_t *workspaces;
    /* Strips waiting to be compressed together, and room for the chunk of each. */
    size_t strip_count, most_strips, chunk_capacity;
    png_strip *strips;
    uint8_t *chunks;
    /* Copied from earlier bands: the row above an incomplete strip, then that strip's rows. */
    uint8_t *held;
    size_t held_rows;
    uint32_t adler;
} png_state;

static void put_big_endian(uint8_t *at, size_t value) {
    uint32_t stored = htonl((uint32_t)value);
    memcpy(at, &stored, sizeof stored);
}

/* Frames the data that lies at `chunk + CHUNK_HEAD_BYTES`. Returns the size of the chunk. */
static size_t frame_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD_BYTES + size, crc32_gzip_refl(0, chunk + 4, 4 + size));
    return size + CHUNK_FRAME_BYTES;
}

static size_t put_chunk(uint8_t *chunk, const char type[4], const uint8_t *data, size_t size) {
    memcpy(chunk + CHUNK_HEAD_BYTES, data, size);
    return frame_chunk(chunk, type, size);
}

static bool write_head(const gesso_encoding *encoding, gesso_error *error) {
    const gesso_image_writer_desc *desc = &encoding->desc;
    uint8_t head[128] = "\x89PNG\r\n\x1a\n";
    size_t size = strlen((char *)head);
    uint8_t header[13] = {[8] = 8, [9] = desc->has_alpha ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB};
    put_big_endian(header, desc->width);
    put_big_endian(header + 4, desc->height);
    size += put_chunk(head + size, "IHDR", header, sizeof header);
    const uint8_t perceptual_intent = 0;
    size += put_chunk(head + size, "sRGB", &perceptual_intent, 1);
    if (desc->dots_per_inch > 0) {
        uint8_t per_metre[9] = {[8] = 1};
        put_big_endian(per_metre, (size_t)lround(desc->dots_per_inch / METRES_PER_INCH));
        memcpy(per_metre + 4, per_metre, 4);
        size += put_chunk(head + size, "pHYs", per_metre, sizeof per_metre);
    }
    const uint8_t zlib_header[] = {0x78, 0x01};
    size += put_chunk(head + size, "IDAT", zlib_header, sizeof zlib_header);
    return gesso_output_write(encoding->output, head, size, error);
}

static bool write_tail(const gesso_encoding *encoding, gesso_error *error) {
    const png_state *png = encoding->state;
    /* An empty final deflate block, then the checksum. */
    uint8_t stream_end[6] = {0x03, 0x00};
    put_big_endian(stream_end + 2, png->adler);
    uint8_t tail[sizeof stream_end + 2 * (size_t)CHUNK_FRAME_BYTES];
    size_t size = put_chunk(tail, "IDAT", stream_end, sizeof stream_end);
    size += frame_chunk(tail + size, "IEND", 0);
    return gesso_output_write(encoding->output, tail, size, error);
}

/* The Adler-32 of two runs of bytes end to end, from that of each (RFC 1950, section 8.2). */
static uint32_t join_adler(uint32_t first, uint32_t second, size_t second_bytes) {
    uint64_t first_sum = (first & UINT16_MAX) + ADLER_MODULUS - 1;
    uint64_t low = (first_sum + (second & UINT16_MAX)) % ADLER_MODULUS;
    uint64_t high = ((first >> 16) + (second >> 16) + first_sum * second_bytes) % ADLER_MODULUS;
    return (uint32_t)(high << 16 | low);
}

static void pack_row(const png_state *png, uint8_t *restrict packed, const uint8_t *restrict rgba) {
    size_t width = png->width;
    if (png->channels == 4) {
        memcpy(packed, rgba, width * 4);
        return;
    }
#pragma GCC unroll 8
    for (size_t x = 0; x < width; x++) {
        memcpy(packed + x * 3, rgba + x * 4, 4);
    }
}

static inline uint8_t distance(uint8_t a, uint8_t b) {
    return (uint8_t)(GESSO_MAX(a, b) - GESSO_MIN(a, b));
}

/* Paeth's predictor in bytes alone, so that it vectorises at full width. The distance to the corner
 * matters only when left and above lie on opposite sides of it. */
static void filter_row(uint8_t *restrict filtered, const uint8_t *restrict row,
                       const uint8_t *restrict above, size_t size, size_t channels) {
    const uint8_t *lefts = row - channels;
    const uint8_t *corners = above - channels;
    for (size_t i = 0; i < size; i++) {
        uint8_t left = lefts[i];
        uint8_t up = above[i];
        uint8_t corner = corners[i];
        uint8_t to_left = distance(up, corner);
        uint8_t to_up = distance(left, corner);
        uint8_t to_corner = distance(to_left, to_up);
        uint8_t nearer = to_left <= to_up ? left : up;
        bool is_between = (left >= corner) != (up >= corner);
        bool corner_wins = is_between & (to_corner < GESSO_MIN(to_left, to_up));
        filtered[i] = (uint8_t)(row[i] - (corner_wins ? corner : nearer));
    }
}

static size_t packed_row_bytes(const png_state *png) {
    return png->row_bytes + 2 * (size_t)ROW_MARGIN_BYTES;
}

/* Returns the filtered rows. */
static uint8_t *filter_strip(const png_state *png, const png_strip *strip, workspace *work) {
    size_t packed_bytes = packed_row_bytes(png);
    memset(work->rows, 0, 2 * packed_bytes);
    uint8_t *packed[2] = {work->rows + ROW_MARGIN_BYTES,
                          work->rows + packed_bytes + ROW_MARGIN_BYTES};
    uint8_t *filtered = work->rows + 2 * packed_bytes;
    pack_row(png, packed[1], strip->above);
    for (size_t y = 0; y < strip->band.row_count; y++) {
        uint8_t *row = filtered + y * png->row_bytes;
        pack_row(png, packed[y % 2], gesso_band_row(&strip->band, y));
        row[0] = FILTER_PAETH;
        filter_row(row + 1, packed[y % 2], packed[1 - y % 2], png->row_bytes - 1, png->channels);
    }
    return filtered;
}

static void compress_strip(png_state *png, size_t index, workspace *work) {
    png_strip *strip = &png->strips[index];
    uint8_t *chunk = png->chunks + index * png->chunk_capacity;
    struct isal_zstream *stream = &work->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = work->tables;
    stream->level_buf_size = sizeof work->tables;
    stream->flush = FULL_FLUSH;
    stream->next_in = filter_strip(png, strip, work);
    stream->avail_in = (uint32_t)(strip->band.row_count * png->row_bytes);
    stream->next_out = chunk + CHUNK_HEAD_BYTES;
    stream->avail_out = (uint32_t)(png->chunk_capacity - CHUNK_FRAME_BYTES);
    strip->adler = isal_adler32(1, stream->next_in, stream->avail_in);
    bool ok = isal_deflate_stateless(stream) == COMP_OK;
    strip->chunk_bytes = ok ? frame_chunk(chunk, "IDAT", stream->total_out) : 0;
}

/* The tasks are shared out here, one a workspace, since the thread count may change between the
 * making of a writer and its use. */
static void compress_strips(void *user, size_t index, size_t thread) {
    (void)thread;
    png_state *png = user;
    workspace *work = (workspace *)(png->workspaces + index * png->workspace_bytes);
    for (size_t i = index; i < png->strip_count; i += png->thread_count) {
        compress_strip(png, i, work);
    }
}

static bool write_strips(const gesso_encoding *encoding, gesso_error *error) {
    png_state *png = encoding->state;
    gesso_parallel_for(GESSO_MIN(png->thread_count, png->strip_count), compress_strips, png);
    for (size_t i = 0; i < png->strip_count; i++) {
        const png_strip *strip = &png->strips[i];
        if (strip->chunk_bytes == 0) {
            return gesso_fail_at(error, encoding->desc.path, 0, "compression failed");
        }
        if (!gesso_output_write(encoding->output, png->chunks + i * png->chunk_capacity,
                                strip->chunk_bytes, error)) {
            return false;
        }
        png->adler = join_adler(png->adler, strip->adler, strip->band.row_count * png->row_bytes);
    }
    png->strip_count = 0;
    return true;
}

static void hold_rows(png_state *png, const gesso_band *band, size_t from, size_t count) {
    size_t size = png->width * GESSO_BAND_PIXEL_BYTES;
    for (size_t row = from; row < from + count; row++) {
        memcpy(png->held + ++png->held_rows * size, gesso_band_row(band, row), size);
    }
}

/* Queues the strip that is completed by `count` rows of the band, starting at `from`. A band's
 * first strip goes through `held`, where any earlier rows of it and the row above it are. */
static void queue_strip(png_state *png, const gesso_band *band, size_t from, size_t count) {
    png_strip *strip = &png->strips[png->strip_count++];
    if (from > 0) {
        strip->above = gesso_band_row(band, from - 1);
        strip->band = (gesso_band){.top = gesso_band_row(band, from),
                                   .stride_bytes = band->stride_bytes,
                                   .row_count = count};
        return;
    }
    ptrdiff_t size = (ptrdiff_t)png->width * GESSO_BAND_PIXEL_BYTES;
    hold_rows(png, band, from, count);
    strip->above = png->held;
    strip->band =
        (gesso_band){.top = png->held + size, .stride_bytes = size, .row_count = png->held_rows};
    png->held_rows = 0;
}

static bool write_band(const gesso_encoding *encoding, const gesso_band *band, gesso_error *error) {
    png_state *png = encoding->state;
    if (band->first_row == 0 && !write_head(encoding, error)) {
        return false;
    }
    bool is_last = band->first_row + band->row_count == encoding->desc.height;
    size_t from = 0;
    while (from < band->row_count) {
        size_t needed = png->strip_rows - png->held_rows;
        size_t count = GESSO_MIN(needed, band->row_count - from);
        if (count < needed && !is_last) {
            break;
        }
        queue_strip(png, band, from, count);
        from += count;
        if (png->strip_count == png->most_strips && !write_strips(encoding, error)) {
            return false;
        }
    }
    if (!write_strips(encoding, error)) {
        return false;
    }
    if (from > 0) {
        memcpy(png->held, gesso_band_row(band, from - 1), png->width * GESSO_BAND_PIXEL_BYTES);
    }
    hold_rows(png, band, from, band->row_count - from);
    return !is_last || write_tail(encoding, error);
}

static bool start(const gesso_encoding *encoding, gesso_error *error) {
    png_state *png = encoding->state;
    const gesso_image_writer_desc *desc = &encoding->desc;
    png->width = desc->width;
    png->channels = desc->has_alpha ? 4 : 3;
    png->row_bytes = 1 + png->width * png->channels;
    png->strip_rows = GESSO_MIN(gesso_divide_up(STRIP_BYTES, png->row_bytes), desc->height);
    png->adler = 1;
    size_t strip_bytes = png->strip_rows * png->row_bytes;
    size_t total_strips = gesso_divide_up(desc->height, png->strip_rows);
    png->thread_count = GESSO_MIN(gesso_thread_count(), total_strips);
    png->most_strips = GESSO_MIN(png->thread_count * STRIPS_PER_THREAD, total_strips);
    /* Well above what stored blocks, the worst case, add. */
    png->chunk_capacity =
        strip_bytes + strip_bytes / 64 + ISAL_DEF_MAX_HDR_SIZE + CHUNK_FRAME_BYTES;
    size_t work_bytes = sizeof(workspace) + 2 * packed_row_bytes(png) + strip_bytes;
    png->workspace_bytes = gesso_divide_up(work_bytes, _Alignof(workspace)) * _Alignof(workspace);
    png->workspaces = gesso_allocate_aligned(png->thread_count, png->workspace_bytes, error);
    png->strips = gesso_allocate(png->most_strips, sizeof(png_strip), error);
    png->chunks = gesso_allocate_aligned(png->most_strips, png->chunk_capacity, error);
    png->held = gesso_allocate(1 + png->strip_rows, png->width * GESSO_BAND_PIXEL_BYTES, error);
    return (png->workspaces && png->strips && png->chunks && png->held) ||
           gesso_blame(error, desc->path);
}

static void release(void *state) {
    png_state *png = state;
    free(png->workspaces);
    free(png->strips);
    free(png->chunks);
    free(png->held);
}

const gesso_encoder gesso_png_encoder = {.longest_side = LONGEST_SIDE,
                                         .state_bytes = sizeof(png_state),
                                         .start = start,
                                         .write = write_band,
                                         .release = release};
