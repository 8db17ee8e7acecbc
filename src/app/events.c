/* Handing events to the program. */
#include "app/loop.h"

#include <math.h>

void gesso_loop_disturb(gesso_loop *loop) {
    loop->disturbances++;
    loop->disturbed_at = gesso_loop_now(loop);
}

/* Returns whether anything changed. */
static bool take_size(gesso_loop *loop, gesso_event *event) {
    gesso_app *app = &loop->app;
    gesso_window_state state = {event->width, event->height, .pixel_ratio = 1};
    if (loop->window) {
        state = gesso_window_state_of(loop->window);
    }
    bool is_new = state.width != app->width || state.height != app->height ||
                  state.pixel_ratio != app->pixel_ratio;
    app->width = event->width = state.width;
    app->height = event->height = state.height;
    app->pixel_ratio = state.pixel_ratio;
    loop->wants_overlay = true;
    loop->wants_list |= is_new;
    return is_new;
}

/* These may come without a pause, so a refinement goes on through them. */
static bool is_passing(gesso_event_type type) {
    return type == GESSO_EVENT_MOVE || type == GESSO_EVENT_LEAVE || type == GESSO_EVENT_WAKE ||
           type == GESSO_EVENT_TIMER;
}

bool gesso_loop_deliver(gesso_loop *loop, gesso_event event, gesso_error *error) {
    const gesso_app_desc *desc = &loop->desc;
    event.time += gesso_loop_now(loop);
    gesso_pointer_track(&loop->pointer, &event, loop->app.pixel_ratio);
    bool is_resize = event.type == GESSO_EVENT_RESIZE;
    if (loop->is_quitting || event.type == GESSO_EVENT_NONE ||
        (is_resize && !take_size(loop, &event))) {
        return true;
    }
    gesso_input_take(&loop->app.input, &event);
    loop->wants_overlay |= loop->has_controls;
    if (!is_passing(event.type)) {
        gesso_loop_disturb(loop);
    }
    loop->is_quitting =
        event.type == GESSO_EVENT_CLOSE ||
        (event.type == GESSO_EVENT_KEY_DOWN && event.key == GESSO_KEY_ESCAPE && !desc->keep_escape);
    return (!is_resize || !desc->resize || desc->resize(&loop->app, error)) &&
           (!desc->event || desc->event(&loop->app, &event, error));
}

bool gesso_loop_deliver_due(gesso_loop *loop, gesso_error *error) {
    if (atomic_exchange(&loop->is_woken, false) &&
        !gesso_loop_deliver(loop, (gesso_event){.type = GESSO_EVENT_WAKE}, error)) {
        return false;
    }
    if (gesso_loop_now(loop) >= loop->timer_at) {
        loop->timer_at = INFINITY;
        return gesso_loop_deliver(loop, (gesso_event){.type = GESSO_EVENT_TIMER}, error);
    }
    return true;
}

bool gesso_loop_take_events(gesso_loop *loop, double wait_seconds, gesso_error *error) {
    /* Input that comes faster than the program takes it must not hold up every frame. */
    const double longest_seconds = 0.05;
    wait_seconds = fmin(wait_seconds, loop->timer_at - gesso_loop_now(loop));
    gesso_event event;
    bool has_event = gesso_window_next_event(loop->window, wait_seconds, &event);
    for (double end = gesso_loop_now(loop) + longest_seconds; has_event;) {
        if (!gesso_loop_deliver(loop, event, error)) {
            return false;
        }
        has_event = gesso_loop_now(loop) < end && gesso_window_next_event(loop->window, 0, &event);
    }
    return gesso_loop_deliver_due(loop, error);
}

void gesso_app_wake(gesso_app *app) {
    gesso_loop *loop = (gesso_loop *)app;
    if (!atomic_exchange(&loop->is_woken, true) && loop->window) {
        gesso_window_wake(loop->window);
    }
}

void gesso_app_set_timer(gesso_app *app, double seconds_from_now) {
    gesso_loop *loop = (gesso_loop *)app;
    loop->timer_at = gesso_loop_now(loop) + seconds_from_now;
}
