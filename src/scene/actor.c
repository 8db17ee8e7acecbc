/* An actor's life, its places and its colours. */
#include "scene/actor.h"

#include "geometry/mesh_data.h"
#include "geometry/vector.h"

#include <gesso/color.h>
#include <stdlib.h>
#include <string.h>

static const float WHITE[4] = {1, 1, 1, 1};

static void destroy_object(gesso_shown_part *part) {
    if (part->object) {
        part->object->owner = NULL;
        gesso_object_destroy(part->object);
        part->object = NULL;
    }
}

static void drop_object(gesso_owner *owner, gesso_object *object) {
    gesso_shown_part *part = ((gesso_actor *)owner)->parts;
    while (part->object != object) {
        part++;
    }
    destroy_object(part);
}

static void destroy_owner(gesso_owner *owner) {
    gesso_actor_destroy((gesso_actor *)owner);
}

gesso_actor *gesso_object_actor(const gesso_object *object) {
    return object && object->owner && object->owner->drop == drop_object
               ? (gesso_actor *)object->owner
               : NULL;
}

void gesso_actor_destroy(gesso_actor *actor) {
    if (!actor) {
        return;
    }
    for (size_t i = 0; actor->parts && i < actor->asset->parts.count; i++) {
        destroy_object(&actor->parts[i]);
        gesso_mesh_destroy(actor->parts[i].mesh);
        gesso_mesh_data_release(&actor->parts[i].loose);
    }
    gesso_scene_remove_owner(actor->scene, &actor->owner);
    gesso_asset_let_go(actor->asset);
    gesso_posture_release(&actor->posture);
    free(actor->parts);
    free(actor->places.items);
    free(actor->place_colors.items);
    free(actor->copy_cells.items);
    free(actor->copy_colors.items);
    free(actor);
}

/* The colours of the model, with the tint; all else of the material stays. */
static bool tint_part(const gesso_actor *actor, size_t index, gesso_error *error) {
    const gesso_part *part = &actor->asset->parts.items[index];
    gesso_object *object = actor->parts[index].object;
    gesso_translucency translucency = part->translucency;
    translucency.opacity *= actor->tint[3];
    translucency.rim *= actor->tint[3];
    gesso_material material = gesso_object_material(object);
    for (size_t channel = 0; channel < 3; channel++) {
        material.color[channel] = part->material.color[channel] * actor->tint[channel];
    }
    return gesso_object_set_translucency(object, &translucency, error) &&
           (!object->mesh || gesso_object_set_material(object, &material, error));
}

bool gesso_actor_adopt(gesso_actor *actor, size_t part, gesso_object *object, gesso_error *error) {
    if (!object) {
        return false;
    }
    destroy_object(&actor->parts[part]);
    actor->parts[part].object = object;
    object->owner = &actor->owner;
    object->asked_look = actor->asset->parts.items[part].asked_look;
    gesso_object_set_visible(object, !actor->is_hidden);
    return tint_part(actor, part, error);
}

/* From a mesh's coordinates to the file's, less the model's origin. */
static gesso_affine instance_transform(const gesso_actor *actor, size_t instance, size_t mesh) {
    const gesso_asset *asset = actor->asset;
    if (!actor->is_posed) {
        return gesso_affine_load(asset->transforms[instance]);
    }
    gesso_affine transform =
        gesso_rig_instance_transform(asset->rig, &actor->posture, instance, mesh);
    for (size_t axis = 0; axis < 3; axis++) {
        transform.cells[12 + axis] -= asset->origin[axis];
    }
    return transform;
}

static gesso_vector placed_origin(const gesso_actor *actor, size_t place) {
    const double *origin = actor->asset->origin;
    return gesso_vector_transform(actor->places.items[place].cells,
                                  (gesso_vector){origin[0], origin[1], origin[2]}, 1);
}

