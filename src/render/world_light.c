#include "render/world_light.h"

#include "base/memory.h"
#include "render/renderer.h"

#include <math.h>

static int cascade_count(bool has_detail) {
    return has_detail ? GESSO_CASCADES : 1;
}

static bool casts_shadow(const gesso_scene *scene, size_t light) {
    return scene->lighting.shadows && light < scene->light_count && !scene->lights[light].is_point;
}

/* A draft takes what maps there are, since new ones take as long as tens of frames. */
static bool prepare_sky(gesso_scene *scene, const gesso_view *view, gesso_error *error) {
    gesso_world_light *world = &scene->renderer->world;
    bool has_detail = world->balls[GESSO_DETAIL_CASCADE].radius > 0;
    for (int cascade = 0; !view->is_draft && cascade < cascade_count(has_detail); cascade++) {
        if (!gesso_sky_maps_update(scene, view, (enum gesso_cascade)cascade, error)) {
            return false;
        }
    }
    const gesso_sky_maps *whole = &world->sky[GESSO_WHOLE_CASCADE];
    const gesso_sky_maps *detail = &world->sky[GESSO_DETAIL_CASCADE];
    world->has_sky = whole->set_count > 0 && whole->revision == scene->revision;
    world->has_sky_detail =
        has_detail && detail->set_count == whole->set_count && detail->revision == scene->revision;
    world->set_count =
        world->has_sky ? GESSO_MIN(whole->set_count, GESSO_MOST_SETS) : GESSO_MOST_SETS;
    return true;
}

static bool prepare_shadows(gesso_scene *scene, const gesso_view *view, gesso_error *error) {
    gesso_world_light *world = &scene->renderer->world;
    int cascades = cascade_count(world->balls[GESSO_DETAIL_CASCADE].radius > 0);
    for (size_t light = 0; light < GESSO_MOST_SHADOWS; light++) {
        for (int cascade = 0; casts_shadow(scene, light) && cascade < cascades; cascade++) {
            if (!gesso_shadow_map_update(scene, view, light, (enum gesso_cascade)cascade, error)) {
                return false;
            }
            world->shadow_count = light + 1;
        }
    }
    return true;
}

/* A floor that is lit from above casts no shadow. It is often far wider than what stands on it, so
 * without it the maps are finer, and most pixels find nothing in them. But a penumbra needs the
 * room that it gives a map. */
static gesso_object *find_idle_floor(const gesso_scene *scene, const gesso_view *view) {
    double up[3];
    bool is_needed = scene->lighting.ground || scene->lighting.softness_degrees > 0;
    gesso_object *found = is_needed ? NULL : gesso_scene_find_floor(scene, up);
    gesso_lens seen = gesso_lens_of(view);
    for (size_t light = 0; found && light < GESSO_MOST_SHADOWS; light++) {
        if (casts_shadow(scene, light)) {
            gesso_lens aimed = gesso_aim_light(&scene->lights[light], &seen);
            found = gesso_dot(aimed.axes[2], up) > 0 ? found : NULL;
        }
    }
    return found;
}

/* This is no change of the scene, since it is undone before the picture is drawn. */
static void set_aside(gesso_object *lone, bool is_aside) {
    if (lone) {
        lone->copy_count = !is_aside;
    }
}

