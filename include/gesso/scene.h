/* A 3D scene: objects, light and ambient occlusion. It is a producer of draw calls. */
#ifndef GESSO_SCENE_H
#define GESSO_SCENE_H

#include <gesso/capture.h>
#include <gesso/cut.h>
#include <gesso/shader_inputs.h>
#include <gesso/spheres.h>

typedef struct gesso_scene gesso_scene;
typedef struct gesso_object gesso_object; /* owned by its scene */

/* How the nearest sphere, stick or triangle at each pixel is found. The pictures are the
 * same, but for which of two surfaces shows where they coincide. */
typedef enum gesso_sphere_path {
    GESSO_SPHERES_AUTO, /* the CPU on a software driver, else GL */
    GESSO_SPHERES_CPU,
    GESSO_SPHERES_GL
} gesso_sphere_path;

typedef struct gesso_scene_desc {
    gesso_sphere_path spheres;
    bool no_occlusion;
    float to_light[3]; /* of one white light: x right, y up, z to the viewer; default upper left */
    /* For objects with no look of their own, as gesso_scene_add_look takes it. The default is
     * "soft", or what a model's material asks for. */
    const char *look;
    gesso_settings *settings;        /* for the uniforms of every look; it must outlive the scene */
    const gesso_shader_clock *clock; /* for users' own programs; likewise */
    bool has_outlines;               /* inks the edges of every look */
} gesso_scene_desc;

/* `desc` may be NULL. */
GESSO_API gesso_scene *gesso_scene_create(gesso_context *context, const gesso_scene_desc *desc,
                                          gesso_error *error);
GESSO_API void gesso_scene_destroy(gesso_scene *scene);

/* A scene holds up to 2^32 spheres and ends of sticks, copies included. */
GESSO_API gesso_object *gesso_scene_add_spheres(gesso_scene *scene, const gesso_spheres_desc *desc,
                                                gesso_error *error);

GESSO_API gesso_object *gesso_scene_add_sticks(gesso_scene *scene, const gesso_sticks_desc *desc,
                                               gesso_error *error);

/* Gives an object new copies, which is how it is moved. */
GESSO_API bool gesso_object_place(gesso_object *object, const gesso_copies *copies,
                                  gesso_error *error);
/* Replaces an object's spheres, copies and look. Where they have only moved a little, as from one
 * frame of a simulation to the next, that is several times quicker than adding them anew. After bad
 * input the object is as it was. */
GESSO_API bool gesso_object_update_spheres(gesso_object *object, const gesso_spheres_desc *desc,
                                           gesso_error *error);
/* A hidden object is not drawn, framed, hit or exported, and casts no shadow. */
GESSO_API void gesso_object_set_visible(gesso_object *object, bool is_visible);
/* NULL is the scene's look. Fails for a look of another scene. */
GESSO_API bool gesso_object_set_look(gesso_object *object, gesso_look *look, gesso_error *error);

/* How an object lets what is behind it show. Translucent surfaces are blended in order of depth at
 * each pixel. A sphere or a stick has one surface, its near side. */
typedef struct gesso_translucency {
    float opacity; /* 0..1; it multiplies a material's alpha */
    float rim; /* 0..1: how much more opaque a surface is where it is seen edge on, as glass is */
    /* Of the objects that give the same address here, only the nearest surface shows at each pixel,
     * as suits the atoms of a molecule. With NULL all of the object's surfaces show. */
    const void *shell;
} gesso_translucency;

/* NULL makes the object as opaque as its material. */
GESSO_API bool gesso_object_set_translucency(gesso_object *object,
                                             const gesso_translucency *translucency,
                                             gesso_error *error);

/* Takes the object out of its scene. The scene destroys those that are left. A part of a figure, as
 * a hit may give, is gone until the figure is next updated. */
GESSO_API void gesso_object_destroy(gesso_object *object);
/* Destroys all objects, figures, meshes and actors, and keeps looks, lights and working
 * memory. */
GESSO_API void gesso_scene_clear(gesso_scene *scene);

/* NULL cuts nothing. */
GESSO_API bool gesso_scene_set_cut(gesso_scene *scene, const gesso_cut *cut, gesso_error *error);

/* GESSO_SPHERES_CPU or GESSO_SPHERES_GL. */
GESSO_API gesso_sphere_path gesso_scene_sphere_path(const gesso_scene *scene);

/* For a draw list. What is opaque writes true depth, so later calls that use gesso_view_projection
 * are hidden by it rightly. */
GESSO_API gesso_producer gesso_scene_producer(gesso_scene *scene);

/* What is fixed about a camera. The rest is chosen so that the scene fills the frame. */
typedef struct gesso_framing {
    const double *eye, *target; /* three numbers each */
    float to_eye[3];            /* the side to look from, if there is no eye; default +z */
    float up[3];
    float fov_degrees;
    bool orthographic;
    float ortho_height; /* implies `orthographic` */
    float aspect;       /* width over height; default 16:9 */
    bool spins;         /* it stays in the frame through a whole turn about the up direction */
} gesso_framing;

/* `framing` may be NULL. */
GESSO_API gesso_camera gesso_scene_frame(const gesso_scene *scene, const gesso_framing *framing);

/* Draws the scene alone into a PNG or JPEG file. With no camera, it fills the frame. */
GESSO_API bool gesso_scene_save(gesso_scene *scene, const gesso_camera *camera,
                                const gesso_capture_desc *desc, const char *path,
                                gesso_error *error);

/* What the ray of a pixel meets first. */
typedef struct gesso_hit {
    gesso_object *object; /* NULL for nothing */
    float depth;          /* along the view axis; infinity for nothing */
    uint32_t copy;        /* which of the object's transforms */
    uint32_t index;       /* which sphere or point; a mesh's `hit_indices`; a molecule's atom */
} gesso_hit;

/* Gives a hit for each pixel of the view's tile, bottom row first. One pixel serves for picking. */
GESSO_API bool gesso_scene_find_hits(gesso_scene *scene, const gesso_view *view, gesso_hit *hits,
                                     gesso_error *error);

/* Writes the depth of every pixel's centre to a writer of that size, and leaves it uncommitted. */
GESSO_API bool gesso_scene_write_depth(gesso_scene *scene, const gesso_camera *camera, int width,
                                       int height, gesso_image_writer *writer, gesso_error *error);

#endif
