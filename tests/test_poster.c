/* Pictures of several tiles. */
#include "support/outputs.h"

/* Tiles are at most 2048 pixels wide, so these two meet in the middle. */
enum {
    WIDTH = 2400,
    HEIGHT = 240,
    SHRINK = 4
};

static picture draw(const char *size, const char *samples) {
    assert_success(run_gesso("row.xyz", "--style", "spacefill", "--look", "illustrative",
                             "--label-atoms", "element O", "--ortho", "8", "--eye", "0,0,50",
                             "--target", "0,0,0", "--size", size, "--samples", samples, "--dpi",
                             "254", "-o", "row.png"));
    return read_png(scratch_path("row.png"));
}

/* A row of like atoms, with a labelled one at the middle, on the seam, and one 600 pixels on. */
static int write_row(void **state) {
    (void)state;
    const char *text = "41\n\n";
    for (int i = -20; i <= 20; i++) {
        text =
            formatted("%s%c %d 0 %d\n", text, i == 0 || i == 10 ? 'O' : 'C', 2 * i, i % 2 ? -1 : 0);
    }
    write_text("row.xyz", text);
    return 0;
}

static void a_seam_looks_like_the_middle_of_a_tile(void **state) {
    (void)state;
    picture poster = draw("2400x240", "1");
    double change = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = WIDTH / 2 - 4; x < WIDTH / 2 + 4; x++) {
            change += abs(pixel_at(poster, x, y)[1] - pixel_at(poster, x + 600, y)[1]);
        }
    }
    require(change / (8 * HEIGHT) < 1.5, "the seam differs by %g", change / (8 * HEIGHT));
    /* 254 dots an inch are 10,000 a metre. */
    assert_non_null(memmem(read_bytes(scratch_path("row.png"), NULL), 100, "pHYs\0\0\x27\x10", 8));
}

static void a_poster_shrinks_to_the_small_picture(void **state) {
    (void)state;
    picture poster = draw("2400x240", "1");
    picture small = draw("600x60", "16");
    double change = 0;
    for (int y = 0; y < small.height; y++) {
        for (int x = 0; x < small.width; x++) {
            int sum = 0;
            for (int i = 0; i < SHRINK * SHRINK; i++) {
                sum += pixel_at(poster, x * SHRINK + i % SHRINK, y * SHRINK + i / SHRINK)[1];
            }
            change += abs(sum / (SHRINK * SHRINK) - pixel_at(small, x, y)[1]);
        }
    }
    change /= small.width * small.height;
    require(change < 6, "the two differ by %g", change);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seam_looks_like_the_middle_of_a_tile),
        cmocka_unit_test(a_poster_shrinks_to_the_small_picture),
    };
    return cmocka_run_group_tests(tests, write_row, NULL);
}
