/* Binary STL: every instance's triangles, anticlockwise seen from outside. */
#include "formats/mesh/writers.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

enum {
    TITLE_BYTES = 80,
    TRIANGLE_BYTES = 50,
    BUFFERED_TRIANGLES = 1 << 14,
    /* 4 GB, which is more than slicers open. */
    MOST_TRIANGLES = 80000000
};

typedef struct placement {
    double matrix[16];
    bool mirrors;
} placement;

static placement place(const gesso_model *model, const gesso_model_instance *instance) {
    placement placed;
    const float *m = instance->transform;
    for (size_t i = 0; i < 16; i++) {
        placed.matrix[i] = m[i] + (i >= 12 && i < 15 ? model->origin[i - 12] : 0);
    }
    gesso_vector across = gesso_vector_cross(gesso_vector_load(m), gesso_vector_load(m + 4));
    placed.mirrors = gesso_vector_dot(across, gesso_vector_load(m + 8)) < 0;
    return placed;
}

static void put_triangle(uint8_t *record, const gesso_mesh_data *mesh, size_t triangle,
                         const placement *placed) {
    float facet[4][3] = {{0}}; /* the normal, then the corners */
    gesso_vector corners[3];
    for (size_t i = 0; i < 3; i++) {
        uint32_t vertex = mesh->triangles[triangle][placed->mirrors ? 2 - i : i];
        corners[i] =
            gesso_vector_transform(placed->matrix, gesso_vector_load(mesh->positions[vertex]), 1);
        gesso_vector_store(corners[i], facet[i + 1]);
    }
    gesso_vector_store_unit(gesso_vector_cross(gesso_vector_subtract(corners[1], corners[0]),
                                               gesso_vector_subtract(corners[2], corners[0])),
                            facet[0]);
    memcpy(record, facet, sizeof facet);
}

static bool write_instance(const gesso_model *model, const gesso_model_instance *instance,
                           uint8_t *buffer, gesso_output *output, gesso_error *error) {
    const gesso_mesh_data *mesh = &model->meshes[instance->mesh];
    placement placed = place(model, instance);
    bool ok = true;
    for (size_t first = 0; ok && first < mesh->triangle_count; first += BUFFERED_TRIANGLES) {
        size_t count = GESSO_MIN(mesh->triangle_count - first, BUFFERED_TRIANGLES);
        for (size_t i = 0; i < count; i++) {
            put_triangle(buffer + i * TRIANGLE_BYTES, mesh, first + i, &placed);
        }
        ok = gesso_output_write(output, buffer, count * TRIANGLE_BYTES, error);
    }
    return ok;
}

bool gesso_write_stl(const gesso_model *model, gesso_output *output, const char *path,
                     gesso_error *error) {
    if (model->triangle_count > MOST_TRIANGLES) {
        return gesso_fail_at(error, path, 0,
                             "%zu triangles are more than the limit of %d for STL; a .glb stores "
                             "copies only once",
                             model->triangle_count, MOST_TRIANGLES);
    }
    struct {
        char title[TITLE_BYTES];
        uint32_t triangle_count;
    } header = {"Binary STL from Gesso", (uint32_t)model->triangle_count};
    uint8_t *buffer = gesso_allocate(BUFFERED_TRIANGLES, TRIANGLE_BYTES, error);
    bool ok = buffer && gesso_output_write(output, &header, sizeof header, error);
    for (size_t i = 0; ok && i < model->instance_count; i++) {
        ok = write_instance(model, &model->instances[i], buffer, output, error);
    }
    free(buffer);
    return ok;
}
