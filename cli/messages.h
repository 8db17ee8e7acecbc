/* Lines on standard error. As in errors, control characters in them are made harmless. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <gesso/base.h>

/* "gesso: ..." */
void print_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
