/* Running another program, with no shell, and feeding it through a pipe. */
#ifndef GESSO_OS_PROCESS_H
#define GESSO_OS_PROCESS_H

#include "os/output.h"

typedef struct gesso_process gesso_process;

/* `arguments` end with NULL, and the first is looked for on PATH. The program's standard output
 * goes to `output` or, where that is NULL, is kept. Errors give the cause alone. */
gesso_process *gesso_process_start(char *const *arguments, const gesso_output *output,
                                   gesso_error *error);

/* Kills a program that has not been waited for. */
void gesso_process_destroy(gesso_process *process);
/* Makes a gesso_process_feed() on another thread return. `process` may be NULL. */
void gesso_process_kill(gesso_process *process);

/* Writes to its standard input. Fails, with no signal, if it has stopped reading. */
bool gesso_process_feed(gesso_process *process, const void *data, size_t size);

/* Ends its input and waits for it. It has failed if it printed a complaint, whose first line is
 * then the error, or if it ended badly or refused input. */
bool gesso_process_wait(gesso_process *process, gesso_error *error);

/* The start of the standard output that was kept, as a string. */
void gesso_process_read_output(const gesso_process *process, char *text, size_t capacity);

#endif
