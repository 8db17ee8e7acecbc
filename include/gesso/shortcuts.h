/* Adding a shape or a model file to a scene in one call. */
#ifndef GESSO_SHORTCUTS_H
#define GESSO_SHORTCUTS_H

#include <gesso/mesh.h>

/* An object with a mesh of its own, which lasts until the scene is cleared. Both `material` and
 * `copies` may be NULL. */
GESSO_API gesso_object *gesso_scene_add_shape(gesso_scene *scene, const gesso_shape_desc *shape,
                                              const gesso_material *material,
                                              const gesso_copies *copies, gesso_error *error);

/* As gesso_model_load() and then gesso_scene_add_model(), with all defaults. */
GESSO_API gesso_actor *gesso_scene_load_model(gesso_scene *scene, const char *path,
                                              gesso_error *error);

#endif
