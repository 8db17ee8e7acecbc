/* In a browser, a context with no display is that of a hidden canvas. */
#include "gpu/gl/gl.h"
#include "gpu/internal.h"

#ifdef __EMSCRIPTEN__

#include "os/browser.h"

gesso_headless *gesso_headless_create(const gesso_context_desc *desc, gesso_error *error) {
    (void)desc;
    gesso_headless *headless = gesso_browser_open_context(false, false);
    if (!headless) {
        gesso_fail_as(error, GESSO_ERROR_DRIVER, "this browser gives no WebGL 2");
    }
    return headless;
}

void gesso_headless_make_current(void *headless) {
    gesso_browser_use_context(headless);
}

void *gesso_current_egl_context(void) {
    return gesso_browser_current_context();
}

/* With none current, a call of WebGL would throw. */
void gesso_release_egl_context(void) {
}

void gesso_headless_destroy(gesso_headless *headless) {
    if (headless) {
        gesso_browser_close_context(headless);
    }
}

#endif
