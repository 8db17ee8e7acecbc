/* Geomview's OFF, as text in three dimensions. Assimp drops faces of over nine corners, and reads
 * a file that is cut short without complaint. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/words.h"
#include "geometry/mesh_data.h"

#include <stdlib.h>
#include <strings.h>

typedef struct off_file {
    gesso_words words;
    gesso_faces faces;
    bool has_texcoords, has_colors, has_normals;
    size_t face_count;
    uint32_t *polygon;
    size_t polygon_capacity;
} off_file;

static bool take_prefix(gesso_words *words, const char *prefix) {
    bool found = strncasecmp(words->at, prefix, strlen(prefix)) == 0;
    words->at += found ? strlen(prefix) : 0;
    return found;
}

static bool read_header(off_file *file) {
    gesso_words *words = &file->words;
    gesso_words_skip_empty_lines(words);
    file->has_texcoords = take_prefix(words, "ST");
    file->has_colors = take_prefix(words, "C");
    file->has_normals = take_prefix(words, "N");
    if (!take_prefix(words, "OFF") && !gesso_is_digit(*words->at)) {
        return gesso_words_expected(words, "'OFF'");
    }
    gesso_words_skip_empty_lines(words);
    size_t *vertex_count = &file->faces.surface.mesh.vertex_count;
    if (!gesso_words_count(words, GESSO_MOST_MESH_ITEMS, "the vertex count", vertex_count) ||
        !gesso_words_count(words, GESSO_MOST_MESH_ITEMS, "the face count", &file->face_count)) {
        return false;
    }
    return *vertex_count <= (size_t)(words->end - words->at) / strlen("0 0 0\n") ||
           gesso_words_fail(words, "the file is too short for %zu vertices", *vertex_count);
}

/* Takes up to four values, less the last `kept` on the line: whole numbers to 255, or fractions. */
static bool read_color(gesso_words *words, size_t kept, uint8_t color[4], bool *found) {
    size_t count = 0;
    const char *first = words->at;
    while (gesso_words_next(words).length) {
        count++;
    }
    count = count > kept ? GESSO_MIN(count - kept, 4) : 0;
    words->at = first;
    double values[4];
    bool is_bytes = false;
    for (size_t i = 0; i < count; i++) {
        if (!gesso_words_real(words, &values[i])) {
            return false;
        }
        is_bytes |= values[i] > 1;
    }
    *found = count >= 3;
    for (size_t i = 0; i < 4; i++) {
        color[i] = *found && i < count ? gesso_unit_to_byte(values[i] / (is_bytes ? UINT8_MAX : 1))
                                       : UINT8_MAX;
    }
    return true;
}

static bool read_vertex(off_file *file, size_t index) {
    gesso_words *words = &file->words;
    gesso_mesh_data *mesh = &file->faces.surface.mesh;
    gesso_vector values = {0};
    bool found;
    if (!gesso_words_vector(words, &file->faces.positions[index]) ||
        (mesh->normals && !gesso_words_vector(words, &values))) {
        return false;
    }
    if (mesh->normals) {
        gesso_vector_store(values, mesh->normals[index]);
    }
    if (mesh->colors && !read_color(words, mesh->texcoords ? 2 : 0, mesh->colors[index], &found)) {
        return false;
    }
    for (size_t i = 0; mesh->texcoords && i < 2; i++) {
        if (!gesso_words_real(words, &values.x)) {
            return false;
        }
        mesh->texcoords[index][i] = (float)values.x;
    }
    return true;
}

static bool read_face(off_file *file) {
    gesso_words *words = &file->words;
    gesso_face face = {0};
    if (!gesso_words_count(words, GESSO_MOST_MESH_ITEMS, "a corner count", &face.count)) {
        return false;
    }
    gesso_error cause;
    for (size_t i = 0; i < face.count; i++) {
        size_t vertex;
        if (!gesso_words_count(words, file->faces.surface.mesh.vertex_count - 1, "a vertex index",
                               &vertex)) {
            return false;
        }
        if (!gesso_reserve(&file->polygon, &file->polygon_capacity, i + 1, sizeof(uint32_t),
                           &cause)) {
            return gesso_words_pass_on(words, &cause);
        }
        file->polygon[i] = (uint32_t)vertex;
    }
    uint8_t color[4];
    bool has_color;
    if (!read_color(words, 0, color, &has_color)) {
        return false;
    }
    face.vertices = file->polygon;
    face.color = has_color ? color : NULL;
    return gesso_faces_add(&file->faces, &face, &cause) || gesso_words_pass_on(words, &cause);
}

static bool allocate_vertices(off_file *file, gesso_error *error) {
    gesso_mesh_data *mesh = &file->faces.surface.mesh;
    size_t count = mesh->vertex_count;
    file->faces.positions = gesso_allocate(count, sizeof(gesso_vector), error);
    mesh->normals = file->has_normals ? gesso_allocate(count, sizeof(float[3]), error) : NULL;
    mesh->colors = file->has_colors ? gesso_allocate(count, sizeof(uint8_t[4]), error) : NULL;
    mesh->texcoords = file->has_texcoords ? gesso_allocate(count, sizeof(float[2]), error) : NULL;
    return file->faces.positions && (mesh->normals || !file->has_normals) &&
           (mesh->colors || !file->has_colors) && (mesh->texcoords || !file->has_texcoords);
}

bool gesso_read_off(gesso_draft *draft, gesso_bytes file) {
    off_file off = {.words = gesso_words_start(file, draft->desc->path, draft->error)};
    bool ok = read_header(&off) && gesso_draft_blame(draft, allocate_vertices(&off, draft->error));
    size_t vertex_count = off.faces.surface.mesh.vertex_count;
    for (size_t row = 0; ok && vertex_count && row < vertex_count + off.face_count; row++) {
        gesso_words_next_line(&off.words);
        gesso_words_skip_empty_lines(&off.words);
        ok = row < vertex_count ? read_vertex(&off, row) : read_face(&off);
    }
    ok = ok && gesso_faces_finish(&off.faces, draft);
    gesso_faces_release(&off.faces);
    free(off.polygon);
    return ok;
}
