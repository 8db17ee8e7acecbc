/* Changing a scene that has been drawn, and writing it to files. */
#include "shader_checks.h"
#include "support/structures.h"

#include <math.h>
#include <unistd.h>

enum {
    SIDE = 41,
    MIDDLE = 20
};

static gesso_scene *scene;
/* Ten pixels a unit, with a pixel's centre on the axis. */
static const gesso_camera FRONT = {.eye = {0, 0, 10}, .ortho_height = 4.1F};
static const gesso_capture_desc SQUARE = {SIDE, SIDE, .samples = 1};

static int start(void **state) {
    (void)state;
    scene = flat_scene();
    return 0;
}

static int stop(void **state) {
    (void)state;
    gesso_scene_destroy(scene);
    return 0;
}

static gesso_object *add_ball(float x, uint32_t color) {
    gesso_spheres_desc desc = {1, (float[]){x, 0, 0}, .colors = &color};
    gesso_object *ball = gesso_scene_add_spheres(scene, &desc, &error);
    assert_ok(ball);
    return ball;
}

static gesso_mesh *add_red_cube(double x) {
    gesso_mesh_object_desc cube = {
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.radius = 0.5F}, &error),
        .material.color = {1, 0, 0, 1}, .copies.origin = {x}};
    assert_ok(cube.mesh && gesso_scene_add_mesh(scene, &cube, &error));
    return cube.mesh;
}

/* The colours at x = -1 and 1. */
static void assert_shows(uint32_t left, uint32_t right) {
    picture image = scene_picture(scene, FRONT, SQUARE);
    for (int i = 0; i < 2; i++) {
        int color = (int)(i ? right : left);
        assert_color(pixel_at(image, i ? MIDDLE + 10 : MIDDLE - 10, MIDDLE), color >> 16,
                     color >> 8 & 0xff, color & 0xff, 255, 0);
    }
}

static void a_mesh_or_a_figure_takes_its_objects_and_no_others_with_it(void **state) {
    (void)state;
    gesso_mesh *cube = add_red_cube(-1);
    put_atom("A LIG 1 H1 H", 1, 0, 0);
    gesso_molecule *atom = take_molecule("");
    gesso_figure_desc desc = {.base = {.style = "spacefill", .color = "blue"}};
    gesso_figure *figure = gesso_scene_add_molecule(scene, atom, &desc, &error);
    gesso_molecule_destroy(atom);
    assert_ok(figure);
    assert_shows(0xff0000, 0x0000ff);
    gesso_mesh_destroy(cube);
    assert_shows(0xffffff, 0x0000ff);
    add_red_cube(-1);
    gesso_figure_destroy(figure);
    assert_shows(0xff0000, 0xffffff);
}

static void a_part_of_a_figure_can_be_destroyed_and_comes_back_with_an_update(void **state) {
    (void)state;
    put_atom("A LIG 1 H1 H", 1, 0, 0);
    gesso_molecule *atom = take_molecule("");
    gesso_figure_desc desc = {.base = {.style = "spacefill", .color = "blue"}};
    gesso_figure *figure = gesso_scene_add_molecule(scene, atom, &desc, &error);
    gesso_view view = {FRONT, SIDE, SIDE, .tile = {MIDDLE + 10, MIDDLE, 1, 1}};
    gesso_hit hit;
    assert_ok(figure && gesso_scene_find_hits(scene, &view, &hit, &error));
    gesso_object_destroy(hit.object);
    add_ball(-1, 0xff0000);
    assert_shows(0xff0000, 0xffffff);
    assert_ok(gesso_figure_update(figure, atom, NULL, &error));
    assert_shows(0xff0000, 0x0000ff);
    gesso_molecule_destroy(atom);
}

static void a_program_is_given_the_colours_of_copies(void **state) {
    (void)state;
    write_text("both.vs", "attribute vec3 vertexPosition; attribute vec4 vertexColor;\n"
                          "uniform mat4 mvp; uniform vec4 colDiffuse; varying vec4 shade;\n"
                          "void main() { shade = vertexColor * colDiffuse; gl_PointSize = 5.0;\n"
                          "gl_Position = mvp * vec4(vertexPosition, 1.0); }");
    gesso_program *both =
        program_of("both.fs", "varying vec4 shade; void main() { gl_FragColor = shade; }");
    assert_ok(both);
    gesso_scene_set_program(scene, both);
    const float places[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [12] = -1, [15] = 1},
                                 {[0] = 1, [5] = 1, [10] = 1, [12] = 1, [15] = 1}};
    gesso_copies copies = {places[0], 2, .colors = (uint32_t[]){0x804000, 0x004080}};
    const float corners[] = {-0.5F, -0.5F, 0, 0.5F, -0.5F, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0};
    const uint8_t greens[3][4] = {{0, 255, 0, 255}, {0, 255, 0, 255}, {0, 255, 0, 255}};
    for (int has_colors = 0; has_colors < 2; has_colors++) {
        gesso_mesh_desc arrays = {3, .positions.data = corners,
                                  .colors.data = has_colors ? greens : NULL};
        gesso_mesh_object_desc desc = {gesso_mesh_create(scene, &arrays, &error),
                                       .material.color = {0, 0, 1}, .copies = copies};
        assert_ok(gesso_scene_add_mesh(scene, &desc, &error));
        assert_shows(0x804000, 0x004080);
        gesso_scene_clear(scene);
    }
    assert_ok(gesso_scene_add_spheres(scene, &(gesso_spheres_desc){5, corners, .copies = copies},
                                      &error));
    assert_shows(0x804000, 0x004080);
    gesso_program_destroy(both);
}

