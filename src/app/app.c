/* An app from start to end, and the loop of one that has a window. */
#include "app/loop.h"
#include "base/memory.h"
#include "capture/plan.h"
#include "gpu/internal.h"
#include "os/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720
};

/* Longer than the gaps between the events of a drag or a spinning wheel. */
static const double STILLNESS_SECONDS = 0.15;

double gesso_loop_now(const gesso_loop *loop) {
    return loop->window ? gesso_clock_seconds() - loop->epoch
                        : (double)loop->app.frame / loop->desc.headless.frames_per_second;
}

static bool wants_frame(const gesso_loop *loop) {
    return loop->wants_overlay || gesso_loop_list_is_stale(loop);
}

/* Infinite if there is nothing to refine. */
static double seconds_until_still(const gesso_loop *loop) {
    return loop->is_rough && !gesso_loop_list_is_stale(loop)
               ? loop->disturbed_at + STILLNESS_SECONDS - gesso_loop_now(loop)
               : INFINITY;
}

static bool is_shown(const gesso_loop *loop) {
    return !loop->is_quitting && !gesso_window_state_of(loop->window).is_hidden;
}

static bool run_window(gesso_loop *loop, gesso_error *error) {
    bool ok = true;
    while (ok && !loop->is_quitting) {
        double wait_seconds = wants_frame(loop) ? 0 : seconds_until_still(loop);
        gesso_window_yield(loop->window, fmin(wait_seconds, loop->timer_at - gesso_loop_now(loop)));
        ok = gesso_loop_take_events(loop, is_shown(loop) ? wait_seconds : INFINITY, error);
        if (ok && is_shown(loop) && wants_frame(loop)) {
            ok = gesso_loop_draw_frame(loop, error);
            loop->app.frame++;
        }
        if (ok && is_shown(loop) && seconds_until_still(loop) <= 0) {
            ok = gesso_loop_refine(loop, error);
        }
    }
    return ok;
}

static bool resolve(gesso_loop *loop, gesso_error *error) {
    gesso_app_desc *desc = &loop->desc;
    desc->width = desc->width ? desc->width : DEFAULT_WIDTH;
    desc->height = desc->height ? desc->height : DEFAULT_HEIGHT;
    desc->on_demand |= desc->refine;
    if (!desc->start) {
        return gesso_fail(error, "an app needs a start callback");
    }
    gesso_plan plan;
    gesso_capture_desc picture = {
        .width = desc->width, .height = desc->height, .samples = desc->samples};
    return gesso_plan_make(&plan, &picture, error) &&
           gesso_app_set_background(&loop->app, desc->background, error) &&
           gesso_loop_resolve_headless(loop, error);
}

static gesso_app_status open_context(gesso_loop *loop, gesso_error *error) {
    const gesso_app_desc *desc = &loop->desc;
    gesso_app *app = &loop->app;
    gesso_window_state state = {desc->width, desc->height, .pixel_ratio = 1};
    app->is_headless = desc->headless.frames > 0;
    if (app->is_headless) {
        app->context = gesso_context_create(NULL, error);
    } else {
        gesso_window_desc window = {desc->title ? desc->title : "Gesso",
                                    desc->width,
                                    desc->height,
                                    .depth = !desc->no_depth && !desc->on_demand,
                                    .vsync = !desc->no_vsync,
                                    .has_gamepads = !desc->on_demand};
        gesso_app_status status = gesso_window_open(&loop->window, &window, error);
        if (status == GESSO_APP_NO_DISPLAY && error) {
            gesso_fail(error, "%s; %s", error->message,
                       desc->advice ? desc->advice
                                    : "set GESSO_APP_OUTPUT=FILE.png to save a picture");
        }
        if (status != GESSO_APP_OK) {
            return status;
        }
        state = gesso_window_state_of(loop->window);
        loop->epoch = gesso_clock_seconds();
        app->context = gesso_context_adopt(gesso_window_make_current, loop->window, error);
    }
    app->width = state.width;
    app->height = state.height;
    app->pixel_ratio = state.pixel_ratio;
    return app->context ? GESSO_APP_OK : GESSO_APP_FAILED;
}

