#include "spatial/sphere_set.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "spatial/lens.h"
#include "spatial/order.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

/* Covers rounding in a bound and in its transform. */
static const float BOUND_MARGIN = 1.0002F;
/* Deposited rotations have few digits; a scale this near 1 is meant as 1. */
static const float RIGID_TOLERANCE = 1e-3F;

/* Bounds that have grown by more than this slow drawing by more than a new sort costs. */
static const double LOOSEST_FIT = 1.6;

enum {
    SPHERES_AHEAD = 64
};

typedef struct builder {
    gesso_sphere_set *set;
    const gesso_spheres_desc *desc;
} builder;

static float radius_of(const gesso_spheres_desc *desc, size_t index) {
    if (desc->radii) {
        return desc->radii[desc->kinds ? desc->kinds[index] : index];
    }
    return desc->radius != 0 ? desc->radius : 1;
}

static uint32_t index_at(const gesso_spheres_desc *desc, size_t i) {
    return desc->indices ? desc->indices[i] : (uint32_t)i;
}

/* Checks the spheres, and gives `found` their middle, their index limit and a hash of their
 * indices. */
static bool survey(gesso_sphere_set *found, const gesso_spheres_desc *desc, gesso_error *error) {
    if (desc->count == 0 || desc->count > UINT32_MAX || !desc->centers) {
        return gesso_fail(error, "a set of spheres needs from 1 to %u centres", UINT32_MAX);
    }
    double sum[3] = {0};
    uint64_t hash = 0;
    uint32_t highest = 0;
    for (size_t i = 0; i < desc->count; i++) {
        uint32_t index = index_at(desc, i);
        if (desc->indices && index >= desc->center_count) {
            return gesso_fail(error, "index %zu names sphere %u, but center_count is %zu", i, index,
                              desc->center_count);
        }
        const float *center = desc->centers + 3 * (size_t)index;
        float radius = radius_of(desc, index);
        float size = fabsf(center[0]) + fabsf(center[1]) + fabsf(center[2]) + radius;
        if (!(size < GESSO_FARTHEST_DRAWN && radius >= 0)) {
            return gesso_fail(error, "sphere %u, at %g,%g,%g with radius %g, cannot be drawn",
                              index, center[0], center[1], center[2], radius);
        }
        uint64_t mixed = (index + UINT64_C(1)) * 0x9e3779b97f4a7c15U;
        hash += (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
        highest = GESSO_MAX(highest, index);
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += center[axis];
        }
    }
    found->index_hash = hash;
    found->index_limit = (size_t)highest + 1;
    for (int axis = 0; axis < 3; axis++) {
        found->center[axis] = (float)(sum[axis] / (double)desc->count);
    }
    return true;
}

/* Puts a sphere round the first `count` spheres of `packs`, at place `at` of `bounds`. */
static void enclose(const gesso_pack *packs, size_t count, gesso_pack *bounds, size_t at) {
    float middle[3];
    for (size_t axis = 0; axis < 3; axis++) {
        float low = FLT_MAX;
        float high = -FLT_MAX;
        for (const gesso_pack *pack = packs; pack < packs + gesso_divide_up(count, GESSO_PACK_SIZE);
             pack++) {
            const float *values = axis == 0 ? pack->x : axis == 1 ? pack->y : pack->z;
#pragma omp simd reduction(min : low) reduction(max : high)
            for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
                low = GESSO_MIN(low, values[lane]);
                high = GESSO_MAX(high, values[lane]);
            }
        }
        middle[axis] = (low + high) / 2;
    }
    float radius = 0;
    for (const gesso_pack *pack = packs; pack < packs + gesso_divide_up(count, GESSO_PACK_SIZE);
         pack++) {
#pragma omp simd reduction(max : radius)
        for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
            float x = pack->x[lane] - middle[0];
            float y = pack->y[lane] - middle[1];
            float z = pack->z[lane] - middle[2];
            float reach = sqrtf(x * x + y * y + z * z) + pack->radius[lane];
            radius = GESSO_MAX(radius, reach);
        }
    }
    bounds->x[at] = middle[0];
    bounds->y[at] = middle[1];
    bounds->z[at] = middle[2];
    bounds->radius[at] = radius * BOUND_MARGIN;
}

