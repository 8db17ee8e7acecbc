/* Vectors of doubles, which cglm lacks. Products of float coordinates neither overflow nor vanish
 * in them, whatever the model's unit. */
#ifndef GESSO_GEOMETRY_VECTOR_H
#define GESSO_GEOMETRY_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef struct gesso_vector {
    double x, y, z;
} gesso_vector;

static inline gesso_vector gesso_vector_load(const float v[3]) {
    return (gesso_vector){v[0], v[1], v[2]};
}

static inline void gesso_vector_store(gesso_vector v, float stored[3]) {
    stored[0] = (float)v.x;
    stored[1] = (float)v.y;
    stored[2] = (float)v.z;
}

/* Applies a column-major affine matrix to a point, where `w` is 1, or a direction, where it is 0.
 */
static inline gesso_vector gesso_vector_transform(const double m[16], gesso_vector v, double w) {
    return (gesso_vector){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12] * w,
                          m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13] * w,
                          m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14] * w};
}

static inline gesso_vector gesso_vector_subtract(gesso_vector a, gesso_vector b) {
    return (gesso_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline gesso_vector gesso_vector_add_scaled(gesso_vector a, gesso_vector b, double scale) {
    return (gesso_vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

/* A direction, and a point, under a column-major affine matrix of floats. */
static inline gesso_vector gesso_vector_turn(const float m[16], const float v[3]) {
    return (gesso_vector){m[0] * v[0] + m[4] * v[1] + m[8] * v[2],
                          m[1] * v[0] + m[5] * v[1] + m[9] * v[2],
                          m[2] * v[0] + m[6] * v[1] + m[10] * v[2]};
}

static inline gesso_vector gesso_vector_place(const float m[16], const float point[3]) {
    return gesso_vector_add_scaled(gesso_vector_turn(m, point), gesso_vector_load(m + 12), 1);
}

static inline double gesso_vector_dot(gesso_vector a, gesso_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline gesso_vector gesso_vector_cross(gesso_vector a, gesso_vector b) {
    return (gesso_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Stores `v` at unit length. Returns false, and stores nothing, if it has no direction. */
static inline bool gesso_vector_store_unit(gesso_vector v, float unit[3]) {
    double squared = gesso_vector_dot(v, v);
    if (!(squared > 0 && isfinite(squared))) {
        return false;
    }
    double scale = 1 / sqrt(squared);
    gesso_vector_store((gesso_vector){v.x * scale, v.y * scale, v.z * scale}, unit);
    return true;
}

#endif
