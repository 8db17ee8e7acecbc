/* From the options to a camera. */
#include "stage/stage.h"

#include <stdlib.h>
#include <string.h>

/* A selection gets some of its surroundings. */
static const float SELECTION_ZOOM = 0.8F;
/* In ångströms: a lone ion is still seen in its surroundings. */
static const double SMALLEST_SITE_HEIGHT = 15;
/* A close-up through a long lens, so that near residues do not loom over the ligand. */
static const float SITE_FOV_DEGREES = 16;
static const float MOST_NARROWING = 0.6F;
enum {
    NARROWING_STEPS = 4,
    PROBE_SIDE = 500
};

static void turn(gesso_camera *camera, const gesso_given_point *degrees) {
    gesso_camera_turn(camera, degrees->at[0], degrees->at[1], degrees->at[2]);
}

static const gesso_subject *first_with_figure(const gesso_build *set) {
    for (size_t i = 0; i < set->inputs->count; i++) {
        if (set->inputs->items[i].figure) {
            return &set->inputs->items[i];
        }
    }
    return NULL;
}

/* A cut opens a view of its own. */
static bool find_clear_view(const gesso_build *set, gesso_framing *framing, gesso_error *error) {
    const gesso_choices *given = set->given;
    const gesso_subject *shown = first_with_figure(set);
    const char *select = given->cut ? NULL : given->zoom.select;
    return !shown || gesso_figure_find_view(shown->figure, gesso_build_molecule(set, shown), select,
                                            framing, error);
}

/* Chooses the side to look from, where there is no --eye. */
static bool orient(const gesso_build *set, const gesso_figure *figure, gesso_framing *framing,
                   gesso_error *error) {
    const gesso_choices *given = set->given;
    bool is_z_up = given->up.at[2] * given->up.at[2] > 0.8;
    framing->to_eye[2] = is_z_up ? 0 : 1;
    if (set->inputs->items[0].kind == GESSO_SUBJECT_MODEL) {
        /* Seen square on, a box has one face and a flat part may have none. */
        memcpy(framing->to_eye, is_z_up ? (float[3]){0.5F, -1, 0.5F} : (float[3]){0.5F, 0.45F, 1},
               sizeof framing->to_eye);
        int upright = is_z_up ? 2 : 1;
        framing->to_eye[upright] *= given->up.at[upright] < 0 ? -1.0F : 1.0F;
    } else if (is_z_up) {
        framing->to_eye[1] = -1;
    } else if (figure && !given->up.is_given) {
        gesso_figure_orient(figure, framing);
        if (!find_clear_view(set, framing, error)) {
            return false;
        }
    } else if (set->map_count > 0 && !given->up.is_given) {
        gesso_map_figure_orient(&set->maps->drawn, framing);
    }
    if (given->along && !gesso_look_along(set->inputs, *given->along, framing, error)) {
        return false;
    }
    gesso_camera camera = {.eye = {framing->to_eye[0], framing->to_eye[1], framing->to_eye[2]}};
    memcpy(camera.up, framing->up, sizeof camera.up);
    if (given->turn.is_given) {
        turn(&camera, &given->turn);
        gesso_point_to_floats(
            &(gesso_given_point){.at = {camera.eye[0], camera.eye[1], camera.eye[2]}},
            framing->to_eye);
        memcpy(framing->up, camera.up, sizeof framing->up);
    }
    return true;
}

/* A scene of only the selected atoms, of the first molecule that has any. */
static gesso_scene *scene_of(const gesso_build *set, const char *select, gesso_figure **figure,
                             gesso_error *error) {
    gesso_scene *scene = gesso_scene_create(
        set->parts.context, &(gesso_scene_desc){.spheres = GESSO_SPHERES_CPU}, error);
    gesso_figure_desc desc = {{select, "spacefill", .color = "white"},
                              .assembly = set->given->assembly};
    *figure = NULL;
    if (scene) {
        gesso_fail_at(error, set->inputs->items[0].name, 0, "a selection needs a molecule");
    }
    for (size_t i = 0; scene && !*figure && i < set->inputs->count; i++) {
        const gesso_subject *loaded = &set->inputs->items[i];
        desc.transform = loaded->transform;
        desc.file_index = i;
        if (loaded->molecule && !gesso_complex_has_guest(&set->joined, i) &&
            !(*figure = gesso_scene_add_molecule(scene, gesso_build_molecule(set, loaded), &desc,
                                                 error))) {
            gesso_subject_blame(loaded, error);
        }
    }
    gesso_scene_destroy(*figure ? NULL : scene);
    return *figure ? scene : NULL;
}

bool gesso_build_find_center(const gesso_build *set, const char *select, double center[3],
                             gesso_error *error) {
    gesso_figure *figure;
    gesso_scene *scene = scene_of(set, select, &figure, error);
    if (scene) {
        memcpy(center, gesso_scene_frame(scene, &(gesso_framing){.orthographic = true}).target,
               3 * sizeof *center);
    }
    gesso_scene_destroy(scene);
    return scene != NULL;
}

