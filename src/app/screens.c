#include "base/memory.h"
#include "sprite/canvas.h"

#include <gesso/screens.h>
#include <gesso/tween.h>
#include <stdlib.h>

typedef struct entry {
    gesso_screen screen;
    gesso_screen_desc desc;
    gesso_screen_stack *stack;
    gesso_canvas *canvas;
    gesso_scene *scene;
    gesso_effects *effects;
    struct entry *below;
    bool has_started;
    bool has_left; /* it waits in the stack to be stopped, and is passed over */
} entry;

struct gesso_screen_stack {
    gesso_app *app;
    gesso_draw_call *call, *overlay_call;
    entry *affecting; /* the screen whose effects run, or NULL; what is over them is the overlay */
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

/* The next screen down that shows under this one. */
static entry *shown_below(const entry *item) {
    return item->desc.shows_below ? first_present(item->below) : NULL;
}

static void choose_effects(gesso_screen_stack *stack) {
    entry *item = first_present(stack->top);
    while (item && !item->effects) {
        item = shown_below(item);
    }
    if (item != stack->affecting) {
        stack->affecting = item;
        gesso_app_set_effects(stack->app, item ? item->effects : NULL);
    }
}

static void stop_those_that_left(gesso_screen_stack *stack) {
    choose_effects(stack);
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
        gesso_scene_destroy(item->scene);
        gesso_canvas_destroy(item->canvas);
        gesso_draw_list_destroy(item->screen.list);
        gesso_effects_destroy(item->effects);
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
        item->canvas->screen = &item->screen;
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

static gesso_screen *screen_of(const gesso_node *node, gesso_error *error) {
    gesso_screen *screen = ((const gesso_branch *)node)->canvas->screen;
    if (!screen) {
        gesso_fail(error, "the node is on no screen");
    }
    return screen;
}

bool gesso_action_pop(gesso_node *node, gesso_error *error) {
    gesso_screen *screen = screen_of(node, error);
    if (screen) {
        gesso_screen_pop(screen);
    }
    return screen != NULL;
}

bool gesso_action_quit(gesso_node *node, gesso_error *error) {
    gesso_screen *screen = screen_of(node, error);
    if (screen) {
        gesso_app_quit(screen->app);
    }
    return screen != NULL;
}

gesso_texture *gesso_screen_load_texture(gesso_screen *screen, const char *path,
                                         gesso_error *error) {
    return gesso_canvas_load_tiles(((entry *)screen)->canvas, path, error);
}

gesso_scene *gesso_screen_add_scene(gesso_screen *screen, const gesso_scene_desc *desc,
                                    gesso_error *error) {
    entry *item = (entry *)screen;
    if (item->scene) {
        gesso_fail(error, "the screen has a scene already");
        return NULL;
    }
    gesso_scene *scene = gesso_scene_create(screen->app->context, desc, error);
    if (scene && !gesso_draw_list_add_producer(screen->list, gesso_scene_producer(scene), error)) {
        gesso_scene_destroy(scene);
        return NULL;
    }
    return item->scene = scene;
}

bool gesso_screen_add_effect(gesso_screen *screen, gesso_shader shader, gesso_error *error) {
    entry *item = (entry *)screen;
    gesso_effects_desc desc = {.clock = &item->stack->clock};
    gesso_app_redraw(screen->app);
    return (item->effects ||
            (item->effects = gesso_effects_create(screen->app->context, &desc, error))) &&
           gesso_effects_add_shader(item->effects, shader, error);
}

typedef struct drawing {
    const gesso_view *view;
    gesso_frame *frame;
    gesso_error *error;
    bool is_on; /* it changes at the effects, between a screen's list and its canvas */
} drawing;

static bool draw_part(const drawing *work, gesso_producer part) {
    return !work->is_on || part.prepare(part.user, work->view, work->frame, work->error);
}

static bool draw_screen(entry *item, drawing *work) {
    if (!item) {
        return true;
    }
    bool ok = draw_screen(shown_below(item), work) &&
              draw_part(work, gesso_draw_list_producer(item->screen.list));
    work->is_on ^= item == item->stack->affecting;
    return ok && draw_part(work, gesso_canvas_producer(item->canvas));
}

static bool prepare(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    const gesso_screen_stack *stack = user;
    return draw_screen(first_present(stack->top), &(drawing){view, frame, error, true});
}

static bool prepare_overlay(void *user, const gesso_view *view, gesso_frame *frame,
                            gesso_error *error) {
    const gesso_screen_stack *stack = user;
    return draw_screen(first_present(stack->top), &(drawing){view, frame, error, false});
}

gesso_screen_stack *gesso_screen_stack_create(gesso_app *app, const gesso_screen_desc *first,
                                              gesso_error *error) {
    gesso_screen_stack *stack = gesso_allocate(1, sizeof *stack, error);
    if (!stack) {
        return NULL;
    }
    stack->app = app;
    stack->call = gesso_draw_list_add_producer(app->list, (gesso_producer){prepare, stack}, error);
    gesso_producer overlay = {prepare_overlay, stack};
    if (!stack->call ||
        !(stack->overlay_call = gesso_draw_list_add_producer(app->overlay, overlay, error)) ||
        !push(stack, first, error)) {
        gesso_screen_stack_destroy(stack);
        return NULL;
    }
    choose_effects(stack);
    return stack;
}

void gesso_screen_stack_destroy(gesso_screen_stack *stack) {
    if (stack) {
        for (entry *item = stack->top; item; item = item->below) {
            item->has_left = true;
        }
        stop_those_that_left(stack);
        gesso_draw_list_remove(stack->app->list, stack->call);
        gesso_draw_list_remove(stack->app->overlay, stack->overlay_call);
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
