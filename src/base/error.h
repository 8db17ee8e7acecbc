/* Building error and warning messages. */
#ifndef GESSO_BASE_ERROR_H
#define GESSO_BASE_ERROR_H

#include <gesso/base.h>

#include <stdarg.h>

/* What gesso_fail() does, for functions that take a format of their own. */
void gesso_write_message(gesso_error *error, const char *format, va_list list)
    __attribute__((format(printf, 2, 0)));

/* Writes "FILE:LINE: cause", or "FILE: cause" where `line` is 0. Returns false. */
bool gesso_fail_at(gesso_error *error, const char *file, size_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Like those above, the next six return false. A `cause` may be `error` itself. */

bool gesso_fail_memory(gesso_error *error);
/* "FILE: " and what a value of errno means. */
bool gesso_fail_system(gesso_error *error, const char *file, int system_code);
/* A new message, with the codes of its cause. */
bool gesso_fail_because(gesso_error *error, const gesso_error *cause, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool gesso_pass_on(gesso_error *error, const gesso_error *cause);
/* Puts "FILE:LINE: " before the cause's message, or "FILE: " where `line` is 0. */
bool gesso_pass_on_at(gesso_error *error, const char *file, size_t line, const gesso_error *cause);
/* Puts "FILE: " before the message that `error` already holds. */
bool gesso_blame(gesso_error *error, const char *file);

/* Gives an error that has just been written the codes of a value of errno. Returns false. */
bool gesso_set_system_code(gesso_error *error, int system_code);

/* Tells a progress callback, if there is one. Fails if that cancels. */
bool gesso_report_progress(const gesso_progress *progress, const char *file, double share,
                           gesso_error *error);

/* Such a failure says nothing about the file, so it must not be passed over as a bad one. */
bool gesso_is_out_of_memory(const gesso_error *error);

void gesso_warn(const gesso_warnings *warnings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
