#include "base/memory.h"
#include "gpu/gl.h"

#include <stdlib.h>
#include <string.h>

static const char *const SOFTWARE_RENDERERS[] = {"llvmpipe", "softpipe", "SwiftShader"};

/* GL keeps one flag for each kind of error. A lost context may repeat its own for ever. */
enum {
    MOST_ERROR_FLAGS = 8
};

bool gesso_lists_extension(const char *extensions, const char *name) {
    size_t length = strlen(name);
    for (const char *at = extensions; at && (at = strstr(at, name)); at += length) {
        if ((at == extensions || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static GLenum take_error(void) {
    GLenum first = glGetError();
    for (int i = 0; first != GL_NO_ERROR && i < MOST_ERROR_FLAGS; i++) {
        glGetError();
    }
    return first;
}

void gesso_gl_begin(gesso_context *context) {
    gesso_headless_make_current(context->headless);
}

bool gesso_gl_end(gesso_context *context, const char *doing, gesso_error *error) {
    (void)context;
    GLenum code = take_error();
    if (code == GL_OUT_OF_MEMORY) {
        return gesso_fail(error, "the GL driver ran out of memory while %s", doing);
    }
    return code == GL_NO_ERROR || gesso_fail(error, "GL error 0x%04x while %s", code, doing);
}

static gesso_driver describe_driver(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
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
    return driver;
}

gesso_context *gesso_context_create(const gesso_context_desc *desc, gesso_error *error) {
    gesso_context *context = gesso_allocate(1, sizeof *context, error);
    if (!context || !(context->headless = gesso_headless_create(desc && desc->software, error))) {
        free(context);
        return NULL;
    }
    gesso_gl_begin(context);
    context->driver = describe_driver();
    context->reads_pvrtc = gesso_lists_extension((const char *)glGetString(GL_EXTENSIONS),
                                                 "GL_IMG_texture_compression_pvrtc");
    glGenVertexArrays(1, &context->vertex_array);
    if (!gesso_gl_end(context, "starting", error)) {
        gesso_context_destroy(context);
        return NULL;
    }
    return context;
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
    gesso_gl_begin(context);
    glDeleteVertexArrays(1, &context->vertex_array);
    gesso_gl_end(context, "ending", NULL);
    gesso_headless_destroy(context->headless);
    free(context);
}

const gesso_driver *gesso_context_driver(const gesso_context *context) {
    return &context->driver;
}

bool gesso_context_finish(gesso_context *context, gesso_error *error) {
    gesso_gl_begin(context);
    glFinish();
    return gesso_gl_end(context, "drawing", error);
}
