#include "image_checks.h"

#include <zlib.h>

static uint8_t *decode(uint8_t *blocks, int block_width, int width, int height, bool has_alpha) {
    gesso_error error;
    gesso_image image = {.mip_levels = 1,
                         .faces = 1,
                         .pixel_format =
                             block_width == 8 ? GESSO_IMAGE_PVRTC1_2BPP : GESSO_IMAGE_PVRTC1_4BPP,
                         .has_alpha = has_alpha,
                         .levels[0][0] = {.width = width, .height = height, .data = blocks}};
    uint8_t *rgba = allocate_bytes((size_t)width * height * 4);
    assert_ok(gesso_image_decode(&image, 0, 0, rgba, &error));
    return rgba;
}

static void four_blocks_give_the_known_values(void **state) {
    (void)state;
    static const uint32_t words[] = {0x1B6C93E4, 0xFC1F83E0, 0xA5C3721D, 0x4A5C2E97,
                                     0x7E3D58B1, 0xB2D9617B, 0xC94E27A6, 0x39E6D4AD};
    static const int places[4][2] = {{0, 0}, {2, 2}, {5, 1}, {7, 6}};
    static const uint8_t texels[2][4][4] = {
        {{107, 142, 96, 195}, {159, 95, 159, 255}, {99, 140, 160, 0}, {174, 135, 113, 159}},
        {{107, 142, 96, 195}, {216, 45, 243, 255}, {58, 213, 43, 209}, {172, 137, 158, 124}}};
    static const uint32_t crcs[2] = {0x8e349407, 0x9cbd28e9};
    uint8_t blocks[32];
    for (size_t i = 0; i < GESSO_COUNT(words); i++) {
        put_u32(blocks + 4 * i, words[i], false);
    }
    for (int i = 0; i < 2; i++) {
        int width = 8 << i;
        uint8_t *rgba = decode(blocks, width / 2, width, 8, true);
        for (int j = 0; j < 4; j++) {
            assert_memory_equal(rgba + (places[j][1] * width + places[j][0]) * 4, texels[i][j], 4);
        }
        assert_int_equal(crc32(0, rgba, width * 8 * 4), crcs[i]);
        free(rgba);
    }
}

/* What follows works out each texel on its own, straight from the format's definition. */
typedef struct grid {
    const uint8_t *blocks;
    int block_width, across, down;
} grid;

/* Word 0 holds the weights and word 1 the colours. */
static uint32_t field(const grid *g, int x, int y, int word, int low_bit, int bits) {
    x = (x + g->across) % g->across;
    y = (y + g->down) % g->down;
    int index = 0;
    int k = 0;
    for (; 1 << k < GESSO_MIN(g->across, g->down); k++) {
        index |= (y >> k & 1) << 2 * k | (x >> k & 1) << (2 * k + 1);
    }
    index |= (g->across > g->down ? x : y) >> k << 2 * k;
    const uint8_t *at = g->blocks + index * 8 + word * 4;
    uint32_t value = at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
    return value >> low_bit & ((1U << bits) - 1);
}

static uint32_t block_color(const grid *g, int x, int y, int is_b, int channel) {
    /* By A or B, translucent or opaque, and channel: the lowest bit and the number of bits. */
    static const int fields[2][2][4][2] = {
        {{{8, 4}, {4, 4}, {1, 3}, {12, 3}}, {{10, 5}, {5, 5}, {1, 4}}},
        {{{24, 4}, {20, 4}, {16, 4}, {28, 3}}, {{26, 5}, {21, 5}, {16, 5}}}};
    uint32_t is_opaque = field(g, x, y, 1, is_b ? 31 : 15, 1);
    const int *place = fields[is_b][is_opaque][channel];
    uint32_t v = field(g, x, y, 1, place[0], place[1]);
    if (channel == 3) {
        return is_opaque ? 15 : v * 2;
    }
    return place[1] == 5 ? v : place[1] == 4 ? v * 2 + (v >> 3) : v * 4 + (v >> 1);
}