/* Looks, at a coarse resolution, for anything in the upper right corner of the picture. */
static bool find_in_corner(const gesso_build *set, gesso_scene *scene, gesso_rect corner,
                           bool *is_taken, gesso_error *error) {
    int longer = set->parts.picture.width > set->parts.picture.height ? set->parts.picture.width
                                                                      : set->parts.picture.height;
    int step = (longer + PROBE_SIDE - 1) / PROBE_SIDE;
    gesso_view view = {set->parts.camera, (set->parts.picture.width + step - 1) / step,
                       .height = (set->parts.picture.height + step - 1) / step};
    /* One step more finds what reaches in between two samples. */
    int x = GESSO_MAX(corner.x / step - 1, 0), y = GESSO_MAX(corner.y / step - 1, 0);
    view.tile = (gesso_rect){x, y, view.width - x, view.height - y};
    size_t count = (size_t)view.tile.width * (size_t)view.tile.height;
    gesso_hit *hits = gesso_allocate(count, sizeof *hits, error);
    bool ok = hits && gesso_scene_find_hits(scene, &view, hits, error);
    *is_taken = false;
    for (size_t i = 0; ok && i < count; i++) {
        *is_taken |= hits[i].object != NULL;
    }
    free(hits);
    return ok;
}

/* Narrows the frame on both sides until the model clears the legends, so that it stays in the
 * middle. One that spins may come to reach any corner. */
static bool frame_beside_legends(gesso_build *set, gesso_scene *scene, gesso_framing framing,
                                 gesso_error *error) {
    gesso_rect corner = {0};
    bool ok = !set->annotations ||
              gesso_annotations_measure_legends(set->annotations, set->parts.picture.width,
                                                set->parts.picture.height, &corner, error);
    float most = 2 * (float)corner.width / (float)set->parts.picture.width;
    most = most < MOST_NARROWING ? most : MOST_NARROWING;
    float aspect = framing.aspect;
    bool is_free = corner.width > 0 && !framing.eye && framing.ortho_height == 0;
    bool is_taken = true;
    for (int step = framing.spins ? NARROWING_STEPS : 0; ok && is_taken; step++) {
        framing.aspect = aspect * (1 - most * (float)step / NARROWING_STEPS);
        set->parts.camera = gesso_scene_frame(scene, &framing);
        is_taken = is_free && step < NARROWING_STEPS;
        ok = !is_taken || find_in_corner(set, scene, corner, &is_taken, error);
    }
    return ok;
}

/* The scene of what is to fill the frame, which stays NULL if that is everything. */
static bool find_subject(const gesso_build *set, gesso_scene **closer, gesso_figure **figure,
                         gesso_error *error) {
    const gesso_subject *shown = first_with_figure(set);
    const gesso_site_parts *site = shown ? gesso_figure_site_parts(shown->figure) : NULL;
    if (set->given->zoom.select) {
        return (*closer = scene_of(set, set->given->zoom.select, figure, error)) != NULL;
    }
    if (!site) {
        return gesso_build_require_match(set, set->given->site, 0, error);
    }
    char *select = gesso_format_text(error, "(%s) or (%s)", site->ligand, site->neighbors);
    *closer = select ? scene_of(set, select, figure, error) : NULL;
    free(select);
    return *closer != NULL;
}

bool gesso_build_aim(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    double center[3];
    gesso_framing framing = {.eye = given->eye.is_given ? given->eye.at : NULL,
                             .target = given->center            ? center
                                       : given->target.is_given ? given->target.at
                                                                : NULL,
                             .fov_degrees = given->fov_degrees,
                             .orthographic = given->ortho_height != 0,
                             .ortho_height = given->ortho_height > 0 ? given->ortho_height : 0,
                             .aspect =
                                 (float)set->parts.picture.width / (float)set->parts.picture.height,
                             .spins = given->spin_frames > 0};
    gesso_point_to_floats(&given->up, framing.up);
    if (given->site && !framing.eye && framing.fov_degrees == 0) {
        framing.fov_degrees = SITE_FOV_DEGREES;
    }
    gesso_figure *figure = set->inputs->items[0].figure;
    for (size_t i = 1; !figure && set->map_count > 0 && i < set->inputs->count; i++) {
        figure = set->inputs->items[i].figure;
    }
    gesso_scene *closer = NULL;
    if ((given->center && !gesso_build_find_center(set, given->center, center, error)) ||
        !find_subject(set, &closer, &figure, error)) {
        return false;
    }
    if (!framing.eye && !orient(set, figure, &framing, error)) {
        gesso_scene_destroy(closer);
        return false;
    }
    /* The cut follows from the camera, so an earlier one must have no say in it. */
    bool had_cut = set->parts.cut.count > 0;
    set->parts.cut = (gesso_cut){0};
    bool ok = gesso_scene_set_cut(set->parts.scene, NULL, error) &&
              frame_beside_legends(set, closer ? closer : set->parts.scene, framing, error);
    gesso_scene_destroy(closer);
    if (framing.eye && given->turn.is_given) {
        turn(&set->parts.camera, &given->turn);
    }
    if (given->site && !given->zoom.select && !framing.eye && framing.ortho_height == 0) {
        gesso_camera_zoom(&set->parts.camera,
                          fmin(gesso_camera_height(&set->parts.camera) / SMALLEST_SITE_HEIGHT, 1));
    }
    if (given->zoom.factor > 0 ||
        (given->zoom.select && !framing.eye && framing.ortho_height == 0)) {
        gesso_camera_zoom(&set->parts.camera,
                          given->zoom.select ? SELECTION_ZOOM : given->zoom.factor);
    }
    return ok && gesso_build_take_camera(set, &set->parts.camera, error) &&
           gesso_camera_check(&set->parts.camera, error) &&
           (!given->cut ||
            gesso_cut_parse(given->cut, &set->parts.camera, &set->parts.cut, error)) &&
           gesso_scene_set_cut(set->parts.scene, &set->parts.cut, error) &&
           gesso_build_refine(set, error) &&
           (!(given->cut || had_cut) || gesso_build_relabel(set, error));
}
