/* The container, the extensions that a file declares, and the reader's memory. */
#include "formats/mesh/gltf/gltf.h"

#include "base/error.h"
#include "base/word_list.h"

#include <stdlib.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    /* A few bytes of JSON can ask for any amount, so memory is limited to a base and a multiple of
     * the files' sizes. The best compressed meshes grow some 150 times. */
    BASE_MEGABYTES = 2048,
    MEMORY_PER_FILE_BYTE = 256,
    MOST_WARNED_EXTENSIONS = 16
};

static const char READ_EXTENSIONS[] =
    "KHR_draco_mesh_compression KHR_lights_punctual KHR_materials_emissive_strength "
    "KHR_materials_pbrSpecularGlossiness KHR_materials_transmission KHR_materials_unlit "
    "KHR_mesh_quantization KHR_texture_transform EXT_mesh_gpu_instancing EXT_meshopt_compression "
    "EXT_texture_webp";
/* Metadata, and other forms of what the file must also hold in a core one. */
static const char UNSEEN_EXTENSIONS[] =
    "KHR_xmp KHR_xmp_json_ld KHR_materials_variants KHR_meshopt_compression KHR_texture_basisu "
    "EXT_texture_avif MSFT_texture_dds MSFT_lod EXT_mesh_features EXT_instance_features "
    "EXT_structural_metadata EXT_mesh_manifold AGI_stk_metadata";

bool gesso_gltf_check(gesso_gltf *file, bool ok) {
    if (!ok && !file->has_failed) {
        file->has_failed = true;
        gesso_draft_blame(file->draft, false);
    }
    return ok;
}

bool gesso_gltf_charge(gesso_gltf *file, size_t count, size_t item_size) {
    file->bytes_left -= (double)count * (double)item_size;
    return !file->has_failed &&
           (file->bytes_left >= 0 ||
            gesso_gltf_fail(&file->root, "the model needs more memory than is allowed for a file "
                                         "of its size"));
}

void *gesso_gltf_allocate_own(gesso_gltf *file, size_t count, size_t item_size) {
    if (!gesso_gltf_charge(file, count, item_size)) {
        return NULL;
    }
    void *block = gesso_allocate_aligned(count, item_size, file->draft->error);
    gesso_gltf_check(file, block != NULL);
    return block;
}

bool gesso_gltf_adopt(gesso_gltf *file, void *block) {
    bool ok =
        !file->has_failed &&
        gesso_gltf_check(file, block && GESSO_APPEND(file->blocks, block, file->draft->error));
    if (!ok) {
        free(block);
    }
    return ok;
}

void *gesso_gltf_allocate(gesso_gltf *file, size_t count, size_t item_size) {
    if (!gesso_gltf_charge(file, count, item_size)) {
        return NULL;
    }
    void *block = gesso_allocate(count, item_size, file->draft->error);
    return gesso_gltf_adopt(file, block) ? block : NULL;
}

void *gesso_gltf_keep(gesso_gltf *file, size_t count, size_t item_size) {
    void *block = gesso_gltf_allocate(file, count, item_size);
    if (!block ||
        !gesso_gltf_check(file, GESSO_APPEND(file->rig->blocks, block, file->draft->error))) {
        return NULL;
    }
    file->blocks.count--;
    return block;
}

