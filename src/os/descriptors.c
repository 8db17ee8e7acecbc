#include "os/descriptors.h"

#include "os/system.h"

#include <fcntl.h>
#include <gesso/system.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

bool gesso_standard_error_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

#if GESSO_ON_LINUX

enum {
    PIPE_BYTES = 1 << 20
};

bool gesso_open_pipe(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

int gesso_open_scratch_file(void) {
    return memfd_create("gesso", MFD_CLOEXEC);
}

#else

bool gesso_open_pipe(int ends[2]) {
    if (pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

int gesso_open_scratch_file(void) {
    FILE *file = tmpfile();
    if (!file) {
        return -1;
    }
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return descriptor;
}

#endif
