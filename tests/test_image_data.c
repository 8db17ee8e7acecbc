/* The public textures, against values from other readers. */
#include "image_checks.h"

#include <ctype.h>
#include <zlib.h>

static gesso_image *try_texture(const char *name, bool header_only, gesso_error *error) {
    gesso_image_desc desc = {.path = data_path(formatted("textures/%s", name)),
                             .header_only = header_only};
    return gesso_image_load(&desc, error);
}

static gesso_image *load_texture(const char *name, bool header_only) {
    gesso_error error;
    gesso_image *image = try_texture(name, header_only, &error);
    assert_ok(image);
    return image;
}

static size_t number(const table *rows, size_t row, const char *column) {
    return strtoul(table_cell(rows, row, column), NULL, 10);
}

/* The levels of the PVRTC2 file are listed without a CRC. */
static bool has_pixels(const table *rows, size_t row) {
    return strlen(table_cell(rows, row, "rgba_crc32")) == 8;
}

static buffer decoded(const gesso_image *image, size_t level, size_t face) {
    gesso_error error;
    size_t size = image->levels[level][face].width * image->levels[level][face].height * 4;
    buffer rgba = {allocate_bytes(size), size};
    assert_ok(gesso_image_decode(image, level, face, rgba.data, &error));
    return rgba;
}

static void every_header_matches(void **state) {
    (void)state;
    table rows = data_table("textures/expected.tsv");
    assert_true(rows.rows > 0);
    for (size_t row = 0; row < rows.rows; row++) {
        gesso_image *image = load_texture(table_cell(&rows, row, "file"), true);
        const char *codec = table_cell(&rows, row, "pixel_format");
        const char *notes = table_cell(&rows, row, "notes");
        assert_int_equal(image->width, number(&rows, row, "width"));
        assert_int_equal(image->height, number(&rows, row, "height"));
        assert_int_equal(image->mip_levels, number(&rows, row, "mip_levels"));
        assert_int_equal(image->faces, number(&rows, row, "faces"));
        assert_memory_equal(image->format, table_cell(&rows, row, "container"), 3);
        for (size_t i = 0; image->codec[i]; i++) {
            assert_int_equal(image->codec[i] == ' ' ? '_' : toupper(image->codec[i]), codec[i]);
        }
        assert_int_equal(image->has_alpha, strchr(codec, 'A') || strstr(codec, "PVRTC2"));
        assert_int_equal(image->flip_y, strstr(notes, "bottom row first") != NULL);
        assert_int_equal(image->premultiplied, strstr(notes, "premultiplied flag set") != NULL);
        assert_false(image->flip_x);
        gesso_image_destroy(image);
    }
}

static void every_level_has_its_crc_or_its_stored_bytes(void **state) {
    (void)state;
    table rows = data_table("textures/levels.tsv");
    assert_true(rows.rows > 0);
    for (size_t row = 0; row < rows.rows; row++) {
        const char *name = table_cell(&rows, row, "file");
        gesso_image *image = load_texture(name, !has_pixels(&rows, row));
        size_t level = number(&rows, row, "level");
        size_t face = number(&rows, row, "face");
        if (!has_pixels(&rows, row)) {
            assert_true(image->pixel_format == GESSO_IMAGE_UNSUPPORTED &&
                        level < image->mip_levels);
            assert_int_equal(image->width >> level, number(&rows, row, "width"));
            gesso_image_destroy(image);
            continue;
        }
        const gesso_image_level *stored = &image->levels[level][face];
        assert_int_equal(stored->width, number(&rows, row, "width"));
        assert_int_equal(stored->height, number(&rows, row, "height"));
        if (image->pixel_format != GESSO_IMAGE_RGBA8) {
            const char *file = read_bytes(data_path(formatted("textures/%s", name)), NULL);
            assert_int_equal(stored->size_bytes, number(&rows, row, "bytes"));
            assert_memory_equal(stored->data, file + number(&rows, row, "offset"),
                                stored->size_bytes);
        }
        buffer rgba = decoded(image, level, face);
        require(crc32(0, rgba.data, rgba.size) ==
                    strtoul(table_cell(&rows, row, "rgba_crc32"), NULL, 16),
                "%s: level %zu of face %zu differs", name, level, face);
        free(rgba.data);
        gesso_image_destroy(image);
    }
}

static void every_expected_png_reads_as_its_crc(void **state) {
    (void)state;
    table rows = data_table("textures/levels.tsv");
    for (size_t row = 0; row < rows.rows; row++) {
        size_t face = number(&rows, row, "face");
        if (number(&rows, row, "level") == 0 && has_pixels(&rows, row)) {
            const char *name = formatted("%s%s.expected.png", table_cell(&rows, row, "file"),
                                         face ? formatted(".face%zu", face) : "");
            gesso_image *image = load_texture(name, false);
            assert_int_equal(crc32(0, image->levels[0][0].data, image->levels[0][0].size_bytes),
                             strtoul(table_cell(&rows, row, "rgba_crc32"), NULL, 16));
            gesso_image_destroy(image);
        }
    }
}

static void pvrtc2_is_refused_by_name(void **state) {
    (void)state;
    gesso_error error;
    assert_null(try_texture("test_image_pvrtcii4bpp_v3.pvr", false, &error));
    assert_contains(error.message, "_v3.pvr: PVRTC2 4bpp is not supported");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_header_matches),
        cmocka_unit_test(every_level_has_its_crc_or_its_stored_bytes),
        cmocka_unit_test(every_expected_png_reads_as_its_crc),
        cmocka_unit_test(pvrtc2_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
