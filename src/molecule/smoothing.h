/* The mean of a run's frames, in which no atom is taken to have jumped across its box. */
#ifndef GESSO_MOLECULE_SMOOTHING_H
#define GESSO_MOLECULE_SMOOTHING_H

#include <gesso/molecule.h>

/* A frame as gesso_periodic_apply makes it whole. */
typedef struct gesso_snapshot {
    float (*positions)[3];
    bool has_cell;
    gesso_cell cell;
} gesso_snapshot;

typedef struct gesso_smoothing {
    const gesso_molecule *stored; /* the frame in the middle, as it was read */
    const gesso_snapshot *middle;
    const gesso_snapshot *const *frames; /* that one among them */
    size_t frame_count;
    const uint32_t *fit_atoms; /* by which each frame is first laid on the middle one */
    size_t fit_count;          /* 0 for no fit */
} gesso_smoothing;

/* Writes the stored positions, each moved as far as the mean lies from the middle frame. */
bool gesso_smooth(const gesso_smoothing *desc, float (*smoothed)[3], gesso_error *error);

#endif
