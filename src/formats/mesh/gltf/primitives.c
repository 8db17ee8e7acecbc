/* A primitive as a mesh of triangles, lines or points, with only the vertices that it uses. */
#include "formats/mesh/gltf/gltf.h"

#include "base/srgb.h"
#include "geometry/mesh_data.h"
#include "geometry/normals.h"

#include <stdio.h>
#include <stdlib.h>

/* As the specification numbers them. */
enum {
    POINTS,
    LINES,
    LINE_LOOP,
    LINE_STRIP,
    TRIANGLES,
    TRIANGLE_STRIP,
    TRIANGLE_FAN
};

enum {
    MOST_INFLUENCE_SETS = 8,
    NAME_BYTES = 40
};

typedef struct reading {
    gesso_gltf *file;
    gesso_gltf_item item;
    gesso_gltf_primitive *state;
    gesso_gltf_accessor positions;
    size_t shape_corners; /* 1, 2 or 3 */
    uint32_t *corners;    /* of all its points, lines or triangles */
    size_t corner_count;
    gesso_gltf_picks picks;
    gesso_bind_pose bind;
} reading;

static gesso_gltf_accessor check_count(reading *work, gesso_gltf_accessor found, const char *name) {
    if (found.data && found.count != work->positions.count) {
        gesso_gltf_fail(&work->item, "%s has %zu elements, but POSITION has %zu", name, found.count,
                        work->positions.count);
    }
    return work->file->has_failed ? (gesso_gltf_accessor){0} : found;
}

static gesso_gltf_accessor find(reading *work, const char *name, size_t fewest, size_t most) {
    return check_count(work, gesso_gltf_attribute(&work->item, work->state, name, fewest, most),
                       name);
}

static void *read_floats(reading *work, const char *name, size_t width) {
    gesso_gltf_accessor found = find(work, name, width, width);
    return gesso_gltf_floats(work->file, &found, work->picks);
}

static void read_indices(reading *work) {
    gesso_gltf_accessor indices = gesso_gltf_attribute(&work->item, work->state, NULL, 1, 1);
    size_t count = work->corner_count = indices.data ? indices.count : work->positions.count;
    uint32_t *corners = work->corners =
        indices.data ? gesso_gltf_integers(work->file, &indices)
                     : gesso_gltf_allocate_own(work->file, count, sizeof *corners);
    uint32_t highest = 0;
    for (size_t i = 0; corners && i < count; i++) {
        corners[i] = indices.data ? corners[i] : (uint32_t)i;
        highest = GESSO_MAX(highest, corners[i]);
    }
    if (count > 0 && highest >= work->positions.count) {
        gesso_gltf_fail(&work->item,
                        "it uses index %u, a vertex that does not exist: there are %zu", highest,
                        work->positions.count);
    }
}

/* Which of a strip's, a fan's or a loop's indices is this corner of this shape. */
static size_t index_in_run(size_t mode, size_t shape, size_t corner, size_t count) {
    if (mode == TRIANGLE_FAN) {
        return corner == 2 ? 0 : shape + 1 + corner;
    }
    bool is_turned = mode == TRIANGLE_STRIP && shape % 2 == 1 && corner > 0;
    return (shape + (is_turned ? 3 - corner : corner)) % count;
}

static void list_shapes(reading *work) {
    size_t mode = gesso_gltf_size(&work->item, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN) {
        gesso_gltf_fail(&work->item, "%zu is no mode that glTF knows", mode);
    }
    mode = work->state->decoded == GESSO_NONE ? mode : TRIANGLES;
    size_t each = work->shape_corners = mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3;
    size_t count = work->corner_count;
    if (mode == POINTS || mode == LINES || mode == TRIANGLES || count < each) {
        if (count % each != 0) {
            gesso_gltf_warn(&work->item, "its last %zu vertices make no whole shape", count % each);
        }
        work->corner_count -= count % each;
        return;
    }
    size_t shapes = mode == LINE_LOOP ? count : count + 1 - each;
    uint32_t *listed = gesso_gltf_allocate_own(work->file, shapes, each * sizeof *listed);
    work->corner_count = shapes * each;
    for (size_t i = 0; listed && i < work->corner_count; i++) {
        listed[i] = work->corners[index_in_run(mode, i / each, i % each, count)];
    }
    free(work->corners);
    work->corners = listed;
}

