/* Drawing triangles. Part of the kernel. */
#ifndef GESSO_RENDER_CPU_TRIANGLES_H
#define GESSO_RENDER_CPU_TRIANGLES_H

#include "render/cpu/materials.h"

enum {
    TILE_VECTORS = CELLS * PACK_VECTORS,
    VECTOR_ROWS = CELL_SIDE / PACK_VECTORS,
    FEW_ROWS = 4 /* of cells; finding which of so few are crossed costs more than trying them */
};

/* What all the triangles of one copy share. */
typedef struct triangle_frame {
    const gesso_instance *copy;
    float normal_rows[3][3]; /* the inverse transpose, but for a positive factor */
    floats material;         /* the first word of a material texel, before any texture */
} triangle_frame;

LANES_INLINE triangle_frame frame_of(const gesso_instance *copy) {
    triangle_frame frame = {
        copy, .material = material_word(copy->drawable, spread(1), spread(1), spread(1))};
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
    depth = choose(less(spread(place->shape.pack->nearest.each[place->shape.lane]), depth), depth,
                   spread(0));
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
LANES_INLINE void draw_triangle(tile *pixels, rays at, triangle shape, const triangle_frame *frame,
                                variant kind, bool is_plain) {
    const gesso_drawable *drawable = frame->copy->drawable;
    const gesso_mesh_arrays *mesh = &drawable->mesh->arrays;
    const uint32_t *vertices = vertices_of(shape);
    /* With initialisers, clearing these two would take a tenth of a textured triangle's time. */
    spot place;
    fragments found;
    place.shape = shape;
    place.copy = frame->copy;
    place.area = weigh(at, shape, place.weights, kind.perspective);
    flags is_back = less(place.area * front_sign(frame->copy), spread(0));
    found.depth = shown_depth(pixels, at, &place, is_back, kind.perspective, is_plain);
    found.material[0] = frame->material;
    found.material[1] = found.material[2] = spread(0);
    floats held = pixels->depth[at.cell].vectors[at.vector];
    flags may_show = less(found.depth, held * DEPTH_SLACK) & less(spread(0), found.depth);
    if (!is_plain && !bits_of(may_show)) {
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

/* Appends an item for each bit of `triangles`, four bits at a time and with no branch. */
LANES_INLINE uint32_t append_pairs(work_list *list, uint32_t count, uint32_t place,
                                   uint32_t triangles) {
    /* The places of the bits that are set in each number below 16. */
    static const uint16_t PLACES[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const uint64_t each = UINT64_MAX / UINT16_MAX;
#pragma GCC unroll 4
    for (uint32_t first = 0; first < GESSO_PACK_SIZE; first += 4) {
        uint32_t bits = triangles >> first & 15;
        uint64_t items;
        memcpy(&items, PLACES[bits], sizeof items);
        items = items * TILE_VECTORS + (first * TILE_VECTORS + place) * each;
        memcpy(&list->items[count], &items, sizeof items);
        count += (uint32_t)__builtin_popcount(bits);
    }
    return count;
}

/* For each triangle, a bit for each column of cells in which it may cover a pixel of one strip,
 * which is a vector high. Returns the bits of them all. */
LANES_INLINE uint32_t cover_strip(const triangle_pack *pack, const span_bounds bounds[],
                                  uint32_t strip, ints columns[PACK_VECTORS]) {
    ints all = {0};
    for (int v = 0; v < PACK_VECTORS; v++) {
        ints found = {0};
#pragma GCC unroll 4
        for (uint32_t y = 0; y < VECTOR_ROWS; y++) {
            found |= columns_in_row(&bounds[v], (float)(strip * VECTOR_ROWS + y));
        }
        ints box = pack->boxes.vectors[v];
        ints has_row = (ints)((unsigned_ints)box << (COLUMNS - 1 - strip / PACK_VECTORS)) >> 31;
        all |= columns[v] = found & box & has_row;
    }
    return any_bits(all);
}

/* Lists each triangle with each vector of pixels in the box where it may show. Nothing that matters
 * of it lies before `front`. */
LANES_INLINE void list_pairs(const tile *pixels, const triangle_pack *pack, uint32_t box,
                             float front, work_list *list, bool perspective) {
    span_bounds bounds[PACK_VECTORS];
    floats fronts[PACK_VECTORS];
    for (int v = 0; v < PACK_VECTORS; v++) {
        bounds[v] = find_span_bounds(pack, v, perspective);
        fronts[v] =
            most(pack->front.vectors[v], spread(front)) * (GESSO_GLOW_DEPTH_SCALE / DEPTH_SLACK);
    }
    uint32_t count = 0;
    uint32_t rows = box >> COLUMNS;
    if (__builtin_popcount(rows) > FEW_ROWS && (uint16_t)box) {
        float left = (float)(__builtin_ctz(box) * CELL_SIDE);
        float right = (float)((32 - __builtin_clz((uint16_t)box)) * CELL_SIDE - 1);
        ints crossed = {0};
        for (int v = 0; v < PACK_VECTORS; v++) {
            crossed |= rows_between(&bounds[v], left, right) &
                       (ints)((unsigned_ints)pack->boxes.vectors[v] >> COLUMNS);
        }
        rows &= any_bits(crossed);
    }
    for (; rows; rows &= rows - 1) {
        uint32_t row = (uint32_t)__builtin_ctz(rows);
        uint32_t open = pixels->open[row] & box;
        for (uint32_t part = 0; open && part < PACK_VECTORS; part++) {
            ints columns[PACK_VECTORS];
            uint32_t bits = cover_strip(pack, bounds, row * PACK_VECTORS + part, columns) & open;
            for (; bits; bits &= bits - 1) {
                uint32_t cell = row * COLUMNS + (uint32_t)__builtin_ctz(bits);
                floats farthest = spread(greatest_lane(pixels->depth[cell].vectors[part]));
                uint32_t triangles = 0;
                for (int v = 0; v < PACK_VECTORS; v++) {
                    flags covers = less_ints((ints){0}, columns[v] & (int32_t)(bits & -bits));
                    triangles |= bits_of(covers & less(fronts[v], farthest)) << v * LANES;
                }
                count = append_pairs(list, count, cell * PACK_VECTORS + part, triangles);
            }
        }
    }
    list->count = count;
}

LANES_INLINE rays rays_of_pair(const tile *pixels, uint32_t item) {
    return rays_at(pixels, item / PACK_VECTORS % CELLS, (int)(item % PACK_VECTORS));
}

LANES_INLINE void draw_pairs(tile *pixels, const work_list *list, const triangle_pack *pack,
                             const gesso_instance *copy, variant kind, bool is_plain) {
    triangle_frame frame = frame_of(copy);
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        draw_triangle(pixels, rays_of_pair(pixels, list->items[i]),
                      (triangle){pack, list->items[i] / TILE_VECTORS}, &frame, kind, is_plain);
    }
}

LANES_INLINE void draw_depths(tile *pixels, const work_list *list, const triangle_pack *pack,
                              const gesso_instance *copy) {
    const flags is_back = less(spread(0), spread(0));
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        rays at = rays_of_pair(pixels, list->items[i]);
        spot place = {.shape = {pack, list->items[i] / TILE_VECTORS}, .copy = copy};
        place.area = weigh(at, place.shape, place.weights, false);
        keep_depth(pixels, at, shown_depth(pixels, at, &place, is_back, false, true));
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
            floats values[3][4];
            for (int i = 0; i < 4; i++) {
                values[0][i] = spread(render->lights[index][0][i]);
                values[1][i] = spread(render->lights[index][1][i]);
                values[2][i] = spread(render->cones[index][0][i]);
            }
            floats from[3];
            glsl_diffuse_from(values[0], values[1], values[2], spread(render->cones[index][1][0]),
                              position, normal, render->scene->lights[index].is_point, from);
            for (int i = 0; i < 3; i++) {
                light[side][i] += from[i];
            }
        }
    }
}

static void light_vertices(const tile *pixels, triangle_pack *pack, const gesso_instance *copy) {
    triangle_frame frame = frame_of(copy);
    float(*normals)[3] = copy->drawable->mesh->arrays.data.normals;
    for (int corner = 0; corner < 3; corner++) {
        pack_floats stored[3];
        for (int i = 0; i < 3 * GESSO_PACK_SIZE; i++) {
            stored[i % 3].each[i / 3] = normals[pack->vertices[i / 3][corner]][i % 3];
        }
        for (int v = 0; v < PACK_VECTORS; v++) {
            const floats local[3] = {stored[0].vectors[v], stored[1].vectors[v],
                                     stored[2].vectors[v]};
            const pack_floats *at = pack->corners[corner];
            floats normal[3];
            floats light[2][3];
            turn_normal(&frame, local, normal);
            light_corners(pixels->render,
                          (const floats[3]){at[0].vectors[v], at[1].vectors[v], -at[2].vectors[v]},
                          normal, light);
            for (int i = 0; i < 6; i++) {
                pack->light[i / 3][corner][i % 3].vectors[v] = light[i / 3][i % 3];
            }
        }
    }
}

/* What is known of the vertices then arrives while the cells are tried. Neighbouring triangles
 * share most of it, and a cache line holds more vertices of the narrow arrays. */
LANES_INLINE void prefetch_vertices(const gesso_mesh_arrays *mesh, const triangle_pack *pack) {
#pragma GCC unroll 16
    for (int lane = 0; lane < GESSO_PACK_SIZE; lane++) {
        __builtin_prefetch(mesh->data.normals[pack->vertices[lane][lane % 3]]);
    }
    for (int lane = 1; mesh->data.colors && lane < GESSO_PACK_SIZE; lane += 2) {
        __builtin_prefetch(mesh->data.colors[pack->vertices[lane][2]]);
    }
    for (int lane = 1; mesh->hit_indices && lane < GESSO_PACK_SIZE; lane += 2) {
        __builtin_prefetch(&mesh->hit_indices[pack->vertices[lane][2]]);
    }
}

/* Draws a cluster whose bounding sphere has this footprint. */
LANES_INLINE void draw_triangles(tile *pixels, work_list *list, const gesso_footprint *bound,
                                 const gesso_instance *copy, size_t cluster, variant kind) {
    const gesso_drawable *drawable = copy->drawable;
    uint32_t box = cell_box(bound);
    if (!box_shows(pixels, box, (bound->depth - bound->radius) * GESSO_GLOW_DEPTH_SCALE)) {
        return;
    }
    triangle_pack pack;
    box &= set_up_triangles(pixels, copy, cluster, &pack, kind.perspective);
    bool wants_depth = keeps_depth_alone(pixels, kind) && drawable->alpha_cutoff == 0;
    if (!wants_depth) {
        prefetch_vertices(&drawable->mesh->arrays, &pack);
    }
    list_pairs(pixels, &pack, box, bound->depth - bound->radius, list, kind.perspective);
    if (wants_depth) {
        draw_depths(pixels, list, &pack, copy);
        return;
    }
    if (list->count == 0) {
        return;
    }
    if (drawable->lights_vertices) {
        light_vertices(pixels, &pack, copy);
    }
    if (is_textured(drawable)) {
        map_triangles(&pack, drawable);
    }
    bool has_radiance = drawable->glows || drawable->lights_vertices;
    pixels->material_words =
        GESSO_MAX(pixels->material_words, has_radiance ? GESSO_MATERIAL_WORDS : 1U);
    if (has_radiance || drawable->has_textures || drawable->alpha_cutoff > 0) {
        draw_pairs(pixels, list, &pack, copy, kind, false);
    } else {
        draw_pairs(pixels, list, &pack, copy, kind, true);
    }
}

#endif
