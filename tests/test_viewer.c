/* The command's window, under Xvfb. */
#include "support/map_files.h"
#include "support/window.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WIDTH = 320,
    HEIGHT = 240
};

static const char GESSO[] = GESSO_BUILD_DIR "/gesso";

#define draw(...) run_program((const char *[]){GESSO, "--size=320x240", __VA_ARGS__, NULL})
#define view(...) window_start((const char *[]){GESSO, "--size=320x240", __VA_ARGS__, NULL})
#define expect_picture(...)                                                                        \
    do {                                                                                           \
        assert_success(draw("-o", "expected.png", __VA_ARGS__));                                   \
        window_wait_for_picture(read_png(scratch_path("expected.png")), 0);                        \
    } while (0)
#define FRONT "--eye=0,0,20", "--target=0,0,0", "--up=0,1,0"

static const char ATOMS[] = "3\n\nO 0 0 0\nN 3 0 0\nS 0 3 -1\n";

static void finish(windowed *program) {
    xdotool("key", "Escape");
    assert_int_equal(window_wait_for_exit(program), 0);
}

static void drag(const char *button, int right, int down) {
    xdotool("mousemove", "20", "20", "mousedown", button, "mousemove", formatted("%d", 20 + right),
            formatted("%d", 20 + down), "mouseup", button);
}

static const char *command_of(windowed *program) {
    xdotool("key", "p");
    return window_wait_for_output(program, "gesso ");
}

/* Has a shell run the printed command, and waits for the window to equal its picture. */
static const char *assert_reproduced(windowed *program) {
    const char *command = command_of(program);
    const char *script = formatted("'%s'/%s -o again.png", GESSO_BUILD_DIR, command);
    assert_success(run_program((const char *[]){"sh", "-c", script, NULL}));
    window_wait_for_picture(read_png(scratch_path("again.png")), 0);
    return command;
}

static void assert_point(const char *command, const char *option, const double expected[3]) {
    assert_contains(command, option);
    char *text = strstr(command, option) + strlen(option);
    for (int i = 0; i < 3; i++) {
        require(fabs(strtod(text + 1, &text) - expected[i]) < 0.01, "%s in %s", option, command);
    }
}

static void with_no_display_it_suggests_an_output(void **state) {
    (void)state;
    const char *arguments[] = {"env", "-u", "DISPLAY", GESSO, "--demo", NULL};
    assert_failure(run_program(arguments), 1, "use -o");
}

static void a_bad_first_input_fails_as_it_does_for_a_file(void **state) {
    (void)state;
    outcome result = run_gesso("absent.pdb");
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "gesso: absent.pdb: No such file");
}

static void it_settles_on_the_files_picture_and_then_rests(void **state) {
    (void)state;
    write_text("a.xyz", ATOMS);
    windowed program = view("a.xyz", "--ramp=heat", "--effect=emboss");
    expect_picture("a.xyz", "--ramp=heat", "--effect=emboss");
    window_wait_until_idle(&program);
    xdotool("windowsize", program.window, "200", "300");
    expect_picture("a.xyz", "--ramp=heat", "--effect=emboss", "--size=200x300");
    finish(&program);
}

static void the_mouse_turns_pans_zooms_and_centres(void **state) {
    (void)state;
    write_text("a.xyz", ATOMS);
    windowed program = view("a.xyz", FRONT, "--ortho=12");
    expect_picture("a.xyz", FRONT, "--ortho=12");
    /* The height, 240 pixels, is 200 degrees or 12 units. */
    drag("1", 108, 0);
    assert_point(command_of(&program), "--eye", (double[]){-20, 0, 0});
    xdotool("key", "r");
    drag("1", 54, 54);
    double angle = hypot(45, 45) * M_PI / 180;
    double aside = 20 * sin(angle) * M_SQRT1_2;
    assert_point(command_of(&program), "--eye", (double[]){-aside, aside, 20 * cos(angle)});
    xdotool("key", "r");
    drag("3", 40, 20);
    assert_point(command_of(&program), "--target", (double[]){-2, 1, 0});
    xdotool("key", "r", "mousemove", "220", "120", "click", "4");
    double kept = (1 - 1 / 1.15) / 20;
    assert_point(command_of(&program), "--target", (double[]){60.5 * kept, -0.5 * kept, 0});
    xdotool("key", "r", "click", "--repeat", "2", "--delay", "20", "1", "mousemove", "2", "2");
    expect_picture("a.xyz", "--eye=3,0,20", "--target=3,0,0", "--ortho=12");
    finish(&program);
}

