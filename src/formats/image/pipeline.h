/* Running serial stages side by side, on successive batches of work. */
#ifndef GESSO_FORMATS_IMAGE_PIPELINE_H
#define GESSO_FORMATS_IMAGE_PIPELINE_H

#include <stddef.h>

enum {
    GESSO_PIPELINE_STAGES = 3,
    /* The most batches under way at once, so the number of buffers that they need. */
    GESSO_PIPELINE_DEPTH = 4
};

/* Returns a fault, which stops the pipeline, or NULL. */
typedef const char *gesso_pipeline_stage(void *user, size_t batch);

/* Each batch goes through the stages in order, and each stage takes the batches in order. Returns
 * the fault of the earliest batch that has one, or NULL. */
const char *gesso_pipeline_run(gesso_pipeline_stage *const stages[GESSO_PIPELINE_STAGES],
                               size_t batch_count, void *user);

#endif
