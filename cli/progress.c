#include "progress.h"

#include <gesso/system.h>

#include <stdio.h>

static const double QUIET_SECONDS = 0.5;
static const double REFRESH_SECONDS = 0.1;
static const char FULL_BAR[] = "########################";

progress progress_start(void) {
    double now = gesso_clock_seconds();
    return (progress){.is_wanted = gesso_standard_error_is_terminal(),
                      .start_seconds = now,
                      .shown_seconds = now + QUIET_SECONDS};
}

void progress_show(progress *bar, double done) {
    double now = gesso_clock_seconds();
    if (bar->is_wanted && done > 0 && now > bar->shown_seconds + REFRESH_SECONDS) {
        int width = sizeof FULL_BAR - 1;
        long left = (long)((now - bar->start_seconds) * (1 - done) / done) + 1;
        /* The cursor goes back to the start, so that a warning replaces the bar. */
        fprintf(stderr, "[%-*.*s] %2d%%, %ld:%02ld left\033[K\r", width, (int)(done * width),
                FULL_BAR, (int)(100 * done), left / 60, left % 60);
        bar->shown_seconds = now;
        bar->is_showing = true;
    }
}

void progress_hide(progress *bar) {
    if (bar->is_showing) {
        fputs("\033[K", stderr);
        bar->is_showing = false;
    }
}
