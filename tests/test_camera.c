/* Moving a camera, judged by where it then sees a point. */
#include "support/support.h"

#include <gesso/view.h>
#include <math.h>

enum {
    WIDTH = 200,
    HEIGHT = 100
};

/* Both are 20 tall at the target, so five pixels a unit. */
static const gesso_camera PERSPECTIVE = {.eye = {0, 0, 10}, .fov_degrees = 90};
static const gesso_camera ORTHOGRAPHIC = {.eye = {0, 0, 10}, .ortho_height = 20};

/* From the middle of the picture, by the matrices that a shader is given. Returns the clip depth.
 */
static double assert_seen_at(gesso_camera camera, const double point[3], double x, double y) {
    gesso_view view = {camera, WIDTH, .height = HEIGHT};
    float matrices[2][16];
    gesso_view_matrix(&view, matrices[0]);
    gesso_view_projection(&view, matrices[1]);
    double steps[3][4] = {{point[0], point[1], point[2], 1}};
    for (int step = 0; step < 2; step++) {
        for (int i = 0; i < 16; i++) {
            steps[step + 1][i % 4] += matrices[step][i] * steps[step][i / 4];
        }
    }
    const double *clip = steps[2];
    assert_float_equal(clip[0] / clip[3] * WIDTH / 2, x, 1e-3);
    assert_float_equal(clip[1] / clip[3] * HEIGHT / 2, y, 1e-3);
    return clip[2] / clip[3];
}

static void rolling_panning_and_zooming_move_the_picture_as_stated(void **state) {
    (void)state;
    const double point[3] = {2, 0, 0};
    for (int i = 0; i < 2; i++) {
        gesso_camera camera = i ? ORTHOGRAPHIC : PERSPECTIVE;
        assert_float_equal(gesso_camera_height(&camera), 20, 1e-5);
        assert_seen_at(camera, point, 10, 0);
        gesso_camera_roll(&camera, 90);
        assert_seen_at(camera, point, 0, 10);
        gesso_camera_pan(&camera, 0.1, -0.3);
        assert_seen_at(camera, point, 10, -20);
        gesso_camera_zoom(&camera, 2);
        assert_seen_at(camera, point, 20, -40);
        assert_float_equal(gesso_camera_height(&camera), 10, 1e-5);
    }
}

static void turns_are_right_handed_and_come_in_the_order_x_y_z(void **state) {
    (void)state;
    const struct {
        double degrees[3], point[3], x, y;
    } cases[] = {{{90, 0, 0}, {0, 0, 2}, 0, -10},
                 {{0, 90, 0}, {0, 0, 2}, 10, 0},
                 {{0, 0, 90}, {2, 0, 0}, 0, 10},
                 {{90, 90, 0}, {0, 2, 0}, 10, 0},
                 {{0, 90, 90}, {0, 0, 2}, 0, 10}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        gesso_camera camera = ORTHOGRAPHIC;
        gesso_camera_turn(&camera, cases[i].degrees[0], cases[i].degrees[1], cases[i].degrees[2]);
        assert_seen_at(camera, cases[i].point, cases[i].x, cases[i].y);
    }
}

static void a_pixel_and_a_depth_lead_back_to_the_point_seen_there(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        gesso_view view = {i ? ORTHOGRAPHIC : PERSPECTIVE, WIDTH, .height = HEIGHT};
        gesso_camera_orbit(&view.camera, 25, -40);
        view.camera.near_distance = 3;
        view.camera.far_distance = 7;
        for (int is_far = 0; is_far < 2; is_far++) {
            double point[3];
            gesso_view_point(&view, 130, 10, is_far ? 7 : 3, point);
            assert_float_equal(assert_seen_at(view.camera, point, 30, -40), (is_far ? 1 : -1),
                               1e-5);
        }
    }
}

static void a_camera_that_defines_no_view_is_told_why(void **state) {
    (void)state;
    const struct {
        gesso_camera camera;
        const char *cause;
    } cases[] = {{{.eye = {1, 2, 3}, .target = {1, 2, 3}}, "same point"},
                 {{.eye = {NAN}}, "not finite"},
                 {{.up = {0, 0, 1}}, "line of sight"},
                 {{.fov_degrees = 180}, "field of view"},
                 {{.ortho_height = -1}, "orthographic height"}};
    gesso_error error;
    assert_ok(gesso_camera_check(&(gesso_camera){.eye = {0, 5, 0}}, &error));
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_false(gesso_camera_check(&cases[i].camera, &error));
        assert_contains(error.message, cases[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rolling_panning_and_zooming_move_the_picture_as_stated),
        cmocka_unit_test(turns_are_right_handed_and_come_in_the_order_x_y_z),
        cmocka_unit_test(a_pixel_and_a_depth_lead_back_to_the_point_seen_there),
        cmocka_unit_test(a_camera_that_defines_no_view_is_told_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
