/* Where rays meet spheres, sticks and triangles. Part of the kernel. */
#ifndef GESSO_SPLAT_LEAVES_H
#define GESSO_SPLAT_LEAVES_H

#include "splat/cells.h"

#include <float.h>

typedef struct spheres {
    floats x, y, depth, radius;
} spheres;

/* A ray enters a sphere (b + sqrt(discriminant)) / a in front of its centre. At the centre's depth
 * it passes at (x, y) from it. Measuring from there keeps small far spheres precise. */
typedef struct quadratic {
    floats x, y, a, b, discriminant;
} quadratic;

LANES_INLINE quadratic meet(floats plane_x, floats plane_y, spheres sphere, bool perspective) {
    floats x = (perspective ? plane_x * sphere.depth : plane_x) - sphere.x;
    floats y = (perspective ? plane_y * sphere.depth : plane_y) - sphere.y;
    floats inside = sphere.radius * sphere.radius - x * x - y * y;
    if (!perspective) {
        return (quadratic){x, y, spread(1), spread(0), inside};
    }
    floats a = plane_x * plane_x + plane_y * plane_y + 1;
    floats b = x * plane_x + y * plane_y;
    return (quadratic){x, y, a, b, b * b + a * inside};
}

/* A bit for each ray that may enter its sphere before `depth`. This takes no root, and so rounds
 * differently from drawing; it errs towards yes. */
LANES_INLINE uint32_t reaches(floats plane_x, floats plane_y, floats depth, spheres sphere,
                              bool perspective) {
    quadratic q = meet(plane_x, plane_y, sphere, perspective);
    floats needed = most((sphere.depth - depth * DEPTH_SLACK) * q.a - q.b, spread(0));
    return bits_of(less(needed * needed, q.discriminant + sphere.radius * sphere.radius * 1e-4F));
}

LANES_INLINE spheres spread_sphere(const gesso_footprint *sphere) {
    return (spheres){spread(sphere->x), spread(sphere->y), spread(sphere->depth),
                     spread(sphere->radius)};
}

LANES_INLINE floats spread_bits(uint32_t bits) {
    return (floats)((ints){0} + (int32_t)bits);
}

LANES_INLINE void keep(pack_floats *plane, int v, flags where, floats value) {
    plane->vectors[v] = choose(where, value, plane->vectors[v]);
}

/* A vector of pixels, and their rays. */
typedef struct rays {
    uint32_t cell;
    int vector;
    floats x, y; /* on the image plane */
} rays;

/* The colour and the id are integers. The normal's z is towards the viewer. */
typedef struct surfaces {
    floats depth, normal[3], color, id;
} surfaces;

LANES_INLINE rays rays_at(const tile *pixels, uint32_t cell, int vector) {
    return (rays){cell, vector, pixels->plane_x[cell % COLUMNS].vectors[vector],
                  pixels->plane_y[cell / COLUMNS].vectors[vector]};
}

/* Keeps what is nearer than the tile holds, and returns where that is. A depth of NaN or 0 is a
 * miss. */
LANES_INLINE flags keep_nearer(tile *pixels, rays at, const surfaces *found, uint32_t slot) {
    cell_surface *held = &pixels->surface[at.cell];
    /* Of equal depths the lower id wins, so that the order of drawing never shows. The next float
     * up is the next integer up. */
    floats limit = pixels->depth[at.cell].vectors[at.vector];
    floats tied = (floats)((ints)least(limit, spread(FLT_MAX)) + 1);
    flags goes_first = less_ints((ints)found->id, (ints)held->id.vectors[at.vector]);
    flags won = less(found->depth, choose(goes_first, tied, limit)) & less(spread(0), found->depth);
    keep(&pixels->depth[at.cell], at.vector, won, found->depth);
    keep(&held->normal[0], at.vector, won,
         (floats)(((ints)found->normal[0] & ~SLOT_BITS) | (int32_t)slot));
    keep(&held->normal[1], at.vector, won, found->normal[1]);
    keep(&held->normal[2], at.vector, won, found->normal[2]);
    keep(&held->color, at.vector, won, found->color);
    keep(&held->id, at.vector, won, found->id);
    return won;
}

