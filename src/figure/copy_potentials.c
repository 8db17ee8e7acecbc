/* Coulomb's law in an assembly, where each copy feels the charges of all. */
#include "figure/figure.h"
#include "spatial/box.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* A copy is far where its middle is this many times as far as it would be if it touched. */
static const float FAR = 1.3F;
/* Copies that see the middle of all within this many ångströms of one place are alike. */
static const float SAME_PLACE = 0.5F;

/* The charges of a group's atoms, as stored. */
typedef struct charged_group {
    gesso_charges all;
    gesso_ball poles[2]; /* the sum of each sign, at its centre */
    gesso_box box;
} charged_group;

static bool list_charges(const gesso_drawing *drawing, const gesso_atom_group *group,
                         charged_group *found) {
    for (size_t i = 0; i < group->atom_count; i++) {
        float *at = (float *)drawing->molecule->positions[group->atoms[i]];
        gesso_ball charge = {{at[0], at[1], at[2]}, drawing->charges[group->atoms[i]]};
        gesso_box_grow(&found->box, at, at);
        if (charge.radius == 0) {
            continue;
        }
        gesso_ball *pole = &found->poles[charge.radius > 0];
        pole->radius += charge.radius;
        glm_vec3_lerp(pole->center, at, charge.radius / pole->radius, pole->center);
        if (!GESSO_APPEND(found->all, charge, drawing->error)) {
            return false;
        }
    }
    return true;
}

static void bound(gesso_box box, gesso_ball *ball) {
    glm_vec3_center(box.min, box.max, ball->center);
    ball->radius = glm_vec3_distance(box.min, box.max) / 2;
}

/* A far copy counts as its two poles. */
static bool add_copy(const charged_group *group, mat4 move, gesso_ball target,
                     gesso_charges *charges, gesso_error *error) {
    gesso_ball own;
    bound(group->box, &own);
    glm_mat4_mulv3(move, own.center, 1, own.center);
    bool is_far = glm_vec3_distance(own.center, target.center) > FAR * (own.radius + target.radius);
    const gesso_ball *added = is_far ? group->poles : group->all.items;
    bool ok = true;
    for (size_t i = 0; ok && i < (is_far ? 2 : group->all.count); i++) {
        gesso_ball charge = added[i];
        glm_mat4_mulv3(move, charge.center, 1, charge.center);
        ok = GESSO_APPEND(*charges, charge, error);
    }
    return ok;
}

static void invert(const float transform[16], mat4 inverse) {
    memcpy(inverse, transform, sizeof(mat4));
    glm_mat4_inv(inverse, inverse);
}

bool gesso_gather_charges(const gesso_drawing *drawing, const gesso_selected *sources,
                          const float transform[16], const gesso_mesh_data *mesh,
                          gesso_charges *charges) {
    gesso_box box = GESSO_EMPTY_BOX;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        gesso_box_grow(&box, mesh->positions[i], mesh->positions[i]);
    }
    gesso_ball target;
    bound(box, &target);
    mat4 to_copy, move;
    invert(transform, to_copy);
    bool ok = true;
    for (size_t i = 0; ok && i < sources->group_count; i++) {
        const gesso_atom_group *group = &sources->groups[i];
        charged_group found = {.box = GESSO_EMPTY_BOX};
        ok = list_charges(drawing, group, &found);
        for (size_t k = 0; ok && k < group->copy_count; k++) {
            float placed[16];
            gesso_multiply(drawing->figure->transform, group->transforms[k], placed);
            gesso_multiply((float *)to_copy, placed, (float *)move);
            ok = add_copy(&found, move, target, charges, drawing->error);
        }
        free(found.all.items);
    }
    return ok;
}

/* Where each copy sees the middle of all. Symmetry about that middle leaves it in one place. */
static void find_viewpoints(gesso_copies copies, const float point[3], vec3 *viewpoints) {
    vec3 middle = {0};
    mat4 move;
    for (size_t i = 0; i < copies.count; i++) {
        memcpy(move, copies.transforms + 16 * i, sizeof move);
        glm_mat4_mulv3(move, (float *)point, 1, viewpoints[i]);
        glm_vec3_lerp(middle, viewpoints[i], 1 / (float)(i + 1), middle);
    }
    for (size_t i = 0; i < copies.count; i++) {
        invert(copies.transforms + 16 * i, move);
        glm_mat4_mulv3(move, middle, 1, viewpoints[i]);
    }
}

/* By farthest-first traversal (Gonzalez, 1985). */
size_t *gesso_find_like_copies(gesso_copies copies, const float point[3], size_t most_kinds,
                               gesso_error *error) {
    vec3 *viewpoints = gesso_allocate(copies.count, sizeof *viewpoints, error);
    size_t *leaders = viewpoints ? gesso_allocate(copies.count, sizeof *leaders, error) : NULL;
    if (leaders) {
        find_viewpoints(copies, point, viewpoints);
    }
    float farthest = INFINITY;
    for (size_t kinds = 0, next = 0; leaders && kinds < most_kinds && farthest > SAME_PLACE;
         kinds++) {
        size_t leader = next;
        farthest = 0;
        for (size_t i = 0; i < copies.count; i++) {
            float to_earlier = glm_vec3_distance(viewpoints[i], viewpoints[leaders[i]]);
            float distance =
                fminf(glm_vec3_distance(viewpoints[i], viewpoints[leader]), to_earlier);
            leaders[i] = distance < to_earlier ? leader : leaders[i];
            next = distance > farthest ? i : next;
            farthest = fmaxf(distance, farthest);
        }
    }
    free(viewpoints);
    return leaders;
}
