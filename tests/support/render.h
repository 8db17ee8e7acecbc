/* For tests that draw, or that run the command. */
#ifndef TESTS_SUPPORT_RENDER_H
#define TESTS_SUPPORT_RENDER_H

#include "support/support.h"

#include <gesso/gesso.h>

/* One context for the whole program. A machine with no GL fails here. */
gesso_context *test_context(void);

/* A scene that shows colours as they are given. */
gesso_scene *flat_scene(void);

/* RGBA with straight alpha, top row first. It lasts until the program ends. */
typedef struct picture {
    int width, height;
    uint8_t *rgba;
} picture;

const uint8_t *pixel_at(picture image, int x, int y);
picture draw_list_picture(gesso_draw_list *list, gesso_camera camera, gesso_capture_desc desc);
picture scene_picture(gesso_scene *scene, gesso_camera camera, gesso_capture_desc desc);
/* Through libspng. */
picture read_png(const char *path);

/* How many pixels have a channel that differs by more than `tolerance`. */
size_t count_different(picture a, picture b, int tolerance);
void assert_color(const uint8_t *pixel, int red, int green, int blue, int alpha, int tolerance);

typedef struct outcome {
    int status;
    const char *output, *errors;
    size_t output_size;
} outcome;

/* Runs a program in the scratch folder, with no shell. The arguments end with NULL. */
outcome run_program(const char *const *arguments);
#define run_gesso(...) run_program((const char *[]){(GESSO_BUILD_DIR "/gesso"), __VA_ARGS__, NULL})

void assert_success(outcome result);
/* One line on standard error that holds `cause`, and nothing on standard output. */
void assert_failure(outcome result, int status, const char *cause);

#endif
