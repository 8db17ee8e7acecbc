#include "formats/image/deflate.h"
#include "image_checks.h"

#include <gesso/image_writer.h>

#include <fcntl.h>
#include <jpeglib.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Thirds of noise, of a few colours and of smooth shading, with every value of alpha. */
static uint8_t *make_picture(size_t width, size_t height) {
    uint8_t *rgba = random_bytes(width * height * 4, 1);
    for (size_t i = width * (height / 3) * 4; i < width * height * 4; i++) {
        size_t x = i / 4 % width;
        size_t y = i / 4 / width;
        rgba[i] = y < height * 2 / 3 ? (rgba[i - i % 4] & 1) * 37 * (i % 4 + 1)
                                     : (x * (i % 4 + 1) + y * y / 64) / 3;
    }
    return rgba;
}

static buffer save(gesso_image_writer_desc desc, const char *name, const void *rows,
                   ptrdiff_t stride_bytes) {
    gesso_error error;
    desc.path = scratch_path(name);
    assert_ok(gesso_image_save(&desc, rows, stride_bytes, &error));
    return file_bytes(desc.path);
}

static void assert_same(buffer a, buffer b) {
    assert_int_equal(a.size, b.size);
    assert_int_equal(memcmp(a.data, b.data, a.size), 0);
}

/* Decodes with libjpeg itself, and allows no warning. */
static buffer read_with_libjpeg(buffer file, struct jpeg_decompress_struct *header) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct codec = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, file.data, file.size);
    jpeg_read_header(&codec, TRUE);
    jpeg_start_decompress(&codec);
    *header = codec;
    size_t size = (size_t)codec.output_width * codec.output_height * 3;
    buffer rgb = {allocate_bytes(size), size};
    for (JSAMPROW row = rgb.data; row < rgb.data + size; row += codec.output_width * 3) {
        jpeg_read_scanlines(&codec, &row, 1);
    }
    jpeg_finish_decompress(&codec);
    jpeg_destroy_decompress(&codec);
    assert_int_equal(errors.num_warnings, 0);
    return rgb;
}

/* zlib checks the stream's end and its Adler-32, which an image reader may not reach. */
static void assert_stream_is_whole(buffer file, size_t expected_bytes) {
    buffer stream = {0};
    for (size_t at = 8, size; at < file.size; at += size + 12) {
        gesso_span chunk = {file.data + at, file.size - at, .is_big_endian = true};
        size = gesso_span_u32(chunk, 0);
        assert_int_equal(crc32(0, chunk.data + 4, size + 4), gesso_span_u32(chunk, size + 8));
        append(&stream, chunk.data + 8, memcmp(chunk.data + 4, "IDAT", 4) == 0 ? size : 0);
    }
    uLongf size = expected_bytes;
    uint8_t *rows = allocate_bytes(size);
    assert_int_equal(uncompress(rows, &size, stream.data, stream.size), Z_OK);
    assert_int_equal(size, expected_bytes);
    free(rows);
    free(stream.data);
}

static void png_keeps_every_pixel_with_and_without_alpha(void **state) {
    (void)state;
    static const size_t sizes[][2] = {{1, 1}, {5, 1}, {1, 70000}, {90000, 3}, {701, 903}};
    for (size_t i = 0; i < 2 * GESSO_COUNT(sizes); i++) {
        gesso_image_writer_desc desc = {
            .width = sizes[i / 2][0], .height = sizes[i / 2][1], .has_alpha = i % 2};
        buffer picture = {make_picture(desc.width, desc.height), desc.width * desc.height * 4};
        buffer file = save(desc, "picture.PNG", picture.data, 0);
        assert_stream_is_whole(file, (1 + desc.width * (3 + desc.has_alpha)) * desc.height);
        for (size_t at = 3; !desc.has_alpha && at < picture.size; at += 4) {
            picture.data[at] = 255;
        }
        buffer decoded = read_with_spng(file, SPNG_FMT_RGBA8);
        assert_same(decoded, picture);
        free(decoded.data);
        free(picture.data);
    }
}

