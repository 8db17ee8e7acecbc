#include "support/solids.h"

#include "geometry/vector.h"

enum {
    HEADER_BYTES = 84,
    TRIANGLE_BYTES = 50
};

typedef struct edge {
    float ends[2][3]; /* in the order of their bytes */
    int direction;
} edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(float[2][3]));
}

static void check_edges(solid *shape) {
    size_t count = 3 * shape->triangle_count;
    edge *edges = calloc(count + 1, sizeof *edges);
    require(edges, "out of memory");
    for (size_t i = 0; i < count; i++) {
        const float *from = shape->corners[i];
        const float *to = shape->corners[i - i % 3 + (i + 1) % 3];
        int order = memcmp((const void *)from, (const void *)to, sizeof(float[3]));
        memcpy(edges[i].ends[order > 0], from, sizeof(float[3]));
        memcpy(edges[i].ends[order <= 0], to, sizeof(float[3]));
        edges[i].direction = (order > 0) - (order < 0);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    int balance = 0;
    for (size_t i = 0; i < count; i++) {
        balance += edges[i].direction;
        shape->crowded_edges += i >= 2 && compare_edges(&edges[i - 2], &edges[i]) == 0;
        if (i + 1 == count || compare_edges(&edges[i], &edges[i + 1]) != 0) {
            shape->open_edges += (size_t)abs(balance);
            balance = 0;
        }
    }
    free(edges);
}

static solid measure(float (*all)[3], size_t count) {
    solid shape = {count, all, .min = {INFINITY, INFINITY, INFINITY},
                   .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        float(*corners)[3] = shape.corners + 3 * i;
        gesso_vector a = gesso_vector_load(corners[0]);
        gesso_vector normal =
            gesso_vector_cross(gesso_vector_subtract(gesso_vector_load(corners[1]), a),
                               gesso_vector_subtract(gesso_vector_load(corners[2]), a));
        shape.area += sqrt(gesso_vector_dot(normal, normal)) / 2;
        shape.volume += gesso_vector_dot(a, normal) / 6;
        for (size_t j = 0; j < 9; j++) {
            shape.min[j % 3] = fmin(shape.min[j % 3], corners[j / 3][j % 3]);
            shape.max[j % 3] = fmax(shape.max[j % 3], corners[j / 3][j % 3]);
        }
    }
    check_edges(&shape);
    return shape;
}

solid read_solid(const char *name) {
    size_t size;
    const char *bytes = read_bytes(scratch_path(name), &size);
    uint32_t count;
    memcpy(&count, bytes + HEADER_BYTES - sizeof count, sizeof count);
    assert_int_equal(size, HEADER_BYTES + (size_t)count * TRIANGLE_BYTES);
    float(*corners)[3] = keep(calloc(3 * (size_t)count + 1, sizeof *corners));
    for (size_t i = 0; i < count; i++) {
        memcpy(corners + 3 * i, bytes + HEADER_BYTES + i * TRIANGLE_BYTES + sizeof(float[3]),
               sizeof(float[3][3]));
    }
    return measure(corners, count);
}

solid measure_solid(const gesso_mesh_data *mesh) {
    float(*corners)[3] = keep(calloc(3 * mesh->triangle_count + 1, sizeof *corners));
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        memcpy(corners[i], mesh->positions[mesh->triangles[i / 3][i % 3]], sizeof *corners);
    }
    return measure(corners, mesh->triangle_count);
}

solid assert_watertight(const gesso_mesh_data *mesh) {
    solid shape = measure_solid(mesh);
    assert_true(shape.triangle_count > 0);
    assert_int_equal(shape.open_edges, 0);
    assert_int_equal(shape.crowded_edges, 0);
    return shape;
}

void assert_same_mesh(const gesso_mesh_data *a, const gesso_mesh_data *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_memory_equal(a->positions, b->positions, a->vertex_count * sizeof *a->positions);
    assert_memory_equal(a->normals, b->normals, a->vertex_count * sizeof *a->normals);
    assert_memory_equal(a->triangles, b->triangles, a->triangle_count * sizeof *a->triangles);
}
