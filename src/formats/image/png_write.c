/* PNG (ISO/IEC 15948), compressed on all cores. Each strip of rows is deflated on its own, ends on
 * a byte boundary, and is one IDAT chunk; end to end they make one zlib stream. */
#include "base/memory.h"
#include "formats/image/deflate.h"
#include "formats/image/encoder.h"
#include "formats/image/png.h"

#include <math.h>

enum {
    /* The default limit of libpng, and so of most readers. */
    LONGEST_SIDE = 1000000,
    /* Small enough to stay in a core's cache. */
    STRIP_BYTES = 1 << 18,
    LEAST_STRIP_BYTES = 1 << 16,
    SMALL_PICTURE_STRIPS = 2,
    TRIAL_BYTES = 12 << 10,
    ADLER_MODULUS = 65521,
    ADLER_OF_NOTHING = 1
};

static const double METRES_PER_INCH = 0.0254;

typedef struct png_workspace {
    gesso_deflater deflater;
    /* The row above the strip, the strip unfiltered, and the strip filtered. */
    uint8_t rows[];
} png_workspace;

static size_t channel_count(const gesso_encoding *encoding) {
    return encoding->desc.has_alpha ? 4 : 3;
}

/* With the byte that names the row's filter. */
static size_t row_bytes(const gesso_encoding *encoding) {
    return 1 + encoding->desc.width * channel_count(encoding);
}

static size_t strip_rows(const gesso_encoding *encoding) {
    /* Even a small picture is shared among threads. */
    size_t share = encoding->desc.height * row_bytes(encoding) / SMALL_PICTURE_STRIPS;
    size_t bytes = GESSO_MIN(GESSO_MAX(share, LEAST_STRIP_BYTES), STRIP_BYTES);
    return gesso_divide_up(bytes, row_bytes(encoding));
}

static size_t workspace_bytes(const gesso_encoding *encoding) {
    return sizeof(png_workspace) + (1 + 2 * encoding->strip_rows) * row_bytes(encoding);
}

/* Frames the data that lies at `chunk + GESSO_PNG_CHUNK_HEAD_BYTES`. Returns the size of the chunk.
 */
static size_t frame_chunk(uint8_t *chunk, const char type[4], size_t size) {
    gesso_put_big_endian(chunk, 4, size);
    memcpy(chunk + 4, type, 4);
    gesso_put_big_endian(chunk + GESSO_PNG_CHUNK_HEAD_BYTES + size, 4,
                         gesso_crc32(chunk + 4, 4 + size));
    return size + GESSO_PNG_CHUNK_FRAME_BYTES;
}

static size_t put_chunk(uint8_t *chunk, const char type[4], const uint8_t *data, size_t size) {
    memcpy(chunk + GESSO_PNG_CHUNK_HEAD_BYTES, data, size);
    return frame_chunk(chunk, type, size);
}

static bool write_head(const gesso_encoding *encoding, gesso_error *error) {
    const gesso_image_writer_desc *desc = &encoding->desc;
    uint8_t head[128] = GESSO_PNG_SIGNATURE;
    size_t size = strlen((char *)head);
    uint8_t header[GESSO_PNG_HEADER_BYTES] = {
        [8] = 8, [9] = desc->has_alpha ? GESSO_PNG_RGBA : GESSO_PNG_RGB};
    gesso_put_big_endian(header, 4, desc->width);
    gesso_put_big_endian(header + 4, 4, desc->height);
    size += put_chunk(head + size, "IHDR", header, sizeof header);
    const uint8_t perceptual_intent = 0;
    size += put_chunk(head + size, "sRGB", &perceptual_intent, 1);
    if (desc->dots_per_inch > 0) {
        uint8_t per_metre[9] = {[8] = 1};
        gesso_put_big_endian(per_metre, 4, (size_t)lround(desc->dots_per_inch / METRES_PER_INCH));
        memcpy(per_metre + 4, per_metre, 4);
        size += put_chunk(head + size, "pHYs", per_metre, sizeof per_metre);
    }
    const uint8_t zlib_header[] = {0x78, 0x01};
    size += put_chunk(head + size, "IDAT", zlib_header, sizeof zlib_header);
    return gesso_output_write(encoding->output, head, size, error);
}

