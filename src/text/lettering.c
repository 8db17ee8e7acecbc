/* Painting a laid-out string: its backing, its halo and its letters. */
#include "text/lettering.h"

#if GESSO_HAS_TEXT

#include "base/memory.h"
#include "text/font.h"

#include <freetype/ftglyph.h>
#include <freetype/ftoutln.h>
#include <freetype/ftstroke.h>
#include <math.h>
#include <stdlib.h>

/* As shares of the size. */
static const float HALO_WIDTH = 0.12F;
static const float BACKING_PADDING = 1 / 3.0F;

/* Until they are coloured, the pixels hold the coverage of letters and halo in these channels. */
enum {
    LETTER_CHANNEL,
    HALO_CHANNEL,
    CHANNELS = 4
};

typedef struct brush {
    const gesso_lettering *image;
    long left, baseline; /* of the glyph's origin, in pixels from the top left corner */
    int channel;
} brush;

static void paint_spans(int y, int count, const FT_Span *spans, void *user) {
    const brush *with = user;
    const gesso_lettering *image = with->image;
    long row = with->baseline - 1 - y;
    for (int i = 0; i < count && row >= 0 && row < image->height; i++) {
        long end = GESSO_MIN(with->left + spans[i].x + spans[i].len, image->width);
        for (long x = GESSO_MAX(with->left + spans[i].x, 0); x < end; x++) {
            uint8_t *held = &image->rgba[(row * image->width + x) * CHANNELS + with->channel];
            *held = (uint8_t)GESSO_MIN(*held + spans[i].coverage, UINT8_MAX);
        }
    }
}

static bool paint_outline(FT_Library library, FT_Outline *outline, brush with) {
    FT_Raster_Params raster = {.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT,
                               .gray_spans = paint_spans,
                               .user = &with};
    return FT_Outline_Render(library, outline, &raster) == 0;
}

static bool paint_halo(FT_GlyphSlot slot, FT_Pos width, brush with) {
    FT_Stroker stroker = NULL;
    FT_Glyph glyph = NULL;
    with.channel = HALO_CHANNEL;
    bool ok = FT_Stroker_New(slot->library, &stroker) == 0 && FT_Get_Glyph(slot, &glyph) == 0;
    if (ok) {
        FT_Stroker_Set(stroker, width, FT_STROKER_LINECAP_ROUND, FT_STROKER_LINEJOIN_ROUND, 0);
        ok = FT_Glyph_Stroke(&glyph, stroker, true) == 0 &&
             paint_outline(slot->library, &((FT_OutlineGlyph)glyph)->outline, with);
    }
    FT_Done_Glyph(glyph);
    FT_Stroker_Done(stroker);
    return ok;
}

static FT_Pos halo_width(const gesso_lettering_style *style) {
    return style->halo[3] > 0 ? lroundf(fmaxf(style->size * HALO_WIDTH, 1) * GESSO_SUBPIXELS) : 0;
}

static long baseline_of(const gesso_layout *layout, const gesso_glyph *glyph) {
    return layout->ascent + (long)glyph->line * layout->line_height;
}

static bool paint_glyphs(const gesso_lettering *image, const gesso_layout *layout, long inset,
                         const gesso_lettering_style *style, gesso_error *error) {
    FT_Pos halo = halo_width(style);
    for (size_t i = 0; i < layout->count; i++) {
        const gesso_glyph *glyph = &layout->glyphs[i];
        if (!gesso_glyph_load(glyph, style->size, error)) {
            return false;
        }
        FT_GlyphSlot slot = glyph->face->glyph;
        FT_Outline_Translate(&slot->outline, glyph->x % GESSO_SUBPIXELS, 0);
        brush with = {image, inset + glyph->x / GESSO_SUBPIXELS, inset + baseline_of(layout, glyph),
                      LETTER_CHANNEL};
        if (!paint_outline(slot->library, &slot->outline, with) ||
            (halo > 0 && slot->outline.n_points > 0 && !paint_halo(slot, halo, with))) {
            return gesso_fail(error, "FreeType cannot draw glyph %u", glyph->index);
        }
    }
    return true;
}

