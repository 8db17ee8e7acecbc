/* Looks against their formulas, on spheres and on meshes. */
#include "support/rays.h"

#include <math.h>

enum {
    SIDE = 48
};

static gesso_error error;
static const double COLOR[3] = {0xcc / 255.0, 0x66 / 255.0, 0x33 / 255.0};
static const gesso_camera CAMERA = {.eye = {0, 0, 5}, .fov_degrees = 35};
static const gesso_scene_desc PLAIN = {.no_occlusion = true, .to_light = {-1, 2, 2}};
static const gesso_capture_desc ONE_SAMPLE = {SIDE, SIDE, .samples = 1};
static const vec ROUND = {1, 1, 1};

/* Returns NaN where a step of the formula is too near to call. */
static double formula(const char *look, int channel, vec normal, vec to_light, vec to_eye,
                      double shininess) {
    double c = COLOR[channel];
    double d = fmax(vec_dot(normal, to_light), 0);
    vec mirrored = vec_add(vec_add((vec){0}, to_eye, -1), normal, 2 * vec_dot(normal, to_eye));
    double phong = c * d + 0.7 * pow(fmax(vec_dot(to_light, mirrored), 0), shininess);
    if (!strcmp(look, "cel")) {
        double f = 0.2 + d;
        double level = f < 0.3 ? 0.1 : f < 0.7 ? 0.5 : f < 0.8 ? 1 : 1.3;
        return fmin(fmin(fabs(f - 0.3), fabs(f - 0.7)), fabs(f - 0.8)) < 0.003 ? NAN : c * level;
    }
    if (!strcmp(look, "gooch")) {
        double cool = fmin((channel == 2 ? 0.6 : 0) + 0.45 * c, 1);
        double warm = fmin((channel == 2 ? 0 : 0.6) + 0.45 * c, 1);
        return cool + (warm - cool) * d + pow(fmax(vec_dot(to_eye, mirrored), 0), 32);
    }
    if (!strcmp(look, "rim")) {
        return phong + (channel == 1 ? 0.9 : 0) * pow(1.3 - fmax(vec_dot(normal, to_eye), 0), 8);
    }
    return !strcmp(look, "flat") ? c : !strcmp(look, "phong") ? phong : c * d;
}

static vec divide(vec a, vec by) {
    return (vec){a.x / by.x, a.y / by.y, a.z / by.z};
}

/* The scene holds an ellipsoid. With `lamp` the light is a point there. */
static void assert_follows(gesso_scene *scene, const char *look, vec radii, const vec *lamp,
                           double shininess) {
    picture image = scene_picture(scene, CAMERA, ONE_SAMPLE);
    int checked = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        ray along = ray_of(CAMERA, SIDE, SIDE, i % SIDE, SIDE - 1 - row);
        double depth = hit_sphere(
            (ray){divide(along.origin, radii), divide(along.direction, radii)}, (vec){0}, 1);
        vec point = vec_add(along.origin, along.direction, depth);
        vec normal = vec_unit(divide(divide(point, radii), radii));
        vec to_eye = vec_unit(vec_add(along.origin, point, -1));
        /* At the very edge a mesh is not quite its ellipsoid. */
        for (int channel = 0; channel < 3 && vec_dot(normal, to_eye) > 0.15; channel++) {
            vec to_light = vec_unit(lamp ? vec_add(*lamp, point, -1) : vec_of(PLAIN.to_light));
            double expected = formula(look, channel, normal, to_light, to_eye, shininess);
            require(isnan(expected) ||
                        fabs(image.rgba[4 * i + channel] - 255 * fmin(expected, 1)) <= 2,
                    "%s at %d,%d: %d, not %.1f", look, i % SIDE, row, image.rgba[4 * i + channel],
                    255 * expected);
            checked++;
        }
    }
    assert_true(checked > 1200);
}

static gesso_object *add_ball(gesso_scene *scene) {
    gesso_spheres_desc ball = {1, (float[3]){0}, .colors = &(uint32_t){0xcc6633}};
    gesso_object *object = gesso_scene_add_spheres(scene, &ball, &error);
    assert_ok(object);
    return object;
}

static gesso_look *use_look(gesso_scene *scene, const char *name) {
    gesso_look *look = gesso_scene_add_look(scene, name, &error);
    assert_ok(look);
    assert_ok(gesso_scene_set_look(scene, look, &error));
    return look;
}