LANES_INLINE surfaces hit_sphere(rays at, spheres sphere, bool perspective) {
    quadratic q = meet(at.x, at.y, sphere, perspective);
    if (!perspective) {
        floats z = root(q.discriminant);
        return (surfaces){sphere.depth - z, .normal = {q.x, q.y, z}};
    }
    floats z = (q.b + root(q.discriminant)) / q.a;
    return (surfaces){sphere.depth - z, .normal = {q.x - z * at.x, q.y - z * at.y, z}};
}

LANES_INLINE void draw_spheres(tile *pixels, const work_list *list, const projected_pack *members,
                               const gesso_placement *placement, size_t first, bool perspective) {
    const gesso_placement copy = *placement;
    const gesso_leaves leaves = *copy.leaves;
    const uint32_t *colors = leaves.set->colors + first;
    const uint32_t *indices = leaves.set->indices + first;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        int member = list->items[i] / CELLS;
        gesso_footprint sphere = footprint_at(members, member);
        for (int v = 0; v < PACK_VECTORS; v++) {
            rays at = rays_at(pixels, list->items[i] % CELLS, v);
            surfaces found = hit_sphere(at, spread_sphere(&sphere), perspective);
            found.color = spread_bits((colors[member] & leaves.color_mask) + copy.color_add);
            found.id = spread_bits(indices[member] + copy.first_id);
            keep_nearer(pixels, at, &found, leaves.slot);
        }
    }
}

LANES_INLINE float dot3(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* A stick is a sphere swept along an axis. This is how far along it lies the sphere that a ray
 * meets first: where the ray enters the endless cylinder, or else the nearer end. */
LANES_INLINE floats slide(rays at, spheres middle, const float axis[3], float half_length,
                          bool perspective) {
    quadratic q = meet(at.x, at.y, middle, perspective);
    floats start = q.x * axis[0] + q.y * axis[1];
    floats rate = perspective ? at.x * axis[0] + at.y * axis[1] + axis[2] : spread(axis[2]);
    floats a = most(q.a - rate * rate, spread(1e-7F));
    floats b = q.b - start * rate;
    floats c = q.x * q.x + q.y * q.y - start * start - middle.radius * middle.radius;
    floats along = start - rate * (b + root(most(b * b - a * c, spread(0)))) / a;
    return least(most(along, spread(-half_length)), spread(half_length));
}

LANES_INLINE void draw_sticks(tile *pixels, const work_list *list, const projected_pack *members,
                              const gesso_placement *copy, size_t first, bool perspective) {
    const gesso_leaves *leaves = copy->leaves;
    for (uint32_t i = 0; i < list->count; i++) {
        int member = list->items[i] / CELLS;
        const gesso_stick *stick = &leaves->sticks[leaves->set->indices[first + (size_t)member]];
        gesso_footprint middle = footprint_at(members, member);
        middle.radius = leaves->stick_radius * copy->scales.radius;
        float axis[3] = {dot3(copy->rows[0], stick->half), dot3(copy->rows[1], stick->half),
                         dot3(copy->rows[2], stick->half)};
        float half_length = sqrtf(dot3(axis, axis)) + 1e-30F;
        for (int k = 0; k < 3; k++) {
            axis[k] /= half_length;
        }
        for (int v = 0; v < PACK_VECTORS; v++) {
            rays at = rays_at(pixels, list->items[i] % CELLS, v);
            spheres sphere = spread_sphere(&middle);
            floats along = slide(at, sphere, axis, half_length, perspective);
            sphere.x += along * axis[0];
            sphere.y += along * axis[1];
            sphere.depth += along * axis[2];
            surfaces found = hit_sphere(at, sphere, perspective);
            flags is_first = less(along, spread(0));
            ints color = (ints)choose(is_first, spread_bits(stick->colors[0]),
                                      spread_bits(stick->colors[1]));
            ints index = (ints)choose(is_first, spread_bits(stick->indices[0]),
                                      spread_bits(stick->indices[1]));
            found.color = (floats)(((unsigned_ints)color & leaves->color_mask) + copy->color_add);
            found.id = (floats)((unsigned_ints)index + copy->first_id);
            keep_nearer(pixels, at, &found, leaves->slot);
        }
    }
}

#endif
