/* Lengths here are in ems of the text, which is a fixed share of the picture. */
#include <gesso/annotations.h>

#include "base/fingerprint.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "spatial/lens.h"
#include "text/label.h"
#include "text/spread.h"

#include <gesso/color.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float EMS_IN_PICTURE = 42; /* across its shorter side */
static const float SMALLEST_EM_PIXELS = 9;
static const float BORDER = 1.2F;
static const float LINE = 1.3F;
static const float SWATCH = 0.9F;
static const float STOP_HEIGHT = 0.8F;
static const float CAPTION_SIZE = 1.25F, LEADER_WIDTH = 0.055F;
/* What the labels may keep of their images from one overlay to the next: 64 MB. */
static const size_t MOST_KEPT_PIXELS = 1 << 24;

typedef struct note {
    gesso_label *label;
    bool follows_point;
    double point[3];
    double pixel[2]; /* of the point, in the latest view */
    char color[32];  /* empty for the usual one */
    float size;      /* a factor, or 0 */
    uint64_t name;   /* the fingerprint of the text */
    float row;       /* of a legend's text: how far its middle is below the top */
    bool is_title;
    gesso_rect rect; /* of its box in the latest view; empty if it is left out */
} note;

typedef struct obstacle {
    double center[3];
    float radius;
    gesso_occupant occupant;
} obstacle;

/* Where a held label's middle lies from its point. */
typedef struct home {
    uint64_t name;
    float offset[2];
} home;

typedef struct swatch {
    float top, height;
    uint32_t colors[2]; /* at the bottom and at the top */
} swatch;

struct gesso_annotations {
    gesso_context *context;
    gesso_font *font;
    bool is_on_dark;
    float em, text_size;
    char color[32]; /* of labels; may be empty */
    obstacle *obstacles;
    size_t obstacle_count, obstacle_capacity;
    home *homes;
    size_t home_count, home_capacity;
    gesso_spread spread;
    gesso_camera camera; /* that the labels were last placed for */
    size_t crowded_count;
    note caption;
    note *notes;
    size_t note_count, note_capacity;
    swatch *swatches;
    size_t swatch_count, swatch_capacity;
    gesso_legend *legends; /* those shown, so that none is shown twice */
    size_t legend_count, legend_capacity;
    float next_row;
    gesso_label *scale_label;
    float scale_length;
    char unit[16];
    /* Where things lie in the latest view. */
    double bar_length;
    gesso_rect bar, scale_rect;
    float legend_corner[2]; /* left and top */
    /* All of them on the latest tile. It serves further samples and frames until one moves. */
    gesso_overlay overlay;
    bool is_stale;
    bool has_notes; /* in the overlay */
};

static gesso_label_style style_of(const gesso_annotations *annotations) {
    return (gesso_label_style){annotations->font, annotations->em,
                               annotations->is_on_dark ? "#f0f0f0" : "#202328",
                               .halo = annotations->is_on_dark ? "#000000d0" : "#ffffffe0"};
}

static bool restyle(const gesso_annotations *annotations, const note *text, gesso_error *error) {
    gesso_label_style style = style_of(annotations);
    style.size = fminf(fmaxf(style.size * (text->size > 0 ? text->size : 1), 1), 4096);
    style.color = text->color[0] ? text->color : style.color;
    return !text->label || gesso_label_set_style(text->label, &style, error);
}

static gesso_label *make_label(const gesso_annotations *annotations, const char *text,
                               gesso_error *error) {
    return gesso_label_create(annotations->context,
                              &(gesso_label_desc){text, .style = style_of(annotations)}, error);
}

