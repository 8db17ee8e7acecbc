/* From the options to a camera. */
#include "stage.h"

#include <string.h>

/* A selection gets some of its surroundings. */
static const float SELECTION_ZOOM = 0.8F;
static const float NARROWEST_FRAME = 0.4F;

static void turn(gesso_camera *camera, const point *degrees) {
    gesso_camera_orbit(camera, 0, (float)degrees->at[0]);
    gesso_camera_orbit(camera, (float)-degrees->at[1], 0);
    gesso_camera_roll(camera, (float)degrees->at[2]);
}

/* Chooses the side to look from, where there is no --eye. */
static void orient(const stage *set, const gesso_figure *figure, gesso_framing *framing) {
    const options *given = set->given;
    bool is_z_up = given->up.at[2] * given->up.at[2] > 0.8;
    framing->to_eye[2] = is_z_up ? 0 : 1;
    if (set->inputs.items[0].kind == INPUT_MODEL) {
        /* Seen square on, a box has one face and a flat part may have none. */
        memcpy(framing->to_eye, is_z_up ? (float[3]){0.5F, -1, 0.5F} : (float[3]){0.5F, 0.45F, 1},
               sizeof framing->to_eye);
    } else if (is_z_up) {
        framing->to_eye[1] = -1;
    } else if (figure && !given->up.is_given) {
        gesso_figure_orient(figure, framing);
    }
    gesso_camera camera = {.eye = {framing->to_eye[0], framing->to_eye[1], framing->to_eye[2]}};
    memcpy(camera.up, framing->up, sizeof camera.up);
    if (given->turn.is_given) {
        turn(&camera, &given->turn);
        point_to_floats(&(point){.at = {camera.eye[0], camera.eye[1], camera.eye[2]}},
                        framing->to_eye);
        memcpy(framing->up, camera.up, sizeof framing->up);
    }
}

/* A scene of only the selected atoms, of the first molecule that has any. */
static gesso_scene *scene_of(const stage *set, const char *select, gesso_figure **figure,
                             gesso_error *error) {
    gesso_scene *scene =
        gesso_scene_create(set->context, &(gesso_scene_desc){.spheres = GESSO_SPHERES_CPU}, error);
    gesso_figure_desc desc = {{select, "spacefill", "white"}, .assembly = set->given->assembly};
    *figure = NULL;
    gesso_fail(error, "%s: a selection needs a molecule", set->inputs.items[0].name);
    for (size_t i = 0; scene && !*figure && i < set->inputs.count; i++) {
        const input *loaded = &set->inputs.items[i];
        if (loaded->molecule &&
            !(*figure = gesso_scene_add_molecule(scene, loaded->molecule, &desc, error))) {
            input_blame(loaded, error);
        }
    }
    gesso_scene_destroy(*figure ? NULL : scene);
    return *figure ? scene : NULL;
}

static bool find_center(const stage *set, double center[3], gesso_error *error) {
    gesso_figure *figure;
    gesso_scene *scene = scene_of(set, set->given->center, &figure, error);
    if (scene) {
        memcpy(center, gesso_scene_frame(scene, &(gesso_framing){.orthographic = true}).target,
               3 * sizeof *center);
    }
    gesso_scene_destroy(scene);
    return scene != NULL;
}

/* Narrows the frame on both sides, so that the model clears the legends and stays in the middle. */
static bool clear_legends(const stage *set, gesso_framing *framing, gesso_error *error) {
    float pixels = 0;
    bool ok =
        !set->annotations || gesso_annotations_measure_legends(set->annotations, set->picture.width,
                                                               set->picture.height, &pixels, error);
    float share = 1 - 2 * pixels / (float)set->picture.width;
    framing->aspect *= share > NARROWEST_FRAME ? share : NARROWEST_FRAME;
    return ok;
}

bool stage_aim(stage *set, gesso_error *error) {
    const options *given = set->given;
    double center[3];
    gesso_framing framing = {.eye = given->eye.is_given ? given->eye.at : NULL,
                             .target = given->center            ? center
                                       : given->target.is_given ? given->target.at
                                                                : NULL,
                             .fov_degrees = given->fov_degrees,
                             .orthographic = given->ortho_height != 0,
                             .ortho_height = given->ortho_height > 0 ? given->ortho_height : 0,
                             .aspect = (float)set->picture.width / (float)set->picture.height,
                             .spins = given->spin_frames > 0};
    point_to_floats(&given->up, framing.up);
    gesso_figure *figure = set->inputs.items[0].figure;
    gesso_scene *closer = NULL;
    if ((given->center && !find_center(set, center, error)) ||
        (given->zoom.select && !(closer = scene_of(set, given->zoom.select, &figure, error)))) {
        return false;
    }
    if (!framing.eye) {
        orient(set, figure, &framing);
    }
    bool ok = clear_legends(set, &framing, error);
    set->camera = gesso_scene_frame(closer ? closer : set->scene, &framing);
    gesso_scene_destroy(closer);
    if (framing.eye && given->turn.is_given) {
        turn(&set->camera, &given->turn);
    }
    if (given->zoom.factor > 0 ||
        (given->zoom.select && !framing.eye && framing.ortho_height == 0)) {
        gesso_camera_zoom(&set->camera, given->zoom.select ? SELECTION_ZOOM : given->zoom.factor);
    }
    set->cut = (gesso_cut){0};
    return ok && gesso_camera_check(&set->camera, error) &&
           (!given->cut || gesso_cut_parse(given->cut, &set->camera, &set->cut, error)) &&
           gesso_scene_set_cut(set->scene, &set->cut, error);
}
