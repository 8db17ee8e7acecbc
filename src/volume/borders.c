#include "volume/borders.h"

#include "base/array.h"
#include "base/parallel.h"
#include "geometry/mesh_data.h"
#include "volume/components.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* A border keeps this share of an edge from its ends, so that no triangle vanishes. */
static const float END_GAP = 0.02F;

/* What a triangle with one, two or three keys adds. */
static const size_t MORE_VERTICES[] = {0, 4, 9}, MORE_TRIANGLES[] = {0, 2, 5};

typedef struct point {
    vec3 position, normal;
} point;

/* Where one share of the triangles puts what it adds. */
typedef struct cursor {
    size_t vertex, triangle;
} cursor;

typedef struct splitter {
    const gesso_sphere_tree *spheres;
    gesso_mesh_data *mesh;
    uint32_t *nearest;
    size_t triangle_count; /* before splitting */
    uint8_t *kinds;        /* of each of those: how many keys it has beyond one */
    cursor cursors[GESSO_MOST_SHARES];
} splitter;

static uint32_t key_of(const splitter *work, uint32_t vertex) {
    uint32_t sphere = work->nearest[vertex];
    return sphere == GESSO_NO_SPHERE ? GESSO_HIDDEN_KEY : work->spheres->keys[sphere];
}

static void count_share(void *user, size_t share, size_t thread) {
    (void)thread;
    splitter *work = user;
    gesso_range range = gesso_share_of(work->triangle_count, share);
    cursor added = {0};
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const uint32_t *corners = work->mesh->triangles[i];
        uint32_t a = key_of(work, corners[0]), b = key_of(work, corners[1]);
        uint32_t c = key_of(work, corners[2]);
        uint8_t kind = work->kinds[i] = (uint8_t)((a != b) + ((a != c) & (b != c)));
        added.vertex += MORE_VERTICES[kind];
        added.triangle += MORE_TRIANGLES[kind];
    }
    work->cursors[share] = added;
}

/* Both triangles on the edge get the same bits. */
static point cut_edge(const splitter *work, uint32_t one, uint32_t other) {
    const gesso_mesh_data *mesh = work->mesh;
    const uint32_t ends[2] = {GESSO_MIN(one, other), GESSO_MAX(one, other)};
    gesso_claimed_point points[2];
    for (int i = 0; i < 2; i++) {
        glm_vec3_copy(mesh->positions[ends[i]], points[i].position);
        points[i].sphere = work->nearest[ends[i]];
    }
    float share =
        glm_clamp(gesso_find_border(work->spheres, points[0], points[1]), END_GAP, 1 - END_GAP);
    point cut;
    glm_vec3_lerp(mesh->positions[ends[0]], mesh->positions[ends[1]], share, cut.position);
    glm_vec3_lerp(mesh->normals[ends[0]], mesh->normals[ends[1]], share, cut.normal);
    return cut;
}

/* The new vertex belongs to the same sphere as `like`. */
static uint32_t add_vertex(splitter *work, cursor *at, point *place, uint32_t like) {
    gesso_mesh_data *mesh = work->mesh;
    glm_vec3_copy(place->position, mesh->positions[at->vertex]);
    glm_vec3_normalize_to(glm_vec3_norm2(place->normal) > 1e-6F ? place->normal
                                                                : mesh->normals[like],
                          mesh->normals[at->vertex]);
    work->nearest[at->vertex] = work->nearest[like];
    return (uint32_t)at->vertex++;
}

