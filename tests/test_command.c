/* The command's pictures, against a ray cast. */
#include "support/command.h"

#include <math.h>

enum {
    PIXELS = CLOUD_WIDTH * CLOUD_HEIGHT,
    /* A pixel's centre may lie on an edge, closer than floats can tell. */
    EDGE_PIXELS = 4
};

static gesso_error error;

static answer cast_nth(sight seen, int pixel) {
    int y = pixel / CLOUD_WIDTH;
    return cast_pixel(seen, pixel % CLOUD_WIDTH, y);
}

static uint32_t nth_color(picture image, int pixel) {
    const uint8_t *rgba = image.rgba + 4 * pixel;
    return (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
}

static void depth_equals_a_ray_cast_for_each_camera_and_path(void **state) {
    (void)state;
    const gesso_camera cameras[] = {
        whole_cloud().camera,
        {.eye = {-30, 20, 25}, .target = {2, 0, 1}, .up = {1, 0, 1}, .fov_degrees = 55},
        {.eye = {10, -50, 8}, .target = {3, 0, 0}, .up = {0, 0, 1}, .ortho_height = 28}};
    for (int i = 0; i < 6; i++) {
        sight seen = whole_cloud();
        seen.camera = cameras[i / 2];
        assert_success(
            run_seeing(seen, "cloud.pdb", "--spheres", i % 2 ? "gl" : "cpu", "--depth", "z.pfm"));
        assert_depths("z.pfm", seen);
    }
}

static void the_assembly_is_the_one_named(void **state) {
    (void)state;
    sight seen = whole_cloud();
    seen.copies = 1;
    assert_success(run_seeing(seen, "cloud.pdb", "--assembly", "none", "--depth", "z.pfm"));
    assert_depths("z.pfm", seen);
    seen.atoms = CLOUD_ATOMS / 2;
    assert_success(
        run_seeing(seen, "cloud.pdb", "--assembly", "2", "--style=spacefill", "--depth", "z.pfm"));
    assert_depths("z.pfm", seen);
}

static void gzip_and_a_named_format_give_the_same_picture(void **state) {
    (void)state;
    size_t size;
    const char *text = read_bytes(scratch_path("cloud.pdb"), &size);
    write_gzip("CLOUD.PDB.GZ", text, size);
    write_text("cloud data", text);
    picture plain = draw_seeing(whole_cloud(), "cloud.pdb");
    assert_int_equal(count_different(draw_seeing(whole_cloud(), "CLOUD.PDB.GZ"), plain, 0), 0);
    assert_int_equal(
        count_different(draw_seeing(whole_cloud(), "cloud data", "--format", "pdb"), plain, 0), 0);
}

static void atoms_have_their_elements_colours_or_the_one_given(void **state) {
    (void)state;
    const unsigned atomic_numbers[] = {6, 7, 8, 16};
    sight seen = whole_cloud();
    picture by_element = draw_seeing(seen, "cloud.pdb", EXACTLY, "--look=flat", "--color=element");
    picture plain = draw_seeing(seen, "cloud.pdb", EXACTLY, "--look=flat", "--color=#20a060",
                                "--background=navy");
    int wrong = 0;
    for (int i = 0; i < PIXELS; i++) {
        answer hit = cast_nth(seen, i);
        uint32_t element = gesso_element_at(atomic_numbers[hit.index % 4])->color;
        wrong += nth_color(by_element, i) != (isinf(hit.depth) ? 0xffffff : element) ||
                 nth_color(plain, i) != (isinf(hit.depth) ? 0x000080 : 0x20a060);
    }
    assert_in_range(wrong, 0, EDGE_PIXELS);
}

static void each_chain_or_copy_has_a_colour_of_its_own(void **state) {
    (void)state;
    sight seen = whole_cloud();
    for (int by_copy = 0; by_copy < 2; by_copy++) {
        picture image = draw_seeing(seen, "cloud.pdb", EXACTLY, "--look=flat", "--color",
                                    by_copy ? "copy" : "chain");
        uint32_t colors[2] = {0};
        int wrong = 0;
        for (int i = 0; i < PIXELS; i++) {
            answer hit = cast_nth(seen, i);
            if (isfinite(hit.depth)) {
                uint32_t *color = &colors[by_copy ? hit.copy : 2 * hit.index / CLOUD_ATOMS];
                *color = *color ? *color : nth_color(image, i);
                wrong += nth_color(image, i) != *color;
            }
        }
        assert_in_range(wrong, 0, EDGE_PIXELS);
        assert_true(colors[0] && colors[1] && colors[0] != colors[1]);
    }
}

/* Seen along +x with z up, the camera's right is -y, and it is -x that faces the viewer. */
static void the_light_is_in_the_cameras_frame_and_occlusion_only_darkens(void **state) {
    (void)state;
    sight seen = whole_cloud();
    seen.camera = (gesso_camera){.eye = {-50, 0, 0}, .up = {0, 0, 1}, .ortho_height = 20};
    vec to_light = vec_unit((vec){-2, -3, -1});
#define LIT "cloud.pdb", "--look=lambert", "--color=white", "--light=3,-1,2", "--samples=1"
    picture open = draw_seeing(seen, LIT, "--no-ao");
    picture occluded = draw_seeing(seen, LIT);
    int wrong = 0;
    for (int i = 0; i < PIXELS; i++) {
        answer hit = cast_nth(seen, i);
        int row = CLOUD_HEIGHT - 1 - i / CLOUD_WIDTH;
        ray along = ray_of(seen.camera, CLOUD_WIDTH, CLOUD_HEIGHT, i % CLOUD_WIDTH, row);
        vec normal = vec_unit(vec_add(vec_add(along.origin, along.direction, hit.depth),
                                      cloud_center((int)hit.copy, (int)hit.index), -1));
        double expected = isinf(hit.depth) ? 255 : 255 * fmax(vec_dot(normal, to_light), 0);
        wrong += fabs(open.rgba[4 * i] - expected) > 2;
        assert_true(occluded.rgba[4 * i] <= open.rgba[4 * i] + 1);
    }
    assert_in_range(wrong, 0, EDGE_PIXELS);
    assert_true(count_different(open, occluded, 10) > PIXELS / 20);
}

static double coverage(sight seen, int x, int y) {
    const int side = 8;
    int hits = 0;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            hits += isfinite(
                cast_pixel(seen, x + (column + 0.5) / side - 0.5, y + (row + 0.5) / side - 0.5)
                    .depth);
        }
    }
    return (double)hits / (side * side);
}

