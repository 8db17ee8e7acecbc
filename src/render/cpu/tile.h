/* One task of the rasteriser, and the builds of the kernel that do it. */
#ifndef GESSO_RENDER_CPU_TILE_H
#define GESSO_RENDER_CPU_TILE_H

#include "render/renderer.h"

enum {
    GESSO_TILE_SIDE = 64, /* its depths then fit the first-level cache */
    /* The kernel's memory. Most of it is for translucent layers, and is seldom touched. */
    GESSO_TILE_SCRATCH_BYTES = 700 << 10
};

/* A round of peeling, which finds the next GESSO_HELD_LAYERS translucent layers. */
typedef struct gesso_peel_job {
    bool is_first_round;
    const gesso_planes *opaque; /* hides what is behind it; may be NULL */
    /* From round to round: the depth up to which a pixel has been peeled, which is infinite once it
     * is finished; and the share of light that gets through so far. */
    const gesso_planes *peeled;
    /* How many layers of the tile the latest round filled, and one more if it left some. */
    uint8_t *layer_count;
} gesso_peel_job;

typedef struct gesso_tile_job {
    const gesso_render *render;
    const gesso_render_queue *queue;
    const uint32_t *bin; /* the visible blocks that touch the tile, near to far */
    size_t bin_count;
    gesso_rect rect;
    const gesso_gbuffer *output; /* one, or one for each layer of a round */
    const gesso_peel_job *peel;  /* NULL for the opaque queue */
    void *scratch;
} gesso_tile_job;

void gesso_rasterize_tile_baseline(const gesso_tile_job *job);
void gesso_rasterize_tile_avx2(const gesso_tile_job *job);
void gesso_rasterize_tile_avx512(const gesso_tile_job *job);

#endif
