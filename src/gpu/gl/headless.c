/* A GL context with no display, through EGL. */
#include "base/memory.h"
#include "base/word_list.h"
#include "gpu/gl/driver_needs.h"
#include "gpu/gl/gl.h"
#include "gpu/internal.h"
#include "os/library.h"

#if GESSO_HAS_EGL

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64
};

/* Displays are never terminated: the process shares them, and others may have contexts there. */
struct gesso_headless {
    EGLDisplay display;
    EGLContext context;
};

/* Facts of the whole process, as the driver's own state is. */
static atomic_bool has_started;
static bool is_forked_after_start;
/* What this thread last made current, and whether it has been let go for a fork. */
static _Thread_local gesso_headless last_current;
static _Thread_local bool is_set_aside;

static bool make_current(gesso_headless wanted) {
    last_current = wanted;
    return eglMakeCurrent(wanted.display, EGL_NO_SURFACE, EGL_NO_SURFACE, wanted.context);
}

/* A child of fork() has none of the driver's threads, and would wait for them for ever. So it must
 * not call the driver, even to let go of a context, and is given none that is current. */
static void before_fork(void) {
    is_set_aside = !is_forked_after_start && last_current.context &&
                   eglGetCurrentContext() == last_current.context;
    if (is_set_aside) {
        gesso_release_egl_context();
    }
}

static void after_fork_in_parent(void) {
    if (is_set_aside) {
        make_current(last_current);
    }
}

static void after_fork_in_child(void) {
    is_forked_after_start = true;
}

bool gesso_headless_check_process(gesso_error *error) {
    return !is_forked_after_start ||
           gesso_fail_as(error, GESSO_ERROR_DRIVER,
                         "the GL driver cannot be used after fork(), since the parent had started "
                         "it; fork first, or start a new process");
}

/* A window under X11 has a GLX context, and EGL refuses a thread on which one is current. */
static void release_glx(void) {
    void *(*current_display)(void);
    int (*make_glx_current)(void *display, unsigned long drawable, void *context);
    const gesso_symbol symbols[] = {{"glXGetCurrentDisplay", &current_display},
                                    {"glXMakeCurrent", &make_glx_current}};
    if (gesso_use_loaded_library("libGLX.so.0", symbols, GESSO_COUNT(symbols)) &&
        current_display()) {
        make_glx_current(current_display(), 0, NULL);
    }
}

static bool has_platform(const char *extension) {
    return gesso_lists(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), extension);
}

static bool open_display(gesso_headless *headless, EGLDisplay display) {
    const EGLint config_wishes[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                                    EGL_NONE};
    const EGLint context_wishes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLConfig config;
    EGLint configs = 0;
    if (display && !atomic_exchange(&has_started, true)) {
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    }
    if (!display || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API) ||
        !eglChooseConfig(display, config_wishes, &config, 1, &configs) || configs == 0) {
        return false;
    }
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, context_wishes);
    if (context && !make_current((gesso_headless){display, context})) {
        eglDestroyContext(display, context);
        return false;
    }
    *headless = (gesso_headless){display, context};
    return context != EGL_NO_CONTEXT;
}

static bool open_device(gesso_headless *headless, EGLDeviceEXT device) {
    return open_display(headless, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL));
}

/* For drivers that list no devices. Those of phones and small boards have only the default. */
static bool open_without_device(gesso_headless *headless) {
    return (has_platform("EGL_MESA_platform_surfaceless") &&
            open_display(headless,
                         eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL))) ||
           open_display(headless, eglGetDisplay(EGL_DEFAULT_DISPLAY));
}

/* Where a GPU stands among those granted, or a negative number. Schedulers grant NVIDIA's through
 * CUDA_VISIBLE_DEVICES, which EGL's own list ignores; a hidden one has no CUDA number. */
static EGLAttrib granted_place(EGLDeviceEXT device, const char *extensions) {
    if (!getenv("CUDA_VISIBLE_DEVICES") || !gesso_lists(extensions, "EGL_NV_device_cuda")) {
        return MOST_DEVICES;
    }
    PFNEGLQUERYDEVICEATTRIBEXTPROC query =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    EGLAttrib place;
    return query && query(device, EGL_CUDA_DEVICE_NV, &place) ? place : -1;
}

/* Lists the software devices, or else the granted GPUs in order. */
static size_t list_devices(bool software, EGLDeviceEXT listed[MOST_DEVICES]) {
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLAttrib places[MOST_DEVICES];
    EGLint count = 0;
    if (!has_platform("EGL_EXT_platform_device") || !query_devices || !query_string ||
        !query_devices(MOST_DEVICES, devices, &count)) {
        return 0;
    }
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = query_string(devices[i], EGL_EXTENSIONS);
        bool suits = gesso_lists(extensions, "EGL_MESA_device_software") == software;
        places[i] = suits ? granted_place(devices[i], extensions) : -1;
    }
    size_t listed_count = 0;
    for (EGLAttrib place = 0; place <= MOST_DEVICES; place++) {
        for (EGLint i = 0; i < count; i++) {
            if (places[i] == place) {
                listed[listed_count++] = devices[i];
            }
        }
    }
    return listed_count;
}

