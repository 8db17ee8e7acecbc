#include "geometry/mesh_data.h"

#include "base/memory.h"
#include "geometry/weld.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Bounds the search among the different vertices at one position. */
    MOST_COMPARISONS = 16
};

static const struct {
    size_t offset, bytes;
} ATTRIBUTES[GESSO_MESH_ATTRIBUTES] = {
    {offsetof(gesso_mesh_data, positions), sizeof(float[3])},
    {offsetof(gesso_mesh_data, normals), sizeof(float[3])},
    {offsetof(gesso_mesh_data, texcoords), sizeof(float[2])},
    {offsetof(gesso_mesh_data, tangents), sizeof(float[4])},
    {offsetof(gesso_mesh_data, colors), sizeof(uint8_t[4])},
    {offsetof(gesso_mesh_data, second_texcoords), sizeof(float[2])},
};

size_t gesso_attribute_bytes(size_t attribute) {
    return ATTRIBUTES[attribute].bytes;
}

uint8_t *gesso_attribute_get(const gesso_mesh_data *mesh, size_t attribute) {
    uint8_t *array;
    memcpy(&array, (const char *)mesh + ATTRIBUTES[attribute].offset, sizeof array);
    return array;
}

void gesso_attribute_set(gesso_mesh_data *mesh, size_t attribute, void *array) {
    memcpy((char *)mesh + ATTRIBUTES[attribute].offset, &array, sizeof array);
}

void gesso_mesh_data_release(gesso_mesh_data *mesh) {
    if (!mesh) {
        return;
    }
    for (size_t attribute = 0; attribute < GESSO_MESH_ATTRIBUTES; attribute++) {
        free(gesso_attribute_get(mesh, attribute));
    }
    free(mesh->triangles);
    free(mesh->lines);
    *mesh = (gesso_mesh_data){0};
}

bool gesso_mesh_data_check(const gesso_mesh_data *mesh, gesso_error *error) {
    if (GESSO_MAX(mesh->vertex_count, mesh->triangle_count) > GESSO_MOST_MESH_ITEMS) {
        return gesso_fail(error, "more than %d vertices or triangles", GESSO_MOST_MESH_ITEMS);
    }
    if (!mesh->vertex_count || !mesh->positions || (mesh->triangle_count && !mesh->triangles)) {
        return gesso_fail(error, "a mesh lacks its vertices or its triangles");
    }
    const uint32_t *corners = (const uint32_t *)mesh->triangles;
    uint32_t highest = 0;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        highest = GESSO_MAX(highest, corners[corner]);
    }
    if (highest >= mesh->vertex_count) {
        return gesso_fail(error, "a triangle uses index %u, but there are %zu vertices", highest,
                          mesh->vertex_count);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const float *position = mesh->positions[vertex];
        if (!isfinite(position[0]) || !isfinite(position[1]) || !isfinite(position[2])) {
            return gesso_fail(error, "vertex %zu is NaN, infinite or too large", vertex + 1);
        }
    }
    return true;
}

static void pick_items(const uint8_t *source, size_t bytes, const uint32_t *picks, size_t count,
                       uint8_t *result) {
    if (!picks) {
        memcpy(result, source, count * bytes);
        return;
    }
    /* Picks mostly come in runs, which are copied whole. */
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && picks[end] == picks[end - 1] + 1) {
            end++;
        }
        memcpy(result + first * bytes, source + picks[first] * bytes, (end - first) * bytes);
    }
}

bool gesso_mesh_data_pick(const gesso_mesh_data *source, const uint32_t *picks, size_t count,
                          gesso_mesh_data *result, gesso_error *error) {
    for (size_t attribute = 0; attribute < GESSO_MESH_ATTRIBUTES; attribute++) {
        const uint8_t *from = gesso_attribute_get(source, attribute);
        if (!from) {
            continue;
        }
        uint8_t *to = gesso_allocate_aligned(count, ATTRIBUTES[attribute].bytes, error);
        if (!to) {
            return false;
        }
        pick_items(from, ATTRIBUTES[attribute].bytes, picks, count, to);
        free(gesso_attribute_get(result, attribute));
        gesso_attribute_set(result, attribute, to);
    }
    result->vertex_count = count;
    return true;
}

