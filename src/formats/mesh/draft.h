/* A model while a reader fills it in. Every function that fails has named the file in `error`. */
#ifndef GESSO_FORMATS_MESH_DRAFT_H
#define GESSO_FORMATS_MESH_DRAFT_H

#include "base/text_index.h"
#include "geometry/vector.h"
#include "os/input.h"

#include <gesso/model.h>

#define GESSO_MESH_FILE_LIMIT_BYTES ((size_t)GESSO_MIN(UINT64_C(8) << 30, SIZE_MAX / 2))

enum {
    GESSO_MOST_INSTANCES = 10000000
};

/* An instance before the model's origin is known. */
typedef struct gesso_placement {
    size_t mesh, material;
    double transform[16];
} gesso_placement;

/* Until gesso_draft_finish(), an image's path is the name that the file gives it. */
typedef struct gesso_draft {
    const gesso_model_desc *desc;
    const char *suffix; /* of the format */
    gesso_error *error;
    gesso_model model;
    gesso_placement *placements;
    size_t placement_count;
    size_t mesh_capacity, material_capacity, image_capacity, placement_capacity;
    gesso_text_index image_numbers;
    bool has_warned_of_outside;
} gesso_draft;

/* A reader takes the whole file, which it may change. */
typedef bool gesso_mesh_reader(gesso_draft *draft, gesso_bytes file);
gesso_mesh_reader gesso_read_obj, gesso_read_ply, gesso_read_stl, gesso_read_off, gesso_read_gltf,
    gesso_read_with_assimp;

/* What gesso_read_with_assimp() does before it checks and prepares the meshes. From a GLB it takes
 * only sets of colours: for each primitive, this many meshes hold one each as their tangents, and
 * the first has the triangles too. */
gesso_mesh_reader gesso_import_with_assimp;
enum {
    GESSO_DECODED_SETS = 8
};

/* Frees all but the draft's model. */
void gesso_draft_release(gesso_draft *draft);
/* Frees what a model points to. */
void gesso_model_release(gesso_model *model);

#define gesso_draft_fail(draft, ...)                                                               \
    gesso_fail_at((draft)->error, (draft)->desc->path, 0, __VA_ARGS__)

/* Passes on `ok`, the result of a call that does not name the file when it fails. */
bool gesso_draft_blame(const gesso_draft *draft, bool ok);

/* Each appends an item that is empty or, for a material, colourless and two-sided. */
gesso_mesh_data *gesso_draft_add_mesh(gesso_draft *draft);
gesso_model_material *gesso_draft_add_material(gesso_draft *draft);
gesso_placement *gesso_draft_add_placement(gesso_draft *draft);

/* Points `texture` at the image with the path, use, mask and factors of `wanted`, which is added if
 * it is new. The path is copied. */
bool gesso_draft_use_image(gesso_draft *draft, gesso_model_image wanted,
                           gesso_model_texture *texture);

/* Checks a mesh, drops repeated and unused vertices, and completes its normals. */
bool gesso_draft_prepare_mesh(gesso_draft *draft, gesso_mesh_data *mesh, bool is_welded);

/* Finds the images, the bounds and the origin, and makes the instances. */
bool gesso_draft_finish(gesso_draft *draft);

/* Part of that: drops the images that are unused or not found, and settles what their masks ask. */
bool gesso_draft_settle_images(gesso_draft *draft);

typedef struct gesso_bounds {
    double min[3], max[3];
} gesso_bounds;

static const gesso_bounds GESSO_NO_BOUNDS = {{INFINITY, INFINITY, INFINITY},
                                             {-INFINITY, -INFINITY, -INFINITY}};

gesso_bounds gesso_grow_bounds(gesso_bounds bounds, const gesso_mesh_data *mesh,
                               const double transform[16]);

/* The centre of a box that floats would blur where it lies, else zero. Returns which. */
bool gesso_choose_origin(const double min[3], const double max[3], double origin[3]);

/* For formats older than glTF, where a texture replaces a black colour and any opacity below 1
 * means blending. */
void gesso_settle_classic_material(gesso_model_material *material);

/* Clamps to [0, 1], with NaN as 0. */
static inline float gesso_unit_clamp(double value) {
    return value > 0 ? (float)(value < 1 ? value : 1) : 0;
}

static inline float gesso_unit_to_srgb(double linear) {
    double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return linear >= 1 ? 1 : gesso_unit_clamp(encoded);
}

static inline uint8_t gesso_unit_to_byte(double value) {
    return (uint8_t)(gesso_unit_clamp(value) * UINT8_MAX + 0.5F);
}

/* The GGX roughness whose highlight is about as wide as that of a Phong exponent. */
static inline float gesso_roughness_from_exponent(double exponent) {
    return gesso_unit_clamp(pow(2 / (fmax(exponent, 0) + 2), 0.25));
}

#endif
