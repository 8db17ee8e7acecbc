/* Mesh files as plain arrays. Nothing here needs GL. Calls on different objects may run on
 * different threads, with the one exception given at `in_process`. */
#ifndef GESSO_MODEL_H
#define GESSO_MODEL_H

#include <gesso/image.h>

/* Triangles wind anticlockwise seen from the front. A mesh has triangles or lines; with neither,
 * its vertices are a point cloud. */
typedef struct gesso_mesh_data {
    size_t vertex_count;
    size_t triangle_count;
    uint32_t (*triangles)[3];
    float (*positions)[3];
    /* Each of these may be NULL. */
    float (*normals)[3];
    float (*texcoords)[2]; /* v is 0 at the top row of the image */
    float (*tangents)[4];  /* as in glTF: the bitangent is cross(normal, xyz) * w */
    uint8_t (*colors)[4];  /* sRGB, straight alpha */
    float (*second_texcoords)[2];
    size_t line_count;
    uint32_t (*lines)[2];
} gesso_mesh_data;

/* Copies `source`, which it only reads, to `result` with new unit normals. They are smooth across
 * edges that bend by less than `crease_degrees` (0 means 40), also where vertices are repeated, as
 * at a texture seam. Vertices on sharper edges are split: the copies follow the source's vertices,
 * and triangles keep their order. Fails on an index out of range or a position that is not finite.
 * Release `result` with gesso_mesh_data_release(); after a failure it is empty. */
GESSO_API bool gesso_mesh_data_make_normals(const gesso_mesh_data *source, float crease_degrees,
                                            gesso_mesh_data *result, gesso_error *error);

/* Frees the arrays of a mesh that the library filled in, and empties it. */
GESSO_API void gesso_mesh_data_release(gesso_mesh_data *mesh);

typedef enum gesso_model_image_use {
    GESSO_MODEL_IMAGE_COLOR,     /* converted to sRGB by its colour profile */
    GESSO_MODEL_IMAGE_AS_STORED, /* data such as normals, and every image of a glTF file */
    GESSO_MODEL_IMAGE_MASK,      /* opacity: its alpha or, where it is opaque, its brightness */
    GESSO_MODEL_IMAGE_OPAQUE,    /* as stored, but with no alpha of its own */
    /* A mask whose opacity is 1 less the first factor times its red. */
    GESSO_MODEL_IMAGE_TRANSMISSION,
    /* A specular-glossiness map as a base colour, and as a metallic-roughness map. Its `mask` is
     * the diffuse map. The factors are the diffuse and specular colours, linear, and the
     * glossiness. */
    GESSO_MODEL_IMAGE_SPECULAR_COLOR,
    GESSO_MODEL_IMAGE_SPECULAR_METAL
} gesso_model_image_use;

/* An image file, not decoded: at `path` where `bytes` is NULL, else embedded in the model, and
 * then `path` is only a name for messages. 64 zero bytes follow the `size` of `bytes`.
 * A file that has several uses or masks is listed once for each. */
typedef struct gesso_model_image {
    char *path;
    uint8_t *bytes;
    size_t size;
    gesso_model_image_use use;
    bool has_mask;
    size_t mask; /* index of the image that multiplies this one's alpha */
    float factors[7];
} gesso_model_image;

/* Where a texture lies on a mesh. Coordinates are scaled, turned and then shifted, as in glTF's
 * KHR_texture_transform. */
typedef struct gesso_texture_mapping {
    float scale[2]; /* how often it repeats; default: once */
    float offset[2];
    float rotation_degrees;
    bool uses_second_set; /* of the mesh's texture coordinates, if it has one */
} gesso_texture_mapping;

typedef struct gesso_model_texture {
    bool present;
    size_t image;            /* index into the model's images */
    gesso_sampling sampling; /* repeated and trilinear, unless the file says otherwise */
    gesso_texture_mapping mapping;
} gesso_model_texture;

/* Channels are used as in glTF, and multiply the material's factors. */
typedef enum gesso_model_slot {
    GESSO_MODEL_SLOT_BASE_COLOR,
    GESSO_MODEL_SLOT_METALLIC_ROUGHNESS,
    GESSO_MODEL_SLOT_NORMAL,
    GESSO_MODEL_SLOT_OCCLUSION,
    GESSO_MODEL_SLOT_EMISSIVE,
    GESSO_MODEL_SLOT_COUNT
} gesso_model_slot;

typedef enum gesso_model_shading {
    GESSO_MODEL_SHADING_ANY,
    GESSO_MODEL_SHADING_PBR,
    GESSO_MODEL_SHADING_UNLIT
} gesso_model_shading;

typedef enum gesso_model_alpha {
    GESSO_MODEL_ALPHA_OPAQUE,
    GESSO_MODEL_ALPHA_MASK,
    GESSO_MODEL_ALPHA_BLEND
} gesso_model_alpha;

