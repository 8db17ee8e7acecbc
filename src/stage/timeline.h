/* What each frame of a movie shows: a step of the trajectory, a turn and a time. All depend on the
 * frame's number alone, so that any process can draw any frame. */
#ifndef GESSO_STAGE_TIMELINE_H
#define GESSO_STAGE_TIMELINE_H

#include "stage/stage.h"

typedef struct gesso_timeline {
    size_t frame_count;
    size_t step_count; /* of the trajectory's frames, after --first, --last and --stride */
    gesso_camera camera;
} gesso_timeline;

double gesso_frame_rate(const gesso_choices *given);

/* Counts the frames. The build must be at the first step. */
bool gesso_timeline_measure(gesso_timeline *line, gesso_build *set, gesso_error *error);
/* Takes the stage's camera, moved back as far as later frames need. */
bool gesso_timeline_aim(gesso_timeline *line, gesso_build *set, gesso_error *error);
bool gesso_timeline_show(const gesso_timeline *line, gesso_build *set, size_t frame,
                         gesso_error *error);

/* A shader that feeds back has run since time 0, so its frame follows from its time. */
void gesso_count_frames_from_zero(gesso_build *set);

#endif
