/* What a scene's world light is to be, and the bounds that it is fitted to. */
#include "base/memory.h"
#include "geometry/vector.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>

/* In radii of the scene. A light 30 degrees high throws its shadow about as far. */
static const double GROUND_RADII = 4;
/* Between the directions that are tried, the scene may reach this much further. */
static const double BALL_MARGIN = 1.04;
/* How far things may sink into a floor, as a share of its side. */
static const double DEEPEST_SINKING = 0.005;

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

/* The area of a lone mesh's box where that is flat, or else 0; and then its unit normal. */
static double flat_area(const gesso_object *object, double normal[3]) {
    for (int axis = 0; object->mesh && object->copy_count == 1 && axis < 3; axis++) {
        const gesso_mesh_arrays *mesh = &object->mesh->arrays;
        if (mesh->low[axis] != mesh->high[axis]) {
            continue;
        }
        gesso_vector sides[2];
        for (int i = 0; i < 2; i++) {
            int other = (axis + 1 + i) % 3;
            const float *along = object->copies->transform + 4 * other;
            double length = mesh->high[other] - mesh->low[other];
            sides[i] = (gesso_vector){length * along[0], length * along[1], length * along[2]};
        }
        gesso_vector across = gesso_vector_cross(sides[0], sides[1]);
        memcpy(normal, &across, sizeof across);
        return gesso_normalize(normal);
    }
    return 0;
}

static bool is_under_all(const gesso_object *sheet, const double up[3], double slack) {
    const double down[3] = {-up[0], -up[1], -up[2]};
    double lowest = -INFINITY;
    for (const gesso_object *other = NULL; (other = gesso_next_object(sheet->scene, other));) {
        if (other != sheet && !other->facing) {
            lowest = gesso_object_reach(other, down, lowest);
        }
    }
    return isfinite(lowest) && lowest <= gesso_object_reach(sheet, down, -INFINITY) + slack;
}

gesso_object *gesso_scene_find_floor(const gesso_scene *scene, double normal[3]) {
    gesso_object *largest = NULL;
    double most = 0;
    for (gesso_object *object = NULL; (object = gesso_next_object(scene, object));) {
        double area = object->facing ? 0 : flat_area(object, normal);
        largest = area > most ? object : largest;
        most = fmax(most, area);
    }
    for (int sign = 1; largest && sign >= -1; sign -= 2) {
        flat_area(largest, normal);
        for (int axis = 0; axis < 3; axis++) {
            normal[axis] *= sign;
        }
        if (is_under_all(largest, normal, DEEPEST_SINKING * sqrt(most))) {
            return largest;
        }
    }
    return NULL;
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
