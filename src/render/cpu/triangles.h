/* Drawing triangles. Part of the kernel. */
#ifndef GESSO_RENDER_CPU_TRIANGLES_H
#define GESSO_RENDER_CPU_TRIANGLES_H

#include "render/cpu/materials.h"

/* Where a triangle's box is smaller, trying all of it is quicker than finding its edges. */
enum {
    LARGE_TRIANGLE_PIXELS = 64,
    VAST_PIXELS = 1 << 17 /* across; floats are then a hundredth of a pixel apart */
};

/* How near the eye a triangle is cut off, as a share of its extent. */
static const float NEAREST_SHARE = 1e-5F;

/* What all the triangles of one copy share. */
typedef struct triangle_frame {
    const gesso_instance *copy;
    float normal_rows[3][3]; /* the inverse transpose, but for a positive factor */
    floats material;         /* the first word of a material texel, before any texture */
} triangle_frame;

LANES_INLINE triangle_frame frame_of(const gesso_instance *copy) {
    triangle_frame frame = {copy, .material = material_word(copy->drawable->material, spread(255),
                                                            spread(255), spread(255))};
    const float(*rows)[4] = copy->rows;
    for (int i = 0; i < 3; i++) {
        const float *a = rows[(i + 1) % 3];
        const float *b = rows[(i + 2) % 3];
        for (int j = 0; j < 3; j++) {
            frame.normal_rows[i][j] =
                a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
        }
    }
    float outward = copy->drawable->mesh->arrays.normals_oppose_winding ? -1 : 1;
    float scale = front_sign(copy) * outward / (copy->scales.bound * copy->scales.bound);
    for (int i = 0; i < 9; i++) {
        frame.normal_rows[i / 3][i % 3] *= i / 3 == 2 ? scale : -scale;
    }
    return frame;
}

LANES_INLINE void turn_normal(const triangle_frame *frame, const floats local[3],
                              floats normal[3]) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *row = frame->normal_rows[i];
        normal[i] = local[0] * row[0] + local[1] * row[1] + local[2] * row[2];
    }
}

/* 0 where the triangle is not to be seen. */
LANES_INLINE floats shown_depth(const tile *pixels, rays at, const spot *place, flags is_back,
                                bool perspective, bool is_plain) {
    const gesso_drawable *drawable = place->copy->drawable;
    floats depth = depth_at(at, place->shape, place->weights, perspective);
    depth = choose(less(spread(place->shape->nearest), depth), depth, spread(0));
    if (drawable->is_one_sided) {
        depth = choose(is_back, spread(0), depth);
    }
    if (drawable->is_cut) {
        floats scale = perspective ? depth : spread(1);
        const floats point[3] = {at.plane[0] * scale, at.plane[1] * scale, depth};
        depth = choose(less(cut_distance(pixels->window.cut, point), spread(0)), depth, spread(0));
    }
    return !is_plain && drawable->glows ? depth * GESSO_GLOW_DEPTH_SCALE : depth;
}

/* A plain triangle has no texture, mask, glow or light at its vertices. */
LANES_INLINE void draw_triangle(tile *pixels, rays at, const triangle *shape,
                                const triangle_frame *frame, variant kind, bool is_plain) {
    const gesso_drawable *drawable = frame->copy->drawable;
    const gesso_mesh_arrays *mesh = &drawable->mesh->arrays;
    const uint32_t *vertices = shape->vertices;
    spot place = {.shape = shape, .copy = frame->copy};
    place.area = weigh(at, shape, place.weights, kind.perspective);
    flags is_back = less(place.area * front_sign(frame->copy), spread(0));
    fragments found = {shown_depth(pixels, at, &place, is_back, kind.perspective, is_plain),
                       .material = {frame->material}};
    floats held = pixels->depth[at.cell].vectors[at.vector];
    flags may_show = less(found.depth, held * DEPTH_SLACK) & less(spread(0), found.depth);
    if ((!is_plain || kind.is_translucent) && !bits_of(may_show)) {
        return;
    }
    floats local[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        local[i] = blend(place.weights, mesh->data.normals[vertices[0]][i],
                         mesh->data.normals[vertices[1]][i], mesh->data.normals[vertices[2]][i]);
    }
    turn_normal(frame, local, found.normal);
    uint32_t index = mesh->hit_indices ? mesh->hit_indices[vertices[2]] : 0;
    found.id = spread_bits(index + frame->copy->first_id);
    if (is_plain) {
        found.color = color_at(&place, NULL);
        found.alpha = channel_at(&place, 3) * PER_STEP;
    } else {
        apply_material(&place, may_show, is_back, &found);
    }
    found.alpha = drawable->is_blended ? found.alpha : spread(1);
    for (int i = 0; i < 3; i++) {
        found.normal[i] = choose(is_back, -found.normal[i], found.normal[i]);
    }
    keep_fragments(pixels, at, &found, drawable, is_plain ? 1 : pixels->material_words, kind);
}

LANES_INLINE void draw_listed(tile *pixels, const work_list *list, const triangle *shapes,
                              const gesso_instance *copy, variant kind, bool is_plain) {
    triangle_frame frame = frame_of(copy);
    for (uint32_t i = 0; i < list->count; i++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            draw_triangle(pixels, rays_at(pixels, list->items[i] % CELLS, v),
                          &shapes[list->items[i] / CELLS], &frame, kind, is_plain);
        }
    }
}