/* Spheres and sticks have no material, so their tint is the colour of their copies. */
static const uint32_t *color_copies(gesso_actor *actor, size_t index) {
    const gesso_part *part = &actor->asset->parts.items[index];
    bool is_tinted = !actor->parts[index].object->mesh && gesso_color_pack(actor->tint) != 0xffffff;
    if (!is_tinted && actor->place_colors.count == 0) {
        return NULL;
    }
    for (size_t place = 0; place < actor->places.count; place++) {
        float color[3] = {part->material.color[0], part->material.color[1],
                          part->material.color[2]};
        if (actor->place_colors.count > 0) {
            gesso_color_unpack(actor->place_colors.items[place], color);
        }
        for (size_t channel = 0; channel < 3; channel++) {
            color[channel] *= actor->tint[channel];
        }
        for (size_t i = 0; i < part->count; i++) {
            actor->copy_colors.items[place * part->count + i] = gesso_color_pack(color);
        }
    }
    return actor->copy_colors.items;
}

/* The first place of the model's origin is kept in doubles, and all else is measured from it. */
static bool place_part(gesso_actor *actor, size_t index, gesso_error *error) {
    const gesso_part *part = &actor->asset->parts.items[index];
    gesso_vector origin = actor->places.count > 0 ? placed_origin(actor, 0) : (gesso_vector){0};
    float *cells = actor->copy_cells.items;
    for (size_t place = 0; place < actor->places.count; place++) {
        gesso_affine outer = actor->places.items[place];
        gesso_vector shift = gesso_vector_subtract(placed_origin(actor, place), origin);
        memcpy(&outer.cells[12], &shift, sizeof shift);
        for (size_t i = 0; i < part->count; i++) {
            gesso_affine inner = instance_transform(actor, part->first + i, part->mesh);
            gesso_affine whole = gesso_affine_multiply(&outer, &inner);
            for (size_t cell = 0; cell < 16; cell++) {
                *cells++ = (float)whole.cells[cell];
            }
        }
    }
    gesso_copies copies = {actor->copy_cells.items,
                           actor->places.count * part->count,
                           color_copies(actor, index),
                           {origin.x, origin.y, origin.z},
                           .is_exact = true};
    return gesso_object_place(actor->parts[index].object, &copies, error);
}

bool gesso_actor_place_parts(gesso_actor *actor, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < actor->asset->parts.count; i++) {
        ok = !actor->parts[i].object || place_part(actor, i, error);
    }
    return ok;
}

static bool make_room(gesso_actor *actor, size_t places, gesso_error *error) {
    size_t longest = actor->asset->longest_run;
    if (places > UINT32_MAX / 16 / GESSO_MAX(longest, 1)) {
        return gesso_fail(error, "%zu places are too many for this model", places);
    }
    return GESSO_RESERVE(actor->places, places, error) &&
           GESSO_RESERVE(actor->place_colors, places, error) &&
           GESSO_RESERVE(actor->copy_cells, 16 * places * longest, error) &&
           GESSO_RESERVE(actor->copy_colors, places * longest, error);
}

bool gesso_actor_place(gesso_actor *actor, const gesso_copies *copies, gesso_error *error) {
    size_t count = gesso_count_copies(copies);
    if (!gesso_check_copies(copies, error) || !make_room(actor, count, error)) {
        return false;
    }
    actor->places.count = count;
    actor->place_colors.count = copies->colors ? count : 0;
    for (size_t i = 0; i < count; i++) {
        gesso_affine *place = &actor->places.items[i];
        *place =
            copies->transforms ? gesso_affine_load(copies->transforms + 16 * i) : GESSO_UNMOVED;
        for (size_t axis = 0; axis < 3; axis++) {
            place->cells[12 + axis] += copies->origin[axis];
        }
        actor->place_colors.items[i] = copies->colors ? copies->colors[i] : 0;
    }
    return gesso_actor_place_parts(actor, error);
}

