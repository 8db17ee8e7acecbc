/* Outputs that earlier runs have left. */
#ifndef CLI_EARLIER_H
#define CLI_EARLIER_H

#include "pattern.h"

/* The outputs that were kept, though this run might have drawn them otherwise. Start from zeros. */
typedef struct doubts {
    size_t foreign_count;                      /* other options or inputs made them */
    size_t unknown_count;                      /* they have no fingerprint */
    char foreign[PATH_MAX], unknown[PATH_MAX]; /* the first of each */
} doubts;

/* Whether --skip-existing or --resume lets this input's files of this frame be. `kept` may be NULL.
 */
bool outputs_are_finished(const options *given, const input *named, size_t frame, doubts *kept);

/* Gives a file that has just been written the run's fingerprint. The path may be empty. */
void mark_output(const options *given, const input *named, const char *path);

void warn_of_doubts(const doubts *kept);

/* Warns of files that carry on a run's numbers past its last frame. They are never removed, since
 * the run was not asked to write them. */
void warn_of_stale_frames(const options *given, const input *named, size_t frame_count);

#endif
