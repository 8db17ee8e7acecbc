/* The value of each meaning that is numbers. */
#ifndef GESSO_GLSL_MEANINGS_H
#define GESSO_GLSL_MEANINGS_H

#include "glsl/names.h"

#include <cglm/cglm.h>
#include <gesso/shader_inputs.h>

/* The inputs with their defaults resolved. */
typedef struct gesso_meanings {
    mat4 model, view, projection;
    vec3 light; /* towards it, in the camera's frame */
    const float *tint;
    gesso_shader_clock clock;
    float resolution[2];
    float tile[4], pixel_map[4], point[3], alpha_form[2];
    float is_opaque;
    float near_distance, far_distance;
    bool has_positions;
    gesso_texture *textures[GESSO_MOST_SHADER_TEXTURES];
} gesso_meanings;

/* With its default. */
static inline float gesso_clock_delta(const gesso_shader_clock *clock) {
    return clock->delta_seconds > 0 ? clock->delta_seconds : 1.0F / 60;
}

void gesso_meanings_resolve(gesso_meanings *meanings, const gesso_shader_inputs *inputs);

/* A matrix fills `value`, and anything else its first column. */
void gesso_meanings_value(gesso_meanings *meanings, const gesso_known_name *name, mat4 value);

#endif