static bool open_first(gesso_headless *headless, bool software) {
    EGLDeviceEXT devices[MOST_DEVICES];
    size_t count = list_devices(software, devices);
    for (size_t i = 0; i < count; i++) {
        if (open_device(headless, devices[i])) {
            return true;
        }
    }
    return false;
}

static bool open_numbered(gesso_headless *headless, const char *gpu, gesso_error *error) {
    if (gpu[strspn(gpu, "0123456789")]) {
        return gesso_fail(error, "the GPU '%s' is neither a number from 0 nor 'software'", gpu);
    }
    EGLDeviceEXT devices[MOST_DEVICES];
    size_t count = list_devices(false, devices);
    size_t number = strtoul(gpu, NULL, 10);
    if (number >= count) {
        return gesso_fail_as(error, GESSO_ERROR_DRIVER, "there is no GPU %s: this process has %zu",
                             gpu, count);
    }
    return open_device(headless, devices[number]) ||
           gesso_fail_as(error, GESSO_ERROR_DRIVER, "GPU %s cannot be opened for OpenGL ES 3.0",
                         gpu);
}

static const char *chosen_gpu(const gesso_context_desc *desc) {
    const char *gpu = desc && desc->gpu ? desc->gpu : getenv("GESSO_GPU");
    return gpu ? gpu : "";
}

bool gesso_headless_is_required(const gesso_context_desc *desc) {
    return *chosen_gpu(desc) && strcmp(chosen_gpu(desc), "software") != 0;
}

bool gesso_headless_would_be_software(const gesso_context_desc *desc) {
    const char *gpu = chosen_gpu(desc);
    EGLDeviceEXT devices[MOST_DEVICES];
    return !is_forked_after_start &&
           (*gpu ? strcmp(gpu, "software") == 0 : list_devices(false, devices) == 0) &&
           list_devices(true, devices) > 0;
}

static bool open_chosen(gesso_headless *headless, const gesso_context_desc *desc,
                        gesso_error *error) {
    const char *gpu = chosen_gpu(desc);
    bool software = strcmp(gpu, "software") == 0;
    if (!software && *gpu) {
        return open_numbered(headless, gpu, error);
    }
    if (software) {
        return open_first(headless, true) ||
               gesso_fail_as(error, GESSO_ERROR_DRIVER,
                             "no software driver for OpenGL ES 3.0 was found: install Mesa's "
                             "(libegl-mesa0 and libgl1-mesa-dri)");
    }
    /* The surfaceless platform may take any GPU, so it is not for a job that was granted none. */
    software = getenv("CUDA_VISIBLE_DEVICES") && !open_first(headless, false);
    return headless->context || open_first(headless, software) || open_without_device(headless) ||
           gesso_fail_as(error, GESSO_ERROR_DRIVER,
                         "no OpenGL ES 3.0 driver was found: install your GPU's EGL driver, or "
                         "Mesa's (libegl-mesa0 and libgl1-mesa-dri)");
}

gesso_headless *gesso_headless_create(const gesso_context_desc *desc, gesso_error *error) {
    if (!gesso_headless_check_process(error) ||
        !(has_started ? gesso_check_room_to_draw(error) : gesso_check_room_to_start(error))) {
        return NULL;
    }
    gesso_headless *headless = gesso_allocate(1, sizeof *headless, error);
    release_glx();
    if (headless && !open_chosen(headless, desc, error)) {
        free(headless);
        return NULL;
    }
    return headless;
}

void gesso_headless_make_current(void *headless) {
    release_glx();
    make_current(*(const gesso_headless *)headless);
}

void *gesso_current_egl_context(void) {
    return eglGetCurrentContext();
}

void gesso_release_egl_context(void) {
    if (eglGetCurrentContext()) {
        eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
}

void gesso_headless_destroy(gesso_headless *headless) {
    if (headless && !is_forked_after_start) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
    }
    free(headless);
}

#else

bool gesso_headless_check_process(gesso_error *error) {
    (void)error;
    return true;
}

bool gesso_headless_is_required(const gesso_context_desc *desc) {
    return desc && desc->gpu;
}

bool gesso_headless_would_be_software(const gesso_context_desc *desc) {
    (void)desc;
    return false;
}

#ifndef __EMSCRIPTEN__

gesso_headless *gesso_headless_create(const gesso_context_desc *desc, gesso_error *error) {
    (void)desc;
    gesso_fail_as(error, GESSO_ERROR_DRIVER,
                  "this build has no EGL (GESSO_EGL=OFF), so it needs a hosted context");
    return NULL;
}

void gesso_headless_make_current(void *headless) {
    (void)headless;
}

void *gesso_current_egl_context(void) {
    return NULL;
}

void gesso_release_egl_context(void) {
}

void gesso_headless_destroy(gesso_headless *headless) {
    (void)headless;
}

#endif
#endif