bool gesso_world_light_prepare(gesso_scene *scene, const gesso_view *view, gesso_error *error) {
    gesso_world_light *world = &scene->renderer->world;
    const gesso_lighting *lighting = &scene->lighting;
    /* Depth of field moves the eye, and screen-space occlusion is found for one place of it. */
    world->has_aperture = view->camera.aperture_degrees > 0;
    world->is_sky_for_ground = !lighting->world_occlusion && !world->has_aperture;
    bool wants_sky = (!world->is_sky_for_ground || lighting->ground) && !scene->desc.no_occlusion;
    world->has_sky = false;
    world->shadow_count = 0;
    world->set_count = GESSO_MOST_SETS;
    if (!wants_sky && !lighting->shadows) {
        return true;
    }
    if (world->ball_revision != scene->revision) {
        world->scene_ball = gesso_scene_bound(scene);
        world->ball_revision = scene->revision;
    }
    gesso_bound *whole = &world->balls[GESSO_WHOLE_CASCADE];
    *whole = world->scene_ball;
    if (lighting->ground && scene->ground.radius == 0) {
        gesso_scene_place_ground(scene);
    }
    world->closeness = whole->radius > 0 ? gesso_closeness(view, whole) : 0;
    world->fill = scene->cut.count > 0 ? 1 : world->closeness;
    if (whole->radius == 0) {
        return true;
    }
    gesso_object *idle = find_idle_floor(scene, view);
    if (idle && !wants_sky) {
        set_aside(idle, true);
        *whole = gesso_scene_bound(scene);
        set_aside(idle, false);
    }
    bool ok = gesso_find_detail(scene, view, whole, &world->balls[GESSO_DETAIL_CASCADE], error) &&
              (!wants_sky || prepare_sky(scene, view, error));
    set_aside(idle, true);
    ok = ok && prepare_shadows(scene, view, error);
    set_aside(idle, false);
    return ok;
}

gesso_uniform gesso_bound_in_view(const char *name, const gesso_bound *ball,
                                  const gesso_lens *lens) {
    gesso_uniform seen = {name, GESSO_VEC4, .value.floats = {[3] = (float)ball->radius}};
    for (int axis = 0; axis < 3; axis++) {
        seen.value.floats[axis] = (float)(gesso_dot(ball->center, lens->axes[axis]) -
                                          gesso_dot(lens->eye, lens->axes[axis]));
    }
    return seen;
}

/* The filter reads one pixel of the picture further than is shown. */
static gesso_rect sampled_rect(const gesso_render *render, const gesso_gbuffer *gbuffer) {
    gesso_rect shown = gbuffer->shown;
    int shift = render->margin - render->scale;
    return (gesso_rect){shown.x + shift, shown.y + shift, shown.width + 2 * render->scale,
                        shown.height + 2 * render->scale};
}

void gesso_start_lookup(gesso_screen_pass *screen, const gesso_render *render,
                        gesso_gbuffer *gbuffer, const gesso_bound *detail, bool is_detail) {
    const gesso_lens *lens = &render->wide_lens;
    gesso_pass *pass = &screen->pass;
    gesso_screen_pass_start(screen, lens, sampled_rect(render, gbuffer));
    screen->inputs[2] = (gesso_pass_input){"surfaces", "surface_texel", &gbuffer->surfaces};
    const gesso_world_light *world = &render->renderer->world;
    int count = world->set_count;
    int period = count * render->scale;
    bool has_spare_sets = world->has_sky && world->sky[GESSO_WHOLE_CASCADE].set_count > count;
    gesso_pass_set_float(pass, "set_count", (float)count);
    gesso_pass_set_float(pass, "set_stride", floorf(sqrtf((float)count)));
    gesso_pass_set_float(pass, "phase_rate", has_spare_sets ? 0.5F : 1);
    gesso_pass_set_float(pass, "sample_scale", (float)render->scale);
    gesso_pass_set_float(pass, "first_sample",
                         (float)(render->sample * render->scale * render->scale));
    gesso_pass_set_vec2(pass, "pattern_start", (float)(lens->tile.x % period + period),
                        (float)(lens->tile.y % period + period));
    gesso_pass_set(pass,
                   gesso_bound_in_view("detail_sphere", detail ? detail : &(gesso_bound){0}, lens));
    gesso_pass_set_int(pass, "is_detail", is_detail);
}

