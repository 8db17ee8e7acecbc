/* Reading glTF 2.0, as text or as GLB.
 *
 * The first fault is written to the draft's error and sets `has_failed`. After that every function
 * here is harmless and gives a default, so callers check once, before they use what they got. */
#ifndef GESSO_FORMATS_MESH_GLTF_GLTF_H
#define GESSO_FORMATS_MESH_GLTF_GLTF_H

#include "formats/mesh/draft.h"
#include "geometry/rig.h"

#include <jansson.h>

typedef struct gesso_gltf gesso_gltf;

/* An object of the file, and where it is, such as "meshes[2].primitives[0]". */
typedef struct gesso_gltf_item {
    gesso_gltf *file;
    json_t *json; /* NULL if it is absent; its members are then absent too */
    char path[112];
} gesso_gltf_item;

typedef struct gesso_gltf_span {
    const uint8_t *data; /* NULL until it is read */
    size_t size;
} gesso_gltf_span;

/* As the specification numbers them. */
typedef enum gesso_gltf_component {
    GESSO_GLTF_BYTE = 5120,
    GESSO_GLTF_UNSIGNED_BYTE,
    GESSO_GLTF_SHORT,
    GESSO_GLTF_UNSIGNED_SHORT,
    GESSO_GLTF_UNSIGNED_INT = 5125,
    GESSO_GLTF_FLOAT
} gesso_gltf_component;

/* All of its elements lie within memory that the reader holds. */
typedef struct gesso_gltf_accessor {
    size_t index;
    const uint8_t *data; /* NULL if it is absent, or after a fault */
    size_t count, stride, width;
    gesso_gltf_component component;
    bool is_normalized;
    const float *kept; /* all of it, once the rig needs that */
    bool has_rising_times;
} gesso_gltf_accessor;

/* Which elements to take, and in what order. With no `items`, the first `count`. */
typedef struct gesso_gltf_picks {
    const uint32_t *items;
    size_t count;
} gesso_gltf_picks;

typedef struct gesso_gltf_image {
    gesso_gltf_span bytes; /* if it is embedded */
    size_t original;       /* the first image with the same bytes */
} gesso_gltf_image;

/* One of the draft's materials, and the texture coordinates that its meshes must have. */
typedef struct gesso_gltf_material {
    bool is_read, has_textures;
    size_t index;
    size_t sets[2];              /* the second is GESSO_NONE if one is enough */
    gesso_texture_mapping baked; /* what all its textures share is applied to the vertices */
} gesso_gltf_material;

typedef struct gesso_gltf_primitive {
    bool is_read, is_drawn;
    size_t material;
    size_t mesh;           /* in the draft, if every node can share one */
    gesso_bind_pose *bind; /* or else */
    size_t decoded;        /* its first mesh in what Draco gave */
} gesso_gltf_primitive;

struct gesso_gltf {
    gesso_draft *draft;
    gesso_rig *rig;
    bool has_failed;
    double bytes_left;          /* that it may still allocate */
    GESSO_ARRAY(void *) blocks; /* freed when it ends */
    gesso_gltf_item root;
    gesso_gltf_span chunk; /* a GLB's binary one */
    json_t *read_paths;    /* of buffers, as the keys of an object */

    /* By their numbers in the file, and each read on first use. */
    gesso_gltf_span *buffers, *views;
    gesso_gltf_accessor *accessors;
    gesso_gltf_image *images;
    gesso_text_index image_contents;
    gesso_gltf_material *materials; /* and then the default one */
    size_t *first_primitives;       /* of each mesh, and then their number */
    gesso_gltf_primitive *primitives;
    size_t *first_joints; /* of each skin among the rig's, and then their number */
    gesso_model decoded;
};

/* gltf.c */
/* Both give zeroed memory, or NULL. The rig owns that of the second. */
void *gesso_gltf_allocate(gesso_gltf *file, size_t count, size_t item_size);
void *gesso_gltf_keep(gesso_gltf *file, size_t count, size_t item_size);
/* Uninitialised memory for the caller to free. */
void *gesso_gltf_allocate_own(gesso_gltf *file, size_t count, size_t item_size);
/* Counts memory that is allocated in another way against the limit. */
bool gesso_gltf_charge(gesso_gltf *file, size_t count, size_t item_size);
/* Raises that limit for a file that it has read. */
void gesso_gltf_count_input(gesso_gltf *file, size_t size_bytes);
/* Hands the reader a block to free. */
bool gesso_gltf_adopt(gesso_gltf *file, void *block);
/* Passes on `ok`, the result of a call whose error does not name the file. */
bool gesso_gltf_check(gesso_gltf *file, bool ok);
bool gesso_gltf_requires(gesso_gltf *file, const char *extension);

