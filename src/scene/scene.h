/* The insides of a scene.
 *
 * A view is drawn in three steps. Every geometry puts its nearest surface into the surface buffer;
 * occlusion is found from that buffer's depths; and one pass for each look shades its pixels. The
 * few meshes that need more than the buffer holds are then drawn again, straight through their
 * look. */
#ifndef GESSO_SCENE_SCENE_H
#define GESSO_SCENE_SCENE_H

#include "effects/occlusion.h"
#include "splat/splat.h"

#include <gesso/light.h>
#include <gesso/look.h>
#include <gesso/mesh.h>

/* A slot is a look's number, or the number of none, with a bit that is set for a mesh. */
enum {
    GESSO_SLOT_UNSHADED = GESSO_MOST_LOOKS,
    GESSO_SLOT_MESH = GESSO_MOST_LOOKS + 1
};

struct gesso_look {
    gesso_scene *scene;
    uint32_t number;
    char *path, *text;
    const char *shared_name; /* if the scene made it for its own use */
    bool uses_outline, uses_vertex_light, uses_emission;
    gesso_settings *settings;
    gesso_program *program;                /* shades the surface buffer */
    uint32_t features;                     /* of that program */
    const gesso_software_shader *software; /* does the same on the CPU, for a built-in look */
    bool is_shown;                         /* in the view being prepared */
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

struct gesso_object {
    gesso_scene *scene;
    gesso_owner *owner; /* may be NULL */
    gesso_geometry_kind kind;
    double origin[3];
    gesso_copy *copies;
    size_t copy_count, copy_capacity;
    bool colors_by_copy;
    bool is_stray;                 /* far from the rest, and framed only if there is nothing else */
    bool is_never_cut;             /* of spheres or sticks */
    gesso_look *look, *asked_look; /* its own, and the one that its material asks for */
    gesso_program *program;
    size_t index_limit;
    gesso_translucency translucency;

    gesso_buffer *points, *copy_colors; /* for a user's program */

    gesso_sphere_set spheres; /* or the bounds of sticks */
    gesso_stick *sticks;
    float stick_radius;
    gesso_texture *textures[3]; /* of spheres and sticks, on the GL path */

    gesso_mesh *mesh;
    gesso_material material; /* with its defaults filled in */
    bool has_stated_color;   /* in that material */

    /* For the view being prepared. */
    uint32_t first_id;
    bool is_stored;      /* in the surface buffer */
    bool is_direct;      /* drawn through its look, and not shaded from that buffer */
    gesso_leaves leaves; /* has no set for a mesh that GL draws */
    gesso_maps maps;
};

enum {
    GESSO_MESH_BUFFERS = 8
};

struct gesso_mesh {
    gesso_scene *scene;
    gesso_mesh *next;
    gesso_mesh_data data;
    uint32_t *hit_indices;
    uint8_t *groups;
    size_t index_limit;
    float low[3], high[3];
    bool normals_oppose_winding;
    gesso_sphere_set triangles; /* their bounds, if the CPU is to draw them */
    bool is_sorted, is_uploaded;
    gesso_buffer *buffers[GESSO_MESH_BUFFERS];
};

/* Start from zeros. */
typedef struct gesso_painter {
    gesso_software_pass *passes; /* one for each look that the view shows */
    size_t pass_count, pass_capacity;
    gesso_planes pixels;
    gesso_target *uploads[2]; /* of the pixels, and of their depths */
    gesso_program *pastes[2]; /* without depth, and with it */
    gesso_target *surface_depths;
} gesso_painter;

typedef struct gesso_impostors gesso_impostors;
typedef struct gesso_mesh_calls gesso_mesh_calls;

struct gesso_scene {
    gesso_context *context;
    gesso_scene_desc desc;
    gesso_object **objects;
    size_t object_count, object_capacity;
    gesso_mesh *meshes;
    gesso_owner *owners;
    gesso_program *program;
    gesso_texture **textures; /* of models */
    size_t texture_count, texture_capacity;

    gesso_look *looks[GESSO_MOST_LOOKS];
    size_t look_count;
    gesso_look *chosen_look, *soft_look;
    gesso_light lights[GESSO_MOST_LIGHTS];
    size_t light_count;
    float depth_cue[4];
    gesso_cut cut;

