/* Drawing spheres and sticks, with the ray hits of shaders/common/ray_hits.glsl. Part of the
 * kernel.
 */
#ifndef GESSO_RENDER_CPU_SPHERES_H
#define GESSO_RENDER_CPU_SPHERES_H

#include "render/cpu/fragments.h"

typedef struct spheres {
    floats x, y, depth, radius;
} spheres;

LANES_INLINE spheres spread_sphere(const gesso_footprint *sphere) {
    return (spheres){spread(sphere->x), spread(sphere->y), spread(sphere->depth),
                     spread(sphere->radius)};
}

/* How far from a sphere's centre a ray passes, at the centre's depth. */
LANES_INLINE void find_aside(const floats plane[2], spheres sphere, bool perspective,
                             floats aside[2]) {
    aside[0] = (perspective ? plane[0] * sphere.depth : plane[0]) - sphere.x;
    aside[1] = (perspective ? plane[1] * sphere.depth : plane[1]) - sphere.y;
}

/* A bit for each ray that may enter its sphere before `depth`. This takes no root, and so rounds
 * differently from drawing; it errs towards yes. */
LANES_INLINE uint32_t reaches(floats plane_x, floats plane_y, floats depth, spheres sphere,
                              bool perspective) {
    const floats plane[2] = {plane_x, plane_y};
    floats aside[2];
    floats terms[3];
    find_aside(plane, sphere, perspective, aside);
    glsl_ray_quadratic(aside, plane, sphere.radius, perspective, terms);
    floats needed = most((sphere.depth - depth * DEPTH_SLACK) * terms[0] - terms[1], spread(0));
    return bits_of(less(needed * needed, terms[2] + sphere.radius * sphere.radius * 1e-4F));
}

LANES_INLINE fragments hit_sphere(rays at, spheres sphere, bool perspective) {
    floats aside[2];
    floats hit[4];
    find_aside(at.plane, sphere, perspective, aside);
    glsl_sphere_hit(aside, at.plane, sphere.radius, perspective, hit);
    return (fragments){sphere.depth - hit[2], {hit[0], hit[1], hit[2]}, .alpha = spread(1)};
}

LANES_INLINE void draw_spheres(tile *pixels, const work_list *list, const projected_pack *members,
                               const gesso_instance *instance, size_t first, variant kind) {
    for (uint32_t i = 0; keeps_depth_alone(pixels, kind) && i < list->count; i++) {
        gesso_footprint sphere = footprint_at(members, list->items[i] / CELLS);
        for (int v = 0; v < PACK_VECTORS; v++) {
            rays at = rays_at(pixels, list->items[i] % CELLS, v);
            keep_depth(pixels, at, hit_sphere(at, spread_sphere(&sphere), false).depth);
        }
    }
    if (keeps_depth_alone(pixels, kind)) {
        return;
    }
    /* Local copies stay in registers while the tile is written. */
    const gesso_instance copy = *instance;
    const gesso_drawable drawable = *copy.drawable;
    const uint32_t *colors = drawable.bounds->colors + first;
    const uint32_t *indices = drawable.bounds->indices + first;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        int member = list->items[i] / CELLS;
        gesso_footprint sphere = footprint_at(members, member);
        for (int v = 0; v < PACK_VECTORS; v++) {
            rays at = rays_at(pixels, list->items[i] % CELLS, v);
            fragments found = hit_sphere(at, spread_sphere(&sphere), kind.perspective);
            found.color = spread_bits((colors[member] & drawable.color_mask) + copy.color_add);
            found.id = spread_bits(indices[member] + copy.first_id);
            keep_fragments(pixels, at, &found, &drawable, 0, kind);
        }
    }
}

LANES_INLINE float dot3(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* From the middle to the second end, in view space. */
LANES_INLINE void find_half(const gesso_instance *copy, const gesso_stick *stick, float half[3]) {
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = dot3(copy->rows[axis], stick->half);
    }
}