gesso_annotations *gesso_annotations_create(gesso_context *context,
                                            const gesso_annotations_desc *desc,
                                            gesso_error *error) {
    gesso_annotations_desc given = desc ? *desc : (gesso_annotations_desc){0};
    float background[4] = {1, 1, 1, 1};
    gesso_annotations *annotations;
    if ((given.background && !gesso_color_parse(given.background, background, error)) ||
        !(annotations = gesso_allocate(1, sizeof *annotations, error))) {
        return NULL;
    }
    *annotations =
        (gesso_annotations){context, .em = SMALLEST_EM_PIXELS, .scale_length = given.scale_length,
                            .is_on_dark = background[3] > 0.5F &&
                                          background[0] + 2 * background[1] + background[2] < 1.8F};
    annotations->text_size = given.text_size > 0 ? given.text_size : 1;
    snprintf(annotations->color, sizeof annotations->color, "%s", given.color ? given.color : "");
    snprintf(annotations->unit, sizeof annotations->unit, "%s", given.unit ? given.unit : "");
    if (!(annotations->font = gesso_font_create(&(gesso_font_desc){.name = given.font}, error)) ||
        (given.scale_bar && !(annotations->scale_label = make_label(annotations, NULL, error)))) {
        gesso_annotations_destroy(annotations);
        return NULL;
    }
    return annotations;
}

void gesso_annotations_destroy(gesso_annotations *annotations) {
    if (!annotations) {
        return;
    }
    for (size_t i = 0; i < annotations->note_count; i++) {
        gesso_label_destroy(annotations->notes[i].label);
    }
    gesso_label_destroy(annotations->caption.label);
    gesso_label_destroy(annotations->scale_label);
    gesso_overlay_release(&annotations->overlay);
    gesso_font_destroy(annotations->font);
    free(annotations->obstacles);
    free(annotations->homes);
    free(annotations->spread.cells);
    free(annotations->notes);
    free(annotations->swatches);
    free(annotations->legends);
    free(annotations);
}

static bool add_note(gesso_annotations *annotations, const char *text, note added,
                     gesso_error *error) {
    if (!gesso_reserve(&annotations->notes, &annotations->note_capacity,
                       annotations->note_count + 1, sizeof added, error) ||
        !(added.label = make_label(annotations, text, error))) {
        return false;
    }
    if ((added.size > 0 || added.color[0]) && !restyle(annotations, &added, error)) {
        gesso_label_destroy(added.label);
        return false;
    }
    annotations->notes[annotations->note_count++] = added;
    annotations->is_stale = true;
    return true;
}

bool gesso_annotations_add(gesso_annotations *annotations, const gesso_annotation *label,
                           gesso_error *error) {
    note added = {
        .follows_point = true, .size = label->size, .name = gesso_fingerprint_text(0, label->text)};
    memcpy(added.point, label->point, sizeof added.point);
    snprintf(added.color, sizeof added.color, "%s",
             label->color ? label->color : annotations->color);
    return add_note(annotations, label->text, added, error);
}

bool gesso_annotations_add_label(gesso_annotations *annotations, const char *text,
                                 const double point[3], gesso_error *error) {
    return gesso_annotations_add(
        annotations, &(gesso_annotation){text, .point = {point[0], point[1], point[2]}}, error);
}

bool gesso_annotations_keep_clear(gesso_annotations *annotations, const double center[3],
                                  float radius, bool is_subject, gesso_error *error) {
    if (!gesso_reserve(&annotations->obstacles, &annotations->obstacle_capacity,
                       annotations->obstacle_count + 1, sizeof(obstacle), error)) {
        return false;
    }
    annotations->obstacles[annotations->obstacle_count++] =
        (obstacle){{center[0], center[1], center[2]},
                   radius,
                   is_subject ? GESSO_OCCUPANT_SUBJECT : GESSO_OCCUPANT_CLUTTER};
    annotations->is_stale = true;
    return true;
}

bool gesso_annotations_set_caption(gesso_annotations *annotations, const char *text,
                                   gesso_error *error) {
    note *caption = &annotations->caption;
    if (caption->label && caption->name == gesso_fingerprint_text(0, text)) {
        return true;
    }
    gesso_label_destroy(caption->label);
    *caption = (note){make_label(annotations, text, error), .size = CAPTION_SIZE,
                      .name = gesso_fingerprint_text(0, text)};
    annotations->is_stale = true;
    return caption->label && restyle(annotations, caption, error);
}

void gesso_annotations_clear_labels(gesso_annotations *annotations) {
    size_t kept = 0;
    for (size_t i = 0; i < annotations->note_count; i++) {
        if (annotations->notes[i].follows_point) {
            gesso_label_destroy(annotations->notes[i].label);
        } else {
            annotations->notes[kept++] = annotations->notes[i];
        }
    }
    annotations->note_count = kept;
    annotations->obstacle_count = 0;
    annotations->is_stale = true;
}

