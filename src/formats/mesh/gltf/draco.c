/* KHR_draco_mesh_compression. Draco's decoder has only a C++ interface, and Assimp carries it. So
 * the compressed streams go to Assimp in a small GLB that holds nothing else, with every attribute
 * declared as a set of colours, which come back as plain floats. */
#include "formats/mesh/gltf/gltf.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* Assimp may reorder vertices, so the first set of each primitive numbers them. A stream with
     * more attributes than the others hold is listed again. */
    CARRIED = GESSO_DECODED_SETS - 1,
    MOST_VERTICES = 1 << 24, /* that a float can number */
    GLB_HEADER_WORDS = 5
};

static const char DRACO[] = "KHR_draco_mesh_compression";

typedef struct carrier {
    gesso_gltf *file;
    json_t *primitives, *accessors, *views;
    GESSO_ARRAY(uint8_t) binary;
    bool has_wide_indices;
    int failures; /* for want of memory */
} carrier;

/* Takes the item, and gives its index. */
static json_int_t append(carrier *glb, json_t *list, json_t *item) {
    glb->failures += json_array_append_new(list, item) != 0;
    return (json_int_t)json_array_size(list) - 1;
}

/* Gives where its bytes are to go, or NULL. */
static uint8_t *add_view(carrier *glb, size_t size, json_int_t *index) {
    size_t start = glb->binary.count;
    size_t end = start + gesso_divide_up(size, 4) * 4;
    if (!gesso_gltf_charge(glb->file, size, 1) ||
        !gesso_gltf_check(glb->file,
                          GESSO_RESERVE(glb->binary, end + 1, glb->file->draft->error))) {
        return NULL;
    }
    glb->binary.count = end;
    *index = append(glb, glb->views,
                    json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)start,
                              "byteLength", (json_int_t)size));
    return memset(glb->binary.items + start, 0, end - start);
}

static json_int_t add_accessor(carrier *glb, int component, size_t count, size_t width) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return append(glb, glb->accessors,
                  json_pack("{sisIss}", "componentType", component, "count", (json_int_t)count,
                            "type", TYPES[GESSO_MIN(width, GESSO_COUNT(TYPES)) - 1]));
}

static json_int_t add_numbering(carrier *glb, size_t count) {
    json_int_t view = 0;
    uint8_t *bytes = add_view(glb, count * sizeof(float), &view);
    for (size_t i = 0; bytes && i < count; i++) {
        memcpy(bytes + i * sizeof(float), &(float){(float)i}, sizeof(float));
    }
    json_int_t index = add_accessor(glb, GESSO_GLTF_FLOAT, count, 1);
    glb->failures += json_object_set_new(json_array_get(glb->accessors, (size_t)index),
                                         "bufferView", json_integer(view)) != 0;
    return index;
}

static gesso_gltf_accessor describe(const gesso_gltf_item *item, const char *key) {
    return gesso_gltf_describe(item->file, gesso_gltf_required_index(item, key, "accessors"));
}

static void add_primitive(carrier *glb, const gesso_gltf_item *primitive,
                          const gesso_gltf_item *draco) {
    gesso_gltf *file = glb->file;
    gesso_gltf_item stated = gesso_gltf_member(primitive, "attributes");
    gesso_gltf_item ids = gesso_gltf_member(draco, "attributes");
    size_t count = describe(&stated, "POSITION").count;
    size_t corners = describe(primitive, "indices").count;
    json_int_t position_id = (json_int_t)gesso_gltf_required_size(&ids, "POSITION");
    gesso_gltf_span stream =
        gesso_gltf_view(file, gesso_gltf_required_index(draco, "bufferView", "bufferViews"));
    if (count > MOST_VERTICES) {
        gesso_gltf_fail(draco, "it has more than %d vertices", MOST_VERTICES);
    }
    json_int_t view;
    uint8_t *copy = add_view(glb, stream.size, &view);
    if (!copy) {
        return;
    }
    memcpy(copy, stream.data, stream.size);
    json_int_t numbering = add_numbering(glb, count);
    /* Assimp 5.2 loses decoded indices of 32 bits, and then refuses the file. */
    int index_type = count <= UINT16_MAX ? GESSO_GLTF_UNSIGNED_SHORT : GESSO_GLTF_UNSIGNED_INT;
    glb->has_wide_indices |= count > UINT16_MAX;
    json_t *sets = NULL;
    json_t *set_ids = NULL;
    size_t place = 0;
    for (void *at = json_object_iter(ids.json); at; at = json_object_iter_next(ids.json, at)) {
        if (place % CARRIED == 0) {
            json_decref(sets);
            json_decref(set_ids);
            sets = json_pack("{sIsI}", "POSITION", add_accessor(glb, GESSO_GLTF_FLOAT, count, 3),
                             "COLOR_0", numbering);
            set_ids = json_pack("{sI}", "POSITION", position_id);
            append(glb, glb->primitives,
                   json_pack("{sOsIs{s{sIsO}}}", "attributes", sets, "indices",
                             add_accessor(glb, index_type, corners, 1), "extensions", DRACO,
                             "bufferView", view, "attributes", set_ids));
        }
        const char *name = json_object_iter_key(at);
        char set[sizeof "COLOR_0"];
        snprintf(set, sizeof set, "COLOR_%c", (char)('1' + place++ % CARRIED));
        json_int_t index =
            add_accessor(glb, GESSO_GLTF_FLOAT, count, describe(&stated, name).width);
        json_int_t id = (json_int_t)gesso_gltf_required_size(&ids, name);
        glb->failures += json_object_set_new(sets, set, json_integer(index)) != 0;
        glb->failures += json_object_set_new(set_ids, set, json_integer(id)) != 0;
    }
    json_decref(sets);
    json_decref(set_ids);
}

