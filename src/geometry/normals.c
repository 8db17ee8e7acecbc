/* Vertex normals as the angle-weighted mean of face normals, which does not depend on how a face
 * was cut into triangles. A "point" is the first vertex at a position, and stands for them all.
 * Most points are plainly smooth, and two passes over the triangles settle them. Around the rest,
 * faces are grouped by the smooth edges between them, and each group gets its own vertices. */
#include "geometry/normals.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "geometry/mesh_data.h"
#include "geometry/vector.h"
#include "geometry/weld.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Keeps 45-degree chamfers, and rounds a cylinder of ten sides. */
    DEFAULT_CREASE_DEGREES = 40,
    /* Every task scans all triangles, so more tasks stop paying. */
    MOST_TASKS = 8,
    LEAST_TASK_TRIANGLES = 16384,
    MOST_FACES_AT_EDGE = 8,
    LONGEST_INSERTION_SORT = 32
};

/* A triangle's corner at a creased point. */
typedef struct wedge {
    uint32_t corner, group;
    float normal[3];
    gesso_vector sum; /* of the group, in its root */
} wedge;

typedef struct split {
    uint32_t source;
    float normal[3];
} split;

typedef struct smoothing {
    gesso_mesh_data *mesh;
    double crease_cosine, half_crease_cosine;
    size_t task_count;
    uint32_t *points; /* of each vertex; NULL where each is its own */
    float (*normals)[3];
    uint8_t *creased; /* by point */
    uint8_t *claimed; /* by vertex: a group has given it its normal */
    wedge *wedges;
    uint64_t *order; /* a key in the high half, a wedge in the low half */
    split *splits;
    size_t wedge_capacity, order_capacity, split_capacity, split_count;
} smoothing;

static inline uint32_t point_of(const smoothing *work, uint32_t vertex) {
    return work->points ? work->points[vertex] : vertex;
}

/* Edge i leaves corner i. Returns the normal, as long as twice the area. */
static inline gesso_vector face_edges(const gesso_mesh_data *mesh, const uint32_t vertices[3],
                                      gesso_vector edges[3]) {
    gesso_vector a = gesso_vector_load(mesh->positions[vertices[0]]);
    gesso_vector b = gesso_vector_load(mesh->positions[vertices[1]]);
    gesso_vector c = gesso_vector_load(mesh->positions[vertices[2]]);
    edges[0] = gesso_vector_subtract(b, a);
    edges[1] = gesso_vector_subtract(c, b);
    edges[2] = gesso_vector_subtract(a, c);
    return gesso_vector_cross(edges[0], edges[1]);
}

/* atan2 for a positive sine, to within 0.0001, with no branch. The polynomial is atan on [-1, 1],
 * and gives the angle from the nearer diagonal. */
static inline float angle_of(double sine, double cosine) {
    float t = (float)((fabs(cosine) - sine) / (fabs(cosine) + sine));
    float s = t * t;
    float from_diagonal = t * (0.9992150F + s * (-0.3211819F + s * (0.1462766F - s * 0.0389929F)));
    return (float)M_PI_2 - copysignf((float)M_PI_4 + from_diagonal, (float)cosine);
}

/* Returns false for a triangle with no area. */
static inline bool measure_face(const gesso_mesh_data *mesh, const uint32_t vertices[3],
                                float normal[3], float angles[3]) {
    gesso_vector edges[3];
    gesso_vector cross = face_edges(mesh, vertices, edges);
    if (!gesso_vector_store_unit(cross, normal)) {
        return false;
    }
    double sine = sqrt(gesso_vector_dot(cross, cross));
    angles[0] = angle_of(sine, -gesso_vector_dot(edges[2], edges[0]));
    angles[1] = angle_of(sine, -gesso_vector_dot(edges[0], edges[1]));
    angles[2] = angle_of(sine, -gesso_vector_dot(edges[1], edges[2]));
    return true;
}

typedef struct range {
    uint32_t first, count;
} range;

/* Finds a triangle's points, as offsets into `owned`, and says whether any lies inside. */
static inline bool touches(const smoothing *work, const uint32_t vertices[3], range owned,
                           uint32_t offsets[3]) {
    offsets[0] = point_of(work, vertices[0]) - owned.first;
    offsets[1] = point_of(work, vertices[1]) - owned.first;
    offsets[2] = point_of(work, vertices[2]) - owned.first;
    return GESSO_MIN(offsets[0], GESSO_MIN(offsets[1], offsets[2])) < owned.count;
}