static bool write_tail(const gesso_encoding *encoding, gesso_error *error) {
    /* An empty final deflate block, then the checksum. */
    uint8_t stream_end[6] = {0x03, 0x00};
    gesso_put_big_endian(stream_end + 2, 4, encoding->checksum);
    uint8_t tail[sizeof stream_end + 2 * (size_t)GESSO_PNG_CHUNK_FRAME_BYTES];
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

/* Without alpha, also writes the byte after the row. */
static void pack_row(const gesso_encoding *encoding, uint8_t *restrict packed,
                     const uint8_t *restrict rgba) {
    size_t width = encoding->desc.width;
    *packed++ = GESSO_PNG_FILTER_NONE;
    if (encoding->desc.has_alpha) {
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
    for (size_t i = 0; i < channels; i++) {
        filtered[i] = (uint8_t)(row[i] - above[i]);
    }
    for (size_t i = channels; i < size; i++) {
        uint8_t left = row[i - channels];
        uint8_t up = above[i];
        uint8_t corner = above[i - channels];
        uint8_t to_left = distance(up, corner);
        uint8_t to_up = distance(left, corner);
        uint8_t to_corner = distance(to_left, to_up);
        uint8_t nearer = to_left <= to_up ? left : up;
        bool is_between = (left >= corner) != (up >= corner);
        bool corner_wins = is_between & (to_corner < GESSO_MIN(to_left, to_up));
        filtered[i] = (uint8_t)(row[i] - (corner_wins ? corner : nearer));
    }
}

/* Paeth suits shaded pictures, and no filter suits those of few colours, by up to a factor of two.
 * Deflating the middle of the strip both ways tells which. Returns the rows to store. */
static const uint8_t *filter_strip(const gesso_encoding *encoding, const gesso_strip *strip,
                                   png_workspace *work) {
    size_t stride = row_bytes(encoding);
    size_t size = strip->band.row_count * stride;
    uint8_t *plain = work->rows + stride;
    uint8_t *filtered = plain + size;
    pack_row(encoding, work->rows, strip->above);
    for (size_t y = 0; y < strip->band.row_count; y++) {
        pack_row(encoding, plain + y * stride, gesso_band_row(&strip->band, y));
    }
    for (size_t at = 0; at < size; at += stride) {
        filtered[at] = GESSO_PNG_FILTER_PAETH;
        filter_row(filtered + at + 1, plain + at + 1, work->rows + at + 1, stride - 1,
                   channel_count(encoding));
    }
    size_t trial = GESSO_MIN(size, TRIAL_BYTES);
    size_t start = (size - trial) / 2;
    size_t plain_bytes = gesso_deflate_piece(&work->deflater, plain + start, trial, strip->bytes);
    size_t paeth_bytes =
        gesso_deflate_piece(&work->deflater, filtered + start, trial, strip->bytes);
    return plain_bytes < paeth_bytes ? plain : filtered;
}

static bool encode_strip(const gesso_encoding *encoding, gesso_strip *strip, void *workspace,
                         gesso_error *error) {
    png_workspace *work = workspace;
    size_t size = strip->band.row_count * row_bytes(encoding);
    size_t needed = gesso_deflate_bound(size) + GESSO_PNG_CHUNK_FRAME_BYTES;
    if (!gesso_reserve(&strip->bytes, &strip->capacity, needed, 1, error)) {
        return false;
    }
    const uint8_t *rows = filter_strip(encoding, strip, work);
    size_t deflated =
        gesso_deflate_piece(&work->deflater, rows, size, strip->bytes + GESSO_PNG_CHUNK_HEAD_BYTES);
    strip->size = frame_chunk(strip->bytes, "IDAT", deflated);
    strip->checksum = gesso_adler32(rows, size);
    return deflated > 0 || gesso_fail(error, "compression failed");
}

static bool write_strip(gesso_encoding *encoding, gesso_strip *strip, gesso_error *error) {
    bool is_first = strip->band.first_row == 0;
    encoding->checksum = join_adler(is_first ? ADLER_OF_NOTHING : encoding->checksum,
                                    strip->checksum, strip->band.row_count * row_bytes(encoding));
    return (!is_first || write_head(encoding, error)) &&
           gesso_output_write(encoding->output, strip->bytes, strip->size, error) &&
           (!strip->is_last || write_tail(encoding, error));
}

const gesso_encoder gesso_png_encoder = {.longest_side = LONGEST_SIDE,
                                         .strip_rows = strip_rows,
                                         .workspace_bytes = workspace_bytes,
                                         .encode = encode_strip,
                                         .write = write_strip};
