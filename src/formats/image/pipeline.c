/* Workers sleep when no stage is ready. Waiting for all of them after each batch would, on a busy
 * machine, lose a time slice every time. */
#include "formats/image/pipeline.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <pthread.h>

enum {
    LAST_STAGE = GESSO_PIPELINE_STAGES - 1
};

typedef struct pipeline {
    gesso_pipeline_stage *const *stages;
    void *user;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    /* A fault lowers this to its own batch. */
    size_t batch_count;
    const char *fault;
    size_t done[GESSO_PIPELINE_STAGES];
    bool is_running[GESSO_PIPELINE_STAGES];
} pipeline;

static bool is_ready(const pipeline *line, size_t stage) {
    size_t end = stage > 0 ? line->done[stage - 1] : line->done[LAST_STAGE] + GESSO_PIPELINE_DEPTH;
    return !line->is_running[stage] && line->done[stage] < GESSO_MIN(end, line->batch_count);
}

/* Called with the lock held. */
static void run_stage(pipeline *line, size_t stage) {
    size_t batch = line->done[stage];
    line->is_running[stage] = true;
    pthread_mutex_unlock(&line->lock);
    const char *fault = line->stages[stage](line->user, batch);
    pthread_mutex_lock(&line->lock);
    line->is_running[stage] = false;
    line->done[stage]++;
    if (fault && batch < line->batch_count) {
        line->batch_count = batch;
        line->fault = fault;
    }
    pthread_cond_broadcast(&line->changed);
}

/* Any worker takes any stage, so one alone can finish the work. */
static void run_worker(void *user, size_t worker, size_t thread) {
    (void)worker, (void)thread;
    pipeline *line = user;
    pthread_mutex_lock(&line->lock);
    while (line->done[LAST_STAGE] < line->batch_count) {
        size_t stage = 0;
        while (stage <= LAST_STAGE && !is_ready(line, stage)) {
            stage++;
        }
        if (stage <= LAST_STAGE) {
            run_stage(line, stage);
        } else {
            pthread_cond_wait(&line->changed, &line->lock);
        }
    }
    pthread_mutex_unlock(&line->lock);
}

const char *gesso_pipeline_run(gesso_pipeline_stage *const stages[GESSO_PIPELINE_STAGES],
                               size_t batch_count, void *user) {
    pipeline line = {.stages = stages,
                     .user = user,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .batch_count = batch_count};
    gesso_parallel_for(GESSO_MIN(batch_count, GESSO_PIPELINE_STAGES), run_worker, &line);
    pthread_cond_destroy(&line.changed);
    pthread_mutex_destroy(&line.lock);
    return line.fault;
}
