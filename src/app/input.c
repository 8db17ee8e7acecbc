/* From events to the state of the keys, the mouse and the gamepads. */
#include "app/loop.h"

#include <math.h>

/* The share of a stick's travel within which it counts as at rest. */
static const float DEAD_ZONE = 0.15F;

static void take_key(gesso_input *input, const gesso_event *event) {
    int key = event->key + (event->is_keypad ? GESSO_KEYPAD : 0);
    gesso_key_state *place = NULL;
    for (gesso_key_state *state = input->keys; state < input->keys + GESSO_MOST_HELD_KEYS;
         state++) {
        place = state->key == key || (!place && state->key == 0) ? state : place;
    }
    bool is_down = event->type == GESSO_EVENT_KEY_DOWN;
    if (place) {
        *place = (gesso_key_state){key, is_down, place->was_pressed || (is_down && !place->is_held),
                                   place->was_released || (!is_down && place->is_held)};
    }
}

static void hold_buttons(gesso_button_state *buttons, unsigned held) {
    buttons->pressed |= held & ~buttons->held;
    buttons->released |= buttons->held & ~held;
    buttons->held = held;
}

static void take_gamepad(gesso_gamepad *pad, const gesso_event *event) {
    pad->is_connected = true;
    if (event->type == GESSO_EVENT_GAMEPAD_REMOVED) {
        hold_buttons(&pad->buttons, 0);
        *pad = (gesso_gamepad){.buttons = pad->buttons};
    } else if (event->type == GESSO_EVENT_GAMEPAD_DOWN) {
        hold_buttons(&pad->buttons, pad->buttons.held | event->button);
    } else if (event->type == GESSO_EVENT_GAMEPAD_UP) {
        hold_buttons(&pad->buttons, pad->buttons.held & ~event->button);
    } else if (event->type == GESSO_EVENT_GAMEPAD_AXIS && (size_t)event->axis < GESSO_AXIS_COUNT) {
        float travel = fmaxf(fminf(fabsf(event->value), 1) - DEAD_ZONE, 0) / (1 - DEAD_ZONE);
        pad->axes[event->axis] = copysignf(travel, event->value);
    }
}

/* The key events of a script need state no modifiers. */
static unsigned held_modifiers(const gesso_input *input) {
    static const unsigned FLAGS[] = {GESSO_MODIFIER_CONTROL, GESSO_MODIFIER_SHIFT,
                                     GESSO_MODIFIER_ALT, GESSO_MODIFIER_SUPER};
    unsigned held = 0;
    for (int key = GESSO_KEY_LEFT_CONTROL; key <= GESSO_KEY_RIGHT_SUPER; key++) {
        held |= gesso_key_is_held(input, key) ? FLAGS[(key - GESSO_KEY_LEFT_CONTROL) % 4] : 0;
    }
    return held;
}

void gesso_input_take(gesso_input *input, const gesso_event *event) {
    gesso_event_type type = event->type;
    if (type == GESSO_EVENT_KEY_DOWN || type == GESSO_EVENT_KEY_UP) {
        take_key(input, event);
        input->modifiers = event->modifiers | held_modifiers(input);
    } else if (type == GESSO_EVENT_MOVE) {
        input->dx += event->dx;
        input->dy += event->dy;
    } else if (type == GESSO_EVENT_WHEEL) {
        input->wheel += event->dy;
    } else if (type == GESSO_EVENT_PINCH) {
        input->zoom *= event->zoom;
    } else if (type >= GESSO_EVENT_GAMEPAD_ADDED &&
               (unsigned)event->gamepad < GESSO_MOST_GAMEPADS) {
        take_gamepad(&input->gamepads[event->gamepad], event);
    }
    input->x = event->x;
    input->y = event->y;
    hold_buttons(&input->buttons, event->buttons);
}

void gesso_input_start_frame(gesso_input *input) {
    input->dx = input->dy = input->wheel = 0;
    input->zoom = 1;
    input->buttons.pressed = input->buttons.released = 0;
    for (size_t i = 0; i < GESSO_MOST_GAMEPADS; i++) {
        input->gamepads[i].buttons.pressed = input->gamepads[i].buttons.released = 0;
    }
    for (gesso_key_state *state = input->keys; state < input->keys + GESSO_MOST_HELD_KEYS;
         state++) {
        *state = (gesso_key_state){state->is_held ? state->key : 0, .is_held = state->is_held};
    }
}

/* A plain key stands for the keypad's too. */
static gesso_key_state state_of(const gesso_input *input, int key) {
    key = key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
    gesso_key_state all = {.key = key};
    for (size_t i = 0; i < GESSO_MOST_HELD_KEYS; i++) {
        const gesso_key_state *state = &input->keys[i];
        if (state->key == key || state->key - GESSO_KEYPAD == key) {
            all.is_held |= state->is_held;
            all.was_pressed |= state->was_pressed;
            all.was_released |= state->was_released;
        }
    }
    return all;
}

bool gesso_key_is_held(const gesso_input *input, int key) {
    return state_of(input, key).is_held;
}

bool gesso_key_was_pressed(const gesso_input *input, int key) {
    return state_of(input, key).was_pressed;
}

bool gesso_key_was_released(const gesso_input *input, int key) {
    return state_of(input, key).was_released;
}

void gesso_app_set_full_screen(gesso_app *app, bool is_full_screen) {
    gesso_window *window = ((gesso_loop *)app)->window;
    app->is_full_screen = is_full_screen;
    if (window) {
        gesso_window_set_full_screen(window, is_full_screen);
    }
}

void gesso_app_capture_mouse(gesso_app *app, bool is_captured) {
    gesso_loop *loop = (gesso_loop *)app;
    if (app->is_mouse_captured == is_captured) {
        return;
    }
    app->is_mouse_captured = is_captured;
    loop->pointer.is_placed = false; /* so that its jump is no movement */
    if (loop->window) {
        gesso_window_capture_mouse(loop->window, is_captured);
    }
}
