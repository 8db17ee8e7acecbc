#include "support/gltf_reference.h"

#include "support/support.h"

#include <jansson.h>
#include <math.h>

enum {
    MOST_VALUES = 16,
    MOST_NODES = 1024
};

static json_t *root;
static const uint8_t *chunk;
static json_t *playing;
static double now;
static double worlds[MOST_NODES][16];

#define GET json_object_get
#define EACH(array, index, item) json_array_foreach(array, index, item)

static size_t number(const json_t *object, const char *key) {
    return (size_t)json_integer_value(GET(object, key));
}

static json_t *follow(const json_t *object, const char *key, const char *list) {
    return GET(object, key) ? json_array_get(GET(root, list), number(object, key)) : NULL;
}

static uint8_t byte_at(const json_t *buffer, size_t at) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *uri = json_string_value(GET(buffer, "uri"));
    if (!uri) {
        return chunk[at];
    }
    const char *pair = strchr(uri, ',') + 1 + at * 8 / 6;
    long bits = (strchr(DIGITS, pair[0]) - DIGITS) << 6 | (strchr(DIGITS, pair[1]) - DIGITS);
    return (uint8_t)(bits >> (4 - at * 8 % 6));
}

static double value_at(const json_t *accessor, size_t element, size_t part) {
    const char *type = json_string_value(GET(accessor, "type"));
    size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t component = number(accessor, "componentType");
    size_t size = component > 5123 ? 4 : component == 5123 ? 2 : 1;
    const json_t *view = follow(accessor, "bufferView", "bufferViews");
    size_t stride = GET(view, "byteStride") ? number(view, "byteStride") : width * size;
    size_t start = number(view, "byteOffset") + number(accessor, "byteOffset") + element * stride +
                   part * size;
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= (uint32_t)byte_at(follow(view, "buffer", "buffers"), start + i) << 8 * i;
    }
    float real;
    memcpy(&real, &bits, sizeof real);
    double full = json_is_true(GET(accessor, "normalized")) ? pow(256, (double)size) - 1 : 1;
    return component == 5126 ? real : bits / full;
}

static void sample(const json_t *sampler, size_t width, bool is_weights, double *values) {
    const json_t *input = follow(sampler, "input", "accessors");
    const json_t *output = follow(sampler, "output", "accessors");
    const char *named = json_string_value(GET(sampler, "interpolation"));
    char kind = named ? *named : 'L';
    size_t key = 0;
    while (key + 1 < number(input, "count") && value_at(input, key + 1, 0) <= now) {
        key++;
    }
    size_t next = key + (key + 1 < number(input, "count") && now > value_at(input, key, 0));
    double span = value_at(input, next, 0) - value_at(input, key, 0);
    double t = next > key && kind != 'S' ? (now - value_at(input, key, 0)) / span : 0;
#define KEY(k, i) (is_weights ? value_at(output, (k)*width + (i), 0) : value_at(output, k, i))
    double shares[2] = {1 - t, t};
    if (kind == 'L' && width == 4 && !is_weights) {
        double dot = 0;
        for (size_t i = 0; i < 4; i++) {
            dot += KEY(key, i) * KEY(next, i);
        }
        double angle = acos(fmin(fabs(dot), 1));
        shares[0] = angle > 1e-6 ? sin(angle * (1 - t)) / sin(angle) : 1 - t;
        shares[1] = copysign(angle > 1e-6 ? sin(angle * t) / sin(angle) : t, dot);
    }
    for (size_t i = 0; i < width; i++) {
        values[i] = kind != 'C' ? shares[0] * KEY(key, i) + shares[1] * KEY(next, i)
                                : (2 * t * t * t - 3 * t * t + 1) * KEY(3 * key + 1, i) +
                                      span * (t * t * t - 2 * t * t + t) * KEY(3 * key + 2, i) +
                                      (-2 * t * t * t + 3 * t * t) * KEY(3 * next + 1, i) +
                                      span * (t * t * t - t * t) * KEY(3 * next, i);
    }
}

/* What the node states, or the animation gives it. */
static void property(size_t node, const char *path, size_t width, double *values) {
    size_t i;
    json_t *item;
    EACH(GET(json_array_get(GET(root, "nodes"), node), path), i, item) {
        values[i] = json_number_value(item);
    }
    EACH(GET(playing, "channels"), i, item) {
        const json_t *target = GET(item, "target");
        if (number(target, "node") == node &&
            strcmp(json_string_value(GET(target, "path")), path) == 0) {
            sample(json_array_get(GET(playing, "samplers"), number(item, "sampler")), width,
                   *path == 'w', values);
        }
    }
}

static void apply(const double matrix[16], double vector[4]) {
    double result[4] = {0};
    for (size_t i = 0; i < 16; i++) {
        result[i % 4] += matrix[i] * vector[i / 4];
    }
    memcpy(vector, result, sizeof result);
}

