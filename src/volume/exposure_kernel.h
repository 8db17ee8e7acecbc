/* What its neighbours leave uncovered of a ball. Each covers a cap. The rim of each cap is clipped
 * by all the others on its own, so that no tie or rounding error can spread. */
#ifndef GESSO_VOLUME_EXPOSURE_KERNEL_H
#define GESSO_VOLUME_EXPOSURE_KERNEL_H

#include "spatial/lanes.h"
#include "volume/kernels.h"

_Static_assert(LANES <= GESSO_CAP_GROUP, "a group of caps is whole vectors");

/* In cosines. Caps that are this nearly the same do not hide each other's rims. */
static const float CAP_TIE = 1e-5F;
static const float NO_CAP = 2, WIDE_CAP = 0.7F;

/* Places on a rim are "diamond angles": 0 to 4 for a turn, in the order of true angles. */
static const float TURN = 4;

LANES_INLINE floats diamond_angle(floats x, floats y) {
    floats share = x / (magnitude(x) + magnitude(y));
    return choose(less(y, spread(0)), 3 + share, 1 - share);
}

static void diamond_direction(float angle, float direction[2]) {
    angle -= angle >= TURN ? TURN : 0;
    float x = angle < 2 ? 1 - angle : angle - 3, y = (1 - fabsf(x)) * (angle < 2 ? 1.0F : -1.0F);
    float scale = 1 / sqrtf(x * x + y * y);
    direction[0] = x * scale;
    direction[1] = y * scale;
}

LANES_INLINE floats dot_axes(const gesso_cap_list *caps, size_t first, const float v[3]) {
    return load(caps->axis[0] + first) * v[0] + load(caps->axis[1] + first) * v[1] +
           load(caps->axis[2] + first) * v[2];
}

static void pad_caps(gesso_cap_list *caps) {
    for (size_t i = caps->count; i < caps->count + GESSO_CAP_GROUP; i++) {
        caps->axis[0][i] = caps->axis[1][i] = caps->axis[2][i] = caps->sine[i] = 0;
        caps->cosine[i] = NO_CAP;
    }
}

/* Leaves the offset of each overlapping ball in place of its cap's axis, and its radius in place of
 * the cosine. */
static bool list_overlaps(const gesso_columns *near, size_t self, gesso_ball ball,
                          gesso_cap_list *caps) {
    size_t count = 0;
    for (size_t first = 0; first < near->count && count <= GESSO_MOST_OVERLAPS; first += LANES) {
        floats x = load(near->center[0] + first) - ball.center[0];
        floats y = load(near->center[1] + first) - ball.center[1];
        floats z = load(near->center[2] + first) - ball.center[2];
        floats reach = load(near->size + first) + ball.radius;
        uint32_t bits = bits_of(less(x * x + y * y + z * z, reach * reach));
        for (; bits; bits &= bits - 1) {
            caps->neighbors[count] = (uint32_t)first + (uint32_t)__builtin_ctz(bits);
            count += caps->neighbors[count] != self;
        }
    }
    caps->count = GESSO_MIN(count, (size_t)GESSO_MOST_OVERLAPS);
    for (size_t i = 0; i < caps->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            caps->axis[axis][i] = near->center[axis][caps->neighbors[i]] - ball.center[axis];
        }
        caps->cosine[i] = near->size[caps->neighbors[i]];
    }
    return count <= GESSO_MOST_OVERLAPS;
}

/* By the law of cosines. A ball in the very same place covers all or nothing. */
static void shape_caps(gesso_cap_list *caps, float radius) {
    for (size_t first = 0; first < caps->count; first += LANES) {
        floats offset[3], squared = spread(1e-12F), other = load(caps->cosine + first);
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = load(caps->axis[axis] + first);
            squared += offset[axis] * offset[axis];
        }
        floats scale = 1 / root(squared);
        floats cosine = ((radius - other) * (radius + other) + squared) * scale / (2 * radius);
        for (int axis = 0; axis < 3; axis++) {
            put(caps->axis[axis] + first, offset[axis] * scale);
        }
        /* An equal ball in the same place is no cap at all. */
        flags is_twin = less(squared + magnitude(radius - other), spread(1e-9F));
        cosine = choose(is_twin, spread(NO_CAP), cosine);
        put(caps->cosine + first, cosine);
        put(caps->sine + first, root(most(1 - cosine * cosine, spread(0))));
    }
    pad_caps(caps);
}

/* Which of a vector of caps lie inside one of the listed ones. */
LANES_INLINE flags find_inner_caps(const gesso_cap_list *all, size_t first, const uint32_t *wide,
                                   size_t wide_count) {
    floats cosine = load(all->cosine + first), sine = load(all->sine + first);
    flags is_inside = {0};
    for (size_t i = 0; i < wide_count; i++) {
        uint32_t k = wide[i];
        const float axis[3] = {all->axis[0][k], all->axis[1][k], all->axis[2][k]};
        floats slack = cosine * all->cosine[k] + (sine * all->sine[k] + CAP_TIE);
        is_inside |= less(spread(all->cosine[k]), cosine) & less(slack, dot_axes(all, first, axis));
    }
    return is_inside;
}

