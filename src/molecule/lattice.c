#include "molecule/lattice.h"

#include "base/memory.h"

enum {
    /* Each of these loops ends within a few rounds, unless the box is all but flat. */
    MOST_ROUNDS = 32
};

/* Relative. Boxes are stored to about five digits, and smaller faces than this are rounding. */
static const float TOLERANCE = 1e-3F;

/* Returns false for a shift along an axis that is not periodic. */
static bool find_neighbor(const gesso_periodic_box *box, int index, vec3 shift) {
    int digits = index + (index >= GESSO_NEIGHBOR_CELLS / 2);
    glm_vec3_zero(shift);
    for (int axis = 0; axis < 3; axis++, digits /= 3) {
        if (digits % 3 != 1 && !(box->axes >> axis & 1)) {
            return false;
        }
        glm_vec3_muladds((float *)box->edges[axis], (float)(digits % 3 - 1), shift);
    }
    return true;
}

/* Gauss's reduction of each pair of edges: the same lattice, from edges as short as they go. */
static void shorten_edges(gesso_periodic_box *box) {
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        has_changed = false;
        for (int pair = 0; pair < 9; pair++) {
            float *edge = box->edges[pair / 3], *other = box->edges[pair % 3];
            float share = glm_vec3_dot(edge, other) / glm_vec3_norm2(other);
            if (edge != other && box->axes >> pair / 3 & box->axes >> pair % 3 & 1 &&
                fabsf(share) > 0.5F + TOLERANCE) {
                glm_vec3_muladds(other, -rintf(share), edge);
                has_changed = true;
            }
        }
    }
}

gesso_lattice gesso_lattice_of(const gesso_molecule *molecule) {
    gesso_lattice lattice = {gesso_box_of(molecule), .inner_squared = INFINITY};
    gesso_periodic_box reduced = lattice.box;
    vec3 shifts[GESSO_NEIGHBOR_CELLS];
    size_t count = 0;
    if (reduced.is_periodic) {
        shorten_edges(&reduced);
        glm_mat3_inv(reduced.edges, reduced.inverse);
    }
    lattice.reduced = reduced;
    for (int i = 0; i < GESSO_NEIGHBOR_CELLS; i++) {
        count += find_neighbor(&reduced, i, shifts[count]);
    }
    /* An image gives a face if the point halfway to it is nearer to no other (Voronoi, 1908). */
    for (size_t i = 0; i < count; i++) {
        bool is_face = true;
        for (size_t k = 0; is_face && k < count; k++) {
            is_face = k == i || glm_vec3_dot(shifts[i], shifts[k]) <
                                    (1 - TOLERANCE) * glm_vec3_norm2(shifts[k]);
        }
        if (is_face) {
            glm_vec3_copy(shifts[i], lattice.faces[lattice.face_count++]);
            lattice.inner_squared = fminf(lattice.inner_squared, glm_vec3_norm2(shifts[i]) / 4);
        }
    }
    return lattice;
}

void gesso_find_far_shift(const gesso_lattice *lattice, const float offset[3], float shift[3]) {
    gesso_box_shift(&lattice->box, offset, shift);
    vec3 rest;
    glm_vec3_add((float *)offset, shift, rest);
    bool is_outside = glm_vec3_norm2(rest) > lattice->inner_squared;
    for (int round = 0; is_outside && round < MOST_ROUNDS; round++) {
        is_outside = false;
        for (size_t i = 0; i < lattice->face_count; i++) {
            float *face = (float *)lattice->faces[i];
            if (2 * glm_vec3_dot(rest, face) > glm_vec3_norm2(face)) {
                glm_vec3_sub(rest, face, rest);
                glm_vec3_sub(shift, face, shift);
                is_outside = true;
            }
        }
    }
}

