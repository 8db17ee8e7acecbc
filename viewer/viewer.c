/* The viewer's loop: events go to the files that deal with them. */
#include "viewer.h"

#include "state.h"

#include <math.h>
#include <stdlib.h>

/* For how long the picture must be still before surfaces are fitted to it. */
static const double RESTING_SECONDS = 0.3;

void viewer_note(const viewer *self, const char *text) {
    self->desc->notes.report(self->desc->notes.user, text);
}

void viewer_tell(viewer *self, viewer_news news, const char *text) {
    if (self->desc->tell) {
        self->desc->tell(self, news, text);
    }
}

void viewer_quit(viewer *self) {
    if (!self->desc->tell) {
        gesso_app_quit(self->app);
    }
}

static void set_timer(viewer *self) {
    double soonest = INFINITY;
    for (int i = 0; i < CHORE_COUNT; i++) {
        soonest = self->due[i] > 0 ? fmin(soonest, self->due[i]) : soonest;
    }
    gesso_app_set_timer(self->app, soonest - gesso_clock_seconds());
}

void viewer_schedule(viewer *self, chore task, double seconds_from_now) {
    self->due[task] = gesso_clock_seconds() + seconds_from_now;
    set_timer(self);
}

static bool is_due(viewer *self, chore task) {
    bool is = self->due[task] > 0 && self->due[task] <= gesso_clock_seconds();
    self->due[task] = is ? 0 : self->due[task];
    return is;
}

static void refine_surfaces(viewer *self) {
    gesso_view view = {self->app->camera, self->app->width, .height = self->app->height};
    gesso_error refusal;
    bool has_changed;
    if (!gesso_stage_refine(self->shown->stage, &view, &has_changed, &refusal)) {
        viewer_refuse(self, &refusal);
    } else if (has_changed) {
        self->is_just_refined = true;
        gesso_app_redraw(self->app);
    }
}

static bool do_chores(viewer *self, gesso_error *error) {
    if (is_due(self, CHORE_MESSAGE)) {
        viewer_caption(self, CAPTION_MESSAGE, NULL);
    }
    if (is_due(self, CHORE_HOVER)) {
        viewer_hover(self);
    }
    if (is_due(self, CHORE_PLAY) && self->visit.is_playing) {
        gesso_app_redraw(self->app);
    }
    if (is_due(self, CHORE_REFINE) && !self->visit.is_playing) {
        refine_surfaces(self);
    }
    bool ok = !is_due(self, CHORE_LOAD) || viewer_poll_load(self, error);
    set_timer(self);
    return ok;
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    viewer *self = user;
    if (!self->shown) {
        return true;
    }
    gesso_producer content = gesso_draw_list_producer(self->shown->parts->list);
    return viewer_draw_image(self, view, frame, error) &&
           content.prepare(content.user, view, frame, error);
}

/* With no window there is no time between frames in which to load. A page has read its files. */
static bool await_load(viewer *self, gesso_error *error) {
    bool ok = !self->desc->tell || !self->loading || viewer_poll_load(self, error);
    while (ok && self->app->is_headless && self->loading) {
        gesso_sleep(1e-3);
        ok = viewer_poll_load(self, error);
    }
    return ok;
}

/* Reading a model may fork, so the driver is made to load all that it needs before that starts. */
static bool start(gesso_app *app, gesso_error *error) {
    viewer *self = app->user;
    self->app = app;
    return gesso_draw_list_add_producer(app->list, (gesso_producer){prepare, self}, error) &&
           viewer_open_overlay(self, error) && (self->desc->tell || gesso_app_show(app, error)) &&
           viewer_load(self, self->desc->files, self->desc->file_count, self->desc->options,
                       LOAD_FIRST, error) &&
           await_load(self, error);
}

static bool frame(gesso_app *app, gesso_error *error) {
    viewer *self = app->user;
    if (!self->shown) {
        return true;
    }
    if (self->shows_speed) {
        char text[32];
        snprintf(text, sizeof text, "%.1f ms", app->draw_seconds * 1e3);
        gesso_label_set_text(self->captions[CAPTION_SPEED], text, NULL);
    }
    if (self->shown->parts->scene && !self->is_just_refined) {
        viewer_schedule(self, CHORE_REFINE, RESTING_SECONDS);
    }
    self->is_just_refined = false;
    viewer_glide(self);
    return viewer_advance(self, error);
}

static bool resize(gesso_app *app, gesso_error *error) {
    viewer *self = app->user;
    return viewer_lay_out_overlay(self, error) &&
           (!self->shown || self->visit.is_moved || viewer_go_home(self, error));
}

static bool event(gesso_app *app, const gesso_event *input_event, gesso_error *error) {
    viewer *self = app->user;
    if (input_event->type == GESSO_EVENT_TIMER) {
        return do_chores(self, error);
    }
    if (input_event->type == GESSO_EVENT_KEY_DOWN && input_event->key == GESSO_KEY_ESCAPE &&
        !self->is_typing && !input_event->is_repeat) {
        viewer_quit(self);
    }
    gesso_error refusal;
    if (!self->shown) {
        return true;
    }
    if (input_event->type == GESSO_EVENT_WAKE) {
        viewer_take_saves(self);
    } else if (input_event->type == GESSO_EVENT_DROP || input_event->type == GESSO_EVENT_DROP_END) {
        viewer_take_drop(self, input_event);
    } else if (!viewer_take_pointer(self, input_event, &refusal) ||
               !(self->is_typing ? viewer_take_typing : viewer_take_key)(self, input_event,
                                                                         &refusal)) {
        viewer_refuse(self, &refusal);
    }
    return await_load(self, error);
}

static void stop(gesso_app *app) {
    viewer *self = app->user;
    viewer_tell(self, VIEWER_STOPPING, "");
    gesso_watch_destroy(self->watch);
    viewer_release_inputs(self);
    viewer_close_overlay(self);
    gesso_program_destroy(self->image_program);
}

bool viewer_run(const viewer_desc *desc, gesso_error *error) {
    viewer self = {.desc = desc};
    gesso_app_desc window = {start,
                             frame,
                             .event = event,
                             .resize = resize,
                             .stop = stop,
                             .user = &self,
                             .background = gesso_options_get(desc->with_scenes, "background"),
                             .no_depth = true,
                             .keep_escape = true,
                             .refine = true,
                             .samples = 1,
                             .headless = desc->headless ? *desc->headless : (gesso_app_headless){0},
                             .advice = "use -o FILE.png to save a picture"};
    const char *size = gesso_options_get(desc->with_scenes, "size");
    if (size) {
        char *cross;
        window.width = (int)strtol(size, &cross, 10);
        window.height = (int)strtol(cross + 1, NULL, 10);
    }
    return gesso_app_run(&window, error) == GESSO_APP_OK;
}
