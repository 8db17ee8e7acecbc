/* Morph targets, and then linear blend skinning. */
#include "base/parallel.h"
#include "geometry/rig.h"
#include "geometry/vector.h"
#include "spatial/lens.h"

#include <float.h>
#include <string.h>

/* A point or a direction, and a spare lane. */
typedef float quad __attribute__((vector_size(16)));

typedef struct deformation {
    const gesso_bind_pose *bind;
    const double *weights;
    size_t weight_count;
    float (*joints)[4][4]; /* NULL for no skin */
    bool is_stretched;
    quad shift;
    gesso_mesh_data *posed;
    bool is_too_far[GESSO_MOST_SHARES];
} deformation;

static inline quad load3(const float *values) {
    return (quad){values[0], values[1], values[2], 0};
}

static inline void store3(quad vector, float *values) {
    memcpy(values, &vector, sizeof(float[3]));
}

static inline float dot3(quad a, quad b) {
    quad product = a * b;
    return product[0] + product[1] + product[2];
}

static inline quad cross(quad a, quad b) {
    return (quad){a[1], a[2], a[0], 0} * (quad){b[2], b[0], b[1], 0} -
           (quad){a[2], a[0], a[1], 0} * (quad){b[1], b[2], b[0], 0};
}

/* With no direction, as under a joint that is scaled to nothing, any will do. */
static inline quad unit(quad vector) {
    float squared = dot3(vector, vector);
    return squared > FLT_MIN && squared < FLT_MAX ? vector * (1 / sqrtf(squared))
                                                  : (quad){0, 0, 1, 0};
}

static inline quad turn(const quad columns[3], quad vector) {
    return columns[0] * vector[0] + columns[1] * vector[1] + columns[2] * vector[2];
}

/* By the inverse transpose, but for a positive factor. */
static inline quad turn_normal(const quad columns[3], quad normal) {
    const quad cofactors[3] = {cross(columns[1], columns[2]), cross(columns[2], columns[0]),
                               cross(columns[0], columns[1])};
    return turn(cofactors, dot3(cofactors[0], columns[0]) < 0 ? -normal : normal);
}

/* Gives the array to skin: the bind pose's own, or else `posed`, with the targets added. */
static const float *morph(const deformation *work, size_t attribute, const float *bound,
                          float *posed, gesso_range part) {
    size_t width = attribute == 2 ? 4 : 3;
    const float *result = posed ? bound : NULL;
    for (size_t target = 0; result && target < work->weight_count; target++) {
        const float *deltas = work->bind->targets[target].deltas[attribute];
        float weight = (float)work->weights[target];
        if (!deltas || weight == 0) {
            continue;
        }
        if (result == bound) {
            memcpy(posed + width * part.first, bound + width * part.first,
                   width * part.count * sizeof *posed);
            result = posed;
        }
        for (size_t i = part.first; i < part.first + part.count; i++) {
            store3(load3(posed + width * i) + weight * load3(deltas + 3 * i), posed + width * i);
        }
    }
    return result;
}

static inline void blend_joints(const deformation *work, size_t vertex, quad columns[4]) {
    size_t count = work->bind->influence_count;
    const gesso_influence *influences = work->bind->influences + count * vertex;
    columns[0] = columns[1] = columns[2] = columns[3] = (quad){0};
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 4
        for (size_t column = 0; column < 4; column++) {
            quad own;
            memcpy(&own, work->joints[influences[i].joint][column], sizeof own);
            columns[column] += influences[i].weight * own;
        }
    }
}

static void deform_share(void *user, size_t share, size_t thread) {
    (void)thread;
    deformation *work = user;
    const gesso_mesh_data *bound = &work->bind->mesh;
    const gesso_mesh_data posed = *work->posed;
    gesso_range part = gesso_share_of(bound->vertex_count, share);
    const float *positions =
        morph(work, 0, (float *)bound->positions, (float *)posed.positions, part);
    const float *normals = morph(work, 1, (float *)bound->normals, (float *)posed.normals, part);
    const float *tangents = morph(work, 2, (float *)bound->tangents, (float *)posed.tangents, part);
    bool is_too_far = false;
    for (size_t i = part.first; i < part.first + part.count; i++) {
        quad columns[4] = {{1}, {0, 1}, {0, 0, 1}, {0}};
        if (work->joints) {
            blend_joints(work, i, columns);
        }
        quad position = turn(columns, load3(positions + 3 * i)) + (columns[3] - work->shift);
        bool is_near =
            dot3(position, position) < (float)(GESSO_FARTHEST_DRAWN * GESSO_FARTHEST_DRAWN);
        store3(is_near ? position : (quad){0}, posed.positions[i]);
        is_too_far |= !is_near;
        if (normals) {
            quad normal = load3(normals + 3 * i);
            store3(unit(work->is_stretched ? turn_normal(columns, normal) : turn(columns, normal)),
                   posed.normals[i]);
        }
        if (tangents) {
            store3(unit(turn(columns, load3(tangents + 4 * i))), posed.tangents[i]);
        }
    }
    work->is_too_far[share] = is_too_far;
}

bool gesso_rig_deform(const gesso_rig *rig, const gesso_posture *posture, size_t mesh,
                      gesso_mesh_data *posed) {
    const gesso_rig_mesh *shape = &rig->meshes.items[mesh];
    const gesso_rig_node *node = &rig->nodes[shape->node];
    deformation work = {shape->bind,
                        posture->values + node->first_value + GESSO_WEIGHTS,
                        GESSO_MIN(node->weight_count, shape->bind->target_count),
                        shape->first_joint == GESSO_NONE ? NULL
                                                         : posture->joints + shape->first_joint,
                        posture->is_stretched,
                        {(float)shape->shift[0], (float)shape->shift[1], (float)shape->shift[2], 0},
                        .posed = posed};
    gesso_parallel_for(gesso_share_count(posed->vertex_count), deform_share, &work);
    if (shape->bind->is_flat && posed->normals) {
        gesso_take_face_normals(posed, true);
    }
    return !memchr(work.is_too_far, true, sizeof work.is_too_far);
}

void gesso_take_face_normals(gesso_mesh_data *mesh, bool replaces) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        gesso_vector first = gesso_vector_load(mesh->positions[corners[0]]);
        gesso_vector sides[2];
        for (size_t side = 0; side < 2; side++) {
            sides[side] =
                gesso_vector_subtract(gesso_vector_load(mesh->positions[corners[side + 1]]), first);
        }
        float facing[3] = {0, 0, 1};
        gesso_vector_store_unit(gesso_vector_cross(sides[0], sides[1]), facing);
        for (size_t corner = 0; corner < 3; corner++) {
            float *normal = mesh->normals[corners[corner]];
            if (replaces || (normal[0] == 0 && normal[1] == 0 && normal[2] == 0)) {
                memcpy(normal, facing, sizeof facing);
            }
        }
    }
}