bool gesso_mesh_data_copy(const gesso_mesh_data *source, gesso_mesh_data *copy,
                          gesso_error *error) {
    *copy = (gesso_mesh_data){.triangle_count = source->triangle_count,
                              .line_count = source->line_count};
    if (source->triangles &&
        (copy->triangles = gesso_allocate(copy->triangle_count, sizeof *copy->triangles, error))) {
        memcpy(copy->triangles, source->triangles, copy->triangle_count * sizeof *copy->triangles);
    }
    if (source->lines &&
        (copy->lines = gesso_allocate(copy->line_count, sizeof *copy->lines, error))) {
        memcpy(copy->lines, source->lines, copy->line_count * sizeof *copy->lines);
    }
    return !copy->triangles == !source->triangles && !copy->lines == !source->lines &&
           gesso_mesh_data_pick(source, NULL, source->vertex_count, copy, error);
}

static void renumber_corners(gesso_mesh_data *mesh, const uint32_t *numbers) {
    uint32_t *corners = (uint32_t *)mesh->triangles;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        corners[corner] = numbers[corners[corner]];
    }
}

static bool keep_used(gesso_mesh_data *mesh, const uint8_t *used, gesso_error *error) {
    uint32_t *numbers = gesso_allocate(mesh->vertex_count, 2 * sizeof *numbers, error);
    if (!numbers) {
        return false;
    }
    uint32_t *picks = numbers + mesh->vertex_count;
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        numbers[vertex] = count;
        picks[count] = vertex;
        count += used[vertex];
    }
    renumber_corners(mesh, numbers);
    bool ok = gesso_mesh_data_pick(mesh, picks, count, mesh, error);
    free(numbers);
    return ok;
}

bool gesso_mesh_data_drop_unused(gesso_mesh_data *mesh, gesso_error *error) {
    size_t corner_count = 3 * mesh->triangle_count;
    if (corner_count == 0) {
        return true;
    }
    uint8_t *used = gesso_allocate(mesh->vertex_count, 1, error);
    if (!used) {
        return false;
    }
    const uint32_t *corners = (const uint32_t *)mesh->triangles;
    for (size_t corner = 0; corner < corner_count; corner++) {
        used[corners[corner]] = 1;
    }
    bool ok = !memchr(used, 0, mesh->vertex_count) || keep_used(mesh, used, error);
    free(used);
    return ok;
}

static bool vertices_alike(const gesso_mesh_data *mesh, size_t a, size_t b) {
    for (size_t attribute = 1; attribute < GESSO_MESH_ATTRIBUTES; attribute++) {
        const uint8_t *array = gesso_attribute_get(mesh, attribute);
        size_t bytes = ATTRIBUTES[attribute].bytes;
        if (array && memcmp(array + a * bytes, array + b * bytes, bytes) != 0) {
            return false;
        }
    }
    return true;
}

bool gesso_mesh_data_share_vertices(gesso_mesh_data *mesh, gesso_error *error) {
    uint32_t *shared = gesso_allocate(mesh->vertex_count, 2 * sizeof *shared, error);
    if (!shared || !gesso_find_first_equal(mesh->positions, mesh->vertex_count, shared, error)) {
        free(shared);
        return false;
    }
    /* Chains the different vertices at one position. No chain leads to 0, so 0 ends one. */
    uint32_t *next = shared + mesh->vertex_count;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        uint32_t other = shared[vertex];
        for (size_t tried = 1; other != vertex && !vertices_alike(mesh, other, vertex); tried++) {
            if (!next[other] || tried == MOST_COMPARISONS) {
                next[other] = vertex;
            }
            other = next[other];
        }
        shared[vertex] = other;
    }
    renumber_corners(mesh, shared);
    free(shared);
    return true;
}

void gesso_mapping_columns(const gesso_texture_mapping *mapping, float columns[3][2]) {
    bool is_scaled = mapping->scale[0] != 0 || mapping->scale[1] != 0;
    double angle = mapping->rotation_degrees * M_PI / 180;
    const double turned[2][2] = {{cos(angle), -sin(angle)}, {sin(angle), cos(angle)}};
    for (size_t i = 0; i < 4; i++) {
        columns[i / 2][i % 2] =
            (float)(turned[i / 2][i % 2] * (is_scaled ? mapping->scale[i / 2] : 1));
    }
    memcpy(columns[2], mapping->offset, sizeof columns[2]);
}
