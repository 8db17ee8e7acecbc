/* Objects as a rasteriser sees them, and their copies in one view. */
#ifndef GESSO_RENDER_DRAWABLES_H
#define GESSO_RENDER_DRAWABLES_H

#include "scene/scene.h"

/* Where the look's number and the bit for a material lie in the second word of a surface texel.
 * shaders/common/gbuffer.glsl has the layout. */
enum {
    GESSO_LOOK_SHIFT = 25,
    GESSO_HAS_MATERIAL = GESSO_MOST_LOOKS + 1 /* before that shift */
};

/* An object, or the caps of a cut mesh, with all that is the same for its copies. */
typedef struct gesso_drawable {
    gesso_geometry_kind kind;
    const gesso_sphere_set *bounds; /* the spheres themselves, or spheres round its other parts */
    uint32_t look;                  /* its number, with GESSO_HAS_MATERIAL for a mesh */
    uint32_t color_mask;            /* what is kept of a part's own group and colour */
    bool is_cut;
    gesso_object *object;
    uint32_t first_id, ids_in_copy;

    bool is_translucent;
    float opacity, rim;
    uint32_t shell; /* from 1; with 0 all of its surfaces show */

    gesso_mesh *mesh; /* the rest is for meshes */
    const gesso_material *material;
    float tint[4]; /* multiplies its colours; alpha is 1 unless it is masked or blended */
    float metallic, roughness;
    float alpha_cutoff; /* 0 for no mask */
    bool is_one_sided, is_blended;
    bool glows, lights_vertices; /* only if its look would show that */
    bool has_textures;
    gesso_texture *textures[GESSO_MODEL_SLOT_COUNT];    /* those of the material that it uses */
    const gesso_texels *texels[GESSO_MODEL_SLOT_COUNT]; /* the same, for the CPU */
} gesso_drawable;

/* One copy of a drawable. */
typedef struct gesso_instance {
    float rows[3][4]; /* give x, y and depth, from a point measured from the centre of the bounds */
    gesso_scales scales;
    uint32_t first_id;  /* a part's id is this plus its index */
    uint32_t color_add; /* this copy's group, and its colour if it has one */
    const gesso_drawable *drawable;
} gesso_instance;

/* A face that glows is drawn this much nearer, so that it shows on one that it lies on. */
static const float GESSO_GLOW_DEPTH_SCALE = 0.99999F;

static inline void gesso_mesh_middle(const gesso_mesh *mesh, float middle[3]) {
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = (mesh->arrays.low[axis] + mesh->arrays.high[axis]) / 2;
    }
}

#endif
