/* An actor is a model in a scene. It can be moved, hidden, tinted, posed, cloned and removed. */
#ifndef GESSO_ACTOR_H
#define GESSO_ACTOR_H

#include <gesso/light.h>
#include <gesso/mesh.h>

/* gesso_scene_add_model() in mesh.h makes one. */

/* A further actor of the same model, placed, tinted and posed on its own. It starts as the first
 * did, and shares its meshes and textures. */
GESSO_API gesso_actor *gesso_actor_clone(const gesso_actor *actor, gesso_error *error);

/* Meshes and textures go with the last actor that shares them. The scene destroys those left. */
GESSO_API void gesso_actor_destroy(gesso_actor *actor);

/* Moves it, or draws it in many places in the one pose. The transforms act on the file's
 * coordinates. */
GESSO_API bool gesso_actor_place(gesso_actor *actor, const gesso_copies *copies,
                                 gesso_error *error);

GESSO_API void gesso_actor_set_visible(gesso_actor *actor, bool is_visible);

/* Multiplies the model's colours and its opacity. `rgba` is sRGB from 0 to 1; NULL is white. */
GESSO_API bool gesso_actor_set_tint(gesso_actor *actor, const float rgba[4], gesso_error *error);

/* NULL is the rest pose. After the first, a pose allocates nothing, but for points and lines that
 * deform, whose objects are made anew. */
GESSO_API bool gesso_actor_pose(gesso_actor *actor, const gesso_pose *pose, gesso_error *error);

/* In seconds; negative if there is no such animation. */
GESSO_API double gesso_actor_duration(const gesso_actor *actor, const char *animation);

/* From a node's coordinates to the scene's, as now posed and in the first place. */
GESSO_API bool gesso_actor_node_transform(const gesso_actor *actor, const char *node,
                                          float transform[16], gesso_error *error);

/* One of the file's cameras, likewise. */
GESSO_API bool gesso_actor_camera(const gesso_actor *actor, const char *name, gesso_camera *camera,
                                  gesso_error *error);

/* The file's lights likewise, for gesso_scene_set_lights(): the brightest first, and all dimmed
 * alike if they would burn the model out. Returns how many it wrote. */
GESSO_API size_t gesso_actor_lights(const gesso_actor *actor,
                                    gesso_light lights[GESSO_MOST_LIGHTS]);

/* The objects that draw one node, or with NULL all of the model, in turn; then NULL. Change their
 * materials, looks and visibility as you like, and leave their places to the actor. */
GESSO_API gesso_object *gesso_actor_object(const gesso_actor *actor, const char *node,
                                           size_t index);

/* The actor that an object, such as that of a hit, belongs to; or NULL. */
GESSO_API gesso_actor *gesso_object_actor(const gesso_object *object);

#endif
