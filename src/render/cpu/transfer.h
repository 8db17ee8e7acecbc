/* Moving pixels between a tile's cells and planes of rows. Part of the kernel. */
#ifndef GESSO_RENDER_CPU_TRANSFER_H
#define GESSO_RENDER_CPU_TRANSFER_H

#include "render/cpu/fragments.h"

/* Copies one word of each pixel of the tile, either way. Cells lie `stride` apart. */
LANES_INLINE void transfer(pack_floats *cells, size_t stride, const gesso_planes *planes,
                           size_t plane, gesso_rect rect, bool is_out) {
    for (int y = 0; y < rect.height; y++) {
        uint32_t *row = gesso_planes_at(planes, plane, rect.x, rect.y + y);
        float *words =
            &cells[(size_t)(y / CELL_SIDE * COLUMNS) * stride].each[y % CELL_SIDE * CELL_SIDE];
        int x = 0;
        for (; x + CELL_SIDE <= rect.width; x += CELL_SIDE, words += stride * CELL_PIXELS) {
            memcpy(is_out ? (void *)(row + x) : words, is_out ? (void *)words : row + x,
                   CELL_SIDE * sizeof *row);
        }
        for (; x < rect.width; x++, words++) {
            memcpy(is_out ? (void *)(row + x) : words, is_out ? (void *)words : row + x,
                   sizeof *row);
        }
    }
}

static void copy_out(pack_floats *cells, size_t stride, const gesso_planes *planes, size_t plane,
                     gesso_rect rect) {
    transfer(cells, stride, planes, plane, rect, true);
}

static void copy_in(pack_floats cells[CELLS], const gesso_planes *planes, size_t plane,
                    gesso_rect rect) {
    transfer(cells, 1, planes, plane, rect, false);
}

/* A tile marks an empty pixel with an infinite depth, and a G-buffer with 0. */
static void copy_depths_out(pack_floats depths[CELLS], const gesso_gbuffer *output,
                            gesso_rect rect) {
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            floats *depth = &depths[cell].vectors[v];
            *depth = choose(less(*depth, spread(INFINITY)), *depth, spread(0));
        }
    }
    copy_out(depths, 1, &output->surfaces.planes, GESSO_DEPTH_WORD, rect);
}

/* Nothing reads the other words of a pixel whose depth is 0. */
static void clear_depths(const gesso_gbuffer *output, gesso_rect rect) {
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        memset(gesso_planes_at(&output->surfaces.planes, GESSO_DEPTH_WORD, rect.x, y), 0,
               (size_t)rect.width * sizeof(uint32_t));
    }
}

static void copy_surfaces_out(tile *pixels, const gesso_gbuffer *output, gesso_rect rect) {
    const size_t stride = sizeof(cell_surface) / sizeof(pack_floats);
    const gesso_planes *surfaces = &output->surfaces.planes;
    copy_depths_out(pixels->depth, output, rect);
    if (surfaces->count == 1) {
        return;
    }
    for (cell_surface *held = pixels->surface; held < pixels->surface + CELLS; held++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            held->normal[0].vectors[v] = held_normal_word(held, v);
        }
    }
    copy_out(&pixels->surface->normal[0], stride, surfaces, GESSO_NORMAL_WORD, rect);
    copy_out(&pixels->surface->color, stride, surfaces, GESSO_COLOR_WORD, rect);
    if (surfaces->count > GESSO_ID_WORD) {
        copy_out(&pixels->surface->id, stride, surfaces, GESSO_ID_WORD, rect);
    }
    const gesso_planes *materials = &output->materials.planes;
    for (size_t word = 0; word < GESSO_MIN(pixels->material_words, materials->count); word++) {
        copy_out(pixels->material[word], 1, materials, word, rect);
    }
}

#endif
