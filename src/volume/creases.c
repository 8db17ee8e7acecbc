/* Laplacian smoothing of the positions and normals along creases. */
#include "volume/creases.h"

#include "base/array.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    SMOOTHING_ROUNDS = 12,
    /* A vertex's mark is how strongly it is smoothed. That fades with each ring of neighbours. */
    ON_CREASE = 3
};

/* Of the curvature that the radius gives. */
static const float SHARPNESS = 1.6F;
/* Normals of a very short edge differ by this much from the grid's errors alone. */
static const float LEAST_BEND = 0.08F;
/* Positions move less than normals, as smoothing shrinks a thin wall. */
static const float POSITION_SHARE = 0.8F;

/* Of a marked vertex's neighbours. */
typedef struct neighbor_sum {
    vec3 position, normal;
    float count;
    uint32_t vertex;
} neighbor_sum;

typedef struct smoother {
    gesso_mesh_data *mesh;
    uint8_t *marks;
    GESSO_ARRAY(uint32_t) triangles; /* with a marked corner */
    GESSO_ARRAY(neighbor_sum) sums;
    uint32_t *slots; /* of each marked vertex in `sums`, plus one */
} smoother;

/* Each edge is met once in each direction. */
static void mark_creases(const smoother *work, float radius) {
    const gesso_mesh_data *mesh = work->mesh;
    float most = glm_pow2(SHARPNESS / radius);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (size_t k = 0; k < 3; k++) {
            uint32_t a = mesh->triangles[i][k], b = mesh->triangles[i][k == 2 ? 0 : k + 1];
            if (glm_vec3_distance2(mesh->normals[a], mesh->normals[b]) >
                most * glm_vec3_distance2(mesh->positions[a], mesh->positions[b]) +
                    glm_pow2(LEAST_BEND)) {
                work->marks[a] = ON_CREASE;
            }
        }
    }
}

static uint8_t strongest_mark(const smoother *work, const uint32_t corners[3]) {
    return GESSO_MAX(GESSO_MAX(work->marks[corners[0]], work->marks[corners[1]]),
                     work->marks[corners[2]]);
}

static bool spread_marks(smoother *work, gesso_error *error) {
    const gesso_mesh_data *mesh = work->mesh;
    for (uint8_t mark = ON_CREASE; mark > 1; mark--) {
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            const uint32_t *corners = mesh->triangles[i];
            for (size_t k = 0; strongest_mark(work, corners) == mark && k < 3; k++) {
                work->marks[corners[k]] = GESSO_MAX(work->marks[corners[k]], (uint8_t)(mark - 1));
            }
        }
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        ok = !strongest_mark(work, mesh->triangles[i]) || GESSO_APPEND(work->triangles, i, error);
    }
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++) {
        if (work->marks[i]) {
            ok = GESSO_APPEND(work->sums, (neighbor_sum){.vertex = i}, error);
            work->slots[i] = (uint32_t)work->sums.count;
        }
    }
    return ok;
}

static void smooth_once(const smoother *work) {
    gesso_mesh_data *mesh = work->mesh;
    for (size_t i = 0; i < 3 * work->triangles.count; i++) {
        const uint32_t *corners = mesh->triangles[work->triangles.items[i / 3]];
        uint32_t slot = work->slots[corners[i % 3]], neighbor = corners[(i + 1) % 3];
        if (slot > 0) {
            neighbor_sum *sum = &work->sums.items[slot - 1];
            glm_vec3_add(sum->position, mesh->positions[neighbor], sum->position);
            glm_vec3_add(sum->normal, mesh->normals[neighbor], sum->normal);
            sum->count++;
        }
    }
    for (neighbor_sum *sum = work->sums.items; sum < work->sums.items + work->sums.count; sum++) {
        float *position = mesh->positions[sum->vertex], *normal = mesh->normals[sum->vertex];
        float strength = (float)work->marks[sum->vertex] / (ON_CREASE + 1);
        glm_vec3_divs(sum->position, sum->count, sum->position);
        glm_vec3_divs(sum->normal, sum->count, sum->normal);
        glm_vec3_lerp(position, sum->position, POSITION_SHARE * strength, position);
        glm_vec3_lerp(normal, sum->normal, strength, sum->normal);
        if (glm_vec3_norm2(sum->normal) > FLT_EPSILON) {
            glm_vec3_normalize_to(sum->normal, normal);
        }
        *sum = (neighbor_sum){.vertex = sum->vertex};
    }
}

bool gesso_round_creases(gesso_mesh_data *mesh, float radius, gesso_error *error) {
    smoother work = {.mesh = mesh};
    bool ok = (work.marks = gesso_allocate(mesh->vertex_count, 1, error)) &&
              (work.slots = gesso_allocate(mesh->vertex_count, sizeof *work.slots, error));
    if (ok) {
        mark_creases(&work, radius);
        ok = spread_marks(&work, error);
    }
    for (int round = 0; ok && work.sums.count > 0 && round < SMOOTHING_ROUNDS; round++) {
        smooth_once(&work);
    }
    free(work.marks);
    free(work.slots);
    free(work.triangles.items);
    free(work.sums.items);
    return ok;
}
