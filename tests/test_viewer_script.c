/* The viewer with no window, for input that only a script can give. */
#include "command.h"
#include "support/map_files.h"
#include "support/render.h"

#include <math.h>
#include <unistd.h>

enum {
    CAPTION_ROWS = 60
};

static const char GESSO[] = GESSO_BUILD_DIR "/gesso";

#define draw(...) run_program((const char *[]){GESSO, "--size=320x240", __VA_ARGS__, NULL})
#define FRONT "--eye=0,0,20", "--target=0,0,0", "--ortho=12"
#define PLAY(script, ...)                                                                          \
    play(script, sizeof(script) / sizeof *(script),                                                \
         (const char *[]){"gesso", "--size=320x240", __VA_ARGS__, NULL})
#define EXPECT(shown, ...) assert_same(shown, draw("-o", "expected.png", __VA_ARGS__))

static picture play(const gesso_scripted_event *script, size_t length, const char **arguments) {
    int count = 0;
    while (arguments[count]) {
        count++;
    }
    gesso_error error;
    gesso_app_headless headless = {3, scratch_path("shown.png"), .script = script,
                                   .script_length = length};
    assert_ok(command_run(count, (char **)arguments, &headless, &error));
    return read_png(headless.output);
}

static void assert_same(picture shown, outcome drawn) {
    assert_success(drawn);
    picture expected = read_png(scratch_path("expected.png"));
    expected.height = shown.height -= CAPTION_ROWS;
    assert_int_equal(count_different(shown, expected, 1), 0);
}

static const char *atoms(void) {
    return write_text("a.xyz", "3\n\nO 0 0 0\nN 3 0 0\nS 0 3 -1\n");
}

static void a_drop_replaces_the_files_and_keeps_the_look(void **state) {
    (void)state;
    const char *path = write_text("m.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nf 1 2 3\n");
    const gesso_scripted_event drop[] = {{1, {GESSO_EVENT_DROP, .text = path}},
                                         {1, {.type = GESSO_EVENT_DROP_END}}};
    EXPECT(PLAY(drop, atoms(), FRONT, "--look=gooch", "--select=element O"), path, "--look=gooch");
}

static void what_is_dropped_with_a_model_or_a_scene_is_no_input(void **state) {
    (void)state;
    const char *paint = write_text("red.mtl", "newmtl red\nKd 1 0 0\n");
    const char *model =
        write_text("red.obj", "mtllib red.mtl\nv 0 0 0\nv 3 0 0\nv 0 2 0\nusemtl red\nf 1 2 3\n");
    gesso_scripted_event drop[] = {{1, {GESSO_EVENT_DROP, .text = paint}},
                                   {1, {GESSO_EVENT_DROP, .text = write_text("skin.png", "")}},
                                   {1, {GESSO_EVENT_DROP, .text = model}},
                                   {1, {.type = GESSO_EVENT_DROP_END}}};
    EXPECT(PLAY(drop, atoms()), model);
    drop[1].event.text = write_text("s.gesso", "gesso-scene 1\ninput a.xyz\nlook flat\n");
    EXPECT(PLAY(drop, model), atoms(), "--look=flat");
}

static void a_dropped_model_is_read_beside_the_driver(void **state) {
    (void)state;
    const char *path = data_path("meshes/Box.glb");
    const gesso_scripted_event drop[] = {{1, {GESSO_EVENT_DROP, .text = path}},
                                         {1, {.type = GESSO_EVENT_DROP_END}}};
    EXPECT(PLAY(drop, atoms()), path);
}

static void an_animation_is_scrubbed_and_switched(void **state) {
    (void)state;
    const char *walker = GESSO_SOURCE_DIR "/examples/walker.gltf";
#define NEAR "--eye=2,1,3", "--target=0,0.8,0", "--look=flat", "--no-ao"
    const gesso_scripted_event scrub[] = {
        {1, {GESSO_EVENT_TEXT, .text = "i"}},
        {1, {GESSO_EVENT_PRESS, .x = 160, .y = 12, .button = GESSO_BUTTON_LEFT}},
        {1, {GESSO_EVENT_RELEASE, .x = 160, .y = 12, .button = GESSO_BUTTON_LEFT}}};
    EXPECT(PLAY(scrub, walker, NEAR), walker, NEAR, "--animation=walk", "--time=0.5");
}

