#include "formats/image/png_rows.h"

#include "base/memory.h"
#include "formats/image/png.h"

#include <string.h>

enum {
    MOST_PIXEL_BYTES = 8
};

/* Whichever of the three is nearest to left + up - corner. Each pixel waits for the one on its
 * left, so this is put as two comparisons with one threshold, which is the shortest chain. */
static inline int paeth(int left, int up, int corner) {
    int threshold = 3 * corner - up - left;
    int low = GESSO_MIN(left, up);
    int high = GESSO_MAX(left, up);
    int low_or_corner = high <= threshold ? low : corner;
    return threshold <= low ? high : low_or_corner;
}

/* Inlined for each filter and size of pixel, which keeps the left pixel in registers. */
static inline __attribute__((always_inline)) void add_predictions(uint8_t filter,
                                                                  uint8_t *restrict row,
                                                                  const uint8_t *restrict above,
                                                                  size_t size, size_t pixel_bytes) {
    int left[MOST_PIXEL_BYTES] = {0};
    int corner[MOST_PIXEL_BYTES] = {0};
    for (size_t at = 0; at < size; at += pixel_bytes) {
        for (size_t i = 0; i < pixel_bytes; i++) {
            int up = above[at + i];
            int prediction = left[i];
            if (filter == GESSO_PNG_FILTER_AVERAGE) {
                prediction = (left[i] + up) >> 1;
            } else if (filter == GESSO_PNG_FILTER_PAETH) {
                prediction = paeth(left[i], up, corner[i]);
            }
            row[at + i] = (uint8_t)(row[at + i] + prediction);
            left[i] = row[at + i];
            corner[i] = up;
        }
    }
}

static inline __attribute__((always_inline)) bool unfilter(uint8_t filter, uint8_t *restrict row,
                                                           const uint8_t *restrict above,
                                                           size_t size, size_t pixel_bytes) {
    switch (filter) {
    case GESSO_PNG_FILTER_SUB:
        add_predictions(GESSO_PNG_FILTER_SUB, row, above, size, pixel_bytes);
        return true;
    case GESSO_PNG_FILTER_UP:
        for (size_t i = 0; i < size; i++) {
            row[i] = (uint8_t)(row[i] + above[i]);
        }
        return true;
    case GESSO_PNG_FILTER_AVERAGE:
        add_predictions(GESSO_PNG_FILTER_AVERAGE, row, above, size, pixel_bytes);
        return true;
    case GESSO_PNG_FILTER_PAETH:
        add_predictions(GESSO_PNG_FILTER_PAETH, row, above, size, pixel_bytes);
        return true;
    default:
        return filter == GESSO_PNG_FILTER_NONE;
    }
}

bool gesso_png_unfilter(const gesso_png_layout *layout, uint8_t filter, uint8_t *restrict row,
                        const uint8_t *restrict above, size_t size) {
    size_t pixel_bytes = gesso_divide_up(layout->channels * layout->depth, 8);
    switch (pixel_bytes) {
    case 1:
        return unfilter(filter, row, above, size, 1);
    case 3:
        return unfilter(filter, row, above, size, 3);
    case 4:
        return unfilter(filter, row, above, size, 4);
    default:
        return unfilter(filter, row, above, size, pixel_bytes);
    }
}

static void expand_indexed(const gesso_png_layout *layout, const uint8_t *restrict row,
                           size_t width, uint8_t *restrict rgba, size_t step_bytes) {
    size_t depth = layout->depth;
    for (size_t bit = 0; bit < width * depth; bit += depth, rgba += step_bytes) {
        size_t index = (size_t)(row[bit / 8] >> (8 - depth - bit % 8)) & ((1U << depth) - 1);
        memcpy(rgba, layout->palette[index], 4);
    }
}

static void expand_any(const gesso_png_layout *layout, const uint8_t *restrict row, size_t width,
                       uint8_t *restrict rgba, size_t step_bytes) {
    size_t channels = layout->channels;
    bool is_deep = layout->depth == 16;
    size_t pixel_bytes = channels * layout->depth / 8;
    for (size_t x = 0; x < width; x++, row += pixel_bytes, rgba += step_bytes) {
        uint8_t samples[4] = {0};
        for (size_t i = 0; i < channels; i++) {
            samples[i] =
                is_deep ? (uint8_t)((row[2 * i] * 256 + row[2 * i + 1] + 128) / 257) : row[i];
        }
        for (size_t i = 0; i < 3; i++) {
            rgba[i] = samples[channels < 3 ? 0 : i];
        }
        if (channels % 2 == 0) {
            rgba[3] = samples[channels - 1];
        } else {
            rgba[3] = layout->has_key && memcmp(row, layout->key, pixel_bytes) == 0 ? 0 : 255;
        }
    }
}

void gesso_png_expand(const gesso_png_layout *layout, const uint8_t *restrict row, size_t width,
                      uint8_t *restrict rgba, size_t step_bytes) {
    size_t channels = layout->channels;
    if (channels == 1 && layout->depth <= 8) {
        expand_indexed(layout, row, width, rgba, step_bytes);
    } else if (channels < 3 || layout->depth > 8 || layout->has_key) {
        expand_any(layout, row, width, rgba, step_bytes);
    } else {
        const uint8_t missing_alpha[4] = {[3] = channels == 3 ? 255 : 0};
        uint32_t fill;
        memcpy(&fill, missing_alpha, sizeof fill);
#pragma GCC unroll 4
        for (size_t x = 0; x < width; x++) {
            uint32_t pixel;
            memcpy(&pixel, row + x * channels, sizeof pixel);
            pixel |= fill;
            memcpy(rgba + x * step_bytes, &pixel, sizeof pixel);
        }
    }
}