LANES_INLINE void take_triangle(const triangle_pack *pack, int member, const gesso_instance *copy,
                                const tile *pixels, triangle *shape, bool perspective) {
    shape->vertices = pack->vertices[member];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        shape->corners[i / 3][i % 3] = pack->corners[i / 3][i % 3].each[member];
    }
    for (int corner = 0; corner < 3; corner++) {
        __builtin_prefetch(copy->drawable->mesh->arrays.data.normals[shape->vertices[corner]]);
    }
    float extent = pack->extent.each[member];
    shape->nearest = perspective ? NEAREST_SHARE * extent : 0;
    shape->is_vast =
        extent * pixels->window.scale > VAST_PIXELS * (perspective ? pack->front.each[member] : 1);
    if (shape->is_vast) {
        find_plane(shape, perspective);
    }
}

/* Diffuse light on both sides of one corner of each triangle, as in the GL back end's vertex
 * shader. */
static void light_corners(const gesso_render *render, const floats position[3], floats normal[3],
                          floats light[2][3]) {
    floats shrink = 1 / length_of(normal);
    for (int side = 0; side < 2; side++, shrink = spread(-1)) {
        for (int i = 0; i < 3; i++) {
            normal[i] *= shrink;
            light[side][i] = spread(0);
        }
        for (size_t index = 0; index < render->scene->light_count; index++) {
            floats values[2][4];
            for (int i = 0; i < 8; i++) {
                values[i / 4][i % 4] = spread(render->lights[index][i / 4][i % 4]);
            }
            floats from[3];
            glsl_diffuse_from(values[0], values[1], position, normal,
                              render->scene->lights[index].is_point, from);
            for (int i = 0; i < 3; i++) {
                light[side][i] += from[i];
            }
        }
    }
}

static void light_vertices(const tile *pixels, const triangle_pack *pack, uint32_t shown,
                           const gesso_instance *copy, triangle shapes[GESSO_PACK_SIZE]) {
    triangle_frame frame = frame_of(copy);
    float(*normals)[3] = copy->drawable->mesh->arrays.data.normals;
    for (int corner = 0; corner < 3; corner++) {
        for (int v = 0; v < PACK_VECTORS; v++) {
            uint32_t lanes = shown >> v * LANES & ((1U << LANES) - 1);
            floats local[3] = {0};
            for (uint32_t bits = lanes; bits; bits &= bits - 1) {
                int lane = __builtin_ctz(bits);
                for (int i = 0; i < 3; i++) {
                    local[i][lane] = normals[pack->vertices[v * LANES + lane][corner]][i];
                }
            }
            const pack_floats *at = pack->corners[corner];
            floats normal[3];
            floats light[2][3];
            turn_normal(&frame, local, normal);
            light_corners(pixels->render,
                          (const floats[3]){at[0].vectors[v], at[1].vectors[v], -at[2].vectors[v]},
                          normal, light);
            for (; lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                for (int i = 0; i < 6; i++) {
                    shapes[v * LANES + lane].light[i / 3][corner][i % 3] =
                        light[i / 3][i % 3][lane];
                }
            }
        }
    }
}

LANES_INLINE void draw_triangles(tile *pixels, work_list *list, uint32_t shown,
                                 const gesso_instance *copy, size_t first, variant kind) {
    const gesso_drawable *drawable = copy->drawable;
    const bool perspective = kind.perspective;
    triangle_pack pack;
    place_triangles(copy, first, shown, &pack);
    float hidden = drawable->is_one_sided ? -front_sign(copy) : 0;
    uint32_t covering = 0;
    for (int v = 0; v < PACK_VECTORS; v++) {
        covering |= bits_of(bound_triangles(&pack, v, &pixels->window, hidden, perspective))
                    << v * LANES;
    }
    triangle shapes[GESSO_PACK_SIZE];
    list->count = 0;
    for (uint32_t bits = shown & covering; bits; bits &= bits - 1) {
        int member = __builtin_ctz(bits);
        triangle *shape = &shapes[member];
        take_triangle(&pack, member, copy, pixels, shape, perspective);
        float front = pack.front.each[member];
        gesso_footprint under = {.left = pack.first[0].each[member],
                                 .bottom = pack.first[1].each[member],
                                 .right = pack.last[0].each[member],
                                 .top = pack.last[1].each[member]};
        if (!drawable->has_textures &&
            (under.right - under.left) * (under.top - under.bottom) < LARGE_TRIANGLE_PIXELS) {
            list_cells(pixels, &under, front, false, (uint32_t)member * CELLS, list);
        } else {
            find_edges(pixels, shape, shape->edges, perspective);
            list_cells_within(pixels, &under, shape->edges, front, (uint32_t)member * CELLS, list);
        }
    }
    if (list->count == 0) {
        return;
    }
    if (drawable->lights_vertices) {
        light_vertices(pixels, &pack, shown & covering, copy, shapes);
    }
    bool has_radiance = drawable->glows || drawable->lights_vertices;
    pixels->material_words =
        GESSO_MAX(pixels->material_words, has_radiance ? GESSO_MATERIAL_WORDS : 1U);
    if (has_radiance || drawable->has_textures || drawable->alpha_cutoff > 0) {
        draw_listed(pixels, list, shapes, copy, kind, false);
    } else {
        draw_listed(pixels, list, shapes, copy, kind, true);
    }
}

#endif
