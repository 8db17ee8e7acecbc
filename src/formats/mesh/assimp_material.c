/* Assimp's materials, which are lists of keyed properties, as ours. */
#include "formats/mesh/assimp.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

#include <assimp/material.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where Assimp's readers put each slot's texture, in order of preference. None of its formats packs
 * metal and roughness into one image. */
static const enum aiTextureType SLOT_TYPES[GESSO_MODEL_SLOT_COUNT][2] = {
    {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR},
    {aiTextureType_NONE, aiTextureType_NONE},
    {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA},
    {aiTextureType_LIGHTMAP, aiTextureType_AMBIENT_OCCLUSION},
    {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR},
};

/* The properties of a material itself, where `type` is none, or of its first texture of a type. */
typedef struct source {
    const struct aiMaterial *material;
    enum aiTextureType type;
} source;

/* The images inside the model's file. */
typedef struct embedded_images {
    const struct aiScene *scene;
    gesso_text_index by_name;
    /* For each, the first with the same bytes. Exporters repeat an image for each material, and
     * each copy would be decoded. */
    size_t *originals;
} embedded_images;

static const struct aiMaterialProperty *find_property(source from, const char *key) {
    for (unsigned i = 0; i < from.material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = from.material->mProperties[i];
        if (property && property->mSemantic == from.type && property->mIndex == 0 &&
            strcmp(property->mKey.data, key) == 0) {
            return property;
        }
    }
    return NULL;
}

/* Overwrites up to `count` values with those that are there and finite. */
static bool get_floats(source from, const char *key, float *values, size_t count) {
    const struct aiMaterialProperty *property = find_property(from, key);
    if (!property || property->mType == aiPTI_String || property->mType == aiPTI_Integer) {
        return false;
    }
    size_t bytes = property->mType == aiPTI_Double ? sizeof(double) : sizeof(float);
    for (size_t i = 0; i < GESSO_MIN(count, property->mDataLength / bytes); i++) {
        union {
            float narrow;
            double wide;
        } stored = {0};
        memcpy(&stored, property->mData + i * bytes, bytes);
        float value = property->mType == aiPTI_Double ? (float)stored.wide : stored.narrow;
        values[i] = isfinite(value) ? value : values[i];
    }
    return true;
}

/* An enumeration, or a C++ bool of one byte. 0 where there is none. */
static int32_t get_integer(source from, const char *key) {
    const struct aiMaterialProperty *property = find_property(from, key);
    int32_t value = property && property->mDataLength == 1 ? *property->mData != 0 : 0;
    if (property && property->mDataLength == sizeof value) {
        memcpy(&value, property->mData, sizeof value);
    }
    return value;
}

/* Stored as a 32-bit length, the bytes and a NUL. Empty where there is none. */
static const char *get_text(source from, const char *key) {
    const struct aiMaterialProperty *property = find_property(from, key);
    bool is_text = property && property->mType == aiPTI_String &&
                   property->mDataLength > sizeof(uint32_t) &&
                   property->mData[property->mDataLength - 1] == '\0';
    return is_text ? property->mData + sizeof(uint32_t) : "";
}

static gesso_text_key last_part(const char *path) {
    for (const char *c = path; *c; c++) {
        path = *c == '/' || *c == '\\' ? c + 1 : path;
    }
    return (gesso_text_key){.text = gesso_text_from(path)};
}

/* A height of 0 marks an undecoded file, whose size is the width. */
static bool is_stored_file(const struct aiTexture *texture) {
    return texture && texture->mHeight == 0 && texture->mWidth > 0 && texture->pcData;
}

