/* A triangle's colour and material. Part of the kernel.
 *
 * GL's twin is shaders/geometry/mesh.glsl, where the driver interpolates and filters.
 * tests/test_maps.c holds the two together. */
#ifndef GESSO_RENDER_CPU_MATERIALS_H
#define GESSO_RENDER_CPU_MATERIALS_H

#include "render/cpu/coverage.h"
#include "render/cpu/filter.h"

/* A vector of pixels on a triangle. */
typedef struct spot {
    triangle shape;
    const gesso_instance *copy;
    floats weights[3], area;
} spot;

/* From 0 to 255, before any map. */
LANES_INLINE floats channel_at(const spot *at, int channel) {
    const gesso_drawable *drawable = at->copy->drawable;
    uint8_t(*colors)[4] = drawable->mesh->arrays.data.colors;
    const uint32_t *vertices = vertices_of(at->shape);
    bool is_by_copy = drawable->color_mask != UINT32_MAX;
    if (is_by_copy && channel < 3) {
        return spread((float)(at->copy->color_add >> (16 - 8 * channel) & 0xff));
    }
    if (is_by_copy || !colors) {
        return spread(255 * drawable->tint[channel]);
    }
    return drawable->tint[channel] * blend(at->weights, colors[vertices[0]][channel],
                                           colors[vertices[1]][channel],
                                           colors[vertices[2]][channel]);
}

LANES_INLINE void decode_bytes(float red, float green, float blue, channels *light) {
    light->of[0] = spread(red);
    light->of[1] = spread(green);
    light->of[2] = spread(blue);
    decode(light);
}

static void blend_vertex_light(const spot *at, channels *blended) {
    uint8_t(*colors)[4] = at->copy->drawable->mesh->arrays.data.colors;
    channels ends[3];
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const uint8_t *stored = colors[vertices_of(at->shape)[corner]];
        decode_bytes(stored[0], stored[1], stored[2], &ends[corner]);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        blended->of[i] = at->weights[0] * ends[0].of[i] + at->weights[1] * ends[1].of[i] +
                         at->weights[2] * ends[2].of[i];
    }
}

/* The product of the tint, the vertices' colours and a map that is in linear light or NULL. */
static void multiply_light(const spot *at, const channels *map, floats color[3]) {
    const gesso_drawable *drawable = at->copy->drawable;
    bool is_by_copy = drawable->color_mask != UINT32_MAX;
    bool has_colors = drawable->mesh->arrays.data.colors && !is_by_copy;
    channels blended;
    if (has_colors) {
        blend_vertex_light(at, &blended);
    }
    float tint[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        tint[i] = is_by_copy ? (float)(at->copy->color_add >> (16 - 8 * i) & 0xff)
                             : 255 * drawable->tint[i];
    }
    channels light;
    decode_bytes(tint[0], tint[1], tint[2], &light);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats product =
            light.of[i] * (map ? map->of[i] * (PER_STEP * PER_STEP) : spread(PER_STEP));
        light.of[i] = most(has_colors ? product * blended.of[i] * PER_STEP : product, spread(0));
    }
    glsl_to_srgb(light.of, color);
}

/* `map` may be NULL. */
LANES_INLINE floats color_at(const spot *at, const channels *map) {
    const gesso_drawable *drawable = at->copy->drawable;
    const uint8_t *groups = drawable->mesh->arrays.groups;
    uint32_t plain =
        at->copy->color_add + (groups ? (uint32_t)groups[vertices_of(at->shape)[2]] << 24 : 0);
    if (!map && !drawable->mesh->arrays.data.colors) {
        return spread_bits(plain);
    }
    floats color[3];
    if (drawable->material->in_linear_light) {
        /* A copy, so that the spot itself can stay in registers. */
        spot place;
        place.shape = at->shape;
        place.copy = at->copy;
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            place.weights[corner] = at->weights[corner];
        }
        multiply_light(&place, map, color);
        return (floats)(glsl_pack_color(color) | (plain & 0xff000000));
    }
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = map ? channel_at(at, channel) * map->of[channel] * (PER_STEP * PER_STEP)
                             : channel_at(at, channel) * PER_STEP;
    }
    return (floats)(glsl_pack_color(color) | (plain & 0xff000000));
}

