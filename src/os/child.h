/* Running a function that may crash or hang in a forked child, under limits on time and memory.
 * The child sends its results through a pipe. Errors name no file. */
#ifndef GESSO_OS_CHILD_H
#define GESSO_OS_CHILD_H

#include <gesso/base.h>

/* One end of the pipe. */
typedef struct gesso_child {
    int descriptor;
    int process; /* 0 in the child itself */
    double deadline_seconds;
    bool has_timed_out;
} gesso_child;

typedef struct gesso_child_desc {
    /* Runs in the child, which then ends. It may be started again if it stalls before it sends. */
    void (*work)(void *user, gesso_child *self);
    void *user;
    double seconds;
    size_t memory_bytes; /* on top of what the parent has mapped */
} gesso_child_desc;

bool gesso_child_start(const gesso_child_desc *desc, gesso_child *child, gesso_error *error);

/* Sends the bytes in the child, and receives them in the parent. Fails if the other end has gone or
 * the time is up. */
bool gesso_child_transfer(gesso_child *child, void *data, size_t size);

/* For the parent. Returns the name of the signal that ended the child, or NULL. */
const char *gesso_child_end(gesso_child *child);

#endif
