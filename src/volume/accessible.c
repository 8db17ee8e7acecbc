#include "volume/accessible.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/thread_count.h"
#include "volume/bins.h"
#include "volume/columns.h"

#include <math.h>
#include <stdatomic.h>

/* In diameters of the largest ball. Smaller bins have shorter lists, but a ball is in more. */
static const float BIN_WIDTH = 2;

typedef struct search {
    gesso_accessible *found;
    const gesso_ball *balls;
    gesso_bins bins; /* each lists all that can overlap a ball whose centre is in it */
    float scale;
    const gesso_volume_kernels *kernels;
    gesso_exposure_scratch *scratches[GESSO_MOST_THREADS];
    atomic_int result;
} search;

static bool is_at_home(const search *job, size_t bin, uint32_t ball) {
    bool is_home = true;
    for (int axis = 0; axis < 3; axis++) {
        is_home &= gesso_bin_of(job->balls[ball].center[axis] * job->scale) ==
                   job->bins.places[bin].at[axis];
    }
    return is_home;
}

/* The store's arrays have stopped moving. */
static void point_into_store(const search *job, size_t bin, const uint32_t *items,
                             const uint32_t *at_home, size_t count) {
    const gesso_exposure_store *store = &job->found->stores[bin];
    size_t groups = 0, arcs = 0;
    for (size_t i = 0; i < count; i++) {
        gesso_exposure *exposure = &job->found->exposures[items[at_home[i]]];
        exposure->caps = exposure->group_count ? store->caps.items + groups : NULL;
        exposure->arcs = exposure->arc_count ? store->arcs.items + arcs : NULL;
        groups += exposure->group_count;
        arcs += exposure->arc_count;
    }
}

static void search_bin(void *user, size_t bin, size_t thread) {
    search *job = user;
    const uint32_t *items = job->bins.items + job->bins.starts[bin];
    size_t count = job->bins.starts[bin + 1] - job->bins.starts[bin], home_count = 0;
    if (!job->scratches[thread]) {
        job->scratches[thread] = gesso_allocate(1, sizeof(gesso_exposure_scratch), NULL);
    }
    gesso_columns near = gesso_columns_of(job->balls, items, count, (gesso_ball){.radius = NAN});
    uint32_t *at_home = gesso_allocate(count, sizeof *at_home, NULL);
    gesso_exposure_result result = near.center[0] && at_home && job->scratches[thread]
                                       ? GESSO_EXPOSURE_FOUND
                                       : GESSO_EXPOSURE_NO_MEMORY;
    for (uint32_t i = 0; i < count && !result && !job->result; i++) {
        if (is_at_home(job, bin, items[i])) {
            at_home[home_count++] = i;
            result =
                job->kernels->expose(&near, i, job->scratches[thread], &job->found->stores[bin],
                                     &job->found->exposures[items[i]]);
        }
    }
    if (result) {
        job->result = (int)result;
    } else {
        point_into_store(job, bin, items, at_home, home_count);
    }
    free(at_home);
    free(near.center[0]);
}

static bool fill_bins(search *job, size_t count, gesso_error *error) {
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = GESSO_MAX(largest, job->balls[i].radius);
    }
    job->scale = 1 / (BIN_WIDTH * 2 * largest);
    gesso_bin_range *ranges = gesso_allocate(count, sizeof *ranges, error);
    for (size_t i = 0; ranges && i < count; i++) {
        const gesso_ball *ball = &job->balls[i];
        ranges[i] = ball->radius > 0
                        ? gesso_bins_near(ball->center, ball->radius + largest, job->scale)
                        : (gesso_bin_range){.low = {1}};
    }
    bool ok = ranges && gesso_bins_fill(&job->bins, ranges, count, error);
    free(ranges);
    return ok;
}

bool gesso_accessible_find(gesso_accessible *found, const gesso_ball *balls, size_t count,
                           gesso_error *error) {
    *found = (gesso_accessible){0};
    search job = {found, balls, .kernels = gesso_best_volume_kernels()};
    bool ok = fill_bins(&job, count, error) &&
              (found->exposures = gesso_allocate(count, sizeof *found->exposures, error)) &&
              (found->stores = gesso_allocate(job.bins.count, sizeof *found->stores, error));
    if (ok) {
        found->store_count = job.bins.count;
        gesso_parallel_for(job.bins.count, search_bin, &job);
    }
    for (size_t i = 0; i < GESSO_MOST_THREADS; i++) {
        free(job.scratches[i]);
    }
    gesso_bins_release(&job.bins);
    if (job.result == GESSO_EXPOSURE_CROWDED) {
        return gesso_fail(error,
                          "an atom has more than the limit of %d others within the probe's reach",
                          GESSO_MOST_OVERLAPS);
    }
    return ok && (!job.result || gesso_fail_memory(error));
}

void gesso_accessible_release(gesso_accessible *found) {
    for (size_t i = 0; i < found->store_count; i++) {
        free(found->stores[i].caps.items);
        free(found->stores[i].arcs.items);
    }
    free(found->stores);
    free(found->exposures);
    *found = (gesso_accessible){0};
}