/* By q v q*, as v + 2 u x (u x v + w v). */
static void apply_parts(const double shift[3], const double turn[4], const double scale[3],
                        double v[4]) {
    double squared = turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3];
    double inner[3];
    for (size_t i = 0; i < 3; i++) {
        v[i] *= scale[i];
    }
    for (size_t i = 0; i < 3; i++) {
        size_t a = (i + 1) % 3, b = (i + 2) % 3;
        inner[i] = turn[a] * v[b] - turn[b] * v[a] + turn[3] * v[i];
    }
    for (size_t i = 0; i < 3; i++) {
        size_t a = (i + 1) % 3, b = (i + 2) % 3;
        v[i] += 2 / squared * (turn[a] * inner[b] - turn[b] * inner[a]) + shift[i] * v[3];
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the samples' trees are shallow
static void place(size_t node, const double parent[16]) {
    double shift[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    double *world =
        memcpy(worlds[node], (double[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, sizeof *worlds);
    property(node, "matrix", 16, world);
    property(node, "translation", 3, shift);
    property(node, "rotation", 4, turn);
    property(node, "scale", 3, scale);
    for (size_t column = 0; column < 4; column++) {
        apply_parts(shift, turn, scale, world + 4 * column);
        apply(parent, world + 4 * column);
    }
    size_t i;
    json_t *child;
    EACH(GET(json_array_get(GET(root, "nodes"), node), "children"), i, child) {
        place((size_t)json_integer_value(child), world);
    }
}

void reference_open(const char *path) {
    size_t size;
    const char *bytes = read_bytes(path, &size);
    uint32_t length = (uint32_t)size;
    if (*bytes == 'g') {
        memcpy(&length, bytes + 12, sizeof length);
        bytes += 20;
        chunk = (const uint8_t *)bytes + length + 8;
    }
    json_decref(root);
    root = json_loadb(bytes, length, 0, NULL);
    assert_in_range(json_array_size(GET(root, "nodes")), 1, MOST_NODES);
}

void reference_play(int animation, double seconds) {
    playing = json_array_get(GET(root, "animations"), (size_t)animation);
    now = seconds;
    size_t i;
    json_t *node;
    EACH(GET(json_array_get(GET(root, "scenes"), 0), "nodes"), i, node) {
        place((size_t)json_integer_value(node), (double[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1});
    }
}

void reference_world(size_t node, double world[16]) {
    memcpy(world, worlds[node], sizeof *worlds);
}

static void skin(const json_t *stated, const json_t *attributes, size_t vertex, double point[4]) {
    double sum[4] = {0};
    for (size_t i = 0; i < 4; i++) {
        size_t joint = (size_t)value_at(follow(attributes, "JOINTS_0", "accessors"), vertex, i);
        double moved[4] = {0};
        for (size_t cell = 0; cell < 16; cell++) {
            moved[cell % 4] +=
                point[cell / 4] *
                value_at(follow(stated, "inverseBindMatrices", "accessors"), joint, cell);
        }
        apply(worlds[json_integer_value(json_array_get(GET(stated, "joints"), joint))], moved);
        for (size_t axis = 0; axis < 4; axis++) {
            sum[axis] +=
                value_at(follow(attributes, "WEIGHTS_0", "accessors"), vertex, i) * moved[axis];
        }
    }
    memcpy(point, sum, sizeof sum);
}

static void place_copy(const json_t *copies, size_t copy, double point[4]) {
    const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    double parts[3][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
    for (size_t i = 0; i < 12; i++) {
        const json_t *accessor = follow(copies, names[i / 4], "accessors");
        if (accessor && (i % 4 < 3 || i / 4 == 1)) {
            parts[i / 4][i % 4] = value_at(accessor, copy, i % 4);
        }
    }
    apply_parts(parts[0], parts[1], parts[2], point);
}

static void grow(size_t index, const json_t *node, const json_t *primitive, double *box[2]) {
    const json_t *attributes = GET(primitive, "attributes");
    const json_t *positions = follow(attributes, "POSITION", "accessors");
    const json_t *indices = follow(primitive, "indices", "accessors");
    const json_t *copies =
        GET(GET(GET(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
    size_t copy_count = copies ? number(follow(copies, "TRANSLATION", "accessors"), "count") : 1;
    size_t corners = number(indices ? indices : positions, "count");
    double weights[MOST_VALUES] = {0};
    size_t k;
    json_t *item;
    EACH(GET(follow(node, "mesh", "meshes"), "weights"), k, item) {
        weights[k] = json_number_value(item);
    }
    property(index, "weights", json_array_size(GET(primitive, "targets")), weights);
    bool *is_done = keep(calloc(number(positions, "count"), 1));
    for (size_t corner = 0; corner < corners; corner++) {
        size_t vertex = indices ? (size_t)value_at(indices, corner, 0) : corner;
        for (size_t copy = 0; !is_done[vertex] && copy < copy_count; copy++) {
            double point[4] = {0, 0, 0, 1};
            for (size_t axis = 0; axis < 3; axis++) {
                point[axis] = value_at(positions, vertex, axis);
                EACH(GET(primitive, "targets"), k, item) {
                    point[axis] +=
                        weights[k] * value_at(follow(item, "POSITION", "accessors"), vertex, axis);
                }
            }
            place_copy(copies, copy, point);
            if (GET(node, "skin")) {
                skin(follow(node, "skin", "skins"), attributes, vertex, point);
            } else {
                apply(worlds[index], point);
            }
            for (size_t axis = 0; axis < 3; axis++) {
                box[0][axis] = fmin(box[0][axis], point[axis]);
                box[1][axis] = fmax(box[1][axis], point[axis]);
            }
        }
        is_done[vertex] = true;
    }
}

void reference_bounds(double min[3], double max[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        min[axis] = INFINITY;
        max[axis] = -INFINITY;
    }
    size_t i, k;
    json_t *node, *primitive;
    EACH(GET(root, "nodes"), i, node) {
        EACH(GET(follow(node, "mesh", "meshes"), "primitives"), k, primitive) {
            grow(i, node, primitive, (double *[]){min, max});
        }
    }
}
