/* Placing the glyphs of a string in lines. */
#include "text/lettering.h"

#if GESSO_HAS_TEXT

#include "base/memory.h"
#include "text/font.h"

#include <freetype/ftoutln.h>
#include <math.h>
#include <string.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    BYTE_ORDER_MARK = 0xfeff,
    TAB_SPACES = 4,
    WIDEST_TAB_PIXELS = 1 << 16, /* wider than any label */
    LINEAR_PER_SUBPIXEL = 1024   /* unhinted advances are in 65536ths of a pixel */
};

typedef struct pen {
    FT_Pos x;
    size_t line_start, word_start; /* glyph numbers */
    gesso_glyph previous;
} pen;

static FT_Pos kerning(const gesso_glyph *left, const gesso_glyph *right) {
    FT_Vector shift = {0};
    if (left->face == right->face) {
        FT_Get_Kerning(right->face, left->index, right->index, FT_KERNING_UNFITTED, &shift);
    }
    return shift.x;
}

/* Moves the glyphs from `first` on to a new line. */
static void break_line(gesso_layout *layout, pen *at, size_t first) {
    FT_Pos shift = first < layout->count ? layout->glyphs[first].x : at->x;
    for (size_t i = first; i < layout->count; i++) {
        layout->glyphs[i].x -= shift;
        layout->glyphs[i].line++;
    }
    layout->lines++;
    *at = (pen){.x = at->x - shift, .line_start = first, .word_start = first};
}

static bool add_character(gesso_layout *layout, pen *at, FcChar32 character,
                          const gesso_lettering_style *style, gesso_error *error) {
    gesso_glyph glyph = gesso_font_find(style->font, character == '\t' ? ' ' : character);
    if (!gesso_glyph_load(&glyph, style->size, error) ||
        !gesso_reserve(&layout->glyphs, &layout->capacity, layout->count + 1, sizeof glyph,
                       error)) {
        return false;
    }
    glyph.advance = glyph.face->glyph->linearHoriAdvance / LINEAR_PER_SUBPIXEL;
    if (character == ' ' || character == '\t') {
        FT_Pos tab = style->tab_width >= 1
                         ? lroundf(fminf(style->tab_width, WIDEST_TAB_PIXELS) * GESSO_SUBPIXELS)
                         : GESSO_MAX(TAB_SPACES * glyph.advance, 1);
        at->x += character == ' ' ? glyph.advance : tab - at->x % tab;
        at->word_start = layout->count;
        at->previous = glyph;
        return true;
    }
    FT_Outline_Get_CBox(&glyph.face->glyph->outline, &glyph.ink);
    at->x += kerning(&at->previous, &glyph);
    while (style->wrap_width > 0 && layout->count > at->line_start && glyph.advance > 0 &&
           (float)(at->x + glyph.advance) > style->wrap_width * GESSO_SUBPIXELS) {
        break_line(layout, at, at->word_start > at->line_start ? at->word_start : layout->count);
    }
    glyph.x = at->x;
    glyph.line = layout->lines - 1;
    at->x += glyph.advance;
    at->previous = layout->glyphs[layout->count++] = glyph;
    return true;
}

static void align_lines(gesso_layout *layout, gesso_align align) {
    for (size_t i = 0; i < layout->count; i++) {
        layout->width = GESSO_MAX(layout->width, layout->glyphs[i].x + layout->glyphs[i].advance);
    }
    FT_Pos shift = 0;
    for (size_t i = layout->count; i-- > 0;) {
        gesso_glyph *glyph = &layout->glyphs[i];
        if (i + 1 == layout->count || glyph[1].line != glyph->line) {
            FT_Pos spare = layout->width - glyph->x - glyph->advance;
            shift = align == GESSO_ALIGN_RIGHT    ? spare
                    : align == GESSO_ALIGN_CENTER ? spare / 2
                                                  : 0;
        }
        glyph->x += shift;
    }
}

bool gesso_layout_make(gesso_layout *layout, const char *text, const gesso_lettering_style *style,
                       gesso_error *error) {
    FT_Face face = style->font->first;
    float pixels_per_unit = style->size / (float)face->units_per_EM;
    layout->ascent = lroundf((float)face->ascender * pixels_per_unit);
    layout->line_height = GESSO_MAX(lroundf((float)face->height * pixels_per_unit), 1);
    layout->lines = 1;
    pen at = {0};
    for (const char *end = text + strlen(text); text < end;) {
        FcChar32 character;
        int length = FcUtf8ToUcs4((const FcChar8 *)text, &character, (int)(end - text));
        character = length > 0 ? character : REPLACEMENT_CHARACTER;
        text += GESSO_MAX(length, 1);
        bool is_shown = (character >= ' ' || character == '\t') && character != BYTE_ORDER_MARK;
        bool ends_line = character == '\n' || (character == '\r' && *text != '\n');
        if (ends_line && text < end) {
            break_line(layout, &at, layout->count);
        } else if (is_shown && !add_character(layout, &at, character, style, error)) {
            return false;
        }
    }
    align_lines(layout, style->align);
    return true;
}

#endif
