/* Deferred shading: a pass over the G-buffer for each look. */
#include "base/memory.h"
#include "render/renderer.h"

#include <math.h>

const char *const GESSO_FEATURE_NAMES[] = {"GESSO_HAS_POINT_LIGHTS",
                                           "GESSO_HAS_MATERIALS",
                                           "GESSO_HAS_OCCLUSION",
                                           "GESSO_HAS_OUTLINES",
                                           "GESSO_HAS_INK",
                                           "GESSO_HAS_DEPTH_CUE",
                                           "GESSO_IS_TRANSLUCENT",
                                           "GESSO_HAS_WORLD_LIGHT",
                                           "GESSO_HAS_ENVIRONMENT",
                                           "GESSO_CUT",
                                           "GESSO_STICKS",
                                           "GESSO_COLORS",
                                           "GESSO_TANGENTS",
                                           "GESSO_HIT_INDICES",
                                           "GESSO_GROUPS",
                                           "GESSO_BLEND",
                                           "GESSO_VERTEX_LIGHT",
                                           "GESSO_MATERIALS",
                                           "GESSO_PEEL",
                                           "GESSO_DEPTH",
                                           "GESSO_PACKED",
                                           "GESSO_BASE_MAP",
                                           "GESSO_METAL_MAP",
                                           "GESSO_NORMAL_MAP",
                                           "GESSO_OCCLUSION_MAP",
                                           "GESSO_EMISSIVE_MAP"};
_Static_assert(GESSO_ONE_LIGHT == 1 << GESSO_COUNT(GESSO_FEATURE_NAMES), "a feature has no name");

/* A step in depth of this share of the picture's shorter side is outlined. */
static const float OUTLINED_STEP = 0.014F;

void gesso_screen_pass_start(gesso_screen_pass *screen, const gesso_lens *lens, gesso_rect rect) {
    screen->path = NULL;
    screen->look = NULL;
    screen->features = 0;
    screen->output = NULL;
    for (size_t i = 0; i < GESSO_PASS_INPUTS; i++) {
        screen->inputs[i] = (gesso_pass_input){0};
    }
    gesso_pass_start(
        &screen->pass,
        (gesso_draw_call){
            .state = {.viewport = {0, 0, lens->tile.width, lens->tile.height}, .scissor = rect}},
        lens);
}

bool gesso_takes_sky(const gesso_scene *scene) {
    return scene->renderer->world.has_sky && !scene->renderer->world.is_sky_for_ground;
}

bool gesso_takes_screen_occlusion(const gesso_scene *scene) {
    const gesso_world_light *world = &scene->renderer->world;
    return !scene->desc.no_occlusion &&
           (!gesso_takes_sky(scene) || (world->fill > 0 && !world->has_aperture));
}

uint32_t gesso_light_features(const gesso_scene *scene) {
    uint32_t features = (uint32_t)scene->light_count * GESSO_ONE_LIGHT;
    for (size_t i = 0; i < scene->light_count; i++) {
        features |= scene->lights[i].is_point ? GESSO_WITH_POINT_LIGHTS : 0U;
    }
    return features;
}

void gesso_bind_lights(const gesso_render *render, gesso_pass *pass) {
    gesso_pass_set(pass, (gesso_uniform){"gesso_lights", GESSO_VEC4, .data = render->lights,
                                         .array_length = 2 * (int)render->scene->light_count});
    gesso_pass_set(pass, (gesso_uniform){"gesso_cones", GESSO_VEC4, .data = render->cones,
                                         .array_length = 2 * (int)render->scene->light_count});
}

void gesso_bind_depth_rows(const gesso_render *render, gesso_pass *pass) {
    float projection[16];
    gesso_lens_projection(&render->lens, projection);
    gesso_pass_set(pass, (gesso_uniform){"gesso_depth_rows", GESSO_VEC4,
                                         .value.floats = {projection[10], projection[11],
                                                          projection[14], projection[15]}});
}

/* A line is a full ring of neighbours at its whole pixels, and a faint one a pixel further out. A
 * wide line has a ring halfway too, or it would jump over narrow gaps. */
static void bind_outlines(const gesso_render *render, gesso_pass *pass) {
    float whole = floorf(render->outline_width);
    float part = render->outline_width - whole;
    gesso_pass_set(pass, (gesso_uniform){"gesso_outline_radii", GESSO_VEC3,
                                         .value.floats = {whole, whole + 1, floorf(whole / 2)}});
    gesso_pass_set(pass, (gesso_uniform){"gesso_outline_weights", GESSO_VEC3,
                                         .value.floats = {1, part, whole >= 3}});
    gesso_pass_set_float(pass, "gesso_outlined_step",
                         OUTLINED_STEP * render->picture_side * render->lens.step);
}

