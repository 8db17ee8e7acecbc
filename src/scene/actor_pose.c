/* Posing an actor. Its own meshes keep their arrays and the order of their triangles. */
#include "base/parallel.h"
#include "scene/actor.h"

/* Vertices that repay a thread. */
static const size_t LEAST_SHARED_WORK = 1 << 13;

static bool deforms(const gesso_actor *actor, size_t index) {
    return actor->parts[index].object &&
           gesso_part_bind_pose(actor->asset, &actor->asset->parts.items[index]);
}

/* Until its first pose, a part shows the mesh that all actors share. */
static bool take_own_mesh(gesso_actor *actor, size_t index, gesso_error *error) {
    gesso_shown_part *part = &actor->parts[index];
    if (part->mesh || !part->object->mesh) {
        return true;
    }
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&part->object->mesh->arrays.data);
    gesso_mesh *mesh = gesso_mesh_create(actor->scene, &arrays, error);
    if (!mesh || !gesso_mesh_start_deforming(mesh, error)) {
        gesso_mesh_destroy(mesh);
        return false;
    }
    gesso_object_swap_mesh(part->object, part->mesh = mesh);
    return true;
}

static void deform_part(void *user, size_t index, size_t thread) {
    (void)thread;
    gesso_actor *actor = user;
    gesso_shown_part *part = &actor->parts[index];
    if (!deforms(actor, index)) {
        return;
    }
    part->is_too_far =
        !gesso_rig_deform(actor->asset->rig, &actor->posture, actor->asset->parts.items[index].mesh,
                          part->mesh ? &part->mesh->arrays.data : &part->loose);
    if (part->mesh) {
        gesso_mesh_refit(part->mesh);
    }
}

static bool deform_parts(gesso_actor *actor, gesso_error *error) {
    const gesso_asset *asset = actor->asset;
    size_t total = 0;
    size_t largest = 0;
    for (size_t i = 0; i < asset->parts.count; i++) {
        if (deforms(actor, i)) {
            size_t count = gesso_part_bind_pose(asset, &asset->parts.items[i])->mesh.vertex_count;
            total += count;
            largest = GESSO_MAX(largest, count);
            if (!take_own_mesh(actor, i, error)) {
                return false;
            }
        }
    }
    if (total - largest >= LEAST_SHARED_WORK) {
        gesso_parallel_for(asset->parts.count, deform_part, actor);
        return true;
    }
    for (size_t i = 0; i < asset->parts.count; i++) {
        deform_part(actor, i, 0);
    }
    return true;
}

bool gesso_actor_pose(gesso_actor *actor, const gesso_pose *pose, gesso_error *error) {
    const gesso_asset *asset = actor->asset;
    if (!gesso_posture_set(&actor->posture, asset->rig, pose, error)) {
        return false;
    }
    actor->is_posed = asset->rig != NULL;
    bool ok = deform_parts(actor, error);
    bool is_too_far = false;
    for (size_t i = 0; ok && i < asset->parts.count; i++) {
        gesso_shown_part *part = &actor->parts[i];
        is_too_far |= part->object && part->is_too_far;
        if (deforms(actor, i) && !part->mesh) {
            gesso_object *moved = gesso_add_loose_part(actor->scene, asset, &asset->parts.items[i],
                                                       &part->loose, error);
            ok = gesso_actor_adopt(actor, i, moved, error);
        }
    }
    return gesso_actor_place_parts(actor, ok ? error : NULL) && ok &&
           (!is_too_far || gesso_fail(error, "the pose puts a vertex too far away to draw"));
}

double gesso_actor_duration(const gesso_actor *actor, const char *animation) {
    const gesso_rig *rig = actor->asset->rig;
    size_t index = rig ? gesso_rig_find(rig->animation_names, animation) : GESSO_NONE;
    return index == GESSO_NONE ? -1 : rig->durations[index];
}