/* json.c */
bool gesso_gltf_fail(const gesso_gltf_item *item, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void gesso_gltf_warn(const gesso_gltf_item *item, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool gesso_gltf_has(const gesso_gltf_item *item, const char *key);
bool gesso_gltf_require(const gesso_gltf_item *item, const char *key);
gesso_gltf_item gesso_gltf_member(const gesso_gltf_item *item, const char *key);
gesso_gltf_item gesso_gltf_extension(const gesso_gltf_item *item, const char *name);
size_t gesso_gltf_length(const gesso_gltf_item *item, const char *key);
gesso_gltf_item gesso_gltf_element(const gesso_gltf_item *item, const char *key, size_t index);
size_t gesso_gltf_size(const gesso_gltf_item *item, const char *key, size_t fallback);
size_t gesso_gltf_required_size(const gesso_gltf_item *item, const char *key);
/* An index into the root's array called `list`, or GESSO_NONE. */
size_t gesso_gltf_index(const gesso_gltf_item *item, const char *key, const char *list);
size_t gesso_gltf_required_index(const gesso_gltf_item *item, const char *key, const char *list);
/* The same for one of an array of indices. */
size_t gesso_gltf_index_at(const gesso_gltf_item *item, const char *key, size_t at,
                           const char *list);
/* Numbers all fit a float. */
double gesso_gltf_number(const gesso_gltf_item *item, const char *key, double fallback);
/* Leaves `values` as they are, and returns false, if it is absent. */
bool gesso_gltf_numbers(const gesso_gltf_item *item, const char *key, double *values, size_t count);
bool gesso_gltf_flag(const gesso_gltf_item *item, const char *key);
const char *gesso_gltf_text(const gesso_gltf_item *item, const char *key, const char *fallback);
/* The place of a text among `words`, which end in NULL. With none given, 0. */
size_t gesso_gltf_choice(const gesso_gltf_item *item, const char *key, const char *const *words);
/* A copy that the rig owns; empty if there is none. */
const char *gesso_gltf_keep_name(const gesso_gltf_item *item);

/* buffers.c. These give NULL data after a fault. */
gesso_gltf_span gesso_gltf_view(gesso_gltf *file, size_t index);
bool gesso_gltf_is_data_uri(const char *uri);
gesso_gltf_span gesso_gltf_decode_uri(const gesso_gltf_item *item, const char *uri);

/* meshopt.c */
gesso_gltf_span gesso_gltf_decode_meshopt(const gesso_gltf_item *extension, gesso_gltf_span packed);

/* accessors.c */
/* What an accessor says of itself, with no data. */
gesso_gltf_accessor gesso_gltf_describe(gesso_gltf *file, size_t index);
/* The accessor that a member names, if it has one. Its elements must have from `fewest` to `most`
 * components. */
gesso_gltf_accessor gesso_gltf_access(const gesso_gltf_item *item, const char *key, size_t fewest,
                                      size_t most);
/* For the caller to free. The picks must be below the accessor's count. */
float *gesso_gltf_floats(gesso_gltf *file, const gesso_gltf_accessor *from, gesso_gltf_picks picks);
uint32_t *gesso_gltf_integers(gesso_gltf *file, const gesso_gltf_accessor *from);
/* The same floats, which must be finite, for the rig. */
const float *gesso_gltf_keep_floats(gesso_gltf *file, const gesso_gltf_accessor *from,
                                    gesso_gltf_picks picks);

/* draco.c */
/* Decodes every primitive that has no other form. */
void gesso_gltf_decode_draco(gesso_gltf *file);
/* An attribute of a primitive, or with no name its indices, wherever that is stored. */
gesso_gltf_accessor gesso_gltf_attribute(const gesso_gltf_item *primitive,
                                         const gesso_gltf_primitive *state, const char *name,
                                         size_t fewest, size_t most);

/* materials.c. GESSO_NONE is the default material. */
const gesso_gltf_material *gesso_gltf_read_material(gesso_gltf *file, size_t index);

/* textures.c */
/* Reads the reference to a texture at `key`, if it has an image that can be read, and gives the
 * number of its set of coordinates. `wanted` has all but the image's path and bytes. */
void gesso_gltf_read_texture(const gesso_gltf_item *item, const char *key, gesso_model_image wanted,
                             gesso_model_texture *texture, size_t *set);

/* primitives.c */
const gesso_gltf_primitive *gesso_gltf_read_primitive(gesso_gltf *file, size_t mesh, size_t index);

/* nodes.c: the tree, its rest pose, and the skins. */
void gesso_gltf_read_nodes(gesso_gltf *file);
/* For a node that is animated, which a matrix cannot be. */
void gesso_gltf_decompose(gesso_gltf *file, size_t index);

/* animations.c */
void gesso_gltf_read_animations(gesso_gltf *file);

/* scene.c: the meshes, cameras and lights of the nodes that are shown. */
void gesso_gltf_read_scene(gesso_gltf *file);
/* Appends a mesh to the draft and to the rig. It takes the arrays, unless it fails. */
void gesso_gltf_add_mesh(gesso_gltf *file, gesso_mesh_data *arrays, gesso_rig_mesh shape);

static inline gesso_gltf_item gesso_gltf_at(gesso_gltf *file, const char *list, size_t index) {
    return gesso_gltf_element(&file->root, list, index);
}

static inline size_t gesso_gltf_count(gesso_gltf *file, const char *list) {
    return gesso_gltf_length(&file->root, list);
}

#endif
