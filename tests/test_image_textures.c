/* PVR, CCZ and KTX files made here, in every pixel format. */
#include "image_checks.h"

#include <zlib.h>

enum {
    PVR2,
    PVR3,
    KTX,
    CONTAINER_COUNT,
    ABSENT = -1
};

typedef struct codec {
    /* Each container's code; for KTX, the GL format or internal format. */
    int codes[CONTAINER_COUNT];
    /* If uncompressed: PVR 3's spelling, the GL type, and one texel with its RGBA. */
    char spelling[9];
    uint16_t gl_type;
    const char *texel, *rgba;
    gesso_image_pixel_format pixel_format;
    bool has_alpha;
    /* If compressed: the bytes of a level of 16 by 16 and of the levels below it. */
    const size_t *level_bytes;
} codec;

static const size_t pvrtc_2bpp[] = {64, 32, 32};
static const size_t pvrtc_4bpp[] = {128, 32, 32};
static const size_t blocks_of_8[] = {128, 32, 8};
static const size_t blocks_of_16[] = {256, 64, 16};

#define PLAIN(alpha) GESSO_IMAGE_RGBA8, alpha, NULL
#define BLOCKS(format, alpha, sizes) .pixel_format = GESSO_IMAGE_##format, alpha, sizes

static const codec codecs[] = {
    {{0x12, 0, 0x1908}, "rgba\10\10\10\10", 0x1401, "\1\2\3\4", "\1\2\3\4", PLAIN(true)},
    {{0x1a, 0, 0x80e1}, "bgra\10\10\10\10", 0x1401, "\1\2\3\4", "\3\2\1\4", PLAIN(true)},
    {{0x15, 0, 0x1907}, "rgb\0\10\10\10", 0x1401, "\1\2\3", "\1\2\3\xff", PLAIN(false)},
    {{0x10, 0, 0x1908}, "rgba\4\4\4\4", 0x8033, "\x34\x12", "\x11\x22\x33\x44", PLAIN(true)},
    {{0x11, 0, 0x1908}, "rgba\5\5\5\1", 0x8034, "\x7e\x80", "\x84\x08\xff\0", PLAIN(true)},
    {{0x13, 0, 0x1907}, "rgb\0\5\6\5", 0x8363, "\x21\x84", "\x84\x86\x08\xff", PLAIN(false)},
    {{0x14, ABSENT, ABSENT}, "", 0, "\x7e\x80", "\x84\x08\xff\xff", PLAIN(false)},
    {{0x17, 0, 0x190a}, "la\0\0\10\10", 0x1401, "\1\2", "\1\1\1\2", PLAIN(true)},
    {{0x16, 0, 0x1909}, "l\0\0\0\10", 0x1401, "\7", "\7\7\7\xff", PLAIN(false)},
    {{ABSENT, 0, ABSENT}, "i\0\0\0\10", 0, "\7", "\7\7\7\xff", PLAIN(false)},
    {{0x1b, 0, 0x1906}, "a\0\0\0\10", 0x1401, "\7", "\0\0\0\7", PLAIN(true)},
    {{0x18, 0, 0x8c01}, BLOCKS(PVRTC1_2BPP, false, pvrtc_2bpp)},
    {{0x18, 1, 0x8c03}, BLOCKS(PVRTC1_2BPP, true, pvrtc_2bpp)},
    {{0x0c, ABSENT, 0x8a54}, BLOCKS(PVRTC1_2BPP, false, pvrtc_2bpp)},
    {{0x0c, ABSENT, 0x8a56}, BLOCKS(PVRTC1_2BPP, true, pvrtc_2bpp)},
    {{0x19, 2, 0x8c00}, BLOCKS(PVRTC1_4BPP, false, pvrtc_4bpp)},
    {{0x19, 3, 0x8c02}, BLOCKS(PVRTC1_4BPP, true, pvrtc_4bpp)},
    {{0x0d, ABSENT, 0x8a55}, BLOCKS(PVRTC1_4BPP, false, pvrtc_4bpp)},
    {{0x0d, ABSENT, 0x8a57}, BLOCKS(PVRTC1_4BPP, true, pvrtc_4bpp)},
    {{0x36, 6, 0x8d64}, BLOCKS(ETC2_RGB, false, blocks_of_8)},
    {{ABSENT, 22, 0x9275}, BLOCKS(ETC2_RGB, false, blocks_of_8)},
    {{ABSENT, 24, 0x9276}, BLOCKS(ETC2_RGB_A1, true, blocks_of_8)},
    {{ABSENT, 23, 0x9278}, BLOCKS(ETC2_RGBA, true, blocks_of_16)},
    {{ABSENT, 25, 0x9270}, BLOCKS(EAC_R11, false, blocks_of_8)},
    {{ABSENT, 25, 0x9271}, BLOCKS(EAC_R11_SIGNED, false, blocks_of_8)},
    {{ABSENT, 26, 0x9272}, BLOCKS(EAC_RG11, false, blocks_of_16)},
    {{ABSENT, 26, 0x9273}, BLOCKS(EAC_RG11_SIGNED, false, blocks_of_16)},
};

