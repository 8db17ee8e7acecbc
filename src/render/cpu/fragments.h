/* What becomes of a fragment: the depth test, or a place in a sorted list of translucent layers.
 * Part of the kernel. */
#ifndef GESSO_RENDER_CPU_FRAGMENTS_H
#define GESSO_RENDER_CPU_FRAGMENTS_H

#include "render/cpu/cells.h"

#include <float.h>

/* Constants in each build of the kernel's loops. */
typedef struct variant {
    bool perspective, is_translucent;
} variant;

/* A vector of pixels, and their rays. */
typedef struct rays {
    uint32_t cell;
    int vector;
    floats plane[2]; /* on the image plane; in perspective, also the ray's slope */
} rays;

/* Where those rays meet a surface. A depth of NaN or 0 is a miss. The normal's z is towards the
 * viewer. All from `color` on are integers, as the G-buffer holds them. */
typedef struct fragments {
    floats depth, normal[3];
    floats alpha; /* of the material; read only if it is translucent */
    floats color, id;
    floats material[GESSO_MATERIAL_WORDS]; /* with an alpha of 0 */
} fragments;

LANES_INLINE rays rays_at(const tile *pixels, uint32_t cell, int vector) {
    return (rays){cell,
                  vector,
                  {pixels->plane_x[cell % COLUMNS].vectors[vector],
                   pixels->plane_y[cell / COLUMNS].vectors[vector]}};
}

LANES_INLINE floats spread_bits(uint32_t bits) {
    return (floats)((ints){0} + (int32_t)bits);
}

LANES_INLINE void keep(pack_floats *plane, int v, flags where, floats value) {
    plane->vectors[v] = choose(where, value, plane->vectors[v]);
}

/* The depth test. The first `material_words` of the material are kept too. */
LANES_INLINE void keep_nearer(tile *pixels, rays at, const fragments *found, uint32_t look,
                              size_t material_words) {
    cell_surface *held = &pixels->surface[at.cell];
    /* Of equal depths the lower id wins, so that the order of drawing never shows. The next float
     * up is the next integer up. */
    floats limit = pixels->depth[at.cell].vectors[at.vector];
    floats tied = (floats)((ints)least(limit, spread(FLT_MAX)) + 1);
    flags goes_first = less_ints((ints)found->id, (ints)held->id.vectors[at.vector]);
    flags won = less(found->depth, choose(goes_first, tied, limit)) & less(spread(0), found->depth);
    keep(&pixels->depth[at.cell], at.vector, won, found->depth);
    keep(&held->normal[0], at.vector, won,
         (floats)(((ints)found->normal[0] & ~LOOK_BITS) | (int32_t)look));
    keep(&held->normal[1], at.vector, won, found->normal[1]);
    keep(&held->normal[2], at.vector, won, found->normal[2]);
    keep(&held->color, at.vector, won, found->color);
    keep(&held->id, at.vector, won, found->id);
#pragma GCC unroll 3
    for (size_t word = 0; word < material_words; word++) {
        keep(&pixels->material[word][at.cell], at.vector, won, found->material[word]);
    }
}

/* A light's view is orthographic, and of what is opaque it keeps nothing but depth. */
LANES_INLINE bool keeps_depth_alone(const tile *pixels, variant kind) {
    return !kind.perspective && !kind.is_translucent && pixels->render->casts;
}

LANES_INLINE void keep_depth(tile *pixels, rays at, floats depth) {
    pack_floats *held = &pixels->depth[at.cell];
    keep(held, at.vector, less(depth, held->vectors[at.vector]) & less(spread(0), depth), depth);
}

LANES_INLINE floats normal_word(const floats normal[3], unsigned_ints look) {
    return (floats)(glsl_pack_normal(normal) | look << GESSO_LOOK_SHIFT);
}

/* The same for a surface that has passed the depth test. */
LANES_INLINE floats held_normal_word(const cell_surface *held, int v) {
    const floats normal[3] = {held->normal[0].vectors[v], held->normal[1].vectors[v],
                              held->normal[2].vectors[v]};
    return normal_word(normal, (unsigned_ints)normal[0]);
}

/* An insertion sort into the nearest layers, as in the k-buffer of L. Bavoil and others,
 * "Multi-Fragment Effects on the GPU using the k-Buffer" (2007). What falls off the end is found
 * again in the next round. */
LANES_INLINE void insert_fragments(tile *pixels, uint32_t cell, int v, flags wanted,
                                   floats words[LAYER_WORDS]) {
    floats depth = words[0];
    wanted &= less(pixels->peeled[cell].vectors[v], depth);
#pragma GCC unroll 5
    for (int layer = 0; layer < GESSO_HELD_LAYERS; layer++) {
        floats held = pixels->layers[layer][0][cell].vectors[v];
        wanted &=
            less(held * GLSL_SAME_LAYER_RATIO, depth) | less(depth * GLSL_SAME_LAYER_RATIO, held);
    }
    depth = choose(wanted, depth, spread(INFINITY));
    /* From the back, each layer behind the fragment takes what the one before it held. Blocks come
     * near to far, so mostly just one changes. */
#pragma GCC unroll 5
    for (int layer = GESSO_HELD_LAYERS - 1; layer >= 0; layer--) {
        pack_floats(*held)[CELLS + 1] = pixels->layers[layer];
        pack_floats(*nearer)[CELLS + 1] = pixels->layers[GESSO_MAX(layer - 1, 0)];
        floats nearer_depth = layer > 0 ? nearer[0][cell].vectors[v] : spread(0);
        flags changes = less(most(depth, nearer_depth), held[0][cell].vectors[v]);
        if (!bits_of(changes)) {
            continue;
        }
        flags is_shifted = less(depth, nearer_depth);
#pragma GCC unroll 6
        for (size_t word = 0; word < LAYER_WORDS; word++) {
            if (word <= GESSO_ID_WORD || pixels->layer_words == LAYER_WORDS) {
                keep(&held[word][cell], v, changes,
                     choose(is_shifted, nearer[word][cell].vectors[v], words[word]));
            }
        }
    }
}

LANES_INLINE void keep_fragments(tile *pixels, rays at, fragments *found,
                                 const gesso_drawable *drawable, size_t material_words,
                                 variant kind) {
    if (!kind.is_translucent) {
        keep_nearer(pixels, at, found, drawable->look, material_words);
        return;
    }
    const floats zero = spread(0);
    floats alpha = found->alpha * drawable->opacity;
    if (drawable->rim > 0) {
        alpha = glsl_alpha_at_rim(alpha, spread(drawable->rim), found->normal,
                                  kind.perspective ? at.plane : (const floats[2]){zero, zero});
    }
    found->material[0] = (floats)((unsigned_ints)found->material[0] |
                                  glsl_pack_material((const floats[4]){zero, zero, zero, alpha}));
    if (drawable->shell) {
        keep_nearer(pixels, at, found, drawable->look, GESSO_MAX(material_words, 1));
        return;
    }
    floats *limit = &pixels->depth[at.cell].vectors[at.vector];
    floats words[LAYER_WORDS] = {
        found->depth,       normal_word(found->normal, (unsigned_ints){0} + drawable->look),
        found->color,       found->material[0],
        found->material[1], found->material[2]};
    insert_fragments(pixels, at.cell, at.vector,
                     less(found->depth, *limit) & less(spread(0.5F / 255), alpha), words);
    *limit = least(*limit, pixels->layers[GESSO_HELD_LAYERS - 1][0][at.cell].vectors[at.vector]);
}

#endif
