#include "os/write.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static bool write_all(int descriptor, const uint8_t *data, size_t size) {
    while (size > 0) {
        ssize_t written = write(descriptor, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            /* Standard output may have been inherited as non-blocking. */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

#ifdef __EMSCRIPTEN__

bool gesso_write_all(int descriptor, const void *data, size_t size) {
    return write_all(descriptor, data, size);
}

#else

/* A closed pipe and a file size limit each raise a signal that would end the host program. They are
 * held back in this thread and then discarded, which leaves the host's handlers alone. */
bool gesso_write_all(int descriptor, const void *data, size_t size) {
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigaddset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    bool ok = write_all(descriptor, data, size);
    int cause = errno;
    sigset_t pending;
    if (!ok && sigpending(&pending) == 0 &&
        (sigismember(&pending, SIGPIPE) || sigismember(&pending, SIGXFSZ))) {
        sigwait(&held, &(int){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return ok;
}

#endif
