/* Input, as plain data. Positions are in the picture's pixels, from its bottom left corner. */
#ifndef GESSO_EVENTS_H
#define GESSO_EVENTS_H

#include <gesso/base.h>

typedef enum gesso_event_type {
    GESSO_EVENT_NONE,
    /* The mouse, or one finger, which acts as its left button. */
    GESSO_EVENT_PRESS,
    GESSO_EVENT_RELEASE,
    GESSO_EVENT_MOVE,
    GESSO_EVENT_LEAVE, /* the mouse has left the window */
    GESSO_EVENT_WHEEL, /* dx, dy are notches: to the right, and away from the user */
    GESSO_EVENT_PINCH, /* two fingers: x, y, dx, dy are of their midpoint */
    GESSO_EVENT_KEY_DOWN,
    GESSO_EVENT_KEY_UP,
    GESSO_EVENT_TEXT,     /* what was typed, in `text` */
    GESSO_EVENT_DROP,     /* the path of one dropped file, in `text` */
    GESSO_EVENT_DROP_END, /* after the last of the files that were dropped together */
    GESSO_EVENT_RESIZE,
    GESSO_EVENT_WAKE,  /* from gesso_app_wake() */
    GESSO_EVENT_TIMER, /* from gesso_app_set_timer() */
    GESSO_EVENT_CLOSE, /* the user has closed the window, and the loop ends */
    GESSO_EVENT_GAMEPAD_ADDED,
    GESSO_EVENT_GAMEPAD_REMOVED,
    GESSO_EVENT_GAMEPAD_DOWN, /* of `button` */
    GESSO_EVENT_GAMEPAD_UP,
    GESSO_EVENT_GAMEPAD_AXIS /* `axis` has a new `value` */
} gesso_event_type;

enum {
    GESSO_BUTTON_LEFT = 1,
    GESSO_BUTTON_MIDDLE = 2,
    GESSO_BUTTON_RIGHT = 4,
    GESSO_BUTTON_BACK = 8,
    GESSO_BUTTON_FORWARD = 16
};

/* A gamepad's buttons, named as on an Xbox's: A is the lowest of the four. */
enum {
    GESSO_PAD_A = 1 << 0,
    GESSO_PAD_B = 1 << 1,
    GESSO_PAD_X = 1 << 2,
    GESSO_PAD_Y = 1 << 3,
    GESSO_PAD_BACK = 1 << 4,
    GESSO_PAD_GUIDE = 1 << 5,
    GESSO_PAD_START = 1 << 6,
    GESSO_PAD_LEFT_STICK = 1 << 7,
    GESSO_PAD_RIGHT_STICK = 1 << 8,
    GESSO_PAD_LEFT_SHOULDER = 1 << 9,
    GESSO_PAD_RIGHT_SHOULDER = 1 << 10,
    GESSO_PAD_UP = 1 << 11,
    GESSO_PAD_DOWN = 1 << 12,
    GESSO_PAD_LEFT = 1 << 13,
    GESSO_PAD_RIGHT = 1 << 14
};

/* A stick goes from -1 to 1, to the right and upwards; a trigger from 0 to 1. */
typedef enum gesso_axis {
    GESSO_AXIS_LEFT_X,
    GESSO_AXIS_LEFT_Y,
    GESSO_AXIS_RIGHT_X,
    GESSO_AXIS_RIGHT_Y,
    GESSO_AXIS_LEFT_TRIGGER,
    GESSO_AXIS_RIGHT_TRIGGER,
    GESSO_AXIS_COUNT
} gesso_axis;

enum {
    GESSO_MODIFIER_SHIFT = 1,
    GESSO_MODIFIER_CONTROL = 2,
    GESSO_MODIFIER_ALT = 4,
    GESSO_MODIFIER_SUPER = 8
};

/* Any other key is the code point that it types alone, such as 'r' or ' '. */
enum {
    GESSO_KEY_BACKSPACE = '\b',
    GESSO_KEY_TAB = '\t',
    GESSO_KEY_ENTER = '\r',
    GESSO_KEY_ESCAPE = 0x1b,
    GESSO_KEY_DELETE = 0x7f,
    GESSO_KEY_LEFT = 0x110000, /* past Unicode */
    GESSO_KEY_RIGHT,
    GESSO_KEY_UP,
    GESSO_KEY_DOWN,
    GESSO_KEY_HOME,
    GESSO_KEY_END,
    GESSO_KEY_PAGE_UP,
    GESSO_KEY_PAGE_DOWN,
    GESSO_KEY_F1, /* F2 to F24 follow */
    GESSO_KEY_INSERT = GESSO_KEY_F1 + 24,
    GESSO_KEY_CAPS_LOCK,
    GESSO_KEY_NUM_LOCK,
    GESSO_KEY_SCROLL_LOCK,
    GESSO_KEY_PRINT_SCREEN,
    GESSO_KEY_PAUSE,
    GESSO_KEY_MENU,
    GESSO_KEY_LEFT_CONTROL,
    GESSO_KEY_LEFT_SHIFT,
    GESSO_KEY_LEFT_ALT,
    GESSO_KEY_LEFT_SUPER,
    GESSO_KEY_RIGHT_CONTROL,
    GESSO_KEY_RIGHT_SHIFT,
    GESSO_KEY_RIGHT_ALT,
    GESSO_KEY_RIGHT_SUPER,
    GESSO_KEY_OTHER = 0x120000 /* plus its number in SDL, for a key such as Volume Up */
};

typedef struct gesso_event {
    gesso_event_type type;
    double time;      /* in seconds, on the app's clock */
    float x, y;       /* of the pointer; for events of other kinds, where it last was */
    float dx, dy;     /* since the pointer's last event */
    float zoom;       /* of a pinch: the fingers' distance over what it was */
    unsigned button;  /* that was pressed or released; default left */
    unsigned buttons; /* that are held after the event */
    /* Of a press or release: 1, or 2 for a double click, and so on. A release has 0 if it is no
     * click, because the pointer was dragged or a second finger came down. */
    int clicks;
    uint64_t finger; /* 0 for the mouse */
    int key;
    bool is_repeat;
    unsigned modifiers;
    const char *text;  /* UTF-8, which lasts only for the callback */
    int width, height; /* after a resize */
    bool is_keypad;    /* where the key is '0' to '9', '.', '+', '-', '*', '/', '=' or Enter */
    int gamepad;       /* from 0 */
    gesso_axis axis;
    float value;
} gesso_event;

#endif
