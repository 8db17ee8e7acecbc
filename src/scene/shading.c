/* Joining geometries to looks, and the calls that shade. */
#include "base/memory.h"
#include "glsl/compose.h"
#include "glsl/interpret.h"
#include "glsl/settings.h"
#include "scene/scene.h"

#include <stdio.h>

/* In the order of gesso_feature. */
static const char *const FEATURE_NAMES[] = {
    "OCCLUSION", "POINT_LIGHTS", "DEPTH_CUE",  "OUTLINE",       "CUT",         "STICKS", "COLORS",
    "TANGENTS",  "HIT_INDICES",  "GROUPS",     "MASK",          "BLEND",       "PLAIN",  "DEPTH",
    "BASE_MAP",  "METAL_MAP",    "NORMAL_MAP", "OCCLUSION_MAP", "EMISSIVE_MAP"};
_Static_assert(GESSO_ONE_LIGHT == 1 << GESSO_COUNT(FEATURE_NAMES), "each feature needs a name");

/* A step in depth of this share of the picture's height is outlined. */
static const float OUTLINED_STEP = 0.014F;

uint32_t gesso_shading_features(const gesso_look *look) {
    const gesso_scene *scene = look->scene;
    uint32_t features = (uint32_t)scene->light_count * GESSO_ONE_LIGHT |
                        (scene->desc.no_occlusion ? 0U : GESSO_WITH_OCCLUSION) |
                        (scene->depth_cue[3] > 0 ? GESSO_WITH_DEPTH_CUE : 0U) |
                        (look->uses_outline ? GESSO_WITH_OUTLINE : 0U);
    for (size_t i = 0; i < scene->light_count; i++) {
        features |= scene->lights[i].is_point ? GESSO_WITH_POINT_LIGHTS : 0U;
    }
    return features;
}

gesso_program *gesso_scene_program(gesso_scene *scene, uint32_t features, const char *vertex,
                                   const char *fragment, const gesso_look *look,
                                   gesso_error *error) {
    char defines[1024];
    int length =
        snprintf(defines, sizeof defines, "#define LIGHT_COUNT %u\n", features / GESSO_ONE_LIGHT);
    for (size_t i = 0; i < GESSO_COUNT(FEATURE_NAMES); i++) {
        if (features >> i & 1) {
            length += snprintf(defines + length, sizeof defines - (size_t)length,
                               "#define GESSO_%s\n", FEATURE_NAMES[i]);
        }
    }
    gesso_program_parts parts = {{gesso_builtin_shader(vertex)}, {gesso_builtin_shader(fragment)}};
    if (look) {
        /* The look comes last, so that its mistakes are reported in its own lines. */
        parts.fragment[1] = gesso_builtin_shader("common/shade.glsl");
        parts.fragment[2] = gesso_settings_macros(look->software ? NULL : scene->desc.settings);
        parts.fragment[3] = (gesso_shader){look->path, look->text};
    }
    return gesso_program_compose(scene->context, defines, &parts, error);
}

bool gesso_look_compile(gesso_look *look, gesso_error *error) {
    uint32_t features = gesso_shading_features(look);
    if (!look->program || look->features != features) {
        look->features = features;
        look->program = gesso_scene_program(look->scene, features, "common/screen.glsl",
                                            "geometry/stored.glsl", look, error);
    }
    return look->program != NULL;
}

static void set_vec4(gesso_pass *pass, const char *name, float x, float y, float z, float w) {
    gesso_pass_set(pass, (gesso_uniform){name, GESSO_VEC4, .value.floats = {x, y, z, w}});
}

gesso_rect gesso_shaded_rect(const gesso_shot *shot) {
    gesso_rect rect = shot->rect;
    return (gesso_rect){rect.x - shot->margin, rect.y - shot->margin, rect.width, rect.height};
}

