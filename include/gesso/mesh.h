/* Triangle meshes in a scene: from your own arrays, from built-in shapes and from files. */
#ifndef GESSO_MESH_H
#define GESSO_MESH_H

#include <gesso/scene.h>
#include <gesso/shapes.h>

typedef struct gesso_mesh gesso_mesh;   /* owned by its scene */
typedef struct gesso_actor gesso_actor; /* likewise */

/* One value for each vertex. Interleaved arrays point into one block, and give its stride. */
typedef struct gesso_vertex_array {
    const void *data;
    size_t stride; /* in bytes; default: no gaps */
} gesso_vertex_array;

/* The arrays are copied. Only the positions are needed. */
typedef struct gesso_mesh_desc {
    size_t vertex_count;
    gesso_vertex_array positions; /* 3 floats */
    gesso_vertex_array normals;   /* 3 floats; default: made, with hard edges kept */
    gesso_vertex_array texcoords; /* 2 floats; v is 0 at the top of an image */
    gesso_vertex_array tangents;  /* 4 floats, as in glTF */
    gesso_vertex_array colors;    /* 4 bytes, sRGB */
    /* With normals only: what a hit reports, and the groups that outlines part. A triangle has
     * those of its last vertex. */
    const uint32_t *hit_indices;
    const uint8_t *groups;
    const void *indices; /* three a triangle; default: the vertices in order */
    size_t index_count;
    int index_size;                      /* 2 or 4 bytes; default 4 */
    gesso_vertex_array second_texcoords; /* for the textures whose mapping asks for them */
} gesso_mesh_desc;

GESSO_API gesso_mesh_desc gesso_mesh_data_describe(const gesso_mesh_data *data);

GESSO_API gesso_mesh *gesso_mesh_create(gesso_scene *scene, const gesso_mesh_desc *desc,
                                        gesso_error *error);
GESSO_API gesso_mesh *gesso_mesh_create_shape(gesso_scene *scene, const gesso_shape_desc *desc,
                                              gesso_error *error);

/* Replaces all of the mesh, as often as every frame. After bad input it is as it was. */
GESSO_API bool gesso_mesh_update(gesso_mesh *mesh, const gesso_mesh_desc *desc, gesso_error *error);

/* Also destroys the objects that show it. The scene destroys the meshes that are left. */
GESSO_API void gesso_mesh_destroy(gesso_mesh *mesh);

/* The base colour is the texture times the vertex colour times `color`. A member that is zero takes
 * its default, unless `is_exact` is set. */
typedef struct gesso_material {
    float color[4]; /* sRGB; alpha 0 means 1; default: white, or clay where nothing else colours */
    float emissive[3]; /* sRGB */
    float metallic;
    float roughness;                        /* default 0.5 */
    float normal_scale, occlusion_strength; /* default 1 */
    gesso_model_alpha alpha_mode; /* default: opaque, or blended if color's alpha is below 1 */
    float alpha_cutoff;           /* default 0.5 */
    bool one_sided;               /* hides back faces */
    /* By gesso_model_slot; the first is the base colour. They must outlive the object. */
    gesso_texture *textures[GESSO_MODEL_SLOT_COUNT];
    gesso_texture_mapping mappings[GESSO_MODEL_SLOT_COUNT];
    /* Colours are interpolated and multiplied in linear light, as in glTF, and not as stored. */
    bool in_linear_light;
    bool is_exact; /* zero is a value: black, clear, mirror-smooth */
} gesso_material;

/* White, with every default filled in and `is_exact` set: any member can then be set to zero. */
GESSO_API gesso_material gesso_material_defaults(void);

/* Likewise exact, as the object is drawn. Spheres and sticks give the defaults. */
GESSO_API gesso_material gesso_object_material(const gesso_object *object);
/* For an object that shows a mesh. After bad input it is as it was. */
GESSO_API bool gesso_object_set_material(gesso_object *object, const gesso_material *material,
                                         gesso_error *error);

/* Objects that differ only in place and colour are drawn in one instanced call. */
typedef struct gesso_mesh_object_desc {
    gesso_mesh *mesh;
    gesso_material material;
    gesso_copies copies;
    gesso_look *look; /* default: the scene's */
} gesso_mesh_object_desc;

GESSO_API gesso_object *gesso_scene_add_mesh(gesso_scene *scene, const gesso_mesh_object_desc *desc,
                                             gesso_error *error);

typedef struct gesso_model_style {
    const float *transform; /* 16 floats, applied before the model's origin is added */
    const char *color;      /* one colour for all of it */
    gesso_texture *texture; /* the base colour of every mesh that has texture coordinates */
    gesso_look *look;
    gesso_warnings warnings;
    const gesso_translucency *translucency; /* of every part */
} gesso_model_style;

/* Adds a model's meshes with their materials, its points as spheres and its lines as sticks, and
 * gives the handle that actor.h moves and poses. A texture that cannot be read is a warning.
 * `style` may be NULL. The model may be destroyed afterwards. A failure adds nothing. */
GESSO_API gesso_actor *gesso_scene_add_model(gesso_scene *scene, const gesso_model *model,
                                             const gesso_model_style *style, gesso_error *error);

#endif
