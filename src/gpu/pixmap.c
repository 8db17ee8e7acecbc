#include "gpu/pixmap.h"

#include "base/parallel.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* Four pixels, and the same bits as 16-bit lanes, which have room for a product of two bytes. */
typedef uint32_t quad __attribute__((vector_size(16)));
typedef uint16_t lanes __attribute__((vector_size(16)));

enum {
    QUAD_PIXELS = sizeof(quad) / sizeof(uint32_t),
    RUN_PIXELS = 16 /* are skipped together where nothing lies over them */
};

uint32_t gesso_pixel_of(const float rgba[4]) {
    uint32_t pixel = 0;
    for (int channel = 0; channel < 4; channel++) {
        pixel |= (uint32_t)lrintf(rgba[channel] * UINT8_MAX) << CHAR_BIT * channel;
    }
    return pixel;
}

static inline uint32_t with_blue_first(uint32_t pixel) {
    uint32_t red_blue = pixel & 0x00ff00ff;
    return (pixel ^ red_blue) | red_blue << 16 | red_blue >> 16;
}

/* The middle row trades places with itself. */
static void trade_rows(void *user, size_t row, size_t thread) {
    (void)thread;
    const gesso_pixmap *pixmap = user;
    size_t width = (size_t)pixmap->width;
    uint32_t *low = pixmap->pixels + row * width;
    uint32_t *high = pixmap->pixels + ((size_t)pixmap->height - 1 - row) * width;
#pragma omp simd
    for (size_t x = 0; x < width; x++) {
        uint32_t pixel = low[x];
        low[x] = with_blue_first(high[x]);
        high[x] = with_blue_first(pixel);
    }
}

void gesso_pixmap_turn_for_window(gesso_pixmap *pixmap) {
    gesso_parallel_for(((size_t)pixmap->height + 1) / 2, trade_rows, pixmap);
}

void gesso_pixmap_fill(gesso_pixmap *pixmap) {
    size_t count = pixmap->is_blank ? (size_t)pixmap->width * (size_t)pixmap->height : 0;
    uint32_t *pixels = pixmap->pixels;
    uint32_t ground = pixmap->ground;
    for (size_t i = 0; i < count; i++) {
        pixels[i] = ground;
    }
    pixmap->is_blank = false;
}

/* over + under * rest / 255, at most 255. The division is exact (Blinn, "Three wrongs make a
 * right", 1995). */
static inline lanes blend_channels(lanes under, lanes over, lanes rest) {
    lanes product = under * rest + 128;
    lanes sum = over + ((product + (product >> 8)) >> 8);
    return (sum | -(sum >> 8)) & UINT8_MAX;
}

static inline void blend_quad(uint32_t *under, const uint32_t *over, size_t count) {
    lanes below = {0};
    lanes above = {0};
    memcpy(&below, under, count * sizeof *under);
    memcpy(&above, over, count * sizeof *over);
    quad transparency = ~(quad)above >> 24;
    lanes rest = (lanes)(transparency | transparency << 16);
    below = blend_channels(below & UINT8_MAX, above & UINT8_MAX, rest) |
            blend_channels(below >> 8, above >> 8, rest) << 8;
    memcpy(under, &below, count * sizeof *under);
}

void gesso_blend_over(uint32_t *under, const uint32_t *over, size_t count) {
    size_t done = 0;
    for (; done + RUN_PIXELS <= count; done += RUN_PIXELS) {
        uint32_t any = 0;
        for (size_t i = 0; i < RUN_PIXELS; i++) {
            any |= over[done + i];
        }
        for (size_t i = 0; any && i < RUN_PIXELS; i += QUAD_PIXELS) {
            blend_quad(under + done + i, over + done + i, QUAD_PIXELS);
        }
    }
    for (; done < count; done++) {
        blend_quad(under + done, over + done, 1);
    }
}