static void a_still_view_refines_to_the_true_light(void **state) {
    (void)state;
    const gesso_scripted_event key[] = {{1, {GESSO_EVENT_TEXT, .text = "t"}}};
    const char *stack = write_text("stack.xyz", "3\n\nO 0 0 0\nN -2 2 2\nS 1 3 -1\n");
    picture shown = PLAY(key, stack, FRONT, "--style=spacefill");
    EXPECT(shown, stack, FRONT, "--style=spacefill", "--best");
    assert_success(draw("-o", "plain.png", stack, FRONT, "--style=spacefill"));
    picture plain = read_png(scratch_path("plain.png"));
    plain.height = shown.height -= CAPTION_ROWS;
    assert_true(count_different(shown, plain, 8) > 500);
}

static void a_failed_drop_keeps_what_was_shown(void **state) {
    (void)state;
    const gesso_scripted_event drops[] = {
        {1, {GESSO_EVENT_DROP, .text = write_text("bad.xyz", "2\n\nC 0 0 x\n")}},
        {1, {.type = GESSO_EVENT_DROP_END}},
        {2, {GESSO_EVENT_DROP, .text = write_text("bad.frag", "nonsense")}},
        {2, {.type = GESSO_EVENT_DROP_END}}};
    picture shown = PLAY(drops, atoms(), FRONT);
    shown.height -= CAPTION_ROWS; /* for a longer message */
    EXPECT(shown, atoms(), FRONT);
}

static void two_fingers_zoom_about_their_middle(void **state) {
    (void)state;
    const gesso_scripted_event pinch[] = {{1, {GESSO_EVENT_PRESS, .x = 200, .y = 120, .finger = 1}},
                                          {1, {GESSO_EVENT_PRESS, .x = 240, .y = 120, .finger = 2}},
                                          {2, {GESSO_EVENT_MOVE, .x = 180, .y = 120, .finger = 1}},
                                          {2, {GESSO_EVENT_MOVE, .x = 260, .y = 120, .finger = 2}}};
    EXPECT(PLAY(pinch, atoms(), FRONT, "--look=flat"), atoms(), "--eye=1.5,0,20",
           "--target=1.5,0,0", "--ortho=6", "--look=flat");
}

static void a_dragged_mesh_stays_upright(void **state) {
    (void)state;
    const char *path = write_text("m.obj", "v 0 0 0\nv 3 0 0\nv 0 2 1\nf 1 2 3\n");
    /* The height is 200 degrees. The last move would pass over the top. */
    const gesso_scripted_event drag[] = {{1, {GESSO_EVENT_PRESS, .x = 100, .y = 200}},
                                         {1, {GESSO_EVENT_MOVE, .x = 208, .y = 200}},
                                         {2, {GESSO_EVENT_MOVE, .x = 208, .y = 146}},
                                         {2, {GESSO_EVENT_MOVE, .x = 208, .y = 110}},
                                         {2, {GESSO_EVENT_RELEASE, .x = 208, .y = 110}}};
    /* From 30 degrees above the ground to 75. */
    EXPECT(PLAY(drag, path, "--eye=0,10,17.320508", "--target=0,0,0", "--no-ao"), path,
           "--eye=-5.176381,19.318517,0", "--target=0,0,0", "--no-ao");
}

static float ball(double x, double y, double z) {
    return (float)(7 - sqrt(x * x + y * y + z * z));
}

static void a_tap_labels_one_copy_of_an_assembly(void **state) {
    (void)state;
    const char *path = write_text(
        "pair.pdb",
        "REMARK 350 BIOMOLECULE: 1\n"
        "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n"
        "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000       -4.00000\n"
        "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000\n"
        "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n"
        "REMARK 350   BIOMT1   2  1.000000  0.000000  0.000000        3.00000\n"
        "REMARK 350   BIOMT2   2  0.000000  1.000000  0.000000        0.00000\n"
        "REMARK 350   BIOMT3   2  0.000000  0.000000  1.000000        0.00000\n"
        "ATOM      1  CA  GLY A   1       0.000   3.800   0.000  1.00  0.00           C\n"
        "ATOM      2  CA  HIS A   2       0.000   0.000   0.000  1.00  0.00           C\n");
    const gesso_scripted_event tap[] = {
        {1, {GESSO_EVENT_PRESS, .x = 220, .y = 120, .finger = 1}},
        {1, {GESSO_EVENT_RELEASE, .x = 220, .y = 120, .finger = 1}}};
    EXPECT(PLAY(tap, path, FRONT), path, FRONT, "--label=resn HIS and copy 2");
    write_ccp4("ball.mrc", (ccp4_desc){{15, 15, 15}, {-7, -7, -7}, .value_at = ball});
#define IN_MAP path, scratch_path("ball.mrc"), "--level=1", "--map-style=solid", FRONT
    EXPECT(PLAY(tap, IN_MAP), IN_MAP, "--label=resn HIS and copy 2");
    const gesso_scripted_event measuring[] = {
        {1, {GESSO_EVENT_PRESS, .x = 220, .y = 120, .button = GESSO_BUTTON_LEFT}},
        {1,
         {GESSO_EVENT_RELEASE, .x = 220, .y = 120, .button = GESSO_BUTTON_LEFT, .clicks = 1,
          .modifiers = GESSO_MODIFIER_CONTROL}},
        {1, {GESSO_EVENT_PRESS, .x = 80, .y = 120, .button = GESSO_BUTTON_LEFT}},
        {1,
         {GESSO_EVENT_RELEASE, .x = 80, .y = 120, .button = GESSO_BUTTON_LEFT, .clicks = 1,
          .modifiers = GESSO_MODIFIER_CONTROL}}};
    EXPECT(PLAY(measuring, path, FRONT), path, FRONT,
           "--measure=index 2 and copy 2; index 2 and copy 1");
}

