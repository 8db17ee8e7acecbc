/* For tests that make their own draw calls. */
#ifndef TESTS_SUPPORT_CALLS_H
#define TESTS_SUPPORT_CALLS_H

#include "support/render.h"

/* GLSL ES 3.00 with the version, precision and `out vec4 color` declared. With no vertex shader,
 * three vertices cover the viewport, anticlockwise, at `uniform float z`. */
gesso_program *make_program(gesso_context *context, const char *vertex, const char *fragment);

/* One texel, 0xRRGGBBAA. */
gesso_texture *make_texel(gesso_context *context, uint32_t rgba);

/* As the target holds it, top row first. */
picture target_picture(gesso_target *target, int width, int height);

/* Fails unless just the pixels of `rect`, which counts from the bottom, have that 0xRRGGBBAA. */
void assert_only_rect(picture image, gesso_rect rect, uint32_t rgba);

bool rect_holds(gesso_rect rect, int x, int y);

#endif
