/* Whole pictures: framing, smooth edges, tiles, occlusion, and the same bytes every time. */
#include "support/rays.h"

#include <math.h>

static gesso_error error;

static gesso_scene *scene_of(gesso_scene_desc desc, gesso_spheres_desc spheres) {
    gesso_scene *scene = gesso_scene_create(test_context(), &desc, &error);
    assert_ok(scene && gesso_scene_add_spheres(scene, &spheres, &error));
    return scene;
}

static gesso_spheres_desc cloud(double width, double height) {
    enum {
        COUNT = 3000
    };
    static float centers[COUNT][3];
    static uint8_t groups[COUNT];
    uint64_t seed = 7;
    for (int i = 0; i < COUNT; i++) {
        centers[i][0] = (float)random_between(&seed, 100, 100 + width);
        centers[i][1] = (float)random_between(&seed, 0, height);
        centers[i][2] = (float)random_between(&seed, -8, 8);
        groups[i] = i % 2;
    }
    return (gesso_spheres_desc){COUNT, centers[0], .groups = groups};
}

static void framing_fills_the_frame_and_cuts_nothing(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        gesso_scene *scene = scene_of((gesso_scene_desc){.no_occlusion = true},
                                      i & 1 ? cloud(200, 20) : cloud(20, 60));
        gesso_framing framing = {.to_eye = {1, 0.5F, 2}, .orthographic = i & 2, .aspect = 2};
        picture image =
            scene_picture(scene, gesso_scene_frame(scene, &framing),
                          (gesso_capture_desc){400, 200, 1, .background = "transparent"});
        int low[2] = {400, 200};
        int high[2] = {0, 0};
        for (int p = 0; p < 400 * 200; p++) {
            for (int axis = 0; axis < 2 && image.rgba[4 * p + 3]; axis++) {
                int at = axis ? p / 400 : p % 400;
                low[axis] = at < low[axis] ? at : low[axis];
                high[axis] = at > high[axis] ? at : high[axis];
            }
        }
        assert_true(low[0] >= 9 && low[1] >= 4 && high[0] <= 390 && high[1] <= 195);
        assert_true(i & 1 ? high[0] - low[0] >= 377 : high[1] - low[1] >= 187);
        gesso_scene_destroy(scene);
    }
}

static void edges_are_as_opaque_as_they_are_covered_and_keep_their_colour(void **state) {
    (void)state;
    gesso_scene *scene =
        scene_of((gesso_scene_desc){.no_occlusion = true, .look = "flat"},
                 (gesso_spheres_desc){1, (float[3]){0}, .colors = &(uint32_t){0x3c78c8}});
    const int samples[] = {0, 4, 8, 64, 256};
    const double worst[] = {0.25, 0.35, 0.26, 0.08, 0.04};
    for (int i = 0; i < 5; i++) {
        picture image =
            scene_picture(scene, (gesso_camera){.ortho_height = 2.4F},
                          (gesso_capture_desc){24, 24, samples[i], .background = "transparent"});
        for (int p = 0; p < 24 * 24; p++) {
            int row = p / 24;
            int inside = 0;
            for (int y = 0; y < 40; y++) {
                for (int x = 0; x < 40; x++) {
                    inside += hypot(p % 24 - 12 + (x + 0.5) / 40, row - 12 + (y + 0.5) / 40) < 10;
                }
            }
            const uint8_t *pixel = image.rgba + 4 * p;
            require(fabs(pixel[3] / 255.0 - inside / 1600.0) <= worst[i],
                    "%d samples: alpha %d for %d", samples[i], pixel[3], inside);
            assert_true(!pixel[3] || !memcmp(pixel, (uint8_t[]){0x3c, 0x78, 0xc8}, 3));
        }
    }
    gesso_scene_destroy(scene);
}

static picture view_picture(gesso_draw_list *list, gesso_view view, gesso_rect tile) {
    view.tile = tile;
    picture image = {tile.width, tile.height, keep(calloc((size_t)tile.width * tile.height, 4))};
    gesso_target *target = gesso_target_create(
        test_context(), &(gesso_target_desc){tile.width, .height = tile.height}, &error);
    assert_ok(
        gesso_draw_list_run(list, &view, target, &error) &&
        gesso_target_read(target, (gesso_rect){0, 0, tile.width, tile.height}, image.rgba, &error));
    gesso_target_destroy(target);
    return image;
}

static void tiles_have_no_seams_in_occlusion_or_outlines(void **state) {
    (void)state;
    gesso_scene *scene = scene_of((gesso_scene_desc){.look = "illustrative"}, cloud(60, 30));
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    gesso_draw_list_add(list, &(gesso_draw_call){.clear.color = true}, &error);
    gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error);
    gesso_view view = {gesso_scene_frame(scene, NULL), 320, 180, .stage = GESSO_VIEW_SURVEY};
    assert_ok(gesso_draw_list_run(list, &view, NULL, &error));
    view.stage = GESSO_VIEW_PART;
    picture whole = view_picture(list, view, (gesso_rect){0, 0, 320, 180});
    for (int y = 61; y < 120; y++) {
        picture row = view_picture(list, view, (gesso_rect){77, y, 150, 1});
        assert_true(count_different(row, (picture){150, 1, (uint8_t *)pixel_at(whole, 77, y)}, 3) <=
                    2);
    }
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(scene);
}

