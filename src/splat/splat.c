/* Sorts the visits into tiles, and hands the tiles to the kernel on all cores. */
#include "splat/splat.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "splat/tile.h"

#include <stdlib.h>
#include <string.h>

static void (*const KERNELS[])(const gesso_tile_job *) = {
    gesso_splat_tile_baseline,
#ifdef __x86_64__
    gesso_splat_tile_avx2,
    gesso_splat_tile_avx512,
#endif
};

typedef struct grid {
    gesso_splatter *splatter;
    const gesso_lens *lens;
    const gesso_visits *visits;
    gesso_rect rect;
    size_t columns, count;
    const gesso_planes *glows;
} grid;

gesso_kernel gesso_best_kernel(void) {
#ifdef __x86_64__
    const char *limit = getenv("GESSO_KERNEL");
    limit = limit ? limit : "";
    if (strcmp(limit, "baseline") != 0 && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi")) {
        return strcmp(limit, "avx2") != 0 && __builtin_cpu_supports("avx512dq")
                   ? GESSO_KERNEL_AVX512
                   : GESSO_KERNEL_AVX2;
    }
#endif
    return GESSO_KERNEL_BASELINE;
}

/* Advances the counter of each tile under a visit, first filing the visit there if `bins` is set.
 */
static inline void file_visit(const grid *tiles, uint32_t visit, uint32_t *counters,
                              uint32_t *bins) {
    const gesso_footprint *bound = &tiles->visits->items[visit].bound;
    size_t left = (size_t)(bound->left - tiles->rect.x) / GESSO_TILE_SIDE;
    size_t right = (size_t)(bound->right - tiles->rect.x) / GESSO_TILE_SIDE;
    size_t top = (size_t)(bound->top - tiles->rect.y) / GESSO_TILE_SIDE;
    for (size_t y = (size_t)(bound->bottom - tiles->rect.y) / GESSO_TILE_SIDE; y <= top; y++) {
        for (size_t tile = y * tiles->columns + left; tile <= y * tiles->columns + right; tile++) {
            if (bins) {
                bins[counters[tile]] = visit;
            }
            counters[tile]++;
        }
    }
}

static bool fill_bins(const grid *tiles, gesso_error *error) {
    gesso_splatter *splatter = tiles->splatter;
    if (!gesso_reserve(&splatter->bin_starts, &splatter->start_capacity, tiles->count + 2,
                       sizeof(uint32_t), error)) {
        return false;
    }
    /* Counting two places on, and filing one place on, leaves each bin's start at its own. */
    uint32_t *starts = memset(splatter->bin_starts, 0, (tiles->count + 2) * sizeof(uint32_t));
    for (uint32_t visit = 0; visit < tiles->visits->count; visit++) {
        file_visit(tiles, visit, starts + 2, NULL);
    }
    size_t total = 0;
    for (size_t tile = 0; tile < tiles->count; tile++) {
        total += starts[tile + 2];
        starts[tile + 2] = (uint32_t)total;
    }
    if (total > UINT32_MAX) {
        return gesso_fail(error, "too many large spheres overlap in this view");
    }
    if (!gesso_reserve(&splatter->bins, &splatter->bin_capacity, total + 1, sizeof(uint32_t),
                       error)) {
        return false;
    }
    for (size_t i = 0; i < tiles->visits->count; i++) {
        file_visit(tiles, tiles->visits->order[i], starts + 1, splatter->bins);
    }
    return true;
}

static void run_tile(void *user, size_t tile, size_t thread) {
    (void)thread;
    const grid *tiles = user;
    const gesso_splatter *splatter = tiles->splatter;
    gesso_rect rect = tiles->rect;
    int x = (int)(tile % tiles->columns) * GESSO_TILE_SIDE;
    int y = (int)(tile / tiles->columns) * GESSO_TILE_SIDE;
    KERNELS[splatter->kernel](&(gesso_tile_job){
        .lens = tiles->lens,
        .visits = tiles->visits,
        .bin = splatter->bins + splatter->bin_starts[tile],
        .bin_count = splatter->bin_starts[tile + 1] - splatter->bin_starts[tile],
        .rect = {rect.x + x, rect.y + y, GESSO_MIN(rect.width - x, GESSO_TILE_SIDE),
                 GESSO_MIN(rect.height - y, GESSO_TILE_SIDE)},
        .surfaces = &splatter->surfaces,
        .glows = tiles->glows,
    });
}

bool gesso_splat(gesso_splatter *splatter, const gesso_lens *lens, const gesso_visits *visits,
                 gesso_rect rect, bool keeps_ids, bool keeps_glows, gesso_error *error) {
    size_t columns = gesso_divide_up((size_t)rect.width, GESSO_TILE_SIDE);
    size_t rows = gesso_divide_up((size_t)rect.height, GESSO_TILE_SIDE);
    grid tiles = {splatter,
                  lens,
                  visits,
                  rect,
                  columns,
                  columns * rows,
                  keeps_glows ? &splatter->glows : NULL};
    if (!gesso_planes_resize(&splatter->surfaces, lens->tile, rect,
                             GESSO_SURFACE_WORDS - !keeps_ids, error) ||
        (keeps_glows && !gesso_planes_resize(&splatter->glows, lens->tile, rect, 1, error)) ||
        !fill_bins(&tiles, error)) {
        return false;
    }
    gesso_parallel_for(tiles.count, run_tile, &tiles);
    return true;
}

void gesso_splatter_release(gesso_splatter *splatter) {
    gesso_planes_release(&splatter->surfaces);
    gesso_planes_release(&splatter->glows);
    free(splatter->bin_starts);
    free(splatter->bins);
}
