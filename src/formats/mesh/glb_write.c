/* Binary glTF 2.0. A mesh's arrays are stored once, and each instance is a node. */
#include "formats/mesh/writers.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/srgb.h"
#include "spatial/box.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* As the specification numbers them. */
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    MAGIC = 0x46546c67,
    JSON_CHUNK = 0x4e4f534a,
    BINARY_CHUNK = 0x004e4942,

    HEAD_BYTES = 28, /* of the file and of its two chunks */
    COLOR_BYTES = 8, /* linear light needs more than a byte a channel */
    BUFFERED_COLORS = 2048,
    DIGITS = 12
};

typedef struct document {
    json_t *accessors, *views, *meshes, *materials, *nodes;
    size_t binary_bytes;
    int failures; /* for want of memory */
} document;

/* Takes the item, and gives its index. */
static json_int_t append(document *file, json_t *list, json_t *item) {
    file->failures += json_array_append_new(list, item) != 0;
    return (json_int_t)json_array_size(list) - 1;
}

static void put(document *file, json_t *object, const char *key, json_t *value) {
    file->failures += json_object_set_new(object, key, value) != 0;
}

static json_t *add_array(document *file, const char *type, int component, size_t count,
                         size_t item_bytes) {
    size_t bytes = count * item_bytes;
    json_int_t view =
        append(file, file->views,
               json_pack("{sisIsIsi}", "buffer", 0, "byteOffset", (json_int_t)file->binary_bytes,
                         "byteLength", (json_int_t)bytes, "target",
                         component == UNSIGNED_INT ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER));
    file->binary_bytes += bytes;
    return json_integer(append(file, file->accessors,
                               json_pack("{sIsisIsssb}", "bufferView", view, "componentType",
                                         component, "count", (json_int_t)count, "type", type,
                                         "normalized", component == UNSIGNED_SHORT)));
}

static void bound_last_array(document *file, const gesso_mesh_data *mesh) {
    gesso_box box = GESSO_EMPTY_BOX;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        gesso_box_grow(&box, mesh->positions[i], mesh->positions[i]);
    }
    json_t *accessor = json_array_get(file->accessors, json_array_size(file->accessors) - 1);
    put(file, accessor, "min", json_pack("[fff]", box.min[0], box.min[1], box.min[2]));
    put(file, accessor, "max", json_pack("[fff]", box.max[0], box.max[1], box.max[2]));
}

/* A primitive with no material. write_arrays() keeps to the same order. */
static json_t *describe_arrays(document *file, const gesso_mesh_data *mesh) {
    size_t count = mesh->vertex_count;
    json_t *attributes = json_object();
    put(file, attributes, "POSITION", add_array(file, "VEC3", FLOAT, count, sizeof(float[3])));
    bound_last_array(file, mesh);
    put(file, attributes, "NORMAL", add_array(file, "VEC3", FLOAT, count, sizeof(float[3])));
    if (mesh->colors) {
        put(file, attributes, "COLOR_0",
            add_array(file, "VEC4", UNSIGNED_SHORT, count, COLOR_BYTES));
    }
    return json_pack(
        "{soso}", "attributes", attributes, "indices",
        add_array(file, "SCALAR", UNSIGNED_INT, 3 * mesh->triangle_count, sizeof(uint32_t)));
}

static json_t *describe_material(document *file, const gesso_model_material *material) {
    static const char *const ALPHA_MODES[] = {"OPAQUE", "MASK", "BLEND"};
    const float *color = material->base_color;
    const float *glow = material->emissive;
    json_t *described = json_pack(
        "{s{s[ffff]sfsf}s[fff]sssb}", "pbrMetallicRoughness", "baseColorFactor",
        gesso_srgb_decode(color[0]), gesso_srgb_decode(color[1]), gesso_srgb_decode(color[2]),
        color[3], "metallicFactor", material->metallic, "roughnessFactor", material->roughness,
        "emissiveFactor", gesso_srgb_decode(glow[0]), gesso_srgb_decode(glow[1]),
        gesso_srgb_decode(glow[2]), "alphaMode", ALPHA_MODES[material->alpha_mode], "doubleSided",
        material->two_sided);
    if (material->alpha_mode == GESSO_MODEL_ALPHA_MASK) {
        put(file, described, "alphaCutoff", json_real(material->alpha_cutoff));
    }
    return described;
}

