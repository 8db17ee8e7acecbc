/* PNG (ISO/IEC 15948) on ISA-L. Inflating, unfiltering and expanding are each serial, so they run
 * side by side, on successive batches of rows.
 * Even on one core that takes under half the time of libspng, which inflates with zlib. */
#include "formats/image/deflate.h"
#include "formats/image/pipeline.h"
#include "formats/image/png.h"
#include "formats/image/png_color.h"
#include "formats/image/png_rows.h"
#include "formats/image/reader.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH_BYTES = 1 << 18,
    /* After the last row, where some writers leave a little. */
    MOST_SURPLUS_BYTES = 1 << 15,
    /* In the first letter of the type of a chunk that a reader may ignore. */
    ANCILLARY_BIT = 0x20
};

typedef struct png_chunk {
    gesso_span whole, data;
    char type[5];
} png_chunk;

/* The pixels that one pass over the image holds. */
typedef struct png_pass {
    size_t first_x, first_y, step_x, step_y;
} png_pass;

static const png_pass whole_image = {0, 0, 1, 1};
static const png_pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

typedef struct png_reader {
    gesso_image *image;
    gesso_png_layout layout;
    uint32_t color_type;
    bool is_interlaced;
    gesso_span palette, transparency;
    gesso_png_color_chunks color;
    gesso_conversion *conversion; /* NULL where the values are kept */
    /* The chunks that the inflater has not yet been given. */
    gesso_span unread;
    size_t compressed_bytes;
    struct inflate_state inflater;

    /* The pass being read. `row_bytes` counts the filter byte. */
    png_pass pass;
    size_t width, height, row_bytes, batch_rows;
    uint8_t *batches[GESSO_PIPELINE_DEPTH];
    /* The last row of the batch before the one being unfiltered. */
    uint8_t *above;
} png_reader;

static bool take_chunk(gesso_span *file, png_chunk *chunk) {
    size_t size = gesso_span_u32(*file, 0);
    if (size > file->size ||
        !gesso_span_take(file, size + GESSO_PNG_CHUNK_FRAME_BYTES, &chunk->whole)) {
        return false;
    }
    chunk->data = (gesso_span){chunk->whole.data + GESSO_PNG_CHUNK_HEAD_BYTES, size, true};
    memcpy(chunk->type, chunk->whole.data + 4, 4);
    chunk->type[4] = '\0';
    return true;
}

static bool is_type(const png_chunk *chunk, const char *type) {
    return strcmp(chunk->type, type) == 0;
}

static bool check_crc(const png_chunk *chunk, gesso_error *error) {
    uint32_t crc = gesso_crc32(chunk->whole.data + 4, 4 + chunk->data.size);
    return crc == gesso_span_u32(chunk->whole, chunk->whole.size - 4) ||
           gesso_fail(error, "a chunk is damaged: its CRC is wrong");
}

static bool read_header(png_reader *png, const png_chunk *chunk, gesso_error *error) {
    /* Each depth is a power of two, so a set of them is their sum. */
    static const struct {
        const char *name;
        size_t channels, depths;
    } types[] = {[GESSO_PNG_GREY] = {"grey", 1, 1 | 2 | 4 | 8 | 16},
                 [GESSO_PNG_RGB] = {"RGB", 3, 8 | 16},
                 [GESSO_PNG_PALETTE] = {"palette", 1, 1 | 2 | 4 | 8},
                 [GESSO_PNG_GREY_ALPHA] = {"grey and alpha", 2, 8 | 16},
                 [GESSO_PNG_RGBA] = {"RGBA", 4, 8 | 16}};
    if (is_type(chunk, "CgBI")) {
        return gesso_fail(error, "Apple's CgBI variant of PNG is not supported");
    }
    if (!is_type(chunk, "IHDR") || chunk->data.size != GESSO_PNG_HEADER_BYTES) {
        return gesso_fail(error, "the PNG header is missing");
    }
    const uint8_t *header = chunk->data.data;
    uint32_t depth = header[8];
    uint32_t type = header[9];
    if (type >= GESSO_COUNT(types) || !(types[type].depths & depth) || depth & (depth - 1)) {
        return gesso_fail(error, "PNG has no colour type %u of depth %u", type, depth);
    }
    if (header[10] != 0 || header[11] != 0 || header[12] > 1) {
        return gesso_fail(error, "unknown PNG compression, filter or interlace method");
    }
    png->color_type = type;
    png->layout.channels = types[type].channels;
    png->layout.depth = depth;
    png->is_interlaced = header[12];
    png->image->width = gesso_span_u32(chunk->data, 0);
    png->image->height = gesso_span_u32(chunk->data, 4);
    snprintf(png->image->codec, sizeof png->image->codec, "%u-bit %s", depth, types[type].name);
    return gesso_image_check_shape(png->image, error);
}