#define TYPE(line)                                                                                 \
    {1, {GESSO_EVENT_TEXT, .text = ":"}}, {1, {GESSO_EVENT_TEXT, .text = (line)}}, {               \
        1, {                                                                                       \
            GESSO_EVENT_KEY_DOWN, .key = GESSO_KEY_ENTER                                           \
        }                                                                                          \
    }

static void a_figure_is_built_by_typing(void **state) {
    (void)state;
    const gesso_scripted_event typing[] = {TYPE("style sticks"),
                                           TYPE("add element S; spacefill; blue"),
                                           TYPE("select chain Z"),
                                           TYPE("colour red"),
                                           TYPE("look cel"),
                                           TYPE("look"),
                                           TYPE("outlines"),
                                           TYPE("--turn 0,40,0"),
                                           TYPE("label-atoms element O")};
    EXPECT(PLAY(typing, atoms(), "--fov=50"), atoms(), "--fov=50", "--style=sticks",
           "--add=element S; spacefill; blue", "--outlines", "--turn=0,40,0",
           "--label-atoms=element O");
}

/* The window opened with no depth buffer, and the near triangle comes first. */
static void a_typed_shader_gets_a_depth_buffer(void **state) {
    (void)state;
    const char *path = write_text(
        "m.obj", "v 0 0 1\nv 3 0 1\nv 0 3 1\nv -1 -1 0\nv 5 0 0\nv 0 5 0\nf 1 2 3\nf 4 5 6\n");
    const char *shader = write_text(
        "z.frag", "void main() { gl_FragColor = vec4(fract(9.0 * gl_FragCoord.z), 0, 0, 1); }");
    const gesso_scripted_event typing[] = {TYPE(formatted("shader %s", shader))};
    EXPECT(PLAY(typing, path, FRONT), path, FRONT, "--shader", shader);
}

static void typing_adds_an_input_and_writes_a_picture_of_any_size(void **state) {
    (void)state;
    const char *path = write_text("m.obj", "v 0 0 0\nv 3 0 0\nv 0 2 0\nf 1 2 3\n");
    const gesso_scripted_event typing[] = {TYPE(formatted("input %s", path)), TYPE("size 500x100"),
                                           TYPE("output typed.png")};
    assert_int_equal(chdir(scratch_path("")), 0);
    EXPECT(PLAY(typing, atoms(), FRONT), atoms(), path, FRONT);
    assert_success(draw(atoms(), path, FRONT, "--size=500x100", "-o", "expected.png"));
    assert_int_equal(count_different(read_png(scratch_path("typed.png")),
                                     read_png(scratch_path("expected.png")), 0),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_replaces_the_files_and_keeps_the_look),
        cmocka_unit_test(what_is_dropped_with_a_model_or_a_scene_is_no_input),
        cmocka_unit_test(a_dropped_model_is_read_beside_the_driver),
        cmocka_unit_test(an_animation_is_scrubbed_and_switched),
        cmocka_unit_test(a_still_view_refines_to_the_true_light),
        cmocka_unit_test(a_failed_drop_keeps_what_was_shown),
        cmocka_unit_test(two_fingers_zoom_about_their_middle),
        cmocka_unit_test(a_figure_is_built_by_typing),
        cmocka_unit_test(a_typed_shader_gets_a_depth_buffer),
        cmocka_unit_test(typing_adds_an_input_and_writes_a_picture_of_any_size),
        cmocka_unit_test(a_dragged_mesh_stays_upright),
        cmocka_unit_test(a_tap_labels_one_copy_of_an_assembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