static void transparent_edges_have_the_coverage_and_no_fringe(void **state) {
    (void)state;
    sight seen = whole_cloud();
    picture image = draw_seeing(seen, "cloud.pdb", "--background=transparent", "--samples=64",
                                "--look=flat", "--no-ao", "--color=#c04010");
    int edges = 0;
    for (int i = 0; i < PIXELS; i++) {
        const uint8_t *pixel = image.rgba + 4 * i;
        if (pixel[3] > 0 && pixel[3] < 255) {
            assert_float_equal(pixel[3] / 255.0, coverage(seen, i % CLOUD_WIDTH, i / CLOUD_WIDTH),
                               0.1);
            assert_color(pixel, 0xc0, 0x40, 0x10, pixel[3], 1 + 255 / pixel[3]);
            edges++;
        } else {
            assert_int_equal(pixel[3] > 0, isfinite(cast_nth(seen, i).depth) != 0);
        }
    }
    assert_true(edges > 100);
}

static void standard_output_and_jpeg_hold_the_same_picture(void **state) {
    (void)state;
    picture png = draw_seeing(whole_cloud(), "cloud.pdb", "--color=gray");
    outcome piped = run_seeing(whole_cloud(), "cloud.pdb", "--color=gray", "-o", "-");
    assert_success(piped);
    picture from_pipe = read_png(write_bytes("piped.png", piped.output, piped.output_size));
    assert_int_equal(count_different(from_pipe, png, 0), 0);

    assert_success(run_seeing(whole_cloud(), "cloud.pdb", "--color=gray", "--output=out.JPG"));
    gesso_image *jpeg =
        gesso_image_load(&(gesso_image_desc){.path = scratch_path("out.JPG")}, &error);
    assert_ok(jpeg);
    assert_string_equal(jpeg->format, "jpeg");
    picture lossy = {(int)jpeg->width, (int)jpeg->height, jpeg->levels[0][0].data};
    assert_int_equal(count_different(lossy, png, 24), 0);
    gesso_image_destroy(jpeg);
}

