/* A textured cube from the program's own interleaved vertices and pixels. */
#include <gesso/gesso.h>
#include <stdio.h>

enum {
    FACES = 6,
    CHECKS = 8
};

typedef struct vertex {
    float position[3], texcoord[2];
} vertex;

static gesso_mesh *make_cube(gesso_scene *scene, gesso_error *error) {
    vertex vertices[FACES * 4];
    uint16_t indices[FACES * 6];
    for (int i = 0; i < FACES * 4; i++) {
        int axis = i / 4 % 3;
        float side = i / 4 < 3 ? 1 : -1;
        vertex *corner = &vertices[i];
        corner->texcoord[0] = (float)(i & 1);
        corner->texcoord[1] = (float)(i >> 1 & 1);
        corner->position[axis] = side;
        corner->position[(axis + 1) % 3] = (2 * corner->texcoord[0] - 1) * side;
        corner->position[(axis + 2) % 3] = 2 * corner->texcoord[1] - 1;
    }
    for (int i = 0; i < FACES * 6; i++) {
        indices[i] = (uint16_t)(i / 6 * 4 + (int[]){0, 1, 2, 2, 1, 3}[i % 6]);
    }
    gesso_mesh_desc desc = {.vertex_count = FACES * 4,
                            .positions = {vertices->position, sizeof(vertex)},
                            .texcoords = {vertices->texcoord, sizeof(vertex)},
                            .indices = indices,
                            .index_count = FACES * 6,
                            .index_size = sizeof *indices};
    return gesso_mesh_create(scene, &desc, error);
}

static gesso_texture *make_checks(gesso_context *context, gesso_error *error) {
    const uint8_t colors[2][4] = {{240, 180, 85, 255}, {70, 120, 190, 255}};
    uint8_t pixels[CHECKS * CHECKS * 4];
    for (int i = 0; i < CHECKS * CHECKS * 4; i++) {
        pixels[i] = colors[(i / 4 + i / 4 / CHECKS) % 2][i % 4];
    }
    gesso_texture_desc desc = {CHECKS, CHECKS, .pixels = pixels, .sampling.magnify_nearest = true};
    return gesso_texture_create(context, &desc, error);
}

int main(void) {
    gesso_error error;
    gesso_context *context = gesso_context_create(NULL, &error);
    gesso_texture *checks = context ? make_checks(context, &error) : NULL;
    gesso_scene *scene = checks ? gesso_scene_create(context, NULL, &error) : NULL;
    gesso_mesh *cube = scene ? make_cube(scene, &error) : NULL;
    bool ok = cube &&
              gesso_scene_add_mesh(
                  scene, &(gesso_mesh_object_desc){cube, .material.textures = {checks}}, &error) &&
              gesso_scene_save(scene, &(gesso_camera){.eye = {4, 3.5, 5}},
                               &(gesso_capture_desc){.width = 800, .height = 600},
                               "textured_cube.png", &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_texture_destroy(checks);
    gesso_context_destroy(context);
    return !ok;
}
