/* The images of a point in a periodic box of any shape. */
#ifndef GESSO_MOLECULE_LATTICE_H
#define GESSO_MOLECULE_LATTICE_H

#include "molecule/box.h"

enum {
    /* The shifts of up to one edge along each axis. */
    GESSO_NEIGHBOR_CELLS = 26,
    /* Of a truncated octahedron, which has the most. */
    GESSO_MOST_CELL_EDGES = 36
};

/* The compact (Wigner-Seitz) cell is all that is nearer to a point than to any of its images. */
typedef struct gesso_lattice {
    gesso_periodic_box box;
    gesso_periodic_box reduced;       /* the same lattice, from edges as short as they go */
    vec3 faces[GESSO_NEIGHBOR_CELLS]; /* the shift to the image behind each face of that cell */
    size_t face_count;
    float inner_squared; /* the squared radius of the largest ball in it */
} gesso_lattice;

gesso_lattice gesso_lattice_of(const gesso_molecule *molecule);

void gesso_find_far_shift(const gesso_lattice *lattice, const float offset[3], float shift[3]);

/* The sum of whole edges that takes `point` to its image nearest to `target`. */
static inline void gesso_find_shift(const gesso_lattice *lattice, const float point[3],
                                    const float target[3], float shift[3]) {
    vec3 offset = {point[0] - target[0], point[1] - target[1], point[2] - target[2]};
    glm_vec3_zero(shift);
    if (glm_vec3_norm2(offset) > lattice->inner_squared) {
        gesso_find_far_shift(lattice, offset, shift);
    }
}

/* The two ends of each edge of the molecule's cell, compact or not. Returns how many there are. */
size_t gesso_list_cell_edges(const gesso_molecule *molecule,
                             float edges[GESSO_MOST_CELL_EDGES][2][3]);

/* Appends those images of the points, in the neighbouring cells, that come within `reach` of the
 * molecule's bounds. `*points` is from malloc, and may move. */
bool gesso_add_images(const gesso_molecule *molecule, float reach, float (**points)[3],
                      size_t *count, gesso_error *error);

#endif