/* Gives every corner a vertex of its own. */
static void pick_corners(reading *work) {
    uint32_t *picks = gesso_gltf_allocate_own(work->file, work->corner_count, sizeof *picks);
    for (size_t i = 0; picks && i < work->corner_count; i++) {
        picks[i] = work->corners[i];
        work->corners[i] = (uint32_t)i;
    }
    work->picks = (gesso_gltf_picks){picks, work->corner_count};
}

/* Many primitives may each use a stretch of one large accessor, so only that stretch is visited. */
static void pick_used(reading *work) {
    uint32_t *corners = work->corners;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < work->corner_count; i++) {
        lowest = GESSO_MIN(lowest, corners[i]);
        highest = GESSO_MAX(highest, corners[i]);
    }
    size_t span = (size_t)(highest - lowest) + 1;
    uint32_t *picks = gesso_gltf_allocate_own(work->file, span, 2 * sizeof *picks);
    if (!picks) {
        return;
    }
    uint32_t *numbers = memset(picks + span, 0, span * sizeof *picks);
    for (size_t i = 0; i < work->corner_count; i++) {
        numbers[corners[i] - lowest] = 1;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < span; i++) {
        uint32_t is_used = numbers[i];
        picks[count] = lowest + (uint32_t)i;
        numbers[i] = count;
        count += is_used;
    }
    bool takes_all = lowest == 0 && count == span;
    for (size_t i = 0; !takes_all && i < work->corner_count; i++) {
        corners[i] = numbers[corners[i] - lowest];
    }
    free(takes_all ? picks : NULL);
    work->picks = (gesso_gltf_picks){takes_all ? NULL : picks, count};
}

static void read_colors(reading *work) {
    gesso_gltf_accessor found = find(work, "COLOR_0", 3, 4);
    float *light = gesso_gltf_floats(work->file, &found, work->picks);
    uint8_t(*colors)[4] = work->bind.mesh.colors =
        light ? gesso_gltf_allocate_own(work->file, work->picks.count, sizeof *colors) : NULL;
    gesso_srgb_table table;
    if (colors) {
        gesso_srgb_table_make(&table);
    }
    for (size_t i = 0; colors && i < work->picks.count; i++) {
        const float *own = light + i * found.width;
        for (size_t channel = 0; channel < 3; channel++) {
            colors[i][channel] = gesso_srgb_table_encode(&table, gesso_unit_clamp(own[channel]));
        }
        colors[i][3] = found.width == 4 ? gesso_unit_to_byte(own[3]) : UINT8_MAX;
    }
    free(light);
}

static void read_texcoords(reading *work, const gesso_gltf_material *material) {
    gesso_mesh_data *mesh = &work->bind.mesh;
    for (size_t i = 0; i < 2 && material->sets[i] != GESSO_NONE; i++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "TEXCOORD_%zu", material->sets[i]);
        if (!(*(i == 0 ? &mesh->texcoords : &mesh->second_texcoords) =
                  read_floats(work, name, 2)) &&
            material->has_textures) {
            gesso_gltf_warn(&work->item, "it lacks the %s that its material's textures need", name);
        }
    }
    float columns[3][2];
    gesso_mapping_columns(&material->baked, columns);
    for (size_t i = 0; mesh->texcoords && i < mesh->vertex_count; i++) {
        const float stored[2] = {mesh->texcoords[i][0], mesh->texcoords[i][1]};
        for (size_t axis = 0; axis < 2; axis++) {
            mesh->texcoords[i][axis] =
                columns[0][axis] * stored[0] + columns[1][axis] * stored[1] + columns[2][axis];
        }
    }
}

