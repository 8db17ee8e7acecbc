/* Stands in for all of gl/ in a build with GESSO_GL=OFF. A context can be made, for what is drawn
 * in memory. No GL object can, so the functions that take one are never reached. */
#include "base/memory.h"
#include "gpu/objects.h"
#include "gpu/program.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

struct gesso_context {
    gesso_driver driver;
};

static bool refuse(gesso_error *error) {
    return gesso_fail_as(error, GESSO_ERROR_DRIVER,
                         "this needs OpenGL ES, which this build of Gesso lacks (GESSO_GL=OFF)");
}

static void *refuse_object(gesso_error *error) {
    refuse(error);
    return NULL;
}

gesso_context *gesso_context_create(const gesso_context_desc *desc, gesso_error *error) {
    const char *gpu = desc && desc->gpu ? desc->gpu : getenv("GESSO_GPU");
    if ((desc && desc->hosted) || (gpu && *gpu && strcmp(gpu, "software") != 0)) {
        return refuse_object(error);
    }
    gesso_context *context = gesso_allocate(1, sizeof *context, error);
    if (context) {
        /* It refuses no size, so that the next use of GL names the true cause. */
        context->driver = (gesso_driver){"none", true, INT_MAX, .largest_point = 1};
    }
    return context;
}

void gesso_context_destroy(gesso_context *context) {
    free(context);
}

const gesso_driver *gesso_context_driver(gesso_context *context) {
    return &context->driver;
}

bool gesso_context_finish(gesso_context *context, gesso_error *error) {
    return true;
}

gesso_context *gesso_context_adopt(void (*make_current)(void *owner), void *owner,
                                   gesso_error *error) {
    return refuse_object(error);
}

bool gesso_context_has_gpu(const gesso_context *context) {
    return false;
}

void gesso_release_egl_context(void) {
}

void gesso_gl_borrow_host(gesso_context *context) {
}

void gesso_gl_return_host(gesso_context *context) {
}

bool gesso_gl_has_extension(const char *name) {
    return false;
}

bool gesso_gl_reads_compressed(gesso_context *context, const gesso_image *image) {
    return false;
}

gesso_buffer *gesso_buffer_create(gesso_context *context, const gesso_buffer_desc *desc,
                                  gesso_error *error) {
    return refuse_object(error);
}

bool gesso_buffer_update(gesso_buffer *buffer, const void *data, size_t size, gesso_error *error) {
    return refuse(error);
}

bool gesso_buffer_refill(gesso_buffer **buffer, gesso_context *context,
                         const gesso_buffer_desc *desc, gesso_error *error) {
    return refuse(error);
}

void gesso_buffer_destroy(gesso_buffer *buffer) {
}

bool gesso_gl_texture_from_pixels(gesso_texture *texture, const void *pixels, gesso_error *error) {
    return refuse(error);
}

bool gesso_gl_texture_from_image(gesso_texture *texture, const gesso_image *image, size_t levels,
                                 gesso_error *error) {
    return refuse(error);
}

bool gesso_gl_texture_update(gesso_texture *texture, gesso_rect rect, const void *pixels,
                             int stride, gesso_error *error) {
    return refuse(error);
}

bool gesso_gl_texture_set_sampling(gesso_texture *texture, gesso_error *error) {
    return refuse(error);
}

bool gesso_gl_texture_read(gesso_texture *texture, void *rgba, gesso_error *error) {
    return refuse(error);
}

void gesso_gl_texture_delete(gesso_texture *texture) {
}

bool gesso_target_build(gesso_target *target, gesso_error *error) {
    return refuse(error);
}

gesso_target *gesso_target_wrap(gesso_context *context, uint32_t framebuffer, int width, int height,
                                gesso_error *error) {
    return refuse_object(error);
}

bool gesso_target_attach(gesso_target *target, gesso_target *second, gesso_error *error) {
    return refuse(error);
}

bool gesso_target_write(gesso_target *target, gesso_pixmap *pixmap, gesso_error *error) {
    return refuse(error);
}

bool gesso_target_copy(gesso_target *from, gesso_target *to, gesso_error *error) {
    return refuse(error);
}

bool gesso_target_read_at(gesso_target *target, size_t location, gesso_rect rect, void *pixels,
                          gesso_error *error) {
    return refuse(error);
}

void gesso_gl_target_delete(gesso_target *target) {
}

gesso_program *gesso_program_begin(gesso_context *context, gesso_error *error) {
    return refuse_object(error);
}

bool gesso_program_compile(gesso_program *program, int stage, const char *text,
                           char log[GESSO_LOG_BYTES]) {
    return false;
}

bool gesso_program_link(gesso_program *program, char log[GESSO_LOG_BYTES]) {
    return false;
}

bool gesso_program_reflect(gesso_program *program, gesso_error *error) {
    return refuse(error);
}

gesso_program *gesso_program_end(gesso_program *program, bool ok, gesso_error *error) {
    return refuse_object(error);
}

void gesso_program_destroy(gesso_program *program) {
}

gesso_program *gesso_program_cache_find(const gesso_context *context, uint64_t key) {
    return NULL;
}

void gesso_program_cache_add(gesso_program *program, uint64_t key) {
}

bool gesso_execute(gesso_context *context, const gesso_draw_call *call, gesso_target *target,
                   gesso_rect viewport, gesso_error *error) {
    return refuse(error);
}

bool gesso_execute_supplied(gesso_context *context, gesso_call_supply supply, gesso_target *target,
                            gesso_rect viewport, gesso_error *error) {
    return refuse(error);
}

bool gesso_query_begin(gesso_context *context, gesso_error *error) {
    return refuse(error);
}

bool gesso_query_end(gesso_context *context, bool *any_passed, gesso_error *error) {
    return refuse(error);
}

// NOLINTEND(misc-unused-parameters)
