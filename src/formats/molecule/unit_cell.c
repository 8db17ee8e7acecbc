#include "formats/molecule/unit_cell.h"

#include "base/memory.h"
#include "spatial/neighbors.h"

#include <cglm/mat3.h>
#include <stdlib.h>

/* In ångströms. Nearer images of a site are one atom, on a special position or disordered about it.
 */
static const float SAME_PLACE = 0.4F;
/* A fraction this far below a whole number is that number, spoilt by rounding. */
static const double ROUNDING = 1e-6;

static bool is_among(const gesso_cell *cell, const vec3 fraction, vec3 *others, size_t count) {
    bool is_found = false;
    for (size_t i = 0; !is_found && i < count; i++) {
        vec3 offset;
        for (int axis = 0; axis < 3; axis++) {
            float step = fraction[axis] - others[i][axis];
            offset[axis] = step - (float)((step > 0.5F) - (step < -0.5F));
        }
        glm_mat3_mulv((vec3 *)cell->vectors, offset, offset);
        is_found = glm_vec3_norm2(offset) < SAME_PLACE * SAME_PLACE;
    }
    return is_found;
}

/* The fractions of a site's distinct images. Returns their count. */
static size_t find_orbit(const gesso_cell *cell, const gesso_symmetry *group,
                         const gesso_crystal_site *site, vec3 orbit[GESSO_MOST_OPERATORS]) {
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        for (int row = 0; row < 3; row++) {
            double value = (double)group->operators[i].shift[row] / GESSO_SHIFT_UNITS;
            for (int column = 0; column < 3; column++) {
                value += group->operators[i].rotation[row][column] * site->fraction[column];
            }
            orbit[count][row] = (float)fmax(value - floor(value + ROUNDING), 0);
        }
        count += !is_among(cell, orbit[count], orbit, count);
    }
    return count;
}

size_t gesso_count_cell_atoms(const gesso_asymmetric_unit *unit, const gesso_symmetry *group) {
    vec3 orbit[GESSO_MOST_OPERATORS];
    size_t count = 0;
    for (size_t i = 0; i < unit->site_count; i++) {
        count += find_orbit(&unit->cell, group, &unit->sites[i], orbit);
    }
    return count;
}

/* Whether an atom gives way to another in its place: to a fuller one, or else to an earlier one. */
static void mark_if_shared(gesso_builder *builder, const gesso_grid *grid, uint32_t atom) {
    const float *occupancies = builder->view.column_count ? builder->column_values[0] : NULL;
    gesso_neighbor near[GESSO_MOST_NEIGHBORS];
    size_t count = gesso_grid_find(grid, builder->positions[atom], SAME_PLACE, near);
    bool gives_way = false;
    for (size_t i = 0; i < count; i++) {
        float lead = occupancies ? occupancies[near[i].index] - occupancies[atom] : 0;
        gives_way |= lead > 0 || (lead == 0 && near[i].index < atom);
    }
    if (count > 1 && !builder->altlocs[atom]) {
        builder->altlocs[atom] = gives_way ? 'B' : 'A';
    }
}

static bool mark_shared_sites(gesso_builder *builder, gesso_error *error) {
    size_t count = builder->view.atom_count;
    builder->altlocs =
        builder->altlocs ? builder->altlocs : gesso_allocate(builder->atom_capacity, 1, error);
    uint32_t *atoms = builder->altlocs ? gesso_allocate(count, sizeof *atoms, error) : NULL;
    for (uint32_t atom = 0; atoms && atom < count; atom++) {
        atoms[atom] = atom;
    }
    gesso_grid grid = {0};
    bool ok =
        atoms && gesso_grid_build(&grid, builder->positions, atoms, count, 2 * SAME_PLACE, error);
    for (uint32_t atom = 0; ok && atom < count; atom++) {
        mark_if_shared(builder, &grid, atom);
    }
    gesso_grid_release(&grid);
    free(atoms);
    return ok;
}

bool gesso_fill_unit_cell(gesso_builder *builder, const gesso_asymmetric_unit *unit,
                          const gesso_symmetry *group, gesso_error *error) {
    builder->view.has_cell = true;
    builder->view.cell = unit->cell;
    builder->view.cell.is_crystal = true;
    bool ok = gesso_builder_add_occupancy(builder, error) &&
              gesso_builder_add_residue(
                  builder, &(gesso_residue_desc){gesso_text_from(""), .number = 1}, error);
    vec3 orbit[GESSO_MOST_OPERATORS];
    for (size_t i = 0; ok && i < unit->site_count; i++) {
        gesso_atom_desc atom = unit->sites[i].atom;
        size_t count = find_orbit(&unit->cell, group, &unit->sites[i], orbit);
        for (size_t k = 0; ok && k < count; k++) {
            glm_mat3_mulv((vec3 *)unit->cell.vectors, orbit[k], atom.position);
            ok = gesso_builder_add_atom(builder, &atom, error);
        }
    }
    return ok && mark_shared_sites(builder, error);
}
