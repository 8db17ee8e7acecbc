/* STL is measured against formulas, and GLB is read back. */
#include "support/outputs.h"
#include "support/solids.h"

#include <math.h>

/* A shift, and a mirror image with a shift. */
static const float TWO_PLACES[32] = {1,  0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10,  0, 0, 1,
                                     -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -10, 0, 0, 1};

static solid export_solid(gesso_scene *scene) {
    gesso_error error;
    assert_ok(gesso_scene_export(scene, scratch_path("out.stl"), NULL, &error));
    gesso_scene_destroy(scene);
    solid shape = read_solid("out.stl");
    assert_int_equal(shape.open_edges, 0);
    return shape;
}

static void copies_of_spheres_are_closed_and_face_outward_even_when_mirrored(void **state) {
    (void)state;
    gesso_error error;
    gesso_scene *scene = flat_scene();
    gesso_spheres_desc desc = {3, (float[]){1, 2, 3, 1, 9, 3, 0, 0, 0}, .radii = (float[]){2, 1, 0},
                               .copies = {TWO_PLACES, 2, .origin = {0, 0, 100}}};
    assert_ok(gesso_scene_add_spheres(scene, &desc, &error));
    solid shape = export_solid(scene);
    assert_float_equal(shape.volume / (2 * 9 * 4 * M_PI / 3), 1, 0.01);
    assert_float_equal(shape.area / (2 * 5 * 4 * M_PI), 1, 0.01);
    assert_float_equal(shape.min[0], -13, 1e-4);
    assert_float_equal(shape.max[1], 10, 1e-4);
    assert_float_equal(shape.max[2], 105, 1e-4);
}

static void a_stick_is_a_closed_capsule(void **state) {
    (void)state;
    gesso_error error;
    gesso_scene *scene = flat_scene();
    gesso_sticks_desc desc = {1, (uint32_t[]){0, 1}, 2, (float[]){1, 1, 1, 3, 4, 7}, .radius = 1};
    assert_ok(gesso_scene_add_sticks(scene, &desc, &error));
    assert_float_equal(export_solid(scene).volume / (7 * M_PI + 4 * M_PI / 3), 1, 0.01);
}

static void a_mesh_faces_the_way_of_its_normals(void **state) {
    (void)state;
    gesso_error error;
    gesso_mesh_data cube;
    assert_ok(gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_CUBE, .radius = 1}, &cube, &error));
    for (size_t i = 0; i < cube.triangle_count; i++) {
        uint32_t first = cube.triangles[i][0];
        cube.triangles[i][0] = cube.triangles[i][1];
        cube.triangles[i][1] = first;
    }
    gesso_scene *scene = flat_scene();
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&cube);
    gesso_mesh_object_desc desc = {.mesh = gesso_mesh_create(scene, &arrays, &error)};
    assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
    assert_float_equal(export_solid(scene).volume, 8, 1e-5);
    gesso_mesh_data_release(&cube);
}

static void glb_keeps_colours_and_stores_copies_once(void **state) {
    (void)state;
    gesso_error error;
    gesso_scene *scene = flat_scene();
    gesso_spheres_desc desc = {1, (float[]){1, 2, 3}, .colors = (uint32_t[]){0x3060c0},
                               .copies = {TWO_PLACES, .count = 2}};
    gesso_object *ball = gesso_scene_add_spheres(scene, &desc, &error);
    assert_ok(gesso_object_set_translucency(ball, &(gesso_translucency){.opacity = 0.25F}, &error));
    assert_ok(gesso_scene_export(scene, scratch_path("out.glb"), NULL, &error));
    gesso_scene_destroy(scene);

    gesso_model *model =
        gesso_model_load(&(gesso_model_desc){.path = scratch_path("out.glb")}, &error);
    assert_ok(model);
    assert_int_equal(model->mesh_count, 1);
    assert_int_equal(model->instance_count, 2);
    assert_color(model->meshes->colors[0], 0x30, 0x60, 0xc0, 255, 1);
    assert_float_equal(model->materials[model->instances->material].base_color[3], 0.25, 1e-6);
    assert_float_equal(model->min[0], -12, 1e-4);
    assert_float_equal(model->max[2], 4, 1e-4);
    gesso_model_destroy(model);
}

static solid cut_shape(gesso_shape_desc shape, gesso_copies copies, gesso_cut cut) {
    gesso_error error;
    gesso_mesh_data data;
    assert_ok(gesso_shape_make(&shape, &data, &error));
    gesso_scene *scene = flat_scene();
    gesso_mesh_desc arrays = gesso_mesh_data_describe(&data);
    gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, &error), .copies = copies};
    assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
    assert_ok(gesso_scene_set_cut(scene, &cut, &error));
    gesso_mesh_data_release(&data);
    return export_solid(scene);
}

