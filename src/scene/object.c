/* What all kinds of object share. */
#include "base/memory.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t gesso_count_copies(const gesso_copies *copies) {
    return copies->is_exact ? copies->count : GESSO_MAX(copies->count, 1);
}

bool gesso_check_copies(const gesso_copies *copies, gesso_error *error) {
    size_t count = gesso_count_copies(copies);
    if (count > 1 && !copies->transforms) {
        return gesso_fail(error, "%zu copies need a transform each", count);
    }
    int too_large = !gesso_is_drawable(copies->origin);
    for (size_t i = 0; copies->transforms && i < 16 * count; i++) {
        too_large |= !(fabsf(copies->transforms[i]) < (float)GESSO_FARTHEST_DRAWN);
    }
    return too_large == 0 || gesso_fail(error, "a transform is not finite, or too large");
}

bool gesso_object_admit_copies(gesso_object *object, const gesso_copies *copies,
                               gesso_error *error) {
    size_t count = gesso_count_copies(copies);
    if (!gesso_check_copies(copies, error)) {
        return false;
    }
    if (count <= object->copy_capacity) {
        return true;
    }
    /* With no room to spare, since most objects have one copy. */
    gesso_copy *grown = gesso_allocate(count, sizeof *grown, error);
    if (!grown) {
        return false;
    }
    for (size_t i = 0; i < object->placed_count; i++) {
        grown[i] = object->copies[i];
    }
    free(object->copies);
    object->copies = grown;
    object->copy_capacity = count;
    return true;
}

void gesso_object_take_copies(gesso_object *object, const gesso_copies *copies) {
    size_t count = gesso_count_copies(copies);
    object->placed_count = count;
    object->copy_count = object->is_hidden ? 0 : count;
    gesso_object_changed(object);
    object->colors_by_copy = copies->colors != NULL;
    memcpy(object->origin, copies->origin, sizeof object->origin);
    for (size_t i = 0; i < count; i++) {
        gesso_copy *copy = &object->copies[i];
        memcpy(copy->transform, copies->transforms ? copies->transforms + 16 * i : GESSO_IDENTITY,
               sizeof copy->transform);
        copy->scales = gesso_scales_of(copy->transform);
        copy->color = copies->colors ? copies->colors[i] & 0xffffff : 0;
    }
}

bool gesso_object_place(gesso_object *object, const gesso_copies *copies, gesso_error *error) {
    if (!gesso_object_admit_copies(object, copies, error)) {
        return false;
    }
    gesso_object_take_copies(object, copies);
    return true;
}

void gesso_object_set_visible(gesso_object *object, bool is_visible) {
    if (object->is_hidden == is_visible) {
        object->is_hidden = !is_visible;
        object->copy_count = is_visible ? object->placed_count : 0;
        gesso_object_changed(object);
    }
}

void gesso_object_drop_gl_copies(gesso_object *object) {
    for (size_t i = 0; i < GESSO_COUNT(object->textures); i++) {
        gesso_texture_destroy(object->textures[i]);
        object->textures[i] = NULL;
    }
    gesso_buffer_destroy(object->points);
    gesso_buffer_destroy(object->copy_colors);
    object->points = object->copy_colors = NULL;
}

static void release(gesso_object *object) {
    gesso_link_remove(&object->in_mesh);
    gesso_mesh_destroy(object->caps);
    gesso_sphere_set_release(&object->spheres);
    gesso_object_drop_gl_copies(object);
    free(object->facing);
    free(object->sticks);
    free(object->copies);
    free(object);
}

gesso_object *gesso_object_start(gesso_scene *scene, const gesso_copies *copies, gesso_look *look,
                                 gesso_error *error) {
    gesso_object *object = gesso_allocate(1, sizeof *object, error);
    if (!object) {
        return NULL;
    }
    object->scene = scene;
    object->translucency.opacity = 1;
    gesso_link_start(&object->in_mesh);
    if (!gesso_object_set_look(object, look, error) || !gesso_object_place(object, copies, error)) {
        release(object);
        return NULL;
    }
    return object;
}

gesso_object *gesso_object_finish(gesso_object *object, bool ok) {
    if (object && !ok) {
        release(object);
    } else if (object) {
        gesso_link_append(&object->scene->objects, &object->in_scene);
        object->scene->object_count++;
    }
    return ok ? object : NULL;
}

void gesso_object_destroy(gesso_object *object) {
    if (!object) {
        return;
    }
    if (object->owner) {
        object->owner->drop(object->owner, object);
        return;
    }
    gesso_link_remove(&object->in_scene);
    object->scene->object_count--;
    gesso_object_changed(object);
    release(object);
}

bool gesso_object_set_look(gesso_object *object, gesso_look *look, gesso_error *error) {
    if (!gesso_check_look_owner(object->scene, look, error)) {
        return false;
    }
    object->look = look;
    return true;
}

bool gesso_object_set_translucency(gesso_object *object, const gesso_translucency *translucency,
                                   gesso_error *error) {
    gesso_translucency given = translucency ? *translucency : (gesso_translucency){.opacity = 1};
    if (!(given.opacity >= 0 && given.opacity <= 1 && given.rim >= 0 && given.rim <= 1)) {
        return gesso_fail(error, "opacity and rim go from 0 to 1");
    }
    object->translucency = given;
    gesso_object_changed(object);
    return true;
}

gesso_look *gesso_object_look(const gesso_object *object) {
    const gesso_scene *scene = object->scene;
    if (object->look || scene->chosen_look) {
        return object->look ? object->look : scene->chosen_look;
    }
    return object->asked_look ? object->asked_look : scene->soft_look;
}

void gesso_scene_set_program(gesso_scene *scene, gesso_program *program) {
    scene->program = program;
    scene->revision++;
}

void gesso_object_set_program(gesso_object *object, gesso_program *program) {
    object->program = program;
    gesso_object_changed(object);
}

gesso_program *gesso_object_program(const gesso_object *object) {
    return object->kind == GESSO_GEOMETRY_STICKS ? NULL
           : object->program                     ? object->program
                                                 : object->scene->program;
}
