/* A window with a GL context, and its raw input. No SDL types. */
#ifndef GESSO_WINDOW_WINDOW_H
#define GESSO_WINDOW_WINDOW_H

#include <gesso/app.h>

typedef struct gesso_window gesso_window;

typedef struct gesso_window_desc {
    const char *title;
    int width, height; /* in points */
    bool depth, vsync, has_gamepads;
} gesso_window_desc;

typedef struct gesso_window_state {
    int width, height; /* in pixels */
    float pixel_ratio;
    bool is_hidden;
} gesso_window_state;

/* Leaves the window's context current. Close `*window` even after a failure. */
gesso_app_status gesso_window_open(gesso_window **window, const gesso_window_desc *desc,
                                   gesso_error *error);
void gesso_window_close(gesso_window *window);

void gesso_window_make_current(void *window);
void gesso_window_swap(gesso_window *window);
void gesso_window_set_title(gesso_window *window, const char *title);
void gesso_window_set_full_screen(gesso_window *window, bool is_full_screen);
void gesso_window_capture_mouse(gesso_window *window, bool is_captured);
gesso_window_state gesso_window_state_of(gesso_window *window);

/* Takes the next event, or returns false after `wait_seconds`, which may be infinite. The event's
 * time is negative: how long ago it came. GESSO_EVENT_RESIZE has no size, and also means that the
 * window has to be shown again. An event that Gesso has no use for is GESSO_EVENT_NONE. */
bool gesso_window_next_event(gesso_window *window, double wait_seconds, gesso_event *event);

/* A browser's window waits here, up to its next frame, and never in gesso_window_next_event().
 * Other windows do nothing. It must be reached from main() by direct calls alone. */
void gesso_window_yield(gesso_window *window, double wait_seconds);

/* Ends a wait, from any thread. */
void gesso_window_wake(gesso_window *window);

#endif
