/* A host with its own GL context and framebuffer has Gesso draw in the middle of its frame. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <gesso/gesso.h>
#include <stdio.h>

enum {
    WIDTH = 640,
    HEIGHT = 360
};

/* What a toolkit's GL view does for you. */
static bool host_start(gesso_error *error) {
    const EGLint wishes[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8,
        EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wishes, &config, 1, &count) || count == 0) {
        return gesso_fail(error, "the host found no EGL display");
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return eglMakeCurrent(display, surface, surface, context) ||
           gesso_fail(error, "the host made no context");
}

static bool draw_with_gesso(gesso_error *error) {
    const float centers[] = {0, 0, 0, -0.76F, -0.59F, 0, 0.76F, -0.59F, 0};
    gesso_spheres_desc water = {3, centers, (float[]){1.52F, 1.2F, 1.2F},
                                .colors = (uint32_t[]){0xe03020, 0xffffff, 0xffffff}};
    gesso_context *context = gesso_context_create(&(gesso_context_desc){.hosted = true}, error);
    gesso_target *target = context ? gesso_target_wrap(context, 0, WIDTH, HEIGHT, error) : NULL;
    gesso_scene *scene = target ? gesso_scene_create(context, NULL, error) : NULL;
    gesso_draw_list *list = scene ? gesso_draw_list_create(context, error) : NULL;
    bool ok = list && gesso_scene_add_spheres(scene, &water, error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), error);
    if (ok) {
        /* A real host keeps all of the above, and does only this for each frame. */
        gesso_view view = {gesso_scene_frame(scene, NULL), .width = WIDTH, .height = HEIGHT};
        ok = gesso_draw_list_run(list, &view, target, error);
    }
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(scene);
    gesso_target_destroy(target);
    gesso_context_destroy(context);
    return ok;
}

static bool host_frame(gesso_error *error) {
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    /* The host's state neither confines Gesso nor is lost: the last clear paints only this bar. */
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, WIDTH, 20);
    glClearColor(1, 0.8F, 0, 1);
    if (!draw_with_gesso(error)) {
        return false;
    }
    glClear(GL_COLOR_BUFFER_BIT);

    static uint8_t rows[HEIGHT][WIDTH][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    gesso_image_writer_desc file = {.path = "embedding.png", .width = WIDTH, .height = HEIGHT};
    return gesso_image_save(&file, rows[HEIGHT - 1], -(ptrdiff_t)sizeof rows[0], error);
}

int main(void) {
    gesso_error error;
    if (!host_start(&error) || !host_frame(&error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
