/* Buffers, from the GLB, a data URI or another file, and views of them. */
#include "formats/mesh/gltf/gltf.h"

#include "formats/mesh/sibling.h"

enum {
    DIGIT_BITS = 6,
    NO_DIGIT = UINT8_MAX
};

static const gesso_gltf_span NOTHING = {0};

bool gesso_gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

gesso_gltf_span gesso_gltf_decode_uri(const gesso_gltf_item *item, const char *uri) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static const char MARK[] = ";base64,";
    const char *text = strstr(uri, MARK);
    if (!text) {
        gesso_gltf_fail(item, "its data URI is not in base64");
        return NOTHING;
    }
    text += strlen(MARK);
    uint8_t values[UINT8_MAX + 1];
    memset(values, NO_DIGIT, sizeof values);
    for (size_t i = 0; i < strlen(DIGITS); i++) {
        values[(uint8_t)DIGITS[i]] = (uint8_t)i;
    }
    uint8_t *bytes = gesso_gltf_allocate(item->file, strlen(text) / 4 + 1, 3);
    size_t size = 0;
    for (uint32_t bits = 0, held = 0; bytes && *text && *text != '='; text++) {
        uint8_t value = values[(uint8_t)*text];
        if (value != NO_DIGIT) {
            bits = bits << DIGIT_BITS | value;
            held += DIGIT_BITS;
        } else if (!gesso_is_space(*text)) {
            gesso_gltf_fail(item, "its data URI holds a character that is not of base64");
            return NOTHING;
        }
        if (held >= 8) {
            held -= 8;
            bytes[size++] = (uint8_t)(bits >> held);
        }
    }
    return (gesso_gltf_span){bytes, size};
}

static gesso_gltf_span read_file(gesso_gltf *file, const char *name) {
    const gesso_model_desc *desc = file->draft->desc;
    char path[PATH_MAX];
    gesso_sibling result = gesso_find_sibling(desc, desc->path, name, path);
    if (result == GESSO_SIBLING_OUTSIDE) {
        gesso_gltf_fail(&file->root, GESSO_OUTSIDE_MESSAGE, "file", name);
    } else if (result == GESSO_SIBLING_MISSING) {
        gesso_gltf_fail(&file->root, "cannot find %s", name);
    }
    gesso_bytes bytes = {0};
    if (file->has_failed) {
        return NOTHING;
    }
    gesso_gltf_check(
        file, gesso_read_file(path, GESSO_MESH_FILE_LIMIT_BYTES, &bytes, file->draft->error));
    /* Any number of buffers may name one file, and only the first earns memory. */
    bool is_first = !json_object_get(file->read_paths, path);
    if (is_first && json_object_set_new_nocheck(file->read_paths, path, json_true()) == 0) {
        gesso_gltf_count_input(file, bytes.size);
    }
    return gesso_gltf_adopt(file, bytes.data) && gesso_gltf_charge(file, bytes.size, 1)
               ? (gesso_gltf_span){bytes.data, bytes.size}
               : NOTHING;
}

static gesso_gltf_span read_buffer(gesso_gltf *file, size_t index) {
    gesso_gltf_item buffer = gesso_gltf_at(file, "buffers", index);
    size_t size = gesso_gltf_required_size(&buffer, "byteLength");
    const char *uri = gesso_gltf_text(&buffer, "uri", NULL);
    gesso_gltf_span found = !uri                          ? (index == 0 ? file->chunk : NOTHING)
                            : gesso_gltf_is_data_uri(uri) ? gesso_gltf_decode_uri(&buffer, uri)
                                                          : read_file(file, uri);
    if (!found.data) {
        gesso_gltf_fail(&buffer, "it has no uri, and is not a GLB's binary chunk");
    } else if (found.size < size) {
        gesso_gltf_fail(&buffer, "it is cut short: it has %zu of %zu bytes", found.size, size);
    }
    return file->has_failed ? NOTHING : (gesso_gltf_span){found.data, size};
}

/* For a view, and for its compressed form. */
static gesso_gltf_span slice(const gesso_gltf_item *item) {
    gesso_gltf *file = item->file;
    size_t offset = gesso_gltf_size(item, "byteOffset", 0);
    size_t size = gesso_gltf_required_size(item, "byteLength");
    size_t index = gesso_gltf_required_index(item, "buffer", "buffers");
    if (file->has_failed) {
        return NOTHING;
    }
    gesso_gltf_span *buffer = &file->buffers[index];
    if (!buffer->data) {
        *buffer = read_buffer(file, index);
    }
    if (offset + size > buffer->size) {
        gesso_gltf_fail(item, "it reaches to byte %zu of buffers[%zu], which has %zu",
                        offset + size, index, buffer->size);
    }
    return file->has_failed ? NOTHING : (gesso_gltf_span){buffer->data + offset, size};
}

gesso_gltf_span gesso_gltf_view(gesso_gltf *file, size_t index) {
    if (file->has_failed) {
        return NOTHING;
    }
    gesso_gltf_span *known = &file->views[index];
    if (!known->data) {
        gesso_gltf_item view = gesso_gltf_at(file, "bufferViews", index);
        gesso_gltf_item packed = gesso_gltf_extension(&view, "EXT_meshopt_compression");
        bool decodes = packed.json && gesso_gltf_requires(file, "EXT_meshopt_compression");
        *known = decodes ? gesso_gltf_decode_meshopt(&packed, slice(&packed)) : slice(&view);
    }
    return *known;
}
