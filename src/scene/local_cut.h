#ifndef GESSO_SCENE_LOCAL_CUT_H
#define GESSO_SCENE_LOCAL_CUT_H

#include "scene/scene.h"

/* The scene's cut as it lies in the coordinates of one copy of an object, with normals of any
 * length. It has no planes if the copy is flattened. */
gesso_cut gesso_cut_in_copy(const gesso_object *object, const gesso_copy *copy);

#endif
