/* Spheres and sticks as closed meshes, for files that know only triangles. */
#ifndef GESSO_SCENE_TESSELLATE_H
#define GESSO_SCENE_TESSELLATE_H

#include "scene/scene.h"

/* Of one copy, with `segments` round each sphere or stick: a multiple of 4. */
size_t gesso_count_tessellated(const gesso_object *object, size_t segments);

/* Release the mesh either way. */
bool gesso_tessellate(const gesso_object *object, size_t segments, gesso_mesh_data *mesh,
                      gesso_error *error);

#endif