static bool add_row(gesso_annotations *annotations, const char *text, bool is_title, float height,
                    gesso_error *error) {
    float middle = annotations->next_row + LINE / 2;
    annotations->next_row += height;
    return !*text ||
           add_note(annotations, text, (note){.row = middle, .is_title = is_title}, error);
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
    for (size_t i = 0; i < annotations->legend_count; i++) {
        if (explains(&annotations->legends[i], legend, count)) {
            return true;
        }
    }
    if (!gesso_reserve(&annotations->legends, &annotations->legend_capacity,
                       annotations->legend_count + 1, sizeof *legend, error)) {
        return false;
    }
    annotations->legends[annotations->legend_count] = *legend;
    annotations->legends[annotations->legend_count++].count = count;
    annotations->is_stale = true;
    bool has_title = count > 0 && *legend->title;
    annotations->next_row += has_title && annotations->next_row > 0 ? LINE / 2 : 0;
    bool ok = gesso_reserve(&annotations->swatches, &annotations->swatch_capacity,
                            annotations->swatch_count + count, sizeof(swatch), error) &&
              (!has_title || add_row(annotations, legend->title, true, LINE * 1.1F, error));
    for (size_t i = 0; ok && i < count; i++) {
        const gesso_legend_entry *entry =
            &legend->entries[legend->is_continuous ? count - 1 - i : i];
        bool has_band = legend->is_continuous && i + 1 < count;
        swatch square = {
            annotations->next_row + (LINE - SWATCH) / 2, SWATCH, {entry->color, entry->color}};
        if (has_band || !legend->is_continuous) {
            annotations->swatches[annotations->swatch_count++] =
                has_band ? (swatch){annotations->next_row + LINE / 2,
                                    STOP_HEIGHT,
                                    {entry[-1].color, entry->color}}
                         : square;
        }
        ok = add_row(annotations, entry->text, false, has_band ? STOP_HEIGHT : LINE, error);
    }
    return ok && (!legend->is_cut_short || add_row(annotations, "…", false, LINE, error));
}

static void move_rect(gesso_annotations *annotations, gesso_rect *held, gesso_rect rect) {
    annotations->is_stale |= memcmp(held, &rect, sizeof rect) != 0;
    *held = rect;
}

static gesso_rect round_box(float left, float bottom, float right, float top) {
    int x = (int)lroundf(left);
    int y = (int)lroundf(bottom);
    return (gesso_rect){x, y, (int)lroundf(right) - x, (int)lroundf(top) - y};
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
    float border = roundf(BORDER * annotations->em);
    float right = border + (float)fmin(length / pixel, 1e9);
    float top = border + annotations->em / 5;
    gesso_label_place place = {.anchor = {0.5F, 0},
                               .offset = {(border + right) / 2, top + annotations->em / 6}};
    gesso_label_set_place(annotations->scale_label, &place);
    if (!gesso_label_set_text(annotations->scale_label, text, error)) {
        return false;
    }
    annotations->is_stale |= annotations->bar_length != length;
    annotations->bar_length = length;
    move_rect(annotations, &annotations->bar, round_box(border, border, right, top));
    move_rect(annotations, &annotations->scale_rect,
              gesso_label_rect(annotations->scale_label, view));
    return true;
}

/* Text shrinks where the legends would run off the bottom. */
static bool fit_text(gesso_annotations *annotations, float width, float height,
                     gesso_error *error) {
    float em =
        fmaxf(fminf(width, height) / EMS_IN_PICTURE, SMALLEST_EM_PIXELS) * annotations->text_size;
    em = fmaxf(fminf(em, height / (annotations->next_row + 2 * BORDER)), 1);
    bool ok = true;
    if (annotations->em != em) {
        annotations->em = em;
        annotations->is_stale = true;
        ok = restyle(annotations, &(note){.label = annotations->scale_label}, error) &&
             restyle(annotations, &annotations->caption, error);
        for (size_t i = 0; ok && i < annotations->note_count; i++) {
            ok = restyle(annotations, &annotations->notes[i], error);
        }
    }
    return ok;
}

