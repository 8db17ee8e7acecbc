#include "render/cpu/tile.h"

#ifdef __x86_64__
#include "render/cpu/kernel.h"

void gesso_rasterize_tile_avx512(const gesso_tile_job *job) {
    rasterize_tile(job);
}
#endif