static void png_filters_only_what_gains_by_it(void **state) {
    (void)state;
    gesso_image_writer_desc desc = {.width = 256, .height = 256};
    size_t size = desc.width * desc.height * 4;
    uint8_t *rgba = random_bytes(size, 2);
    uint8_t *colors = random_bytes(256 * 4, 3);
    uint8_t *speckled = allocate_bytes(size);
    for (size_t i = 0; i < size; i++) {
        speckled[i] = colors[rgba[i - i % 4] % 8 * 4 + i % 4];
    }
    for (size_t i = 4 * desc.width; i < size; i++) {
        rgba[i] = rgba[i - 4 * desc.width] + 1;
    }
    /* The wrong choice takes well over these. */
    assert_in_range(save(desc, "speckled.png", speckled, 0).size, 0, size / 5);
    assert_in_range(save(desc, "shaded.png", rgba, 0).size, 0, size / 20);
    free(rgba);
    free(colors);
    free(speckled);
}

static void colour_space_and_density_are_recorded(void **state) {
    (void)state;
    gesso_image_writer_desc desc = {.width = 1, .height = 1, .dots_per_inch = 300};
    buffer file = save(desc, "dense.png", "rgba", 0);
    spng_ctx *context = spng_ctx_new(0);
    spng_set_png_buffer(context, file.data, file.size);
    struct spng_phys density;
    uint8_t intent;
    assert_int_equal(spng_get_srgb(context, &intent), 0);
    assert_int_equal(spng_get_phys(context, &density), 0);
    assert_true(density.ppu_x == 11811 && density.ppu_y == 11811 && density.unit_specifier == 1);
    spng_ctx_free(context);
    struct jpeg_decompress_struct header;
    free(read_with_libjpeg(save(desc, "dense.jpeg", "rgba", 0), &header).data);
    assert_true(header.X_density == 300 && header.Y_density == 300 && header.density_unit == 1);
}

/* One plain run of libjpeg, with no strips. */
static buffer encode_with_libjpeg(uint8_t *rgb, size_t width, size_t height) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors)};
    buffer file = {0};
    jpeg_create_compress(&codec);
    jpeg_mem_dest(&codec, &file.data, &file.size);
    codec.image_width = width;
    codec.image_height = height;
    codec.input_components = 3;
    codec.in_color_space = JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, 92, TRUE);
    codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&codec, TRUE);
    for (JSAMPROW row = rgb; codec.next_scanline < height; row += width * 3) {
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    return file;
}

static void jpeg_in_strips_equals_one_run_of_libjpeg_over_white(void **state) {
    (void)state;
    static const size_t sizes[][2] = {{1, 1}, {3, 65500}, {17001, 83}, {701, 403}};
    for (size_t i = 0; i < GESSO_COUNT(sizes); i++) {
        gesso_image_writer_desc desc = {
            .width = sizes[i][0], .height = sizes[i][1], .has_alpha = i % 2};
        uint8_t *rgba = make_picture(desc.width, desc.height);
        uint8_t *rgb = allocate_bytes(desc.width * desc.height * 3);
        for (size_t at = 0; at < desc.width * desc.height * 3; at++) {
            const uint8_t *pixel = rgba + at / 3 * 4;
            double alpha = desc.has_alpha ? pixel[3] / 255.0 : 1;
            rgb[at] = (uint8_t)lround(pixel[at % 3] * alpha + 255 * (1 - alpha));
        }
        struct jpeg_decompress_struct header;
        buffer plain = encode_with_libjpeg(rgb, desc.width, desc.height);
        buffer expected = read_with_libjpeg(plain, &header);
        buffer decoded = read_with_libjpeg(save(desc, "picture.jpg", rgba, 0), &header);
        assert_same(decoded, expected);
        free(decoded.data);
        free(expected.data);
        free(plain.data);
        free(rgb);
        free(rgba);
    }
}

static void pfm_has_the_bottom_row_first_in_a_file_and_in_a_pipe(void **state) {
    (void)state;
    gesso_error error;
    const float depth[] = {1, 2, 3, INFINITY, 5, 6};
    const float stored[] = {5, 6, 3, INFINITY, 1, 2};
    buffer expected = {0};
    append(&expected, "Pf\n2 3\n-1.0\n", 12);
    append(&expected, stored, sizeof stored);
    gesso_image_writer_desc desc = {.width = 2, .height = 3, .is_depth = true};
    assert_same(save(desc, "depth.pfm", depth, 0), expected);

    desc.path = scratch_path("pipe.pfm");
    assert_int_equal(mkfifo(desc.path, 0600), 0);
    int reader = open(desc.path, O_RDONLY | O_NONBLOCK);
    assert_ok(gesso_image_save(&desc, depth, 0, &error));
    uint8_t piped[64];
    assert_same((buffer){piped, read(reader, piped, sizeof piped)}, expected);
    close(reader);
    free(expected.data);
}

