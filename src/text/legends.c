/* Legends, down the right-hand side, and the scale bar. */
#include "base/numbers.h"
#include "spatial/lens.h"
#include "text/notes.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const float LINE = 1.3F;
static const float SWATCH = 0.9F;
static const float STOP_HEIGHT = 0.8F;
/* A panel of the background's colour keeps the legends readable over a close-up. */
static const float PANEL_MARGIN = 0.5F, PANEL_OPACITY = 0.88F;

static bool add_row(gesso_annotations *annotations, const char *text, bool is_title, float height,
                    gesso_error *error) {
    gesso_legend_row row = {.middle = annotations->next_row + LINE / 2, .is_title = is_title};
    annotations->next_row += height;
    if (!*text) {
        return true;
    }
    if (!GESSO_RESERVE(annotations->rows, annotations->rows.count + 1, error) ||
        !gesso_note_write(annotations, &row.note, text, error)) {
        return false;
    }
    annotations->rows.items[annotations->rows.count++] = row;
    return true;
}

static bool explains(const gesso_legend *shown, const gesso_legend *legend, size_t count) {
    size_t found = 0;
    for (const gesso_legend_entry *a = legend->entries; a < legend->entries + count; a++) {
        for (const gesso_legend_entry *b = shown->entries; b < shown->entries + shown->count; b++) {
            found += a->color == b->color && strcmp(a->text, b->text) == 0;
        }
    }
    return found >= count && strcmp(shown->title, legend->title) == 0;
}

bool gesso_annotations_add_legend(gesso_annotations *annotations, const gesso_legend *legend,
                                  gesso_error *error) {
    size_t count = GESSO_MIN(legend->count, (size_t)GESSO_MOST_LEGEND_ENTRIES);
    for (size_t i = 0; i < annotations->legends.count; i++) {
        if (explains(&annotations->legends.items[i], legend, count)) {
            return true;
        }
    }
    if (!GESSO_RESERVE(annotations->legends, annotations->legends.count + 1, error)) {
        return false;
    }
    annotations->legends.items[annotations->legends.count] = *legend;
    annotations->legends.items[annotations->legends.count++].count = count;
    annotations->is_stale = true;
    bool has_title = count > 0 && *legend->title;
    annotations->next_row += has_title && annotations->next_row > 0 ? LINE / 2 : 0;
    bool ok = GESSO_RESERVE(annotations->swatches, annotations->swatches.count + count, error) &&
              (!has_title || add_row(annotations, legend->title, true, LINE * 1.1F, error));
    for (size_t i = 0; ok && i < count; i++) {
        const gesso_legend_entry *entry =
            &legend->entries[legend->is_continuous ? count - 1 - i : i];
        bool has_band = legend->is_continuous && i + 1 < count;
        gesso_swatch square = {
            annotations->next_row + (LINE - SWATCH) / 2, SWATCH, {entry->color, entry->color}};
        if (has_band || !legend->is_continuous) {
            annotations->swatches.items[annotations->swatches.count++] =
                has_band ? (gesso_swatch){annotations->next_row + LINE / 2,
                                          STOP_HEIGHT,
                                          {entry[-1].color, entry->color}}
                         : square;
        }
        ok = add_row(annotations, entry->text, false, has_band ? STOP_HEIGHT : LINE, error);
    }
    return ok && (!legend->is_cut_short || add_row(annotations, "…", false, LINE, error));
}

/* Opaque, with a colour that runs from the first 0xRRGGBB at the bottom to the second. */
static void fill_box(gesso_overlay *overlay, gesso_rect box, const uint32_t colors[2]) {
    gesso_rect part = gesso_overlay_touch(overlay, box);
    for (int y = part.y; y < part.y + part.height; y++) {
        float share = ((float)(y - box.y) + 0.5F) / (float)box.height;
        uint32_t color = UINT8_MAX;
        for (int shift = 0; shift < 3 * CHAR_BIT; shift += CHAR_BIT) {
            float bottom = (uint8_t)(colors[0] >> shift);
            float top = (uint8_t)(colors[1] >> shift);
            color = color << CHAR_BIT | (uint32_t)lrintf(bottom + (top - bottom) * share);
        }
        uint32_t *row = gesso_overlay_at(overlay, part.x, y);
        for (int x = 0; x < part.width; x++) {
            row[x] = color;
        }
    }
}

/* 1, 2 or 5 times a power of ten, and no more than `length`. */
static double round_length(double length) {
    double power = pow(10, floor(log10(length)));
    return power * (length >= 5 * power ? 5 : length >= 2 * power ? 2 : 1);
}

