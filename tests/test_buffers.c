/* Shaders with several passes, against their recurrences worked out in C. */
#include "hidden_extensions.h"
#include "shader_checks.h"

#include <math.h>

enum {
    WIDTH = 12,
    HEIGHT = 8,
    RATE = 4
};

/* Buffer A starts as a ramp, and at each step moves one pixel right and up, and gains the time and
 * one unit in its alpha. Its values lie far outside 0 to 1, and even half floats hold them. */
static const char COMMON[] = "#define READ(c, p) texelFetch(c, ivec2(p), 0)\n";
static const char BUFFER_A[] =
    "void mainImage(out vec4 c, in vec2 p) {\n"
    "    c = READ(iChannel0, mod(p - 1., iResolution.xy)) + vec4(4. * iTime, 0, 0, -1);\n"
    "    if (iFrame == 0) c = vec4(floor(p.x) + 12. * floor(p.y), 0, 0, 0);\n}";
/* B sums A's alpha, as of this frame. */
static const char BUFFER_B[] = "void mainImage(out vec4 c, in vec2 p) {\n"
                               "    c = READ(iChannel1, p) - READ(iChannel0, p).a;\n}";
static const char IMAGE[] =
    "void mainImage(out vec4 c, in vec2 p) { vec2 at = p / iResolution.xy;\n"
    "    c = vec4(texture(iChannel0, at).r, texture(iChannel1, at).g, iFrame, 0) / 255.;\n}";
/* The same recurrence, for glslViewer. B is A's alpha put into closed form. */
static const char VIEWER[] =
    "uniform sampler2D u_buffer0, u_doubleBuffer0; uniform vec2 u_resolution;\n"
    "uniform float u_time; uniform int u_frame;\n"
    "void main() { vec2 p = gl_FragCoord.xy, at = p / u_resolution;\n"
    "#if defined(BUFFER_0)\n"
    "    gl_FragColor = vec4(floor(p.x) + 12. * floor(p.y), 0, 0, 0);\n"
    "#elif defined(DOUBLE_BUFFER_0)\n"
    "    vec2 from = mod(p - 1., u_resolution) / u_resolution;\n"
    "    gl_FragColor = u_frame == 0 ? texture2D(u_buffer0, at)\n"
    "        : texture2D(u_doubleBuffer0, from) + vec4(4. * u_time, 0, 0, -1);\n"
    "#else\n"
    "    vec4 a = texture2D(u_doubleBuffer0, at);\n"
    "    gl_FragColor = vec4(a.r, a.a * (a.a - 1.) / 2., u_frame, 255) / 255.;\n"
    "#endif\n}";

static void assert_frame(picture image, int frame) {
    int gained = frame * (frame + 1) / 2;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int start =
                (x + 2 * WIDTH - frame) % WIDTH + WIDTH * ((y + 2 * HEIGHT - frame) % HEIGHT);
            assert_color(pixel_at(image, x, HEIGHT - 1 - y), start + gained, gained, frame, 255, 0);
        }
    }
}

static gesso_program *shadertoy(gesso_context *context) {
    gesso_program_desc desc = {.fragment.text = IMAGE,
                               .common.text = COMMON,
                               .buffers = {{.text = BUFFER_A}, {.text = BUFFER_B}}};
    gesso_program *program = gesso_program_create(context, &desc, &error);
    assert_ok(program);
    return program;
}

static picture draw(gesso_backdrop *backdrop, int samples) {
    return producer_picture(gesso_backdrop_producer(backdrop), (gesso_camera){0},
                            (gesso_capture_desc){WIDTH, HEIGHT, .samples = samples});
}

static void frames_equal_the_recurrence_in_any_order(void **state) {
    (void)state;
    const int frames[] = {0, 1, 2, 2, 3, 9, 9, 4, 0, 12};
    gesso_program *programs[] = {shadertoy(test_context()), program_of("v.frag", VIEWER)};
    for (int i = 0; i < 2; i++) {
        assert_ok(programs[i]);
        for (size_t at = 0; at < sizeof frames / sizeof *frames; at++) {
            gesso_backdrop backdrop = {programs[i], .clock = {(double)frames[at] / RATE,
                                                              1.0F / RATE, .frame = frames[at]}};
            assert_frame(draw(&backdrop, 1), frames[at]);
        }
        gesso_program_destroy(programs[i]);
    }
}

