/* Making objects. */
#include "base/memory.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void gesso_object_destroy(gesso_object *object) {
    gesso_sphere_set_release(&object->spheres);
    gesso_texture_destroy(object->sphere_texture);
    gesso_texture_destroy(object->detail_texture);
    free(object->copies);
    free(object);
}

static bool make_copies(gesso_object *object, const gesso_spheres_desc *desc, gesso_error *error) {
    bool has_transforms = desc->transforms && desc->transform_count > 0;
    object->copy_count = has_transforms ? desc->transform_count : 1;
    object->colors_by_copy = desc->copy_colors != NULL;
    memcpy(object->origin, desc->origin, sizeof object->origin);
    if (!(object->copies = gesso_allocate(object->copy_count, sizeof *object->copies, error))) {
        return false;
    }
    for (size_t i = 0; i < object->copy_count; i++) {
        gesso_copy *copy = &object->copies[i];
        memcpy(copy->transform, has_transforms ? desc->transforms + 16 * i : GESSO_IDENTITY,
               sizeof copy->transform);
        for (size_t j = 0; j < GESSO_COUNT(copy->transform); j++) {
            if (!(fabsf(copy->transform[j]) + fabs(desc->origin[j % 3]) <
                  GESSO_LARGEST_COORDINATE)) {
                return gesso_fail(error, "transform %zu is not finite, or too large", i);
            }
        }
        copy->scales = gesso_scales_of(copy->transform);
        copy->color = desc->copy_colors ? desc->copy_colors[i] & 0xffffff : 0;
    }
    return true;
}

static bool take_ids(gesso_scene *scene, gesso_object *object, gesso_error *error) {
    uint64_t room = (uint64_t)UINT32_MAX - scene->id_count;
    if (object->copy_count > room / object->spheres.index_limit) {
        return gesso_fail(error, "%zu copies of %zu spheres are past a scene's limit of %u",
                          object->copy_count, object->spheres.index_limit, UINT32_MAX);
    }
    object->first_id = (uint32_t)scene->id_count;
    scene->id_count += object->copy_count * object->spheres.index_limit;
    return true;
}

gesso_object *gesso_scene_add_spheres(gesso_scene *scene, const gesso_spheres_desc *desc,
                                      gesso_error *error) {
    gesso_object *object = gesso_allocate(1, sizeof *object, error);
    if (!object) {
        return NULL;
    }
    if (!gesso_reserve(&scene->objects, &scene->object_capacity, scene->object_count + 1,
                       sizeof(gesso_object *), error) ||
        !make_copies(object, desc, error) ||
        !gesso_sphere_set_build(&object->spheres, desc, error) ||
        (scene->desc.spheres == GESSO_SPHERES_GL &&
         !gesso_impostors_upload(object, scene->context, error)) ||
        !take_ids(scene, object, error)) {
        gesso_object_destroy(object);
        return NULL;
    }
    return scene->objects[scene->object_count++] = object;
}