static bool place_scale_bar(gesso_annotations *annotations, const gesso_view *view, float width,
                            gesso_error *error) {
    gesso_lens lens = gesso_lens_of(view);
    double pixel =
        lens.step * (lens.perspective ? lens.target_distance : 1) * GESSO_MAX(view->scale, 1);
    double length =
        annotations->scale_length > 0 ? annotations->scale_length : round_length(pixel * width / 6);
    char number[32];
    char text[64];
    gesso_format_real(number, sizeof number, length);
    snprintf(text, sizeof text, "%s %s", number, annotations->unit);
    float border = roundf(GESSO_NOTE_BORDER * annotations->em);
    float right = border + (float)fmin(length / pixel, 1e9);
    float top = border + annotations->em / 5;
    gesso_label_place place = {.anchor = {0.5F, 0},
                               .offset = {(border + right) / 2, top + annotations->em / 6}};
    gesso_label_set_place(annotations->scale.label, &place);
    if (!gesso_label_set_text(annotations->scale.label, text, error)) {
        return false;
    }
    annotations->is_stale |= annotations->bar_length != length;
    annotations->bar_length = length;
    gesso_move_rect(annotations, &annotations->bar, gesso_round_box(border, border, right, top));
    gesso_move_rect(annotations, &annotations->scale.rect,
                    gesso_label_rect(annotations->scale.label, view));
    return true;
}

/* From the legends' left edge to the picture's right, or 0. */
static float legend_width(const gesso_annotations *annotations, const gesso_view *view) {
    float width = 0;
    for (size_t i = 0; i < annotations->rows.count; i++) {
        const gesso_legend_row *row = &annotations->rows.items[i];
        width = fmaxf(width, (GESSO_NOTE_BORDER + (row->is_title ? 0 : LINE)) * annotations->em +
                                 (float)gesso_label_rect(row->note.label, view).width);
    }
    return width;
}

gesso_rect gesso_legend_corner(const gesso_annotations *annotations, int width, int height) {
    float wide = legend_width(annotations, &(gesso_view){.width = width, .height = height});
    float tall = wide > 0 ? (GESSO_NOTE_BORDER + annotations->next_row) * annotations->em : 0;
    gesso_rect corner = {.width = GESSO_MIN((int)lroundf(wide), width),
                         .height = GESSO_MIN((int)lroundf(tall), height)};
    corner.x = width - corner.width;
    corner.y = height - corner.height;
    return corner;
}

bool gesso_place_legends(gesso_annotations *annotations, const gesso_view *view, const int size[2],
                         gesso_error *error) {
    float em = annotations->em;
    float left = annotations->legend_corner[0] = (float)size[0] - legend_width(annotations, view);
    float top = annotations->legend_corner[1] = (float)size[1] - GESSO_NOTE_BORDER * em;
    gesso_move_rect(annotations, &annotations->legend_rect,
                    gesso_legend_corner(annotations, size[0], size[1]));
    for (size_t i = 0; i < annotations->rows.count; i++) {
        gesso_legend_row *row = &annotations->rows.items[i];
        gesso_label_place place = {
            .anchor = {0, 0.5F},
            .offset = {left + (row->is_title ? 0 : LINE * em), top - row->middle * em}};
        gesso_label_set_place(row->note.label, &place);
        gesso_move_rect(annotations, &row->note.rect, gesso_label_rect(row->note.label, view));
    }
    return !annotations->scale.label || place_scale_bar(annotations, view, (float)size[0], error);
}

static void paint_panel(gesso_annotations *annotations) {
    gesso_rect corner = annotations->legend_rect;
    float margin = PANEL_MARGIN * annotations->em;
    float inset = GESSO_NOTE_BORDER * annotations->em - margin;
    gesso_rect part = gesso_overlay_touch(
        &annotations->overlay, gesso_round_box((float)corner.x - margin, (float)corner.y - margin,
                                               (float)(corner.x + corner.width) - inset,
                                               (float)(corner.y + corner.height) - inset));
    float alpha = roundf(PANEL_OPACITY * UINT8_MAX);
    uint32_t color = 0;
    for (int channel = 4; channel-- > 0;) {
        color = color << CHAR_BIT | (uint32_t)lrintf(annotations->background[channel] * alpha);
    }
    for (int y = part.y; y < part.y + part.height; y++) {
        uint32_t *row = gesso_overlay_at(&annotations->overlay, part.x, y);
        for (int x = 0; x < part.width; x++) {
            row[x] = color;
        }
    }
}

void gesso_paint_legends(gesso_annotations *annotations) {
    if (annotations->rows.count > 0 && annotations->background[3] == 1) {
        paint_panel(annotations);
    }
    float em = annotations->em;
    float left = annotations->legend_corner[0];
    float top = annotations->legend_corner[1];
    for (size_t i = 0; i < annotations->swatches.count; i++) {
        const gesso_swatch *box = &annotations->swatches.items[i];
        fill_box(&annotations->overlay,
                 gesso_round_box(left, top - (box->top + box->height) * em, left + SWATCH * em,
                                 top - box->top * em),
                 box->colors);
    }
    if (annotations->scale.label) {
        uint32_t ink = annotations->is_on_dark ? 0xf0f0f0 : 0x202328;
        fill_box(&annotations->overlay, annotations->bar, (uint32_t[2]){ink, ink});
    }
}
