#include "render.h"

#include "batch.h"
#include "benchmark.h"

#include <stdlib.h>

static bool write_scene(job *work, const options *given, gesso_error *error) {
    /* Before the slow work, for outputs whose names do not depend on it. */
    const input any = {.name = ""};
    if (!pattern_has_number(given->output) && !pattern_has_number(given->depth)) {
        if (!job_check_outputs(work, given, &any, 0, error)) {
            return false;
        }
        if (outputs_are_finished(given, &any, 0, &work->kept)) {
            return true;
        }
    }
    bool ok = stage_open(&work->set, given, plays_trajectory(given), error) &&
              (given->benchmark_frames ? benchmark(work, error)
                                       : job_watch(work, error) && job_write(work, error));
    if (ok) {
        progress_hide(&work->bar);
        stage_print_notes(&work->set);
    }
    stage_release(&work->set);
    return ok;
}

/* Mesa's software driver heeds the affinity mask, but no quota or variable of a scheduler. With 0
 * it draws in the calling thread. */
static void limit_driver_threads(void) {
    char count[sizeof "18446744073709551615"];
    snprintf(count, sizeof count, "%zu", gesso_thread_count() > 1 ? gesso_thread_count() : 0);
    setenv("LP_NUM_THREADS", count, 0);
}

bool render(const options *given, gesso_error *error) {
    limit_driver_threads();
    /* The first frame of the whole range sets the camera and the colours, in every shard. */
    options opening = *given;
    opening.frame = given->first.is_given ? given->first.number : given->frame;
    job work = {.bar = progress_start(), .extent = {0, 1}};
    bool ok = guard_add_options(&work.read, given, error) &&
              (is_batch(given) ? batch_write : write_scene)(&work, &opening, error);
    progress_hide(&work.bar);
    warn_of_doubts(&work.kept);
    guard_release(&work.read);
    return ok;
}
