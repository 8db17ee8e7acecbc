#include "app/pointer.h"

#include <math.h>

static const double DOUBLE_CLICK_SECONDS = 0.5;
/* How far a click may stray. */
static const float MOUSE_SLOP_POINTS = 4;
static const float FINGER_SLOP_POINTS = 16;

static float spread(const gesso_finger fingers[2]) {
    return hypotf(fingers[0].x - fingers[1].x, fingers[0].y - fingers[1].y);
}

static gesso_event pinch(const gesso_finger before[2], const gesso_finger after[2],
                         const gesso_event *move) {
    float x = (after[0].x + after[1].x) / 2;
    float y = (after[0].y + after[1].y) / 2;
    return (gesso_event){GESSO_EVENT_PINCH,
                         move->time,
                         x,
                         y,
                         x - (before[0].x + before[1].x) / 2,
                         y - (before[0].y + before[1].y) / 2,
                         .zoom = fmaxf(spread(after), 1) / fmaxf(spread(before), 1),
                         .modifiers = move->modifiers};
}

/* Lets the first finger through as a mouse, until a second makes a pinch of the two. */
static void track_finger(gesso_pointer *pointer, gesso_event *event) {
    gesso_finger *fingers = pointer->fingers;
    uint64_t wanted = event->type == GESSO_EVENT_PRESS ? 0 : event->finger;
    int index = fingers[0].id == wanted ? 0 : 1;
    if (fingers[index].id != wanted) {
        event->type = GESSO_EVENT_NONE;
        return;
    }
    const gesso_finger before[2] = {fingers[0], fingers[1]};
    fingers[index] =
        (gesso_finger){event->type == GESSO_EVENT_RELEASE ? 0 : event->finger, event->x, event->y};
    bool are_two = fingers[0].id && fingers[1].id;
    if (are_two && !pointer->is_pinching) {
        pointer->is_pinching = true;
        pointer->press.clicks = 0;
        *event = (gesso_event){GESSO_EVENT_RELEASE, event->time, pointer->x, pointer->y,
                               .finger = fingers[0].id};
    } else if (are_two && event->type == GESSO_EVENT_MOVE) {
        *event = pinch(before, fingers, event);
    } else if (pointer->is_pinching) {
        pointer->is_pinching = fingers[0].id || fingers[1].id;
        event->type = GESSO_EVENT_NONE;
    }
}

static void track_buttons(gesso_pointer *pointer, gesso_event *event, float pixel_ratio) {
    gesso_event *press = &pointer->press;
    float slop = (event->finger ? FINGER_SLOP_POINTS : MOUSE_SLOP_POINTS) * pixel_ratio;
    if (hypotf(event->x - press->x, event->y - press->y) > slop) {
        press->clicks = 0;
    }
    if (event->type == GESSO_EVENT_MOVE) {
        event->dx = pointer->is_placed ? event->x - pointer->x : 0;
        event->dy = pointer->is_placed ? event->y - pointer->y : 0;
        return;
    }
    event->button = event->button ? event->button : GESSO_BUTTON_LEFT;
    event->clicks = event->button == press->button ? press->clicks : 0;
    if (event->type == GESSO_EVENT_PRESS) {
        event->clicks = event->time - press->time < DOUBLE_CLICK_SECONDS ? event->clicks + 1 : 1;
        pointer->buttons |= event->button;
        *press = *event;
    } else {
        pointer->buttons &= ~event->button;
    }
}

static bool is_pointing(const gesso_event *event) {
    return event->type == GESSO_EVENT_PRESS || event->type == GESSO_EVENT_RELEASE ||
           event->type == GESSO_EVENT_MOVE;
}

void gesso_pointer_track(gesso_pointer *pointer, gesso_event *event, float pixel_ratio) {
    if (event->finger && is_pointing(event)) {
        track_finger(pointer, event);
    }
    if (is_pointing(event)) {
        track_buttons(pointer, event, pixel_ratio);
        pointer->x = event->x;
        pointer->y = event->y;
        pointer->is_placed = true;
    } else if (event->type != GESSO_EVENT_PINCH) {
        event->x = pointer->x;
        event->y = pointer->y;
    }
    event->buttons = pointer->buttons;
}
