/* Depth maps of the scene from its directional lights. */
#include "base/memory.h"
#include "render/renderer.h"

#include <math.h>
#include <string.h>

enum {
    WIDEST_MAP = 4096,
    FEWEST_TEXELS = 256 * 256,
    SIZE_STEP = 128 /* of a map's sides, so that a turning scene seldom needs more memory */
};

/* A map's texels for each pixel of a picture of one sample. It is about what a round thing that
 * fills the frame covers. A smooth picture has more time, and gets more. */
static const double TEXELS_IN_PIXEL = 0.45;
static const double SMOOTH_FACTOR = 3;
static const double LEAST_SHARE = 0.4; /* of those, for what stands on a wide floor */
/* The widest penumbra, as a share of a map's side. Wider ones would need more taps. */
static const float WIDEST_PENUMBRA = 0.04F;
static const double GOLDEN_ANGLE = 2.39996323;

/* What a map is to hold, along the light's right and up. */
typedef struct window {
    double low[2], high[2];
} window;

gesso_lens gesso_aim_light(const gesso_light *light, const gesso_lens *seen) {
    gesso_camera camera = {0};
    for (int i = 0; i < 3; i++) {
        const double column[3] = {seen->axes[0][i], seen->axes[1][i], seen->axes[2][i]};
        camera.eye[i] = light->in_world ? light->at[i] : gesso_dot(light->at, column);
    }
    gesso_lens lens = {0};
    gesso_camera_aim(&camera, &lens);
    return lens;
}

static window find_window(const gesso_scene *scene, const gesso_lens *light,
                          const gesso_bound *detail) {
    window found;
    for (int axis = 0; axis < 2; axis++) {
        const double *along = light->axes[axis];
        found.high[axis] = gesso_scene_reach(scene, along);
        found.low[axis] = -gesso_scene_reach(scene, (double[3]){-along[0], -along[1], -along[2]});
        if (detail) {
            double middle = gesso_dot(detail->center, along);
            found.low[axis] = fmax(found.low[axis], middle - detail->radius);
            found.high[axis] =
                fmax(fmin(found.high[axis], middle + detail->radius), found.low[axis]);
        }
    }
    return found;
}

/* A texel's size comes in steps, so that the edges of shadows stand still while things move. */
static double choose_texel(const gesso_view *view, const window *held, const gesso_bound *ball,
                           double share) {
    gesso_lens lens = gesso_lens_of(view);
    double scale = GESSO_MAX(view->scale, 1);
    double density = share * (view->stage == GESSO_VIEW_WHOLE ? 1 : SMOOTH_FACTOR);
    double texels = TEXELS_IN_PIXEL * density * (view->width / scale) * (view->height / scale);
    double depth = gesso_dot(lens.eye, lens.axes[2]) - gesso_dot(ball->center, lens.axes[2]);
    double pixel = lens.step * scale * (lens.perspective ? fmax(depth - ball->radius, 0) : 1);
    double width = held->high[0] - held->low[0];
    double height = held->high[1] - held->low[1];
    double texel =
        fmax(sqrt(width * height / fmax(texels, FEWEST_TEXELS)), pixel / sqrt(density) / 2);
    texel = fmax(texel, fmax(fmax(width, height), ball->radius) / (WIDEST_MAP - SIZE_STEP));
    return exp2(ceil(8 * log2(texel)) / 8);
}

static gesso_view view_from(const gesso_lens *light, const window *held, double texel,
                            double front) {
    gesso_view view = {0};
    int *sides[2] = {&view.width, &view.height};
    for (int axis = 0; axis < 2; axis++) {
        double first = floor(held->low[axis] / texel) - 1;
        *sides[axis] = ((int)(held->high[axis] / texel - first + 1) / SIZE_STEP + 1) * SIZE_STEP;
        for (int i = 0; i < 3; i++) {
            view.camera.target[i] += light->axes[axis][i] * (first + *sides[axis] / 2.0) * texel;
        }
    }
    view.camera.ortho_height = (float)(view.height * texel);
    for (int i = 0; i < 3; i++) {
        view.camera.target[i] += light->axes[2][i] * front;
        view.camera.eye[i] = view.camera.target[i] + light->axes[2][i] * view.camera.ortho_height;
    }
    return view;
}

static bool add_layer(gesso_render *render, gesso_shadow_map *map, gesso_gbuffer *layer) {
    gesso_screen_buffer nearer = map->layers[0];
    map->layers[0] = map->layers[1];
    map->layers[1] = nearer;
    gesso_screen_buffer_reset(&map->layers[0], render->lens.tile, render->rect, 1);
    gesso_screen_pass screen;
    gesso_screen_pass_start(&screen, &render->lens, render->rect);
    screen.path = "passes/shadow_layer.glsl";
    screen.output = &map->layers[0];
    screen.inputs[0] =
        (gesso_pass_input){"nearer", "nearer_texel", map->has_layers ? &map->layers[1] : NULL};
    screen.inputs[1] = (gesso_pass_input){"surfaces", "surface_texel", &layer->surfaces};
    screen.inputs[2] = (gesso_pass_input){"materials", "material_texel", &layer->materials};
    screen.inputs[3] = (gesso_pass_input){"opaque", "opaque_texel", &map->opaque.surfaces};
    map->has_layers = true;
    return render->renderer->rasterizer->run_pass(render, &screen);
}

