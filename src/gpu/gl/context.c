#include "base/error.h"
#include "base/memory.h"
#include "base/word_list.h"
#include "gpu/gl/driver_needs.h"
#include "gpu/gl/gl.h"
#include "gpu/internal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *const SOFTWARE_RENDERERS[] = {"llvmpipe", "softpipe", "SwiftShader",
                                                 "Basic Render"};
/* Seen only if the driver cannot start. It refuses no size, so that the next use names the cause.
 */
static const gesso_driver UNSTARTED_DRIVER = {"unknown", true, INT_MAX, .largest_point = 1};

/* GL keeps one flag for each kind of error. A lost context may repeat its own for ever. */
enum {
    MOST_ERROR_FLAGS = 8
};

bool gesso_gl_has_extension(const char *name) {
    return gesso_lists((const char *)glGetString(GL_EXTENSIONS), name);
}

GLenum gesso_gl_take_error(void) {
    GLenum first = glGetError();
    for (int i = 0; first != GL_NO_ERROR && i < MOST_ERROR_FLAGS; i++) {
        glGetError();
    }
    return first;
}

/* A context that is not EGL's is told from none at all by whether GL answers. */
static bool is_current(const gesso_context *context) {
    return context->owner && gesso_current_egl_context() == context->egl_context &&
           (context->egl_context || glGetString(GL_VERSION));
}

static gesso_driver describe_driver(void) {
    /* A browser hides the driver's name behind an extension. */
    const GLenum unmasked_renderer = 0x9246;
    bool is_masked = gesso_gl_has_extension("WEBGL_debug_renderer_info");
    const char *renderer = (const char *)glGetString(is_masked ? unmasked_renderer : GL_RENDERER);
    gesso_driver driver = {.renderer = renderer ? renderer : "unknown"};
    for (size_t i = 0; i < GESSO_COUNT(SOFTWARE_RENDERERS); i++) {
        driver.is_software |= strstr(driver.renderer, SOFTWARE_RENDERERS[i]) != NULL;
    }
    GLint limits[4] = {0};
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limits[0]);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limits[1]);
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, &limits[2]);
    driver.largest_size = limits[0];
    for (size_t i = 1; i < GESSO_COUNT(limits); i++) {
        driver.largest_size = GESSO_MIN(driver.largest_size, limits[i]);
    }
    GLfloat point_sizes[2] = {1, 1};
    glGetFloatv(GL_ALIASED_POINT_SIZE_RANGE, point_sizes);
    driver.largest_point = (int)point_sizes[1];
    driver.has_float_targets = gesso_gl_has_extension("GL_EXT_color_buffer_float");
    driver.has_half_float_targets =
        driver.has_float_targets || gesso_gl_has_extension("GL_EXT_color_buffer_half_float");
    driver.filters_floats = gesso_gl_has_extension("GL_OES_texture_float_linear");
    return driver;
}