static size_t read_length(const uint8_t *bytes) {
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

/* Finds the first chunk of each of the two kinds. Others are to be passed over. */
static bool split_glb(gesso_gltf *file, gesso_bytes whole, gesso_gltf_span *json) {
    const gesso_gltf_item *root = &file->root;
    size_t version = read_length(whole.data + 4);
    size_t end = GESSO_MAX(read_length(whole.data + 8), (size_t)GLB_HEADER_BYTES);
    if (end > whole.size) {
        return gesso_gltf_fail(root, "the file is cut short: it has %zu of %zu bytes", whole.size,
                               end);
    }
    if (version != 2) {
        return gesso_gltf_fail(root, "GLB version %zu is not supported; convert it to glTF 2.0",
                               version);
    }
    for (size_t at = GLB_HEADER_BYTES; end - at >= CHUNK_HEADER_BYTES;) {
        const uint8_t *kind = whole.data + at + 4;
        gesso_gltf_span chunk = {whole.data + at + CHUNK_HEADER_BYTES,
                                 read_length(whole.data + at)};
        at += CHUNK_HEADER_BYTES;
        if (chunk.size > end - at) {
            return gesso_gltf_fail(root, "a chunk of %zu bytes reaches past the end of the file",
                                   chunk.size);
        }
        at += chunk.size;
        *json = !json->data && memcmp(kind, "JSON", 4) == 0 ? chunk : *json;
        file->chunk = !file->chunk.data && memcmp(kind, "BIN", 4) == 0 ? chunk : file->chunk;
    }
    return json->data || gesso_gltf_fail(root, "the GLB has no JSON chunk");
}

static bool parse(gesso_gltf *file, gesso_bytes whole) {
    bool is_binary = memcmp(whole.data, "glTF", 4) == 0;
    gesso_gltf_span json = {is_binary ? NULL : whole.data, whole.size};
    if ((is_binary && !split_glb(file, whole, &json)) || !json.data) {
        return false;
    }
    gesso_text text =
        gesso_text_after_byte_order_mark((gesso_text){(const char *)json.data, json.size});
    /* Some exporters pad with zeros, where the specification has spaces. */
    gesso_text content = gesso_text_trim(text);
    text = gesso_text_between(text.start, gesso_text_end(content));
    if (memchr(text.start, 0, GESSO_MIN(text.length, (size_t)4))) {
        return gesso_gltf_fail(&file->root, "not glTF: binary or UTF-16 data, not JSON in UTF-8");
    }
    if (!gesso_text_starts_with(content, "{")) {
        return gesso_gltf_fail(&file->root, "not glTF: it starts with neither '{' nor 'glTF'");
    }
    json_error_t fault;
    file->root.json = json_loadb(text.start, text.length, JSON_DECODE_INT_AS_REAL, &fault);
    if (file->root.json) {
        return true;
    }
    if (!*fault.text || json_error_code(&fault) == json_error_out_of_memory) {
        return gesso_gltf_check(file, gesso_fail_memory(file->draft->error));
    }
    file->has_failed = true;
    return gesso_fail_at(file->draft->error, file->draft->desc->path,
                         is_binary || fault.line < 0 ? 0 : (size_t)fault.line,
                         "the JSON is damaged: %s", fault.text);
}

static const char *extension_at(gesso_gltf *file, const char *list, size_t index) {
    const char *name =
        json_string_value(json_array_get(json_object_get(file->root.json, list), index));
    return name || gesso_gltf_fail(&file->root, "%s must hold names", list) ? name : "";
}

bool gesso_gltf_requires(gesso_gltf *file, const char *extension) {
    for (size_t i = 0; i < gesso_gltf_count(file, "extensionsRequired"); i++) {
        if (strcmp(extension_at(file, "extensionsRequired", i), extension) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extensions(gesso_gltf *file) {
    for (size_t i = 0; i < gesso_gltf_count(file, "extensionsRequired"); i++) {
        const char *name = extension_at(file, "extensionsRequired", i);
        if (!gesso_lists(READ_EXTENSIONS, name)) {
            gesso_gltf_fail(&file->root,
                            "the file requires the glTF extension %.100s, which is not supported",
                            name);
        }
    }
    size_t warned = 0;
    for (size_t i = 0; i < gesso_gltf_count(file, "extensionsUsed"); i++) {
        const char *name = extension_at(file, "extensionsUsed", i);
        if (!gesso_lists(READ_EXTENSIONS, name) && !gesso_lists(UNSEEN_EXTENSIONS, name) &&
            warned++ < MOST_WARNED_EXTENSIONS) {
            gesso_gltf_warn(&file->root,
                            "the glTF extension %.100s is not supported; drawn without it", name);
        }
    }
}

static void check_version(gesso_gltf *file) {
    gesso_gltf_item asset = gesso_gltf_member(&file->root, "asset");
    if (!gesso_gltf_require(&file->root, "asset") || !gesso_gltf_require(&asset, "version")) {
        return;
    }
    const char *version = gesso_gltf_text(&asset, "version", "");
    const char *least = gesso_gltf_text(&asset, "minVersion", "2.0");
    bool is_second = strncmp(version, "2.", 2) == 0 || strcmp(version, "2") == 0;
    if (!is_second || strcmp(least, "2.0") != 0) {
        gesso_gltf_fail(&file->root, "glTF %.20s is not supported; convert it to glTF 2.0",
                        is_second ? least : version);
    }
}

static void list_primitives(gesso_gltf *file) {
    size_t count = gesso_gltf_count(file, "meshes");
    size_t *first = file->first_primitives = gesso_gltf_allocate(file, count + 1, sizeof(size_t));
    for (size_t i = 0; first && i < count; i++) {
        gesso_gltf_item mesh = gesso_gltf_at(file, "meshes", i);
        first[i + 1] = first[i] + gesso_gltf_length(&mesh, "primitives");
    }
    size_t primitives = first ? first[count] : 0;
    file->primitives = gesso_gltf_allocate(file, primitives, sizeof *file->primitives);
    file->rig->bind_poses = gesso_gltf_keep(file, primitives, sizeof *file->rig->bind_poses);
}

static void make_tables(gesso_gltf *file) {
    file->buffers =
        gesso_gltf_allocate(file, gesso_gltf_count(file, "buffers"), sizeof *file->buffers);
    file->views =
        gesso_gltf_allocate(file, gesso_gltf_count(file, "bufferViews"), sizeof *file->views);
    file->accessors =
        gesso_gltf_allocate(file, gesso_gltf_count(file, "accessors"), sizeof *file->accessors);
    file->images =
        gesso_gltf_allocate(file, gesso_gltf_count(file, "images"), sizeof *file->images);
    file->materials =
        gesso_gltf_allocate(file, gesso_gltf_count(file, "materials") + 1, sizeof *file->materials);
}

static void publish(const gesso_rig *rig, gesso_model *model) {
    model->node_count = rig->node_names.count;
    model->node_names = rig->node_names.items;
    model->animation_count = rig->animation_names.count;
    model->animation_names = rig->animation_names.items;
    model->animation_seconds = rig->durations;
    model->camera_count = rig->camera_names.count;
    model->camera_names = rig->camera_names.items;
    model->light_count = rig->lights.count;
}

bool gesso_read_gltf(gesso_draft *draft, gesso_bytes whole) {
    static void (*const STEPS[])(gesso_gltf *) = {check_version,
                                                  check_extensions,
                                                  make_tables,
                                                  list_primitives,
                                                  gesso_gltf_decode_draco,
                                                  gesso_gltf_read_nodes,
                                                  gesso_gltf_read_animations,
                                                  gesso_gltf_read_scene};
    size_t limit = draft->desc->memory_limit_bytes;
    gesso_gltf file = {draft, draft->model.rig = gesso_rig_create(draft->error),
                       .bytes_left = limit ? (double)limit : BASE_MEGABYTES * 0x1p20};
    file.root.file = &file;
    file.read_paths = json_object();
    gesso_gltf_count_input(&file, whole.size);
    if (gesso_gltf_check(&file, file.rig != NULL) && parse(&file, whole)) {
        for (size_t i = 0; !file.has_failed && i < GESSO_COUNT(STEPS); i++) {
            STEPS[i](&file);
        }
        publish(file.rig, &draft->model);
    }
    json_decref(file.root.json);
    json_decref(file.read_paths);
    gesso_text_index_release(&file.image_contents);
    gesso_model_release(&file.decoded);
    for (size_t i = 0; i < file.blocks.count; i++) {
        free(file.blocks.items[i]);
    }
    free(file.blocks.items);
    return !file.has_failed;
}

void gesso_gltf_count_input(gesso_gltf *file, size_t size_bytes) {
    if (file->draft->desc->memory_limit_bytes == 0) {
        file->bytes_left += (double)size_bytes * MEMORY_PER_FILE_BYTE;
    }
}
