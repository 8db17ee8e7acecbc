/* A tile's pixels, stored as cells of 4x4. Part of the kernel. */
#ifndef GESSO_RENDER_CPU_CELLS_H
#define GESSO_RENDER_CPU_CELLS_H

#include "base/memory.h"
#include "render/cpu/tile.h"
#include "render/projection.h"

#include <string.h>

enum {
    CELL_SHIFT = 2,
    CELL_SIDE = 1 << CELL_SHIFT,
    CELL_PIXELS = CELL_SIDE * CELL_SIDE,
    COLUMNS = GESSO_TILE_SIDE / CELL_SIDE,
    CELLS = COLUMNS * COLUMNS,
    WORD_ROWS = 64 / COLUMNS, /* rows of cells in one word of a bit set */
    LOOK_BITS = 0x7f,
    /* A translucent layer holds a surface texel without its id, and then a material texel. */
    LAYER_WORDS = GESSO_ID_WORD + GESSO_MATERIAL_WORDS
};

/* Culling drawable this much room for rounding in a depth. */
static const float DEPTH_SLACK = 1.000002F;

/* The normal is not of unit length, and the drawable's `look` rides in the lowest bits of its x. */
typedef struct cell_surface {
    pack_floats normal[3], color, id;
} cell_surface;

typedef struct tile {
    const gesso_render *render;
    window window;
    pack_floats plane_x[COLUMNS], plane_y[COLUMNS]; /* each pixel's place on the image plane */
    uint16_t open[COLUMNS + WORD_ROWS]; /* a bit a cell; any four rows can be read as one word */

    /* The nearest surface. Where the depth is infinite, the rest is unset. */
    pack_floats depth[CELLS];
    cell_surface surface[CELLS];
    pack_floats material[GESSO_MATERIAL_WORDS][CELLS];
    size_t material_words; /* how many have been written anywhere */

    /* The nearest translucent surfaces that lie behind `peeled` and before `hidden`. */
    size_t layer_words;
    pack_floats peeled[CELLS], hidden[CELLS], transmittance[CELLS];
    /* The odd length keeps the words of a pixel out of each other's way in the cache. */
    pack_floats layers[GESSO_HELD_LAYERS][LAYER_WORDS][CELLS + 1];
} tile;

_Static_assert(sizeof(tile) <= GESSO_TILE_SCRATCH_BYTES, "a tile must fit its memory");

/* The cells, and the spheres of a pack, that are to be tried together: sphere * CELLS + cell.
 * Triangles are listed with single vectors of pixels: that times PACK_VECTORS, plus the vector. */
typedef struct work_list {
    uint32_t count;
    uint16_t items[GESSO_PACK_SIZE * CELLS * PACK_VECTORS + 4];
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

/* A box of cells: a bit for each of its columns, and above those a bit for each of its rows. */
LANES_INLINE uint32_t cell_box(const gesso_footprint *under) {
    uint32_t columns = (2U << (under->right >> CELL_SHIFT)) - (1U << (under->left >> CELL_SHIFT));
    uint32_t rows = (2U << (under->top >> CELL_SHIFT)) - (1U << (under->bottom >> CELL_SHIFT));
    return rows << COLUMNS | columns;
}

/* Whether any open cell of a box has a pixel behind `front`. */
LANES_INLINE bool box_shows(const tile *pixels, uint32_t box, float front) {
    for (uint32_t rows = box >> COLUMNS; rows; rows &= rows - 1) {
        uint32_t row = (uint32_t)__builtin_ctz(rows);
        for (uint32_t bits = pixels->open[row] & box; bits; bits &= bits - 1) {
            if (cell_shows(pixels, row * COLUMNS + (uint32_t)__builtin_ctz(bits),
                           front * (1 / DEPTH_SLACK))) {
                return true;
            }
        }
    }
    return false;
}

/* As list_cells(), for a footprint of at most 2x2 cells. Trying four is quicker than guessing how
 * many. */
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

static void fill_cells(pack_floats cells[CELLS], float value) {
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            cells[cell].vectors[v] = spread(value);
        }
    }
}

/* Whether all depths are infinite. */
static bool is_blank(const pack_floats depths[CELLS]) {
    uint32_t drawn = 0;
    for (int cell = 0; !drawn && cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            drawn |= bits_of(less(depths[cell].vectors[v], spread(INFINITY)));
        }
    }
    return !drawn;
}

static void open_cells(tile *pixels) {
    memset(pixels->open, 0xff, sizeof pixels->open);
}

static tile *start_tile(const gesso_tile_job *job) {
    tile *pixels = job->scratch;
    const gesso_lens *lens = &job->render->wide_lens;
    pixels->render = job->render;
    pixels->window = window_of(lens, &job->render->cut, job->rect);
    pixels->material_words = 0;
    for (int i = 0; i < COLUMNS; i++) {
        for (int pixel = 0; pixel < CELL_PIXELS; pixel++) {
            int x = job->rect.x + i * CELL_SIDE + pixel % CELL_SIDE;
            int y = job->rect.y + i * CELL_SIDE + pixel / CELL_SIDE;
            pixels->plane_x[i].each[pixel] = lens->origin[0] + (float)x * lens->step;
            pixels->plane_y[i].each[pixel] = lens->origin[1] + (float)y * lens->step;
        }
    }
    return pixels;
}

#endif
