#include "base/error.h"
#include "base/memory.h"
#include "formats/image/encoder.h"
#include "formats/image/jpeg_errors.h"

#include <math.h>
#include <stdlib.h>

enum {
    QUALITY = 92,
    BUFFER_BYTES = 1 << 17,
    DENSITY_PER_INCH = 1
};

typedef struct jpeg_state {
    struct jpeg_compress_struct codec;
    struct jpeg_destination_mgr destination;
    gesso_jpeg_errors errors;
    gesso_output *output;
    uint8_t *row_over_white;
    uint8_t buffer[BUFFER_BYTES];
} jpeg_state;

static void reset_buffer(j_compress_ptr codec) {
    jpeg_state *jpeg = (jpeg_state *)codec;
    jpeg->destination.next_output_byte = jpeg->buffer;
    jpeg->destination.free_in_buffer = BUFFER_BYTES;
}

static void write_buffer(j_compress_ptr codec, size_t size) {
    jpeg_state *jpeg = (jpeg_state *)codec;
    if (!gesso_output_write(jpeg->output, jpeg->buffer, size, jpeg->errors.error)) {
        longjmp(jpeg->errors.escape, 1);
    }
    reset_buffer(codec);
}

static boolean write_full_buffer(j_compress_ptr codec) {
    write_buffer(codec, BUFFER_BYTES);
    return TRUE;
}

static void write_last_buffer(j_compress_ptr codec) {
    write_buffer(codec, BUFFER_BYTES - codec->dest->free_in_buffer);
}

static void configure(j_compress_ptr codec, const gesso_image_writer_desc *desc) {
    codec->image_width = (JDIMENSION)desc->width;
    codec->image_height = (JDIMENSION)desc->height;
    codec->input_components = GESSO_BAND_PIXEL_BYTES;
    codec->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, QUALITY, TRUE);
    /* Subsampled chroma smears the coloured edges that renderings are full of. */
    codec->comp_info[0].h_samp_factor = 1;
    codec->comp_info[0].v_samp_factor = 1;
    if (desc->dots_per_inch > 0) {
        codec->density_unit = DENSITY_PER_INCH;
        codec->X_density = (UINT16)lround(desc->dots_per_inch);
        codec->Y_density = codec->X_density;
    }
}

static bool start(const gesso_encoding *encoding, gesso_error *error) {
    jpeg_state *jpeg = encoding->state;
    jpeg->output = encoding->output;
    jpeg->row_over_white = gesso_allocate(encoding->desc.width, GESSO_BAND_PIXEL_BYTES, error);
    if (!jpeg->row_over_white) {
        return gesso_blame(error, encoding->desc.path);
    }
    jpeg->codec.err = gesso_jpeg_errors_start(&jpeg->errors, encoding->desc.path);
    jpeg->errors.error = error;
    if (setjmp(jpeg->errors.escape)) {
        return false;
    }
    jpeg_create_compress(&jpeg->codec);
    jpeg->destination = (struct jpeg_destination_mgr){.init_destination = reset_buffer,
                                                      .empty_output_buffer = write_full_buffer,
                                                      .term_destination = write_last_buffer};
    jpeg->codec.dest = &jpeg->destination;
    configure(&jpeg->codec, &encoding->desc);
    jpeg_start_compress(&jpeg->codec, TRUE);
    return true;
}

static void lay_over_white(uint8_t *restrict result, const uint8_t *restrict rgba, size_t width) {
    for (size_t i = 0; i < width * 4; i += 4) {
        for (size_t channel = 0; channel < 4; channel++) {
            uint16_t ink = (uint16_t)((255 - rgba[i + channel]) * rgba[i + 3] + 127);
            result[i + channel] = (uint8_t)(255 - ink / 255);
        }
    }
}

static void write_rows(jpeg_state *jpeg, const gesso_band *band, bool has_alpha) {
    for (size_t i = 0; i < band->row_count; i++) {
        JSAMPROW row = (JSAMPROW)gesso_band_row(band, i);
        if (has_alpha) {
            lay_over_white(jpeg->row_over_white, row, jpeg->codec.image_width);
            row = jpeg->row_over_white;
        }
        jpeg_write_scanlines(&jpeg->codec, &row, 1);
    }
    if (jpeg->codec.next_scanline == jpeg->codec.image_height) {
        jpeg_finish_compress(&jpeg->codec);
    }
}

static bool write_band(const gesso_encoding *encoding, const gesso_band *band, gesso_error *error) {
    jpeg_state *jpeg = encoding->state;
    jpeg->errors.error = error;
    if (setjmp(jpeg->errors.escape)) {
        return false;
    }
    write_rows(jpeg, band, encoding->desc.has_alpha);
    return true;
}

static void release(void *state) {
    jpeg_state *jpeg = state;
    jpeg_destroy_compress(&jpeg->codec);
    free(jpeg->row_over_white);
}

const gesso_encoder gesso_jpeg_encoder = {.longest_side = JPEG_MAX_DIMENSION,
                                          .state_bytes = sizeof(jpeg_state),
                                          .start = start,
                                          .write = write_band,
                                          .release = release};
