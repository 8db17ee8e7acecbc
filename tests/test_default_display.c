/* A driver with no platform extensions, which has only EGL's default display. */
#include "support/interpose.h"
#include "support/render.h"

#define EGL_NO_X11
#include <EGL/egl.h>

const char *eglQueryString(EGLDisplay dpy, EGLint name) {
    return dpy == EGL_NO_DISPLAY ? NULL : DRIVERS(eglQueryString)(dpy, name);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native_display,
                                 const EGLAttrib *attrib_list) {
    (void)native_display;
    (void)attrib_list;
    fail_msg("platform %#x was asked for, though EGL lists none", platform);
    return EGL_NO_DISPLAY;
}

static void the_default_display_gives_a_context(void **state) {
    (void)state;
    /* Which is then Mesa's default, in place of an X server. */
    setenv("EGL_PLATFORM", "surfaceless", 1);
    unsetenv("GESSO_GPU");
    test_context();
    assert_ptr_equal(eglGetCurrentDisplay(), eglGetDisplay(EGL_DEFAULT_DISPLAY));
    assert_contains((const char *)glGetString(GL_VERSION), "OpenGL ES 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_default_display_gives_a_context)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
