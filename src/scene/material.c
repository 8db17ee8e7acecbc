/* The materials of objects that show meshes. */
#include "base/srgb.h"
#include "geometry/mesh_data.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <string.h>

gesso_material gesso_material_defaults(void) {
    return (gesso_material){{1, 1, 1, 1},         .roughness = 0.5F,
                            .normal_scale = 1,    .occlusion_strength = 1,
                            .alpha_cutoff = 0.5F, .is_exact = true};
}

static float or_default(float value, float fallback) {
    return value != 0 ? value : fallback;
}

static void fill_in_defaults(gesso_material *material, const gesso_mesh *mesh) {
    const gesso_material usual = gesso_material_defaults();
    float *color = material->color;
    if (color[0] == 0 && color[1] == 0 && color[2] == 0 && color[3] == 0) {
        bool is_colored =
            mesh->arrays.data.colors || material->textures[GESSO_MODEL_SLOT_BASE_COLOR];
        memcpy(color, is_colored ? usual.color : GESSO_CLAY, sizeof GESSO_CLAY);
    }
    /* Three numbers for a colour leave its alpha at 0. */
    color[3] = or_default(color[3], 1);
    material->roughness = or_default(material->roughness, usual.roughness);
    material->normal_scale = or_default(material->normal_scale, usual.normal_scale);
    material->occlusion_strength =
        or_default(material->occlusion_strength, usual.occlusion_strength);
    material->alpha_cutoff = or_default(material->alpha_cutoff, usual.alpha_cutoff);
    material->is_exact = true;
}

static gesso_material_terms terms_of(const gesso_material *material) {
    gesso_material_terms terms = {0};
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        float(*columns)[2] = terms.mappings[slot];
        gesso_mapping_columns(&material->mappings[slot], columns);
        columns[3][0] = material->mappings[slot].uses_second_set;
        for (size_t i = 0; i < 8; i++) {
            terms.has_mappings |= columns[i / 2][i % 2] != (float)(i / 2 == i % 2);
        }
    }
    for (size_t channel = 0; channel < 3; channel++) {
        terms.linear_emissive[channel] = gesso_srgb_decode(material->emissive[channel]);
    }
    return terms;
}

gesso_material gesso_object_material(const gesso_object *object) {
    return object->mesh ? object->material : gesso_material_defaults();
}

bool gesso_object_set_material(gesso_object *object, const gesso_material *material,
                               gesso_error *error) {
    if (!object->mesh) {
        return gesso_fail(error, "only an object that shows a mesh has a material");
    }
    gesso_material whole = *material;
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        if (whole.textures[slot] && !object->mesh->arrays.data.texcoords) {
            return gesso_fail(
                error, "the material has a texture, but the mesh has no texture coordinates");
        }
        whole.in_linear_light |= gesso_texture_is_srgb(whole.textures[slot]);
    }
    if (!whole.is_exact) {
        fill_in_defaults(&whole, object->mesh);
    }
    if (whole.alpha_mode == GESSO_MODEL_ALPHA_OPAQUE && whole.color[3] < 1) {
        whole.alpha_mode = GESSO_MODEL_ALPHA_BLEND;
    }
    object->material = whole;
    object->terms = terms_of(&whole);
    object->has_stated_color = !glm_vec4_eqv(whole.color, (float *)GESSO_CLAY);
    gesso_object_changed(object);
    return true;
}