static void bind_world_light(gesso_render *render, gesso_screen_pass *screen) {
    gesso_world_light *world = &render->renderer->world;
    gesso_pass *pass = &screen->pass;
    screen->inputs[4] =
        (gesso_pass_input){"gesso_world_light", "gesso_world_light_texel",
                           screen->features & GESSO_WITH_WORLD_LIGHT ? world->found : NULL};
    gesso_bind_environment(render, false, pass, &screen->inputs[5]);
    gesso_pass_set_int(pass, "gesso_has_sky", gesso_takes_sky(render->scene));
    gesso_pass_set_int(pass, "gesso_has_shadows",
                       world->shadow_count > 0 && !render->scene->lights[0].is_point);
    bool has_sky = gesso_takes_sky(render->scene);
    gesso_pass_set_float(pass, "gesso_grain", has_sky ? world->sky[GESSO_WHOLE_CASCADE].grain : 0);
    gesso_pass_set_int(pass, "gesso_has_more_contrast", render->scene->lighting.has_more_contrast);
    gesso_pass_set_float(pass, "gesso_fill", has_sky ? world->fill : 0);
}

/* `features` may have outlines, which only a look that shows them keeps. */
static bool shade_look(gesso_render *render, gesso_gbuffer *gbuffer, const gesso_look *look,
                       uint32_t features, gesso_screen_buffer *output) {
    const gesso_scene *scene = render->scene;
    gesso_renderer *renderer = render->renderer;
    bool is_translucent = features & GESSO_WITH_TRANSLUCENCY;
    if (!renderer->looks[look->number].outline && features & GESSO_WITH_OUTLINES) {
        features ^= scene->desc.has_outlines ? GESSO_WITH_INK : GESSO_WITH_OUTLINES;
    }
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_screen_pass_start(&screen, &render->lens, gbuffer->shown);
    screen.look = look;
    screen.features = features;
    screen.output = output;
    pass->call.state.blend = is_translucent ? GESSO_BLEND_UNDER : GESSO_BLEND_OFF;
    screen.inputs[0] =
        (gesso_pass_input){"gesso_surfaces", "gesso_surface_texel", &gbuffer->surfaces};
    screen.inputs[1] =
        (gesso_pass_input){"gesso_materials", "gesso_material_texel",
                           features & GESSO_WITH_MATERIALS ? &gbuffer->materials : NULL};
    screen.inputs[2] = (gesso_pass_input){"gesso_opaque", "gesso_opaque_texel",
                                          is_translucent ? &renderer->gbuffer.surfaces : NULL};
    gesso_occlusion_bind(features & GESSO_WITH_OCCLUSION ? &renderer->occlusion : NULL, pass,
                         &screen.inputs[3]);
    const gesso_render_queue *queue = is_translucent ? &renderer->translucent : &renderer->opaque;
    gesso_pass_set_int(pass, "gesso_has_emission", queue->material_words > 1);
    gesso_pass_set_int(pass, "gesso_has_vertex_light", queue->material_words > 1);
    gesso_pass_set_int(pass, "gesso_has_outline", true);
    gesso_pass_set_int(pass, "gesso_look", (int)look->number);
    gesso_pass_set_float(pass, "gesso_margin", (float)render->margin);
    gesso_pass_set(pass, (gesso_uniform){"gesso_depth_cue", GESSO_VEC4, .data = scene->depth_cue});
    gesso_pass_set_vec2(pass, "gesso_cue_range", renderer->cue_range[0], renderer->cue_range[1]);
    gesso_bind_lights(render, pass);
    gesso_bind_depth_rows(render, pass);
    bind_outlines(render, pass);
    bind_world_light(render, &screen);
    return renderer->shader->run_pass(render, &screen);
}

static bool shade(gesso_render *render, const gesso_render_queue *queue, gesso_gbuffer *gbuffer,
                  uint32_t features, gesso_screen_buffer *output) {
    const gesso_scene *scene = render->scene;
    features |= gesso_light_features(scene) |
                (queue->material_words > 0 ? GESSO_WITH_MATERIALS : 0U) |
                (scene->depth_cue[3] > 0 ? GESSO_WITH_DEPTH_CUE : 0U);
    features |= scene->environment.atlas ? GESSO_WITH_ENVIRONMENT : 0U;
    bool ok = true;
    if (gesso_takes_sky(scene) || render->renderer->world.shadow_count > 0) {
        features |= GESSO_WITH_WORLD_LIGHT;
        ok = gesso_world_light_find(render, gbuffer, gesso_takes_sky(scene));
    }
    for (uint64_t looks = queue->looks; ok && looks; looks &= looks - 1) {
        ok = shade_look(render, gbuffer, scene->looks[__builtin_ctzll(looks)], features, output);
    }
    return ok;
}

bool gesso_shade_opaque(gesso_render *render, gesso_screen_buffer *output) {
    gesso_renderer *renderer = render->renderer;
    return shade(render, &renderer->opaque, &renderer->gbuffer,
                 GESSO_WITH_OUTLINES |
                     (gesso_takes_screen_occlusion(render->scene) ? GESSO_WITH_OCCLUSION : 0U),
                 output);
}

/* Screen-space occlusion is that of the opaque surfaces, and would be wrong here. A later layer is
 * made of pieces of many surfaces, and has no outlines of its own. */
bool gesso_shade_layer(gesso_render *render, gesso_gbuffer *layer, bool is_first,
                       gesso_screen_buffer *output) {
    return shade(render, &render->renderer->translucent, layer,
                 GESSO_WITH_TRANSLUCENCY | (is_first ? GESSO_WITH_OUTLINES : 0U), output);
}
