#include "formats/mesh/surface.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/mesh_data.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLED_POSITIONS = 1024
};

bool gesso_draft_narrow(gesso_draft *draft, gesso_surface *surface, const gesso_vector *positions,
                        size_t count, const uint32_t *sample, size_t sample_count, size_t stride) {
    if (count == 0) {
        return gesso_draft_fail(draft, "the file holds no vertices");
    }
    double min[3] = {INFINITY, INFINITY, INFINITY};
    double max[3] = {-INFINITY, -INFINITY, -INFINITY};
    size_t choices = sample_count ? sample_count : count;
    for (size_t i = 0; i < choices; i += choices / SAMPLED_POSITIONS + 1) {
        gesso_vector point = positions[sample_count ? sample[i * stride] : i];
        const double coordinates[3] = {point.x, point.y, point.z};
        for (size_t axis = 0; axis < 3; axis++) {
            min[axis] = fmin(min[axis], coordinates[axis]);
            max[axis] = fmax(max[axis], coordinates[axis]);
        }
    }
    double origin[3];
    gesso_choose_origin(min, max, origin);
    gesso_vector offset = surface->offset = (gesso_vector){origin[0], origin[1], origin[2]};
    float(*narrow)[3] = gesso_allocate_aligned(count, sizeof *narrow, draft->error);
    for (size_t i = 0; narrow && i < count; i++) {
        gesso_vector_store(gesso_vector_subtract(positions[i], offset), narrow[i]);
    }
    surface->mesh.positions = narrow;
    surface->mesh.vertex_count = count;
    return gesso_draft_blame(draft, narrow != NULL);
}

/* Adds an empty mesh and its instance. */
static gesso_mesh_data *add_part(gesso_draft *draft, gesso_vector offset, size_t material) {
    gesso_placement *placement = gesso_draft_add_placement(draft);
    if (!placement) {
        return NULL;
    }
    *placement = (gesso_placement){
        .mesh = draft->model.mesh_count,
        .material = material,
        .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset.x, offset.y, offset.z, 1}};
    return gesso_draft_add_mesh(draft);
}

/* Gives `part`, whose triangles index `whole`, its own vertices. `scratch` has two items for each
 * vertex of the whole, and needs no clearing. */
static bool detach_part(const gesso_mesh_data *whole, gesso_mesh_data *part, uint32_t *scratch,
                        gesso_error *error) {
    uint32_t *numbers = scratch;
    uint32_t *picks = scratch + whole->vertex_count;
    uint32_t *corners = (uint32_t *)part->triangles;
    uint32_t count = 0;
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
        uint32_t vertex = corners[corner];
        if (numbers[vertex] >= count || picks[numbers[vertex]] != vertex) {
            picks[count] = vertex;
            numbers[vertex] = count++;
        }
        corners[corner] = numbers[vertex];
    }
    return gesso_mesh_data_pick(whole, picks, count, part, error);
}

/* `parts` holds each material's number of triangles, and then the index of its mesh. */
static bool deal_triangles(gesso_draft *draft, const gesso_surface *surface, size_t *parts) {
    for (size_t i = 0; i < surface->mesh.triangle_count; i++) {
        parts[surface->triangle_materials[i]]++;
    }
    for (size_t material = 0; material < draft->model.material_count; material++) {
        if (parts[material] == 0) {
            continue;
        }
        gesso_mesh_data *part = add_part(draft, surface->offset, material);
        if (!part) {
            return false;
        }
        part->triangles = gesso_allocate(parts[material], sizeof *part->triangles, draft->error);
        if (!part->triangles) {
            return gesso_draft_blame(draft, false);
        }
        parts[material] = draft->model.mesh_count - 1;
    }
    for (size_t i = 0; i < surface->mesh.triangle_count; i++) {
        gesso_mesh_data *part = &draft->model.meshes[parts[surface->triangle_materials[i]]];
        memcpy(part->triangles[part->triangle_count++], surface->mesh.triangles[i],
               sizeof *part->triangles);
    }
    return true;
}

static bool split_by_material(gesso_draft *draft, const gesso_surface *surface) {
    size_t *parts = gesso_allocate(draft->model.material_count, sizeof *parts, draft->error);
    uint32_t *scratch =
        gesso_allocate(surface->mesh.vertex_count, 2 * sizeof *scratch, draft->error);
    bool ok =
        parts && scratch ? deal_triangles(draft, surface, parts) : gesso_draft_blame(draft, false);
    for (size_t i = 0; ok && scratch && i < draft->model.mesh_count; i++) {
        ok = gesso_draft_blame(
            draft, detach_part(&surface->mesh, &draft->model.meshes[i], scratch, draft->error));
    }
    free(parts);
    free(scratch);
    return ok;
}

bool gesso_draft_add_surface(gesso_draft *draft, gesso_surface *surface) {
    /* Normals come first, so that they are smooth across the borders of materials. */
    if (!gesso_draft_prepare_mesh(draft, &surface->mesh, surface->is_welded) ||
        (draft->model.material_count == 0 && !gesso_draft_add_material(draft))) {
        return false;
    }
    if (surface->triangle_materials && surface->mesh.triangle_count) {
        return split_by_material(draft, surface);
    }
    gesso_mesh_data *mesh = add_part(draft, surface->offset, 0);
    if (mesh) {
        *mesh = surface->mesh;
        surface->mesh = (gesso_mesh_data){0};
    }
    return mesh != NULL;
}

void gesso_surface_release(gesso_surface *surface) {
    gesso_mesh_data_release(&surface->mesh);
    free(surface->triangle_materials);
}
