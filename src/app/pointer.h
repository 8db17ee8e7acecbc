/* What raw presses and moves amount to: drags, clicks and pinches. */
#ifndef GESSO_APP_POINTER_H
#define GESSO_APP_POINTER_H

#include <gesso/events.h>

typedef struct gesso_finger {
    uint64_t id; /* 0: not down */
    float x, y;
} gesso_finger;

/* Start from zeros. */
typedef struct gesso_pointer {
    float x, y;
    bool is_placed;
    unsigned buttons;
    gesso_event press; /* the last; its `clicks` is 0 once the pointer has strayed from it */
    gesso_finger fingers[2];
    bool is_pinching; /* until both fingers have lifted */
} gesso_pointer;

/* Completes the event, or makes it another, or GESSO_EVENT_NONE. */
void gesso_pointer_track(gesso_pointer *pointer, gesso_event *event, float pixel_ratio);

#endif