void gesso_actor_set_visible(gesso_actor *actor, bool is_visible) {
    actor->is_hidden = !is_visible;
    for (size_t i = 0; i < actor->asset->parts.count; i++) {
        if (actor->parts[i].object) {
            gesso_object_set_visible(actor->parts[i].object, is_visible);
        }
    }
}

bool gesso_actor_set_tint(gesso_actor *actor, const float rgba[4], gesso_error *error) {
    rgba = rgba ? rgba : WHITE;
    for (size_t channel = 0; channel < 4; channel++) {
        if (!(rgba[channel] >= 0 && rgba[channel] <= 1)) {
            return gesso_fail(error, "a tint's four numbers go from 0 to 1");
        }
    }
    memmove(actor->tint, rgba, sizeof actor->tint);
    bool ok = true;
    for (size_t i = 0; ok && i < actor->asset->parts.count; i++) {
        ok = !actor->parts[i].object || tint_part(actor, i, error);
    }
    return ok && gesso_actor_place_parts(actor, error);
}

/* Rigid points and lines come from the model, or else from the actor that is being cloned. */
static bool show_part(gesso_actor *actor, size_t index, const gesso_model *model,
                      const gesso_actor *source, gesso_error *error) {
    const gesso_asset *asset = actor->asset;
    const gesso_part *part = &asset->parts.items[index];
    const gesso_bind_pose *bind = gesso_part_bind_pose(asset, part);
    gesso_mesh_data *loose = &actor->parts[index].loose;
    gesso_object *object = NULL;
    if (asset->meshes[part->mesh]) {
        gesso_mesh_object_desc desc = {asset->meshes[part->mesh], part->material,
                                       .look = asset->look};
        object = gesso_scene_add_mesh(actor->scene, &desc, error);
    } else if (bind) {
        if (gesso_mesh_data_copy(&bind->mesh, loose, error)) {
            gesso_rig_deform(asset->rig, &actor->posture, part->mesh, loose);
            object = gesso_add_loose_part(actor->scene, asset, part, loose, error);
        }
    } else if (model) {
        object = gesso_add_loose_part(actor->scene, asset, part, &model->meshes[part->mesh], error);
    } else if (source->parts[index].object) {
        object = gesso_copy_loose_part(source->parts[index].object, asset->look, error);
    } else {
        return true;
    }
    return gesso_actor_adopt(actor, index, object, error);
}

/* It takes over one hold of the asset, on failure too. */
static gesso_actor *create(gesso_scene *scene, gesso_asset *asset, const gesso_model *model,
                           const gesso_actor *source, gesso_error *error) {
    gesso_actor *actor = gesso_allocate(1, sizeof *actor, error);
    if (!actor) {
        gesso_asset_let_go(asset);
        return NULL;
    }
    *actor = (gesso_actor){
        {scene->owners, drop_object, destroy_owner}, scene, asset, .tint = {1, 1, 1, 1}};
    scene->owners = &actor->owner;
    bool ok = (actor->parts = gesso_allocate(asset->parts.count, sizeof *actor->parts, error)) &&
              gesso_posture_make(&actor->posture, asset->rig, error) && make_room(actor, 1, error);
    for (size_t i = 0; ok && i < asset->parts.count; i++) {
        ok = show_part(actor, i, model, source, error);
    }
    if (ok) {
        actor->places.items[actor->places.count++] = asset->start;
        ok = gesso_actor_place_parts(actor, error);
    }
    gesso_actor_destroy(ok ? NULL : actor);
    return ok ? actor : NULL;
}

gesso_actor *gesso_scene_add_model(gesso_scene *scene, const gesso_model *model,
                                   const gesso_model_style *style, gesso_error *error) {
    gesso_asset *asset = gesso_asset_create(scene, model, style, error);
    return asset ? create(scene, asset, model, NULL, error) : NULL;
}

gesso_actor *gesso_actor_clone(const gesso_actor *actor, gesso_error *error) {
    actor->asset->holders++;
    return create(actor->scene, actor->asset, NULL, actor, error);
}