static void another_scenes_look_is_refused(void **state) {
    (void)state;
    gesso_object *ball = add_ball(1, 0x0000ff);
    gesso_scene *other = gesso_scene_create(test_context(), NULL, &error);
    gesso_spheres_desc desc = {1, (float[3]){0},
                               .look = gesso_scene_add_look(other, "cel", &error)};
    assert_false(gesso_object_set_look(ball, desc.look, NULL) ||
                 gesso_scene_set_look(scene, desc.look, NULL) ||
                 gesso_scene_add_spheres(scene, &desc, NULL) ||
                 gesso_object_update_spheres(ball, &desc, &error));
    assert_contains(error.message, "another scene");
    gesso_scene_destroy(other);
    assert_shows(0xffffff, 0x0000ff);
}

static void an_update_of_spheres_takes_all_of_its_descriptor_or_none(void **state) {
    (void)state;
    gesso_object *ball = add_ball(1, 0x0000ff);
    const char *green = write_text("green.glsl", "vec3 look(Surface s) { return vec3(0, 1, 0); }");
    gesso_spheres_desc desc = {1, (float[]){-1, 0, 0}, .copies.origin = {NAN},
                               .look = gesso_scene_add_look(scene, green, &error)};
    assert_false(gesso_object_update_spheres(ball, &desc, &error));
    assert_shows(0xffffff, 0x0000ff);
    desc.copies.origin[0] = 0;
    assert_ok(gesso_object_update_spheres(ball, &desc, &error));
    assert_shows(0x00ff00, 0xffffff);
}

static void copies_with_no_transforms_and_sticks_with_no_point_are_refused(void **state) {
    (void)state;
    assert_false(gesso_object_place(add_ball(1, 0), &(gesso_copies){.count = 2}, &error));
    assert_contains(error.message, "2 copies need a transform each");
    gesso_sticks_desc sticks = {2, (uint32_t[]){0, 1, 1, 2}, 2, .points = (float[9]){1}};
    assert_null(gesso_scene_add_sticks(scene, &sticks, &error));
    assert_contains(error.message, "stick 1 ends at point 2");
}

static void a_model_that_fails_halfway_adds_nothing(void **state) {
    (void)state;
    add_ball(1, 0x0000ff);
    const char *path = write_text("left.obj", "v -2 -1 0\nv 0 -1 0\nv -1 1 0\nf 1 2 3\n");
    gesso_model *model = gesso_model_load(&(gesso_model_desc){.path = path}, &error);
    assert_ok(model);
    gesso_model twice = *model;
    twice.instances = (gesso_model_instance[]){model->instances[0], model->instances[0]};
    twice.instance_count = 2;
    twice.instances[1].transform[0] = INFINITY;
    assert_false(gesso_scene_add_model(scene, &twice, NULL, &error));
    gesso_model_destroy(model);
    assert_shows(0xffffff, 0x0000ff);
}

