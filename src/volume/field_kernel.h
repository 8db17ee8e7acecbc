/* Filling a brick with the field of a surface. Each sample is worked out from its place in the
 * whole grid, so bricks agree to the bit where they overlap. */
#ifndef GESSO_VOLUME_FIELD_KERNEL_H
#define GESSO_VOLUME_FIELD_KERNEL_H

#include "spatial/lanes.h"
#include "volume/bins.h"
#include "volume/kernels.h"

enum {
    SIDE = GESSO_BRICK_SIDE
};

/* Samples of the brick, from `low` up to but not including `high`. */
typedef struct window {
    int low[3], high[3];
} window;

/* Rows are widened to whole vectors. Returns false if the box misses the brick. */
LANES_INLINE bool find_window(const gesso_brick_job *job, const float low[3], const float high[3],
                              float reach, window *found) {
    bool meets = true;
    for (int axis = 0; axis < 3; axis++) {
        int first = gesso_bin_of(low[axis] - reach) + 1 - job->start[axis];
        int end = gesso_bin_of(high[axis] + reach) + 1 - job->start[axis];
        found->low[axis] = GESSO_MAX(first, 0);
        found->high[axis] = GESSO_MIN(end, SIDE);
        meets &= found->low[axis] < found->high[axis];
    }
    int width = (found->high[0] - found->low[0] + LANES - 1) / LANES * LANES;
    found->low[0] = GESSO_MIN(found->low[0], SIDE - width);
    found->high[0] = found->low[0] + width;
    return meets;
}

LANES_INLINE float offset_of(const gesso_brick_job *job, int axis, int sample,
                             const float from[3]) {
    return (float)(job->start[axis] + sample) - from[axis];
}

LANES_INLINE floats row_offsets(const gesso_brick_job *job, int sample, const float from[3]) {
    return floats_of(lane_numbers() + (job->start[0] + sample)) - from[0];
}

static void fill(float *values, float value) {
    for (int i = 0; i < GESSO_BRICK_SAMPLES; i += LANES) {
        put(values + i, spread(value));
    }
}

/* Where `score` is above the best so far, the sample becomes this ball's. */
LANES_INLINE void claim(float *best, uint32_t *nearest, floats score, floats ball) {
    floats earlier = load(best);
    put(nearest, choose(less(earlier, score), ball, load(nearest)));
    put(best, most(score, earlier));
}

LANES_INLINE floats bits_as_floats(uint32_t bits) {
    return (floats)((unsigned_ints){0} + bits);
}

/* Raises each value to its depth inside the ball. */
static void add_ball(const gesso_brick_job *job, uint32_t index, float margin) {
    const gesso_ball ball = job->balls[index];
    float *values = job->values;
    uint32_t *nearest = job->nearest;
    window box;
    if (!find_window(job, ball.center, ball.center, ball.radius + margin, &box)) {
        return;
    }
    float squares[SIDE];
    for (int y = box.low[1]; y < box.high[1]; y++) {
        squares[y] = offset_of(job, 1, y, ball.center) * offset_of(job, 1, y, ball.center);
    }
    for (int x = box.low[0]; x < box.high[0]; x += LANES) {
        floats dx = row_offsets(job, x, ball.center);
        for (int z = box.low[2]; z < box.high[2]; z++) {
            float dz = offset_of(job, 2, z, ball.center);
            floats sum = dx * dx + dz * dz;
            for (int y = box.low[1]; y < box.high[1]; y++) {
                int at = (z * SIDE + y) * SIDE + x;
                claim(values + at, nearest + at, ball.radius - root(sum + squares[y]),
                      bits_as_floats(index));
            }
        }
    }
}

/* Lowers each spare value to its squared distance from the arc. */
static void add_arc(const gesso_brick_job *job, const gesso_arc *given, float reach) {
    window box;
    /* The lanes that widen a row must be out of reach whatever the rounding. */
    if (!find_window(job, given->low, given->high, reach + 0.01F, &box)) {
        return;
    }
    const gesso_arc arc = *given;
    const float *center = arc.circle.center, radius = arc.circle.radius;
    float *spare = job->spare, offsets[SIDE];
    for (int y = box.low[1]; y < box.high[1]; y++) {
        offsets[y] = offset_of(job, 1, y, center);
    }
    for (int x = box.low[0]; x < box.high[0]; x += LANES) {
        floats dx = row_offsets(job, x, center);
        for (int z = box.low[2]; z < box.high[2]; z++) {
            float dz = offset_of(job, 2, z, center);
            floats row_u = dx * arc.to_middle[0] + dz * arc.to_middle[2];
            floats row_v = dx * arc.along[0] + dz * arc.along[2];
            floats row_squared = dx * dx + (dz * dz + radius * radius);
            for (int y = box.low[1]; y < box.high[1]; y++) {
                floats dy = spread(offsets[y]);
                floats u = row_u + dy * arc.to_middle[1], v = magnitude(row_v + dy * arc.along[1]);
                /* How far the sample lies towards the arc's nearest point, which may be an end. */
                floats towards = choose(less(v * arc.cosine, u * arc.sine), root(u * u + v * v),
                                        u * arc.cosine + v * arc.sine);
                float *at = spare + (z * SIDE + y) * SIDE + x;
                put(at, least(row_squared + dy * dy - 2 * radius * towards, load(at)));
            }
        }
    }
}

