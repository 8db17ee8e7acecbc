/* Telling the time, and waiting. */
#ifndef GESSO_OS_CLOCK_H
#define GESSO_OS_CLOCK_H

/* Since some moment in the past. It never goes back. */
double gesso_clock_seconds(void);

/* Seconds since 1970, by the calendar. */
double gesso_calendar_seconds(void);

/* Signals do not cut the wait short. */
void gesso_sleep(double seconds);

#endif