static void pfm_of_many_strips_is_the_rows_reversed(void **state) {
    (void)state;
    gesso_image_writer_desc desc = {.width = 500, .height = 700, .is_depth = true};
    size_t size = desc.width * desc.height * 4;
    uint8_t *rows = random_bytes(size, 4);
    buffer file = save(desc, "large.pfm", rows + size - desc.width * 4, -(ptrdiff_t)desc.width * 4);
    assert_memory_equal(file.data, "Pf\n500 700\n-1.0\n", 16);
    assert_same((buffer){file.data + 16, file.size - 16}, (buffer){rows, size});
    free(rows);
}

/* Each band is padded, and freed as soon as it is written. */
static buffer save_in_bands(gesso_image_writer_desc desc, const char *name, const uint8_t *rgba,
                            size_t most_rows) {
    gesso_error error;
    desc.path = scratch_path(name);
    gesso_image_writer *writer = gesso_image_writer_create(&desc, &error);
    assert_ok(writer);
    use_threads(3);
    uint64_t seed = most_rows;
    size_t stride = desc.width * 4 + 12;
    for (size_t y = 0, count; y < desc.height; y += count) {
        count = (size_t)random_between(&seed, 0, (double)most_rows + 1);
        count = GESSO_MIN(count, desc.height - y);
        uint8_t *band = allocate_bytes(count * stride);
        for (size_t i = 0; i < count; i++) {
            memcpy(band + i * stride, rgba + (y + i) * desc.width * 4, desc.width * 4);
        }
        assert_ok(gesso_image_writer_write(writer, band, count, (ptrdiff_t)stride, &error));
        free(band);
    }
    assert_ok(gesso_image_writer_commit(writer, &error));
    gesso_image_writer_destroy(writer);
    return file_bytes(desc.path);
}

static void bytes_depend_on_neither_bands_nor_threads(void **state) {
    (void)state;
    static const char *const names[] = {"bands.png", "bands.jpg", "bands.pfm"};
    gesso_image_writer_desc desc = {.width = 1500, .height = 1600, .has_alpha = true};
    uint8_t *rgba = make_picture(desc.width, desc.height);
    for (size_t i = 0; i < GESSO_COUNT(names); i++) {
        desc.is_depth = strstr(names[i], ".pfm");
        use_threads(1);
        buffer whole = save(desc, names[i], rgba, 0);
        for (size_t most_rows = 1; most_rows < desc.height; most_rows *= 30) {
            assert_same(save_in_bands(desc, names[i], rgba, most_rows), whole);
        }
    }
    free(rgba);
}

/* Used plainly, ISA-L gives other bytes at about one address in 2,000, counted in steps of 64 KB.
 */