static const codec *const rgb888 = &codecs[2];
static const codec *const pvrtc = &codecs[11];

/* Three levels, of 16 by 16 if compressed and otherwise of 5 by 5, whose rows need padding. */
typedef struct plan {
    int container;
    const codec *codec;
    uint32_t faces;
    bool is_big_endian;
    buffer metadata;
} plan;

static uint32_t side_of(plan p) {
    return p.codec->texel ? 5 : 16;
}

/* Compressed faces are filled with a byte of their own. Uncompressed ones are zeros, with the
 * codec's texel at a place of their own. */
static size_t mark_of(size_t level, size_t face, size_t texel_count) {
    return (texel_count * 7 - 1 - face - level) % texel_count;
}

static buffer make_face(plan p, size_t level, size_t face) {
    if (!p.codec->texel) {
        size_t size = p.codec->level_bytes[level];
        return (buffer){memset(allocate_bytes(size), (int)(level * 6 + face + 1), size), size};
    }
    size_t side = side_of(p) >> level;
    size_t texel_bytes = strlen(p.codec->texel);
    size_t stride = p.container == KTX ? (side * texel_bytes + 3) / 4 * 4 : side * texel_bytes;
    buffer stored = {allocate_bytes(stride * side), stride * side};
    size_t mark = mark_of(level, face, side * side);
    bool is_swapped = p.is_big_endian && p.codec->gl_type > 0x1401;
    for (size_t i = 0; i < texel_bytes; i++) {
        stored.data[mark / side * stride + mark % side * texel_bytes + i] =
            p.codec->texel[i ^ is_swapped];
    }
    return stored;
}

static void append_words(buffer *file, plan p, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        append_u32(file, words[i], p.is_big_endian);
    }
}

static void append_header(buffer *file, plan p) {
    const codec *c = p.codec;
    uint32_t side = side_of(p);
    uint32_t code = c->codes[p.container];
    if (p.container == PVR2) {
        uint32_t flags = code | (p.faces == 6 ? 0x1000 : 0) | (c->has_alpha ? 0x8000 : 0);
        uint32_t words[13] = {52, side, side, 2, flags, [11] = 0x21525650, p.faces};
        append_words(file, p, words, GESSO_COUNT(words));
    } else if (p.container == PVR3) {
        uint32_t halves[2];
        memcpy(halves, c->spelling, sizeof halves);
        halves[0] |= code;
        uint32_t is_signed = c->pixel_format == GESSO_IMAGE_EAC_R11_SIGNED ||
                             c->pixel_format == GESSO_IMAGE_EAC_RG11_SIGNED;
        uint32_t words[] = {0x03525650,
                            0,
                            halves[p.is_big_endian],
                            halves[!p.is_big_endian],
                            0,
                            is_signed,
                            side,
                            side,
                            1,
                            1,
                            p.faces,
                            3,
                            p.metadata.size};
        append_words(file, p, words, GESSO_COUNT(words));
    } else {
        uint32_t words[] = {0x04030201,
                            c->gl_type,
                            c->gl_type > 0x1401 ? 2 : 1,
                            c->texel ? code : 0,
                            code,
                            0,
                            side,
                            side,
                            0,
                            0,
                            p.faces,
                            3,
                            p.metadata.size};
        append(file, "\xabKTX 11\xbb\r\n\x1a\n", 12);
        append_words(file, p, words, GESSO_COUNT(words));
    }
}

