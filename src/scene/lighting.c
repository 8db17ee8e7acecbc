/* What a scene's world light is to be, and the bounds that it is fitted to. */
#include "base/memory.h"
#include "scene/scene.h"

#include <math.h>

/* In radii of the scene. A light 30 degrees high throws its shadow about as far. */
static const double GROUND_RADII = 4;
/* Between the directions that are tried, the scene may reach this much further. */
static const double BALL_MARGIN = 1.04;

static double reach_along(const gesso_scene *scene, double x, double y, double z,
                          const double from[3]) {
    double direction[3] = {x, y, z};
    gesso_normalize(direction);
    return gesso_scene_reach(scene, direction) - gesso_dot(from, direction);
}

gesso_bound gesso_scene_bound(const gesso_scene *scene) {
    gesso_bound ball = {0};
    const double origin[3] = {0};
    if (!isfinite(reach_along(scene, 1, 0, 0, origin))) {
        return ball;
    }
    for (int axis = 0; axis < 3; axis++) {
        double x = axis == 0;
        double y = axis == 1;
        double z = axis == 2;
        ball.center[axis] =
            (reach_along(scene, x, y, z, origin) - reach_along(scene, -x, -y, -z, origin)) / 2;
    }
    for (int z = -1; z <= 1; z++) {
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                double reach = x || y || z ? reach_along(scene, x, y, z, ball.center) : 0;
                ball.radius = fmax(ball.radius, BALL_MARGIN * reach);
            }
        }
    }
    return ball;
}

void gesso_scene_place_ground(gesso_scene *scene) {
    const float *given = scene->lighting.up;
    const double up[3] = {given[0], given[1], given[2]};
    gesso_bound ball = gesso_scene_bound(scene);
    double drop = ball.radius > 0 ? reach_along(scene, -up[0], -up[1], -up[2], ball.center) : 0;
    for (int axis = 0; axis < 3; axis++) {
        scene->ground.center[axis] = ball.center[axis] - drop * up[axis];
    }
    scene->ground.radius = GROUND_RADII * ball.radius;
}

bool gesso_scene_set_lighting(gesso_scene *scene, const gesso_lighting *lighting,
                              gesso_error *error) {
    gesso_lighting given = lighting ? *lighting : (gesso_lighting){0};
    double up[3] = {given.up[0], given.up[1], given.up[2]};
    if (!gesso_is_drawable(up)) {
        return gesso_fail(error, "the up direction is not finite");
    }
    if (!(given.softness_degrees >= 0 && given.softness_degrees <= GESSO_SOFTEST_SHADOW_DEGREES)) {
        return gesso_fail(error, "the softness of shadows goes from 0 to %d degrees",
                          GESSO_SOFTEST_SHADOW_DEGREES);
    }
    if (gesso_normalize(up) == 0) {
        up[1] = 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        given.up[axis] = (float)up[axis];
    }
    scene->lighting = given;
    scene->ground = (gesso_bound){0};
    if (given.ground) {
        gesso_scene_place_ground(scene);
    }
    return true;
}