/* Whether the ray from its ball's centre through a sample leaves by an uncovered point. */
LANES_INLINE bool faces_solvent(const gesso_brick_job *job, int at) {
    const gesso_exposure *exposure = &job->exposures[job->nearest[at]];
    const gesso_ball *ball = &job->balls[job->nearest[at]];
    float x = offset_of(job, 0, at & (SIDE - 1), ball->center);
    float y = offset_of(job, 1, at / SIDE & (SIDE - 1), ball->center);
    float z = offset_of(job, 2, at / (SIDE * SIDE), ball->center);
    float distance = ball->radius - job->values[at];
    flags is_covered = {0};
    for (uint32_t i = 0; i < exposure->group_count; i++) {
        const gesso_cap_group *caps = &exposure->caps[i];
        for (int k = 0; k < GESSO_CAP_GROUP; k += LANES) {
            is_covered |= less(load(caps->cosine + k) * distance, load(caps->axis[0] + k) * x +
                                                                      load(caps->axis[1] + k) * y +
                                                                      load(caps->axis[2] + k) * z);
        }
    }
    return exposure->is_exposed & (bits_of(is_covered) == 0);
}

/* Lists the samples of a slice for which the face of their ball may be nearer than any arc, where
 * that matters. All others get their final distance in `spare`. */
static int list_doubtful(const gesso_brick_job *job, int first, int *doubtful) {
    int count = 0;
    for (int at = first; at < first + SIDE * SIDE; at += LANES) {
        floats depth = load(job->values + at);
        floats to_arc = root(most(load(job->spare + at), spread(0)));
        flags is_inside = less(spread(0), depth);
        put(job->spare + at, choose(is_inside, to_arc, depth));
        uint32_t bits = bits_of(is_inside & less(depth, to_arc) &
                                less(spread(job->probe - GESSO_EXACT_BAND), to_arc));
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            doubtful[count] = at + lane;
            count += (int)(bits >> lane & 1);
        }
    }
    return count;
}

/* A point is inside if no centre of a probe can come within the probe's radius (Connolly, 1983).
 * The nearest such centre is on an arc, or straight out from the ball in which it lies deepest. */
static void sample_excluded(const gesso_brick_job *job) {
    float margin = gesso_outer_margin(job->probe), reach = job->probe + GESSO_EXACT_BAND;
    fill(job->values, -margin);
    fill(job->spare, reach * reach);
    for (size_t i = 0; i < job->item_count; i++) {
        const gesso_exposure *exposure = &job->exposures[job->items[i]];
        add_ball(job, job->items[i], margin + 0.01F);
        for (uint32_t k = 0; k < exposure->arc_count; k++) {
            add_arc(job, &exposure->arcs[k], reach);
        }
    }
    for (int first = 0; first < GESSO_BRICK_SAMPLES; first += SIDE * SIDE) {
        int doubtful[SIDE * SIDE];
        int count = list_doubtful(job, first, doubtful);
        for (int i = 0; i < count; i++) {
            int at = doubtful[i];
            job->spare[at] = (faces_solvent(job, at) ? job->values : job->spare)[at];
        }
        for (int at = first; at < first + SIDE * SIDE; at += LANES) {
            put(job->values + at, load(job->spare + at) - job->probe);
        }
    }
}

/* A Gaussian is the product of one factor for each axis. Each is lowered to end at zero. */
static void add_gaussian(const gesso_brick_job *job, uint32_t index) {
    const gesso_ball ball = job->balls[index];
    float variance = gesso_gaussian_variance(ball.radius, job->blur), sigma = sqrtf(variance);
    window box;
    if (!find_window(job, ball.center, ball.center, GESSO_GAUSSIAN_REACH * sigma + 0.01F, &box)) {
        return;
    }
    float factors[3][SIDE], tail = expf(-GESSO_GAUSSIAN_REACH * GESSO_GAUSSIAN_REACH / 2);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = box.low[axis]; i < box.high[axis]; i++) {
            float offset = offset_of(job, axis, i, ball.center);
            float factor = expf(offset * offset * (-0.5F / variance)) - tail;
            factors[axis][i] = GESSO_MAX(factor, 0);
        }
    }
    /* It integrates to the ball's volume. */
    float ratio = ball.radius / sigma;
    float peak = (float)(4 * M_PI / 3 / (2 * M_PI * sqrt(2 * M_PI))) * ratio * ratio * ratio;
    float *values = job->values, *best = job->spare;
    uint32_t *nearest = job->nearest;
    for (int x = box.low[0]; x < box.high[0]; x += LANES) {
        for (int z = box.low[2]; z < box.high[2]; z++) {
            floats row = load(factors[0] + x) * factors[2][z];
            for (int y = box.low[1]; y < box.high[1]; y++) {
                int at = (z * SIDE + y) * SIDE + x;
                floats share = row * factors[1][y];
                put(values + at, load(values + at) + share * peak);
                claim(best + at, nearest + at, share, bits_as_floats(index));
            }
        }
    }
}

static void sample_gaussian(const gesso_brick_job *job) {
    fill(job->values, 0);
    fill(job->spare, 0);
    for (size_t i = 0; i < job->item_count; i++) {
        add_gaussian(job, job->items[i]);
    }
    for (int at = 0; at < GESSO_BRICK_SAMPLES; at += LANES) {
        put(job->values + at, root(root(load(job->values + at))));
    }
}

#endif