static buffer make_texture(plan p) {
    buffer file = {0};
    append_header(&file, p);
    if (p.metadata.size) {
        append(&file, p.metadata.data, p.metadata.size);
    }
    for (size_t i = 0; i < 3 * p.faces; i++) {
        size_t face = p.container == PVR2 ? i / 3 : i % p.faces;
        buffer stored = make_face(p, p.container == PVR2 ? i % 3 : i / p.faces, face);
        if (p.container == KTX && face == 0) {
            append_u32(&file, stored.size, p.is_big_endian);
        }
        append(&file, stored.data, stored.size);
        free(stored.data);
    }
    return file;
}

static void assert_face(plan p, const gesso_image_level *actual, size_t level, size_t face) {
    size_t side = side_of(p) >> level;
    assert_true(actual->width == side && actual->height == side);
    if (!p.codec->texel) {
        buffer stored = make_face(p, level, face);
        assert_int_equal(actual->size_bytes, stored.size);
        assert_memory_equal(actual->data, stored.data, stored.size);
        free(stored.data);
        return;
    }
    assert_int_equal(actual->size_bytes, side * side * 4);
    const char *blank = p.codec->has_alpha ? "\0\0\0\0" : "\0\0\0\xff";
    for (size_t i = 0; i < side * side; i++) {
        bool is_marked = i == mark_of(level, face, side * side);
        assert_memory_equal(actual->data + i * 4, is_marked ? p.codec->rgba : blank, 4);
    }
}

static void assert_reads_as_planned(buffer file, plan p) {
    gesso_image *image = load(file, false);
    assert_int_equal(image->pixel_format, p.codec->pixel_format);
    assert_int_equal(image->has_alpha, p.codec->has_alpha);
    assert_true(image->mip_levels == 3 && image->faces == p.faces);
    assert_false(image->flip_x || image->flip_y || image->premultiplied);
    for (size_t i = 0; i < 3 * p.faces; i++) {
        assert_face(p, &image->levels[i % 3][i / 3], i % 3, i / 3);
    }
    gesso_image_destroy(image);
    assert_every_cut_is_refused(file);
}

static void every_format_reads_in_every_container_and_no_cut_does(void **state) {
    (void)state;
    for (size_t i = 0; i < GESSO_COUNT(codecs) * CONTAINER_COUNT * 4; i++) {
        plan p = {.codec = &codecs[i / 4 / CONTAINER_COUNT],
                  .container = i / 4 % CONTAINER_COUNT,
                  .faces = i & 1 ? 6 : 1,
                  .is_big_endian = i & 2};
        if (p.codec->codes[p.container] != ABSENT && !(p.container == PVR2 && p.is_big_endian)) {
            buffer file = make_texture(p);
            assert_reads_as_planned(file, p);
            free(file.data);
        }
    }
}

static buffer make_ccz(buffer content) {
    uint8_t stream[1024];
    uLongf size = sizeof stream;
    assert_int_equal(compress(stream, &size, content.data, content.size), Z_OK);
    buffer file = {0};
    append(&file, "CCZ!\0\0\0\2free", 12);
    append_u32(&file, content.size, true);
    append(&file, stream, size);
    return file;
}

static void gzip_and_ccz_are_unwrapped_and_checked(void **state) {
    (void)state;
    plan p = {.container = PVR3, rgb888, 6};
    buffer content = make_texture(p);
    buffer gzip = file_bytes(write_gzip("texture.pvr.gz", content.data, content.size));
    buffer ccz = make_ccz(content);
    assert_reads_as_planned(gzip, p);
    assert_reads_as_planned(ccz, p);
    assert_damage_is_survived(gzip);
    assert_damage_is_survived(ccz);
    put_u32(ccz.data + 12, 1 << 30, true);
    assert_refused(ccz, "but its header says 1073741824");
    put_u32(ccz.data + 12, UINT32_MAX, true);
    assert_refused(ccz, "limit of 1024 MB");
    put_u32(ccz.data + 12, 100, true);
    assert_refused(ccz, "more than 100 bytes");
    ccz.data[5] = 1;
    assert_refused(ccz, "compression method 1");
    ccz.data[3] = 'p';
    assert_refused(ccz, "encrypted CCZ is not supported");
    free(ccz.data);
    free(content.data);
}

static void assert_flips(plan p, bool flip_x, bool flip_y) {
    buffer file = make_texture(p);
    gesso_image *image = load(file, false);
    assert_true(image->flip_x == flip_x && image->flip_y == flip_y);
    assert_face(p, &image->levels[0][0], 0, 0);
    assert_every_cut_is_refused(file);
    assert_damage_is_survived(file);
    gesso_image_destroy(image);
    free(file.data);
}

