#include "base/memory.h"
#include "effects/paste.h"
#include "text/lettering.h"

#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SIZE = 16,
    LARGEST_SIZE = 4096,
    LONGEST_TEXT_BYTES = 100000,
    FARTHEST_PIXELS = 1 << 24 /* off every picture, and still an int when it is scaled */
};

struct gesso_label {
    gesso_context *context;
    gesso_font *own_font;
    char *text;
    gesso_lettering_style style;
    gesso_label_place place;
    gesso_program *program;
    gesso_texture *texture;
    int margin;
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
static bool redraw(gesso_label *label, const char *text, const gesso_lettering_style *style,
                   gesso_error *error) {
    if (strlen(text) > LONGEST_TEXT_BYTES) {
        return gesso_fail(error, "a label holds at most %d bytes of text", LONGEST_TEXT_BYTES);
    }
    gesso_lettering image = {0};
    gesso_texture *texture = NULL;
    char *copy = gesso_copy_text(text, error);
    if (copy && gesso_lettering_make(&image, text, style,
                                     gesso_context_driver(label->context)->largest_size, error)) {
        gesso_texture_desc texels = {image.width, image.height, .pixels = image.rgba};
        texture = gesso_texture_create(label->context, &texels, error);
    }
    free(image.rgba);
    if (!texture) {
        free(copy);
        return false;
    }
    gesso_texture_destroy(label->texture);
    free(label->text);
    label->texture = texture;
    label->text = copy;
    label->style = *style;
    label->margin = image.margin;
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
        !redraw(label, desc->text ? desc->text : "", &style, error)) {
        gesso_label_destroy(label);
        return NULL;
    }
    return label;
}

void gesso_label_destroy(gesso_label *label) {
    if (label) {
        gesso_texture_destroy(label->texture);
        gesso_font_destroy(label->own_font);
        free(label->text);
        free(label);
    }
}

bool gesso_label_set_text(gesso_label *label, const char *text, gesso_error *error) {
    text = text ? text : "";
    return strcmp(text, label->text) == 0 || redraw(label, text, &label->style, error);
}

bool gesso_label_set_style(gesso_label *label, const gesso_label_style *style, gesso_error *error) {
    gesso_lettering_style resolved;
    return resolve_style(label, style, &resolved, error) &&
           redraw(label, label->text, &resolved, error);
}

void gesso_label_set_place(gesso_label *label, const gesso_label_place *place) {
    label->place = *place;
}

gesso_texture *gesso_label_texture(gesso_label *label) {
    return label->texture;
}

/* In the pixels of a picture of this size. False for a point behind the eye. */
static bool project(const gesso_view *view, const double point[3], const int size[2],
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
    gesso_rect texels = gesso_texture_rect(label->texture);
    int box[2] = {texels.width - 2 * label->margin, texels.height - 2 * label->margin};
    double at[2] = {(double)place->origin[0] * picture[0], (double)place->origin[1] * picture[1]};
    bool is_shown = !place->follows_point || project(view, place->point, picture, at);
    for (int i = 0; i < 2; i++) {
        at[i] = floor(at[i] + place->offset[i] - (double)place->anchor[i] * box[i] + 0.5);
        is_shown &= fabs(at[i]) < FARTHEST_PIXELS;
    }
    return is_shown ? (gesso_rect){(int)at[0], (int)at[1], box[0], box[1]} : (gesso_rect){0};
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    gesso_label *label = user;
    gesso_rect box = gesso_label_rect(label, view);
    if (view->stage == GESSO_VIEW_SURVEY || gesso_rect_is_empty(box)) {
        return true;
    }
    if (!label->program && !(label->program = gesso_paste_program(label->context, error))) {
        return false;
    }
    gesso_pass pass;
    gesso_paste(&pass, label->program, label->texture, box.x - label->margin, box.y - label->margin,
                view);
    return gesso_frame_add(frame, &pass.call, error);
}

gesso_producer gesso_label_producer(gesso_label *label) {
    return (gesso_producer){prepare, label};
}
