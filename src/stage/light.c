/* From the options to the scene's world light, its environment, its depth cue and the camera's
 * depth of field. */
#include "stage/stage.h"

#include "figure/figure.h"
#include "spatial/lens.h"

#include <stdlib.h>

static const float BEST_SOFTNESS_DEGREES = 6;
/* Further to the side than the default, so that shadows show the relief. */
static const gesso_light BEST_LIGHT = {.at = {-0.53, 0.6, 0.6}};
/* A ground needs a camera that looks down on it, and room below the model. */
static const double GROUND_TILT_DEGREES = 14;
static const double HORIZON_TILT_DEGREES = 8;
static const double GROUND_LIFT = 0.035;
enum {
    FOCUS_SIDE = 15
};

static const char *environment_path(const gesso_light_choices *light) {
    return light->skybox ? light->skybox : light->environment;
}

/* In a binding site, shadows of sticks and dashes would read as further bonds. */
static bool wants_shadows(const gesso_choices *given) {
    const gesso_light_choices *light = &given->lighting;
    return light->has_shadows || light->softness.is_given || (light->is_best && !given->site);
}

/* A mesh has an upright and stands on something. A molecule does neither. */
static bool wants_ground(const gesso_build *set) {
    const gesso_light_choices *light = &set->given->lighting;
    return light->has_ground ||
           (light->is_best && set->inputs->items[0].kind == GESSO_SUBJECT_MODEL);
}

const char *gesso_choices_look(const gesso_choices *given) {
    return !given->look && environment_path(&given->lighting) ? "pbr" : given->look;
}

/* The environment is all the light, unless a further one is asked for. */
static bool is_lit_by_environment(const gesso_build *set) {
    const gesso_choices *given = set->given;
    bool has_lights = given->light.is_given;
    for (size_t i = 0; i < set->inputs->count; i++) {
        const gesso_model *model = set->inputs->items[i].model;
        has_lights |= model && model->light_count > 0;
    }
    return environment_path(&given->lighting) && !has_lights &&
           strcmp(gesso_choices_look(given), "pbr") == 0;
}

bool gesso_build_surround(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    const gesso_light_choices *light = &given->lighting;
    gesso_environment_desc desc = {environment_path(light), .is_skybox = light->skybox != NULL,
                                   .exposure = (float)light->exposure,
                                   .turn_degrees = (float)light->turn_degrees,
                                   .parts_sun = is_lit_by_environment(set) && wants_shadows(given)};
    if (light->is_best && !given->light.is_given &&
        !gesso_scene_set_lights(set->parts.scene, &BEST_LIGHT, 1, error)) {
        return false;
    }
    if (light->environment && given->look && !strpbrk(given->look, "./") &&
        strcmp(given->look, "pbr") != 0) {
        gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
        gesso_warn(&warnings, "--environment lights only the pbr look, and not '%s'", given->look);
    }
    return !desc.path || gesso_scene_set_environment(set->parts.scene, &desc, error);
}

static void look_down(gesso_build *set, const float up[3]) {
    gesso_camera *camera = &set->parts.camera;
    gesso_lens lens = gesso_lens_of(&(gesso_view){*camera, .width = 1, .height = 1});
    double height = gesso_dot(lens.axes[2], (double[3]){up[0], up[1], up[2]});
    bool shows_horizon = set->given->lighting.skybox && !set->given->turn.is_given;
    double tilt = (shows_horizon ? HORIZON_TILT_DEGREES : GROUND_TILT_DEGREES) -
                  asin(fmax(fmin(height, 1), -1)) * 180 / M_PI;
    if ((tilt > 0 || shows_horizon) && fabs(tilt) < 2 * GROUND_TILT_DEGREES) {
        gesso_camera_orbit(camera, 0, tilt);
        memcpy(camera->up, up, sizeof camera->up);
    }
    if (set->given->ortho_height <= 0) {
        gesso_camera_zoom(camera, GESSO_GROUND_ZOOM);
    }
    /* A turntable's axis goes through the target, which may slide only along it. */
    double drop = GROUND_LIFT * gesso_camera_height(camera);
    for (int i = 0; !set->given->target.is_given && !set->given->center && i < 3; i++) {
        camera->eye[i] -= drop * up[i];
        camera->target[i] -= drop * up[i];
    }
}

static int by_depth(const void *a, const void *b) {
    float first = ((const gesso_hit *)a)->depth;
    float second = ((const gesso_hit *)b)->depth;
    return (first > second) - (first < second);
}