static void orientation_is_read_from_metadata(void **state) {
    (void)state;
    plan p = {PVR3, rgb888, 1,
              .metadata = TEXT("PVR\3\3\0\0\0\3\0\0\0\0\2\0"
                               "mine\3\0\0\0\3\0\0\0\1\0\0")};
    assert_flips(p, false, true);
    p.metadata = TEXT("PVR\3\3\0\0\0\3\0\0\0\1\0\0");
    assert_flips(p, true, false);
    p = (plan){KTX, pvrtc, 1,
               .metadata = TEXT("\5\0\0\0a\0T=u\0\0\0"
                                "\x17\0\0\0KTXOrientation\0S=l,T=d\0\0")};
    assert_flips(p, true, false);
    p.metadata = TEXT("\x17\0\0\0KTXorientation\0S=r,T=u\0\0");
    assert_flips(p, false, true);
    assert_flips((plan){.container = PVR2, pvrtc, 6}, false, false);
}

static void cube_faces_are_put_in_the_usual_order(void **state) {
    (void)state;
    plan p = {PVR3, pvrtc, 6, .metadata = TEXT("PVR\3\2\0\0\0\6\0\0\0ZzXxyY")};
    buffer file = make_texture(p);
    gesso_image *image = load(file, false);
    static const size_t stored_as[] = {2, 3, 5, 4, 0, 1};
    for (size_t face = 0; face < 6; face++) {
        assert_face(p, &image->levels[1][face], 1, stored_as[face]);
    }
    file.data[52 + 12] = 'X';
    assert_refused(file, "face order");
    gesso_image_destroy(image);
    free(file.data);
}

static buffer with_field(int container, const codec *kind, uint32_t faces, size_t offset,
                         uint32_t value) {
    buffer file = make_texture((plan){.container = container, kind, faces});
    put_u32(file.data + offset, value, false);
    return file;
}

typedef struct fault {
    size_t container;
    const codec *codec;
    uint32_t faces, offset, value;
    const char *cause;
} fault;

static void lying_headers_are_refused_with_the_cause(void **state) {
    (void)state;
    const fault faults[] = {
        {PVR2, rgb888, 1, 4, 0, "the size is 5x0"},
        {PVR2, rgb888, 1, 8, 65535, "cut short"},
        {PVR2, rgb888, 1, 12, UINT32_MAX, "mip levels are too many"},
        {PVR2, rgb888, 6, 48, 5, "1 or 6 faces, not 5"},
        {PVR2, rgb888, 1, 48, 2, "arrays are not supported"},
        {PVR2, rgb888, 6, 16, 0x4015, "volume textures are not supported"},
        {PVR2, rgb888, 1, 44, 0, "not a PNG, JPEG, PVR or KTX image"},
        {PVR3, rgb888, 1, 28, UINT32_MAX, "from 1 to 65535"},
        {PVR3, rgb888, 1, 44, 4, "4 mip levels are too many for 5x5"},
        {PVR3, rgb888, 6, 28, 4, "must be square"},
        {PVR3, rgb888, 1, 32, 2, "volume textures are not supported"},
        {PVR3, rgb888, 1, 48, UINT32_MAX, "cut short"},
        {PVR3, pvrtc, 1, 48, 12, "metadata record runs past"},
        {PVR3, pvrtc, 1, 28, 12, "powers of two, not 12x16"},
        {KTX, rgb888, 1, 12, 1, "header is damaged"},
        {KTX, rgb888, 1, 52, 0, "1 or 6 faces, not 0"},
        {KTX, rgb888, 1, 48, 2, "arrays are not supported"},
        {KTX, rgb888, 1, 60, UINT32_MAX, "cut short"},
        {KTX, rgb888, 1, 60, 8, "key and value run past"},
        {KTX, rgb888, 1, 64, 75, "level 0 should have 80 bytes, but the file says 75"},
        {KTX, rgb888, 1, 4, 0xbb303220, "KTX 2 is not supported"},
    };
    for (const fault *f = faults; f < faults + GESSO_COUNT(faults); f++) {
        buffer file = with_field(f->container, f->codec, f->faces, f->offset, f->value);
        assert_refused(file, f->cause);
        assert_null(try_load(file, true, NULL));
        free(file.data);
    }
}