/* Checks every chunk that bears on the pixels, and notes where they are. */
static bool read_chunks(png_reader *png, gesso_span file, gesso_error *error) {
    png_chunk chunk;
    if (!take_chunk(&file, &chunk)) {
        return gesso_fail_cut_short(error);
    }
    if (!check_crc(&chunk, error) || !read_header(png, &chunk, error)) {
        return false;
    }
    png->unread = file;
    while (take_chunk(&file, &chunk)) {
        if (chunk.type[0] & ANCILLARY_BIT && !is_type(&chunk, "tRNS")) {
            gesso_span *kept = gesso_png_color_chunk(&png->color, chunk.type);
            if (kept && check_crc(&chunk, NULL)) {
                *kept = chunk.data;
            }
            continue;
        }
        if (!check_crc(&chunk, error)) {
            return false;
        }
        if (is_type(&chunk, "IDAT")) {
            png->compressed_bytes += chunk.data.size;
        } else if (is_type(&chunk, "PLTE")) {
            png->palette = chunk.data;
        } else if (is_type(&chunk, "tRNS")) {
            png->transparency = chunk.data;
        } else if (is_type(&chunk, "IEND")) {
            png->unread.size -= file.size;
            return true;
        } else {
            return gesso_fail(error, "unexpected PNG chunk '%s'", chunk.type);
        }
    }
    return gesso_fail_cut_short(error);
}

/* An index past the end of the palette is opaque black. */
static bool set_palette(png_reader *png, gesso_error *error) {
    if (png->palette.size == 0 || png->palette.size % 3 != 0) {
        return gesso_fail(error, "the palette is missing or damaged");
    }
    for (size_t i = 0; i < GESSO_COUNT(png->layout.palette); i++) {
        uint8_t *color = png->layout.palette[i];
        gesso_put_big_endian(color, 3, gesso_span_number(png->palette, 3 * i, 3));
        color[3] = i < png->transparency.size ? png->transparency.data[i] : 255;
    }
    png->image->has_alpha = png->transparency.size > 0;
    return true;
}

static bool set_colors(png_reader *png, gesso_error *error) {
    if (png->color_type == GESSO_PNG_PALETTE) {
        return set_palette(png, error);
    }
    gesso_png_layout *layout = &png->layout;
    bool has_alpha_channel = layout->channels % 2 == 0;
    layout->has_key = !has_alpha_channel && png->transparency.size == 2 * layout->channels;
    png->image->has_alpha = has_alpha_channel || layout->has_key;
    size_t sample_bytes = gesso_divide_up(layout->depth, 8);
    size_t white = ((size_t)1 << layout->depth) - 1;
    for (size_t i = 0; layout->has_key && i < layout->channels; i++) {
        gesso_put_big_endian(layout->key + i * sample_bytes, sample_bytes,
                             gesso_span_number(png->transparency, 2 * i, 2) & white);
    }
    for (size_t grey = 0; layout->depth <= 8 && grey <= white; grey++) {
        memset(layout->palette[grey], (int)(grey * 255 / white), 3);
        layout->palette[grey][3] = layout->has_key && grey == layout->key[0] ? 0 : 255;
    }
    return true;
}