/* Clips the line in which two faces' planes meet by all the others. False if nothing is left. */
static bool find_edge(gesso_lattice *lattice, size_t first, size_t second, vec3 middle,
                      float ends[2][3]) {
    float *a = lattice->faces[first], *b = lattice->faces[second];
    vec3 along, across, point;
    glm_vec3_cross(a, b, along);
    if (glm_vec3_norm(along) < TOLERANCE * glm_vec3_norm(a) * glm_vec3_norm(b)) {
        return false;
    }
    glm_vec3_normalize(along);
    glm_vec3_cross(along, a, across);
    glm_vec3_scale(a, 0.5F, point);
    glm_vec3_muladds(
        across, (glm_vec3_norm2(b) / 2 - glm_vec3_dot(point, b)) / glm_vec3_dot(across, b), point);
    float range[2] = {-INFINITY, INFINITY};
    for (size_t i = 0; i < lattice->face_count; i++) {
        float *face = lattice->faces[i];
        float slope = glm_vec3_dot(along, face);
        float room = glm_vec3_norm2(face) / 2 - glm_vec3_dot(point, face);
        if (fabsf(slope) > TOLERANCE * glm_vec3_norm(face)) {
            range[slope > 0] = (slope > 0 ? fminf : fmaxf)(range[slope > 0], room / slope);
        } else if (room < -TOLERANCE * glm_vec3_norm2(face)) {
            return false;
        }
    }
    for (int end = 0; end < 2; end++) {
        glm_vec3_add(middle, point, ends[end]);
        glm_vec3_muladds(along, range[end], ends[end]);
    }
    return isfinite(range[1] - range[0]) && range[1] - range[0] > TOLERANCE * glm_vec3_norm(a);
}

size_t gesso_list_cell_edges(const gesso_molecule *molecule,
                             float edges[GESSO_MOST_CELL_EDGES][2][3]) {
    gesso_cell cell = molecule->cell;
    gesso_lattice lattice = gesso_lattice_of(molecule);
    vec3 middle;
    gesso_cell_middle(&cell, middle);
    size_t count = 0;
    for (size_t i = 0; cell.is_compact && i < lattice.face_count; i++) {
        for (size_t k = 0; k < i && count < GESSO_MOST_CELL_EDGES; k++) {
            count += find_edge(&lattice, i, k, middle, edges[count]);
        }
    }
    if (count > 0) {
        return count;
    }
    for (; count < 12; count++) {
        size_t axis = count / 4;
        glm_vec3_copy(cell.origin, edges[count][0]);
        glm_vec3_muladds(cell.vectors[(axis + 1) % 3], (float)(count & 1), edges[count][0]);
        glm_vec3_muladds(cell.vectors[(axis + 2) % 3], (float)(count >> 1 & 1), edges[count][0]);
        glm_vec3_add(edges[count][0], cell.vectors[axis], edges[count][1]);
    }
    return count;
}

bool gesso_add_images(const gesso_molecule *molecule, float reach, float (**points)[3],
                      size_t *count, gesso_error *error) {
    gesso_periodic_box box = gesso_box_of(molecule);
    if (!box.is_periodic) {
        return true;
    }
    vec3 min, max, shift;
    gesso_molecule_bounds(molecule, min, max);
    size_t own_count = *count, capacity = *count;
    for (int neighbor = 0; neighbor < GESSO_NEIGHBOR_CELLS; neighbor++) {
        bool is_image = find_neighbor(&box, neighbor, shift);
        for (size_t i = 0; is_image && i < own_count; i++) {
            vec3 image;
            glm_vec3_add((*points)[i], shift, image);
            bool is_near = true;
            for (int axis = 0; axis < 3; axis++) {
                is_near &= image[axis] >= min[axis] - reach && image[axis] <= max[axis] + reach;
            }
            if (!is_near) {
                continue;
            }
            if (!gesso_reserve(points, &capacity, *count + 1, sizeof image, error)) {
                return false;
            }
            glm_vec3_copy(image, (*points)[(*count)++]);
        }
    }
    return true;
}
