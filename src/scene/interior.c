/* A triangle is cut along the lines of a square grid, and each cell again along borders. */
#include "scene/interior.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A triangle in a square has at most 7 corners, and rounding could give it three times that. */
    MOST_CORNERS = 24
};

/* In radii. Borders are found exactly, so a cell need only be smaller than a sphere's region. */
static const float LEAST_CELL = 0.3F, MOST_CELL = 2.5F;

typedef struct polygon {
    size_t count;
    gesso_claimed_point corners[MOST_CORNERS];
} polygon;

typedef struct painter {
    const gesso_interior *interior;
    float cell;
    uint32_t last_sphere;
    gesso_cap_corners *painted;
    gesso_error *error;
} painter;

gesso_interior *gesso_interior_create(size_t sphere_count, float spacing, gesso_error *error) {
    gesso_interior *made = gesso_allocate(1, sizeof *made, error);
    if (!made || !(made->centers = gesso_allocate(sphere_count, sizeof *made->centers, error)) ||
        !(made->radii = gesso_allocate(sphere_count, sizeof *made->radii, error)) ||
        !(made->keys = gesso_allocate(sphere_count, sizeof *made->keys, error)) ||
        !(made->hit_indices = gesso_allocate(sphere_count, sizeof *made->hit_indices, error))) {
        gesso_interior_destroy(made);
        return NULL;
    }
    made->spacing = spacing;
    made->spheres = (gesso_sphere_tree){sphere_count, (const float(*)[3])made->centers, made->radii,
                                        made->keys, .reach = INFINITY};
    return made;
}

void gesso_interior_destroy(gesso_interior *interior) {
    if (interior) {
        free(interior->spheres.nodes);
        free(interior->centers);
        free(interior->radii);
        free(interior->keys);
        free(interior->hit_indices);
        free(interior->lattice);
        free(interior);
    }
}

static uint32_t interpolate(const gesso_interior *interior, const float position[3]) {
    size_t first = 0, strides[3];
    float shares[3], sums[3] = {0};
    for (size_t axis = 0, stride = 1; axis < 3; stride *= interior->size[axis++]) {
        float at = glm_clamp((position[axis] - interior->origin[axis]) / interior->spacing, 0,
                             (float)interior->size[axis] - 1);
        size_t cell = GESSO_MIN((size_t)at, interior->size[axis] - 2);
        shares[axis] = at - (float)cell;
        strides[axis] = stride;
        first += cell * stride;
    }
    for (size_t corner = 0; corner < 8; corner++) {
        size_t at = first;
        float weight = 1;
        for (size_t axis = 0; axis < 3; axis++) {
            at += corner >> axis & 1 ? strides[axis] : 0;
            weight *= corner >> axis & 1 ? shares[axis] : 1 - shares[axis];
        }
        for (size_t channel = 0; channel < 3; channel++) {
            sums[channel] += weight * (float)(interior->lattice[at] >> 8 * channel & UINT8_MAX);
        }
    }
    return (uint32_t)(lrintf(sums[0]) | lrintf(sums[1]) << 8 | lrintf(sums[2]) << 16);
}

static uint32_t key_of(const gesso_interior *interior, uint32_t sphere) {
    return sphere == GESSO_NO_SPHERE ? interior->color_beyond : interior->keys[sphere];
}

static gesso_cap_corner corner_at(const gesso_interior *interior,
                                  const gesso_claimed_point *point) {
    const float *at = point->position;
    uint32_t key = interior->lattice ? interpolate(interior, at) : key_of(interior, point->sphere);
    return (gesso_cap_corner){
        {at[0], at[1], at[2]},
        point->sphere == GESSO_NO_SPHERE ? 0 : interior->hit_indices[point->sphere],
        {(uint8_t)(key >> 16), (uint8_t)(key >> 8), (uint8_t)key, UINT8_MAX},
        (uint8_t)(key >> 24)};
}

static bool add_fan(const painter *work, const gesso_claimed_point *points, size_t count) {
    gesso_cap_corners *painted = work->painted;
    if (!GESSO_RESERVE(*painted, painted->count + 3 * count, work->error)) {
        return false;
    }
    gesso_cap_corner corners[3];
    for (size_t i = 0; i < count; i++) {
        corners[GESSO_MIN(i, 2)] = corner_at(work->interior, &points[i]);
        if (i >= 2) {
            memcpy(painted->items + painted->count, corners, sizeof corners);
            painted->count += 3;
            corners[1] = corners[2];
        }
    }
    return true;
}

/* The ends are put in order, so that both cells on an edge get the same bits. */
static gesso_claimed_point cross_border(const painter *work, const gesso_claimed_point *one,
                                        const gesso_claimed_point *other) {
    gesso_claimed_point from = one->sphere < other->sphere ? *one : *other;
    gesso_claimed_point to = one->sphere < other->sphere ? *other : *one;
    glm_vec3_lerp(from.position, to.position, gesso_find_border(&work->interior->spheres, from, to),
                  from.position);
    return from;
}

/* Each run of corners with one key is closed by the borders at its ends, and where more than two
 * of those meet, by their middle. */
