/* What each image file writer provides. An image is cut into strips of a fixed number of rows,
 * which are encoded on all cores and then written in order. */
#ifndef GESSO_FORMATS_IMAGE_ENCODER_H
#define GESSO_FORMATS_IMAGE_ENCODER_H

#include "os/output.h"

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

typedef struct gesso_strip {
    gesso_band band;
    /* The row above the band, which is zeros at the top of the image. */
    const uint8_t *above;
    bool is_last;
    /* The encoded strip. The encoder grows `bytes` with gesso_reserve(); it is used again. */
    uint8_t *bytes;
    size_t size, capacity;
    uint32_t checksum;
} gesso_strip;

/* One file being written. */
typedef struct gesso_encoding {
    gesso_image_writer_desc desc;
    gesso_output *output;
    size_t strip_rows;
    /* Of the strips written so far. */
    uint32_t checksum;
} gesso_encoding;

typedef struct gesso_encoder {
    const char *lacks; /* what it needs, in a build without that */
    bool is_depth;
    size_t longest_side;
    size_t (*strip_rows)(const gesso_encoding *encoding);
    /* Scratch memory for `encode`, which gets it uninitialised and aligned. May be NULL. */
    size_t (*workspace_bytes)(const gesso_encoding *encoding);
    /* Runs on any thread. Errors do not name the file. */
    bool (*encode)(const gesso_encoding *encoding, gesso_strip *strip, void *workspace,
                   gesso_error *error);
    /* The first strip also starts the file, and the last one ends it. */
    bool (*write)(gesso_encoding *encoding, gesso_strip *strip, gesso_error *error);
} gesso_encoder;

extern const gesso_encoder gesso_png_encoder;
extern const gesso_encoder gesso_jpeg_encoder;
extern const gesso_encoder gesso_pfm_encoder;

#endif
