/* A tile's pixels, stored as cells of 4x4. Part of the kernel. */
#ifndef GESSO_SPLAT_CELLS_H
#define GESSO_SPLAT_CELLS_H

#include "base/memory.h"
#include "spatial/project.h"
#include "splat/tile.h"

#include <string.h>

enum {
    CELL_SHIFT = 2,
    CELL_SIDE = 1 << CELL_SHIFT,
    CELL_PIXELS = CELL_SIDE * CELL_SIDE,
    COLUMNS = GESSO_TILE_SIDE / CELL_SIDE,
    CELLS = COLUMNS * COLUMNS,
    WORD_ROWS = 64 / COLUMNS, /* rows of cells in one word of a bit set */
    SLOT_BITS = 0x7f
};

/* Culling leaves this much room for rounding in a depth. */
static const float DEPTH_SLACK = 1.000002F;

/* The normal is not of unit length, and the slot rides in the lowest bits of its x. */
typedef struct cell_surface {
    pack_floats normal[3], color, id;
} cell_surface;

typedef struct tile {
    pack_floats depth[CELLS];
    cell_surface surface[CELLS];
    pack_floats glow[CELLS];                        /* set only if the job has a plane for it */
    pack_floats plane_x[COLUMNS], plane_y[COLUMNS]; /* each pixel's place on the image plane */
    uint16_t open[COLUMNS + WORD_ROWS]; /* a bit a cell; any four rows can be read as one word */
    window window;
} tile;

/* The cells, and the spheres of a pack, that are to be tried together: sphere * CELLS + cell. */
typedef struct work_list {
    uint32_t count;
    uint16_t items[GESSO_PACK_SIZE * CELLS + 1];
} work_list;

/* 1 if the cell has a pixel behind `front`, and else 0. */
LANES_INLINE uint32_t cell_shows(const tile *pixels, uint32_t cell, float front) {
    flags behind = less(spread(front), pixels->depth[cell].vectors[0]);
    for (int v = 1; v < PACK_VECTORS; v++) {
        behind |= less(spread(front), pixels->depth[cell].vectors[v]);
    }
    return bits_of(behind) != 0;
}

/* Adds the open cells under a footprint that have a pixel behind `front`. */
LANES_INLINE void list_cells(tile *pixels, const gesso_footprint *under, float front, bool closes,
                             uint32_t tag, work_list *list) {
    uint32_t top = (uint32_t)under->top / CELL_SIDE;
    uint64_t columns =
        (2U << (uint32_t)under->right / CELL_SIDE) - (1U << (uint32_t)under->left / CELL_SIDE);
    columns *= UINT64_MAX / ((1U << COLUMNS) - 1);
    uint32_t count = list->count;
    front *= 1 / DEPTH_SLACK;
    uint32_t row = (uint32_t)under->bottom / CELL_SIDE;
    do {
        uint64_t open;
        memcpy(&open, &pixels->open[row], sizeof open);
        uint32_t rows_over = row + WORD_ROWS - 1 - GESSO_MIN(top, row + WORD_ROWS - 1);
        uint64_t closed = 0;
        for (uint64_t bits = open & columns >> rows_over * COLUMNS; bits; bits &= bits - 1) {
            uint32_t cell = row * COLUMNS + (uint32_t)__builtin_ctzll(bits);
            uint64_t shows = cell_shows(pixels, cell, front);
            list->items[count] = (uint16_t)(tag + cell);
            count += (uint32_t)shows;
            closed |= bits & -bits & (shows - 1);
        }
        if (closes && closed) {
            open &= ~closed;
            memcpy(&pixels->open[row], &open, sizeof open);
        }
    } while ((row += WORD_ROWS) <= top);
    list->count = count;
}

/* The same for a footprint of at most 2x2 cells. Trying four is quicker than guessing how many. */
LANES_INLINE void list_few_cells(const tile *pixels, const gesso_footprint *under, float front,
                                 uint32_t tag, work_list *list) {
    uint32_t left = (uint32_t)under->left / CELL_SIDE;
    uint32_t right = (uint32_t)under->right / CELL_SIDE;
    uint32_t bottom = (uint32_t)under->bottom / CELL_SIDE;
    uint32_t top = (uint32_t)under->top / CELL_SIDE;
    const uint32_t cells[] = {bottom * COLUMNS + left, bottom * COLUMNS + right,
                              top * COLUMNS + left, top * COLUMNS + right};
    const uint32_t are_new[] = {1, right - left, top - bottom, (right - left) & (top - bottom)};
    uint32_t count = list->count;
    front *= 1 / DEPTH_SLACK;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        list->items[count] = (uint16_t)(tag + cells[i]);
        count += cell_shows(pixels, cells[i], front) & are_new[i];
    }
    list->count = count;
}