static bool filter(gesso_render *render, gesso_gbuffer *gbuffer, bool with_sky) {
    static const char *const NAMES[GESSO_MOST_SHADOWS][2] = {{"first_shadow", "first_texel"},
                                                             {"second_shadow", "second_texel"},
                                                             {"third_shadow", "third_texel"}};
    gesso_world_light *world = &render->renderer->world;
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_rect shown = gbuffer->shown;
    shown.x += render->margin;
    shown.y += render->margin;
    world->found = &world->filtered;
    gesso_screen_buffer_reset(world->found, render->wide_lens.tile, shown, 2);
    gesso_screen_pass_start(&screen, &render->wide_lens, shown);
    screen.path = "passes/light_filter.glsl";
    screen.output = &world->filtered;
    screen.inputs[0] = (gesso_pass_input){"sky", "sky_texel", with_sky ? &world->sky_losses : NULL};
    screen.inputs[1] = (gesso_pass_input){"surfaces", "surface_texel", &gbuffer->surfaces};
    for (size_t i = 0; i < GESSO_MOST_SHADOWS; i++) {
        bool casts = i < world->shadow_count && casts_shadow(render->scene, i);
        screen.inputs[2 + i] =
            (gesso_pass_input){NAMES[i][0], NAMES[i][1], casts ? &world->shadow_losses[i] : NULL};
    }
    gesso_pass_set_int(pass, "has_sky", with_sky);
    gesso_pass_set_float(pass, "sample_scale", (float)render->scale);
    gesso_pass_set_int(pass, "shadow_count", (int)world->shadow_count);
    gesso_pass_set_int(pass, "has_soft_shadows", render->scene->lighting.softness_degrees > 0);
    gesso_pass_set_float(pass, "side_weight", world->set_count == GESSO_MOST_SETS ? 1 : 0.5F);
    return render->renderer->rasterizer->run_pass(render, &screen);
}

bool gesso_world_light_find(gesso_render *render, gesso_gbuffer *gbuffer, bool with_sky) {
    gesso_world_light *world = &render->renderer->world;
    gesso_rect rect = sampled_rect(render, gbuffer);
    bool ok = true;
    gesso_screen_buffer_reset(&world->sky_losses, render->wide_lens.tile, rect, 1);
    for (int cascade = 0; ok && with_sky && cascade < cascade_count(world->has_sky_detail);
         cascade++) {
        ok = gesso_sky_maps_look_up(render, gbuffer, (enum gesso_cascade)cascade);
    }
    int cascades = cascade_count(world->balls[GESSO_DETAIL_CASCADE].radius > 0);
    for (size_t light = 0; light < world->shadow_count; light++) {
        gesso_screen_buffer_reset(&world->shadow_losses[light], render->wide_lens.tile, rect, 1);
        for (int cascade = 0; ok && casts_shadow(render->scene, light) && cascade < cascades;
             cascade++) {
            ok = gesso_shadow_map_look_up(render, gbuffer, light, (enum gesso_cascade)cascade);
        }
    }
    /* One hard shadow is finished as it is. */
    world->found = &world->shadow_losses[0];
    bool is_finished =
        !with_sky && world->shadow_count == 1 && render->scene->lighting.softness_degrees == 0;
    return ok && (is_finished || filter(render, gbuffer, with_sky));
}

void gesso_world_light_release(gesso_world_light *world) {
    for (size_t cascade = 0; cascade < GESSO_CASCADES; cascade++) {
        gesso_screen_buffer_release(&world->sky[cascade].atlas);
        for (size_t light = 0; light < GESSO_MOST_SHADOWS; light++) {
            gesso_shadow_map *map = &world->shadows[light][cascade];
            gesso_gbuffer_release(&map->opaque);
            gesso_screen_buffer_release(&map->layers[0]);
            gesso_screen_buffer_release(&map->layers[1]);
        }
    }
    for (size_t light = 0; light < GESSO_MOST_SHADOWS; light++) {
        gesso_screen_buffer_release(&world->shadow_losses[light]);
    }
    gesso_gbuffer_release(&world->sky_views[0]);
    gesso_gbuffer_release(&world->sky_views[1]);
    gesso_screen_buffer_release(&world->sky_losses);
    gesso_screen_buffer_release(&world->filtered);
}
