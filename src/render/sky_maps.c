/* Depth maps of the scene from all around, for the true share of the sky.
 *
 * A set is sixteen axes, through the corners and the faces of an icosahedron, each with a map that
 * is drawn from both ends. Further sets are the same axes, turned. The atlas has a block of four by
 * four maps for each set. */
#include "base/memory.h"
#include "render/renderer.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

enum {
    AXES = 16,
    MAPS_ACROSS = 4,
    WIDEST_ATLAS = 4096,
    WIDEST_MAP = 512,
    NARROWEST_MAP = 96,
    /* Spheres, sticks and triangles, past which the sky gets fewer directions. */
    MANY_PARTS = 300000
};

/* Quaternions, found by a search that spreads the axes of the first two, four and nine evenly. */
static const versor TURNS[GESSO_MOST_SETS] = {
    {0.3651F, 0.4323F, 0.3501F, -0.7465F},    {0.7050F, 0.2598F, -0.4543F, 0.4785F},
    {0.5523F, 0.3291F, 0.0126F, 0.7659F},     {-0.6975F, -0.1352F, -0.4475F, 0.5431F},
    {0.1255F, 0.3756F, -0.6479F, 0.6507F},    {0.3871F, -0.6213F, 0.6802F, 0.0387F},
    {-0.8457F, -0.5001F, -0.0403F, -0.1821F}, {-0.3955F, -0.6772F, -0.6043F, 0.1408F},
    {-0.1680F, 0.9173F, 0.1821F, 0.3117F}};
static const float GOLDEN_RATIO = 1.618034F;
/* Few places see all of the sky, and the crevices between countless grains would leave a picture
 * dim. */
static const float LEAST_GAIN = 1.1F;
static const double FEW_GRAINS = 1000;
static const double GAIN_IN_DECADE = 0.13;
static const double MOST_GAIN = 0.5;
/* In radians: about half the angle between neighbouring directions, with all sets. */
static const float JITTER = 0.12F;
/* The ground darkens what lies within this share of its radius above it. */
static const double GROUND_REACH = 0.05;

typedef struct axis_frames {
    vec3 rights[AXES], ups[AXES], backs[AXES];
} axis_frames;

static axis_frames make_frames(void) {
    axis_frames frames;
    for (int i = 0; i < AXES; i++) {
        float sign = i % 2 ? -1.0F : 1.0F;
        vec3 corner = {0, sign, GOLDEN_RATIO};
        vec3 face = {0, sign * GOLDEN_RATIO, 1 / GOLDEN_RATIO};
        vec3 diagonal = {sign, i % 4 < 2 ? 1.0F : -1.0F, 1};
        float *back = frames.backs[i];
        for (int axis = 0; axis < 3; axis++) {
            back[axis] = i < 12 ? (i < 6 ? corner : face)[(axis + i / 2) % 3] : diagonal[axis];
        }
        glm_normalize(back);
        glm_normalize_to((vec3){-back[1], back[0], 0}, frames.rights[i]);
        glm_cross(back, frames.rights[i], frames.ups[i]);
    }
    return frames;
}

static int sets_across(int set_count) {
    return (int)ceilf(sqrtf((float)set_count));
}

static gesso_sky_maps plan_maps(const gesso_scene *scene, const gesso_view *view) {
    double spheres = 0;
    double others = 0;
    for (const gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        size_t parts =
            object->mesh ? object->mesh->arrays.data.triangle_count : object->spheres.count;
        *(object->kind == GESSO_GEOMETRY_SPHERES ? &spheres : &others) +=
            (double)parts * (double)object->copy_count;
    }
    bool is_granular = spheres > others;
    gesso_sky_maps plan = {
        .revision = scene->revision, .set_count = GESSO_MOST_SETS, .gain = LEAST_GAIN};
    if (spheres + others > MANY_PARTS) {
        /* With fewer directions a smooth surface shows faint bands, which small grains hide. */
        bool is_close = scene->renderer->world.balls[GESSO_DETAIL_CASCADE].radius > 0;
        plan.set_count =
            is_granular && !is_close && !scene->lighting.ground && scene->cut.count == 0 ? 2 : 4;
    }
    if (is_granular) {
        plan.gain += (float)fmin(fmax(GAIN_IN_DECADE * log10(spheres / FEW_GRAINS), 0), MOST_GAIN);
    }
    int pixels = GESSO_MAX(view->width, view->height) / GESSO_MAX(view->scale, 1);
    int widest =
        GESSO_MIN(WIDEST_ATLAS / (sets_across(plan.set_count) * MAPS_ACROSS) / 4 * 4, WIDEST_MAP);
    plan.side = GESSO_MIN(GESSO_MAX(pixels / 64 * 32, NARROWEST_MAP), widest);
    return plan;
}

