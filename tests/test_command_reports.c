/* What the command prints: reports, and failures that leave earlier output alone. */
#include "support/command.h"

#include <glob.h>
#include <jansson.h>
#include <math.h>

static gesso_error error;

/* Of one line of the output, from 0. It lasts until the next call. */
static json_t *report_of(outcome result, int line) {
    static json_t *report;
    assert_success(result);
    const char *text = result.output;
    for (; line > 0 && *text; text++) {
        line -= *text == '\n';
    }
    json_decref(report);
    report = json_loadb(text, strcspn(text, "\n"), 0, NULL);
    require(report && text[strcspn(text, "\n")], "no line of JSON in '%s'", result.output);
    return report;
}

static double number_of(const json_t *report, const char *key) {
    require(json_is_number(json_object_get(report, key)), "no number '%s'", key);
    return json_number_value(json_object_get(report, key));
}

static const char *text_of(const json_t *report, const char *key) {
    require(json_is_string(json_object_get(report, key)), "no text '%s'", key);
    return json_string_value(json_object_get(report, key));
}

static void assert_point(const json_t *report, const char *key, vec expected) {
    vec at;
    require(json_unpack(json_object_get(report, key), "[FFF!]", &at.x, &at.y, &at.z) == 0,
            "no point '%s'", key);
    vec miss = vec_add(at, expected, -1);
    require(vec_dot(miss, miss) < 1e-6, "%s is %g,%g,%g", key, at.x, at.y, at.z);
}