static bool feed_inflater(png_reader *png) {
    for (png_chunk chunk; take_chunk(&png->unread, &chunk);) {
        if (is_type(&chunk, "IDAT") && chunk.data.size > 0) {
            png->inflater.next_in = (uint8_t *)chunk.data.data;
            png->inflater.avail_in = (uint32_t)chunk.data.size;
            return true;
        }
    }
    return false;
}

/* Stops when `buffer` is full or the data ends. Returns false if the data is damaged. */
static bool inflate_into(png_reader *png, uint8_t *buffer, size_t size) {
    struct inflate_state *inflater = &png->inflater;
    inflater->next_out = buffer;
    inflater->avail_out = (uint32_t)size;
    do {
        if (isal_inflate(inflater) != ISAL_DECOMP_OK) {
            return false;
        }
    } while (inflater->avail_out > 0 && inflater->block_state != ISAL_BLOCK_FINISH &&
             feed_inflater(png));
    return true;
}

static const char DAMAGED[] = "the compressed data is damaged";
static const char TOO_SHORT[] = "the compressed data ends before the last row";

static uint8_t *batch_start(const png_reader *png, size_t batch) {
    return png->batches[batch % GESSO_PIPELINE_DEPTH];
}

static size_t batch_height(const png_reader *png, size_t batch) {
    return GESSO_MIN(png->batch_rows, png->height - batch * png->batch_rows);
}

static const char *inflate_rows(void *user, size_t batch) {
    png_reader *png = user;
    if (!inflate_into(png, batch_start(png, batch), batch_height(png, batch) * png->row_bytes)) {
        return DAMAGED;
    }
    return png->inflater.avail_out > 0 ? TOO_SHORT : NULL;
}

static const char *unfilter_rows(void *user, size_t batch) {
    const png_reader *png = user;
    const uint8_t *above = png->above;
    for (size_t i = 0; i < batch_height(png, batch); i++) {
        uint8_t *row = batch_start(png, batch) + i * png->row_bytes;
        if (!gesso_png_unfilter(&png->layout, row[0], row + 1, above + 1, png->row_bytes - 1)) {
            return "a row has an unknown filter";
        }
        above = row;
    }
    memmove(png->above, above, png->row_bytes);
    return NULL;
}

static const char *expand_rows(void *user, size_t batch) {
    const png_reader *png = user;
    const png_pass *pass = &png->pass;
    const gesso_image_level *level = &png->image->levels[0][0];
    for (size_t i = 0; i < batch_height(png, batch); i++) {
        size_t y = pass->first_y + (batch * png->batch_rows + i) * pass->step_y;
        uint8_t *rgba = level->data + (y * level->width + pass->first_x) * GESSO_RGBA_BYTES;
        const uint8_t *row = batch_start(png, batch) + i * png->row_bytes + 1;
        size_t step_bytes = pass->step_x * GESSO_RGBA_BYTES;
        gesso_png_expand(&png->layout, row, png->width, rgba, step_bytes);
        /* Rounding linear light to 8 bits first would leave bands in the shadows. */
        if (png->conversion && png->layout.depth == 16) {
            gesso_convert_wide_row(png->conversion, row, png->width, rgba, step_bytes);
        }
    }
    return NULL;
}

static size_t stored_row_bytes(const png_reader *png, size_t width) {
    return 1 + gesso_divide_up(width * png->layout.channels * png->layout.depth, 8);
}

