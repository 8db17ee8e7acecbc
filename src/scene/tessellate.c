/* Both shapes are rings of vertices between two poles. A stick has its equator four times: at each
 * end, and twice in the middle, where its colour changes. */
#include "scene/tessellate.h"

#include "base/memory.h"

#include <cglm/cglm.h>
#include <string.h>

enum {
    STICK_EXTRA_RINGS = 3,
    STICK_EXTRA_BANDS = 2
};

typedef struct capsule {
    vec3 center, half, axis, across[2];
    float radius;
    uint32_t colors[2];
    bool is_stick;
} capsule;

size_t gesso_count_tessellated(const gesso_object *object, size_t segments) {
    size_t bands = segments / 2 - 1 + (object->sticks ? STICK_EXTRA_BANDS : 0);
    return object->spheres.count * 2 * segments * bands;
}

/* `side` is -1 or 1 for an end of the axis, and 0 for its middle. */
static void add_vertex(gesso_mesh_data *mesh, capsule *shape, vec3 normal, float side,
                       uint32_t color) {
    size_t at = mesh->vertex_count++;
    for (int axis = 0; axis < 3; axis++) {
        mesh->normals[at][axis] = normal[axis];
        mesh->positions[at][axis] =
            shape->center[axis] + side * shape->half[axis] + shape->radius * normal[axis];
        mesh->colors[at][axis] = (uint8_t)(color >> (16 - 8 * axis));
    }
    mesh->colors[at][3] = UINT8_MAX;
}

static void add_triangle(gesso_mesh_data *mesh, size_t a, size_t b, size_t c) {
    memcpy(mesh->triangles[mesh->triangle_count++],
           (uint32_t[3]){(uint32_t)a, (uint32_t)b, (uint32_t)c}, sizeof *mesh->triangles);
}

/* `ring` counts from the first pole. With `joins` a band leads to it from the ring before. */
static void add_ring(gesso_mesh_data *mesh, capsule *shape, size_t segments, size_t ring,
                     float side, size_t end, bool joins) {
    float step = 2 * GLM_PIf / (float)segments;
    size_t first = mesh->vertex_count;
    for (size_t i = 0; i < segments; i++) {
        vec3 normal;
        float outward = sinf(step * (float)ring);
        glm_vec3_scale(shape->axis, -cosf(step * (float)ring), normal);
        glm_vec3_muladds(shape->across[0], outward * cosf(step * (float)i), normal);
        glm_vec3_muladds(shape->across[1], outward * sinf(step * (float)i), normal);
        add_vertex(mesh, shape, normal, side, shape->colors[end]);
        size_t here = first + i;
        size_t next = first + (i + 1) % segments;
        if (joins) {
            add_triangle(mesh, here - segments, next - segments, next);
            add_triangle(mesh, here - segments, next, here);
        }
    }
}

static void add_capsule(gesso_mesh_data *mesh, capsule *shape, size_t segments) {
    glm_vec3_ortho(shape->axis, shape->across[0]);
    glm_vec3_normalize(shape->across[0]);
    glm_vec3_cross(shape->axis, shape->across[0], shape->across[1]);
    size_t first_pole = mesh->vertex_count;
    add_vertex(mesh, shape, (vec3){-shape->axis[0], -shape->axis[1], -shape->axis[2]}, -1,
               shape->colors[0]);
    size_t equator = segments / 4;
    for (size_t ring = 1; ring < 2 * equator; ring++) {
        add_ring(mesh, shape, segments, ring, ring > equator ? 1 : -1, ring > equator, ring > 1);
        if (ring == equator && shape->is_stick) {
            add_ring(mesh, shape, segments, ring, 0, 0, true);
            add_ring(mesh, shape, segments, ring, 0, 1, false);
            add_ring(mesh, shape, segments, ring, 1, 1, true);
        }
    }
    size_t last_pole = mesh->vertex_count;
    add_vertex(mesh, shape, shape->axis, 1, shape->colors[1]);
    for (size_t i = 0; i < segments; i++) {
        size_t next = (i + 1) % segments;
        add_triangle(mesh, first_pole, first_pole + 1 + next, first_pole + 1 + i);
        add_triangle(mesh, last_pole, last_pole - segments + i, last_pole - segments + next);
    }
}

static capsule capsule_at(const gesso_object *object, size_t place) {
    const gesso_sphere_set *set = &object->spheres;
    const gesso_pack *pack = &set->spheres[place / GESSO_PACK_SIZE];
    size_t lane = place % GESSO_PACK_SIZE;
    capsule shape = {{(float)(set->center[0] + pack->x[lane]),
                      (float)(set->center[1] + pack->y[lane]),
                      (float)(set->center[2] + pack->z[lane])},
                     .axis = {0, 0, 1},
                     .radius = pack->radius[lane],
                     .colors = {set->colors[place], set->colors[place]}};
    if (object->sticks && shape.radius > 0) {
        const gesso_stick *stick = &object->sticks[set->indices[place]];
        memcpy(shape.half, stick->half, sizeof shape.half);
        memcpy(shape.colors, stick->colors, sizeof shape.colors);
        shape.radius = object->stick_radius;
        shape.is_stick = glm_vec3_norm(shape.half) > FLT_EPSILON;
        if (shape.is_stick) {
            glm_vec3_normalize_to(shape.half, shape.axis);
        }
    }
    return shape;
}

bool gesso_tessellate(const gesso_object *object, size_t segments, gesso_mesh_data *mesh,
                      gesso_error *error) {
    size_t count = object->spheres.count;
    size_t rings = segments / 2 - 1 + (object->sticks ? STICK_EXTRA_RINGS : 0);
    size_t vertices = count * (2 + rings * segments);
    size_t triangles = gesso_count_tessellated(object, segments);
    *mesh = (gesso_mesh_data){0};
    if (!(mesh->positions = gesso_allocate(vertices, sizeof *mesh->positions, error)) ||
        !(mesh->normals = gesso_allocate(vertices, sizeof *mesh->normals, error)) ||
        !(mesh->colors = gesso_allocate(vertices, sizeof *mesh->colors, error)) ||
        !(mesh->triangles = gesso_allocate(triangles, sizeof *mesh->triangles, error))) {
        return false;
    }
    for (size_t place = 0; place < count; place++) {
        capsule shape = capsule_at(object, place);
        if (shape.radius > 0) {
            add_capsule(mesh, &shape, segments);
        }
    }
    return true;
}
