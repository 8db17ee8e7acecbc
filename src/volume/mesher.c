/* A brick makes the vertices on the edges that start in its own cells. Its triangles name the rest
 * by neighbour and edge, and those are looked up when the bricks' meshes are joined. */
#include "volume/mesher.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/thread_count.h"
#include "geometry/mesh_data.h"
#include "geometry/vector.h"
#include "spatial/lanes.h"
#include "volume/cube_cases.h"

#include <float.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SIDE = GESSO_BRICK_SIDE,
    CELLS = GESSO_BRICK_CELLS,
    LAST = CELLS + 1, /* the sample that closes the last cell, and starts the neighbour's first */
    OWN_BITS = (1 << LAST) - 2,
    EDGE_BITS = 17, /* of an edge's number; above them, one bit an axis tells the neighbour */
    FOREIGN = 1 << 30
};

/* Vertices keep this share of an edge from its ends, so that no two coincide. */
static const float END_GAP = 0.005F;

static const int STRIDES[3] = {1, SIDE, SIDE *SIDE};

typedef struct vertex_arrays {
    float (*positions)[3], (*normals)[3];
    uint32_t *edges, *labels;
} vertex_arrays;

typedef struct brick_mesh {
    vertex_arrays vertices; /* one allocation, in rising order of edge */
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count, first_vertex, first_triangle;
} brick_mesh;

typedef struct scratch {
    float values[GESSO_BRICK_SAMPLES];
    uint32_t inside[SIDE][SIDE]; /* a bit a sample */
    uint32_t vertex_on_edge[3 * GESSO_BRICK_SAMPLES];
    uint32_t edges[3 * CELLS * CELLS * CELLS];
    uint32_t triangles[GESSO_MOST_CUBE_TRIANGLES * (CELLS * CELLS * CELLS + 1)][3];
} scratch;

typedef struct job {
    const gesso_field *field;
    float steps[3][3], gradient_to_normal[3][3];
    uint8_t triangle_counts[GESSO_CUBE_CASES];
    uint16_t edge_offsets[GESSO_CUBE_CASES][GESSO_MOST_CUBE_TRIANGLES][3];
    brick_mesh *parts;
    scratch *scratches[GESSO_MOST_THREADS];
    atomic_bool lacks_memory, has_seam;
    gesso_mesh_data *mesh;
    uint32_t *labels;
} job;

int gesso_brick_compare(const void *a, const void *b) {
    const int32_t *first = ((const gesso_brick *)a)->at, *second = ((const gesso_brick *)b)->at;
    int axis = first[2] != second[2] ? 2 : first[1] != second[1];
    return (first[axis] > second[axis]) - (first[axis] < second[axis]);
}

static uint32_t edge_number(uint32_t x, uint32_t y, uint32_t z, uint32_t axis) {
    return ((z * SIDE + y) * 3 + axis) * SIDE + x;
}

/* Returns whether there are samples on both sides. */
static bool find_signs(scratch *work, float level) {
    uint32_t any = 0, all = UINT32_MAX;
    for (int row = 0; row < SIDE * SIDE; row++) {
        uint32_t bits = 0;
#pragma GCC unroll 8
        for (int x = 0; x < SIDE; x += LANES) {
            bits |= bits_of(less(spread(level), load(work->values + row * SIDE + x))) << x;
        }
        work->inside[row / SIDE][row % SIDE] = bits;
        any |= bits;
        all &= bits;
    }
    return any != 0 && all != UINT32_MAX;
}

static void name_foreign_edges(scratch *work, uint32_t crossed, uint32_t y, uint32_t z,
                               uint32_t axis) {
    for (; crossed; crossed &= crossed - 1) {
        uint32_t x = (uint32_t)__builtin_ctz(crossed);
        uint32_t neighbor = (uint32_t)((x == LAST) | (y == LAST) << 1 | (z == LAST) << 2);
        work->vertex_on_edge[edge_number(x, y, z, axis)] =
            FOREIGN | neighbor << EDGE_BITS |
            edge_number(x == LAST ? 1 : x, y == LAST ? 1 : y, z == LAST ? 1 : z, axis);
    }
}

