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

/* Puts "FILE: " before the message that `error` already holds. Returns false. */
bool gesso_blame(gesso_error *error, const char *file);

/* Such a failure says nothing about the file, so it must not be passed over as a bad one. */
bool gesso_is_out_of_memory(const gesso_error *error);

void gesso_warn(const gesso_warnings *warnings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