/* In glTF a mesh is arrays and a material together. */
static void describe_instances(document *file, const gesso_model *model) {
    json_t *arrays = NULL;
    json_t *children = json_array();
    json_int_t mesh = 0;
    for (size_t i = 0; i < model->instance_count; i++) {
        const gesso_model_instance *instance = &model->instances[i];
        bool has_new_arrays = i == 0 || instance->mesh != instance[-1].mesh;
        if (has_new_arrays) {
            json_decref(arrays);
            arrays = describe_arrays(file, &model->meshes[instance->mesh]);
        }
        if (has_new_arrays || instance->material != instance[-1].material) {
            json_t *primitive = json_copy(arrays);
            put(file, primitive, "material", json_integer((json_int_t)instance->material));
            mesh = append(file, file->meshes, json_pack("{s[o]}", "primitives", primitive));
        }
        json_t *matrix = json_array();
        for (size_t j = 0; j < GESSO_COUNT(instance->transform); j++) {
            append(file, matrix, json_real(instance->transform[j]));
        }
        json_t *node = json_pack("{sIso}", "mesh", mesh, "matrix", matrix);
        append(file, children, json_integer(append(file, file->nodes, node)));
    }
    json_decref(arrays);
    append(file, file->nodes,
           json_pack("{sssos[fff]}", "name", "Gesso", "children", children, "translation",
                     model->origin[0], model->origin[1], model->origin[2]));
}

/* NULL for want of memory. */
static char *describe(const gesso_model *model, size_t *binary_bytes) {
    document file = {json_array(), json_array(), json_array(), json_array(), .nodes = json_array()};
    for (size_t i = 0; i < model->material_count; i++) {
        append(&file, file.materials, describe_material(&file, &model->materials[i]));
    }
    describe_instances(&file, model);
    *binary_bytes = file.binary_bytes;
    json_t *root =
        json_pack("{s{ssss}sis[{s[I]}]sosososososo}", "asset", "version", "2.0", "generator",
                  "Gesso", "scene", 0, "scenes", "nodes", (json_int_t)model->instance_count,
                  "nodes", file.nodes, "meshes", file.meshes, "materials", file.materials,
                  "accessors", file.accessors, "bufferViews", file.views, "buffers",
                  json_pack("[{sI}]", "byteLength", (json_int_t)file.binary_bytes));
    char *text =
        file.failures == 0 ? json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS)) : NULL;
    json_decref(root);
    return text;
}

static bool write_colors(const gesso_mesh_data *mesh, gesso_output *output, gesso_error *error) {
    uint16_t linear[UINT8_MAX + 1];
    for (size_t i = 0; i <= UINT8_MAX; i++) {
        linear[i] = (uint16_t)lrintf(gesso_srgb_decode((float)i / UINT8_MAX) * UINT16_MAX);
    }
    bool ok = true;
    for (size_t first = 0; ok && first < mesh->vertex_count; first += BUFFERED_COLORS) {
        uint16_t colors[BUFFERED_COLORS][4];
        size_t count = GESSO_MIN(mesh->vertex_count - first, BUFFERED_COLORS);
        for (size_t i = 0; i < count; i++) {
            const uint8_t *color = mesh->colors[first + i];
            for (size_t channel = 0; channel < 3; channel++) {
                colors[i][channel] = linear[color[channel]];
            }
            colors[i][3] = (uint16_t)(color[3] * (UINT16_MAX / UINT8_MAX));
        }
        ok = gesso_output_write(output, colors, count * COLOR_BYTES, error);
    }
    return ok;
}

static bool write_arrays(const gesso_mesh_data *mesh, gesso_output *output, gesso_error *error) {
    size_t vector_bytes = mesh->vertex_count * sizeof(float[3]);
    return gesso_output_write(output, mesh->positions, vector_bytes, error) &&
           gesso_output_write(output, mesh->normals, vector_bytes, error) &&
           (!mesh->colors || write_colors(mesh, output, error)) &&
           gesso_output_write(output, mesh->triangles,
                              mesh->triangle_count * sizeof *mesh->triangles, error);
}

static bool write_heads(const char *text, size_t binary_bytes, gesso_output *output,
                        const char *path, gesso_error *error) {
    size_t length = strlen(text);
    size_t padded = gesso_divide_up(length, sizeof(uint32_t)) * sizeof(uint32_t);
    size_t total = HEAD_BYTES + padded + binary_bytes;
    if (total > UINT32_MAX) {
        return gesso_fail_at(error, path, 0, "the scene is larger than the 4 GB that GLB can hold");
    }
    uint32_t first[] = {MAGIC, 2, (uint32_t)total, (uint32_t)padded, JSON_CHUNK};
    uint32_t second[] = {(uint32_t)binary_bytes, BINARY_CHUNK};
    return gesso_output_write(output, first, sizeof first, error) &&
           gesso_output_write(output, text, length, error) &&
           gesso_output_write(output, "   ", padded - length, error) &&
           gesso_output_write(output, second, sizeof second, error);
}

bool gesso_write_glb(const gesso_model *model, gesso_output *output, const char *path,
                     gesso_error *error) {
    size_t binary_bytes;
    char *text = describe(model, &binary_bytes);
    bool ok =
        text ? write_heads(text, binary_bytes, output, path, error) : gesso_fail_memory(error);
    free(text);
    for (size_t i = 0; ok && i < model->instance_count; i++) {
        size_t mesh = model->instances[i].mesh;
        ok = (i > 0 && mesh == model->instances[i - 1].mesh) ||
             write_arrays(&model->meshes[mesh], output, error);
    }
    return ok;
}
