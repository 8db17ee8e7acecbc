/* Two cubes that circle each other, lit per vertex by cubes.vsh and cubes.fsh. */
#include <cglm/cglm.h>
#include <gesso/gesso.h>
#include <stdio.h>
#include <string.h>

typedef struct cube {
    float color[3];
    float x;
} cube;

static cube cubes[] = {{{1, 0.4F, 0.4F}, -1.2F}, {{0.4F, 0.4F, 1}, 1.2F}};
static gesso_program *program;
static gesso_buffer *positions, *normals, *indices;

static bool upload(gesso_context *context, const gesso_mesh_data *mesh, gesso_error *error) {
    size_t size = mesh->vertex_count * sizeof *mesh->positions;
    gesso_buffer_desc triangles = {mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles,
                                   .index_size = 4};
    return (positions = gesso_buffer_create(
                context, &(gesso_buffer_desc){mesh->positions, .size = size}, error)) &&
           (normals = gesso_buffer_create(
                context, &(gesso_buffer_desc){mesh->normals, .size = size}, error)) &&
           (indices = gesso_buffer_create(context, &triangles, error));
}

static bool start(gesso_app *app, gesso_error *error) {
    gesso_program_desc shaders = {.vertex.path = FOLDER "/cubes.vsh",
                                  .fragment.path = FOLDER "/cubes.fsh"};
    gesso_mesh_data mesh;
    bool ok =
        gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_CUBE, .radius = 0.5F}, &mesh, error) &&
        upload(app->context, &mesh, error) &&
        (program = gesso_program_create(app->context, &shaders, error));
    gesso_mesh_data_release(&mesh);
    for (int i = 0; ok && i < 2; i++) {
        gesso_attribute attributes[] = {{"position", positions, .components = 3},
                                        {"normal", .buffer = normals}};
        gesso_uniform uniforms[] = {{"modelViewProjectionMatrix", .type = GESSO_MAT4},
                                    {"normalMatrix", .type = GESSO_MAT3},
                                    {"diffuseColor", GESSO_VEC3, .data = cubes[i].color}};
        gesso_draw_call call = {
            .program = program,
            .attributes = attributes,
            .attribute_count = 2,
            .indices = indices,
            .uniforms = uniforms,
            .uniform_count = 3,
            .state = {.depth_test = GESSO_COMPARE_LESS, .cull = GESSO_CULL_BACK},
            .user = &cubes[i]};
        ok = gesso_draw_list_add(app->list, &call, error);
    }
    return ok;
}

static void before_call(gesso_app *app, gesso_draw_call *call, const gesso_view *view) {
    float angle = (float)app->time / 2;
    mat4 matrix;
    mat4 projection;
    mat3 rotation;
    gesso_view_matrix(view, *matrix);
    gesso_view_projection(view, *projection);
    glm_rotate_y(matrix, angle, matrix);
    glm_translate_x(matrix, ((cube *)call->user)->x);
    glm_rotate(matrix, angle + 0.6F, (vec3){1, 1, 1});
    glm_mat4_pick3(matrix, rotation);
    glm_mat4_mul(projection, matrix, matrix);
    memcpy(&gesso_draw_call_uniform(call, "modelViewProjectionMatrix")->value, matrix,
           sizeof matrix);
    memcpy(&gesso_draw_call_uniform(call, "normalMatrix")->value, rotation, sizeof rotation);
}

static void stop(gesso_app *app) {
    (void)app;
    gesso_buffer_destroy(positions);
    gesso_buffer_destroy(normals);
    gesso_buffer_destroy(indices);
    gesso_program_destroy(program);
}

int main(void) {
    gesso_app_desc desc = {start, .before_call = before_call, .stop = stop,
                           .background = "#a6a6a6"};
    gesso_error error;
    if (gesso_app_run(&desc, &error) != GESSO_APP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
}
