/* The nodes that the file's scene shows: their meshes in the rest pose, cameras and lights. */
#include "formats/mesh/gltf/gltf.h"

#include "geometry/mesh_data.h"

#include <float.h>
#include <stdlib.h>

static const char LIGHTS[] = "KHR_lights_punctual";

/* The copies of a node's mesh. */
typedef struct copy_list {
    size_t count;
    const gesso_affine *places; /* NULL for one at the node itself */
} copy_list;

void gesso_gltf_add_mesh(gesso_gltf *file, gesso_mesh_data *arrays, gesso_rig_mesh shape) {
    if (file->has_failed ||
        !gesso_gltf_check(file, GESSO_APPEND(file->rig->meshes, shape, file->draft->error))) {
        return;
    }
    gesso_mesh_data *added = gesso_draft_add_mesh(file->draft);
    file->has_failed = !added;
    if (added) {
        *added = *arrays;
        *arrays = (gesso_mesh_data){0};
    }
}

/* With no scene, which makes the file a library of parts, every node is shown. */
static bool *find_shown(gesso_gltf *file) {
    const gesso_rig *rig = file->rig;
    size_t index = gesso_gltf_index(&file->root, "scene", "scenes");
    gesso_gltf_item scene = gesso_gltf_at(file, "scenes", index == GESSO_NONE ? 0 : index);
    bool *is_shown = gesso_gltf_allocate(file, rig->node_names.count, sizeof *is_shown);
    for (size_t i = 0; i < gesso_gltf_length(&scene, "nodes"); i++) {
        size_t node = gesso_gltf_index_at(&scene, "nodes", i, "nodes");
        if (node != GESSO_NONE) {
            is_shown[node] = true;
        }
    }
    for (size_t i = 0; is_shown && i < rig->node_names.count; i++) {
        size_t parent = rig->nodes[rig->order[i]].parent;
        is_shown[rig->order[i]] |= parent == GESSO_NONE ? !scene.json : is_shown[parent];
    }
    return is_shown;
}

static copy_list read_copies(const gesso_gltf_item *node) {
    static const char *const NAMES[] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const size_t STARTS[] = {GESSO_TRANSLATION, GESSO_ROTATION, GESSO_SCALE, GESSO_WEIGHTS};
    gesso_gltf *file = node->file;
    gesso_gltf_item extension = gesso_gltf_extension(node, "EXT_mesh_gpu_instancing");
    gesso_gltf_item attributes = gesso_gltf_member(&extension, "attributes");
    const float *arrays[GESSO_COUNT(NAMES)];
    size_t count = GESSO_NONE;
    for (size_t k = 0; k < GESSO_COUNT(NAMES); k++) {
        size_t width = STARTS[k + 1] - STARTS[k];
        gesso_gltf_accessor found = gesso_gltf_access(&attributes, NAMES[k], width, width);
        if (found.data && count != GESSO_NONE && found.count != count) {
            gesso_gltf_fail(&attributes, "they differ in their counts");
        }
        count = found.data ? found.count : count;
        arrays[k] = gesso_gltf_keep_floats(file, &found, (gesso_gltf_picks){.count = found.count});
    }
    if (count == GESSO_NONE) {
        return (copy_list){.count = 1};
    }
    if (count > GESSO_MOST_INSTANCES) {
        gesso_gltf_fail(&attributes, "more than %d instances", GESSO_MOST_INSTANCES);
    }
    gesso_affine *places = gesso_gltf_keep(file, count, sizeof *places);
    for (size_t i = 0; places && i < count; i++) {
        double values[GESSO_WEIGHTS] = {[GESSO_ROTATION + 3] = 1, 1, 1, 1};
        for (size_t k = 0; k < GESSO_COUNT(NAMES); k++) {
            size_t width = STARTS[k + 1] - STARTS[k];
            for (size_t part = 0; arrays[k] && part < width; part++) {
                values[STARTS[k] + part] = arrays[k][i * width + part];
            }
        }
        places[i] = gesso_affine_compose(values);
    }
    return (copy_list){count, places};
}

