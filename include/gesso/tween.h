/* Nodes that change by themselves: tweens, and sprites that play the frames of a sheet. Both end
 * with their node. A `done` action may do anything but destroy the canvas. See docs/sprites.md. */
#ifndef GESSO_TWEEN_H
#define GESSO_TWEEN_H

#include <gesso/sprite.h>

typedef enum gesso_easing {
    GESSO_EASE_IN_OUT, /* starts and ends slowly */
    GESSO_EASE_LINEAR,
    GESSO_EASE_IN,
    GESSO_EASE_OUT,
    GESSO_EASE_BACK, /* overshoots, and comes back */
    GESSO_EASE_BOUNCE,
    GESSO_EASE_ELASTIC
} gesso_easing;

typedef struct gesso_tween {
    float *values; /* such as the node's `position`; any floats that outlast the node will do */
    size_t count;  /* up to 4; default 1 */
    float to[4];
    double seconds;
    double delay; /* in seconds; it starts from what the values are then */
    gesso_easing easing;
    bool loops;    /* for ever */
    bool reverses; /* goes back to the start, in as many seconds again */
    gesso_node_action done;
} gesso_tween;

/* As it starts, it ends the node's other running tweens of the same values. */
GESSO_API bool gesso_node_tween(gesso_node *node, const gesso_tween *tween, gesso_error *error);

/* A grid of frames, counted from 0 along the rows, from the top left. */
typedef struct gesso_frame_animation {
    int columns, rows;       /* default 1 */
    int first, count;        /* default: all from the first on */
    float frames_per_second; /* default 12 */
    bool plays_once;         /* and stays at its last frame */
    gesso_rect sheet;        /* the grid's part of the texture; default: all */
    int gap;                 /* in texels, between frames */
    gesso_node_action done;
} gesso_frame_animation;

/* Sets a sprite's region, and its size if that was the region's. It replaces any other animation;
 * the same one again plays on, so this may be called in every frame. */
GESSO_API bool gesso_node_play(gesso_node *node, const gesso_frame_animation *animation,
                               gesso_error *error);

/* Ends its tweens and its animation where they are, with no `done`. */
GESSO_API void gesso_node_stop(gesso_node *node);

/* Moves them all on. A screen does this for its own canvas, while it is the top one. Fails only if
 * an action does. */
GESSO_API bool gesso_canvas_advance(gesso_canvas *canvas, double seconds, gesso_error *error);

#endif
