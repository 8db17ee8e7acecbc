/* The life of annotations, their text, and the overlay that shows them. */
#include "base/fingerprint.h"
#include "text/notes.h"

#include <gesso/color.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float EMS_IN_PICTURE = 42; /* across its shorter side */
static const float SMALLEST_EM_PIXELS = 9;
static const float CAPTION_SIZE = 1.25F;
/* What the labels may keep of their images from one overlay to the next: 64 MB. */
static const size_t MOST_KEPT_PIXELS = 1 << 24;

enum {
    COLOR_BYTES = sizeof "#rrggbbaa"
};

/* Each note in turn, in the order of drawing, and then NULL. Its label may be NULL. */
static gesso_note *note_at(gesso_annotations *annotations, size_t index) {
    if (index < annotations->callouts.count) {
        return &annotations->callouts.items[index].note;
    }
    index -= annotations->callouts.count;
    if (index < annotations->rows.count) {
        return &annotations->rows.items[index].note;
    }
    index -= annotations->rows.count;
    return index == 0 ? &annotations->caption : index == 1 ? &annotations->scale : NULL;
}

/* A colour that does not parse is left for the label to refuse. */
static const char *fade_color(const char *color, float fading, char faded[COLOR_BYTES]) {
    float rgba[4];
    if (fading == 0 || !gesso_color_parse(color, rgba, NULL)) {
        return color;
    }
    rgba[3] *= 1 - fading;
    faded[0] = '#';
    for (size_t i = 0; i < 4; i++) {
        snprintf(faded + 1 + 2 * i, 3, "%02x", (uint8_t)lrintf(rgba[i] * UINT8_MAX));
    }
    return faded;
}

static gesso_label_style style_of(const gesso_annotations *annotations, const gesso_note *note,
                                  char colors[2][COLOR_BYTES]) {
    const char *ink = annotations->is_on_dark ? "#f0f0f0" : "#202328";
    const char *halo = annotations->is_on_dark ? "#000000d0" : "#ffffffe0";
    return (gesso_label_style){
        annotations->font,
        fminf(fmaxf(annotations->em * (note->size > 0 ? note->size : 1), 1), 4096),
        fade_color(note->color[0] ? note->color : ink, note->fading, colors[0]),
        .halo = fade_color(halo, note->fading, colors[1])};
}

bool gesso_note_restyle(const gesso_annotations *annotations, const gesso_note *note,
                        gesso_error *error) {
    char colors[2][COLOR_BYTES];
    gesso_label_style style = style_of(annotations, note, colors);
    return !note->label || gesso_label_set_style(note->label, &style, error);
}

bool gesso_note_write(gesso_annotations *annotations, gesso_note *note, const char *text,
                      gesso_error *error) {
    char colors[2][COLOR_BYTES];
    gesso_label_desc desc = {text, .style = style_of(annotations, note, colors)};
    note->name = note->name ? note->name : gesso_fingerprint_text(0, text ? text : "");
    note->label = gesso_label_create(annotations->context, &desc, error);
    annotations->is_stale = true;
    return note->label != NULL;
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
    memcpy(annotations->background, background, sizeof background);
    annotations->text_size = given.text_size > 0 ? given.text_size : 1;
    snprintf(annotations->color, sizeof annotations->color, "%s", given.color ? given.color : "");
    snprintf(annotations->unit, sizeof annotations->unit, "%s", given.unit ? given.unit : "");
    if (!(annotations->font = gesso_font_create(&(gesso_font_desc){.name = given.font}, error)) ||
        (given.scale_bar && !gesso_note_write(annotations, &annotations->scale, NULL, error))) {
        gesso_annotations_destroy(annotations);
        return NULL;
    }
    return annotations;
}

void gesso_annotations_destroy(gesso_annotations *annotations) {
    if (!annotations) {
        return;
    }
    const gesso_note *note;
    for (size_t i = 0; (note = note_at(annotations, i)); i++) {
        gesso_label_destroy(note->label);
    }
    gesso_overlay_release(&annotations->overlay);
    gesso_font_destroy(annotations->font);
    free(annotations->callouts.items);
    free(annotations->obstacles.items);
    free(annotations->homes.items);
    free(annotations->spread.cells);
    free(annotations->legends.items);
    free(annotations->rows.items);
    free(annotations->swatches.items);
    free(annotations);
}

