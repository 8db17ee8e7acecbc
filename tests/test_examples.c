/* Runs every example with no window, and checks the picture NAME.png. */
#include "support/patches.h"
#include "support/rays.h"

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

static void check_light(picture image) {
    assert_strongest(share_of(image, 0.29, 0.45), 0);
    assert_strongest(share_of(image, 0.73, 0.53), 2);
    assert_true(share_of(image, 0.5, 0.675)[1] + 30 < share_of(image, 0.05, 0.675)[1]);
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

/* Sky above, and grass below. */
static void check_level(picture image) {
    assert_strongest(share_of(image, 0.5, 0.02), 2);
    assert_strongest(share_of(image, 0.2, 0.95), 1);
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

/* Benzene has a hole, and once turned it has a carbon straight above that. */
static void check_arrays(picture image) {
    assert_color(share_of(image, 0.5, 0.5), 255, 255, 255, 255, 0);
    assert_in_range(share_of(image, 0.5, 0.27)[0], 90, 215);
}

/* Two cells of salt, face on: chlorine in the middle of the whole, and gaps between the sticks. */
static void check_simulation(picture image) {
    assert_strongest(share_of(image, 0.5, 0.5), 1);
    assert_in_range(100 * share_not_white(image), 15, 35);
}

/* The capsid, cut off above and below. */
static void check_surface(picture image) {
    assert_in_range(100 * share_not_white(image), 55, 90);
    assert_color(share_of(image, 0, 0), 255, 255, 255, 255, 0);
}

static picture run_example(const char *name) {
    const char *path = scratch_path(formatted("%s.png", name));
    setenv("GESSO_APP_OUTPUT", path, 1);
    assert_success(
        run_program((const char *[]){formatted(GESSO_BUILD_DIR "/examples/%s", name), NULL}));
    return read_png(path);
}

/* Ten cells in two rows, each with a torus that differs from all the others. */
static void check_looks(picture image) {
    enum {
        COLUMNS = 5,
        CELLS = 10
    };
    double brightness[CELLS] = {0};
    for (int i = 0; i < image.width * image.height; i++) {
        int cell = i % image.width * COLUMNS / image.width;
        cell += i / image.width < image.height / 2 ? 0 : COLUMNS;
        brightness[cell] += image.rgba[4 * i + 2] * CELLS / (255.0 * image.width * image.height);
    }
    for (int cell = 0; cell < CELLS; cell++) {
        assert_in_range(100 * brightness[cell], 30, 85);
        for (int other = 0; other < cell; other++) {
            assert_true(brightness[cell] != brightness[other]);
        }
    }
    /* Only the last, rim, has any green. */
    size_t green[2] = {0};
    for (int i = 0; i < image.width * image.height; i++) {
        const uint8_t *pixel = image.rgba + 4 * i;
        green[i % image.width > image.width * 3 / 4] += pixel[1] > pixel[0] + 100;
    }
    assert_true(green[0] == 0 && green[1] > 1000);
}

/* The pixel that shows a point, from an eye that looks at the origin. */
static const uint8_t *seen_at(picture image, vec eye, vec up, vec point) {
    vec ahead = vec_unit(vec_add((vec){0}, eye, -1));
    vec right = vec_unit(vec_cross(ahead, up));
    vec sight = vec_add(point, eye, -1);
    double scale = image.height / (2 * tan(M_PI / 12) * vec_dot(sight, ahead));
    return pixel_at(image, (int)(image.width / 2.0 + scale * vec_dot(sight, right)),
                    (int)(image.height / 2.0 - scale * vec_dot(sight, vec_cross(right, ahead))));
}

/* The checks of the face at z = 1 are orange and blue by turns. */
static void check_textured_cube(picture image) {
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++) {
            vec check = {(column - 3.5) / 4, (row - 3.5) / 4, 1};
            assert_strongest(seen_at(image, (vec){4, 3.5, 5}, (vec){0, 1, 0}, check),
                             (row + column) % 2 * 2);
        }
    }
}

/* Each face is red on its left and blue on its right. */
static void check_spinning_mesh(picture image) {
    vec up = {0, 7, -3};
    assert_strongest(seen_at(image, (vec){0, 3, 7}, up, (vec){-0.5, 0, 1}), 0);
    assert_strongest(seen_at(image, (vec){0, 3, 7}, up, (vec){0.5, 0, 1}), 2);
    setenv("GESSO_APP_FRAMES", "46", 1);
    picture turned = run_example("spinning_mesh");
    unsetenv("GESSO_APP_FRAMES");
    /* An eighth of a turn round the screen's upright. */
    vec eye = {hypot(3, 7) * M_SQRT1_2, 3 * M_SQRT1_2, 7 * M_SQRT1_2};
    const uint8_t *lit = seen_at(turned, eye, up, (vec){-0.5, 0, 1});
    const uint8_t *shaded = seen_at(turned, eye, up, (vec){1, 0, 0.5});
    assert_strongest(lit, 0);
    assert_strongest(shaded, 0);
    assert_true(lit[0] > shaded[0] + 10);
}

