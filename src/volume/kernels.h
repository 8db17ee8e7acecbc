/* The inner loops of surfaces, which are compiled for each instruction set. */
#ifndef GESSO_VOLUME_KERNELS_H
#define GESSO_VOLUME_KERNELS_H

#include "volume/accessible.h"
#include "volume/mesher.h"

enum {
    /* Of one ball. An atom has some 50, and 3000 with a probe of 10 Å. */
    GESSO_MOST_OVERLAPS = 1 << 13,
    GESSO_PADDED_OVERLAPS = GESSO_MOST_OVERLAPS + 2 * GESSO_CAP_GROUP
};

/* Balls or charges as an array for each member, with room to read a last whole vector. */
typedef struct gesso_columns {
    float *center[3], *size;
    size_t count;
} gesso_columns;

typedef struct gesso_cap_list {
    float axis[3][GESSO_PADDED_OVERLAPS], cosine[GESSO_PADDED_OVERLAPS];
    float sine[GESSO_PADDED_OVERLAPS];
    uint32_t neighbors[GESSO_PADDED_OVERLAPS];
    size_t count;
} gesso_cap_list;

typedef struct gesso_exposure_scratch {
    gesso_cap_list all, outer;
    uint32_t picks[GESSO_PADDED_OVERLAPS];
    float starts[GESSO_PADDED_OVERLAPS], ends[GESSO_PADDED_OVERLAPS];
} gesso_exposure_scratch;

typedef enum gesso_exposure_result {
    GESSO_EXPOSURE_FOUND,
    GESSO_EXPOSURE_CROWDED,
    GESSO_EXPOSURE_NO_MEMORY
} gesso_exposure_result;

/* One brick of a surface's field. Lengths are in grid steps. */
typedef struct gesso_brick_job {
    int32_t start[3];
    const gesso_ball *balls;
    const uint32_t *items; /* the balls that reach the brick, ascending */
    size_t item_count;
    const gesso_exposure *exposures;
    float probe, blur;
    float *values, *spare;
    uint32_t *nearest; /* the ball of each sample */
} gesso_brick_job;

/* The excluded surface's field is exact this far to either side: to the far end of a crossed edge,
 * and one step more for the gradient there. */
#define GESSO_EXACT_BAND 2.0F

/* How far beyond a grown ball the field is needed. */
static inline float gesso_outer_margin(float probe) {
    return (probe < GESSO_EXACT_BAND ? GESSO_EXACT_BAND - probe : 0) + 0.01F;
}

/* A ball's Gaussian has the ball's own variance, and that of the blur. */
static inline float gesso_gaussian_variance(float radius, float blur) {
    return radius * radius / 5 + blur * blur;
}

/* In standard deviations, where a Gaussian has fallen to 0.4%. */
#define GESSO_GAUSSIAN_REACH 3.3F

typedef struct gesso_volume_kernels {
    /* Appends to `store`, and sets all but the pointers of `exposure`. `near` holds every ball that
     * may overlap its member `self`, in rising order, padded with NaN. */
    gesso_exposure_result (*expose)(const gesso_columns *near, size_t self,
                                    gesso_exposure_scratch *work, gesso_exposure_store *store,
                                    gesso_exposure *exposure);
    /* The depth below the solvent-excluded surface. */
    void (*sample_excluded)(const gesso_brick_job *job);
    /* The fourth root of the density, which is nearly straight across the surface. */
    void (*sample_gaussian)(const gesso_brick_job *job);
    /* The near or the far part of the sum of q / r². The charges are padded with zeros. */
    float (*sum_charges)(const gesso_columns *charges, const float point[3], float cutoff,
                         bool is_near);
} gesso_volume_kernels;

extern const gesso_volume_kernels gesso_volume_baseline, gesso_volume_avx2;

/* Rows of samples are too short to gain from wider vectors than AVX2's. */
const gesso_volume_kernels *gesso_best_volume_kernels(void);

#endif
