/* PVRTC1, bit for bit as Imagination's decoder gives it. (Simon Fenney, "Texture Compression using
 * Low-Frequency Signal Modulation", Graphics Hardware 2003.)
 *
 * The picture is two small images, A and B, with one colour a block. Both are enlarged bilinearly,
 * wrapping at the edges, and each texel mixes the two by its own weight, from 0 to 8. */
#include "formats/image/pvrtc.h"

#include "base/parallel.h"
#include "formats/image/reader.h"

#include <stdlib.h>

enum {
    BLOCK_HEIGHT = 4,
    BLOCK_BYTES = 8,
    WIDE_BLOCK = 8,
    TASK_TEXELS = 1 << 16,
    FULL_WEIGHT = 8,
    /* Flags above a weight. The last two mark a texel that takes its neighbours' average. */
    WEIGHT_BITS = 0xf,
    PUNCHED = 0x10,
    FROM_ROW = 0x20,
    FROM_COLUMN = 0x40,
    /* In a 2bpp block, the texel (4, 2), whose low bit may say which neighbours to use. */
    CENTRE_BIT = 20
};

/* Red, green, blue and alpha of A, then of B. */
typedef uint16_t color_pair __attribute__((vector_size(16)));

typedef struct decoder {
    const gesso_image_level *level;
    uint8_t *rgba;
    bool has_alpha;
    /* Of the grid, which is at least 2 by 2 even where the level is smaller. */
    size_t block_width, blocks_across, blocks_down;
    size_t task_block_rows;
    /* Row by row: a pair for each block, and a weight for each texel of the grid. */
    color_pair *colors;
    uint8_t *weights;
} decoder;

static size_t spread_bits(size_t value) {
    value = (value | value << 8) & 0x00ff00ff;
    value = (value | value << 4) & 0x0f0f0f0f;
    value = (value | value << 2) & 0x33333333;
    return (value | value << 1) & 0x55555555;
}

/* Blocks are in Morton order within squares, which lie end to end along the longer side. */
static size_t block_index(const decoder *state, size_t x, size_t y) {
    size_t side = GESSO_MIN(state->blocks_across, state->blocks_down);
    size_t within = side - 1;
    return ((x | y) & ~within) * side | spread_bits(x & within) << 1 | spread_bits(y & within);
}

static inline uint16_t five_bits(uint32_t word, unsigned shift, unsigned bits) {
    uint32_t high = (word >> shift & ((1U << bits) - 1)) << (5 - bits);
    return (uint16_t)(high | high >> bits);
}

/* Colours come out in 5 bits, and alpha in 4 bits doubled. A's blue gives up its lowest bit. */
static inline void unpack_color(uint32_t half, unsigned lost_bits, uint16_t color[4]) {
    bool is_opaque = half >> 15 & 1;
    color[0] = is_opaque ? five_bits(half, 10, 5) : five_bits(half, 8, 4);
    color[1] = is_opaque ? five_bits(half, 5, 5) : five_bits(half, 4, 4);
    color[2] = is_opaque ? five_bits(half, lost_bits, 5 - lost_bits)
                         : five_bits(half, lost_bits, 4 - lost_bits);
    color[3] = is_opaque ? 30 : (uint16_t)((half >> 12 & 7) * 4);
}

static const uint8_t weights_of_codes[2][4] = {{0, 3, 5, 8}, {0, 4, 4 | PUNCHED, 8}};

static void unpack_4bpp(uint32_t codes, bool mode, uint8_t *weights, size_t stride) {
    for (size_t y = 0; y < BLOCK_HEIGHT; y++) {
        for (size_t x = 0; x < 4; x++, codes >>= 2) {
            weights[y * stride + x] = weights_of_codes[mode][codes & 3];
        }
    }
}

static void unpack_2bpp_direct(uint32_t codes, uint8_t *weights, size_t stride) {
    for (size_t y = 0; y < BLOCK_HEIGHT; y++) {
        for (size_t x = 0; x < WIDE_BLOCK; x++, codes >>= 1) {
            weights[y * stride + x] = (uint8_t)((codes & 1) * FULL_WEIGHT);
        }
    }
}

