/* What lies round a scene's objects: the environment, its skybox, and the ground. */
#include "base/memory.h"
#include "render/renderer.h"

#include <cglm/cglm.h>
#include <math.h>

/* The share of the ground's light that all shadows together take. */
static const float SHADOW_DEPTH = 0.42F;
/* An orthographic view shows as much of the sky as a usual one does: the tangent of 15 degrees. */
static const float ORTHOGRAPHIC_SLOPE = 0.268F;

void gesso_up_in_view(const gesso_render *render, float up[3]) {
    const float *given = render->scene->lighting.up;
    for (int axis = 0; axis < 3; axis++) {
        up[axis] =
            (float)gesso_dot((double[3]){given[0], given[1], given[2]}, render->lens.axes[axis]);
    }
}

static bool has_ground(const gesso_renderer *renderer, const gesso_scene *scene) {
    return scene->lighting.ground && (renderer->world.has_sky || renderer->world.shadow_count > 0);
}

bool gesso_has_surroundings(const gesso_scene *scene) {
    return has_ground(scene->renderer, scene) || scene->environment.skybox;
}

_Static_assert((int)GESSO_SPARE_TEXELS >= GESSO_READABLE_WORDS, "a vector may end past a panorama");

/* The scene keeps the words; the buffer has only GL's copy of them. */
static void wrap(gesso_screen_buffer *buffer, uint32_t *words, int width, int height) {
    buffer->planes = (gesso_planes){width, height, {0, 0, width, height}, 1, words, SIZE_MAX};
    buffer->is_in_memory = true;
    buffer->is_in_gl = false;
}

static void find_axes(const gesso_render *render, vec3 axes[3]) {
    mat3 world;
    gesso_environment_axes(&render->scene->environment, render->scene->lighting.up, world);
    for (int i = 0; i < 9; i++) {
        const float *axis = world[i / 3];
        axes[i / 3][i % 3] =
            (float)gesso_dot((double[3]){axis[0], axis[1], axis[2]}, render->lens.axes[i % 3]);
    }
}

void gesso_bind_environment(gesso_render *render, bool is_skybox, gesso_pass *pass,
                            gesso_pass_input *input) {
    gesso_surroundings *surroundings = &render->renderer->surroundings;
    const gesso_environment *environment = &render->scene->environment;
    *input = (gesso_pass_input){"gesso_environment", "gesso_environment_texel", NULL};
    if (!(is_skybox ? environment->skybox : environment->atlas)) {
        return;
    }
    if (surroundings->revision != environment->revision) {
        wrap(&surroundings->atlas, environment->atlas, GESSO_ATLAS_WIDTH, GESSO_ATLAS_HEIGHT);
        wrap(&surroundings->skybox, environment->skybox, environment->skybox_width,
             environment->skybox_width / 2);
        surroundings->revision = environment->revision;
    }
    input->buffer = is_skybox ? &surroundings->skybox : &surroundings->atlas;
    find_axes(render, surroundings->axes);
    gesso_pass_set(pass, (gesso_uniform){"gesso_environment_axes", GESSO_VEC3,
                                         .data = surroundings->axes, .array_length = 3});
    gesso_pass_set_float(pass, "gesso_exposure", environment->brightness);
}

static bool find_ground(gesso_render *render, gesso_gbuffer *ground) {
    gesso_screen_buffer_reset(&ground->surfaces, render->wide_lens.tile, render->wide_rect, 2);
    gesso_screen_pass screen;
    gesso_screen_pass_start(&screen, &render->wide_lens, render->wide_rect);
    screen.path = "passes/ground.glsl";
    screen.output = &ground->surfaces;
    screen.inputs[0] = (gesso_pass_input){"opaque", "opaque_texel", &render->gbuffer->surfaces};
    gesso_uniform up = {"up", .type = GESSO_VEC3};
    gesso_up_in_view(render, up.value.floats);
    gesso_pass_set(&screen.pass, up);
    gesso_pass_set(&screen.pass,
                   gesso_bound_in_view("disc", &render->scene->ground, &render->lens));
    return render->renderer->rasterizer->run_pass(render, &screen) &&
           gesso_world_light_find(render, ground, render->renderer->world.has_sky);
}

bool gesso_find_surroundings(gesso_render *render, gesso_gbuffer **ground) {
    gesso_renderer *renderer = render->renderer;
    *ground = has_ground(renderer, render->scene) ? &renderer->surroundings.ground : NULL;
    renderer->surroundings.ground.shown = render->rect;
    return !*ground || find_ground(render, *ground);
}

/* A light shades the ground as much as it would light it. Dim lights fade into the ambient. */
static gesso_uniform weigh_shadows(const gesso_render *render) {
    gesso_uniform weights = {"shadow_weights", .type = GESSO_VEC3};
    vec3 up;
    gesso_up_in_view(render, up);
    float total = 0;
    float strength = 0;
    for (size_t i = 0; i < render->renderer->world.shadow_count; i++) {
        float facing = glm_dot(up, (float *)render->lights[i][0]) * (1 - render->lights[i][0][3]);
        float own = facing > 0.1F ? glm_vec3_max((float *)render->lights[i][1]) : 0;
        total += weights.value.floats[i] = facing * own;
        strength += own;
    }
    glm_vec3_scale(weights.value.floats, SHADOW_DEPTH * fminf(strength, 1) / (total + 1e-6F),
                   weights.value.floats);
    return weights;
}

bool gesso_shade_surroundings(gesso_render *render, gesso_gbuffer *ground,
                              gesso_screen_buffer *output) {
    const gesso_environment *environment = &render->scene->environment;
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_screen_pass_start(&screen, &render->lens, render->rect);
    screen.path = "passes/surroundings.glsl";
    screen.output = output;
    screen.inputs[0] = (gesso_pass_input){"opaque", "opaque_texel", &render->gbuffer->surfaces};
    screen.inputs[1] =
        (gesso_pass_input){"ground", "ground_texel", ground ? &ground->surfaces : NULL};
    screen.inputs[2] = (gesso_pass_input){"gesso_world_light", "gesso_world_light_texel",
                                          ground ? render->renderer->world.found : NULL};
    gesso_bind_environment(render, true, pass, &screen.inputs[3]);
    gesso_pass_set_float(pass, "gesso_margin", (float)render->margin);
    gesso_pass_set_int(pass, "has_sky", render->renderer->world.has_sky);
    gesso_pass_set_int(pass, "has_ground", ground != NULL);
    gesso_pass_set(pass, gesso_bound_in_view("disc", &render->scene->ground, &render->lens));
    gesso_pass_set(pass, weigh_shadows(render));
    gesso_pass_set_vec2(pass, "half_picture", render->picture_size[0] * render->lens.step / 2,
                        render->picture_size[1] * render->lens.step / 2);
    gesso_pass_set_float(pass, "edge_fade",
                         environment->skybox ? 0 : 1 - render->renderer->world.closeness);
    gesso_pass_set_float(pass, "skybox_width", (float)environment->skybox_width);
    gesso_pass_set_float(pass, "skybox_spread",
                         render->lens.perspective
                             ? 1
                             : 2 * ORTHOGRAPHIC_SLOPE / (render->picture_side * render->lens.step));
    gesso_pass_set_int(pass, "is_tone_mapped", environment->is_hdr);
    return render->renderer->rasterizer->run_pass(render, &screen);
}

void gesso_surroundings_release(gesso_surroundings *surroundings) {
    gesso_gbuffer_release(&surroundings->ground);
    gesso_target_destroy(surroundings->atlas.target);
    gesso_target_destroy(surroundings->skybox.target);
}
