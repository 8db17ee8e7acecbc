/* The insides of a font, and the layout of a string. Only for a build with text. */
#ifndef GESSO_TEXT_FONT_H
#define GESSO_TEXT_FONT_H

#include "text/lettering.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>

/* FreeType's lengths are in 64ths of a pixel. */
enum {
    GESSO_SUBPIXELS = 64
};

struct gesso_font {
    FT_Library library;
    FT_Face first;
    FcFontSet *candidates; /* best first */
    FT_Face *faces;        /* one for each candidate, opened when it is needed */
};

typedef struct gesso_glyph {
    FT_Face face;
    FT_UInt index;
    FT_Pos x, advance;
    size_t line;
    FT_BBox ink; /* from its own origin, with y up */
} gesso_glyph;

/* Start from zeros, and free `glyphs`. */
typedef struct gesso_layout {
    gesso_glyph *glyphs;
    size_t count, capacity;
    size_t lines;
    FT_Pos width;
    FT_Pos ascent, line_height; /* whole pixels, so that every baseline is sharp */
} gesso_layout;

/* The first face's "missing" glyph if no face has the character. */
gesso_glyph gesso_font_find(gesso_font *font, FcChar32 character);

/* Leaves the glyph's outline in its face's slot. */
bool gesso_glyph_load(const gesso_glyph *glyph, float size, gesso_error *error);

bool gesso_layout_make(gesso_layout *layout, const char *text, const gesso_lettering_style *style,
                       gesso_error *error);

#endif