static bool list_embedded(embedded_images *images, gesso_error *error) {
    const struct aiScene *scene = images->scene;
    gesso_text_index by_bytes = {0};
    images->originals = gesso_allocate(scene->mNumTextures, sizeof *images->originals, error);
    bool ok = images->originals != NULL;
    for (size_t i = 0; ok && i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (!is_stored_file(texture)) {
            continue;
        }
        gesso_text_key bytes = {.text = {(const char *)texture->pcData, texture->mWidth}};
        const size_t *original = gesso_text_index_add(&by_bytes, bytes, i, error);
        images->originals[i] = original ? *original : i;
        ok = original &&
             gesso_text_index_add(&images->by_name, last_part(texture->mFilename.data), i, error);
    }
    gesso_text_index_release(&by_bytes);
    return ok;
}

/* An embedded image is named "*INDEX", or by the file that it came from. Returns its index, or one
 * out of range. */
static uint64_t find_embedded(const embedded_images *images, const char *name) {
    int64_t written;
    if (*name == '*' && gesso_parse_integer(name + 1, name + strlen(name), &written)) {
        return (uint64_t)written;
    }
    const size_t *index = gesso_text_index_find(&images->by_name, last_part(name));
    return index ? *index : UINT64_MAX;
}

static bool use_image(gesso_draft *draft, const embedded_images *images, gesso_model_image wanted,
                      gesso_model_texture *texture) {
    const struct aiScene *scene = images->scene;
    uint64_t index = find_embedded(images, wanted.path);
    if (index >= scene->mNumTextures || !is_stored_file(scene->mTextures[index])) {
        return gesso_draft_use_image(draft, wanted, texture);
    }
    const struct aiTexture *embedded = scene->mTextures[index];
    char label[PATH_MAX];
    snprintf(label, sizeof label, "%.2000s (image %zu)", draft->desc->path,
             images->originals[index]);
    wanted.path = label;
    if (!gesso_draft_use_image(draft, wanted, texture)) {
        return false;
    }
    gesso_model_image *image = &draft->model.images[texture->image];
    if (image->bytes) {
        return true;
    }
    image->size = embedded->mWidth;
    image->bytes = gesso_allocate(image->size + GESSO_BYTES_PADDING, 1, draft->error);
    if (image->bytes) {
        memcpy(image->bytes, embedded->pcData, image->size);
    }
    return gesso_draft_blame(draft, image->bytes != NULL);
}

static void read_sampler(source from, gesso_sampling *sampling) {
    for (size_t axis = 0; axis < 2; axis++) {
        int32_t mode = get_integer(from, axis == 0 ? "$tex.mapmodeu" : "$tex.mapmodev");
        sampling->wrap[axis] = mode == aiTextureMapMode_Wrap     ? GESSO_WRAP_REPEAT
                               : mode == aiTextureMapMode_Mirror ? GESSO_WRAP_MIRROR
                                                                 : GESSO_WRAP_CLAMP;
    }
}

static gesso_texcoord_map read_texcoord_map(source from) {
    float stored[5] = {0, 0, 1, 1, 0};
    get_floats(from, "$tex.uvtrafo", stored, GESSO_COUNT(stored));
    double scale_u = stored[2];
    double scale_v = stored[3];
    double cosine = cos((double)stored[4]);
    double sine = -sin((double)stored[4]);
    /* Assimp's transform is for v up, and turns about the image's centre. */
    double offset_u = stored[0] - scale_u / 2 * (1 + sine - cosine);
    double offset_v = scale_v / 2 * (sine + cosine - 1) + 1 - scale_v - stored[1];
    int32_t set = get_integer(from, "$tex.uvwsrc");
    return (gesso_texcoord_map){set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (unsigned)set : 0,
                                {{cosine * scale_u, sine * scale_v, offset_u},
                                 {-sine * scale_u, cosine * scale_v, offset_v}}};
}

static bool maps_agree(const gesso_texcoord_map *a, const gesso_texcoord_map *b) {
    bool agree = a->set == b->set;
    for (size_t i = 0; i < 6; i++) {
        agree &= fabs(a->rows[i / 3][i % 3] - b->rows[i / 3][i % 3]) < 1e-5;
    }
    return agree;
}