static void check_classic_looks(gesso_scene *scene) {
    const char *names[] = {"flat", "lambert", "vertex", "phong", "cel", "gooch", "rim"};
    const vec shapes[] = {ROUND, ROUND, {1.4, 0.7, 0.9}};
    for (int shape = 0; shape < 3; shape++) {
        gesso_scene_clear(scene);
        vec radii = shapes[shape];
        float stretch[16] = {[0] = radii.x, [5] = radii.y, [10] = radii.z, [15] = 1};
        gesso_mesh *mesh = gesso_mesh_create_shape(
            scene, &(gesso_shape_desc){GESSO_SHAPE_SPHERE, .segments = 200}, &error);
        gesso_mesh_object_desc desc = {mesh, .material.color = {COLOR[0], COLOR[1], COLOR[2]},
                                       .copies.transforms = stretch};
        assert_ok(shape == 0 ? add_ball(scene) : gesso_scene_add_mesh(scene, &desc, &error));
        for (int i = 0; i < 7; i++) {
            use_look(scene, names[i]);
            assert_follows(scene, names[i], radii, NULL, 16);
        }
    }
}

static void classic_looks_equal_their_formulas(void **state) {
    (void)state;
    on_every_path(check_classic_looks, PLAIN);
}

static void vertex_light_is_found_at_the_vertices(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(
        test_context(), &(gesso_scene_desc){.no_occlusion = true, .to_light = {0, 0, 1}}, &error);
    const float positions[] = {-9, -9, 0, 9, -9, 0, 0, 18, 0};
    const float normals[] = {-0.8F, 0, 0.6F, 0.8F, 0, 0.6F, 0, 0.8F, 0.6F};
    gesso_mesh *mesh = gesso_mesh_create(
        scene, &(gesso_mesh_desc){3, .positions.data = positions, .normals.data = normals}, &error);
    assert_ok(gesso_scene_add_mesh(
        scene, &(gesso_mesh_object_desc){mesh, .material.color = {1, 1, 1}}, &error));
    use_look(scene, "vertex");
    assert_color(pixel_at(scene_picture(scene, CAMERA, ONE_SAMPLE), 24, 24), 153, 153, 153, 255, 1);
    use_look(scene, "lambert");
    assert_color(pixel_at(scene_picture(scene, CAMERA, ONE_SAMPLE), 24, 24), 233, 233, 233, 255, 1);
    gesso_scene_destroy(scene);
}

static void constants_and_point_lights_follow_the_formulas(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), &PLAIN, &error);
    add_ball(scene);
    gesso_look *look = use_look(scene, "phong");
    assert_ok(gesso_look_set_floats(look, "shininess", &(float){3}, 1, &error));
    assert_false(gesso_look_set_floats(look, "shine", &(float){3}, 1, &error));
    assert_contains(error.message, "shine");
    assert_false(gesso_look_set_floats(look, "shininess", (float[]){3, 4}, 2, &error));
    assert_follows(scene, "phong", ROUND, NULL, 3);
    /* Two halves of one lamp, the first in the world's frame and the second in the camera's. */
    gesso_light lamps[] = {{{1.5, 1, 2}, true, true, .color = {0.5F, 0.5F, 0.5F}},
                           {{1.5, 1, -3}, true, .color = {0.5F, 0.5F, 0.5F}}};
    assert_ok(gesso_scene_set_lights(scene, lamps, 2, &error));
    assert_follows(scene, "phong", ROUND, &(vec){1.5, 1, 2}, 3);
    gesso_scene_destroy(scene);
}

static void a_users_look_shades_one_object_and_its_errors_name_its_line(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), &PLAIN, &error);
    use_look(scene, "flat");
    add_ball(scene);
    gesso_object *second = add_ball(scene);
    assert_ok(gesso_object_place(second, &(gesso_copies){.origin = {1, 0, 0}}, &error));
    const char *path = write_text(
        "mine.glsl",
        "uniform float blue = 0.6;\nvec3 look(Surface s) {\n return vec3(s.color.gr, blue);\n}\n");
    assert_ok(gesso_object_set_look(second, gesso_scene_add_look(scene, path, &error), &error));
    picture image = scene_picture(scene, CAMERA, ONE_SAMPLE);
    assert_color(pixel_at(image, 20, 24), 0xcc, 0x66, 0x33, 255, 0);
    assert_color(pixel_at(image, 44, 24), 0x66, 0xcc, 153, 255, 0);
    assert_null(gesso_scene_add_look(
        scene, write_text("bad.glsl", "\nvec3 look(Surface s) {\n return nothing;\n}\n"), &error));
    assert_contains(error.message, "bad.glsl:3:");
    assert_null(gesso_scene_add_look(scene, "fong", &error));
    assert_contains(error.message, "phong");
    gesso_scene_destroy(scene);
}

