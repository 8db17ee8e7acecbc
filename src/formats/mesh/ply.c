/* PLY's data, as text or binary of either byte order: vertices, faces and triangle strips. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/ply_header.h"

#include <stdlib.h>

typedef struct ply_file {
    gesso_draft *draft;
    gesso_words words;
    gesso_ply_header header;
    gesso_faces faces;
    /* The row being read. */
    const gesso_ply_element *element;
    size_t row;
    double values[GESSO_PLY_ROLES];
    uint32_t *indices; /* RESTART between strips */
    float *texcoords;
    size_t index_count, index_capacity, texcoord_count, texcoord_capacity;
    bool is_strip, is_skipped;
} ply_file;

static const uint32_t RESTART = UINT32_MAX;

/* Binary data has no lines, so the row is named in both kinds of file. */
static bool pass_on_in_row(const ply_file *file, const gesso_error *cause) {
    const gesso_ply_element *element = file->element;
    gesso_error placed;
    gesso_fail_because(&placed, cause, "%.*s %zu of %zu: %s", GESSO_QUOTE(element->name),
                       file->row + 1, element->count, cause->message);
    return gesso_pass_on_at(file->words.error, file->words.path,
                            file->header.is_text ? gesso_words_line(&file->words) : 0, &placed);
}

static bool fail_in_row(const ply_file *file, const char *cause) {
    gesso_error written;
    gesso_fail(&written, "%s", cause);
    return pass_on_in_row(file, &written);
}

static inline double decode(const char *at, gesso_ply_type type, bool is_swapped) {
    /* The file's padding makes it safe to load the widest type. */
    union {
        uint64_t bits;
        int8_t int8;
        uint8_t uint8;
        int16_t int16;
        uint16_t uint16;
        int32_t int32;
        uint32_t uint32;
        float float32;
        double float64;
    } value;
    memcpy(&value, at, sizeof value);
    if (is_swapped) {
        memcpy(&value, at + gesso_ply_type_bytes(type) - sizeof value, sizeof value);
        value.bits = __builtin_bswap64(value.bits);
    }
    switch (type) {
    case GESSO_PLY_INT8:
        return value.int8;
    case GESSO_PLY_UINT8:
        return value.uint8;
    case GESSO_PLY_INT16:
        return value.int16;
    case GESSO_PLY_UINT16:
        return value.uint16;
    case GESSO_PLY_INT32:
        return value.int32;
    case GESSO_PLY_UINT32:
        return value.uint32;
    case GESSO_PLY_FLOAT32:
        return value.float32;
    default:
        return value.float64;
    }
}

static inline bool read_value(ply_file *file, gesso_ply_type type, double *value) {
    gesso_words *words = &file->words;
    if (file->header.is_text) {
        return gesso_words_try_real(words, value) || gesso_words_real_or_nan(words, value);
    }
    *value = decode(words->at, type, file->header.is_swapped);
    words->at += gesso_ply_type_bytes(type);
    return words->at <= words->end || fail_in_row(file, "the file is cut short");
}

static bool store_index(ply_file *file, size_t at, double value) {
    size_t vertex_count = file->faces.surface.mesh.vertex_count;
    if (value >= 0 && value < (double)vertex_count && value == (uint32_t)value) {
        file->indices[at] = (uint32_t)value;
        return true;
    }
    file->indices[at] = RESTART;
    if (file->is_strip && (value == -1 || value == RESTART)) {
        return true;
    }
    gesso_error cause;
    gesso_fail(&cause, "vertex index %.10g does not exist: there are %zu", value, vertex_count);
    return pass_on_in_row(file, &cause);
}

static bool read_list(ply_file *file, const gesso_ply_property *property) {
    double value;
    if (!read_value(file, property->count_type, &value)) {
        return false;
    }
    if (!(value >= 0 && value <= (double)(file->words.end - file->words.at))) {
        return fail_in_row(file, "the file is cut short, or a list's length is wrong");
    }
    size_t count = (size_t)value;
    gesso_ply_role role = file->is_skipped ? GESSO_PLY_UNUSED : property->role;
    gesso_error cause;
    bool ok = true;
    if (role == GESSO_PLY_INDEX_LIST) {
        file->index_count = count;
        ok = gesso_reserve(&file->indices, &file->index_capacity, count, sizeof(uint32_t), &cause);
    } else if (role == GESSO_PLY_TEXCOORD_LIST) {
        file->texcoord_count = count;
        ok =
            gesso_reserve(&file->texcoords, &file->texcoord_capacity, count, sizeof(float), &cause);
    }
    if (!ok) {
        return pass_on_in_row(file, &cause);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_value(file, property->type, &value) ||
            (role == GESSO_PLY_INDEX_LIST && !store_index(file, i, value))) {
            return false;
        }
        if (role == GESSO_PLY_TEXCOORD_LIST) {
            file->texcoords[i] = (float)value;
        }
    }
    return true;
}

