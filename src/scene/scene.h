/* What a scene holds: objects of three kinds, meshes, looks, lights and a cut. This folder only
 * keeps that data; render/ draws it. */
#ifndef GESSO_SCENE_SCENE_H
#define GESSO_SCENE_SCENE_H

#include "gpu/internal.h"
#include "scene/environment.h"
#include "spatial/box.h"
#include "spatial/lens.h"
#include "spatial/sphere_set.h"

#include <gesso/light.h>
#include <gesso/lighting.h>
#include <gesso/look.h>
#include <gesso/mesh.h>

struct gesso_look {
    gesso_scene *scene;
    uint32_t number;
    gesso_shader shader;     /* a built-in file, or `path` and `text` */
    char *path, *text;       /* NULL for a built-in look */
    const char *shared_name; /* if the scene made it for its own use */
    gesso_settings *settings;
};

typedef struct gesso_copy {
    float transform[16];
    gesso_scales scales;
    uint32_t color;
} gesso_copy;

/* Something that makes objects and that the scene destroys, as a molecule's figure is. */
typedef struct gesso_owner {
    struct gesso_owner *next; /* in the scene's list */
    /* Destroys one of its objects. */
    void (*drop)(struct gesso_owner *owner, gesso_object *object);
    /* Destroys the owner, which takes itself off the list. */
    void (*destroy)(struct gesso_owner *owner);
} gesso_owner;

typedef enum gesso_geometry_kind {
    GESSO_GEOMETRY_SPHERES,
    GESSO_GEOMETRY_STICKS,
    GESSO_GEOMETRY_MESH
} gesso_geometry_kind;

/* What a stick's bounding sphere does not tell. Each half has a colour and an index. */
typedef struct gesso_stick {
    float half[3]; /* from the middle to the second end */
    uint32_t colors[2], indices[2];
} gesso_stick;

/* The colour of a mesh that nothing else colours. */
static const float GESSO_CLAY[4] = {0.82F, 0.74F, 0.64F, 1};

/* What both back ends would otherwise work out from a material. */
typedef struct gesso_material_terms {
    /* For each slot: the columns of its mapping, then 1 for the second set of coordinates. */
    float mappings[GESSO_MODEL_SLOT_COUNT][4][2];
    bool has_mappings; /* that change anything */
    float linear_emissive[3];
} gesso_material_terms;

/* A place in a circular, doubly linked list. The list's head is one too. */
typedef struct gesso_link {
    struct gesso_link *previous, *next;
} gesso_link;

static inline void gesso_link_start(gesso_link *link) {
    *link = (gesso_link){link, link};
}

static inline void gesso_link_append(gesso_link *head, gesso_link *link) {
    *link = (gesso_link){head->previous, head};
    head->previous = link->previous->next = link;
}

