/* What each image file writer provides. */
#ifndef GESSO_FORMATS_IMAGE_ENCODER_H
#define GESSO_FORMATS_IMAGE_ENCODER_H

#include "base/output.h"

#include <gesso/image_writer.h>

enum {
    /* Of a row given to an encoder: RGBA, or one float. */
    GESSO_BAND_PIXEL_BYTES = 4
};

typedef struct gesso_band {
    const uint8_t *top;
    ptrdiff_t stride_bytes;
    /* The image row that `top` is. */
    size_t first_row;
    size_t row_count;
} gesso_band;

static inline const uint8_t *gesso_band_row(const gesso_band *band, size_t row) {
    return band->top + (ptrdiff_t)row * band->stride_bytes;
}

/* One file being written. `state` starts as `state_bytes` of zeros. */
typedef struct gesso_encoding {
    gesso_image_writer_desc desc;
    gesso_output *output;
    void *state;
} gesso_encoding;

/* Errors name the file. Nothing is written before the first band, so that a run that fails while
 * drawing sends nothing down a pipe. The band with the last row also ends the file. */
typedef struct gesso_encoder {
    bool is_depth;
    size_t longest_side;
    size_t state_bytes;
    bool (*start)(const gesso_encoding *encoding, gesso_error *error);
    bool (*write)(const gesso_encoding *encoding, const gesso_band *band, gesso_error *error);
    /* Frees what the state points to, even after a failed start. */
    void (*release)(void *state);
} gesso_encoder;

extern const gesso_encoder gesso_png_encoder;
extern const gesso_encoder gesso_jpeg_encoder;
extern const gesso_encoder gesso_pfm_encoder;

#endif
