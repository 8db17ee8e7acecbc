/* One-channel Portable Float Map: a text header, then rows of floats, the bottom one first. */
#include "base/memory.h"
#include "formats/image/encoder.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_SIDE = 1000000,
    STRIP_PIXELS = 1 << 16
};

/* An output that cannot seek needs the last row first, so there the image is one strip. */
static size_t strip_rows(const gesso_encoding *encoding) {
    return gesso_output_can_seek(encoding->output)
               ? gesso_divide_up(STRIP_PIXELS, encoding->desc.width)
               : encoding->desc.height;
}

static bool reverse_rows(const gesso_encoding *encoding, gesso_strip *strip, void *workspace,
                         gesso_error *error) {
    (void)workspace;
    size_t row_bytes = encoding->desc.width * sizeof(float);
    strip->size = strip->band.row_count * row_bytes;
    if (!gesso_reserve(&strip->bytes, &strip->capacity, strip->size, 1, error)) {
        return false;
    }
    for (size_t row = 0; row < strip->band.row_count; row++) {
        memcpy(strip->bytes + strip->size - (row + 1) * row_bytes,
               gesso_band_row(&strip->band, row), row_bytes);
    }
    return true;
}

static bool write_strip(gesso_encoding *encoding, gesso_strip *strip, gesso_error *error) {
    const gesso_image_writer_desc *desc = &encoding->desc;
    gesso_output *output = encoding->output;
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    char header[64];
    snprintf(header, sizeof header, "Pf\n%zu %zu\n%s\n", desc->width, desc->height, scale);
    size_t rows_below = desc->height - strip->band.first_row - strip->band.row_count;
    size_t offset = strip->is_last ? 0 : strlen(header) + rows_below * desc->width * sizeof(float);
    return (!gesso_output_can_seek(output) || gesso_output_seek(output, offset, error)) &&
           (!strip->is_last || gesso_output_write(output, header, strlen(header), error)) &&
           gesso_output_write(output, strip->bytes, strip->size, error);
}

const gesso_encoder gesso_pfm_encoder = {.is_depth = true,
                                         .longest_side = LONGEST_SIDE,
                                         .strip_rows = strip_rows,
                                         .encode = reverse_rows,
                                         .write = write_strip};
