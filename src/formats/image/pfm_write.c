/* One-channel Portable Float Map: a text header, then rows of floats, the bottom one first. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/image/encoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SIDE = 1 << 20,
    PIECE_BYTES = 1 << 18
};

typedef struct pfm_state {
    char header[64];
    size_t header_bytes;
    /* Rows are gathered into pieces, each written at its place in the file. An output that cannot
     * seek needs the last row first, so there the one piece is the whole image. */
    size_t piece_rows;
    uint8_t *piece;
} pfm_state;

static bool start(const gesso_encoding *encoding, gesso_error *error) {
    pfm_state *pfm = encoding->state;
    const gesso_image_writer_desc *desc = &encoding->desc;
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    pfm->header_bytes = (size_t)snprintf(pfm->header, sizeof pfm->header, "Pf\n%zu %zu\n%s\n",
                                         desc->width, desc->height, scale);
    size_t row_bytes = desc->width * sizeof(float);
    pfm->piece_rows = gesso_output_can_seek(encoding->output)
                          ? gesso_divide_up(PIECE_BYTES, row_bytes)
                          : desc->height;
    pfm->piece = gesso_allocate(pfm->piece_rows, row_bytes, error);
    return pfm->piece || gesso_blame(error, desc->path);
}

/* `stored_row` counts from the bottom, and is the first row of the piece. */
static bool write_piece(const gesso_encoding *encoding, size_t stored_row, gesso_error *error) {
    const pfm_state *pfm = encoding->state;
    gesso_output *output = encoding->output;
    size_t row_bytes = encoding->desc.width * sizeof(float);
    size_t row_count = GESSO_MIN(pfm->piece_rows, encoding->desc.height - stored_row);
    size_t offset = stored_row == 0 ? 0 : pfm->header_bytes + stored_row * row_bytes;
    return (!gesso_output_can_seek(output) || gesso_output_seek(output, offset, error)) &&
           (stored_row > 0 || gesso_output_write(output, pfm->header, pfm->header_bytes, error)) &&
           gesso_output_write(output, pfm->piece, row_count * row_bytes, error);
}

static bool write_band(const gesso_encoding *encoding, const gesso_band *band, gesso_error *error) {
    const pfm_state *pfm = encoding->state;
    size_t row_bytes = encoding->desc.width * sizeof(float);
    for (size_t row = 0; row < band->row_count; row++) {
        size_t stored_row = encoding->desc.height - 1 - (band->first_row + row);
        size_t piece_row = stored_row % pfm->piece_rows;
        memcpy(pfm->piece + piece_row * row_bytes, gesso_band_row(band, row), row_bytes);
        if (piece_row == 0 && !write_piece(encoding, stored_row, error)) {
            return false;
        }
    }
    return true;
}

static void release(void *state) {
    pfm_state *pfm = state;
    free(pfm->piece);
}

const gesso_encoder gesso_pfm_encoder = {.is_depth = true,
                                         .longest_side = LONGEST_SIDE,
                                         .state_bytes = sizeof(pfm_state),
                                         .start = start,
                                         .write = write_band,
                                         .release = release};
