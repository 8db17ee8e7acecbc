/* check_pair < FILE.png: succeeds if it is a picture of pair.xyz in the default style. That is a
 * red and a blue ball on white, each round, shaded, and of the right size for their distance. */
#include <math.h>
#include <spng.h>
#include <stdbool.h>
#include <stdlib.h>

static const double DISTANCE = 6;
/* A quarter of Bondi's radii. */
static const double OXYGEN_RADIUS = 1.52 / 4, NITROGEN_RADIUS = 1.55 / 4;
static const double QUARTER_OF_PI = 0.785398;
static const double TOLERANCE = 0.03;

enum {
    RED = 0,
    BLUE = 2,
    LEAST_TINT = 20,   /* of one channel over the other, in a ball */
    LEAST_SHADING = 60 /* from a ball's darkest pixel to its brightest */
};

typedef struct range {
    double least, most;
} range;

typedef struct ball {
    double area;
    range x, y, brightness;
} ball;

static void widen(range *span, double value, bool is_first) {
    span->least = is_first ? value : fmin(span->least, value);
    span->most = is_first ? value : fmax(span->most, value);
}

static double length_of(range span) {
    return span.most - span.least + 1;
}

static ball find_ball(const unsigned char *pixel, const struct spng_ihdr *size, int channel) {
    ball found = {0};
    for (uint32_t y = 0; y < size->height; y++) {
        for (uint32_t x = 0; x < size->width; x++, pixel += 3) {
            if (pixel[channel] > pixel[RED + BLUE - channel] + LEAST_TINT) {
                bool is_first = found.area++ == 0;
                widen(&found.x, x, is_first);
                widen(&found.y, y, is_first);
                widen(&found.brightness, pixel[channel], is_first);
            }
        }
    }
    return found;
}

static double count_not_white(const unsigned char *pixels, size_t bytes) {
    double count = 0;
    for (size_t i = 0; i < bytes; i += 3) {
        count += (pixels[i] & pixels[i + 1] & pixels[i + 2]) != 0xff;
    }
    return count;
}

static bool is_near(const char *what, double found, double expected) {
    bool ok = fabs(found / expected - 1) < TOLERANCE;
    if (!ok) {
        fprintf(stderr, "%s is %g, not %g\n", what, found, expected);
    }
    return ok;
}

/* Perspective widens a ball that is off the centre, but keeps its height. */
static bool is_ball(const ball *found, double diameter_pixels) {
    double height = length_of(found->y);
    return is_near("a ball's height", height, diameter_pixels) &&
           is_near("its area", found->area, QUARTER_OF_PI * length_of(found->x) * height) &&
           is_near("its shading", fmin(length_of(found->brightness), LEAST_SHADING), LEAST_SHADING);
}

static bool shows_pair(const unsigned char *pixels, size_t bytes, const struct spng_ihdr *size) {
    ball red = find_ball(pixels, size, RED), blue = find_ball(pixels, size, BLUE);
    double scale = fabs(red.x.least + red.x.most - blue.x.least - blue.x.most) / 2 / DISTANCE;
    return is_ball(&red, 2 * OXYGEN_RADIUS * scale) &&
           is_ball(&blue, 2 * NITROGEN_RADIUS * scale) &&
           is_near("all that is drawn", count_not_white(pixels, bytes), red.area + blue.area);
}

int main(void) {
    spng_ctx *reader = spng_ctx_new(0);
    struct spng_ihdr size;
    size_t bytes;
    unsigned char *pixels = NULL;
    bool ok = spng_set_png_file(reader, stdin) == 0 && spng_get_ihdr(reader, &size) == 0 &&
              spng_decoded_image_size(reader, SPNG_FMT_RGB8, &bytes) == 0 &&
              (pixels = malloc(bytes)) != NULL &&
              spng_decode_image(reader, pixels, bytes, SPNG_FMT_RGB8, 0) == 0 &&
              shows_pair(pixels, bytes, &size);
    free(pixels);
    spng_ctx_free(reader);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
