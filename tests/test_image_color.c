/* Gamma and colour profiles, against the formulas of their standards. libspng and libjpeg write the
 * files, and the profiles are written here from the ICC specification. */
#include "image_checks.h"

#include <jpeglib.h>
#include <math.h>

enum {
    GAP_BYTES = 2 << 16,
    SIDE = 16,
    PIXELS = SIDE * SIDE
};

/* Red, green and blue in XYZ, adapted to D50. */
static const double SRGB_PRIMARIES[3][3] = {
    {0.4361, 0.2225, 0.0139}, {0.3851, 0.7169, 0.0971}, {0.1431, 0.0606, 0.7141}};
static const double ADOBE_PRIMARIES[3][3] = {
    {0.6097, 0.3111, 0.0195}, {0.2053, 0.6257, 0.0609}, {0.1492, 0.0632, 0.7446}};

typedef struct space {
    double exponent; /* 0: the values are kept */
    bool is_adobe;
} space;

static const space KEPT = {0};
static const space ADOBE_RGB = {2.2, true};

static void to_srgb(space from, const double stored[3], double levels[3]) {
    double linear[3];
    for (size_t i = 0; i < 3; i++) {
        linear[i] = pow(stored[i], from.exponent);
    }
    if (from.is_adobe) {
        linear[0] = 1.39835 * linear[0] - 0.39835 * linear[1];
        linear[2] = 1.04293 * linear[2] - 0.04293 * linear[1];
    }
    for (size_t i = 0; i < 3; i++) {
        double value = fmin(fmax(linear[i], 0), 1);
        value = value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
        levels[i] = 255 * (from.exponent > 0 ? value : stored[i]);
    }
}

static void assert_pixel(const uint8_t *pixel, space from, const double stored[3]) {
    double levels[3];
    to_srgb(from, stored, levels);
    for (size_t i = 0; i < 3; i++) {
        require(fabs(pixel[i] - levels[i]) <= (from.exponent > 0 ? 1.6 : 0.501),
                "channel %zu of (%g, %g, %g) is %d, not %g", i, stored[0], stored[1], stored[2],
                pixel[i], levels[i]);
    }
}

static void append_fixed(buffer *file, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        append_u32(file, (uint32_t)lround(values[i] * 65536), true);
    }
}

/* Each tag is a four-letter name, and the place of its data among `parts`. */
static buffer join_profile(const char *kinds, const char *const *tags, size_t tag_count,
                           const buffer *parts, size_t part_count) {
    buffer file = {0};
    append(&file, (uint8_t[128]){[8] = 2}, 128);
    memcpy(file.data + 12, kinds, 12);
    put_u32(file.data + 36, 0x61637370, true); /* "acsp" */
    append_u32(&file, tag_count, true);
    for (size_t i = 0; i < tag_count; i++) {
        size_t part = (size_t)(tags[i][4] - '0');
        size_t offset = 132 + 12 * tag_count;
        for (size_t earlier = 0; earlier < part; earlier++) {
            offset += parts[earlier].size;
        }
        append(&file, tags[i], 4);
        append_u32(&file, offset, true);
        append_u32(&file, parts[part].size, true);
    }
    for (size_t i = 0; i < part_count; i++) {
        append(&file, parts[i].data, parts[i].size);
        free(parts[i].data);
    }
    put_u32(file.data, file.size, true);
    keep(file.data);
    return file;
}

/* Grey where there are no primaries. An exponent of 0 is the curve of sRGB. */
static buffer make_profile(const double (*primaries)[3], double exponent) {
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    buffer parts[4] = {{0}};
    append(&parts[0], "para\0\0\0\0", 8);
    append_u32(&parts[0], exponent > 0 ? 0 : 3 << 16, true);
    append_fixed(&parts[0], exponent > 0 ? &exponent : srgb_curve, exponent > 0 ? 1 : 5);
    if (!primaries) {
        return join_profile("mntrGRAYXYZ ", (const char *[]){"kTRC0"}, 1, parts, 1);
    }
    for (size_t i = 0; i < 3; i++) {
        append(&parts[i + 1], "XYZ \0\0\0\0", 8);
        append_fixed(&parts[i + 1], primaries[i], 3);
    }
    const char *tags[] = {"rTRC0", "gTRC0", "bTRC0", "rXYZ1", "gXYZ2", "bXYZ3"};
    return join_profile("mntrRGB XYZ ", tags, GESSO_COUNT(tags), parts, 4);
}