/* Returns how many are the brick's own. */
static size_t list_crossed_edges(scratch *work) {
    uint32_t count = 0;
    for (uint32_t z = 1; z <= LAST; z++) {
        for (uint32_t y = 1; y <= LAST; y++) {
            uint32_t row = work->inside[z][y], own = y < LAST && z < LAST ? OWN_BITS : 0;
            const uint32_t crossed[3] = {row ^ row >> 1, row ^ work->inside[z][y + 1],
                                         row ^ work->inside[z + 1][y]};
            for (uint32_t axis = 0; axis < 3; axis++) {
                for (uint32_t bits = crossed[axis] & own; bits; bits &= bits - 1) {
                    uint32_t edge = edge_number((uint32_t)__builtin_ctz(bits), y, z, axis);
                    work->vertex_on_edge[edge] = count;
                    work->edges[count++] = edge;
                }
                name_foreign_edges(work, crossed[axis] & (OWN_BITS | 1 << LAST) & ~own, y, z, axis);
            }
        }
    }
    return count;
}

static size_t list_triangles(const job *shared, scratch *work) {
    size_t count = 0;
    for (uint32_t z = 1; z < LAST; z++) {
        for (uint32_t y = 1; y < LAST; y++) {
            uint32_t a = work->inside[z][y], b = work->inside[z][y + 1];
            uint32_t c = work->inside[z + 1][y], d = work->inside[z + 1][y + 1];
            uint32_t any = a | b | c | d, all = a & b & c & d;
            uint32_t mixed = (any | any >> 1) & ~(all & all >> 1) & OWN_BITS;
            for (; mixed; mixed &= mixed - 1) {
                uint32_t x = (uint32_t)__builtin_ctz(mixed);
                uint32_t pattern =
                    (a >> x & 3) | (b >> x & 3) << 2 | (c >> x & 3) << 4 | (d >> x & 3) << 6;
                const uint32_t *vertices = work->vertex_on_edge + edge_number(x, y, z, 0);
                /* Always writing the most spares a branch that no processor could predict. */
#pragma GCC unroll 5
                for (size_t i = 0; i < GESSO_MOST_CUBE_TRIANGLES; i++) {
                    const uint16_t *offsets = shared->edge_offsets[pattern][i];
                    work->triangles[count + i][0] = vertices[offsets[0]];
                    work->triangles[count + i][1] = vertices[offsets[1]];
                    work->triangles[count + i][2] = vertices[offsets[2]];
                }
                count += shared->triangle_counts[pattern];
            }
        }
    }
    return count;
}

static gesso_vector combine(const float vectors[3][3], const float weights[3]) {
    gesso_vector sum = {0};
    for (int i = 0; i < 3; i++) {
        sum = gesso_vector_add_scaled(sum, gesso_vector_load(vectors[i]), weights[i]);
    }
    return sum;
}

static void place_vertex(const job *shared, const float *values, gesso_vector corner, uint32_t edge,
                         float position[3], float normal[3]) {
    uint32_t x = edge % SIDE, axis = edge / SIDE % 3, row = edge / SIDE / 3;
    uint32_t y = row % SIDE, z = row / SIDE;
    const float *from = values + row * SIDE + x, *to = from + STRIDES[axis];
    float share = (shared->field->level - *from) / (*to - *from);
    share = isnan(share) ? 0.5F : GESSO_MIN(GESSO_MAX(share, END_GAP), 1 - END_GAP);
    const float place[3] = {(float)x + share * (float)(axis == 0),
                            (float)y + share * (float)(axis == 1),
                            (float)z + share * (float)(axis == 2)};
    gesso_vector_store(gesso_vector_add_scaled(corner, combine(shared->steps, place), 1), position);
    float fall[3];
    for (int i = 0; i < 3; i++) {
        int step = STRIDES[i];
        fall[i] = (1 - share) * (from[-step] - from[step]) + share * (to[-step] - to[step]);
    }
    /* In a sheet one sample thick, central differences see the far side, and point inward. */
    float along = *from - *to;
    if (fall[axis] * along <= 0 &&
        2 * fabsf(along) > fabsf(fall[0]) + fabsf(fall[1]) + fabsf(fall[2])) {
        fall[axis] = along;
    }
    if (!gesso_vector_store_unit(combine(shared->gradient_to_normal, fall), normal)) {
        float outward[3] = {0};
        outward[axis] = *from > shared->field->level ? 1 : -1;
        gesso_vector_store_unit(combine(shared->gradient_to_normal, outward), normal);
    }
}

