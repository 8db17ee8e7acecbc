/* A tile's pixels, stored as cells of 4x4. Part of the kernel. */
#ifndef GESSO_SPLAT_CELLS_H
#define GESSO_SPLAT_CELLS_H

#include "spatial/project.h"
#include "splat/tile.h"

#include <string.h>

enum {
    CELL_SIDE = 4,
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
    pack_floats plane_x[COLUMNS], plane_y[COLUMNS]; /* each pixel's place on the image plane */
    uint64_t open[CELLS / 64];
    window window;
} tile;

/* The cells, and the spheres of a pack, that are to be tried together: sphere * CELLS + cell. */
typedef struct work_list {
    uint32_t count;
    uint16_t items[GESSO_PACK_SIZE * CELLS + 1];
} work_list;

/* Adds the open cells under a footprint that have a pixel behind `front`. */
LANES_INLINE void list_cells(tile *pixels, const gesso_footprint *under, float front, bool closes,
                             uint32_t tag, work_list *list) {
    uint32_t bottom = (uint32_t)under->bottom / CELL_SIDE;
    uint32_t top = (uint32_t)under->top / CELL_SIDE;
    uint64_t columns =
        (2U << (uint32_t)under->right / CELL_SIDE) - (1U << (uint32_t)under->left / CELL_SIDE);
    columns *= UINT64_MAX / ((1U << COLUMNS) - 1);
    uint64_t rows = UINT64_MAX << bottom % WORD_ROWS * COLUMNS;
    uint32_t count = list->count;
    front *= 1 / DEPTH_SLACK;
    for (uint32_t word = bottom / WORD_ROWS; word <= top / WORD_ROWS; word++, rows = UINT64_MAX) {
        rows &= UINT64_MAX >> (word == top / WORD_ROWS ? ~top % WORD_ROWS * COLUMNS : 0);
        uint64_t closed = 0;
        for (uint64_t bits = pixels->open[word] & columns & rows; bits; bits &= bits - 1) {
            uint32_t cell = word * 64 + (uint32_t)__builtin_ctzll(bits);
            flags behind = less(spread(front), pixels->depth[cell].vectors[0]);
            for (int v = 1; v < PACK_VECTORS; v++) {
                behind |= less(spread(front), pixels->depth[cell].vectors[v]);
            }
            uint64_t shows = bits_of(behind) != 0;
            list->items[count] = (uint16_t)(tag + cell);
            count += (uint32_t)shows;
            closed |= bits & -bits & (shows - 1);
        }
        pixels->open[word] &= closes ? ~closed : UINT64_MAX;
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

static void copy_out(const tile *pixels, const gesso_tile_job *job) {
    const gesso_planes planes = *job->surfaces;
    gesso_rect rect = job->rect;
    for (int y = 0; y < rect.height; y += CELL_SIDE) {
        uint32_t rows[GESSO_SURFACE_WORDS][CELL_SIDE][GESSO_TILE_SIDE];
        for (int x = 0; x < rect.width; x += CELL_SIDE) {
            pack_ints words[GESSO_SURFACE_WORDS];
            pack_cell(pixels, (size_t)(y / CELL_SIDE * COLUMNS + x / CELL_SIDE), words);
            for (int word = 0; word < GESSO_SURFACE_WORDS; word++) {
                for (int row = 0; row < CELL_SIDE; row++) {
                    memcpy(&rows[word][row][x], &words[word].each[row * CELL_SIDE],
                           CELL_SIDE * sizeof(uint32_t));
                }
            }
        }
        for (size_t word = 0; word < planes.count; word++) {
            for (int row = 0; row < CELL_SIDE && y + row < rect.height; row++) {
                memcpy(gesso_planes_at(&planes, word, rect.x, rect.y + y + row), rows[word][row],
                       (size_t)rect.width * sizeof(uint32_t));
            }
        }
    }
}

#endif
