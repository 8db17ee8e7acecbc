#include <gesso/shortcuts.h>

gesso_object *gesso_scene_add_shape(gesso_scene *scene, const gesso_shape_desc *shape,
                                    const gesso_material *material, const gesso_copies *copies,
                                    gesso_error *error) {
    gesso_mesh_object_desc desc = {gesso_mesh_create_shape(scene, shape, error),
                                   material ? *material : (gesso_material){0},
                                   .copies = copies ? *copies : (gesso_copies){0}};
    gesso_object *object = desc.mesh ? gesso_scene_add_mesh(scene, &desc, error) : NULL;
    gesso_mesh_destroy(object ? NULL : desc.mesh);
    return object;
}

gesso_actor *gesso_scene_load_model(gesso_scene *scene, const char *path, gesso_error *error) {
    gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = path}, error);
    gesso_actor *actor = model ? gesso_scene_add_model(scene, model, NULL, error) : NULL;
    gesso_model_destroy(model);
    return actor;
}