static void place_vertices(const job *shared, const scratch *work, size_t index, size_t thread) {
    const gesso_field *field = shared->field;
    const double *origin = field->lattice.origin;
    gesso_vector corner = {origin[0], origin[1], origin[2]};
    for (int axis = 0; axis < 3; axis++) {
        const double *step = field->lattice.steps[axis];
        corner = gesso_vector_add_scaled(corner, (gesso_vector){step[0], step[1], step[2]},
                                         gesso_brick_start(&field->bricks[index], axis));
    }
    const brick_mesh *part = &shared->parts[index];
    const vertex_arrays *made = &part->vertices;
    for (size_t i = 0; i < part->vertex_count; i++) {
        made->edges[i] = work->edges[i];
        place_vertex(shared, work->values, corner, work->edges[i], made->positions[i],
                     made->normals[i]);
    }
    for (size_t i = 0; field->label && i < part->vertex_count; i++) {
        uint32_t edge = work->edges[i], from = edge / SIDE / 3 * SIDE + edge % SIDE;
        made->labels[i] = field->label(field->user, thread, from,
                                       from + (size_t)STRIDES[edge / SIDE % 3], made->positions[i]);
    }
}

static bool allocate_part(brick_mesh *part, bool has_labels) {
    size_t count = part->vertex_count;
    float(*block)[3] = gesso_allocate_aligned(count, sizeof(float) * (7U + has_labels), NULL);
    part->vertices.positions = block;
    part->triangles = gesso_allocate_aligned(part->triangle_count, sizeof *part->triangles, NULL);
    if (block) {
        uint32_t *words = (uint32_t *)(block + 2 * count);
        part->vertices = (vertex_arrays){block, block + count, words, words + count};
    }
    return block && part->triangles;
}

static void mesh_brick(void *user, size_t index, size_t thread) {
    job *shared = user;
    const gesso_field *field = shared->field;
    if (!shared->scratches[thread]) {
        shared->scratches[thread] = gesso_allocate_aligned(1, sizeof(scratch), NULL);
    }
    scratch *work = shared->scratches[thread];
    if (!work || shared->lacks_memory) {
        shared->lacks_memory = true;
        return;
    }
    if (!field->sample(field->user, index, work->values, thread) ||
        !find_signs(work, field->level)) {
        return;
    }
    brick_mesh *part = &shared->parts[index];
    part->vertex_count = list_crossed_edges(work);
    part->triangle_count = list_triangles(shared, work);
    if (!allocate_part(part, field->label != NULL)) {
        shared->lacks_memory = true;
        return;
    }
    memcpy(part->triangles, work->triangles, part->triangle_count * sizeof *part->triangles);
    place_vertices(shared, work, index, thread);
}

static const brick_mesh *find_neighbor(const job *shared, size_t index, int neighbor) {
    const gesso_field *field = shared->field;
    gesso_brick wanted = field->bricks[index];
    for (int axis = 0; axis < 3; axis++) {
        wanted.at[axis] += neighbor >> axis & 1;
    }
    const gesso_brick *found =
        bsearch(&wanted, field->bricks, field->brick_count, sizeof wanted, gesso_brick_compare);
    return found ? &shared->parts[found - field->bricks] : NULL;
}

static uint32_t find_vertex(job *shared, const brick_mesh *part, uint32_t edge) {
    size_t at = 0, count = part ? part->vertex_count : 0;
    for (; count > 1; count -= count / 2) {
        at += part->vertices.edges[at + count / 2] <= edge ? count / 2 : 0;
    }
    if (count == 0 || part->vertices.edges[at] != edge) {
        shared->has_seam = true;
        return 0;
    }
    return (uint32_t)(part->first_vertex + at);
}

static void join_brick(void *user, size_t index, size_t thread) {
    (void)thread;
    job *shared = user;
    brick_mesh *part = &shared->parts[index];
    if (!part->triangles) {
        return;
    }
    gesso_mesh_data *mesh = shared->mesh;
    size_t first = part->first_vertex, count = part->vertex_count;
    memcpy(mesh->positions + first, part->vertices.positions, count * sizeof *mesh->positions);
    memcpy(mesh->normals + first, part->vertices.normals, count * sizeof *mesh->normals);
    if (shared->labels) {
        memcpy(shared->labels + first, part->vertices.labels, count * sizeof *shared->labels);
    }
    const brick_mesh *neighbors[8] = {part};
    for (int i = 1; i < 8; i++) {
        neighbors[i] = find_neighbor(shared, index, i);
    }
    const uint32_t *corners = (const uint32_t *)part->triangles;
    uint32_t *joined = (uint32_t *)(mesh->triangles + part->first_triangle);
    for (size_t i = 0; i < 3 * part->triangle_count; i++) {
        uint32_t corner = corners[i];
        joined[i] = corner & FOREIGN ? find_vertex(shared, neighbors[corner >> EDGE_BITS & 7],
                                                   corner & ((1U << EDGE_BITS) - 1))
                                     : corner + (uint32_t)first;
    }
    free(part->triangles);
    part->triangles = NULL;
}

