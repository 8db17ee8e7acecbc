#include "support/calls.h"

#include <arpa/inet.h>

static gesso_error error;

gesso_program *make_program(gesso_context *context, const char *vertex, const char *fragment) {
    const char *cover =
        "uniform float z; void main() {"
        "gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, z, 1); }";
    gesso_program_desc desc = {
        .vertex.text = formatted("#version 300 es\n%s", vertex ? vertex : cover),
        .fragment.text = formatted(
            "#version 300 es\nprecision highp float; precision highp int; out vec4 color;\n%s",
            fragment)};
    gesso_program *program = gesso_program_create(context, &desc, &error);
    assert_ok(program);
    return program;
}

gesso_texture *make_texel(gesso_context *context, uint32_t rgba) {
    gesso_texture_desc desc = {1, 1, .pixels = &(uint32_t){htonl(rgba)}};
    gesso_texture *texture = gesso_texture_create(context, &desc, &error);
    assert_ok(texture);
    return texture;
}

picture target_picture(gesso_target *target, int width, int height) {
    picture image = {width, height, keep(calloc((size_t)width * height, 4))};
    for (int y = 0; y < height; y++) {
        assert_ok(gesso_target_read(target, (gesso_rect){0, height - 1 - y, width, 1},
                                    image.rgba + (size_t)4 * y * width, &error));
    }
    return image;
}

bool rect_holds(gesso_rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

void assert_only_rect(picture image, gesso_rect rect, uint32_t rgba) {
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            uint32_t found;
            memcpy(&found, pixel_at(image, x, image.height - 1 - y), sizeof found);
            require((ntohl(found) == rgba) == rect_holds(rect, x, y), "pixel %d,%d is %08x", x, y,
                    ntohl(found));
        }
    }
}
