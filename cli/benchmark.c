#include "benchmark.h"

#include <gesso/gesso.h>

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static const double TURN_DEGREES = 2;

enum {
    DIGITS = 12
};

/* Leaves the stage at the last frame. */
static bool time_frames(gesso_stage_parts *set, double *frame_ms, size_t count,
                        gesso_error *error) {
    gesso_target *target =
        gesso_target_create(set->context,
                            &(gesso_target_desc){.width = set->picture.width,
                                                 .height = set->picture.height,
                                                 .depth = !set->picture.no_depth},
                            error);
    gesso_draw_list *list = target ? gesso_draw_list_create(set->context, error) : NULL;
    gesso_draw_call clear = {.clear = {.color = true, .depth = true}};
    bool ok = list && gesso_color_parse(set->picture.background, clear.clear.rgba, error) &&
              gesso_draw_list_add(list, &clear, error) &&
              gesso_draw_list_add_producer(list, gesso_draw_list_producer(set->list), error);
    for (size_t frame = 0; ok && frame < count; frame++) {
        if (frame > 0) {
            gesso_camera_turn(&set->camera, 0, -TURN_DEGREES, 0);
        }
        gesso_view view = {set->camera, .width = set->picture.width, .height = set->picture.height};
        double start = gesso_clock_seconds();
        ok = gesso_draw_list_run(list, &view, target, error) &&
             gesso_context_finish(set->context, error);
        frame_ms[frame] = 1000 * (gesso_clock_seconds() - start);
    }
    gesso_draw_list_destroy(list);
    gesso_target_destroy(target);
    return ok;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double thousandths(double value) {
    return round(value * 1000) / 1000;
}

static bool report(const gesso_stage_parts *set, double *frame_ms, size_t count,
                   gesso_error *error) {
    /* The first frame also compiles shaders, and so is reported apart. */
    double first = frame_ms[0];
    double *steady = frame_ms + (count > 1);
    size_t steady_count = count - (count > 1);
    qsort(steady, steady_count, sizeof *steady, ascending);
    double median = (steady[steady_count / 2] + steady[(steady_count - 1) / 2]) / 2;
    bool is_on_cpu = set->scene && gesso_scene_sphere_path(set->scene) == GESSO_SPHERES_CPU;
    json_t *times = json_pack(
        "{sIsfsfsfssss}", "frames", (json_int_t)count, "median_ms", thousandths(median), "worst_ms",
        thousandths(steady[steady_count - 1]), "first_ms", thousandths(first), "renderer",
        gesso_context_driver(set->context)->renderer, "spheres", is_on_cpu ? "cpu" : "gl");
    bool ok = times &&
              json_dumpf(times, stdout,
                         JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS)) == 0 &&
              putchar('\n') != EOF;
    json_decref(times);
    return ok || gesso_fail(error, "cannot write the report");
}

bool benchmark(gesso_stage *stage, bool writes, gesso_error *error) {
    size_t count = strtoul(gesso_options_get(gesso_stage_options(stage), "benchmark"), NULL, 10);
    gesso_stage_parts *set =
        gesso_stage_set(stage, "samples", "1", error) ? gesso_stage_prepare(stage, error) : NULL;
    if (!set) {
        return false;
    }
    if (set->kind == GESSO_STAGE_IMAGE) {
        return gesso_fail(error, "%s: an image has no frames to time",
                          gesso_stage_input_at(stage, 0).name);
    }
    double *frame_ms = calloc(count, sizeof *frame_ms);
    if (!frame_ms) {
        return gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory");
    }
    gesso_heap_prepare_for_drawing();
    bool ok = time_frames(set, frame_ms, count, error) &&
              (!writes || gesso_stage_save(stage, NULL, error)) &&
              report(set, frame_ms, count, error);
    free(frame_ms);
    return ok;
}
