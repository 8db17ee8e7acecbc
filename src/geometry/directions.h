/* Lengths, unit vectors and frames that follow a curve. */
#ifndef GESSO_GEOMETRY_DIRECTIONS_H
#define GESSO_GEOMETRY_DIRECTIONS_H

#include "geometry/vector.h"

static inline gesso_vector gesso_vector_scale(gesso_vector v, double scale) {
    return (gesso_vector){v.x * scale, v.y * scale, v.z * scale};
}

static inline gesso_vector gesso_vector_mix(gesso_vector a, gesso_vector b, double share) {
    return gesso_vector_add_scaled(a, gesso_vector_subtract(b, a), share);
}

static inline double gesso_vector_length(gesso_vector v) {
    return sqrt(gesso_vector_dot(v, v));
}

/* The x axis for a vector with no direction. */
static inline gesso_vector gesso_vector_unit(gesso_vector v) {
    double length = gesso_vector_length(v);
    return length > 1e-12 ? gesso_vector_scale(v, 1 / length) : (gesso_vector){1, 0, 0};
}

/* `v` or its opposite, whichever is nearer to `like`. */
static inline gesso_vector gesso_vector_align(gesso_vector v, gesso_vector like) {
    return gesso_vector_scale(v, gesso_vector_dot(v, like) < 0 ? -1 : 1);
}

/* The unit vector nearest to `v` at right angles to the unit `axis`; any, if they are parallel. */
static inline gesso_vector gesso_vector_across(gesso_vector v, gesso_vector axis) {
    v = gesso_vector_add_scaled(v, axis, -gesso_vector_dot(v, axis));
    if (gesso_vector_dot(v, v) < 1e-12) {
        v = fabs(axis.x) < 0.5 ? (gesso_vector){0, axis.z, -axis.y}
                               : (gesso_vector){axis.y, -axis.x, 0};
    }
    return gesso_vector_unit(v);
}

/* Turns `v`, which is at right angles to `from`, by the least rotation of unit `from` to `to`. */
static inline gesso_vector gesso_vector_carry(gesso_vector v, gesso_vector from, gesso_vector to) {
    double nearness = 1 + gesso_vector_dot(from, to);
    double amount = nearness > 1e-9 ? gesso_vector_dot(v, to) / nearness : 0;
    return gesso_vector_add_scaled(v, gesso_vector_add_scaled(from, to, 1), -amount);
}

#endif
