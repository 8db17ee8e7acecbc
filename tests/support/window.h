/* For tests of programs with a window, under an Xvfb of their own and driven by xdotool.
 * Every wait polls, and fails after a minute. What is started here ends with the test program. */
#ifndef TESTS_SUPPORT_WINDOW_H
#define TESTS_SUPPORT_WINDOW_H

#include "support/render.h"

#include <sys/types.h>

/* A group's set-up and tear-down. The screen is 1920x1080, and DISPLAY names it. */
int display_start(void **state);
int display_stop(void **state);

typedef struct windowed {
    pid_t pid;
    const char *window; /* its id, for xdotool */
    size_t output_read;
} windowed;

/* Starts a program in the scratch folder, one at a time, and waits for its window. That is put in
 * the screen's top left corner, so that the two share coordinates, and is given the keyboard. */
windowed window_start(const char *const *arguments);

void run_xdotool(const char *const *arguments);
#define xdotool(...) run_xdotool((const char *[]){"xdotool", __VA_ARGS__, NULL})

/* Waits for a line of its standard output or error that holds `text` and comes after the last
 * that was found. Returns that line from `text` on. */
const char *window_wait_for_output(windowed *program, const char *text);

/* The screen's top left corner. */
picture window_picture(int width, int height);
void window_wait_for_picture(picture expected, int tolerance);

/* Waits for a third of a second in which none of its threads uses any CPU. */
void window_wait_until_idle(const windowed *program);

/* Its exit status, or 128 plus a signal. */
int window_wait_for_exit(const windowed *program);

#endif
