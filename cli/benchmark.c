#include "benchmark.h"

#include "report.h"

#include <stdlib.h>

static const double TURN_DEGREES = 2;

/* Leaves the stage at the last frame. */
static bool time_frames(stage *set, double *frame_ms, size_t count, gesso_error *error) {
    set->picture.samples = 1;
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
        double start = now_seconds();
        ok = gesso_draw_list_run(list, &view, target, error) &&
             gesso_context_finish(set->context, error);
        frame_ms[frame] = 1000 * (now_seconds() - start);
    }
    gesso_draw_list_destroy(list);
    gesso_target_destroy(target);
    return ok;
}

bool benchmark(job *work, gesso_error *error) {
    stage *set = &work->set;
    size_t count = (size_t)set->given->benchmark_frames;
    if (set->kind == STAGE_IMAGE) {
        return gesso_fail(error, "%s: an image has no frames to time", set->inputs.items[0].name);
    }
    double *frame_ms = calloc(count, sizeof *frame_ms);
    if (!frame_ms) {
        return gesso_fail(error, "out of memory");
    }
    bool ok = time_frames(set, frame_ms, count, error) && job_write(work, error) &&
              report_benchmark(frame_ms, count, gesso_context_driver(set->context),
                               set->scene ? gesso_scene_sphere_path(set->scene) : GESSO_SPHERES_GL,
                               error);
    free(frame_ms);
    return ok;
}
