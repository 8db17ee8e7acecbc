/* Closing a mesh object where the scene's cut opens it. */
#include "base/memory.h"
#include "geometry/section.h"
#include "scene/interior.h"
#include "scene/local_cut.h"

#include <gesso/color.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct cap_vertex {
    float position[3], normal[3], texcoord[2];
    uint8_t color[4];
} cap_vertex;

typedef struct cap_builder {
    const gesso_object *object;
    /* Of one copy, in the mesh's coordinates. */
    gesso_caps section;
    gesso_cut cut;
    gesso_cap_corners corners; /* that one triangle of the section is painted with */
    GESSO_ARRAY(cap_vertex) vertices;
    GESSO_ARRAY(uint32_t) hit_indices;
    GESSO_ARRAY(uint8_t) groups;
} cap_builder;

static bool meets_box(const gesso_cut *cut, const gesso_mesh_arrays *mesh) {
    bool meets = false;
    for (size_t i = 0; i < cut->count; i++) {
        const double *normal = cut->planes[i].normal;
        double lowest = -gesso_dot(cut->planes[i].point, normal);
        double highest = lowest;
        for (int axis = 0; axis < 3; axis++) {
            lowest += fmin(normal[axis] * mesh->low[axis], normal[axis] * mesh->high[axis]);
            highest += fmax(normal[axis] * mesh->low[axis], normal[axis] * mesh->high[axis]);
        }
        meets |= lowest <= 0 && highest >= 0;
    }
    return meets;
}

static void find_color(const gesso_object *object, const gesso_copy *copy,
                       const gesso_cap_corner *corner, uint8_t color[4]) {
    float tint[4] = {0, 0, 0, 1};
    gesso_color_unpack(copy->color, tint);
    for (int channel = 0; channel < 4; channel++) {
        float own = object->material.color[channel];
        float value = !object->colors_by_copy ? own * (float)corner->color[channel]
                      : channel < 3           ? tint[channel] * UINT8_MAX
                                              : own * UINT8_MAX;
        color[channel] = (uint8_t)lrintf(fminf(fmaxf(value, 0), UINT8_MAX));
    }
}

static bool paint(cap_builder *builder, const gesso_cap_triangle *triangle, gesso_error *error) {
    const gesso_mesh *mesh = builder->object->mesh;
    builder->corners.count = 0;
    if (mesh->interior) {
        return gesso_interior_paint(mesh->interior, triangle->corners,
                                    builder->cut.planes[triangle->plane].normal, &builder->corners,
                                    error);
    }
    const gesso_mesh_arrays *arrays = &mesh->arrays;
    uint32_t source = arrays->data.triangles[triangle->source][2];
    gesso_cap_corner corner = {.hit_index = arrays->hit_indices ? arrays->hit_indices[source] : 0,
                               .group = arrays->groups ? arrays->groups[source] : 0};
    memcpy(corner.color, triangle->color, sizeof corner.color);
    bool ok = true;
    for (size_t i = 0; ok && i < 3; i++) {
        memcpy(corner.position, triangle->corners[i], sizeof corner.position);
        ok = GESSO_APPEND(builder->corners, corner, error);
    }
    return ok;
}

static bool add_triangle(cap_builder *builder, size_t copy_index,
                         const gesso_cap_triangle *triangle, gesso_error *error) {
    const gesso_object *object = builder->object;
    const gesso_copy *copy = &object->copies[copy_index];
    const gesso_mesh_arrays *mesh = &object->mesh->arrays;
    /* All of a loop's cap has the texture's colour at one place on that loop. */
    cap_vertex vertex = {0};
    for (int i = 0; mesh->data.texcoords && i < 6; i++) {
        vertex.texcoord[i % 2] +=
            mesh->data.texcoords[mesh->data.triangles[triangle->source][i / 2]][i % 2] / 3;
    }
    bool ok = paint(builder, triangle, error);
    for (size_t i = 0; ok && i < builder->corners.count; i++) {
        /* A mirror would turn the winding round. */
        const gesso_cap_corner *corner =
            &builder->corners.items[copy->scales.mirrors ? builder->corners.count - 1 - i : i];
        const float *at = corner->position;
        uint32_t index = (uint32_t)(copy_index * mesh->index_limit) + corner->hit_index;
        uint8_t group = (uint8_t)(gesso_copy_group(copy_index) + corner->group);
        find_color(object, copy, corner, vertex.color);
        for (int axis = 0; axis < 3; axis++) {
            const float *row = copy->transform + axis;
            vertex.position[axis] = row[0] * at[0] + row[4] * at[1] + row[8] * at[2] + row[12];
            vertex.normal[axis] = (float)object->scene->cut.planes[triangle->plane].normal[axis];
        }
        ok = GESSO_APPEND(builder->vertices, vertex, error) &&
             GESSO_APPEND(builder->hit_indices, index, error) &&
             GESSO_APPEND(builder->groups, group, error);
    }
    return ok;
}

static bool add_copy(cap_builder *builder, size_t copy, gesso_error *error) {
    const gesso_object *object = builder->object;
    builder->section.triangles.count = 0;
    builder->cut = gesso_cut_in_copy(object, &object->copies[copy]);
    bool ok = !meets_box(&builder->cut, &object->mesh->arrays) ||
              gesso_caps_add(&builder->section, &object->mesh->arrays.data, &builder->cut, error);
    for (size_t i = 0; ok && i < builder->section.triangles.count; i++) {
        ok = add_triangle(builder, copy, &builder->section.triangles.items[i], error);
    }
    return ok;
}

bool gesso_object_update_caps(gesso_object *object, gesso_error *error) {
    gesso_scene *scene = object->scene;
    if (object->caps_revision == scene->cut_revision) {
        return true;
    }
    gesso_mesh_destroy(object->caps);
    object->caps = NULL;
    cap_builder builder = {.object = object};
    bool ok = true;
    for (size_t copy = 0; ok && copy < object->copy_count; copy++) {
        ok = add_copy(&builder, copy, error);
    }
    const cap_vertex *vertices = builder.vertices.items;
    if (ok && builder.vertices.count > 0) {
        ok = (object->caps = gesso_mesh_create(
                  scene,
                  &(gesso_mesh_desc){
                      builder.vertices.count, .positions = {vertices->position, sizeof *vertices},
                      .normals = {vertices->normal, sizeof *vertices},
                      .texcoords = {vertices->texcoord, sizeof *vertices},
                      .colors = {vertices->color, sizeof *vertices},
                      .hit_indices = builder.hit_indices.items, .groups = builder.groups.items},
                  error));
    }
    object->caps_revision = ok ? scene->cut_revision : 0;
    gesso_caps_release(&builder.section);
    free(builder.corners.items);
    free(builder.vertices.items);
    free(builder.hit_indices.items);
    free(builder.groups.items);
    return ok;
}
