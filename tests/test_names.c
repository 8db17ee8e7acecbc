/* What the library makes of the name of a colour, a look or a file, before anything is opened. */
#include "support/support.h"

#include <gesso/gesso.h>

static gesso_error error;

static void colours_are_read_as_in_css(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint32_t rgb;
        float alpha;
    } colors[] = {{"#1aF", 0x11aaff, 1},         {"#012345", 0x012345, 1},
                  {"#01234533", 0x012345, 0.2F}, {"SteelBlue", 0x4682b4, 1},
                  {"midnightblue", 0x191970, 1}, {"transparent", 0, 0}};
    float rgba[4];
    for (size_t i = 0; i < sizeof colors / sizeof colors[0]; i++) {
        assert_ok(gesso_color_parse(colors[i].text, rgba, &error));
        assert_int_equal(gesso_color_pack(rgba), colors[i].rgb);
        assert_float_equal(rgba[3], colors[i].alpha, 1e-6);
    }
    const char *const faults[] = {"", "#", "#12345", "#0x1234", "plaid"};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        assert_false(gesso_color_parse(faults[i], rgba, &error));
        assert_contains(error.message, "is not a colour");
    }
    assert_int_equal(gesso_color_pack((float[]){-1, 0.2F, 7}), 0x0033ff);
}

static void a_look_is_built_in_or_a_path(void **state) {
    (void)state;
    assert_ok(gesso_look_check("cel", &error) && gesso_look_check("absent.glsl", &error));
    assert_false(gesso_look_check("toon", &error));
    for (size_t i = 0; gesso_look_name(i); i++) {
        assert_contains(error.message, gesso_look_name(i));
    }
}

static void the_last_suffix_tells_a_file_in_any_letter_case(void **state) {
    (void)state;
    assert_true(gesso_path_is_movie("a.png.MP4") && gesso_path_is_movie("a.gif"));
    assert_false(gesso_path_is_movie("a.webm/b.png") || gesso_path_is_movie("mp4"));
    assert_true(gesso_path_is_shader("a.VSH") && gesso_path_is_shader("a.b.glsl"));
    assert_false(gesso_path_is_shader("a.frag.png") || gesso_path_is_shader("fs"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_are_read_as_in_css),
        cmocka_unit_test(a_look_is_built_in_or_a_path),
        cmocka_unit_test(the_last_suffix_tells_a_file_in_any_letter_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
