/* Times 10,000 cubes that each move in every frame: as objects of a scene, and as one instanced
 * draw written by hand. Both are lit by Lambert's law at each pixel, and the pictures must agree.
 */
#include "by_hand.h"
#include "timing.h"

#include <cglm/cglm.h>

enum {
    COLUMNS = 125,
    ROWS = 80,
    CUBES = COLUMNS * ROWS,
    SPACING = 3,
    ROUNDS = 30,
    /* Two rasterisers may disagree at the edges of faces, and nowhere else. */
    MOST_DIFFERENT_PIXELS = WIDTH * HEIGHT / 100,
    TOLERANCE = 2
};

static const char *const VERTEX =
    "#version 300 es\n"
    "uniform mat4 view, projection;\n"
    "in vec3 position; layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec4 color; layout(location = 3) in mat4 model;\n"
    "out vec3 facing, paint;\n"
    "void main() {\n"
    "    facing = mat3(view) * (mat3(model) * normal);\n"
    "    paint = color.rgb;\n"
    "    gl_Position = projection * (view * (model * vec4(position, 1)));\n"
    "}\n";
static const char *const FRAGMENT =
    "#version 300 es\nprecision highp float;\n"
    "uniform vec3 to_light; in vec3 facing, paint; out vec4 pixel;\n"
    "void main() { pixel = vec4(paint * max(dot(normalize(facing), to_light), 0.0), 1); }\n";
static const gesso_scene_desc SCENE = {
    .no_occlusion = true, .to_light = {-0.36F, 0.48F, 0.8F}, .look = "lambert"};

static mat4 places[CUBES];
static vec4 colors[CUBES];
static gesso_object *objects[CUBES];

typedef struct by_hand {
    GLuint program, vertex_array, places, framebuffer;
    GLsizei index_count;
} by_hand;

static void move_cubes(int frame) {
    for (int i = 0; i < CUBES; i++) {
        int row = i / COLUMNS;
        vec3 at = {(float)(SPACING * (i % COLUMNS)), (float)(SPACING * row),
                   sinf((float)(i + frame))};
        glm_translate_make(places[i], at);
        glm_rotate(places[i], 0.05F * (float)(i + frame), (vec3){1, 2, 3});
        glm_vec4_copy((vec4){(float)(i % COLUMNS) / COLUMNS, (float)row / ROWS, 0.6F, 1},
                      colors[i]);
    }
}

static void point_attribute(GLuint location, GLint components, size_t stride, size_t offset,
                            GLuint divisor) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                          (const void *)offset); // NOLINT(performance-no-int-to-ptr)
    glVertexAttribDivisor(location, divisor);
}

static void attach(GLenum attachment, GLenum format) {
    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static by_hand prepare_by_hand(const gesso_mesh_data *cube, const gesso_view *view) {
    by_hand gl = {link_program(VERTEX, FRAGMENT),
                  .index_count = (GLsizei)(3 * cube->triangle_count)};
    float matrix[16];
    glUseProgram(gl.program);
    glUniform3fv(glGetUniformLocation(gl.program, "to_light"), 1, SCENE.to_light);
    gesso_view_matrix(view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(gl.program, "view"), 1, GL_FALSE, matrix);
    gesso_view_projection(view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(gl.program, "projection"), 1, GL_FALSE, matrix);
    glGenVertexArrays(1, &gl.vertex_array);
    glBindVertexArray(gl.vertex_array);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, cube->triangles,
                cube->triangle_count * sizeof *cube->triangles);
    fill_buffer(GL_ARRAY_BUFFER, cube->positions, cube->vertex_count * sizeof(vec3));
    point_attribute(0, 3, 0, 0, 0);
    fill_buffer(GL_ARRAY_BUFFER, cube->normals, cube->vertex_count * sizeof(vec3));
    point_attribute(1, 3, 0, 0, 0);
    fill_buffer(GL_ARRAY_BUFFER, colors, sizeof colors);
    point_attribute(2, 4, 0, 0, 1);
    gl.places = fill_buffer(GL_ARRAY_BUFFER, places, sizeof places);
    for (GLuint column = 0; column < 4; column++) {
        point_attribute(3 + column, 4, sizeof(mat4), column * sizeof(vec4), 1);
    }
    glGenFramebuffers(1, &gl.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    return gl;
}

static void draw_by_hand(const by_hand *gl) {
    glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffer);
    glViewport(0, 0, WIDTH, HEIGHT);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    glClearColor(1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(gl->program);
    glBindVertexArray(gl->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, gl->places);
    glBufferData(GL_ARRAY_BUFFER, sizeof places, places, GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, gl->index_count, GL_UNSIGNED_INT, NULL, CUBES);
    glFinish();
}

static bool add_cubes(gesso_scene *scene, const gesso_mesh_data *cube, gesso_error *error) {
    gesso_mesh_desc arrays = gesso_mesh_data_describe(cube);
    gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, error),
                                   .material.one_sided = true};
    bool ok = desc.mesh != NULL;
    for (int i = 0; ok && i < CUBES; i++) {
        glm_vec4_ucopy(colors[i], desc.material.color);
        desc.copies.transforms = places[i][0];
        ok = (objects[i] = gesso_scene_add_mesh(scene, &desc, error)) != NULL;
    }
    return ok;
}