static void before_call(void *user, gesso_draw_call *call, const gesso_view *view) {
    gesso_loop *loop = user;
    loop->desc.before_call(&loop->app, call, view);
}

static bool run_program(gesso_loop *loop, gesso_error *error) {
    const gesso_app_desc *desc = &loop->desc;
    gesso_app *app = &loop->app;
    if (!(app->list = gesso_draw_list_create(app->context, error)) ||
        !(app->overlay = gesso_draw_list_create(app->context, error))) {
        return false;
    }
    gesso_draw_hook hook = {desc->before_call ? before_call : NULL, loop};
    gesso_draw_list_set_hook(app->list, hook);
    gesso_draw_list_set_hook(app->overlay, hook);
    gesso_fail(error, "a callback failed, and gave no reason");
    bool ok = desc->start(app, error) && (!desc->resize || desc->resize(app, error)) &&
              (loop->window ? run_window(loop, error) : gesso_loop_run_headless(loop, error));
    if (desc->stop) {
        desc->stop(app);
    }
    return ok;
}

gesso_app_status gesso_app_run(const gesso_app_desc *desc, gesso_error *error) {
    /* Callbacks can count on an error to fill in. */
    gesso_error ignored;
    error = error ? error : &ignored;
    gesso_loop loop = {.app = {.camera = desc->camera, .user = desc->user, .input.zoom = 1},
                       .desc = *desc,
                       .clear = {.color = true, .depth = true, .stencil = true},
                       .timer_at = INFINITY};
    gesso_app_status status = resolve(&loop, error) ? open_context(&loop, error) : GESSO_APP_FAILED;
    if (status == GESSO_APP_OK && !run_program(&loop, error)) {
        status = GESSO_APP_FAILED;
    }
    gesso_refiner_release(&loop.refiner);
    gesso_draw_list_destroy(loop.app.list);
    gesso_draw_list_destroy(loop.app.overlay);
    gesso_draw_list_destroy(loop.finish);
    gesso_planes_release(&loop.painted);
    gesso_target_destroy(loop.plain);
    gesso_target_destroy(loop.canvas);
    gesso_target_destroy(loop.screen);
    gesso_context_destroy(loop.app.context);
    gesso_window_close(loop.window);
    free(loop.background);
    return status;
}

void gesso_app_quit(gesso_app *app) {
    ((gesso_loop *)app)->is_quitting = true;
}

void gesso_app_redraw(gesso_app *app) {
    ((gesso_loop *)app)->wants_list = true;
}

void gesso_app_redraw_overlay(gesso_app *app) {
    ((gesso_loop *)app)->wants_overlay = true;
}

void gesso_app_set_title(gesso_app *app, const char *title) {
    if (!app->is_headless) {
        gesso_window_set_title(((gesso_loop *)app)->window, title);
    }
}

static void renew_picture(gesso_loop *loop) {
    loop->refiner.size = (gesso_rect){0};
    loop->wants_list = true;
}

bool gesso_app_set_background(gesso_app *app, const char *color, gesso_error *error) {
    gesso_loop *loop = (gesso_loop *)app;
    gesso_capture_desc picture = gesso_capture_defaults(&(gesso_capture_desc){.background = color});
    gesso_plan plan;
    char *copy;
    if (!gesso_plan_make(&plan, &picture, error) ||
        !(copy = gesso_copy_text(picture.background, error))) {
        return false;
    }
    free(loop->background);
    loop->background = copy;
    memcpy(loop->clear.rgba, plan.background, sizeof plan.background);
    renew_picture(loop);
    return true;
}

void gesso_app_set_effects(gesso_app *app, gesso_effects *effects) {
    gesso_loop *loop = (gesso_loop *)app;
    loop->effects = effects;
    renew_picture(loop);
}

void gesso_app_set_no_depth(gesso_app *app, bool no_depth) {
    gesso_loop *loop = (gesso_loop *)app;
    loop->desc.no_depth = no_depth;
    renew_picture(loop);
}

void gesso_app_set_samples(gesso_app *app, int samples) {
    gesso_loop *loop = (gesso_loop *)app;
    loop->desc.samples = samples;
    renew_picture(loop);
}