/* In spatial order, the caller's arrays may be read at random. */
static void fetch_sphere(const gesso_spheres_desc *desc, size_t index) {
    __builtin_prefetch(desc->centers + 3 * index);
    if (desc->radii && !desc->kinds) {
        __builtin_prefetch(desc->radii + index);
    }
    if (desc->colors) {
        __builtin_prefetch(desc->colors + index);
    }
}

static void fill_block(const builder *work, size_t block) {
    gesso_sphere_set *set = work->set;
    const gesso_spheres_desc *desc = work->desc;
    size_t first = block * GESSO_BLOCK_SIZE;
    size_t count = GESSO_MIN(set->count - first, (size_t)GESSO_BLOCK_SIZE);
    gesso_pack *packs = &set->spheres[block * GESSO_PACK_SIZE];
    if (count < GESSO_BLOCK_SIZE) {
        memset(packs, 0, GESSO_PACK_SIZE * sizeof *packs);
        memset(&set->clusters[block], 0, sizeof *packs);
    }
    for (size_t i = 0; i < count; i++) {
        fetch_sphere(desc, set->indices[GESSO_MIN(first + i + SPHERES_AHEAD, set->count - 1)]);
        size_t index = set->indices[first + i];
        gesso_pack *pack = &packs[i / GESSO_PACK_SIZE];
        size_t lane = i % GESSO_PACK_SIZE;
        pack->x[lane] = desc->centers[3 * index] - (float)set->center[0];
        pack->y[lane] = desc->centers[3 * index + 1] - (float)set->center[1];
        pack->z[lane] = desc->centers[3 * index + 2] - (float)set->center[2];
        pack->radius[lane] = radius_of(desc, index);
        set->colors[first + i] = gesso_group_color(desc->colors, desc->groups, index);
    }
    /* The last cluster's unused places lie on its last sphere, so that they widen no bound. */
    for (size_t i = count; i % GESSO_PACK_SIZE != 0; i++) {
        gesso_pack *pack = &packs[i / GESSO_PACK_SIZE];
        size_t lane = i % GESSO_PACK_SIZE;
        pack->x[lane] = pack->x[lane - 1];
        pack->y[lane] = pack->y[lane - 1];
        pack->z[lane] = pack->z[lane - 1];
    }
    for (size_t done = 0, cluster = 0; done < count; done += GESSO_PACK_SIZE, cluster++) {
        enclose(&packs[cluster], GESSO_MIN(count - done, (size_t)GESSO_PACK_SIZE),
                &set->clusters[block], cluster);
    }
    enclose(packs, count, &set->blocks[block / GESSO_PACK_SIZE], block % GESSO_PACK_SIZE);
}

static void fill_pack_of_blocks(void *user, size_t pack, size_t thread) {
    (void)thread;
    const builder *work = user;
    memset(&work->set->blocks[pack], 0, sizeof(gesso_pack));
    size_t end = GESSO_MIN(work->set->block_count, (pack + 1) * GESSO_PACK_SIZE);
    for (size_t block = pack * GESSO_PACK_SIZE; block < end; block++) {
        fill_block(work, block);
    }
}

/* Returns the sum of the clusters' radii. */
static double fill(gesso_sphere_set *set, const gesso_spheres_desc *desc) {
    gesso_parallel_for(gesso_divide_up(set->block_count, GESSO_PACK_SIZE), fill_pack_of_blocks,
                       &(builder){set, desc});
    double spread = 0;
    for (size_t i = 0; i < set->block_count * GESSO_PACK_SIZE; i++) {
        spread += set->clusters[i / GESSO_PACK_SIZE].radius[i % GESSO_PACK_SIZE];
    }
    return spread;
}

/* The packs, which are about to be filled, lend the sort its memory. */
static void sort_and_fill(gesso_sphere_set *set, const gesso_spheres_desc *desc) {
    for (size_t i = 0; i < desc->count; i++) {
        set->indices[i] = index_at(desc, i);
    }
    gesso_spatial_order_using((const float(*)[3])desc->centers, set->indices, set->count,
                              set->spheres);
    set->sorted_spread = fill(set, desc);
}

