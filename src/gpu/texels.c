#include "gpu/texels.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/srgb.h"

#include <string.h>

/* A texel's alternate channels, with room above each for a weight of up to 256. */
static const uint32_t EVEN_BYTES = 0x00ff00ff;
static const uint32_t ALPHA_BYTE = 0xff000000;

enum {
    HALF = 128, /* as a share of 256 */
    /* Linear light with a weight of up to 256. Three channels fit one word. */
    LIGHT_FIELD = GESSO_LIGHT_BITS + 8
};

typedef struct reduction {
    const gesso_srgb_table *srgb; /* NULL to average the values as they are stored */
    const uint32_t *from;
    uint32_t *to;
    int from_size[2], to_size[2];
} reduction;

/* The two texels round the middle of a smaller level's, and the second one's share of 256. */
typedef struct neighbors {
    size_t first, second;
    uint32_t share;
} neighbors;

static inline neighbors neighbors_of(const reduction *work, int axis, size_t index) {
    size_t from = (size_t)work->from_size[axis];
    size_t to = (size_t)work->to_size[axis];
    size_t place = from == 2 * to ? 512 * index + 128
                                  : (size_t)((uint64_t)(2 * index + 1) * from * 128 / to) - 128;
    return (neighbors){place / 256, GESSO_MIN(place / 256 + 1, from - 1), (uint32_t)place % 256};
}

/* Sixteen bits for each channel. */
static inline uint64_t widened(uint32_t texel) {
    return (texel & EVEN_BYTES) | (uint64_t)(texel >> 8 & EVEN_BYTES) << 32;
}

static inline uint32_t mean_of_four(const uint32_t *rows[2], neighbors x, uint32_t y_share) {
    uint64_t corner = (x.share * y_share + 128) / 256;
    uint64_t sum = widened(rows[0][x.first]) * (256 + corner - x.share - y_share) +
                   widened(rows[0][x.second]) * (x.share - corner) +
                   widened(rows[1][x.first]) * (y_share - corner) +
                   widened(rows[1][x.second]) * corner + 0x0080008000800080;
    return ((uint32_t)(sum >> 8) & EVEN_BYTES) | ((uint32_t)(sum >> 32) & ~EVEN_BYTES);
}

static inline uint64_t light_of(const gesso_srgb_table *table, uint32_t texel) {
    return table->light[texel & 0xff] | (uint64_t)table->light[texel >> 8 & 0xff] << LIGHT_FIELD |
           (uint64_t)table->light[texel >> 16 & 0xff] << 2 * LIGHT_FIELD;
}

/* Red, green and blue only. */
static inline uint32_t mean_light(const gesso_srgb_table *table, const uint32_t *rows[2],
                                  neighbors x, uint32_t y_share) {
    uint64_t corner = (x.share * y_share + 128) / 256;
    uint64_t sum = light_of(table, rows[0][x.first]) * (256 + corner - x.share - y_share) +
                   light_of(table, rows[0][x.second]) * (x.share - corner) +
                   light_of(table, rows[1][x.first]) * (y_share - corner) +
                   light_of(table, rows[1][x.second]) * corner;
    return table->encoded[sum >> 8 & GESSO_FULL_LIGHT] |
           (uint32_t)table->encoded[sum >> (8 + LIGHT_FIELD) & GESSO_FULL_LIGHT] << 8 |
           (uint32_t)table->encoded[sum >> (8 + 2 * LIGHT_FIELD) & GESSO_FULL_LIGHT] << 16;
}

/* Most levels are just half the one before, and constant weights make for much quicker loops. */
static inline __attribute__((always_inline)) void reduce_row(const reduction *work,
                                                             const uint32_t *rows[2],
                                                             uint32_t y_share, bool halves,
                                                             uint32_t *restrict to) {
    size_t width = (size_t)work->to_size[0];
    y_share = halves ? HALF : y_share;
    uint32_t common = UINT32_MAX;
    for (size_t x = 0; work->srgb && x < (size_t)work->from_size[0]; x++) {
        common &= rows[0][x] & rows[1][x];
    }
    /* Of an sRGB texture only the alpha is kept from this loop. */
    bool is_opaque = work->srgb && common >= ALPHA_BYTE;
    for (size_t x = 0; !is_opaque && x < width; x++) {
        neighbors pair = halves ? (neighbors){2 * x, 2 * x + 1, HALF} : neighbors_of(work, 0, x);
        to[x] = mean_of_four(rows, pair, y_share);
    }
    for (size_t x = 0; work->srgb && x < width; x++) {
        neighbors pair = halves ? (neighbors){2 * x, 2 * x + 1, HALF} : neighbors_of(work, 0, x);
        to[x] = (is_opaque ? ALPHA_BYTE : to[x] & ALPHA_BYTE) |
                mean_light(work->srgb, rows, pair, y_share);
    }
}

