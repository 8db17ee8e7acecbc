/* Images as textures, seen through a shader that samples them. */
#include "gpu/internal.h"
#include "support/calls.h"
#include "support/interpose.h"

#include <GLES2/gl2ext.h>

static gesso_error error;

/* With `lists_pvrtc` the driver claims the extension, and PVRTC uploads end here. */
static bool lists_pvrtc;
/* Only a GPU is given compressed data. While this is set, it is a context that passes for one. */
static gesso_context *gpu;
static bool hides_renderer;
static struct {
    int count;
    GLenum format;
    const void *data;
    GLsizei size;
} compressed;

const GLubyte *glGetString(GLenum name) {
    const GLubyte *text = DRIVERS(glGetString)(name);
    if (name != GL_EXTENSIONS) {
        return name == GL_RENDERER && hides_renderer ? (const GLubyte *)"A GPU" : text;
    }
    char *list = keep(strdup((const char *)text));
    for (char *at = list; (at = strstr(at, "compression_pvrtc"));) {
        *at = '_';
    }
    /* The name of PVRTC2's extension begins with that of PVRTC's. */
    return (const GLubyte *)formatted("GL_IMG_texture_compression_pvrtc2 %s%s", list,
                                      lists_pvrtc ? " GL_IMG_texture_compression_pvrtc" : "");
}

void glCompressedTexImage2D(GLenum target, GLint level, GLenum internalformat, GLsizei width,
                            GLsizei height, GLint border, GLsizei imageSize, const void *data) {
    compressed.count++;
    compressed.format = internalformat;
    compressed.data = data;
    compressed.size = imageSize;
    if (!lists_pvrtc) {
        DRIVERS(glCompressedTexImage2D)
        (target, level, internalformat, width, height, border, imageSize, data);
    }
}

static int start_gpu(void **state) {
    (void)state;
    gesso_context_driver(test_context());
    hides_renderer = true;
    gpu = gesso_context_create(&(gesso_context_desc){.hosted = true}, &error);
    hides_renderer = false;
    return !gpu;
}

static int stop_gpu(void **state) {
    (void)state;
    gesso_context_destroy(gpu);
    gpu = NULL;
    return 0;
}

/* The levels follow each other in `data`, each with all its faces. */
static gesso_image image_of(size_t width, size_t height, size_t levels, size_t faces, void *data) {
    gesso_image image = {
        .width = width, .height = height, .mip_levels = levels, .faces = faces, .has_alpha = true};
    uint8_t *next = data;
    for (size_t i = 0; i < levels * faces; i++) {
        gesso_image_level level = {width >> i / faces, height >> i / faces, next, 0};
        next += level.size_bytes = 4 * level.width * level.height;
        image.levels[i / faces][i % faces] = level;
    }
    return image;
}

static gesso_image blocks_of(gesso_image_pixel_format format, size_t width, size_t height,
                             void *data, size_t size) {
    return (gesso_image){.width = width,
                         .height = height,
                         .mip_levels = 1,
                         .faces = 1,
                         .pixel_format = format,
                         .levels = {{{width, height, data, size}}}};
}

static const uint8_t *sample_with(const char *fragment, gesso_texture_source source,
                                  const float at[4]) {
    gesso_context *context = gpu ? gpu : test_context();
    gesso_texture *texture = gesso_texture_load(context, &source, &error);
    assert_ok(texture);
    gesso_uniform uniforms[] = {{"image", GESSO_SAMPLER, .value.texture = texture},
                                {"at", GESSO_VEC4, .data = at}};
    gesso_draw_call call = {.program = make_program(context, NULL, fragment),
                            .count = 3,
                            .uniforms = uniforms,
                            .uniform_count = 2};
    gesso_target *target =
        gesso_target_create(context, &(gesso_target_desc){.width = 1, .height = 1}, &error);
    gesso_draw_list *list = gesso_draw_list_create(context, &error);
    assert_ok(target && list && gesso_draw_list_add(list, &call, &error) &&
              gesso_draw_list_run(list, &(gesso_view){.width = 1, .height = 1}, target, &error));
    picture result = target_picture(target, 1, 1);
    gesso_draw_list_destroy(list);
    gesso_target_destroy(target);
    gesso_program_destroy(call.program);
    gesso_texture_destroy(texture);
    return result.rgba;
}

static const uint8_t *sample(gesso_texture_source source, float u, float v, float level) {
    return sample_with("uniform sampler2D image; uniform vec4 at;"
                       "void main() { color = textureLod(image, at.xy, at.w); }",
                       source, (float[]){u, v, 0, level});
}

/* Red grows to the right, and green with each row stored. */
static uint8_t corners[] = {0, 0, 9, 255, 200, 0, 9, 255, 0, 200, 9, 255, 200, 200, 9, 255};

