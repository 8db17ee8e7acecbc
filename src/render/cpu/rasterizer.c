/* Bins the visible blocks into tiles, and hands the tiles to the kernel on all cores. */
#include "base/memory.h"
#include "base/parallel.h"
#include "render/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

static void (*const KERNELS[])(const gesso_tile_job *) = {
    gesso_rasterize_tile_baseline,
#ifdef __x86_64__
    gesso_rasterize_tile_avx2,
    gesso_rasterize_tile_avx512,
#endif
};

typedef struct grid {
    const gesso_render *render;
    gesso_cpu_state *cpu;
    const gesso_render_queue *queue;
    gesso_rect rect;
    size_t columns, count;
    const gesso_gbuffer *output;
    const gesso_peel_job *peel;
} grid;

static grid grid_of(const gesso_render *render, const gesso_render_queue *queue) {
    gesso_rect rect = render->wide_rect;
    size_t columns = gesso_divide_up((size_t)rect.width, GESSO_TILE_SIDE);
    return (grid){
        render,  render->renderer->cpu,
        queue,   rect,
        columns, .count = columns * gesso_divide_up((size_t)rect.height, GESSO_TILE_SIDE)};
}

static gesso_rect rect_of_tile(const grid *tiles, size_t tile) {
    int x = (int)(tile % tiles->columns) * GESSO_TILE_SIDE;
    int y = (int)(tile / tiles->columns) * GESSO_TILE_SIDE;
    return (gesso_rect){tiles->rect.x + x, tiles->rect.y + y,
                        GESSO_MIN(tiles->rect.width - x, GESSO_TILE_SIDE),
                        GESSO_MIN(tiles->rect.height - y, GESSO_TILE_SIDE)};
}

/* Advances the counter of each tile under a block. With `bins`, it first puts the block there. */
static inline void bin_block(const grid *tiles, uint32_t block, uint32_t *counters,
                             uint32_t *bins) {
    const gesso_footprint *bound = &tiles->queue->blocks[block].bound;
    size_t left = (size_t)(bound->left - tiles->rect.x) / GESSO_TILE_SIDE;
    size_t right = (size_t)(bound->right - tiles->rect.x) / GESSO_TILE_SIDE;
    size_t top = (size_t)(bound->top - tiles->rect.y) / GESSO_TILE_SIDE;
    for (size_t y = (size_t)(bound->bottom - tiles->rect.y) / GESSO_TILE_SIDE; y <= top; y++) {
        for (size_t tile = y * tiles->columns + left; tile <= y * tiles->columns + right; tile++) {
            if (bins) {
                bins[counters[tile]] = block;
            }
            counters[tile]++;
        }
    }
}

/* A counting sort. Tile t is counted in starts[t + 2], so that after the running sum starts[t + 1]
 * is where its bin begins. Filling the bin moves that to its end, which is the next bin's start. */
static bool fill_bins(const grid *tiles, gesso_error *error) {
    gesso_cpu_state *cpu = tiles->cpu;
    if (!gesso_reserve(&cpu->bin_starts, &cpu->start_capacity, tiles->count + 2, sizeof(uint32_t),
                       error)) {
        return false;
    }
    uint32_t *starts = memset(cpu->bin_starts, 0, (tiles->count + 2) * sizeof(uint32_t));
    for (uint32_t block = 0; block < tiles->queue->count; block++) {
        bin_block(tiles, block, starts + 2, NULL);
    }
    size_t total = 0;
    for (size_t tile = 0; tile < tiles->count; tile++) {
        total += starts[tile + 2];
        starts[tile + 2] = (uint32_t)total;
    }
    if (total > UINT32_MAX) {
        return gesso_fail(error, "too many large spheres overlap in this view");
    }
    if (!gesso_reserve(&cpu->bins, &cpu->bin_capacity, total + 1, sizeof(uint32_t), error)) {
        return false;
    }
    for (size_t i = 0; i < tiles->queue->count; i++) {
        bin_block(tiles, tiles->queue->order[i], starts + 1, cpu->bins);
    }
    return true;
}

static bool reserve_scratch(gesso_cpu_state *cpu, gesso_error *error) {
    size_t threads = gesso_thread_count();
    if (cpu->scratch_threads < threads) {
        free(cpu->scratch);
        cpu->scratch = gesso_allocate_aligned(threads, GESSO_TILE_SCRATCH_BYTES, error);
        cpu->scratch_threads = cpu->scratch ? threads : 0;
    }
    return cpu->scratch != NULL;
}

static void run_tile(void *user, size_t tile, size_t thread) {
    const grid *tiles = user;
    const gesso_cpu_state *cpu = tiles->cpu;
    gesso_peel_job peel = tiles->peel ? *tiles->peel : (gesso_peel_job){0};
    peel.layer_count = tiles->peel ? &cpu->layer_counts[tile] : NULL;
    KERNELS[tiles->render->renderer->kernel](&(gesso_tile_job){
        .render = tiles->render,
        .queue = tiles->queue,
        .bin = cpu->bins + cpu->bin_starts[tile],
        .bin_count = cpu->bin_starts[tile + 1] - cpu->bin_starts[tile],
        .rect = rect_of_tile(tiles, tile),
        .output = tiles->output,
        .peel = tiles->peel ? &peel : NULL,
        .scratch = cpu->scratch + thread * GESSO_TILE_SCRATCH_BYTES,
    });
}