/* Drops the caps that lie inside a wide one, which are most. Returns false if one covers all. */
static bool list_outer_caps(gesso_exposure_scratch *work) {
    const gesso_cap_list *all = &work->all;
    gesso_cap_list *outer = &work->outer;
    size_t wide_count = 0, count = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->cosine[i] <= -1) {
            return false;
        }
        work->picks[wide_count] = i;
        wide_count += all->cosine[i] < WIDE_CAP;
    }
    for (size_t first = 0; first < all->count; first += LANES) {
        uint32_t bits = bits_of(~find_inner_caps(all, first, work->picks, wide_count) &
                                less(load(all->cosine + first), spread(1)));
        for (; bits; bits &= bits - 1, count++) {
            size_t i = first + (size_t)__builtin_ctz(bits);
            for (int k = 0; k < 3; k++) {
                outer->axis[k][count] = all->axis[k][i];
            }
            outer->cosine[count] = all->cosine[i];
            outer->sine[count] = all->sine[i];
            outer->neighbors[count] = all->neighbors[i];
        }
    }
    outer->count = count;
    pad_caps(outer);
    return true;
}

typedef struct rim {
    float axis[3], x[3], y[3], cosine, sine;
} rim;

/* The frame is that of Duff and others, "Building an orthonormal basis, revisited", 2017. */
static rim rim_of(const gesso_cap_list *caps, size_t index) {
    float x = caps->axis[0][index], y = caps->axis[1][index], z = caps->axis[2][index];
    float sign = copysignf(1, z), a = -1 / (sign + z), b = x * y * a;
    return (rim){{x, y, z},
                 {1 + sign * x * x * a, sign * b, -sign * x},
                 {b, sign + y * y * a, -y},
                 caps->cosine[index],
                 caps->sine[index]};
}

/* Lists the stretches of the rim that other caps cover: where a cos t + b sin t > c. One that
 * passes angle 0 ends below its start. Returns false if a cap covers all. */
static bool list_stretches(const rim *circle, gesso_exposure_scratch *work, size_t *found) {
    const gesso_cap_list *caps = &work->outer;
    size_t count = 0;
    for (size_t first = 0; first < caps->count; first += LANES) {
        floats a = dot_axes(caps, first, circle->x) * circle->sine;
        floats b = dot_axes(caps, first, circle->y) * circle->sine;
        floats c = load(caps->cosine + first) + CAP_TIE -
                   dot_axes(caps, first, circle->axis) * circle->cosine;
        floats squared = a * a + b * b - c * c, half = root(most(squared, spread(0)));
        floats start = diamond_angle(a * c + b * half, b * c - a * half);
        floats end = diamond_angle(a * c - b * half, b * c + a * half);
        uint32_t crosses = bits_of(less(spread(0), squared));
        if (bits_of(less(c, spread(0))) & ~crosses) {
            return false;
        }
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            work->starts[count] = start[lane];
            work->ends[count] = end[lane];
            count += crosses >> lane & 1;
        }
    }
    *found = count;
    return true;
}

/* Which of a vector of the stretches' ends no stretch covers. Each starts an arc. */
LANES_INLINE uint32_t find_free_ends(const gesso_exposure_scratch *work, size_t count,
                                     size_t first) {
    floats ends = load(work->ends + first);
    flags is_covered = ~less_ints(lane_numbers(), (ints){0} + (int)(count - first));
    for (size_t i = 0; i < count; i++) {
        floats start = spread(work->starts[i]), end = spread(work->ends[i]);
        is_covered |= less(ends, start) ^ less(ends, end) ^ less(end, start);
    }
    return bits_of(~is_covered);
}

/* The first start of a stretch after `angle`, which may be in the next turn. */
static float next_start(const gesso_exposure_scratch *work, size_t count, float angle) {
    float found = angle + TURN;
    for (size_t i = 0; i < count; i++) {
        float start = work->starts[i] + TURN * (float)(work->starts[i] < angle);
        found = GESSO_MIN(found, start);
    }
    return found;
}

static void bound_arc(gesso_arc *arc) {
    for (int axis = 0; axis < 3; axis++) {
        float middle = arc->to_middle[axis], along = arc->along[axis];
        float whole = sqrtf(middle * middle + along * along);
        float at_ends = middle * arc->cosine, aside = fabsf(along) * arc->sine;
        float high = middle >= whole * arc->cosine ? whole : at_ends + aside;
        float low = -middle >= whole * arc->cosine ? -whole : at_ends - aside;
        arc->low[axis] = arc->circle.center[axis] + arc->circle.radius * low;
        arc->high[axis] = arc->circle.center[axis] + arc->circle.radius * high;
    }
}

