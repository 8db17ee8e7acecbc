#include "base/memory.h"

#include <gesso/screens.h>
#include <gesso/tween.h>
#include <stdlib.h>

typedef struct entry {
    gesso_screen screen;
    gesso_screen_desc desc;
    gesso_screen_stack *stack;
    gesso_canvas *canvas;
    struct entry *below;
    bool has_started;
    bool has_left; /* it waits in the stack to be stopped, and is passed over */
} entry;

struct gesso_screen_stack {
    gesso_app *app;
    gesso_draw_call *call;
    gesso_shader_clock clock;
    entry *top;
};

static entry *first_present(entry *from) {
    while (from && from->has_left) {
        from = from->below;
    }
    return from;
}

/* Marks the screens from `upper` down to `lower`. */
static void leave(entry *upper, entry *lower) {
    for (; upper != lower->below; upper = upper->below) {
        upper->has_left = true;
    }
    gesso_app_redraw(lower->screen.app);
}

static void stop_those_that_left(gesso_screen_stack *stack) {
    for (entry **link = &stack->top; *link;) {
        entry *item = *link;
        if (!item->has_left) {
            link = &item->below;
            continue;
        }
        *link = item->below;
        if (item->has_started && item->desc.stop) {
            item->desc.stop(&item->screen);
        }
        gesso_canvas_destroy(item->canvas);
        gesso_draw_list_destroy(item->screen.list);
        free(item);
    }
}

static bool resize(entry *item, gesso_error *error) {
    return item->has_left || !item->desc.resize || item->desc.resize(&item->screen, error);
}

static bool push(gesso_screen_stack *stack, const gesso_screen_desc *desc, gesso_error *error) {
    entry *item = gesso_allocate(1, sizeof *item, error);
    if (!item) {
        return false;
    }
    gesso_app *app = stack->app;
    *item = (entry){{desc->user, .app = app}, *desc, stack, .below = stack->top};
    stack->top = item;
    gesso_app_redraw(app);
    item->has_started = (item->screen.list = gesso_draw_list_create(app->context, error)) &&
                        (item->canvas = gesso_canvas_create(
                             app->context, &(gesso_canvas_desc){&stack->clock}, error));
    if (item->has_started) {
        item->screen.root = gesso_canvas_root(item->canvas);
        if ((!desc->start || desc->start(&item->screen, error)) && resize(item, error)) {
            return true;
        }
    }
    leave(stack->top, item);
    return false;
}

bool gesso_screen_push(gesso_screen *screen, const gesso_screen_desc *next, gesso_error *error) {
    return push(((entry *)screen)->stack, next, error);
}

void gesso_screen_pop(gesso_screen *screen) {
    entry *item = (entry *)screen;
    if (!item->has_left) {
        leave(item->stack->top, item);
    }
}

bool gesso_screen_replace(gesso_screen *screen, const gesso_screen_desc *next, gesso_error *error) {
    entry *item = (entry *)screen;
    entry *top = item->stack->top;
    if (!push(item->stack, next, error)) {
        return false;
    }
    leave(top, item);
    return true;
}

static bool draw_screen(entry *item, const gesso_view *view, gesso_frame *frame,
                        gesso_error *error) {
    if (!item) {
        return true;
    }
    gesso_producer list = gesso_draw_list_producer(item->screen.list);
    gesso_producer canvas = gesso_canvas_producer(item->canvas);
    return (!item->desc.shows_below ||
            draw_screen(first_present(item->below), view, frame, error)) &&
           list.prepare(list.user, view, frame, error) &&
           canvas.prepare(canvas.user, view, frame, error);
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    const gesso_screen_stack *stack = user;
    return draw_screen(first_present(stack->top), view, frame, error);
}

gesso_screen_stack *gesso_screen_stack_create(gesso_app *app, const gesso_screen_desc *first,
                                              gesso_error *error) {
    gesso_screen_stack *stack = gesso_allocate(1, sizeof *stack, error);
    if (!stack) {
        return NULL;
    }
    stack->app = app;
    stack->call = gesso_draw_list_add_producer(app->list, (gesso_producer){prepare, stack}, error);
    if (!stack->call || !push(stack, first, error)) {
        gesso_screen_stack_destroy(stack);
        return NULL;
    }
    return stack;
}

void gesso_screen_stack_destroy(gesso_screen_stack *stack) {
    if (stack) {
        for (entry *item = stack->top; item; item = item->below) {
            item->has_left = true;
        }
        stop_those_that_left(stack);
        gesso_draw_list_remove(stack->app->list, stack->call);
        free(stack);
    }
}

/* The end of each event and frame, when no screen's code is running. */
static bool settle(gesso_screen_stack *stack, bool ok) {
    stop_those_that_left(stack);
    if (!stack->top) {
        gesso_app_quit(stack->app);
    }
    return ok;
}

bool gesso_screen_stack_take_event(gesso_screen_stack *stack, const gesso_event *event,
                                   gesso_error *error) {
    bool ok = true;
    for (entry *item = stack->top; event->type == GESSO_EVENT_RESIZE && item; item = item->below) {
        ok = ok && resize(item, error);
    }
    stack->clock.mouse[0] = event->x;
    stack->clock.mouse[1] = event->y;
    entry *top = first_present(stack->top);
    bool is_taken = false;
    ok = ok && (!top || gesso_canvas_take_event(top->canvas, event, &is_taken, error));
    if (is_taken) {
        gesso_app_redraw(stack->app);
    } else if (ok && top && top->desc.event) {
        ok = top->desc.event(&top->screen, event, error);
    }
    return settle(stack, ok);
}

bool gesso_screen_stack_advance(gesso_screen_stack *stack, gesso_error *error) {
    gesso_shader_clock_advance(&stack->clock, stack->app->time);
    entry *top = first_present(stack->top);
    bool ok = !top || (gesso_canvas_advance(top->canvas, stack->app->time_step, error) &&
                       (top->has_left || !top->desc.frame || top->desc.frame(&top->screen, error)));
    return settle(stack, ok);
}

/* The app's `user` is the first screen's descriptor, and from here on the stack. */
static bool start_app(gesso_app *app, gesso_error *error) {
    return (app->user = gesso_screen_stack_create(app, app->user, error)) != NULL;
}

static bool take_frame(gesso_app *app, gesso_error *error) {
    return gesso_screen_stack_advance(app->user, error);
}

static bool take_event(gesso_app *app, const gesso_event *event, gesso_error *error) {
    return gesso_screen_stack_take_event(app->user, event, error);
}

static void stop_app(gesso_app *app) {
    gesso_screen_stack_destroy(app->user);
}

gesso_app_status gesso_screen_run(const gesso_app_desc *desc, const gesso_screen_desc *first,
                                  gesso_error *error) {
    gesso_screen_desc screen = *first;
    gesso_app_desc app = *desc;
    app.start = start_app;
    app.frame = take_frame;
    app.before_call = NULL;
    app.event = take_event;
    app.resize = NULL;
    app.stop = stop_app;
    app.user = &screen;
    return gesso_app_run(&app, error);
}
