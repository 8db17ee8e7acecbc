/* How a scene is lit: looks, lights, depth cue and cutaways. docs/looks.md has the formulas. */
#ifndef GESSO_LOOK_H
#define GESSO_LOOK_H

#include <gesso/scene.h>

enum {
    GESSO_MOST_LOOKS = 63,
    GESSO_MOST_LIGHTS = 8,
    GESSO_MOST_CUT_PLANES = 3
};

/* The name of each built-in look in turn, then NULL. */
GESSO_API const char *gesso_look_name(size_t index);

/* Fails for what is neither a built-in look's name nor, with a dot or a slash in it, a path. */
GESSO_API bool gesso_look_check(const char *name, gesso_error *error);

/* Takes a built-in look's name or the path of a GLSL file, and compiles it. The scene owns the
 * result. Each call gives a new look, with values of its own. */
GESSO_API gesso_look *gesso_scene_add_look(gesso_scene *scene, const char *name,
                                           gesso_error *error);

/* Sets one of the look's uniforms, such as "shininess". */
GESSO_API bool gesso_look_set_floats(gesso_look *look, const char *name, const float *values,
                                     size_t count, gesso_error *error);

/* Changes the look of every object that has none of its own. NULL is the default. Fails for a look
 * of another scene. */
GESSO_API bool gesso_scene_set_look(gesso_scene *scene, gesso_look *look, gesso_error *error);

/* Has your own program, in any dialect of docs/shaders.md, draw an object in place of its look: a
 * mesh as triangles and spheres as points; sticks keep their look. A copy's colour stands in for
 * those of the vertices, or where there are none for the material's. It needs a target with depth,
 * and takes no part in occlusion or cuts. The scene's program is for objects with none. NULL goes
 * back to looks. */
GESSO_API void gesso_object_set_program(gesso_object *object, gesso_program *program);
GESSO_API void gesso_scene_set_program(gesso_scene *scene, gesso_program *program);

typedef struct gesso_light {
    /* Towards a directional light, or the place of a point light. It is in the camera's frame
     * (x right, y up, z to the viewer) unless `in_world` is set. */
    double at[3];
    bool is_point;
    bool in_world;
    float color[3]; /* default white */
    float range;    /* where a point light has fallen to half; default: it does not fall */
} gesso_light;

/* Replaces the lights. The first casts the soft shadow that comes with ambient occlusion. */
GESSO_API bool gesso_scene_set_lights(gesso_scene *scene, const gesso_light *lights, size_t count,
                                      gesso_error *error);

/* Fades what is far towards `rgb`: by nothing at the front of the scene, by `amount` (0..1) at its
 * back. In a close-up the front and the back are those of what is framed. */
GESSO_API void gesso_scene_set_depth_cue(gesso_scene *scene, float amount, const float rgb[3]);

/* What lies on the normal's side of a plane is above it. */
typedef struct gesso_plane {
    double point[3];
    double normal[3];
} gesso_plane;

/* What lies above all the planes is cut away, which opens a wedge; or with `either` what lies above
 * any, which leaves a slab. Spheres and sticks go whole, by their centres. */
typedef struct gesso_cut {
    size_t count;
    gesso_plane planes[GESSO_MOST_CUT_PLANES];
    bool either;
} gesso_cut;

/* Reads a cut through the camera's target that opens towards its eye: "plane", "wedge" or "corner",
 * each with an optional ":OFFSET" towards the eye, or "slab:THICKNESS". "all:" and "any:" take six
 * numbers for each plane, a point and a normal, and ignore the camera. */
GESSO_API bool gesso_cut_parse(const char *text, const gesso_camera *camera, gesso_cut *cut,
                               gesso_error *error);

GESSO_API bool gesso_cut_removes(const gesso_cut *cut, const double point[3]);

/* NULL cuts nothing. */
GESSO_API bool gesso_scene_set_cut(gesso_scene *scene, const gesso_cut *cut, gesso_error *error);

#endif
