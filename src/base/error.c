#include "base/error.h"

#include <stdio.h>
#include <string.h>

/* Messages quote file names and file contents, which must not break the line or drive a terminal.
 */
void gesso_write_message(gesso_error *error, const char *format, va_list list) {
    gesso_error written;
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): every caller has run va_start
    vsnprintf(written.message, sizeof written.message, format, list);
    for (char *c = written.message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = '?';
        } else if (*c == '\xc2' && (c[1] & 0xe0) == 0x80) {
            /* U+0080 to U+009F are controls too, and one of them stands for "ESC [". */
            c[0] = c[1] = '?';
        }
    }
    if (error) {
        *error = written;
    }
}

bool gesso_fail(gesso_error *error, const char *format, ...) {
    va_list list;
    va_start(list, format);
    gesso_write_message(error, format, list);
    va_end(list);
    return false;
}

bool gesso_fail_at(gesso_error *error, const char *file, size_t line, const char *format, ...) {
    gesso_error cause;
    va_list list;
    va_start(list, format);
    gesso_write_message(&cause, format, list);
    va_end(list);
    if (line == 0) {
        return gesso_fail(error, "%s: %s", file, cause.message);
    }
    return gesso_fail(error, "%s:%zu: %s", file, line, cause.message);
}

bool gesso_blame(gesso_error *error, const char *file) {
    return error && gesso_fail(error, "%s: %s", file, error->message);
}

bool gesso_is_out_of_memory(const gesso_error *error) {
    return strstr(error->message, "out of memory") != NULL;
}

void gesso_warn(const gesso_warnings *warnings, const char *format, ...) {
    if (!warnings || !warnings->report) {
        return;
    }
    gesso_error warning;
    va_list list;
    va_start(list, format);
    gesso_write_message(&warning, format, list);
    va_end(list);
    warnings->report(warnings->user, warning.message);
}
