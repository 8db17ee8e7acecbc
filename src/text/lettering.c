/* Painting a laid-out string: its backing, its halo and its letters. */
#include "text/lettering.h"

#if GESSO_HAS_TEXT

#include "base/memory.h"
#include "text/font.h"

#include <freetype/ftglyph.h>
#include <freetype/ftoutln.h>
#include <freetype/ftstroke.h>
#include <gesso/capture.h>
#include <limits.h>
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
    uint8_t *rgba;
    int width, height;
    long left, baseline; /* of the glyph's origin, in pixels from the top left corner */
    int channel;
} brush;

static void paint_spans(int y, int count, const FT_Span *spans, void *user) {
    const brush *with = user;
    uint8_t *row = with->rgba + (with->baseline - 1 - y) * with->width * CHANNELS + with->channel;
    for (int i = 0; i < count; i++) {
        FT_Span span = spans[i];
        uint8_t *held = row + (with->left + span.x) * CHANNELS;
        for (int x = 0; x < span.len; x++, held += CHANNELS) {
            *held = (uint8_t)GESSO_MIN(*held + span.coverage, UINT8_MAX);
        }
    }
}

/* The pixels that are being painted, as seen from the glyph's origin with y up. */
static FT_BBox window_of(const brush *with) {
    return (FT_BBox){-with->left, with->baseline - with->height, with->width - with->left,
                     with->baseline};
}

/* The pixels within `reach` of a box in subpixels, or a few more, that lie in the window. */
static FT_BBox clip_box(FT_BBox box, FT_Pos reach, FT_BBox window) {
    return (FT_BBox){GESSO_MAX((box.xMin - reach) / GESSO_SUBPIXELS - 1, window.xMin),
                     GESSO_MAX((box.yMin - reach) / GESSO_SUBPIXELS - 1, window.yMin),
                     GESSO_MIN((box.xMax + reach) / GESSO_SUBPIXELS + 1, window.xMax),
                     GESSO_MIN((box.yMax + reach) / GESSO_SUBPIXELS + 1, window.yMax)};
}

static bool is_empty(FT_BBox box) {
    return box.xMin >= box.xMax || box.yMin >= box.yMax;
}

static bool paint_outline(FT_Library library, FT_Outline *outline, brush with) {
    FT_BBox bounds;
    FT_Outline_Get_CBox(outline, &bounds);
    FT_Raster_Params raster = {.flags =
                                   FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                               .gray_spans = paint_spans,
                               .user = &with,
                               .clip_box = clip_box(bounds, 0, window_of(&with))};
    return is_empty(raster.clip_box) || FT_Outline_Render(library, outline, &raster) == 0;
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

/* `corner` has the origin of the first line's top left corner. */
static bool paint_glyphs(const gesso_layout *layout, const gesso_lettering_style *style,
                         brush corner, gesso_error *error) {
    FT_Pos halo = halo_width(style);
    for (size_t i = 0; i < layout->count; i++) {
        const gesso_glyph *glyph = &layout->glyphs[i];
        brush with = corner;
        with.left += glyph->x / GESSO_SUBPIXELS;
        with.baseline += baseline_of(layout, glyph);
        if (is_empty(clip_box(glyph->ink, halo + 2L * GESSO_SUBPIXELS, window_of(&with)))) {
            continue;
        }
        if (!gesso_glyph_load(glyph, style->size, error)) {
            return false;
        }
        FT_GlyphSlot slot = glyph->face->glyph;
        FT_Outline_Translate(&slot->outline, glyph->x % GESSO_SUBPIXELS, 0);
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

static uint32_t color_of(uint32_t coverages, bool is_in_box, const gesso_lettering_style *style) {
    int letter = (uint8_t)(coverages >> CHAR_BIT * LETTER_CHANNEL);
    int halo = (uint8_t)(coverages >> CHAR_BIT * HALO_CHANNEL);
    float sum[CHANNELS] = {0};
    lay_over(sum, style->backing, is_in_box ? UINT8_MAX : 0);
    lay_over(sum, style->halo, GESSO_MIN(halo + letter, UINT8_MAX));
    lay_over(sum, style->color, letter);
    uint32_t color = 0;
    for (int i = 0; i < CHANNELS; i++) {
        color |= (uint32_t)lrintf(sum[i] * UINT8_MAX) << CHAR_BIT * i;
    }
    return color;
}

/* Most pixels are like their neighbour, so a colour is worked out once for each run of them. */
static void color_span(uint32_t *pixel, const uint32_t *end, bool is_in_box,
                       const gesso_lettering_style *style) {
    while (pixel < end) {
        uint32_t coverages = *pixel;
        uint32_t color = color_of(coverages, is_in_box, style);
        while (pixel < end && *pixel == coverages) {
            *pixel++ = color;
        }
    }
}

static void color_pixels(const gesso_lettering *image, gesso_rect part, uint32_t *row) {
    int left = GESSO_MIN(GESSO_MAX(image->margin - part.x, 0), part.width);
    int right = GESSO_MIN(GESSO_MAX(image->width - image->margin - part.x, left), part.width);
    for (int y = part.y + part.height - 1; y >= part.y; y--, row += part.width) {
        bool is_in_box = y >= image->margin && y < image->height - image->margin;
        color_span(row, row + left, false, &image->style);
        color_span(row + left, row + right, is_in_box, &image->style);
        color_span(row + right, row + part.width, false, &image->style);
    }
}

bool gesso_lettering_paint(const gesso_lettering *lettering, gesso_rect part, uint32_t *pixels,
                           gesso_error *error) {
    int rows_above = lettering->height - part.y - part.height;
    brush corner = {(uint8_t *)pixels,
                    part.width,
                    part.height,
                    lettering->inset - part.x,
                    lettering->inset - rows_above,
                    LETTER_CHANNEL};
    if (!paint_glyphs(lettering->layout, &lettering->style, corner, error)) {
        return false;
    }
    color_pixels(lettering, part, pixels);
    return true;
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

static bool measure(gesso_lettering *result, gesso_error *error) {
    const gesso_layout *layout = result->layout;
    const gesso_lettering_style *style = &result->style;
    bool is_backed = style->backing[3] > 0 && layout->count > 0;
    long padding = is_backed ? lroundf(style->size * BACKING_PADDING) : 0;
    /* One more, so that a filtered sprite has clear edges. */
    long margin = GESSO_MAX(overhang(layout, halo_width(style)) - padding, 0) + 1;
    long inset = margin + padding;
    long width = (layout->width + GESSO_SUBPIXELS - 1) / GESSO_SUBPIXELS + 2 * inset;
    long height = (layout->count ? (long)layout->lines * layout->line_height : 0) + 2 * inset;
    if (GESSO_MAX(width, height) > GESSO_LARGEST_PICTURE_SIDE) {
        return gesso_fail(error, "a label of %ldx%ld pixels is past the limit of %d a side", width,
                          height, GESSO_LARGEST_PICTURE_SIDE);
    }
    *result =
        (gesso_lettering){result->layout, *style, (int)width, (int)height, (int)margin, (int)inset};
    return true;
}

bool gesso_lettering_make(gesso_lettering *result, const char *text,
                          const gesso_lettering_style *style, gesso_error *error) {
    *result = (gesso_lettering){gesso_allocate(1, sizeof(gesso_layout), error), .style = *style};
    return result->layout && gesso_layout_make(result->layout, text, style, error) &&
           measure(result, error);
}

void gesso_lettering_release(gesso_lettering *lettering) {
    if (lettering->layout) {
        free(lettering->layout->glyphs);
    }
    free(lettering->layout);
    *lettering = (gesso_lettering){0};
}

#endif
