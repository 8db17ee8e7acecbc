/* A triangle's colour and its material's maps, as shaders/geometry/mesh.glsl finds them. Part of
 * the kernel. */
#ifndef GESSO_SPLAT_MATERIALS_H
#define GESSO_SPLAT_MATERIALS_H

#include "splat/coverage.h"
#include "splat/filter.h"

/* A vector of pixels on a triangle. */
typedef struct spot {
    const triangle *shape;
    const gesso_placement *copy;
    floats weights[3], area;
} spot;

/* From 0 to 255, before any map. */
LANES_INLINE floats channel_at(const spot *at, int channel) {
    const gesso_leaves *leaves = at->copy->leaves;
    uint8_t(*colors)[4] = leaves->mesh->colors;
    const uint32_t *vertices = at->shape->vertices;
    bool is_by_copy = leaves->color_mask != UINT32_MAX;
    if (is_by_copy && channel < 3) {
        return spread((float)(at->copy->color_add >> (16 - 8 * channel) & 0xff));
    }
    if (is_by_copy || !colors) {
        return spread(255 * leaves->tint[channel]);
    }
    return leaves->tint[channel] * blend(at->weights, colors[vertices[0]][channel],
                                         colors[vertices[1]][channel],
                                         colors[vertices[2]][channel]);
}

/* `map` may be NULL. */
LANES_INLINE floats color_at(const spot *at, const channels *map) {
    const gesso_leaves *leaves = at->copy->leaves;
    const uint8_t *groups = leaves->vertex_groups;
    uint32_t plain =
        at->copy->color_add + (groups ? (uint32_t)groups[at->shape->vertices[2]] << 24 : 0);
    if (!map && !leaves->mesh->colors) {
        return spread_bits(plain);
    }
    unsigned_ints packed = (unsigned_ints)spread_bits(plain & 0xff000000);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        floats value = channel_at(at, channel);
        packed |= to_byte(map ? value * map->of[channel] * (1 / 255.0F) : value)
                  << (16 - 8 * channel);
    }
    return (floats)packed;
}

LANES_INLINE texcoords texcoords_at(const spot *at) {
    float(*stored)[2] = at->copy->leaves->mesh->texcoords;
    const uint32_t *vertices = at->shape->vertices;
    const edge *edges = at->shape->edges;
    texcoords found;
    for (int axis = 0; axis < 2; axis++) {
        float first = stored[vertices[0]][axis];
        float sides[2] = {stored[vertices[1]][axis] - first, stored[vertices[2]][axis] - first};
        floats past_first = at->weights[1] * sides[0] + at->weights[2] * sides[1];
        found.at[axis] = first + past_first;
        for (int step = 0; step < 2; step++) {
            float growth = edges[0].rates[step] + edges[1].rates[step] + edges[2].rates[step];
            float rate = edges[1].rates[step] * sides[0] + edges[2].rates[step] * sides[1];
            found.rates[step][axis] = (rate - past_first * growth) / at->area;
        }
    }
    return found;
}

LANES_INLINE floats length_of(const floats vector[3]) {
    return most(root(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]),
                spread(1e-30F));
}

/* The directions in which u grows and v shrinks, from the mesh's tangents. */
LANES_INLINE void follow_tangents(const spot *at, const floats normal[3], floats across[3],
                                  floats up[3]) {
    float(*stored)[4] = at->copy->leaves->mesh->tangents;
    const uint32_t *vertices = at->shape->vertices;
    const float *ends[3] = {stored[vertices[0]], stored[vertices[1]], stored[vertices[2]]};
    floats along_normal = spread(0);
    for (int i = 0; i < 3; i++) {
        const float *row = at->copy->rows[i];
        across[i] = blend(at->weights, dot3(row, ends[0]), dot3(row, ends[1]), dot3(row, ends[2])) *
                    ((i == 2 ? -1.0F : 1.0F) / at->copy->scales.bound);
        along_normal += across[i] * normal[i];
    }
    for (int i = 0; i < 3; i++) {
        across[i] -= normal[i] * along_normal;
    }
    floats side = blend(at->weights, ends[0][3], ends[1][3], ends[2][3]) * front_sign(at->copy);
    for (int i = 0; i < 3; i++) {
        up[i] = side * (normal[(i + 1) % 3] * across[(i + 2) % 3] -
                        normal[(i + 2) % 3] * across[(i + 1) % 3]);
    }
}

