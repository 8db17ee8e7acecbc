/* The tree of nodes, its rest pose, and the skins. */
#include "formats/mesh/gltf/gltf.h"

#include <cglm/cglm.h>

static void link_children(gesso_gltf *file, const gesso_gltf_item *node, size_t index) {
    for (size_t i = 0; i < gesso_gltf_length(node, "children"); i++) {
        size_t child = gesso_gltf_index_at(node, "children", i, "nodes");
        size_t *parent = child != GESSO_NONE ? &file->rig->nodes[child].parent : NULL;
        if (parent && *parent != GESSO_NONE) {
            gesso_gltf_fail(node, "its child nodes[%zu] already has the parent nodes[%zu]", child,
                            *parent);
        } else if (parent) {
            *parent = index;
        }
    }
}

/* Climbs from each node to one that is listed already, and lists that path from the top. */
static void order_nodes(gesso_gltf *file) {
    gesso_rig *rig = file->rig;
    size_t count = rig->node_names.count;
    size_t *climbed_from = gesso_gltf_allocate(file, count, sizeof *climbed_from); /* plus 1 */
    size_t listed = 0;
    for (size_t start = 0; climbed_from && start < count; start++) {
        size_t length = 0;
        size_t node = start;
        for (; node != GESSO_NONE && !climbed_from[node]; node = rig->nodes[node].parent) {
            climbed_from[node] = start + 1;
            length++;
        }
        if (node != GESSO_NONE && climbed_from[node] == start + 1) {
            gesso_gltf_fail(&file->root, "the nodes form a cycle: nodes[%zu] is its own ancestor",
                            node);
            return;
        }
        node = start;
        for (size_t i = length; i-- > 0; node = rig->nodes[node].parent) {
            rig->order[listed + i] = node;
        }
        listed += length;
    }
}

static size_t *count_targets(gesso_gltf *file) {
    size_t *counts = gesso_gltf_allocate(file, gesso_gltf_count(file, "meshes"), sizeof *counts);
    for (size_t i = 0; i < gesso_gltf_count(file, "meshes"); i++) {
        gesso_gltf_item mesh = gesso_gltf_at(file, "meshes", i);
        for (size_t k = 0; k < gesso_gltf_length(&mesh, "primitives"); k++) {
            gesso_gltf_item primitive = gesso_gltf_element(&mesh, "primitives", k);
            size_t own = gesso_gltf_length(&primitive, "targets");
            counts[i] = GESSO_MAX(counts[i], own);
        }
    }
    return counts;
}

static void read_rest_values(gesso_gltf *file, size_t index) {
    gesso_rig_node *node = &file->rig->nodes[index];
    gesso_gltf_item item = gesso_gltf_at(file, "nodes", index);
    double *values = file->rig->rest_values + node->first_value;
    values[GESSO_ROTATION + 3] = 1;
    values[GESSO_SCALE] = values[GESSO_SCALE + 1] = values[GESSO_SCALE + 2] = 1;
    gesso_gltf_numbers(&item, "translation", values + GESSO_TRANSLATION, 3);
    gesso_gltf_numbers(&item, "rotation", values + GESSO_ROTATION, 4);
    gesso_gltf_numbers(&item, "scale", values + GESSO_SCALE, 3);
    gesso_affine *matrix =
        gesso_gltf_has(&item, "matrix") ? gesso_gltf_keep(file, 1, sizeof *matrix) : NULL;
    if (matrix) {
        gesso_gltf_numbers(&item, "matrix", matrix->cells, 16);
        matrix->cells[3] = matrix->cells[7] = matrix->cells[11] = 0;
        matrix->cells[15] = 1;
    }
    node->matrix = matrix;
    if (node->weight_count > 0 &&
        !gesso_gltf_numbers(&item, "weights", values + GESSO_WEIGHTS, node->weight_count)) {
        gesso_gltf_item mesh =
            gesso_gltf_at(file, "meshes", gesso_gltf_index(&item, "mesh", "meshes"));
        gesso_gltf_numbers(&mesh, "weights", values + GESSO_WEIGHTS, node->weight_count);
    }
}

