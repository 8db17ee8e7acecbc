/* Finding the nearest sphere at each pixel, on the CPU. */
#ifndef GESSO_SPLAT_SPLAT_H
#define GESSO_SPLAT_SPLAT_H

#include "spatial/visits.h"
#include "splat/planes.h"

/* A pixel of the surface buffer. shaders/common/surface_buffer.glsl has the layout. */
typedef struct gesso_surface_texel {
    float depth;
    uint32_t normal, color, id;
} gesso_surface_texel;

enum {
    GESSO_SURFACE_WORDS = sizeof(gesso_surface_texel) / sizeof(uint32_t)
};

/* Slowest first. */
typedef enum gesso_kernel {
    GESSO_KERNEL_BASELINE,
    GESSO_KERNEL_AVX2,
    GESSO_KERNEL_AVX512
} gesso_kernel;

/* The fastest that this processor runs; it also runs those before it. The environment variable
 * GESSO_KERNEL, set to "baseline" or "avx2", holds it back. */
gesso_kernel gesso_best_kernel(void);

/* Start from zeros and a kernel, and keep it from view to view for its memory. */
typedef struct gesso_splatter {
    gesso_kernel kernel;
    gesso_planes surfaces;       /* the result, with a plane for each word of a texel */
    gesso_planes glows;          /* if asked for: 0xRRGGBB, where the material word says so */
    uint32_t *bin_starts, *bins; /* the visits of each tile */
    size_t start_capacity, bin_capacity;
} gesso_splatter;

/* Finds the pixels of `rect`, which must hold that of the visits. */
bool gesso_splat(gesso_splatter *splatter, const gesso_lens *lens, const gesso_visits *visits,
                 gesso_rect rect, bool keeps_ids, bool keeps_glows, gesso_error *error);
void gesso_splatter_release(gesso_splatter *splatter);

#endif
