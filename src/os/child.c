#include "os/child.h"

#include "base/memory.h"
#include "os/clock.h"
#include "os/descriptors.h"
#include "os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PIPE_IN_CHILD = STDERR_FILENO + 1,
    /* A slow disk also leaves a child idle, so the last is waited for. */
    MOST_CHILDREN = 4
};

static bool wait_for_bytes(gesso_child *child) {
    struct pollfd waited = {.fd = child->descriptor, .events = POLLIN};
    int ready;
    do {
        double seconds = child->deadline_seconds - gesso_clock_seconds();
        ready = seconds > 0 ? poll(&waited, 1, (int)ceil(seconds * 1000)) : 0;
    } while (ready < 0 && errno == EINTR);
    child->has_timed_out = ready == 0;
    return ready > 0;
}

bool gesso_child_transfer(gesso_child *child, void *data, size_t size) {
    bool is_sending = child->process == 0;
    for (size_t done = 0; done < size;) {
        if (!is_sending && !wait_for_bytes(child)) {
            return false;
        }
        char *at = (char *)data + done;
        ssize_t moved = is_sending ? write(child->descriptor, at, size - done)
                                   : read(child->descriptor, at, size - done);
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            return false;
        }
        done += (size_t)GESSO_MAX(moved, 0);
    }
    return true;
}

/* The limit comes on top of the host's own address space, which only Linux tells. */
static void limit_memory(size_t bytes) {
    char pages[32] = {0};
    int status = GESSO_ON_LINUX ? open("/proc/self/statm", O_RDONLY) : -1;
    if (status < 0 || read(status, pages, sizeof pages - 1) < 0) {
        return;
    }
    rlim_t mapped = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    space.rlim_cur = GESSO_MIN(space.rlim_cur, mapped + GESSO_MIN(bytes, SIZE_MAX / 2));
    setrlimit(RLIMIT_AS, &space);
}

/* As closefrom(), which glibc has only since 2.34. */
static void close_descriptors_above(int highest_kept) {
    DIR *folder = opendir(GESSO_ON_LINUX ? "/proc/self/fd" : "/dev/fd");
    if (!folder) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > highest_kept && descriptor != dirfd(folder)) {
            close(descriptor);
        }
    }
    closedir(folder);
}

/* A crash must not run the host's handlers, print, or leave a core file. The alarm ends a child
 * whose parent has been killed. */
static void confine(double seconds, size_t memory_bytes) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm((unsigned)seconds + 2);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    limit_memory(memory_bytes);
}

static _Noreturn void run(const gesso_child_desc *desc, gesso_child *self) {
    /* In a host that has closed its standard streams, the pipe may have taken their numbers. The
     * host's other pipes must not be kept open, or their readers would wait for this child. */
    self->descriptor = dup2(self->descriptor, PIPE_IN_CHILD);
    close_descriptors_above(PIPE_IN_CHILD);
    confine(desc->seconds, desc->memory_bytes);
    desc->work(desc->user, self);
    _exit(0);
}

static bool fork_child(const gesso_child_desc *desc, gesso_child *child, gesso_error *error) {
    int ends[2];
    if (!gesso_open_pipe(ends)) {
        return gesso_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    child->process = fork();
    int cause = errno;
    child->descriptor = ends[child->process == 0];
    close(ends[child->process != 0]);
    if (child->process == 0) {
        run(desc, child);
    }
    if (child->process < 0) {
        close(child->descriptor);
        return gesso_fail(error, "cannot start a process: %s", strerror(cause));
    }
    return true;
}

/* Closing the pipe ends a child that is still writing. */
static const char *reap(const gesso_child *child, bool kills) {
    close(child->descriptor);
    if (kills) {
        kill(child->process, SIGKILL);
    }
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL;
}

const char *gesso_child_end(gesso_child *child) {
    return reap(child, child->has_timed_out);
}

#if GESSO_ON_LINUX

static const double STALL_SECONDS = 0.5;

/* A lock that another thread held at the fork is never released in the child. Waits for the child's
 * first bytes, and returns true if it stops using the processor before them. */
static bool stalls(const gesso_child *child) {
    clockid_t clock;
    if (clock_getcpuclockid(child->process, &clock) != 0) {
        return false;
    }
    gesso_child watched = *child;
    struct timespec before;
    struct timespec after = {0};
    clock_gettime(clock, &after);
    do {
        before = after;
        watched.deadline_seconds = gesso_clock_seconds() + STALL_SECONDS;
        if (watched.deadline_seconds > child->deadline_seconds || wait_for_bytes(&watched)) {
            return false;
        }
        clock_gettime(clock, &after);
    } while (after.tv_sec != before.tv_sec || after.tv_nsec != before.tv_nsec);
    return true;
}

#else

/* With no clock of the child's to read, only the limit on time ends such a wait. */
static bool stalls(const gesso_child *child) {
    (void)child;
    return false;
}

#endif

bool gesso_child_start(const gesso_child_desc *desc, gesso_child *child, gesso_error *error) {
    *child = (gesso_child){.deadline_seconds = gesso_clock_seconds() + desc->seconds};
    bool ok = fork_child(desc, child, error);
    for (int count = 1; ok && count < MOST_CHILDREN && stalls(child); count++) {
        reap(child, true);
        ok = fork_child(desc, child, error);
    }
    return ok;
}
