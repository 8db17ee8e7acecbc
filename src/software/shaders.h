/* Gesso's own screen passes, run on the CPU. tools/translate makes their C from the same GLSL that
 * GL is given; it is several times as fast as a software driver. */
#ifndef GESSO_SOFTWARE_SHADERS_H
#define GESSO_SOFTWARE_SHADERS_H

#include "splat/splat.h"

#include <gesso/draw.h>

enum {
    GESSO_SOFTWARE_NUMBERS = 64,
    GESSO_SOFTWARE_SAMPLERS = 3
};

typedef struct gesso_software_inputs {
    float numbers[GESSO_SOFTWARE_NUMBERS];
    gesso_planes samplers[GESSO_SOFTWARE_SAMPLERS];
} gesso_software_inputs;

/* Its places among the numbers; or its place among the samplers, with a count of 0. */
typedef struct gesso_software_uniform {
    const char *name;
    size_t first, count;
} gesso_software_uniform;

/* Pixels of one row, and the first one's word in each of the planes that are written. */
typedef struct gesso_run {
    int start, end, y;
    uint32_t *words[2];
} gesso_run;

typedef struct gesso_software_shader {
    const char *path; /* of an effect, or of the look that it joins to the surface buffer */
    void (*shade)(const gesso_software_inputs *inputs, gesso_run run);
    const gesso_software_uniform *uniforms;
    const gesso_software_inputs *defaults;
} gesso_software_shader;

/* A shader with its uniforms. */
typedef struct gesso_software_pass {
    const gesso_software_shader *shader;
    gesso_software_inputs inputs;
    gesso_rect scissor;
} gesso_software_pass;

/* NULL if that file has not been translated. */
const gesso_software_shader *gesso_software_shader_find(gesso_kernel kernel, const char *path);

/* Takes the call's uniforms and scissor. A sampler's `data` points to its planes, which are read as
 * if they reached on outwards with the values of their edges. One that is not given reads zeros.
 * Fails for a texture, or too few numbers. */
bool gesso_software_pass_start(gesso_software_pass *pass, const gesso_software_shader *shader,
                               const gesso_draw_call *call, gesso_error *error);

/* Runs passes, in order, on all cores. A shader of integers writes a word to each plane; one of
 * colours writes RGBA8 to the first and its depth to any second. Pixels that are discarded stay as
 * they were, or become `ground` if that is not NULL. */
void gesso_software_run(const gesso_software_pass *passes, size_t count, const gesso_planes *target,
                        const uint32_t *ground);

#endif