static inline bool read_row(ply_file *file) {
    const gesso_ply_property *property = &file->header.properties[file->element->first_property];
    const gesso_ply_property *end = property + file->element->property_count;
    if (file->header.is_text) {
        gesso_words_skip_empty_lines(&file->words);
    }
    for (; property < end; property++) {
        if (property->count_type == GESSO_PLY_NO_TYPE
                ? !read_value(file, property->type, &file->values[property->role])
                : !read_list(file, property)) {
            return false;
        }
    }
    return !file->header.is_text || !gesso_words_more(&file->words) ||
           fail_in_row(file, "more values than the header declares");
}

static bool has_roles(const gesso_ply_element *element, size_t first, size_t count) {
    bool all = true;
    for (size_t role = first; role < first + count; role++) {
        all &= element->types[role] != GESSO_PLY_NO_TYPE;
    }
    return all;
}

static void store_color(const ply_file *file, uint8_t color[4]) {
    for (size_t i = 0; i < 4; i++) {
        gesso_ply_type type = file->element->types[GESSO_PLY_RED + i];
        double value = file->values[GESSO_PLY_RED + i];
        /* Some exporters write floats up to 255. */
        bool is_fraction = type >= GESSO_PLY_FLOAT32 && value < 2;
        double full = is_fraction ? 1 : type == GESSO_PLY_UINT16 ? UINT16_MAX : UINT8_MAX;
        color[i] = type == GESSO_PLY_NO_TYPE ? UINT8_MAX : gesso_unit_to_byte(value / full);
    }
}

static bool store_vertex(ply_file *file) {
    const double *values = file->values;
    gesso_mesh_data *mesh = &file->faces.surface.mesh;
    file->faces.positions[file->row] = (gesso_vector){values[0], values[1], values[2]};
    for (size_t i = 0; mesh->normals && i < 3; i++) {
        mesh->normals[file->row][i] = (float)values[GESSO_PLY_NORMAL_X + i];
    }
    for (size_t i = 0; mesh->texcoords && i < 2; i++) {
        mesh->texcoords[file->row][i] = (float)values[GESSO_PLY_U + i];
    }
    if (mesh->colors) {
        store_color(file, mesh->colors[file->row]);
    }
    return (isfinite(values[0]) && isfinite(values[1]) && isfinite(values[2])) ||
           fail_in_row(file, "a coordinate is NaN or infinite");
}

static bool add_strips(ply_file *file, gesso_face face, gesso_error *error) {
    uint32_t triangle[3];
    face.vertices = triangle;
    face.count = 3;
    for (size_t i = 0, run = 0; i < file->index_count; i++) {
        run = file->indices[i] == RESTART ? 0 : run + 1;
        if (run < 3) {
            continue;
        }
        triangle[0] = file->indices[i - 1 - run % 2];
        triangle[1] = file->indices[i - 2 + run % 2];
        triangle[2] = file->indices[i];
        /* A repeated vertex only turns the strip. */
        if (triangle[0] != triangle[1] && triangle[1] != triangle[2] &&
            triangle[2] != triangle[0] && !gesso_faces_add(&file->faces, &face, error)) {
            return false;
        }
    }
    return true;
}

static bool store_face(ply_file *file) {
    gesso_face face = {.vertices = file->indices, .count = file->index_count};
    uint8_t color[4];
    if (has_roles(file->element, GESSO_PLY_RED, 3)) {
        store_color(file, color);
        face.color = color;
    }
    double texture = file->values[GESSO_PLY_TEXTURE_NUMBER];
    if (texture > 0 && texture < (double)file->draft->model.material_count) {
        face.material = (uint32_t)texture;
    }
    if (!file->is_strip && file->texcoord_count == 2 * face.count) {
        face.texcoords = file->texcoords;
    }
    gesso_error cause;
    return (file->is_strip ? add_strips(file, face, &cause)
                           : gesso_faces_add(&file->faces, &face, &cause)) ||
           pass_on_in_row(file, &cause);
}

/* Copies rows for as long as they are what nearly every large file holds: a count of 3 in one
 * byte, and three 32-bit indices in range. Room for them has been reserved. */
static void copy_plain_triangles(ply_file *file) {
    const gesso_ply_property *list = &file->header.properties[file->element->first_property];
    gesso_mesh_data *mesh = &file->faces.surface.mesh;
    if (file->header.is_text || file->header.is_swapped || file->is_strip ||
        file->element->property_count != 1 || gesso_ply_type_bytes(list->count_type) != 1 ||
        (list->type != GESSO_PLY_INT32 && list->type != GESSO_PLY_UINT32) ||
        mesh->triangle_count > 0) {
        return;
    }
    const size_t row_bytes = 1 + sizeof(uint32_t[3]);
    const char *at = file->words.at;
    size_t most = GESSO_MIN(file->element->count, (size_t)(file->words.end - at) / row_bytes);
    size_t row = 0;
    for (; row < most && *at == 3; row++, at += row_bytes) {
        uint32_t *triangle = memcpy(mesh->triangles[row], at + 1, sizeof(uint32_t[3]));
        if (GESSO_MAX(triangle[0], GESSO_MAX(triangle[1], triangle[2])) >= mesh->vertex_count) {
            break;
        }
    }
    file->words.at = at;
    file->row = mesh->triangle_count = row;
}

