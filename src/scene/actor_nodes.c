/* An actor's nodes, and the objects, cameras and lights that they carry. */
#include "geometry/vector.h"
#include "scene/actor.h"

#include <float.h>
#include <string.h>

/* Under this colour, `pbr` gives a white face the radiance that one lux does: 1 / (pi * key). */
static const double COLOR_PER_LUX = 0.58;
/* More light than this would burn a pale face out. */
static const double BRIGHTEST_COLOR = 2;
/* As shares of the model's size: the distance at which a lamp inside it is judged, and the radius
 * within which a lamp grows no brighter. */
static const double NEAREST_JUDGED = 0.125;
static const double LAMP_RADIUS = 0.002;

static gesso_affine world_of(const gesso_actor *actor, size_t node) {
    const gesso_affine *place = actor->places.count > 0 ? actor->places.items : &GESSO_UNMOVED;
    return node == GESSO_NONE ? *place : gesso_affine_multiply(place, &actor->posture.worlds[node]);
}

static gesso_rig_names node_names(const gesso_actor *actor) {
    return actor->asset->rig ? actor->asset->rig->node_names : (gesso_rig_names){0};
}

bool gesso_actor_node_transform(const gesso_actor *actor, const char *node, float transform[16],
                                gesso_error *error) {
    size_t index = gesso_rig_require(node_names(actor), "node", node, error);
    if (index == GESSO_NONE) {
        return false;
    }
    gesso_affine world = world_of(actor, index);
    for (size_t cell = 0; cell < 16; cell++) {
        transform[cell] = (float)world.cells[cell];
    }
    return true;
}

gesso_object *gesso_actor_object(const gesso_actor *actor, const char *node, size_t index) {
    size_t wanted = gesso_rig_find(node_names(actor), node);
    for (size_t i = 0; (!node || wanted != GESSO_NONE) && i < actor->asset->parts.count; i++) {
        if (actor->parts[i].object && (!node || actor->asset->parts.items[i].node == wanted) &&
            index-- == 0) {
            return actor->parts[i].object;
        }
    }
    return NULL;
}

static double size_of(const gesso_asset *asset) {
    const double sides[3] = {asset->max[0] - asset->min[0], asset->max[1] - asset->min[1],
                             asset->max[2] - asset->min[2]};
    return fmax(sqrt(gesso_dot(sides, sides)), FLT_MIN);
}

static double scale_of(const gesso_actor *actor) {
    gesso_affine place = world_of(actor, GESSO_NONE);
    return cbrt(fabs(gesso_affine_volume(&place)));
}

/* By the camera's own name or number, or else by its node's name. */
static size_t find_camera(const gesso_rig *rig, const char *name, gesso_error *error) {
    size_t index =
        gesso_rig_require(rig ? rig->camera_names : (gesso_rig_names){0}, "camera", name, error);
    for (size_t i = 0; rig && name && index == GESSO_NONE && i < rig->camera_names.count; i++) {
        size_t node = rig->cameras[i].node;
        index = node != GESSO_NONE && strcmp(rig->node_names.items[node], name) == 0 ? i : index;
    }
    return index;
}

