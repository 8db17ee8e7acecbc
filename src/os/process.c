#include "os/process.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/descriptors.h"
#include "os/write.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STANDARD_STREAMS = 3
};

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

struct gesso_process {
    pid_t id; /* 0 once it has been waited for */
    /* Descriptors, or -1. What it prints goes to files, which never make it wait. */
    int input, printed, complaints;
    bool has_refused_input;
};

/* Returns an errno. */
static int spawn(char *const *arguments, const int descriptors[STANDARD_STREAMS], pid_t *id) {
#ifdef __EMSCRIPTEN__
    (void)arguments, (void)descriptors, (void)id;
    return ENOSYS;
#else
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    for (int i = 0; !failure && i < STANDARD_STREAMS; i++) {
        failure = posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    }
    if (!failure) {
        failure = posix_spawnp(id, arguments[0], &actions, NULL, arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return failure;
#endif
}

/* Returns an errno. */
static int connect_and_spawn(gesso_process *process, char *const *arguments,
                             const gesso_output *output) {
    int ends[2];
    if ((!output && (process->printed = gesso_open_scratch_file()) < 0) ||
        (process->complaints = gesso_open_scratch_file()) < 0 || !gesso_open_pipe(ends)) {
        return errno;
    }
    process->input = ends[1];
    int descriptors[] = {ends[0], output ? gesso_output_descriptor(output) : process->printed,
                         process->complaints};
    pid_t id = 0;
    int failure = spawn(arguments, descriptors, &id);
    process->id = failure ? 0 : id;
    close(ends[0]);
    return failure;
}

gesso_process *gesso_process_start(char *const *arguments, const gesso_output *output,
                                   gesso_error *error) {
    gesso_process *process = gesso_allocate(1, sizeof *process, error);
    if (!process) {
        return NULL;
    }
    *process = (gesso_process){.input = -1, .printed = -1, .complaints = -1};
    int failure = connect_and_spawn(process, arguments, output);
    if (failure) {
        gesso_fail(error, "%s", strerror(failure));
        gesso_set_system_code(error, failure);
        gesso_process_destroy(process);
        return NULL;
    }
    return process;
}

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

void gesso_process_kill(gesso_process *process) {
    if (process && process->id) {
        kill(process->id, SIGKILL);
    }
}

void gesso_process_destroy(gesso_process *process) {
    if (process) {
        gesso_process_kill(process);
        gesso_process_wait(process, NULL);
        close_descriptor(&process->printed);
        close_descriptor(&process->complaints);
    }
    free(process);
}

bool gesso_process_feed(gesso_process *process, const void *data, size_t size) {
    process->has_refused_input |= !gesso_write_all(process->input, data, size);
    return !process->has_refused_input;
}

static void read_text(int descriptor, char *text, size_t capacity) {
    ssize_t size = pread(descriptor, text, capacity - 1, 0);
    text[GESSO_MAX(size, 0)] = '\0';
}

bool gesso_process_wait(gesso_process *process, gesso_error *error) {
    close_descriptor(&process->input);
    if (!process->id) {
        return gesso_fail(error, "it has already ended");
    }
    /* A host that ignores SIGCHLD gets no status, and then only complaints tell of a failure. */
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
    }
    process->id = 0;
    char complaint[sizeof error->message / 2];
    read_text(process->complaints, complaint, sizeof complaint);
    if (*complaint) {
        return gesso_fail(error, "%.*s", (int)strcspn(complaint, "\r\n"), complaint);
    }
    if (WIFSIGNALED(status)) {
        return gesso_fail(error, "%s", strsignal(WTERMSIG(status)));
    }
    return (status == 0 && !process->has_refused_input) ||
           gesso_fail(error, "it stopped early, with status %d", WEXITSTATUS(status));
}

void gesso_process_read_output(const gesso_process *process, char *text, size_t capacity) {
    read_text(process->printed, text, capacity);
}
