/* Threads are started for each loop, at some 20 microseconds apiece. OpenMP's pool spins while it
 * waits, which takes the cores from a software driver and from whatever else the machine runs. */
#include "base/parallel.h"

#include "base/memory.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 64,
    STACK_BYTES = 2 << 20
};

typedef struct loop {
    gesso_task *task;
    void *user;
    size_t count;
    atomic_size_t next_index, next_thread;
} loop;

/* Of two limits, where one below 1 is none. */
static long tighter(long a, long b) {
    return a < 1 || (b >= 1 && b < a) ? b : a;
}

/* Leaves zeros for what is missing, and for "max". */
static void read_pair(const char *root, const char *group, const char *name, long numbers[2]) {
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s%s/%s", root, group, name);
    FILE *file = fopen(text, "re");
    char *rest = file ? fgets(text, sizeof text, file) : NULL;
    for (int i = 0; i < 2; i++) {
        numbers[i] = rest ? strtol(rest, &rest, 10) : 0;
    }
    if (file) {
        fclose(file);
    }
}

/* A group is held by the quotas of all above it too. */
static long quota_of_group(const char *root, char *group) {
    long cpus = 0;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        long times[3]; /* the quota, and the period that it is of */
        read_pair(root, group, "cpu.max", times);
        if (times[0] == 0) {
            read_pair(root, group, "cpu.cfs_quota_us", times);
            read_pair(root, group, "cpu.cfs_period_us", times + 1);
        }
        if (times[0] > 0 && times[1] > 0) {
            cpus = tighter(cpus, (times[0] - 1) / times[1] + 1);
        }
    }
    return cpus;
}

long gesso_cpu_quota(const char *membership, const char *root) {
    FILE *file = fopen(membership, "re");
    if (!file) {
        return 0;
    }
    long cpus = 0;
    /* Lines are "ID:CONTROLLERS:GROUP". Version 2 names no controller; 1 has a folder for each. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!*controllers || strstr(controllers, "cpu"))) {
            char folder[PATH_MAX / 2];
            snprintf(folder, sizeof folder, "%s/%s", root, controllers);
            cpus = tighter(cpus, quota_of_group(folder, group));
        }
    }
    fclose(file);
    return cpus;
}

/* Set once: callers size their scratch memory by the count, and the files are slow to read. */
static long process_quota;

static void find_process_quota(void) {
    process_quota = gesso_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
}

static long count_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

size_t gesso_thread_count(void) {
    /* Schedulers and users of scientific programs already set this. */
    long count = count_in("OMP_NUM_THREADS");
    if (count < 1) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, find_process_quota);
        cpu_set_t granted;
        count = sched_getaffinity(0, sizeof granted, &granted) == 0 ? CPU_COUNT(&granted) : 0;
        count = tighter(tighter(count, process_quota), count_in("SLURM_CPUS_PER_TASK"));
    }
    return (size_t)tighter(count, MOST_THREADS);
}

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
    pthread_t threads[MOST_THREADS];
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