static void the_printed_command_reproduces_every_change(void **state) {
    (void)state;
    write_text("it's $a.xyz", ATOMS);
    windowed program = view("it's $a.xyz", FRONT, "--add", "element S;; red", "--light=1,1,1");
    expect_picture("it's $a.xyz", FRONT, "--add", "element S;; red", "--light=1,1,1");
    xdotool("mousemove", "160", "120", "click", "1");
    xdotool("key", "S", "C", "l", "k", "x", "x", "bracketleft", "g", "b", "d", "o", "Left", "plus");
    drag("1", 30, 17);
    const char *command = assert_reproduced(&program);
    const char *parts[] = {"--style spacefill",      "--color chain",   "--look ",
                           "--background black",     "--cut all:",      "--legend",
                           "--scale-bar auto",       "--depth-cue 0.7", "--ortho ",
                           "--label-atoms 'index 1'"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        assert_contains(command, parts[i]);
    }
    write_text("gesso-001.png", "mine");
    xdotool("key", "w");
    window_wait_for_output(&program, "saved gesso-002.png");
    assert_string_equal(read_bytes(scratch_path("gesso-001.png"), NULL), "mine");
    assert_int_equal(count_different(read_png(scratch_path("gesso-002.png")),
                                     read_png(scratch_path("again.png")), 0),
                     0);
    finish(&program);
}

static void a_cut_takes_its_atoms_labels_and_gives_them_back(void **state) {
    (void)state;
    write_text("deep.xyz", "2\n\nO -2 0 4\nS 2 0 -4\n");
    windowed program = view("deep.xyz", FRONT, "--label-atoms=all");
    expect_picture("deep.xyz", FRONT, "--label-atoms=all");
    xdotool("key", "x");
    assert_contains(assert_reproduced(&program), "--cut ");
    xdotool("key", "X");
    expect_picture("deep.xyz", FRONT, "--label-atoms=all");
    finish(&program);
}

/* An alpha helix of alpha carbons. */
static void write_helix(void) {
    const char *text = "";
    for (int i = 0; i < 30; i++) {
        double angle = i * 100 * M_PI / 180;
        text = formatted("%sATOM  %5d  CA  ALA A%4d    %8.3f%8.3f%8.3f  1.00 20.00           C\n",
                         text, i + 1, i + 1, 1.5 * i, 2.3 * cos(angle), 2.3 * sin(angle));
    }
    write_text("helix.pdb", text);
}

static void the_first_style_and_colour_differ_from_those_on_show(void **state) {
    (void)state;
    write_helix();
    windowed program =
        view("helix.pdb", "--style=cartoon", "--eye=22,0,70", "--target=22,0,0", "--up=0,1,0");
    expect_picture("helix.pdb", "--style=cartoon", "--eye=22,0,70", "--target=22,0,0",
                   "--up=0,1,0");
    picture first = window_picture(WIDTH, HEIGHT);
    const char *const keys[][2] = {{"c", "C"}, {"s", "S"}};
    for (int i = 0; i < 2; i++) {
        xdotool("key", keys[i][0]);
        assert_reproduced(&program);
        assert_true(count_different(first, window_picture(WIDTH, HEIGHT), 8) > 100);
        xdotool("key", keys[i][1]);
        expect_picture("helix.pdb", "--style=cartoon", "--eye=22,0,70", "--target=22,0,0",
                       "--up=0,1,0");
    }
    finish(&program);
}

/* The other atoms are far out of view, so the first grid is coarse. */
static void a_surface_is_refined_when_the_camera_rests(void **state) {
    (void)state;
    write_text("far.xyz", "3\n\nC 0 0 0\nC 60 0 0\nC 0 60 0\n");
    windowed program = view("far.xyz", FRONT, "--ortho=60", "--style=surface");
    expect_picture("far.xyz", FRONT, "--ortho=60", "--style=surface");
    xdotool("mousemove", "160", "120", "click", "--repeat", "18", "--delay", "1", "4", "mousemove",
            "2", "2");
    assert_reproduced(&program);
    window_wait_until_idle(&program);
    finish(&program);
}