static void each_filter_is_linear_unless_asked(void **state) {
    (void)state;
    gesso_image image = image_of(2, 2, 1, 1, corners);
    for (int i = 0; i < 4; i++) {
        gesso_texture_source source = {
            &image, .sampling = {.magnify_nearest = i & 1, .minify_nearest = i & 2}};
        assert_color(sample(source, 0.375F, 0.75F, 0), i & 1 ? 0 : 50, 200, 9, 255, 1);
        assert_color(sample(source, 0.375F, 0.75F, 2), i & 2 ? 0 : 50, 200, 9, 255, 1);
    }
}

static void each_axis_wraps_in_its_own_way(void **state) {
    (void)state;
    gesso_image image = image_of(2, 2, 1, 1, corners);
    /* At 1.25 and at 1.75. */
    const int expected[][2] = {[GESSO_WRAP_CLAMP] = {200, 200},
                               [GESSO_WRAP_REPEAT] = {0, 200},
                               [GESSO_WRAP_MIRROR] = {200, 0}};
    for (int i = 0; i < 9; i++) {
        gesso_texture_source source = {&image, .sampling.wrap = {i % 3, i / 3}};
        for (int far = 0; far < 2; far++) {
            float at = far ? 1.75F : 1.25F;
            assert_color(sample(source, at, at, 0), expected[i % 3][far], expected[i / 3][far], 9,
                         255, 0);
        }
    }
}

static void mip_levels_are_the_files_own_or_else_made(void **state) {
    (void)state;
    uint8_t levels[4 * (16 + 4)] = {0};
    memset(levels + 4 * 16, 120, 4 * 4);
    gesso_image own = image_of(4, 4, 2, 1, levels);
    for (int flips = 0; flips < 2; flips++) {
        own.flip_y = flips;
        gesso_texture_source source = {&own, .sampling.mipmaps = true};
        assert_color(sample(source, 0.5F, 0.5F, 1), 120, 120, 120, 120, 0);
        assert_color(sample(source, 0.5F, 0.5F, 0.5F), 60, 60, 60, 60, 2);
        /* The chain stops before 1 by 1. */
        assert_color(sample(source, 0.5F, 0.5F, 2), 120, 120, 120, 120, 0);
        source.sampling.mipmaps = false;
        assert_color(sample(source, 0.5F, 0.5F, 1), 0, 0, 0, 0, 0);
    }
    gesso_image single = image_of(2, 2, 1, 1, corners);
    assert_color(sample((gesso_texture_source){&single, .sampling.mipmaps = true}, 0.25F, 0.25F, 1),
                 100, 100, 9, 255, 1);
}

static void a_cube_maps_faces_and_levels_lie_along_their_axes(void **state) {
    (void)state;
    uint8_t texels[4 * 6 * (4 + 1)];
    gesso_image cube = image_of(2, 2, 2, 6, texels);
    for (int i = 0; i < 12; i++) {
        memset(cube.levels[i / 6][i % 6].data, 20 * i, cube.levels[i / 6][i % 6].size_bytes);
    }
    for (int i = 0; i < 24; i++) {
        float at[4] = {[3] = i % 12 >= 6};
        at[i % 6 / 2] = i % 2 ? -1 : 1;
        cube.flip_y = i >= 12;
        int value = 20 * (i % 12);
        assert_color(sample_with("uniform samplerCube image; uniform vec4 at;"
                                 "void main() { color = textureLod(image, at.xyz, at.w); }",
                                 (gesso_texture_source){&cube, .sampling.mipmaps = true}, at),
                     value, value, value, value, 0);
    }
}

static void flips_are_undone_unless_as_stored(void **state) {
    (void)state;
    gesso_image image = image_of(2, 2, 1, 1, corners);
    for (int i = 0; i < 4; i++) {
        image.flip_x = i & 1;
        image.flip_y = i & 2;
        assert_color(sample((gesso_texture_source){.image = &image}, 0.25F, 0.25F, 0),
                     200 * image.flip_x, 200 * image.flip_y, 9, 255, 0);
        assert_color(sample((gesso_texture_source){&image, .as_stored = true}, 0.25F, 0.25F, 0), 0,
                     0, 9, 255, 0);
    }
}

static void alpha_is_straight_or_premultiplied_as_asked(void **state) {
    (void)state;
    gesso_image image = image_of(1, 1, 1, 1, (uint8_t[]){50, 25, 0, 51});
    const struct {
        bool is_premultiplied, premultiply, as_stored;
        int red, green;
    } cases[] = {{false, false, false, 50, 25},
                 {false, true, false, 10, 5},
                 {true, false, false, 250, 125},
                 {true, true, false, 50, 25},
                 {true, false, true, 50, 25}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        image.premultiplied = cases[i].is_premultiplied;
        gesso_texture_source source = {&image, .premultiply = cases[i].premultiply,
                                       .as_stored = cases[i].as_stored};
        assert_color(sample(source, 0.5F, 0.5F, 0), cases[i].red, cases[i].green, 0, 51, 0);
    }
}

