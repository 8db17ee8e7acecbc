/* Spheres and sticks as plain arrays: atoms and bonds, particles, points and lines. */
#ifndef GESSO_SPHERES_H
#define GESSO_SPHERES_H

#include <gesso/base.h>

typedef struct gesso_look gesso_look;

/* Where an object stands. It is stored once, and drawn under each transform. */
typedef struct gesso_copies {
    /* Column-major matrices of 16 floats; default: one identity. A matrix scales radii by the cube
     * root of the volume that it gives a unit cube. */
    const float *transforms;
    size_t count;           /* default 1; more need `transforms` */
    const uint32_t *colors; /* 0xRRGGBB for each copy, in place of the object's own */
    double origin[3];       /* added last, for a model that lies far away */
    bool is_exact;          /* a `count` of 0 then draws nothing */
} gesso_copies;

/* The arrays are copied. Only `count` and `centers` are needed. */
typedef struct gesso_spheres_desc {
    size_t count;
    const float *centers;    /* x, y and z of each */
    const float *radii;      /* one each, or else */
    float radius;            /* one for all; default 1 */
    const uint32_t *colors;  /* 0xRRGGBB in sRGB, one each; default light grey */
    const uint8_t *groups;   /* outlines are drawn where groups meet */
    const uint32_t *indices; /* if set, `count` indices of the only spheres to draw */
    size_t center_count;     /* needed with `indices`: how many spheres the arrays hold */
    gesso_copies copies;
    gesso_look *look;     /* default: the scene's */
    const uint8_t *kinds; /* if set, one each; `radii` then has a radius for each kind */
} gesso_spheres_desc;

/* Exact cylinders with round ends, between points. Each half has the colour of its point. */
typedef struct gesso_sticks_desc {
    size_t count;
    const uint32_t *pairs; /* two indices for each stick, into the three arrays below */
    size_t point_count;
    const float *points;
    const uint32_t *colors;
    const uint8_t *groups;
    float radius; /* default 0.2 */
    gesso_copies copies;
    gesso_look *look;
    const uint32_t *hit_indices; /* for each point, what a hit reports; default: its index */
} gesso_sticks_desc;

#endif
