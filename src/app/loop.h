/* The insides of a running app. */
#ifndef GESSO_APP_LOOP_H
#define GESSO_APP_LOOP_H

#include "app/pointer.h"
#include "render/cpu/planes.h"
#include "window/window.h"

#include <gesso/capture.h>
#include <stdatomic.h>

/* What refining needs, kept from one still picture to the next. */
typedef struct gesso_refiner {
    gesso_draw_list *list;
    gesso_capture *capture;
    uint8_t *rgba;
    gesso_texture *texture;
    gesso_program *paste;
    gesso_rect size;       /* empty if all this is to be made anew */
    uint64_t disturbances; /* the loop's, when the refinement under way began */
    bool gave_way;
} gesso_refiner;

typedef struct gesso_loop {
    gesso_app app; /* first, so that the app leads back to its loop */
    gesso_app_desc desc;
    char *background;
    gesso_clear clear;
    gesso_window *window;
    gesso_target *screen; /* the window's framebuffer, or what stands in for it */
    gesso_target *canvas; /* on demand only: the picture under the overlay */
    gesso_effects *effects;
    gesso_target *plain;     /* with effects only: the picture before them */
    gesso_draw_list *finish; /* which runs them */
    gesso_planes painted;    /* with no GPU only: the frame in memory */
    gesso_refiner refiner;
    gesso_pointer pointer;

    gesso_camera drawn_camera;
    bool wants_list, wants_overlay;
    bool is_rough;         /* the canvas is still to be refined */
    bool is_canvas_behind; /* the last frame went past it, to the window */
    double disturbed_at;   /* when `list` was last drawn, or input came that may have drawn it */
    uint64_t disturbances;

    double epoch; /* of the app's clock */
    double timer_at;
    atomic_bool is_woken;
    bool is_quitting;
    bool has_controls; /* so input brings a frame, even on demand */
} gesso_loop;

/* The app's clock, which with no window moves only from frame to frame. */
double gesso_loop_now(const gesso_loop *loop);

/* events.c: hands an event to the program; and the wake-up and the timer, if they are due. */
bool gesso_loop_deliver(gesso_loop *loop, gesso_event event, gesso_error *error);
bool gesso_loop_deliver_due(gesso_loop *loop, gesso_error *error);
/* Waits that long for the window's first event, and delivers all that have come. */
bool gesso_loop_take_events(gesso_loop *loop, double wait_seconds, gesso_error *error);
/* Notes that a refinement under way can no longer be trusted, and that the next should wait. */
void gesso_loop_disturb(gesso_loop *loop);

/* input.c */
void gesso_input_take(gesso_input *input, const gesso_event *event);
void gesso_input_start_frame(gesso_input *input);

/* frame.c */
bool gesso_loop_list_is_stale(const gesso_loop *loop);
/* Runs the frame callback, draws what is stale and shows the result. */
bool gesso_loop_draw_frame(gesso_loop *loop, gesso_error *error);
/* Shows the canvas, if there is one, and the overlay. */
bool gesso_loop_present(gesso_loop *loop, gesso_error *error);

/* refine.c: gives way to input, and then leaves the canvas rough, which is no failure. */
bool gesso_loop_refine(gesso_loop *loop, gesso_error *error);
void gesso_refiner_release(gesso_refiner *refiner);

/* headless.c */
bool gesso_loop_resolve_headless(gesso_loop *loop, gesso_error *error);
bool gesso_loop_run_headless(gesso_loop *loop, gesso_error *error);

#endif