/* A long stick covers little of its bound. This drops those of its cells, the list's from `first`
 * on, whose rays all pass wide of the plane through the eye and its axis. */
LANES_INLINE void drop_cells_beside(const tile *pixels, work_list *list, uint32_t first,
                                    const gesso_footprint *bound, const gesso_instance *copy,
                                    size_t place, bool perspective) {
    const gesso_drawable *drawable = copy->drawable;
    float nearest = perspective ? bound->depth - bound->radius : 1, half[3];
    if (!(nearest > 0)) {
        return;
    }
    find_half(copy, &drawable->object->sticks[drawable->bounds->indices[place]], half);
    double x = bound->x, y = bound->y, depth = perspective ? bound->depth : 1;
    double rise = perspective ? half[2] : 0;
    const double normal[3] = {y * rise - depth * half[1], depth * half[0] - x * rise,
                              x * half[1] - y * half[0]};
    double width = sqrt(normal[0] * normal[0] + normal[1] * normal[1] +
                        (perspective ? normal[2] * normal[2] : 0));
    double reach = drawable->object->stick_radius * copy->scales.radius * width / nearest +
                   (fabs(normal[0]) + fabs(normal[1])) * pixels->render->lens.step * CELL_SIDE / 2;
    double to_middle = (normal[0] + normal[1]) * pixels->render->lens.step * (CELL_SIDE - 1) / 2;
    uint32_t kept = first;
    for (uint32_t i = first, count = list->count; i < count; i++) {
        uint32_t cell = list->items[i] % CELLS;
        list->items[kept] = list->items[i];
        kept += fabs(normal[0] * pixels->plane_x[cell % COLUMNS].each[0] +
                     normal[1] * pixels->plane_y[cell / COLUMNS].each[0] + normal[2] + to_middle) <=
                reach;
    }
    list->count = kept;
}

LANES_INLINE void draw_sticks(tile *pixels, const work_list *list, const projected_pack *members,
                              const gesso_instance *copy, size_t first, variant kind) {
    const gesso_drawable *drawable = copy->drawable;
    const gesso_stick *sticks = drawable->object->sticks;
    float radius = drawable->object->stick_radius * copy->scales.radius;
    for (uint32_t i = 0; i < list->count; i++) {
        int member = list->items[i] / CELLS;
        const gesso_stick *stick = &sticks[drawable->bounds->indices[first + (size_t)member]];
        gesso_footprint middle = footprint_at(members, member);
        middle.radius = radius;
        float half[3];
        find_half(copy, stick, half);
        float length = sqrtf(dot3(half, half)) + 1e-30F;
        const floats axis[4] = {spread(half[0] / length), spread(half[1] / length),
                                spread(half[2] / length), spread(length)};
        for (int v = 0; v < PACK_VECTORS; v++) {
            rays at = rays_at(pixels, list->items[i] % CELLS, v);
            spheres sphere = spread_sphere(&middle);
            floats aside[2];
            find_aside(at.plane, sphere, kind.perspective, aside);
            floats along = glsl_stick_slide(aside, at.plane, sphere.radius, axis, kind.perspective);
            sphere.x += along * axis[0];
            sphere.y += along * axis[1];
            sphere.depth += along * axis[2];
            fragments found = hit_sphere(at, sphere, kind.perspective);
            flags is_first = less(along, spread(0));
            ints color = (ints)choose(is_first, spread_bits(stick->colors[0]),
                                      spread_bits(stick->colors[1]));
            ints index = (ints)choose(is_first, spread_bits(stick->indices[0]),
                                      spread_bits(stick->indices[1]));
            found.color = (floats)(((unsigned_ints)color & drawable->color_mask) + copy->color_add);
            found.id = (floats)((unsigned_ints)index + copy->first_id);
            keep_fragments(pixels, at, &found, drawable, 0, kind);
        }
    }
}

#endif
