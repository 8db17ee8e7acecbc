#include "splat/tile.h"

#include "splat/kernel.h"

void gesso_splat_tile_baseline(const gesso_tile_job *job) {
    splat_tile(job);
}