static bool draw_map(gesso_scene *scene, gesso_shadow_map *map, const gesso_view *view,
                     gesso_error *error) {
    gesso_renderer *renderer = scene->renderer;
    gesso_render *render = &renderer->render;
    bool ok = gesso_rasterize_casters(scene, view, 0, &map->opaque, error);
    map->has_layers = false;
    for (size_t i = 0; ok && renderer->translucent.count > 0 && i < GESSO_MOST_PEELED_LAYERS; i++) {
        gesso_gbuffer *layer = NULL;
        ok = renderer->rasterizer->peel(render, i, &layer);
        if (!layer) {
            break;
        }
        ok = ok && add_layer(render, map, layer);
    }
    return ok;
}

static bool is_same_lens(const gesso_lens *a, const gesso_lens *b) {
    bool same =
        a->step == b->step && a->tile.width == b->tile.width && a->tile.height == b->tile.height;
    for (int i = 0; i < 3; i++) {
        same &= a->eye[i] == b->eye[i] && a->axes[2][i] == b->axes[2][i];
    }
    return same;
}

bool gesso_shadow_map_update(gesso_scene *scene, const gesso_view *view, size_t light,
                             enum gesso_cascade cascade, gesso_error *error) {
    gesso_world_light *world = &scene->renderer->world;
    gesso_shadow_map *map = &world->shadows[light][cascade];
    const gesso_bound *ball = &world->balls[cascade];
    bool is_detail = cascade == GESSO_DETAIL_CASCADE;
    gesso_lens seen = gesso_lens_of(view);
    gesso_lens aimed = gesso_aim_light(&scene->lights[light], &seen);
    window held = find_window(scene, &aimed, is_detail ? ball : NULL);
    /* Little of a close-up lies outside its detail. */
    double share = !is_detail && world->balls[GESSO_DETAIL_CASCADE].radius > 0 ? 0.2 : 1;
    /* Leaving a floor out makes the map finer, and part of that is taken as time instead. */
    share *= fmax(world->balls[GESSO_WHOLE_CASCADE].radius / world->scene_ball.radius, LEAST_SHARE);
    gesso_view from = view_from(&aimed, &held, choose_texel(view, &held, ball, share),
                                gesso_scene_reach(scene, aimed.axes[2]));
    gesso_lens lens = gesso_lens_of(&from);
    bool is_on_cpu = scene->renderer->rasterizer == &GESSO_CPU_BACK_END;
    if (map->revision == scene->revision && is_same_lens(&map->lens, &lens) &&
        map->opaque.surfaces.is_in_memory == is_on_cpu) {
        return true;
    }
    bool ok = draw_map(scene, map, &from, error);
    map->revision = ok ? scene->revision : 0;
    map->lens = lens;
    return ok;
}

/* Rows that take a point of view space to the map's x and y, from its corner, and to its depth. */
static void find_rows(const gesso_lens *seen, const gesso_lens *map, float rows[3][4]) {
    for (int row = 0; row < 3; row++) {
        const double *along = map->axes[row];
        double sign = row == 2 ? -1 : 1;
        for (int axis = 0; axis < 3; axis++) {
            rows[row][axis] = (float)(sign * gesso_dot(along, seen->axes[axis]));
        }
        double corner = row == 2 ? 0 : map->origin[row] - map->step / 2.0;
        rows[row][3] =
            (float)(sign * (gesso_dot(along, seen->eye) - gesso_dot(along, map->eye)) - corner);
    }
}

bool gesso_shadow_map_look_up(gesso_render *render, gesso_gbuffer *gbuffer, size_t light,
                              enum gesso_cascade cascade) {
    gesso_world_light *world = &render->renderer->world;
    gesso_shadow_map *map = &world->shadows[light][cascade];
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_start_lookup(&screen, render, gbuffer, &world->balls[GESSO_DETAIL_CASCADE],
                       cascade == GESSO_DETAIL_CASCADE);
    screen.path = "passes/shadow_lookup.glsl";
    screen.output = &world->shadow_losses[light];
    screen.inputs[0] = (gesso_pass_input){"depths", "depth_texel", &map->opaque.surfaces};
    screen.inputs[1] =
        (gesso_pass_input){"layers", "layer_texel", map->has_layers ? &map->layers[0] : NULL};
    gesso_pass_set_int(pass, "has_layers", map->has_layers);
    gesso_uniform rect = {"rect", .type = GESSO_VEC4};
    gesso_rect_corners(map->opaque.shown, rect.value.floats);
    gesso_pass_set(pass, rect);
    float rows[3][4];
    find_rows(&render->lens, &map->lens, rows);
    gesso_pass_set(pass, (gesso_uniform){"to_map", GESSO_VEC4, .data = rows, .array_length = 3});
    gesso_pass_set_float(pass, "texels_in_unit", 1 / map->lens.step);
    gesso_pass_set_float(pass, "front_depth", (float)map->lens.target_distance / map->lens.step);
    gesso_pass_set_float(pass, "softness",
                         (float)tan(render->scene->lighting.softness_degrees * M_PI / 180));
    gesso_pass_set_float(pass, "widest_penumbra",
                         WIDEST_PENUMBRA *
                             (float)GESSO_MAX(map->lens.tile.width, map->lens.tile.height) *
                             fmaxf(render->scene->lighting.softness_degrees / 4, 1));
    float starts[GESSO_MOST_SETS][2];
    for (int set = 0; set < GESSO_MOST_SETS; set++) {
        starts[set][0] = (float)cos(set * GOLDEN_ANGLE);
        starts[set][1] = (float)sin(set * GOLDEN_ANGLE);
    }
    gesso_pass_set(pass, (gesso_uniform){"starts", GESSO_VEC2, .data = starts,
                                         .array_length = GESSO_MOST_SETS});
    return render->renderer->rasterizer->run_pass(render, &screen);
}
