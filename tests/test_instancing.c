/* Objects that share a mesh and a look reach the driver as one draw. */
#include "support/interpose.h"
#include "support/render.h"

enum {
    COLUMNS = 40,
    ROWS = 25,
    OBJECTS = COLUMNS * ROWS,
    CELL_PIXELS = 8
};

static gesso_error error;
static int draws, instances;

void glDrawElementsInstanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                             GLsizei instancecount) {
    draws++;
    instances += instancecount;
    DRIVERS(glDrawElementsInstanced)(mode, count, type, indices, instancecount);
}

static gesso_copies in_cell(int cell) {
    int row = cell / COLUMNS;
    return (gesso_copies){.origin = {cell % COLUMNS - (COLUMNS - 1) / 2.0, (ROWS - 1) / 2.0 - row}};
}

/* Object i stands in cell i + shift, and its colour says which it is. */
static void assert_one_draw(gesso_scene *scene, int shift) {
    draws = instances = 0;
    picture image = scene_picture(
        scene, (gesso_camera){.eye = {0, 0, 9}, .ortho_height = ROWS},
        (gesso_capture_desc){COLUMNS * CELL_PIXELS, ROWS * CELL_PIXELS, .samples = 1});
    assert_int_equal(draws, 1);
    assert_int_equal(instances, OBJECTS);
    for (int i = 0; i < OBJECTS; i++) {
        int cell = (i + shift) % OBJECTS;
        assert_color(pixel_at(image, cell % COLUMNS * CELL_PIXELS + CELL_PIXELS / 2,
                              cell / COLUMNS * CELL_PIXELS + CELL_PIXELS / 2),
                     i % COLUMNS * 5, i / COLUMNS * 10, 255, 255, 0);
    }
}

static void a_thousand_moving_objects_are_one_instanced_draw(void **state) {
    (void)state;
    gesso_scene_desc desc = {GESSO_SPHERES_GL, .no_occlusion = true, .look = "flat"};
    gesso_scene *scene = gesso_scene_create(test_context(), &desc, &error);
    assert_ok(scene);
    gesso_mesh *cube = gesso_mesh_create_shape(scene, &(gesso_shape_desc){.radius = 0.4F}, &error);
    assert_ok(cube);
    gesso_object *objects[OBJECTS];
    for (int i = 0; i < OBJECTS; i++) {
        int row = i / COLUMNS;
        gesso_mesh_object_desc object = {
            cube, .material.color = {(float)(i % COLUMNS * 5) / 255, (float)row * 10 / 255, 1},
            .copies = in_cell(i)};
        assert_ok((objects[i] = gesso_scene_add_mesh(scene, &object, &error)));
    }
    assert_one_draw(scene, 0);
    for (int i = 0; i < OBJECTS; i++) {
        gesso_copies place = in_cell((i + 7) % OBJECTS);
        assert_ok(gesso_object_place(objects[i], &place, &error));
    }
    assert_one_draw(scene, 7);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_moving_objects_are_one_instanced_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
