/* After C. Hamilton, "Compact Hilbert Indices" (2006). */
#include "spatial/curve.h"

#include <pthread.h>

static unsigned rotate_left(unsigned bits, unsigned by) {
    return (bits << by % 3 | bits >> (3 - by % 3)) & 7;
}

/* Returns the octant's rank along the curve, and enters it. */
static unsigned descend(unsigned *state, unsigned octant) {
    unsigned corner = *state & 7;
    unsigned direction = *state >> 3;
    unsigned gray = rotate_left(octant ^ corner, 2 - direction);
    unsigned rank = gray ^ gray >> 1 ^ gray >> 2;
    unsigned before = rank ? (rank - 1) & ~1U : 0;
    unsigned turn = rank ? (unsigned)__builtin_ctz(~((rank - 1) | 1U)) : 0;
    corner ^= rotate_left(before ^ before >> 1, direction + 1);
    *state = (direction + turn + 1) % 3 << 3 | corner;
    return rank;
}

/* Filled once: that takes longer than sorting a small mesh does. */
static gesso_curve_steps table;

static void tabulate(void) {
    gesso_curve_steps *steps = &table;
    steps->spread[0] = 0;
    for (unsigned i = 1; i < GESSO_COUNT(steps->spread); i++) {
        steps->spread[i] = steps->spread[i >> 2] << GESSO_CURVE_STEP_BITS | (i & 3);
    }
    for (unsigned i = 0; i < GESSO_COUNT(steps->next); i++) {
        unsigned state = i >> GESSO_CURVE_STEP_BITS;
        unsigned high = descend(&state, (i >> 1 & 1) | (i >> 2 & 2) | (i >> 3 & 4));
        unsigned low = descend(&state, (i & 1) | (i >> 1 & 2) | (i >> 2 & 4));
        steps->next[i] = (uint16_t)(state << GESSO_CURVE_STEP_BITS | high << 3 | low);
    }
}

bool gesso_curve_fit(gesso_curve *curve, const gesso_box *bounds) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate);
    curve->steps = &table;
    float side = 0;
    for (int axis = 0; axis < 3; axis++) {
        curve->low[axis] = bounds->min[axis];
        side = GESSO_MAX(side, bounds->max[axis] - bounds->min[axis]);
    }
    bool has_room = side > 1e-30F;
    curve->scale = has_room ? ((1 << GESSO_CURVE_AXIS_BITS) - 0.5F) / side : 0;
    return has_room;
}
