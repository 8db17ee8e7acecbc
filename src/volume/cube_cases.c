/* The surface's outline is traced on the cube's six faces, and each loop is filled with a fan. On a
 * face with two opposite corners inside, those are always kept apart, so neighbours agree. */
#include "volume/cube_cases.h"

#include <stdbool.h>
#include <string.h>

enum {
    EDGE_NUMBERS = 24,
    NO_EDGE = 0xFF
};

static uint8_t edge_between(unsigned a, unsigned b) {
    return (uint8_t)(8 * ((a ^ b) >> 1) + (a & b));
}

/* Links the edge by which a walk round the face comes inside to the one by which it next leaves. */
static void trace_face(unsigned pattern, unsigned axis, unsigned side, uint8_t next[EDGE_NUMBERS]) {
    unsigned u = 1U << (axis + 2 - side) % 3, v = 1U << (axis + 1 + side) % 3, base = side << axis;
    const unsigned corners[4] = {base, base | u, base | u | v, base | v};
    for (unsigned i = 0; i < 4; i++) {
        if (pattern >> corners[i] & 1 || !(pattern >> corners[(i + 1) % 4] & 1)) {
            continue;
        }
        unsigned last = i + 1;
        while (pattern >> corners[(last + 1) % 4] & 1) {
            last++;
        }
        next[edge_between(corners[i], corners[(i + 1) % 4])] =
            edge_between(corners[last % 4], corners[(last + 1) % 4]);
    }
}

static bool share_a_face(unsigned a, unsigned b) {
    return (7 & ~(1U << a / 8) & ~(1U << b / 8) & ~(a ^ b)) != 0;
}

/* A diagonal that lay in a face could be the neighbour's too, and have four triangles. */
static bool fans_through_the_cube(const uint8_t *loop, unsigned count, unsigned apex) {
    for (unsigned i = 2; i + 1 < count; i++) {
        if (share_a_face(loop[apex], loop[(apex + i) % count])) {
            return false;
        }
    }
    return true;
}

static void fill_loop(const uint8_t *loop, unsigned count, gesso_cube_case *result) {
    unsigned apex = 0;
    while (apex + 1 < count && !fans_through_the_cube(loop, count, apex)) {
        apex++;
    }
    for (unsigned i = 1; i + 1 < count; i++) {
        uint8_t *triangle = result->edges[result->triangle_count++];
        triangle[0] = loop[apex];
        triangle[1] = loop[(apex + i) % count];
        triangle[2] = loop[(apex + i + 1) % count];
    }
}

void gesso_list_cube_cases(gesso_cube_case cases[GESSO_CUBE_CASES]) {
    for (unsigned pattern = 0; pattern < GESSO_CUBE_CASES; pattern++) {
        uint8_t next[EDGE_NUMBERS];
        memset(next, NO_EDGE, sizeof next);
        for (unsigned face = 0; face < 6; face++) {
            trace_face(pattern, face / 2, face % 2, next);
        }
        cases[pattern] = (gesso_cube_case){0};
        for (unsigned first = 0; first < EDGE_NUMBERS; first++) {
            uint8_t loop[EDGE_NUMBERS];
            unsigned count = 0;
            for (unsigned edge = first; next[edge] != NO_EDGE; count++) {
                loop[count] = (uint8_t)edge;
                edge = next[edge];
                next[loop[count]] = NO_EDGE;
            }
            fill_loop(loop, count, &cases[pattern]);
        }
    }
}
