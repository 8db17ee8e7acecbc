/* Stopping a run cleanly. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

/* While outputs are open, Ctrl-C, a hangup or a scheduler's SIGTERM is held back, so that they can
 * be cleared away. On release, or after two seconds, it ends the process as it would have. A second
 * one does so at once. */
void signals_hold(void);
bool signals_have_come(void);
void signals_release(void);

#endif
