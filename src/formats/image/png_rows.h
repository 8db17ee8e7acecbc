/* Turning one stored row of a PNG file into pixels. */
#ifndef GESSO_FORMATS_IMAGE_PNG_ROWS_H
#define GESSO_FORMATS_IMAGE_PNG_ROWS_H

#include <gesso/base.h>

typedef struct gesso_png_layout {
    /* `depth` is the bits in one sample. */
    size_t channels, depth;
    /* With one channel of up to 8 bits, be it an index or grey: the RGBA of each value. */
    uint8_t palette[256][4];
    /* Otherwise there may be one transparent colour, here as a row would store it. */
    bool has_key;
    uint8_t key[6];
} gesso_png_layout;

/* Undoes `filter` in place. `above` is the row before, already undone. Returns false if there is no
 * such filter. */
bool gesso_png_unfilter(const gesso_png_layout *layout, uint8_t filter, uint8_t *restrict row,
                        const uint8_t *restrict above, size_t size);

/* Writes `width` RGBA8 pixels, `step_bytes` apart. May read one byte past the row. */
void gesso_png_expand(const gesso_png_layout *layout, const uint8_t *restrict row, size_t width,
                      uint8_t *restrict rgba, size_t step_bytes);

#endif