static gesso_bytes pack(carrier *glb) {
    json_t *root = json_pack(
        "{s{ss}s[s]s[s]sis[{s[i]}]s[{si}]s[{sO}]sOsOs[{sI}]}", "asset", "version", "2.0",
        "extensionsUsed", DRACO, "extensionsRequired", DRACO, "scene", 0, "scenes", "nodes", 0,
        "nodes", "mesh", 0, "meshes", "primitives", glb->primitives, "accessors", glb->accessors,
        "bufferViews", glb->views, "buffers", "byteLength", (json_int_t)glb->binary.count);
    size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT);
    size_t padded = gesso_divide_up(length, 4) * 4;
    uint32_t head[GLB_HEADER_WORDS] = {[1] = 2, [3] = (uint32_t)padded};
    uint32_t middle[2] = {(uint32_t)glb->binary.count};
    gesso_bytes whole = {.size = sizeof head + padded + sizeof middle + glb->binary.count};
    if (glb->failures || length == 0) {
        gesso_gltf_check(glb->file, gesso_fail_memory(glb->file->draft->error));
    } else if (whole.size > UINT32_MAX) {
        gesso_gltf_fail(&glb->file->root, "its Draco data is over 4 GB");
    }
    whole.data = gesso_gltf_allocate(glb->file, whole.size + GESSO_BYTES_PADDING, 1);
    if (whole.data) {
        head[2] = (uint32_t)whole.size;
        memcpy(&head[0], "glTF", sizeof *head);
        memcpy(&head[4], "JSON", sizeof *head);
        memcpy(&middle[1], "BIN", sizeof *middle);
        memcpy(whole.data, head, sizeof head);
        json_dumpb(root, memset(whole.data + sizeof head, ' ', padded), length, JSON_COMPACT);
        memcpy(whole.data + sizeof head + padded, middle, sizeof middle);
        memcpy(whole.data + whole.size - glb->binary.count, glb->binary.items, glb->binary.count);
    }
    json_decref(root);
    return whole;
}

static void decode(carrier *glb) {
    gesso_gltf *file = glb->file;
    gesso_bytes whole = pack(glb);
    if (!whole.data) {
        return;
    }
    gesso_error cause;
    gesso_model_desc desc = *file->draft->desc;
    desc.path = DRACO;
    gesso_draft scratch = {&desc, ".glb", .error = &cause};
    bool ok = gesso_import_with_assimp(&scratch, whole);
    file->decoded = scratch.model;
    gesso_draft_release(&scratch);
    if (!ok && glb->has_wide_indices && strstr(cause.message, "accessor without data")) {
        gesso_gltf_fail(&file->root,
                        "%s: this version of Assimp cannot decode a primitive of more than %d "
                        "vertices; save the model without Draco, or with meshopt",
                        DRACO, UINT16_MAX);
    } else if (!ok) {
        gesso_gltf_check(file, gesso_pass_on(file->draft->error, &cause));
    } else if (scratch.model.mesh_count != json_array_size(glb->primitives) * GESSO_DECODED_SETS) {
        gesso_gltf_fail(&file->root, "%s: the compressed data is damaged", DRACO);
    }
}

/* A file that does not require the extension also has the plain form. */
static gesso_gltf_item find_stream(const gesso_gltf_item *primitive) {
    gesso_gltf_item draco = gesso_gltf_extension(primitive, DRACO);
    if (draco.json) {
        gesso_gltf_item attributes = gesso_gltf_member(primitive, "attributes");
        gesso_gltf_item positions = gesso_gltf_at(
            primitive->file, "accessors", gesso_gltf_index(&attributes, "POSITION", "accessors"));
        bool is_plain = gesso_gltf_has(&positions, "bufferView") &&
                        !gesso_gltf_requires(primitive->file, DRACO);
        draco.json = is_plain ? NULL : draco.json;
    }
    return draco;
}

