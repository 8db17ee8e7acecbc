/* What a stage does to each frame of a molecule: it is read, smoothed, arranged in its box, and
 * aligned. */
#ifndef GESSO_STAGE_MOTION_H
#define GESSO_STAGE_MOTION_H

#include "stage/inputs.h"

enum {
    GESSO_MOST_SMOOTHED_FRAMES = 201
};

/* motion.c */

/* For a molecule that has just been read. */
bool gesso_motion_start(gesso_subject *loaded, gesso_periodic_mode mode, gesso_error *error);
void gesso_motion_destroy(struct gesso_motion *motion);

/* Whether --align has changed since this was last done; and doing it, which may change the frame.
 */
bool gesso_subject_needs_reference(const gesso_subject *loaded, const char *select);
bool gesso_subject_take_reference(gesso_subject *loaded, const char *select, gesso_error *error);

/* The transform that lays the present frame on the first. It is left as it is with no --align. */
bool gesso_subject_align(const gesso_subject *shown, float transform[16], gesso_error *error);

/* Looks down edge 'a', 'b' or 'c' of the first cell among the inputs, with c up, or else b. */
bool gesso_look_along(const gesso_subjects *inputs, char edge, gesso_framing *framing,
                      gesso_error *error);

/* In a frame with no atoms: shows those of the last that had any, for a figure to be made from. */
void gesso_subject_show_stand_ins(gesso_subject *loaded);

/* smoother.c */

/* It takes over `scout`, on failure too: the same run, opened again to be read ahead. */
struct gesso_smoother *gesso_smoother_create(gesso_subject scout, int frames, gesso_error *error);
void gesso_smoother_destroy(struct gesso_smoother *smoother);

/* Reads the frames round this one. Do so first, since a caller's frames may share their memory. */
bool gesso_smoother_gather(struct gesso_smoother *smoother, size_t frame, gesso_error *error);
/* Returns a copy of `stored`, which is that frame, with smoothed positions; or NULL. */
const gesso_molecule *gesso_smoother_apply(struct gesso_smoother *smoother,
                                           const gesso_molecule *stored, const uint32_t *fit_atoms,
                                           size_t fit_count, gesso_error *error);

#endif