static void a_picture_wider_than_any_target_is_whole(void **state) {
    (void)state;
    gesso_scene *scene =
        scene_of((gesso_scene_desc){.look = "flat"},
                 (gesso_spheres_desc){3, (float[]){-9990, 0, 0, 1, 0, 0, 9000, 1, 0}, .radius = 3});
    picture image = scene_picture(scene, (gesso_camera){.eye = {0, 0, 9}, .ortho_height = 10},
                                  (gesso_capture_desc){20000, 10, 1, .background = "transparent"});
    for (int x = 0; x < 20000; x++) {
        bool is_covered = fabs(x - 9.5) < 2.9 || fabs(x - 10000.5) < 2.9 || fabs(x - 18999.5) < 2.9;
        assert_int_equal(pixel_at(image, x, 4)[3], is_covered ? 255 : 0);
    }
    gesso_scene_destroy(scene);
}

/* A floor of small spheres with a square pit, seen at several zooms. */
static void occlusion_darkens_a_valley_at_any_zoom_and_leaves_no_halo(void **state) {
    (void)state;
    static float centers[61 * 61][3];
    for (int i = 0; i < 61 * 61; i++) {
        int x = i % 61 - 30;
        int y = i / 61 - 30;
        memcpy(centers[i], (float[3]){x, y, abs(x) < 4 && abs(y) < 4 ? -7 : 0}, sizeof *centers);
    }
    gesso_scene *scene = scene_of((gesso_scene_desc){.look = "flat"},
                                  (gesso_spheres_desc){61 * 61, .centers = centers[0]});
    for (int height = 40; height <= 360; height *= 3) {
        picture image =
            scene_picture(scene, (gesso_camera){.eye = {0, 0, 500}, .ortho_height = height},
                          (gesso_capture_desc){241, 241, .samples = 4});
        int aside = 18 * 241 / height;
        assert_true(pixel_at(image, 120, 120)[0] < 0.8 * pixel_at(image, 120 + aside, 120)[0]);
    }
    gesso_camera camera = {.eye = {15, 15, 500}, .target = {15, 15, 0}, .ortho_height = 16};
    picture before = scene_picture(scene, camera, (gesso_capture_desc){160, 160, .samples = 1});
    assert_ok(gesso_scene_add_spheres(
        scene, &(gesso_spheres_desc){1, (float[]){15, 15, 200}, .radius = 2}, &error));
    picture after = scene_picture(scene, camera, (gesso_capture_desc){160, 160, .samples = 1});
    for (int x = 103; x < 160; x++) {
        assert_true(abs(pixel_at(before, x, 80)[0] - pixel_at(after, x, 80)[0]) <= 12);
    }
    gesso_scene_destroy(scene);
}

static void occlusion_leaves_a_flat_slope_alone(void **state) {
    (void)state;
    gesso_scene *scene =
        gesso_scene_create(test_context(), &(gesso_scene_desc){.look = "flat"}, &error);
    gesso_mesh *plane =
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_PLANE}, &error);
    assert_ok(gesso_scene_add_mesh(
        scene, &(gesso_mesh_object_desc){plane, .material.color = {1, 1, 1}}, &error));
    picture image = scene_picture(scene, (gesso_camera){.eye = {2, 1.5, 4}},
                                  (gesso_capture_desc){320, .height = 200});
    for (int i = 0; i < 320 * 200; i++) {
        /* Coarse texels that the far edges cut dim them a little. */
        require(image.rgba[4 * i] >= (i / 320 < 100 || i % 320 < 110 ? 230 : 250), "pixel %d is %d",
                i, image.rgba[4 * i]);
    }
    gesso_scene_destroy(scene);
}

/* Of the middle 200 pixels squared of `now`, from those `shift` to their right in `before`. */
static double mean_change(picture before, picture now, int shift) {
    double sum = 0;
    for (int y = 100; y < 300; y++) {
        for (int x = 100; x < 300; x++) {
            sum += abs(pixel_at(now, x, y)[0] - pixel_at(before, x + shift, y)[0]);
        }
    }
    return sum / (200 * 200);
}

