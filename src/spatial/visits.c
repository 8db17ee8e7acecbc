#include "spatial/visits.h"

#include "base/memory.h"
#include "spatial/project.h"

#include <float.h>
#include <stdlib.h>

/* The order only has to be good enough for culling. */
enum {
    DEPTH_BUCKETS = 2048
};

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

/* Returns the nearest depth. */
static float measure(gesso_visits *visits) {
    gesso_footprint all = {.depth = FLT_MAX, .left = INT32_MAX, .bottom = INT32_MAX};
    visits->farthest = 0;
    for (size_t i = 0; i < visits->count; i++) {
        const gesso_footprint *bound = &visits->items[i].bound;
        all.depth = GESSO_MIN(all.depth, front_of(bound));
        all.left = GESSO_MIN(all.left, bound->left);
        all.bottom = GESSO_MIN(all.bottom, bound->bottom);
        all.right = GESSO_MAX(all.right, bound->right);
        all.top = GESSO_MAX(all.top, bound->top);
        visits->farthest = GESSO_MAX(visits->farthest, bound->depth + bound->radius);
    }
    gesso_rect rect = {all.left, all.bottom, all.right + 1 - all.left, all.top + 1 - all.bottom};
    visits->rect = visits->count ? rect : (gesso_rect){0};
    return all.depth;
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
    sort(visits, measure(visits));
    return true;
}

void gesso_visits_release(gesso_visits *visits) {
    free(visits->placements);
    free(visits->items);
    free(visits->order);
}
