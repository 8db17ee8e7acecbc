/* Glyphs, as FreeType or a browser gives them, and the layout of a string. */
#ifndef GESSO_TEXT_FONT_H
#define GESSO_TEXT_FONT_H

#include "text/lettering.h"

/* Lengths here are in 64ths of a pixel, as FreeType's are, unless they say otherwise. */
enum {
    GESSO_SUBPIXELS = 64
};

typedef struct gesso_ink {
    long left, bottom, right, top;
} gesso_ink;

typedef struct gesso_glyph {
    void *face;
    unsigned index;
    long x, advance;
    size_t line;
    gesso_ink ink; /* from its own origin, with y up */
} gesso_glyph;

/* Until they are coloured, pixels hold the coverage of letters and halo in these channels. */
enum {
    GESSO_LETTER_CHANNEL,
    GESSO_HALO_CHANNEL,
    GESSO_BRUSH_CHANNELS = 4
};

typedef struct gesso_brush {
    uint8_t *rgba;
    int width, height;
    long left, baseline; /* of the glyph's origin, in pixels from the top left corner */
} gesso_brush;

/* Both in whole pixels, so that every baseline is sharp. */
typedef struct gesso_line_metrics {
    long ascent, height;
} gesso_line_metrics;

gesso_line_metrics gesso_font_measure_line(const gesso_font *font, float size);

/* Fills in all but `x` and `line`. A character that no face has gets the "missing" glyph. */
bool gesso_font_find(gesso_font *font, uint32_t character, float size, gesso_glyph *glyph,
                     gesso_error *error);

/* For two glyphs of one face, of which `right` has just been found. */
long gesso_glyph_kerning(const gesso_glyph *left, const gesso_glyph *right, float size);

/* Adds the coverage of a glyph, moved by the part of its `x` that is less than a pixel, and that of
 * its outline widened by `halo` unless that is 0. */
bool gesso_glyph_paint(const gesso_glyph *glyph, float size, long halo, gesso_brush brush,
                       gesso_error *error);

/* The brush's pixels that lie within `reach` of the ink, or a few more; from the glyph's origin. */
gesso_ink gesso_brush_clip(const gesso_brush *brush, gesso_ink ink, long reach);

static inline bool gesso_ink_is_empty(gesso_ink ink) {
    return ink.left >= ink.right || ink.bottom >= ink.top;
}

/* Start from zeros, and free `glyphs`. */
typedef struct gesso_layout {
    gesso_glyph *glyphs;
    size_t count, capacity;
    size_t lines;
    long width;
    long ascent, line_height; /* in pixels */
} gesso_layout;

bool gesso_layout_make(gesso_layout *layout, const char *text, const gesso_lettering_style *style,
                       gesso_error *error);

#endif
