#include "render/culling.h"

#include "base/memory.h"
#include "render/projection.h"

#include <float.h>
#include <stdlib.h>

/* The order only has to be good enough for culling. */
enum {
    DEPTH_BUCKETS = 2048
};

static bool sticks_out(const gesso_footprint *part, const gesso_footprint *extent) {
    return part->left < extent->left || part->bottom < extent->bottom ||
           part->right > extent->right || part->top > extent->top;
}

/* Widens the extent to hold the members of a block, at level 0, or of a cluster. Few bounds stick
 * out of it, and only those are opened. A mesh has no bounds below its clusters. */
static void widen(gesso_footprint *extent, const window *within, const gesso_instance *instance,
                  int level, size_t index) {
    const gesso_sphere_set *set = instance->drawable->bounds;
    projected_pack children;
    uint32_t seen =
        project_pack(within, instance, level == 0 ? &set->clusters[index] : &set->spheres[index],
                     level == 0, &children);
    for (; seen; seen &= seen - 1) {
        int lane = __builtin_ctz(seen);
        gesso_footprint child = footprint_at(&children, lane);
        if (level == 0 && set->spheres && sticks_out(&child, extent)) {
            widen(extent, within, instance, 1, index * GESSO_PACK_SIZE + (size_t)lane);
        } else {
            extent->left = GESSO_MIN(extent->left, child.left);
            extent->bottom = GESSO_MIN(extent->bottom, child.bottom);
            extent->right = GESSO_MAX(extent->right, child.right);
            extent->top = GESSO_MAX(extent->top, child.top);
        }
    }
}

static bool add_blocks(gesso_render_queue *queue, const window *within, uint32_t index,
                       gesso_error *error) {
    const gesso_instance *instance = &queue->instances[index];
    const gesso_sphere_set *set = instance->drawable->bounds;
    if (!gesso_reserve(&queue->blocks, &queue->capacity, queue->count + set->block_count,
                       sizeof *queue->blocks, error)) {
        return false;
    }
    for (uint32_t first = 0; first < set->block_count; first += GESSO_PACK_SIZE) {
        projected_pack blocks;
        uint32_t seen =
            project_pack(within, instance, &set->blocks[first / GESSO_PACK_SIZE], true, &blocks);
        for (; seen; seen &= seen - 1) {
            int lane = __builtin_ctz(seen);
            queue->blocks[queue->count++] = (gesso_visible_block){
                footprint_at(&blocks, lane), index, .index = first + (uint32_t)lane};
        }
    }
    return true;
}

static float front_of(const gesso_footprint *bound) {
    return GESSO_MAX(bound->depth - bound->radius, 0);
}

/* Finds the extent, drops the blocks that lie outside it and clips the rest to it. Returns the
 * nearest depth. */
static float measure(gesso_render_queue *queue, const window *within) {
    /* A sparse first pass finds nearly all of the extent, so that the second opens little. */
    const size_t strides[] = {37, 1};
    gesso_footprint all = {.left = INT32_MAX, .bottom = INT32_MAX, .right = -1, .top = -1};
    for (size_t pass = 0; pass < GESSO_COUNT(strides); pass++) {
        for (size_t i = 0; i < queue->count; i += strides[pass]) {
            const gesso_visible_block *block = &queue->blocks[i];
            if (sticks_out(&block->bound, &all)) {
                widen(&all, within, &queue->instances[block->instance], 0, block->index);
            }
        }
    }
    float nearest = FLT_MAX;
    size_t kept = 0;
    queue->farthest = 0;
    for (size_t i = 0; i < queue->count; i++) {
        queue->blocks[kept] = queue->blocks[i];
        gesso_footprint *bound = &queue->blocks[kept].bound;
        bound->left = GESSO_MAX(bound->left, all.left);
        bound->bottom = GESSO_MAX(bound->bottom, all.bottom);
        bound->right = GESSO_MIN(bound->right, all.right);
        bound->top = GESSO_MIN(bound->top, all.top);
        kept += bound->left <= bound->right && bound->bottom <= bound->top;
        nearest = GESSO_MIN(nearest, front_of(bound));
        queue->farthest = GESSO_MAX(queue->farthest, bound->depth + bound->radius);
    }
    queue->count = kept;
    queue->rect = kept ? (gesso_rect){all.left, all.bottom, all.right + 1 - all.left,
                                      all.top + 1 - all.bottom}
                       : (gesso_rect){0};
    return nearest;
}

static size_t bucket_of(const gesso_visible_block *block, float nearest, float scale) {
    return (size_t)GESSO_MIN((front_of(&block->bound) - nearest) * scale, DEPTH_BUCKETS - 1.0F);
}

static void sort(gesso_render_queue *queue, float nearest) {
    float scale = DEPTH_BUCKETS / (queue->farthest - nearest);
    uint32_t next[DEPTH_BUCKETS + 1] = {0};
    for (size_t i = 0; i < queue->count; i++) {
        next[bucket_of(&queue->blocks[i], nearest, scale) + 1]++;
    }
    for (size_t bucket = 1; bucket < DEPTH_BUCKETS; bucket++) {
        next[bucket] += next[bucket - 1];
    }
    for (uint32_t i = 0; i < queue->count; i++) {
        queue->order[next[bucket_of(&queue->blocks[i], nearest, scale)]++] = i;
    }
    nearest = FLT_MAX;
    for (size_t i = queue->count; i-- > 0;) {
        gesso_visible_block *block = &queue->blocks[queue->order[i]];
        block->nearest_left = nearest = GESSO_MIN(nearest, front_of(&block->bound));
    }
}

bool gesso_cull_blocks(gesso_render_queue *queue, const gesso_lens *lens, const gesso_view_cut *cut,
                       gesso_error *error) {
    window all = window_of(lens, cut, (gesso_rect){0, 0, lens->tile.width, lens->tile.height});
    queue->count = 0;
    for (uint32_t i = 0; i < queue->instance_count; i++) {
        if (!add_blocks(queue, &all, i, error)) {
            return false;
        }
    }
    if (!gesso_reserve(&queue->order, &queue->order_capacity, queue->capacity, sizeof *queue->order,
                       error)) {
        return false;
    }
    float nearest = measure(queue, &all);
    if (queue->count > 0) {
        sort(queue, nearest);
    }
    return true;
}

void gesso_render_queue_release(gesso_render_queue *queue) {
    free(queue->instances);
    free(queue->blocks);
    free(queue->order);
}
