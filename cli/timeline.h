/* What each frame of a movie shows: a step of the trajectory, a turn and a time. All depend on the
 * frame's number alone, so that any process can draw any frame. */
#ifndef CLI_TIMELINE_H
#define CLI_TIMELINE_H

#include "stage.h"

typedef struct timeline {
    size_t frame_count;
    size_t step_count; /* of the trajectory's frames, after --first, --last and --stride */
    gesso_camera camera;
} timeline;

double frame_rate(const options *given);

/* Counts the frames. The stage must be at the first step, and keep its inputs if more follow. */
bool timeline_measure(timeline *line, stage *set, gesso_error *error);
/* Takes the stage's camera, moved back as far as later frames need. */
bool timeline_aim(timeline *line, stage *set, gesso_error *error);
bool timeline_show(const timeline *line, stage *set, size_t frame, gesso_error *error);

#endif
