/* Sorting a mesh's triangles in space, by their bounding spheres. The CPU sets a cluster up in
 * every tile that its bound covers, so a long sliver gets a chain of small spheres in place of a
 * large one. */
#include "base/memory.h"
#include "base/parallel.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* No link of a chain is shorter than the mesh's diagonal over this, which is about a tile. */
    LINKS_IN_DIAGONAL = 16,
    /* Nor is it shorter than this many times the triangle's height. */
    LINK_SLENDERNESS = 4,
    /* Triangles that fit one cluster share one bound anyway. */
    FEWEST_CHAINED = GESSO_PACK_SIZE + 1
};
/* A bound must hold its corners after rounding too. */
static const float MARGIN = 1.01F;

typedef struct bound_list {
    size_t count;
    float (*centers)[3], *radii;
    uint32_t *triangles; /* which each belongs to */
} bound_list;

static void add_bound(bound_list *list, size_t triangle, float center[3], float radius) {
    if (list->centers) {
        glm_vec3_copy(center, list->centers[list->count]);
        list->radii[list->count] = radius * MARGIN;
        list->triangles[list->count] = (uint32_t)triangle;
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

typedef struct cluster_job {
    gesso_mesh_arrays *arrays;
    const uint32_t *triangles;
} cluster_job;

/* The last cluster is filled up with its last triangle. */
static void fill_clusters(void *user, size_t share, size_t thread) {
    (void)thread;
    const cluster_job *job = user;
    const gesso_sphere_set *set = &job->arrays->bounds;
    const gesso_mesh_data *data = &job->arrays->data;
    gesso_range part =
        gesso_share_of(gesso_divide_up(set->count, GESSO_PACK_SIZE) * GESSO_PACK_SIZE, share);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        gesso_triangle_cluster *cluster = &job->arrays->clusters[i / GESSO_PACK_SIZE];
        size_t lane = i % GESSO_PACK_SIZE;
        const uint32_t *vertices =
            data->triangles[job->triangles[set->indices[GESSO_MIN(i, set->count - 1)]]];
        memcpy(cluster->vertices[lane], vertices, sizeof cluster->vertices[lane]);
#pragma GCC unroll 9
        for (int k = 0; k < 9; k++) {
            cluster->corners[k / 3][k % 3][lane] =
                data->positions[vertices[k / 3]][k % 3] - (float)set->center[k % 3];
        }
    }
}

static bool sort_bounds(gesso_mesh_arrays *arrays, bound_list *list, gesso_error *error) {
    list_bounds(arrays, list);
    bool ok = (list->centers = gesso_allocate_aligned(list->count, sizeof *list->centers, error)) &&
              (list->radii = gesso_allocate_aligned(list->count, sizeof *list->radii, error)) &&
              (list->triangles = gesso_allocate_aligned(list->count, sizeof(uint32_t), error));
    if (ok) {
        list_bounds(arrays, list);
        ok = gesso_sphere_set_build(
            &arrays->bounds,
            &(gesso_spheres_desc){list->count, list->centers[0], .radii = list->radii}, error);
    }
    free(list->centers);
    free(list->radii);
    return ok;
}

bool gesso_mesh_make_clusters(gesso_mesh *mesh, gesso_error *error) {
    gesso_mesh_arrays *arrays = &mesh->arrays;
    gesso_sphere_set *set = &arrays->bounds;
    if (arrays->clusters) {
        return true;
    }
    bound_list list = {0};
    bool ok = sort_bounds(arrays, &list, error);
    free(set->spheres);
    free(set->colors);
    set->spheres = NULL;
    set->colors = NULL;
    size_t count = gesso_divide_up(list.count, GESSO_PACK_SIZE);
    if (ok && (arrays->clusters = gesso_allocate_aligned(count, sizeof *arrays->clusters, error))) {
        gesso_parallel_for(gesso_share_count(count * GESSO_PACK_SIZE), fill_clusters,
                           &(cluster_job){arrays, list.triangles});
    }
    free(list.triangles);
    free(set->indices);
    set->indices = NULL;
    if (!arrays->clusters) {
        gesso_sphere_set_release(set);
        *set = (gesso_sphere_set){0};
    }
    return arrays->clusters != NULL;
}
