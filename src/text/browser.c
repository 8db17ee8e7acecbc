/* In a browser, glyphs are the browser's own. */
#include "text/font.h"

#ifdef __EMSCRIPTEN__

#include "base/error.h"
#include "base/memory.h"
#include "os/browser.h"

#include <math.h>
#include <stdlib.h>

enum {
    ADVANCE,
    LEFT,
    BOTTOM,
    RIGHT,
    TOP,
    ASCENT,
    DESCENT,
    LENGTHS
};

/* A font is its name, a glyph's face is that too, and its index is its character. */
gesso_font *gesso_font_create(const gesso_font_desc *desc, gesso_error *error) {
    if (desc && desc->path) {
        gesso_fail_at(error, desc->path, 0, "in a browser a font has a name, and no file");
        return NULL;
    }
    return (gesso_font *)gesso_copy_text(desc && desc->name ? desc->name : "sans-serif", error);
}

void gesso_font_destroy(gesso_font *font) {
    free(font);
}

gesso_line_metrics gesso_font_measure_line(const gesso_font *font, float size) {
    double lengths[LENGTHS];
    gesso_browser_measure_text((const char *)font, size, 'x', 0, lengths);
    return (gesso_line_metrics){lround(lengths[ASCENT]),
                                lround(lengths[ASCENT] + lengths[DESCENT])};
}

static long in_subpixels(double pixels) {
    return lround(pixels * GESSO_SUBPIXELS);
}

bool gesso_font_find(gesso_font *font, uint32_t character, float size, gesso_glyph *glyph,
                     gesso_error *error) {
    (void)error;
    double lengths[LENGTHS];
    gesso_browser_measure_text((const char *)font, size, character, 0, lengths);
    *glyph = (gesso_glyph){font, character, .advance = in_subpixels(lengths[ADVANCE]),
                           .ink = {in_subpixels(lengths[LEFT]), in_subpixels(lengths[BOTTOM]),
                                   in_subpixels(lengths[RIGHT]), in_subpixels(lengths[TOP])}};
    return true;
}

long gesso_glyph_kerning(const gesso_glyph *left, const gesso_glyph *right, float size) {
    double lengths[LENGTHS];
    gesso_browser_measure_text(right->face, size, left->index, right->index, lengths);
    return in_subpixels(lengths[ADVANCE]) - left->advance - right->advance;
}

bool gesso_glyph_paint(const gesso_glyph *glyph, float size, long halo, gesso_brush brush,
                       gesso_error *error) {
    gesso_ink clip = gesso_brush_clip(&brush, glyph->ink, halo + GESSO_SUBPIXELS);
    if (gesso_ink_is_empty(clip)) {
        return true;
    }
    int width = (int)(clip.right - clip.left);
    int height = (int)(clip.top - clip.bottom);
    uint8_t *coverage = gesso_allocate((size_t)width, (size_t)height, error);
    double x = (double)(glyph->x % GESSO_SUBPIXELS) / GESSO_SUBPIXELS - (double)clip.left;
    long corner = (brush.baseline - clip.top) * brush.width + brush.left + clip.left;
    int last = halo > 0 ? GESSO_HALO_CHANNEL : GESSO_LETTER_CHANNEL;
    for (int channel = GESSO_LETTER_CHANNEL; coverage && channel <= last; channel++) {
        double reach = channel == GESSO_HALO_CHANNEL ? (double)halo / GESSO_SUBPIXELS : 0;
        gesso_browser_draw_glyph(glyph->face, size, glyph->index, reach, x, (double)clip.top, width,
                                 height, coverage);
        for (int i = 0; i < width * height; i++) {
            long pixel = corner + i / width * brush.width + i % width;
            uint8_t *held = brush.rgba + pixel * GESSO_BRUSH_CHANNELS + channel;
            *held = (uint8_t)GESSO_MIN(*held + coverage[i], UINT8_MAX);
        }
    }
    bool ok = coverage != NULL;
    free(coverage);
    return ok;
}

#endif
