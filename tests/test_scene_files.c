/* Scene files: the stored format, paths, overriding, mistakes, and scenes from strangers. */
#include "stage_checks.h"

#include <sys/stat.h>

#define SMALL "--size=48x32", "-o", "out.png"
#define draw(...) picture_from(run_gesso(__VA_ARGS__, SMALL))
#define HEAD "gesso-scene 1\ninput cloud.pdb\n"

static void version_1_opens(void **state) {
    (void)state;
    picture image =
        picture_from(run_gesso((GESSO_SOURCE_DIR "/tests/scenes/version1.gesso"), "-o", "out.png"));
    assert_true(image.width == 96 && image.height == 64);
    /* Eight pixels to a unit. The look keeps a surface's red, and makes the rest its tint. */
    assert_color(pixel_at(image, 48, 60), 0x20, 0x40, 0x60, 255, 0);
    assert_color(pixel_at(image, 24, 32), 255, 255, 255, 255, 1);
    assert_memory_equal(pixel_at(image, 48, 8) + 1, "\xff\xff", 2);
    assert_memory_equal(pixel_at(image, 72, 32) + 1, "\xff\xff", 2);
    assert_true(pixel_at(image, 72, 32)[0] < 128);
}

static void it_is_an_option_a_line_with_paths_from_its_folder(void **state) {
    (void)state;
    assert_success(run_script("mkdir -p old/{data,scenes/deep} && cp square.obj old/data"));
    assert_int_equal(symlink("old/scenes/deep", "link"), 0);
    assert_success(run_gesso("cloud.pdb", "--size=8x8", "-o", "link/map.png"));
    write_text("old/scenes/deep/wipe",
               "uniform sampler2D map; uniform float gain;\n"
               "vec4 effect(vec2 at) { return vec4(at, 0, 1) * gain + 0.5 * texture(map, at); }");
    picture first =
        draw(scratch_path("old/data/square.obj"), "--texture=link/map.png", "--effect=link/wipe",
             "--ramp=heat", "--set=map=link/map.png", "--set=gain=0.5", "--no-ao",
             "--background=#102030", "--gpu=software", "--save-scene=link/a.gesso");
    assert_holds_text(
        "link/a.gesso",
        "gesso-scene 1\ninput ../../data/square.obj\ntexture map.png\neffect ./wipe\nramp heat\n"
        "set map=map.png\nset gain=0.5\nno-ao\nbackground #102030\nsize 48x32\n");
    assert_success(run_script("mv old new && ln -s new/scenes/deep/a.gesso near.gesso"));
    assert_true(are_same(draw("new/scenes/deep/a.gesso"), first));
    assert_true(are_same(draw("near.gesso"), first));
}

static void any_name_stays_text(void **state) {
    (void)state;
    const char *const names[] = {
        "a\noutput b.xyz", " a .xyz",      "\"a\\x41\".xyz", "it\u2019s\u00a0.xyz",
        "=#\xff.xyz",      "pdb:1abc.xyz", "--size.xyz",     "a # b.xyz",
        "a #b.xyz",        "#a.xyz",       "a 'b #.xyz"};
    picture expected = draw("moving.xyz");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_text(names[i], read_bytes("moving.xyz", NULL));
        assert_success(run_gesso(formatted("./%s", names[i]), "--save-scene=a.gesso"));
        require(are_same(draw("a.gesso"), expected), "%s", read_bytes("a.gesso", NULL));
    }
}

static void it_may_be_typed_and_saved_as_people_do(void **state) {
    (void)state;
    const char *const texts[] = {
        "\xef\xbb\xbfgesso-scene 1\r\ninput cloud.pdb\r\n\r\nselect chain A\r\nno-ao\r\nturn "
        "-9,0,0",
        "gesso-scene 1\rinput\tcloud.pdb \r  # note\rselect\u00a0chain\u00a0A\rno_ao yes\rturn "
        "\u22129, 0, 0\r",
        HEAD "--select 'chain A'\n\u2014no-ao\n--turn=-9,0,0\nlegend false\n",
        HEAD "select: \u201cchain A\u201d\nno-ao = true\nturn 1,1,1\nturn = -9,0,0\n"};
    picture expected = draw("cloud.pdb", "--select=chain A", "--no-ao", "--turn=-9,0,0");
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_text("a.gesso", texts[i]);
        require(are_same(draw("a.gesso"), expected), "%s", texts[i]);
    }
    write_bytes("a.gesso",
                "\xff\xfeg\0"
                "e\0",
                6);
    assert_failure(run_gesso("a.gesso", SMALL), 1, "UTF-16");
}

