#include "formats/mesh/faces.h"

#include "base/memory.h"
#include "geometry/mesh_data.h"
#include "geometry/triangulate.h"

#include <stdlib.h>
#include <string.h>

bool gesso_faces_reserve(gesso_faces *faces, size_t more_triangles, gesso_error *error) {
    gesso_mesh_data *mesh = &faces->surface.mesh;
    size_t needed = mesh->triangle_count + more_triangles;
    if (needed > GESSO_MOST_MESH_ITEMS) {
        return gesso_fail(error, "more than %d triangles", GESSO_MOST_MESH_ITEMS);
    }
    return gesso_reserve(&mesh->triangles, &faces->triangle_capacity, needed,
                         sizeof *mesh->triangles, error);
}

/* Lengthens a per-triangle array to `needed`, with `fill` in every new byte. */
static bool extend(void *array_address, size_t *count, size_t *capacity, size_t needed,
                   size_t item_size, int fill, gesso_error *error) {
    if (!gesso_reserve(array_address, capacity, needed, item_size, error)) {
        return false;
    }
    char *array;
    memcpy(&array, array_address, sizeof array);
    memset(array + *count * item_size, fill, (needed - *count) * item_size);
    *count = needed;
    return true;
}

static bool extend_attributes(gesso_faces *faces, const gesso_face *face, size_t needed,
                              gesso_error *error) {
    return (!(face->texcoords || faces->texcoords) ||
            extend(&faces->texcoords, &faces->texcoord_count, &faces->texcoord_capacity, needed,
                   sizeof *faces->texcoords, 0, error)) &&
           (!(face->color || faces->colors) ||
            extend(&faces->colors, &faces->color_count, &faces->color_capacity, needed,
                   sizeof *faces->colors, UINT8_MAX, error)) &&
           (!(face->material || faces->surface.triangle_materials) ||
            extend(&faces->surface.triangle_materials, &faces->material_count,
                   &faces->material_capacity, needed, sizeof(uint32_t), 0, error));
}

bool gesso_faces_add(gesso_faces *faces, const gesso_face *face, gesso_error *error) {
    if (face->count < 3) {
        return true;
    }
    gesso_mesh_data *mesh = &faces->surface.mesh;
    size_t first = mesh->triangle_count;
    size_t end = first + face->count - 2;
    if (!gesso_faces_reserve(faces, face->count - 2, error) ||
        !extend_attributes(faces, face, end, error) ||
        !gesso_triangulate(faces->positions, face->vertices, face->count, mesh->triangles + first,
                           error)) {
        return false;
    }
    for (size_t triangle = first; triangle < end; triangle++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t number = mesh->triangles[triangle][corner];
            mesh->triangles[triangle][corner] = face->vertices[number];
            if (face->texcoords) {
                memcpy(faces->texcoords[triangle][corner], face->texcoords + 2 * number,
                       sizeof(float[2]));
            }
        }
        if (face->color) {
            memcpy(faces->colors[triangle], face->color, sizeof *faces->colors);
        }
        if (face->material) {
            faces->surface.triangle_materials[triangle] = face->material;
        }
    }
    mesh->triangle_count = end;
    return true;
}

/* Gives each corner a vertex of its own with its face's attributes. */
static bool apply_face_attributes(gesso_faces *faces, gesso_error *error) {
    gesso_mesh_data *mesh = &faces->surface.mesh;
    uint32_t *corners = (uint32_t *)mesh->triangles;
    size_t count = 3 * mesh->triangle_count;
    if (!gesso_mesh_data_pick(mesh, corners, count, mesh, error)) {
        return false;
    }
    if (faces->texcoords) {
        free(mesh->texcoords);
        mesh->texcoords = (float(*)[2])faces->texcoords;
        faces->texcoords = NULL;
    }
    if (faces->colors) {
        mesh->colors = gesso_allocate(count, sizeof *mesh->colors, error);
        if (!mesh->colors) {
            return false;
        }
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        corners[corner] = corner;
        if (faces->colors) {
            memcpy(mesh->colors[corner], faces->colors[corner / 3], sizeof *mesh->colors);
        }
    }
    return true;
}

/* Scanners write an alpha of 0 throughout where they mean none. */
static bool settle_alpha(gesso_mesh_data *mesh) {
    uint8_t lowest = UINT8_MAX;
    uint8_t highest = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        lowest = GESSO_MIN(lowest, mesh->colors[vertex][3]);
        highest = GESSO_MAX(highest, mesh->colors[vertex][3]);
    }
    for (size_t vertex = 0; highest == 0 && vertex < mesh->vertex_count; vertex++) {
        mesh->colors[vertex][3] = UINT8_MAX;
    }
    return highest > 0 && lowest < UINT8_MAX;
}

bool gesso_faces_finish(gesso_faces *faces, gesso_draft *draft) {
    gesso_mesh_data *mesh = &faces->surface.mesh;
    if (!gesso_draft_narrow(draft, &faces->surface, faces->positions, mesh->vertex_count,
                            (const uint32_t *)mesh->triangles, 3 * mesh->triangle_count, 1)) {
        return false;
    }
    free(faces->positions);
    faces->positions = NULL;
    if (mesh->colors) {
        free(faces->colors);
        faces->colors = NULL;
    }
    if ((faces->texcoords || faces->colors) && !apply_face_attributes(faces, draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    for (size_t vertex = 0; mesh->texcoords && vertex < mesh->vertex_count; vertex++) {
        mesh->texcoords[vertex][1] = 1 - mesh->texcoords[vertex][1];
    }
    bool is_translucent = mesh->colors && settle_alpha(mesh);
    if (!gesso_draft_add_surface(draft, &faces->surface)) {
        return false;
    }
    for (size_t i = 0; is_translucent && i < draft->model.material_count; i++) {
        draft->model.materials[i].alpha_mode = GESSO_MODEL_ALPHA_BLEND;
    }
    return true;
}

void gesso_faces_release(gesso_faces *faces) {
    gesso_surface_release(&faces->surface);
    free(faces->positions);
    free(faces->texcoords);
    free(faces->colors);
}
