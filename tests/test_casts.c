/* Desktop shaders that mix int and float, on a driver that converts nothing by itself. */
#include "base/memory.h"
#include "hidden_extensions.h"
#include "shader_checks.h"

static const gesso_capture_desc SMALL = {4, 4, .samples = 1};

static const char DECLARATIONS[] =
    "#version 330\n"
    "#define N 8\n#define TAU 2 * 3.25\n#define HALF (N / 16)\n#define SCALED (shared_one * 3)\n"
    "#define TWICE(x) ((x) * 2.0)\n#define PLUS(a, b) (a + b + 1)\n"
    "struct Lamp { int count; float power; vec2 at; };\n"
    "uniform int three = 3;\nuniform float shared_one = 1;\n"
    "const float SEVEN = 7; const int TWO = 2; float global = TWO * 5;\n"
    "float whole(int n) { return n; }\n"
    "float which(int n) { return 10; } float which(float x) { return 20; }\n"
    "float sum(in float a, const vec2 b) { return a + b.x + b.y; }\n"
    "out vec4 result;\n";

/* Each sets x, to what C's own rules give. */
static const struct {
    const char *code;
    int value;
} CASES[] = {
    {"x = three / 2", 1},
    {"x = 1 / (1 + 1) + 9", 9},
    {"x = three / 2 * 10.0", 10},
    {"x = 10.0 * three / 2", 15},
    {"for (int i = 0; i < 4; i++) x += 8.0 * i / N", 6},
    {"float i = 2.5; for (int i = 0; i < 2; ++i) { x += i; } x += 2 * i", 6},
    {"for (float t = 0; t < 3; t += 1) x++", 3},
    {"x = SEVEN + global - -TWO", 19},
    {"x = TAU * 2 + HALF + SCALED", 16},
    {"x = TWICE(three) + TWICE(vec2(1, 4)).y + PLUS(1.5, 0.5) + PLUS(1, 2.0)", 21},
    {"x = pow(2, three) + mod(7, 4) + sqrt(N + 1) + mix(0, 10, 0.5)", 19},
    {"x = max(three, 2) / 2 + clamp(4.5, 0, 3) + min(1.5, three) * 2", 7},
    {"x = whole(three) + which(1) + which(1.0) + sum(1, ivec2(2, three))", 39},
    {"Lamp l = Lamp(2, 3, vec2(4)); x = l.count / 4 + l.power / 2 * 2 + l.at.x * l.count", 11},
    {"float a[3] = float[](1, 2, three); int b[2] = int[2](5, 6); x = a[b[0] - 3] * b[1]", 18},
    {"ivec2 p = ivec2(3, 5); vec2 q = p / 2 + 0.5; vec2 r = p.yx; x = q.x + q.y + r.x", 9},
    {"x = three > 2.5 ? 4 : 0.5; if (x == 4 && three <= 3.0) x *= 2; else x = 0", 8},
    {"int n = int(2.5 * three) % 4, m = n << 2; x = (n | 4) + m", 19},
    {"uint u = 5; x = u / 2 + 0x10 + 1e1", 28},
    {"x = iFrame + iResolution.x * 3 + gl_FragCoord.w * 2", 14},
    {"x = 3\n#ifdef N\n+ three\n#endif\n", 6},
};

static void ints_become_floats_where_desktop_glsl_makes_them(void **state) {
    (void)state;
    /* One program for all: case i is drawn in column i. */
    const char *text = formatted("%svoid main() { float x = 0;\n", DECLARATIONS);
    for (size_t i = 0; i < GESSO_COUNT(CASES); i++) {
        text = formatted("%sif (int(gl_FragCoord.y) == %zu) { %s; }\n", text, i, CASES[i].code);
    }
    text = formatted("%sresult = vec4(x / 255, 0, 0, 1); }", text);
    int height = GESSO_COUNT(CASES);
    picture image = backdrop_picture((gesso_backdrop){.program = program_of("mixed.frag", text)},
                                     (gesso_capture_desc){4, height, .samples = 1});
    for (int i = 0; i < height; i++) {
        int got = pixel_at(image, 0, height - 1 - i)[0];
        require(got == CASES[i].value, "%s gave %d, not %d", CASES[i].code, got, CASES[i].value);
    }
}

static void what_no_cast_mends_is_refused_at_its_line(void **state) {
    (void)state;
    assert_null(program_of("bad.frag", "void main() {\nfloat x = 1;\nint n = x;\n}"));
    assert_contains(error.message, "bad.frag:3: ");
    /* A cast round the name would change what the product binds to. */
    assert_null(program_of("loose.frag", "#define SUM 1 + 2\nvoid main() {\n"
                                         "gl_FragColor = vec4(0.1 * SUM); }"));
    assert_contains(error.message, "write float(n)");
}

static void broken_text_ends_in_an_error(void **state) {
    (void)state;
    static const char *const PIECES[] = {"(",
                                         ")",
                                         "[",
                                         "]",
                                         "{",
                                         "}",
                                         ";",
                                         ",",
                                         "?",
                                         ":",
                                         "=",
                                         "+",
                                         ".",
                                         "1",
                                         "2.0",
                                         "x",
                                         "M",
                                         "F(",
                                         "float",
                                         "struct",
                                         "for",
                                         "return",
                                         "\n#define M M+F(M)\n",
                                         "\n#define F(a) F(a*M\n"};
    uint64_t seed = 24;
    for (int round = 0; round < 60; round++) {
        const char *text = "void main() { @";
        for (int i = 0; i < 60; i++) {
            text = formatted("%s %s", text,
                             PIECES[(size_t)random_between(&seed, 0, 1e6) % GESSO_COUNT(PIECES)]);
        }
        assert_null(program_of("noise.frag", text));
        assert_contains(error.message, "noise.frag");
    }
    picture image = backdrop_picture(
        (gesso_backdrop){
            .program = program_of("ok.frag", "void main() { gl_FragColor = vec4(1.0 / 5); }")},
        SMALL);
    assert_color(pixel_at(image, 0, 0), 51, 51, 51, 255, 0);
}

int main(void) {
    hides_extensions = true;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ints_become_floats_where_desktop_glsl_makes_them),
        cmocka_unit_test(what_no_cast_mends_is_refused_at_its_line),
        cmocka_unit_test(broken_text_ends_in_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
