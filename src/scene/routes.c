/* Whether the CPU or GL finds each object's surface in a view, and which of them shades. */
#include "scene/scene.h"

#include <gesso/color.h>
#include <string.h>

enum {
    /* With fewer, a software driver that draws straight into the target beats the CPU's passes. */
    FEWEST_DENSE_TRIANGLES = 2048
};

bool gesso_may_be_plain(const gesso_shot *shot) {
    return shot->scene->desc.no_occlusion && shot->margin == 0 &&
           gesso_target_depth_bits(gesso_frame_target(shot->frame)) >= GESSO_FINE_DEPTH_BITS;
}

static bool glows(const gesso_shot *shot, const gesso_object *object) {
    const float *emissive = object->material.emissive;
    return emissive[0] + emissive[1] + emissive[2] > 0 && !shot->finds_hits &&
           gesso_object_look(object)->uses_emission;
}

static bool is_blended(const gesso_shot *shot, const gesso_object *object) {
    return !shot->finds_hits && object->material.alpha_mode == GESSO_MODEL_ALPHA_BLEND;
}

/* False if a texture is in GL alone, or the glow is too bright for a byte. */
static bool describe_maps(gesso_object *object, bool with_glow) {
    const gesso_material *material = &object->material;
    gesso_maps *maps = &object->maps;
    bool is_masked = material->alpha_mode == GESSO_MODEL_ALPHA_MASK;
    *maps = (gesso_maps){.glows = with_glow,
                         .metallic = material->metallic,
                         .roughness = material->roughness,
                         .normal_scale = material->normal_scale,
                         .occlusion_strength = material->occlusion_strength,
                         .alpha_cutoff = is_masked ? material->alpha_cutoff : 0};
    memcpy(maps->emissive, material->emissive, sizeof maps->emissive);
    object->leaves.maps = is_masked || with_glow ? maps : NULL;
    bool fits = true;
    for (size_t channel = 0; with_glow && channel < 3; channel++) {
        fits &= material->emissive[channel] <= 1;
    }
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        const gesso_texture *texture = material->textures[slot];
        if (texture && (with_glow || slot != GESSO_MODEL_SLOT_EMISSIVE)) {
            fits &= (maps->texels[slot] = gesso_texture_texels(texture, object->scene->context)) !=
                    NULL;
            object->leaves.maps = maps;
        }
    }
    return fits;
}

static bool route_mesh(const gesso_shot *shot, gesso_object *object) {
    gesso_leaves *leaves = &object->leaves;
    gesso_mesh *mesh = object->mesh;
    const gesso_material *material = &object->material;
    object->is_direct = is_blended(shot, object) || (glows(shot, object) && !shot->has_glows) ||
                        (!shot->finds_hits && gesso_object_look(object)->uses_vertex_light);
    bool splats =
        shot->scene->desc.spheres == GESSO_SPHERES_CPU && object->is_stored && !object->is_direct &&
        (mesh->data.triangle_count >= FEWEST_DENSE_TRIANGLES || !gesso_may_be_plain(shot)) &&
        describe_maps(object, glows(shot, object));
    if (splats && !gesso_mesh_sort(mesh, shot->error)) {
        return false;
    }
    object->index_limit = mesh->index_limit;
    leaves->set = splats && mesh->triangles.count > 0 ? &mesh->triangles : NULL;
    leaves->slot = (object->is_direct ? GESSO_SLOT_UNSHADED : leaves->slot) | GESSO_SLOT_MESH;
    leaves->mesh = &mesh->data;
    leaves->vertex_indices = mesh->hit_indices;
    leaves->vertex_groups = mesh->groups;
    leaves->material =
        shot->finds_hits ? 0
                         : gesso_color_pack((float[3]){material->metallic, material->roughness, 1});
    leaves->one_sided = material->one_sided && shot->scene->cut.count == 0;
    leaves->normals_oppose_winding = mesh->normals_oppose_winding;
    memcpy(leaves->tint, material->color, sizeof leaves->tint);
    return true;
}

static bool route_all(gesso_shot *shot) {
    gesso_scene *scene = shot->scene;
    for (size_t i = 0; i < scene->look_count; i++) {
        scene->looks[i]->is_shown = false;
    }
    shot->is_splatted = scene->desc.spheres == GESSO_SPHERES_CPU;
    for (size_t i = 0; i < scene->object_count; i++) {
        gesso_object *object = scene->objects[i];
        gesso_look *look = gesso_object_look(object);
        object->leaves =
            (gesso_leaves){.set = &object->spheres,
                           .slot = look->number,
                           .color_mask = object->colors_by_copy ? 0xff000000 : UINT32_MAX,
                           .sticks = object->sticks,
                           .stick_radius = object->stick_radius,
                           .is_never_cut = object->is_never_cut};
        object->is_stored = shot->finds_hits || !gesso_object_program(object);
        if (object->mesh && !route_mesh(shot, object)) {
            return false;
        }
        look->is_shown |= object->is_stored && !object->is_direct;
        shot->is_splatted &= !object->is_stored || object->leaves.set || is_blended(shot, object);
    }
    shot->is_painted = shot->is_splatted && !shot->finds_hits && gesso_painter_can_shade(scene);
    return true;
}

/* Only the CPU's surface buffer has room for what glows. If it turns out that GL must shade, such
 * meshes go straight through their look. */
bool gesso_route_objects(gesso_shot *shot) {
    const gesso_scene *scene = shot->scene;
    for (size_t i = 0; scene->desc.spheres == GESSO_SPHERES_CPU && i < scene->object_count; i++) {
        shot->has_glows |= glows(shot, scene->objects[i]);
    }
    bool ok = route_all(shot);
    if (ok && shot->has_glows && !shot->is_painted) {
        shot->has_glows = false;
        ok = route_all(shot);
    }
    return ok;
}