/* From the legends' left edge to the picture's right, or 0. */
static float legend_width(const gesso_annotations *annotations, const gesso_view *view) {
    float width = 0;
    for (size_t i = 0; i < annotations->note_count; i++) {
        const note *text = &annotations->notes[i];
        if (!text->follows_point) {
            width = fmaxf(width, (BORDER + (text->is_title ? 0 : LINE)) * annotations->em +
                                     (float)gesso_label_rect(text->label, view).width);
        }
    }
    return width;
}

bool gesso_annotations_measure_legends(gesso_annotations *annotations, int width, int height,
                                       gesso_rect *corner, gesso_error *error) {
    bool ok = fit_text(annotations, (float)width, (float)height, error);
    float wide = legend_width(annotations, &(gesso_view){.width = width, .height = height});
    float tall = wide > 0 ? (BORDER + annotations->next_row) * annotations->em : 0;
    *corner = (gesso_rect){.width = GESSO_MIN((int)lroundf(wide), width),
                           .height = GESSO_MIN((int)lroundf(tall), height)};
    corner->x = width - corner->width;
    corner->y = height - corner->height;
    return ok;
}

static void mark_obstacles(gesso_annotations *annotations, const gesso_view *view,
                           const int size[2]) {
    gesso_lens lens = gesso_lens_of(view);
    for (size_t i = 0; i < annotations->obstacle_count; i++) {
        const obstacle *sphere = &annotations->obstacles[i];
        double rim[3], center[2], top[2];
        for (int axis = 0; axis < 3; axis++) {
            rim[axis] = sphere->center[axis] + lens.axes[1][axis] * sphere->radius;
        }
        if (gesso_project_point(view, sphere->center, size, center) &&
            gesso_project_point(view, rim, size, top)) {
            gesso_spread_mark_disc(&annotations->spread, center, top[1] - center[1],
                                   sphere->occupant);
        }
    }
}

/* Labels mostly come in the same order in every frame, so the search starts at the same place. */
static const float *home_of(const gesso_annotations *annotations, size_t place, uint64_t name) {
    for (size_t i = 0; i < annotations->home_count; i++) {
        const home *held = &annotations->homes[(place + i) % annotations->home_count];
        if (held->name == name) {
            return held->offset;
        }
    }
    return NULL;
}

/* Places the labels round all else that is written. */
static bool spread_labels(gesso_annotations *annotations, const gesso_view *view,
                          gesso_error *error) {
    int scale = GESSO_MAX(view->scale, 1), size[2] = {view->width / scale, view->height / scale};
    gesso_spread *spread = &annotations->spread;
    gesso_rect legends;
    if (!gesso_annotations_measure_legends(annotations, size[0], size[1], &legends, error) ||
        !gesso_spread_reset(spread, size[0], size[1], annotations->em, error)) {
        return false;
    }
    mark_obstacles(annotations, view, size);
    const gesso_rect written[] = {legends, annotations->bar, annotations->scale_rect,
                                  annotations->caption.rect};
    for (size_t i = 0; i < GESSO_COUNT(written); i++) {
        gesso_spread_mark_text(spread, written[i]);
    }
    annotations->crowded_count = 0;
    for (size_t i = 0, shown = 0; i < annotations->note_count; i++) {
        note *text = &annotations->notes[i];
        if (!text->follows_point) {
            continue;
        }
        const double *at = text->pixel;
        gesso_rect box = gesso_label_rect(text->label, view);
        bool is_seen = box.width > 0 && gesso_project_point(view, text->point, size, text->pixel) &&
                       at[0] >= 0 && at[1] >= 0 && at[0] <= size[0] && at[1] <= size[1];
        text->rect =
            is_seen ? gesso_spread_place(spread, at, box, home_of(annotations, shown, text->name))
                    : (gesso_rect){0};
        annotations->crowded_count += is_seen && text->rect.width == 0;
        shown += text->rect.width > 0;
    }
    return true;
}

static gesso_rect place_in_legend(const gesso_annotations *annotations, const note *text,
                                  const gesso_view *view) {
    float em = annotations->em;
    gesso_label_place place = {
        .anchor = {0, 0.5F},
        .offset = {annotations->legend_corner[0] + (text->is_title ? 0 : LINE * em),
                   annotations->legend_corner[1] - text->row * em}};
    gesso_label_set_place(text->label, &place);
    return gesso_label_rect(text->label, view);
}

