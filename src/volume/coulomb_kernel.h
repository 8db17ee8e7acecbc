/* 1 / r² is split into a far part, which inside a cutoff is a polynomial that joins it smoothly,
 * and a near part, which is zero beyond (as in multilevel summation; Hardy and others, 2009). */
#ifndef GESSO_VOLUME_COULOMB_KERNEL_H
#define GESSO_VOLUME_COULOMB_KERNEL_H

#include "spatial/lanes.h"
#include "volume/coulomb.h"
#include "volume/kernels.h"

static float sum_charges(const gesso_columns *charges, const float point[3], float cutoff,
                         bool is_near) {
    float scale = 1 / (cutoff * cutoff);
    floats sum = {0}, nearest = spread(GESSO_NEAREST_CHARGE * GESSO_NEAREST_CHARGE * scale);
    for (size_t first = 0; first < charges->count; first += LANES) {
        floats x = load(charges->center[0] + first) - point[0];
        floats y = load(charges->center[1] + first) - point[1];
        floats z = load(charges->center[2] + first) - point[2];
        floats s = (x * x + y * y + z * z) * scale, whole = 1 / most(s, nearest);
        floats far = choose(less(s, spread(1)), 3 + s * (s - 3), whole);
        sum += load(charges->size + first) * (is_near ? whole - far : far);
    }
    float total = 0;
    for (int lane = 0; lane < LANES; lane++) {
        total += sum[lane];
    }
    return total * scale;
}

#endif
