/* Linked into every program of a sanitizer build: the libraries whose own leaks are not ours.
 * SDL is what loads D-Bus. */
#include <sanitizer/lsan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void) {
    return "leak:_dri.so\nleak:libgallium\nleak:_mesa.so\nleak:libSDL2\nleak:libdbus\nleak:"
           "libfontconfig\n";
}

/* GCC 12's run time can misread the thread-local block of a loaded driver, and crash at exit. */
const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)

/* A library that has been unloaded has no name to be suppressed by. */
int dlclose(void *library);
int dlclose(void *library) {
    (void)library;
    return 0;
}
