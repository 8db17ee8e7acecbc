#include "render.h"

#include "batch.h"
#include "frames.h"
#include "report.h"

#include <stdlib.h>

static const double BENCHMARK_TURN_DEGREES = 2;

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
            gesso_camera_turn(&set->camera, 0, -BENCHMARK_TURN_DEGREES, 0);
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

static bool benchmark(job *work, size_t count, gesso_error *error) {
    stage *set = &work->set;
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

static bool is_batch(const options *given) {
    return pattern_has_name(given->output) || pattern_has_name(given->depth);
}

static bool check_frame_options(const options *given, gesso_error *error) {
    int lengths =
        (given->spin_frames > 0) + (given->frame_count > 0) + (given->duration_seconds > 0);
    bool has_range = given->first.is_given || given->last.is_given || given->stride > 0;
    if (!has_frames(given) && (lengths > 0 || has_range || given->frames_per_second > 0)) {
        return gesso_fail(error, "frames need an output that can hold them: a .mp4, .webm or .gif, "
                                 "or a name with %%04d");
    }
    if (lengths > 1) {
        return gesso_fail(error, "give only one of --spin, --frames and --duration");
    }
    if (has_range && given->holds_frame) {
        return gesso_fail(error, "give either --frame, or --first, --last and --stride");
    }
    if (given->last.is_given && given->last.number < given->first.number) {
        return gesso_fail(error, "--last comes before --first");
    }
    return given->duration_seconds * frame_rate(given) <= MOST_FRAMES ||
           gesso_fail(error, "--duration: that is more than %d frames", MOST_FRAMES);
}

bool render_check_options(const options *given, gesso_error *error) {
    if (gesso_is_movie_path(given->output)) {
        if (pattern_has_number(given->output) || given->depth) {
            return gesso_fail(error, "a video is one file, with no %%04d and no --depth");
        }
        if (given->shard.count > 0 && !is_batch(given)) {
            return gesso_fail(error, "--shard cannot split a video; write frames with %%04d, and "
                                     "join them afterwards");
        }
    }
    if (given->output && given->depth &&
        (pattern_has_name(given->output) != pattern_has_name(given->depth) ||
         pattern_has_number(given->output) != pattern_has_number(given->depth))) {
        return gesso_fail(error, "-o and --depth need {name} and %%04d in both or in neither");
    }
    bool has_many = has_frames(given) || is_batch(given);
    if (given->shard.count > 0 && !has_many) {
        return gesso_fail(error, "--shard needs an output with %%04d or {name}");
    }
    if (given->benchmark_frames > 0 && (has_many || given->skips_existing)) {
        return gesso_fail(error, "--benchmark writes only its last frame, to one image");
    }
    return check_frame_options(given, error);
}

static bool write_scene(job *work, const options *given, gesso_error *error) {
    /* Before the slow work, for outputs whose names do not depend on it. */
    const input any = {.name = ""};
    if (!pattern_has_number(given->output) && !pattern_has_number(given->depth)) {
        if (!job_check_outputs(work, given, &any, 0, error)) {
            return false;
        }
        if (outputs_are_finished(given, &any, 0)) {
            return true;
        }
    }
    bool ok = stage_open(&work->set, given, plays_trajectory(given), error) &&
              (given->benchmark_frames ? benchmark(work, (size_t)given->benchmark_frames, error)
                                       : job_watch(work, error) && job_write(work, error));
    if (ok) {
        progress_hide(&work->bar);
        stage_print_notes(&work->set);
    }
    stage_release(&work->set);
    return ok;
}

/* Mesa's software driver heeds the affinity mask, but no quota or variable of a scheduler. With 0
 * it draws in the calling thread. */
static void limit_driver_threads(void) {
    char count[sizeof "18446744073709551615"];
    snprintf(count, sizeof count, "%zu", gesso_thread_count() > 1 ? gesso_thread_count() : 0);
    setenv("LP_NUM_THREADS", count, 0);
}

bool render(const options *given, gesso_error *error) {
    limit_driver_threads();
    /* The first frame of the whole range sets the camera and the colours, in every shard. */
    options opening = *given;
    opening.frame = given->first.is_given ? given->first.number : given->frame;
    job work = {.bar = progress_start(), .extent = {0, 1}};
    bool ok = guard_add_options(&work.read, given, error) &&
              (is_batch(given) ? batch_write : write_scene)(&work, &opening, error);
    progress_hide(&work.bar);
    guard_release(&work.read);
    return ok;
}
