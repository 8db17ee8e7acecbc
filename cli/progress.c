#include "progress.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5;
static const double REFRESH_SECONDS = 0.1;
static const unsigned LONGEST_HOLD_SECONDS = 2;
static const char FULL_BAR[] = "########################";
static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* A handler has no other place to leave word. */
static volatile sig_atomic_t held_signal;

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
    return !held_signal || gesso_fail(error, "interrupted");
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

static void stop_waiting(int number) {
    (void)number;
    raise(held_signal);
}

/* A view cannot be left halfway, and with a slow shader it may take minutes. */
static void hold(int number) {
    held_signal = number;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_waiting}, NULL);
    alarm(LONGEST_HOLD_SECONDS);
}

/* A signal that is ignored, as under nohup, stays so. */
static void handle_with(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof STOPPING_SIGNALS / sizeof *STOPPING_SIGNALS; i++) {
        struct sigaction action;
        if (sigaction(STOPPING_SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = handler, .sa_flags = (int)SA_RESETHAND};
            sigaction(STOPPING_SIGNALS[i], &action, NULL);
        }
    }
}

void signals_hold(void) {
    handle_with(hold);
}

void signals_release(progress *bar) {
    handle_with(SIG_DFL);
    if (held_signal) {
        progress_hide(bar);
        raise(held_signal);
    }
}
