/* Least-squares fits to finite points. Nothing here allocates, fails or keeps a pointer. */
#ifndef GESSO_FIT_H
#define GESSO_FIT_H

#include <gesso/base.h>

typedef struct gesso_point_set {
    const float (*points)[3];
    const uint32_t *indices; /* `count` of them; default: the first `count` points */
    size_t count;
    const float (*transforms)[16]; /* column-major, a copy for each; default: one, in place */
    size_t transform_count;
} gesso_point_set;

typedef struct gesso_axes {
    float center[3];
    /* Unit, right-handed, longest first. The first two have their largest component positive. */
    float axes[3][3];
    float deviations[3]; /* root-mean-square extent along each */
    bool is_round;       /* the extents are so alike that the axes mean nothing */
} gesso_axes;

/* The principal axes of all copies of all sets, in time that does not multiply the two counts. */
GESSO_API gesso_axes gesso_fit_axes(const gesso_point_set *sets, size_t set_count);

/* The rotation and shift, column-major, that best lay `moving` on `fixed`, going by the `count`
 * points that `indices` name in both (NULL: the first). Returns the root-mean-square distance left.
 */
GESSO_API double gesso_fit_superpose(const float (*moving)[3], const float (*fixed)[3],
                                     const uint32_t *indices, size_t count, float transform[16]);

#endif
