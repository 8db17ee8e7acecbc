/* Skyboxes and light from an environment, against formulas; and the command's options for light. */
#include "support/command.h"

#include <math.h>

enum {
    ACROSS = 128,
    DOWN = ACROSS / 2,
    SIDE = 41
};

static const gesso_capture_desc SQUARE = {SIDE, SIDE, .samples = 1};
static const uint8_t FACE_COLORS[6][3] = {{255, 0, 0},   {0, 255, 255}, {0, 255, 0},
                                          {255, 0, 255}, {0, 0, 255},   {255, 255, 0}};
static gesso_error error;
static float panorama[DOWN][ACROSS][3];

static int encoded(double light) {
    return (int)lround(255 *
                       (light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

/* Each channel grows along one axis: 0.25 + 0.2 * direction. */
static gesso_environment_desc gradient(void) {
    for (int y = 0; y < DOWN; y++) {
        for (int x = 0; x < ACROSS; x++) {
            double latitude = M_PI / 2 - (y + 0.5) * M_PI / DOWN;
            double longitude = (x + 0.5) * M_PI / DOWN - M_PI;
            panorama[y][x][0] = (float)(0.25 + 0.2 * cos(latitude) * sin(longitude));
            panorama[y][x][1] = (float)(0.25 + 0.2 * sin(latitude));
            panorama[y][x][2] = (float)(0.25 - 0.2 * cos(latitude) * cos(longitude));
        }
    }
    return (gesso_environment_desc){.rgb = panorama[0][0], ACROSS, DOWN, .is_skybox = true};
}

static void assert_gradient(const uint8_t *pixel, vec direction, double slope, double scale,
                            int tolerance) {
    vec light = vec_add((vec){0.25, 0.25, 0.25}, vec_unit(direction), slope);
    assert_color(pixel, encoded(scale * light.x), encoded(scale * light.y),
                 encoded(scale * light.z), 255, tolerance);
}

static void check_skybox(gesso_scene *scene) {
    gesso_environment_desc desc = gradient();
    uint64_t seed = 4;
    for (int round = 0; round < 6; round++) {
        desc.exposure = (float)(round % 2);
        desc.turn_degrees = round < 4 ? 0 : 90;
        assert_ok(gesso_scene_set_environment(scene, &desc, &error));
        gesso_camera camera = {.eye = {random_between(&seed, -1, 1), random_between(&seed, -2, 2),
                                       random_between(&seed, -1, 1)},
                               .up = {0, 1, 0},
                               .fov_degrees = 120};
        picture image = scene_picture(scene, camera,
                                      (gesso_capture_desc){SIDE, SIDE, 1, .no_depth = round % 2});
        for (int i = 0; i < SIDE * SIDE; i += 7) {
            int row = SIDE - 1 - i / SIDE;
            vec seen = ray_of(camera, SIDE, SIDE, i % SIDE, row).direction;
            seen = round < 4 ? seen : (vec){-seen.z, seen.y, seen.x};
            assert_gradient(&image.rgba[4 * i], seen, 0.2, 1 + round % 2, 2);
        }
    }
    assert_ok(gesso_scene_set_environment(scene, NULL, &error));
    assert_color(scene_picture(scene, (gesso_camera){0}, SQUARE).rgba, 255, 255, 255, 255, 0);
}

static void a_skybox_shows_the_light_along_each_ray(void **state) {
    (void)state;
    on_every_path(check_skybox, (gesso_scene_desc){0});
}

/* A mirror shows the light along the reflected ray. Lambert's law keeps two thirds of a gradient.
 */
static void check_lighting(gesso_scene *scene) {
    gesso_environment_desc desc = gradient();
    desc.is_skybox = false;
    gesso_mesh *mesh =
        gesso_mesh_create_shape(scene, &(gesso_shape_desc){.kind = GESSO_SHAPE_SPHERE}, &error);
    gesso_object *ball =
        gesso_scene_add_mesh(scene, &(gesso_mesh_object_desc){.mesh = mesh}, &error);
    assert_ok(ball && gesso_scene_set_environment(scene, &desc, &error) &&
              gesso_scene_set_lights(scene, NULL, 0, &error));
    gesso_camera camera =
        gesso_scene_frame(scene, &(gesso_framing){.orthographic = true, .aspect = 1});
    for (int is_mirror = 0; is_mirror < 2; is_mirror++) {
        gesso_material material = gesso_material_defaults();
        material.metallic = (float)is_mirror;
        material.roughness = (float)!is_mirror;
        assert_ok(gesso_object_set_material(ball, &material, &error));
        picture image = scene_picture(scene, camera, SQUARE);
        assert_color(image.rgba, 255, 255, 255, 255, 0);
        for (int i = 0; i < 25; i++) {
            int x = 8 + i % 5 * 6;
            int y = 8 + i / 5 * 6;
            vec normal = {(x - 20) / (0.95 * 20.5), (20 - y) / (0.95 * 20.5), 0};
            normal.z = sqrt(1 - vec_dot(normal, normal));
            vec mirrored = vec_add((vec){0, 0, -1}, normal, 2 * normal.z);
            assert_gradient(pixel_at(image, x, y), is_mirror ? mirrored : normal,
                            is_mirror ? 0.2 : 0.4 / 3, 1, 4);
        }
    }
}

static void an_environment_lights_matt_and_mirroring_surfaces(void **state) {
    (void)state;
    on_every_path(check_lighting, (gesso_scene_desc){.no_occlusion = true, .look = "pbr"});
}

/* Squares of 16 pixels, each of a face's colour, or black for a face of -1. */
static const char *write_squares(const char *name, const int *faces, size_t across, size_t down) {
    uint8_t *pixels = keep(calloc(across * down * 256, 4));
    for (size_t i = 0; i < across * down * 256; i++) {
        int face = faces[i / (across * 256) * across + i % (across * 16) / 16];
        memcpy(pixels + 4 * i, face < 0 ? (uint8_t[3]){0} : FACE_COLORS[face], 3);
        pixels[4 * i + 3] = 255;
    }
    gesso_image_writer *writer = gesso_image_writer_create(
        &(gesso_image_writer_desc){
            .path = scratch_path(name), .width = across * 16, .height = down * 16},
        &error);
    assert_ok(writer && gesso_image_writer_write(writer, pixels, down * 16, 0, &error) &&
              gesso_image_writer_commit(writer, &error));
    gesso_image_writer_destroy(writer);
    return scratch_path(name);
}

static void six_faces_and_a_cross_each_lie_on_their_side(void **state) {
    (void)state;
    gesso_environment_desc descs[2] = {
        {write_squares("cross.png", (int[]){-1, 2, -1, -1, 1, 5, 0, 4, -1, 3, -1, -1}, 4, 3),
         .is_skybox = true},
        {.is_skybox = true}};
    for (int face = 0; face < 6; face++) {
        descs[1].faces[face] = write_squares(formatted("%d.png", face), &face, 1, 1);
    }
    gesso_scene *scene = flat_scene();
    for (int i = 0; i < 12; i++) {
        assert_ok(i % 6 || gesso_scene_set_environment(scene, &descs[i / 6], &error));
        gesso_camera camera = {.fov_degrees = 80};
        camera.target[i % 6 / 2] = i % 2 ? -1 : 1;
        const uint8_t *color = FACE_COLORS[i % 6];
        picture image = scene_picture(scene, camera, SQUARE);
        assert_color(pixel_at(image, 20, 20), color[0], color[1], color[2], 255, 1);
        assert_color(pixel_at(image, 1, 1), color[0], color[1], color[2], 255, 1);
    }
    descs[1].faces[3] = descs[0].path;
    assert_false(gesso_scene_set_environment(scene, &descs[1], &error));
    assert_contains(error.message, "cross.png: the faces of a cube must be squares");
    gesso_scene_destroy(scene);
}

/* Run-length coded rows of 16 pixels: the upper half is (0.5, 0.25, 0.125), the lower 16 times
 * that. */
static const char *write_radiance(const char *name, size_t missing_bytes) {
    uint8_t file[256] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n";
    size_t size = strlen((char *)file);
    for (int row = 0; row < 8; row++, size += 12) {
        memcpy(file + size,
               (uint8_t[]){2, 2, 0, 16, 144, 128, 144, 64, 144, 32, 144, row < 4 ? 128 : 132}, 12);
    }
    return write_bytes(name, file, size - missing_bytes);
}

static void the_command_shows_and_tone_maps_a_radiance_file(void **state) {
    (void)state;
    write_radiance("sky.hdr", 0);
    picture image =
        picture_from(run_gesso("cloud.pdb", "--skybox", "sky.hdr", "--eye", "0,0,300", "--up",
                               "0,1,0", "--fov", "90", "--size", "40x40", "-o", "out.png"));
    assert_color(pixel_at(image, 2, 2), encoded(0.5), encoded(0.25), encoded(0.125), 255, 1);
    const uint8_t *bright = pixel_at(image, 2, 37);
    assert_true(bright[0] < 255 && bright[0] > bright[1] && bright[1] > bright[2] &&
                bright[2] > 200);
    picture lit = picture_from(run_gesso("cloud.pdb", "--environment", "sky.hdr", "--exposure",
                                         "-20", "--size", "40x40", "-o", "out.png"));
    assert_color(lit.rgba, 255, 255, 255, 255, 0);
    assert_color(pixel_at(lit, 20, 20), pixel_at(lit, 20, 20)[1], pixel_at(lit, 20, 20)[2],
                 pixel_at(lit, 20, 20)[0], 255, 0);
}

static void bad_files_and_options_name_their_cause(void **state) {
    (void)state;
    write_radiance("cut.hdr", 20);
    write_text("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 60000\n");
    write_text("xyz.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 2\nabcdabcd");
    write_text("sky.exr", "\x76\x2f\x31\x01 and so on");
    write_squares("square.png", (int[]){0}, 1, 1);
    const struct {
        const char *option, *value, *cause;
        int status;
    } cases[] = {{"--skybox", "cut.hdr", "cut.hdr: the file is cut short", 1},
                 {"--skybox", "huge.hdr", "huge.hdr: an environment has at most", 1},
                 {"--skybox", "xyz.hdr", "xyz.hdr: a Radiance file must say", 1},
                 {"--skybox", "sky.exr", "sky.exr: OpenEXR is not supported", 1},
                 {"--environment", "square.png", "square.png: 16x16 is neither a panorama", 1},
                 {"--ao", "rays", "is not screen or world", 2},
                 {"--softness", "30", "from 0 to 20 degrees", 2},
                 {"--focus", "20", "--focus goes with --aperture", 2},
                 {"--exposure", "1", "go with --environment or --skybox", 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_failure(run_gesso("cloud.pdb", cases[i].option, cases[i].value, "-o", "bad.png"),
                       cases[i].status, cases[i].cause);
    }
}

static void best_is_its_parts_and_gives_way_to_each(void **state) {
    (void)state;
    sight seen = whole_cloud();
    picture best = draw_seeing(seen, "cloud.pdb", "--best");
    picture parts = draw_seeing(seen, "cloud.pdb", "--ao", "world", "--softness", "6", "--light",
                                "-0.53,0.6,0.6", "--samples", "16");
    assert_int_equal(count_different(best, parts, 1), 0);
    assert_true(
        count_different(best, draw_seeing(seen, "cloud.pdb", "--best", "--ao", "screen"), 8) > 100);
    assert_true(
        count_different(best, draw_seeing(seen, "cloud.pdb", "--best", "--softness", "0"), 8) > 20);
}

static void a_shard_of_a_turntable_equals_the_whole(void **state) {
    (void)state;
    const char *names[] = {"all%d.png", "part%d.png"};
    for (int i = 0; i < 2; i++) {
        assert_success(run_gesso("cloud.pdb", "--ao", "world", "--shadows", "--ground", "--zoom",
                                 "3", "--spin", "4", "--size", "64x48", "--samples", "1", "--shard",
                                 i ? "1/2" : "0/1", "-o", names[i]));
    }
    assert_int_equal(
        count_different(read_png(scratch_path("all3.png")), read_png(scratch_path("part3.png")), 0),
        0);
}

/* The sun is one texel, whose light on a matt surface is its radiance times its solid angle. */
static void a_parted_sun_keeps_its_place_and_its_power(void **state) {
    (void)state;
    gesso_environment_desc desc = gradient();
    const int x = 80;
    const int y = 20;
    panorama[y][x][0] = panorama[y][x][1] = panorama[y][x][2] = 600;
    desc.is_skybox = false;
    gesso_scene *scene = gesso_scene_create(
        test_context(), &(gesso_scene_desc){.look = "pbr", .no_occlusion = true}, &error);
    assert_ok(scene &&
              gesso_scene_add_spheres(
                  scene, &(gesso_spheres_desc){1, (float[3]){0}, .colors = (uint32_t[]){0x909090}},
                  &error));
    const gesso_camera camera = {.eye = {0, 0, 9}, .ortho_height = 2.2F};
    picture images[2];
    for (int parts = 0; parts < 2; parts++) {
        desc.parts_sun = parts;
        assert_ok(gesso_scene_set_environment(scene, &desc, &error));
        gesso_light sun = gesso_scene_sun(scene);
        assert_ok(gesso_scene_set_lights(scene, &sun, 1, &error));
        images[parts] = scene_picture(scene, camera, SQUARE);
    }
    assert_in_range(count_different(images[0], images[1], 12), 0, SIDE * SIDE / 20);
    gesso_light sun = gesso_scene_sun(scene);
    double latitude = M_PI / 2 - (y + 0.5) * M_PI / DOWN;
    double longitude = (x + 0.5) * M_PI / DOWN - M_PI;
    assert_float_equal(sun.at[0], cos(latitude) * sin(longitude), 0.01);
    assert_float_equal(sun.at[1], sin(latitude), 0.01);
    assert_float_equal(sun.at[2], -cos(latitude) * cos(longitude), 0.01);
    assert_float_equal(0.55 * sun.color[1], 600 * cos(latitude) * M_PI / DOWN / DOWN, 0.02);
    gesso_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skybox_shows_the_light_along_each_ray),
        cmocka_unit_test(an_environment_lights_matt_and_mirroring_surfaces),
        cmocka_unit_test(a_parted_sun_keeps_its_place_and_its_power),
        cmocka_unit_test(six_faces_and_a_cross_each_lie_on_their_side),
        cmocka_unit_test(the_command_shows_and_tone_maps_a_radiance_file),
        cmocka_unit_test(bad_files_and_options_name_their_cause),
        cmocka_unit_test(best_is_its_parts_and_gives_way_to_each),
        cmocka_unit_test(a_shard_of_a_turntable_equals_the_whole),
    };
    return cmocka_run_group_tests(tests, write_command_inputs, NULL);
}
