#include "progress.h"

#include "signals.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5;
static const double REFRESH_SECONDS = 0.1;
static const char FULL_BAR[] = "########################";

stretch stretch_part(stretch whole, size_t index, size_t count) {
    double length = whole.length / (double)count;
    return (stretch){whole.start + (double)index * length, length};
}

double now_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

progress progress_start(void) {
    double now = now_seconds();
    return (progress){.is_wanted = isatty(STDERR_FILENO),
                      .start_seconds = now,
                      .shown_seconds = now + QUIET_SECONDS};
}

static bool advance(progress *bar, double share_of_picture, gesso_error *error) {
    double done = bar->picture.start + bar->picture.length * share_of_picture;
    double now = now_seconds();
    if (bar->is_wanted && done > 0 && now > bar->shown_seconds + REFRESH_SECONDS) {
        int width = sizeof FULL_BAR - 1;
        long left = (long)((now - bar->start_seconds) * (1 - done) / done) + 1;
        /* The cursor goes back to the start, so that a warning replaces the bar. */
        fprintf(stderr, "[%-*.*s] %2d%%, %ld:%02ld left\033[K\r", width, (int)(done * width),
                FULL_BAR, (int)(100 * done), left / 60, left % 60);
        bar->shown_seconds = now;
        bar->is_showing = true;
    }
    return !signals_have_come() || gesso_fail(error, "interrupted");
}

bool progress_begin(progress *bar, stretch picture, gesso_error *error) {
    bar->picture = picture;
    return advance(bar, 0, error);
}

/* Tiles come in rows, from the top down. */
static bool note_tile(void *user, const gesso_view *view, gesso_frame *frame, gesso_error *error) {
    (void)frame;
    gesso_rect tile = view->tile;
    double rows = view->height - tile.y - tile.height + (double)tile.height * tile.x / view->width;
    return advance(user, tile.height > 0 ? rows / view->height : 0, error);
}

gesso_producer progress_producer(progress *bar) {
    return (gesso_producer){note_tile, bar};
}

void progress_hide(progress *bar) {
    if (bar->is_showing) {
        fputs("\033[K", stderr);
        bar->is_showing = false;
    }
}
