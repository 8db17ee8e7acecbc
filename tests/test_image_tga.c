/* TGA files, written here from the specification. */
#include "image_checks.h"

#define RED "\xff\0\0\xff"
#define GREEN "\0\xff\0\xff"
#define BLUE "\0\0\xff\xff"

typedef struct tga_case {
    uint8_t kind, depth, layout, map_length;
    buffer data;
    const char *upright; /* 2 by 2 */
} tga_case;

static const tga_case cases[] = {
    {2, 24, 0, 0, TEXT("\0\0\xff\0\xff\0\xff\0\0\xff\0\0"), BLUE BLUE RED GREEN},
    {2, 24, 0x20, 0, TEXT("\0\0\xff\0\xff\0\xff\0\0\xff\0\0"), RED GREEN BLUE BLUE},
    {2, 24, 0x30, 0, TEXT("\0\0\xff\0\xff\0\xff\0\0\xff\0\0"), GREEN RED BLUE BLUE},
    {2, 16, 0x20, 0, TEXT("\0\x7c\xe0\x03\x1f\0\x1f\0"), RED GREEN BLUE BLUE},
    {10, 32, 0x28, 0, TEXT("\x82\0\0\xff\xff\0\1\2\3\4"), RED RED RED "\3\2\1\4"},
    {10, 32, 0x20, 0, TEXT("\x83\0\0\xff\0"), RED RED RED RED},
    {3, 8, 0x20, 0, TEXT("\1\2\3\4"), "\1\1\1\xff\2\2\2\xff\3\3\3\xff\4\4\4\xff"},
    {1, 8, 0x20, 2, TEXT("\0\0\xff\xff\0\0\1\0\0\1"), BLUE RED RED BLUE},
};

/* A label of 52 bytes makes the first byte that of a PVR 2 file. */
static buffer make_tga(const tga_case *plan) {
    uint8_t header[18 + 52] = {
        52, plan->map_length > 0, plan->kind,  [5] = plan->map_length, 0, 24, [12] = 2, 0, 2,
        0,  plan->depth,          plan->layout};
    buffer file = {0};
    append(&file, header, sizeof header);
    append(&file, plan->data.data, plan->data.size);
    keep(file.data);
    return file;
}

static void every_kind_is_read_upright(void **state) {
    (void)state;
    assert_string_equal(gesso_image_format("a.TGA", NULL), "tga");
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        gesso_image *image = load(make_tga(&cases[i]), false);
        assert_string_equal(image->format, "tga");
        assert_int_equal(image->has_alpha, cases[i].depth == 32);
        gesso_image_make_upright(image, 0, image->levels[0][0].data);
        assert_memory_equal(image->levels[0][0].data, cases[i].upright, 16);
        gesso_image_destroy(image);
    }
}

static void a_cut_file_is_refused_and_damage_is_survived(void **state) {
    (void)state;
    for (size_t i = 0; i < GESSO_COUNT(cases); i++) {
        buffer file = make_tga(&cases[i]);
        for (size_t size = 18; size < file.size; size++) {
            assert_refused((buffer){file.data, size}, "cut short");
        }
        assert_damage_is_survived(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_read_upright),
        cmocka_unit_test(a_cut_file_is_refused_and_damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
