/* Distances through the faces of a periodic box. */
#ifndef GESSO_MOLECULE_BOX_H
#define GESSO_MOLECULE_BOX_H

#include <cglm/mat3.h>
#include <gesso/molecule.h>

/* All zero is open space. */
typedef struct gesso_periodic_box {
    mat3 edges, inverse;
    bool is_periodic;
} gesso_periodic_box;

static inline gesso_periodic_box gesso_box_of(const gesso_molecule *molecule) {
    gesso_periodic_box box = {0};
    glm_mat3_copy((vec3 *)molecule->cell.vectors, box.edges);
    box.is_periodic = molecule->has_cell && fabsf(glm_mat3_det(box.edges)) > 0;
    if (box.is_periodic) {
        glm_mat3_inv(box.edges, box.inverse);
    }
    return box;
}

/* To the nearest image. In a slanted box that is exact only for distances much shorter than the
 * box, such as bonds. */
static inline float gesso_squared_image_distance(const gesso_periodic_box *box, const float a[3],
                                                 const float b[3]) {
    vec3 offset = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    float direct = glm_vec3_norm2(offset);
    if (!box->is_periodic) {
        return direct;
    }
    vec3 cells;
    glm_mat3_mulv((vec3 *)box->inverse, offset, cells);
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_muladds((float *)box->edges[axis], -rintf(cells[axis]), offset);
    }
    return fminf(direct, glm_vec3_norm2(offset));
}

#endif
