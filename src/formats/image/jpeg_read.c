/* JPEG through libjpeg-turbo, turned upright by its EXIF orientation and converted to sRGB. */
#include "formats/image/jpeg_errors.h"
#include "formats/image/profile.h"
#include "formats/image/reader.h"

#include <stdlib.h>

enum {
    /* Each scan of a progressive file costs a pass over the picture. Encoders write about ten. */
    MOST_SCANS = 500,
    /* Huffman coding spends at least a bit on each block. */
    MOST_PIXELS_PER_BYTE = 8 * DCTSIZE2,
    /* Arithmetic coding may spend nothing, and is held to that rate only past this size. */
    MOST_UNPAID_PIXELS = 1 << 24,
    /* A turned picture is written this many pixels of a row at a time: one cache line. */
    BATCH_ROWS = 16,
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2,
    EXIF_ENTRY_BYTES = 12,
    EXIF_ORIENTATION_TAG = 0x0112
};

/* What turns the stored picture upright: mirror it, and then swap its axes. */
typedef struct orientation {
    bool mirrors_x, mirrors_y, swaps_axes;
} orientation;

/* By EXIF value. */
static const orientation orientations[] = {
    [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
    [5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
    [8] = {true, false, true},
};

typedef struct jpeg_reader {
    struct jpeg_decompress_struct codec;
    struct jpeg_progress_mgr progress;
    gesso_jpeg_errors errors;
    orientation turn;
    const gesso_image_desc *desc;
    gesso_conversion *conversion; /* NULL where the values are kept */
} jpeg_reader;

/* EXIF is a TIFF file. Damage in it only loses the orientation, as in other viewers. */
static uint32_t exif_orientation(gesso_span tiff) {
    tiff.is_big_endian = gesso_span_starts_with(tiff, "MM");
    size_t directory = gesso_span_u32(tiff, 4);
    size_t entry_count = gesso_span_number(tiff, directory, 2);
    for (size_t i = 0; i < entry_count; i++) {
        size_t entry = directory + 2 + i * EXIF_ENTRY_BYTES;
        if (gesso_span_number(tiff, entry, 2) == EXIF_ORIENTATION_TAG) {
            return gesso_span_number(tiff, entry + 8, 2);
        }
    }
    return 0;
}

static orientation find_orientation(j_decompress_ptr codec) {
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker; marker = marker->next) {
        gesso_span data = {.data = marker->data, .size = marker->data_length};
        gesso_span label;
        if (gesso_span_take(&data, sizeof "Exif\0", &label) &&
            gesso_span_starts_with(label, "Exif")) {
            uint32_t value = exif_orientation(data);
            return orientations[value < GESSO_COUNT(orientations) ? value : 0];
        }
    }
    return orientations[0];
}

static void limit_scans(j_common_ptr codec) {
    jpeg_reader *reader = (jpeg_reader *)codec;
    if (reader->codec.input_scan_number > MOST_SCANS) {
        gesso_fail(reader->errors.error, "more than the limit of %d scans", MOST_SCANS);
        longjmp(reader->errors.escape, 1);
    }
}

/* Adobe's programs, and those that write their marker, store 255 for no ink. */
static void cmyk_to_rgba(uint8_t *row, size_t width, bool is_inverted) {
    uint8_t flip = is_inverted ? 0 : 255;
    for (uint8_t *pixel = row; pixel < row + width * 4; pixel += 4) {
        for (size_t channel = 0; channel < 3; channel++) {
            pixel[channel] = (uint8_t)(((pixel[channel] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        }
        pixel[3] = 255;
    }
}

static void read_row(jpeg_reader *reader, JSAMPROW row) {
    j_decompress_ptr codec = &reader->codec;
    jpeg_read_scanlines(codec, &row, 1);
    if (codec->out_color_space == JCS_CMYK && !reader->conversion) {
        cmyk_to_rgba(row, codec->output_width, codec->saw_Adobe_marker);
    }
}

static void place_rows(const jpeg_reader *reader, JSAMPARRAY rows, size_t first_row,
                       size_t row_count, uint8_t *rgba) {
    orientation turn = reader->turn;
    size_t width = reader->codec.output_width;
    size_t height = reader->codec.output_height;
    size_t x_step = turn.swaps_axes ? height : 1;
    size_t y_step = turn.swaps_axes ? 1 : width;
    for (size_t x = 0; x < width; x++) {
        size_t x_offset = (turn.mirrors_x ? width - 1 - x : x) * x_step;
        for (size_t y = first_row; y < first_row + row_count; y++) {
            size_t offset = x_offset + (turn.mirrors_y ? height - 1 - y : y) * y_step;
            memcpy(rgba + offset * GESSO_RGBA_BYTES, rows[y - first_row] + x * GESSO_RGBA_BYTES,
                   GESSO_RGBA_BYTES);
        }
    }
}

static void read_rows(jpeg_reader *reader, uint8_t *rgba) {
    j_decompress_ptr codec = &reader->codec;
    JDIMENSION row_bytes = codec->output_width * GESSO_RGBA_BYTES;
    size_t height = codec->output_height;
    if (!reader->turn.mirrors_x && !reader->turn.swaps_axes) {
        for (size_t y = 0; y < height; y++) {
            read_row(reader, rgba + (reader->turn.mirrors_y ? height - 1 - y : y) * row_bytes);
        }
        return;
    }
    JSAMPARRAY rows =
        codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, row_bytes, BATCH_ROWS);
    for (size_t y = 0; y < height; y += BATCH_ROWS) {
        size_t row_count = GESSO_MIN(BATCH_ROWS, height - y);
        for (size_t i = 0; i < row_count; i++) {
            read_row(reader, rows[i]);
        }
        place_rows(reader, rows, y, row_count, rgba);
    }
}

/* The piece of the ICC profile that has this number, from 1. jpeg_read_icc_profile() would join
 * them, but libjpeg-turbo has it only since 2.0. */
static bool find_profile_piece(j_decompress_ptr codec, size_t number, gesso_span *piece) {
    const char label[] = "ICC_PROFILE";
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker; marker = marker->next) {
        *piece = (gesso_span){.data = marker->data, .size = marker->data_length};
        gesso_span head; /* the label, the piece's number, and the count of pieces */
        if (gesso_span_take(piece, sizeof label + 2, &head) &&
            gesso_span_starts_with(head, label) && head.data[sizeof label] == number) {
            return true;
        }
    }
    return false;
}

static bool read_profile(jpeg_reader *reader) {
    j_decompress_ptr codec = &reader->codec;
    gesso_error *error = reader->errors.error;
    uint8_t *profile = NULL;
    size_t size = 0;
    size_t capacity = 0;
    bool ok = true;
    gesso_span piece;
    for (size_t number = 1; ok && find_profile_piece(codec, number, &piece); number++) {
        ok = gesso_reserve(&profile, &capacity, size + piece.size + 1, 1, error);
        if (ok) {
            memcpy(profile + size, piece.data, piece.size);
            size += piece.size;
        }
    }
    gesso_color_space space = {.profile = {.data = profile, .size = size}};
    gesso_samples samples = {.is_grey = codec->num_components == 1,
                             .is_cmyk = codec->out_color_space == JCS_CMYK,
                             .is_inverted = codec->saw_Adobe_marker};
    ok = ok && (size == 0 || gesso_conversion_create(&space, samples, &reader->conversion, error));
    free(profile);
    return ok;
}

static bool decode(jpeg_reader *reader, gesso_span file, gesso_image *image) {
    j_decompress_ptr codec = &reader->codec;
    gesso_error *error = reader->errors.error;
    jpeg_create_decompress(codec);
    codec->progress = &reader->progress;
    jpeg_mem_src(codec, file.data, file.size);
    jpeg_save_markers(codec, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(codec, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(codec, TRUE);
    reader->turn = find_orientation(codec);
    image->width = reader->turn.swaps_axes ? codec->image_height : codec->image_width;
    image->height = reader->turn.swaps_axes ? codec->image_width : codec->image_height;
    snprintf(image->codec, sizeof image->codec, "JPEG");
    if (reader->desc->header_only) {
        return true;
    }
    size_t pixels = image->width * image->height;
    if (!codec->arith_code && pixels / MOST_PIXELS_PER_BYTE > file.size) {
        return gesso_fail_cut_short(error);
    }
    if (pixels > MOST_UNPAID_PIXELS && pixels / MOST_PIXELS_PER_BYTE > file.size) {
        return gesso_fail(error, "more than the limit of %d pixels for each byte of the file",
                          MOST_PIXELS_PER_BYTE);
    }
    if (!gesso_image_allocate(image, error) ||
        !(reader->desc->keep_values || read_profile(reader))) {
        return false;
    }
    if (codec->out_color_space != JCS_CMYK) {
        codec->out_color_space = JCS_EXT_RGBA;
    }
    jpeg_start_decompress(codec);
    read_rows(reader, image->levels[0][0].data);
    if (reader->conversion) {
        gesso_convert_level(reader->conversion, &image->levels[0][0]);
    }
    return jpeg_finish_decompress(codec);
}

/* Apart from its caller, whose variables longjmp() would leave indeterminate. */
static bool try_to_decode(jpeg_reader *reader, gesso_span file, gesso_image *image) {
    if (setjmp(reader->errors.escape)) {
        return false;
    }
    return decode(reader, file, image);
}

bool gesso_jpeg_read(gesso_span file, const gesso_image_desc *desc, gesso_image *image,
                     gesso_error *error) {
    jpeg_reader reader = {.progress.progress_monitor = limit_scans, .desc = desc};
    reader.codec.err = gesso_jpeg_errors_start(&reader.errors, error);
    bool ok = try_to_decode(&reader, file, image);
    jpeg_destroy_decompress(&reader.codec);
    gesso_conversion_destroy(reader.conversion);
    return ok;
}
