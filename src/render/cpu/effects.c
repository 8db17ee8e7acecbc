#include "render/cpu/effects.h"

#include "base/parallel.h"
#include "effects/chain.h"
#include "render/cpu/shaders.h"

typedef struct effect_job {
    const gesso_cpu_shader *shader;
    const gesso_planes *picture;
    gesso_cpu_inputs inputs;
} effect_job;

static const gesso_cpu_shader *shader_at(const gesso_effects *effects, size_t index) {
    const char *path = gesso_effects_built_in_path(effects, index);
    return path ? gesso_cpu_shader_find(gesso_best_kernel(), path) : NULL;
}

bool gesso_cpu_has_effects(const gesso_effects *effects) {
    bool has = true;
    for (size_t i = 0; has && i < gesso_effects_count(effects); i++) {
        has = shader_at(effects, i) != NULL;
    }
    return has;
}

static void run_row(void *user, size_t row, size_t thread) {
    (void)thread;
    const effect_job *job = user;
    gesso_run run = {0, job->picture->width, (int)row,
                     .words = {gesso_planes_at(job->picture, 0, 0, (int)row)}};
    job->shader->shade(&job->inputs, run);
}

bool gesso_cpu_run_effects(const gesso_effects *effects, const gesso_planes *picture,
                           gesso_error *error) {
    for (size_t i = 0; i < gesso_effects_count(effects); i++) {
        effect_job job = {shader_at(effects, i), .picture = picture};
        if (!job.shader) {
            return gesso_fail(error, "effect %zu needs GL", i);
        }
        job.inputs = *job.shader->defaults;
        if (!gesso_cpu_apply_settings(job.shader, gesso_effects_settings(effects), &job.inputs,
                                      error)) {
            return false;
        }
        float *texel =
            job.inputs.numbers + gesso_cpu_uniform_find(job.shader, "gesso_texel")->first;
        texel[0] = 1 / (float)picture->width;
        texel[1] = 1 / (float)picture->height;
        job.inputs.samplers[gesso_cpu_uniform_find(job.shader, "gesso_source")->first] = *picture;
        gesso_parallel_for((size_t)picture->height, run_row, &job);
    }
    return true;
}