static void sum_faces(const smoothing *work, range owned) {
    const gesso_mesh_data *mesh = work->mesh;
    float(*sums)[3] = work->normals + owned.first;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        uint32_t offsets[3];
        float normal[3];
        float angles[3];
        if (!touches(work, mesh->triangles[triangle], owned, offsets) ||
            !measure_face(mesh, mesh->triangles[triangle], normal, angles)) {
            continue;
        }
        for (size_t corner = 0; corner < 3; corner++) {
            for (size_t axis = 0; axis < 3 && offsets[corner] < owned.count; axis++) {
                sums[offsets[corner]][axis] += angles[corner] * normal[axis];
            }
        }
    }
}

/* Faces that all lie within half the crease angle of their mean have no crease between them. */
static void mark_creased(const smoothing *work, range owned) {
    const gesso_mesh_data *mesh = work->mesh;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        uint32_t offsets[3];
        if (!touches(work, mesh->triangles[triangle], owned, offsets)) {
            continue;
        }
        gesso_vector edges[3];
        gesso_vector cross = face_edges(mesh, mesh->triangles[triangle], edges);
        double least = work->half_crease_cosine * sqrt(gesso_vector_dot(cross, cross));
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t point = owned.first + offsets[corner];
            if (offsets[corner] < owned.count &&
                gesso_vector_dot(cross, gesso_vector_load(work->normals[point])) < least) {
                work->creased[point] = 1;
            }
        }
    }
}

/* A task owns a range of points, so each sum is taken in triangle order for any thread count. */
static void smooth_range(void *user, size_t index, size_t thread) {
    (void)thread;
    const smoothing *work = user;
    size_t first = work->mesh->vertex_count * index / work->task_count;
    size_t end = work->mesh->vertex_count * (index + 1) / work->task_count;
    range owned = {(uint32_t)first, (uint32_t)(end - first)};
    sum_faces(work, owned);
    for (size_t point = first; point < end; point++) {
        float *normal = work->normals[point];
        if (!gesso_vector_store_unit(gesso_vector_load(normal), normal)) {
            normal[2] = 1;
        }
    }
    mark_creased(work, owned);
}