static void read_skin(gesso_gltf *file, size_t index) {
    gesso_gltf_item skin = gesso_gltf_at(file, "skins", index);
    size_t count = gesso_gltf_length(&skin, "joints");
    gesso_gltf_accessor stated = gesso_gltf_access(&skin, "inverseBindMatrices", 16, 16);
    if (stated.data && stated.count < count) {
        gesso_gltf_fail(&skin, "it has %zu joints, but %zu inverseBindMatrices", count,
                        stated.count);
    }
    const float *matrices =
        gesso_gltf_keep_floats(file, &stated, (gesso_gltf_picks){.count = count});
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        file->rig->joints[file->first_joints[index] + i] =
            (gesso_joint){gesso_gltf_index_at(&skin, "joints", i, "nodes"),
                          matrices ? gesso_affine_load(matrices + 16 * i) : GESSO_UNMOVED};
    }
}

static void read_skins(gesso_gltf *file) {
    gesso_rig *rig = file->rig;
    size_t count = gesso_gltf_count(file, "skins");
    file->first_joints = gesso_gltf_allocate(file, count + 1, sizeof(size_t));
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        gesso_gltf_item skin = gesso_gltf_at(file, "skins", i);
        file->first_joints[i + 1] = rig->joint_count += gesso_gltf_length(&skin, "joints");
    }
    rig->joints = gesso_gltf_keep(file, rig->joint_count, sizeof *rig->joints);
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        read_skin(file, i);
    }
}

void gesso_gltf_read_nodes(gesso_gltf *file) {
    gesso_rig *rig = file->rig;
    size_t count = rig->node_names.count = gesso_gltf_count(file, "nodes");
    rig->node_names.items = gesso_gltf_keep(file, count, sizeof(char *));
    rig->nodes = gesso_gltf_keep(file, count, sizeof *rig->nodes);
    rig->order = gesso_gltf_keep(file, count, sizeof *rig->order);
    const size_t *target_counts = count_targets(file);
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        rig->nodes[i].parent = GESSO_NONE;
    }
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        gesso_gltf_item node = gesso_gltf_at(file, "nodes", i);
        size_t mesh = gesso_gltf_index(&node, "mesh", "meshes");
        rig->node_names.items[i] = gesso_gltf_keep_name(&node);
        rig->nodes[i].first_value = rig->value_count;
        rig->nodes[i].weight_count = mesh == GESSO_NONE ? 0 : target_counts[mesh];
        rig->value_count += GESSO_WEIGHTS + rig->nodes[i].weight_count;
        /* A posture holds its values twice more. */
        gesso_gltf_charge(file, rig->nodes[i].weight_count, 2 * sizeof(double));
        link_children(file, &node, i);
    }
    order_nodes(file);
    rig->rest_values = gesso_gltf_keep(file, rig->value_count, sizeof(double));
    for (size_t i = 0; !file->has_failed && i < count; i++) {
        read_rest_values(file, i);
    }
    read_skins(file);
}

void gesso_gltf_decompose(gesso_gltf *file, size_t index) {
    gesso_rig_node *node = &file->rig->nodes[index];
    if (!node->matrix) {
        return;
    }
    const double *cells = node->matrix->cells;
    double *values = file->rig->rest_values + node->first_value;
    double sign = gesso_affine_volume(node->matrix) < 0 ? -1 : 1;
    mat3 turn = GLM_MAT3_IDENTITY_INIT;
    for (size_t axis = 0; axis < 3; axis++) {
        const double *column = cells + 4 * axis;
        double scale = sign * hypot(hypot(column[0], column[1]), column[2]);
        values[GESSO_TRANSLATION + axis] = cells[12 + axis];
        values[GESSO_SCALE + axis] = scale;
        for (size_t row = 0; scale != 0 && row < 3; row++) {
            turn[axis][row] = (float)(column[row] / scale);
        }
    }
    versor rotation;
    glm_mat3_quat(turn, rotation);
    for (size_t i = 0; i < 4; i++) {
        values[GESSO_ROTATION + i] = rotation[i];
    }
    node->matrix = NULL;
}
