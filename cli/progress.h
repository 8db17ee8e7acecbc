/* How far a long run has come. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <gesso/draw.h>

/* A stretch of the whole run, which goes from 0 to 1. */
typedef struct stretch {
    double start, length;
} stretch;

/* Part `index` of `count` equal ones. */
stretch stretch_part(stretch whole, size_t index, size_t count);

typedef struct progress {
    stretch picture; /* the one that is being drawn */
    bool is_wanted, is_showing;
    double start_seconds, shown_seconds;
} progress;

double now_seconds(void);

/* The bar shows only on a terminal, and only once the run has taken a while. */
progress progress_start(void);
/* Goes on to the next picture. Fails once a held signal has come. */
bool progress_begin(progress *bar, stretch picture, gesso_error *error);
/* In a draw list it draws nothing, but does the same for each tile. */
gesso_producer progress_producer(progress *bar);
/* Takes the bar off the screen, until there is more progress. */
void progress_hide(progress *bar);

#endif
