/* Billboards and lines on both back ends, against where a pinhole camera puts them. */
#include "shader_checks.h"

#include <math.h>

enum {
    SIDE = 64
};

/* With a quarter turn of view, a length at depth d spans 32 / d pixels. */
static const gesso_camera FROM_SIDE = {{8, 0, 0}, .fov_degrees = 90};

static gesso_scene *scene_on(int back_end) {
    gesso_scene_desc desc = {.spheres = back_end ? GESSO_SPHERES_GL : GESSO_SPHERES_CPU};
    gesso_scene *scene = gesso_scene_create(test_context(), &desc, &error);
    assert_ok(scene);
    return scene;
}

static picture draw(gesso_scene *scene, gesso_camera camera, int samples) {
    return scene_picture(scene, camera,
                         (gesso_capture_desc){SIDE, SIDE, samples, .background = "black"});
}

static double red_in_column(picture image, int x) {
    double sum = 0;
    for (int y = 0; y < SIDE; y++) {
        sum += pixel_at(image, x, y)[0] / 255.0;
    }
    return sum;
}

static void billboards_face_every_camera(void **state) {
    (void)state;
    gesso_texture *texture = texture_of(quarters());
    const gesso_camera cameras[] = {FROM_SIDE, {{0, 8 * 0.6, -8 * 0.8}, .fov_degrees = 90}};
    for (int back_end = 0; back_end < 2; back_end++) {
        gesso_scene *scene = scene_on(back_end);
        gesso_billboards_desc desc = {1, (float[3]){0}, {16}, .texture = texture};
        gesso_object *object = gesso_scene_add_billboards(scene, &desc, &error);
        assert_ok(object);
        assert_quarters(draw(scene, cameras[0], 1));
        assert_quarters(draw(scene, cameras[1], 4));
        desc = (gesso_billboards_desc){2,
                                       (float[]){0, 0, 4, 0, 0, -4},
                                       {2, 4},
                                       (float[]){1, 2},
                                       .colors = (uint32_t[]){0x800000, 0xffffff},
                                       .is_upright = true};
        assert_ok(gesso_object_update_billboards(object, &desc, &error));
        picture image = draw(scene, FROM_SIDE, 1);
        assert_float_equal(red_in_column(image, 14), 8 * 128 / 255.0, 0.1);
        assert_float_equal(red_in_column(image, 46), 16, 0.1);
        /* From above, upright ones are seen edge on. */
        image = draw(scene, (gesso_camera){{0, 8, 0}, .ortho_height = 16}, 1);
        assert_float_equal(red_in_column(image, 30), 0, 0);
        desc.centers = (float[6]){NAN};
        assert_false(gesso_object_update_billboards(object, &desc, &error));
        assert_false(gesso_object_update_lines(object, &(gesso_lines_desc){0}, &error));
        gesso_scene_destroy(scene);
    }
    gesso_texture_destroy(texture);
}

static void a_line_keeps_its_width_at_every_depth(void **state) {
    (void)state;
    for (int back_end = 0; back_end < 2; back_end++) {
        gesso_scene *scene = scene_on(back_end);
        /* It starts behind the eye, and ends at pixel 48. */
        gesso_lines_desc desc = {2, (float[]){12, 0, 8, -32, 0, -20}, .width = 4,
                                 .color = 0xff0000};
        gesso_object *object = gesso_scene_add_lines(scene, &desc, &error);
        assert_ok(object);
        for (int samples = 1; samples <= 9; samples += 8) {
            picture image = draw(scene, FROM_SIDE, samples);
            for (int x = 0; x < SIDE; x++) {
                assert_float_equal(red_in_column(image, x), x < 48 + 2 ? 4 : 0, 0.1);
            }
        }
        gesso_spheres_desc ball = {1, (float[3]){4}, .radius = 1, .colors = (uint32_t[]){0x0000ff}};
        assert_ok(gesso_scene_add_spheres(scene, &ball, &error));
        assert_true(pixel_at(draw(scene, FROM_SIDE, 1), 32, 32)[2] > 100);
        assert_ok(gesso_object_update_lines(object, &(gesso_lines_desc){0}, &error));
        assert_float_equal(red_in_column(draw(scene, FROM_SIDE, 1), 5), 0, 0);
        desc.point_count = 1;
        assert_null(gesso_scene_add_lines(scene, &desc, &error));
        gesso_scene_destroy(scene);
    }
}

static void particles_fly_on_parabolas_and_shrink_away(void **state) {
    (void)state;
    gesso_scene *scene = scene_on(0);
    gesso_emitter_desc desc = {.most = 1,
                               .seconds = 1e6F,
                               .size = 2,
                               .velocity = {0, 4, -2},
                               .gravity = 2,
                               .color = "red"};
    gesso_emitter *emitter = gesso_scene_add_emitter(scene, &desc, &error);
    assert_ok(emitter);
    gesso_emitter_emit(emitter, (float[]){0, -6, 0}, 1);
    gesso_emitter_emit(emitter, (float[]){0, 0, 0}, 1);
    assert_ok(gesso_emitter_advance(emitter, 0.5, &error) &&
              gesso_emitter_advance(emitter, 1.5, &error));
    /* It is 4 up and 4 to the right, and the first has made way for it. */
    picture image = draw(scene, FROM_SIDE, 1);
    assert_color(pixel_at(image, 48, 16), 255, 0, 0, 255, 0);
    assert_float_equal(red_in_column(image, 48), 8, 0.1);
    assert_ok(gesso_emitter_advance(emitter, 1e6, &error));
    assert_float_equal(red_in_column(draw(scene, FROM_SIDE, 1), 48), 0, 0);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(billboards_face_every_camera),
        cmocka_unit_test(a_line_keeps_its_width_at_every_depth),
        cmocka_unit_test(particles_fly_on_parabolas_and_shrink_away)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
