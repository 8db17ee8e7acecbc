/* Points are taken a bin at a time. Near charges are summed for each point; the far part of all
 * charges is found at 27 places in the bin, and interpolated. */
#include "volume/coulomb.h"

#include "base/error.h"
#include "base/parallel.h"
#include "volume/bins.h"
#include "volume/columns.h"

#include <math.h>
#include <stdatomic.h>

/* Coulomb's constant, in kcal Å / (mol e²), over the 4 of a dielectric constant of 4r. */
static const float STRENGTH = 332.0637F / 4;
static const float LEAST_CUTOFF = 12;
/* With more charges the cutoff grows as their sixth root, which balances near and far work. */
static const double FEW_CHARGES = 10000;

typedef struct summation {
    const gesso_ball *charges;
    const float (*points)[3];
    float *values;
    float cutoff; /* and the width of a bin */
    gesso_bins point_bins, charge_bins;
    gesso_columns all;
    const gesso_volume_kernels *kernels;
    atomic_bool lacks_memory;
} summation;

static gesso_columns near_charges(const summation *work, const gesso_brick *place) {
    const gesso_bins *bins = &work->charge_bins;
    const gesso_brick *found =
        bsearch(place, bins->places, bins->count, sizeof *place, gesso_brick_compare);
    const size_t *starts = found ? bins->starts + (found - bins->places) : (const size_t[2]){0};
    return gesso_columns_of(work->charges, bins->items + starts[0], starts[1] - starts[0],
                            (gesso_ball){0});
}

/* With Lagrange's quadratics through 0, 1/2 and 1 on each axis. */
static float interpolate(const float nodes[27], const float place[3]) {
    float weights[3][3], sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        float t = place[axis];
        weights[axis][0] = (1 - t) * (1 - 2 * t);
        weights[axis][1] = 4 * t * (1 - t);
        weights[axis][2] = t * (2 * t - 1);
    }
#pragma GCC unroll 9
    for (size_t row = 0; row < 9; row++) {
        const float *along = nodes + 3 * row;
        sum += (along[0] * weights[0][0] + along[1] * weights[0][1] + along[2] * weights[0][2]) *
               weights[1][row % 3] * weights[2][row / 3];
    }
    return sum;
}

static void sum_bin(void *user, size_t bin, size_t thread) {
    (void)thread;
    summation *work = user;
    const gesso_brick *place = &work->point_bins.places[bin];
    gesso_columns near = near_charges(work, place);
    if (!near.center[0]) {
        work->lacks_memory = true;
        return;
    }
    float nodes[27], at[3];
    for (int i = 0; i < 27; i++) {
        const int halves[3] = {i % 3, i / 3 % 3, i / 9};
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = ((float)place->at[axis] + (float)halves[axis] / 2) * work->cutoff;
        }
        nodes[i] = work->kernels->sum_charges(&work->all, at, work->cutoff, false);
    }
    for (size_t i = work->point_bins.starts[bin]; i < work->point_bins.starts[bin + 1]; i++) {
        uint32_t index = work->point_bins.items[i];
        const float *point = work->points[index];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = point[axis] / work->cutoff - (float)place->at[axis];
        }
        work->values[index] =
            STRENGTH *
            (work->kernels->sum_charges(&near, point, work->cutoff, true) + interpolate(nodes, at));
    }
    free(near.center[0]);
}

bool gesso_coulomb_potential(const gesso_ball *charges, size_t charge_count,
                             const float (*points)[3], size_t point_count, float *values,
                             gesso_error *error) {
    float cutoff = LEAST_CUTOFF * (float)pow(fmax((double)charge_count / FEW_CHARGES, 1), 1.0 / 6);
    summation work = {charges, points, values, cutoff, .kernels = gesso_best_volume_kernels()};
    gesso_bin_range *ranges =
        gesso_allocate(GESSO_MAX(charge_count, point_count), sizeof *ranges, error);
    for (size_t i = 0; ranges && i < charge_count; i++) {
        ranges[i] = gesso_bins_near(charges[i].center, cutoff, 1 / cutoff);
    }
    bool ok = ranges && gesso_bins_fill(&work.charge_bins, ranges, charge_count, error);
    for (size_t i = 0; ok && i < point_count; i++) {
        ranges[i] = gesso_bins_near(points[i], 0, 1 / cutoff);
    }
    ok = ok && gesso_bins_fill(&work.point_bins, ranges, point_count, error);
    free(ranges);
    work.all = gesso_columns_of(charges, NULL, charge_count, (gesso_ball){0});
    if (ok && work.all.center[0]) {
        gesso_parallel_for(work.point_bins.count, sum_bin, &work);
    }
    ok = ok && ((work.all.center[0] && !work.lacks_memory) || gesso_fail_memory(error));
    free(work.all.center[0]);
    gesso_bins_release(&work.charge_bins);
    gesso_bins_release(&work.point_bins);
    return ok;
}