static void a_comment_may_end_any_line(void **state) {
    (void)state;
    const char *const lines[][2] = {
        {"select chain A # B is hidden", "select chain A"},
        {"select chain A #add B later", "select chain A"},
        {"select chain A# B", "select chain A"},
        {"select chain A\t#", "select chain A"},
        {"select 'chain A' # not 'B'", "select chain A"},
        {"select \u201cchain A\u201d\u00a0# B", "select chain A"},
        {"select chain A or name O5' # it's B", "select chain A or name O5'"},
        {"select chain A or name \"C #\" # B", "select chain A or name \"C #\""},
        {"legend #on", "legend"},
        {"legend# on", "legend"},
        {"color #ff0000 #00ff00", "color #ff0000"},
        {"color = #f00 # red", "color #f00"},
        {"add all; sticks; #f00 # red", "add all; sticks; #f00"},
        {"add all; sticks; # no colour", "add all; sticks;"}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        write_text("a.gesso",
                   formatted("gesso-scene 1 # a\ninput cloud.pdb # b\n%s\n", lines[i][0]));
        assert_success(run_gesso("a.gesso", "--save-scene=b.gesso"));
        assert_holds_text("b.gesso", formatted(HEAD "%s\n", lines[i][1]));
    }
}

static void a_path_keeps_the_links_that_it_was_given_with(void **state) {
    (void)state;
    assert_success(run_script(("mkdir -p store/v1 paper/figures && cp cloud.pdb store/v1 && "
                               "ln -s ../store/v1 paper/data")));
    const char *const cases[][3] = {
        {"paper/data/cloud.pdb", "paper/a.gesso", "data/cloud.pdb"},
        {"./paper//data/./cloud.pdb", "paper/figures/a.gesso", "../data/cloud.pdb"},
        {"paper/figures/a.gesso", "paper/b.gesso", "data/cloud.pdb"},
        {"paper/data/../v1/cloud.pdb", "paper/a.gesso", "../store/v1/cloud.pdb"},
        {"paper/data/cloud.pdb", "store/a.gesso", "v1/cloud.pdb"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_success(run_gesso(cases[i][0], "--save-scene", cases[i][1]));
        assert_holds_text(cases[i][1], formatted("gesso-scene 1\ninput %s\n", cases[i][2]));
    }
}

static void further_options_override_it(void **state) {
    (void)state;
    write_text("a.gesso", HEAD "color red\nfov 60\nadd element O;; blue\nlook gone.glsl\nspin 4\n");
    write_text("b.gesso", "gesso-scene 1\ncolor gold\nno-ao\n");
    picture expected = draw("cloud.pdb", "--color=gold", "--ortho=90", "--add=element O;; blue",
                            "--add=element N;; lime", "--look=cel", "--no-ao");
#define OVER "--ortho=90", "--add=element N;; lime", "--look=cel", "--frames=1"
    assert_success(run_gesso("--color=gold", "--no-ao", OVER, "a.gesso", "--size=48x32", "-o",
                             "before%d.png"));
    assert_true(are_same(read_png("before0.png"), expected));
    assert_success(run_gesso("a.gesso", "b.gesso", OVER, "--size=48x32", "-o", "after%d.png"));
    assert_true(are_same(read_png("after0.png"), expected));
    /* A movie's scene can also be a still, and can be saved over itself. */
    draw("a.gesso", "--look=cel", "--save-scene=a.gesso");
    assert_holds_text("a.gesso", HEAD
                      "color red\nfov 60\nadd element O;; blue\nspin 4\nlook cel\nsize 48x32\n");
}

static void a_mistake_names_its_line(void **state) {
    (void)state;
    const char *const cases[][2] = {{"colour red", "did you mean --color"},
                                    {"stlye sticks", "did you mean --style?"},
                                    {"Style sticks", "did you mean --style?"},
                                    {"height 300", "did you mean --size?"},
                                    {"inptu a.pdb", "did you mean input?"},
                                    {"background #ff00zz", "#ff00zz"},
                                    {"background # none", "needs a value"},
                                    {"style stick", "'stick'"},
                                    {"select", "needs a value"},
                                    {"legend 7", "true nor false"},
                                    {"select chain", "--select"},
                                    {"effect embos", "emboss"},
                                    {"texture absent.png", "absent.png: No such file"},
                                    {"input absent.pdb", "absent.pdb: No such file"},
                                    {"input \"a\\b.pdb\"", "backslash"},
                                    {"= 3", "option's name"},
                                    {"ortho 5", "--fov"},
                                    {"near 2", "--shader"},
                                    {"select chain Z", "no atom matches"},
                                    {"add chain Z; sticks", "no atom matches"},
                                    {"label resi 9999", "no atom matches"},
                                    {"assembly 9", "assembly"},
                                    {"frame 9", "9"},
                                    {"color column:charge", "charge"},
                                    {"set nothing=1", "'nothing'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("a.gesso",
                   formatted(HEAD "fov 40\r\n\n%s\nbackground black\nsamples 1\n", cases[i][0]));
        outcome result = run_gesso("a.gesso", SMALL);
        assert_failure(result, 1, cases[i][1]);
        assert_contains(result.errors, "gesso: a.gesso:5: ");
    }
    write_text("a.gesso", HEAD "style sticks\n");
    assert_failure(run_gesso("a.gesso", "--label=chain Z", SMALL), 1, "gesso: cloud.pdb: no atom");
    write_text("a.gesso", "\ninput cloud.pdb\n");
    assert_failure(run_gesso("a.gesso", SMALL), 1, "a.gesso:2: a scene file starts with");
    write_text("a.gesso", "gesso-scene 2\n");
    assert_failure(run_gesso("a.gesso", SMALL), 1, "a.gesso:1: this is a scene of version 2");
}

static void a_strangers_scene_writes_nothing_and_waits_for_nothing(void **state) {
    (void)state;
    assert_true(mkdir("gift", 0700) == 0 && mkfifo("gift/pipe.xyz", 0600) == 0);
    const char *const lines[] = {
        "output x.png",       "--output=x.png",  "o x.png",     "out x.png",     "depth x.pfm",
        "save_scene x.gesso", "allow-folder /",  "inputs list", "input a.gesso", "input -",
        "input pipe.xyz",     "shader pipe.xyz", "texture -"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        write_text("gift/a.gesso", formatted("gesso-scene 1\ndemo\n%s\n", lines[i]));
        assert_failure(run_script("cd gift && \"$0\" a.gesso -o a.png"), 1, "a.gesso:3: ");
        assert_int_equal(count_files("gift"), 2);
    }
    write_text("gift/a.frag", "#include \"pipe.xyz\"\n");
    write_text("gift/a.gesso", "gesso-scene 1\ninput a.frag\n");
    assert_failure(run_gesso("gift/a.gesso", SMALL), 1, "a.frag:1: ");
}

static void only_what_can_be_drawn_again_is_saved(void **state) {
    (void)state;
    write_text("a.gesso", "earlier");
    assert_failure(run_script("\"$0\" - --format xyz --save-scene a.gesso < moving.xyz"), 1,
                   "a scene names files");
    assert_failure(run_gesso("cloud.pdb", "--select=chain Z", "--save-scene=a.gesso"), 1,
                   "no atom");
    assert_holds_text("a.gesso", "earlier");
    assert_failure(run_gesso("cloud.pdb", "--save-scene=cloud.pdb"), 2, ".gesso");
    assert_int_equal(symlink("moving.xyz", "linked.gesso"), 0);
    assert_failure(run_gesso("moving.xyz", "--save-scene=linked.gesso"), 1, "overwrite an input");
    assert_contains(run_gesso("square.obj", "--allow-folder=.", "--save-scene=a.gesso").errors,
                    "give it again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_opens),
        cmocka_unit_test(it_is_an_option_a_line_with_paths_from_its_folder),
        cmocka_unit_test(any_name_stays_text),
        cmocka_unit_test(it_may_be_typed_and_saved_as_people_do),
        cmocka_unit_test(a_comment_may_end_any_line),
        cmocka_unit_test(a_path_keeps_the_links_that_it_was_given_with),
        cmocka_unit_test(further_options_override_it),
        cmocka_unit_test(a_mistake_names_its_line),
        cmocka_unit_test(a_strangers_scene_writes_nothing_and_waits_for_nothing),
        cmocka_unit_test(only_what_can_be_drawn_again_is_saved),
    };
    return cmocka_run_group_tests(tests, write_stage_inputs, NULL);
}
