/* Bounding spheres for the triangles of a mesh. The CPU sets a triangle up in every tile that its
 * bound covers, so a long sliver gets a chain of small spheres in place of one large one. */
#include "base/memory.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    /* No link of a chain is shorter than the mesh's diagonal over this, which is about a tile. */
    LINKS_IN_DIAGONAL = 16,
    /* Nor is it shorter than this many times the triangle's height. */
    LINK_SLENDERNESS = 4,
    /* With no more triangles than a cluster holds, the rasteriser does not look at their bounds. */
    FEWEST_CHAINED = GESSO_PACK_SIZE + 1
};
/* A bound must hold its corners after rounding too. */
static const float MARGIN = 1.01F;

typedef struct bound_list {
    size_t count;
    float (*centers)[3], *radii;
    uint32_t *low_bits; /* of each triangle's number, which a sphere set keeps as a colour */
    uint8_t *high_bits; /* and as a group */
} bound_list;

static void add_bound(bound_list *list, size_t triangle, float center[3], float radius) {
    if (list->centers) {
        glm_vec3_copy(center, list->centers[list->count]);
        list->radii[list->count] = radius * MARGIN;
        list->low_bits[list->count] = (uint32_t)triangle;
        list->high_bits[list->count] = (uint8_t)(triangle >> 24);
    }
    list->count++;
}

/* Returns false, and adds nothing, unless the triangle is a long sliver. Its third corner lies over
 * its longest side, so spheres along that side hold all of it. */
static bool add_chain(bound_list *list, size_t triangle, float *corners[3], float shortest_link) {
    int start = 0;
    float squared = 0;
    for (int corner = 0; corner < 3; corner++) {
        float side = glm_vec3_distance2(corners[corner], corners[(corner + 1) % 3]);
        start = side > squared ? corner : start;
        squared = glm_max(side, squared);
    }
    if (squared <= 4 * shortest_link * shortest_link) {
        return false;
    }
    vec3 along;
    vec3 aside;
    glm_vec3_sub(corners[(start + 1) % 3], corners[start], along);
    glm_vec3_sub(corners[(start + 2) % 3], corners[start], aside);
    glm_vec3_muladds(along, -glm_vec3_dot(aside, along) / squared, aside);
    float length = sqrtf(squared);
    float height = glm_vec3_norm(aside);
    int links = (int)(length / glm_max(shortest_link, LINK_SLENDERNESS * height));
    for (int link = 0; links > 1 && link < links; link++) {
        vec3 center;
        glm_vec3_copy(corners[start], center);
        glm_vec3_muladds(along, ((float)link + 0.5F) / (float)links, center);
        add_bound(list, triangle, center, hypotf(length / (float)(2 * links), height));
    }
    return links > 1;
}

/* With no arrays in the list, it only counts. */
static void list_bounds(gesso_mesh_arrays *arrays, bound_list *list) {
    const gesso_mesh_data *data = &arrays->data;
    float shortest_link = glm_vec3_distance(arrays->low, arrays->high) / LINKS_IN_DIAGONAL;
    list->count = 0;
    for (size_t i = 0; i < data->triangle_count; i++) {
        float *corners[3] = {data->positions[data->triangles[i][0]],
                             data->positions[data->triangles[i][1]],
                             data->positions[data->triangles[i][2]]};
        vec3 center;
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3;
        }
        float squared = 0;
        for (int corner = 0; corner < 3; corner++) {
            squared = glm_max(squared, glm_vec3_distance2(corners[corner], center));
        }
        if (squared < shortest_link * shortest_link || data->triangle_count < FEWEST_CHAINED ||
            !add_chain(list, i, corners, shortest_link)) {
            add_bound(list, i, center, sqrtf(squared));
        }
    }
}

bool gesso_mesh_find_bounds(gesso_mesh *mesh, gesso_error *error) {
    gesso_sphere_set *set = &mesh->arrays.bounds;
    if (set->count > 0) {
        return true;
    }
    bound_list list = {0};
    list_bounds(&mesh->arrays, &list);
    bool ok = (list.centers = gesso_allocate_aligned(list.count, sizeof *list.centers, error)) &&
              (list.radii = gesso_allocate_aligned(list.count, sizeof *list.radii, error)) &&
              (list.low_bits = gesso_allocate_aligned(list.count, sizeof *list.low_bits, error)) &&
              (list.high_bits = gesso_allocate_aligned(list.count, 1, error));
    if (ok) {
        list_bounds(&mesh->arrays, &list);
        ok = gesso_sphere_set_build(
            set,
            &(gesso_spheres_desc){list.count, list.centers[0], .radii = list.radii,
                                  .colors = list.low_bits, .groups = list.high_bits},
            error);
    }
    if (!ok) {
        gesso_sphere_set_release(set);
        *set = (gesso_sphere_set){0};
    }
    free(list.centers);
    free(list.radii);
    free(list.low_bits);
    free(list.high_bits);
    return ok;
}