static bool are_alike(const gesso_sky_maps *a, const gesso_sky_maps *b) {
    bool alike = a->revision == b->revision && a->set_count == b->set_count && a->side == b->side &&
                 a->ball.radius == b->ball.radius;
    for (int axis = 0; axis < 3; axis++) {
        alike &= a->ball.center[axis] == b->ball.center[axis];
    }
    return alike;
}

/* Draws the scene from one end of an axis, and gives the depth of the maps' centre there. */
static bool draw_end(gesso_scene *scene, const gesso_sky_maps *maps, const float back[3],
                     const float up[3], float least_opacity, gesso_gbuffer *gbuffer, float *depth,
                     gesso_error *error) {
    const gesso_bound *whole = &scene->renderer->world.balls[GESSO_WHOLE_CASCADE];
    const double along[3] = {back[0], back[1], back[2]};
    double distance = gesso_dot(whole->center, along) - gesso_dot(maps->ball.center, along);
    distance = fmax(distance, 0) + 1.5 * whole->radius;
    gesso_view view = {.camera.ortho_height = (float)(2 * maps->ball.radius),
                       .width = maps->side,
                       .height = maps->side};
    for (int axis = 0; axis < 3; axis++) {
        view.camera.target[axis] = maps->ball.center[axis];
        view.camera.eye[axis] = maps->ball.center[axis] + distance * along[axis];
        view.camera.up[axis] = up[axis];
    }
    *depth = (float)distance;
    return gesso_rasterize_casters(scene, &view, least_opacity, gbuffer, error);
}

static bool draw_map(gesso_scene *scene, gesso_sky_maps *maps, const axis_frames *frames, int set,
                     int axis, gesso_error *error) {
    gesso_gbuffer *views = scene->renderer->world.sky_views;
    float depths[2];
    float rects[2][4];
    for (int end = 0; end < 2; end++) {
        vec3 back;
        vec3 up;
        glm_quat_rotatev((float *)TURNS[set], (float *)frames->backs[axis], back);
        glm_quat_rotatev((float *)TURNS[set], (float *)frames->ups[axis], up);
        glm_vec3_scale(back, end ? -1.0F : 1.0F, back);
        glm_vec3_scale(up, end ? -1.0F : 1.0F, up);
        /* What is translucent blocks its share of the directions: stochastic transparency. */
        float least_opacity = fmodf(((float)(set * AXES + axis) + 0.5F) * GOLDEN_RATIO, 1);
        least_opacity = end ? 1 - least_opacity : least_opacity;
        if (!draw_end(scene, maps, back, up, least_opacity, &views[end], &depths[end], error)) {
            return false;
        }
        gesso_rect_corners(views[end].shown, rects[end]);
    }
    int across = sets_across(maps->set_count);
    gesso_rect square = {(set % across * MAPS_ACROSS + axis % MAPS_ACROSS) * maps->side,
                         (set / across * MAPS_ACROSS + axis / MAPS_ACROSS) * maps->side, maps->side,
                         maps->side};
    gesso_render *render = &scene->renderer->render;
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_screen_pass_start(&screen, &render->lens, square);
    pass->call.state.viewport = square;
    screen.path = "passes/sky_store.glsl";
    screen.output = &maps->atlas;
    screen.inputs[0] = (gesso_pass_input){"front", "front_texel", &views[0].surfaces};
    screen.inputs[1] = (gesso_pass_input){"back", "back_texel", &views[1].surfaces};
    gesso_pass_set(pass, (gesso_uniform){"rects", GESSO_VEC4, .data = rects, .array_length = 2});
    gesso_pass_set_vec2(pass, "corner", (float)square.x, (float)square.y);
    gesso_pass_set_float(pass, "side", (float)maps->side);
    gesso_pass_set_vec2(pass, "center_depths", depths[0], depths[1]);
    gesso_pass_set_float(pass, "steps_in_unit", (float)(32768 / maps->ball.radius));
    return scene->renderer->rasterizer->run_pass(render, &screen);
}

bool gesso_sky_maps_update(gesso_scene *scene, const gesso_view *view, enum gesso_cascade cascade,
                           gesso_error *error) {
    gesso_world_light *world = &scene->renderer->world;
    gesso_sky_maps *maps = &world->sky[cascade];
    gesso_sky_maps plan = plan_maps(scene, view);
    plan.ball = world->balls[cascade];
    plan.atlas = maps->atlas;
    bool is_on_cpu = scene->renderer->rasterizer == &GESSO_CPU_BACK_END;
    if (are_alike(maps, &plan) && maps->atlas.is_in_memory == is_on_cpu) {
        return true;
    }
    *maps = plan;
    int across = sets_across(plan.set_count);
    gesso_rect all = {0, 0, across * MAPS_ACROSS * plan.side,
                      (plan.set_count + across - 1) / across * MAPS_ACROSS * plan.side};
    gesso_screen_buffer_reset(&maps->atlas, all, all, 1);
    axis_frames frames = make_frames();
    for (int map = 0; map < plan.set_count * AXES; map++) {
        if (!draw_map(scene, maps, &frames, map / AXES, map % AXES, error)) {
            maps->set_count = 0;
            return false;
        }
    }
    return true;
}

