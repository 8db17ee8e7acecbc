/* Telling the time, and waiting. */
#ifndef GESSO_OS_CLOCK_H
#define GESSO_OS_CLOCK_H

#include <gesso/system.h>

/* Seconds since 1970, by the calendar. */
double gesso_calendar_seconds(void);

#endif
