#include "render.h"

#include "report.h"
#include "stage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static const float BENCHMARK_TURN_DEGREES = 2;

/* Either may be NULL. */
typedef struct outputs {
    gesso_image_writer *picture, *depth;
} outputs;

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool open_output(gesso_image_writer **writer, const stage *set, const char *path,
                        bool is_depth, gesso_error *error) {
    if (!path) {
        return true;
    }
    for (size_t i = 0; i < set->given->file_count; i++) {
        if (is_same_file(path, set->given->files[i])) {
            return gesso_fail(error, "%s: the output would overwrite an input", path);
        }
    }
    if (is_depth && set->kind != STAGE_SCENE) {
        return gesso_fail(error, "%s: only molecules and meshes have depth",
                          set->inputs.items[0].name);
    }
    gesso_image_writer_desc file = stage_file(set, path);
    file.is_depth = is_depth;
    file.format = is_depth && strcmp(path, "-") == 0 ? "pfm" : NULL;
    return (*writer = gesso_image_writer_create(&file, error)) != NULL;
}

/* No file gets its name until all are whole. */
static bool write_outputs(const outputs *files, stage *set, gesso_error *error) {
    if (files->depth && !(gesso_scene_write_depth(set->scene, &set->camera, set->picture.width,
                                                  set->picture.height, files->depth, error) &&
                          gesso_image_writer_finish(files->depth, error))) {
        return false;
    }
    return (!files->picture || (stage_write(set, files->picture, error) &&
                                gesso_image_writer_commit(files->picture, error))) &&
           (!files->depth || gesso_image_writer_commit(files->depth, error));
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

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
            gesso_camera_orbit(&set->camera, BENCHMARK_TURN_DEGREES, 0);
        }
        gesso_view view = {set->camera, .width = set->picture.width, .height = set->picture.height};
        double start = now_ms();
        ok = gesso_draw_list_run(list, &view, target, error) &&
             gesso_context_finish(set->context, error);
        frame_ms[frame] = now_ms() - start;
    }
    gesso_draw_list_destroy(list);
    gesso_target_destroy(target);
    return ok;
}

static bool benchmark(const outputs *files, stage *set, size_t count, gesso_error *error) {
    if (set->kind == STAGE_IMAGE) {
        return gesso_fail(error, "%s: an image has no frames to time", set->inputs.items[0].name);
    }
    double *frame_ms = calloc(count, sizeof *frame_ms);
    bool ok = (frame_ms || gesso_fail(error, "out of memory")) &&
              time_frames(set, frame_ms, count, error) && write_outputs(files, set, error) &&
              report_benchmark(frame_ms, count, gesso_context_driver(set->context),
                               set->scene ? gesso_scene_sphere_path(set->scene) : GESSO_SPHERES_GL,
                               error);
    free(frame_ms);
    return ok;
}

bool render(const options *given, gesso_error *error) {
    outputs files = {0};
    stage set = {0};
    bool ok =
        stage_open(&set, given, false, error) &&
        open_output(&files.picture, &set, given->output, false, error) &&
        open_output(&files.depth, &set, given->depth, true, error) &&
        (given->benchmark_frames ? benchmark(&files, &set, (size_t)given->benchmark_frames, error)
                                 : write_outputs(&files, &set, error));
    if (ok) {
        stage_print_notes(&set);
    }
    gesso_image_writer_destroy(files.picture);
    gesso_image_writer_destroy(files.depth);
    stage_release(&set);
    return ok;
}
