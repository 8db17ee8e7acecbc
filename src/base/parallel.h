/* Running independent tasks on all cores. */
#ifndef GESSO_BASE_PARALLEL_H
#define GESSO_BASE_PARALLEL_H

#include <gesso/base.h>

/* `thread` is below gesso_thread_count(), and picks scratch memory. Results must not depend on it.
 */
typedef void gesso_task(void *user, size_t index, size_t thread);

/* Runs `task` once for each index below `count`, and returns when all have ended. */
void gesso_parallel_for(size_t count, gesso_task *task, void *user);

#endif
