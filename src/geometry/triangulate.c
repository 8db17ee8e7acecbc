/* Ear clipping, in the coordinate plane that the polygon faces most. */
#include "geometry/triangulate.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    MOST_TESTS = 500000000
};

typedef struct corner {
    double x, y;
    uint32_t previous, next;
    bool is_clipped;
} corner;

typedef struct outline {
    corner *corners;
    /* Only a corner that is not convex can lie in an ear. */
    uint32_t *blockers;
    size_t blocker_count, tests;
} outline;

static gesso_vector polygon_normal(const gesso_vector *positions, const uint32_t *vertices,
                                   size_t count, bool *is_fan) {
    gesso_vector first = positions[vertices[0]];
    gesso_vector sum = {0};
    *is_fan = true;
    for (size_t i = 2; i < count; i++) {
        gesso_vector part =
            gesso_vector_cross(gesso_vector_subtract(positions[vertices[i - 1]], first),
                               gesso_vector_subtract(positions[vertices[i]], first));
        *is_fan &= i == 2 || gesso_vector_dot(part, sum) > 0;
        sum = gesso_vector_add_scaled(sum, part, 1);
    }
    return sum;
}

/* Drops the normal's largest axis, so that the outline runs anticlockwise. */
static corner project(gesso_vector point, gesso_vector normal) {
    if (fabs(normal.z) >= fabs(normal.x) && fabs(normal.z) >= fabs(normal.y)) {
        return (corner){.x = point.x, .y = normal.z < 0 ? -point.y : point.y};
    }
    if (fabs(normal.x) >= fabs(normal.y)) {
        return (corner){.x = point.y, .y = normal.x < 0 ? -point.z : point.z};
    }
    return (corner){.x = point.z, .y = normal.y < 0 ? -point.x : point.x};
}

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const corner *corners, uint32_t at) {
    return turn(&corners[corners[at].previous], &corners[at], &corners[corners[at].next]);
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(outline *polygon, uint32_t at) {
    const corner *b = &polygon->corners[at];
    const corner *a = &polygon->corners[b->previous];
    const corner *c = &polygon->corners[b->next];
    polygon->tests++;
    double area = turn(a, b, c);
    if (area <= 0) {
        /* A repeated corner or a spike encloses nothing, and would hide the true turn beside it. */
        return area == 0 && (a->x - b->x) * (c->x - b->x) + (a->y - b->y) * (c->y - b->y) >= 0;
    }
    for (size_t i = 0; i < polygon->blocker_count; i++) {
        const corner *other = &polygon->corners[polygon->blockers[i]];
        polygon->tests++;
        if (!other->is_clipped && turn(c, a, other) >= 0 && turn(a, b, other) >= 0 &&
            turn(b, c, other) >= 0 && !coincide(other, a) && !coincide(other, b) &&
            !coincide(other, c)) {
            return false;
        }
    }
    return true;
}

static bool clip_ears(outline *polygon, size_t count, uint32_t (*triangles)[3]) {
    corner *corners = polygon->corners;
    uint32_t at = 0;
    for (size_t left = count; left >= 3; left--) {
        /* An outline that crosses itself may have no ear, and then any corner goes. */
        for (size_t tried = 0; left > 3 && tried < left && !is_ear(polygon, at); tried++) {
            if (polygon->tests > MOST_TESTS) {
                return false;
            }
            at = corners[at].next;
        }
        corner *ear = &corners[at];
        uint32_t *triangle = triangles[count - left];
        triangle[0] = ear->previous;
        triangle[1] = at;
        triangle[2] = ear->next;
        ear->is_clipped = true;
        corners[ear->previous].next = ear->next;
        corners[ear->next].previous = ear->previous;
        at = corners[ear->next].next;
    }
    return true;
}

bool gesso_triangulate(const gesso_vector *positions, const uint32_t *vertices, size_t count,
                       uint32_t (*triangles)[3], gesso_error *error) {
    bool is_fan = true;
    gesso_vector normal = {0};
    if (count > 3) {
        normal = polygon_normal(positions, vertices, count, &is_fan);
    }
    if (is_fan) {
        for (uint32_t i = 0; i + 2 < count; i++) {
            triangles[i][0] = 0;
            triangles[i][1] = i + 1;
            triangles[i][2] = i + 2;
        }
        return true;
    }
    outline polygon = {.corners = gesso_allocate(count, sizeof(corner), error),
                       .blockers = gesso_allocate(count, sizeof(uint32_t), error)};
    bool ok = polygon.corners && polygon.blockers;
    for (size_t i = 0; ok && i < count; i++) {
        polygon.corners[i] = project(positions[vertices[i]], normal);
        polygon.corners[i].previous = (uint32_t)((i + count - 1) % count);
        polygon.corners[i].next = (uint32_t)((i + 1) % count);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        if (turn_at(polygon.corners, i) <= 0) {
            polygon.blockers[polygon.blocker_count++] = i;
        }
    }
    ok = ok && (clip_ears(&polygon, count, triangles) ||
                gesso_fail(error, "a concave face of %zu corners is too intricate", count));
    free(polygon.corners);
    free(polygon.blockers);
    return ok;
}
