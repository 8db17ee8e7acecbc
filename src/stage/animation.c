/* The pose of a stage's models, and the cameras and lights that their files bring. */
#include "scene/scene.h"
#include "stage/stage.h"

#include <jansson.h>

enum {
    /* The camera of a longer motion goes by this many poses, spread over it. */
    MOST_SAMPLED_POSES = 240
};

static bool is_none(const char *animation) {
    return animation && strcmp(animation, "none") == 0;
}

/* The name of what a model plays, whenever models play. */
static const char *animation_of(const gesso_choices *given) {
    return given->animation ? given->animation : "0";
}

/* With neither --animation nor --time, a still shows the rest pose. */
static bool is_asked_to_play(const gesso_choices *given) {
    return given->animation || gesso_options_get(given->options, "time");
}

/* Negative for an actor that does not play. */
static double duration_of(const gesso_build *set, const gesso_actor *actor) {
    return is_none(set->given->animation) ? -1
                                          : gesso_actor_duration(actor, animation_of(set->given));
}

static bool fail_for_lack(const gesso_build *set, const char *option, gesso_error *error) {
    return set->actors.count > 0
               ? gesso_subject_blame(&set->inputs->items[set->actors.items->input], error)
               : gesso_fail_at(error, set->inputs->items->name, 0, "--%s needs a glTF model",
                               option);
}

bool gesso_build_start_animation(gesso_build *set, gesso_error *error) {
    const char *wanted = set->given->animation;
    double longest = -1;
    for (size_t i = 0; i < set->actors.count; i++) {
        longest = fmax(longest, duration_of(set, set->actors.items[i].actor));
    }
    set->parts.animation_seconds = fmax(longest, 0);
    set->posed_seconds = NAN;
    set->is_posed = false;
    if (longest < 0 && wanted && !is_none(wanted)) {
        if (set->actors.count > 0) {
            gesso_actor_pose(set->actors.items->actor, &(gesso_pose){.first.animation = wanted},
                             error);
        }
        return fail_for_lack(set, "animation", error);
    }
    size_t stated = 0;
    for (size_t i = 0; i < set->actors.count; i++) {
        stated += set->inputs->items[set->actors.items[i].input].model->light_count;
    }
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    if (stated > GESSO_MOST_LIGHTS && !set->given->light.is_given) {
        gesso_warn(&warnings, "%s: only the brightest %d of %zu lights are used",
                   set->inputs->items->name, GESSO_MOST_LIGHTS, stated);
    }
    return gesso_build_pose(set, error);
}

/* They take the place of the usual light, unless --light is given. */
static bool take_lights(gesso_build *set, gesso_error *error) {
    gesso_light lights[2 * GESSO_MOST_LIGHTS];
    size_t count = 0;
    for (size_t i = 0; i < set->actors.count && count < GESSO_MOST_LIGHTS; i++) {
        count += gesso_actor_lights(set->actors.items[i].actor, lights + count);
    }
    if (set->given->light.is_given || count == 0) {
        return true;
    }
    set->has_lights_of_files = true;
    return gesso_scene_set_lights(set->parts.scene, lights, GESSO_MIN(count, GESSO_MOST_LIGHTS),
                                  error);
}

/* A clock that runs starts an animation again at its end. NaN seconds are the rest pose. */
static bool pose_at(gesso_build *set, double seconds, bool runs, gesso_error *error) {
    bool is_same = seconds == set->posed_seconds || (isnan(seconds) && isnan(set->posed_seconds));
    if (set->is_posed && is_same && runs == set->is_running) {
        return true;
    }
    bool was_at_rest = isnan(set->posed_seconds);
    set->is_posed = false;
    set->posed_seconds = was_at_rest ? seconds : set->posed_seconds;
    for (size_t i = 0; i < set->actors.count && !(was_at_rest && isnan(seconds)); i++) {
        const gesso_shown_model *shown = &set->actors.items[i];
        double duration = duration_of(set, shown->actor);
        gesso_pose pose = {
            .first = {animation_of(set->given), seconds, .loops = runs && seconds > duration}};
        if (duration >= 0 &&
            !gesso_actor_pose(shown->actor, isnan(seconds) ? NULL : &pose, error)) {
            return gesso_subject_blame(&set->inputs->items[shown->input], error);
        }
    }
    set->posed_seconds = seconds;
    set->is_running = runs;
    return set->is_posed = take_lights(set, error);
}

