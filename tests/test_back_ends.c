/* Shading on the CPU, against the GL driver's own run of the same shaders. */
#include "support/rays.h"

#include "base/memory.h"
#include "render/renderer.h"

enum {
    WIDTH = 150,
    HEIGHT = 91,
    MANY_SPHERES = 400,
    FEW_SPHERES = 12 /* their occlusion is smoothed */
};

static gesso_error error;

static gesso_scene *make_scene(const char *kernel, size_t count, bool no_occlusion) {
    setenv("GESSO_KERNEL", kernel, 1);
    gesso_scene *scene = gesso_scene_create(
        test_context(), &(gesso_scene_desc){GESSO_SPHERES_CPU, .no_occlusion = no_occlusion},
        &error);
    assert_ok(scene);
    float centers[MANY_SPHERES][3];
    uint32_t colors[MANY_SPHERES];
    uint8_t groups[MANY_SPHERES];
    uint64_t seed = 5;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            centers[i][axis] = (float)random_between(&seed, -1, 1);
        }
        colors[i] = (uint32_t)random_between(&seed, 0, 1 << 24);
        groups[i] = centers[i][0] > 0;
    }
    gesso_spheres_desc desc = {count, centers[0], .radius = count == FEW_SPHERES ? 0.6F : 0.16F,
                               .colors = colors, .groups = groups};
    assert_ok(gesso_scene_add_spheres(scene, &desc, &error));
    return scene;
}

static picture picture_with(gesso_scene *scene, gesso_look *look, gesso_camera camera,
                            gesso_capture_desc desc) {
    assert_ok(look);
    assert_ok(gesso_scene_set_look(scene, look, &error));
    return scene_picture(scene, camera, desc);
}

/* A speck that only GL can draw, as its texture is a target's. It gives the scene to GL. */
static gesso_object *add_speck(gesso_scene *scene, gesso_target *target) {
    gesso_mesh_object_desc desc = {
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.radius = 1e-6F}, &error),
        .material.textures = {gesso_target_texture(target)}};
    gesso_object *speck = gesso_scene_add_mesh(scene, &desc, &error);
    assert_ok(speck);
    return speck;
}

/* A look from a file is shaded by GL. */
static gesso_look *add_copy_of(gesso_scene *scene, const char *name) {
    const char *text = gesso_builtin_shader(formatted("looks/%s.glsl", name)).text;
    return gesso_scene_add_look(scene, write_text("copy.glsl", text), &error);
}

static void compare_looks(const char *kernel, size_t count, bool no_occlusion) {
    /* The first fills the frame to its edges. The last has a target with depth. */
    const gesso_camera cameras[] = {{.eye = {0.5, 0.3, 3}}, {.eye = {1, 2, 9}, .ortho_height = 4}};
    const gesso_capture_desc descs[] = {{WIDTH, HEIGHT, 1, .no_depth = true},
                                        {WIDTH, HEIGHT, 9, "transparent", .no_depth = true},
                                        {WIDTH, HEIGHT, 2, .background = "#204060"}};
    gesso_scene *scene = make_scene(kernel, count, no_occlusion);
    gesso_target *target =
        gesso_target_create(test_context(), &(gesso_target_desc){.width = 1, .height = 1}, &error);
    assert_ok(target);
    gesso_scene_set_depth_cue(scene, count == FEW_SPHERES ? 0.7F : 0, (float[3]){0.2F, 0.9F, 1});
    for (size_t i = 0; gesso_look_name(i); i++) {
        const char *name = gesso_look_name(i);
        gesso_look *own = gesso_scene_add_look(scene, name, &error);
        gesso_look *copy = add_copy_of(scene, name);
        for (size_t way = 0; way < 3; way++) {
            gesso_camera camera = cameras[(i + way) % 2];
            picture found = picture_with(scene, own, camera, descs[way]);
            picture shared = picture_with(scene, copy, camera, descs[way]);
            gesso_object *speck = add_speck(scene, target);
            picture by_gl = picture_with(scene, copy, camera, descs[way]);
            assert_true(scene->renderer->rasterizer == &GESSO_GL_BACK_END);
            gesso_object_destroy(speck);
            /* A step in a look, such as those of cel, may fall on either side of a pixel. */
            size_t wrong =
                GESSO_MAX(count_different(found, by_gl, 2), count_different(shared, by_gl, 2));
            require(wrong <= 2, "%s by %s, way %zu: %zu pixels differ", name, kernel, way, wrong);
        }
    }
    gesso_scene_destroy(scene);
    gesso_target_destroy(target);
}

