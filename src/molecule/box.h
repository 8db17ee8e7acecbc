/* Distances through the faces of a periodic box. */
#ifndef GESSO_MOLECULE_BOX_H
#define GESSO_MOLECULE_BOX_H

#include <cglm/mat3.h>
#include <gesso/molecule.h>

/* All zero is open space. */
typedef struct gesso_periodic_box {
    mat3 edges, inverse;
    unsigned axes; /* a bit for each edge along which it repeats */
    bool is_periodic;
} gesso_periodic_box;

static inline gesso_periodic_box gesso_box_of(const gesso_molecule *molecule) {
    gesso_periodic_box box = {0};
    glm_mat3_copy((vec3 *)molecule->cell.vectors, box.edges);
    box.is_periodic =
        molecule->has_cell && molecule->cell.periodic_axes && isnormal(glm_mat3_det(box.edges));
    if (box.is_periodic) {
        glm_mat3_inv(box.edges, box.inverse);
        box.axes = molecule->cell.periodic_axes;
    }
    return box;
}

/* A copy of the struct in which a crystal's cell repeats as a box does. */
static inline gesso_molecule gesso_as_periodic(const gesso_molecule *molecule) {
    gesso_molecule copy = *molecule;
    copy.cell.periodic_axes = copy.cell.is_crystal ? GESSO_ALL_AXES : copy.cell.periodic_axes;
    return copy;
}

/* The distance between the two faces that an edge joins. */
static inline float gesso_box_thickness(const gesso_periodic_box *box, int axis) {
    vec3 normal = {box->inverse[0][axis], box->inverse[1][axis], box->inverse[2][axis]};
    return 1 / glm_vec3_norm(normal);
}

static inline void gesso_cell_middle(const gesso_cell *cell, float middle[3]) {
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] =
            cell->origin[axis] +
            (cell->vectors[0][axis] + cell->vectors[1][axis] + cell->vectors[2][axis]) / 2;
    }
}

/* The sum of whole edges that brings an offset from the box's middle inside the box. */
static inline void gesso_box_shift(const gesso_periodic_box *box, const float offset[3],
                                   float shift[3]) {
    vec3 cells;
    glm_mat3_mulv((vec3 *)box->inverse, (float *)offset, cells);
    glm_vec3_zero(shift);
    for (int axis = 0; axis < 3; axis++) {
        if (box->axes >> axis & 1 && fabsf(cells[axis]) > 0.5F) {
            glm_vec3_muladds((float *)box->edges[axis], -rintf(cells[axis]), shift);
        }
    }
}

/* To the nearest image. In a slanted box that is exact only for distances much shorter than the
 * box, such as bonds. */
static inline float gesso_squared_image_distance(const gesso_periodic_box *box, const float a[3],
                                                 const float b[3]) {
    vec3 offset = {a[0] - b[0], a[1] - b[1], a[2] - b[2]}, shift;
    float direct = glm_vec3_norm2(offset);
    if (!box->is_periodic) {
        return direct;
    }
    gesso_box_shift(box, offset, shift);
    glm_vec3_add(offset, shift, offset);
    return fminf(direct, glm_vec3_norm2(offset));
}

#endif
