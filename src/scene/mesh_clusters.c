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

/* Bound i is triangle i's, or the first link of its chain. Further links follow those. */
typedef struct bound_list {
    const gesso_mesh_data *data;
    float shortest_link;
    size_t count;
    float (*centers)[3], *radii;
    uint32_t *linked;                      /* the triangle of each further link */
    size_t link_counts[GESSO_MOST_SHARES]; /* how many of those each share of the triangles has */
} bound_list;

/* A sliver's third corner lies over its longest side, so spheres along that side hold all of it. */
typedef struct chain {
    int links; /* under 2 if it is no long sliver */
    vec3 start, along;
    float radius;
} chain;

static void find_corners(const gesso_mesh_data *data, size_t triangle, float *corners[3]) {
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = data->positions[data->triangles[triangle][corner]];
    }
}

/* The triangle's plain bound must be in the list. */
static chain chain_of(const bound_list *list, size_t triangle) {
    chain found = {0};
    if (list->radii[triangle] < list->shortest_link) {
        return found;
    }
    float *corners[3];
    find_corners(list->data, triangle, corners);
    int start = 0;
    float squared = 0;
    for (int corner = 0; corner < 3; corner++) {
        float side = glm_vec3_distance2(corners[corner], corners[(corner + 1) % 3]);
        start = side > squared ? corner : start;
        squared = glm_max(side, squared);
    }
    vec3 aside;
    glm_vec3_copy(corners[start], found.start);
    glm_vec3_sub(corners[(start + 1) % 3], found.start, found.along);
    glm_vec3_sub(corners[(start + 2) % 3], found.start, aside);
    glm_vec3_muladds(found.along, -glm_vec3_dot(aside, found.along) / (squared + FLT_MIN), aside);
    float length = sqrtf(squared);
    float height = glm_vec3_norm(aside);
    found.links = (int)(length / glm_max(list->shortest_link, LINK_SLENDERNESS * height));
    found.radius = MARGIN * hypotf(length / (float)(2 * GESSO_MAX(found.links, 1)), height);
    return found;
}

static void bound_share(void *user, size_t share, size_t thread) {
    (void)thread;
    bound_list *list = user;
    gesso_range part = gesso_share_of(list->data->triangle_count, share);
    size_t links = 0;
    for (size_t i = part.first; i < part.first + part.count; i++) {
        float *corners[3];
        find_corners(list->data, i, corners);
        for (int axis = 0; axis < 3; axis++) {
            list->centers[i][axis] = (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3;
        }
        float squared = 0;
        for (int corner = 0; corner < 3; corner++) {
            squared = glm_max(squared, glm_vec3_distance2(corners[corner], list->centers[i]));
        }
        list->radii[i] = MARGIN * sqrtf(squared);
        int own = chain_of(list, i).links;
        links += (size_t)GESSO_MAX(own - 1, 0);
    }
    list->link_counts[share] = links;
}

static void add_chains(bound_list *list) {
    size_t triangles = list->data->triangle_count;
    for (size_t i = 0; i < triangles; i++) {
        chain sliver = chain_of(list, i);
        for (int link = 0; sliver.links > 1 && link < sliver.links; link++) {
            size_t place = link == 0 ? i : list->count++;
            glm_vec3_copy(sliver.start, list->centers[place]);
            glm_vec3_muladds(sliver.along, ((float)link + 0.5F) / (float)sliver.links,
                             list->centers[place]);
            list->radii[place] = sliver.radius;
            if (link > 0) {
                list->linked[place - triangles] = (uint32_t)i;
            }
        }
    }
}

static bool list_bounds(bound_list *list, gesso_error *error) {
    size_t triangles = list->count = list->data->triangle_count;
    if (!(list->centers = gesso_allocate_aligned(triangles, sizeof *list->centers, error)) ||
        !(list->radii = gesso_allocate_aligned(triangles, sizeof *list->radii, error))) {
        return false;
    }
    gesso_parallel_for(gesso_share_count(triangles), bound_share, list);
    size_t links = 0;
    for (size_t share = 0; share < GESSO_MOST_SHARES; share++) {
        links += list->link_counts[share];
    }
    if (links == 0) {
        return true;
    }
    size_t capacities[2] = {triangles, triangles};
    bool ok = gesso_reserve(&list->centers, &capacities[0], triangles + links,
                            sizeof *list->centers, error) &&
              gesso_reserve(&list->radii, &capacities[1], triangles + links, sizeof *list->radii,
                            error) &&
              (list->linked = gesso_allocate(links, sizeof *list->linked, error));
    if (ok) {
        add_chains(list);
    }
    return ok;
}

typedef struct cluster_job {
    gesso_mesh_arrays *arrays;
    const uint32_t *linked;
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
        size_t bound = set->indices[GESSO_MIN(i, set->count - 1)];
        const uint32_t *vertices = data->triangles[bound < data->triangle_count
                                                       ? bound
                                                       : job->linked[bound - data->triangle_count]];
        memcpy(cluster->vertices[lane], vertices, sizeof cluster->vertices[lane]);
#pragma GCC unroll 9
        for (int k = 0; k < 9; k++) {
            cluster->corners[k / 3][k % 3][lane] =
                data->positions[vertices[k / 3]][k % 3] - (float)set->center[k % 3];
        }
    }
}