    /* Working memory. */
    gesso_hold hold; /* while a frame's calls depend on it */
    gesso_target *surfaces, *splatted;
    gesso_program *merge;
    gesso_visits visits;
    gesso_splatter splatter;
    gesso_band band;
    uint8_t (*copy_colors)[4]; /* of one object, on their way to GL */
    size_t copy_color_capacity;
    gesso_painter painter;
    gesso_impostors *impostors;
    gesso_mesh_calls *mesh_calls;
    gesso_occlusion occlusion;
    float cue_range[2];
    float lights_in_view[GESSO_MOST_LIGHTS][2][4];
};

/* One view while it is being prepared. */
typedef struct gesso_shot {
    gesso_scene *scene;
    gesso_frame *frame;
    gesso_error *error;
    gesso_lens lens;
    /* Outlines read their neighbours, so the surface buffer may hold a margin round the tile. */
    int margin;
    int occlusion_ratio; /* this view's pixels along a texel of occlusion */
    float picture_side;  /* the shorter, in pixels */
    gesso_lens wide_lens;
    bool finds_hits;         /* meshes store ids in place of materials */
    gesso_rect rect;         /* the valid part of the surface buffer; outside it there is nothing */
    float nearest, farthest; /* the first is of GL's meshes only */
    /* With nothing but GL's meshes, and no use for the surface buffer, they are drawn straight
     * through their looks and the target's depth test. */
    bool is_plain;
    /* With nothing but blended meshes for GL to draw, the splatter's planes hold all of the surface
     * buffer, and occlusion is found on the CPU. */
    bool is_splatted;
    /* If the CPU has the looks too, it shades, and GL is not given the buffer. */
    bool is_painted;
    bool has_glows; /* the splatter has a plane of them too */
} gesso_shot;

/* routes.c */
/* Describes each object's leaves, marks the looks that show, and says what the CPU will do. */
bool gesso_route_objects(gesso_shot *shot);
/* Whether a scene of nothing but GL's meshes would be drawn with no surface buffer. */
bool gesso_may_be_plain(const gesso_shot *shot);

/* surfaces.c */
bool gesso_find_surfaces(gesso_shot *shot);
/* Makes a target, which may be NULL, large enough for the view. */
bool gesso_target_grow(const gesso_shot *shot, gesso_target **target, gesso_texel_format format,
                       bool depth);
/* Starts a call that draws into the surface buffer. */
void gesso_start_storing(const gesso_shot *shot, gesso_pass *pass, gesso_draw_call call);
/* For a call with a target of its own, whose result is needed while the view is being prepared. */
bool gesso_draw_now(const gesso_shot *shot, const gesso_draw_call *call);
void gesso_bind_cut(const gesso_shot *shot, gesso_pass *pass);
gesso_placement gesso_place_copy(const gesso_object *object, size_t copy, const gesso_lens *lens);

/* object.c */
/* Makes an object that is not yet in the scene. */
gesso_object *gesso_object_start(gesso_scene *scene, const gesso_copies *copies, gesso_look *look,
                                 gesso_error *error);
/* Adds it, or else destroys it and returns NULL. */
gesso_object *gesso_object_finish(gesso_object *object, bool ok, gesso_error *error);
/* The halves of gesso_object_place. The first changes nothing that shows. */
bool gesso_object_admit_copies(gesso_object *object, const gesso_copies *copies,
                               gesso_error *error);
void gesso_object_take_copies(gesso_object *object, const gesso_copies *copies);
gesso_look *gesso_object_look(const gesso_object *object);

/* impostors.c */
bool gesso_impostors_upload(gesso_object *object, gesso_error *error);
bool gesso_impostors_store(gesso_shot *shot);
void gesso_impostors_destroy(gesso_impostors *impostors);

/* mesh.c */
/* Sorts the triangles for the CPU, unless GL would draw them faster. */
bool gesso_mesh_sort(gesso_mesh *mesh, gesso_error *error);
/* Appends the attributes that the mesh has, uploading them if need be, and sets the indices. */
bool gesso_mesh_bind(gesso_mesh *mesh, gesso_draw_call *call, gesso_error *error);

/* mesh_calls.c */
/* Finds the copies that GL is to draw, widening the shot's rectangle and its farthest depth. */
bool gesso_meshes_cull(gesso_shot *shot);
bool gesso_meshes_store(gesso_shot *shot);
bool gesso_meshes_draw_direct(gesso_shot *shot);
void gesso_mesh_calls_destroy(gesso_mesh_calls *calls);

/* look.c */
/* The scene's one shared look of a built-in name, which must be a literal. */
gesso_look *gesso_shared_look(gesso_scene *scene, const char *name, gesso_error *error);
/* Fails for another scene's look. NULL passes. */
bool gesso_check_look_owner(const gesso_scene *scene, const gesso_look *look, gesso_error *error);
void gesso_look_destroy(gesso_look *look);

/* shading.c */
/* What a program is compiled for. The bits from GESSO_FIRST_MAP on go by gesso_model_slot. */
enum gesso_feature {
    GESSO_WITH_OCCLUSION = 1 << 0,
    GESSO_WITH_POINT_LIGHTS = 1 << 1,
    GESSO_WITH_DEPTH_CUE = 1 << 2,
    GESSO_WITH_OUTLINE = 1 << 3,
    GESSO_WITH_CUT = 1 << 4,
    GESSO_WITH_STICKS = 1 << 5,
    GESSO_WITH_COLORS = 1 << 6,
    GESSO_WITH_TANGENTS = 1 << 7,
    GESSO_WITH_HIT_INDICES = 1 << 8,
    GESSO_WITH_GROUPS = 1 << 9,
    GESSO_WITH_MASK = 1 << 10,
    GESSO_WITH_BLEND = 1 << 11,
    GESSO_WITH_PLAIN = 1 << 12,
    GESSO_WITH_DEPTH = 1 << 13,
    GESSO_FIRST_MAP = 1 << 14,
    GESSO_ONE_LIGHT = GESSO_FIRST_MAP << GESSO_MODEL_SLOT_COUNT /* times the number of lights */
};
uint32_t gesso_shading_features(const gesso_look *look);
/* Joins built-in files. With a look, the last file is a geometry and the program shades it. */
gesso_program *gesso_scene_program(gesso_scene *scene, uint32_t features, const char *vertex,
                                   const char *fragment, const gesso_look *look,
                                   gesso_error *error);
bool gesso_look_compile(gesso_look *look, gesso_error *error);
/* Sets all that a look's program reads, and adds the call to the frame. */
bool gesso_add_shaded(const gesso_shot *shot, const gesso_look *look, gesso_pass *pass);
/* The part of the target that shading may cover. */
gesso_rect gesso_shaded_rect(const gesso_shot *shot);
bool gesso_shade_surfaces(const gesso_shot *shot);

/* light.c */
/* The unit direction to a light in view space, or its place; and 1 for a point light. */
void gesso_light_in_view(const gesso_light *light, const gesso_lens *lens, float at[4]);
/* The unit direction, in view space, from the camera's target to a light. */
void gesso_light_direction(const gesso_light *light, const gesso_lens *lens, float direction[3]);

/* painter.c */
bool gesso_painter_can_shade(const gesso_scene *scene);
bool gesso_painter_add(gesso_painter *painter, const gesso_look *look, const gesso_draw_call *call,
                       gesso_error *error);
/* Gives GL the surface buffer's depths, which are all that blended meshes read of it. */
bool gesso_painter_share_depths(const gesso_shot *shot);
/* Has the passes that were added shade the frame's target. */
bool gesso_painter_finish(const gesso_shot *shot);
void gesso_painter_release(gesso_painter *painter);

/* programs.c */
gesso_program *gesso_object_program(const gesso_object *object);
bool gesso_draw_programs(const gesso_shot *shot, const gesso_view *view);

/* framing.c */
/* The greatest dot product of a unit direction with any point of the scene; -infinity if empty. */
double gesso_scene_reach(const gesso_scene *scene, const double direction[3]);
/* The depth past which GL leaves strays out, lest they take all of its depth buffer's precision. */
double gesso_scene_horizon(const gesso_scene *scene, const gesso_lens *lens);

/* scene.c */
/* What a scene held at some moment. Zeros stand for nothing. */
typedef struct gesso_scene_mark {
    size_t object_count, texture_count;
    const gesso_mesh *meshes;
} gesso_scene_mark;
/* Destroys the objects, meshes and textures that were added since. */
void gesso_scene_rewind(gesso_scene *scene, gesso_scene_mark mark);
/* A draw list that holds only this producer. */
gesso_draw_list *gesso_list_of(gesso_context *context, gesso_producer producer, gesso_error *error);

#endif
