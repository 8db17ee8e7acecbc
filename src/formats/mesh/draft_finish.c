/* The last step of every load: what a reader left in the draft becomes a consistent model. */
#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/draft.h"
#include "geometry/rig.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Materials that no instance uses must not bring warnings, or images to decode. */
static void settle_materials(gesso_draft *draft, bool *is_textured) {
    gesso_model *model = &draft->model;
    for (size_t i = 0; i < draft->placement_count; i++) {
        const gesso_placement *placement = &draft->placements[i];
        const gesso_mesh_data *mesh = &model->meshes[placement->mesh];
        is_textured[placement->material] |= mesh->texcoords != NULL;
        model->materials[placement->material].has_color |= mesh->colors != NULL;
    }
    for (size_t i = 0; i < model->material_count; i++) {
        if (!is_textured[i]) {
            memset(model->materials[i].textures, 0, sizeof model->materials[i].textures);
        }
    }
}

/* Where a material is shared with a textured mesh, the untextured one samples a single texel. */
static bool complete_texcoords(gesso_draft *draft, const bool *is_textured) {
    for (size_t i = 0; i < draft->placement_count; i++) {
        gesso_mesh_data *mesh = &draft->model.meshes[draft->placements[i].mesh];
        if (is_textured[draft->placements[i].material] && !mesh->texcoords) {
            mesh->texcoords = gesso_allocate(mesh->vertex_count, sizeof(float[2]), draft->error);
            if (!mesh->texcoords) {
                return false;
            }
        }
    }
    return true;
}

/* A file's numbers, or a material's scale and offset, may have made some NaN or infinite. */
static void mend_texcoords(const gesso_model *model) {
    for (const gesso_mesh_data *mesh = model->meshes; mesh < model->meshes + model->mesh_count;
         mesh++) {
        float *const sets[] = {(float *)mesh->texcoords, (float *)mesh->second_texcoords};
        for (size_t set = 0; set < GESSO_COUNT(sets); set++) {
            for (size_t i = 0; sets[set] && i < 2 * mesh->vertex_count; i++) {
                sets[set][i] = isfinite(sets[set][i]) ? sets[set][i] : 0;
            }
        }
    }
}

static bool settle_looks(gesso_draft *draft) {
    bool *is_textured = gesso_allocate(draft->model.material_count, sizeof(bool), draft->error);
    bool ok = is_textured != NULL;
    if (ok) {
        settle_materials(draft, is_textured);
        ok = gesso_draft_settle_images(draft) && complete_texcoords(draft, is_textured);
    }
    free(is_textured);
    return gesso_draft_blame(draft, ok);
}

gesso_bounds gesso_grow_bounds(gesso_bounds bounds, const gesso_mesh_data *mesh,
                               const double transform[16]) {
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        gesso_vector point =
            gesso_vector_transform(transform, gesso_vector_load(mesh->positions[vertex]), 1);
        const double coordinates[3] = {point.x, point.y, point.z};
        for (size_t axis = 0; axis < 3; axis++) {
            bounds.min[axis] = GESSO_MIN(bounds.min[axis], coordinates[axis]);
            bounds.max[axis] = GESSO_MAX(bounds.max[axis], coordinates[axis]);
        }
    }
    return bounds;
}

/* Moves a mesh that lies far from its own zero, and returns by how much. The shift is a float, so
 * that the subtraction is exact and neighbouring meshes still meet. */
static gesso_vector recenter(gesso_mesh_data *mesh) {
    gesso_bounds bounds = gesso_grow_bounds(GESSO_NO_BOUNDS, mesh, GESSO_UNMOVED.cells);
    double center[3];
    bool is_far = gesso_choose_origin(bounds.min, bounds.max, center);
    const float shift[3] = {(float)center[0], (float)center[1], (float)center[2]};
    for (size_t vertex = 0; is_far && vertex < mesh->vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++) {
            mesh->positions[vertex][axis] -= shift[axis];
        }
    }
    return gesso_vector_load(shift);
}

static bool make_instances(gesso_draft *draft, bool is_far) {
    gesso_model *model = &draft->model;
    gesso_vector origin = {model->origin[0], model->origin[1], model->origin[2]};
    gesso_vector *shifts = gesso_allocate(model->mesh_count, sizeof *shifts, draft->error);
    model->instances =
        gesso_allocate(draft->placement_count, sizeof *model->instances, draft->error);
    bool ok = shifts && model->instances;
    for (size_t i = 0; ok && is_far && i < model->mesh_count; i++) {
        shifts[i] = recenter(&model->meshes[i]);
        if (model->rig) {
            memcpy(model->rig->meshes.items[i].shift, &shifts[i], sizeof shifts[i]);
        }
    }
    for (size_t i = 0; ok && i < draft->placement_count; i++) {
        const gesso_placement *placement = &draft->placements[i];
        gesso_model_instance *instance = &model->instances[model->instance_count++];
        instance->mesh = placement->mesh;
        instance->material = placement->material;
        for (size_t cell = 0; cell < 16; cell++) {
            instance->transform[cell] = (float)placement->transform[cell];
        }
        gesso_vector moved =
            gesso_vector_transform(placement->transform, shifts[instance->mesh], 1);
        gesso_vector_store(gesso_vector_subtract(moved, origin), &instance->transform[12]);
    }
    free(shifts);
    return gesso_draft_blame(draft, ok);
}

/* Bounds visit every vertex of every instance; this many take about half a minute. */
static const double MOST_PLACED_VERTICES = 1e10;

static bool check_placements(gesso_draft *draft) {
    double vertices = 0;
    for (size_t i = 0; i < draft->placement_count; i++) {
        const gesso_placement *placement = &draft->placements[i];
        vertices += (double)draft->model.meshes[placement->mesh].vertex_count;
        for (size_t cell = 0; cell < 16; cell++) {
            if (!(fabs(placement->transform[cell]) <= FLT_MAX)) {
                return gesso_draft_fail(draft, "a transform is NaN, infinite or too large");
            }
        }
    }
    if (vertices > MOST_PLACED_VERTICES) {
        return gesso_draft_fail(draft, "the instances hold more than %.0f vertices",
                                MOST_PLACED_VERTICES);
    }
    return vertices > 0 || gesso_draft_fail(draft, "the file holds no faces or points");
}

bool gesso_draft_finish(gesso_draft *draft) {
    if (!check_placements(draft)) {
        return false;
    }
    gesso_model *model = &draft->model;
    mend_texcoords(model);
    gesso_bounds bounds = GESSO_NO_BOUNDS;
    for (size_t i = 0; i < draft->placement_count; i++) {
        const gesso_mesh_data *mesh = &model->meshes[draft->placements[i].mesh];
        bounds = gesso_grow_bounds(bounds, mesh, draft->placements[i].transform);
        model->triangle_count += mesh->triangle_count;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        model->min[axis] = bounds.min[axis];
        model->max[axis] = bounds.max[axis];
        if (bounds.max[axis] - bounds.min[axis] > FLT_MAX) {
            return gesso_draft_fail(draft, "the model is too large for single precision");
        }
    }
    return make_instances(draft, gesso_choose_origin(model->min, model->max, model->origin)) &&
           settle_looks(draft);
}
