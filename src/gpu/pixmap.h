/* A view's tile in memory, for what is drawn without GL. */
#ifndef GESSO_GPU_PIXMAP_H
#define GESSO_GPU_PIXMAP_H

#include <gesso/base.h>

/* Premultiplied RGBA8, with red in the low byte and the bottom row first. While `is_blank`, the
 * pixels are unset and stand for `ground`: whoever sets them all clears the flag. */
typedef struct gesso_pixmap {
    uint32_t *pixels;
    int width, height;
    uint32_t ground;
    bool is_blank;
} gesso_pixmap;

uint32_t gesso_pixel_of(const float rgba[4]);

/* Puts the top row first, and blue in the low byte. */
void gesso_pixmap_turn_for_window(gesso_pixmap *pixmap);

/* Sets the pixels of a blank pixmap to its ground. Does nothing to any other. */
void gesso_pixmap_fill(gesso_pixmap *pixmap);

/* Porter and Duff's "over" for premultiplied pixels, rounded to nearest and clamped as GL's is. */
void gesso_blend_over(uint32_t *under, const uint32_t *over, size_t count);

#endif
