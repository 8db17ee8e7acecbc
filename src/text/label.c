#include "text/label.h"

#include "base/memory.h"
#include "spatial/lens.h"
#include "text/lettering.h"

#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SIZE = 16,
    LARGEST_SIZE = 4096,
    LONGEST_TEXT_BYTES = 100000,
    /* Larger images are painted only where they meet the tile. A part of a picture keeps less than
     * a window does, since a poster's labels can add up to more than any memory. */
    MOST_KEPT_PIXELS = 1 << 22,
    MOST_KEPT_PART_PIXELS = 1 << 17,
    FARTHEST_PIXELS = 1 << 24 /* off every picture, and still an int when it is scaled */
};

struct gesso_label {
    gesso_context *context;
    gesso_font *own_font;
    char *text;
    gesso_lettering lettering;
    gesso_label_place place;
    gesso_overlay patch;    /* what was last painted, from the image's bottom left corner */
    gesso_texture *texture; /* all of the image, once it has been asked for */
};

static bool resolve_style(gesso_label *label, const gesso_label_style *given,
                          gesso_lettering_style *style, gesso_error *error) {
    *style = (gesso_lettering_style){.size = given->size == 0 ? DEFAULT_SIZE : given->size,
                                     .wrap_width = given->wrap_width,
                                     .tab_width = given->tab_width,
                                     .align = given->align};
    if (!(style->size >= 1 && style->size <= LARGEST_SIZE)) {
        return gesso_fail(error, "a label's size must be from 1 to %d pixels, not %g", LARGEST_SIZE,
                          (double)style->size);
    }
    if (!given->font && !label->own_font && !(label->own_font = gesso_font_create(NULL, error))) {
        return false;
    }
    style->font = given->font ? given->font : label->own_font;
    return gesso_color_parse(given->color ? given->color : "black", style->color, error) &&
           (!given->halo || gesso_color_parse(given->halo, style->halo, error)) &&
           (!given->backing || gesso_color_parse(given->backing, style->backing, error));
}

/* Changes the label only if all goes well. */
static bool lay_out(gesso_label *label, const char *text, const gesso_lettering_style *style,
                    gesso_error *error) {
    if (strlen(text) > LONGEST_TEXT_BYTES) {
        return gesso_fail(error, "a label holds at most %d bytes of text", LONGEST_TEXT_BYTES);
    }
    gesso_lettering lettering = {0};
    char *copy = gesso_copy_text(text, error);
    if (!copy || !gesso_lettering_make(&lettering, text, style, error)) {
        gesso_lettering_release(&lettering);
        free(copy);
        return false;
    }
    gesso_lettering_release(&label->lettering);
    gesso_texture_destroy(label->texture);
    free(label->text);
    label->lettering = lettering;
    label->texture = NULL;
    label->patch.rect = (gesso_rect){0};
    label->text = copy;
    return true;
}

gesso_label *gesso_label_create(gesso_context *context, const gesso_label_desc *desc,
                                gesso_error *error) {
    gesso_label *label = gesso_allocate(1, sizeof *label, error);
    if (!label) {
        return NULL;
    }
    *label = (gesso_label){.context = context, .place = desc->place};
    gesso_lettering_style style;
    if (!resolve_style(label, &desc->style, &style, error) ||
        !lay_out(label, desc->text ? desc->text : "", &style, error)) {
        gesso_label_destroy(label);
        return NULL;
    }
    return label;
}

void gesso_label_destroy(gesso_label *label) {
    if (label) {
        gesso_texture_destroy(label->texture);
        gesso_overlay_release(&label->patch);
        gesso_lettering_release(&label->lettering);
        gesso_font_destroy(label->own_font);
        free(label->text);
        free(label);
    }
}

bool gesso_label_set_text(gesso_label *label, const char *text, gesso_error *error) {
    text = text ? text : "";
    return strcmp(text, label->text) == 0 || lay_out(label, text, &label->lettering.style, error);
}

bool gesso_label_set_style(gesso_label *label, const gesso_label_style *style, gesso_error *error) {
    gesso_lettering_style resolved;
    return resolve_style(label, style, &resolved, error) &&
           lay_out(label, label->text, &resolved, error);
}

void gesso_label_set_place(gesso_label *label, const gesso_label_place *place) {
    label->place = *place;
}

static gesso_rect image_of(const gesso_label *label) {
    return (gesso_rect){0, 0, label->lettering.width, label->lettering.height};
}

static size_t area_of(gesso_rect rect) {
    return (size_t)rect.width * (size_t)rect.height;
}

static gesso_texture *make_texture(const gesso_label *label, gesso_error *error) {
    gesso_rect image = image_of(label);
    int largest = gesso_context_driver(label->context)->largest_size;
    if (GESSO_MAX(image.width, image.height) > largest) {
        gesso_fail(error, "a label of %dx%d pixels is past this driver's limit of %d", image.width,
                   image.height, largest);
        return NULL;
    }
    uint32_t *pixels = gesso_allocate(area_of(image), sizeof *pixels, error);
    gesso_texture_desc desc = {image.width, image.height, .pixels = pixels};
    gesso_texture *texture =
        pixels && gesso_lettering_paint(&label->lettering, image, pixels, error)
            ? gesso_texture_create(label->context, &desc, error)
            : NULL;
    free(pixels);
    return texture;
}

gesso_texture *gesso_label_make_texture(gesso_label *label, gesso_error *error) {
    if (!label->texture) {
        label->texture = make_texture(label, error);
    }
    return label->texture;
}

gesso_texture *gesso_label_texture(gesso_label *label) {
    return gesso_label_make_texture(label, NULL);
}