static bool join_bricks(job *shared, gesso_error *error) {
    gesso_mesh_data *mesh = shared->mesh;
    for (size_t i = 0; i < shared->field->brick_count; i++) {
        shared->parts[i].first_vertex = mesh->vertex_count;
        shared->parts[i].first_triangle = mesh->triangle_count;
        mesh->vertex_count += shared->parts[i].vertex_count;
        mesh->triangle_count += shared->parts[i].triangle_count;
    }
    if (mesh->triangle_count > GESSO_MOST_MESH_ITEMS) {
        return gesso_fail(error, "the surface has %zu triangles, and the limit is %d",
                          mesh->triangle_count, GESSO_MOST_MESH_ITEMS);
    }
    mesh->positions = gesso_allocate_aligned(mesh->vertex_count, sizeof *mesh->positions, error);
    mesh->normals = gesso_allocate_aligned(mesh->vertex_count, sizeof *mesh->normals, error);
    mesh->triangles = gesso_allocate_aligned(mesh->triangle_count, sizeof *mesh->triangles, error);
    if (!mesh->positions || !mesh->normals || !mesh->triangles ||
        (shared->field->label &&
         !(shared->labels = gesso_allocate_aligned(mesh->vertex_count, sizeof(uint32_t), error)))) {
        return false;
    }
    gesso_parallel_for(shared->field->brick_count, join_brick, shared);
    return !shared->has_seam || gesso_fail(error, "the grid's values changed while it was meshed");
}

static void list_cases(job *shared, bool is_mirrored) {
    gesso_cube_case cases[GESSO_CUBE_CASES];
    gesso_list_cube_cases(cases);
    for (size_t pattern = 0; pattern < GESSO_CUBE_CASES; pattern++) {
        shared->triangle_counts[pattern] = cases[pattern].triangle_count;
        for (size_t i = 0; i < 3 * (size_t)cases[pattern].triangle_count; i++) {
            uint32_t edge = cases[pattern].edges[i / 3][is_mirrored ? 2 - i % 3 : i % 3];
            shared->edge_offsets[pattern][i / 3][i % 3] =
                (uint16_t)edge_number(edge & 1, edge >> 1 & 1, edge >> 2 & 1, edge / 8);
        }
    }
}

/* A gradient goes from grid to space by the reciprocal lattice. */
static bool prepare(job *shared, gesso_error *error) {
    gesso_vector steps[3];
    for (int i = 0; i < 3; i++) {
        const double *step = shared->field->lattice.steps[i];
        steps[i] = (gesso_vector){step[0], step[1], step[2]};
    }
    double volume = gesso_vector_dot(steps[0], gesso_vector_cross(steps[1], steps[2]));
    if (!(fabs(volume) > FLT_MIN && fabs(volume) < FLT_MAX)) {
        return gesso_fail(error, "a grid's cells must have a volume, not %g", volume);
    }
    for (int i = 0; i < 3; i++) {
        gesso_vector across = gesso_vector_cross(steps[(i + 1) % 3], steps[(i + 2) % 3]);
        gesso_vector_store(steps[i], shared->steps[i]);
        gesso_vector_store(gesso_vector_add_scaled((gesso_vector){0}, across, 1 / volume),
                           shared->gradient_to_normal[i]);
    }
    list_cases(shared, volume < 0);
    shared->parts = gesso_allocate(shared->field->brick_count, sizeof *shared->parts, error);
    return shared->parts != NULL;
}

bool gesso_mesh_field(const gesso_field *field, gesso_mesh_data *mesh, uint32_t **labels,
                      gesso_error *error) {
    *mesh = (gesso_mesh_data){0};
    job shared = {field, .mesh = mesh};
    if (!prepare(&shared, error)) {
        return false;
    }
    gesso_parallel_for(field->brick_count, mesh_brick, &shared);
    for (size_t i = 0; i < GESSO_MOST_THREADS; i++) {
        free(shared.scratches[i]);
    }
    bool ok = shared.lacks_memory ? gesso_fail_memory(error) : join_bricks(&shared, error);
    for (size_t i = 0; i < field->brick_count; i++) {
        free(shared.parts[i].vertices.positions);
        free(shared.parts[i].triangles);
    }
    free(shared.parts);
    if (ok && labels) {
        *labels = shared.labels;
    } else {
        free(shared.labels);
    }
    if (!ok) {
        gesso_mesh_data_release(mesh);
    }
    return ok;
}
