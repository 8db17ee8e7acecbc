#include "spatial/visits.h"

#include "base/memory.h"
#include "spatial/project.h"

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
 * out of it, and only those are opened. */
static void widen(gesso_footprint *extent, const window *within, const gesso_placement *placement,
                  int level, size_t index) {
    const gesso_sphere_set *set = placement->leaves->set;
    projected_pack children;
    uint32_t seen =
        project_pack(within, placement, level == 0 ? &set->clusters[index] : &set->spheres[index],
                     level == 0, &children);
    for (; seen; seen &= seen - 1) {
        int lane = __builtin_ctz(seen);
        gesso_footprint child = footprint_at(&children, lane);
        if (level == 0 && sticks_out(&child, extent)) {
            widen(extent, within, placement, 1, index * GESSO_PACK_SIZE + (size_t)lane);
        } else if (level == 1) {
            extent->left = GESSO_MIN(extent->left, child.left);
            extent->bottom = GESSO_MIN(extent->bottom, child.bottom);
            extent->right = GESSO_MAX(extent->right, child.right);
            extent->top = GESSO_MAX(extent->top, child.top);
        }
    }
}

static bool visit_placement(gesso_visits *visits, const window *within, uint32_t index,
                            gesso_error *error) {
    const gesso_placement *placement = &visits->placements[index];
    const gesso_sphere_set *set = placement->leaves->set;
    if (!gesso_reserve(&visits->items, &visits->capacity, visits->count + set->block_count,
                       sizeof *visits->items, error)) {
        return false;
    }
    for (uint32_t first = 0; first < set->block_count; first += GESSO_PACK_SIZE) {
        projected_pack blocks;
        uint32_t seen =
            project_pack(within, placement, &set->blocks[first / GESSO_PACK_SIZE], true, &blocks);
        for (; seen; seen &= seen - 1) {
            int lane = __builtin_ctz(seen);
            visits->items[visits->count++] =
                (gesso_visit){footprint_at(&blocks, lane), index, .block = first + (uint32_t)lane};
        }
    }
    return true;
}

static float front_of(const gesso_footprint *bound) {
    return GESSO_MAX(bound->depth - bound->radius, 0);
}

/* Finds the extent, drops the visits that lie outside it and clips the rest to it. Returns the
 * nearest depth. */
static float measure(gesso_visits *visits, const window *within) {
    /* A sparse first pass finds nearly all of the extent, so that the second opens little. */
    const size_t strides[] = {37, 1};
    gesso_footprint all = {.left = INT32_MAX, .bottom = INT32_MAX, .right = -1, .top = -1};
    for (size_t pass = 0; pass < GESSO_COUNT(strides); pass++) {
        for (size_t i = 0; i < visits->count; i += strides[pass]) {
            const gesso_visit *visit = &visits->items[i];
            if (sticks_out(&visit->bound, &all)) {
                widen(&all, within, &visits->placements[visit->placement], 0, visit->block);
            }
        }
    }
    float nearest = FLT_MAX;
    size_t kept = 0;
    visits->farthest = 0;
    for (size_t i = 0; i < visits->count; i++) {
        visits->items[kept] = visits->items[i];
        gesso_footprint *bound = &visits->items[kept].bound;
        bound->left = GESSO_MAX(bound->left, all.left);
        bound->bottom = GESSO_MAX(bound->bottom, all.bottom);
        bound->right = GESSO_MIN(bound->right, all.right);
        bound->top = GESSO_MIN(bound->top, all.top);
        kept += bound->left <= bound->right && bound->bottom <= bound->top;
        nearest = GESSO_MIN(nearest, front_of(bound));
        visits->farthest = GESSO_MAX(visits->farthest, bound->depth + bound->radius);
    }
    visits->count = kept;
    visits->rect = kept ? (gesso_rect){all.left, all.bottom, all.right + 1 - all.left,
                                       all.top + 1 - all.bottom}
                        : (gesso_rect){0};
    return nearest;
}

static size_t bucket_of(const gesso_visit *visit, float nearest, float scale) {
    return (size_t)GESSO_MIN((front_of(&visit->bound) - nearest) * scale, DEPTH_BUCKETS - 1.0F);
}

static void sort(gesso_visits *visits, float nearest) {
    float scale = DEPTH_BUCKETS / (visits->farthest - nearest);
    uint32_t next[DEPTH_BUCKETS + 1] = {0};
    for (size_t i = 0; i < visits->count; i++) {
        next[bucket_of(&visits->items[i], nearest, scale) + 1]++;
    }
    for (size_t bucket = 1; bucket < DEPTH_BUCKETS; bucket++) {
        next[bucket] += next[bucket - 1];
    }
    for (uint32_t i = 0; i < visits->count; i++) {
        visits->order[next[bucket_of(&visits->items[i], nearest, scale)]++] = i;
    }
    float floor = FLT_MAX;
    for (size_t i = visits->count; i-- > 0;) {
        gesso_visit *visit = &visits->items[visits->order[i]];
        visit->floor = floor = GESSO_MIN(floor, front_of(&visit->bound));
    }
}

bool gesso_visits_find(gesso_visits *visits, const gesso_lens *lens, gesso_error *error) {
    window all =
        window_of(lens, &visits->cut, (gesso_rect){0, 0, lens->tile.width, lens->tile.height});
    visits->count = 0;
    for (uint32_t i = 0; i < visits->placement_count; i++) {
        if (!visit_placement(visits, &all, i, error)) {
            return false;
        }
    }
    if (!gesso_reserve(&visits->order, &visits->order_capacity, visits->capacity,
                       sizeof *visits->order, error)) {
        return false;
    }
    sort(visits, measure(visits, &all));
    return true;
}

void gesso_visits_release(gesso_visits *visits) {
    free(visits->placements);
    free(visits->items);
    free(visits->order);
}