static void map_slot(triangle_pack *pack, const gesso_drawable *drawable, gesso_model_slot slot) {
    const gesso_mesh_data *data = &drawable->mesh->arrays.data;
    const gesso_material_terms *terms = &drawable->object->terms;
    const float(*columns)[2] = terms->mappings[slot];
    bool is_second = terms->has_mappings && columns[3][0] > 0 && data->second_texcoords;
    float(*places)[2] = is_second ? data->second_texcoords : data->texcoords;
    pack_floats stored[3][2];
    for (int lane = 0; lane < GESSO_PACK_SIZE; lane++) {
#pragma GCC unroll 6
        for (int i = 0; i < 6; i++) {
            stored[i / 2][i % 2].each[lane] = places[pack->vertices[lane][i / 2]][i % 2];
        }
    }
    mapping *map = &pack->mappings[slot];
    for (int i = 0; i < 2 * PACK_VECTORS; i++) {
        int v = i / 2;
        int axis = i % 2;
        floats at[3];
        for (int corner = 0; corner < 3; corner++) {
            at[corner] = terms->has_mappings ? columns[0][axis] * stored[corner][0].vectors[v] +
                                                   columns[1][axis] * stored[corner][1].vectors[v] +
                                                   columns[2][axis]
                                             : stored[corner][axis].vectors[v];
        }
        map->first[axis].vectors[v] = at[0];
        floats second = map->sides[0][axis].vectors[v] = at[1] - at[0];
        floats third = map->sides[1][axis].vectors[v] = at[2] - at[0];
        for (int step = 0; step < 2; step++) {
            map->rates[step][axis].vectors[v] = pack->edges[1].rates[step].vectors[v] * second +
                                                pack->edges[2].rates[step].vectors[v] * third;
        }
    }
}

LANES_INLINE bool is_textured(const gesso_drawable *drawable) {
    return drawable->has_textures && drawable->mesh->arrays.data.texcoords;
}

static void map_triangles(triangle_pack *pack, const gesso_drawable *drawable) {
    for (int slot = 0; slot < GESSO_MODEL_SLOT_COUNT; slot++) {
        if (slot == 0 || (drawable->object->terms.has_mappings && drawable->texels[slot])) {
            map_slot(pack, drawable, (gesso_model_slot)slot);
        }
    }
    for (int i = 0; i < 2 * PACK_VECTORS; i++) {
        const edges *all = pack->edges;
        pack->area_rates[i % 2].vectors[i / 2] = all[0].rates[i % 2].vectors[i / 2] +
                                                 all[1].rates[i % 2].vectors[i / 2] +
                                                 all[2].rates[i % 2].vectors[i / 2];
    }
}

LANES_INLINE const mapping *mapping_of(const spot *at, gesso_model_slot slot) {
    return &at->shape.pack->mappings[at->copy->drawable->object->terms.has_mappings ? slot : 0];
}

LANES_INLINE void find_texcoords(const spot *at, const mapping *map, texcoords *found) {
    int lane = at->shape.lane;
    floats share = 1 / at->area;
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        floats past_first = at->weights[1] * map->sides[0][axis].each[lane] +
                            at->weights[2] * map->sides[1][axis].each[lane];
        found->at[axis] = map->first[axis].each[lane] + past_first;
#pragma GCC unroll 2
        for (int step = 0; step < 2; step++) {
            float growth = at->shape.pack->area_rates[step].each[lane];
            found->rates[step][axis] =
                (map->rates[step][axis].each[lane] - past_first * growth) * share;
        }
    }
}

LANES_INLINE floats length_of(const floats vector[3]) {
    return most(root(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]),
                spread(1e-30F));
}

