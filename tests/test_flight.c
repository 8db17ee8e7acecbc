/* Flights through saved scenes. */
#include "stage/flight.h"
#include "stage_checks.h"

static const char *const SIZE[] = {"--size", "60x40"};

static double distance_between(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void a_turn_keeps_its_distance_and_a_zoom_its_pace(void **state) {
    (void)state;
    gesso_camera front = {.eye = {0, 0, 100}}, side = {.eye = {1, 0, 0}};
    gesso_camera middle = gesso_camera_between(&front, &side, 0.5);
    assert_float_equal(middle.eye[0], 10 * M_SQRT1_2, 1e-3);
    assert_float_equal(middle.eye[2], 10 * M_SQRT1_2, 1e-3);
    assert_float_equal(middle.up[1], 1, 1e-5);
}

static void a_long_way_backs_off_and_has_no_jumps(void **state) {
    (void)state;
    enum {
        STEPS = 400
    };
    gesso_camera from = {.eye = {0, 0, 20}};
    gesso_camera to = {{200, 0, -50}, {200, 0, 0}, {1, 0, 0}, .ortho_height = 10};
    gesso_camera before = from;
    double tallest = 0;
    for (int i = 1; i <= STEPS; i++) {
        gesso_camera camera = gesso_camera_between(&from, &to, (double)i / STEPS);
        double height = gesso_camera_height(&camera);
        assert_ok(gesso_camera_check(&camera, &error));
        assert_true(distance_between(camera.target, before.target) < 0.03 * height);
        assert_float_equal(height / gesso_camera_height(&before), 1, 0.03);
        tallest = fmax(tallest, height);
        before = camera;
    }
    assert_true(tallest > 100);
}

static void write_scenes(void) {
    write_text("ball.xyz", "1\n\nO 0 0 0\n");
    write_text("red.gesso", "gesso-scene 1\ninput ball.xyz\ncolor #ff0000\nlook flat\nno-ao\n");
    write_text("blue.gesso",
               "gesso-scene 1\ncolor #0000ff\nlook flat\nno-ao\nzoom 0.5\ncaption B\n");
}

static void a_flight_ends_on_its_scenes_and_dissolves_between(void **state) {
    (void)state;
    write_scenes();
    assert_success(run_gesso("red.gesso", SIZE[0], SIZE[1], "-o", "red.png"));
    assert_success(run_gesso("ball.xyz", "blue.gesso", SIZE[0], SIZE[1], "-o", "blue.png"));
    assert_success(run_gesso("red.gesso", "--fly-to", "blue.gesso", "--frames", "5", SIZE[0],
                             SIZE[1], "-o", "f%d.png"));
    assert_true(are_same(read_png("f0.png"), read_png("red.png")));
    assert_true(are_same(read_png("f4.png"), read_png("blue.png")));
    assert_color(pixel_at(read_png("f2.png"), 30, 20), 128, 0, 128, 255, 1);
    assert_success(run_gesso("red.gesso", "--fly-to", "blue.gesso", "--frames", "5", SIZE[0],
                             SIZE[1], "--shard", "2/5", "-o", "g%d.png"));
    assert_same_bytes("f2.png", "g2.png");
}

static void each_leg_and_each_rest_has_its_time(void **state) {
    (void)state;
    write_scenes();
    assert_success(run_gesso("red.gesso", "--fly-to", "blue.gesso", "--fly-to", "red.gesso",
                             "--fps", "2", SIZE[0], SIZE[1], "-o", "tour/%d.png"));
    assert_int_equal(count_files("tour"), 18);
}

static void mistakes_are_named(void **state) {
    (void)state;
    write_scenes();
    write_text("bad.gesso", "gesso-scene 1\nselect resn HEM\n");
    assert_failure(run_gesso("red.gesso", "--fly-to", "bad.gesso", "-o", "h%d.png"), 1,
                   "bad.gesso:2");
    assert_failure(run_gesso("red.gesso", "--fly-to", "blue.gesso", "-o", "h.png"), 2,
                   "frames need");
    assert_failure(run_gesso("red.gesso", "--fly-to", "blue.gesso", "--spin", "9", "-o", "h%d.png"),
                   2, "only one");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turn_keeps_its_distance_and_a_zoom_its_pace),
        cmocka_unit_test(a_long_way_backs_off_and_has_no_jumps),
        cmocka_unit_test(a_flight_ends_on_its_scenes_and_dissolves_between),
        cmocka_unit_test(each_leg_and_each_rest_has_its_time),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, write_stage_inputs, NULL);
}