static GLuint make_shadow_sampler(void) {
    static const GLint STATE[][2] = {{GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                                     {GL_TEXTURE_MIN_FILTER, GL_LINEAR},
                                     {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                     {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE}};
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    for (size_t i = 0; i < GESSO_COUNT(STATE); i++) {
        glSamplerParameteri(sampler, (GLenum)STATE[i][0], STATE[i][1]);
    }
    return sampler;
}

/* Its GL context is current. */
static void equip(gesso_context *context) {
    context->driver = describe_driver();
    glGenVertexArrays(1, &context->vertex_array);
    context->shadow_sampler = make_shadow_sampler();
    const float zeros[4] = {0};
    glGenBuffers(1, &context->zeros);
    glBindBuffer(GL_ARRAY_BUFFER, context->zeros);
    glBufferData(GL_ARRAY_BUFFER, sizeof zeros, zeros, GL_STATIC_DRAW);
}

static bool is_waiting(const gesso_context *context) {
    return context->starts_late && !context->headless &&
           pthread_equal(context->creator, pthread_self());
}

static bool start_late(gesso_context *context) {
    gesso_headless *headless =
        gesso_headless_create(&(gesso_context_desc){.gpu = "software"}, &context->cause);
    if (!headless) {
        context->has_no_driver = !gesso_is_out_of_memory(&context->cause);
        return false;
    }
    equip(context);
    if (gesso_gl_take_error() != GL_NO_ERROR) {
        gesso_headless_destroy(headless);
        return gesso_fail_as(&context->cause, GESSO_ERROR_MEMORY,
                             "the GL driver ran out of memory while starting");
    }
    context->owner = context->headless = headless;
    context->egl_context = gesso_current_egl_context();
    return true;
}

static bool reach(gesso_context *context) {
    if (is_waiting(context)) {
        return !context->has_no_driver && start_late(context);
    }
    if (context->headless && !gesso_headless_check_process(&context->cause)) {
        return false;
    }
    if (is_current(context)) {
        return true;
    }
    if (context->owner) {
        context->make_current(context->owner);
    }
    return is_current(context) ||
           gesso_fail_as(&context->cause, GESSO_ERROR_DRIVER,
                         "the GL context is lost, or belongs to another thread");
}

/* The calls that follow then do nothing, and cannot land in another of this thread's contexts. */
static void put_out_of_reach(gesso_context *context) {
    context->is_out_of_reach = true;
    gesso_release_egl_context();
}

void gesso_gl_begin_deleting(gesso_context *context) {
    context->brackets++;
    if (context->open_brackets++ > 0) {
        return;
    }
    context->is_out_of_reach = false;
    if (context->host) {
        gesso_host_state_borrow(context->host);
    } else if (!reach(context)) {
        put_out_of_reach(context);
    }
}

void gesso_gl_begin(gesso_context *context) {
    gesso_gl_begin_deleting(context);
    if (context->headless && !context->is_out_of_reach &&
        !gesso_check_room_to_draw(&context->cause)) {
        put_out_of_reach(context);
    }
}

bool gesso_gl_end(gesso_context *context, const char *doing, gesso_error *error) {
    GLenum code = gesso_gl_take_error();
    if (--context->open_brackets == 0 && context->host) {
        gesso_host_state_return(context->host);
    }
    if (context->is_out_of_reach) {
        return gesso_pass_on(error, &context->cause);
    }
    if (code == GL_OUT_OF_MEMORY) {
        return gesso_fail_as(error, GESSO_ERROR_MEMORY, "the GL driver ran out of memory while %s",
                             doing);
    }
    return code == GL_NO_ERROR ||
           gesso_fail_as(error, GESSO_ERROR_DRIVER, "GL error 0x%04x while %s", code, doing);
}

void gesso_gl_borrow_host(gesso_context *context) {
    if (context->host) {
        gesso_gl_begin(context);
    }
}

void gesso_gl_return_host(gesso_context *context) {
    if (context->host) {
        gesso_gl_end(context, "drawing", NULL);
    }
}

/* Takes over what `parts` holds, even on failure. Its GL context is current, unless it starts late.
 */
static gesso_context *start(gesso_context parts, gesso_error *error) {
    gesso_context *context = gesso_allocate(1, sizeof *context, error);
    if (!context) {
        gesso_headless_destroy(parts.headless);
        free(parts.host);
        return NULL;
    }
    *context = parts;
    if (context->starts_late) {
        return context;
    }
    context->egl_context = context->host ? NULL : gesso_current_egl_context();
    gesso_gl_begin(context);
    equip(context);
    if (!gesso_gl_end(context, "starting", error)) {
        gesso_context_destroy(context);
        return NULL;
    }
    return context;
}

static gesso_context *start_hosted(gesso_error *error) {
    const char *version = (const char *)glGetString(GL_VERSION);
    const char prefix[] = "OpenGL ES ";
    if (!version || strncmp(version, prefix, strlen(prefix)) != 0 ||
        version[strlen(prefix)] < '3') {
        gesso_fail_as(error, GESSO_ERROR_DRIVER,
                      "the host must make an OpenGL ES 3.0 context current; it has %s",
                      version ? version : "none");
        return NULL;
    }
    gesso_host_state *host = gesso_host_state_create(error);
    return host ? start((gesso_context){.host = host}, error) : NULL;
}

gesso_context *gesso_context_create(const gesso_context_desc *desc, gesso_error *error) {
    if (desc && desc->hosted) {
        return start_hosted(error);
    }
    gesso_context parts = {.make_current = gesso_headless_make_current,
                           .starts_late = gesso_headless_would_be_software(desc),
                           .creator = pthread_self(),
                           .driver = UNSTARTED_DRIVER};
    if (!parts.starts_late &&
        !(parts.owner = parts.headless = gesso_headless_create(desc, &parts.cause))) {
        if (gesso_headless_is_required(desc)) {
            gesso_pass_on(error, &parts.cause);
            return NULL;
        }
        /* The CPU draws what it can, and the rest fails with this cause. */
        parts.starts_late = parts.has_no_driver = true;
    }
    return start(parts, error);
}

gesso_context *gesso_context_adopt(void (*make_current)(void *owner), void *owner,
                                   gesso_error *error) {
    return start((gesso_context){.make_current = make_current, .owner = owner}, error);
}

void gesso_context_destroy(gesso_context *context) {
    if (!context) {
        return;
    }
    while (context->cached_programs) {
        gesso_program *program = context->cached_programs;
        context->cached_programs = program->next_cached;
        gesso_program_destroy(program);
    }
    if (!is_waiting(context)) {
        gesso_gl_begin_deleting(context);
        glDeleteVertexArrays(1, &context->vertex_array);
        glDeleteBuffers(1, &context->zeros);
        glDeleteSamplers(1, &context->shadow_sampler);
        gesso_gl_end(context, "ending", NULL);
    }
    free(context->host);
    gesso_headless_destroy(context->headless);
    free(context);
}

bool gesso_context_has_gpu(const gesso_context *context) {
    return !context->starts_late && !context->driver.is_software;
}

const gesso_driver *gesso_context_driver(gesso_context *context) {
    if (is_waiting(context)) {
        gesso_gl_begin(context);
        gesso_gl_end(context, "starting", NULL);
    }
    return &context->driver;
}

bool gesso_context_finish(gesso_context *context, gesso_error *error) {
    if (is_waiting(context)) {
        return true;
    }
    gesso_gl_begin(context);
    glFinish();
    return gesso_gl_end(context, "drawing", error);
}
