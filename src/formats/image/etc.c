/* ETC2 and EAC, as in appendix C of the OpenGL ES 3.0 specification, whose numbering of a block's
 * bits is used here. A block's pixels are numbered down its columns. */
#include "formats/image/etc.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

enum {
    SIDE = 4,
    PIXELS = SIDE * SIDE,
    CHANNELS = 4,
    CLEAR_INDEX = 2, /* in a block with punch-through alpha that is not opaque */
    LARGEST_R11 = 2047,
    LARGEST_SIGNED_R11 = 1023
};

static const int MODIFIERS[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                    {18, 60}, {24, 80}, {33, 106}, {47, 183}};
static const int DISTANCES[8] = {3, 6, 11, 16, 23, 32, 41, 64};
/* Indices 0 to 3 subtract these, and 4 to 7 add one less. */
static const int EAC_MODIFIERS[16][4] = {
    {3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13}, {3, 6, 8, 12}, {3, 7, 9, 11},
    {4, 7, 8, 11}, {3, 5, 8, 11},  {2, 6, 8, 10}, {2, 5, 8, 10}, {2, 4, 8, 10}, {2, 5, 7, 10},
    {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9}};

/* The four colours of each half of a block: one of two bases plus an offset. */
typedef struct palette {
    int bases[2][3];
    int base_of[2][4], offsets[2][4];
} palette;

static uint64_t take_block(const uint8_t **data) {
    uint64_t block = 0;
    for (size_t i = 0; i < sizeof block; i++) {
        block = block << CHAR_BIT | *(*data)++;
    }
    return block;
}

static int bits(uint64_t block, int high, int low) {
    return (int)(block >> low) & ((1 << (high - low + 1)) - 1);
}

/* To 8 bits, by repeating the highest. */
static int widen(int value, int bit_count) {
    return value << (CHAR_BIT - bit_count) | value >> (2 * bit_count - CHAR_BIT);
}

static uint8_t to_byte(int value) {
    return (uint8_t)GESSO_MIN(GESSO_MAX(value, 0), UINT8_MAX);
}

/* A channel of the second base in differential mode. One outside 0..31 selects another mode. */
static int second_base(uint64_t block, int channel) {
    int high = 63 - CHAR_BIT * channel;
    return bits(block, high, high - 4) + (bits(block, high - 5, high - 7) ^ 4) - 4;
}

static bool overflows(uint64_t block, int channel) {
    return second_base(block, channel) >> 5 != 0;
}

static palette halves_palette(uint64_t block, bool is_differential, bool is_opaque) {
    palette colors = {.base_of = {{0, 0, 0, 0}, {1, 1, 1, 1}}};
    for (int channel = 0, high = 63; channel < 3; channel++, high -= CHAR_BIT) {
        colors.bases[0][channel] = is_differential ? widen(bits(block, high, high - 4), 5)
                                                   : widen(bits(block, high, high - 3), 4);
        colors.bases[1][channel] = is_differential ? widen(second_base(block, channel), 5)
                                                   : widen(bits(block, high - 4, high - 7), 4);
    }
    for (int half = 0; half < 2; half++) {
        const int *steps = MODIFIERS[bits(block, 39 - 3 * half, 37 - 3 * half)];
        int offsets[] = {is_opaque ? steps[0] : 0, steps[1], -steps[0], -steps[1]};
        memcpy(colors.offsets[half], offsets, sizeof offsets);
    }
    return colors;
}

/* For T and H mode, in which both halves are alike. `bases` holds two colours as 0xRGB. */
static palette whole_palette(const int bases[2], const int base_of[4], const int offsets[4]) {
    palette colors;
    for (int i = 0; i < 2; i++) {
        for (int channel = 0; channel < 3; channel++) {
            colors.bases[i][channel] = widen(bases[i] >> (8 - 4 * channel) & 0xf, 4);
        }
        memcpy(colors.base_of[i], base_of, sizeof colors.base_of[i]);
        memcpy(colors.offsets[i], offsets, sizeof colors.offsets[i]);
    }
    return colors;
}

static palette t_palette(uint64_t block) {
    int bases[] = {bits(block, 60, 59) << 10 | bits(block, 57, 48), bits(block, 47, 36)};
    int step = DISTANCES[bits(block, 35, 34) << 1 | bits(block, 32, 32)];
    return whole_palette(bases, (int[]){0, 1, 1, 1}, (int[]){0, step, 0, -step});
}

static palette h_palette(uint64_t block) {
    int bases[] = {bits(block, 62, 56) << 5 | bits(block, 52, 51) << 3 | bits(block, 49, 47),
                   bits(block, 46, 35)};
    int step =
        DISTANCES[bits(block, 34, 34) << 2 | bits(block, 32, 32) << 1 | (bases[0] >= bases[1])];
    return whole_palette(bases, (int[]){0, 0, 1, 1}, (int[]){step, -step, step, -step});
}

