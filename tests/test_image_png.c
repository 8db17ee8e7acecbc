#include "image_checks.h"

#include <math.h>
#include <zlib.h>

typedef struct png_kind {
    uint8_t color_type, depth, channels;
} png_kind;

static const png_kind kinds[] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                                 {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
                                 {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};
static const png_kind rgb8 = {2, 8, 3};

typedef struct png_plan {
    png_kind kind;
    uint32_t width, height;
    bool is_interlaced, has_transparency;
    /* Of an IDAT chunk; 0 for one chunk. */
    size_t chunk_bytes;
} png_plan;

static void append_chunk(buffer *file, const char *type, const void *data, size_t size) {
    append_u32(file, size, true);
    append(file, type, 4);
    append(file, data, size);
    append_u32(file, crc32(0, file->data + file->size - size - 4, size + 4), true);
}

static buffer start_png(png_plan plan) {
    buffer file = {0};
    uint8_t header[13] = {[8] = plan.kind.depth, plan.kind.color_type, 0, 0, plan.is_interlaced};
    put_u32(header, plan.width, true);
    put_u32(header + 4, plan.height, true);
    append(&file, "\x89PNG\r\n\x1a\n", 8);
    append_chunk(&file, "IHDR", header, sizeof header);
    return file;
}

static buffer compressed(buffer rows) {
    buffer stream = {allocate_bytes(compressBound(rows.size)), compressBound(rows.size)};
    assert_int_equal(compress2(stream.data, &stream.size, rows.data, rows.size, 1), Z_OK);
    return stream;
}

/* Frees `stream`. */
static void end_png(buffer *file, buffer stream, size_t chunk_bytes) {
    size_t step = chunk_bytes ? chunk_bytes : stream.size;
    append_chunk(file, "IDAT", "", 0);
    for (size_t at = 0; at < stream.size; at += step) {
        append_chunk(file, "IDAT", stream.data + at, GESSO_MIN(step, stream.size - at));
    }
    append_chunk(file, "IEND", "", 0);
    free(stream.data);
}

/* Any bytes are valid filtered rows, so these are random, under random filters. The first pixel is
 * stored as zeros, which every filter leaves as zeros. */
static buffer random_rows(png_plan plan) {
    static const uint8_t passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                        {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    size_t bits = (size_t)plan.kind.channels * plan.kind.depth;
    buffer rows = {random_bytes((plan.width * bits / 8 + 8) * (plan.height + 8), plan.width), 0};
    for (size_t i = plan.is_interlaced; i < (plan.is_interlaced ? 8U : 1U); i++) {
        const uint8_t *pass = passes[i];
        size_t width = (plan.width + pass[2] - 1 - pass[0]) / pass[2];
        for (size_t y = pass[1]; width > 0 && y < plan.height; y += pass[3]) {
            rows.data[rows.size] %= 5;
            rows.size += 1 + (width * bits + 7) / 8;
        }
    }
    memset(rows.data + 1, 0, (bits + 7) / 8);
    return rows;
}

static buffer make_png(png_plan plan) {
    buffer file = start_png(plan);
    bool is_indexed = plan.kind.color_type == 3;
    uint8_t *colors = random_bytes(768, 7);
    append_chunk(&file, "tEXt", "Title\0sample", 12);
    if (is_indexed) {
        append_chunk(&file, "PLTE", colors, (size_t)3 << plan.kind.depth);
    }
    if (plan.has_transparency && is_indexed) {
        append_chunk(&file, "tRNS", colors, ((size_t)1 << plan.kind.depth) - 1);
    } else if (plan.has_transparency && plan.kind.channels % 2) {
        append_chunk(&file, "tRNS", (uint8_t[6]){0}, (size_t)2 * plan.kind.channels);
    }
    buffer rows = random_rows(plan);
    end_png(&file, compressed(rows), plan.chunk_bytes);
    free(rows.data);
    free(colors);
    return file;
}

static void assert_reads_as_spng_does(png_plan plan) {
    buffer file = make_png(plan);
    buffer expected = read_with_spng(file, SPNG_FMT_RGBA16);
    gesso_image *image = load(file, false);
    assert_true(image->width == plan.width && image->height == plan.height);
    assert_int_equal(image->has_alpha, plan.has_transparency || plan.kind.channels % 2 == 0);
    assert_int_equal(image->levels[0][0].size_bytes, expected.size / 2);
    for (size_t i = 0; i < expected.size / 2; i++) {
        require(image->levels[0][0].data[i] == lround(((uint16_t *)expected.data)[i] / 257.0),
                "%s, %ux%u: byte %zu differs", image->codec, plan.width, plan.height, i);
    }
    gesso_image_destroy(image);
    free(expected.data);
    free(file.data);
}

static void every_colour_type_depth_and_filter_reads_as_in_libspng(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {2, 9}, {5, 3}, {8, 8}, {37, 29}};
    for (size_t kind = 0; kind < GESSO_COUNT(kinds); kind++) {
        for (size_t i = 0; i < 4 * GESSO_COUNT(sizes); i++) {
            assert_reads_as_spng_does(
                (png_plan){kinds[kind], sizes[i / 4][0], sizes[i / 4][1], i & 1, i & 2, 0});
        }
    }
}

static void data_may_be_split_anywhere_and_span_many_batches(void **state) {
    (void)state;
    for (size_t chunk_bytes = 1; chunk_bytes < 8; chunk_bytes++) {
        assert_reads_as_spng_does((png_plan){rgb8, 40, 30, .chunk_bytes = chunk_bytes});
    }
    for (int threads = 1; threads <= 3; threads++) {
        use_threads(threads);
        assert_reads_as_spng_does((png_plan){rgb8, 701, 803, threads == 2, .chunk_bytes = 65536});
    }
}

static void the_earliest_fault_is_reported_for_any_thread_count(void **state) {
    (void)state;
    png_plan plan = {.kind = rgb8, 701, 803};
    buffer rows = random_rows(plan);
    rows.data[(1 + 701 * 3) * 400] = 5;
    rows.size = rows.size * 3 / 4;
    buffer file = start_png(plan);
    end_png(&file, compressed(rows), 0);
    for (int threads = 1; threads <= 3; threads++) {
        use_threads(threads);
        assert_refused(file, "unknown filter");
    }
    free(file.data);
    free(rows.data);
}

static buffer png_of_rows(png_plan plan, const char *type, buffer chunk, buffer rows) {
    buffer file = start_png(plan);
    append_chunk(&file, type, chunk.data, chunk.size);
    end_png(&file, compressed(rows), 0);
    return file;
}

static void assert_pixels(buffer file, buffer rgba) {
    gesso_image *image = load(file, false);
    assert_int_equal(image->levels[0][0].size_bytes, rgba.size);
    assert_memory_equal(image->levels[0][0].data, rgba.data, rgba.size);
    gesso_image_destroy(image);
    free(file.data);
}

static void a_colour_key_is_matched_at_full_depth(void **state) {
    (void)state;
    assert_pixels(png_of_rows((png_plan){.kind = {0, 16, 1}, 2, 1}, "tRNS", TEXT("\x40\x41"),
                              TEXT("\0\x40\x41\x40\x42")),
                  TEXT("@@@\0@@@\xff"));
    assert_pixels(
        png_of_rows((png_plan){.kind = rgb8, 2, 1}, "tRNS", TEXT("\0a\0b\0c"), TEXT("\0cbaabc")),
        TEXT("cba\377abc\0"));
    assert_pixels(
        png_of_rows((png_plan){.kind = {0, 2, 1}, 2, 1}, "tRNS", TEXT("\0\2"), TEXT("\0\x60")),
        TEXT("\x55\x55\x55\xff\xaa\xaa\xaa\0"));
}

static void an_index_past_the_palette_is_black_and_surplus_rows_are_ignored(void **state) {
    (void)state;
    assert_pixels(
        png_of_rows((png_plan){.kind = {3, 8, 1}, 2, 1}, "PLTE", TEXT("rgb"), TEXT("\0\0\7more")),
        TEXT("rgb\xff\0\0\0\xff"));
}

static void the_header_is_read_without_the_pixels(void **state) {
    (void)state;
    buffer file =
        png_of_rows((png_plan){.kind = rgb8, 30000, 20000}, "tRNS", TEXT("\0a\0b\0c"), TEXT(""));
    gesso_image *image = load(file, true);
    assert_string_equal(image->format, "png");
    assert_true(image->width == 30000 && image->height == 20000 && image->has_alpha);
    assert_true(image->mip_levels == 1 && image->faces == 1 && !image->levels[0][0].data);
    gesso_error error;
    assert_false(gesso_image_decode(image, 0, 0, NULL, &error));
    assert_contains(error.message, "holds no level 0");
    gesso_image_destroy(image);
    free(file.data);
}

static void assert_plan_refused(png_plan plan, const char *type, buffer rows, const char *cause) {
    buffer file = png_of_rows(plan, type, TEXT(""), rows);
    assert_refused(file, cause);
    free(file.data);
}

static void lying_headers_and_bad_rows_are_refused_with_the_cause(void **state) {
    (void)state;
    buffer row = TEXT("\0rgb");
    assert_plan_refused((png_plan){.kind = rgb8, 0, 1}, "tEXt", row, "the size is 0x1");
    assert_plan_refused((png_plan){.kind = rgb8, 1, 1U << 31}, "tEXt", row, "from 1 to 65535");
    assert_plan_refused((png_plan){.kind = rgb8, 16000, 16000}, "tEXt", row, "before the last row");
    assert_plan_refused((png_plan){.kind = rgb8, 1, 2}, "tEXt", row, "before the last row");
    assert_plan_refused((png_plan){.kind = {2, 4, 3}, 1, 1}, "tEXt", row, "type 2 of depth 4");
    assert_plan_refused((png_plan){.kind = {0, 3, 1}, 1, 1}, "tEXt", row, "type 0 of depth 3");
    assert_plan_refused((png_plan){.kind = {7, 8, 1}, 1, 1}, "tEXt", row, "type 7 of depth 8");
    assert_plan_refused((png_plan){.kind = {3, 8, 1}, 1, 1}, "tEXt", row, "palette is missing");
    assert_plan_refused((png_plan){.kind = rgb8, 1, 1}, "NEWS", row, "chunk 'NEWS'");
    assert_plan_refused((png_plan){.kind = rgb8, 1, 1}, "tEXt", TEXT("\5rgb"), "unknown filter");
    buffer noise = {random_bytes(1 << 16, 8), 1 << 16};
    assert_plan_refused((png_plan){.kind = kinds[0], 16385, 16384}, "tEXt", noise,
                        "limit of 268435456 pixels");
    free(noise.data);
    assert_refused(TEXT("\x89PNG\n\x1a\n\0\0\0\r"), "text mode");
    buffer apple = {0};
    append(&apple, "\x89PNG\r\n\x1a\n", 8);
    append_chunk(&apple, "CgBI", "\x50\0\x20\2", 4);
    assert_refused(apple, "Apple's CgBI");
    free(apple.data);
}

static void cuts_and_changed_bytes_are_noticed(void **state) {
    (void)state;
    buffer file = make_png((png_plan){kinds[9], 9, 9, true, true, 20});
    assert_every_cut_is_refused(file);
    assert_damage_is_survived(file);
    file.data[file.size - 17] ^= 1;
    assert_refused(file, "CRC is wrong");
    free(file.data);
}

/* The chunks' CRCs are right here, so only the zlib stream itself can show the fault. */
static void a_damaged_stream_is_refused_whenever_zlib_refuses_it(void **state) {
    (void)state;
    png_plan plan = {.kind = rgb8, 4, 3};
    buffer rows = TEXT("\0abcabcabcabd\0abcabcabcabe\0abcabcabcabf");
    for (size_t bit = 0, size = 1; bit < size * 8; bit++) {
        buffer stream = compressed(rows);
        size = stream.size;
        stream.data[bit / 8] ^= 1 << bit % 8;
        uint8_t inflated[64];
        bool zlib_accepts =
            uncompress(inflated, &(uLongf){sizeof inflated}, stream.data, size) == Z_OK;
        buffer file = start_png(plan);
        end_png(&file, stream, 0);
        gesso_image *image = try_load(file, false, NULL);
        assert_int_equal(image != NULL, zlib_accepts);
        gesso_image_destroy(image);
        free(file.data);
    }
}

static void names_give_the_format_and_content_picks_the_reader(void **state) {
    (void)state;
    assert_string_equal(gesso_image_format("a.JPG", NULL), "jpeg");
    assert_string_equal(gesso_image_format("a.pvr.ccz", NULL), "pvr");
    assert_string_equal(gesso_image_format("a.pvr.gz", NULL), "pvr");
    assert_string_equal(gesso_image_format("a.png", "ktx"), "ktx");
    assert_null(gesso_image_format("a.pdb", NULL));
    assert_null(gesso_image_format("a.png", "pdb"));
    gesso_error error;
    buffer file = make_png((png_plan){.kind = rgb8, 3, 2});
    gesso_image_desc desc = {.path = write_bytes("misnamed.jpg", file.data, file.size)};
    gesso_image *image = gesso_image_load(&desc, &error);
    assert_ok(image);
    assert_string_equal(image->format, "png");
    desc.format = "pdb";
    assert_null(gesso_image_load(&desc, &error));
    assert_contains(error.message, "misnamed.jpg: 'pdb' is not an image format");
    assert_null(gesso_image_load(&(gesso_image_desc){.path = scratch_path("none.png")}, &error));
    assert_contains(error.message, "none.png: No such file");
    assert_refused(TEXT(""), "the file is empty");
    assert_refused(TEXT("<html>"), "not a PNG, JPEG, WebP, TGA, PVR or KTX image");
    assert_refused(TEXT("GIF89a"), "GIF is not supported");
    gesso_image_destroy(image);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_colour_type_depth_and_filter_reads_as_in_libspng),
        cmocka_unit_test(data_may_be_split_anywhere_and_span_many_batches),
        cmocka_unit_test(the_earliest_fault_is_reported_for_any_thread_count),
        cmocka_unit_test(a_colour_key_is_matched_at_full_depth),
        cmocka_unit_test(an_index_past_the_palette_is_black_and_surplus_rows_are_ignored),
        cmocka_unit_test(the_header_is_read_without_the_pixels),
        cmocka_unit_test(lying_headers_and_bad_rows_are_refused_with_the_cause),
        cmocka_unit_test(cuts_and_changed_bytes_are_noticed),
        cmocka_unit_test(a_damaged_stream_is_refused_whenever_zlib_refuses_it),
        cmocka_unit_test(names_give_the_format_and_content_picks_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