bool gesso_actor_camera(const gesso_actor *actor, const char *name, gesso_camera *camera,
                        gesso_error *error) {
    const gesso_asset *asset = actor->asset;
    size_t index = find_camera(asset->rig, name, error);
    if (index == GESSO_NONE) {
        return false;
    }
    const gesso_rig_camera *stated = &asset->rig->cameras[index];
    gesso_affine world = world_of(actor, stated->node);
    double *back = &world.cells[8];
    const double *eye = &world.cells[12];
    if ((stated->fov_degrees == 0 && stated->ortho_height == 0) || gesso_normalize(back) == 0 ||
        gesso_normalize(&world.cells[4]) == 0) {
        return gesso_fail(error, "the camera '%s' defines no view", name);
    }
    /* It has no target of its own, so it turns about a point as deep as the model's middle. */
    gesso_vector middle = {(asset->min[0] + asset->max[0]) / 2, (asset->min[1] + asset->max[1]) / 2,
                           (asset->min[2] + asset->max[2]) / 2};
    middle = gesso_vector_transform(world_of(actor, GESSO_NONE).cells, middle, 1);
    double depth =
        gesso_dot(back, eye) - gesso_dot(back, (double[3]){middle.x, middle.y, middle.z});
    depth = fmax(depth, NEAREST_JUDGED * size_of(asset) * scale_of(actor));
    *camera = (gesso_camera){.fov_degrees = stated->fov_degrees,
                             .ortho_height = (float)(stated->ortho_height * scale_of(actor))};
    for (size_t axis = 0; axis < 3; axis++) {
        camera->eye[axis] = eye[axis];
        camera->target[axis] = eye[axis] - back[axis] * depth;
        camera->up[axis] = (float)world.cells[4 + axis];
    }
    return gesso_camera_check(camera, error);
}

/* The lux that reach the nearest of the model. */
static double illuminance(const gesso_actor *actor, const gesso_rig_light *light) {
    const gesso_asset *asset = actor->asset;
    const double *at = &actor->posture.worlds[light->node].cells[12];
    double outside[3];
    for (size_t axis = 0; axis < 3; axis++) {
        outside[axis] = fmax(fmax(asset->min[axis] - at[axis], at[axis] - asset->max[axis]), 0);
    }
    double distance = fmax(sqrt(gesso_dot(outside, outside)), NEAREST_JUDGED * size_of(asset));
    double strength = fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
    return light->is_point ? strength / (distance * distance) : strength;
}

/* A light of a scene falls as 1 / (1 + (distance / range)^2). With a small range and a colour to
 * match, that is the law of inverse squares. */
static gesso_light light_of(const gesso_actor *actor, const gesso_rig_light *stated,
                            double color_per_lux) {
    gesso_affine world = world_of(actor, stated->node);
    double *back = &world.cells[8];
    bool is_lit = gesso_normalize(back) > 0;
    back[2] += !is_lit;
    double radius = LAMP_RADIUS * size_of(actor->asset);
    gesso_light light = {.is_point = stated->is_point,
                         .in_world = true,
                         .range = (float)(radius * scale_of(actor)),
                         .is_exact = true,
                         .cutoff = (float)(stated->cutoff * scale_of(actor)),
                         .inner_degrees = stated->inner_degrees,
                         .outer_degrees = stated->outer_degrees};
    double factor = is_lit * color_per_lux / (stated->is_point ? radius * radius : 1);
    for (size_t axis = 0; axis < 3; axis++) {
        light.at[axis] = stated->is_point ? world.cells[12 + axis] : back[axis];
        light.spot_axis[axis] = (float)-back[axis];
        light.color[axis] = (float)fmin(stated->color[axis] * factor, FLT_MAX / 4);
    }
    return light;
}

size_t gesso_actor_lights(const gesso_actor *actor, gesso_light lights[GESSO_MOST_LIGHTS]) {
    const gesso_rig *rig = actor->asset->rig;
    struct ranked {
        const gesso_rig_light *light;
        double lux;
    } best[GESSO_MOST_LIGHTS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; rig && i < rig->lights.count; i++) {
        struct ranked next = {&rig->lights.items[i], illuminance(actor, &rig->lights.items[i])};
        size_t place = count;
        for (; place > 0 && best[place - 1].lux < next.lux; place--) {
            best[place] = best[place - 1];
        }
        best[place] = next;
        count += count < GESSO_MOST_LIGHTS;
    }
    /* The others mostly light other sides. */
    double lux = best[0].lux;
    for (size_t i = 1; i < count; i++) {
        lux += best[i].lux / 4;
    }
    double color_per_lux =
        lux * COLOR_PER_LUX > BRIGHTEST_COLOR ? BRIGHTEST_COLOR / lux : COLOR_PER_LUX;
    for (size_t i = 0; i < count; i++) {
        lights[i] = light_of(actor, best[i].light, color_per_lux);
    }
    return count;
}