bool gesso_build_pose(gesso_build *set, gesso_error *error) {
    const gesso_shader_clock *clock = &set->parts.backdrop.clock;
    bool runs = clock->is_live || clock->delta_seconds != 0;
    bool plays = runs || clock->seconds != 0 || is_asked_to_play(set->given);
    return pose_at(set, plays ? clock->seconds : NAN, runs, error);
}

bool gesso_build_take_camera(gesso_build *set, gesso_camera *camera, gesso_error *error) {
    const gesso_choices *given = set->given;
    if (!given->camera) {
        return true;
    }
    /* The last to be tried is the first model, whose error then stands. */
    bool is_found = false;
    for (size_t i = set->actors.count; i-- > 0;) {
        gesso_camera own;
        if (gesso_actor_camera(set->actors.items[i].actor, given->camera, &own, error)) {
            own.aperture_degrees = camera->aperture_degrees;
            own.focus_offset = camera->focus_offset;
            *camera = own;
            is_found = true;
        }
    }
    if (!is_found) {
        return fail_for_lack(set, "camera", error);
    }
    if (given->turn.is_given) {
        gesso_camera_turn(camera, given->turn.at[0], given->turn.at[1], given->turn.at[2]);
    }
    if (given->zoom.factor > 0) {
        gesso_camera_zoom(camera, given->zoom.factor);
    }
    return true;
}

typedef struct motion {
    gesso_build *set;
    double seconds; /* from its first pose to its last */
    size_t sample_count;
} motion;

static bool show_sample(const motion *whole, size_t sample, gesso_error *error) {
    double share = whole->sample_count > 1 ? (double)sample / (double)(whole->sample_count - 1) : 0;
    return pose_at(whole->set, whole->set->given->seconds + share * whole->seconds, true, error);
}

/* A ground lies under the lowest pose, and reaches round all of them. */
static bool lower_ground(const motion *whole, gesso_error *error) {
    gesso_scene *scene = whole->set->parts.scene;
    const double up[3] = {scene->lighting.up[0], scene->lighting.up[1], scene->lighting.up[2]};
    gesso_bound all = scene->ground;
    for (size_t sample = 0; scene->lighting.ground && sample < whole->sample_count; sample++) {
        if (!show_sample(whole, sample, error)) {
            return false;
        }
        gesso_scene_place_ground(scene);
        double aside[3];
        for (size_t axis = 0; axis < 3; axis++) {
            aside[axis] = scene->ground.center[axis] - all.center[axis];
        }
        all.radius = fmax(all.radius, scene->ground.radius + sqrt(gesso_dot(aside, aside)));
        for (size_t axis = 0; axis < 3; axis++) {
            all.center[axis] += fmin(gesso_dot(aside, up), 0) * up[axis];
        }
    }
    scene->ground = all;
    return true;
}

/* The middle of the box, along the view's axes, that holds every pose. */
static bool find_middle(const motion *whole, const gesso_lens *lens, double middle[3],
                        gesso_error *error) {
    double reaches[3][2] = {{-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t sample = 0; sample < whole->sample_count; sample++) {
        if (!show_sample(whole, sample, error)) {
            return false;
        }
        for (size_t i = 0; i < 6; i++) {
            const double *axis = lens->axes[i / 2];
            double sign = i % 2 ? -1 : 1;
            const double along[3] = {sign * axis[0], sign * axis[1], sign * axis[2]};
            reaches[i / 2][i % 2] =
                fmax(reaches[i / 2][i % 2], gesso_scene_reach(whole->set->parts.scene, along));
        }
    }
    for (size_t i = 0; isfinite(reaches[0][0]) && i < 3; i++) {
        middle[i] = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            middle[i] += lens->axes[axis][i] * (reaches[axis][0] - reaches[axis][1]) / 2;
        }
    }
    return true;
}

