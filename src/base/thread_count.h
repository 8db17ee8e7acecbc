/* What this folder asks of the system, which src/os/machine.c answers. */
#ifndef GESSO_BASE_THREAD_COUNT_H
#define GESSO_BASE_THREAD_COUNT_H

#include <gesso/base.h>

enum {
    GESSO_MOST_THREADS = 64
};

/* The CPUs' worth of time, rounded up, that quotas allow; 0 for no limit. `membership` is a file
 * like /proc/self/cgroup, and `root` the folder where control groups are mounted. */
long gesso_cpu_quota(const char *membership, const char *root);

void gesso_prefer_huge_pages(void *memory, size_t bytes);

#endif