static bool copy_mesh(gesso_gltf *file, const gesso_mesh_data *source, gesso_mesh_data *copy) {
    size_t vertex_bytes = 0;
    for (size_t i = 0; i < GESSO_MESH_ATTRIBUTES; i++) {
        vertex_bytes += gesso_attribute_get(source, i) ? gesso_attribute_bytes(i) : 0;
    }
    return gesso_gltf_charge(file, source->vertex_count, vertex_bytes) &&
           gesso_gltf_charge(file, source->triangle_count + source->line_count,
                             sizeof(uint32_t[3])) &&
           gesso_gltf_check(file, gesso_mesh_data_copy(source, copy, file->draft->error));
}

/* Gives the index of a new mesh: the primitive as this node's skin and weights leave it at rest. */
static size_t add_deformed(const gesso_gltf_item *node, size_t index, const gesso_bind_pose *bind,
                           const gesso_posture *rest) {
    gesso_gltf *file = node->file;
    gesso_model *model = &file->draft->model;
    size_t skin = bind->influences ? gesso_gltf_index(node, "skin", "skins") : GESSO_NONE;
    gesso_rig_mesh shape = {bind, index, .first_joint = GESSO_NONE};
    if (skin != GESSO_NONE) {
        shape.first_joint = file->first_joints[skin];
        size_t joints = file->first_joints[skin + 1] - shape.first_joint;
        if (bind->joint_limit > joints) {
            gesso_gltf_fail(node, "its mesh uses joint %zu, but skins[%zu] has %zu",
                            bind->joint_limit - 1, skin, joints);
        }
    }
    gesso_mesh_data posed = {0};
    if (copy_mesh(file, &bind->mesh, &posed)) {
        gesso_gltf_add_mesh(file, &posed, shape);
    }
    gesso_mesh_data_release(&posed);
    if (file->has_failed) {
        return GESSO_NONE;
    }
    /* A node that mirrors turns the winding round, even where joints do the placing. */
    gesso_mesh_data *mesh = &model->meshes[model->mesh_count - 1];
    bool is_mirrored = skin != GESSO_NONE && gesso_affine_volume(&rest->worlds[index]) < 0;
    for (size_t i = 0; is_mirrored && i < mesh->triangle_count; i++) {
        uint32_t second = mesh->triangles[i][1];
        mesh->triangles[i][1] = mesh->triangles[i][2];
        mesh->triangles[i][2] = second;
    }
    if (!gesso_rig_deform(file->rig, rest, model->mesh_count - 1, mesh)) {
        gesso_gltf_fail(node, "its skin or its morph targets put a vertex too far away");
    }
    return model->mesh_count - 1;
}

static void add_instances(gesso_gltf *file, size_t node, gesso_placement shared, copy_list copies,
                          const gesso_posture *rest) {
    gesso_rig *rig = file->rig;
    gesso_gltf_charge(file, copies.count, sizeof shared + sizeof(gesso_model_instance));
    for (size_t i = 0; !file->has_failed && i < copies.count; i++) {
        gesso_rig_instance instance = {node, copies.places ? &copies.places[i] : NULL};
        gesso_placement *placement =
            gesso_gltf_check(file, GESSO_APPEND(rig->instances, instance, file->draft->error))
                ? gesso_draft_add_placement(file->draft)
                : NULL;
        file->has_failed = !placement;
        if (placement) {
            gesso_affine transform =
                gesso_rig_instance_transform(rig, rest, rig->instances.count - 1, shared.mesh);
            *placement = shared;
            memcpy(placement->transform, transform.cells, sizeof placement->transform);
        }
    }
}

static void show_mesh(const gesso_gltf_item *node, size_t index, const gesso_posture *rest) {
    gesso_gltf *file = node->file;
    size_t mesh = gesso_gltf_index(node, "mesh", "meshes");
    if (mesh == GESSO_NONE) {
        return;
    }
    copy_list copies = read_copies(node);
    size_t count = file->first_primitives[mesh + 1] - file->first_primitives[mesh];
    gesso_gltf_charge(file, count, sizeof(gesso_gltf_primitive));
    for (size_t i = 0; !file->has_failed && copies.count > 0 && i < count; i++) {
        const gesso_gltf_primitive *primitive = gesso_gltf_read_primitive(file, mesh, i);
        if (primitive->is_drawn) {
            gesso_placement shared = {primitive->bind
                                          ? add_deformed(node, index, primitive->bind, rest)
                                          : primitive->mesh,
                                      .material = primitive->material};
            add_instances(file, index, shared, copies, rest);
        }
    }
}