static inline void gesso_link_remove(gesso_link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

struct gesso_object {
    gesso_link in_scene; /* first, so that it has the object's address */
    gesso_scene *scene;
    gesso_owner *owner; /* may be NULL */
    gesso_geometry_kind kind;
    double origin[3];
    gesso_copy *copies;
    size_t copy_count; /* that are drawn: none while it is hidden */
    size_t placed_count, copy_capacity;
    bool is_hidden;
    bool colors_by_copy;
    bool is_stray; /* far from the rest, and framed only if there is nothing else */
    bool is_never_cut;
    bool is_decal;                 /* a sheet that only colours the solid beneath it */
    gesso_look *look, *asked_look; /* its own, and the one that its material asks for */
    gesso_program *program;
    gesso_translucency translucency;

    gesso_mesh *mesh;
    gesso_link in_mesh;
    gesso_material material; /* with its defaults filled in */
    bool has_stated_color;   /* in that material */
    gesso_material_terms terms;
    struct gesso_facing *facing; /* of billboards and lines; released with free() */
    gesso_mesh *caps;            /* see gesso_object_update_caps() */
    uint64_t caps_revision;      /* the scene's, when they were made; 0 if they are out of date */

    gesso_sphere_set spheres; /* or the bounds of sticks */
    gesso_stick *sticks;
    float stick_radius;
    size_t index_limit; /* above every index that a hit on a sphere or a stick may report */

    /* Copies that GL is given when it first draws the object. A change drops them. */
    gesso_texture *textures[3];
    gesso_buffer *points, *copy_colors;
};

enum {
    GESSO_MESH_BUFFERS = 9,
    GESSO_BOXED_VERTICES = 256
};

/* Sixteen triangles that lie close together, laid out for vectors. */
typedef struct gesso_triangle_cluster {
    _Alignas(64) float corners[3][3][GESSO_PACK_SIZE]; /* from the centre of the mesh's bounds */
    uint32_t vertices[GESSO_PACK_SIZE][3];
} gesso_triangle_cluster;

/* What gesso_mesh_update() replaces. */
typedef struct gesso_mesh_arrays {
    gesso_mesh_data data;
    uint32_t *hit_indices;
    uint8_t *groups;
    size_t index_limit; /* above every hit index */
    float low[3], high[3];
    gesso_box *boxes; /* round each GESSO_BOXED_VERTICES vertices, so that framing can skip most */
    bool normals_oppose_winding;
    /* Both are empty until gesso_mesh_make_clusters(). Of the set, only the bounds of clusters and
     * blocks are kept. */
    gesso_sphere_set bounds;
    gesso_triangle_cluster *clusters;
    bool is_uploaded;
    bool deforms;   /* see gesso_mesh_start_deforming() */
    bool has_moved; /* since it was uploaded */
} gesso_mesh_arrays;

struct gesso_mesh {
    gesso_link in_scene; /* first, so that it has the mesh's address */
    gesso_scene *scene;
    gesso_link objects;
    gesso_mesh_arrays arrays;
    struct gesso_interior *interior; /* its own; with none, each loop of a cap has one colour */
    gesso_buffer *buffers[GESSO_MESH_BUFFERS];
    bool is_for_facing; /* the scene's billboards or lines share it */
};

/* A bounding sphere. */
typedef struct gesso_bound {
    double center[3], radius;
} gesso_bound;

struct gesso_scene {
    gesso_context *context;
    gesso_scene_desc desc;
    gesso_link objects, meshes; /* oldest first */
    size_t object_count;
    gesso_owner *owners;
    bool has_had_facing;
    gesso_program *program;

    gesso_look *looks[GESSO_MOST_LOOKS];
    size_t look_count;
    gesso_look *chosen_look, *soft_look;
    gesso_light lights[GESSO_MOST_LIGHTS];
    size_t light_count;
    gesso_lighting lighting; /* with a unit up direction */
    gesso_bound ground;      /* a disc; it has no radius until it is placed */
    gesso_environment environment;
    float depth_cue[4];
    bool cues_behind_target; /* only; else from the front of the scene */
    gesso_cut cut;
    uint64_t cut_revision; /* counts the changes of the cut */
    uint64_t revision;     /* counts those of anything that blocks light */

    struct gesso_renderer *renderer;
};

/* The scene's objects in order: NULL gives the first, and the last gives NULL. */
static inline gesso_object *gesso_next_object(const gesso_scene *scene,
                                              const gesso_object *object) {
    gesso_link *next = object ? object->in_scene.next : scene->objects.next;
    return next == &scene->objects ? NULL : (gesso_object *)next;
}

/* To be called whenever an object comes, goes, moves, or changes its shape or its opacity. What was
 * worked out from it is then found anew. */
static inline void gesso_object_changed(gesso_object *object) {
    object->caps_revision = 0;
    object->scene->revision++;
}

/* scene.c */
/* Fills in a scene of zeros. It is to be released either way. */
bool gesso_scene_start(gesso_scene *scene, gesso_context *context, const gesso_scene_desc *desc,
                       gesso_error *error);
void gesso_scene_release(gesso_scene *scene);
void gesso_scene_remove_owner(gesso_scene *scene, const gesso_owner *owner);
/* What a scene held at some moment. */
typedef struct gesso_scene_mark {
    const gesso_link *last_object, *last_mesh;
} gesso_scene_mark;
gesso_scene_mark gesso_scene_mark_now(const gesso_scene *scene);
/* Destroys the objects and meshes that were added since. */
void gesso_scene_rewind(gesso_scene *scene, gesso_scene_mark mark);

/* object.c */
/* Makes an object that is not yet in the scene. */
gesso_object *gesso_object_start(gesso_scene *scene, const gesso_copies *copies, gesso_look *look,
                                 gesso_error *error);
/* Adds it, or else destroys it and returns NULL. */
gesso_object *gesso_object_finish(gesso_object *object, bool ok);
size_t gesso_count_copies(const gesso_copies *copies);
bool gesso_check_copies(const gesso_copies *copies, gesso_error *error);
/* The halves of gesso_object_place. The first changes nothing that shows. */
bool gesso_object_admit_copies(gesso_object *object, const gesso_copies *copies,
                               gesso_error *error);
void gesso_object_take_copies(gesso_object *object, const gesso_copies *copies);
void gesso_object_drop_gl_copies(gesso_object *object);
gesso_look *gesso_object_look(const gesso_object *object);
/* The user's program that draws it, or NULL. */
gesso_program *gesso_object_program(const gesso_object *object);

/* What is added to the groups of a copy, so that outlines part it from its neighbours. The step is
 * odd, so 256 copies in a row all differ. */
static inline uint32_t gesso_copy_group(size_t copy) {
    return (uint32_t)copy * 37;
}

/* mesh.c */
/* As gesso_mesh_create, for arrays that the library has made: valid, and with unit normals. It
 * takes them over and empties `data`, on failure too. */
gesso_mesh *gesso_mesh_adopt(gesso_scene *scene, gesso_mesh_data *data, gesso_error *error);

/* Readies a mesh, as it now stands, for vertices that are moved in place. */
bool gesso_mesh_start_deforming(gesso_mesh *mesh, gesso_error *error);
/* Follows new positions, normals and tangents, with no sorting or allocation. It may run on any
 * thread, and leaves gesso_object_changed() to the caller. */
void gesso_mesh_refit(gesso_mesh *mesh);
/* The new mesh must have the same arrays as the old. */
void gesso_object_swap_mesh(gesso_object *object, gesso_mesh *mesh);

/* mesh_clusters.c */
/* Moves any clusters' corners and bounds to where the vertices now are. */
void gesso_mesh_refit_clusters(gesso_mesh_arrays *arrays);
/* Sorts the triangles into clusters and blocks for the CPU, unless that has been done. A long
 * sliver is in several. */
bool gesso_mesh_make_clusters(gesso_mesh *mesh, gesso_error *error);

/* billboards.c: turns them, and lines, to the view. */
bool gesso_scene_face_view(gesso_scene *scene, const gesso_view *view, gesso_error *error);

/* caps.c */
/* Makes `caps` the faces that close all copies of a mesh object where the scene's cut opens them,
 * or NULL if there are none. Its coordinates are measured from the object's origin, and its
 * colours, groups and hit indices already include those of the copies. */
bool gesso_object_update_caps(gesso_object *object, gesso_error *error);

/* look.c */
/* Adds a look without compiling it. */
gesso_look *gesso_look_load(gesso_scene *scene, const char *name, gesso_error *error);
gesso_look *gesso_look_load_shader(gesso_scene *scene, gesso_shader shader, gesso_error *error);
/* The scene's one shared look of a built-in name, which must be a literal. */
gesso_look *gesso_shared_look(gesso_scene *scene, const char *name, gesso_error *error);
/* Fails for another scene's look. NULL passes. */
bool gesso_check_look_owner(const gesso_scene *scene, const gesso_look *look, gesso_error *error);
void gesso_look_destroy(gesso_look *look);

/* light.c */
/* The unit direction to a light in view space, or its place; and 1 for a point light. */
void gesso_light_in_view(const gesso_light *light, const gesso_lens *lens, float at[4]);
/* Its two vectors of `gesso_cones` in shaders/common/lights.glsl. */
void gesso_light_cone(const gesso_light *light, const gesso_lens *lens, float cone[2][4]);
/* The unit direction, in view space, from the camera's target to a light. */
void gesso_light_direction(const gesso_light *light, const gesso_lens *lens, float direction[3]);

/* lighting.c */
/* It has no radius if the scene is empty. */
gesso_bound gesso_scene_bound(const gesso_scene *scene);
void gesso_scene_place_ground(gesso_scene *scene);
/* The largest flat object, if there are others and all that take light lie on one side of it; else
 * NULL. `normal` points to that side. */
gesso_object *gesso_scene_find_floor(const gesso_scene *scene, double normal[3]);

/* framing.c */
/* The greatest dot product of a unit direction with any point of the scene; -infinity if empty. */
double gesso_scene_reach(const gesso_scene *scene, const double direction[3]);
/* The same for one object, or `farthest` if that is greater. */
double gesso_object_reach(const gesso_object *object, const double direction[3], double farthest);
/* The depth past which GL leaves strays out, lest they take all of its depth buffer's precision. */
double gesso_scene_horizon(const gesso_scene *scene, const gesso_lens *lens);

#endif
