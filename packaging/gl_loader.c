/* Stands in for libEGL and libGLESv2, and opens them at the first call, so that the wheel starts on
 * a machine that has neither. There every function does nothing and gives 0, as with no driver. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <pthread.h>

static void *egl_library, *gl_library;

static void open_libraries(void) {
    egl_library = dlopen("libEGL.so.1", RTLD_NOW);
    gl_library = dlopen("libGLESv2.so.2", RTLD_NOW);
}

static void *find_function(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_libraries);
    return egl_library && gl_library ? dlsym(name[0] == 'e' ? egl_library : gl_library, name)
                                     : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FORWARD(type, name, parameters, arguments)                                                 \
    type name parameters {                                                                         \
        static void *_Atomic found;                                                                \
        if (!found) {                                                                              \
            found = find_function(#name);                                                          \
        }                                                                                          \
        return found ? ((__typeof__(&name))found)arguments : (type)0;                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* Made from the two headers by cmake/python.cmake. */
#include "gl_functions.h"