static uint32_t enlarged(const grid *g, int x, int y, int is_b, int channel) {
    int w = g->block_width;
    int x0 = (x + w / 2) / w - 1;
    int y0 = (y + 2) / 4 - 1;
    int fx = x - w / 2 - x0 * w;
    int fy = y - 2 - y0 * 4;
    uint32_t s = block_color(g, x0, y0, is_b, channel) * (w - fx) * (4 - fy) +
                 block_color(g, x0 + 1, y0, is_b, channel) * fx * (4 - fy) +
                 block_color(g, x0, y0 + 1, is_b, channel) * (w - fx) * fy +
                 block_color(g, x0 + 1, y0 + 1, is_b, channel) * fx * fy;
    if (w == 4) {
        return channel < 3 ? (s >> 1) + (s >> 6) : s + (s >> 4);
    }
    return channel < 3 ? (s >> 2) + (s >> 7) : (s >> 1) + (s >> 5);
}

static const uint32_t code_weights[4] = {0, 3, 5, 8};

static uint32_t weight_2bpp(const grid *g, int x, int y) {
    x = (x + g->across * 8) % (g->across * 8);
    y = (y + g->down * 4) % (g->down * 4);
    int i = x % 8;
    int j = y % 4;
    if (!field(g, x / 8, y / 4, 1, 0, 1)) {
        return 8 * field(g, x / 8, y / 4, 0, 8 * j + i, 1);
    }
    bool is_directed = field(g, x / 8, y / 4, 0, 0, 1);
    if ((i + j) % 2 == 0) {
        int bit = 2 * (4 * j + i / 2);
        bool lends = bit == 0 || (bit == 20 && is_directed);
        return lends ? 8 * field(g, x / 8, y / 4, 0, bit + 1, 1)
                     : code_weights[field(g, x / 8, y / 4, 0, bit, 2)];
    }
    uint32_t beside = weight_2bpp(g, x - 1, y) + weight_2bpp(g, x + 1, y);
    uint32_t over = weight_2bpp(g, x, y - 1) + weight_2bpp(g, x, y + 1);
    if (!is_directed) {
        return (beside + over + 2) / 4;
    }
    return ((field(g, x / 8, y / 4, 0, 20, 1) ? over : beside) + 1) / 2;
}

static uint32_t texel(const grid *g, int x, int y, int channel) {
    uint32_t weight;
    if (g->block_width == 8) {
        weight = weight_2bpp(g, x, y);
    } else {
        uint32_t code = field(g, x / 4, y / 4, 0, 2 * (4 * (y % 4) + x % 4), 2);
        bool mode = field(g, x / 4, y / 4, 1, 0, 1);
        if (mode && code == 2 && channel == 3) {
            return 0;
        }
        weight = mode && (code == 1 || code == 2) ? 4 : code_weights[code];
    }
    return (enlarged(g, x, y, 0, channel) * (8 - weight) + enlarged(g, x, y, 1, channel) * weight) /
           8;
}

static void assert_follows_the_definition(int block_width, int width, int height, bool has_alpha) {
    grid g = {NULL, block_width, GESSO_MAX(width / block_width, 2), GESSO_MAX(height / 4, 2)};
    uint8_t *blocks = random_bytes((size_t)g.across * g.down * 8, width * 1000 + height);
    g.blocks = blocks;
    uint8_t *rgba = decode(blocks, block_width, width, height, has_alpha);
    for (int i = 0; i < width * height * 4; i++) {
        uint32_t expected =
            i % 4 == 3 && !has_alpha ? 255 : texel(&g, i / 4 % width, i / 4 / width, i % 4);
        require(rgba[i] == expected, "%dx%d: byte %d differs", width, height, i);
    }
    free(rgba);
    free(blocks);
}

static void random_blocks_follow_the_definition_at_every_shape(void **state) {
    (void)state;
    for (int block_width = 4; block_width <= 8; block_width *= 2) {
        for (int i = 0; i < 64; i++) {
            assert_follows_the_definition(block_width, 1 << i % 8, 1 << i / 8, true);
        }
        assert_follows_the_definition(block_width, 32, 32, false);
        assert_follows_the_definition(block_width, 4096, 32, true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_blocks_give_the_known_values),
        cmocka_unit_test(random_blocks_follow_the_definition_at_every_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
