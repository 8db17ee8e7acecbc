/* The triangles of marching cubes for each pattern of inside corners. */
#ifndef GESSO_VOLUME_CUBE_CASES_H
#define GESSO_VOLUME_CUBE_CASES_H

#include <stdint.h>

enum {
    GESSO_CUBE_CASES = 256,
    GESSO_MOST_CUBE_TRIANGLES = 5
};

/* Corner x + 2y + 4z is that bit of a pattern. An edge is 8 * its axis + its lower corner. */
typedef struct gesso_cube_case {
    uint8_t triangle_count;
    uint8_t edges[GESSO_MOST_CUBE_TRIANGLES][3]; /* anticlockwise from outside */
} gesso_cube_case;

void gesso_list_cube_cases(gesso_cube_case cases[GESSO_CUBE_CASES]);

#endif
