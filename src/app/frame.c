/* Drawing and showing one frame. */
#include "app/loop.h"
#include "gpu/internal.h"
#include "os/clock.h"
#include "render/cpu/effects.h"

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

static bool clear(gesso_loop *loop, gesso_target *target, bool colors, gesso_error *error) {
    gesso_draw_call call = {.clear = loop->clear};
    call.clear.color = colors;
    return gesso_execute(loop->app.context, &call, target, gesso_target_rect(target), error);
}

/* With no GPU, as much of the frame as can be is made in memory, effects too. Then `*is_shown`. */
static bool paint_list(gesso_loop *loop, const gesso_view *view, gesso_target *target,
                       gesso_target *shown, bool *is_shown, gesso_error *error) {
    gesso_rect all = gesso_target_rect(target);
    gesso_planes_shape(&loop->painted, all, all, 1);
    if (!gesso_planes_allocate(&loop->painted, error)) {
        return false;
    }
    gesso_pixmap pixmap = {loop->painted.words, all.width, all.height,
                           gesso_pixel_of(loop->clear.rgba), .is_blank = true};
    bool is_whole = false;
    if (!gesso_draw_list_paint(loop->app.list, view, target, &pixmap, &is_whole, error)) {
        return false;
    }
    *is_shown =
        is_whole && !pixmap.is_blank && loop->effects && gesso_cpu_has_effects(loop->effects);
    if (*is_shown) {
        return gesso_cpu_run_effects(loop->effects, &loop->painted, error) &&
               gesso_target_write(shown, &pixmap, error);
    }
    return ((is_whole && !pixmap.is_blank) || clear(loop, target, pixmap.is_blank, error)) &&
           (pixmap.is_blank || gesso_target_write(target, &pixmap, error)) &&
           gesso_draw_list_resume(loop->app.list, view, error);
}

static bool draw_list(gesso_loop *loop, bool has_changed, gesso_error *error) {
    if (!fit_targets(loop, error) || (loop->effects && !equip_effects(loop, error))) {
        return false;
    }
    loop->is_canvas_behind = has_changed && skips_canvas(loop);
    gesso_target *shown = loop->canvas && !loop->is_canvas_behind ? loop->canvas : loop->screen;
    gesso_target *target = loop->effects ? loop->plain : shown;
    gesso_view view = gesso_app_view(&loop->app);
    loop->drawn_camera = view.camera;
    loop->is_rough = view.is_draft = loop->desc.refine;
    bool is_shown = false;
    bool ok = gesso_context_has_gpu(loop->app.context)
                  ? clear(loop, target, true, error) &&
                        gesso_draw_list_run(loop->app.list, &view, target, error)
                  : paint_list(loop, &view, target, shown, &is_shown, error);
    return ok &&
           (!loop->effects || is_shown || gesso_draw_list_run(loop->finish, &view, shown, error));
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
