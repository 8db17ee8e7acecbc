/* Threads are started for each loop, at some 20 microseconds apiece. OpenMP's pool spins while it
 * waits, which takes the cores from a software driver and from whatever else the machine runs. */
#include "base/parallel.h"

#include "base/memory.h"
#include "base/thread_count.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    STACK_BYTES = 2 << 20
};

typedef struct loop {
    gesso_task *task;
    void *user;
    size_t count;
    atomic_size_t next_index, next_thread;
} loop;

static void *work(void *user) {
    loop *shared = user;
    size_t thread = shared->next_thread++;
    for (size_t index; (index = shared->next_index++) < shared->count;) {
        shared->task(shared->user, index, thread);
    }
    return NULL;
}

void gesso_parallel_for(size_t count, gesso_task *task, void *user) {
    loop shared = {task, user, .count = count};
    size_t wanted = count > 1 ? gesso_thread_count() : 1;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* If a thread cannot be started, the others do its share. */
    pthread_t threads[GESSO_MOST_THREADS];
    size_t started = 0;
    while (started + 1 < GESSO_MIN(wanted, count) &&
           pthread_create(&threads[started], &attributes, work, &shared) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    work(&shared);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}
