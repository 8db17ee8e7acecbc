/* The state of the keys, the mouse and the gamepads, as the events so far have left it. An app
 * keeps one: see docs/games.md. "In this frame" means since the last frame callback. */
#ifndef GESSO_INPUT_H
#define GESSO_INPUT_H

#include <gesso/events.h>

enum {
    GESSO_MOST_GAMEPADS = 4,
    GESSO_MOST_HELD_KEYS = 32,
    /* Added to a key, asks for the keypad's alone: GESSO_KEYPAD + '4'. */
    GESSO_KEYPAD = 0x200000
};

/* Sets of GESSO_BUTTON_ or GESSO_PAD_ flags. */
typedef struct gesso_button_state {
    unsigned held;
    unsigned pressed, released; /* in this frame */
} gesso_button_state;

typedef struct gesso_gamepad {
    bool is_connected;
    gesso_button_state buttons;
    float axes[GESSO_AXIS_COUNT]; /* 0 near their rest, where sticks drift */
} gesso_gamepad;

typedef struct gesso_key_state {
    int key; /* 0 for a free place */
    bool is_held, was_pressed, was_released;
} gesso_key_state;

typedef struct gesso_input {
    float x, y;   /* of the pointer */
    float dx, dy; /* its movement in this frame */
    float wheel;  /* notches in this frame, away from the user */
    float zoom;   /* of pinching in this frame; 1 for none */
    gesso_button_state buttons;
    unsigned modifiers;
    gesso_gamepad gamepads[GESSO_MOST_GAMEPADS];
    gesso_key_state keys[GESSO_MOST_HELD_KEYS]; /* for the three functions below */
} gesso_input;

/* A letter may be given in either case. */
GESSO_API bool gesso_key_is_held(const gesso_input *input, int key);
/* In this frame, however briefly. A key that repeats is pressed only once. */
GESSO_API bool gesso_key_was_pressed(const gesso_input *input, int key);
GESSO_API bool gesso_key_was_released(const gesso_input *input, int key);

#endif
