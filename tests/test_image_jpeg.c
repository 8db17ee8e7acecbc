#include "image_checks.h"

#include <jpeglib.h>

enum {
    /* Four flat quarters. Neither side is a whole number of blocks. */
    WIDTH = 61,
    HEIGHT = 35
};

static const uint8_t quarters[4][3] = {{200, 30, 40}, {20, 180, 60}, {40, 50, 190}, {190, 180, 20}};

typedef struct jpeg_plan {
    J_COLOR_SPACE space;
    bool is_progressive, is_arithmetic, lacks_adobe_marker;
    buffer exif;
} jpeg_plan;

/* In CMYK the black ink takes a fifth of the light. */
static void fill_row(jpeg_plan plan, size_t components, size_t y, uint8_t *row) {
    for (size_t i = 0; i < WIDTH * components; i++) {
        const uint8_t *color = quarters[(y > HEIGHT / 2) * 2 + (i / components > WIDTH / 2)];
        size_t channel = i % components;
        int light = channel == 3 ? 204 : color[channel] * (components == 4 ? 5 : 4) / 4;
        row[i] = plan.lacks_adobe_marker ? 255 - light : light;
    }
}

static buffer make_jpeg(jpeg_plan plan) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
    buffer file = {0};
    jpeg_create_compress(&codec);
    jpeg_mem_dest(&codec, &file.data, &file.size);
    bool is_ink = plan.space == JCS_CMYK || plan.space == JCS_YCCK;
    codec.image_width = WIDTH;
    codec.image_height = HEIGHT;
    codec.in_color_space = is_ink ? JCS_CMYK : plan.space == JCS_GRAYSCALE ? plan.space : JCS_RGB;
    codec.input_components = is_ink ? 4 : plan.space == JCS_GRAYSCALE ? 1 : 3;
    jpeg_set_defaults(&codec);
    jpeg_set_colorspace(&codec, plan.space);
    jpeg_set_quality(&codec, 95, TRUE);
    codec.arith_code = plan.is_arithmetic;
    codec.write_Adobe_marker &= !plan.lacks_adobe_marker;
    if (plan.is_progressive) {
        jpeg_simple_progression(&codec);
    }
    jpeg_start_compress(&codec, TRUE);
    if (plan.exif.size) {
        jpeg_write_marker(&codec, JPEG_APP0 + 1, (const JOCTET *)"other metadata", 14);
        jpeg_write_marker(&codec, JPEG_APP0 + 1, plan.exif.data, plan.exif.size);
    }
    uint8_t row[WIDTH * 4];
    for (size_t y = 0; y < HEIGHT; y++) {
        fill_row(plan, codec.input_components, y, row);
        jpeg_write_scanlines(&codec, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    return file;
}

/* `order` names the quarter at the top left, top right, bottom left and bottom right corner. */
static void assert_corners(const gesso_image *image, const char *order, bool is_grey) {
    require(image->levels[0][0].data, "no pixels");
    for (size_t corner = 0; corner < 4; corner++) {
        size_t at =
            corner / 2 * (image->height - 1) * image->width + corner % 2 * (image->width - 1);
        const uint8_t *pixel = image->levels[0][0].data + at * 4;
        for (size_t channel = 0; channel < 3; channel++) {
            int expected = quarters[order[corner] - '0'][is_grey ? 0 : channel];
            assert_in_range(pixel[channel], expected - 3, expected + 3);
        }
        assert_int_equal(pixel[3], 255);
    }
}

static void every_colour_space_and_coding_gives_the_colours(void **state) {
    (void)state;
    static const jpeg_plan plans[] = {{.space = JCS_YCbCr},
                                      {JCS_YCbCr, .is_progressive = true},
                                      {JCS_YCbCr, .is_arithmetic = true},
                                      {.space = JCS_RGB},
                                      {.space = JCS_GRAYSCALE},
                                      {.space = JCS_CMYK},
                                      {JCS_CMYK, .lacks_adobe_marker = true},
                                      {.space = JCS_YCCK}};
    for (size_t i = 0; i < GESSO_COUNT(plans); i++) {
        buffer file = make_jpeg(plans[i]);
        gesso_image *image = load(file, false);
        assert_true(image->width == WIDTH && image->height == HEIGHT && !image->has_alpha);
        assert_corners(image, "0123", plans[i].space == JCS_GRAYSCALE);
        assert_every_cut_is_refused(file);
        gesso_image_destroy(image);
        free(file.data);
    }
}

/* The directory has another tag before the orientation. */
static buffer make_oriented_jpeg(uint8_t orientation, bool is_big_endian) {
    uint8_t little[] = "Exif\0\0II*\0\x08\0\0\0\2\0"
                       "\0\1\3\0\1\0\0\0\6\0\0\0"
                       "\x12\1\3\0\1\0\0\0?\0\0\0";
    uint8_t big[] = "Exif\0\0MM\0*\0\0\0\x08\0\2"
                    "\1\0\0\3\0\0\0\1\0\6\0\0"
                    "\1\x12\0\3\0\0\0\1\0?\0\0";
    buffer exif = {is_big_endian ? big : little, sizeof big - 1};
    exif.data[exif.size - 4 + is_big_endian] = orientation;
    return make_jpeg((jpeg_plan){JCS_YCbCr, .exif = exif});
}

static void exif_orientation_is_applied_in_either_byte_order(void **state) {
    (void)state;
    static const char *const orders[] = {"0123", "0123", "1032", "3210", "2301",
                                         "0213", "2031", "3120", "1302", "0123"};
    for (size_t i = 0; i < 2 * GESSO_COUNT(orders); i++) {
        buffer file = make_oriented_jpeg(i / 2, i % 2);
        bool is_turned = i / 2 >= 5 && i / 2 <= 8;
        for (int header_only = 0; header_only < 2; header_only++) {
            gesso_image *image = load(file, header_only);
            assert_int_equal(image->width, is_turned ? HEIGHT : WIDTH);
            assert_int_equal(image->height, is_turned ? WIDTH : HEIGHT);
            assert_int_equal(!image->levels[0][0].data, header_only);
            if (!header_only) {
                assert_corners(image, orders[i / 2], false);
            }
            gesso_image_destroy(image);
        }
        free(file.data);
    }
}

static void a_quarter_turn_moves_every_pixel(void **state) {
    (void)state;
    buffer files[] = {make_oriented_jpeg(1, false), make_oriented_jpeg(6, false)};
    gesso_image *stored = load(files[0], false);
    gesso_image *turned = load(files[1], false);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        size_t moved = i % WIDTH * HEIGHT + HEIGHT - 1 - i / WIDTH;
        assert_memory_equal(turned->levels[0][0].data + moved * 4,
                            stored->levels[0][0].data + i * 4, 4);
    }
    gesso_image_destroy(stored);
    gesso_image_destroy(turned);
    free(files[0].data);
    free(files[1].data);
}