bool gesso_annotations_set_caption(gesso_annotations *annotations, const char *text,
                                   gesso_error *error) {
    gesso_note *caption = &annotations->caption;
    if (caption->label && caption->name == gesso_fingerprint_text(0, text ? text : "")) {
        return true;
    }
    gesso_label_destroy(caption->label);
    *caption = (gesso_note){.size = CAPTION_SIZE};
    return gesso_note_write(annotations, caption, text, error);
}

void gesso_move_rect(gesso_annotations *annotations, gesso_rect *held, gesso_rect rect) {
    annotations->is_stale |= memcmp(held, &rect, sizeof rect) != 0;
    *held = rect;
}

/* Text shrinks where the legends would run off the bottom. */
static bool fit_text(gesso_annotations *annotations, int width, int height, gesso_error *error) {
    float em = fmaxf((float)GESSO_MIN(width, height) / EMS_IN_PICTURE, SMALLEST_EM_PIXELS) *
               annotations->text_size;
    em = fmaxf(fminf(em, (float)height / (annotations->next_row + 2 * GESSO_NOTE_BORDER)), 1);
    bool ok = true;
    if (annotations->em != em) {
        annotations->em = em;
        annotations->is_stale = true;
        const gesso_note *note;
        for (size_t i = 0; ok && (note = note_at(annotations, i)); i++) {
            ok = gesso_note_restyle(annotations, note, error);
        }
    }
    return ok;
}

bool gesso_annotations_measure_legends(gesso_annotations *annotations, int width, int height,
                                       gesso_rect *corner, gesso_error *error) {
    bool ok = fit_text(annotations, width, height, error);
    *corner = gesso_legend_corner(annotations, width, height);
    return ok;
}

static bool see_alike(const gesso_camera *a, const gesso_camera *b) {
    bool are_alike = a->fov_degrees == b->fov_degrees && a->ortho_height == b->ortho_height;
    for (int i = 0; i < 3; i++) {
        are_alike &= a->eye[i] == b->eye[i] && a->target[i] == b->target[i] && a->up[i] == b->up[i];
    }
    return are_alike;
}

bool gesso_place_notes(gesso_annotations *annotations, const gesso_view *view, gesso_error *error) {
    int scale = GESSO_MAX(view->scale, 1), size[2] = {view->width / scale, view->height / scale};
    if (!fit_text(annotations, size[0], size[1], error) ||
        !gesso_place_legends(annotations, view, size, error)) {
        return false;
    }
    gesso_note *caption = &annotations->caption;
    if (caption->label) {
        float border = GESSO_NOTE_BORDER * annotations->em;
        gesso_label_set_place(
            caption->label,
            &(gesso_label_place){.anchor = {0, 1}, .offset = {border, (float)size[1] - border}});
        gesso_move_rect(annotations, &caption->rect, gesso_label_rect(caption->label, view));
    }
    bool has_labels = annotations->callouts.count > 0;
    annotations->is_stale |= has_labels && !see_alike(&annotations->camera, &view->camera);
    annotations->camera = view->camera;
    return !annotations->is_stale || !has_labels ||
           gesso_place_callouts(annotations, view, size, error);
}

static bool fill_overlay(gesso_annotations *annotations, const gesso_view *view,
                         gesso_error *error) {
    size_t spare = MOST_KEPT_PIXELS;
    bool ok = gesso_overlay_reset(&annotations->overlay, gesso_overlay_extent(view), error);
    if (ok) {
        gesso_paint_leaders(annotations);
        gesso_paint_legends(annotations);
    }
    const gesso_note *note;
    for (size_t i = 0; ok && annotations->has_notes && (note = note_at(annotations, i)); i++) {
        ok = !note->label ||
             gesso_label_add_to(note->label, note->rect, &annotations->overlay, &spare, error);
    }
    return ok;
}

static bool update_overlay(gesso_annotations *annotations, const gesso_view *view, bool has_notes,
                           gesso_error *error) {
    gesso_rect extent = gesso_overlay_extent(view);
    annotations->is_stale |= has_notes != annotations->has_notes ||
                             memcmp(&extent, &annotations->overlay.rect, sizeof extent) != 0;
    annotations->has_notes = has_notes;
    bool ok = gesso_place_notes(annotations, view, error) &&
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
    const gesso_note *note;
    for (size_t i = 0; ok && !annotations->has_notes && (note = note_at(annotations, i)); i++) {
        ok = !note->label || gesso_label_draw(note->label, note->rect, view, target, error);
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