static bool allocate_vertices(ply_file *file, gesso_error *error) {
    const gesso_ply_element *element = file->element;
    gesso_mesh_data *mesh = &file->faces.surface.mesh;
    size_t count = mesh->vertex_count = element->count;
    if (!has_roles(element, GESSO_PLY_X, 3)) {
        return gesso_fail(error, "the vertices lack x, y or z");
    }
    file->faces.positions = gesso_allocate_aligned(count, sizeof(gesso_vector), error);
    bool ok = file->faces.positions != NULL;
    if (has_roles(element, GESSO_PLY_NORMAL_X, 3)) {
        ok &= (mesh->normals = gesso_allocate(count, sizeof *mesh->normals, error)) != NULL;
    }
    if (has_roles(element, GESSO_PLY_RED, 3)) {
        ok &= (mesh->colors = gesso_allocate(count, sizeof *mesh->colors, error)) != NULL;
    }
    if (has_roles(element, GESSO_PLY_U, 2)) {
        ok &= (mesh->texcoords = gesso_allocate(count, sizeof *mesh->texcoords, error)) != NULL;
    }
    return ok;
}

/* Keeps a wrong count from sizing an allocation. */
static bool check_room(const ply_file *file) {
    const gesso_ply_element *element = file->element;
    uint64_t row_bytes = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        const gesso_ply_property *property = &file->header.properties[element->first_property + i];
        bool is_list = property->count_type != GESSO_PLY_NO_TYPE;
        row_bytes += file->header.is_text
                         ? 1
                         : gesso_ply_type_bytes(is_list ? property->count_type : property->type);
    }
    return row_bytes * element->count <= (uint64_t)(file->words.end - file->words.at) ||
           gesso_draft_fail(file->draft, "the file is cut short: no room for %zu of '%.*s'",
                            element->count, GESSO_QUOTE(element->name));
}

typedef bool row_handler(ply_file *file);

static bool read_element(ply_file *file, const gesso_ply_element *element, row_handler *store) {
    gesso_draft *draft = file->draft;
    file->element = element;
    file->row = file->texcoord_count = 0;
    file->is_skipped = store != store_face;
    file->is_strip = gesso_text_equals_any_case(element->name, "tristrips");
    memset(file->values, 0, sizeof file->values);
    if (!check_room(file) || (store == store_vertex &&
                              !gesso_draft_blame(draft, allocate_vertices(file, draft->error)))) {
        return false;
    }
    if (store == store_face && element->count > 0) {
        if (!has_roles(element, GESSO_PLY_INDEX_LIST, 1)) {
            return gesso_draft_fail(draft, "the faces lack the list 'vertex_indices'");
        }
        if (!gesso_faces_reserve(&file->faces, element->count, draft->error)) {
            return gesso_draft_blame(draft, false);
        }
        copy_plain_triangles(file);
    }
    for (; element->property_count > 0 && file->row < element->count; file->row++) {
        if (!read_row(file) || (store && !store(file))) {
            return false;
        }
    }
    return true;
}

/* Faces need the vertices, which may come after them, so those are read first. */
static bool read_elements(ply_file *file) {
    const gesso_ply_element *elements = file->header.elements;
    const char *start = file->words.at;
    size_t vertices = 0;
    for (; vertices < file->header.element_count; vertices++) {
        bool found = gesso_text_equals_any_case(elements[vertices].name, "vertex");
        if (!read_element(file, &elements[vertices], found ? store_vertex : NULL)) {
            return false;
        }
        if (found) {
            break;
        }
    }
    const char *after_vertices = file->words.at;
    file->words.at = start;
    for (size_t i = 0; i < file->header.element_count; i++) {
        bool has_faces = gesso_text_equals_any_case(elements[i].name, "face") ||
                         gesso_text_equals_any_case(elements[i].name, "tristrips");
        if (i == vertices) {
            file->words.at = after_vertices;
        } else if (!read_element(file, &elements[i], has_faces ? store_face : NULL)) {
            return false;
        }
    }
    if (gesso_words_skip_empty_lines(&file->words)) {
        gesso_warn(&file->draft->desc->warnings,
                   "%s: data beyond what the header declares is ignored", file->words.path);
    }
    return true;
}

bool gesso_read_ply(gesso_draft *draft, gesso_bytes file) {
    ply_file ply = {.draft = draft,
                    .words = gesso_words_start(file, draft->desc->path, draft->error)};
    bool ok = gesso_ply_read_header(draft, &ply.words, &ply.header) && read_elements(&ply) &&
              gesso_faces_finish(&ply.faces, draft);
    gesso_faces_release(&ply.faces);
    free(ply.indices);
    free(ply.texcoords);
    return ok;
}