static void the_benchmarks_last_frame_has_turned_two_degrees_a_frame(void **state) {
    (void)state;
    sight seen = whole_cloud();
    seen.camera = (gesso_camera){.eye = {0, 30, 80}, .up = {0, 1, 0}, .fov_degrees = 30};
    picture last = draw_seeing(seen, "cloud.pdb", "--benchmark=6", "--depth=z.pfm");
    seen.camera.eye[0] = 80 * sin(10 * M_PI / 180);
    seen.camera.eye[2] = 80 * cos(10 * M_PI / 180);
    assert_depths("z.pfm", seen);
    assert_in_range(count_different(last, draw_seeing(seen, "cloud.pdb", "--samples=1"), 2), 0,
                    EDGE_PIXELS);
}

static void a_turn_keeps_upright_what_is_seen_from_above(void **state) {
    (void)state;
    sight seen = whole_cloud();
    seen.camera = (gesso_camera){.eye = {0, 30, 80}, .up = {0, 1, 0}, .fov_degrees = 30};
    assert_success(run_seeing(seen, "cloud.pdb", "--turn=0,90,0", "--depth=turned.pfm"));
    assert_success(run_seeing(seen, "cloud.pdb", "--turn=0,90,0", "--spin=4", "--depth=%d.pfm"));
    assert_success(run_seeing(seen, "cloud.pdb", "--turn=-90,0,0", "--depth=stood.pfm"));
    seen.camera = (gesso_camera){.eye = {-80, 30, 0}, .up = {0, 1, 0}, .fov_degrees = 30};
    assert_depths("turned.pfm", seen);
    seen.camera = (gesso_camera){.eye = {0, 30, -80}, .up = {0, 1, 0}, .fov_degrees = 30};
    assert_depths("1.pfm", seen);
    seen.camera = (gesso_camera){.eye = {0, -80, 30}, .up = {0, 0, 1}, .fov_degrees = 30};
    assert_depths("stood.pfm", seen);
}

static void a_mesh_and_a_molecule_share_one_scene(void **state) {
    (void)state;
    sight seen = whole_cloud();
    seen.has_square = true;
    for (int i = 0; i < 2; i++) {
        assert_success(run_seeing(seen, "square.obj", "cloud.pdb", "--depth=z.pfm",
                                  i ? "--spheres=gl" : "--spheres=cpu"));
        assert_depths("z.pfm", seen);
    }
}

static sight square_on(void) {
    return (sight){{.eye = {0, 0, 20}, .up = {0, 1, 0}, .ortho_height = 16}, .has_square = true};
}

static void a_texture_lies_upright_on_a_mesh(void **state) {
    (void)state;
    enum {
        SIDE = 16
    };
    uint8_t texels[SIDE][SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++) {
        uint8_t rgba[] = {i % SIDE < SIDE / 2 ? 0 : 200, i / SIDE < SIDE / 2 ? 0 : 200, 90, 255};
        memcpy(texels[i / SIDE][i % SIDE], rgba, sizeof rgba);
    }
    gesso_image_writer_desc file = {scratch_path("quarters.png"), .width = SIDE, .height = SIDE};
    assert_ok(gesso_image_save(&file, texels, 0, &error));
    picture image =
        draw_seeing(square_on(), "square.obj", "--texture=quarters.png", "--look=flat", EXACTLY);
    for (int i = 0; i < 4; i++) {
        assert_color(pixel_at(image, 32 + i % 2 * 32, 16 + i / 2 * 32), i % 2 * 200, i / 2 * 200,
                     90, 255, 1);
    }
    image = draw_seeing(square_on(), "square.obj", "--color=#336699", "--look=flat", EXACTLY);
    assert_color(pixel_at(image, 48, 32), 0x33, 0x66, 0x99, 255, 0);
}

