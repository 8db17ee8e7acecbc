/* Writing a file so that it appears whole or not at all. Every error here names the file. */
#ifndef GESSO_OS_OUTPUT_H
#define GESSO_OS_OUTPUT_H

#include <gesso/base.h>

typedef struct gesso_output gesso_output;

/* A symbolic link is written through, and an existing file keeps its mode. "-" is standard output.
 * That, a device and a FIFO are written directly, so their bytes cannot be taken back. */
gesso_output *gesso_output_open(const char *path, gesso_error *error);

/* Without a commit, leaves no new file, and leaves an earlier one as it was. */
void gesso_output_close(gesso_output *output);

/* Not buffered: write large pieces. A closed pipe is an error, and raises no signal. */
bool gesso_output_write(gesso_output *output, const void *data, size_t size, gesso_error *error);

/* Sets where the next write goes. Only for an output that can seek: one not written directly. */
bool gesso_output_can_seek(const gesso_output *output);
bool gesso_output_seek(gesso_output *output, size_t offset, gesso_error *error);

/* Whether nothing has been written, by any process. False for an output that cannot seek. */
bool gesso_output_is_empty(const gesso_output *output);

/* For another process to write through. The output keeps it, and closes it on finishing. */
int gesso_output_descriptor(const gesso_output *output);

/* Ends the writing, and does all that needs disk space. Fails if any write did. */
bool gesso_output_finish(gesso_output *output, gesso_error *error);

/* Gives the file its name, finishing it first if need be. */
bool gesso_output_commit(gesso_output *output, gesso_error *error);

#endif
