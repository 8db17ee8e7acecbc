/* Placing the glyphs of a string in lines. */
#include "base/memory.h"
#include "base/text.h"
#include "text/font.h"

#include <math.h>
#include <string.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    TAB_SPACES = 4,
    WIDEST_TAB_PIXELS = 1 << 16 /* wider than any label */
};

typedef struct pen {
    long x;
    size_t line_start, word_start; /* glyph numbers */
    gesso_glyph previous;
} pen;

/* Moves the glyphs from `first` on to a new line. */
static void break_line(gesso_layout *layout, pen *at, size_t first) {
    long shift = first < layout->count ? layout->glyphs[first].x : at->x;
    for (size_t i = first; i < layout->count; i++) {
        layout->glyphs[i].x -= shift;
        layout->glyphs[i].line++;
    }
    layout->lines++;
    *at = (pen){.x = at->x - shift, .line_start = first, .word_start = first};
}

static bool add_character(gesso_layout *layout, pen *at, uint32_t character,
                          const gesso_lettering_style *style, gesso_error *error) {
    gesso_glyph glyph;
    if (!gesso_font_find(style->font, character == '\t' ? ' ' : character, style->size, &glyph,
                         error) ||
        !gesso_reserve(&layout->glyphs, &layout->capacity, layout->count + 1, sizeof glyph,
                       error)) {
        return false;
    }
    if (character == ' ' || character == '\t') {
        long tab = style->tab_width >= 1
                       ? lroundf(fminf(style->tab_width, WIDEST_TAB_PIXELS) * GESSO_SUBPIXELS)
                       : GESSO_MAX(TAB_SPACES * glyph.advance, 1);
        at->x += character == ' ' ? glyph.advance : tab - at->x % tab;
        at->word_start = layout->count;
        at->previous = glyph;
        return true;
    }
    if (at->previous.face == glyph.face) {
        at->x += gesso_glyph_kerning(&at->previous, &glyph, style->size);
    }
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
    long shift = 0;
    for (size_t i = layout->count; i-- > 0;) {
        gesso_glyph *glyph = &layout->glyphs[i];
        if (i + 1 == layout->count || glyph[1].line != glyph->line) {
            long spare = layout->width - glyph->x - glyph->advance;
            shift = align == GESSO_ALIGN_RIGHT    ? spare
                    : align == GESSO_ALIGN_CENTER ? spare / 2
                                                  : 0;
        }
        glyph->x += shift;
    }
}

bool gesso_layout_make(gesso_layout *layout, const char *text, const gesso_lettering_style *style,
                       gesso_error *error) {
    gesso_line_metrics line = gesso_font_measure_line(style->font, style->size);
    layout->ascent = line.ascent;
    layout->line_height = GESSO_MAX(line.height, 1);
    layout->lines = 1;
    pen at = {0};
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = gesso_take_character(&text);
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
