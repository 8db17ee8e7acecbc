/* Changing the options of what is on show. */
#include "state.h"

#include <stdlib.h>

static const char IMAGE_SURROUND[] = "#303030";

/* Of the settled picture; 0 leaves the number to its size. */
static int samples_of(const showing *subject) {
    gesso_stage_kind kind = subject->parts->kind;
    const gesso_options *options = gesso_stage_options(subject->stage);
    bool is_chosen = gesso_options_get(options, "samples") || gesso_options_get(options, "best");
    return kind == GESSO_STAGE_IMAGE ? 1
           : is_chosen               ? subject->parts->picture.samples
                                     : kind == GESSO_STAGE_SHADER;
}

static void put_on_show(viewer *self, showing *subject) {
    const gesso_stage_parts *set = subject->parts;
    bool is_image = set->kind == GESSO_STAGE_IMAGE;
    self->shown = subject;
    const char *frame =
        viewer_get(self, "frame") ? viewer_get(self, "frame") : viewer_get(self, "first");
    size_t number = frame ? strtoul(frame, NULL, 10) : 0;
    self->visit.wanted_frame = number == subject->frame ? self->visit.wanted_frame : number;
    subject->frame = number;
    gesso_app_set_background(self->app, is_image ? IMAGE_SURROUND : set->picture.background, NULL);
    gesso_app_set_effects(self->app, is_image ? NULL : set->picture.effects);
    gesso_app_set_samples(self->app, samples_of(subject));
    gesso_app_set_no_depth(self->app, set->picture.no_depth);
    self->app->camera.aperture_degrees = set->camera.aperture_degrees;
    self->app->camera.focus_offset = set->camera.focus_offset;
    viewer_caption(self, CAPTION_ATOM, NULL);
    viewer_update_help(self);
}

bool viewer_prepare(viewer *self, showing *subject, bool rebuilds, gesso_error *error) {
    gesso_stage_parts *parts =
        (rebuilds ? gesso_stage_rebuild : gesso_stage_prepare)(subject->stage, error);
    if (!parts) {
        return false;
    }
    bool is_new = parts != subject->parts;
    subject->parts = parts;
    bool ok = !is_new || viewer_prepare_image(self, subject, error);
    /* The earlier parts of what is on show are gone by now. */
    if (ok || subject == self->shown) {
        self->visit.is_stepped &= !is_new;
        put_on_show(self, subject);
    }
    if (ok && is_new) {
        viewer_watch_files(self, subject);
    }
    return ok;
}

bool viewer_fit_size(const viewer *self, const showing *subject, gesso_options *options,
                     gesso_error *error) {
    char size[32];
    snprintf(size, sizeof size, "%dx%d", self->app->width, self->app->height);
    return gesso_options_set(options, "size",
                             gesso_stage_input_at(subject->stage, 0).image ? NULL : size, error);
}

bool viewer_apply(viewer *self, const gesso_options *options, gesso_error *error) {
    gesso_options *own = viewer_options(self);
    gesso_options *earlier = gesso_options_create(own, error);
    bool ok = earlier && gesso_options_assign(own, options, error) &&
              viewer_fit_size(self, self->shown, own, error) &&
              viewer_prepare(self, self->shown, false, error);
    if (!ok && earlier && gesso_options_assign(own, earlier, NULL)) {
        viewer_prepare(self, self->shown, false, NULL);
    }
    gesso_options_destroy(earlier);
    return ok;
}

bool viewer_set(viewer *self, const char *name, const char *value, gesso_error *error) {
    gesso_options *options = gesso_options_create(viewer_options(self), error);
    bool ok = options && gesso_options_set(options, name, value, error) &&
              viewer_apply(self, options, error);
    gesso_options_destroy(options);
    return ok;
}