static bool see_alike(const gesso_camera *a, const gesso_camera *b) {
    bool are_alike = a->fov_degrees == b->fov_degrees && a->ortho_height == b->ortho_height;
    for (int i = 0; i < 3; i++) {
        are_alike &= a->eye[i] == b->eye[i] && a->target[i] == b->target[i] && a->up[i] == b->up[i];
    }
    return are_alike;
}

static bool place_all(gesso_annotations *annotations, const gesso_view *view, gesso_error *error) {
    float width = (float)view->width / (float)GESSO_MAX(view->scale, 1);
    float height = (float)view->height / (float)GESSO_MAX(view->scale, 1);
    if (!fit_text(annotations, width, height, error)) {
        return false;
    }
    float left = width - legend_width(annotations, view);
    float top = height - BORDER * annotations->em;
    annotations->is_stale |=
        annotations->legend_corner[0] != left || annotations->legend_corner[1] != top;
    annotations->legend_corner[0] = left;
    annotations->legend_corner[1] = top;
    bool has_labels = false;
    for (size_t i = 0; i < annotations->note_count; i++) {
        note *text = &annotations->notes[i];
        has_labels |= text->follows_point;
        if (!text->follows_point) {
            move_rect(annotations, &text->rect, place_in_legend(annotations, text, view));
        }
    }
    if (annotations->caption.label) {
        gesso_label_set_place(
            annotations->caption.label,
            &(gesso_label_place){.anchor = {0, 1}, .offset = {BORDER * annotations->em, top}});
        move_rect(annotations, &annotations->caption.rect,
                  gesso_label_rect(annotations->caption.label, view));
    }
    if (annotations->scale_label && !place_scale_bar(annotations, view, width, error)) {
        return false;
    }
    annotations->is_stale |= has_labels && !see_alike(&annotations->camera, &view->camera);
    annotations->camera = view->camera;
    return !annotations->is_stale || !has_labels || spread_labels(annotations, view, error);
}

bool gesso_annotations_hold(gesso_annotations *annotations, const gesso_view *view,
                            gesso_error *error) {
    annotations->home_count = 0;
    annotations->is_stale = true;
    bool ok = place_all(annotations, view, error) &&
              gesso_reserve(&annotations->homes, &annotations->home_capacity,
                            annotations->note_count, sizeof(home), error);
    for (size_t i = 0; ok && i < annotations->note_count; i++) {
        const note *text = &annotations->notes[i];
        gesso_rect box = text->rect;
        if (text->follows_point && box.width > 0) {
            annotations->homes[annotations->home_count++] =
                (home){text->name,
                       {(float)(box.x + box.width / 2.0 - text->pixel[0]),
                        (float)(box.y + box.height / 2.0 - text->pixel[1])}};
        }
    }
    return ok;
}

gesso_rect gesso_annotations_label_rect(const gesso_annotations *annotations, size_t index) {
    for (size_t i = 0; i < annotations->note_count; i++) {
        if (annotations->notes[i].follows_point && index-- == 0) {
            return annotations->notes[i].rect;
        }
    }
    return (gesso_rect){0};
}

size_t gesso_annotations_count_crowded(const gesso_annotations *annotations) {
    return annotations->crowded_count;
}

/* An anti-aliased line with round ends, in one grey. Where lines cross, the stronger shows. */
static void draw_leader(gesso_annotations *annotations, const note *text) {
    float ends[2][2];
    if (!text->follows_point ||
        !gesso_find_leader(text->pixel, text->rect, annotations->em, ends)) {
        return;
    }
    float reach = fmaxf(LEADER_WIDTH * annotations->em, 0.8F) / 2 + 0.5F;
    float dx = ends[1][0] - ends[0][0], dy = ends[1][1] - ends[0][1];
    gesso_rect part = gesso_overlay_touch(
        &annotations->overlay,
        round_box(fminf(ends[0][0], ends[1][0]) - reach, fminf(ends[0][1], ends[1][1]) - reach,
                  fmaxf(ends[0][0], ends[1][0]) + reach, fmaxf(ends[0][1], ends[1][1]) + reach));
    uint32_t grey = annotations->is_on_dark ? 0xd0 : 0x48;
    for (int y = part.y; y < part.y + part.height; y++) {
        for (int x = part.x; x < part.x + part.width; x++) {
            float px = (float)x + 0.5F - ends[0][0], py = (float)y + 0.5F - ends[0][1];
            float along = fminf(fmaxf((px * dx + py * dy) / (dx * dx + dy * dy), 0), 1);
            float cover = fminf(fmaxf(reach - hypotf(px - along * dx, py - along * dy), 0), 1);
            uint32_t alpha = (uint32_t)lrintf(cover * UINT8_MAX),
                     *pixel = gesso_overlay_at(&annotations->overlay, x, y);
            *pixel = GESSO_MAX(*pixel, alpha << 24 | grey * alpha / UINT8_MAX * 0x010101);
        }
    }
}

