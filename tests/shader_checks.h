/* For tests of users' shaders. */
#ifndef TESTS_SHADER_CHECKS_H
#define TESTS_SHADER_CHECKS_H

#include "support/render.h"

static gesso_error error;

static inline gesso_program *program_of(const char *name, const char *text) {
    return gesso_program_create(test_context(),
                                &(gesso_program_desc){.path = write_text(name, text)}, &error);
}

static inline picture producer_picture(gesso_producer producer, gesso_camera camera,
                                       gesso_capture_desc desc) {
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(list && gesso_draw_list_add_producer(list, producer, &error));
    picture image = draw_list_picture(list, camera, desc);
    gesso_draw_list_destroy(list);
    return image;
}

/* Destroys the program. */
static inline picture backdrop_picture(gesso_backdrop backdrop, gesso_capture_desc desc) {
    assert_ok(backdrop.program);
    picture image = producer_picture(gesso_backdrop_producer(&backdrop), (gesso_camera){0}, desc);
    gesso_program_destroy(backdrop.program);
    return image;
}

static inline const char *write_png(const char *name, picture image) {
    gesso_image_writer_desc file = {scratch_path(name), .width = (size_t)image.width,
                                    .height = (size_t)image.height, .has_alpha = true};
    assert_ok(gesso_image_save(&file, image.rgba, 0, &error));
    return file.path;
}

/* Red and green above, blue and white below. */
static inline picture quarters(void) {
    static uint8_t rgba[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    return (picture){2, 2, rgba};
}

static inline void assert_quarters(picture image) {
    int left = image.width / 4;
    int top = image.height / 4;
    assert_color(pixel_at(image, left, top), 255, 0, 0, 255, 1);
    assert_color(pixel_at(image, image.width - 1 - left, top), 0, 255, 0, 255, 1);
    assert_color(pixel_at(image, left, image.height - 1 - top), 0, 0, 255, 255, 1);
    assert_color(pixel_at(image, image.width - 1 - left, image.height - 1 - top), 255, 255, 255,
                 255, 1);
}

static inline gesso_texture *texture_of(picture image) {
    gesso_texture_desc desc = {image.width, image.height, .pixels = image.rgba,
                               .sampling = {true, .minify_nearest = true}};
    gesso_texture *texture = gesso_texture_create(test_context(), &desc, &error);
    assert_ok(texture);
    return texture;
}

#endif
