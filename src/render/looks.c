/* Compiling looks, to learn what they need and which uniforms they have. A built-in look was
 * compiled to C with the library, and needs no GL. */
#include "base/error.h"
#include "glsl/settings.h"
#include "render/cpu/cpu.h"
#include "render/gl/gl.h"

/* With these, nothing that a look reads is constant. */
static const uint32_t ALL_INPUTS =
    GESSO_WITH_MATERIALS | GESSO_WITH_OCCLUSION | GESSO_WITH_OUTLINES;

static gesso_program *compile_with_all_inputs(const gesso_look *look, gesso_error *error) {
    return gesso_gl_look_program(look, ALL_INPUTS | gesso_light_features(look->scene), error);
}

static bool keeps_uniform(const gesso_cpu_shader *shader, const gesso_program *program,
                          const char *name) {
    return shader ? gesso_cpu_uniform_find(shader, name) != NULL
                  : gesso_variables_find(&program->uniforms, name) != NULL;
}

const gesso_look_needs *gesso_needs_of(const gesso_look *look, gesso_error *error) {
    gesso_renderer *renderer = look->scene->renderer;
    gesso_look_needs *needs = &renderer->looks[look->number];
    if (needs->is_known) {
        return needs;
    }
    const gesso_cpu_shader *shader =
        look->path ? NULL : gesso_cpu_shader_find(renderer->kernel, look->shader.path);
    const gesso_program *program = shader ? NULL : compile_with_all_inputs(look, error);
    if (!shader && !program) {
        return NULL;
    }
    /* Each of these uniforms stands before one member of Surface, and a compiler drops it if that
     * member is never read. */
    *needs =
        (gesso_look_needs){true, .outline = keeps_uniform(shader, program, "gesso_has_outline"),
                           .emission = keeps_uniform(shader, program, "gesso_has_emission"),
                           .vertex_light = keeps_uniform(shader, program, "gesso_has_vertex_light"),
                           .cpu_shader = shader};
    return needs;
}

/* For the scene's last look, which may be NULL. */
static gesso_look *keep_if_sound(gesso_scene *scene, gesso_look *look, gesso_error *error) {
    if (look && !gesso_needs_of(look, error)) {
        gesso_look_destroy(scene->looks[--scene->look_count]);
        return NULL;
    }
    return look;
}

gesso_look *gesso_scene_add_look(gesso_scene *scene, const char *name, gesso_error *error) {
    return keep_if_sound(scene, gesso_look_load(scene, name, error), error);
}

gesso_look *gesso_scene_add_look_shader(gesso_scene *scene, gesso_shader shader,
                                        gesso_error *error) {
    return keep_if_sound(scene, gesso_look_load_shader(scene, shader, error), error);
}

static bool try_settings(const gesso_look *look, gesso_settings *settings, gesso_error *error) {
    const gesso_look_needs *needs = gesso_needs_of(look, error);
    if (needs && needs->cpu_shader) {
        return gesso_cpu_apply_settings(needs->cpu_shader, settings, &(gesso_cpu_inputs){0}, error);
    }
    gesso_uniform uniform;
    gesso_draw_call call = {.program = compile_with_all_inputs(look, error), .uniforms = &uniform};
    return call.program && gesso_settings_apply(settings, &call, 1, error);
}

bool gesso_look_set_floats(gesso_look *look, const char *name, const float *values, size_t count,
                           gesso_error *error) {
    /* Trying the value alone first leaves the look as it was after a mistake. */
    gesso_settings *trial = gesso_settings_create(error);
    bool fits = trial && gesso_settings_set_floats(trial, name, values, count, error) &&
                try_settings(look, trial, error) && gesso_settings_check_used(trial, error);
    gesso_settings_destroy(trial);
    return fits ? gesso_settings_set_floats(look->settings, name, values, count, error)
                : gesso_blame(error, look->shader.path);
}
