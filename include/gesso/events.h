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
    GESSO_EVENT_CLOSE  /* the user has closed the window, and the loop ends */
} gesso_event_type;

enum {
    GESSO_BUTTON_LEFT = 1,
    GESSO_BUTTON_MIDDLE = 2,
    GESSO_BUTTON_RIGHT = 4
};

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
    GESSO_KEY_F1 /* F2 to F12 follow */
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
} gesso_event;

#endif