static bool read_textures(gesso_draft *draft, const embedded_images *images, source from,
                          gesso_model_material *material, gesso_texcoord_map *map) {
    *map = read_texcoord_map(from);
    bool has_map = false;
    for (size_t slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        from.type = SLOT_TYPES[slot][0];
        from.type = SLOT_TYPES[slot][!*get_text(from, "$tex.file")];
        const char *name = get_text(from, "$tex.file");
        if (!*name) {
            continue;
        }
        gesso_texcoord_map own = read_texcoord_map(from);
        if (has_map && !maps_agree(map, &own)) {
            gesso_warn(&draft->desc->warnings,
                       "%s: the texture %s is left out: its coordinates differ from those of the "
                       "material's first texture",
                       draft->desc->path, name);
            continue;
        }
        *map = own;
        has_map = true;
        bool is_color = slot == GESSO_MODEL_SLOT_BASE_COLOR || slot == GESSO_MODEL_SLOT_EMISSIVE;
        gesso_model_image wanted = {(char *)name, .use = is_color ? GESSO_MODEL_IMAGE_COLOR
                                                                  : GESSO_MODEL_IMAGE_AS_STORED};
        if (!use_image(draft, images, wanted, &material->textures[slot])) {
            return false;
        }
        read_sampler(from, &material->textures[slot].sampling);
    }
    return true;
}

static void read_factors(source from, gesso_model_material *material) {
    float exponent = 0;
    if (get_floats(from, "$mat.shininess", &exponent, 1)) {
        material->roughness = gesso_roughness_from_exponent(exponent);
    }
    /* Exporters disagree on which end is opaque, and none means a model to be invisible. */
    get_floats(from, "$mat.opacity", &material->base_color[3], 1);
    material->base_color[3] = material->base_color[3] > 0 ? material->base_color[3] : 1;
    if (material->textures[GESSO_MODEL_SLOT_BASE_COLOR].present) {
        /* Here a texture replaces the colour. */
        memset(material->base_color, 0, sizeof(float[3]));
    }
    gesso_settle_classic_material(material);
}

/* Assimp makes up a material for meshes that have none. */
static bool is_made_up(const struct aiScene *scene, unsigned index) {
    const char *name =
        get_text((source){scene->mMaterials[index], aiTextureType_NONE}, "?mat.name");
    return strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name, "%%%DEFAULT") == 0;
}

static bool add_material(gesso_draft *draft, const embedded_images *images, unsigned index,
                         gesso_texcoord_map *map) {
    const struct aiScene *scene = images->scene;
    source from = {scene->mMaterials[index], aiTextureType_NONE};
    gesso_model_material *material = gesso_draft_add_material(draft);
    if (!material || !read_textures(draft, images, from, material, map)) {
        return false;
    }
    if (is_made_up(scene, index) && !material->textures[0].present) {
        return true;
    }
    material->has_color = get_floats(from, "$clr.diffuse", material->base_color, 4);
    get_floats(from, "$clr.emissive", material->emissive, 3);
    read_factors(from, material);
    for (size_t i = 0; i < 3; i++) {
        material->base_color[i] = gesso_unit_clamp(material->base_color[i]);
        material->emissive[i] = gesso_unit_clamp(material->emissive[i]);
    }
    material->base_color[3] = gesso_unit_clamp(material->base_color[3]);
    return true;
}

bool gesso_assimp_add_materials(gesso_draft *draft, const struct aiScene *scene,
                                gesso_texcoord_map *maps) {
    embedded_images images = {.scene = scene};
    bool ok = gesso_draft_blame(draft, list_embedded(&images, draft->error));
    for (unsigned i = 0; ok && i < scene->mNumMaterials; i++) {
        ok = scene->mMaterials[i] ? add_material(draft, &images, i, &maps[i])
                                  : gesso_draft_fail(draft, "damaged material");
    }
    gesso_text_index_release(&images.by_name);
    free(images.originals);
    return ok;
}
