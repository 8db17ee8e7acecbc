/* Spheres as plain arrays: atoms, particles, points. */
#ifndef GESSO_SPHERES_H
#define GESSO_SPHERES_H

#include <gesso/base.h>

/* The arrays are copied. Only `count` and `centers` are needed. */
typedef struct gesso_spheres_desc {
    size_t count;
    const float *centers;    /* x, y and z of each */
    const float *radii;      /* one each, or else */
    float radius;            /* one for all; default 1 */
    const uint32_t *colors;  /* 0xRRGGBB in sRGB, one each; default light grey */
    const uint8_t *groups;   /* outlines are drawn where groups meet */
    const uint32_t *indices; /* if set, `count` indices of the only spheres to draw */
    double origin[3];        /* added last, for a model that lies far away */

    /* The spheres are stored once and drawn under each of these column-major matrices of 16
     * floats. A matrix scales radii by the cube root of the volume that it gives a unit cube. */
    const float *transforms;
    size_t transform_count;
    const uint32_t *copy_colors; /* one for each transform, in place of `colors` */
} gesso_spheres_desc;

#endif
