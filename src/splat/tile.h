/* One task of splatting, and the builds of the kernel that do it. */
#ifndef GESSO_SPLAT_TILE_H
#define GESSO_SPLAT_TILE_H

#include "splat/splat.h"

/* A tile's depths fit the first-level cache. All of it takes 125 KB of a thread's stack. */
enum {
    GESSO_TILE_SIDE = 64
};

typedef struct gesso_tile_job {
    const gesso_lens *lens;
    const gesso_visits *visits;
    const uint32_t *bin; /* the visits that touch the tile, near to far */
    size_t bin_count;
    gesso_rect rect;
    const gesso_planes *surfaces;
    const gesso_planes *glows; /* may be NULL */
} gesso_tile_job;

void gesso_splat_tile_baseline(const gesso_tile_job *job);
void gesso_splat_tile_avx2(const gesso_tile_job *job);
void gesso_splat_tile_avx512(const gesso_tile_job *job);

#endif