static void start_tile(tile *pixels, const gesso_tile_job *job) {
    const gesso_lens *lens = job->lens;
    pixels->window = window_of(lens, &job->visits->cut, job->rect);
    for (int i = 0; i < COLUMNS; i++) {
        for (int pixel = 0; pixel < CELL_PIXELS; pixel++) {
            int x = job->rect.x + i * CELL_SIDE + pixel % CELL_SIDE;
            int y = job->rect.y + i * CELL_SIDE + pixel / CELL_SIDE;
            pixels->plane_x[i].each[pixel] = lens->origin[0] + (float)x * lens->step;
            pixels->plane_y[i].each[pixel] = lens->origin[1] + (float)y * lens->step;
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            pixels->depth[cell].vectors[v] = spread(INFINITY);
        }
    }
    memset(pixels->surface, 0, sizeof pixels->surface);
    memset(pixels->glow, 0, job->glows ? sizeof pixels->glow : 0);
    memset(pixels->open, 0xff, sizeof pixels->open);
}

/* Packs the normal as pack_normal does in shaders/common/surface_buffer.glsl. */
LANES_INLINE void pack_cell(const tile *pixels, size_t cell, pack_ints words[GESSO_SURFACE_WORDS]) {
    const cell_surface *surface = &pixels->surface[cell];
    for (int v = 0; v < PACK_VECTORS; v++) {
        floats depth = pixels->depth[cell].vectors[v];
        floats x = surface->normal[0].vectors[v];
        floats y = surface->normal[1].vectors[v];
        floats z = surface->normal[2].vectors[v];
        floats scale = 2047 / (magnitude(x) + magnitude(y) + magnitude(z) + 1e-30F);
        words[0].vectors[v] = (ints)choose(less(depth, spread(INFINITY)), depth, spread(0));
        words[1].vectors[v] = truncated((x + y) * scale + 2047.5F) |
                              truncated((x - y) * scale + 2047.5F) << 12 |
                              ((ints)z >> 7 & 1 << 24) | (ints)((unsigned_ints)x << 25);
        words[2].vectors[v] = (ints)surface->color.vectors[v];
        words[3].vectors[v] = (ints)surface->id.vectors[v];
    }
}

LANES_INLINE void copy_cell(const tile *pixels, const gesso_planes *planes, gesso_rect rect, int x,
                            int y, int width, int height) {
    pack_ints words[GESSO_SURFACE_WORDS];
    pack_cell(pixels, (size_t)y / CELL_SIDE * COLUMNS + (size_t)x / CELL_SIDE, words);
#pragma GCC unroll 4
    for (size_t word = 0; word < GESSO_SURFACE_WORDS; word++) {
        for (int row = 0; word < planes->count && row < height; row++) {
            memcpy(gesso_planes_at(planes, word, rect.x + x, rect.y + y + row),
                   &words[word].each[row * CELL_SIDE], (size_t)width * sizeof(uint32_t));
        }
    }
}

static void copy_glows(const tile *pixels, const gesso_tile_job *job) {
    for (int y = 0; y < job->rect.height; y++) {
        uint32_t *row = gesso_planes_at(job->glows, 0, job->rect.x, job->rect.y + y);
        for (int x = 0; x < job->rect.width; x++) {
            const pack_floats *cell = &pixels->glow[y / CELL_SIDE * COLUMNS + x / CELL_SIDE];
            memcpy(row + x, &cell->each[y % CELL_SIDE * CELL_SIDE + x % CELL_SIDE], sizeof *row);
        }
    }
}

static void copy_out(const tile *pixels, const gesso_tile_job *job) {
    const gesso_planes planes = *job->surfaces;
    gesso_rect rect = job->rect;
    for (int y = 0; y < rect.height; y += CELL_SIDE) {
        int height = GESSO_MIN(rect.height - y, CELL_SIDE);
        int x = 0;
        /* Whole cells get code of their own, with constant sizes. */
        for (; height == CELL_SIDE && x + CELL_SIDE <= rect.width; x += CELL_SIDE) {
            copy_cell(pixels, &planes, rect, x, y, CELL_SIDE, CELL_SIDE);
        }
        for (; x < rect.width; x += CELL_SIDE) {
            copy_cell(pixels, &planes, rect, x, y, GESSO_MIN(rect.width - x, CELL_SIDE), height);
        }
    }
}

#endif