static bool fit_poses(const motion *whole, const gesso_framing *framing, const gesso_lens *lens,
                      gesso_camera *camera, gesso_error *error) {
    double distance = 0;
    camera->ortho_height = 0;
    for (size_t sample = 0; sample < whole->sample_count; sample++) {
        if (!show_sample(whole, sample, error)) {
            return false;
        }
        gesso_camera needed = gesso_scene_frame(whole->set->parts.scene, framing);
        distance = fmax(distance, gesso_dot(needed.eye, lens->axes[2]) -
                                      gesso_dot(needed.target, lens->axes[2]));
        camera->ortho_height = fmaxf(camera->ortho_height, needed.ortho_height);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        camera->eye[axis] = camera->target[axis] + distance * lens->axes[2][axis];
    }
    return true;
}

static bool aim_at_motion(const motion *whole, gesso_error *error) {
    gesso_build *set = whole->set;
    const gesso_choices *given = set->given;
    gesso_camera camera = set->parts.camera;
    gesso_lens lens = gesso_lens_of(&(gesso_view){camera, .width = 1, .height = 1});
    gesso_framing framing = {.target = camera.target,
                             .fov_degrees = camera.fov_degrees,
                             .orthographic = camera.ortho_height > 0,
                             .aspect =
                                 (float)set->parts.picture.width / (float)set->parts.picture.height,
                             .spins = given->spin_frames > 0 || given->rock_degrees > 0};
    for (size_t axis = 0; axis < 3; axis++) {
        framing.to_eye[axis] = (float)lens.axes[2][axis];
        framing.up[axis] = camera.up[axis];
    }
    if (!(given->target.is_given || given->center ||
          find_middle(whole, &lens, camera.target, error)) ||
        !fit_poses(whole, &framing, &lens, &camera, error)) {
        return false;
    }
    gesso_camera_zoom(&camera, (given->zoom.factor > 0 ? given->zoom.factor : 1) *
                                   (set->parts.scene->lighting.ground ? GESSO_GROUND_ZOOM : 1));
    set->parts.camera = camera;
    return true;
}

bool gesso_build_frame_motion(gesso_build *set, size_t frame_count, double frame_rate,
                              gesso_error *error) {
    const gesso_choices *given = set->given;
    double seconds = fmin((double)(frame_count - 1) / frame_rate, set->parts.animation_seconds);
    motion whole = {set, seconds,
                    (size_t)fmin(round(seconds * frame_rate) + 1, MOST_SAMPLED_POSES)};
    bool is_fixed = given->eye.is_given || given->camera || given->ortho_height > 0 ||
                    given->zoom.select || given->site;
    return set->parts.animation_seconds == 0 ||
           (lower_ground(&whole, error) && (is_fixed || aim_at_motion(&whole, error)) &&
            gesso_build_pose(set, error));
}

bool gesso_stage_frame_motion(gesso_stage *stage, gesso_error *error) {
    return gesso_stage_prepare(stage, error) &&
           gesso_build_frame_motion(stage->set, GESSO_MOST_FRAMES, GESSO_DEFAULT_FRAME_RATE, error);
}

bool gesso_report_model(json_t *report, const gesso_choices *given, const gesso_model *model,
                        gesso_error *error) {
    json_t *animations = json_array();
    json_t *cameras = json_array();
    for (size_t i = 0; i < model->animation_count; i++) {
        json_array_append_new(animations, json_pack("{sssf}", "name", model->animation_names[i],
                                                    "seconds", model->animation_seconds[i]));
    }
    for (size_t i = 0; i < model->camera_count; i++) {
        json_array_append_new(cameras, json_string(model->camera_names[i]));
    }
    if (model->animation_count > 0) {
        json_object_set(report, "animations", animations);
    }
    if (model->camera_count > 0) {
        json_object_set(report, "cameras", cameras);
    }
    json_decref(animations);
    json_decref(cameras);
    if (!is_asked_to_play(given) || is_none(given->animation) ||
        (!given->animation && model->animation_count == 0)) {
        return true;
    }
    double min[3];
    double max[3];
    gesso_pose pose = {.first = {animation_of(given), .seconds = given->seconds}};
    return gesso_model_bounds(model, &pose, min, max, error) &&
           json_object_update_new(report, json_pack("{s[fff]s[fff]}", "min", min[0], min[1], min[2],
                                                    "max", max[0], max[1], max[2])) == 0;
}