static void set_triangle(uint32_t triangle[3], uint32_t a, uint32_t b, uint32_t c) {
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

/* One corner is cut off, which leaves a quadrilateral. */
static void split_in_two(splitter *work, cursor *at, uint32_t triangle[3]) {
    int lone = 0;
    while (key_of(work, triangle[(lone + 1) % 3]) != key_of(work, triangle[(lone + 2) % 3])) {
        lone++;
    }
    uint32_t a = triangle[lone], b = triangle[(lone + 1) % 3], c = triangle[(lone + 2) % 3];
    point to_b = cut_edge(work, a, b), to_c = cut_edge(work, a, c);
    uint32_t tip_b = add_vertex(work, at, &to_b, a), tip_c = add_vertex(work, at, &to_c, a);
    uint32_t rest_b = add_vertex(work, at, &to_b, b), rest_c = add_vertex(work, at, &to_c, c);
    set_triangle(triangle, tip_b, tip_c, a);
    set_triangle(work->mesh->triangles[at->triangle++], rest_c, rest_b, b);
    set_triangle(work->mesh->triangles[at->triangle++], rest_c, b, c);
}

/* Each corner gets a quadrilateral, and the three meet in the middle. */
static void split_in_three(splitter *work, cursor *at, uint32_t triangle[3]) {
    const uint32_t corners[3] = {triangle[0], triangle[1], triangle[2]};
    point cuts[3], middle = {0};
    for (int i = 0; i < 3; i++) {
        cuts[i] = cut_edge(work, corners[i], corners[(i + 1) % 3]);
        glm_vec3_muladds(cuts[i].position, 1.0F / 3, middle.position);
        glm_vec3_add(cuts[i].normal, middle.normal, middle.normal);
    }
    for (int i = 0; i < 3; i++) {
        uint32_t after = add_vertex(work, at, &cuts[i], corners[i]);
        uint32_t center = add_vertex(work, at, &middle, corners[i]);
        uint32_t before = add_vertex(work, at, &cuts[(i + 2) % 3], corners[i]);
        set_triangle(i == 0 ? triangle : work->mesh->triangles[at->triangle++], after, center,
                     corners[i]);
        set_triangle(work->mesh->triangles[at->triangle++], center, before, corners[i]);
    }
}

static void split_share(void *user, size_t share, size_t thread) {
    (void)thread;
    splitter *work = user;
    gesso_range range = gesso_share_of(work->triangle_count, share);
    cursor at = work->cursors[share];
    for (size_t i = range.first; i < range.first + range.count; i++) {
        if (work->kinds[i] > 0) {
            (work->kinds[i] == 1 ? split_in_two : split_in_three)(work, &at,
                                                                  work->mesh->triangles[i]);
        }
    }
}

static bool enlarge(void *array, size_t count, size_t item_size, gesso_error *error) {
    return gesso_reserve(array, &(size_t){0}, count, item_size, error);
}

static bool split(splitter *work, uint32_t **nearest, gesso_error *error) {
    gesso_mesh_data *mesh = work->mesh;
    size_t shares = gesso_share_count(work->triangle_count);
    gesso_parallel_for(shares, count_share, work);
    cursor total = {mesh->vertex_count, mesh->triangle_count};
    for (size_t i = 0; i < shares; i++) {
        cursor added = work->cursors[i];
        work->cursors[i] = total;
        total = (cursor){total.vertex + added.vertex, total.triangle + added.triangle};
    }
    if (total.vertex > GESSO_MOST_MESH_ITEMS) {
        return gesso_fail(error, "the surface has more than the limit of %d vertices",
                          GESSO_MOST_MESH_ITEMS);
    }
    if (!enlarge(&mesh->positions, total.vertex, sizeof *mesh->positions, error) ||
        !enlarge(&mesh->normals, total.vertex, sizeof *mesh->normals, error) ||
        !enlarge(nearest, total.vertex, sizeof **nearest, error) ||
        !enlarge(&mesh->triangles, total.triangle, sizeof *mesh->triangles, error)) {
        return false;
    }
    work->nearest = *nearest;
    gesso_parallel_for(shares, split_share, work);
    mesh->vertex_count = total.vertex;
    mesh->triangle_count = total.triangle;
    return true;
}

static bool drop_hidden(const splitter *work, gesso_error *error) {
    uint32_t *marks = gesso_allocate(work->mesh->vertex_count, sizeof *marks, error);
    if (!marks) {
        return false;
    }
    for (uint32_t i = 0; i < work->mesh->vertex_count; i++) {
        marks[i] = key_of(work, i) != GESSO_HIDDEN_KEY;
    }
    gesso_keep_marked(work->mesh, work->nearest, marks);
    free(marks);
    return true;
}

/* The mesher chose each vertex's sphere from two, and near a border a third may be the nearest. */
static void correct_spheres(const splitter *work) {
    const gesso_mesh_data *mesh = work->mesh;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t vertex = mesh->triangles[i / 3][i % 3];
        if (key_of(work, vertex) != key_of(work, mesh->triangles[i / 3][(i + 1) % 3])) {
            work->nearest[vertex] =
                gesso_nearest_sphere(work->spheres, mesh->positions[vertex], work->nearest[vertex]);
        }
    }
}

bool gesso_split_at_borders(const gesso_sphere_tree *spheres, gesso_mesh_data *mesh,
                            uint32_t **nearest, gesso_error *error) {
    const uint32_t *keys = spheres->keys;
    bool has_hidden = isfinite(spheres->reach), has_borders = has_hidden;
    for (size_t i = 0; i < spheres->count; i++) {
        has_borders |= keys[i] != keys[0];
        has_hidden |= keys[i] == GESSO_HIDDEN_KEY;
    }
    splitter work = {spheres, mesh, *nearest, .triangle_count = mesh->triangle_count};
    if (has_borders && spheres->nodes) {
        correct_spheres(&work);
    }
    bool ok = !has_borders || ((work.kinds = gesso_allocate(mesh->triangle_count, 1, error)) &&
                               split(&work, nearest, error));
    free(work.kinds);
    return ok && (!has_hidden || drop_hidden(&work, error));
}

void gesso_find_nearest_spheres(const gesso_sphere_tree *spheres, const gesso_mesh_data *mesh,
                                uint32_t *nearest) {
    uint32_t sphere = GESSO_NO_SPHERE;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        nearest[i] = sphere = gesso_nearest_sphere(spheres, mesh->positions[i], sphere);
    }
}