static void read_targets(reading *work) {
    static const char *const NAMES[] = {"POSITION", "NORMAL", "TANGENT"};
    gesso_bind_pose *bind = &work->bind;
    const bool is_needed[] = {true, bind->mesh.normals != NULL, bind->mesh.tangents != NULL};
    size_t count = bind->target_count = gesso_gltf_length(&work->item, "targets");
    bind->targets = count > 0 ? gesso_gltf_keep(work->file, count, sizeof *bind->targets) : NULL;
    bool has_others = false;
    for (size_t i = 0; bind->targets && i < count; i++) {
        gesso_gltf_item target = gesso_gltf_element(&work->item, "targets", i);
        for (size_t k = 0; k < GESSO_COUNT(NAMES); k++) {
            gesso_gltf_accessor deltas =
                check_count(work, gesso_gltf_access(&target, NAMES[k], 3, 3), NAMES[k]);
            bind->targets[i].deltas[k] =
                is_needed[k] ? gesso_gltf_keep_floats(work->file, &deltas, work->picks) : NULL;
        }
        has_others |= gesso_gltf_has(&target, "COLOR_0") || gesso_gltf_has(&target, "TEXCOORD_0");
    }
    if (has_others) {
        gesso_gltf_warn(&work->item, "its colours and texture coordinates are not morphed");
    }
}

/* Fills four of each vertex's influences. */
static void read_influence_set(reading *work, size_t set) {
    gesso_bind_pose *bind = &work->bind;
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "JOINTS_%zu", set);
    float *joints = read_floats(work, name, 4);
    snprintf(name, sizeof name, "WEIGHTS_%zu", set);
    float *weights = read_floats(work, name, 4);
    if (!weights) {
        gesso_gltf_warn(&work->item, "it has JOINTS_%zu, but no %s", set, name);
    }
    for (size_t i = 0; joints && weights && i < 4 * work->picks.count; i++) {
        if (!isfinite(weights[i]) ||
            (weights[i] > 0 && !(joints[i] >= 0 && joints[i] <= UINT16_MAX))) {
            gesso_gltf_fail(&work->item, "a weight is not finite, or a joint is out of range");
        } else if (weights[i] > 0) {
            bind->influences[i / 4 * bind->influence_count + 4 * set + i % 4] =
                (gesso_influence){(uint32_t)joints[i], weights[i]};
            bind->joint_limit = GESSO_MAX(bind->joint_limit, (size_t)joints[i] + 1);
        }
    }
    free(joints);
    free(weights);
}

static void read_influences(reading *work) {
    gesso_bind_pose *bind = &work->bind;
    gesso_gltf_item attributes = gesso_gltf_member(&work->item, "attributes");
    size_t sets = 0;
    for (char name[NAME_BYTES] = "JOINTS_0"; gesso_gltf_has(&attributes, name);) {
        snprintf(name, sizeof name, "JOINTS_%zu", ++sets);
    }
    if (sets > MOST_INFLUENCE_SETS) {
        gesso_gltf_fail(&work->item, "it has more than %d sets of joints", MOST_INFLUENCE_SETS);
    }
    size_t each = bind->influence_count = 4 * sets;
    if (sets == 0 || !(bind->influences = gesso_gltf_keep(work->file, work->picks.count,
                                                          each * sizeof *bind->influences))) {
        return;
    }
    bind->joint_limit = 1;
    for (size_t set = 0; set < sets; set++) {
        read_influence_set(work, set);
    }
    /* A vertex with no weight at all follows the first joint. */
    for (size_t vertex = 0; vertex < work->picks.count; vertex++) {
        gesso_influence *own = bind->influences + vertex * each;
        double sum = 0;
        for (size_t i = 0; i < each; i++) {
            sum += own[i].weight;
        }
        for (size_t i = 0; i < each; i++) {
            own[i].weight = sum > 0 ? (float)(own[i].weight / sum) : (float)(i == 0);
        }
    }
}

static void complete_normals(reading *work) {
    gesso_mesh_data *mesh = &work->bind.mesh;
    if (work->bind.is_flat) {
        mesh->normals = gesso_gltf_allocate_own(work->file, mesh->vertex_count, sizeof(float[3]));
    }
    bool has_all = !work->bind.is_flat;
    for (size_t i = 0; mesh->normals && !work->bind.is_flat && i < mesh->vertex_count; i++) {
        if (!gesso_vector_store_unit(gesso_vector_load(mesh->normals[i]), mesh->normals[i])) {
            memset(mesh->normals[i], 0, sizeof *mesh->normals);
            has_all = false;
        }
    }
    if (mesh->normals && !has_all) {
        gesso_take_face_normals(mesh, work->bind.is_flat);
    }
}

