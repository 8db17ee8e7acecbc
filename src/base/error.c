#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Messages quote file names and file contents, which must not break the line or drive a terminal.
 */
void gesso_write_message(gesso_error *error, const char *format, va_list list) {
    gesso_error written = {.code = GESSO_ERROR_INPUT};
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

bool gesso_fail_as(gesso_error *error, gesso_error_code code, const char *format, ...) {
    va_list list;
    va_start(list, format);
    gesso_write_message(error, format, list);
    va_end(list);
    if (error) {
        error->code = code;
    }
    return false;
}

bool gesso_fail_at(gesso_error *error, const char *file, size_t line, const char *format, ...) {
    gesso_error cause;
    va_list list;
    va_start(list, format);
    gesso_write_message(&cause, format, list);
    va_end(list);
    return gesso_pass_on_at(error, file, line, &cause);
}

bool gesso_fail_memory(gesso_error *error) {
    return gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory");
}

bool gesso_set_system_code(gesso_error *error, int system_code) {
    if (error) {
        error->code = system_code == ENOMEM ? GESSO_ERROR_MEMORY : GESSO_ERROR_SYSTEM;
        error->system_code = system_code;
    }
    return false;
}

bool gesso_fail_system(gesso_error *error, const char *file, int system_code) {
    gesso_fail_at(error, file, 0, "%s", strerror(system_code));
    return gesso_set_system_code(error, system_code);
}

bool gesso_fail_because(gesso_error *error, const gesso_error *cause, const char *format, ...) {
    if (!error) {
        return false;
    }
    gesso_error_code code = cause->code;
    int system_code = cause->system_code;
    va_list list;
    va_start(list, format);
    gesso_write_message(error, format, list);
    va_end(list);
    error->code = code;
    error->system_code = system_code;
    return false;
}

bool gesso_pass_on(gesso_error *error, const gesso_error *cause) {
    if (error && error != cause) {
        *error = *cause;
    }
    return false;
}

bool gesso_pass_on_at(gesso_error *error, const char *file, size_t line, const gesso_error *cause) {
    if (!error) {
        return false;
    }
    if (line == 0) {
        gesso_fail_because(error, cause, "%s: %s", file, cause->message);
    } else {
        gesso_fail_because(error, cause, "%s:%zu: %s", file, line, cause->message);
    }
    error->file_length = strnlen(file, sizeof error->message - 1);
    error->line = line;
    return false;
}

bool gesso_blame(gesso_error *error, const char *file) {
    return gesso_pass_on_at(error, file, 0, error);
}

bool gesso_is_out_of_memory(const gesso_error *error) {
    return error->code == GESSO_ERROR_MEMORY;
}

bool gesso_report_progress(const gesso_progress *progress, const char *file, double share,
                           gesso_error *error) {
    return !progress->report || progress->report(progress->user, file, share) ||
           gesso_fail_as(error, GESSO_ERROR_CANCELLED, "interrupted");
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