static bool draw_by_scene(stage *set, gesso_error *error) {
    for (int i = 0; i < CUBES; i++) {
        if (!gesso_object_place(objects[i], &(gesso_copies){.transforms = places[i][0]}, error)) {
            return false;
        }
    }
    return stage_draw(set, error);
}

/* Call it with the hand-written framebuffer bound. */
static bool check_pictures(stage *set, gesso_error *error) {
    static uint8_t by_gl[WIDTH * HEIGHT][4];
    static uint8_t by_scene[WIDTH * HEIGHT][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, by_gl);
    if (!gesso_target_read(set->target, (gesso_rect){0, 0, WIDTH, HEIGHT}, by_scene, error)) {
        return false;
    }
    int different = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        different += abs(by_gl[i][0] - by_scene[i][0]) > TOLERANCE ||
                     abs(by_gl[i][2] - by_scene[i][2]) > TOLERANCE;
    }
    return different <= MOST_DIFFERENT_PIXELS ||
           gesso_fail(error, "the two pictures differ in %d pixels", different);
}

/* The two take turns. */
static bool compare(stage *set, const by_hand *gl, gesso_error *error) {
    double scene_ms[ROUNDS];
    double by_hand_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        move_cubes(round);
        double start = now_ms();
        if (!draw_by_scene(set, error)) {
            return false;
        }
        scene_ms[round] = now_ms() - start;
        draw_by_hand(gl);
        by_hand_ms[round] = now_ms() - start - scene_ms[round];
    }
    if (!check_pictures(set, error)) {
        return false;
    }
    printf("{\"cubes\":%d,\"scene_ms\":%.3f,\"by_hand_ms\":%.3f}\n", CUBES,
           steady_median(scene_ms, ROUNDS), steady_median(by_hand_ms, ROUNDS));
    return true;
}

int main(void) {
    gesso_error error;
    gesso_mesh_data cube = {0};
    stage set;
    move_cubes(0);
    gesso_scene *scene =
        stage_open(&set, true, &error) ? gesso_scene_create(set.context, &SCENE, &error) : NULL;
    bool ok = scene && gesso_shape_make(&(gesso_shape_desc){0}, &cube, &error) &&
              add_cubes(scene, &cube, &error) &&
              gesso_draw_list_add_producer(set.list, gesso_scene_producer(scene), &error);
    if (ok) {
        set.view.camera = gesso_scene_frame(scene, NULL);
        by_hand gl = prepare_by_hand(&cube, &set.view);
        ok = compare(&set, &gl, &error);
    }
    gesso_mesh_data_release(&cube);
    gesso_scene_destroy(scene);
    stage_close(&set);
    return exit_status(ok, &error);
}
