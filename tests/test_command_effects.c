/* The command's shaders, effects and images. */
#include "shader_checks.h"

static picture output_of(outcome result) {
    assert_success(result);
    return read_png(scratch_path("out.png"));
}

#define drawn(...) output_of(run_gesso(__VA_ARGS__, "-o", "out.png"))

static const char CLOCK[] = "uniform vec2 rest; void mainImage(out vec4 color, in vec2 at) {\n"
                            "color = vec4(iTime, at.y > 2.0 ? rest : vec2(0.0), 1.0); }";

static void an_image_keeps_its_pixels_and_a_ramp_its_alpha(void **state) {
    (void)state;
    picture image = {32, 8, keep(malloc(1024))};
    picture inverted = {32, 8, keep(malloc(1024))};
    for (int i = 0; i < 1024; i++) {
        image.rgba[i] = (uint8_t)(i / 4 * (2 * (i % 4) + 1));
        inverted.rgba[i] = i % 4 == 3 ? image.rgba[i] : image.rgba[i] < 128 ? 255 : 0;
    }
    write_png("in.png", image);
    write_png("ramp.png", (picture){2, 1, (uint8_t[]){255, 255, 255, 255, 0, 0, 0, 255}});
    picture copy = drawn("in.png");
    assert_true(copy.width == 32 && copy.height == 8);
    assert_memory_equal(copy.rgba, image.rgba, 1024);
    assert_memory_equal(drawn("in.png", "--ramp", "ramp.png").rgba, inverted.rgba, 1024);
}

static void effects_run_in_the_order_given(void **state) {
    (void)state;
    write_png("in.png", quarters());
    write_text("half.glsl", "vec4 effect(vec2 at) { return source(at) * vec4(0.4, 1, 1, 1); }");
    assert_color(drawn("in.png", "--effect", "half.glsl", "--ramp", "invert").rgba, 153, 255, 255,
                 255, 3);
    assert_color(drawn("in.png", "--ramp", "invert", "--effect", "half.glsl").rgba, 0, 255, 255,
                 255, 0);
}

static void write_pvr(uint32_t format, uint32_t bits, uint32_t side, bool flips, const void *data,
                      size_t size) {
    uint32_t words[32] = {0x03525650, 0, format, bits, 0,          0, side, side,      1,
                          1,          1, 1,      15,   0x03525650, 3, 3,    flips << 8};
    memcpy((char *)words + 67, data, size);
    write_bytes("in.pvr", words, 67 + size);
}

static void texture_files_come_out_upright(void **state) {
    (void)state;
    uint8_t rows[16];
    memcpy(rows, quarters().rgba + 8, 8);
    memcpy(rows + 8, quarters().rgba, 8);
    write_pvr(0x61626772, 0x08080808, 2, true, rows, sizeof rows);
    assert_quarters(drawn("in.pvr"));
    /* One ETC1 block, split across: red above blue, each with 2 added. */
    for (int flips = 0; flips < 2; flips++) {
        write_pvr(6, 0, 4, flips, (uint8_t[8]){0xf0, 0, 0x0f, 1}, 8);
        picture image = drawn("in.pvr");
        assert_color(pixel_at(image, 0, flips ? 3 : 0), 255, 2, 2, 255, 0);
        assert_color(pixel_at(image, 3, flips ? 0 : 3), 2, 2, 255, 255, 0);
    }
}

static void a_shader_is_an_input_with_a_clock_and_settings(void **state) {
    (void)state;
    write_text("clock.frag", CLOCK);
    picture image = drawn("clock.frag", "--size", "4x4", "--time", "0.2", "--set", "rest=0.4,1");
    assert_color(pixel_at(image, 0, 0), 51, 102, 255, 255, 0);
    assert_color(pixel_at(image, 0, 3), 51, 0, 0, 255, 0);
    outcome unused = run_gesso("clock.frag", "--size", "4x4", "--set", "rust=1", "-o", "no.png");
    assert_int_equal(unused.status, 1);
    assert_contains(unused.errors, "no shader uses a uniform named 'rust'");
    assert_null(fopen(scratch_path("no.png"), "r"));
}

