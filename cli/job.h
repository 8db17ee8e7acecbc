/* Writing what one stage shows: a picture, numbered pictures or a video. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "earlier.h"
#include "guard.h"
#include "pattern.h"
#include "progress.h"
#include "stage.h"

typedef struct job {
    stage set;
    guard read;
    doubts kept;
    progress bar;
    stretch extent;      /* of this stage in the whole run */
    size_t frames_apart; /* in a batch, as from pattern_frames_apart() */
} job;

/* Whether the outputs hold frames, and whether those then follow a trajectory. */
bool has_frames(const options *given);
bool plays_trajectory(const options *given);
/* Whether each input has outputs of its own. */
bool is_batch(const options *given);

/* The items that --shard gives this process: from the index returned up to `*end`. */
size_t shard_start(shard part, size_t count, size_t *end);

/* Fails if an output for this input and frame would replace an input. */
bool job_check_outputs(const job *work, const options *given, const input *named, size_t frame,
                       gesso_error *error);

/* Once for each stage that is opened, before it is drawn. */
bool job_watch(job *work, gesso_error *error);
/* Writes all outputs of the inputs that the stage now shows. */
bool job_write(job *work, gesso_error *error);

#endif
