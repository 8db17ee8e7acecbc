#include "render/cpu/tile.h"

#include "render/cpu/kernel.h"

void gesso_rasterize_tile_baseline(const gesso_tile_job *job) {
    rasterize_tile(job);
}
