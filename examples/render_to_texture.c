/* One call draws ripples into a small target, and the next tiles the window with its texture. */
#include <gesso/gesso.h>
#include <stdio.h>

/* One triangle that covers the viewport, with no buffers. */
static const char COVER[] = "#version 300 es\n"
                            "out vec2 at;\n"
                            "void main() {\n"
                            "    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                            "    gl_Position = vec4(at * 2.0 - 1.0, 0, 1);\n"
                            "}";
static const char RIPPLES[] = "#version 300 es\n"
                              "precision highp float;\n"
                              "uniform float time; in vec2 at; out vec4 color;\n"
                              "void main() {\n"
                              "    float wave = cos(40.0 * distance(at, vec2(0.5)) - 4.0 * time);\n"
                              "    color = vec4(at * (0.6 + 0.4 * wave), 0.5, 1);\n"
                              "}";
static const char TILES[] = "#version 300 es\n"
                            "precision highp float;\n"
                            "uniform sampler2D tile; in vec2 at; out vec4 color;\n"
                            "void main() { color = texture(tile, fract(at * vec2(4, 2))); }";

static gesso_program *ripples, *tiles;
static gesso_target *target;
static float seconds;

static gesso_program *covering(gesso_app *app, const char *fragment, gesso_error *error) {
    gesso_program_desc shaders = {.vertex.text = COVER, .fragment.text = fragment};
    return gesso_program_create(app->context, &shaders, error);
}

static bool start(gesso_app *app, gesso_error *error) {
    gesso_target_desc size = {.width = 256, .height = 256};
    if (!(ripples = covering(app, RIPPLES, error)) || !(tiles = covering(app, TILES, error)) ||
        !(target = gesso_target_create(app->context, &size, error))) {
        return false;
    }
    gesso_uniform time = {"time", GESSO_FLOAT, .data = &seconds};
    gesso_uniform tile = {"tile", GESSO_SAMPLER, .value.texture = gesso_target_texture(target)};
    gesso_draw_call first = {
        .target = target, .program = ripples, .count = 3, .uniforms = &time, .uniform_count = 1};
    gesso_draw_call second = {.program = tiles, .count = 3, .uniforms = &tile, .uniform_count = 1};
    return gesso_draw_list_add(app->list, &first, error) &&
           gesso_draw_list_add(app->list, &second, error);
}

static bool frame(gesso_app *app, gesso_error *error) {
    (void)error;
    seconds = (float)app->time;
    return true;
}

static void stop(gesso_app *app) {
    (void)app;
    gesso_target_destroy(target);
    gesso_program_destroy(tiles);
    gesso_program_destroy(ripples);
}

int main(void) {
    gesso_app_desc desc = {start, frame, .stop = stop, .width = 1024, .height = 512};
    gesso_error error;
    if (gesso_app_run(&desc, &error) != GESSO_APP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