static void a_file_has_its_top_row_at_zero_and_is_named_in_errors(void **state) {
    (void)state;
    gesso_texture_source source = {.path = scratch_path("corners.png")};
    assert_ok(gesso_image_save(&(gesso_image_writer_desc){source.path, .width = 2, .height = 2},
                               corners, 0, &error));
    assert_color(sample(source, 0.75F, 0.25F, 0), 200, 0, 9, 255, 0);
    source.sampling.wrap[0] = 7;
    assert_null(gesso_texture_load(test_context(), &source, &error));
    assert_contains(error.message, "corners.png: unknown texel format or wrap mode");
    gesso_image *header =
        gesso_image_load(&(gesso_image_desc){source.path, .header_only = true}, &error);
    assert_ok(header);
    assert_null(
        gesso_texture_load(test_context(), &(gesso_texture_source){.image = header}, &error));
    assert_contains(error.message, "header");
    gesso_image_destroy(header);
    source = (gesso_texture_source){.path = scratch_path("absent.png")};
    assert_null(gesso_texture_load(test_context(), &source, &error));
    assert_contains(error.message, "absent.png: No such file");
}

/* One block in individual mode: the left half is aa 55 22 with table 0, the right 33 88 cc with
 * table 3. The last four bytes give each pixel, by columns, a sign and a choice of step. */
static uint8_t etc_block[] = {0xa3, 0x58, 0x2c, 0 << 5 | 3 << 2, 0x5a, 0x3c, 0x96, 0x0f};

static void assert_etc_pixel(const uint8_t *pixel, int x, int y) {
    const int bases[2][3] = {{0xaa, 0x55, 0x22}, {0x33, 0x88, 0xcc}};
    const int steps[2][2] = {{2, 8}, {13, 42}};
    int bit = 4 * x + y;
    int step = steps[x / 2][0x960f >> bit & 1] * (0x5a3c >> bit & 1 ? -1 : 1);
    const int *base = bases[x / 2];
    assert_color(pixel, base[0] + step, base[1] + step, base[2] + step, 255, 0);
}

static void an_etc_block_goes_to_the_driver_and_decodes_as_specified(void **state) {
    (void)state;
    gesso_image image = blocks_of(GESSO_IMAGE_ETC2_RGB, 4, 4, etc_block, sizeof etc_block);
    uint8_t rgba[4][4][4];
    assert_ok(gesso_context_decode_image(test_context(), &image, 0, 0, rgba[0][0], &error));
    for (int i = 0; i < 16; i++) {
        assert_etc_pixel(rgba[i / 4][i % 4], i % 4, i / 4);
    }
    compressed.data = NULL;
    gesso_texture_source source = {&image, .sampling.mipmaps = true};
    assert_etc_pixel(sample(source, 0.625F, 0.125F, 0), 2, 0);
    assert_ptr_equal(compressed.data, etc_block);
    image.flip_y = true;
    assert_etc_pixel(sample(source, 0.625F, 0.125F, 0), 2, 3);
    assert_false(gesso_context_decode_image(test_context(), &image, 1, 0, rgba[0][0], &error));
    assert_contains(error.message, "no level 1");
}

/* Random blocks meet every mode of ETC2. */
static void random_etc_and_eac_blocks_decode_as_the_driver_does(void **state) {
    (void)state;
    enum {
        WIDTH = 254,
        HEIGHT = 127
    };
    static uint8_t blocks[64 * 32 * 16];
    uint64_t seed = 5;
    for (size_t i = 0; i < sizeof blocks; i++) {
        blocks[i] = (uint8_t)random_between(&seed, 0, 256);
    }
    gesso_target *target =
        gesso_target_create(gpu, &(gesso_target_desc){.width = WIDTH, .height = HEIGHT}, &error);
    gesso_uniform source = {"image", .type = GESSO_SAMPLER};
    gesso_draw_call copy = {.count = 3, .uniforms = &source, .uniform_count = 1};
    copy.program =
        make_program(gpu, NULL,
                     "uniform highp sampler2D image;"
                     "void main() { color = texelFetch(image, ivec2(gl_FragCoord), 0); }");
    picture ours = {WIDTH, HEIGHT, keep(malloc((size_t)WIDTH * HEIGHT * 4))};
    picture drivers = {WIDTH, HEIGHT, keep(malloc((size_t)WIDTH * HEIGHT * 4))};
    gesso_rect all = {0, 0, WIDTH, HEIGHT};
    for (int format = GESSO_IMAGE_ETC2_RGB; format <= GESSO_IMAGE_EAC_RG11_SIGNED; format++) {
        bool has_pairs = format == GESSO_IMAGE_ETC2_RGBA || format >= GESSO_IMAGE_EAC_RG11;
        gesso_image image =
            blocks_of(format, WIDTH, HEIGHT, blocks, sizeof blocks / (has_pairs ? 1 : 2));
        compressed.count = 0;
        assert_ok((source.value.texture =
                       gesso_texture_load(gpu, &(gesso_texture_source){.image = &image}, &error)) &&
                  gesso_execute(gpu, &copy, target, all, &error) &&
                  gesso_target_read(target, all, drivers.rgba, &error) &&
                  gesso_image_decode(&image, 0, 0, ours.rgba, &error));
        assert_int_equal(compressed.count, 1);
        require(count_different(ours, drivers, format >= GESSO_IMAGE_EAC_R11) == 0, "format %d",
                format);
        gesso_texture_destroy(source.value.texture);
    }
    gesso_program_destroy(copy.program);
    gesso_target_destroy(target);
}

