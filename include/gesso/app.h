/* The application loop: a window, or the same program with none. See docs/programs.md.
 *
 * All callbacks run on the thread that calls gesso_app_run, which should be the main one. Every
 * function here is for that thread, except gesso_app_wake. */
#ifndef GESSO_APP_H
#define GESSO_APP_H

#include <gesso/effects.h>
#include <gesso/input.h>

/* It lasts until the `stop` callback returns. Change `camera` and `user`; only read the rest. */
typedef struct gesso_app {
    gesso_camera camera;
    void *user;
    gesso_context *context;
    gesso_draw_list *list;    /* drawn over the background */
    gesso_draw_list *overlay; /* drawn over that; it is never refined, and must not rely on depth */
    int width, height;        /* in pixels */
    float pixel_ratio;        /* pixels to a point: 2 on many high-DPI screens */
    double time;              /* in seconds since the first frame */
    double time_step;         /* since the frame before; in a window at most 0.25 */
    double draw_seconds;      /* how long the last frame that ran `list` took */
    uint64_t frame;           /* from 0 */
    bool is_headless;
    gesso_input input;
    bool is_full_screen, is_mouse_captured;
} gesso_app;

/* Needs only what a user would decide: type, position, button or finger, key, text or size. */
typedef struct gesso_scripted_event {
    uint64_t frame; /* it comes just before this one */
    gesso_event event;
} gesso_scripted_event;

/* With `frames` or `output` set there is no window. The environment variables GESSO_APP_FRAMES and
 * GESSO_APP_OUTPUT take the place of those two. */
typedef struct gesso_app_headless {
    uint64_t frames; /* default 1 */
    /* A PNG or JPEG file for the last frame; or, with %d or %04d in its name, one for each. */
    const char *output;
    double frames_per_second; /* of the clock; default 60 */
    const gesso_scripted_event *script;
    size_t script_length;
} gesso_app_headless;

/* Only `start` is needed. An app that draws on demand has no gamepads, which would keep it awake.
 * A callback that returns false ends the loop with its error. */
typedef struct gesso_app_desc {
    bool (*start)(gesso_app *app, gesso_error *error); /* makes the draw calls */
    bool (*frame)(gesso_app *app, gesso_error *error); /* before each frame */
    /* The gesso_draw_hook of both lists. */
    void (*before_call)(gesso_app *app, gesso_draw_call *call, const gesso_view *view);
    bool (*event)(gesso_app *app, const gesso_event *event, gesso_error *error);
    bool (*resize)(gesso_app *app, gesso_error *error); /* also once, just after `start` */
    void (*stop)(gesso_app *app); /* runs if `start` did, even after a failure */
    void *user;

    const char *title;
    int width, height;      /* in points; default 1280x720 */
    const char *background; /* as gesso_color_parse reads it; default white */
    gesso_camera camera;
    bool no_depth; /* saves time if no call tests depth or stencil; a scene does not */
    bool no_vsync;
    bool keep_escape; /* Escape does not close the window */

    /* Draw only when the camera or size changes or a redraw is asked for, and else use no CPU. */
    bool on_demand;
    /* Implies `on_demand`. Once still, show the smooth picture that a capture gives. */
    bool refine;
    int samples; /* of that picture, as in gesso_capture_desc */

    gesso_app_headless headless;
    const char *advice; /* for a user with no display; default: to set GESSO_APP_OUTPUT */
} gesso_app_desc;

typedef enum gesso_app_status {
    GESSO_APP_OK,
    GESSO_APP_FAILED,
    /* Or no SDL. No callback has run, and the message ends with "; " and the advice. */
    GESSO_APP_NO_DISPLAY
} gesso_app_status;

/* Returns when the loop ends. The error is filled in unless the status is GESSO_APP_OK. */
GESSO_API gesso_app_status gesso_app_run(const gesso_app_desc *desc, gesso_error *error);

GESSO_API void gesso_app_quit(gesso_app *app);

/* For an app that draws on demand. Asked for in the `frame` callback, they bring one more frame.
 * The second keeps the picture under the overlay, and any refinement of it. */
GESSO_API void gesso_app_redraw(gesso_app *app);
GESSO_API void gesso_app_redraw_overlay(gesso_app *app);

/* Shows both lists at once, from inside a `start` or `event` callback that takes long. */
GESSO_API bool gesso_app_show(gesso_app *app, gesso_error *error);

/* Brings a GESSO_EVENT_WAKE; several calls may share one. Safe on any thread until `stop` ends. */
GESSO_API void gesso_app_wake(gesso_app *app);

/* Brings one GESSO_EVENT_TIMER, in place of any that is due. INFINITY cancels it. */
GESSO_API void gesso_app_set_timer(gesso_app *app, double seconds_from_now);

/* Fills the screen, at the desktop's resolution. A resize follows. */
GESSO_API void gesso_app_set_full_screen(gesso_app *app, bool is_full_screen);
/* Hides the pointer and keeps it in the window. Its position then runs on past every edge, so read
 * only its movement. */
GESSO_API void gesso_app_capture_mouse(gesso_app *app, bool is_captured);

GESSO_API void gesso_app_set_title(gesso_app *app, const char *title);
GESSO_API bool gesso_app_set_background(gesso_app *app, const char *color, gesso_error *error);

/* Runs a chain over `list`'s picture, quick or refined, and not over the overlay. The chain stays
 * the caller's, who may destroy it once another, or NULL for none, is set. */
GESSO_API void gesso_app_set_effects(gesso_app *app, gesso_effects *effects);
/* Changes the descriptor's `samples`. */
GESSO_API void gesso_app_set_samples(gesso_app *app, int samples);
/* Changes its `no_depth`, which only an app that draws on demand may. */
GESSO_API void gesso_app_set_no_depth(gesso_app *app, bool no_depth);

/* What the window shows, for picking and for gesso_label_rect(). */
GESSO_API gesso_view gesso_app_view(const gesso_app *app);

#endif
