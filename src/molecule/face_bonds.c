/* The bonds by radii that lead through the faces of a periodic box. */
#include "molecule/bond_search.h"

#include "base/memory.h"
#include "molecule/elements.h"
#include "molecule/lattice.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

/* In ångströms: above a disulphide bond. */
static const float REACH = 2.7F;

/* Metals are left out: they would join the molecules that they touch into a network. */
static const uint8_t COVALENT_ELEMENTS[] = {
    GESSO_HYDROGEN, 5, 6, 7, 8, 9, 14, 15, 16, 17, 34, 35, 53};

enum {
    /* More atoms with no hydrogen are a mineral or a glass, whose spheres need no bonds. */
    MOST_SEARCHED_ATOMS = 20000
};

/* The atoms wrapped into the box, and then the images of those that are near a face. */
typedef struct wrapped_atoms {
    vec3 *points;
    uint32_t *atoms;
    size_t count, point_capacity, atom_capacity;
} wrapped_atoms;

bool gesso_may_have_molecules(const gesso_molecule *molecule) {
    bool may_have = molecule->bond_count > 0 || molecule->residues[0].name[0];
    size_t kinds = molecule->atom_count <= MOST_SEARCHED_ATOMS ? sizeof COVALENT_ELEMENTS : 1;
    for (size_t i = 0; !may_have && i < kinds; i++) {
        may_have = memchr(molecule->elements, COVALENT_ELEMENTS[i], molecule->atom_count);
    }
    return may_have;
}

static bool is_covalent(const gesso_bond_search *search, uint32_t atom) {
    const gesso_residue *residue = gesso_residue_of(search->molecule, atom);
    uint8_t element = search->molecule->elements[atom];
    return !gesso_is_lone_water(residue) && residue->kind != GESSO_RESIDUE_ION &&
           memchr(COVALENT_ELEMENTS, element, sizeof COVALENT_ELEMENTS) &&
           !(element == GESSO_HYDROGEN && search->is_listed[atom]);
}

static bool add_point(wrapped_atoms *list, uint32_t atom, const float point[3], vec3 shift,
                      gesso_error *error) {
    vec3 image;
    glm_vec3_add((float *)point, shift, image);
    size_t count = list->count + 1;
    if (!gesso_reserve(&list->points, &list->point_capacity, count, sizeof image, error) ||
        !gesso_reserve(&list->atoms, &list->atom_capacity, count, sizeof atom, error)) {
        return false;
    }
    glm_vec3_copy(image, list->points[list->count]);
    list->atoms[list->count++] = atom;
    return true;
}

/* Images of earlier images fill the edges and corners. */
static bool add_images(wrapped_atoms *list, const gesso_periodic_box *box, int axis,
                       gesso_error *error) {
    vec3 normal = {box->inverse[0][axis], box->inverse[1][axis], box->inverse[2][axis]};
    float inner = 0.5F - REACH * glm_vec3_norm(normal);
    bool ok = true;
    for (size_t i = 0, count = list->count; ok && box->axes >> axis & 1 && i < count; i++) {
        float place = glm_vec3_dot(normal, list->points[i]);
        if (fabsf(place) > inner) {
            vec3 shift;
            glm_vec3_scale((float *)box->edges[axis], place > 0 ? -1 : 1, shift);
            ok = add_point(list, list->atoms[i], list->points[i], shift, error);
        }
    }
    return ok;
}

static void bond_point(gesso_bond_search *search, const wrapped_atoms *list, const gesso_grid *grid,
                       size_t point) {
    const gesso_molecule *molecule = search->molecule;
    uint32_t atom = list->atoms[point];
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(grid, list->points[point], REACH, near);
    bool is_hydrogen = molecule->elements[atom] == GESSO_HYDROGEN;
    gesso_neighbor nearest = {GESSO_NO_ATOM, INFINITY};
    for (size_t i = 0; i < count; i++) {
        uint32_t other = list->atoms[near[i].index];
        if ((!is_hydrogen && other >= atom) ||
            !gesso_may_bond(search, atom, other, near[i].squared_distance)) {
            continue;
        }
        bool is_through = gesso_squared_distance(molecule->positions[atom],
                                                 molecule->positions[other]) > REACH * REACH;
        if (!is_hydrogen && is_through) {
            gesso_add_pair(search, &search->found[search->found_count - 1], atom, other);
        } else if (is_hydrogen && near[i].squared_distance < nearest.squared_distance) {
            nearest =
                (gesso_neighbor){is_through ? other : GESSO_NO_ATOM, near[i].squared_distance};
        }
    }
    if (nearest.index != GESSO_NO_ATOM) {
        gesso_add_pair(search, &search->found[search->found_count - 1], atom, nearest.index);
    }
}

/* Into the box round 0. The faces at which the file was split may lie anywhere in it. */
static bool wrap_atoms(wrapped_atoms *list, const gesso_bond_search *search, gesso_error *error) {
    const gesso_molecule *molecule = search->molecule;
    bool ok = true;
    for (uint32_t atom = 0; ok && atom < molecule->atom_count; atom++) {
        if (is_covalent(search, atom)) {
            vec3 shift;
            gesso_box_shift(&search->box, molecule->positions[atom], shift);
            ok = add_point(list, atom, molecule->positions[atom], shift, error);
        }
    }
    return ok;
}

bool gesso_add_face_bonds(gesso_bond_search *search, gesso_error *error) {
    /* In a smaller box two atoms could be bonded twice. */
    if (!search->box.is_periodic || !gesso_may_have_molecules(search->molecule) ||
        gesso_lattice_of(search->molecule).inner_squared < REACH * REACH) {
        return true;
    }
    wrapped_atoms list = {0};
    bool ok = wrap_atoms(&list, search, error);
    size_t own_count = list.count;
    for (int axis = 0; ok && axis < 3; axis++) {
        ok = add_images(&list, &search->box, axis, error);
    }
    uint32_t *heavy = ok ? gesso_allocate(list.count, sizeof *heavy, error) : NULL;
    size_t heavy_count = 0;
    for (uint32_t i = 0; heavy && i < list.count; i++) {
        heavy[heavy_count] = i;
        heavy_count += search->molecule->elements[list.atoms[i]] != GESSO_HYDROGEN;
    }
    gesso_grid grid = {0};
    ok = heavy && gesso_grid_build(&grid, list.points, heavy, heavy_count, 2 * REACH, error);
    for (size_t i = 0; ok && i < own_count; i++) {
        bond_point(search, &list, &grid, i);
    }
    gesso_grid_release(&grid);
    free(heavy);
    free(list.points);
    free(list.atoms);
    return ok;
}
