/* From a string to pixels, with no GL. */
#ifndef GESSO_TEXT_LETTERING_H
#define GESSO_TEXT_LETTERING_H

#include <gesso/label.h>

/* A label's style with its defaults resolved. Colours have straight alpha. */
typedef struct gesso_lettering_style {
    gesso_font *font;
    float size, wrap_width, tab_width;
    gesso_align align;
    float color[4], halo[4], backing[4];
} gesso_lettering_style;

/* A string that is laid out and measured. Its image is painted only when, and where, it is asked
 * for. */
typedef struct gesso_lettering {
    struct gesso_layout *layout;
    gesso_lettering_style style;
    int width, height; /* of the image */
    int margin;        /* round the box, for the halo and for ink that overhangs */
    int inset;         /* from the image's edges to the lines */
} gesso_lettering;

/* Release the result even after a failure. */
bool gesso_lettering_make(gesso_lettering *result, const char *text,
                          const gesso_lettering_style *style, gesso_error *error);
void gesso_lettering_release(gesso_lettering *lettering);

/* Paints `part` of the image, which counts from its bottom left corner, on pixels that are clear:
 * premultiplied RGBA8, top row first. */
bool gesso_lettering_paint(const gesso_lettering *lettering, gesso_rect part, uint32_t *pixels,
                           gesso_error *error);

#endif