typedef struct gesso_model_material {
    /* False where the file gives no colour, base colour texture or vertex colours. The base colour
     * is then white, and the caller may prefer another. */
    bool has_color;
    float base_color[4]; /* sRGB, straight alpha */
    float emissive[3];   /* sRGB; it may be above 1 */
    float metallic, roughness;
    float normal_scale, occlusion_strength;
    gesso_model_shading shading; /* what the file asks for */
    gesso_model_alpha alpha_mode;
    float alpha_cutoff;
    bool two_sided; /* always, in formats that make no promise about winding */
    /* None is present on a mesh that has no texture coordinates. */
    gesso_model_texture textures[GESSO_MODEL_SLOT_COUNT];
    bool in_linear_light; /* colours are interpolated and multiplied so, as in glTF */
    float transmission;   /* of glass, from 0 to 1. The alpha already allows for it */
} gesso_model_material;

typedef struct gesso_model_instance {
    size_t mesh, material;
    /* Column-major. With a negative determinant, front faces wind clockwise. */
    float transform[16];
} gesso_model_instance;

typedef struct gesso_rig gesso_rig;

/* A vertex lies at origin + transform * position in the file's coordinates. The origin is zero
 * unless the model is so far from zero, for its size, that floats would blur it.
 * There is at least one instance, and every mesh has vertices, all finite and all used.
 * Skinned and morphed meshes stand in their rest pose. */
typedef struct gesso_model {
    double origin[3];
    double min[3], max[3]; /* of all instances, in the file's coordinates */
    size_t triangle_count; /* of all instances */
    size_t mesh_count, material_count, image_count, instance_count;
    gesso_mesh_data *meshes;
    gesso_model_material *materials;
    gesso_model_image *images;
    gesso_model_instance *instances;

    /* Only glTF has the rest. A name is empty where the file gives none. */
    size_t node_count, animation_count, camera_count, light_count;
    const char *const *node_names, *const *animation_names, *const *camera_names;
    const double *animation_seconds;
    gesso_rig *rig; /* what poses it; NULL in a model of your own */
} gesso_model;

/* Nodes, animations and cameras go by name, or by a number from 0 such as "2". */

/* A moment of an animation. Before its start and after its end it stands still, unless it loops. */
typedef struct gesso_playhead {
    const char *animation; /* default: the rest pose */
    double seconds;
    bool loops;
} gesso_playhead;

/* What a program does to one node, on top of the animations. */
typedef struct gesso_node_change {
    const char *node;
    const float *transform; /* 16 floats, in the node's own coordinates; its children follow */
    const float *weights;   /* for the morph targets of its mesh */
    size_t weight_count;
} gesso_node_change;

/* Zeros are the rest pose. */
typedef struct gesso_pose {
    gesso_playhead first, second;
    float blend; /* from 0 for the first to 1 for the second */
    const gesso_node_change *changes;
    size_t change_count;
} gesso_pose;

typedef struct gesso_model_desc {
    const char *path;
    const char *format; /* NULL: from the path's suffix */
    gesso_warnings warnings;
    /* Triangles that come without normals get them, as by gesso_mesh_data_make_normals(). In glTF
     * they are flat, unless an angle is given here and the mesh is rigid. */
    float crease_degrees;
    bool skip_normals; /* for callers that only want counts and bounds */
    /* Assimp reads FBX, Collada, 3DS, 3MF and glTF's Draco streams. It can crash or hang on a
     * damaged file, so it runs in a forked child, under these limits. The second also holds for the
     * glTF reader. Zero picks one from the size of the file. */
    double time_limit_seconds;
    size_t memory_limit_bytes;
    /* Runs Assimp unguarded in the caller's process instead, on one thread at a time. */
    bool in_process;
    /* A model may take files only from below its own folder and these, with links resolved. One
     * from standard input has no folder of its own. */
    const char *const *allowed_folders;
    size_t allowed_folder_count;
} gesso_model_desc;

/* The name of the mesh format called `format` or, where that is NULL, of the one that `path` ends
 * in. NULL if there is none. The string is static. */
GESSO_API const char *gesso_model_format(const char *path, const char *format);

/* The model owns all that it points to. A missing material library or texture is a warning. */
GESSO_API gesso_model *gesso_model_load(const gesso_model_desc *desc, gesso_error *error);
GESSO_API void gesso_model_destroy(gesso_model *model);

/* The box round a model in a pose, in the file's coordinates. */
GESSO_API bool gesso_model_bounds(const gesso_model *model, const gesso_pose *pose, double min[3],
                                  double max[3], gesso_error *error);

/* Decodes one of the model's images as its `use` asks, with its mask. A mask by itself is white,
 * with the opacity as alpha. Release the result with gesso_image_destroy(). */
GESSO_API gesso_image *gesso_model_load_image(const gesso_model *model, size_t index,
                                              gesso_error *error);

#endif