static gesso_arc arc_between(gesso_ball ball, const rim *circle, float from, float to) {
    float start[2], end[2];
    diamond_direction(from, start);
    diamond_direction(to, end);
    /* The sum of the ends is twice the half angle's cosine long, and their difference its sine. */
    const float sum[2] = {start[0] + end[0], start[1] + end[1]};
    const float across[2] = {end[1] - start[1], start[0] - end[0]};
    float sign = to - from > TURN / 2 ? -1 : 1;
    gesso_arc arc = {.circle.radius = ball.radius * circle->sine,
                     .cosine = sign * sqrtf(sum[0] * sum[0] + sum[1] * sum[1]) / 2,
                     .sine = sqrtf(across[0] * across[0] + across[1] * across[1]) / 2};
    /* A whole circle keeps the tiniest gap, which tells its far side from its middle. */
    arc.sine = GESSO_MAX(arc.sine, 1e-6F);
    float x = (sum[0] * arc.cosine + across[0] * arc.sine) / 2;
    float y = (sum[1] * arc.cosine + across[1] * arc.sine) / 2;
    for (int k = 0; k < 3; k++) {
        arc.circle.center[k] = ball.center[k] + circle->axis[k] * ball.radius * circle->cosine;
        arc.axis[k] = circle->axis[k];
        arc.to_middle[k] = x * circle->x[k] + y * circle->y[k];
        arc.along[k] = x * circle->y[k] - y * circle->x[k];
    }
    bound_arc(&arc);
    return arc;
}

static bool add_arc_to(gesso_exposure_store *store, gesso_exposure *exposure, gesso_arc arc) {
    exposure->arc_count++;
    return GESSO_APPEND(store->arcs, arc, NULL);
}

/* With no `store` it only notes whether there are any. */
static bool find_arcs(gesso_ball ball, const rim *circle, gesso_exposure_scratch *work,
                      gesso_exposure_store *store, gesso_exposure *exposure) {
    size_t count;
    if (!list_stretches(circle, work, &count)) {
        return true;
    }
    exposure->is_exposed |= count == 0;
    bool ok =
        count > 0 || !store || add_arc_to(store, exposure, arc_between(ball, circle, 0, TURN));
    for (size_t first = 0; first < count; first += LANES) {
        uint32_t bits = find_free_ends(work, count, first);
        exposure->is_exposed |= bits != 0;
        for (; ok && store && bits; bits &= bits - 1) {
            float from = work->ends[first + (size_t)__builtin_ctz(bits)];
            ok = add_arc_to(store, exposure,
                            arc_between(ball, circle, from, next_start(work, count, from)));
        }
    }
    return ok;
}

static bool keep_caps(const gesso_cap_list *caps, gesso_exposure_store *store,
                      gesso_exposure *exposure) {
    exposure->group_count = (uint32_t)gesso_divide_up(caps->count, GESSO_CAP_GROUP);
    if (!GESSO_RESERVE(store->caps, store->caps.count + exposure->group_count, NULL)) {
        return false;
    }
    for (size_t first = 0; first < caps->count; first += GESSO_CAP_GROUP) {
        gesso_cap_group *group = &store->caps.items[store->caps.count++];
        for (int axis = 0; axis < 3; axis++) {
            memcpy(group->axis[axis], caps->axis[axis] + first, sizeof group->axis[axis]);
        }
        memcpy(group->cosine, caps->cosine + first, sizeof group->cosine);
    }
    return true;
}

static gesso_exposure_result expose(const gesso_columns *near, size_t self,
                                    gesso_exposure_scratch *work, gesso_exposure_store *store,
                                    gesso_exposure *exposure) {
    gesso_ball ball = {{near->center[0][self], near->center[1][self], near->center[2][self]},
                       near->size[self]};
    if (!list_overlaps(near, self, ball, &work->all)) {
        return GESSO_EXPOSURE_CROWDED;
    }
    shape_caps(&work->all, ball.radius);
    if (!list_outer_caps(work)) {
        return GESSO_EXPOSURE_FOUND;
    }
    exposure->is_exposed = work->outer.count == 0;
    for (size_t i = work->outer.count; i-- > 0;) {
        bool is_own = work->outer.neighbors[i] > self;
        if (!is_own && exposure->is_exposed) {
            break;
        }
        rim circle = rim_of(&work->outer, i);
        if (!find_arcs(ball, &circle, work, is_own ? store : NULL, exposure)) {
            return GESSO_EXPOSURE_NO_MEMORY;
        }
    }
    return !exposure->is_exposed || keep_caps(&work->outer, store, exposure)
               ? GESSO_EXPOSURE_FOUND
               : GESSO_EXPOSURE_NO_MEMORY;
}

#endif