static void a_missing_material_or_texture_is_one_warning(void **state) {
    (void)state;
    write_text("present.mtl", "newmtl paint\nKd 1 0 0\nmap_Kd absent.png\n");
    const char *square = read_bytes(scratch_path("square.obj"), NULL);
    const char *cases[][2] = {{"absent.mtl", "absent.mtl"}, {"present.mtl", "absent.png"}};
    for (int i = 0; i < 2; i++) {
        write_text("painted.obj", formatted("mtllib %s\nusemtl paint\n%s", cases[i][0], square));
        outcome result = run_seeing(square_on(), "painted.obj", "--background=transparent", "-o",
                                    formatted("%d.png", i));
        assert_failure(result, 0, cases[i][1]);
        assert_contains(result.errors, "warning");
        picture image = read_png(scratch_path(formatted("%d.png", i)));
        assert_true(pixel_at(image, 48, 32)[3] == 255 && pixel_at(image, 4, 32)[3] == 0);
    }
}

/* All of it is in view, and it reaches close to the border one way or the other. */
static void assert_fills_frame(picture image) {
    int margins[2] = {image.width, image.height};
    for (int i = 0; i < image.width * image.height; i++) {
        int at[] = {i % image.width, i / image.width};
        for (int axis = 0; axis < 2 && image.rgba[4 * i + 3]; axis++) {
            int beyond = (axis ? image.height : image.width) - 1 - at[axis];
            margins[axis] = (int)fmin(margins[axis], fmin(at[axis], beyond));
        }
    }
    require(margins[0] > 0 && margins[1] > 0, "the model is cut off");
    require(margins[0] < image.width / 8 || margins[1] < image.height / 8, "the model is small");
}

static void with_no_camera_the_model_fills_the_frame(void **state) {
    (void)state;
    picture usual =
        picture_from(run_gesso("cloud.pdb", "--background=transparent", "-o", "out.png"));
    assert_true(usual.width == 1920 && usual.height == 1080);
    assert_fills_frame(usual);
    const char *inputs[] = {"cloud.pdb", "square.obj", "--demo"};
    for (int i = 0; i < 3; i++) {
        assert_fills_frame(picture_from(
            run_gesso(inputs[i], "--size=150x250", "--background=transparent", "-o", "out.png")));
    }
}

static void so_do_public_files(void **state) {
    (void)state;
    const char *names[] = {"molecules/2btv.pdb.gz", "molecules/1m4x.cif.gz", "meshes/teapot.obj",
                           "meshes/Duck.glb"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_fills_frame(
            picture_from(run_gesso(data_path(names[i]), "--size=320x180", "--samples=1",
                                   "--background=transparent", "-o", "out.png")));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_equals_a_ray_cast_for_each_camera_and_path),
        cmocka_unit_test(the_assembly_is_the_one_named),
        cmocka_unit_test(gzip_and_a_named_format_give_the_same_picture),
        cmocka_unit_test(atoms_have_their_elements_colours_or_the_one_given),
        cmocka_unit_test(each_chain_or_copy_has_a_colour_of_its_own),
        cmocka_unit_test(the_light_is_in_the_cameras_frame_and_occlusion_only_darkens),
        cmocka_unit_test(transparent_edges_have_the_coverage_and_no_fringe),
        cmocka_unit_test(standard_output_and_jpeg_hold_the_same_picture),
        cmocka_unit_test(the_benchmarks_last_frame_has_turned_two_degrees_a_frame),
        cmocka_unit_test(a_turn_keeps_upright_what_is_seen_from_above),
        cmocka_unit_test(a_mesh_and_a_molecule_share_one_scene),
        cmocka_unit_test(a_texture_lies_upright_on_a_mesh),
        cmocka_unit_test(a_missing_material_or_texture_is_one_warning),
        cmocka_unit_test(with_no_camera_the_model_fills_the_frame),
        cmocka_unit_test(so_do_public_files)};
    return cmocka_run_group_tests(tests, write_command_inputs, NULL);
}
