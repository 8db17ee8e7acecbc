/* The bar that shows how far a long run has come. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool is_wanted, is_showing;
    double start_seconds, shown_seconds;
} progress;

/* The bar shows only on a terminal, and only once the run has taken a while. */
progress progress_start(void);
/* `done` goes from 0 to 1. */
void progress_show(progress *bar, double done);
/* Takes the bar off the screen, until there is more progress. */
void progress_hide(progress *bar);

#endif