/* The depth of the nearer things in the middle of the picture. With none there, it stays. */
static bool find_middle_depth(gesso_build *set, double *depth, gesso_error *error) {
    gesso_hit hits[FOCUS_SIDE * FOCUS_SIDE];
    gesso_view view = {set->parts.camera, 3 * FOCUS_SIDE, 3 * FOCUS_SIDE,
                       .tile = {FOCUS_SIDE, FOCUS_SIDE, FOCUS_SIDE, FOCUS_SIDE}};
    if (!gesso_scene_find_hits(set->parts.scene, &view, hits, error)) {
        return false;
    }
    qsort(hits, GESSO_COUNT(hits), sizeof *hits, by_depth);
    size_t count = 0;
    while (count < GESSO_COUNT(hits) && hits[count].object) {
        count++;
    }
    *depth = count > 0 ? hits[count / 4].depth : *depth;
    return true;
}

static bool focus(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    const gesso_zoom *on = &given->lighting.focus;
    gesso_camera *camera = &set->parts.camera;
    gesso_lens lens = gesso_lens_of(&(gesso_view){*camera, .width = 1, .height = 1});
    bool aims_at_atoms = given->site || given->zoom.select || given->center;
    double depth = on->factor > 0 ? on->factor : lens.target_distance;
    bool ok = true;
    if (on->select) {
        double center[3] = {0};
        ok = gesso_build_find_center(set, on->select, center, error);
        depth = gesso_dot(lens.eye, lens.axes[2]) - gesso_dot(center, lens.axes[2]);
    } else if (on->factor == 0 && !aims_at_atoms) {
        ok = find_middle_depth(set, &depth, error);
    }
    camera->aperture_degrees = given->lighting.aperture_degrees;
    camera->focus_offset = (float)(lens.target_distance - depth);
    return ok;
}

/* The least that any of the molecules asks for. */
static float usual_depth_cue(const gesso_build *set) {
    float amount = 1;
    for (size_t i = 0; i < set->inputs->count; i++) {
        const gesso_figure *figure = set->inputs->items[i].figure;
        amount = figure ? fminf(amount, gesso_figure_depth_cue(figure)) : amount;
    }
    return amount < 1 ? amount : 0;
}

/* Under a true sky, ribbons show their depth by darker shade, which fading would undo. */
static void cue_depth(gesso_build *set, gesso_lighting *lighting) {
    const gesso_choices *given = set->given;
    bool is_usual = !gesso_options_get(given->options, "depth-cue") && !gesso_choices_look(given);
    float usual = usual_depth_cue(set);
    lighting->has_more_contrast = lighting->world_occlusion && usual > 0 && !given->site;
    float background[4];
    gesso_color_parse(set->parts.picture.background, background, NULL);
    set->parts.scene->cues_behind_target = is_usual;
    gesso_scene_set_depth_cue(set->parts.scene,
                              !is_usual                     ? given->depth_cue
                              : lighting->has_more_contrast ? 0
                                                            : usual,
                              background[3] > 0 ? background : (float[3]){1, 1, 1});
}

bool gesso_build_light(gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    const gesso_light_choices *light = &given->lighting;
    gesso_lighting lighting = {.world_occlusion = light->occlusion
                                                      ? strcmp(light->occlusion, "world") == 0
                                                      : light->is_best,
                               .shadows = wants_shadows(given),
                               .softness_degrees = light->softness.is_given ? light->softness.share
                                                   : light->is_best         ? BEST_SOFTNESS_DEGREES
                                                                            : 0,
                               .ground = wants_ground(set)};
    const gesso_camera *camera = &set->parts.camera;
    double up[3];
    gesso_camera_upright(camera, (double[3]){0, 0, 1}, up);
    for (int i = 0; i < 3; i++) {
        lighting.up[i] = (float)up[i];
    }
    cue_depth(set, &lighting);
    bool is_framed = !given->eye.is_given && !given->camera && !given->site && !given->zoom.select;
    if (lighting.ground && is_framed) {
        look_down(set, lighting.up);
    }
    if (!gesso_scene_set_lighting(set->parts.scene, &lighting, error)) {
        return false;
    }
    gesso_light sun = gesso_scene_sun(set->parts.scene);
    return (!is_lit_by_environment(set) ||
            gesso_scene_set_lights(set->parts.scene, &sun, lighting.shadows, error)) &&
           (light->aperture_degrees == 0 || focus(set, error));
}