static float cone(double x, double y, double z) {
    return (float)(5 - sqrt(x * x + y * y + z * z));
}

static void keys_change_a_maps_level_and_style(void **state) {
    (void)state;
    write_ccp4("a.mrc", (ccp4_desc){{11, 11, 11}, {-5, -5, -5}, .value_at = cone});
    windowed program = view("a.mrc", FRONT, "--level=2rms");
    expect_picture("a.mrc", FRONT, "--level=2rms");
    xdotool("key", "greater", "greater", "less", "m");
    expect_picture("a.mrc", FRONT, "--level=2.2rms", "--map-style=mesh");
    finish(&program);
}

static void a_shaders_options_are_printed(void **state) {
    (void)state;
    write_text("a.xyz", ATOMS);
    write_text("one.glsl", "void main() { gl_FragColor = INK; }");
    write_text(
        "other.glsl",
        "attribute float R;\nvoid main() { gl_Position = ftransform(); gl_PointSize = 40.0 * R; }");
    windowed program =
        view("a.xyz", FRONT, "--style=spacefill", "--shader=one.glsl", "--shader=other.glsl",
             "--bind=R=radius", "--define=INK=vec4(1, 0, 0, 0.5)", "--blend=alpha", "--far=20.5");
    window_wait_until_idle(&program);
    assert_reproduced(&program);
    finish(&program);
}

static void a_setting_of_an_earlier_look_is_not_printed(void **state) {
    (void)state;
    write_text("a.xyz", ATOMS);
    windowed program = view("a.xyz", "--look=phong", "--set=shininess=5");
    expect_picture("a.xyz", "--look=phong", "--set=shininess=5");
    xdotool("key", "L");
    assert_null(strstr(assert_reproduced(&program), "--set"));
    xdotool("key", "l");
    assert_contains(command_of(&program), "--set shininess=5");
    finish(&program);
}

static void a_printed_name_is_harmless_and_still_names_its_file(void **state) {
    (void)state;
    windowed program = view(write_text("it's\033[2J.xyz", ATOMS));
    expect_picture("it's\033[2J.xyz");
    const char *command = command_of(&program);
    assert_null(strchr(command, '\033'));
    const char *script = formatted("'%s'/%s -o again.png", GESSO_BUILD_DIR, command);
    assert_success(run_program((const char *[]){"bash", "-c", script, NULL}));
    finish(&program);
}

static void a_trajectory_steps_scrubs_and_plays(void **state) {
    (void)state;
    const char *frames = "";
    for (int i = 0; i < 41; i++) {
        frames = formatted("%s2\n\nO 0 0 0\nN %g 1 0\n", frames, i * 0.1);
    }
    write_text("run.xyz", frames);
    windowed program = view("run.xyz", FRONT);
    window_wait_until_idle(&program);
    xdotool("key", "period", "period", "period", "comma");
    assert_contains(command_of(&program), "--frame 2 ");
    xdotool("mousemove", "30", "226", "mousedown", "1", "mousemove", "160", "200", "mouseup", "1",
            "mousemove", "2", "2");
    assert_contains(command_of(&program), "--frame 20 ");
    assert_success(draw("run.xyz", FRONT, "--frame=20", "-o", "frame.png"));
    picture above_the_bar = read_png(scratch_path("frame.png"));
    above_the_bar.height = 180;
    window_wait_for_picture(above_the_bar, 0);
    xdotool("key", "End", "space");
    for (int tries = 0; strstr(command_of(&program), "--frame 40 "); tries++) {
        require(tries < 100, "it does not play");
    }
    xdotool("key", "space");
    window_wait_until_idle(&program);
    finish(&program);
}

/* Editors save in place, or by renaming. */
static void save(const char *name, const char *text, bool renames) {
    const char *written = write_text(renames ? "draft" : name, text);
    assert_int_equal(rename(written, scratch_path(name)), 0);
}

static void wait_for_color(int x, int y, int red, int green, int blue) {
    picture shown = {0};
    for (int tries = 0; tries < 600; tries++, usleep(50000)) {
        shown = window_picture(x + 1, y + 1);
        const uint8_t *pixel = pixel_at(shown, x, y);
        if (abs(pixel[0] - red) + abs(pixel[1] - green) + abs(pixel[2] - blue) <= 3) {
            break;
        }
    }
    assert_color(pixel_at(shown, x, y), red, green, blue, 255, 3);
}