bool gesso_add_shaded(const gesso_shot *shot, const gesso_look *look, gesso_pass *pass) {
    gesso_scene *scene = shot->scene;
    for (size_t i = 0; i < scene->light_count; i++) {
        const gesso_light *light = &scene->lights[i];
        float(*values)[4] = scene->lights_in_view[i];
        gesso_light_in_view(light, &shot->lens, values[0]);
        for (int channel = 0; channel < 3; channel++) {
            values[1][channel] = light->color[channel];
        }
        values[1][3] = light->is_point && light->range > 0 ? 1 / (light->range * light->range) : 0;
    }
    gesso_pass_set(pass, (gesso_uniform){"gesso_lights", GESSO_VEC4, .data = scene->lights_in_view,
                                         .array_length = 2 * (int)scene->light_count});
    float projection[16];
    gesso_lens_projection(&shot->lens, projection);
    set_vec4(pass, "gesso_depth_rows", projection[10], projection[11], projection[14],
             projection[15]);
    gesso_pass_set(pass, (gesso_uniform){"gesso_depth_cue", GESSO_VEC4, .data = scene->depth_cue});
    gesso_pass_set_vec2(pass, "gesso_cue_range", scene->cue_range[0], scene->cue_range[1]);
    bool is_blended = pass->call.state.blend != GESSO_BLEND_OFF;
    bool on_cpu = shot->is_painted && !is_blended;
    if (on_cpu) {
        gesso_pass_set_planes(pass, "gesso_surfaces", "gesso_surface_texel",
                              &scene->splatter.surfaces);
        if (shot->has_glows) {
            gesso_pass_set(pass, (gesso_uniform){"gesso_glows", GESSO_SAMPLER,
                                                 .data = &scene->splatter.glows});
        }
    } else if (!shot->is_plain) {
        gesso_pass_set_target(pass, "gesso_surfaces", "gesso_surface_texel",
                              shot->is_painted ? scene->painter.surface_depths : scene->surfaces);
    }
    gesso_pass_set_float(pass, "gesso_margin", (float)shot->margin);
    gesso_pass_set_float(pass, "gesso_outlined_step",
                         OUTLINED_STEP * shot->picture_side * shot->lens.step);
    if (!scene->desc.no_occlusion && !is_blended) {
        gesso_occlusion_bind(&scene->occlusion, pass);
    }
    pass->call.state.scissor = gesso_shaded_rect(shot);
    pass->call.state.depth_test = GESSO_COMPARE_LESS_EQUAL;
    if (!gesso_settings_apply(scene->desc.settings, &pass->call, GESSO_PASS_UNIFORMS,
                              shot->error) ||
        !gesso_settings_apply(look->settings, &pass->call, GESSO_PASS_UNIFORMS, shot->error)) {
        return false;
    }
    if (!look->software) {
        gesso_warn_of_unfilled(&pass->call, scene->desc.settings, look->path);
    }
    return on_cpu ? gesso_painter_add(&scene->painter, look, &pass->call, shot->error)
                  : gesso_frame_add(shot->frame, &pass->call, shot->error);
}

bool gesso_shade_surfaces(const gesso_shot *shot) {
    shot->scene->painter.pass_count = 0;
    for (size_t i = 0; !shot->is_plain && i < shot->scene->look_count; i++) {
        gesso_look *look = shot->scene->looks[i];
        if (!look->is_shown) {
            continue;
        }
        /* The CPU needs the program only for the types that it gives to settings. */
        bool needs_program =
            !shot->is_painted || !gesso_settings_is_empty(shot->scene->desc.settings);
        if (needs_program && !gesso_look_compile(look, shot->error)) {
            return false;
        }
        gesso_pass pass;
        gesso_pass_start(&pass, (gesso_draw_call){.program = look->program}, &shot->lens);
        gesso_pass_set_int(&pass, "gesso_slot", (int)look->number);
        if (!gesso_add_shaded(shot, look, &pass)) {
            return false;
        }
    }
    return gesso_painter_finish(shot);
}
