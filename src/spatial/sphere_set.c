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
    const gesso_spheres_desc *moved; /* NULL if the set's list has just been filled */
} builder;

typedef struct tally {
    double sum[3];
    uint64_t index_hash;
    uint32_t highest;
    size_t first_bad; /* or the count of all */
} tally;

typedef struct surveyor {
    const gesso_spheres_desc *desc;
    tally shares[GESSO_MOST_SHARES];
} surveyor;

static inline bool check_sphere(const gesso_spheres_desc *desc, size_t i, gesso_error *error) {
    uint32_t index = gesso_sphere_index(desc, i);
    if (desc->indices && index >= desc->center_count) {
        return gesso_fail(error, "index %zu names sphere %u, but center_count is %zu", i, index,
                          desc->center_count);
    }
    const float *center = desc->centers + 3 * (size_t)index;
    float radius = gesso_sphere_radius(desc, index);
    float size = fabsf(center[0]) + fabsf(center[1]) + fabsf(center[2]) + radius;
    return (size < GESSO_FARTHEST_DRAWN && radius >= 0) ||
           gesso_fail(error, "sphere %u, at %g,%g,%g with radius %g, cannot be drawn", index,
                      center[0], center[1], center[2], radius);
}

static void tally_share(void *user, size_t share, size_t thread) {
    (void)thread;
    surveyor *work = user;
    const gesso_spheres_desc desc = *work->desc;
    tally found = {.first_bad = desc.count};
    gesso_range part = gesso_share_of(desc.count, share);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        if (!check_sphere(&desc, i, NULL)) {
            found.first_bad = i;
            break;
        }
        uint32_t index = gesso_sphere_index(&desc, i);
        uint64_t mixed = (index + UINT64_C(1)) * 0x9e3779b97f4a7c15U;
        found.index_hash += (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
        found.highest = GESSO_MAX(found.highest, index);
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            found.sum[axis] += desc.centers[3 * (size_t)index + axis];
        }
    }
    work->shares[share] = found;
}

/* Checks the spheres, and gives `found` their middle, their index limit and a hash of their
 * indices. */
static bool survey(gesso_sphere_set *found, const gesso_spheres_desc *desc, gesso_error *error) {
    if (desc->count == 0 || desc->count > UINT32_MAX || !desc->centers) {
        return gesso_fail(error, "a set of spheres needs from 1 to %u centres", UINT32_MAX);
    }
    surveyor work = {.desc = desc};
    size_t share_count = gesso_share_count(desc->count);
    gesso_parallel_for(share_count, tally_share, &work);
    tally all = {0};
    for (const tally *share = work.shares; share < work.shares + share_count; share++) {
        if (share->first_bad < desc->count) {
            return check_sphere(desc, share->first_bad, error);
        }
        all.index_hash += share->index_hash;
        all.highest = GESSO_MAX(all.highest, share->highest);
        for (int axis = 0; axis < 3; axis++) {
            all.sum[axis] += share->sum[axis];
        }
    }
    found->index_hash = all.index_hash;
    found->index_limit = (size_t)all.highest + 1;
    for (int axis = 0; axis < 3; axis++) {
        found->center[axis] = (float)(all.sum[axis] / (double)desc->count);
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

/* The packs' memory holds the spheres one after another, until pack_block() has been there. */
static gesso_sphere_list list_of(const gesso_sphere_set *set) {
    return (gesso_sphere_list){(float(*)[4])set->spheres, set->indices, set->colors};
}

static void list_again(const gesso_sphere_set *set, const gesso_spheres_desc *moved, size_t first,
                       size_t count) {
    const gesso_sphere_list list = list_of(set);
    const gesso_spheres_desc desc = *moved;
    for (size_t i = first; i < first + count; i++) {
        fetch_sphere(&desc, list.indices[GESSO_MIN(i + SPHERES_AHEAD, set->count - 1)]);
        gesso_sphere_list_put(&list, i, &desc, list.indices[i]);
    }
}

static void pack_block(gesso_sphere_set *set, size_t block, size_t count) {
    gesso_pack *packs = &set->spheres[block * GESSO_PACK_SIZE];
    float listed[GESSO_BLOCK_SIZE][4];
    memcpy(listed, packs, count * sizeof *listed);
    /* The last cluster's unused places lie on its last sphere, so that they widen no bound. */
    for (size_t i = count; i < GESSO_BLOCK_SIZE; i++) {
        memcpy(listed[i], listed[count - 1], sizeof *listed);
        listed[i][3] = 0;
    }
    const float center[3] = {(float)set->center[0], (float)set->center[1], (float)set->center[2]};
    for (size_t cluster = 0; cluster < GESSO_PACK_SIZE; cluster++) {
#pragma omp simd
        for (size_t lane = 0; lane < GESSO_PACK_SIZE; lane++) {
            const float *sphere = listed[cluster * GESSO_PACK_SIZE + lane];
            packs[cluster].x[lane] = sphere[0] - center[0];
            packs[cluster].y[lane] = sphere[1] - center[1];
            packs[cluster].z[lane] = sphere[2] - center[2];
            packs[cluster].radius[lane] = sphere[3];
        }
    }
    set->clusters[block] = (gesso_pack){0};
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
        size_t first = block * GESSO_BLOCK_SIZE;
        size_t count = GESSO_MIN(work->set->count - first, (size_t)GESSO_BLOCK_SIZE);
        if (work->moved) {
            list_again(work->set, work->moved, first, count);
        }
        pack_block(work->set, block, count);
    }
}

/* Returns the sum of the clusters' radii. */
static double fill(gesso_sphere_set *set, const gesso_spheres_desc *moved) {
    gesso_parallel_for(gesso_divide_up(set->block_count, GESSO_PACK_SIZE), fill_pack_of_blocks,
                       &(builder){set, moved});
    double spread = 0;
    for (size_t i = 0; i < set->block_count * GESSO_PACK_SIZE; i++) {
        spread += set->clusters[i / GESSO_PACK_SIZE].radius[i % GESSO_PACK_SIZE];
    }
    return spread;
}

static bool sort_and_fill(gesso_sphere_set *set, const gesso_spheres_desc *desc,
                          gesso_error *error) {
    const gesso_sphere_list list = list_of(set);
    if (!gesso_spatial_order(desc, &list, error)) {
        return false;
    }
    set->sorted_spread = fill(set, NULL);
    return true;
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
    return ok && sort_and_fill(set, desc, error);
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
    if (sorts && !sort_and_fill(&moved, desc, error)) {
        return false;
    }
    *set = moved;
    if (!sorts && fill(set, desc) > LOOSEST_FIT * set->sorted_spread) {
        /* Loose bounds are still right, so it is no failure to lack the memory for this. */
        sort_and_fill(set, desc, NULL);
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