static uint8_t *find_marker(buffer file, const char *marker) {
    uint8_t *found = memmem(file.data, file.size, marker, 2);
    require(found, "no such marker");
    return found;
}

static void pixels_that_the_file_lacks_are_not_made_up(void **state) {
    (void)state;
    buffer file = make_oriented_jpeg(6, true);
    assert_damage_is_survived(file);
    uint8_t *frame = find_marker(file, "\xff\xc0");
    put_u32(frame + 5, (HEIGHT * 2) << 16 | WIDTH, true);
    assert_refused(file, "premature end of data segment");
    put_u32(frame + 5, 16000 << 16 | 16000, true);
    assert_refused(file, "cut short");
    frame[4] = 12;
    assert_refused(file, "precision 12");
    free(file.data);
}

static void endless_scans_are_refused(void **state) {
    (void)state;
    buffer file = make_jpeg((jpeg_plan){.space = JCS_RGB});
    size_t scan_at = find_marker(file, "\xff\xda") - file.data;
    /* A scan of one component with no coded data, which arithmetic coding allows. */
    const uint8_t scan[] = {0xff, 0xda, 0, 8, 1, 'R', 0, 0, 63, 0};
    find_marker(file, "\xff\xc0")[1] = 0xc9;
    file.size = scan_at;
    for (int i = 0; i < 600; i++) {
        append(&file, scan, sizeof scan);
    }
    append(&file, "\xff\xd9", 2);
    assert_refused(file, "limit of 500 scans");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_colour_space_and_coding_gives_the_colours),
        cmocka_unit_test(exif_orientation_is_applied_in_either_byte_order),
        cmocka_unit_test(a_quarter_turn_moves_every_pixel),
        cmocka_unit_test(pixels_that_the_file_lacks_are_not_made_up),
        cmocka_unit_test(endless_scans_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