static void bind_ground(const gesso_render *render, gesso_pass *pass) {
    const gesso_scene *scene = render->scene;
    gesso_uniform plane = {"ground", .type = GESSO_VEC4};
    float *values = plane.value.floats;
    if (scene->lighting.ground && scene->ground.radius > 0) {
        gesso_up_in_view(render, values);
        values[3] =
            -glm_dot(values, gesso_bound_in_view("", &scene->ground, &render->lens).value.floats);
        gesso_pass_set_float(pass, "ground_reach",
                             (float)(1 / (GROUND_REACH * scene->ground.radius)));
    }
    gesso_pass_set(pass, plane);
}

/* It takes a second look-up, which the ground and the hollow of a cutaway repay. */
static void bind_jitter(const gesso_render *render, const gesso_gbuffer *gbuffer,
                        gesso_pass *pass) {
    const gesso_renderer *renderer = render->renderer;
    bool is_plain = gbuffer == &renderer->surroundings.ground || render->scene->cut.count > 0;
    float radius = JITTER * sqrtf((float)GESSO_MOST_SETS / (float)renderer->world.set_count);
    float place[2];
    gesso_disc_sample(render->sample, place);
    gesso_pass_set_int(pass, "is_jittered", is_plain && render->sample > 0);
    gesso_pass_set_vec2(pass, "jitter", radius * place[0], radius * place[1]);
}

bool gesso_sky_maps_look_up(gesso_render *render, gesso_gbuffer *gbuffer,
                            enum gesso_cascade cascade) {
    gesso_world_light *world = &render->renderer->world;
    gesso_sky_maps *maps = &world->sky[cascade];
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_start_lookup(&screen, render, gbuffer,
                       world->has_sky_detail ? &world->sky[GESSO_DETAIL_CASCADE].ball : NULL,
                       cascade == GESSO_DETAIL_CASCADE);
    screen.path = "passes/sky_lookup.glsl";
    screen.output = &world->sky_losses;
    screen.inputs[0] = (gesso_pass_input){"maps", "map_texel", &maps->atlas};
    screen.inputs[1] = screen.inputs[2];
    screen.inputs[2] = (gesso_pass_input){0};

    mat3 axes;
    for (int i = 0; i < 9; i++) {
        axes[i / 3][i % 3] = (float)render->lens.axes[i / 3][i % 3];
    }
    versor to_world;
    glm_mat3_quat(axes, to_world);
    versor turns[GESSO_MOST_SETS];
    for (int set = 0; set < GESSO_MOST_SETS; set++) {
        glm_quat_conjugate((float *)TURNS[set], turns[set]);
        glm_quat_mul(turns[set], to_world, turns[set]);
        glm_quat_normalize(turns[set]);
    }
    gesso_pass_set(
        pass, (gesso_uniform){"turns", GESSO_VEC4, .data = turns, .array_length = GESSO_MOST_SETS});
    axis_frames frames = make_frames();
    gesso_pass_set(
        pass, (gesso_uniform){"rights", GESSO_VEC3, .data = frames.rights, .array_length = AXES});
    gesso_pass_set(pass,
                   (gesso_uniform){"ups", GESSO_VEC3, .data = frames.ups, .array_length = AXES});
    gesso_pass_set(
        pass, (gesso_uniform){"backs", GESSO_VEC3, .data = frames.backs, .array_length = AXES});
    gesso_uniform center = gesso_bound_in_view("center", &maps->ball, &render->lens);
    center.value.floats[3] = (float)(maps->side / (2 * maps->ball.radius));
    gesso_pass_set(pass, center);
    gesso_pass_set_float(pass, "side", (float)maps->side);
    gesso_pass_set_float(pass, "sets_across", (float)sets_across(maps->set_count));
    gesso_uniform to_light = {"to_light", .type = GESSO_VEC3};
    gesso_light_direction(&render->scene->lights[0], &render->lens, to_light.value.floats);
    gesso_pass_set(pass, to_light);
    bind_ground(render, pass);
    bind_jitter(render, gbuffer, pass);
    return render->renderer->rasterizer->run_pass(render, &screen);
}
