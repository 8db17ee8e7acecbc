/* The insides of a window. SDL is opened at run time, so it is called through a table. */
#ifndef GESSO_WINDOW_SDL_H
#define GESSO_WINDOW_SDL_H

#include "window/window.h"

#include <SDL.h>

/* clang-format off */
#define GESSO_SDL_FUNCTIONS(X)                                                                     \
    X(CreateWindow) X(DestroyWindow) X(free) X(GetCurrentVideoDriver) X(GetError) X(GetTicks)      \
    X(GetTouchDeviceType) X(GetWindowFlags) X(GetWindowSize) X(GL_CreateContext)                   \
    X(GL_GetDrawableSize) X(GL_MakeCurrent) X(GL_SetAttribute) X(GL_SetSwapInterval)               \
    X(GL_SwapWindow) X(InitSubSystem) X(PumpEvents) X(PushEvent) X(Quit) X(SetHint)                \
    X(GL_DeleteContext) X(SetWindowTitle) X(WaitEventTimeout) X(QuitSubSystem) X(WasInit)          \
    X(SetWindowFullscreen) X(SetRelativeMouseMode) X(GameControllerOpen) X(GameControllerClose)    \
    X(GameControllerFromInstanceID)
/* clang-format on */

#define GESSO_SDL_MEMBER(name) __typeof__(SDL_##name) *(name);

typedef struct gesso_sdl {
    GESSO_SDL_FUNCTIONS(GESSO_SDL_MEMBER)
} gesso_sdl;

struct gesso_window {
    gesso_sdl sdl;
    bool is_started, holds_video, holds_gamepads;
    SDL_GameController *gamepads[GESSO_MOST_GAMEPADS]; /* NULL for a free place */
    bool is_mouse_captured;
    int pointer[2]; /* in points; while the mouse is captured, the sum of its movements */
    SDL_Window *handle;
    SDL_GLContext context;
    unsigned modifiers;   /* as of the last event, which may be older than the keyboard's state */
    SDL_Event last_event; /* holds the text of the event that was last given out */
};

/* Frees what the last event holds. */
void gesso_window_forget_event(gesso_window *window);

#endif