/* Inks that print only grey: L* is 100 with none, 50 with full cyan, and 0 with any other. */
static buffer make_ink_profile(void) {
    buffer table = {0};
    append(&table, "mft1\0\0\0\0\4\3\2\0", 12);
    append_fixed(&table, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1}, 9);
    for (int i = 0; i < 4 * 256; i++) {
        append(&table, &(uint8_t){(uint8_t)i}, 1);
    }
    for (int corner = 0; corner < 16; corner++) {
        append(&table, (uint8_t[]){corner == 0 ? 255 : corner == 8 ? 128 : 0, 128, 128}, 3);
    }
    for (int i = 0; i < 3 * 256; i++) {
        append(&table, &(uint8_t){(uint8_t)i}, 1);
    }
    return join_profile("prtrCMYKLab ", (const char *[]){"A2B00"}, 1, &table, 1);
}

typedef struct png_tags {
    double gamma;
    bool has_adobe_primaries, is_srgb;
    buffer profile;
} png_tags;

static buffer make_png(struct spng_ihdr header, png_tags tags) {
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
    assert_int_equal(spng_set_ihdr(context, &header), 0);
    struct spng_plte palette = {.n_entries = 256};
    memcpy(palette.entries, keep(random_bytes(sizeof palette.entries, 3)), sizeof palette.entries);
    struct spng_chrm adobe = {0.3127, 0.3290, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06};
    struct spng_iccp profile = {"profile", tags.profile.size, (char *)tags.profile.data};
    assert_false(header.color_type == 3 && spng_set_plte(context, &palette));
    assert_false(tags.gamma > 0 && spng_set_gama(context, tags.gamma));
    assert_false(tags.has_adobe_primaries && spng_set_chrm(context, &adobe));
    assert_false(tags.is_srgb && spng_set_srgb(context, 0));
    assert_false(tags.profile.size && spng_set_iccp(context, &profile));
    size_t channels = (size_t[]){1, 0, 3, 1, 2, 0, 4}[header.color_type];
    size_t size = PIXELS * channels * header.bit_depth / 8;
    uint8_t *rows = keep(random_bytes(size, size));
    /* Deep shadows, which 8 bits of linear light cannot hold. */
    for (size_t i = 0; header.bit_depth == 16 && i < size / 8; i++) {
        ((uint16_t *)rows)[i] %= 300;
    }
    assert_int_equal(spng_encode_image(context, rows, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    buffer file;
    file.data = keep(spng_get_png_buffer(context, &file.size, &(int){0}));
    spng_ctx_free(context);
    return file;
}

static void assert_png(struct spng_ihdr header, png_tags tags, bool keep_values, space expected) {
    header.width = header.height = SIDE;
    buffer file = make_png(header, tags);
    const uint16_t(*stored)[4] =
        keep(read_with_spng(make_png(header, (png_tags){0}), SPNG_FMT_RGBA16).data);
    gesso_error error;
    gesso_image *image = gesso_image_load(
        &(gesso_image_desc){.bytes = file.data, file.size, .keep_values = keep_values}, &error);
    assert_ok(image);
    for (size_t i = 0; i < PIXELS; i++) {
        const uint8_t *pixel = image->levels[0][0].data + 4 * i;
        assert_pixel(
            pixel, expected,
            (double[]){stored[i][0] / 65535.0, stored[i][1] / 65535.0, stored[i][2] / 65535.0});
        assert_int_equal(pixel[3], lround(stored[i][3] / 257.0));
    }
    gesso_image_destroy(image);
}

static const struct spng_ihdr RGB = {.bit_depth = 8, .color_type = 2};
static const struct spng_ihdr GREY = {.bit_depth = 8};

static void gamma_is_honoured_in_every_kind_of_png(void **state) {
    (void)state;
    static const uint8_t kinds[][2] = {{4, 0}, {8, 0}, {16, 0}, {8, 2}, {16, 2},
                                       {8, 3}, {8, 4}, {16, 4}, {8, 6}, {16, 6}};
    for (size_t i = 0; i < 2 * GESSO_COUNT(kinds); i++) {
        struct spng_ihdr header = {
            .bit_depth = kinds[i / 2][0], kinds[i / 2][1], .interlace_method = i % 2};
        assert_png(header, (png_tags){.gamma = 1}, false, (space){.exponent = 1});
        assert_png(header, (png_tags){.gamma = 1 / 1.8}, false, (space){.exponent = 1.8});
        assert_png(header, (png_tags){.gamma = 1}, true, KEPT);
    }
}

static void a_png_has_its_primaries_or_its_profile(void **state) {
    (void)state;
    buffer adobe = make_profile(ADOBE_PRIMARIES, 2.2);
    assert_png(RGB, (png_tags){1 / 2.2, .has_adobe_primaries = true}, false, ADOBE_RGB);
    assert_png(RGB, (png_tags){.gamma = 1, .profile = adobe}, false, ADOBE_RGB);
    assert_png(GREY, (png_tags){.profile = make_profile(NULL, 1.5)}, false,
               (space){.exponent = 1.5});
    assert_png(RGB, (png_tags){.profile = adobe}, true, KEPT);
}

static void srgb_is_left_exactly_as_it_is(void **state) {
    (void)state;
    assert_png(RGB, (png_tags){.gamma = 0.45455}, false, KEPT);
    assert_png(RGB, (png_tags){.gamma = 1, .is_srgb = true}, false, KEPT);
    assert_png(RGB, (png_tags){.gamma = 1, .profile = make_profile(SRGB_PRIMARIES, 0)}, false,
               KEPT);
}

static void a_useless_profile_gives_way_to_the_gamma(void **state) {
    (void)state;
    buffer profiles[] = {make_profile(NULL, 1.5), make_profile(ADOBE_PRIMARIES, 2.2),
                         TEXT("no profile at all")};
    profiles[1].size -= 30;
    for (size_t i = 0; i < GESSO_COUNT(profiles); i++) {
        assert_png(RGB, (png_tags){.profile = profiles[i]}, false, KEPT);
        assert_png(RGB, (png_tags){1, .profile = profiles[i]}, false, (space){.exponent = 1});
    }
}

/* Of one flat colour. */
static gesso_image *load_jpeg(int components, const uint8_t *color, buffer profile, bool keeps) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
    buffer file = {0};
    jpeg_create_compress(&codec);
    jpeg_mem_dest(&codec, &file.data, &file.size);
    codec.image_width = codec.image_height = 1;
    codec.input_components = components;
    codec.in_color_space = components == 1 ? JCS_GRAYSCALE : components == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&codec);
    jpeg_set_colorspace(&codec, codec.in_color_space);
    jpeg_set_quality(&codec, 100, TRUE);
    jpeg_start_compress(&codec, TRUE);
    jpeg_write_icc_profile(&codec, profile.data, profile.size);
    jpeg_write_scanlines(&codec, &(JSAMPROW){(uint8_t *)color}, 1);
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    gesso_error error;
    gesso_image *image = gesso_image_load(
        &(gesso_image_desc){.bytes = keep(file.data), file.size, .keep_values = keeps}, &error);
    assert_ok(image);
    keep(image->levels[0][0].data);
    assert_int_equal(image->levels[0][0].data[3], 255);
    return keep(image);
}

