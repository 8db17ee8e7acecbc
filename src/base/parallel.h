/* Running independent tasks on all cores. */
#ifndef GESSO_BASE_PARALLEL_H
#define GESSO_BASE_PARALLEL_H

#include <gesso/base.h>

/* `thread` is below gesso_thread_count(), and picks scratch memory. Results must not depend on it.
 */
typedef void gesso_task(void *user, size_t index, size_t thread);

/* Runs `task` once for each index below `count`, and returns when all have ended. */
void gesso_parallel_for(size_t count, gesso_task *task, void *user);

typedef struct gesso_range {
    size_t first, count;
} gesso_range;

enum {
    GESSO_MOST_SHARES = 32,
    GESSO_LEAST_SHARE = 1 << 15 /* items, of some nanoseconds each, that repay a thread */
};

/* Into how many tasks to cut a loop over small items. It is the same for any number of threads. */
static inline size_t gesso_share_count(size_t items) {
    size_t count = 1 + items / GESSO_LEAST_SHARE;
    return count < GESSO_MOST_SHARES ? count : GESSO_MOST_SHARES;
}

static inline gesso_range gesso_share_of(size_t items, size_t share) {
    size_t first = items * share / gesso_share_count(items);
    return (gesso_range){first, items * (share + 1) / gesso_share_count(items) - first};
}

#endif