/* The same from the triangle's sides. */
LANES_INLINE void follow_sides(const spot *at, floats across[3], floats up[3]) {
    float(*stored)[2] = at->copy->leaves->mesh->texcoords;
    const triangle *shape = at->shape;
    float u[2];
    float v[2];
    for (int side = 0; side < 2; side++) {
        u[side] = stored[shape->vertices[side + 1]][0] - stored[shape->vertices[0]][0];
        v[side] = stored[shape->vertices[side + 1]][1] - stored[shape->vertices[0]][1];
    }
    float area = u[0] * v[1] - u[1] * v[0];
    float sign = (float)((area > 0) - (area < 0));
    for (int i = 0; i < 3; i++) {
        float first = (shape->corners[1][i] - shape->corners[0][i]) * (i == 2 ? -sign : sign);
        float second = (shape->corners[2][i] - shape->corners[0][i]) * (i == 2 ? -sign : sign);
        across[i] = spread(first * v[1] - second * v[0]);
        up[i] = spread(first * u[1] - second * u[0]);
    }
}

LANES_INLINE void bend_normal(const spot *at, const channels *map, floats normal[3]) {
    floats shrink = 1 / length_of(normal);
    for (int i = 0; i < 3; i++) {
        normal[i] *= shrink;
    }
    floats across[3];
    floats up[3];
    if (at->copy->leaves->mesh->tangents) {
        follow_tangents(at, normal, across, up);
    } else {
        follow_sides(at, across, up);
    }
    float scale = at->copy->leaves->maps->normal_scale;
    floats x = (map->of[0] - 127.5F) * scale / length_of(across);
    floats y = (map->of[1] - 127.5F) * scale / length_of(up);
    for (int i = 0; i < 3; i++) {
        normal[i] = across[i] * x + up[i] * y + normal[i] * (map->of[2] - 127.5F);
    }
}

/* White where there is none. */
LANES_INLINE channels read_map(const gesso_maps *maps, gesso_model_slot slot,
                               const texcoords *where, flags wanted) {
    return maps->texels[slot] ? filter(maps->texels[slot], where, wanted)
                              : (channels){{spread(255), spread(255), spread(255), spread(255)}};
}

/* The last word of a texel of the surface buffer. */
LANES_INLINE floats material_at(const gesso_maps *maps, const texcoords *where, flags wanted) {
    channels metal = read_map(maps, GESSO_MODEL_SLOT_METALLIC_ROUGHNESS, where, wanted);
    /* One image often holds both. */
    bool is_shared = maps->texels[GESSO_MODEL_SLOT_OCCLUSION] ==
                     maps->texels[GESSO_MODEL_SLOT_METALLIC_ROUGHNESS];
    channels cavity = is_shared ? metal : read_map(maps, GESSO_MODEL_SLOT_OCCLUSION, where, wanted);
    return (floats)((uint32_t)maps->glows << 24 | to_byte(metal.of[2] * maps->metallic) << 16 |
                    to_byte(metal.of[1] * maps->roughness) << 8 |
                    to_byte(255 + (cavity.of[0] - 255) * maps->occlusion_strength));
}

/* Sets the colour, and changes what else the maps bear on. The normal is that of the front. */
static void apply_maps(const spot *at, flags wanted, surfaces *found, floats *glow) {
    const gesso_leaves *leaves = at->copy->leaves;
    const gesso_maps *maps = leaves->maps;
    texcoords where = leaves->mesh->texcoords ? texcoords_at(at) : (texcoords){0};
    channels map = read_map(maps, GESSO_MODEL_SLOT_BASE_COLOR, &where, wanted);
    found->color = color_at(at, &map);
    flags is_masked = less(channel_at(at, 3) * map.of[3], spread(255 * 255 * maps->alpha_cutoff));
    found->depth = choose(is_masked, spread(0), found->depth);
    if (maps->texels[GESSO_MODEL_SLOT_NORMAL]) {
        map = read_map(maps, GESSO_MODEL_SLOT_NORMAL, &where, wanted);
        bend_normal(at, &map, found->normal);
    }
    if (leaves->material) {
        found->id = material_at(maps, &where, wanted);
    }
    if (maps->glows) {
        map = read_map(maps, GESSO_MODEL_SLOT_EMISSIVE, &where, wanted);
        *glow = (floats)(to_byte(map.of[0] * maps->emissive[0]) << 16 |
                         to_byte(map.of[1] * maps->emissive[1]) << 8 |
                         to_byte(map.of[2] * maps->emissive[2]));
    }
}

#endif