static bool fill_overlay(gesso_annotations *annotations, const gesso_view *view,
                         gesso_error *error) {
    gesso_overlay *overlay = &annotations->overlay;
    size_t spare = MOST_KEPT_PIXELS;
    bool ok = gesso_overlay_reset(overlay, gesso_overlay_extent(view), error);
    for (size_t i = 0; ok && i < annotations->note_count; i++) {
        draw_leader(annotations, &annotations->notes[i]);
    }
    const note *caption = &annotations->caption;
    ok = ok && (!caption->label ||
                gesso_label_add_to(caption->label, caption->rect, overlay, &spare, error));
    for (size_t i = 0; ok && annotations->has_notes && i < annotations->note_count; i++) {
        const note *text = &annotations->notes[i];
        ok = gesso_label_add_to(text->label, text->rect, overlay, &spare, error);
    }
    float em = annotations->em;
    float left = annotations->legend_corner[0];
    float top = annotations->legend_corner[1];
    for (size_t i = 0; i < annotations->swatch_count; i++) {
        const swatch *box = &annotations->swatches[i];
        fill_box(overlay,
                 round_box(left, top - (box->top + box->height) * em, left + SWATCH * em,
                           top - box->top * em),
                 box->colors);
    }
    if (ok && annotations->scale_label) {
        uint32_t ink = annotations->is_on_dark ? 0xf0f0f0 : 0x202328;
        ok = gesso_label_add_to(annotations->scale_label, annotations->scale_rect, overlay, &spare,
                                error);
        fill_box(overlay, annotations->bar, (uint32_t[2]){ink, ink});
    }
    return ok;
}

static bool update_overlay(gesso_annotations *annotations, const gesso_view *view, bool has_notes,
                           gesso_error *error) {
    gesso_rect extent = gesso_overlay_extent(view);
    annotations->is_stale |= has_notes != annotations->has_notes ||
                             memcmp(&extent, &annotations->overlay.rect, sizeof extent) != 0;
    annotations->has_notes = has_notes;
    bool ok = place_all(annotations, view, error) &&
              (!annotations->is_stale || fill_overlay(annotations, view, error));
    annotations->is_stale = !ok;
    return ok;
}

/* In a window labels move with every frame, so each is drawn from a texture of its own, which
 * saves uploading the overlay. */
static bool draw(void *user, const gesso_view *view, gesso_target *target, gesso_error *error) {
    gesso_annotations *annotations = user;
    if (!target) {
        return true;
    }
    bool ok = update_overlay(annotations, view, view->stage != GESSO_VIEW_WHOLE, error) &&
              gesso_overlay_draw(&annotations->overlay, annotations->context, view, target, error);
    for (size_t i = 0; ok && !annotations->has_notes && i < annotations->note_count; i++) {
        const note *text = &annotations->notes[i];
        ok = gesso_label_draw(text->label, text->rect, view, target, error);
    }
    return ok;
}

static bool paint(void *user, const gesso_view *view, gesso_pixmap *pixmap, gesso_error *error) {
    gesso_annotations *annotations = user;
    if (!update_overlay(annotations, view, true, error)) {
        return false;
    }
    gesso_overlay_paint(&annotations->overlay, view, pixmap);
    return true;
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    return view->stage == GESSO_VIEW_SURVEY ||
           gesso_frame_add_work(frame, (gesso_work){draw, paint, user}, view, error);
}

gesso_producer gesso_annotations_producer(gesso_annotations *annotations) {
    return (gesso_producer){prepare, annotations};
}
