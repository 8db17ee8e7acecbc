/* Where a close-up needs finer maps of light. A view of a few pixels tells what is seen. */
#include "base/memory.h"
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

/* A scene that reaches no further than this, in halves of the picture's diagonal, is seen whole. */
static const double WHOLE_VIEW = 1.1;
/* A view of less than this share of that is as close as any. */
static const double CLOSEST_SHARE = 0.4;
/* Finer maps repay their time only if they are at least this much smaller. */
static const double LARGEST_DETAIL = 0.7;
/* What is seen through pinholes, or towards the horizon, is left out: the farthest share of the
 * pixels, and all that lies several times as far as the median. */
static const double NEAR_SHARE = 0.95;
static const float MOST_MEDIANS = 3;
static const double MARGIN = 1.12;
/* A ball round the target stays the same while the camera turns, so it may be this much larger. */
static const double TARGET_ALLOWANCE = 1.5;

typedef struct probe {
    gesso_view view;
    gesso_hit hits[GESSO_PROBE_PIXELS];
    double points[GESSO_PROBE_PIXELS][3];
    size_t count;
} probe;

float gesso_closeness(const gesso_view *view, const gesso_bound *ball) {
    gesso_lens lens = gesso_lens_of(view);
    double depth = gesso_dot(lens.eye, lens.axes[2]) - gesso_dot(ball->center, lens.axes[2]);
    double half_diagonal = hypot(view->width, view->height) / 2 * lens.step;
    double seen = WHOLE_VIEW * half_diagonal * (lens.perspective ? depth - ball->radius / 2 : 1);
    return (float)fmin(fmax((1 - seen / ball->radius) / (1 - CLOSEST_SHARE), 0), 1);
}

/* The depth under which lies that share of the hits, to a sixteenth of an octave: a float's
 * leading bits are nearly its logarithm, so they serve as the bins of a histogram. */
static float depth_at_share(const probe *seen, size_t pixels, double share) {
    enum {
        SHIFT = 19,
        BINS = 1 << (31 - SHIFT)
    };
    uint32_t counts[BINS] = {0};
    union {
        float depth;
        uint32_t bits;
    } key;
    size_t total = 0;
    for (size_t i = 0; i < pixels; i++) {
        key.depth = seen->hits[i].depth;
        counts[key.bits >> SHIFT] += seen->hits[i].object != NULL;
        total += seen->hits[i].object != NULL;
    }
    uint32_t bin = 0;
    for (size_t sum = 0; (double)sum < share * (double)total; bin++) {
        sum += counts[bin];
    }
    key.bits = bin << SHIFT;
    return key.depth;
}

static void list_near_points(probe *seen) {
    size_t width = (size_t)seen->view.width;
    size_t pixels = width * (size_t)seen->view.height;
    float limit = fminf(depth_at_share(seen, pixels, NEAR_SHARE),
                        MOST_MEDIANS * depth_at_share(seen, pixels, 0.5));
    gesso_lens lens = gesso_lens_of(&seen->view);
    seen->count = 0;
    for (size_t i = 0; i < pixels; i++) {
        size_t row = i / width;
        if (seen->hits[i].depth <= limit) {
            gesso_lens_point(&lens, (double)(i % width), (double)row, seen->hits[i].depth,
                             seen->points[seen->count++]);
        }
    }
}

/* Radii come in steps of half an octave, so that maps are seldom drawn anew in a movie. */
static double radius_round(const probe *seen, const double center[3]) {
    double most = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const double *point = seen->points[i];
        const double aside[3] = {point[0] - center[0], point[1] - center[1], point[2] - center[2]};
        most = fmax(most, gesso_dot(aside, aside));
    }
    return exp2(ceil(log2(MARGIN * MARGIN * most)) / 2);
}

static gesso_bound ball_round(const probe *seen) {
    gesso_bound ball = {0};
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < seen->count; i++) {
            low = fmin(low, seen->points[i][axis]);
            high = fmax(high, seen->points[i][axis]);
        }
        ball.center[axis] = (low + high) / 2;
    }
    ball.radius = radius_round(seen, ball.center);
    const double *target = seen->view.camera.target;
    double round_target = radius_round(seen, target);
    if (round_target < TARGET_ALLOWANCE * ball.radius) {
        return (gesso_bound){{target[0], target[1], target[2]}, round_target};
    }
    double step = ball.radius / 8;
    for (int axis = 0; step > 0 && axis < 3; axis++) {
        ball.center[axis] = round(ball.center[axis] / step) * step;
    }
    return ball;
}

bool gesso_find_detail(gesso_scene *scene, const gesso_view *view, const gesso_bound *whole,
                       gesso_bound *detail, gesso_error *error) {
    *detail = (gesso_bound){0};
    if (gesso_closeness(view, whole) == 0) {
        return true;
    }
    gesso_renderer *renderer = scene->renderer;
    if (!renderer->probe && !(renderer->probe = gesso_allocate(1, sizeof(probe), error))) {
        return false;
    }
    probe *seen = renderer->probe;
    double aspect = (double)view->width / view->height;
    int height = (int)fmin(fmax(sqrt(GESSO_PROBE_PIXELS / aspect), 1), GESSO_PROBE_PIXELS);
    seen->view = (gesso_view){view->camera, GESSO_PROBE_PIXELS / height, .height = height};
    if (!gesso_scene_find_hits(scene, &seen->view, seen->hits, error)) {
        return false;
    }
    list_near_points(seen);
    gesso_bound ball = seen->count > 1 ? ball_round(seen) : *detail;
    *detail = ball.radius < LARGEST_DETAIL * whole->radius ? ball : *detail;
    return true;
}