static void a_codec_that_we_lack_is_named_and_its_header_still_reads(void **state) {
    (void)state;
    const fault faults[] = {
        {PVR2, pvrtc, 1, 16, 0x1c, "PVRTC2 4bpp"},
        {PVR2, pvrtc, 1, 16, 0x24, "DXT5"},
        {PVR2, pvrtc, 1, 16, 0x55, "pixel format 0x55"},
        {PVR2, rgb888, 1, 16, 0x215, "twiddled RGB888"},
        {PVR3, pvrtc, 6, 8, 4, "PVRTC2 2bpp"},
        {PVR3, pvrtc, 1, 8, 40, "ASTC"},
        {PVR3, rgb888, 1, 12, 0x202020, "pixel format r32g32b32"},
        {PVR3, rgb888, 1, 20, 1, "signed RGB888"},
        {KTX, pvrtc, 1, 28, 0x83f1, "DXT1"},
        {KTX, pvrtc, 1, 28, 0x93d0, "ASTC"},
        {KTX, rgb888, 1, 16, 0x1406, "GL format 0x1907 of type 0x1406"},
    };
    for (const fault *f = faults; f < faults + GESSO_COUNT(faults); f++) {
        buffer file = with_field(f->container, f->codec, f->faces, f->offset, f->value);
        assert_refused(file, formatted("%s is not supported", f->cause));
        gesso_image *image = load(file, true);
        assert_int_equal(image->pixel_format, GESSO_IMAGE_UNSUPPORTED);
        assert_true(image->mip_levels == 3 && image->faces == f->faces);
        gesso_image_destroy(image);
        free(file.data);
    }
}

static void flags_are_read_and_a_missing_level_is_named(void **state) {
    (void)state;
    buffer files[] = {with_field(PVR2, pvrtc, 1, 16, 0x10036), with_field(PVR2, pvrtc, 1, 40, 1),
                      with_field(PVR3, rgb888, 1, 4, 2)};
    /* ETC1 takes more room than the PVRTC that the file was made with. */
    append(&files[0], (uint8_t[40]){0}, 40);
    gesso_image *images[] = {load(files[0], false), load(files[1], false), load(files[2], false)};
    assert_true(images[0]->flip_y && images[1]->has_alpha && images[2]->premultiplied);
    gesso_error error;
    uint8_t rgba[16 * 16 * 4];
    assert_false(gesso_image_decode(images[1], 3, 0, rgba, &error));
    assert_contains(error.message, "no level 3");
    for (size_t i = 0; i < GESSO_COUNT(files); i++) {
        gesso_image_destroy(images[i]);
        free(files[i].data);
    }
}

static void making_upright_applies_each_flag(void **state) {
    (void)state;
    static const char *const orders[] = {"abcdefghi", "cbafedihg", "ghidefabc", "ihgfedcba"};
    for (size_t flips = 0; flips < GESSO_COUNT(orders); flips++) {
        gesso_image image = {.width = 6, .height = 7, .flip_x = flips & 1, .flip_y = flips & 2};
        uint8_t rgba[] = "aaaabbbbccccddddeeeeffffgggghhhhiiii";
        gesso_image_make_upright(&image, 1, rgba);
        for (size_t i = 0; i < 36; i++) {
            assert_int_equal(rgba[i], orders[flips][i / 4]);
        }
    }
    uint8_t rgba[] = {64, 128, 200, 128, 1, 2, 3, 0, 4, 5, 6, 255};
    const uint8_t straight[] = {128, 255, 255, 128, 1, 2, 3, 0, 4, 5, 6, 255};
    gesso_image_make_upright(&(gesso_image){.width = 3, .height = 1, .premultiplied = true}, 0,
                             rgba);
    assert_memory_equal(rgba, straight, sizeof rgba);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_in_every_container_and_no_cut_does),
        cmocka_unit_test(gzip_and_ccz_are_unwrapped_and_checked),
        cmocka_unit_test(orientation_is_read_from_metadata),
        cmocka_unit_test(cube_faces_are_put_in_the_usual_order),
        cmocka_unit_test(lying_headers_are_refused_with_the_cause),
        cmocka_unit_test(a_codec_that_we_lack_is_named_and_its_header_still_reads),
        cmocka_unit_test(flags_are_read_and_a_missing_level_is_named),
        cmocka_unit_test(making_upright_applies_each_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