static void the_srgb_curves_are_within_a_step(void **state) {
    (void)state;
    gesso_scene *scene = gesso_scene_create(test_context(), &PLAIN, &error);
    add_ball(scene);
    use_look(scene,
             write_text("curves.glsl",
                        "vec3 look(Surface s) {\n float v = floor(gl_FragCoord.x) / 255.0;\n"
                        " return vec3(to_linear(vec3(v)).x, to_srgb(vec3(v * v)).x, 0.0);\n}\n"));
    picture image = scene_picture(scene, (gesso_camera){.ortho_height = 0.001F},
                                  (gesso_capture_desc){256, 1, .samples = 1});
    for (int x = 0; x < 256; x++) {
        double v = x / 255.0;
        double linear = v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
        double encoded = v * v <= 0.0031308 ? v * v * 12.92 : 1.055 * pow(v * v, 1 / 2.4) - 0.055;
        assert_color(pixel_at(image, x, 0), (int)lround(255 * linear), (int)lround(255 * encoded),
                     0, 255, 1);
    }
    gesso_scene_destroy(scene);
}

static void illustrative_inks_silhouettes_and_borders_between_groups(void **state) {
    (void)state;
    for (uint8_t second_group = 0; second_group < 2; second_group++) {
        gesso_scene *scene = gesso_scene_create(
            test_context(), &(gesso_scene_desc){.no_occlusion = true, .look = "illustrative"},
            &error);
        gesso_spheres_desc pair = {2, (float[]){-0.1F, 0, 0, 0.12F, 0, 0},
                                   .groups = (uint8_t[]){0, second_group}};
        assert_ok(gesso_scene_add_spheres(scene, &pair, &error));
        picture image = scene_picture(scene, (gesso_camera){.ortho_height = 3},
                                      (gesso_capture_desc){300, 300, .samples = 1});
        int strokes = 0;
        for (int x = 1; x < 300; x++) {
            strokes += pixel_at(image, x, 150)[0] < 60 && pixel_at(image, x - 1, 150)[0] >= 60;
        }
        assert_int_equal(strokes, 2 + second_group);
        gesso_scene_destroy(scene);
    }
}

static void check_metal_and_emission(gesso_scene *scene) {
    const gesso_material materials[] = {{{1, 0, 0}, .roughness = 0.3F},
                                        {{1, 0, 0}, .metallic = 1, .roughness = 0.3F},
                                        {{0, 0, 0, 1}, {0.2F, 0.4F, 0.6F}, .metallic = 1}};
    const uint8_t *middles[3];
    for (int i = 0; i < 3; i++) {
        gesso_scene_clear(scene);
        gesso_mesh *mesh =
            gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_SPHERE}, &error);
        assert_ok(gesso_scene_add_mesh(
            scene, &(gesso_mesh_object_desc){mesh, .material = materials[i]}, &error));
        middles[i] = pixel_at(scene_picture(scene, CAMERA, ONE_SAMPLE), 24, 24);
    }
    assert_true(middles[0][1] > 120);
    assert_color(middles[1], 255, 0, 0, 255, 2);
    assert_color(middles[2], 51, 102, 153, 255, 1);

    /* A second light has GL shade. */
    const gesso_light lights[] = {{.at = {0, 0, 1}}, {.at = {0, 0, -1}}};
    assert_ok(gesso_scene_set_lights(scene, lights, 2, &error));
    assert_color(pixel_at(scene_picture(scene, CAMERA, ONE_SAMPLE), 24, 24), 51, 102, 153, 255, 1);
    assert_ok(gesso_scene_set_lights(scene, lights, 1, &error));

    /* What is drawn over a glow does not keep it. */
    gesso_mesh_object_desc shell = {
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){GESSO_SHAPE_SPHERE, .radius = 0.1F},
                                &error),
        materials[1], .copies.origin = {0, 0, 0.95}};
    assert_ok(gesso_scene_add_mesh(scene, &shell, &error));
    assert_in_range(pixel_at(scene_picture(scene, CAMERA, ONE_SAMPLE), 24, 24)[2], 0, 2);
}

static void pbr_metal_tints_its_reflections_and_emission_needs_no_light(void **state) {
    (void)state;
    on_every_path(check_metal_and_emission,
                  (gesso_scene_desc){.no_occlusion = true, .look = "pbr", .to_light = {0, 0, 1}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_looks_equal_their_formulas),
        cmocka_unit_test(vertex_light_is_found_at_the_vertices),
        cmocka_unit_test(constants_and_point_lights_follow_the_formulas),
        cmocka_unit_test(a_users_look_shades_one_object_and_its_errors_name_its_line),
        cmocka_unit_test(the_srgb_curves_are_within_a_step),
        cmocka_unit_test(illustrative_inks_silhouettes_and_borders_between_groups),
        cmocka_unit_test(pbr_metal_tints_its_reflections_and_emission_needs_no_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
