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

/* A range of the indices. */
typedef struct share {
    _Alignas(GESSO_CACHE_LINE_BYTES) atomic_size_t next;
    size_t end;
} share;

typedef struct loop {
    gesso_task *task;
    void *user;
    size_t thread_count;
    atomic_size_t next_thread;
    share shares[GESSO_MOST_THREADS];
} loop;

/* A thread does its own share before it helps with the others. In one loop after another over a
 * picture it then meets the same rows, which its cache still holds. */
static void work(loop *shared, size_t thread) {
    for (size_t i = 0; i < shared->thread_count; i++) {
        share *part = &shared->shares[(thread + i) % shared->thread_count];
        for (size_t index; (index = part->next++) < part->end;) {
            shared->task(shared->user, index, thread);
        }
    }
}

static void *help(void *user) {
    loop *shared = user;
    work(shared, ++shared->next_thread);
    return NULL;
}

void gesso_parallel_for(size_t count, gesso_task *task, void *user) {
    size_t wanted = count > 1 ? gesso_thread_count() : 1;
    loop shared = {task, user, .thread_count = GESSO_MIN(wanted, count)};
    for (size_t i = 0; i < shared.thread_count; i++) {
        atomic_init(&shared.shares[i].next, count * i / shared.thread_count);
        shared.shares[i].end = count * (i + 1) / shared.thread_count;
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* If a thread cannot be started, the others do its share. */
    pthread_t threads[GESSO_MOST_THREADS];
    size_t started = 0;
    while (started + 1 < shared.thread_count &&
           pthread_create(&threads[started], &attributes, help, &shared) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    work(&shared, 0);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}
