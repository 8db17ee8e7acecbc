/* The build's shader translator must be right or stop. test_back_ends.c checks what it makes. */
#include "support/render.h"

static outcome translate(const char *declarations, const char *body) {
    const char *path = write_text(
        "shader.glsl",
        formatted("out vec4 color;\n%s\nvoid main() {\nvec2 at = gl_FragCoord.xy;\n%s\n}\n",
                  declarations, body));
    return run_program((const char *[]){(GESSO_BUILD_DIR "/gesso_translate"), "passes",
                                        "/dev/stdout", "name", path, NULL});
}

static void what_it_cannot_translate_stops_it(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"float f(float x) { return x; } vec2 f(vec2 x) { return -x; }", "", "overloaded"},
        {"", "if (at == at.yx) { discard; }", "vectors are compared"},
        {"float f() { if (1 == 1) { return 1.0; } return 0.0; }", "color.x = f();",
         "returns before"},
        {"", "color.x = float(4 / int(at.x));", "divided by zero"},
        {"uniform float a = sqrt(0.25);", "", "default"},
        {"", "color.x = float(min(int(at.x), 3));", "not for this type"},
        {"", "color.x = --at.x;", "unknown"},
        {"", "at.x--;", "not an assignment"},
        {"", "if (at.x < 1.0) { discard; } else { discard; }", "else"},
        {"", "for (float x = 0.0; x < at.x; x += 1.0) { }", "length is not constant"},
        {"uniform usampler2D image;", "color = vec4(texture(image, at.yx));", "different rows"},
        {"uniform mat2 turn;", "", "type is unknown"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = translate(cases[i][0], cases[i][1]);
        require(result.status == 1, "case %zu gave status %d", i, result.status);
        assert_contains(result.errors, cases[i][2]);
    }
}

/* Numbers the terms anew, in order, since those that were dropped as dead leave gaps. */
static const char *renumbered(const char *code) {
    static char texts[2][4096];
    static int turn;
    char *text = texts[turn ^= 1];
    char letters[256] = {0};
    char next = 'A';
    size_t length = 0;
    while (*code && length + 2 < sizeof texts[0]) {
        text[length++] = *code;
        if (*code++ == 't' && *code >= '0' && *code <= '9') {
            char *letter = &letters[strtol(code, (char **)&code, 10) % 256];
            *letter = *letter ? *letter : next++;
            text[length++] = *letter;
        }
    }
    text[length] = 0;
    return text;
}

static void shaders_that_mean_the_same_give_the_same_code(void **state) {
    (void)state;
    const char *global = "const float x = 2.0; float f() { return x; }";
    const char *stops = "float f() { discard; return 1.0; }";
    const char *cases[][3] = {
        {global, "float x = at.x; color.x = f();", "color.x = 2.0;"},
        {"", "color.x = 5E-1 + .25 * float(010);", "color.x = 0.5 + 0.25 * float(8);"},
        {"", "int i = 0; for (i = 0; i < 2; i++) { } color.x = float(i);",
         "for (int i = 0; i < 2; i++) { } color.x = 2.0;"},
        {stops, "color.x = 1 == 2 ? f() : 1.0;", "color.x = 1 == 2 ? 1.0 : 1.0;"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome first = translate(cases[i][0], cases[i][1]);
        assert_success(first);
        assert_string_equal(renumbered(first.output),
                            renumbered(translate(cases[i][0], cases[i][2]).output));
    }
    assert_string_not_equal(translate("", "color.x = at.x;").output,
                            translate("", "color.x = at.y;").output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_it_cannot_translate_stops_it),
        cmocka_unit_test(shaders_that_mean_the_same_give_the_same_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