static void a_cut_cube_is_one_closed_shell(void **state) {
    (void)state;
    const gesso_shape_desc cube = {GESSO_SHAPE_CUBE, .radius = 1};
    gesso_cut cut = {
        3, .planes = {{{0.5, 0, 0}, {1, 0, 0}}, {{0, 0, 0}, {0, -1, 0}}, {{0, 0, 0}, {0, 0, 1}}}};
    solid notched = cut_shape(cube, (gesso_copies){0}, cut);
    assert_float_equal(notched.volume, 7.5, 1e-5);
    assert_float_equal(notched.area, 24, 1e-5);
    assert_int_equal(notched.crowded_edges, 0);
    cut.either = true;
    assert_float_equal(cut_shape(cube, (gesso_copies){0}, cut).volume, 1.5, 1e-5);
    /* Through four of its corners. */
    solid prism =
        cut_shape(cube, (gesso_copies){0}, (gesso_cut){1, .planes = {{.normal = {1, 1}}}});
    assert_float_equal(prism.area, 12 + 4 * sqrt(2), 1e-5);
    /* One copy stays whole, and the mirrored one loses three quarters. */
    cut = (gesso_cut){1, .planes = {{{-9.5, 0, 0}, {-1, 0, 0}}}};
    assert_float_equal(cut_shape(cube, (gesso_copies){TWO_PLACES, .count = 2}, cut).volume, 10,
                       1e-5);
}

/* A cap that covered a hole twice, once each way, would have the right volume but too much area. */
static void a_cap_leaves_the_hollows_open(void **state) {
    (void)state;
    enum {
        HOLLOWS = 9
    };
    gesso_error error;
    gesso_mesh_data cube;
    assert_ok(gesso_shape_make(&(gesso_shape_desc){GESSO_SHAPE_CUBE, .radius = 1}, &cube, &error));
    float corners[1 + HOLLOWS][36][3];
    for (int i = 0; i <= HOLLOWS; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        const float middle[3] = {5.0F * (float)column, 5.0F * (float)row + (float)(i % 2), 0};
        for (int k = 0; k < 3 * 36; k++) {
            float at = cube.positions[cube.triangles[k / 9][k / 3 % 3]][k % 3];
            corners[i][k / 3][k % 3] = i == HOLLOWS ? 10 * at : middle[k % 3] - at;
        }
    }
    gesso_scene *scene = flat_scene();
    gesso_mesh_desc arrays = {(size_t)36 * (1 + HOLLOWS), .positions = {.data = corners}};
    gesso_mesh_object_desc desc = {.mesh = gesso_mesh_create(scene, &arrays, &error)};
    assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
    assert_ok(
        gesso_scene_set_cut(scene, &(gesso_cut){1, .planes = {{.normal = {0, 0, 1}}}}, &error));
    solid half = export_solid(scene);
    assert_float_equal(half.volume, 4000 - 4 * HOLLOWS, 1e-3);
    assert_float_equal(half.area, 1600 + 8 * HOLLOWS, 1e-3);
    gesso_mesh_data_release(&cube);
}

static void the_command_writes_cut_geometry_and_refuses_what_has_none(void **state) {
    (void)state;
    write_text("atom.xyz", "1\n\nC 5 6 7\n");
    assert_success(run_gesso("atom.xyz", "--style", "spacefill", "--cut", "plane", "-o", "a.STL"));
    assert_float_equal(read_solid("a.STL").volume / (4 * M_PI / 3 * pow(1.7, 3)), 0.5, 0.01);
    assert_failure(run_gesso("a.STL", "-o", "a.STL"), 1, "a.STL");
    assert_success(run_gesso("a.STL", "--size", "8x8", "-o", "a.png"));
    assert_failure(run_gesso("a.png", "-o", "b.glb"), 1, "has no geometry");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_of_spheres_are_closed_and_face_outward_even_when_mirrored),
        cmocka_unit_test(a_stick_is_a_closed_capsule),
        cmocka_unit_test(a_mesh_faces_the_way_of_its_normals),
        cmocka_unit_test(glb_keeps_colours_and_stores_copies_once),
        cmocka_unit_test(a_cut_cube_is_one_closed_shell),
        cmocka_unit_test(a_cap_leaves_the_hollows_open),
        cmocka_unit_test(the_command_writes_cut_geometry_and_refuses_what_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