static void a_jpeg_has_its_profile(void **state) {
    (void)state;
    const uint8_t color[] = {153, 102, 51};
    const double stored[] = {0.6, 0.4, 0.2};
    buffer adobe = make_profile(ADOBE_PRIMARIES, 2.2);
    assert_pixel(load_jpeg(3, color, adobe, false)->levels[0][0].data, ADOBE_RGB, stored);
    assert_pixel(load_jpeg(3, color, adobe, true)->levels[0][0].data, KEPT, stored);
    assert_pixel(load_jpeg(1, color, make_profile(NULL, 1), false)->levels[0][0].data,
                 (space){.exponent = 1}, (double[]){0.6, 0.6, 0.6});
    /* A marker holds under 64 KB, so this profile comes in pieces, with its data in the last. */
    buffer spread = {keep(allocate_bytes(adobe.size + GAP_BYTES)), adobe.size + GAP_BYTES};
    memcpy(spread.data, adobe.data, adobe.size);
    memcpy(spread.data + GAP_BYTES, adobe.data, adobe.size);
    put_u32(spread.data, spread.size, true);
    for (size_t tag = 0; tag < 6; tag++) {
        spread.data[132 + 12 * tag + 5] = GAP_BYTES >> 16;
    }
    memset(spread.data + 132 + 12 * 6, 0, adobe.size);
    assert_pixel(load_jpeg(3, color, spread, false)->levels[0][0].data, ADOBE_RGB, stored);
    /* Stored inverted, as Adobe's marker says. An L* of 50 is a luminance of 0.186. */
    const uint8_t cyan[] = {0, 255, 255, 255};
    assert_pixel(load_jpeg(4, cyan, make_ink_profile(), false)->levels[0][0].data,
                 (space){.exponent = 1}, (double[]){0.186, 0.186, 0.186});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gamma_is_honoured_in_every_kind_of_png),
        cmocka_unit_test(a_png_has_its_primaries_or_its_profile),
        cmocka_unit_test(srgb_is_left_exactly_as_it_is),
        cmocka_unit_test(a_useless_profile_gives_way_to_the_gamma),
        cmocka_unit_test(a_jpeg_has_its_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