static bool add_cell(painter *work, polygon *cell) {
    const gesso_interior *interior = work->interior;
    gesso_claimed_point *corners = cell->corners, borders[MOST_CORNERS], middle = {0};
    for (size_t i = 0; !interior->lattice && i < cell->count; i++) {
        corners[i].sphere = work->last_sphere =
            gesso_nearest_sphere(&interior->spheres, corners[i].position, work->last_sphere);
    }
    size_t starts[MOST_CORNERS], count = 0;
    for (size_t i = 0, before = cell->count - 1; i < cell->count; before = i++) {
        if (key_of(interior, corners[before].sphere) != key_of(interior, corners[i].sphere)) {
            starts[count] = i;
            borders[count] = cross_border(work, &corners[before], &corners[i]);
            glm_vec3_lerp(middle.position, borders[count].position, 1 / (float)(count + 1),
                          middle.position);
            count++;
        }
    }
    bool ok = count > 0 || add_fan(work, corners, cell->count);
    for (size_t run = 0; ok && run < count; run++) {
        gesso_claimed_point outline[MOST_CORNERS + 2] = {middle, borders[run]};
        size_t length = 2, next = (run + 1) % count;
        for (size_t i = starts[run]; i != starts[next]; i = (i + 1) % cell->count) {
            outline[length++] = corners[i];
        }
        outline[0].sphere = outline[1].sphere = corners[starts[run]].sphere;
        outline[length] = borders[next];
        outline[length].sphere = outline[length - 1].sphere;
        size_t skipped = count == 2;
        ok = add_fan(work, outline + skipped, length + 1 - skipped);
    }
    return ok;
}

/* Sutherland and Hodgman's clipping, which keeps both sides: `rest` is left with the upper. An edge
 * is always met from below, so that both cells on it get the same bits. */
static void cut_off(polygon *rest, int axis, float at, polygon *lower) {
    gesso_claimed_point upper[MOST_CORNERS];
    size_t upper_count = lower->count = 0;
    for (size_t i = 0; i < rest->count; i++) {
        gesso_claimed_point *from = &rest->corners[i];
        gesso_claimed_point *to = &rest->corners[i + 1 < rest->count ? i + 1 : 0];
        bool is_above = from->position[axis] > at;
        *(is_above ? &upper[upper_count++] : &lower->corners[lower->count++]) = *from;
        if (is_above != (to->position[axis] > at)) {
            float *low = (is_above ? to : from)->position, *high = (is_above ? from : to)->position;
            gesso_claimed_point met = {.sphere = GESSO_NO_SPHERE};
            glm_vec3_lerp(low, high, (at - low[axis]) / (high[axis] - low[axis]), met.position);
            met.position[axis] = at;
            upper[upper_count++] = lower->corners[lower->count++] = met;
        }
    }
    memcpy(rest->corners, upper, upper_count * sizeof *upper);
    rest->count = upper_count;
}

/* The number of the first line of the grid that may cut it. */
static double first_line(const painter *work, const polygon *shape, int axis) {
    float lowest = INFINITY;
    for (size_t i = 0; i < shape->count; i++) {
        lowest = glm_min(lowest, shape->corners[i].position[axis]);
    }
    return floor((double)lowest / work->cell);
}

static bool add_strip(painter *work, polygon *strip, int axis) {
    double line = first_line(work, strip, axis);
    bool ok = true;
    while (ok && strip->count > 0) {
        polygon cell;
        cut_off(strip, axis, (float)(line++ * work->cell), &cell);
        ok = cell.count == 0 || add_cell(work, &cell);
    }
    return ok;
}

/* A surface's spacing is the root of about two pixels times a radius, so this is four pixels. */
static float choose_cell(const gesso_interior *interior) {
    float radius = interior->spheres.largest_radius, spacing = interior->spacing;
    return radius > 0 ? radius * glm_clamp(2 * glm_pow2(spacing / radius), LEAST_CELL, MOST_CELL)
                      : spacing;
}

bool gesso_interior_paint(gesso_interior *interior, const float triangle[3][3],
                          const double normal[3], gesso_cap_corners *painted, gesso_error *error) {
    if (!gesso_sphere_tree_build(&interior->spheres, error)) {
        return false;
    }
    painter work = {interior, choose_cell(interior), GESSO_NO_SPHERE, painted, error};
    /* The grid lies along the two axes that the cap spans best. */
    int across = fabs(normal[1]) > fabs(normal[0]);
    across = fabs(normal[2]) > fabs(normal[across]) ? 2 : across;
    int axis = (across + 1) % 3;
    polygon rest = {.count = 3};
    for (size_t i = 0; i < 3; i++) {
        const float *at = triangle[i];
        rest.corners[i] = (gesso_claimed_point){{at[0], at[1], at[2]}, GESSO_NO_SPHERE};
    }
    double line = first_line(&work, &rest, axis);
    bool ok = true;
    while (ok && rest.count > 0) {
        polygon strip;
        cut_off(&rest, axis, (float)(line++ * work.cell), &strip);
        ok = add_strip(&work, &strip, (across + 2) % 3);
    }
    return ok;
}
