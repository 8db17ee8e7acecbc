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

/* Premultiplied RGBA, top row first. The holder frees `rgba`. */
typedef struct gesso_lettering {
    uint8_t *rgba;
    int width, height;
    int margin; /* round the box, for the halo and for ink that overhangs */
} gesso_lettering;

bool gesso_lettering_make(gesso_lettering *result, const char *text,
                          const gesso_lettering_style *style, int largest_side, gesso_error *error);

#endif