static void every_look_equals_the_drivers_on_every_instruction_set(void **state) {
    (void)state;
    const char *kernels[] = {"baseline", "avx2", "avx512"};
    unsetenv("GESSO_KERNEL");
    for (int kernel = gesso_best_kernel(); kernel >= 0; kernel--) {
        compare_looks(kernels[kernel], MANY_SPHERES, false);
        compare_looks(kernels[kernel], FEW_SPHERES, false);
    }
    compare_looks("", MANY_SPHERES, true);
}

static void a_looks_constants_reach_the_cpu(void **state) {
    (void)state;
    gesso_scene *scene = make_scene("", MANY_SPHERES, false);
    const gesso_camera camera = {.eye = {0, 0, 5}};
    const gesso_capture_desc desc = {WIDTH, HEIGHT, 1, .no_depth = true};
    gesso_look *looks[] = {gesso_scene_add_look(scene, "gooch", &error),
                           add_copy_of(scene, "gooch")};
    picture before = picture_with(scene, looks[0], camera, desc);
    picture after[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(gesso_look_set_floats(looks[i], "warm", (float[3]){0.1F, 0.9F, 0.5F}, 3, &error));
        after[i] = picture_with(scene, looks[i], camera, desc);
    }
    assert_int_equal(count_different(after[0], after[1], 2), 0);
    assert_true(count_different(before, after[0], 20) > 2000);
    gesso_scene_destroy(scene);
}

static void calls_before_and_after_a_scene_keep_their_order(void **state) {
    (void)state;
    gesso_scene *scene = make_scene("", MANY_SPHERES, false);
    const gesso_camera camera = {.eye = {0, 0, 7}};
    picture alone =
        scene_picture(scene, camera, (gesso_capture_desc){WIDTH, HEIGHT, 1, .background = "red"});
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    gesso_draw_call red = {.clear = {.color = true, .rgba = {1, 0, 0, 1}}};
    gesso_draw_call blue = {.clear = {.color = true, .rgba = {0, 0, 1, 1}},
                            .state.scissor = {0, 0, WIDTH / 2, HEIGHT}};
    assert_ok(list && gesso_draw_list_add(list, &red, &error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error) &&
              gesso_draw_list_add(list, &blue, &error));
    for (int no_depth = 0; no_depth < 2; no_depth++) {
        picture found = draw_list_picture(
            list, camera, (gesso_capture_desc){WIDTH, HEIGHT, 1, .no_depth = no_depth});
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            const uint8_t *expected =
                i % WIDTH < WIDTH / 2 ? (uint8_t[4]){0, 0, 255, 255} : &alone.rgba[4 * i];
            assert_memory_equal(&found.rgba[4 * i], expected, 4);
        }
    }
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(scene);
}

static bool pick(void *scene, const gesso_view *view, gesso_frame *frame, gesso_error *cause) {
    (void)frame;
    gesso_view one = *view;
    one.tile = (gesso_rect){WIDTH / 2, HEIGHT / 2, 1, 1};
    return gesso_scene_find_hits(scene, &one, &(gesso_hit){0}, cause);
}

static void picking_within_a_frame_leaves_its_picture_alone(void **state) {
    (void)state;
    gesso_scene *scene = make_scene("", MANY_SPHERES, false);
    const gesso_camera camera = {.eye = {0, 0, 7}};
    const gesso_capture_desc desc = {WIDTH, HEIGHT, .samples = 4};
    picture alone = scene_picture(scene, camera, desc);
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(list && gesso_draw_list_add_producer(list, gesso_scene_producer(scene), &error) &&
              gesso_draw_list_add_producer(list, (gesso_producer){pick, scene}, &error));
    assert_int_equal(count_different(draw_list_picture(list, camera, desc), alone, 0), 0);
    gesso_draw_list_destroy(list);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_look_equals_the_drivers_on_every_instruction_set),
        cmocka_unit_test(a_looks_constants_reach_the_cpu),
        cmocka_unit_test(picking_within_a_frame_leaves_its_picture_alone),
        cmocka_unit_test(calls_before_and_after_a_scene_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
