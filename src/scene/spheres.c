/* Objects made of spheres or of sticks. */
#include "base/memory.h"
#include "scene/scene.h"
#include "spatial/order.h"

#include <cglm/cglm.h>
#include <stdlib.h>

static const float DEFAULT_STICK_RADIUS = 0.2F;

gesso_object *gesso_scene_add_spheres(gesso_scene *scene, const gesso_spheres_desc *desc,
                                      gesso_error *error) {
    gesso_object *object = gesso_object_start(scene, &desc->copies, desc->look, error);
    bool ok = object && gesso_sphere_set_build(&object->spheres, desc, error);
    if (ok) {
        object->index_limit = object->spheres.index_limit;
    }
    return gesso_object_finish(object, ok);
}

bool gesso_object_update_spheres(gesso_object *object, const gesso_spheres_desc *desc,
                                 gesso_error *error) {
    if (object->kind != GESSO_GEOMETRY_SPHERES) {
        return gesso_fail(error, "the object is not made of spheres");
    }
    /* GL settles a tie in depth by order, which must then not depend on earlier frames. */
    bool on_gl = object->scene->desc.spheres == GESSO_SPHERES_GL;
    if (!gesso_check_look_owner(object->scene, desc->look, error) ||
        !gesso_object_admit_copies(object, &desc->copies, error) ||
        !gesso_sphere_set_update(&object->spheres, desc, on_gl, error)) {
        return false;
    }
    gesso_object_take_copies(object, &desc->copies);
    object->look = desc->look;
    object->index_limit = object->spheres.index_limit;
    gesso_object_drop_gl_copies(object);
    return true;
}

static bool check_sticks(const gesso_sticks_desc *desc, gesso_error *error) {
    if (desc->count == 0 || !desc->pairs || !desc->points || !(desc->radius >= 0)) {
        return gesso_fail(error, "sticks need pairs, points, and a radius that is not negative");
    }
    for (size_t i = 0; i < 2 * desc->count; i++) {
        if (desc->pairs[i] >= desc->point_count) {
            return gesso_fail(error, "stick %zu ends at point %u, but point_count is %zu", i / 2,
                              desc->pairs[i], desc->point_count);
        }
    }
    return true;
}

static void bound_sticks(gesso_object *object, const gesso_sticks_desc *desc, float (*centers)[3],
                         float *radii) {
    for (size_t i = 0; i < desc->count; i++) {
        gesso_stick *stick = &object->sticks[i];
        for (size_t end = 0; end < 2; end++) {
            size_t point = desc->pairs[2 * i + end];
            size_t index = stick->indices[end] =
                desc->hit_indices ? desc->hit_indices[point] : (uint32_t)point;
            stick->colors[end] = gesso_group_color(desc->colors, desc->groups, point);
            object->index_limit = GESSO_MAX(object->index_limit, index + 1);
            for (size_t axis = 0; axis < 3; axis++) {
                centers[i][axis] += desc->points[3 * point + axis] / 2;
                stick->half[axis] += desc->points[3 * point + axis] / (end ? 2.0F : -2.0F);
            }
        }
        radii[i] = glm_vec3_norm(stick->half) + object->stick_radius;
    }
}

gesso_object *gesso_scene_add_sticks(gesso_scene *scene, const gesso_sticks_desc *desc,
                                     gesso_error *error) {
    if (!check_sticks(desc, error)) {
        return NULL;
    }
    gesso_object *object = gesso_object_start(scene, &desc->copies, desc->look, error);
    float(*centers)[3] = gesso_allocate(desc->count, sizeof *centers, error);
    float *radii = gesso_allocate(desc->count, sizeof *radii, error);
    bool ok = object && centers && radii &&
              (object->sticks = gesso_allocate(desc->count, sizeof *object->sticks, error));
    if (ok) {
        object->kind = GESSO_GEOMETRY_STICKS;
        object->stick_radius = desc->radius > 0 ? desc->radius : DEFAULT_STICK_RADIUS;
        bound_sticks(object, desc, centers, radii);
        ok = gesso_sphere_set_build(&object->spheres,
                                    &(gesso_spheres_desc){desc->count, centers[0], .radii = radii},
                                    error);
    }
    free(centers);
    free(radii);
    return gesso_object_finish(object, ok);
}
