/* Painting a laid-out string: its backing, its halo and its letters. */
#include "text/lettering.h"

#include "base/memory.h"
#include "text/font.h"

#include <gesso/capture.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* As shares of the size. */
static const float HALO_WIDTH = 0.12F;
static const float BACKING_PADDING = 1 / 3.0F;

enum {
    CHANNELS = GESSO_BRUSH_CHANNELS
};

gesso_ink gesso_brush_clip(const gesso_brush *brush, gesso_ink ink, long reach) {
    return (gesso_ink){
        GESSO_MAX((ink.left - reach) / GESSO_SUBPIXELS - 1, -brush->left),
        GESSO_MAX((ink.bottom - reach) / GESSO_SUBPIXELS - 1, brush->baseline - brush->height),
        GESSO_MIN((ink.right + reach) / GESSO_SUBPIXELS + 1, brush->width - brush->left),
        GESSO_MIN((ink.top + reach) / GESSO_SUBPIXELS + 1, brush->baseline)};
}

static long halo_width(const gesso_lettering_style *style) {
    return style->halo[3] > 0 ? lroundf(fmaxf(style->size * HALO_WIDTH, 1) * GESSO_SUBPIXELS) : 0;
}

static long baseline_of(const gesso_layout *layout, const gesso_glyph *glyph) {
    return layout->ascent + (long)glyph->line * layout->line_height;
}

/* `corner` has the origin of the first line's top left corner. */
static bool paint_glyphs(const gesso_layout *layout, const gesso_lettering_style *style,
                         gesso_brush corner, gesso_error *error) {
    long halo = halo_width(style);
    for (size_t i = 0; i < layout->count; i++) {
        const gesso_glyph *glyph = &layout->glyphs[i];
        gesso_brush with = corner;
        with.left += glyph->x / GESSO_SUBPIXELS;
        with.baseline += baseline_of(layout, glyph);
        if (!gesso_ink_is_empty(gesso_brush_clip(&with, glyph->ink, halo + 2L * GESSO_SUBPIXELS)) &&
            !gesso_glyph_paint(glyph, style->size, halo, with, error)) {
            return false;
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
    int letter = (uint8_t)(coverages >> CHAR_BIT * GESSO_LETTER_CHANNEL);
    int halo = (uint8_t)(coverages >> CHAR_BIT * GESSO_HALO_CHANNEL);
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
    gesso_brush corner = {(uint8_t *)pixels, part.width, part.height, lettering->inset - part.x,
                          lettering->inset - rows_above};
    if (!paint_glyphs(lettering->layout, &lettering->style, corner, error)) {
        return false;
    }
    color_pixels(lettering, part, pixels);
    return true;
}

/* How far ink and halo reach past the lines, in pixels. */
static long overhang(const gesso_layout *layout, long halo) {
    long height = (long)layout->lines * layout->line_height * GESSO_SUBPIXELS;
    long reach = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const gesso_glyph *glyph = &layout->glyphs[i];
        long baseline = baseline_of(layout, glyph) * GESSO_SUBPIXELS;
        long across =
            GESSO_MAX(-glyph->x - glyph->ink.left, glyph->x + glyph->ink.right - layout->width);
        long down = GESSO_MAX(glyph->ink.top - baseline, baseline - glyph->ink.bottom - height);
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