void gesso_gltf_decode_draco(gesso_gltf *file) {
    carrier glb = {file, json_array(), json_array(), .views = json_array()};
    for (size_t i = 0; i < gesso_gltf_count(file, "meshes"); i++) {
        gesso_gltf_item mesh = gesso_gltf_at(file, "meshes", i);
        for (size_t k = 0; k < gesso_gltf_length(&mesh, "primitives"); k++) {
            gesso_gltf_item primitive = gesso_gltf_element(&mesh, "primitives", k);
            gesso_gltf_item draco = find_stream(&primitive);
            file->primitives[file->first_primitives[i] + k].decoded =
                draco.json ? json_array_size(glb.primitives) * GESSO_DECODED_SETS : GESSO_NONE;
            if (draco.json) {
                add_primitive(&glb, &primitive, &draco);
            }
        }
    }
    if (glb.binary.count > 0) {
        decode(&glb);
    }
    json_decref(glb.primitives);
    json_decref(glb.accessors);
    json_decref(glb.views);
    free(glb.binary.items);
}

/* The number that the file gives one of the decoded vertices, or else `count`. */
static size_t number_of(const gesso_mesh_data *numbering, size_t vertex, size_t count) {
    float number = numbering->tangents && vertex < numbering->vertex_count
                       ? numbering->tangents[vertex][0]
                       : -1;
    return number >= 0 && number < (float)count ? (size_t)number : count;
}

static void take_indices(gesso_gltf *file, const gesso_mesh_data *numbering,
                         gesso_gltf_accessor *found) {
    found->count = numbering->triangles ? 3 * numbering->triangle_count : 0;
    uint32_t *indices = gesso_gltf_allocate(file, found->count, sizeof *indices);
    for (size_t i = 0; indices && i < found->count; i++) {
        indices[i] =
            (uint32_t)number_of(numbering, numbering->triangles[i / 3][i % 3], MOST_VERTICES);
    }
    found->data = (const uint8_t *)indices;
    found->component = GESSO_GLTF_UNSIGNED_INT;
    found->stride = sizeof *indices;
}

static void take_values(gesso_gltf *file, const gesso_mesh_data *numbering,
                        const gesso_mesh_data *set, gesso_gltf_accessor *found) {
    static const float FULL[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 1, 1, 1};
    float(*values)[4] = gesso_gltf_allocate(file, found->count + 1, sizeof *values);
    bool is_scaled = true;
    for (size_t i = 0; values && set->tangents && i < set->vertex_count; i++) {
        for (size_t part = 0; part < found->width; part++) {
            values[number_of(numbering, i, found->count)][part] = set->tangents[i][part];
            is_scaled &= fabsf(set->tangents[i][part]) <= 1;
        }
    }
    /* Draco scales integers down only if its own stream marks them as normalised. */
    for (size_t i = 0; values && found->is_normalized && !is_scaled && i < 4 * found->count; i++) {
        values[i / 4][i % 4] /= FULL[found->component - GESSO_GLTF_BYTE];
    }
    found->data = (const uint8_t *)values;
    found->component = GESSO_GLTF_FLOAT;
    found->stride = sizeof *values;
}

gesso_gltf_accessor gesso_gltf_attribute(const gesso_gltf_item *primitive,
                                         const gesso_gltf_primitive *state, const char *name,
                                         size_t fewest, size_t most) {
    gesso_gltf *file = primitive->file;
    gesso_gltf_item holder = name ? gesso_gltf_member(primitive, "attributes") : *primitive;
    gesso_gltf_accessor found = gesso_gltf_access(&holder, name ? name : "indices", fewest, most);
    if (!found.data || state->decoded == GESSO_NONE) {
        return found;
    }
    const gesso_mesh_data *first = &file->decoded.meshes[state->decoded];
    if (!name) {
        take_indices(file, first, &found);
        return found;
    }
    gesso_gltf_item draco = gesso_gltf_extension(primitive, DRACO);
    json_t *ids = gesso_gltf_member(&draco, "attributes").json;
    size_t place = 0;
    void *at = json_object_iter(ids);
    for (; at && strcmp(json_object_iter_key(at), name) != 0; at = json_object_iter_next(ids, at)) {
        place++;
    }
    if (at) {
        const gesso_mesh_data *numbering = first + place / CARRIED * GESSO_DECODED_SETS;
        const gesso_mesh_data *set = numbering + 1 + place % CARRIED;
        if (!numbering->tangents || !set->tangents) {
            gesso_gltf_fail(&draco, "the compressed data lacks %s", name);
        }
        take_values(file, numbering, set, &found);
    }
    return found;
}
