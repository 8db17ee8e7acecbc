/* The CPU back end: a tiled rasteriser, and Gesso's own shaders as vector C. It calls no GL. */
#ifndef GESSO_RENDER_CPU_CPU_H
#define GESSO_RENDER_CPU_CPU_H

#include "render/cpu/tile.h"
#include "render/renderer.h"

/* Start from zeros. */
typedef struct gesso_cpu_state {
    uint32_t *bin_starts, *bins; /* the visible blocks of each tile */
    size_t start_capacity, bin_capacity;
    uint8_t *scratch; /* GESSO_TILE_SCRATCH_BYTES for each thread */
    size_t scratch_threads;
    /* These two carry peeling from round to round: see gesso_peel_job. */
    uint8_t *layer_counts;
    size_t count_capacity;
    gesso_planes peeled;
} gesso_cpu_state;

void gesso_cpu_state_destroy(gesso_cpu_state *cpu);

/* The members of GESSO_CPU_BACK_END. */
bool gesso_cpu_rasterize(gesso_render *render);
bool gesso_cpu_peel(gesso_render *render, size_t layer, gesso_gbuffer **found);

#endif
