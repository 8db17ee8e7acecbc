/* Plays examples/level.c in a window of 1280x720, with the hero running in a circle, the camera
 * turning and sparks flying. Prints the median frame and the one that a twentieth are slower than.
 * It needs a display. */
#define main play_by_hand
int main(void);
#include "../examples/level.c" // NOLINT(bugprone-suspicious-include)
#undef main

#include "timing.h"

enum {
    FRAMES = 240,
    FRAMES_A_BURST = 40
};

static double starts[FRAMES + 1];

static bool play_by_itself(gesso_screen *screen, gesso_error *error) {
    gesso_app *app = screen->app;
    starts[app->frame] = now_ms();
    app->time_step = 1.0 / 60;
    app->input.gamepads[0].axes[GESSO_AXIS_LEFT_Y] = 0.7F;
    app->input.gamepads[0].axes[GESSO_AXIS_RIGHT_X] = 0.6F;
    if (app->frame % FRAMES_A_BURST == 0) {
        gesso_emitter_emit(sparks, feet, 150);
    }
    if (app->frame == FRAMES) {
        gesso_app_quit(app);
    }
    return frame(screen, error);
}

int main(void) {
    gesso_app_desc desc = WINDOW;
    desc.no_vsync = true;
    gesso_error error;
    if (gesso_screen_run(&desc, &(gesso_screen_desc){start, .frame = play_by_itself}, &error)) {
        return exit_status(false, &error);
    }
    for (int i = 0; i < FRAMES; i++) {
        starts[i] = starts[i + 1] - starts[i];
    }
    double median_ms = steady_median(starts, FRAMES);
    printf("{\"frame_ms\":%.3f,\"slow_frame_ms\":%.3f}\n", median_ms, starts[FRAMES - FRAMES / 20]);
}
