/* Meshes, and the objects that show them. A mesh keeps its arrays, for framing and for the CPU. */
#include "base/memory.h"
#include "geometry/mesh_data.h"
#include "geometry/normals.h"
#include "scene/interior.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDING_SAMPLES = 256
};

gesso_mesh_desc gesso_mesh_data_describe(const gesso_mesh_data *data) {
    return (gesso_mesh_desc){.vertex_count = data->vertex_count,
                             .positions.data = data->positions,
                             .normals.data = data->normals,
                             .texcoords.data = data->texcoords,
                             .tangents.data = data->tangents,
                             .colors.data = data->colors,
                             .indices = data->triangles,
                             .index_count = 3 * data->triangle_count,
                             .second_texcoords.data = data->second_texcoords};
}

/* Fills `*copy`, a pointer, with a packed copy of the array, if there is one. */
static bool copy_array(void *copy, gesso_vertex_array array, size_t count, size_t size,
                       gesso_error *error) {
    uint8_t *packed = array.data ? gesso_allocate(count, size, error) : NULL;
    memcpy(copy, &packed, sizeof packed);
    bool has_gaps = array.stride != 0 && array.stride != size;
    for (size_t i = 0; packed && i < (has_gaps ? count : 1); i++) {
        memcpy(packed + i * size, (const uint8_t *)array.data + i * array.stride,
               has_gaps ? size : count * size);
    }
    return packed || !array.data;
}

static bool copy_triangles(gesso_mesh_data *data, const gesso_mesh_desc *desc, gesso_error *error) {
    size_t corners = desc->indices ? desc->index_count : desc->vertex_count;
    if (!desc->positions.data || corners == 0 || corners % 3 != 0) {
        return gesso_fail(
            error, "a mesh needs positions, and three corners for each triangle, not %zu in all",
            corners);
    }
    if (desc->index_size != 0 && desc->index_size != 2 && desc->index_size != 4) {
        return gesso_fail(error, "an index is 2 or 4 bytes, not %d", desc->index_size);
    }
    uint32_t *indices = gesso_allocate(corners, sizeof *indices, error);
    for (size_t i = 0; indices && i < corners; i++) {
        if (!desc->indices) {
            indices[i] = (uint32_t)i;
        } else {
            indices[i] = desc->index_size == 2 ? ((const uint16_t *)desc->indices)[i]
                                               : ((const uint32_t *)desc->indices)[i];
        }
    }
    data->triangles = (uint32_t(*)[3])indices;
    data->triangle_count = corners / 3;
    return indices != NULL;
}

static void find_boxes(gesso_mesh_arrays *mesh) {
    gesso_mesh_data *data = &mesh->data;
    gesso_box all = GESSO_EMPTY_BOX;
    for (size_t first = 0; first < data->vertex_count; first += GESSO_BOXED_VERTICES) {
        gesso_box box = GESSO_EMPTY_BOX;
        for (size_t i = first; i < GESSO_MIN(first + GESSO_BOXED_VERTICES, data->vertex_count);
             i++) {
            gesso_box_grow(&box, data->positions[i], data->positions[i]);
        }
        mesh->boxes[first / GESSO_BOXED_VERTICES] = box;
        gesso_box_grow(&all, box.min, box.max);
    }
    glm_vec3_copy(all.min, mesh->low);
    glm_vec3_copy(all.max, mesh->high);
}

static void measure(gesso_mesh_arrays *mesh) {
    gesso_mesh_data *data = &mesh->data;
    find_boxes(mesh);
    uint32_t highest = 0;
    for (size_t i = 0; mesh->hit_indices && i < data->vertex_count; i++) {
        highest = GESSO_MAX(highest, mesh->hit_indices[i]);
    }
    mesh->index_limit = (size_t)highest + 1;
    /* Some exporters mirror a model and leave its winding. */
    int agreement = 0;
    for (size_t i = 0; i < data->triangle_count; i += data->triangle_count / WINDING_SAMPLES + 1) {
        const uint32_t *corners = data->triangles[i];
        vec3 sides[2];
        vec3 facing;
        glm_vec3_sub(data->positions[corners[1]], data->positions[corners[0]], sides[0]);
        glm_vec3_sub(data->positions[corners[2]], data->positions[corners[0]], sides[1]);
        glm_vec3_cross(sides[0], sides[1], facing);
        agreement += (int)glm_signf(glm_vec3_dot(facing, data->normals[corners[0]]));
    }
    mesh->normals_oppose_winding = agreement < 0;
}

static bool finish(gesso_mesh_arrays *mesh, gesso_error *error) {
    const gesso_mesh_data *data = &mesh->data;
    if (!(mesh->boxes = gesso_allocate(gesso_divide_up(data->vertex_count, GESSO_BOXED_VERTICES),
                                       sizeof *mesh->boxes, error))) {
        return false;
    }
    measure(mesh);
    return glm_vec3_norm(mesh->low) + glm_vec3_norm(mesh->high) < GESSO_FARTHEST_DRAWN ||
           gesso_fail(error, "the mesh's coordinates are too large");
}

