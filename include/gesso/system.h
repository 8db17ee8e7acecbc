/* What the command and its viewer ask of the operating system. The first two groups change the
 * whole process, so they are for its main(), and the library never calls them itself. */
#ifndef GESSO_SYSTEM_H
#define GESSO_SYSTEM_H

#include <gesso/base.h>

/* Makes a closed pipe or a limit on a file's size an error like any other. */
GESSO_API void gesso_signals_ignore_failed_writes(void);
/* While outputs are open, Ctrl-C, a hangup or a scheduler's SIGTERM is held back, so that they can
 * be cleared away. On release, or after two seconds, it ends the process as it would have. A second
 * one does so at once. */
GESSO_API void gesso_signals_hold(void);
GESSO_API bool gesso_signals_have_come(void);
GESSO_API void gesso_signals_release(void);

/* Tunes glibc's heap for a software driver. Call it once the inputs are read. */
GESSO_API void gesso_heap_prepare_for_drawing(void);

GESSO_API bool gesso_standard_error_is_terminal(void);
/* It follows links. */
GESSO_API bool gesso_path_is_regular_file(const char *path);
GESSO_API void gesso_sleep(double seconds);

#endif
