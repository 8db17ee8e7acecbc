/* Depth maps of the scene from all around, for the true share of the sky.
 *
 * A set is eight axes, each with a map that is drawn from both ends. Further sets are the same
 * axes, turned. A view takes up to nine sets; with eighteen, the samples of a pixel take turns.
 *
 * Each four rows of a map are dealt into one row of the atlas, so that a line of the CPU's cache
 * holds a square of texels. A set's maps lie one above another. */
#include "base/memory.h"
#include "render/renderer.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

enum {
    AXES = 8,
    ALL_SETS = 2 * GESSO_MOST_SETS,
    FEWEST_SETS = 4,
    DEALT_ROWS = 4,
    NARROWEST_MAP = 96,
    /* Spheres, sticks and triangles, past which the sky gets fewer directions. */
    MANY_PARTS = 300000
};

/* The axes and the quaternions were found by a search that spreads one set evenly, and the first
 * four, each nine, and all. */
static const vec3 BACKS[AXES] = {{0.9415F, 0.1197F, 0.3149F},   {-0.7764F, -0.5715F, 0.2658F},
                                 {-0.1466F, -0.9874F, 0.0594F}, {-0.3421F, 0.6949F, 0.6326F},
                                 {0.2258F, -0.5633F, 0.7948F},  {-0.5107F, -0.0834F, 0.8557F},
                                 {0.7684F, -0.6349F, 0.0801F},  {0.3955F, 0.3709F, 0.8402F}};
static const versor TURNS[ALL_SETS] = {
    {0.2200F, -0.3796F, 0.8049F, -0.3994F},  {0.3378F, -0.3749F, -0.8226F, -0.2620F},
    {-0.0751F, -0.9775F, -0.1707F, 0.0981F}, {-0.1299F, -0.7171F, -0.3865F, -0.5652F},
    {0.2437F, -0.7016F, -0.5050F, -0.4398F}, {-0.4701F, -0.2481F, 0.8426F, -0.0864F},
    {0.2769F, 0.5166F, -0.6731F, -0.4510F},  {-0.6438F, -0.6539F, 0.3304F, -0.2208F},
    {-0.8967F, 0.1352F, -0.1893F, -0.3765F}, {-0.2291F, -0.0754F, 0.1483F, 0.9591F},
    {-0.2680F, 0.0388F, 0.9623F, 0.0256F},   {0.4479F, -0.1046F, 0.8657F, -0.1974F},
    {-0.6594F, -0.6421F, 0.0329F, -0.3898F}, {0.0612F, 0.6399F, 0.5415F, -0.5418F},
    {0.3672F, 0.0355F, 0.7765F, -0.5109F},   {-0.2048F, -0.9171F, 0.3188F, 0.1241F},
    {0.1738F, 0.1620F, 0.0402F, -0.9705F},   {-0.3116F, 0.3616F, 0.2911F, -0.8291F}};
/* Between these many spheres a scene goes from smooth to granular. */
static const double FEW_GRAINS = 1e3;
static const double COUNTLESS_GRAINS = 1e6;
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
        float *back = frames.backs[i];
        glm_normalize_to((float *)BACKS[i], back);
        glm_normalize_to((vec3){-back[1], back[0], 0}, frames.rights[i]);
        glm_cross(back, frames.rights[i], frames.ups[i]);
    }
    return frames;
}

static int sets_across(int set_count) {
    return set_count == ALL_SETS ? 3 : 2;
}

/* Where a map lies in the atlas. */
static gesso_rect place_of(const gesso_sky_maps *maps, int set, int axis) {
    int across = sets_across(maps->set_count);
    gesso_rect place = {.width = maps->side * DEALT_ROWS, .height = maps->side / DEALT_ROWS};
    place.x = set % across * place.width;
    place.y = (set / across * AXES + axis) * place.height;
    return place;
}