static void tiles_and_samples_take_no_steps(void **state) {
    (void)state;
    const char *counter =
        "uniform sampler2D u_doubleBuffer0; uniform vec2 u_resolution;\n"
        "void main() { gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5));\n"
        "#ifdef DOUBLE_BUFFER_0\n"
        "gl_FragColor += vec4(1. / 16., u_resolution.x / 21000., 0, 0);\n#endif\n}";
    gesso_backdrop backdrop = {.program = program_of("counter.frag", counter)};
    assert_ok(backdrop.program);
    for (backdrop.clock.frame = 0; backdrop.clock.frame < 3; backdrop.clock.frame++) {
        int steps = backdrop.clock.frame + 1;
        picture image = producer_picture(gesso_backdrop_producer(&backdrop), (gesso_camera){0},
                                         (gesso_capture_desc){2100, 3, .samples = steps * steps});
        assert_color(pixel_at(image, 0, 0), 16 * steps, 25 * steps + 1, 0, 255, 1);
        assert_memory_equal(pixel_at(image, 0, 0), pixel_at(image, 2099, 2), 4);
    }
    gesso_program_destroy(backdrop.program);
}

/* Each buffer holds its own pixels' places, and the resolution that it was told. */
static void a_comment_gives_a_buffer_its_size(void **state) {
    (void)state;
    const char *sized =
        "uniform sampler2D u_buffer0; // 5x3\nuniform sampler2D u_buffer1;\t//0.5 is enough\n"
        "uniform sampler2D u_doubleBuffer0; // 2 frames\nuniform vec2 u_resolution;\n"
        "void main() {\n#if defined(BUFFER_0) || defined(BUFFER_1) || defined(DOUBLE_BUFFER_0)\n"
        "gl_FragColor = vec4(gl_FragCoord.xy + 0.5, u_resolution);\n#else\n"
        "vec4 last = gl_FragCoord.x < 1. ? texture2D(u_buffer0, vec2(1))\n"
        "  : gl_FragCoord.x < 2. ? texture2D(u_buffer1, vec2(1))\n"
        "  : texture2D(u_doubleBuffer0, vec2(1));\n"
        "gl_FragColor = vec4(last.xyz / 255., 1);\n#endif\n}";
    gesso_backdrop backdrop = {.program = program_of("sized.frag", sized)};
    assert_ok(backdrop.program);
    picture image = draw(&backdrop, 1);
    assert_color(pixel_at(image, 0, 0), 5, 3, WIDTH, 255, 0);
    assert_color(pixel_at(image, 1, 0), WIDTH / 2, HEIGHT / 2, WIDTH, 255, 0);
    assert_color(pixel_at(image, 2, 0), WIDTH, HEIGHT, WIDTH, 255, 0);
    gesso_program_destroy(backdrop.program);
}

static void a_block_may_hold_a_name_of_the_host(void **state) {
    (void)state;
    const char *toy = "uniform Host { float iTime, time; }; uniform Own { int iFrame; } own;\n"
                      "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, time, iFrame, 1); }";
    gesso_backdrop backdrop = {program_of("block.frag", toy), .clock = {0.2, .frame = 1}};
    assert_ok(backdrop.program);
    assert_color(pixel_at(draw(&backdrop, 1), 0, 0), 51, 51, 255, 255, 0);
    gesso_program_destroy(backdrop.program);
}

static void a_live_clock_starts_anew_and_makes_up_for_nothing(void **state) {
    (void)state;
    gesso_backdrop backdrop = {shadertoy(test_context()), .clock.frame = 500000000};
    for (int round = 0; round < 2; round++) {
        for (int frame = 0; frame < 4; frame++) {
            gesso_shader_clock_advance(&backdrop.clock, (double)frame / RATE);
            assert_frame(draw(&backdrop, 1), frame);
            assert_frame(draw(&backdrop, 1), frame);
        }
    }
    gesso_program_destroy(backdrop.program);
}