static bool sort_bounds(gesso_mesh_arrays *arrays, bound_list *list, gesso_error *error) {
    float diagonal = glm_vec3_distance(arrays->low, arrays->high);
    list->data = &arrays->data;
    list->shortest_link =
        arrays->data.triangle_count < FEWEST_CHAINED || diagonal == 0 || arrays->deforms
            ? INFINITY
            : diagonal / LINKS_IN_DIAGONAL;
    bool ok =
        list_bounds(list, error) &&
        gesso_sphere_set_build(
            &arrays->bounds,
            &(gesso_spheres_desc){list->count, list->centers[0], .radii = list->radii}, error);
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
                           &(cluster_job){arrays, list.linked});
    }
    free(list.linked);
    free(set->indices);
    set->indices = NULL;
    if (!arrays->clusters) {
        gesso_sphere_set_release(set);
        *set = (gesso_sphere_set){0};
    }
    return arrays->clusters != NULL;
}

/* Puts a sphere round the middle of a box, at one place of a pack. */
static void center_bound(const gesso_box *box, gesso_pack *bounds, size_t at, float middle[3]) {
    glm_vec3_center((float *)box->min, (float *)box->max, middle);
    bounds->x[at] = middle[0];
    bounds->y[at] = middle[1];
    bounds->z[at] = middle[2];
}

/* Returns the box round its corners. */
static gesso_box refit_cluster(gesso_mesh_arrays *arrays, size_t index) {
    gesso_triangle_cluster *cluster = &arrays->clusters[index];
    const double *center = arrays->bounds.center;
    const float shift[3] = {(float)center[0], (float)center[1], (float)center[2]};
    gesso_box box = GESSO_EMPTY_BOX;
    for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
#pragma GCC unroll 3
        for (size_t corner = 0; corner < 3; corner++) {
            const float *at = arrays->data.positions[cluster->vertices[lane][corner]];
#pragma GCC unroll 3
            for (size_t axis = 0; axis < 3; axis++) {
                cluster->corners[corner][axis][lane] = at[axis] - shift[axis];
            }
        }
    }
    for (size_t axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
        for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
            float a = cluster->corners[0][axis][lane];
            float b = cluster->corners[1][axis][lane];
            float c = cluster->corners[2][axis][lane];
            low = GESSO_MIN(GESSO_MIN(low, a), GESSO_MIN(b, c));
            high = GESSO_MAX(GESSO_MAX(high, a), GESSO_MAX(b, c));
        }
        box.min[axis] = low;
        box.max[axis] = high;
    }
    gesso_pack *bounds = &arrays->bounds.clusters[index / GESSO_PACK_SIZE];
    float middle[3];
    center_bound(&box, bounds, index % GESSO_PACK_SIZE, middle);
    float squared = 0;
    for (size_t corner = 0; corner < 3; corner++) {
#pragma omp simd reduction(max : squared)
        for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
            float x = cluster->corners[corner][0][lane] - middle[0];
            float y = cluster->corners[corner][1][lane] - middle[1];
            float z = cluster->corners[corner][2][lane] - middle[2];
            squared = GESSO_MAX(squared, x * x + y * y + z * z);
        }
    }
    bounds->radius[index % GESSO_PACK_SIZE] = MARGIN * sqrtf(squared);
    return box;
}

static void refit_blocks(void *user, size_t share, size_t thread) {
    (void)thread;
    gesso_mesh_arrays *arrays = user;
    gesso_sphere_set *set = &arrays->bounds;
    size_t clusters = gesso_divide_up(set->count, GESSO_PACK_SIZE);
    size_t shares = gesso_share_count(set->count);
    for (size_t block = set->block_count * share / shares;
         block < set->block_count * (share + 1) / shares; block++) {
        size_t count = GESSO_MIN(clusters - block * GESSO_PACK_SIZE, (size_t)GESSO_PACK_SIZE);
        gesso_box all = GESSO_EMPTY_BOX;
        for (size_t i = 0; i < count; i++) {
            gesso_box box = refit_cluster(arrays, block * GESSO_PACK_SIZE + i);
            gesso_box_grow(&all, box.min, box.max);
        }
        gesso_pack *bounds = &set->blocks[block / GESSO_PACK_SIZE];
        const gesso_pack *members = &set->clusters[block];
        float middle[3];
        center_bound(&all, bounds, block % GESSO_PACK_SIZE, middle);
        float radius = 0;
        for (size_t i = 0; i < count; i++) {
            vec3 at = {members->x[i], members->y[i], members->z[i]};
            radius = glm_max(radius, glm_vec3_distance(at, middle) + members->radius[i]);
        }
        bounds->radius[block % GESSO_PACK_SIZE] = radius;
    }
}

void gesso_mesh_refit_clusters(gesso_mesh_arrays *arrays) {
    if (arrays->clusters) {
        gesso_parallel_for(gesso_share_count(arrays->bounds.count), refit_blocks, arrays);
    }
}
