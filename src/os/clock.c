#include "os/clock.h"

#include <errno.h>
#include <math.h>
#include <time.h>

static const double NANOSECONDS = 1e9;

static double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

double gesso_clock_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double gesso_calendar_seconds(void) {
    return seconds_on(CLOCK_REALTIME);
}

void gesso_sleep(double seconds) {
    struct timespec left = {(time_t)seconds, (long)(fmod(seconds, 1) * NANOSECONDS)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}
