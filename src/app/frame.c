/* Drawing and showing one frame. */
#include "app/loop.h"
#include "gpu/internal.h"
#include "os/clock.h"

#include <math.h>
#include <string.h>

static const double LONGEST_STEP_SECONDS = 0.25;

gesso_view gesso_app_view(const gesso_app *app) {
    return (gesso_view){app->camera, .width = app->width, .height = app->height};
}

bool gesso_loop_list_is_stale(const gesso_loop *loop) {
    size_t unpadded_bytes = offsetof(gesso_camera, focus_offset) + sizeof(float);
    return loop->wants_list || !loop->desc.on_demand ||
           memcmp((const char *)&loop->drawn_camera, (const char *)&loop->app.camera,
                  unpadded_bytes) != 0;
}

static bool fit_targets(gesso_loop *loop, gesso_error *error) {
    const gesso_app *app = &loop->app;
    gesso_target_desc desc = {app->width, app->height, .stencil = !loop->desc.no_depth};
    if (loop->desc.on_demand) {
        if (!gesso_target_renew(&loop->canvas, app->context, &desc, error)) {
            return false;
        }
        desc.stencil = false;
    }
    gesso_rect held = gesso_target_rect(loop->screen);
    if (loop->screen && held.width == app->width && held.height == app->height) {
        return true;
    }
    gesso_target_destroy(loop->screen);
    loop->screen = loop->window ? gesso_target_wrap(app->context, 0, app->width, app->height, error)
                                : gesso_target_create(app->context, &desc, error);
    return loop->screen != NULL;
}

static bool prepare_effects(void *user, const gesso_view *view, gesso_frame *frame,
                            gesso_error *error) {
    gesso_loop *loop = user;
    gesso_effects_source source = {gesso_target_texture(loop->plain), .bottom_row_first = true,
                                   .premultiplied = true};
    return gesso_effects_draw(loop->effects, &source, view, frame, error);
}

static bool equip_effects(gesso_loop *loop, gesso_error *error) {
    const gesso_app *app = &loop->app;
    gesso_target_desc desc = {app->width, app->height, .stencil = !loop->desc.no_depth};
    gesso_producer producer = {prepare_effects, loop};
    return gesso_target_renew(&loop->plain, app->context, &desc, error) &&
           (loop->finish || ((loop->finish = gesso_draw_list_create(app->context, error)) &&
                             gesso_draw_list_add_producer(loop->finish, producer, error)));
}

/* On a software driver, copying the canvas adds half to a molecule's frame. So frames that follow
 * each other go straight to the window, and the canvas waits for refining or for the overlay. */
static bool skips_canvas(const gesso_loop *loop) {
    return loop->window && loop->is_rough && loop->desc.no_depth;
}

static bool draw_list(gesso_loop *loop, bool has_changed, gesso_error *error) {
    if (!fit_targets(loop, error) || (loop->effects && !equip_effects(loop, error))) {
        return false;
    }
    gesso_draw_call clear = {.clear = loop->clear};
    loop->is_canvas_behind = has_changed && skips_canvas(loop);
    gesso_target *shown = loop->canvas && !loop->is_canvas_behind ? loop->canvas : loop->screen;
    gesso_target *target = loop->effects ? loop->plain : shown;
    gesso_view view = gesso_app_view(&loop->app);
    loop->drawn_camera = view.camera;
    loop->is_rough = view.is_draft = loop->desc.refine;
    return gesso_execute(loop->app.context, &clear, target, gesso_target_rect(target), error) &&
           gesso_draw_list_run(loop->app.list, &view, target, error) &&
           (!loop->effects || gesso_draw_list_run(loop->finish, &view, shown, error));
}

bool gesso_loop_present(gesso_loop *loop, gesso_error *error) {
    gesso_view view = gesso_app_view(&loop->app);
    if ((loop->canvas && !loop->is_canvas_behind &&
         !gesso_target_copy(loop->canvas, loop->screen, error)) ||
        !gesso_draw_list_run(loop->app.overlay, &view, loop->screen, error)) {
        return false;
    }
    if (loop->window) {
        gesso_window_swap(loop->window);
    }
    return true;
}

static bool show(gesso_loop *loop, bool has_changed, gesso_error *error) {
    bool draws_list = has_changed || loop->is_canvas_behind;
    double start = gesso_clock_seconds();
    if ((draws_list && !draw_list(loop, has_changed, error)) || !gesso_loop_present(loop, error)) {
        return false;
    }
    if (draws_list) {
        loop->app.draw_seconds = gesso_clock_seconds() - start;
        gesso_loop_disturb(loop);
    }
    return true;
}

bool gesso_app_show(gesso_app *app, gesso_error *error) {
    gesso_loop *loop = (gesso_loop *)app;
    return show(loop, gesso_loop_list_is_stale(loop), error);
}

bool gesso_loop_draw_frame(gesso_loop *loop, gesso_error *error) {
    gesso_app *app = &loop->app;
    double now = gesso_loop_now(loop);
    if (app->frame == 0) {
        /* However long the start took, the first frame is at time 0. */
        loop->epoch += now;
        loop->timer_at -= now;
        now = 0;
    }
    app->time_step = loop->window ? fmin(now - app->time, LONGEST_STEP_SECONDS) : now - app->time;
    app->time = now;
    bool was_wanted = loop->wants_list;
    loop->wants_list = loop->wants_overlay = false;
    bool ok = !loop->desc.frame || loop->desc.frame(app, error);
    gesso_input_start_frame(&app->input);
    return ok && show(loop, was_wanted || gesso_loop_list_is_stale(loop), error);
}