static void an_objects_program_comes_before_the_scenes_and_that_before_looks(void **state) {
    (void)state;
    gesso_program *green = program_of("g.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    gesso_program *black =
        program_of("k.frag", "void main() {\n"
                             "gl_FragColor = vec4(0, 0, 0, step(gl_PointCoord.x, 1.0)); }");
    assert_ok(green && black);
    add_red_cube(-1);
    gesso_object *ball = add_ball(1, 0x0000ff);
    gesso_object_set_program(ball, black);
    assert_shows(0xff0000, 0x000000);
    gesso_scene_set_program(scene, green);
    assert_shows(0x00ff00, 0x000000);
    gesso_scene_set_program(scene, NULL);
    gesso_object_set_program(ball, NULL);
    assert_shows(0xff0000, 0x0000ff);
    gesso_program_destroy(green);
    gesso_program_destroy(black);
}

static void a_cut_hides_the_spheres_whose_centres_it_removes(void **state) {
    (void)state;
    add_ball(-1, 0xff0000);
    add_ball(1, 0x0000ff);
    gesso_cut cut = {2, .planes = {{.normal = {1, 0, 0}}, {{0, -1, 0}, .normal = {0, 1, 0}}}};
    for (int either = 0; either < 2; either++) {
        cut.either = either;
        assert_int_equal(gesso_cut_removes(&cut, (double[]){-1, 0, 0}), either);
        assert_true(gesso_cut_removes(&cut, (double[]){1, 0, 0}));
        assert_false(gesso_cut_removes(&cut, (double[]){-1, -2, 0}));
        assert_ok(gesso_scene_set_cut(scene, &cut, &error));
        assert_shows(either ? 0xffffff : 0xff0000, 0xffffff);
    }
}

/* Seen from +x, the ball's nearest point is at 1, 0, 0, and each light falls on it at a cosine of
 * 0.6. */
static void lights_stand_in_the_cameras_frame_or_the_worlds(void **state) {
    (void)state;
    add_ball(0, 0xffffff);
    assert_ok(gesso_scene_set_look(scene, gesso_scene_add_look(scene, "lambert", &error), &error));
    const gesso_light lights[] = {{.at = {0, 4, 3}},
                                  {{3, 4, 0}, .in_world = true},
                                  {{4, 4, 0}, .is_point = true, .in_world = true},
                                  {{0, 4, -6}, .is_point = true}};
    for (size_t i = 0; i < sizeof lights / sizeof lights[0]; i++) {
        assert_ok(gesso_scene_set_lights(scene, &lights[i], 1, &error));
        picture image =
            scene_picture(scene, (gesso_camera){.eye = {10}, .ortho_height = 4.1F}, SQUARE);
        assert_color(pixel_at(image, MIDDLE, MIDDLE), 153, 153, 153, 255, 1);
    }
    assert_false(gesso_scene_set_lights(scene, &(gesso_light){{1}, .color = {NAN}}, 1, &error));
}

static void a_scene_saved_with_no_camera_is_in_the_middle(void **state) {
    (void)state;
    add_ball(500, 0xff0000);
    assert_ok(gesso_scene_save(scene, NULL, &SQUARE, scratch_path("ball.png"), &error));
    picture image = read_png(scratch_path("ball.png"));
    assert_color(pixel_at(image, MIDDLE, SIDE / 4), 255, 0, 0, 255, 0);
    assert_color(pixel_at(image, 0, 0), 255, 255, 255, 255, 0);
}

static void a_picture_and_its_depths_appear_only_when_committed(void **state) {
    (void)state;
    add_ball(1, 0xff0000);
    gesso_capture_desc usual = gesso_capture_defaults(NULL);
    assert_true(usual.width == 1920 && usual.height == 1080 && usual.samples > 1);
    gesso_image_writer_desc files[] = {
        gesso_capture_writer_desc(&SQUARE, scratch_path("both.png")),
        {scratch_path("both.pfm"), .width = SIDE, .height = SIDE, .is_depth = true}};
    gesso_image_writer *writers[] = {gesso_image_writer_create(&files[0], &error),
                                     gesso_image_writer_create(&files[1], &error)};
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(list && gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error));
    gesso_capture *capture = gesso_capture_create(list, &SQUARE, &error);
    assert_ok(capture && writers[0] && writers[1] &&
              gesso_capture_write(capture, &FRONT, writers[0], &error) &&
              gesso_scene_write_depth(scene, &FRONT, SIDE, SIDE, writers[1], &error));
    for (int i = 0; i < 2; i++) {
        assert_ok(gesso_image_writer_finish(writers[i], &error));
        assert_int_not_equal(access(files[i].path, F_OK), 0);
        assert_ok(gesso_image_writer_commit(writers[i], &error));
        gesso_image_writer_destroy(writers[i]);
    }
    assert_color(pixel_at(read_png(files[0].path), MIDDLE + 10, MIDDLE), 255, 0, 0, 255, 0);
    float depths[SIDE][SIDE];
    size_t size;
    const char *bytes = read_bytes(files[1].path, &size);
    memcpy(depths, bytes + size - sizeof depths, sizeof depths);
    assert_float_equal(depths[MIDDLE][MIDDLE + 16], 9.2, 1e-4);
    assert_true(isinf(depths[0][0]));
    gesso_capture_destroy(capture);
    gesso_draw_list_destroy(list);
}

#define WITH_SCENE(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SCENE(a_mesh_or_a_figure_takes_its_objects_and_no_others_with_it),
        WITH_SCENE(a_part_of_a_figure_can_be_destroyed_and_comes_back_with_an_update),
        WITH_SCENE(a_program_is_given_the_colours_of_copies),
        WITH_SCENE(another_scenes_look_is_refused),
        WITH_SCENE(an_update_of_spheres_takes_all_of_its_descriptor_or_none),
        WITH_SCENE(copies_with_no_transforms_and_sticks_with_no_point_are_refused),
        WITH_SCENE(a_model_that_fails_halfway_adds_nothing),
        WITH_SCENE(an_objects_program_comes_before_the_scenes_and_that_before_looks),
        WITH_SCENE(a_cut_hides_the_spheres_whose_centres_it_removes),
        WITH_SCENE(lights_stand_in_the_cameras_frame_or_the_worlds),
        WITH_SCENE(a_scene_saved_with_no_camera_is_in_the_middle),
        WITH_SCENE(a_picture_and_its_depths_appear_only_when_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
