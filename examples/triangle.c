/* The smallest program: one draw call. */
#include <gesso/gesso.h>
#include <stdio.h>

static const char VERTEX[] = "attribute vec2 position; attribute vec3 color; varying vec3 tint;\n"
                             "void main() { tint = color; gl_Position = vec4(position, 0, 1); }";
static const char FRAGMENT[] = "varying mediump vec3 tint;\n"
                               "void main() { gl_FragColor = vec4(tint, 1); }";
/* x, y, red, green, blue */
static const float CORNERS[3][5] = {
    {-0.6F, -0.7F, 1, 0, 0}, {0.6F, -0.7F, 0, 1, 0}, {0, 0.7F, 0, 0, 1}};

static gesso_program *program;
static gesso_buffer *corners;

static bool start(gesso_app *app, gesso_error *error) {
    gesso_program_desc shaders = {.vertex.text = VERTEX, .fragment.text = FRAGMENT};
    gesso_buffer_desc data = {.data = CORNERS, .size = sizeof CORNERS};
    if (!(program = gesso_program_create(app->context, &shaders, error)) ||
        !(corners = gesso_buffer_create(app->context, &data, error))) {
        return false;
    }
    gesso_attribute attributes[] = {
        {"position", corners, .stride = sizeof CORNERS[0]},
        {"color", corners, .offset = 2 * sizeof(float), .stride = sizeof CORNERS[0]}};
    gesso_draw_call call = {.program = program, .attributes = attributes, .attribute_count = 2};
    return gesso_draw_list_add(app->list, &call, error);
}

static void stop(gesso_app *app) {
    (void)app;
    gesso_buffer_destroy(corners);
    gesso_program_destroy(program);
}

int main(void) {
    gesso_error error;
    if (gesso_app_run(&(gesso_app_desc){start, .stop = stop}, &error) != GESSO_APP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
