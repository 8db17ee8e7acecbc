#include "splat/tile.h"

#ifdef __x86_64__
#include "splat/kernel.h"

void gesso_splat_tile_avx512(const gesso_tile_job *job) {
    splat_tile(job);
}
#endif