static void reduce_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const reduction work = *(const reduction *)user;
    size_t width = (size_t)work.to_size[0];
    gesso_range part = gesso_share_of(width * (size_t)work.to_size[1], share);
    for (size_t row = part.first / width; row < (part.first + part.count) / width; row++) {
        neighbors y = neighbors_of(&work, 1, row);
        const uint32_t *rows[2] = {work.from + y.first * (size_t)work.from_size[0],
                                   work.from + y.second * (size_t)work.from_size[0]};
        if (work.from_size[0] == 2 * work.to_size[0] && y.share == HALF) {
            reduce_row(&work, rows, HALF, true, work.to + row * width);
        } else {
            reduce_row(&work, rows, y.share, false, work.to + row * width);
        }
    }
}

static void make_level(gesso_texels *texels, int level) {
    gesso_srgb_table table;
    if (texels->sampling.is_srgb) {
        gesso_srgb_table_make(&table);
    }
    reduction work = {
        texels->sampling.is_srgb ? &table : NULL,
        texels->words + texels->starts[level - 1],
        texels->words + texels->starts[level],
        {gesso_level_side(texels->width, level - 1), gesso_level_side(texels->height, level - 1)},
        {gesso_level_side(texels->width, level), gesso_level_side(texels->height, level)}};
    gesso_parallel_for(gesso_share_count((size_t)work.to_size[0] * (size_t)work.to_size[1]),
                       reduce_share, &work);
}

typedef struct copying {
    const uint8_t *from;
    uint32_t *to;
    size_t count;
} copying;

/* Most of the time goes on fresh pages, which threads can fault in side by side. */
static void copy_share(void *user, size_t share, size_t thread) {
    (void)thread;
    const copying *work = user;
    gesso_range part = gesso_share_of(work->count, share);
    memcpy(work->to + part.first, work->from + part.first * sizeof *work->to,
           part.count * sizeof *work->to);
}

gesso_texels *gesso_texels_create(const gesso_image *image, size_t level_count,
                                  gesso_sampling sampling, gesso_error *error) {
    gesso_texels shape = {(int)image->width, (int)image->height, (int)level_count,
                          .sampling = sampling};
    if (sampling.mipmaps && level_count == 1) {
        shape.level_count = 32 - __builtin_clz((unsigned)(shape.width | shape.height));
    }
    int32_t count = 0;
    for (int level = 0; level < shape.level_count; level++) {
        shape.starts[level] = count;
        count += gesso_level_side(shape.width, level) * gesso_level_side(shape.height, level);
    }
    gesso_texels *texels =
        gesso_allocate_aligned(1, sizeof shape + ((size_t)count + 1) * sizeof(uint32_t), error);
    if (!texels) {
        return NULL;
    }
    *texels = shape;
    texels->words[count] = 0;
    for (int level = 0; level < shape.level_count; level++) {
        int32_t end = level + 1 < shape.level_count ? shape.starts[level + 1] : count;
        if ((size_t)level < level_count) {
            copying work = {image->levels[level][0].data, texels->words + shape.starts[level],
                            (size_t)(end - shape.starts[level])};
            gesso_parallel_for(gesso_share_count(work.count), copy_share, &work);
        } else {
            make_level(texels, level);
        }
    }
    return texels;
}

void gesso_texels_update(gesso_texels *texels, gesso_rect rect, const void *rgba, int stride) {
    size_t row_bytes = (size_t)rect.width * sizeof(uint32_t);
    for (int row = 0; row_bytes > 0 && row < rect.height; row++) {
        memcpy(texels->words + (ptrdiff_t)(rect.y + row) * texels->width + rect.x,
               (const char *)rgba + (size_t)row * (size_t)stride * sizeof(uint32_t), row_bytes);
    }
    for (int level = 1; level < texels->level_count; level++) {
        make_level(texels, level);
    }
}
