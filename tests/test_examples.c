/* Runs every example with no window, and checks the picture NAME.png. */
#include "support/render.h"

#include <glob.h>
#include <math.h>

static const uint8_t *share_of(picture image, double across, double down) {
    return pixel_at(image, (int)(across * image.width), (int)(down * image.height));
}

static void assert_strongest(const uint8_t *pixel, int channel) {
    require(pixel[channel] > pixel[(channel + 1) % 3] && pixel[channel] > pixel[(channel + 2) % 3],
            "channel %d does not lead in %d,%d,%d", channel, pixel[0], pixel[1], pixel[2]);
}

static double share_not_white(picture image) {
    size_t pixels = (size_t)image.width * image.height;
    picture white = {image.width, image.height, memset(keep(malloc(4 * pixels)), 255, 4 * pixels)};
    return (double)count_different(image, white, 0) / (double)pixels;
}

static void check_triangle(picture image) {
    assert_float_equal(share_not_white(image), 0.6 * 0.7 / 2, 0.002);
    assert_color(share_of(image, 0.5, 0.5 + 0.7 / 6), 85, 85, 85, 255, 1);
    assert_strongest(share_of(image, 0.25, 0.83), 0);
}

static void check_cubes(picture image) {
    assert_color(share_of(image, 0.5, 0.5), 166, 166, 166, 255, 0);
    /* The face in view has the normal +z, turned by 0.6 radians round (1, 1, 1). */
    double facing = cos(0.6) + (1 - cos(0.6)) / 3;
    int strong = (int)lround(255 * facing);
    int weak = (int)lround(102 * facing);
    assert_color(share_of(image, 0.27, 0.55), strong, weak, weak, 255, 1);
    assert_color(share_of(image, 0.8, 0.55), weak, weak, strong, 255, 1);
}

static void check_spheres(picture image) {
    assert_in_range(100 * share_not_white(image), 30, 55);
    assert_strongest(share_of(image, 0.35, 0.7), 2);
}

static void check_render_to_texture(picture image) {
    double u = 200.5 / 256;
    double v = 60.5 / 256;
    double shade = 255 * (0.6 + 0.4 * cos(40 * hypot(u - 0.5, v - 0.5)));
    for (int tile = 0; tile < 8; tile++) {
        assert_color(pixel_at(image, 200 + tile % 4 * 256, 255 - 60 + tile / 4 * 256),
                     (int)lround(u * shade), (int)lround(v * shade), 128, 255, 2);
    }
}

static void check_embedding(picture image) {
    assert_color(share_of(image, 0, 0), 51, 102, 153, 255, 0);
    assert_color(share_of(image, 0.5, 0.99), 255, 204, 0, 255, 0);
    assert_strongest(share_of(image, 0.5, 0.4), 0);
}

/* A round capsid that fills the height. */
static void check_molecule(picture image) {
    assert_in_range(100 * share_not_white(image), 30, 45);
}

/* After a whole turn the oxygen is on top again. */
static void check_turntable(picture image) {
    assert_strongest(share_of(image, 0.5, 0.25), 0);
    assert_memory_equal(read_bytes(scratch_path("turntable.mp4"), NULL) + 4, "ftyp", 4);
}

typedef struct example {
    const char *name;
    void (*check)(picture image);
} example;

static const example EXAMPLES[] = {
    {"cubes", check_cubes},         {"embedding", check_embedding},
    {"molecule", check_molecule},   {"render_to_texture", check_render_to_texture},
    {"spheres", check_spheres},     {"triangle", check_triangle},
    {"turntable", check_turntable},
};

enum {
    EXAMPLE_COUNT = sizeof EXAMPLES / sizeof EXAMPLES[0]
};

static void the_example_draws_its_picture(void **state) {
    const example *row = *state;
    const char *path = scratch_path(formatted("%s.png", row->name));
    setenv("GESSO_APP_OUTPUT", path, 1);
    assert_success(
        run_program((const char *[]){formatted(GESSO_BUILD_DIR "/examples/%s", row->name), NULL}));
    row->check(read_png(path));
}

static void every_example_has_a_row(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(GESSO_SOURCE_DIR "/examples/*.c", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, EXAMPLE_COUNT);
    globfree(&found);
}

int main(void) {
    struct CMUnitTest tests[EXAMPLE_COUNT + 1] = {cmocka_unit_test(every_example_has_a_row)};
    for (size_t i = 0; i < EXAMPLE_COUNT; i++) {
        tests[i + 1] = (struct CMUnitTest){EXAMPLES[i].name, the_example_draws_its_picture,
                                           .initial_state = (void *)&EXAMPLES[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
