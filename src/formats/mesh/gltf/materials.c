/* Materials. Specular-glossiness becomes metallic-roughness, and transmission becomes alpha. */
#include "formats/mesh/gltf/gltf.h"

#include "base/srgb.h"
#include "formats/mesh/specular.h"

/* The share of what is behind it that shows through clear glass. The rest is its own shine. */
static const double CLEAREST_GLASS = 0.85;
/* Frosted glass blurs what is behind it, which a paler veil stands for. */
static const double FROSTING = 0.4;

static const gesso_model_image AS_STORED = {.use = GESSO_MODEL_IMAGE_AS_STORED};

typedef struct reading {
    gesso_gltf_item item;
    gesso_model_material material;
    double color[4]; /* linear */
    size_t sets[GESSO_MODEL_SLOT_COUNT];
    /* What the base colour's texture was read from. */
    gesso_gltf_item base_holder;
    const char *base_key;
} reading;

static void read_slot(reading *work, const gesso_gltf_item *holder, const char *key,
                      gesso_model_slot slot, gesso_model_image wanted) {
    gesso_gltf_read_texture(holder, key, wanted, &work->material.textures[slot], &work->sets[slot]);
}

static bool are_same(const gesso_texture_mapping *a, const gesso_texture_mapping *b) {
    return a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] &&
           a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1] &&
           a->rotation_degrees == b->rotation_degrees;
}

/* Two images that become one must lie alike on the mesh. */
static void check_alike(const reading *work, const char *key, const gesso_model_texture *other,
                        size_t set) {
    if (set != work->sets[0] || !are_same(&other->mapping, &work->material.textures->mapping)) {
        gesso_gltf_warn(&work->item,
                        "%s is drawn at the coordinates of the texture it is joined to", key);
    }
}

static void read_metallic_roughness(reading *work) {
    gesso_gltf_item *pbr = &work->base_holder;
    *pbr = gesso_gltf_member(&work->item, "pbrMetallicRoughness");
    work->base_key = "baseColorTexture";
    gesso_gltf_numbers(pbr, "baseColorFactor", work->color, 4);
    work->material.metallic = gesso_unit_clamp(gesso_gltf_number(pbr, "metallicFactor", 1));
    work->material.roughness = gesso_unit_clamp(gesso_gltf_number(pbr, "roughnessFactor", 1));
    read_slot(work, pbr, work->base_key, GESSO_MODEL_SLOT_BASE_COLOR, AS_STORED);
    read_slot(work, pbr, "metallicRoughnessTexture", GESSO_MODEL_SLOT_METALLIC_ROUGHNESS,
              AS_STORED);
}

static void read_specular_glossiness(reading *work, const gesso_gltf_item *extension) {
    static const char KEY[] = "specularGlossinessTexture";
    gesso_model_material *material = &work->material;
    double specular[3] = {1, 1, 1};
    gesso_gltf_numbers(extension, "diffuseFactor", work->color, 4);
    gesso_gltf_numbers(extension, "specularFactor", specular, 3);
    read_slot(work, extension, "diffuseTexture", GESSO_MODEL_SLOT_BASE_COLOR, AS_STORED);
    gesso_model_texture diffuse = material->textures[GESSO_MODEL_SLOT_BASE_COLOR];
    size_t diffuse_set = work->sets[GESSO_MODEL_SLOT_BASE_COLOR];
    gesso_model_image wanted = {.use = GESSO_MODEL_IMAGE_SPECULAR_METAL,
                                .has_mask = diffuse.present,
                                .mask = diffuse.image};
    float *factors = wanted.factors;
    for (size_t i = 0; i < 3; i++) {
        factors[i] = gesso_unit_clamp(work->color[i]);
        factors[3 + i] = gesso_unit_clamp(specular[i]);
    }
    factors[6] = gesso_unit_clamp(gesso_gltf_number(extension, "glossinessFactor", 1));
    read_slot(work, extension, KEY, GESSO_MODEL_SLOT_METALLIC_ROUGHNESS, wanted);
    float base[3] = {1, 1, 1};
    material->metallic = material->roughness = 1;
    if (material->textures[GESSO_MODEL_SLOT_METALLIC_ROUGHNESS].present) {
        wanted.use = GESSO_MODEL_IMAGE_SPECULAR_COLOR;
        read_slot(work, extension, KEY, GESSO_MODEL_SLOT_BASE_COLOR, wanted);
        if (diffuse.present) {
            check_alike(work, "diffuseTexture", &diffuse, diffuse_set);
        }
    } else {
        material->metallic = gesso_metallic_from_specular(factors, factors + 3, base);
        material->roughness = 1 - factors[6];
    }
    for (size_t i = 0; i < 3; i++) {
        work->color[i] = base[i];
    }
}