static uint32_t repeat_high_bit(uint32_t codes, unsigned low_bit) {
    return (codes & ~(1U << low_bit)) | (codes >> 1 & 1U << low_bit);
}

/* Only every other texel is stored, as on a chessboard. */
static void unpack_2bpp_chequered(uint32_t codes, uint8_t *weights, size_t stride) {
    uint8_t unstored = FROM_ROW | FROM_COLUMN;
    if (codes & 1) {
        unstored = codes >> CENTRE_BIT & 1 ? FROM_COLUMN : FROM_ROW;
        codes = repeat_high_bit(codes, CENTRE_BIT);
    }
    codes = repeat_high_bit(codes, 0);
    for (size_t y = 0; y < BLOCK_HEIGHT; y++) {
        for (size_t x = y % 2; x < WIDE_BLOCK; x += 2, codes >>= 2) {
            weights[y * stride + x] = weights_of_codes[0][codes & 3];
            weights[y * stride + (x ^ 1)] = unstored;
        }
    }
}

static void unpack_block(const decoder *state, size_t x, size_t y) {
    gesso_span block = {.data = state->level->data + block_index(state, x, y) * BLOCK_BYTES,
                        .size = BLOCK_BYTES};
    uint32_t codes = gesso_span_u32(block, 0);
    uint32_t colors = gesso_span_u32(block, 4);
    uint16_t pair[8];
    unpack_color(colors, 1, pair);
    unpack_color(colors >> 16, 0, pair + 4);
    memcpy(&state->colors[y * state->blocks_across + x], pair, sizeof pair);

    size_t stride = state->blocks_across * state->block_width;
    uint8_t *weights = state->weights + y * BLOCK_HEIGHT * stride + x * state->block_width;
    if (state->block_width != WIDE_BLOCK) {
        unpack_4bpp(codes, colors & 1, weights, stride);
    } else if (colors & 1) {
        unpack_2bpp_chequered(codes, weights, stride);
    } else {
        unpack_2bpp_direct(codes, weights, stride);
    }
}

static void unpack_blocks(void *user, size_t task, size_t thread) {
    (void)thread;
    const decoder *state = user;
    size_t end = GESSO_MIN((task + 1) * state->task_block_rows, state->blocks_down);
    for (size_t y = task * state->task_block_rows; y < end; y++) {
        for (size_t x = 0; x < state->blocks_across; x++) {
            unpack_block(state, x, y);
        }
    }
}

/* The neighbours of an unstored texel are always stored ones. */
static inline unsigned averaged_weight(const decoder *state, size_t x, size_t y, unsigned flags) {
    size_t width = state->blocks_across * WIDE_BLOCK;
    size_t height = state->blocks_down * BLOCK_HEIGHT;
    const uint8_t *row = state->weights + y * width;
    const uint8_t *column = state->weights + x;
    unsigned beside = row[(x - 1) & (width - 1)] + row[(x + 1) & (width - 1)];
    unsigned over =
        column[((y - 1) & (height - 1)) * width] + column[((y + 1) & (height - 1)) * width];
    return ((flags & FROM_ROW ? beside : over) + (flags & FROM_COLUMN ? over : beside) + 2) / 4;
}

/* `sum` is an enlarged pair, whose bilinear weights add up to 32. */
static inline void mix(color_pair sum, unsigned weight, uint8_t alpha_floor, uint8_t *texel) {
    typedef uint16_t color __attribute__((vector_size(8)));
    typedef uint8_t bytes __attribute__((vector_size(4)));
    const color_pair repeat_scale = {1, 1, 1, 2, 1, 1, 1, 2};
    color_pair wide = (sum >> 2) + (sum * repeat_scale >> 7);
    color a = {wide[0], wide[1], wide[2], wide[3]};
    color b = {wide[4], wide[5], wide[6], wide[7]};
    color mixed = (a * FULL_WEIGHT + (b - a) * (uint16_t)(weight & WEIGHT_BITS)) / FULL_WEIGHT;
    bytes narrow = __builtin_convertvector(mixed, bytes);
    memcpy(texel, &narrow, sizeof narrow);
    texel[3] = (uint8_t)((weight & PUNCHED ? 0 : texel[3]) | alpha_floor);
}