static void settings_rewire_the_channels_of_each_pass(void **state) {
    (void)state;
    const char *copy =
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }";
    gesso_settings *settings = gesso_settings_create(&error);
    assert_ok(settings && gesso_settings_parse(settings, "image.iChannel0=D", &error) &&
              gesso_settings_parse(settings, "iChannel0=B", &error) &&
              gesso_settings_parse(settings, "B.iChannel0=A", &error));
    gesso_program_desc desc = {.fragment.text = copy,
                               .buffers = {[1] = {.text = copy}, [3] = {.text = copy}}};
    gesso_backdrop backdrop = {gesso_program_create(test_context(), &desc, &error),
                               .settings = settings};
    gesso_draw_list *list = gesso_draw_list_create(test_context(), &error);
    assert_ok(backdrop.program && list &&
              gesso_draw_list_add_producer(list, gesso_backdrop_producer(&backdrop), &error));
    assert_false(gesso_draw_list_save(list, NULL, &(gesso_capture_desc){4, .height = 4},
                                      scratch_path("none.png"), &error));
    assert_contains(error.message, "buffer A, which is not given");
    gesso_texture *texture = texture_of(quarters());
    assert_ok(gesso_settings_set_texture(settings, "B.iChannel0", texture, &error));
    assert_quarters(draw(&backdrop, 1));
    assert_ok(gesso_settings_check_used(settings, &error));
    gesso_draw_list_destroy(list);
    gesso_program_destroy(backdrop.program);
    gesso_texture_destroy(texture);
    gesso_settings_destroy(settings);
}

static void a_driver_with_no_float_targets_says_so(void **state) {
    (void)state;
    hides_extensions = true;
    gesso_context *context = gesso_context_create(NULL, &error);
    assert_ok(context);
    assert_false(gesso_context_driver(context)->has_half_float_targets);
    hides_extensions = false;
    gesso_target_desc floats = {4, 4, .format = GESSO_TEXEL_RGBA32F};
    assert_null(gesso_target_create(context, &floats, &error));
    assert_contains(error.message, "no float targets");
    gesso_backdrop backdrop = {.program = shadertoy(context)};
    gesso_draw_list *list = gesso_draw_list_create(context, &error);
    assert_ok(list &&
              gesso_draw_list_add_producer(list, gesso_backdrop_producer(&backdrop), &error));
    assert_false(gesso_draw_list_save(list, NULL, &(gesso_capture_desc){4, .height = 4},
                                      scratch_path("none.png"), &error));
    assert_contains(error.message, "no float targets");
    assert_int_equal(error.code, GESSO_ERROR_DRIVER);
    gesso_draw_list_destroy(list);
    gesso_program_destroy(backdrop.program);
    gesso_context_destroy(context);
}

/* ANGLE changes the working folder, so the paths are whole. */
#define RUN_TOY(...)                                                                               \
    run_gesso(write_text("image.glsl", IMAGE), "--common", write_text("common.glsl", COMMON),      \
              "--buffer", formatted("A=%s", write_text("a.glsl", BUFFER_A)), "--buffer",           \
              formatted("B=%s", write_text("b.glsl", BUFFER_B)), "--size", "12x8", "--fps", "4",   \
              __VA_ARGS__)

static void stills_movies_and_shards_agree(void **state) {
    (void)state;
    assert_int_equal(RUN_TOY("--time", "1.75", "-o", scratch_path("still.png")).status, 0);
    assert_frame(read_png(scratch_path("still.png")), 7);
    const char *shards[] = {"2/3", "0/3", "1/3"};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(RUN_TOY("--time", "0.5", "--frames", "9", "--shard", shards[i], "-o",
                                 scratch_path("f%02d.png"))
                             .status,
                         0);
    }
    for (int frame = 0; frame < 9; frame++) {
        assert_frame(read_png(scratch_path(formatted("f%02d.png", frame))), 2 + frame);
    }
}

static void buffers_are_refused_where_they_would_not_run(void **state) {
    (void)state;
    const char *shader = write_text("v.frag", VIEWER);
    const char *mesh = write_text("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *out = scratch_path("refused.png");
    assert_failure(run_gesso(mesh, "--shader", shader, "-o", out), 1, "a picture of its own");
    assert_failure(run_gesso(mesh, "--common", shader, "-o", out), 1, "--common");
    assert_failure(run_gesso(shader, "--buffer", "E=x.glsl", "-o", out), 2, "A=FILE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_equal_the_recurrence_in_any_order),
        cmocka_unit_test(tiles_and_samples_take_no_steps),
        cmocka_unit_test(a_comment_gives_a_buffer_its_size),
        cmocka_unit_test(a_block_may_hold_a_name_of_the_host),
        cmocka_unit_test(a_live_clock_starts_anew_and_makes_up_for_nothing),
        cmocka_unit_test(settings_rewire_the_channels_of_each_pass),
        cmocka_unit_test(a_driver_with_no_float_targets_says_so),
        cmocka_unit_test(stills_movies_and_shards_agree),
        cmocka_unit_test(buffers_are_refused_where_they_would_not_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