/* The scene slides a pixel a frame, across the cells of the pyramid, and each point is followed. */
static void occlusion_does_not_flicker_as_the_scene_moves(void **state) {
    (void)state;
    enum {
        SIDE = 400,
        STEPS = 16
    };
    gesso_scene *scene = scene_of((gesso_scene_desc){.look = "flat"}, cloud(20, 20));
    picture before = {0};
    for (int step = 0; step <= STEPS; step++) {
        double x = 110 + step * 0.05;
        gesso_camera camera = {.eye = {x, 10, 200}, .target = {x, 10, 0}, .ortho_height = 20};
        picture now = scene_picture(scene, camera, (gesso_capture_desc){SIDE, .height = SIDE});
        if (step > 0) {
            /* With the flat look all variation is occlusion, so other points differ widely. */
            assert_true(mean_change(before, now, 1) < 3 && mean_change(before, now, 10) > 30);
        }
        before = now;
    }
    gesso_scene_destroy(scene);
}

static picture first_picture;

static void check_same_picture(gesso_scene *scene) {
    gesso_spheres_desc spheres = cloud(60, 30);
    assert_ok(gesso_scene_add_spheres(scene, &spheres, &error));
    picture images[2];
    for (int i = 0; i < 2; i++) {
        use_threads(1 + 4 * i);
        images[i] = scene_picture(scene, gesso_scene_frame(scene, NULL),
                                  (gesso_capture_desc){320, .height = 180});
    }
    assert_int_equal(count_different(images[0], images[1], 0), 0);
    first_picture = first_picture.rgba ? first_picture : images[0];
    assert_true(count_different(images[0], first_picture, 4) < 100);
}

static void all_paths_and_thread_counts_give_one_picture(void **state) {
    (void)state;
    on_every_path(check_same_picture, (gesso_scene_desc){0});
}

static void a_later_call_is_hidden_by_the_scenes_depth(void **state) {
    (void)state;
    gesso_scene *scene = scene_of((gesso_scene_desc){.no_occlusion = true, .look = "flat"},
                                  (gesso_spheres_desc){1, .centers = (float[3]){0}});
    gesso_view view = {.camera.eye = {0, 0, 5}, .width = 100, .height = 100};
    gesso_uniform matrices[] = {{"view", .type = GESSO_MAT4}, {"projection", .type = GESSO_MAT4}};
    gesso_view_matrix(&view, matrices[0].value.floats);
    gesso_view_projection(&view, matrices[1].value.floats);
    gesso_program_desc source = {
        .vertex.text =
            "#version 300 es\nuniform mat4 view, projection;\nvoid main() { gl_Position = "
            "projection * view *\n"
            " vec4(gl_VertexID == 1 ? 9.0 : -3.0, gl_VertexID == 2 ? 9.0 : -3.0, 0.8, 1.0); }",
        .fragment.text =
            "#version 300 es\nout lowp vec4 c;\nvoid main() { c = vec4(1, 0, 0, 1); }"};
    gesso_draw_call wall = {.program = gesso_program_create(test_context(), &source, &error),
                            .count = 3,
                            .uniforms = matrices,
                            .uniform_count = 2,
                            .state.depth_test = GESSO_COMPARE_LESS};
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error);
    assert_ok(wall.program && gesso_draw_list_add(list, &wall, &error));
    picture image =
        draw_list_picture(list, view.camera, (gesso_capture_desc){100, 100, .samples = 1});
    /* The wall cuts the ball in a circle of radius 0.6, which is 26.7 pixels. */
    assert_color(pixel_at(image, 76, 50), 200, 200, 200, 255, 0);
    assert_color(pixel_at(image, 77, 50), 255, 0, 0, 255, 0);
    gesso_draw_list_destroy(list);
    gesso_program_destroy(wall.program);
    gesso_scene_destroy(scene);
}

static void depth_cue_fades_the_back_and_not_the_front(void **state) {
    (void)state;
    gesso_scene *scene =
        scene_of((gesso_scene_desc){.no_occlusion = true, .look = "flat"},
                 (gesso_spheres_desc){2, .centers = (float[]){-1, 0, 0, 1, 0, -500}});
    gesso_scene_set_depth_cue(scene, 0.5F, (float[]){0, 0, 1});
    picture image = scene_picture(scene, (gesso_camera){.ortho_height = 4},
                                  (gesso_capture_desc){40, .height = 40});
    assert_color(pixel_at(image, 10, 20), 200, 200, 200, 255, 1);
    assert_color(pixel_at(image, 30, 20), 100, 100, 228, 255, 1);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_fills_the_frame_and_cuts_nothing),
        cmocka_unit_test(edges_are_as_opaque_as_they_are_covered_and_keep_their_colour),
        cmocka_unit_test(tiles_have_no_seams_in_occlusion_or_outlines),
        cmocka_unit_test(a_picture_wider_than_any_target_is_whole),
        cmocka_unit_test(occlusion_darkens_a_valley_at_any_zoom_and_leaves_no_halo),
        cmocka_unit_test(occlusion_leaves_a_flat_slope_alone),
        cmocka_unit_test(occlusion_does_not_flicker_as_the_scene_moves),
        cmocka_unit_test(all_paths_and_thread_counts_give_one_picture),
        cmocka_unit_test(a_later_call_is_hidden_by_the_scenes_depth),
        cmocka_unit_test(depth_cue_fades_the_back_and_not_the_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
