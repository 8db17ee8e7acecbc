/* Baseline JPEG (ITU-T T.81), compressed on all cores. Each strip of rows is encoded as a picture
 * of its own, with the same tables, and becomes one restart interval of the file. */
#include "base/memory.h"
#include "formats/image/encoder.h"
#include "formats/image/jpeg_errors.h"
#include "formats/image/span.h"

#include <math.h>

enum {
    QUALITY = 92,
    /* Few enough that, even one pixel wide, a strip's blocks fit the 16-bit restart interval. */
    STRIP_PIXELS = 1 << 17,
    GROWTH_BYTES = 1 << 16,
    DENSITY_PER_INCH = 1,
    MARKER_BYTES = 2,
    MARKER_FRAME = 0xc0,
    MARKER_SCAN = 0xda,
    RESTART_MARKER_COUNT = 8,
    /* After the marker, the length and the sample precision. */
    FRAME_HEIGHT_OFFSET = 5
};

typedef struct jpeg_workspace {
    struct jpeg_compress_struct codec;
    struct jpeg_destination_mgr destination;
    gesso_jpeg_errors errors;
    gesso_strip *strip;
    uint8_t row_over_white[];
} jpeg_workspace;

static size_t strip_rows(const gesso_encoding *encoding) {
    return DCTSIZE * gesso_divide_up(STRIP_PIXELS, DCTSIZE * encoding->desc.width);
}

static size_t workspace_bytes(const gesso_encoding *encoding) {
    return sizeof(jpeg_workspace) + encoding->desc.width * GESSO_BAND_PIXEL_BYTES;
}

static void make_room(j_compress_ptr codec, size_t used) {
    jpeg_workspace *work = (jpeg_workspace *)codec;
    gesso_strip *strip = work->strip;
    if (!gesso_reserve(&strip->bytes, &strip->capacity, used + GROWTH_BYTES, 1,
                       work->errors.error)) {
        longjmp(work->errors.escape, 1);
    }
    work->destination.next_output_byte = strip->bytes + used;
    work->destination.free_in_buffer = strip->capacity - used;
}

static void start_output(j_compress_ptr codec) {
    make_room(codec, 0);
}

static boolean grow_output(j_compress_ptr codec) {
    make_room(codec, ((jpeg_workspace *)codec)->strip->capacity);
    return TRUE;
}

static void end_output(j_compress_ptr codec) {
    gesso_strip *strip = ((jpeg_workspace *)codec)->strip;
    strip->size = strip->capacity - codec->dest->free_in_buffer;
}

static void configure(j_compress_ptr codec, const gesso_encoding *encoding, size_t row_count) {
    const gesso_image_writer_desc *desc = &encoding->desc;
    codec->image_width = (JDIMENSION)desc->width;
    codec->image_height = (JDIMENSION)row_count;
    codec->input_components = GESSO_BAND_PIXEL_BYTES;
    codec->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, QUALITY, TRUE);
    /* Subsampled chroma smears the coloured edges that renderings are full of. */
    codec->comp_info[0].h_samp_factor = 1;
    codec->comp_info[0].v_samp_factor = 1;
    codec->restart_in_rows = (int)gesso_divide_up(encoding->strip_rows, DCTSIZE);
    if (desc->dots_per_inch > 0) {
        codec->density_unit = DENSITY_PER_INCH;
        codec->X_density = (UINT16)lround(desc->dots_per_inch);
        codec->Y_density = codec->X_density;
    }
}

static void lay_over_white(uint8_t *restrict result, const uint8_t *restrict rgba, size_t width) {
    for (size_t i = 0; i < width * 4; i += 4) {
        for (size_t channel = 0; channel < 4; channel++) {
            uint16_t ink = (uint16_t)((255 - rgba[i + channel]) * rgba[i + 3] + 127);
            result[i + channel] = (uint8_t)(255 - ink / 255);
        }
    }
}

static void compress(const gesso_encoding *encoding, jpeg_workspace *work) {
    const gesso_band *band = &work->strip->band;
    jpeg_create_compress(&work->codec);
    work->codec.dest = &work->destination;
    configure(&work->codec, encoding, band->row_count);
    jpeg_start_compress(&work->codec, TRUE);
    for (size_t i = 0; i < band->row_count; i++) {
        JSAMPROW row = (JSAMPROW)gesso_band_row(band, i);
        if (encoding->desc.has_alpha) {
            lay_over_white(work->row_over_white, row, encoding->desc.width);
            row = work->row_over_white;
        }
        jpeg_write_scanlines(&work->codec, &row, 1);
    }
    jpeg_finish_compress(&work->codec);
}

static bool encode_strip(const gesso_encoding *encoding, gesso_strip *strip, void *workspace,
                         gesso_error *error) {
    jpeg_workspace *work = workspace;
    *work = (jpeg_workspace){.strip = strip,
                             .destination = {.init_destination = start_output,
                                             .empty_output_buffer = grow_output,
                                             .term_destination = end_output}};
    work->codec.err = gesso_jpeg_errors_start(&work->errors, error);
    if (setjmp(work->errors.escape)) {
        jpeg_destroy_compress(&work->codec);
        return false;
    }
    compress(encoding, work);
    jpeg_destroy_compress(&work->codec);
    return true;
}

static size_t segment_end(const gesso_strip *strip, size_t start) {
    gesso_span bytes = {strip->bytes, strip->size, .is_big_endian = true};
    return start + MARKER_BYTES + gesso_span_number(bytes, start + MARKER_BYTES, 2);
}

static size_t find_segment(const gesso_strip *strip, uint8_t marker) {
    size_t start = MARKER_BYTES;
    while (strip->bytes[start + 1] != marker) {
        start = segment_end(strip, start);
    }
    return start;
}

/* The first strip's headers serve the whole file, and only the last keeps its end marker. */
static bool write_strip(gesso_encoding *encoding, gesso_strip *strip, gesso_error *error) {
    size_t index = strip->band.first_row / encoding->strip_rows;
    size_t start = 0;
    if (index == 0) {
        uint8_t *frame = strip->bytes + find_segment(strip, MARKER_FRAME);
        gesso_put_big_endian(frame + FRAME_HEIGHT_OFFSET, 2, encoding->desc.height);
    } else {
        start = segment_end(strip, find_segment(strip, MARKER_SCAN));
    }
    if (!strip->is_last) {
        strip->bytes[strip->size - 1] = (uint8_t)(JPEG_RST0 + index % RESTART_MARKER_COUNT);
    }
    return gesso_output_write(encoding->output, strip->bytes + start, strip->size - start, error);
}

const gesso_encoder gesso_jpeg_encoder = {.longest_side = JPEG_MAX_DIMENSION,
                                          .strip_rows = strip_rows,
                                          .workspace_bytes = workspace_bytes,
                                          .encode = encode_strip,
                                          .write = write_strip};
