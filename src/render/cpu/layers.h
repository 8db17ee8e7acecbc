/* The start and the end of a tile's round of peeling. Part of the kernel. */
#ifndef GESSO_RENDER_CPU_LAYERS_H
#define GESSO_RENDER_CPU_LAYERS_H

#include "render/cpu/transfer.h"

/* Shading decides what the opaque surface hides; this only spares work. */
static const float OPAQUE_SLACK = 1.001F;

static void start_round(tile *pixels, const gesso_tile_job *job) {
    const gesso_peel_job *peel = job->peel;
    pixels->layer_words = GESSO_ID_WORD + job->queue->material_words;
    for (int layer = 0; layer < GESSO_HELD_LAYERS; layer++) {
        fill_cells(pixels->layers[layer][0], INFINITY);
    }
    /* The cells reach past a tile at the edge, where nothing is to be found. */
    fill_cells(pixels->peeled, INFINITY);
    fill_cells(pixels->transmittance, 1);
    fill_cells(pixels->hidden, 0);
    if (peel->opaque) {
        copy_in(pixels->hidden, peel->opaque, GESSO_DEPTH_WORD, job->rect);
    }
    if (peel->is_first_round) {
        fill_cells(pixels->peeled, 0);
    } else {
        copy_in(pixels->peeled, peel->peeled, 0, job->rect);
        copy_in(pixels->transmittance, peel->peeled, 1, job->rect);
    }
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            floats *hidden = &pixels->hidden[cell].vectors[v];
            *hidden = choose(less(spread(0), *hidden), *hidden * OPAQUE_SLACK, spread(INFINITY));
            *hidden =
                choose(less(pixels->peeled[cell].vectors[v], spread(INFINITY)), *hidden, spread(0));
        }
    }
}

/* No fragment behind this is wanted. */
LANES_INLINE floats layer_limit(const tile *pixels, int cell, int v) {
    return least(pixels->hidden[cell].vectors[v],
                 pixels->layers[GESSO_HELD_LAYERS - 1][0][cell].vectors[v]);
}

static void start_sweep(tile *pixels) {
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            pixels->depth[cell].vectors[v] = layer_limit(pixels, cell, v);
        }
    }
    open_cells(pixels);
}

/* A shell is drawn with the depth test, and its nearest surface then takes its place as a layer. */
static void insert_shell(tile *pixels) {
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            floats depth = pixels->depth[cell].vectors[v];
            flags was_drawn = less(depth, layer_limit(pixels, cell, v));
            if (!bits_of(was_drawn)) {
                continue;
            }
            floats words[LAYER_WORDS] = {depth, held_normal_word(&pixels->surface[cell], v),
                                         pixels->surface[cell].color.vectors[v]};
            for (size_t word = GESSO_ID_WORD; word < pixels->layer_words; word++) {
                words[word] = pixels->material[word - GESSO_ID_WORD][cell].vectors[v];
            }
            insert_fragments(pixels, (uint32_t)cell, v, was_drawn, words);
        }
    }
}

/* Finds which pixels go on to another round, and returns the tile's layer count. */
static uint8_t measure_round(tile *pixels) {
    int most_used = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            floats *transmittance = &pixels->transmittance[cell].vectors[v];
            floats depth = spread(INFINITY);
            int used = 0;
#pragma GCC unroll 5
            for (int layer = 0; layer < GESSO_HELD_LAYERS; layer++) {
                depth = pixels->layers[layer][0][cell].vectors[v];
                if (!bits_of(less(depth, spread(INFINITY)))) {
                    break;
                }
                floats material[4];
                glsl_unpack_material(
                    (unsigned_ints)pixels->layers[layer][GESSO_ID_WORD][cell].vectors[v], material);
                *transmittance *= 1 - material[3];
                used++;
            }
            depth = choose(less(*transmittance, spread(GESSO_LEAST_TRANSMITTANCE)),
                           spread(INFINITY), depth * GLSL_SAME_LAYER_RATIO);
            pixels->peeled[cell].vectors[v] = depth;
            used += bits_of(less(depth, spread(INFINITY))) != 0;
            most_used = GESSO_MAX(most_used, used);
        }
    }
    return (uint8_t)most_used;
}

static uint8_t finish_round(tile *pixels, const gesso_tile_job *job) {
    uint8_t count = measure_round(pixels);
    for (size_t layer = 0; layer < GESSO_MIN(count, GESSO_HELD_LAYERS); layer++) {
        const gesso_gbuffer *output = &job->output[layer];
        copy_depths_out(pixels->layers[layer][0], output, job->rect);
        for (size_t word = 1; word < pixels->layer_words; word++) {
            bool is_material = word >= GESSO_ID_WORD;
            copy_out(pixels->layers[layer][word], 1,
                     is_material ? &output->materials.planes : &output->surfaces.planes,
                     is_material ? word - GESSO_ID_WORD : word, job->rect);
        }
    }
    if (count > GESSO_HELD_LAYERS) {
        copy_out(pixels->peeled, 1, job->peel->peeled, 0, job->rect);
        copy_out(pixels->transmittance, 1, job->peel->peeled, 1, job->rect);
    }
    return count;
}

#endif
