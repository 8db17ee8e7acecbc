/* Lights, and the depth cue. */
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

bool gesso_scene_set_lights(gesso_scene *scene, const gesso_light *lights, size_t count,
                            gesso_error *error) {
    if (count < 1 || count > GESSO_MOST_LIGHTS) {
        return gesso_fail(error, "a scene takes from 1 to %d lights, not %zu", GESSO_MOST_LIGHTS,
                          count);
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
    }
    scene->light_count = count;
    for (size_t i = 0; i < count; i++) {
        gesso_light *light = memcpy(&scene->lights[i], &lights[i], sizeof *light);
        if (light->color[0] == 0 && light->color[1] == 0 && light->color[2] == 0) {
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

void gesso_light_direction(const gesso_light *light, const gesso_lens *lens, float direction[3]) {
    float at[4];
    gesso_light_in_view(light, lens, at);
    at[2] += at[3] * (float)lens->target_distance;
    glm_vec3_normalize_to(at, direction);
}