static void a_shader_reloads_and_a_broken_one_leaves_the_last(void **state) {
    (void)state;
    write_text("s.frag", "#include \"tint.glsl\"\nvoid main() { gl_FragColor = TINT; }\n");
    write_text("tint.glsl", "#define TINT vec4(0, 0, 1, 1)\n");
    windowed program = view("s.frag");
    wait_for_color(14, 20, 0, 0, 255);
    for (int i = 1; i <= 4; i++) {
        save("tint.glsl", formatted("#define TINT vec4(0, %d.0 / 5.0, 0, 1)\n", i), i % 2);
        wait_for_color(14, 20, 0, 51 * i, 0);
    }
    save("s.frag", "void main() {\n  nonsense;\n}\n", true);
    window_wait_for_output(&program, "s.frag:2:");
    wait_for_color(14, 20, 151, 38, 26);
    wait_for_color(300, 150, 0, 204, 0);
    save("s.frag", "void main() { gl_FragColor = vec4(1, 0, 1, 1); }\n", false);
    wait_for_color(14, 20, 255, 0, 255);
    window_wait_until_idle(&program);
    finish(&program);
}

static void save_pixel(const char *name, uint8_t red, uint8_t green, uint8_t blue) {
    gesso_image_writer_desc file = {scratch_path(name), .width = 1, .height = 1};
    assert_true(gesso_image_save(&file, (uint8_t[]){red, green, blue, 255}, 0, NULL));
}

static void a_shaders_texture_and_an_effect_reload(void **state) {
    (void)state;
    const char *shader =
        "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, vec2(0.5))%s; }\n";
    write_text("u.frag", formatted(shader, ""));
    write_text("e.frag", formatted(shader, ".rgba"));
    save_pixel("t.png", 10, 100, 200);
    windowed program = view("u.frag", "--texture=t.png", "--effect=e.frag");
    wait_for_color(5, 5, 10, 100, 200);
    save_pixel("t.png", 250, 150, 50);
    wait_for_color(5, 5, 250, 150, 50);
    save("e.frag", formatted(shader, ".bgra"), true);
    wait_for_color(5, 5, 50, 150, 250);
    finish(&program);
}

static void a_shader_has_a_clock_and_a_mouse(void **state) {
    (void)state;
    write_text("t.frag", "void mainImage(out vec4 c, vec2 at) {\n"
                         "  c = vec4(step(0.3, iTime), step(at, iMouse.xy), 1);\n}\n");
    windowed program = view("t.frag");
    wait_for_color(5, 5, 255, 0, 0);
    drag("1", 80, 20);
    xdotool("key", "space");
    assert_contains(assert_reproduced(&program), "--mouse 100.5,199.5,");
    wait_for_color(50, 100, 255, 255, 255);
    finish(&program);
}

static void a_model_reloads_and_a_damaged_one_is_kept(void **state) {
    (void)state;
    const char *triangle = "v 0 0 0\nv 3 0 0\nv 0 %d 0\nf 1 2 3\n";
    write_text("m.obj", formatted(triangle, 1));
    windowed program = view("m.obj", FRONT);
    expect_picture("m.obj", FRONT);
    save("m.obj", "v 0 0 0\nf 1 2 9\n", false);
    window_wait_for_output(&program, "m.obj:2:");
    wait_for_color(14, 20, 166, 41, 41);
    assert_memory_equal(pixel_at(window_picture(WIDTH, HEIGHT), 165, 115),
                        pixel_at(read_png(scratch_path("expected.png")), 165, 115), 3);
    save("m.obj", formatted(triangle, 4), true);
    expect_picture("m.obj", FRONT);
    finish(&program);
}

static void a_scene_reloads_and_keeps_the_view_until_its_camera_changes(void **state) {
    (void)state;
    write_text("a.xyz", ATOMS);
    const char *scene = "gesso-scene 1\ninput %s\neye 0,0,20\ntarget 0,0,0\northo %d\n%s\n";
    write_text("a.gesso", formatted(scene, "a.xyz", 12, ""));
    windowed program = view("a.gesso", "--no-ao");
    expect_picture("a.gesso", "--no-ao");
    drag("3", 40, 0);
    save("a.gesso", formatted(scene, "a.xyz", 12, "colour red"), true);
    window_wait_for_output(&program, "a.gesso:6: unknown option");
    save("a.gesso", formatted(scene, "a.xyz", 12, "color red"), false);
    expect_picture("a.gesso", "--no-ao", "--eye=-2,0,20", "--target=-2,0,0");
    write_text("b.xyz", "1\n\nO 1 1 1\n");
    save("a.gesso", formatted(scene, "b.xyz", 6, ""), true);
    expect_picture("a.gesso", "--no-ao");
    finish(&program);
}