/* The directions in which u grows and v shrinks, from the mesh's tangents. */
LANES_INLINE void follow_tangents(const spot *at, const floats normal[3], floats across[3],
                                  floats up[3]) {
    float(*stored)[4] = at->copy->drawable->mesh->arrays.data.tangents;
    const uint32_t *vertices = vertices_of(at->shape);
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
    const mapping *map = mapping_of(at, GESSO_MODEL_SLOT_NORMAL);
    triangle shape = at->shape;
    float u[2];
    float v[2];
    for (int side = 0; side < 2; side++) {
        u[side] = map->sides[side][0].each[shape.lane];
        v[side] = map->sides[side][1].each[shape.lane];
    }
    float area = u[0] * v[1] - u[1] * v[0];
    float sign = (float)((area > 0) - (area < 0));
    for (int i = 0; i < 3; i++) {
        float first = (corner_of(shape, 1, i) - corner_of(shape, 0, i)) * (i == 2 ? -sign : sign);
        float second = (corner_of(shape, 2, i) - corner_of(shape, 0, i)) * (i == 2 ? -sign : sign);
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
    if (at->copy->drawable->mesh->arrays.data.tangents) {
        follow_tangents(at, normal, across, up);
    } else {
        follow_sides(at, across, up);
    }
    float scale = at->copy->drawable->material->normal_scale;
    floats x = (map->of[0] - 127.5F) * scale / length_of(across);
    floats y = (map->of[1] - 127.5F) * scale / length_of(up);
    for (int i = 0; i < 3; i++) {
        normal[i] = across[i] * x + up[i] * y + normal[i] * (map->of[2] - 127.5F);
    }
}

/* White where there is none. `where` is that of the base colour. */
LANES_INLINE void read_map(const spot *at, gesso_model_slot slot, const texcoords *where,
                           flags wanted, channels *map) {
    const gesso_drawable *drawable = at->copy->drawable;
    const gesso_texels *texels = drawable->texels[slot];
    if (!texels) {
        map->of[0] = map->of[1] = map->of[2] = map->of[3] = spread(255);
        return;
    }
    texcoords own;
    if (slot != GESSO_MODEL_SLOT_BASE_COLOR && drawable->object->terms.has_mappings) {
        find_texcoords(at, mapping_of(at, slot), &own);
        where = &own;
    }
    filter(texels, where, wanted, map);
    bool is_color = slot == GESSO_MODEL_SLOT_BASE_COLOR || slot == GESSO_MODEL_SLOT_EMISSIVE;
    if (is_color && drawable->material->in_linear_light && !texels->sampling.is_srgb) {
        decode(map);
    }
}

LANES_INLINE void multiply_glow(const gesso_drawable *drawable, const channels *map,
                                floats glow[3]) {
    if (!drawable->material->in_linear_light) {
        for (int channel = 0; channel < 3; channel++) {
            glow[channel] *= map->of[channel] * PER_STEP;
        }
        return;
    }
    floats light[3];
    floats excess[3];
    for (int channel = 0; channel < 3; channel++) {
        floats product =
            drawable->object->terms.linear_emissive[channel] * map->of[channel] * PER_STEP;
        light[channel] = least(product, spread(1));
        excess[channel] = root(most(product, spread(1)));
    }
    glsl_to_srgb(light, glow);
    for (int channel = 0; channel < 3; channel++) {
        glow[channel] *= excess[channel];
    }
}

/* The first word of a material texel. The three factors multiply the material's own values. */
LANES_INLINE floats material_word(const gesso_drawable *drawable, floats metallic, floats roughness,
                                  floats cavity) {
    return (floats)glsl_pack_material((const floats[4]){
        metallic * drawable->metallic, roughness * drawable->roughness, cavity, spread(0)});
}

LANES_INLINE floats mapped_material(const spot *at, const texcoords *where, flags wanted) {
    const gesso_drawable *drawable = at->copy->drawable;
    const gesso_texels *const *texels = drawable->texels;
    channels map;
    read_map(at, GESSO_MODEL_SLOT_METALLIC_ROUGHNESS, where, wanted, &map);
    floats metallic = map.of[2] * PER_STEP;
    floats roughness = map.of[1] * PER_STEP;
    /* One image often holds both. */
    if (texels[GESSO_MODEL_SLOT_OCCLUSION] != texels[GESSO_MODEL_SLOT_METALLIC_ROUGHNESS] ||
        drawable->object->terms.has_mappings) {
        read_map(at, GESSO_MODEL_SLOT_OCCLUSION, where, wanted, &map);
    }
    return material_word(drawable, metallic, roughness,
                         1 + (map.of[0] * PER_STEP - 1) * drawable->material->occlusion_strength);
}

/* Sets the colour, the alpha and the material, and changes what else the textures bear on. The
 * normal is that of the front. */
static void apply_textures(const spot *at, flags wanted, fragments *found, floats glow[3]) {
    const gesso_drawable *drawable = at->copy->drawable;
    const gesso_texels *const *texels = drawable->texels;
    texcoords where;
    find_texcoords(at, at->shape.pack->mappings, &where);
    channels map;
    read_map(at, GESSO_MODEL_SLOT_BASE_COLOR, &where, wanted, &map);
    found->color = color_at(at, &map);
    found->alpha *= map.of[3] * PER_STEP;
    if (texels[GESSO_MODEL_SLOT_NORMAL]) {
        read_map(at, GESSO_MODEL_SLOT_NORMAL, &where, wanted, &map);
        bend_normal(at, &map, found->normal);
    }
    if (texels[GESSO_MODEL_SLOT_METALLIC_ROUGHNESS] || texels[GESSO_MODEL_SLOT_OCCLUSION]) {
        found->material[0] = mapped_material(at, &where, wanted);
    }
    if (texels[GESSO_MODEL_SLOT_EMISSIVE]) {
        read_map(at, GESSO_MODEL_SLOT_EMISSIVE, &where, wanted, &map);
        multiply_glow(drawable, &map, glow);
    }
}

/* Sets the last two words of the material texel, and the bit that says that they count. */
LANES_INLINE void add_radiance(const spot *at, flags is_back, const floats glow[3],
                               fragments *found) {
    found->material[0] = (floats)((ints)found->material[0] | 1);
    found->material[1] = (floats)glsl_pack_radiance(glow);
    if (!at->copy->drawable->lights_vertices) {
        return;
    }
    floats sides[2][3];
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        const pack_floats(*light)[3] = at->shape.pack->light[i / 3];
        int lane = at->shape.lane;
        sides[i / 3][i % 3] = blend(at->weights, light[0][i % 3].each[lane],
                                    light[1][i % 3].each[lane], light[2][i % 3].each[lane]);
    }
    for (int channel = 0; channel < 3; channel++) {
        sides[0][channel] = choose(is_back, sides[1][channel], sides[0][channel]);
    }
    found->material[2] = (floats)(glsl_pack_radiance(sides[0]) | 1U << 31);
}

/* All of a material that is more than one colour and two numbers. */
LANES_INLINE void apply_material(const spot *at, flags wanted, flags is_back, fragments *found) {
    const gesso_drawable *drawable = at->copy->drawable;
    floats glow[3];
    for (int channel = 0; channel < 3; channel++) {
        glow[channel] = spread(drawable->glows ? drawable->material->emissive[channel] : 0);
    }
    found->alpha = channel_at(at, 3) * PER_STEP;
    if (is_textured(drawable)) {
        apply_textures(at, wanted, found, glow);
    } else {
        found->color = color_at(at, NULL);
    }
    found->depth =
        choose(less(found->alpha, spread(drawable->alpha_cutoff)), spread(0), found->depth);
    if (drawable->glows || drawable->lights_vertices) {
        add_radiance(at, is_back, glow, found);
    }
}

#endif
