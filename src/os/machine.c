/* The two things that src/base asks of the system. This file uses nothing of the library. */
#include "base/thread_count.h"
#include "os/system.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void gesso_prefer_huge_pages(void *memory, size_t bytes) {
#if GESSO_ON_LINUX
    size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - into_page, bytes + into_page, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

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

#if GESSO_ON_LINUX

/* Set once: callers size their scratch memory by the count, and the files are slow to read. */
static long process_quota;

static void find_process_quota(void) {
    process_quota = gesso_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
}

static long count_granted_cpus(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_process_quota);
    cpu_set_t granted;
    long count = sched_getaffinity(0, sizeof granted, &granted) == 0 ? CPU_COUNT(&granted) : 0;
    return tighter(count, process_quota);
}

#else

static long count_granted_cpus(void) {
    return sysconf(_SC_NPROCESSORS_ONLN);
}

#endif

static long count_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

size_t gesso_thread_count(void) {
    /* Schedulers and users of scientific programs already set this. */
    long count = count_in("OMP_NUM_THREADS");
    if (count < 1) {
        count = tighter(count_granted_cpus(), count_in("SLURM_CPUS_PER_TASK"));
    }
    return (size_t)tighter(count, GESSO_MOST_THREADS);
}