static bool read_pass(png_reader *png, png_pass pass, gesso_error *error) {
    if (pass.first_x >= png->image->width || pass.first_y >= png->image->height) {
        return true;
    }
    png->pass = pass;
    png->width = gesso_divide_up(png->image->width - pass.first_x, pass.step_x);
    png->height = gesso_divide_up(png->image->height - pass.first_y, pass.step_y);
    png->row_bytes = stored_row_bytes(png, png->width);
    memset(png->above, 0, png->row_bytes);
    static gesso_pipeline_stage *const stages[] = {inflate_rows, unfilter_rows, expand_rows};
    const char *fault =
        gesso_pipeline_run(stages, gesso_divide_up(png->height, png->batch_rows), png);
    return !fault || gesso_fail(error, "%s", fault);
}

static bool read_passes(png_reader *png, gesso_error *error) {
    isal_inflate_init(&png->inflater);
    png->inflater.crc_flag = ISAL_ZLIB;
    feed_inflater(png);
    for (size_t i = 0; i < (png->is_interlaced ? GESSO_COUNT(adam7) : 1); i++) {
        if (!read_pass(png, png->is_interlaced ? adam7[i] : whole_image, error)) {
            return false;
        }
    }
    /* The pixels are vouched for only by the checksum at the end of the stream. */
    uint8_t surplus[MOST_SURPLUS_BYTES];
    bool ends = inflate_into(png, surplus, sizeof surplus) &&
                png->inflater.block_state == ISAL_BLOCK_FINISH;
    return ends || gesso_fail(error, "%s", DAMAGED);
}

static bool read_pixels(png_reader *png, gesso_error *error) {
    gesso_image *image = png->image;
    size_t row_bytes = stored_row_bytes(png, image->width);
    if ((uint64_t)row_bytes * image->height / GESSO_MOST_DEFLATE_RATIO >= png->compressed_bytes) {
        return gesso_fail(error, "%s", TOO_SHORT);
    }
    if (!gesso_image_allocate(image, error)) {
        return false;
    }
    png->batch_rows = GESSO_MIN(gesso_divide_up(BATCH_BYTES, row_bytes), image->height);
    /* With the byte that expanding may read past the last row. */
    size_t batch_bytes = png->batch_rows * row_bytes + 1;
    png->above = gesso_allocate(1, row_bytes + GESSO_PIPELINE_DEPTH * batch_bytes, error);
    if (!png->above) {
        return false;
    }
    for (size_t i = 0; i < GESSO_PIPELINE_DEPTH; i++) {
        png->batches[i] = png->above + row_bytes + i * batch_bytes;
    }
    bool ok = read_passes(png, error);
    free(png->above);
    if (ok && png->conversion && png->layout.depth < 16) {
        gesso_convert_level(png->conversion, &image->levels[0][0]);
    }
    return ok;
}

static bool choose_conversion(png_reader *png, gesso_error *error) {
    gesso_samples samples = {.is_grey = png->color_type == GESSO_PNG_GREY ||
                                        png->color_type == GESSO_PNG_GREY_ALPHA,
                             .wide_channels = png->layout.depth == 16 ? png->layout.channels : 0};
    return gesso_png_choose_conversion(&png->color, samples, &png->conversion, error);
}

bool gesso_png_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                    gesso_error *error) {
    file.is_big_endian = true;
    gesso_span signature;
    if (!gesso_span_take(&file, strlen(GESSO_PNG_SIGNATURE), &signature)) {
        return gesso_fail_cut_short(error);
    }
    if (!gesso_span_starts_with(signature, GESSO_PNG_SIGNATURE)) {
        return gesso_fail(error, "the PNG signature is damaged, as by a transfer in text mode");
    }
    png_reader *png = gesso_allocate(1, sizeof *png, error);
    if (!png) {
        return false;
    }
    png->image = image;
    bool ok = read_chunks(png, file, error) && set_colors(png, error);
    if (ok && !desc->header_only) {
        ok = (desc->keep_values || choose_conversion(png, error)) && read_pixels(png, error);
    }
    gesso_conversion_destroy(png->conversion);
    free(png);
    return ok;
}
