
#include <gesso/system.h>

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static const unsigned LONGEST_HOLD_SECONDS = 2;
static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* A handler has no other place to leave word. */
static volatile sig_atomic_t held_signal;
static bool is_holding;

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

void gesso_signals_ignore_failed_writes(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void gesso_signals_hold(void) {
    if (!is_holding) {
        handle_with(hold);
    }
    is_holding = true;
}

bool gesso_signals_have_come(void) {
    return held_signal != 0;
}

void gesso_signals_release(void) {
    if (is_holding) {
        handle_with(SIG_DFL);
    }
    is_holding = false;
    if (held_signal) {
        raise(held_signal);
    }
}
