/* library JOB FILE [SELECTION]: times one job on a molecule or mesh, through the public API. */
#include "timing.h"

#include <string.h>

enum {
    FRAMES = 30,
    SELECTIONS = 4
};

typedef struct job {
    gesso_molecule *molecule; /* or else */
    gesso_model *model;
    const char *selection;
    double start_ms; /* before the file was read */
    stage set;
    gesso_scene_desc scene_desc;
    gesso_scene *scene;
    bool is_kernel_only;
    double frame_ms[FRAMES + 1];
} job;

static bool make_scene(job *work, gesso_context *context, gesso_error *error) {
    return (work->scene = gesso_scene_create(context, &work->scene_desc, error)) &&
           (work->model
                ? gesso_scene_add_model(work->scene, work->model, NULL, error) != NULL
                : gesso_scene_add_molecule(work->scene, work->molecule, NULL, error) != NULL);
}

static bool time_picture(job *work, gesso_error *error) {
    bool ok = (work->set.context = gesso_context_create(NULL, error)) &&
              make_scene(work, work->set.context, error);
    /* As in the command, the atoms go once the scene has them. */
    gesso_molecule_destroy(work->molecule);
    work->molecule = NULL;
    return ok && gesso_scene_save(work->scene, NULL, NULL, "picture.png", error) &&
           printf("{\"picture_ms\":%.3f}\n", now_ms() - work->start_ms) > 0;
}

static bool time_frames(job *work, gesso_error *error) {
    stage *set = &work->set;
    if (!stage_open(set, false, error) || !make_scene(work, set->context, error) ||
        !gesso_draw_list_add_producer(set->list, gesso_scene_producer(work->scene), error)) {
        return false;
    }
    if (work->is_kernel_only) {
        gesso_target_destroy(set->target);
        set->target = NULL;
    }
    set->view.camera = gesso_scene_frame(work->scene, NULL);
    double median_ms;
    return stage_turn(set, FRAMES, &median_ms, error) &&
           printf("{\"frame_ms\":%.3f}\n", median_ms) > 0;
}

/* With no occlusion and no target, a frame is culling and rasterising. */
static bool time_kernel(job *work, gesso_error *error) {
    work->scene_desc.no_occlusion = work->is_kernel_only = true;
    return time_frames(work, error);
}

static bool start_window(gesso_app *app, gesso_error *error) {
    job *work = app->user;
    if (!make_scene(work, app->context, error)) {
        return false;
    }
    app->camera = gesso_scene_frame(work->scene, NULL);
    return gesso_draw_list_add_producer(app->list, gesso_scene_producer(work->scene), error);
}

/* From the start of one frame to that of the next, so that showing it counts. */
static bool turn_window(gesso_app *app, gesso_error *error) {
    job *work = app->user;
    if (app->frame > 0 && app->frame <= FRAMES) {
        work->frame_ms[app->frame - 1] = now_ms() - work->start_ms;
    }
    work->start_ms = now_ms();
    gesso_camera_turn(&app->camera, 0, -TURN_DEGREES, 0);
    gesso_app_redraw(app);
    if (app->frame >= FRAMES) {
        gesso_app_quit(app);
    }
    return (!app->is_headless && app->width == WIDTH && app->height == HEIGHT) ||
           gesso_fail(error, "there is no window of %dx%d", WIDTH, HEIGHT);
}

static void stop_window(gesso_app *app) {
    job *work = app->user;
    gesso_scene_destroy(work->scene);
    work->scene = NULL;
}

/* The window is set up as the viewer's is. */
static bool time_window(job *work, gesso_error *error) {
    gesso_app_desc desc = {start_window,     turn_window,      .stop = stop_window,
                           .user = work,     .width = WIDTH,   .height = HEIGHT,
                           .no_depth = true, .no_vsync = true, .refine = true};
    return gesso_app_run(&desc, error) == GESSO_APP_OK &&
           printf("{\"frame_ms\":%.3f}\n", steady_median(work->frame_ms, FRAMES)) > 0;
}

static bool time_selection(job *work, gesso_error *error) {
    gesso_selection *selection = gesso_selection_create(work->selection, error);
    bool ok = selection && (work->molecule || gesso_fail(error, "a mesh has no atoms"));
    size_t atoms = 0;
    for (size_t i = 0; ok && i < SELECTIONS; i++) {
        double start = now_ms();
        gesso_selected *selected = gesso_selected_create(
            &(gesso_selected_desc){.molecule = work->molecule, .selection = selection}, error);
        work->frame_ms[i] = now_ms() - start;
        ok = selected != NULL;
        atoms = ok ? selected->atom_count : 0;
        gesso_selected_destroy(selected);
    }
    gesso_selection_destroy(selection);
    return ok && printf("{\"select_ms\":%.3f,\"atoms\":%zu}\n",
                        steady_median(work->frame_ms, SELECTIONS), atoms) > 0;
}

static bool time_reading(job *work, gesso_error *error) {
    if (!work->molecule) {
        return gesso_fail(error, "it is no molecule");
    }
    return printf("{\"read_ms\":%.3f,\"atoms\":%zu}\n", now_ms() - work->start_ms,
                  work->molecule->atom_count) > 0;
}

static bool load(job *work, const char *path, gesso_error *error) {
    if (gesso_model_format(path, NULL)) {
        return (work->model = gesso_model_load(&(gesso_model_desc){.path = path}, error));
    }
    return (work->molecule = gesso_molecule_load(&(gesso_molecule_desc){.path = path}, error));
}

static bool run(job *work, int argc, char **argv, gesso_error *error) {
    static const struct {
        const char *name;
        bool (*time)(job *work, gesso_error *error);
    } jobs[] = {{"picture", time_picture}, {"frames", time_frames},    {"kernel", time_kernel},
                {"window", time_window},   {"select", time_selection}, {"read", time_reading}};
    for (size_t i = 0; argc > 2 && i < sizeof jobs / sizeof *jobs; i++) {
        if (strcmp(argv[1], jobs[i].name) == 0) {
            return load(work, argv[2], error) && jobs[i].time(work, error);
        }
    }
    return gesso_fail(error,
                      "usage: library picture|frames|kernel|window|select|read FILE [SELECTION]");
}

int main(int argc, char **argv) {
    gesso_error error = {.message = "cannot print the result"};
    job work = {.selection = argc > 3 ? argv[3] : "all", .start_ms = now_ms()};
    bool ok = run(&work, argc, argv, &error);
    gesso_scene_destroy(work.scene);
    stage_close(&work.set);
    gesso_molecule_destroy(work.molecule);
    gesso_model_destroy(work.model);
    return exit_status(ok, &error);
}