/* The factor goes into an image, which is joined to the base colour's as its alpha. */
static void read_transmission_texture(reading *work, const gesso_gltf_item *extension,
                                      double clarity) {
    gesso_model_texture *base = &work->material.textures[GESSO_MODEL_SLOT_BASE_COLOR];
    gesso_model_texture mask = {0};
    size_t set = 0;
    gesso_gltf_read_texture(
        extension, "transmissionTexture",
        (gesso_model_image){.use = GESSO_MODEL_IMAGE_TRANSMISSION, .factors = {(float)clarity}},
        &mask, &set);
    if (!mask.present) {
        work->color[3] *= 1 - clarity;
    } else if (!base->present) {
        *base = mask;
        work->sets[GESSO_MODEL_SLOT_BASE_COLOR] = set;
    }
    if (base->present && !(mask.present && base->image == mask.image)) {
        bool was_opaque = work->material.alpha_mode == GESSO_MODEL_ALPHA_OPAQUE;
        gesso_model_image wanted = {.use = was_opaque ? GESSO_MODEL_IMAGE_OPAQUE : AS_STORED.use,
                                    .has_mask = mask.present,
                                    .mask = mask.image};
        read_slot(work, &work->base_holder, work->base_key, GESSO_MODEL_SLOT_BASE_COLOR, wanted);
        if (mask.present) {
            check_alike(work, "transmissionTexture", &mask, set);
        }
    }
}

static void read_transmission(reading *work) {
    gesso_model_material *material = &work->material;
    gesso_gltf_item extension = gesso_gltf_extension(&work->item, "KHR_materials_transmission");
    /* Metal lets no light through. A map is taken to leave the glass free of it. */
    bool is_mapped = material->textures[GESSO_MODEL_SLOT_METALLIC_ROUGHNESS].present;
    material->transmission =
        gesso_unit_clamp(gesso_gltf_number(&extension, "transmissionFactor", 0)) *
        (is_mapped ? 1 : 1 - material->metallic);
    if (material->transmission == 0) {
        return;
    }
    /* One alpha stands for three channels, so tinted glass is less clear and shows its colour. */
    const double *color = work->color;
    double passed = gesso_unit_clamp(
        (fmax(color[0], fmax(color[1], color[2])) + (color[0] + color[1] + color[2]) / 3) / 2);
    double frost = FROSTING * material->roughness * (is_mapped ? 0.5 : 1);
    work->color[3] = material->alpha_mode == GESSO_MODEL_ALPHA_OPAQUE ? 1 : work->color[3];
    read_transmission_texture(work, &extension,
                              material->transmission * CLEAREST_GLASS * sqrt(passed) * (1 - frost));
    material->alpha_mode = GESSO_MODEL_ALPHA_BLEND;
}