static void assert_cloud(const json_t *report, const char *prefix, int copies, int atoms) {
    vec low = cloud_center(0, 0);
    vec high = low;
    for (int i = 0; i < copies * atoms; i++) {
        vec at = cloud_center(i / atoms, i % atoms);
        low = (vec){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (vec){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    assert_int_equal(number_of(report, formatted("%satoms", prefix)), copies * atoms);
    assert_point(report, formatted("%smin", prefix), low);
    assert_point(report, formatted("%smax", prefix), high);
}

static int hide_drivers(void **state) {
    (void)state;
    return setenv("__EGL_VENDOR_LIBRARY_FILENAMES", scratch_path("no driver.json"), 1);
}

static int restore_drivers(void **state) {
    (void)state;
    return unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
}

static void info_describes_each_input_with_no_driver(void **state) {
    (void)state;
    gesso_image_writer_desc image = {scratch_path("image.png"), .width = 3, .height = 2};
    assert_ok(gesso_image_save(&image, (uint8_t[3 * 2 * 4]){0}, 0, &error));
    outcome result = run_gesso("--info", "cloud.pdb", "square.obj", "image.png");
    json_t *report = report_of(result, 0);
    assert_string_equal(text_of(report, "kind"), "molecule");
    assert_string_equal(text_of(report, "format"), "pdb");
    assert_int_equal(number_of(report, "models"), 1);
    assert_int_equal(json_object_size(json_object_get(report, "elements")), 4);
    assert_int_equal(number_of(json_object_get(report, "elements"), "S"), CLOUD_ATOMS / 4);
    assert_cloud(report, "", 1, CLOUD_ATOMS);
    assert_cloud(report, "assembly_", 2, CLOUD_ATOMS);

    report = report_of(result, 1);
    assert_string_equal(text_of(report, "kind"), "mesh");
    assert_int_equal(number_of(report, "triangles"), 2);
    assert_point(report, "min", (vec){-8, -8, 0});
    assert_point(report, "max", (vec){8, 8, 0});

    report = report_of(result, 2);
    assert_string_equal(text_of(report, "kind"), "image");
    assert_true(number_of(report, "width") == 3 && number_of(report, "height") == 2);
    assert_true(number_of(report, "mip_levels") == 1 && number_of(report, "faces") == 1);

    assert_cloud(report_of(run_gesso("--info", "--assembly=2", "cloud.pdb"), 0), "assembly_", 1,
                 CLOUD_ATOMS / 2);
}

static void assert_info_is_listed(const char *folder, const char *name, const char *const *keys) {
    table rows = data_table(formatted("%s/expected.tsv", folder));
    size_t row = 0;
    while (row < rows.rows && strcmp(table_cell(&rows, row, "file"), name) != 0) {
        row++;
    }
    require(row < rows.rows, "%s is not listed", name);
    json_t *report = report_of(run_gesso("--info", data_path(formatted("%s/%s", folder, name))), 0);
    for (; *keys; keys++) {
        assert_int_equal(number_of(report, *keys), strtol(table_cell(&rows, row, *keys), NULL, 10));
    }
}

static void info_on_public_files_equals_other_readers(void **state) {
    (void)state;
    const char *molecule[] = {"models", "atoms", "assembly_atoms", NULL};
    const char *image[] = {"width", "height", "mip_levels", "faces", NULL};
    assert_info_is_listed("molecules", "2btv.pdb.gz", molecule);
    assert_info_is_listed("molecules", "1m4x.cif.gz", molecule);
    assert_info_is_listed("meshes", "Duck.glb", (const char *[]){"triangles", NULL});
    assert_info_is_listed("textures", "Skybox.pvr", image);
    assert_info_is_listed("textures", "test_image_pvrtcii4bpp_v3.pvr", image);
}

static void the_benchmark_reports_its_times_and_path(void **state) {
    (void)state;
    const gesso_driver *driver = gesso_context_driver(test_context());
    const char *paths[][2] = {
        {"cpu", "cpu"}, {"gl", "gl"}, {"auto", driver->is_software ? "cpu" : "gl"}};
    for (int i = 0; i < 3; i++) {
        json_t *report = report_of(
            run_gesso("cloud.pdb", "--size=64x48", "--benchmark=3", "--spheres", paths[i][0]), 0);
        assert_string_equal(text_of(report, "spheres"), paths[i][1]);
        assert_string_equal(text_of(report, "renderer"), driver->renderer);
        assert_true(number_of(report, "first_ms") > 0 && number_of(report, "median_ms") > 0);
        assert_true(number_of(report, "worst_ms") >= number_of(report, "median_ms"));
    }
}

static void help_and_version_need_no_file(void **state) {
    (void)state;
    outcome help = run_gesso("--help");
    assert_success(help);
    assert_contains(help.output, "Usage: gesso [OPTIONS] FILE...");
    assert_contains(help.output, "\n  surfaces     --probe --resolution");
    assert_string_equal(run_gesso("a.pdb", "--help").output, help.output);
    const char *topic = run_gesso("--help", "output").output;
    assert_contains(topic, "--size WxH");
    assert_null(strstr(topic, "--probe"));
    assert_contains(run_gesso("--help", "probe").output, "(default: 1.4)");
    assert_string_equal(run_gesso("-h").output, help.output);
    outcome version = run_gesso("--version");
    assert_success(version);
    assert_string_equal(version.output, formatted("gesso %s\n", gesso_version()));
}

/* Both outputs exist beforehand. They must stay as they are, with nothing new in their folder. */
static void assert_refused(int status, const char *cause, const char *first, const char *second,
                           const char *third) {
    const char *earlier[] = {write_text("old.png", "picture"), write_text("old.pfm", "depth")};
    write_text(".output", "");
    write_text(".errors", "");
    glob_t before;
    glob_t after;
    assert_int_equal(glob(scratch_path("*"), GLOB_PERIOD, NULL, &before), 0);
    assert_failure(
        run_gesso("--size=32x32", "-o", "old.png", "--depth=old.pfm", first, second, third), status,
        cause);
    assert_string_equal(read_bytes(earlier[0], NULL), "picture");
    assert_string_equal(read_bytes(earlier[1], NULL), "depth");
    assert_int_equal(glob(scratch_path("*"), GLOB_PERIOD, NULL, &after), 0);
    assert_int_equal(after.gl_pathc, before.gl_pathc);
    globfree(&before);
    globfree(&after);
}

static void wrong_usage_is_status_2(void **state) {
    (void)state;
    const char *cases[][3] = {{"--frobnicate", "--frobnicate"},
                              {"-Z", "-Z"},
                              {"--effect: 'glow' is neither", "--effect=glow"},
                              {"--ramp: 'fire' is neither", "--ramp=fire"},
                              {"did you mean --color?", "--colour=red"},
                              {"did you mean --style?", "--stlye=sticks"},
                              {"did you mean --size?", "--width=300"},
                              {"ambiguous option --fr;", "--fr"},
                              {"quotes round one that starts with #", "--background"},
                              {"new.tiff: the output must be", "--output=new.tiff"},
                              {"new.png.gz: the output must be", "--output=new.png.gz"},
                              {"new.png: depth can be", "--depth=new.png"},
                              {"no format 'tng'", "--format=tng"},
                              {"with semicolons", "--add=resn HEM, sticks"},
                              {"--zoom: '0' is not", "--zoom=0"},
                              {"--size needs a value", "--size"},
                              {"--no-ao takes no value", "--no-ao=1"},
                              {"--size: '640'", "--size=640"},
                              {"--size: '0x9'", "--size=0x9"},
                              {"--samples: '0'", "--samples=0"},
                              {"plaid", "--background=plaid"},
                              {"plaid", "--color=plaid"},
                              {"plaid", "--look=plaid"},
                              {"--light: '0,0,0'", "--light=0,0,0"},
                              {"--eye: '1,2'", "--eye=1,2"},
                              {"--target: '1,2,nan'", "--target=1,2,nan"},
                              {"--fov: '180'", "--fov=180"},
                              {"--ortho: '-1'", "--ortho=-1"},
                              {"--spheres: 'gpu'", "--spheres=gpu"},
                              {"--benchmark: '2.5'", "--benchmark=2.5"},
                              {"--info", "--info"},
                              {"--fov or --ortho", "--fov=20", "--ortho=5"},
                              {"target", "--eye=1,2,3", "--target=1,2,3"},
                              {"standard output", "--output=-", "--benchmark=2"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(2, cases[i][0], "cloud.pdb", cases[i][1], cases[i][2]);
    }
    assert_refused(2, "no input file", NULL, NULL, NULL);
}

static void write_bad_inputs(void) {
    size_t size;
    const char *cloud = read_bytes(scratch_path("cloud.pdb"), &size);
    write_text("empty.pdb", "");
    write_text("page.pdb", "<html><body>404 Not Found</body></html>\n");
    write_text("page.cif", "<html><body>404 Not Found</body></html>\n");
    write_text("notes.txt", "notes\n");
    /* In the middle of the last atom's y. */
    write_bytes("cut.pdb", cloud, size - 37);
    const char *packed = read_bytes(write_gzip("whole.pdb.gz", cloud, size), &size);
    write_bytes("cut.pdb.gz", packed, size / 2);
    write_text("cut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2");
    write_text("cut.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                          "property float y\nproperty float z\nend_header\n0 0 0\n1 0 0\n");
    write_text("cut.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1");
    write_bytes("cut.stl", (uint8_t[84 + 70]){[80] = 2}, 84 + 70);
    write_bytes("cut.glb", "glTF\2\0\0\0\xff\0\0\0\x80\0\0\0JSON{\"asset\"", 28);
    write_bytes("cut.png", "\x89PNG\r\n\x1a\n\0\0", 10);
}

static void bad_input_is_status_1_and_names_the_file_and_cause(void **state) {
    (void)state;
    write_bad_inputs();
    const char *cases[][2] = {{"absent.pdb", ": No such file"},
                              {"2btv", ": No such file or directory; pdb:2btv downloads"},
                              {"empty.pdb", ": the file is empty"},
                              {"page.pdb", ": no atoms"},
                              {"page.cif", ":1: '<html>"},
                              {"notes.txt", ": its suffix is none of"},
                              {"cut.pdb", ":253: the file is cut short in the middle"},
                              {"cut.pdb.gz", ": the gzip data is cut short"},
                              {"cut.obj", ":4: a face needs 3 corners"},
                              {"cut.ply", ":10: expected a number"},
                              {"cut.off", ":6: expected"},
                              {"cut.stl", ": cut short"},
                              {"cut.glb", ": the file is cut short"},
                              {"cut.png", ": the file is cut short"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *cause = formatted("gesso: %s%s", cases[i][0], cases[i][1]);
        assert_refused(1, cause, cases[i][0], NULL, NULL);
        assert_failure(run_gesso("--info", cases[i][0]), 1, cause);
    }
    assert_refused(1, "cut.pdb:", "cloud.pdb", "cut.pdb", NULL);
    assert_refused(1, "cut.png: ", "square.obj", "--texture=cut.png", NULL);
    assert_refused(1, "cloud.pdb: ", "cloud.pdb", "--assembly=9", NULL);
    assert_refused(1, "absent/new.png: ", "cloud.pdb", "--output=absent/new.png", NULL);
}

static void no_driver_is_status_1(void **state) {
    (void)state;
    assert_refused(1, "OpenGL ES 3.0", "cloud.pdb", "--effect", "emboss");
}

static void an_input_is_never_overwritten(void **state) {
    (void)state;
    const char *cloud = read_bytes(scratch_path("cloud.pdb"), NULL);
    const char *path = write_text("atoms.png", cloud);
    assert_failure(run_gesso("atoms.png", "--format=pdb", "-o", "./atoms.png"), 1, "overwrite");
    assert_string_equal(read_bytes(path, NULL), cloud);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(info_describes_each_input_with_no_driver, hide_drivers,
                                        restore_drivers),
        cmocka_unit_test(info_on_public_files_equals_other_readers),
        cmocka_unit_test(the_benchmark_reports_its_times_and_path),
        cmocka_unit_test(help_and_version_need_no_file),
        cmocka_unit_test(wrong_usage_is_status_2),
        cmocka_unit_test(bad_input_is_status_1_and_names_the_file_and_cause),
        cmocka_unit_test_setup_teardown(no_driver_is_status_1, hide_drivers, restore_drivers),
        cmocka_unit_test(an_input_is_never_overwritten)};
    return cmocka_run_group_tests(tests, write_command_inputs, NULL);
}
