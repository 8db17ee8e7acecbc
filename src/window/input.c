/* SDL's events as Gesso's. */
#include "window/window.h"

#if GESSO_HAS_WINDOW

#include "base/memory.h"
#include "window/sdl.h"

#include <limits.h>
#include <math.h>

static const struct {
    SDL_Keycode sdl;
    int key;
} KEYS[] = {{SDLK_LEFT, GESSO_KEY_LEFT},
            {SDLK_RIGHT, GESSO_KEY_RIGHT},
            {SDLK_UP, GESSO_KEY_UP},
            {SDLK_DOWN, GESSO_KEY_DOWN},
            {SDLK_HOME, GESSO_KEY_HOME},
            {SDLK_END, GESSO_KEY_END},
            {SDLK_PAGEUP, GESSO_KEY_PAGE_UP},
            {SDLK_PAGEDOWN, GESSO_KEY_PAGE_DOWN},
            {SDLK_KP_ENTER, GESSO_KEY_ENTER},
            {SDLK_KP_PLUS, '+'},
            {SDLK_KP_MINUS, '-'}};

/* 0 for a key that has no name here, such as Shift. */
static int key_of(SDL_Keycode code) {
    for (size_t i = 0; i < GESSO_COUNT(KEYS); i++) {
        if (KEYS[i].sdl == code) {
            return KEYS[i].key;
        }
    }
    if (code >= SDLK_F1 && code <= SDLK_F12) {
        return GESSO_KEY_F1 + (code - SDLK_F1);
    }
    return code & SDLK_SCANCODE_MASK ? 0 : code;
}

static unsigned modifiers_of(unsigned held) {
    return (held & KMOD_SHIFT ? GESSO_MODIFIER_SHIFT : 0U) |
           (held & KMOD_CTRL ? GESSO_MODIFIER_CONTROL : 0U) |
           (held & KMOD_ALT ? GESSO_MODIFIER_ALT : 0U) |
           (held & KMOD_GUI ? GESSO_MODIFIER_SUPER : 0U);
}

static gesso_event from_key(gesso_window *window, gesso_event_type type,
                            const SDL_KeyboardEvent *key) {
    window->modifiers = modifiers_of(key->keysym.mod);
    int named = key_of(key->keysym.sym);
    return (gesso_event){named ? type : GESSO_EVENT_NONE, .key = named, .is_repeat = key->repeat};
}

/* SDL counts points from the top left. The position is the middle of that point. */
static gesso_event from_mouse(gesso_window *window, gesso_event_type type, int x, int y) {
    gesso_window_state state = gesso_window_state_of(window);
    return (gesso_event){type, .x = ((float)x + 0.5F) * state.pixel_ratio,
                         .y = (float)state.height - ((float)y + 0.5F) * state.pixel_ratio};
}

static gesso_event from_button(gesso_window *window, gesso_event_type type,
                               const SDL_MouseButtonEvent *button) {
    if (button->button > SDL_BUTTON_RIGHT) {
        return (gesso_event){.type = GESSO_EVENT_NONE};
    }
    gesso_event event = from_mouse(window, type, button->x, button->y);
    event.button = 1U << (button->button - SDL_BUTTON_LEFT);
    return event;
}

/* A touchpad's fingers are not on the window, and reach it as a mouse. */
static gesso_event from_finger(gesso_window *window, gesso_event_type type,
                               const SDL_TouchFingerEvent *touch) {
    gesso_window_state state = gesso_window_state_of(window);
    bool is_on_screen = window->sdl.GetTouchDeviceType(touch->touchId) == SDL_TOUCH_DEVICE_DIRECT;
    return (gesso_event){is_on_screen ? type : GESSO_EVENT_NONE, .x = touch->x * (float)state.width,
                         .y = (1 - touch->y) * (float)state.height,
                         .finger = (uint64_t)touch->fingerId + 1};
}

static gesso_event_type type_of_window_event(const SDL_WindowEvent *event) {
    switch (event->event) {
    case SDL_WINDOWEVENT_LEAVE:
        return GESSO_EVENT_LEAVE;
    case SDL_WINDOWEVENT_EXPOSED:
    case SDL_WINDOWEVENT_RESTORED:
    case SDL_WINDOWEVENT_SIZE_CHANGED:
    case SDL_WINDOWEVENT_DISPLAY_CHANGED:
        return GESSO_EVENT_RESIZE;
    default:
        return GESSO_EVENT_NONE;
    }
}

static gesso_event translate(gesso_window *window, const SDL_Event *raw) {
    switch (raw->type) {
    case SDL_MOUSEMOTION:
        return from_mouse(window, GESSO_EVENT_MOVE, raw->motion.x, raw->motion.y);
    case SDL_MOUSEBUTTONDOWN:
        return from_button(window, GESSO_EVENT_PRESS, &raw->button);
    case SDL_MOUSEBUTTONUP:
        return from_button(window, GESSO_EVENT_RELEASE, &raw->button);
    case SDL_MOUSEWHEEL:
        return (gesso_event){GESSO_EVENT_WHEEL, .dx = raw->wheel.preciseX,
                             .dy = raw->wheel.preciseY};
    case SDL_FINGERMOTION:
        return from_finger(window, GESSO_EVENT_MOVE, &raw->tfinger);
    case SDL_FINGERDOWN:
        return from_finger(window, GESSO_EVENT_PRESS, &raw->tfinger);
    case SDL_FINGERUP:
        return from_finger(window, GESSO_EVENT_RELEASE, &raw->tfinger);
    case SDL_KEYDOWN:
        return from_key(window, GESSO_EVENT_KEY_DOWN, &raw->key);
    case SDL_KEYUP:
        return from_key(window, GESSO_EVENT_KEY_UP, &raw->key);
    case SDL_TEXTINPUT:
        return (gesso_event){GESSO_EVENT_TEXT, .text = raw->text.text};
    case SDL_DROPFILE:
        return (gesso_event){GESSO_EVENT_DROP, .text = raw->drop.file};
    case SDL_DROPCOMPLETE:
        return (gesso_event){.type = GESSO_EVENT_DROP_END};
    case SDL_WINDOWEVENT:
        return (gesso_event){.type = type_of_window_event(&raw->window)};
    case SDL_QUIT:
        return (gesso_event){.type = GESSO_EVENT_CLOSE};
    default:
        return (gesso_event){.type = GESSO_EVENT_NONE};
    }
}

void gesso_window_forget_event(gesso_window *window) {
    if (window->last_event.type == SDL_DROPFILE || window->last_event.type == SDL_DROPTEXT) {
        window->sdl.free(window->last_event.drop.file);
    }
    window->last_event.type = SDL_FIRSTEVENT;
}

bool gesso_window_next_event(gesso_window *window, double wait_seconds, gesso_event *event) {
    gesso_window_forget_event(window);
    double wait_ms = ceil(fmax(wait_seconds, 0) * 1e3);
    if (!window->sdl.WaitEventTimeout(&window->last_event, wait_ms < INT_MAX ? (int)wait_ms : -1)) {
        return false;
    }
    *event = translate(window, &window->last_event);
    event->modifiers = window->modifiers;
    event->time = (window->sdl.GetTicks() - window->last_event.common.timestamp) * -1e-3;
    return true;
}

#endif