static void read_details(reading *work) {
    const gesso_gltf_item *item = &work->item;
    gesso_model_material *material = &work->material;
    gesso_gltf_item normal = gesso_gltf_member(item, "normalTexture");
    gesso_gltf_item occlusion = gesso_gltf_member(item, "occlusionTexture");
    gesso_gltf_item glow = gesso_gltf_extension(item, "KHR_materials_emissive_strength");
    material->normal_scale = (float)gesso_gltf_number(&normal, "scale", 1);
    material->occlusion_strength = gesso_unit_clamp(gesso_gltf_number(&occlusion, "strength", 1));
    double emissive[3] = {0, 0, 0};
    gesso_gltf_numbers(item, "emissiveFactor", emissive, 3);
    double strength = fmax(gesso_gltf_number(&glow, "emissiveStrength", 1), 0);
    for (size_t i = 0; i < 3; i++) {
        material->emissive[i] =
            gesso_srgb_encode((float)(gesso_unit_clamp(emissive[i]) * strength));
    }
    read_slot(work, item, "normalTexture", GESSO_MODEL_SLOT_NORMAL, AS_STORED);
    read_slot(work, item, "occlusionTexture", GESSO_MODEL_SLOT_OCCLUSION, AS_STORED);
    read_slot(work, item, "emissiveTexture", GESSO_MODEL_SLOT_EMISSIVE, AS_STORED);
}

static void read_stated(reading *work) {
    static const char *const ALPHA_MODES[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const gesso_gltf_item *item = &work->item;
    gesso_model_material *material = &work->material;
    bool is_unlit = gesso_gltf_extension(item, "KHR_materials_unlit").json != NULL;
    material->has_color = true;
    material->shading = is_unlit ? GESSO_MODEL_SHADING_UNLIT : GESSO_MODEL_SHADING_PBR;
    material->two_sided = gesso_gltf_flag(item, "doubleSided");
    material->alpha_mode = (gesso_model_alpha)gesso_gltf_choice(item, "alphaMode", ALPHA_MODES);
    material->alpha_cutoff = (float)fmax(gesso_gltf_number(item, "alphaCutoff", 0.5), 0);
    gesso_gltf_item glossy = gesso_gltf_extension(item, "KHR_materials_pbrSpecularGlossiness");
    if (glossy.json && !is_unlit) {
        read_specular_glossiness(work, &glossy);
    } else {
        read_metallic_roughness(work);
    }
    if (!glossy.json && !is_unlit) {
        read_transmission(work);
    }
    read_details(work);
    for (size_t i = 0; i < 3; i++) {
        material->base_color[i] = gesso_unit_to_srgb(work->color[i]);
    }
    material->base_color[3] = gesso_unit_clamp(work->color[3]);
}

/* A mesh has room for two sets of coordinates: those of its material's first texture, and one more.
 */
static void choose_sets(reading *work, gesso_gltf_material *known) {
    gesso_model_texture *textures = work->material.textures;
    bool is_shared = true;
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        gesso_model_texture *texture = &textures[slot];
        size_t set = work->sets[slot];
        if (texture->present && !known->has_textures) {
            known->has_textures = true;
            known->sets[0] = set;
            known->baked = texture->mapping;
        } else if (texture->present && set != known->sets[0]) {
            known->sets[1] = known->sets[1] == GESSO_NONE ? set : known->sets[1];
            texture->present = texture->mapping.uses_second_set = set == known->sets[1];
            if (!texture->present) {
                gesso_gltf_warn(&work->item, "a texture that needs a third set of coordinates is "
                                             "left out");
            }
        }
        is_shared &= !texture->present ||
                     (set == known->sets[0] && are_same(&texture->mapping, &known->baked));
    }
    for (size_t slot = 0; is_shared && slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        textures[slot].mapping = (gesso_texture_mapping){0};
    }
    known->baked = is_shared ? known->baked : (gesso_texture_mapping){0};
}

const gesso_gltf_material *gesso_gltf_read_material(gesso_gltf *file, size_t index) {
    size_t count = gesso_gltf_count(file, "materials");
    gesso_gltf_material *known = &file->materials[GESSO_MIN(index, count)];
    if (known->is_read || file->has_failed) {
        return known;
    }
    *known = (gesso_gltf_material){true, .index = file->draft->model.material_count,
                                   .sets = {0, GESSO_NONE}};
    gesso_model_material *added = gesso_draft_add_material(file->draft);
    if (!added) {
        file->has_failed = true;
        return known;
    }
    reading work = {gesso_gltf_at(file, "materials", index), *added, .color = {1, 1, 1, 1}};
    work.material.in_linear_light = true;
    if (work.item.json) {
        read_stated(&work);
        choose_sets(&work, known);
    }
    *added = work.material;
    return known;
}
