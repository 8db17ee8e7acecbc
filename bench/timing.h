/* What the benchmark programs share: a clock, medians, and a turntable of frames. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <gesso/gesso.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    MOST_FRAMES = 60,
    TURN_DEGREES = 2 /* as `gesso --benchmark` turns */
};

static inline double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static inline int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of all times but the first, which includes compiling shaders. Sorts them. */
static inline double steady_median(double *times, size_t count) {
    qsort(times + 1, count - 1, sizeof *times, ascending);
    return (times[(count + 1) / 2] + times[count / 2]) / 2;
}

/* A target of the usual size, and a list that starts by clearing it to white. */
typedef struct stage {
    gesso_context *context;
    gesso_target *target;
    gesso_draw_list *list;
    gesso_view view;
} stage;

static inline bool stage_open(stage *set, bool has_depth, gesso_error *error) {
    *set = (stage){gesso_context_create(NULL, error), .view = {.width = WIDTH, .height = HEIGHT}};
    gesso_target_desc size = {WIDTH, HEIGHT, .depth = has_depth};
    gesso_draw_call clear = {.clear = {.color = true, .depth = has_depth, .rgba = {1, 1, 1, 1}}};
    return set->context && (set->target = gesso_target_create(set->context, &size, error)) &&
           (set->list = gesso_draw_list_create(set->context, error)) &&
           gesso_draw_list_add(set->list, &clear, error);
}

static inline void stage_close(stage *set) {
    gesso_draw_list_destroy(set->list);
    gesso_target_destroy(set->target);
    gesso_context_destroy(set->context);
}

/* Draws one frame and waits for it. */
static inline bool stage_draw(stage *set, gesso_error *error) {
    return gesso_draw_list_run(set->list, &set->view, set->target, error) &&
           gesso_context_finish(set->context, error);
}

/* Draws from 2 to MOST_FRAMES frames, turning between them. */
static inline bool stage_turn(stage *set, size_t frames, double *median_ms, gesso_error *error) {
    double times[MOST_FRAMES];
    for (size_t frame = 0; frame < frames; frame++) {
        double start = now_ms();
        if (!stage_draw(set, error)) {
            return false;
        }
        times[frame] = now_ms() - start;
        gesso_camera_orbit(&set->view.camera, TURN_DEGREES, 0);
    }
    *median_ms = steady_median(times, frames);
    return true;
}

static inline int exit_status(bool ok, const gesso_error *error) {
    if (!ok) {
        fprintf(stderr, "%s\n", error->message);
    }
    return !ok;
}

#endif