/* The generated capsid, cut open, with its colour map in a legend at the right. */
static void check_figure(picture image) {
    assert_in_range(100 * share_not_white(image), 30, 45);
    assert_strongest(share_of(image, 0.5, 0.5), 2);
    assert_true(find_color(image, 0x3eaca8, 1).right > 0.85 * image.width);
}

/* A green ion, with violet dashes to red waters. */
static void check_site(picture image) {
    assert_strongest(share_of(image, 0.5, 0.5), 1);
    assert_true(find_color(image, 0x7d62d6, 40).count > 500);
}

/* Two blue lobes on the axis, and an orange ring between them. */
static void check_map(picture image) {
    assert_strongest(share_of(image, 0.5, 0.2), 2);
    assert_strongest(share_of(image, 0.5, 0.8), 2);
    assert_strongest(share_of(image, 0.42, 0.5), 0);
}

/* A gold title and white items, on a dark ground. */
static void check_menu(picture image) {
    int gold = 0;
    int white = 0;
    for (int at = 0; at < image.width * image.height; at++) {
        bool is_high = at / image.width < image.height / 3;
        gold += is_high && memcmp(image.rgba + 4 * at, "\xff\xd7\0", 3) == 0;
        white += !is_high && memcmp(image.rgba + 4 * at, "\xff\xff\xff", 3) == 0;
    }
    assert_in_range(gold, 1000, 10000);
    assert_in_range(white, 500, 10000);
    assert_color(share_of(image, 0, 0), 32, 40, 48, 255, 0);
}

/* The tints run from blue at the bottom left to yellow at the top right. */
static void check_sprites(picture image) {
    assert_in_range(100 * share_not_white(image), 65, 85);
    int blue_lead = 0;
    for (int x = 0; x < 100; x++) {
        const uint8_t *pixel = pixel_at(image, x, image.height - 20);
        blue_lead += pixel[2] - pixel[0];
    }
    assert_in_range(blue_lead / 100, 80, 255);
}

/* After a whole turn the oxygen is on top again. */
static void check_turntable(picture image) {
    assert_strongest(share_of(image, 0.5, 0.25), 0);
    assert_memory_equal(read_bytes(scratch_path("turntable.mp4"), NULL) + 4, "ftyp", 4);
}

/* Green on the left alone, blue trousers below, and a golden ball near the middle. */
static void check_actors(picture image) {
    int greens[2] = {0};
    int golds = 0;
    for (int at = 0; at < image.width * image.height; at++) {
        const uint8_t *pixel = image.rgba + 4 * at;
        int fifth = 5 * (at % image.width) / image.width;
        greens[fifth >= 2] += pixel[1] > pixel[0] + 30 && pixel[1] > pixel[2] + 30;
        golds += fifth == 2 && pixel[0] > 180 && pixel[1] > 130 && pixel[2] < 70;
    }
    assert_in_range(100 * share_not_white(image), 5, 25);
    assert_true(greens[0] > 100 && greens[1] == 0 && golds > 100);
}

typedef struct example {
    const char *name;
    void (*check)(picture image);
} example;

static const example EXAMPLES[] = {
    {"actors", check_actors},
    {"arrays", check_arrays},
    {"surface", check_surface},
    {"cubes", check_cubes},
    {"embedding", check_embedding},
    {"figure", check_figure},
    {"light", check_light},
    {"level", check_level},
    {"looks", check_looks},
    {"map", check_map},
    {"menu", check_menu},
    {"molecule", check_molecule},
    {"render_to_texture", check_render_to_texture},
    {"simulation", check_simulation},
    {"site", check_site},
    {"spheres", check_spheres},
    {"spinning_mesh", check_spinning_mesh},
    {"sprites", check_sprites},
    {"stage", check_figure},
    {"textured_cube", check_textured_cube},
    {"triangle", check_triangle},
    {"turntable", check_turntable},
};

enum {
    EXAMPLE_COUNT = sizeof EXAMPLES / sizeof EXAMPLES[0]
};

static void the_example_draws_its_picture(void **state) {
    const example *row = *state;
    row->check(run_example(row->name));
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
