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

static size_t count_open_edges(const solid *shape) {
    size_t count = 3 * shape->triangle_count;
    edge *edges = keep(calloc(count + 1, sizeof *edges));
    for (size_t i = 0; i < count; i++) {
        const float *from = shape->corners[i];
        const float *to = shape->corners[i - i % 3 + (i + 1) % 3];
        int order = memcmp((const void *)from, (const void *)to, sizeof(float[3]));
        memcpy(edges[i].ends[order > 0], from, sizeof(float[3]));
        memcpy(edges[i].ends[order <= 0], to, sizeof(float[3]));
        edges[i].direction = (order > 0) - (order < 0);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t open = 0;
    int balance = 0;
    for (size_t i = 0; i < count; i++) {
        balance += edges[i].direction;
        if (i + 1 == count || compare_edges(&edges[i], &edges[i + 1]) != 0) {
            open += (size_t)abs(balance);
            balance = 0;
        }
    }
    return open;
}

solid read_solid(const char *name) {
    size_t size;
    const char *bytes = read_bytes(scratch_path(name), &size);
    uint32_t count;
    memcpy(&count, bytes + HEADER_BYTES - sizeof count, sizeof count);
    assert_int_equal(size, HEADER_BYTES + (size_t)count * TRIANGLE_BYTES);
    solid shape = {count, keep(calloc(3 * (size_t)count + 1, sizeof(float[3]))),
                   .min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        float(*corners)[3] = shape.corners + 3 * i;
        memcpy(corners, bytes + HEADER_BYTES + i * TRIANGLE_BYTES + sizeof(float[3]),
               sizeof(float[3][3]));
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
    shape.open_edges = count_open_edges(&shape);
    return shape;
}
