/* Sorting boxes into the cubic bins that they touch. Only those bins exist, so time and memory do
 * not depend on how far apart the boxes lie. */
#ifndef GESSO_VOLUME_BINS_H
#define GESSO_VOLUME_BINS_H

#include "volume/mesher.h"

/* In bins, with both ends included. It is empty if low[0] > high[0]. */
typedef struct gesso_bin_range {
    int32_t low[3], high[3];
} gesso_bin_range;

typedef struct gesso_bins {
    size_t count;
    gesso_brick *places; /* in the order of gesso_brick_compare */
    size_t *starts;      /* of each bin in `items`, and the end of the last */
    uint32_t *items;     /* ascending within a bin */
} gesso_bins;

/* Release the bins even after a failure. */
bool gesso_bins_fill(gesso_bins *bins, const gesso_bin_range *ranges, size_t count,
                     gesso_error *error);
void gesso_bins_release(gesso_bins *bins);

/* Rounds down, and merges all bins that are absurdly far out. */
static inline int32_t gesso_bin_of(float coordinate) {
    const float farthest = 1e9F;
    float held =
        coordinate > -farthest ? (coordinate < farthest ? coordinate : farthest) : -farthest;
    int32_t whole = (int32_t)held;
    return whole - ((float)whole > held);
}

/* The bins, each `1 / scale` wide, that a cube round `center` touches. */
static inline gesso_bin_range gesso_bins_near(const float center[3], float reach, float scale) {
    gesso_bin_range range;
    for (int axis = 0; axis < 3; axis++) {
        range.low[axis] = gesso_bin_of((center[axis] - reach) * scale);
        range.high[axis] = gesso_bin_of((center[axis] + reach) * scale);
    }
    return range;
}

#endif