bool gesso_sphere_set_build(gesso_sphere_set *set, const gesso_spheres_desc *desc,
                            gesso_error *error) {
    size_t blocks = gesso_divide_up(desc->count, GESSO_BLOCK_SIZE);
    *set = (gesso_sphere_set){.count = desc->count, .block_count = blocks};
    bool ok = survey(set, desc, error) &&
              (set->indices = gesso_allocate(blocks, GESSO_BLOCK_SIZE * sizeof(uint32_t), error)) &&
              (set->colors = gesso_allocate(blocks, GESSO_BLOCK_SIZE * sizeof(uint32_t), error)) &&
              (set->spheres =
                   gesso_allocate_aligned(blocks * GESSO_PACK_SIZE, sizeof(gesso_pack), error)) &&
              (set->clusters = gesso_allocate_aligned(blocks, sizeof(gesso_pack), error)) &&
              (set->blocks = gesso_allocate_aligned(gesso_divide_up(blocks, GESSO_PACK_SIZE),
                                                    sizeof(gesso_pack), error));
    if (ok) {
        sort_and_fill(set, desc);
    }
    return ok;
}

bool gesso_sphere_set_update(gesso_sphere_set *set, const gesso_spheres_desc *desc, bool sorts,
                             gesso_error *error) {
    gesso_sphere_set moved = *set;
    if (!survey(&moved, desc, error)) {
        return false;
    }
    if (desc->count != set->count || moved.index_hash != set->index_hash ||
        moved.index_limit != set->index_limit) {
        bool ok = gesso_sphere_set_build(&moved, desc, error);
        gesso_sphere_set_release(ok ? set : &moved);
        *set = ok ? moved : *set;
        return ok;
    }
    *set = moved;
    if (sorts || fill(set, desc) > LOOSEST_FIT * set->sorted_spread) {
        sort_and_fill(set, desc);
    }
    return true;
}

void gesso_sphere_set_release(gesso_sphere_set *set) {
    free(set->spheres);
    free(set->clusters);
    free(set->blocks);
    free(set->colors);
    free(set->indices);
}

gesso_scales gesso_scales_of(const float transform[16]) {
    mat3 linear;
    for (int column = 0; column < 3; column++) {
        memcpy(linear[column], transform + 4 * column, sizeof(vec3));
    }
    float volume = glm_mat3_det(linear);
    float radius = fabsf(fabsf(volume) - 1) < 3 * RIGID_TOLERANCE ? 1 : cbrtf(fabsf(volume));
    /* Gershgorin's bound on the largest eigenvalue of the matrix's square. */
    float largest = 0;
    for (int i = 0; i < 3; i++) {
        float sum = 0;
        for (int j = 0; j < 3; j++) {
            sum += fabsf(glm_vec3_dot(linear[i], linear[j]));
        }
        largest = glm_max(largest, sum);
    }
    return (gesso_scales){radius, glm_max(radius, sqrtf(largest)), volume < 0};
}

/* A direction as seen from inside a transform. */
typedef struct probe {
    const gesso_pack *levels[3]; /* blocks, clusters, spheres */
    double direction[3];
    double offset;
    gesso_scales scales;
} probe;

static void reach_into(const probe *along, int level, size_t index, double *reach) {
    const gesso_pack *pack = &along->levels[level][index];
    bool is_bound = level < 2;
    for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
        double center[3] = {pack->x[lane], pack->y[lane], pack->z[lane]};
        double farthest =
            along->offset + gesso_dot(center, along->direction) +
            pack->radius[lane] * (is_bound ? along->scales.bound : along->scales.radius);
        if (pack->radius[lane] > 0 && farthest > *reach) {
            if (is_bound) {
                reach_into(along, level + 1, index * GESSO_PACK_SIZE + lane, reach);
            } else {
                *reach = farthest;
            }
        }
    }
}

void gesso_sphere_set_reach(const gesso_sphere_set *set, const float transform[16],
                            const double direction[3], double *reach) {
    probe along = {{set->blocks, set->clusters, set->spheres},
                   .scales = gesso_scales_of(transform)};
    along.offset = gesso_pull_back(transform, direction, along.direction);
    along.offset += gesso_dot(set->center, along.direction);
    for (size_t pack = 0; pack * GESSO_PACK_SIZE < set->block_count; pack++) {
        reach_into(&along, 0, pack, reach);
    }
}