static void a_mesh_takes_a_shader_and_then_a_ramp(void **state) {
    (void)state;
    write_text("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    write_text("paint.fsh", "uniform vec3 paint;\n"
                            "void main() { gl_FragColor = vec4(paint + CC_Time.y, 1.0); }");
    picture image = drawn("square.obj", "--size", "32x32", "--shader", "paint.fsh", "--set",
                          "paint=red", "--time", "0.2", "--ramp", "invert");
    assert_color(pixel_at(image, 16, 16), 0, 204, 204, 255, 3);
    assert_color(pixel_at(image, 0, 0), 0, 0, 0, 255, 0);
}

static void an_option_that_cannot_apply_is_not_passed_over(void **state) {
    (void)state;
    write_text("bare.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n");
    write_text("red.txt", "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }");
    assert_success(run_gesso("red.txt", "--format=frag", "--size=4x4", "-o", "red.png"));
    assert_color(pixel_at(read_png(scratch_path("red.png")), 0, 0), 255, 0, 0, 255, 0);
    assert_failure(run_gesso("red.png", "--shader=red.frag", "-o", "no.png"), 1, "use --effect");
    assert_failure(run_gesso("bare.obj", "--select=protein", "-o", "no.png"), 1, "no atom matches");
    outcome bare = run_gesso("bare.obj", "--texture=red.png", "--size=4x4", "-o", "bare.png");
    assert_int_equal(bare.status, 0);
    assert_contains(bare.errors, "warning: bare.obj: --texture needs texture coordinates");
}

static void a_120_pair_draws_atoms_where_the_scene_does(void **state) {
    (void)state;
    write_text("atoms.xyz", "3\n\nO 100 0 0\nN 101.4 0.6 0.5\nS 98.7 0.9 -0.4\n");
    write_text("ball.vert",
               "#version 120\nattribute float radius; uniform vec4 viewport;\n"
               "varying vec4 ball; void main() {\n"
               "ball = vec4((gl_ModelViewMatrix * gl_Vertex).xyz, radius);\n"
               "gl_FrontColor = gl_Color; gl_Position = ftransform();\n"
               "gl_PointSize = radius * gl_ProjectionMatrix[1][1] * viewport.w / gl_Position.w; }");
    write_text("ball.frag",
               "#version 120\nvarying vec4 ball; void main() {\n"
               "vec2 p = gl_PointCoord * 2 - 1; if (dot(p, p) > 1) discard;\n"
               "vec3 n = vec3(p.x, -p.y, sqrt(1 - dot(p, p)));\n"
               "vec4 clip = gl_ProjectionMatrix * vec4(ball.xyz + ball.w * n, 1);\n"
               "gl_FragDepth = 0.5 * clip.z / clip.w + 0.5; gl_FragColor = gl_Color; }");
#define ATOMS                                                                                      \
    "atoms.xyz", "--size", "100x100", "--samples", "1", "--style", "spacefill", "--ortho", "6",    \
        "--no-ao"
    picture expected = drawn(ATOMS, "--look", "flat");
    assert_in_range(count_different(drawn(ATOMS, "--shader", "ball.vert"), expected, 2), 0, 20);
}

static void gessos_own_uniforms_cannot_be_spoilt(void **state) {
    (void)state;
    const char *atom = write_text("atom.xyz", "1\n\nC 0 0 0\n");
    assert_success(run_gesso(atom, "--size=8x8", "-o", "any.png"));
    assert_failure(
        run_gesso(atom, "--spheres=cpu", "--set", "gesso_surfaces=any.png", "-o", "a.png"), 1,
        "cannot be set");
    assert_failure(run_gesso(atom, "--spheres=cpu", "--set", "gesso_lights=0,0,1,0", "-o", "a.png"),
                   1, "cannot be set");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gessos_own_uniforms_cannot_be_spoilt),
        cmocka_unit_test(an_image_keeps_its_pixels_and_a_ramp_its_alpha),
        cmocka_unit_test(effects_run_in_the_order_given),
        cmocka_unit_test(texture_files_come_out_upright),
        cmocka_unit_test(a_shader_is_an_input_with_a_clock_and_settings),
        cmocka_unit_test(a_mesh_takes_a_shader_and_then_a_ramp),
        cmocka_unit_test(an_option_that_cannot_apply_is_not_passed_over),
        cmocka_unit_test(a_120_pair_draws_atoms_where_the_scene_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