static void options_are_typed_and_the_view_is_saved_as_a_scene(void **state) {
    (void)state;
    write_text("a.xyz", ATOMS);
    windowed program = view("a.xyz");
    expect_picture("a.xyz");
    /* The first Escape closes only the prompt. */
    xdotool("type", ":quit");
    xdotool("key", "Escape");
    xdotool("type", ":backg\t navy");
    xdotool("key", "Return");
    expect_picture("a.xyz", "--background=navy");
    drag("1", 50, 30);
    xdotool("key", "v");
    window_wait_for_output(&program, "saved gesso-001.gesso");
    assert_success(run_gesso("gesso-001.gesso", "-o", "again.png"));
    window_wait_for_picture(read_png(scratch_path("again.png")), 0);
    finish(&program);
}

static void an_image_lies_on_a_chequerboard_and_pans(void **state) {
    (void)state;
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255, 0, 255, 0, 255};
    gesso_image_writer_desc file = {scratch_path("i.png"), .width = 2, .height = 2,
                                    .has_alpha = true};
    assert_true(gesso_image_save(&file, pixels, 0, NULL));
    windowed program = view("i.png", "--ramp=invert");
    wait_for_color(159, 119, 0, 255, 255);
    wait_for_color(159, 120, 255, 255, 0);
    wait_for_color(160, 119, 204, 204, 204);
    drag("1", 8, 0);
    wait_for_color(167, 119, 0, 255, 255);
    wait_for_color(168, 119, 255, 255, 255);
    finish(&program);
}

static void a_slow_load_shows_progress_and_can_be_left(void **state) {
    (void)state;
    assert_int_equal(mkfifo(scratch_path("slow.xyz"), 0600), 0);
    windowed program = view("slow.xyz");
    wait_for_color(WIDTH / 2, HEIGHT / 2 - 11, 66, 69, 75);
    finish(&program);
}

int main(void) {
    const struct CMUnitTest blind[] = {cmocka_unit_test(with_no_display_it_suggests_an_output)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_first_input_fails_as_it_does_for_a_file),
        cmocka_unit_test(it_settles_on_the_files_picture_and_then_rests),
        cmocka_unit_test(the_mouse_turns_pans_zooms_and_centres),
        cmocka_unit_test(the_printed_command_reproduces_every_change),
        cmocka_unit_test(a_cut_takes_its_atoms_labels_and_gives_them_back),
        cmocka_unit_test(the_first_style_and_colour_differ_from_those_on_show),
        cmocka_unit_test(a_surface_is_refined_when_the_camera_rests),
        cmocka_unit_test(keys_change_a_maps_level_and_style),
        cmocka_unit_test(a_shaders_options_are_printed),
        cmocka_unit_test(a_setting_of_an_earlier_look_is_not_printed),
        cmocka_unit_test(a_printed_name_is_harmless_and_still_names_its_file),
        cmocka_unit_test(a_shaders_texture_and_an_effect_reload),
        cmocka_unit_test(a_trajectory_steps_scrubs_and_plays),
        cmocka_unit_test(a_shader_reloads_and_a_broken_one_leaves_the_last),
        cmocka_unit_test(a_shader_has_a_clock_and_a_mouse),
        cmocka_unit_test(a_model_reloads_and_a_damaged_one_is_kept),
        cmocka_unit_test(a_scene_reloads_and_keeps_the_view_until_its_camera_changes),
        cmocka_unit_test(options_are_typed_and_the_view_is_saved_as_a_scene),
        cmocka_unit_test(an_image_lies_on_a_chequerboard_and_pans),
        cmocka_unit_test(a_slow_load_shows_progress_and_can_be_left),
    };
    int failures = cmocka_run_group_tests(blind, NULL, NULL);
    return failures +
           (GESSO_HAS_WINDOW ? cmocka_run_group_tests(tests, display_start, display_stop) : 0);
}
