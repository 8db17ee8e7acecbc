/* The Hilbert curve through a cube. Unlike Morton order it never jumps, so a run of points along it
 * has tight bounds. */
#ifndef GESSO_SPATIAL_CURVE_H
#define GESSO_SPATIAL_CURVE_H

#include "spatial/box.h"

enum {
    GESSO_CURVE_AXIS_BITS = 10,
    GESSO_CURVE_BITS = 3 * GESSO_CURVE_AXIS_BITS,
    GESSO_CURVE_STEP_BITS = 6,
    GESSO_CURVE_STATES = 24 /* 8 entry corners times 3 directions */
};

/* A step takes two bits of each axis, and gives six of the key. */
typedef struct gesso_curve_steps {
    /* A coordinate, with each pair of its bits moved to a step of its own. */
    uint32_t spread[1 << GESSO_CURVE_AXIS_BITS];
    /* For a state and a step: the next state, times 64, plus the bits of the key. */
    uint16_t next[GESSO_CURVE_STATES << GESSO_CURVE_STEP_BITS];
} gesso_curve_steps;

typedef struct gesso_curve {
    const gesso_curve_steps *steps;
    float low[3], scale;
} gesso_curve;

/* Fits the curve's cube round a box. False if that is a point, and every key is then 0. */
bool gesso_curve_fit(gesso_curve *curve, const gesso_box *bounds);

/* The first `bits` of the place along the curve of a point in its cube; a multiple of six. */
static inline uint32_t gesso_curve_key(const gesso_curve *curve, const float point[3], int bits) {
    uint32_t path = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int coordinate = (int)((point[axis] - curve->low[axis]) * curve->scale);
        path |= curve->steps->spread[coordinate] << 2 * axis;
    }
    uint32_t key = 0;
    unsigned step = 0;
#pragma GCC unroll 5
    for (int done = GESSO_CURVE_STEP_BITS; done <= bits; done += GESSO_CURVE_STEP_BITS) {
        step = curve->steps->next[(step & ~63U) | (path >> (GESSO_CURVE_BITS - done) & 63)];
        key = key << GESSO_CURVE_STEP_BITS | (step & 63);
    }
    return key;
}

#endif