/* Every block has no modulation, and opaque red as its first colour. */
static gesso_image red_pvrtc(gesso_image_pixel_format format, size_t width, size_t height) {
    size_t size = width * height / (format == GESSO_IMAGE_PVRTC1_2BPP ? 4 : 2);
    uint8_t *blocks = keep(calloc(size, 1));
    for (size_t at = 0; at < size; at += 8) {
        blocks[at + 5] = 0xfc;
    }
    return blocks_of(format, width, height, blocks, size);
}

static void pvrtc_is_decoded_where_the_driver_lacks_it(void **state) {
    (void)state;
    compressed.count = 0;
    for (int format = GESSO_IMAGE_PVRTC1_2BPP; format <= GESSO_IMAGE_PVRTC1_4BPP; format++) {
        gesso_image image = red_pvrtc(format, 16, 16);
        assert_color(sample((gesso_texture_source){.image = &image}, 0.3F, 0.6F, 0), 255, 0, 0, 255,
                     0);
    }
    assert_int_equal(compressed.count, 0);
}

static int compressed_uploads(gesso_context *context, const gesso_image *image) {
    compressed.count = 0;
    gesso_texture *texture =
        gesso_texture_load(context, &(gesso_texture_source){.image = image}, &error);
    assert_ok(texture);
    gesso_texture_destroy(texture);
    return compressed.count;
}

static void pvrtc_stays_compressed_where_the_driver_lists_it(void **state) {
    (void)state;
    const GLenum formats[] = {
        GL_COMPRESSED_RGB_PVRTC_2BPPV1_IMG, GL_COMPRESSED_RGBA_PVRTC_2BPPV1_IMG,
        GL_COMPRESSED_RGB_PVRTC_4BPPV1_IMG, GL_COMPRESSED_RGBA_PVRTC_4BPPV1_IMG};
    lists_pvrtc = true;
    for (int i = 0; i < 4; i++) {
        gesso_image image = red_pvrtc(GESSO_IMAGE_PVRTC1_2BPP + i / 2, 16, 16);
        image.has_alpha = i % 2;
        assert_int_equal(compressed_uploads(gpu, &image), 1);
        assert_int_equal(compressed.format, formats[i]);
        assert_int_equal(compressed.size, i < 2 ? 64 : 128);
        assert_ptr_equal(compressed.data, image.levels[0][0].data);
        image.flip_y = true;
        assert_int_equal(compressed_uploads(gpu, &image), 0);
    }
    gesso_image oblong = red_pvrtc(GESSO_IMAGE_PVRTC1_4BPP, 32, 16);
    assert_int_equal(compressed_uploads(gpu, &oblong), 0);
    lists_pvrtc = false;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_filter_is_linear_unless_asked),
        cmocka_unit_test(each_axis_wraps_in_its_own_way),
        cmocka_unit_test(mip_levels_are_the_files_own_or_else_made),
        cmocka_unit_test(a_cube_maps_faces_and_levels_lie_along_their_axes),
        cmocka_unit_test(flips_are_undone_unless_as_stored),
        cmocka_unit_test(alpha_is_straight_or_premultiplied_as_asked),
        cmocka_unit_test(a_file_has_its_top_row_at_zero_and_is_named_in_errors),
        cmocka_unit_test_setup_teardown(an_etc_block_goes_to_the_driver_and_decodes_as_specified,
                                        start_gpu, stop_gpu),
        cmocka_unit_test_setup_teardown(random_etc_and_eac_blocks_decode_as_the_driver_does,
                                        start_gpu, stop_gpu),
        cmocka_unit_test_setup_teardown(pvrtc_is_decoded_where_the_driver_lacks_it, start_gpu,
                                        stop_gpu),
        cmocka_unit_test_setup_teardown(pvrtc_stays_compressed_where_the_driver_lists_it, start_gpu,
                                        stop_gpu)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