static gesso_rect atlas_rect(const gesso_sky_maps *maps) {
    gesso_rect top = place_of(maps, maps->set_count - 1, AXES - 1);
    return (gesso_rect){0, 0, sets_across(maps->set_count) * top.width, top.y + top.height};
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
    gesso_sky_maps plan = {.revision = scene->revision, .set_count = ALL_SETS};
    if (spheres + others > MANY_PARTS) {
        /* With fewer directions a smooth surface shows faint bands, which small grains hide. */
        bool is_close = scene->renderer->world.balls[GESSO_DETAIL_CASCADE].radius > 0;
        plan.set_count =
            is_granular && !is_close && !scene->lighting.ground && scene->cut.count == 0
                ? FEWEST_SETS
                : GESSO_MOST_SETS;
    }
    if (is_granular) {
        plan.grain =
            (float)fmin(fmax(log(spheres / FEW_GRAINS) / log(COUNTLESS_GRAINS / FEW_GRAINS), 0), 1);
    }
    int pixels = GESSO_MAX(view->width, view->height) / GESSO_MAX(view->scale, 1);
    /* The atlas must fit in 4096 texels a side, and a frame's time goes with the memory it reads.
     */
    int widest = plan.set_count == ALL_SETS ? 272 : plan.set_count == FEWEST_SETS ? 512 : 408;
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
    /* What is translucent blocks its share of the directions, as in stochastic transparency. Those
     * are whole sets, which are evenly spread. */
    float least_opacity = ((float)(set % GESSO_MOST_SETS * AXES + axis) + 0.5F) /
                          (float)(GESSO_MIN(maps->set_count, GESSO_MOST_SETS) * AXES);
    float depths[2];
    float rects[2][4];
    for (int end = 0; end < 2; end++) {
        vec3 back;
        vec3 up;
        glm_quat_rotatev((float *)TURNS[set], (float *)frames->backs[axis], back);
        glm_quat_rotatev((float *)TURNS[set], (float *)frames->ups[axis], up);
        glm_vec3_scale(back, end ? -1.0F : 1.0F, back);
        glm_vec3_scale(up, end ? -1.0F : 1.0F, up);
        if (!draw_end(scene, maps, back, up, least_opacity, &views[end], &depths[end], error)) {
            return false;
        }
        gesso_rect_corners(views[end].shown, rects[end]);
    }
    gesso_rect place = place_of(maps, set, axis);
    gesso_render *render = &scene->renderer->render;
    gesso_screen_pass screen;
    gesso_pass *pass = &screen.pass;
    gesso_screen_pass_start(&screen, &render->lens, place);
    pass->call.state.viewport = place;
    screen.path = "passes/sky_store.glsl";
    screen.output = &maps->atlas;
    screen.inputs[0] = (gesso_pass_input){"front", "front_texel", &views[0].surfaces};
    screen.inputs[1] = (gesso_pass_input){"back", "back_texel", &views[1].surfaces};
    gesso_pass_set(pass, (gesso_uniform){"rects", GESSO_VEC4, .data = rects, .array_length = 2});
    gesso_pass_set_vec2(pass, "corner", (float)place.x, (float)place.y);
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
    gesso_rect all = atlas_rect(maps);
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

/* Each four axes become three vec4s, of their x, y and z. */
static void bind_axes(const char *name, vec3 axes[AXES], float columns[AXES * 3],
                      gesso_pass *pass) {
    for (int i = 0; i < AXES * 3; i++) {
        columns[i] = axes[i / 12 * 4 + i % 4][i / 4 % 3];
    }
    gesso_pass_set(
        pass, (gesso_uniform){name, GESSO_VEC4, .data = columns, .array_length = AXES * 3 / 4});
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

/* It takes a second look-up, which small grains do not repay unless they are dimly lit. */
static void bind_jitter(const gesso_render *render, const gesso_gbuffer *gbuffer,
                        gesso_pass *pass) {
    const gesso_renderer *renderer = render->renderer;
    const gesso_sky_maps *whole = &renderer->world.sky[GESSO_WHOLE_CASCADE];
    bool is_plain =
        gbuffer == &renderer->surroundings.ground || renderer->world.fill > 0 || whole->grain == 0;
    gesso_pass_set_int(pass, "is_jittered", is_plain && (render->sample > 0 || render->scale > 1));
    gesso_pass_set_float(pass, "widest_jitter",
                         JITTER * sqrtf((float)ALL_SETS / (float)whole->set_count));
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
    bool alternates = maps->set_count == ALL_SETS && render->scale > 1;
    int first_set =
        maps->set_count == ALL_SETS && !alternates ? render->sample % 2 * GESSO_MOST_SETS : 0;
    versor turns[ALL_SETS];
    for (int set = 0; set < ALL_SETS; set++) {
        glm_quat_conjugate((float *)TURNS[(first_set + set) % ALL_SETS], turns[set]);
        glm_quat_mul(turns[set], to_world, turns[set]);
        glm_quat_normalize(turns[set]);
    }
    gesso_pass_set(pass,
                   (gesso_uniform){"turns", GESSO_VEC4, .data = turns, .array_length = ALL_SETS});
    gesso_pass_set_int(pass, "alternates", alternates);
    axis_frames frames = make_frames();
    float columns[3][AXES * 3];
    bind_axes("rights", frames.rights, columns[0], pass);
    bind_axes("ups", frames.ups, columns[1], pass);
    bind_axes("backs", frames.backs, columns[2], pass);
    gesso_uniform center = gesso_bound_in_view("center", &maps->ball, &render->lens);
    center.value.floats[3] = (float)(maps->side / (2 * maps->ball.radius));
    gesso_pass_set(pass, center);
    gesso_pass_set_float(pass, "side", (float)maps->side);
    gesso_pass_set_float(pass, "first_set", (float)first_set);
    gesso_pass_set_float(pass, "sets_across", (float)sets_across(maps->set_count));
    gesso_uniform to_light = {"to_light", .type = GESSO_VEC3};
    gesso_light_direction(&render->scene->lights[0], &render->lens, to_light.value.floats);
    gesso_pass_set(pass, to_light);
    bind_ground(render, pass);
    bind_jitter(render, gbuffer, pass);
    return render->renderer->rasterizer->run_pass(render, &screen);
}