static void deflate_does_not_depend_on_the_address_of_its_state(void **state) {
    (void)state;
    enum {
        SIZE = 4000,
        STEP_BYTES = 1 << 16,
        STEP_COUNT = 8000
    };
    uint8_t *data = random_bytes(SIZE, 5);
    for (size_t i = 0; i < SIZE; i++) {
        data[i] = i >= 1000 && i < 1050 ? data[i - 998] : data[i] % 16;
    }
    size_t size = (size_t)STEP_BYTES * STEP_COUNT + sizeof(gesso_deflater);
    uint8_t *space = mmap(NULL, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(space != MAP_FAILED, "out of address space");
    buffer first = {allocate_bytes(gesso_deflate_bound(SIZE)), 0};
    buffer later = {allocate_bytes(gesso_deflate_bound(SIZE)), 0};
    first.size = gesso_deflate_piece((gesso_deflater *)space, data, SIZE, first.data);
    assert_in_range(first.size, 1, SIZE);
    for (uint8_t *at = space; at < space + (size_t)STEP_BYTES * STEP_COUNT; at += STEP_BYTES) {
        later.size = gesso_deflate_piece((gesso_deflater *)at, data, SIZE, later.data);
        assert_same(later, first);
        munmap(at, STEP_BYTES);
    }
    free(first.data);
    free(later.data);
    free(data);
}

static void assert_not_created(gesso_image_writer_desc desc, const char *name, const char *cause) {
    gesso_error error;
    desc.path = scratch_path(name);
    assert_null(gesso_image_writer_create(&desc, &error));
    assert_contains(error.message, formatted("%s: ", desc.path));
    assert_contains(error.message, cause);
    assert_int_not_equal(access(desc.path, F_OK), 0);
}

static void creation_fails_for_what_cannot_be_written(void **state) {
    (void)state;
    gesso_image_writer_desc desc = {.width = 70000, .height = 1};
    assert_not_created(desc, "a.gif", "only as .png, .jpg or .jpeg");
    assert_not_created(desc, "a.png.gz", "only as .png");
    assert_not_created(desc, "png", "only as .png");
    assert_not_created(desc, "a.pfm", "only as .png");
    assert_not_created(desc, "missing/a.png", "No such file");
    assert_not_created(desc, "a.jpg", "from 1 to 65500");
    desc.dots_per_inch = NAN;
    assert_not_created(desc, "a.png", "dots per inch");
    desc.height = 0;
    assert_not_created(desc, "a.png", "70000x0");
    desc.is_depth = true;
    assert_not_created(desc, "a.png", "only as .pfm");
}

static void a_wrong_number_of_rows_leaves_the_earlier_file(void **state) {
    (void)state;
    gesso_error error;
    gesso_image_writer_desc desc = {
        .path = write_text("kept.png", "earlier"), .width = 1, .height = 2};
    gesso_image_writer *writer = gesso_image_writer_create(&desc, &error);
    assert_ok(writer && gesso_image_writer_write(writer, "rgba", 1, 0, &error));
    assert_false(gesso_image_writer_commit(writer, &error));
    assert_contains(error.message, "only 1 of 2 rows");
    assert_false(gesso_image_writer_write(writer, "rgbargba", 2, 0, &error));
    assert_contains(error.message, "more rows than the height");
    assert_false(gesso_image_writer_commit(writer, &error));
    gesso_image_writer_destroy(writer);
    assert_string_equal(read_bytes(desc.path, NULL), "earlier");
}

static void a_full_disk_is_an_error_in_every_format(void **state) {
    (void)state;
    static const char *const formats[] = {"png", "jpg", "pfm"};
    for (size_t i = 0; i < GESSO_COUNT(formats); i++) {
        gesso_error error;
        gesso_image_writer_desc desc = {
            .path = "/dev/full", .format = formats[i], .width = 1, .height = 1, .is_depth = i == 2};
        assert_false(gesso_image_save(&desc, "rgba", 0, &error));
        assert_string_equal(error.message, "/dev/full: cannot write: No space left on device");
    }
}

static void rows_can_go_to_memory(void **state) {
    (void)state;
    gesso_error error;
    char pixels[13] = "";
    gesso_image_writer *writer = gesso_image_writer_create(
        &(gesso_image_writer_desc){.width = 1, .height = 3, .pixels = (uint8_t *)pixels}, &error);
    assert_ok(writer && gesso_image_writer_write(writer, &"2222..1111"[6], 2, -6, &error) &&
              gesso_image_writer_write(writer, "3333", 1, 0, &error) &&
              gesso_image_writer_commit(writer, &error));
    gesso_image_writer_destroy(writer);
    assert_string_equal(pixels, "111122223333");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_keeps_every_pixel_with_and_without_alpha),
        cmocka_unit_test(rows_can_go_to_memory),
        cmocka_unit_test(png_filters_only_what_gains_by_it),
        cmocka_unit_test(colour_space_and_density_are_recorded),
        cmocka_unit_test(jpeg_in_strips_equals_one_run_of_libjpeg_over_white),
        cmocka_unit_test(pfm_has_the_bottom_row_first_in_a_file_and_in_a_pipe),
        cmocka_unit_test(pfm_of_many_strips_is_the_rows_reversed),
        cmocka_unit_test(bytes_depend_on_neither_bands_nor_threads),
        cmocka_unit_test(deflate_does_not_depend_on_the_address_of_its_state),
        cmocka_unit_test(creation_fails_for_what_cannot_be_written),
        cmocka_unit_test(a_wrong_number_of_rows_leaves_the_earlier_file),
        cmocka_unit_test(a_full_disk_is_an_error_in_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
