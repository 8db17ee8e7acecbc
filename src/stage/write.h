/* Writing what a stage shows: a picture, numbered pictures or a video, for all inputs or for each.
 */
#ifndef GESSO_STAGE_WRITE_H
#define GESSO_STAGE_WRITE_H

#include "stage/flight.h"
#include "stage/pattern.h"

/* Outputs that were kept, though this run might have drawn them otherwise. */
typedef struct gesso_doubts {
    size_t count;
    char first[PATH_MAX];
} gesso_doubts;

typedef struct gesso_job {
    gesso_stage *stage;
    const gesso_choices *given;
    gesso_stretch extent; /* of the present inputs in the whole run */
    gesso_shard shard;    /* of the frames; a batch shares out its inputs instead */
    size_t frames_apart;  /* in a batch, as from gesso_pattern_frames_apart() */
    gesso_doubts foreign; /* other options or inputs made them */
    gesso_doubts unknown; /* they have no fingerprint */
    gesso_flight *flight; /* while --fly-to is drawn */
} gesso_job;

/* write.c */
/* The items that a shard has: from the index returned up to `*end`. */
size_t gesso_shard_start(gesso_shard part, size_t count, size_t *end);
/* Fails if an output for this input and frame would replace an input. */
bool gesso_job_check_outputs(const gesso_job *work, const gesso_subject *named, size_t frame,
                             gesso_error *error);
/* Writes all outputs of the stage's present inputs. */
bool gesso_job_write(gesso_job *work, gesso_error *error);

/* page.c: the stage's present inputs, with the viewer. */
bool gesso_stage_write_page(gesso_stage *stage, const char *path, gesso_error *error);

/* batch.c: an input that fails is told of, and the others go on. */
bool gesso_job_write_each(gesso_job *work, gesso_error *error);

/* earlier.c: outputs that earlier runs have left. */
/* Whether --skip-existing or --resume lets this input's files of this frame be. */
bool gesso_job_is_finished(gesso_job *work, const gesso_subject *named, size_t frame,
                           bool counts_doubts);
/* Gives a file that has just been written the run's fingerprint. The path may be empty. */
void gesso_job_mark_output(const gesso_job *work, const gesso_subject *named, const char *path);
void gesso_job_warn_of_doubts(const gesso_job *work);
/* Warns of files that carry on a run's numbers past its last frame. They are never removed, since
 * the run was not asked to write them. */
void gesso_job_warn_of_stale_frames(const gesso_job *work, const gesso_subject *named,
                                    size_t frame_count);

#endif
