/* The members of a bin, laid out for vector code. */
#ifndef GESSO_VOLUME_COLUMNS_H
#define GESSO_VOLUME_COLUMNS_H

#include "volume/kernels.h"

#include <stdlib.h>

/* With no `items`, takes the first `count`. The caller frees center[0], which is NULL for want of
 * memory. */
static inline gesso_columns gesso_columns_of(const gesso_ball *balls, const uint32_t *items,
                                             size_t count, gesso_ball padding) {
    size_t padded = count + GESSO_CAP_GROUP;
    float *block = gesso_allocate_aligned(4 * padded, sizeof *block, NULL);
    if (!block) {
        return (gesso_columns){0};
    }
    gesso_columns columns = {
        {block, block + padded, block + 2 * padded}, block + 3 * padded, count};
    for (size_t i = 0; i < padded; i++) {
        gesso_ball ball = i < count ? balls[items ? items[i] : i] : padding;
        for (int axis = 0; axis < 3; axis++) {
            columns.center[axis][i] = ball.center[axis];
        }
        columns.size[i] = ball.radius;
    }
    return columns;
}

#endif