/* Inlined for each block width. A block's colours lie at its centre, so each run of texels between
 * two centres starts half a block in, and the last run wraps round to the left edge. */
static inline __attribute__((always_inline)) void decode_row(const decoder *shared, size_t y,
                                                             size_t block_width) {
    const decoder state = *shared;
    size_t across = state.blocks_across;
    size_t shifted_y = y + state.blocks_down * BLOCK_HEIGHT - BLOCK_HEIGHT / 2;
    size_t top_row = shifted_y / BLOCK_HEIGHT;
    const color_pair *top = state.colors + top_row % state.blocks_down * across;
    const color_pair *bottom = state.colors + (top_row + 1) % state.blocks_down * across;
    uint16_t down = (uint16_t)(shifted_y % BLOCK_HEIGHT);
    uint16_t up = (uint16_t)(BLOCK_HEIGHT - down);
    size_t width = state.level->width;
    const uint8_t *weights = state.weights + y * across * block_width;
    uint8_t *row = state.rgba + y * width * GESSO_RGBA_BYTES;
    color_pair left = top[0] * up + bottom[0] * down;
    for (size_t block = 0; block < across; block++) {
        size_t next = (block + 1) & (across - 1);
        color_pair right = top[next] * up + bottom[next] * down;
        color_pair step = (right - left) * (uint16_t)(WIDE_BLOCK / block_width);
        color_pair sum = left * WIDE_BLOCK;
        for (size_t i = 0; i < block_width; i++, sum += step) {
            size_t x = (block * block_width + block_width / 2 + i) & (across * block_width - 1);
            unsigned weight = weights[x];
            if (block_width == WIDE_BLOCK && weight & (FROM_ROW | FROM_COLUMN)) {
                weight = averaged_weight(&state, x, y, weight);
            }
            if (x < width) {
                mix(sum, weight, state.has_alpha ? 0 : 255, row + x * GESSO_RGBA_BYTES);
            }
        }
        left = right;
    }
}

static void decode_rows(void *user, size_t task, size_t thread) {
    (void)thread;
    const decoder *state = user;
    size_t task_rows = state->task_block_rows * BLOCK_HEIGHT;
    size_t end = GESSO_MIN((task + 1) * task_rows, state->level->height);
    for (size_t y = task * task_rows; y < end; y++) {
        if (state->block_width == WIDE_BLOCK) {
            decode_row(state, y, WIDE_BLOCK);
        } else {
            decode_row(state, y, WIDE_BLOCK / 2);
        }
    }
}

bool gesso_pvrtc_decode(const gesso_image_level *level, size_t block_width, bool has_alpha,
                        uint8_t *rgba, gesso_error *error) {
    decoder state = {.level = level,
                     .rgba = rgba,
                     .has_alpha = has_alpha,
                     .block_width = block_width,
                     .blocks_across = GESSO_MAX(level->width / block_width, 2),
                     .blocks_down = GESSO_MAX(level->height / BLOCK_HEIGHT, 2)};
    size_t block_count = state.blocks_across * state.blocks_down;
    size_t block_texels = block_width * BLOCK_HEIGHT;
    state.task_block_rows = gesso_divide_up(TASK_TEXELS, state.blocks_across * block_texels);
    state.colors = gesso_allocate_aligned(block_count, sizeof(color_pair), error);
    state.weights = gesso_allocate_aligned(block_count, block_texels, error);
    bool ok = state.colors && state.weights;
    if (ok) {
        size_t task_count = gesso_divide_up(state.blocks_down, state.task_block_rows);
        gesso_parallel_for(task_count, unpack_blocks, &state);
        gesso_parallel_for(task_count, decode_rows, &state);
    }
    free(state.colors);
    free(state.weights);
    return ok;
}
