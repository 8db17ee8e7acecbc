/* A stack of screens, such as a game's title, level and pause menu. The top one has the frames and
 * the events. Everything here is for the app's thread. See docs/sprites.md. */
#ifndef GESSO_SCREENS_H
#define GESSO_SCREENS_H

#include <gesso/app.h>
#include <gesso/scene.h>
#include <gesso/sprite.h>

typedef struct gesso_screen_stack gesso_screen_stack;

/* It lasts until its `stop` callback returns. Change `user`; only read the rest. */
typedef struct gesso_screen {
    void *user;
    gesso_app *app;
    gesso_draw_list *list; /* for a 3D scene, or other calls */
    gesso_node *root;      /* of the screen's own canvas, which is drawn over the list */
} gesso_screen;

/* All are optional. A callback that returns false has failed, and has filled in the error. */
typedef struct gesso_screen_desc {
    bool (*start)(gesso_screen *screen, gesso_error *error);
    bool (*resize)(gesso_screen *screen, gesso_error *error); /* also once, just after `start` */
    bool (*frame)(gesso_screen *screen, gesso_error *error);
    /* For the events that the canvas does not take. */
    bool (*event)(gesso_screen *screen, const gesso_event *event, gesso_error *error);
    /* Runs if `start` did, even after a failure. It must not change the stack. */
    void (*stop)(gesso_screen *screen);
    void *user;
    bool shows_below; /* the screen under it is drawn first, and stands still */
} gesso_screen_desc;

/* Runs an app of nothing but screens. The callbacks and `user` of `desc` are not used. */
GESSO_API gesso_app_status gesso_screen_run(const gesso_app_desc *desc,
                                            const gesso_screen_desc *first, gesso_error *error);

/* These three are safe in any callback but `stop`, and in a node's action. A new screen starts at
 * once, and if that fails the stack is as it was. One that leaves is stopped only when the present
 * event or frame callback is over. When the last has left, the app quits. */

/* On top of the stack that `screen` is in. */
GESSO_API bool gesso_screen_push(gesso_screen *screen, const gesso_screen_desc *next,
                                 gesso_error *error);
/* Takes off this screen and any above it. A second time does nothing. */
GESSO_API void gesso_screen_pop(gesso_screen *screen);
/* Pushes the next, and takes off this screen and any between them. */
GESSO_API bool gesso_screen_replace(gesso_screen *screen, const gesso_screen_desc *next,
                                    gesso_error *error);

/* Two ready actions for a screen's nodes: take that screen off, and end the app. */
GESSO_API bool gesso_action_pop(gesso_node *node, gesso_error *error);
GESSO_API bool gesso_action_quit(gesso_node *node, gesso_error *error);

/* A scene that the screen draws, last in its list so far, and destroys after its `stop`. A screen
 * has at most one such. `desc` may be NULL. */
GESSO_API gesso_scene *gesso_screen_add_scene(gesso_screen *screen, const gesso_scene_desc *desc,
                                              gesso_error *error);

/* For the scene's materials: it repeats and has mipmaps. The screen reads each file once, and
 * destroys the texture after its `stop`. */
GESSO_API gesso_texture *gesso_screen_load_texture(gesso_screen *screen, const char *path,
                                                   gesso_error *error);

/* Appends an effect, as gesso_effect_shader() names one or in a string, to the screen's own chain.
 * That runs over its list and the screens below, and not over its canvas. Of the screens that show,
 * only the highest with a chain counts; it takes the place of gesso_app_set_effects(). */
GESSO_API bool gesso_screen_add_effect(gesso_screen *screen, gesso_shader shader,
                                       gesso_error *error);

/* For an app with callbacks of its own: call these four from its `start`, `event`, `frame` and
 * `stop`. The stack stands in `app->list`, after what is there. */
GESSO_API gesso_screen_stack *
gesso_screen_stack_create(gesso_app *app, const gesso_screen_desc *first, gesso_error *error);
GESSO_API bool gesso_screen_stack_take_event(gesso_screen_stack *stack, const gesso_event *event,
                                             gesso_error *error);
GESSO_API bool gesso_screen_stack_advance(gesso_screen_stack *stack, gesso_error *error);
GESSO_API void gesso_screen_stack_destroy(gesso_screen_stack *stack);

#endif
