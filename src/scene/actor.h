/* The inside of an actor, and of what the actors of one model share. */
#ifndef GESSO_SCENE_ACTOR_H
#define GESSO_SCENE_ACTOR_H

#include "geometry/rig.h"
#include "scene/scene.h"

#include <gesso/actor.h>

/* What one object draws: a run of the model's instances with the same node, mesh and material. */
typedef struct gesso_part {
    size_t first, count;
    size_t node, mesh;
    gesso_material material;
    gesso_translucency translucency;
    gesso_look *asked_look;
    bool is_colored; /* for points: by the file or the style, and not by default */
    float radius;    /* of points and lines */
} gesso_part;

typedef struct gesso_asset {
    size_t holders;
    gesso_rig *rig; /* may be NULL */
    gesso_look *look;
    bool drops_colors; /* of vertices */
    double origin[3], min[3], max[3];
    gesso_affine start; /* where the style put the model */

    float (*transforms)[16]; /* of the model's instances, at rest */
    size_t mesh_count;
    gesso_mesh **meshes; /* at rest; NULL for points and lines */
    GESSO_ARRAY(gesso_texture *) textures;
    GESSO_ARRAY(gesso_part) parts;
    size_t longest_run;
} gesso_asset;

/* One actor's form of a part. */
typedef struct gesso_shown_part {
    gesso_object *object; /* NULL once the caller has destroyed it */
    /* If it deforms, its own vertices: a mesh from the first pose on, or points or lines. */
    gesso_mesh *mesh;
    gesso_mesh_data loose;
    bool is_too_far;
} gesso_shown_part;

struct gesso_actor {
    gesso_owner owner; /* first, so that it has the actor's address */
    gesso_scene *scene;
    gesso_asset *asset;
    gesso_shown_part *parts;
    gesso_posture posture;
    bool is_posed, is_hidden;
    float tint[4];

    /* Its places: from the file's coordinates to the scene's. */
    GESSO_ARRAY(gesso_affine) places;
    GESSO_ARRAY(uint32_t) place_colors; /* one each, or none */
    /* Room for the copies of any one part. */
    GESSO_ARRAY(float) copy_cells;
    GESSO_ARRAY(uint32_t) copy_colors;
};

/* asset.c */
/* With one holder. */
gesso_asset *gesso_asset_create(gesso_scene *scene, const gesso_model *model,
                                const gesso_model_style *style, gesso_error *error);
void gesso_asset_let_go(gesso_asset *asset);

/* What deforms a part, or NULL. */
static inline const gesso_bind_pose *gesso_part_bind_pose(const gesso_asset *asset,
                                                          const gesso_part *part) {
    return asset->rig ? asset->rig->meshes.items[part->mesh].bind : NULL;
}

/* asset_textures.c */
/* Loads the textures of the slots from `first_slot` on, for the materials that instances use, and
 * gives GESSO_MODEL_SLOT_COUNT of them for each material. The caller frees that array. */
gesso_texture **gesso_asset_load_textures(gesso_asset *asset, gesso_context *context,
                                          const gesso_model *model, size_t first_slot,
                                          const gesso_warnings *warnings, gesso_error *error);

/* loose_parts.c: a model's points as spheres, and its lines as sticks. */
/* `size` is that of the whole model, in the mesh's units. */
bool gesso_choose_loose_radius(const gesso_mesh_data *data, float size, float *radius,
                               gesso_error *error);
gesso_object *gesso_add_loose_part(gesso_scene *scene, const gesso_asset *asset,
                                   const gesso_part *part, const gesso_mesh_data *data,
                                   gesso_error *error);
/* A further object with the same spheres or sticks. */
gesso_object *gesso_copy_loose_part(const gesso_object *source, gesso_look *look,
                                    gesso_error *error);

/* actor.c */
/* Gives a new object the actor as its owner, and the part's look, tint and visibility. */
bool gesso_actor_adopt(gesso_actor *actor, size_t part, gesso_object *object, gesso_error *error);
/* Gives every object its copies, for the present pose and places. */
bool gesso_actor_place_parts(gesso_actor *actor, gesso_error *error);

#endif
