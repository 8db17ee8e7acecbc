/* A crystal's density from its map coefficients. Errors give the cause alone. */
#ifndef GESSO_VOLUME_FOURIER_H
#define GESSO_VOLUME_FOURIER_H

#include "base/array.h"
#include "volume/map.h"

typedef struct gesso_reflection {
    int indices[3];
    float amplitude, phase_degrees;
} gesso_reflection;

/* The holder frees `reflections.items`. */
typedef struct gesso_coefficients {
    gesso_cell cell;
    gesso_symmetry group;
    GESSO_ARRAY(gesso_reflection) reflections; /* the unique ones */
} gesso_coefficients;

/* `numbers` are h, k, l, the amplitude and the phase. One with a missing value is passed over. */
bool gesso_coefficients_add(gesso_coefficients *coefficients, const double numbers[5],
                            gesso_error *error);

/* Fills a started map with one whole cell, in steps of at most a third of the resolution. */
bool gesso_synthesize(const gesso_coefficients *coefficients, gesso_map_storage *map,
                      gesso_error *error);

#endif
