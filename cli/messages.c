#include "messages.h"

#include <stdarg.h>
#include <stdio.h>

void print_note(const char *format, ...) {
    char text[sizeof(gesso_error)];
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start has just run
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gesso_error harmless;
    gesso_fail(&harmless, "%s", text);
    fprintf(stderr, "gesso: %s\n", harmless.message);
}