static int compare_order(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void sort_order(uint64_t *order, size_t count) {
    if (count > LONGEST_INSERTION_SORT) {
        qsort(order, count, sizeof *order, compare_order);
    } else {
        gesso_insertion_sort(order, count);
    }
}

static uint32_t group_of(wedge *wedges, uint32_t index) {
    while (wedges[index].group != index) {
        index = wedges[index].group = wedges[wedges[index].group].group;
    }
    return index;
}

/* `order` holds the far point of each wedge's two edges. */
static void join_smooth_edges(const smoothing *work, size_t edge_count) {
    wedge *wedges = work->wedges;
    const uint64_t *order = work->order;
    sort_order(work->order, edge_count);
    for (size_t i = 0; i < edge_count; i++) {
        size_t end = GESSO_MIN(edge_count, i + MOST_FACES_AT_EDGE);
        for (size_t j = i + 1; j < end && order[j] >> 32 == order[i] >> 32; j++) {
            uint32_t a = group_of(wedges, (uint32_t)order[i]);
            uint32_t b = group_of(wedges, (uint32_t)order[j]);
            double cosine = gesso_vector_dot(gesso_vector_load(wedges[(uint32_t)order[i]].normal),
                                             gesso_vector_load(wedges[(uint32_t)order[j]].normal));
            if (a != b && cosine >= work->crease_cosine) {
                wedges[b].group = a;
                wedges[a].sum = gesso_vector_add_scaled(wedges[a].sum, wedges[b].sum, 1);
            }
        }
    }
}

/* Returns how many wedges it made: faces with no area show nothing, and keep their vertex. */
static uint32_t group_wedges(const smoothing *work, const uint32_t *corners, size_t corner_count) {
    uint32_t count = 0;
    for (size_t i = 0; i < corner_count; i++) {
        const uint32_t *vertices = work->mesh->triangles[corners[i] / 3];
        wedge *made = &work->wedges[count];
        *made = (wedge){.corner = corners[i], .group = count};
        float angles[3];
        if (!measure_face(work->mesh, vertices, made->normal, angles)) {
            continue;
        }
        made->sum = gesso_vector_add_scaled(made->sum, gesso_vector_load(made->normal),
                                            angles[corners[i] % 3]);
        for (size_t side = 0; side < 2; side++) {
            uint64_t far_point = point_of(work, vertices[(corners[i] + 1 + side) % 3]);
            work->order[2 * count + side] = far_point << 32 | count;
        }
        count++;
    }
    join_smooth_edges(work, 2 * (size_t)count);
    return count;
}

/* Gives each vertex of each group the group's normal. The first group keeps the vertex, and later
 * ones get a copy. The triangles are still being read, so the new indices go to `result`. */
static void assign_groups(smoothing *work, uint32_t wedge_count, uint32_t *result) {
    const uint32_t *corners = (const uint32_t *)work->mesh->triangles;
    for (uint32_t i = 0; i < wedge_count; i++) {
        work->order[i] = (uint64_t)group_of(work->wedges, i) << 32 | i;
    }
    sort_order(work->order, wedge_count);
    uint32_t target = 0;
    for (size_t i = 0; i < wedge_count; i++) {
        const wedge *root = &work->wedges[work->order[i] >> 32];
        uint32_t corner = work->wedges[(uint32_t)work->order[i]].corner;
        uint32_t vertex = corners[corner];
        if (i == 0 || work->order[i] >> 32 != work->order[i - 1] >> 32 ||
            vertex != corners[work->wedges[(uint32_t)work->order[i - 1]].corner]) {
            float *normal = work->normals[vertex];
            target = vertex;
            if (work->claimed[vertex]) {
                target = (uint32_t)(work->mesh->vertex_count + work->split_count);
                work->splits[work->split_count].source = vertex;
                normal = work->splits[work->split_count++].normal;
            }
            work->claimed[vertex] = 1;
            if (!gesso_vector_store_unit(root->sum, normal)) {
                memcpy(normal, root->normal, sizeof root->normal);
            }
        }
        result[corner] = target;
    }
}

static bool split_point(smoothing *work, uint32_t *listed, size_t count, uint32_t *result,
                        gesso_error *error) {
    if (!gesso_reserve(&work->wedges, &work->wedge_capacity, count, sizeof(wedge), error) ||
        !gesso_reserve(&work->order, &work->order_capacity, 2 * count, sizeof(uint64_t), error) ||
        !gesso_reserve(&work->splits, &work->split_capacity, work->split_count + count,
                       sizeof(split), error)) {
        return false;
    }
    /* Corners that share a vertex must be neighbours, to share its copy too. */
    const uint32_t *corners = (const uint32_t *)work->mesh->triangles;
    for (size_t i = 0; i < count; i++) {
        work->order[i] = (uint64_t)corners[listed[i]] << 32 | listed[i];
    }
    sort_order(work->order, count);
    for (size_t i = 0; i < count; i++) {
        listed[i] = (uint32_t)work->order[i];
    }
    assign_groups(work, group_wedges(work, listed, count), result);
    return true;
}

/* Lists the corners at creased points, by point. Those of point p end before ends[p]. */
static uint32_t *list_creased_corners(const smoothing *work, uint32_t *ends, gesso_error *error) {
    const uint32_t *corners = (const uint32_t *)work->mesh->triangles;
    size_t corner_count = 3 * work->mesh->triangle_count;
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t point = point_of(work, corners[corner]);
        if (work->creased[point]) {
            ends[point]++;
        }
    }
    uint32_t total = 0;
    for (size_t point = 0; point < work->mesh->vertex_count; point++) {
        total += ends[point];
        ends[point] = total - ends[point];
    }
    uint32_t *listed = gesso_allocate(total, sizeof *listed, error);
    for (uint32_t corner = 0; listed && corner < corner_count; corner++) {
        uint32_t point = point_of(work, corners[corner]);
        if (work->creased[point]) {
            listed[ends[point]++] = corner;
        }
    }
    return listed;
}

