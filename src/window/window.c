#include "window/window.h"

#if GESSO_HAS_WINDOW

#include "base/memory.h"
#include "gpu/internal.h"
#include "os/library.h"
#include "window/sdl.h"

#include <stdlib.h>
#include <string.h>

/* SDL starts on these with no screen at all. */
static const char *const BLIND_DRIVERS[] = {"offscreen", "dummy", "evdev"};

/* The user's environment overrides each of them. */
static const char *const HINTS[][2] = {
    {SDL_HINT_NO_SIGNAL_HANDLERS, "1"}, /* Ctrl-C works during a long load too */
    {SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1"},
    {SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0"},
    {SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"},
    {SDL_HINT_TOUCH_MOUSE_EVENTS, "0"}};

static bool load_sdl(gesso_sdl *sdl, gesso_error *error) {
#define SYMBOL(name) {"SDL_" #name, &sdl->name},
    const gesso_symbol symbols[] = {GESSO_SDL_FUNCTIONS(SYMBOL)};
    const char *fault = gesso_load_library(GESSO_WINDOW_SONAME, symbols, GESSO_COUNT(symbols));
    if (fault) {
        gesso_fail(error, "no display: a window needs the SDL2 library: %s", fault);
    }
    return !fault;
}

#ifndef __APPLE__
static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}
#endif

/* Left to itself, SDL tries Wayland, which prints where there is none, and then takes over the
 * console, which a remote user does not see. SDL_VIDEODRIVER still asks for any driver. */
static bool start_video(gesso_window *window, gesso_error *error) {
    const gesso_sdl *sdl = &window->sdl;
#ifdef __APPLE__
    if (!load_sdl(&window->sdl, error)) {
        return false;
    }
    sdl->SetHint(SDL_HINT_OPENGL_ES_DRIVER, "1"); /* ANGLE */
#else
    bool has_wayland = is_set("WAYLAND_DISPLAY");
    if (!has_wayland && !is_set("DISPLAY") && !is_set("SDL_VIDEODRIVER")) {
        return gesso_fail(error, "no display: neither DISPLAY nor WAYLAND_DISPLAY is set");
    }
    if (!load_sdl(&window->sdl, error)) {
        return false;
    }
    /* SDL before 2.0.22 ignores this hint, and tries X11 first. */
    sdl->SetHint("SDL_VIDEODRIVER", has_wayland ? "x11,wayland" : "x11");
#endif
    for (size_t i = 0; i < GESSO_COUNT(HINTS); i++) {
        sdl->SetHint(HINTS[i][0], HINTS[i][1]);
    }
    window->is_started = true;
    window->holds_video = sdl->InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!window->holds_video) {
        return gesso_fail(error, "no display: %s", sdl->GetError());
    }
    for (size_t i = 0; i < GESSO_COUNT(BLIND_DRIVERS); i++) {
        if (strcmp(sdl->GetCurrentVideoDriver(), BLIND_DRIVERS[i]) == 0) {
            return gesso_fail(error, "no display: SDL's %s driver shows nothing", BLIND_DRIVERS[i]);
        }
    }
    return true;
}

static bool create(gesso_window *window, const gesso_window_desc *desc, gesso_error *error) {
    const gesso_sdl *sdl = &window->sdl;
    const struct {
        SDL_GLattr name;
        int value;
    } wishes[] = {{SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES},
                  {SDL_GL_CONTEXT_MAJOR_VERSION, 3},
                  {SDL_GL_CONTEXT_MINOR_VERSION, 0},
                  {SDL_GL_RED_SIZE, 8},
                  {SDL_GL_GREEN_SIZE, 8},
                  {SDL_GL_BLUE_SIZE, 8},
                  {SDL_GL_DEPTH_SIZE, desc->depth ? 24 : 0},
                  {SDL_GL_STENCIL_SIZE, desc->depth ? 8 : 0}};
    for (size_t i = 0; i < GESSO_COUNT(wishes); i++) {
        sdl->GL_SetAttribute(wishes[i].name, wishes[i].value);
    }
    gesso_release_egl_context();
    window->handle = sdl->CreateWindow(
        desc->title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, desc->width, desc->height,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle || !(window->context = sdl->GL_CreateContext(window->handle))) {
        return gesso_fail(error, "cannot open a window with OpenGL ES 3.0: %s", sdl->GetError());
    }
    sdl->GL_SetSwapInterval(desc->vsync);
    window->holds_gamepads = desc->has_gamepads && sdl->InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
    return true;
}

gesso_app_status gesso_window_open(gesso_window **window, const gesso_window_desc *desc,
                                   gesso_error *error) {
    if (!(*window = gesso_allocate(1, sizeof **window, error))) {
        return GESSO_APP_FAILED;
    }
    if (!start_video(*window, error)) {
        return GESSO_APP_NO_DISPLAY;
    }
    return create(*window, desc, error) ? GESSO_APP_OK : GESSO_APP_FAILED;
}

void gesso_window_close(gesso_window *window) {
    if (window && window->is_started) {
        gesso_window_forget_event(window);
        if (window->context) {
            window->sdl.GL_DeleteContext(window->context);
        }
        if (window->handle) {
            window->sdl.DestroyWindow(window->handle);
        }
        for (size_t i = 0; i < GESSO_MOST_GAMEPADS; i++) {
            if (window->gamepads[i]) {
                window->sdl.GameControllerClose(window->gamepads[i]);
            }
        }
        if (window->holds_gamepads) {
            window->sdl.QuitSubSystem(SDL_INIT_GAMECONTROLLER);
        }
        /* The host may be using SDL too, for sound or a window of its own. */
        if (window->holds_video) {
            window->sdl.QuitSubSystem(SDL_INIT_VIDEO);
        }
        if (!window->sdl.WasInit(0)) {
            window->sdl.Quit();
        }
    }
    free(window);
}

void gesso_window_make_current(void *window) {
    const gesso_window *own = window;
    gesso_release_egl_context();
    /* SDL believes that the context still is current, and would skip the second call alone. */
    own->sdl.GL_MakeCurrent(own->handle, NULL);
    own->sdl.GL_MakeCurrent(own->handle, own->context);
}

void gesso_window_swap(gesso_window *window) {
    window->sdl.GL_SwapWindow(window->handle);
    /* This tells the desktop that the program lives, also while it takes no events. */
    window->sdl.PumpEvents();
}

void gesso_window_set_title(gesso_window *window, const char *title) {
    window->sdl.SetWindowTitle(window->handle, title);
}

void gesso_window_set_full_screen(gesso_window *window, bool is_full_screen) {
    window->sdl.SetWindowFullscreen(window->handle,
                                    is_full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void gesso_window_capture_mouse(gesso_window *window, bool is_captured) {
    window->is_mouse_captured =
        window->sdl.SetRelativeMouseMode(is_captured ? SDL_TRUE : SDL_FALSE) == 0 && is_captured;
}

gesso_window_state gesso_window_state_of(gesso_window *window) {
    gesso_window_state state = {0};
    int points = 0;
    window->sdl.GL_GetDrawableSize(window->handle, &state.width, &state.height);
    window->sdl.GetWindowSize(window->handle, &points, NULL);
    state.width = GESSO_MAX(state.width, 1);
    state.height = GESSO_MAX(state.height, 1);
    state.pixel_ratio = (float)state.width / (float)GESSO_MAX(points, 1);
    state.is_hidden = window->sdl.GetWindowFlags(window->handle) & SDL_WINDOW_MINIMIZED;
    return state;
}

void gesso_window_wake(gesso_window *window) {
    window->sdl.PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

#elif !defined(__EMSCRIPTEN__)

gesso_app_status gesso_window_open(gesso_window **window, const gesso_window_desc *desc,
                                   gesso_error *error) {
    (void)desc;
    *window = NULL;
    gesso_fail(error, "no display: this build opens no windows (GESSO_WINDOW=OFF)");
    return GESSO_APP_NO_DISPLAY;
}

/* With no window there is nothing for the rest to act on. */

void gesso_window_close(gesso_window *window) {
    (void)window;
}

void gesso_window_make_current(void *window) {
    (void)window;
}

void gesso_window_swap(gesso_window *window) {
    (void)window;
}

void gesso_window_set_title(gesso_window *window, const char *title) {
    (void)window, (void)title;
}

void gesso_window_set_full_screen(gesso_window *window, bool is_full_screen) {
    (void)window, (void)is_full_screen;
}

void gesso_window_capture_mouse(gesso_window *window, bool is_captured) {
    (void)window, (void)is_captured;
}

gesso_window_state gesso_window_state_of(gesso_window *window) {
    (void)window;
    return (gesso_window_state){0};
}

bool gesso_window_next_event(gesso_window *window, double wait_seconds, gesso_event *event) {
    (void)window, (void)wait_seconds, (void)event;
    return false;
}

void gesso_window_wake(gesso_window *window) {
    (void)window;
}

#endif
