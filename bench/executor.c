/* Times 10,000 small draws, each with its own uniforms, through the executor and by hand. */
#include "by_hand.h"
#include "timing.h"

#include <math.h>
#include <string.h>

enum {
    COLUMNS = 100,
    DRAWS = COLUMNS * COLUMNS,
    SIDE = 512,
    ROUNDS = 150
};

static const char *const VERTEX = "attribute vec3 position; uniform mat4 matrix;\n"
                                  "void main() { gl_Position = matrix * vec4(position, 1); }";
static const char *const FRAGMENT =
    "uniform mediump vec4 color; void main() { gl_FragColor = color; }";

static float matrices[DRAWS][16], colors[DRAWS][4];

typedef struct by_hand {
    GLuint program, vertex_array;
    GLint matrix, color;
    GLsizei index_count;
} by_hand;

typedef struct by_list {
    gesso_program *program;
    gesso_buffer *positions, *indices;
    gesso_draw_list *list;
} by_list;

static void place_cubes(void) {
    for (int i = 0; i < DRAWS; i++) {
        int row = i / COLUMNS;
        float x = ((float)(i % COLUMNS) + 0.5F) / COLUMNS;
        float y = ((float)row + 0.5F) / COLUMNS;
        float size = 0.8F / COLUMNS;
        memcpy(matrices[i],
               (float[16]){size, [5] = size, [10] = size, [12] = 2 * x - 1, 2 * y - 1, 0, 1},
               sizeof matrices[i]);
        memcpy(colors[i], (float[4]){x, y, 0.5F, 1}, sizeof colors[i]);
    }
}

static by_hand prepare_by_hand(const gesso_mesh_data *cube) {
    by_hand gl = {link_program(VERTEX, FRAGMENT),
                  .index_count = (GLsizei)(3 * cube->triangle_count)};
    gl.matrix = glGetUniformLocation(gl.program, "matrix");
    gl.color = glGetUniformLocation(gl.program, "color");
    glGenVertexArrays(1, &gl.vertex_array);
    glBindVertexArray(gl.vertex_array);
    fill_buffer(GL_ARRAY_BUFFER, cube->positions, cube->vertex_count * sizeof *cube->positions);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, cube->triangles,
                cube->triangle_count * sizeof *cube->triangles);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    return gl;
}

/* The framebuffer, viewport and culling are as the list left them. */
static void draw_by_hand(const by_hand *gl) {
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(gl->program);
    glBindVertexArray(gl->vertex_array);
    for (int i = 0; i < DRAWS; i++) {
        glUniformMatrix4fv(gl->matrix, 1, GL_FALSE, matrices[i]);
        glUniform4fv(gl->color, 1, colors[i]);
        glDrawElements(GL_TRIANGLES, gl->index_count, GL_UNSIGNED_INT, NULL);
    }
    glFinish();
}

static bool prepare_by_list(by_list *made, gesso_context *context, const gesso_mesh_data *cube,
                            gesso_error *error) {
    gesso_program_desc shaders = {.vertex.text = VERTEX, .fragment.text = FRAGMENT};
    gesso_buffer_desc positions = {cube->positions, cube->vertex_count * sizeof *cube->positions,
                                   0};
    gesso_buffer_desc indices = {cube->triangles, cube->triangle_count * sizeof *cube->triangles,
                                 4};
    bool ok = (made->program = gesso_program_create(context, &shaders, error)) &&
              (made->positions = gesso_buffer_create(context, &positions, error)) &&
              (made->indices = gesso_buffer_create(context, &indices, error)) &&
              (made->list = gesso_draw_list_create(context, error));
    for (int i = 0; ok && i < DRAWS; i++) {
        gesso_uniform uniforms[] = {{"matrix", GESSO_MAT4, .data = matrices[i]},
                                    {"color", GESSO_VEC4, .data = colors[i]}};
        gesso_draw_call call = {.clear.color = i == 0,
                                .program = made->program,
                                .attributes =
                                    &(gesso_attribute){"position", .buffer = made->positions},
                                .attribute_count = 1,
                                .indices = made->indices,
                                .uniforms = uniforms,
                                .uniform_count = 2,
                                .state.cull = GESSO_CULL_BACK};
        ok = gesso_draw_list_add(made->list, &call, error);
    }
    return ok;
}

/* The two take turns, and the best time of each counts. */
static bool compare(gesso_context *context, gesso_target *target, gesso_draw_list *list,
                    const by_hand *gl, gesso_error *error) {
    static uint8_t pictures[2][SIDE][SIDE][4];
    double best_ms[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        double start = now_ms();
        if (turn % 2) {
            draw_by_hand(gl);
        } else if (!gesso_draw_list_run(list, &(gesso_view){.width = SIDE, .height = SIDE}, target,
                                        error) ||
                   !gesso_context_finish(context, error)) {
            return false;
        }
        best_ms[turn % 2] = fmin(best_ms[turn % 2], now_ms() - start);
        if (!gesso_target_read(target, (gesso_rect){0, 0, SIDE, SIDE}, pictures[turn % 2], error)) {
            return false;
        }
    }
    if (memcmp(pictures[0], pictures[1], sizeof pictures[0]) != 0) {
        return gesso_fail(error, "the two pictures differ");
    }
    printf("{\"draws\":%d,\"executor_ms\":%.3f,\"by_hand_ms\":%.3f,\"ratio\":%.3f}\n", DRAWS,
           best_ms[0], best_ms[1], best_ms[0] / best_ms[1]);
    return true;
}

int main(void) {
    gesso_error error;
    gesso_mesh_data cube = {0};
    by_list made = {0};
    place_cubes();
    gesso_context *context = gesso_context_create(NULL, &error);
    gesso_target_desc size = {.width = SIDE, .height = SIDE};
    gesso_target *target = context ? gesso_target_create(context, &size, &error) : NULL;
    bool ok = target && gesso_shape_make(&(gesso_shape_desc){0}, &cube, &error) &&
              prepare_by_list(&made, context, &cube, &error);
    if (ok) {
        by_hand gl = prepare_by_hand(&cube);
        ok = compare(context, target, made.list, &gl, &error);
    }
    gesso_mesh_data_release(&cube);
    gesso_draw_list_destroy(made.list);
    gesso_buffer_destroy(made.positions);
    gesso_buffer_destroy(made.indices);
    gesso_program_destroy(made.program);
    gesso_target_destroy(target);
    gesso_context_destroy(context);
    return exit_status(ok, &error);
}
