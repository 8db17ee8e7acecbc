/* In a browser, the window is a canvas of the page. The page gives it its size. */
#include "window/window.h"

#ifdef __EMSCRIPTEN__

#include "base/memory.h"
#include "os/browser.h"

#include <limits.h>
#include <stdlib.h>

struct gesso_window {
    void *context;
    bool is_woken;
    char text[PATH_MAX]; /* of the event that was last given out */
};

gesso_app_status gesso_window_open(gesso_window **window, const gesso_window_desc *desc,
                                   gesso_error *error) {
    if (!(*window = gesso_allocate(1, sizeof **window, error))) {
        return GESSO_APP_FAILED;
    }
    if (!((*window)->context = gesso_browser_open_context(true, desc->depth))) {
        gesso_fail_as(error, GESSO_ERROR_DRIVER, "this browser gives no WebGL 2");
        return GESSO_APP_FAILED;
    }
    gesso_browser_set_title(desc->title);
    return GESSO_APP_OK;
}

void gesso_window_close(gesso_window *window) {
    if (window && window->context) {
        gesso_browser_close_context(window->context);
    }
    free(window);
}

void gesso_window_make_current(void *window) {
    gesso_browser_use_context(((gesso_window *)window)->context);
}

void gesso_window_swap(gesso_window *window) {
    (void)window;
    gesso_browser_present();
}

void gesso_window_set_title(gesso_window *window, const char *title) {
    (void)window;
    gesso_browser_set_title(title);
}

void gesso_window_set_full_screen(gesso_window *window, bool is_full_screen) {
    (void)window;
    gesso_browser_set_full_screen(is_full_screen);
}

void gesso_window_capture_mouse(gesso_window *window, bool is_captured) {
    (void)window;
    gesso_browser_capture_mouse(is_captured);
}

/* A hidden page gets no frames, so the loop need not know. */
gesso_window_state gesso_window_state_of(gesso_window *window) {
    (void)window;
    double size[3];
    gesso_browser_measure_canvas(size);
    return (gesso_window_state){(int)size[0], (int)size[1], (float)size[2], .is_hidden = false};
}

void gesso_window_yield(gesso_window *window, double wait_seconds) {
    gesso_browser_wait(window->is_woken ? 0 : wait_seconds);
    window->is_woken = false;
}

bool gesso_window_next_event(gesso_window *window, double wait_seconds, gesso_event *event) {
    (void)wait_seconds;
    double fields[GESSO_BROWSER_EVENT_FIELDS];
    if (!gesso_browser_next_event(fields, window->text, sizeof window->text)) {
        return false;
    }
    *event = (gesso_event){(gesso_event_type)fields[GESSO_BROWSER_TYPE],
                           fields[GESSO_BROWSER_TIME],
                           (float)fields[GESSO_BROWSER_X],
                           (float)fields[GESSO_BROWSER_Y],
                           (float)fields[GESSO_BROWSER_DX],
                           (float)fields[GESSO_BROWSER_DY],
                           .button = (unsigned)fields[GESSO_BROWSER_BUTTON],
                           .finger = (uint64_t)fields[GESSO_BROWSER_FINGER],
                           .key = (int)fields[GESSO_BROWSER_KEY],
                           .is_repeat = fields[GESSO_BROWSER_IS_REPEAT] != 0,
                           .modifiers = (unsigned)fields[GESSO_BROWSER_MODIFIERS],
                           .text = window->text};
    return true;
}

void gesso_window_wake(gesso_window *window) {
    window->is_woken = true;
}

#else

void gesso_window_yield(gesso_window *window, double wait_seconds) {
    (void)window, (void)wait_seconds;
}

#endif