static void decode_planar(uint64_t block, uint8_t pixels[PIXELS][CHANNELS]) {
    /* At the origin, across and down. */
    const int corners[3][3] = {
        {bits(block, 62, 57), bits(block, 38, 34) << 1 | bits(block, 32, 32), bits(block, 18, 13)},
        {bits(block, 56, 56) << 6 | bits(block, 54, 49), bits(block, 31, 25), bits(block, 12, 6)},
        {bits(block, 48, 48) << 5 | bits(block, 44, 43) << 3 | bits(block, 41, 39),
         bits(block, 24, 19), bits(block, 5, 0)}};
    for (int channel = 0; channel < 3; channel++) {
        int bit_count = channel == 1 ? 7 : 6;
        int origin = widen(corners[channel][0], bit_count);
        int across = widen(corners[channel][1], bit_count) - origin;
        int down = widen(corners[channel][2], bit_count) - origin;
        for (int i = 0; i < PIXELS; i++) {
            pixels[i][channel] =
                to_byte((i / SIDE * across + i % SIDE * down + 4 * origin + 2) / 4);
        }
    }
}

static void decode_color(uint64_t block, bool punches_through, uint8_t pixels[PIXELS][CHANNELS]) {
    bool is_differential = punches_through || bits(block, 33, 33);
    bool is_opaque = !punches_through || bits(block, 33, 33);
    palette colors;
    if (is_differential && overflows(block, 0)) {
        colors = t_palette(block);
    } else if (is_differential && overflows(block, 1)) {
        colors = h_palette(block);
    } else if (is_differential && overflows(block, 2)) {
        decode_planar(block, pixels);
        return;
    } else {
        colors = halves_palette(block, is_differential, is_opaque);
    }
    for (int i = 0; i < PIXELS; i++) {
        int half = (bits(block, 32, 32) ? i % SIDE : i / SIDE) / 2;
        int index = bits(block, PIXELS + i, PIXELS + i) << 1 | bits(block, i, i);
        const int *base = colors.bases[colors.base_of[half][index]];
        for (int channel = 0; channel < 3; channel++) {
            pixels[i][channel] = to_byte(base[channel] + colors.offsets[half][index]);
        }
        if (!is_opaque && index == CLEAR_INDEX) {
            memset(pixels[i], 0, CHANNELS);
        }
    }
}

static int eac_modifier(uint64_t block, int pixel) {
    int index = bits(block, 47 - 3 * pixel, 45 - 3 * pixel);
    int step = EAC_MODIFIERS[bits(block, 51, 48)][index % 4];
    return index < 4 ? -step : step - 1;
}

static void decode_alpha(uint64_t block, uint8_t pixels[PIXELS][CHANNELS]) {
    for (int i = 0; i < PIXELS; i++) {
        pixels[i][3] = to_byte(bits(block, 63, 56) + eac_modifier(block, i) * bits(block, 55, 52));
    }
}

static void decode_r11(uint64_t block, bool is_signed, int channel,
                       uint8_t pixels[PIXELS][CHANNELS]) {
    int base = bits(block, 63, 56);
    base = is_signed ? 8 * GESSO_MAX((base ^ 128) - 128, -127) : 8 * base + 4;
    int multiplier = GESSO_MAX(8 * bits(block, 55, 52), 1);
    int largest = is_signed ? LARGEST_SIGNED_R11 : LARGEST_R11;
    for (int i = 0; i < PIXELS; i++) {
        int value = base + eac_modifier(block, i) * multiplier;
        pixels[i][channel] = to_byte((value * UINT8_MAX + largest / 2) / largest);
    }
}

static void decode_block(const uint8_t **data, gesso_image_pixel_format format,
                         uint8_t pixels[PIXELS][CHANNELS]) {
    for (int i = 0; i < PIXELS; i++) {
        memcpy(pixels[i], (uint8_t[]){0, 0, 0, UINT8_MAX}, CHANNELS);
    }
    if (format == GESSO_IMAGE_ETC2_RGBA) {
        decode_alpha(take_block(data), pixels);
    }
    if (format <= GESSO_IMAGE_ETC2_RGBA) {
        decode_color(take_block(data), format == GESSO_IMAGE_ETC2_RGB_A1, pixels);
        return;
    }
    bool is_signed = format == GESSO_IMAGE_EAC_R11_SIGNED || format == GESSO_IMAGE_EAC_RG11_SIGNED;
    for (int channel = 0; channel < (format >= GESSO_IMAGE_EAC_RG11 ? 2 : 1); channel++) {
        decode_r11(take_block(data), is_signed, channel, pixels);
    }
}

void gesso_etc_decode(const gesso_image_level *level, gesso_image_pixel_format format,
                      uint8_t *rgba) {
    const uint8_t *data = level->data;
    for (size_t top = 0; top < level->height; top += SIDE) {
        for (size_t left = 0; left < level->width; left += SIDE) {
            uint8_t pixels[PIXELS][CHANNELS];
            decode_block(&data, format, pixels);
            for (size_t i = 0; i < PIXELS; i++) {
                size_t x = left + i / SIDE;
                size_t y = top + i % SIDE;
                if (x < level->width && y < level->height) {
                    memcpy(rgba + (y * level->width + x) * CHANNELS, pixels[i], CHANNELS);
                }
            }
        }
    }
}