static bool hold_in_memory(const gesso_render *render, gesso_screen_buffer *buffer, size_t words) {
    gesso_screen_buffer_reset(buffer, render->wide_lens.tile, render->wide_rect, words);
    return buffer->is_in_memory = gesso_planes_allocate(&buffer->planes, render->error);
}

static bool hold_gbuffer(const grid *tiles, gesso_gbuffer *gbuffer) {
    const gesso_render *render = tiles->render;
    size_t words = render->finds_hits ? GESSO_SURFACE_WORDS : GESSO_ID_WORD;
    return hold_in_memory(render, &gbuffer->surfaces, render->casts && !tiles->peel ? 1 : words) &&
           hold_in_memory(render, &gbuffer->materials, tiles->queue->material_words);
}

bool gesso_cpu_rasterize(gesso_render *render) {
    gesso_renderer *renderer = render->renderer;
    grid tiles = grid_of(render, &renderer->opaque);
    tiles.output = render->gbuffer;
    if (!hold_gbuffer(&tiles, render->gbuffer) || !reserve_scratch(tiles.cpu, render->error) ||
        !fill_bins(&tiles, render->error)) {
        return false;
    }
    gesso_parallel_for(tiles.count, run_tile, &tiles);
    return true;
}

static bool start_peeling(const grid *tiles) {
    const gesso_render *render = tiles->render;
    gesso_cpu_state *cpu = tiles->cpu;
    gesso_planes_shape(&cpu->peeled, render->wide_lens.tile, tiles->rect, 2);
    if (!gesso_planes_allocate(&cpu->peeled, render->error) || !fill_bins(tiles, render->error) ||
        !gesso_reserve(&cpu->layer_counts, &cpu->count_capacity, tiles->count,
                       sizeof *cpu->layer_counts, render->error)) {
        return false;
    }
    memset(cpu->layer_counts, GESSO_HELD_LAYERS + 1, tiles->count);
    return true;
}

/* A layer that no tile has is never read, and so its memory is never touched. */
static void clear_missing_layers(void *user, size_t tile, size_t thread) {
    (void)thread;
    const grid *tiles = user;
    gesso_rect rect = rect_of_tile(tiles, tile);
    for (size_t layer = tiles->cpu->layer_counts[tile];
         layer < GESSO_HELD_LAYERS && !gesso_rect_is_empty(tiles->output[layer].shown); layer++) {
        for (int y = rect.y; y < rect.y + rect.height; y++) {
            memset(
                gesso_planes_at(&tiles->output[layer].surfaces.planes, GESSO_DEPTH_WORD, rect.x, y),
                0, (size_t)rect.width * sizeof(uint32_t));
        }
    }
}

static bool peel_round(gesso_render *render, bool is_first) {
    gesso_renderer *renderer = render->renderer;
    grid tiles = grid_of(render, &renderer->translucent);
    /* An outline must not be drawn where the first layer passes behind something opaque, so with
     * outlines that layer is kept whole. */
    bool is_clipped = renderer->opaque.count > 0 && !(is_first && render->outline_width > 0);
    tiles.output = renderer->layers;
    tiles.peel = &(gesso_peel_job){is_first, is_clipped ? &render->gbuffer->surfaces.planes : NULL,
                                   .peeled = &tiles.cpu->peeled};
    bool ok = !is_first || start_peeling(&tiles);
    for (size_t layer = 0; ok && layer < GESSO_HELD_LAYERS; layer++) {
        ok = hold_gbuffer(&tiles, &renderer->layers[layer]);
        renderer->layers[layer].shown = (gesso_rect){0};
        renderer->layers[layer].surfaces.tile_levels = tiles.cpu->layer_counts;
        renderer->layers[layer].surfaces.level = layer;
    }
    if (!ok) {
        return false;
    }
    gesso_parallel_for(tiles.count, run_tile, &tiles);
    for (size_t tile = 0; tile < tiles.count; tile++) {
        gesso_rect rect = rect_of_tile(&tiles, tile);
        rect.x -= render->margin;
        rect.y -= render->margin;
        rect = gesso_rect_intersection(rect, render->rect);
        for (size_t layer = 0; layer < GESSO_MIN(tiles.cpu->layer_counts[tile], GESSO_HELD_LAYERS);
             layer++) {
            renderer->layers[layer].shown = gesso_rect_union(renderer->layers[layer].shown, rect);
        }
    }
    gesso_parallel_for(tiles.count, clear_missing_layers, &tiles);
    return true;
}

bool gesso_cpu_peel(gesso_render *render, size_t layer, gesso_gbuffer **found) {
    if (layer % GESSO_HELD_LAYERS == 0 && !peel_round(render, layer == 0)) {
        return false;
    }
    gesso_gbuffer *next = &render->renderer->layers[layer % GESSO_HELD_LAYERS];
    *found = gesso_rect_is_empty(next->shown) ? NULL : next;
    return true;
}

void gesso_cpu_state_destroy(gesso_cpu_state *cpu) {
    if (cpu) {
        free(cpu->bin_starts);
        free(cpu->bins);
        free(cpu->scratch);
        free(cpu->layer_counts);
        gesso_planes_release(&cpu->peeled);
        free(cpu);
    }
}
