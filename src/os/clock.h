/* Telling the time, and waiting. */
#ifndef GESSO_OS_CLOCK_H
#define GESSO_OS_CLOCK_H

#include <gesso/base.h>

/* Seconds since 1970, by the calendar. */
double gesso_calendar_seconds(void);

/* Signals do not cut the wait short. */
void gesso_sleep(double seconds);

#endif
