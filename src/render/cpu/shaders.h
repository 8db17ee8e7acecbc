/* Gesso's own screen passes as vector C, which tools/translate makes from the same GLSL that GL is
 * given. That is several times as fast as a software driver. */
#ifndef GESSO_RENDER_CPU_SHADERS_H
#define GESSO_RENDER_CPU_SHADERS_H

#include "render/cpu/planes.h"
#include "spatial/instruction_set.h"

#include <gesso/settings.h>

enum {
    GESSO_CPU_NUMBERS = 320,
    GESSO_CPU_SAMPLERS = 6
};

/* A sampler's planes are read as if they reached on outwards with the values of their edges. */
typedef struct gesso_cpu_inputs {
    float numbers[GESSO_CPU_NUMBERS];
    gesso_planes samplers[GESSO_CPU_SAMPLERS];
} gesso_cpu_inputs;

/* Its places among the numbers; or its place among the samplers, with a count of 0. */
typedef struct gesso_cpu_uniform {
    const char *name;
    size_t first, count;
} gesso_cpu_uniform;

/* Pixels of one row, and the first one's word in each plane that is written. A shader of integers
 * writes one plane or two; one of colours writes RGBA8 to one. */
typedef struct gesso_run {
    int start, end, y;
    uint32_t *words[2];
    bool blends_under;
} gesso_run;

typedef struct gesso_cpu_shader {
    const char *path; /* of a pass, or of the look that it joins to passes/shade.glsl */
    void (*shade)(const gesso_cpu_inputs *inputs, gesso_run run);
    const gesso_cpu_uniform *uniforms; /* those that bear on its result, and then zeros */
    const gesso_cpu_inputs *defaults;
} gesso_cpu_shader;

/* These two give NULL if there is none. */
const gesso_cpu_shader *gesso_cpu_shader_find(gesso_kernel kernel, const char *path);
const gesso_cpu_uniform *gesso_cpu_uniform_find(const gesso_cpu_shader *shader, const char *name);

/* Takes the values of those settings that name a float or a vector of the shader. `settings` may be
 * NULL. */
bool gesso_cpu_apply_settings(const gesso_cpu_shader *shader, gesso_settings *settings,
                              gesso_cpu_inputs *inputs, gesso_error *error);

#endif
