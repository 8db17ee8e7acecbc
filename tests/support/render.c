#include "support/render.h"

#include <fcntl.h>
#include <spawn.h>
#include <spng.h>
#include <sys/wait.h>
#include <unistd.h>

static gesso_error error;

gesso_context *test_context(void) {
    static gesso_context *context;
    assert_ok(context || (context = gesso_context_create(NULL, &error)));
    return context;
}

static picture blank_picture(int width, int height) {
    return (picture){width, height, keep(calloc((size_t)width * height, 4))};
}

gesso_scene *flat_scene(void) {
    gesso_error error;
    gesso_scene *scene = gesso_scene_create(
        test_context(), &(gesso_scene_desc){.no_occlusion = true, .look = "flat"}, &error);
    assert_ok(scene);
    return scene;
}

const uint8_t *pixel_at(picture image, int x, int y) {
    require(x >= 0 && x < image.width && y >= 0 && y < image.height, "no pixel %d,%d", x, y);
    return image.rgba + 4 * ((size_t)y * image.width + x);
}

picture draw_list_picture(gesso_draw_list *list, gesso_camera camera, gesso_capture_desc desc) {
    picture image = blank_picture(desc.width, desc.height);
    gesso_capture *capture = gesso_capture_create(list, &desc, &error);
    assert_ok(capture && gesso_capture_read(capture, &camera, image.rgba, &error));
    gesso_capture_destroy(capture);
    return image;
}

picture scene_picture(gesso_scene *scene, gesso_camera camera, gesso_capture_desc desc) {
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(list && gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error));
    picture image = draw_list_picture(list, camera, desc);
    gesso_draw_list_destroy(list);
    return image;
}

picture read_png(const char *path) {
    size_t size;
    const char *bytes = read_bytes(path, &size);
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header;
    require(!spng_set_png_buffer(decoder, bytes, size) && !spng_get_ihdr(decoder, &header),
            "%s is no PNG", path);
    picture image = blank_picture((int)header.width, (int)header.height);
    assert_int_equal(spng_decode_image(decoder, image.rgba,
                                       (size_t)4 * header.width * header.height, SPNG_FMT_RGBA8,
                                       SPNG_DECODE_TRNS),
                     0);
    spng_ctx_free(decoder);
    return image;
}

static bool differ(const uint8_t *a, const uint8_t *b, int tolerance) {
    bool found = false;
    for (int channel = 0; channel < 4; channel++) {
        found |= abs(a[channel] - b[channel]) > tolerance;
    }
    return found;
}

size_t count_different(picture a, picture b, int tolerance) {
    require(a.width == b.width && a.height == b.height, "the sizes differ");
    size_t count = 0;
    for (size_t i = 0; i < (size_t)a.width * a.height; i++) {
        count += differ(a.rgba + 4 * i, b.rgba + 4 * i, tolerance);
    }
    return count;
}

void assert_color(const uint8_t *pixel, int red, int green, int blue, int alpha, int tolerance) {
    require(!differ(pixel, (uint8_t[]){red, green, blue, alpha}, tolerance),
            "%d,%d,%d,%d is not %d,%d,%d,%d", pixel[0], pixel[1], pixel[2], pixel[3], red, green,
            blue, alpha);
}

outcome run_program(const char *const *arguments) {
    const char *output = scratch_path(".output");
    const char *errors = scratch_path(".errors");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, output, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, errors, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    /* glibc 2.28 has no file action that changes the folder. */
    int here = open(".", O_PATH | O_CLOEXEC);
    pid_t child;
    bool runs = chdir(scratch_path("")) == 0 && posix_spawnp(&child, arguments[0], &actions, NULL,
                                                             (char **)arguments, environ) == 0;
    int status;
    require(fchdir(here) == 0 && close(here) == 0 && runs && waitpid(child, &status, 0) == child,
            "cannot run %s", arguments[0]);
    posix_spawn_file_actions_destroy(&actions);
    outcome result = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      .errors = read_bytes(errors, NULL)};
    result.output = read_bytes(output, &result.output_size);
    return result;
}

void assert_success(outcome result) {
    require(result.status == 0 && !*result.errors, "status %d: %s", result.status, result.errors);
}

void assert_failure(outcome result, int status, const char *cause) {
    require(result.status == status, "status %d, not %d: %s", result.status, status, result.errors);
    assert_contains(result.errors, cause);
    assert_memory_equal(result.errors, "gesso: ", strlen("gesso: "));
    assert_string_equal(strchr(result.errors, '\n'), "\n");
    assert_int_equal(result.output_size, 0);
}
