#include "scene/scene.h"

#include <stdlib.h>

bool gesso_scene_start(gesso_scene *scene, gesso_context *context, const gesso_scene_desc *desc,
                       gesso_error *error) {
    scene->context = context;
    scene->desc = desc ? *desc : (gesso_scene_desc){0};
    scene->lighting.up[1] = 1;
    gesso_link_start(&scene->objects);
    gesso_link_start(&scene->meshes);
    const float *given = scene->desc.to_light;
    const float *at = given[0] != 0 || given[1] != 0 || given[2] != 0 ? given : GESSO_DEFAULT_LIGHT;
    return gesso_scene_set_lights(scene, &(gesso_light){.at = {at[0], at[1], at[2]}}, 1, error) &&
           (scene->soft_look = gesso_shared_look(scene, "soft", error));
}

gesso_scene_mark gesso_scene_mark_now(const gesso_scene *scene) {
    return (gesso_scene_mark){scene->objects.previous, scene->meshes.previous};
}

void gesso_scene_rewind(gesso_scene *scene, gesso_scene_mark mark) {
    while (scene->objects.previous != mark.last_object) {
        gesso_object_destroy((gesso_object *)scene->objects.previous);
    }
    while (scene->meshes.previous != mark.last_mesh) {
        gesso_mesh_destroy((gesso_mesh *)scene->meshes.previous);
    }
}

void gesso_scene_remove_owner(gesso_scene *scene, const gesso_owner *owner) {
    gesso_owner **link = &scene->owners;
    while (*link != owner) {
        link = &(*link)->next;
    }
    *link = owner->next;
}

void gesso_scene_clear(gesso_scene *scene) {
    while (scene->owners) {
        scene->owners->destroy(scene->owners);
    }
    gesso_scene_rewind(scene, (gesso_scene_mark){&scene->objects, &scene->meshes});
    scene->ground.radius = 0;
}

void gesso_scene_release(gesso_scene *scene) {
    gesso_scene_clear(scene);
    for (size_t i = 0; i < scene->look_count; i++) {
        gesso_look_destroy(scene->looks[i]);
    }
    gesso_scene_set_environment(scene, NULL, NULL);
}