static bool split_creases(smoothing *work, gesso_error *error) {
    gesso_mesh_data *mesh = work->mesh;
    uint32_t *ends = gesso_allocate(mesh->vertex_count, sizeof *ends, error);
    uint32_t *listed = ends ? list_creased_corners(work, ends, error) : NULL;
    void *result = gesso_allocate_aligned(mesh->triangle_count, sizeof *mesh->triangles, error);
    bool ok = listed && result;
    if (ok) {
        memcpy(result, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
    }
    for (size_t point = 0, first = 0; ok && point < mesh->vertex_count; first = ends[point++]) {
        ok = ends[point] == first ||
             split_point(work, listed + first, ends[point] - first, result, error);
    }
    free(ok ? (void *)mesh->triangles : result);
    mesh->triangles = ok ? result : mesh->triangles;
    free(ends);
    free(listed);
    return ok;
}

static bool append_splits(smoothing *work, gesso_error *error) {
    size_t kept = work->mesh->vertex_count;
    size_t count = kept + work->split_count;
    size_t capacity = kept;
    uint32_t *picks = gesso_allocate(count, sizeof *picks, error);
    if (!picks || !gesso_reserve(&work->normals, &capacity, count, sizeof(float[3]), error)) {
        free(picks);
        return false;
    }
    for (uint32_t vertex = 0; vertex < kept; vertex++) {
        picks[vertex] = vertex;
    }
    for (size_t i = 0; i < work->split_count; i++) {
        picks[kept + i] = work->splits[i].source;
        memcpy(work->normals[kept + i], work->splits[i].normal, sizeof(float[3]));
    }
    bool ok = gesso_mesh_data_pick(work->mesh, picks, count, work->mesh, error);
    free(picks);
    return ok;
}

static bool find_points(smoothing *work, gesso_error *error) {
    size_t count = work->mesh->vertex_count;
    work->points = gesso_allocate(count, sizeof *work->points, error);
    if (!work->points ||
        !gesso_find_first_equal(work->mesh->positions, count, work->points, error)) {
        return false;
    }
    for (size_t vertex = 0; vertex < count; vertex++) {
        if (work->points[vertex] != vertex) {
            return true;
        }
    }
    free(work->points);
    work->points = NULL;
    return true;
}

static bool smooth(smoothing *work, bool is_welded, gesso_error *error) {
    size_t count = work->mesh->vertex_count;
    work->normals = gesso_allocate(count, sizeof *work->normals, error);
    work->creased = gesso_allocate(count, 2, error);
    if (!work->normals || !work->creased || (!is_welded && !find_points(work, error))) {
        return false;
    }
    work->claimed = work->creased + count;
    work->task_count = GESSO_MIN(GESSO_MIN(gesso_thread_count(), MOST_TASKS),
                                 work->mesh->triangle_count / LEAST_TASK_TRIANGLES + 1);
    gesso_parallel_for(work->task_count, smooth_range, work);
    for (size_t vertex = 0; work->points && vertex < count; vertex++) {
        memmove(work->normals[vertex], work->normals[work->points[vertex]], sizeof(float[3]));
    }
    return (!memchr(work->creased, 1, count) || split_creases(work, error)) &&
           (work->split_count == 0 || append_splits(work, error));
}

/* Stores each of the mesh's usable normals at unit length, and returns whether all were. */
static bool take_given_normals(const gesso_mesh_data *mesh, float (*normals)[3]) {
    bool all = mesh->normals != NULL;
    for (size_t vertex = 0; mesh->normals && vertex < mesh->vertex_count; vertex++) {
        all &= gesso_vector_store_unit(gesso_vector_load(mesh->normals[vertex]), normals[vertex]);
    }
    return all;
}

bool gesso_complete_normals(gesso_mesh_data *mesh, float crease_degrees, bool is_welded,
                            gesso_error *error) {
    if (!(crease_degrees >= 0 && crease_degrees <= 180)) {
        return gesso_fail(error, "the crease angle must be from 0 to 180 degrees");
    }
    if (take_given_normals(mesh, mesh->normals)) {
        return true;
    }
    double crease = (crease_degrees > 0 ? crease_degrees : DEFAULT_CREASE_DEGREES) * M_PI / 180;
    smoothing work = {
        .mesh = mesh, .crease_cosine = cos(crease), .half_crease_cosine = cos(crease / 2)};
    bool ok = smooth(&work, is_welded, error);
    if (ok) {
        take_given_normals(mesh, work.normals);
    }
    free(ok ? mesh->normals : work.normals);
    mesh->normals = ok ? work.normals : mesh->normals;
    free(work.points);
    free(work.creased);
    free(work.wedges);
    free(work.order);
    free(work.splits);
    return ok;
}

bool gesso_mesh_data_make_normals(const gesso_mesh_data *source, float crease_degrees,
                                  gesso_mesh_data *result, gesso_error *error) {
    gesso_mesh_data borrowed = *source;
    borrowed.normals = NULL;
    *result = (gesso_mesh_data){0};
    if (!gesso_mesh_data_check(&borrowed, error)) {
        return false;
    }
    if (borrowed.triangle_count == 0) {
        return gesso_fail(error, "normals cannot be made without triangles");
    }
    if (!gesso_mesh_data_copy(&borrowed, result, error) ||
        !gesso_complete_normals(result, crease_degrees, false, error)) {
        gesso_mesh_data_release(result);
        return false;
    }
    return true;
}