/* In the pixels of a picture of this size. False for a point behind the eye. */
bool gesso_project_point(const gesso_view *view, const double point[3], const int size[2],
                         double pixel[2]) {
    gesso_lens lens = gesso_lens_of(view);
    double from_eye[3];
    for (int i = 0; i < 3; i++) {
        from_eye[i] = point[i] - lens.eye[i];
    }
    double depth = -gesso_dot(from_eye, lens.axes[2]);
    double height = 2 * gesso_camera_half_height(&view->camera) * (lens.perspective ? depth : 1);
    for (int i = 0; i < 2; i++) {
        pixel[i] = size[i] / 2.0 + gesso_dot(from_eye, lens.axes[i]) / height * size[1];
    }
    return depth > 0;
}

gesso_rect gesso_label_rect(const gesso_label *label, const gesso_view *view) {
    const gesso_label_place *place = &label->place;
    int scale = GESSO_MAX(view->scale, 1);
    int picture[2] = {view->width / scale, view->height / scale};
    const gesso_lettering *image = &label->lettering;
    int box[2] = {image->width - 2 * image->margin, image->height - 2 * image->margin};
    double at[2] = {(double)place->origin[0] * picture[0], (double)place->origin[1] * picture[1]};
    bool is_shown = !place->follows_point || gesso_project_point(view, place->point, picture, at);
    for (int i = 0; i < 2; i++) {
        at[i] = floor(at[i] + place->offset[i] - (double)place->anchor[i] * box[i] + 0.5);
        is_shown &= fabs(at[i]) < FARTHEST_PIXELS;
    }
    return is_shown ? (gesso_rect){(int)at[0], (int)at[1], box[0], box[1]} : (gesso_rect){0};
}

/* Makes the patch hold what `window` shows of the image: all of it if `keeps_all`, and else no more
 * than that. `window` counts from the image's corner. */
static bool fill_patch(gesso_label *label, gesso_rect window, bool keeps_all, gesso_error *error) {
    gesso_overlay *patch = &label->patch;
    gesso_rect part = gesso_rect_intersection(window, image_of(label));
    if (gesso_rect_is_empty(part)) {
        if (!keeps_all) {
            gesso_overlay_release(patch);
        }
        return true;
    }
    part = keeps_all ? image_of(label) : part;
    if (memcmp(&part, &patch->rect, sizeof part) == 0) {
        return true;
    }
    bool ok = gesso_overlay_reset(patch, part, error) &&
              gesso_lettering_paint(&label->lettering, gesso_overlay_touch(patch, part),
                                    patch->pixels, error);
    if (!ok) {
        gesso_overlay_release(patch);
    }
    return ok;
}

bool gesso_label_add_to(gesso_label *label, gesso_rect box, gesso_overlay *overlay,
                        size_t *spare_pixels, gesso_error *error) {
    int x = box.x - label->lettering.margin;
    int y = box.y - label->lettering.margin;
    gesso_rect window = {overlay->rect.x - x, overlay->rect.y - y, overlay->rect.width,
                         overlay->rect.height};
    size_t area = area_of(image_of(label));
    bool keeps_all = area <= GESSO_MIN(*spare_pixels, MOST_KEPT_PART_PIXELS);
    *spare_pixels -= keeps_all ? area : 0;
    if (!gesso_rect_is_empty(box)) {
        if (!fill_patch(label, window, keeps_all, error)) {
            return false;
        }
        gesso_overlay_add(overlay, &label->patch, x, y);
    }
    if (!keeps_all) {
        gesso_overlay_release(&label->patch);
    }
    return true;
}

static bool is_kept_whole(const gesso_label *label, const gesso_view *view) {
    return area_of(image_of(label)) <=
           (view->stage == GESSO_VIEW_PART ? MOST_KEPT_PART_PIXELS : MOST_KEPT_PIXELS);
}

static bool draw(void *user, const gesso_view *view, gesso_target *target, gesso_error *error) {
    gesso_label *label = user;
    return !target ||
           (fill_patch(label, gesso_overlay_extent(view), is_kept_whole(label, view), error) &&
            gesso_overlay_draw(&label->patch, label->context, view, target, error));
}

static bool paint(void *user, const gesso_view *view, gesso_pixmap *pixmap, gesso_error *error) {
    gesso_label *label = user;
    if (!fill_patch(label, gesso_overlay_extent(view), is_kept_whole(label, view), error)) {
        return false;
    }
    gesso_overlay_paint(&label->patch, view, pixmap);
    return true;
}

/* The view with its tile counted from the image's corner. Work that holds this does not depend on
 * the label's place, so the label may be moved and added to a frame again. */
static gesso_view view_of_image(const gesso_label *label, gesso_rect box, const gesso_view *view) {
    gesso_view moved = *view;
    moved.tile = gesso_lens_of(view).tile;
    moved.tile.x -= (box.x - label->lettering.margin) * GESSO_MAX(view->scale, 1);
    moved.tile.y -= (box.y - label->lettering.margin) * GESSO_MAX(view->scale, 1);
    return moved;
}

bool gesso_label_draw(gesso_label *label, gesso_rect box, const gesso_view *view,
                      gesso_target *target, gesso_error *error) {
    gesso_view moved = view_of_image(label, box, view);
    return gesso_rect_is_empty(box) || draw(label, &moved, target, error);
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_rect box = gesso_label_rect(user, view);
    gesso_view moved = view_of_image(user, box, view);
    return view->stage == GESSO_VIEW_SURVEY || gesso_rect_is_empty(box) ||
           gesso_frame_add_work(frame, (gesso_work){draw, paint, user}, &moved, error);
}

gesso_producer gesso_label_producer(gesso_label *label) {
    return (gesso_producer){prepare, label};
}
