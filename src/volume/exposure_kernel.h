/* What its neighbours leave uncovered of a ball. Each covers a cap. The rim of each cap is clipped
 * by all the others on its own, so that no tie or rounding error can spread. */
#ifndef GESSO_VOLUME_EXPOSURE_KERNEL_H
#define GESSO_VOLUME_EXPOSURE_KERNEL_H

#include "spatial/lanes.h"
#include "volume/kernels.h"

_Static_assert(LANES <= GESSO_CAP_GROUP, "a group of caps is whole vectors");

/* In cosines. Caps that are this nearly the same do not hide each other's rims. */
static const float CAP_TIE = 1e-5F;
static const float NO_CAP = 2;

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

/* Keeps the caps that lie inside no other, which are about a third. False if one covers all. */
static bool list_outer_caps(const gesso_cap_list *all, gesso_cap_list *outer) {
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const float axis[3] = {all->axis[0][i], all->axis[1][i], all->axis[2][i]};
        float cosine = all->cosine[i], sine = all->sine[i];
        if (cosine <= -1) {
            return false;
        }
        flags is_inside = {0};
        for (size_t first = 0; first < all->count; first += LANES) {
            floats other = load(all->cosine + first);
            floats slack = other * cosine + load(all->sine + first) * sine;
            is_inside |=
                less(other, spread(cosine)) & less(slack + CAP_TIE, dot_axes(all, first, axis));
        }
        for (int k = 0; k < 3; k++) {
            outer->axis[k][count] = axis[k];
        }
        outer->cosine[count] = cosine;
        outer->sine[count] = sine;
        outer->neighbors[count] = all->neighbors[i];
        count += (size_t)((bits_of(is_inside) == 0) & (cosine < 1));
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

/* Finds the stretch of the rim that each cap covers: where a cos t + b sin t > c. One that passes
 * angle 0 ends above a turn. Returns false if a cap covers all. */
static bool list_stretches(const rim *circle, gesso_exposure_scratch *work) {
    const gesso_cap_list *caps = &work->outer;
    flags covers_all = {0};
    for (size_t first = 0; first < caps->count; first += LANES) {
        floats a = dot_axes(caps, first, circle->x) * circle->sine;
        floats b = dot_axes(caps, first, circle->y) * circle->sine;
        floats c = load(caps->cosine + first) + CAP_TIE -
                   dot_axes(caps, first, circle->axis) * circle->cosine;
        floats squared = a * a + b * b - c * c, half = root(most(squared, spread(0)));
        flags crosses = less(spread(0), squared);
        covers_all |= ~crosses & less(c, spread(0));
        floats start = diamond_angle(a * c + b * half, b * c - a * half);
        floats end = diamond_angle(a * c - b * half, b * c + a * half);
        end = choose(less(end, start), end + TURN, end);
        put(work->starts + first, choose(crosses, start, spread(2 * TURN)));
        put(work->ends + first, choose(crosses, end, spread(0)));
    }
    return bits_of(covers_all) == 0;
}

LANES_INLINE float highest(floats values) {
    float found = values[0];
    for (int lane = 1; lane < LANES; lane++) {
        found = GESSO_MAX(found, values[lane]);
    }
    return found;
}

/* The farthest end of the stretches that start by `angle`. */
static float covered_until(const gesso_exposure_scratch *work, float angle) {
    floats found = spread(angle);
    for (size_t first = 0; first < work->outer.count; first += LANES) {
        found = most(found, choose(less(spread(angle), load(work->starts + first)), spread(0),
                                   load(work->ends + first)));
    }
    return highest(found);
}

/* The first start of a stretch after `angle`, which may be in the next turn. */
static float next_start(const gesso_exposure_scratch *work, float angle) {
    floats found = spread(2 * TURN);
    for (size_t first = 0; first < work->outer.count; first += LANES) {
        floats start = load(work->starts + first);
        found = least(found, choose(less(spread(angle), start), start, start + TURN));
    }
    return -highest(-found);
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
    diamond_direction(GESSO_MIN(to, from + TURN), end);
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

/* Walks once round a rim. With no `store` it stops at the first gap. */
static bool find_arcs(gesso_ball ball, const rim *circle, const gesso_exposure_scratch *work,
                      gesso_exposure_store *store, gesso_exposure *exposure) {
    float wrapped = covered_until(work, TURN) - TURN;
    for (float angle = wrapped; angle < TURN;) {
        float covered = covered_until(work, angle);
        if (covered > angle) {
            angle = covered;
            continue;
        }
        exposure->is_exposed = true;
        if (!store) {
            return true;
        }
        /* A gap that holds angle 0 is found from both sides, and each gives its own part. */
        float end = GESSO_MIN(next_start(work, angle), TURN);
        if (!GESSO_APPEND(store->arcs, arc_between(ball, circle, angle, end), NULL)) {
            return false;
        }
        exposure->arc_count++;
        angle = end;
    }
    return true;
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
    if (!list_outer_caps(&work->all, &work->outer)) {
        return GESSO_EXPOSURE_FOUND;
    }
    exposure->is_exposed = work->outer.count == 0;
    for (size_t i = work->outer.count; i-- > 0;) {
        bool is_own = work->outer.neighbors[i] > self;
        if (!is_own && exposure->is_exposed) {
            break;
        }
        rim circle = rim_of(&work->outer, i);
        if (list_stretches(&circle, work) &&
            !find_arcs(ball, &circle, work, is_own ? store : NULL, exposure)) {
            return GESSO_EXPOSURE_NO_MEMORY;
        }
    }
    return !exposure->is_exposed || keep_caps(&work->outer, store, exposure)
               ? GESSO_EXPOSURE_FOUND
               : GESSO_EXPOSURE_NO_MEMORY;
}

#endif