static bool fill(gesso_mesh_arrays *mesh, const gesso_mesh_desc *desc, gesso_error *error) {
    gesso_mesh_data *data = &mesh->data;
    size_t count = data->vertex_count = desc->vertex_count;
    if (!copy_triangles(data, desc, error) ||
        !copy_array(&data->positions, desc->positions, count, sizeof *data->positions, error) ||
        !copy_array(&data->normals, desc->normals, count, sizeof *data->normals, error) ||
        !copy_array(&data->texcoords, desc->texcoords, count, sizeof *data->texcoords, error) ||
        !copy_array(&data->second_texcoords, desc->second_texcoords, count, sizeof(float[2]),
                    error) ||
        !copy_array(&data->tangents, desc->tangents, count, sizeof *data->tangents, error) ||
        !copy_array(&data->colors, desc->colors, count, sizeof *data->colors, error) ||
        !copy_array(&mesh->hit_indices, (gesso_vertex_array){.data = desc->hit_indices}, count,
                    sizeof(uint32_t), error) ||
        !copy_array(&mesh->groups, (gesso_vertex_array){.data = desc->groups}, count, 1, error) ||
        !gesso_mesh_data_check(data, error) || !gesso_complete_normals(data, 0, false, error)) {
        return false;
    }
    if (data->vertex_count != count && (mesh->hit_indices || mesh->groups)) {
        return gesso_fail(error,
                          "a mesh with hit indices or groups needs a normal for every vertex");
    }
    return finish(mesh, error);
}

static void release_arrays(gesso_mesh_arrays *mesh) {
    gesso_mesh_data_release(&mesh->data);
    gesso_sphere_set_release(&mesh->bounds);
    free(mesh->boxes);
    free(mesh->clusters);
    free(mesh->hit_indices);
    free(mesh->groups);
}

static gesso_object *object_of(gesso_link *in_mesh) {
    return (gesso_object *)((char *)in_mesh - offsetof(gesso_object, in_mesh));
}

bool gesso_mesh_update(gesso_mesh *mesh, const gesso_mesh_desc *desc, gesso_error *error) {
    gesso_mesh_arrays fresh = {0};
    bool ok = fill(&fresh, desc, error);
    release_arrays(ok ? &mesh->arrays : &fresh);
    if (!ok) {
        return false;
    }
    mesh->arrays = fresh;
    for (gesso_link *link = mesh->objects.next; link != &mesh->objects; link = link->next) {
        gesso_object_changed(object_of(link));
    }
    return true;
}

static gesso_mesh *add_empty(gesso_scene *scene, gesso_error *error) {
    gesso_mesh *mesh = gesso_allocate(1, sizeof *mesh, error);
    if (mesh) {
        mesh->scene = scene;
        gesso_link_start(&mesh->objects);
        gesso_link_append(&scene->meshes, &mesh->in_scene);
    }
    return mesh;
}

gesso_mesh *gesso_mesh_create(gesso_scene *scene, const gesso_mesh_desc *desc, gesso_error *error) {
    gesso_mesh *mesh = add_empty(scene, error);
    if (mesh && !gesso_mesh_update(mesh, desc, error)) {
        gesso_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

gesso_mesh *gesso_mesh_adopt(gesso_scene *scene, gesso_mesh_data *data, gesso_error *error) {
    gesso_mesh *mesh = add_empty(scene, error);
    if (!mesh) {
        gesso_mesh_data_release(data);
        return NULL;
    }
    mesh->arrays.data = *data;
    *data = (gesso_mesh_data){0};
    if (!finish(&mesh->arrays, error)) {
        gesso_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

gesso_mesh *gesso_mesh_create_shape(gesso_scene *scene, const gesso_shape_desc *desc,
                                    gesso_error *error) {
    gesso_mesh_data data;
    if (!gesso_shape_make(desc, &data, error)) {
        return NULL;
    }
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&data);
    gesso_mesh *mesh = gesso_mesh_create(scene, &arrays, error);
    gesso_mesh_data_release(&data);
    return mesh;
}

void gesso_mesh_destroy(gesso_mesh *mesh) {
    if (!mesh) {
        return;
    }
    while (mesh->objects.next != &mesh->objects) {
        gesso_object_destroy(object_of(mesh->objects.next));
    }
    gesso_link_remove(&mesh->in_scene);
    for (size_t i = 0; i < GESSO_COUNT(mesh->buffers); i++) {
        gesso_buffer_destroy(mesh->buffers[i]);
    }
    release_arrays(&mesh->arrays);
    gesso_interior_destroy(mesh->interior);
    free(mesh);
}

bool gesso_mesh_start_deforming(gesso_mesh *mesh, gesso_error *error) {
    mesh->arrays.deforms = true;
    /* Sorted now, its triangles are drawn in one order whichever pose comes first. */
    return mesh->scene->desc.spheres == GESSO_SPHERES_GL || gesso_mesh_make_clusters(mesh, error);
}

void gesso_mesh_refit(gesso_mesh *mesh) {
    find_boxes(&mesh->arrays);
    gesso_mesh_refit_clusters(&mesh->arrays);
    mesh->arrays.has_moved = true;
}

void gesso_object_swap_mesh(gesso_object *object, gesso_mesh *mesh) {
    gesso_link_remove(&object->in_mesh);
    gesso_link_append(&mesh->objects, &object->in_mesh);
    object->mesh = mesh;
    gesso_object_changed(object);
}

gesso_object *gesso_scene_add_mesh(gesso_scene *scene, const gesso_mesh_object_desc *desc,
                                   gesso_error *error) {
    if (!desc->mesh || desc->mesh->scene != scene) {
        gesso_fail(error, "the object needs a mesh of its own scene");
        return NULL;
    }
    gesso_object *object = gesso_object_start(scene, &desc->copies, desc->look, error);
    if (object) {
        object->kind = GESSO_GEOMETRY_MESH;
        object->mesh = desc->mesh;
        gesso_link_append(&desc->mesh->objects, &object->in_mesh);
    }
    return gesso_object_finish(object,
                               object && gesso_object_set_material(object, &desc->material, error));
}
