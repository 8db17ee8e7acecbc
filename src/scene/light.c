/* Lights, and the depth cue. */
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

/* A cone's edge is never sharper than this, in cosines, as in KHR_lights_punctual. */
static const float NARROWEST_FADE = 0.001F;

static bool is_sound_spot(const gesso_light *light) {
    float length = glm_vec3_norm((float *)light->spot_axis);
    return light->is_point && length > 0 && isfinite(length) && light->inner_degrees >= 0 &&
           light->inner_degrees <= light->outer_degrees && light->outer_degrees <= 180;
}

bool gesso_scene_set_lights(gesso_scene *scene, const gesso_light *lights, size_t count,
                            gesso_error *error) {
    static const gesso_light DARK = {.at = {0, 0, 1}, .is_exact = true};
    if (count > GESSO_MOST_LIGHTS) {
        return gesso_fail(error, "a scene takes up to %d lights, not %zu", GESSO_MOST_LIGHTS,
                          count);
    }
    if (count == 0) {
        lights = &DARK;
        count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (!gesso_is_drawable(lights[i].at) ||
            (!lights[i].is_point && gesso_dot(lights[i].at, lights[i].at) == 0)) {
            return gesso_fail(error, "light %zu has no direction, or is not finite", i);
        }
        const float *color = lights[i].color;
        if (!isfinite(color[0] + color[1] + color[2])) {
            return gesso_fail(error, "the colour of light %zu is not finite", i);
        }
        if (lights[i].outer_degrees != 0 && !is_sound_spot(&lights[i])) {
            return gesso_fail(
                error, "light %zu is a spot, which needs a place, an axis and angles up to 180", i);
        }
    }
    scene->light_count = count;
    for (size_t i = 0; i < count; i++) {
        gesso_light *light = memcpy(&scene->lights[i], &lights[i], sizeof *light);
        if (!light->is_exact && light->color[0] == 0 && light->color[1] == 0 &&
            light->color[2] == 0) {
            light->color[0] = light->color[1] = light->color[2] = 1;
        }
        if (!light->is_point) {
            gesso_normalize(light->at);
        }
    }
    return true;
}

void gesso_scene_set_depth_cue(gesso_scene *scene, float amount, const float rgb[3]) {
    memcpy(scene->depth_cue, rgb, 3 * sizeof *rgb);
    scene->depth_cue[3] = fminf(fmaxf(amount, 0), 1);
}

void gesso_light_in_view(const gesso_light *light, const gesso_lens *lens, float at[4]) {
    for (int axis = 0; axis < 3; axis++) {
        const double *along = lens->axes[axis];
        double from_eye =
            gesso_dot(light->at, along) - (light->is_point ? gesso_dot(lens->eye, along) : 0);
        at[axis] = (float)(light->in_world ? from_eye : light->at[axis]);
    }
    at[3] = light->is_point;
}

void gesso_light_cone(const gesso_light *light, const gesso_lens *lens, float cone[2][4]) {
    memset(cone, 0, sizeof(float[2][4]));
    cone[0][3] = 1;
    cone[1][0] = light->is_point && light->cutoff > 0 ? 1 / (light->cutoff * light->cutoff) : 0;
    if (light->outer_degrees == 0) {
        return;
    }
    const float *axis = light->spot_axis;
    gesso_light along = {{axis[0], axis[1], axis[2]}, .in_world = light->in_world};
    gesso_light_in_view(&along, lens, cone[0]);
    float outer = cosf(glm_rad(light->outer_degrees));
    float steepness = 1 / fmaxf(cosf(glm_rad(light->inner_degrees)) - outer, NARROWEST_FADE);
    glm_vec3_scale_as(cone[0], -steepness, cone[0]);
    cone[0][3] = -outer * steepness;
}

void gesso_light_direction(const gesso_light *light, const gesso_lens *lens, float direction[3]) {
    float at[4];
    gesso_light_in_view(light, lens, at);
    at[2] += at[3] * (float)lens->target_distance;
    glm_vec3_normalize_to(at, direction);
}
