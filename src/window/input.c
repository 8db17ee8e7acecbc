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
            {SDLK_INSERT, GESSO_KEY_INSERT},
            {SDLK_CAPSLOCK, GESSO_KEY_CAPS_LOCK},
            {SDLK_NUMLOCKCLEAR, GESSO_KEY_NUM_LOCK},
            {SDLK_SCROLLLOCK, GESSO_KEY_SCROLL_LOCK},
            {SDLK_PRINTSCREEN, GESSO_KEY_PRINT_SCREEN},
            {SDLK_PAUSE, GESSO_KEY_PAUSE},
            {SDLK_APPLICATION, GESSO_KEY_MENU},
            {SDLK_KP_EQUALS, '='}};

/* In the order of SDL's codes, from SDLK_KP_DIVIDE on. */
static const char KEYPAD[] = "/*-+\r1234567890.";

static bool is_on_keypad(SDL_Keycode code) {
    return (code >= SDLK_KP_DIVIDE && code <= SDLK_KP_PERIOD) || code == SDLK_KP_EQUALS;
}

/* 0 for a key that SDL does not know. */
static int key_of(SDL_Keycode code) {
    for (size_t i = 0; i < GESSO_COUNT(KEYS); i++) {
        if (KEYS[i].sdl == code) {
            return KEYS[i].key;
        }
    }
    if (code >= SDLK_F1 && code <= SDLK_F12) {
        return GESSO_KEY_F1 + (code - SDLK_F1);
    }
    if (code >= SDLK_F13 && code <= SDLK_F24) {
        return GESSO_KEY_F1 + 12 + (code - SDLK_F13);
    }
    if (code >= SDLK_LCTRL && code <= SDLK_RGUI) {
        return GESSO_KEY_LEFT_CONTROL + (code - SDLK_LCTRL);
    }
    if (is_on_keypad(code)) {
        return KEYPAD[code - SDLK_KP_DIVIDE];
    }
    return code & SDLK_SCANCODE_MASK ? GESSO_KEY_OTHER + (code & ~SDLK_SCANCODE_MASK) : code;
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
    return (gesso_event){named ? type : GESSO_EVENT_NONE, .key = named, .is_repeat = key->repeat,
                         .is_keypad = is_on_keypad(key->keysym.sym)};
}

/* SDL counts points from the top left. The position is the middle of that point. */
static gesso_event from_mouse(gesso_window *window, gesso_event_type type, int x, int y) {
    gesso_window_state state = gesso_window_state_of(window);
    int *at = window->pointer;
    at[0] = window->is_mouse_captured ? at[0] : x;
    at[1] = window->is_mouse_captured ? at[1] : y;
    return (gesso_event){type, .x = ((float)at[0] + 0.5F) * state.pixel_ratio,
                         .y = (float)state.height - ((float)at[1] + 0.5F) * state.pixel_ratio};
}

static gesso_event from_button(gesso_window *window, gesso_event_type type,
                               const SDL_MouseButtonEvent *button) {
    if (button->button > SDL_BUTTON_X2) {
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

/* Of no type for a gamepad that has no place. With NULL it finds a free one. */
static gesso_event from_gamepad(const gesso_window *window, gesso_event_type type,
                                const SDL_GameController *pad) {
    for (int i = 0; window->holds_gamepads && i < GESSO_MOST_GAMEPADS; i++) {
        if (window->gamepads[i] == pad) {
            return (gesso_event){type, .gamepad = i};
        }
    }
    return (gesso_event){.type = GESSO_EVENT_NONE};
}

static gesso_event add_gamepad(gesso_window *window, int device) {
    gesso_event event = from_gamepad(window, GESSO_EVENT_GAMEPAD_ADDED, NULL);
    SDL_GameController *pad = event.type ? window->sdl.GameControllerOpen(device) : NULL;
    /* SDL may tell of one twice. */
    if (pad && from_gamepad(window, event.type, pad).type) {
        window->sdl.GameControllerClose(pad);
    } else if (pad) {
        window->gamepads[event.gamepad] = pad;
        return event;
    }
    return (gesso_event){.type = GESSO_EVENT_NONE};
}

/* Gesso's buttons and axes are in the order of SDL's. */
static gesso_event from_open_gamepad(gesso_window *window, const SDL_Event *raw) {
    SDL_GameController *pad = window->sdl.GameControllerFromInstanceID(raw->cdevice.which);
    gesso_event event =
        from_gamepad(window, pad ? GESSO_EVENT_GAMEPAD_REMOVED : GESSO_EVENT_NONE, pad);
    if (event.type == GESSO_EVENT_NONE) {
        return event;
    }
    if (raw->type == SDL_CONTROLLERDEVICEREMOVED) {
        window->sdl.GameControllerClose(pad);
        window->gamepads[event.gamepad] = NULL;
    } else if (raw->type == SDL_CONTROLLERAXISMOTION) {
        event.type = GESSO_EVENT_GAMEPAD_AXIS;
        event.axis = (gesso_axis)raw->caxis.axis;
        bool is_vertical = event.axis == GESSO_AXIS_LEFT_Y || event.axis == GESSO_AXIS_RIGHT_Y;
        event.value = fmaxf((float)raw->caxis.value / INT16_MAX, -1) * (is_vertical ? -1.0F : 1.0F);
    } else {
        event.type = raw->cbutton.state ? GESSO_EVENT_GAMEPAD_DOWN : GESSO_EVENT_GAMEPAD_UP;
        event.button = 1U << raw->cbutton.button;
    }
    return event;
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
        window->pointer[0] += raw->motion.xrel;
        window->pointer[1] += raw->motion.yrel;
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
    case SDL_CONTROLLERDEVICEADDED:
        return add_gamepad(window, raw->cdevice.which);
    case SDL_CONTROLLERDEVICEREMOVED:
    case SDL_CONTROLLERAXISMOTION:
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return from_open_gamepad(window, raw);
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
