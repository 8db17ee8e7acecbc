#include "base/parallel.h"

#include <omp.h>

size_t gesso_thread_count(void) {
    return (size_t)omp_get_max_threads();
}

void gesso_parallel_for(size_t count, gesso_task *task, void *user) {
    size_t threads = count < gesso_thread_count() ? count : gesso_thread_count();
    if (threads == 0) {
        return;
    }
#pragma omp parallel for schedule(dynamic) num_threads((int)threads)
    for (size_t index = 0; index < count; index++) {
        task(user, index, (size_t)omp_get_thread_num());
    }
    /* Idle OpenMP threads spin for milliseconds, on the cores that a software driver needs next.
     * Ending them also keeps fork() safe. */
    if (threads > 1 && !omp_in_parallel()) {
        omp_pause_resource_all(omp_pause_soft);
    }
}