static void read_camera(gesso_gltf *file, size_t index) {
    static const char *const TYPES[] = {"perspective", "orthographic", NULL};
    gesso_gltf_item item = gesso_gltf_at(file, "cameras", index);
    gesso_rig_camera *camera = &file->rig->cameras[index];
    size_t type = gesso_gltf_choice(&item, "type", TYPES);
    gesso_gltf_item lens = gesso_gltf_member(&item, TYPES[type]);
    double size = fabs(gesso_gltf_number(&lens, type == 0 ? "yfov" : "ymag", 0));
    /* A camera that defines no view is an error only for whoever looks through it. */
    *camera = (gesso_rig_camera){GESSO_NONE, type == 0 ? (float)(fmin(size, M_PI) * 180 / M_PI) : 0,
                                 type == 0 ? 0 : (float)fmin(2 * size, FLT_MAX)};
    file->rig->camera_names.items[index] = gesso_gltf_keep_name(&item);
}

static void show_camera(const gesso_gltf_item *node, size_t index) {
    gesso_rig *rig = node->file->rig;
    size_t camera = gesso_gltf_index(node, "camera", "cameras");
    if (camera != GESSO_NONE && rig->cameras[camera].node == GESSO_NONE) {
        const char **name = &rig->camera_names.items[camera];
        rig->cameras[camera].node = index;
        *name = **name ? *name : rig->node_names.items[index];
    }
}

static void show_light(const gesso_gltf_item *node, size_t index) {
    static const char *const TYPES[] = {"directional", "point", "spot", NULL};
    gesso_gltf *file = node->file;
    gesso_gltf_item reference = gesso_gltf_extension(node, LIGHTS);
    if (!reference.json) {
        return;
    }
    gesso_gltf_item all = gesso_gltf_extension(&file->root, LIGHTS);
    size_t number = gesso_gltf_required_size(&reference, "light");
    gesso_gltf_item item = gesso_gltf_element(&all, "lights", number);
    if (!item.json) {
        gesso_gltf_fail(&reference, "light names lights[%zu], but the file has %zu", number,
                        gesso_gltf_length(&all, "lights"));
    }
    gesso_gltf_require(&item, "type");
    size_t type = gesso_gltf_choice(&item, "type", TYPES);
    gesso_rig_light light = {index, type > 0,
                             .cutoff = (float)gesso_gltf_number(&item, "range", 0)};
    double color[3] = {1, 1, 1};
    gesso_gltf_numbers(&item, "color", color, 3);
    for (size_t i = 0; i < 3; i++) {
        light.color[i] =
            gesso_unit_clamp(color[i]) * (float)fmax(gesso_gltf_number(&item, "intensity", 1), 0);
    }
    if (type == 2) {
        gesso_gltf_item spot = gesso_gltf_member(&item, "spot");
        double outer = gesso_gltf_number(&spot, "outerConeAngle", M_PI / 4) / M_PI;
        double inner = gesso_gltf_number(&spot, "innerConeAngle", 0) / M_PI;
        light.outer_degrees = fmaxf(180 * gesso_unit_clamp(outer), FLT_MIN);
        light.inner_degrees = fminf(180 * gesso_unit_clamp(inner), light.outer_degrees);
    }
    if (!file->has_failed) {
        gesso_gltf_check(file, GESSO_APPEND(file->rig->lights, light, file->draft->error));
    }
}

void gesso_gltf_read_scene(gesso_gltf *file) {
    gesso_rig *rig = file->rig;
    size_t cameras = rig->camera_names.count = gesso_gltf_count(file, "cameras");
    rig->camera_names.items = gesso_gltf_keep(file, cameras, sizeof(char *));
    rig->cameras = gesso_gltf_keep(file, cameras, sizeof *rig->cameras);
    for (size_t i = 0; !file->has_failed && i < cameras; i++) {
        read_camera(file, i);
    }
    const bool *is_shown = find_shown(file);
    gesso_posture rest = {0};
    if (!file->has_failed) {
        gesso_gltf_check(file, gesso_posture_make(&rest, rig, file->draft->error));
    }
    for (size_t i = 0; !file->has_failed && i < rig->node_names.count; i++) {
        gesso_gltf_item node = gesso_gltf_at(file, "nodes", i);
        if (is_shown[i]) {
            show_mesh(&node, i, &rest);
            show_camera(&node, i);
            show_light(&node, i);
        }
    }
    gesso_posture_release(&rest);
}