static void lay_over(float under[CHANNELS], const float color[CHANNELS], int coverage) {
    float alpha = color[3] * (float)coverage / UINT8_MAX;
    for (int i = 0; i < CHANNELS; i++) {
        under[i] += ((i == 3 ? 1 : color[i]) - under[i]) * alpha;
    }
}

static void color_pixels(const gesso_lettering *image, const gesso_lettering_style *style) {
    uint8_t *pixel = image->rgba;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, pixel += CHANNELS) {
            bool is_in_box = GESSO_MIN(x, y) >= image->margin &&
                             GESSO_MIN(image->width - x, image->height - y) > image->margin;
            float sum[CHANNELS] = {0};
            lay_over(sum, style->backing, is_in_box ? UINT8_MAX : 0);
            lay_over(sum, style->halo,
                     GESSO_MIN(pixel[HALO_CHANNEL] + pixel[LETTER_CHANNEL], UINT8_MAX));
            lay_over(sum, style->color, pixel[LETTER_CHANNEL]);
            for (int i = 0; i < CHANNELS; i++) {
                pixel[i] = (uint8_t)lrintf(sum[i] * UINT8_MAX);
            }
        }
    }
}

/* How far ink and halo reach past the lines, in pixels. */
static long overhang(const gesso_layout *layout, FT_Pos halo) {
    FT_Pos height = (FT_Pos)layout->lines * layout->line_height * GESSO_SUBPIXELS;
    FT_Pos reach = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const gesso_glyph *glyph = &layout->glyphs[i];
        FT_Pos baseline = baseline_of(layout, glyph) * GESSO_SUBPIXELS;
        FT_Pos across =
            GESSO_MAX(-glyph->x - glyph->ink.xMin, glyph->x + glyph->ink.xMax - layout->width);
        FT_Pos down = GESSO_MAX(glyph->ink.yMax - baseline, baseline - glyph->ink.yMin - height);
        reach = GESSO_MAX(reach, GESSO_MAX(across, down));
    }
    return (reach + halo + GESSO_SUBPIXELS - 1) / GESSO_SUBPIXELS;
}

static bool paint(gesso_lettering *result, const gesso_layout *layout,
                  const gesso_lettering_style *style, int largest_side, gesso_error *error) {
    bool is_backed = style->backing[3] > 0 && layout->count > 0;
    long padding = is_backed ? lroundf(style->size * BACKING_PADDING) : 0;
    /* One more, so that a filtered sprite has clear edges. */
    long margin = GESSO_MAX(overhang(layout, halo_width(style)) - padding, 0) + 1;
    long inset = margin + padding;
    long width = (layout->width + GESSO_SUBPIXELS - 1) / GESSO_SUBPIXELS + 2 * inset;
    long height = (layout->count ? (long)layout->lines * layout->line_height : 0) + 2 * inset;
    if (GESSO_MAX(width, height) > largest_side) {
        return gesso_fail(error, "a label of %ldx%ld pixels is past this driver's limit of %d",
                          width, height, largest_side);
    }
    *result = (gesso_lettering){gesso_allocate((size_t)(width * height), CHANNELS, error),
                                (int)width, (int)height, (int)margin};
    if (!result->rgba || !paint_glyphs(result, layout, inset, style, error)) {
        return false;
    }
    color_pixels(result, style);
    return true;
}

bool gesso_lettering_make(gesso_lettering *result, const char *text,
                          const gesso_lettering_style *style, int largest_side,
                          gesso_error *error) {
    gesso_layout layout = {0};
    bool ok = gesso_layout_make(&layout, text, style, error) &&
              paint(result, &layout, style, largest_side, error);
    free(layout.glyphs);
    return ok;
}

#endif
