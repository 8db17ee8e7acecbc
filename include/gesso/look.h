/* How surfaces are coloured: by looks, or by your own programs. docs/looks.md has the formulas. */
#ifndef GESSO_LOOK_H
#define GESSO_LOOK_H

#include <gesso/scene.h>

enum {
    GESSO_MOST_LOOKS = 63
};

/* The name of each built-in look in turn, then NULL. */
GESSO_API const char *gesso_look_name(size_t index);

/* Fails for what is neither a built-in look's name nor, with a dot or a slash in it, a path. */
GESSO_API bool gesso_look_check(const char *name, gesso_error *error);

/* Takes a built-in look's name or the path of a GLSL file, whose mistakes it reports. The scene
 * owns the result. Each call gives a new look, with values of its own. */
GESSO_API gesso_look *gesso_scene_add_look(gesso_scene *scene, const char *name,
                                           gesso_error *error);

/* The same for the GLSL of a look in a string, or in a file. */
GESSO_API gesso_look *gesso_scene_add_look_shader(gesso_scene *scene, gesso_shader shader,
                                                  gesso_error *error);

/* Sets one of the look's uniforms, such as "shininess". */
GESSO_API bool gesso_look_set_floats(gesso_look *look, const char *name, const float *values,
                                     size_t count, gesso_error *error);

/* Changes the look of every object that has none of its own. NULL is the default. Fails for a look
 * of another scene. */
GESSO_API bool gesso_scene_set_look(gesso_scene *scene, gesso_look *look, gesso_error *error);

/* Has your own program, in any dialect of docs/shaders.md, draw an object in place of its look: a
 * mesh as triangles and spheres as points; sticks keep their look. A copy's colour stands in for
 * those of the vertices, or where there are none for the material's. It is opaque unless
 * gesso_program_set_blend() says otherwise. It needs a target with depth, and takes no part in
 * occlusion or cuts. The scene's program is for objects with none. NULL goes back to looks. */
GESSO_API void gesso_object_set_program(gesso_object *object, gesso_program *program);
GESSO_API void gesso_scene_set_program(gesso_scene *scene, gesso_program *program);

/* Gives the camera near and far planes close round the scene, where it has none. That spends the
 * depth buffer on the scene, and leaves a program about half the scene's size to move vertices in.
 */
GESSO_API void gesso_scene_fit_depth_range(const gesso_scene *scene, gesso_camera *camera);

#endif