static void read_vertices(reading *work, const gesso_gltf_material *material, bool has_normals) {
    gesso_gltf *file = work->file;
    gesso_mesh_data *mesh = &work->bind.mesh;
    mesh->vertex_count = work->picks.count;
    mesh->positions = (float(*)[3])gesso_gltf_floats(file, &work->positions, work->picks);
    if (work->shape_corners == 3) {
        mesh->triangle_count = work->corner_count / 3;
        mesh->triangles = (uint32_t(*)[3])work->corners;
    } else if (work->shape_corners == 2) {
        mesh->line_count = work->corner_count / 2;
        mesh->lines = (uint32_t(*)[2])work->corners;
    }
    work->corners = work->shape_corners == 1 ? work->corners : NULL;
    /* Tangents count only beside normals. */
    if (has_normals) {
        mesh->normals = read_floats(work, "NORMAL", 3);
        mesh->tangents = read_floats(work, "TANGENT", 4);
    }
    read_colors(work);
    read_texcoords(work, material);
    read_targets(work);
    read_influences(work);
    gesso_error cause;
    if (!file->has_failed && !gesso_mesh_data_check(mesh, &cause)) {
        gesso_gltf_fail(&work->item, "%s", cause.message);
    }
    if (!file->has_failed) {
        complete_normals(work);
    }
}

/* A mesh that deforms goes to the rig, since each node that shows it needs its own copy. */
static void hand_over(reading *work, bool smooths) {
    gesso_gltf *file = work->file;
    gesso_rig *rig = file->rig;
    gesso_draft *draft = file->draft;
    if (work->bind.target_count > 0 || work->bind.influence_count > 0) {
        work->state->bind = &rig->bind_poses[rig->bind_pose_count++];
        *work->state->bind = work->bind;
        work->bind = (gesso_bind_pose){0};
        return;
    }
    work->state->mesh = draft->model.mesh_count;
    if (!smooths ||
        gesso_gltf_check(file, gesso_complete_normals(&work->bind.mesh, draft->desc->crease_degrees,
                                                      false, draft->error))) {
        gesso_gltf_add_mesh(file, &work->bind.mesh,
                            (gesso_rig_mesh){.node = GESSO_NONE, .first_joint = GESSO_NONE});
    }
}

static void read_shapes(reading *work) {
    gesso_gltf *file = work->file;
    const gesso_model_desc *desc = file->draft->desc;
    gesso_gltf_item attributes = gesso_gltf_member(&work->item, "attributes");
    const gesso_gltf_material *material =
        gesso_gltf_read_material(file, gesso_gltf_index(&work->item, "material", "materials"));
    work->state->material = material->index;
    bool needs_normals = work->shape_corners == 3 && !desc->skip_normals;
    bool has_normals = needs_normals && gesso_gltf_has(&attributes, "NORMAL");
    bool deforms =
        gesso_gltf_has(&attributes, "JOINTS_0") || gesso_gltf_length(&work->item, "targets") > 0;
    bool smooths = needs_normals && !has_normals && desc->crease_degrees != 0 && !deforms;
    work->bind.is_flat = needs_normals && !has_normals && !smooths;
    (work->bind.is_flat ? pick_corners : pick_used)(work);
    if (!file->has_failed) {
        read_vertices(work, material, has_normals);
    }
    if (!file->has_failed) {
        hand_over(work, smooths);
    }
    work->state->is_drawn = !file->has_failed;
}

const gesso_gltf_primitive *gesso_gltf_read_primitive(gesso_gltf *file, size_t mesh, size_t index) {
    gesso_gltf_primitive *state = &file->primitives[file->first_primitives[mesh] + index];
    if (state->is_read) {
        return state;
    }
    state->is_read = true;
    gesso_gltf_item holder = gesso_gltf_at(file, "meshes", mesh);
    reading work = {file, gesso_gltf_element(&holder, "primitives", index), .state = state};
    gesso_gltf_require(&work.item, "attributes");
    /* The specification has a primitive with no positions passed over. */
    work.positions = gesso_gltf_attribute(&work.item, state, "POSITION", 3, 3);
    if (work.positions.data) {
        read_indices(&work);
        list_shapes(&work);
    }
    if (work.corner_count > 0 && !file->has_failed) {
        read_shapes(&work);
    }
    free(work.corners);
    free((void *)work.picks.items);
    gesso_mesh_data_release(&work.bind.mesh);
    return state;
}
