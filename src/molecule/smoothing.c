#include "molecule/smoothing.h"

#include "base/memory.h"
#include "molecule/bond_search.h"
#include "molecule/lattice.h"

#include <gesso/fit.h>

#include <stdlib.h>

/* Where the middle frame is laid on another: a turn, and then a shift. */
typedef struct overlay {
    mat3 turn, back;
    vec3 shift;
} overlay;

static overlay find_overlay(const gesso_smoothing *desc, const gesso_snapshot *other) {
    overlay found = {.turn = GLM_MAT3_IDENTITY_INIT};
    if (desc->fit_count > 0) {
        float transform[16];
        gesso_fit_superpose(desc->middle->positions, other->positions, desc->fit_atoms,
                            desc->fit_count, transform);
        for (size_t column = 0; column < 4; column++) {
            glm_vec3_copy(transform + 4 * column, column < 3 ? found.turn[column] : found.shift);
        }
    }
    glm_mat3_transpose_to(found.turn, found.back);
    return found;
}

/* Each atom takes the image that has moved most like its parent, so a molecule stays whole however
 * far it has gone. `forest` may be NULL. */
static void add_frame(const gesso_smoothing *desc, const gesso_snapshot *other,
                      const gesso_forest *forest, vec3 *moves, vec3 *smoothed) {
    overlay laid = find_overlay(desc, other);
    gesso_molecule box =
        gesso_as_periodic(&(gesso_molecule){.has_cell = other->has_cell, .cell = other->cell});
    gesso_lattice lattice = gesso_lattice_of(&box);
    for (uint32_t i = 0; i < desc->stored->atom_count; i++) {
        uint32_t atom = forest ? forest->steps[i][0] : i, parent = forest ? forest->steps[i][1] : i;
        vec3 move, shift;
        glm_mat3_mulv(laid.turn, desc->middle->positions[atom], move);
        glm_vec3_add(move, laid.shift, move);
        glm_vec3_sub(other->positions[atom], move, move);
        gesso_find_shift(&lattice, move, atom == parent ? GLM_VEC3_ZERO : moves[parent], shift);
        glm_vec3_add(move, shift, moves[atom]);
        glm_mat3_mulv(laid.back, moves[atom], move);
        glm_vec3_muladds(move, 1 / (float)desc->frame_count, smoothed[atom]);
    }
}

bool gesso_smooth(const gesso_smoothing *desc, float (*smoothed)[3], gesso_error *error) {
    const gesso_molecule *stored = desc->stored;
    bool has_forest = gesso_box_of(stored).is_periodic && !gesso_may_react(stored) &&
                      gesso_may_have_molecules(stored);
    gesso_topology *topology =
        gesso_topology_open(stored, has_forest ? GESSO_NEEDS_FOREST : 0, error);
    vec3 *moves = topology ? gesso_allocate(stored->atom_count, sizeof *moves, error) : NULL;
    memcpy(smoothed, stored->positions, stored->atom_count * sizeof *smoothed);
    for (size_t i = 0; moves && i < desc->frame_count; i++) {
        if (desc->frames[i] != desc->middle) {
            add_frame(desc, desc->frames[i], has_forest ? &topology->forest : NULL, moves,
                      smoothed);
        }
    }
    gesso_topology_close(topology);
    free(moves);
    return moves != NULL;
}
