#include "fields.h"

#include <stdio.h>
#include <string.h>

const gesso_cell *cell_in(void *fields, gesso_cell *cell) {
    const float(*rows)[3] = address_in(fields, "cell");
    if (!rows) {
        return NULL;
    }
    memcpy(cell->origin, rows[0], sizeof cell->origin);
    memcpy(cell->vectors, rows + 1, sizeof cell->vectors);
    cell->periodic_axes = rows[4][0] != 0 ? GESSO_ALL_AXES : 0;
    cell->lacks_origin = rows[4][1] != 0;
    return cell;
}

bool molecule_in(void *fields, molecule_fields *read, gesso_error *error) {
    *read = (molecule_fields){0};
    size_t column_count = number_in(fields, "column_count");
    const char *const *names = address_in(fields, "column_names");
    const float *const *values = address_in(fields, "column_values");
    bool ok = column_count <= MOST_COLUMNS ||
              gesso_fail(error, "a molecule can have up to %d columns", MOST_COLUMNS);
    for (size_t i = 0; ok && i < column_count; i++) {
        gesso_atom_column *column = &read->columns[i];
        column->values = values[i];
        ok = (size_t)snprintf(column->name, sizeof column->name, "%s", names[i]) <
                 sizeof column->name ||
             gesso_fail(error, "the column name '%s' is too long", names[i]);
    }
    read->arrays =
        (gesso_molecule_arrays){.atom_count = number_in(fields, "count"),
                                .positions = address_in(fields, "positions"),
                                .elements = address_in(fields, "elements"),
                                .symbols = address_in(fields, "symbols"),
                                .names = address_in(fields, "names"),
                                .types = address_in(fields, "types"),
                                .radii = address_in(fields, "radii"),
                                .b_factors = address_in(fields, "b_factors"),
                                .residue_names = address_in(fields, "residue_names"),
                                .residue_numbers = address_in(fields, "residue_numbers"),
                                .insertion_codes = address_in(fields, "insertion_codes"),
                                .chains = address_in(fields, "chains"),
                                .segments = address_in(fields, "segments"),
                                .altlocs = address_in(fields, "altlocs"),
                                .is_hetero = address_in(fields, "hetero"),
                                .bond_count = number_in(fields, "bond_count"),
                                .bonds = address_in(fields, "bonds"),
                                .bond_orders = address_in(fields, "bond_orders"),
                                .infers_more_bonds = number_in(fields, "infer_more_bonds"),
                                .column_count = column_count,
                                .columns = read->columns,
                                .cell = cell_in(fields, &read->cell)};
    return ok;
}

gesso_map_arrays map_in(void *fields) {
    gesso_map_arrays arrays = {.values = address_in(fields, "values"),
                               .kind = (gesso_map_kind)number_in(fields, "kind")};
    const uint64_t *size = address_in(fields, "size");
    const double *lattice = address_in(fields, "lattice"); /* the origin, then the steps */
    for (size_t axis = 0; size && lattice && axis < 3; axis++) {
        arrays.size[axis] = (size_t)size[axis];
        arrays.origin[axis] = lattice[axis];
        for (size_t i = 0; i < 3; i++) {
            arrays.steps[i][axis] = lattice[3 * (i + 1) + axis];
        }
    }
    return arrays;
}

gesso_stage_data data_in(void *fields, data_fields *read) {
    read->particles = (gesso_spheres_desc){.count = number_in(fields, "count"),
                                           .centers = address_in(fields, "centers"),
                                           .radii = address_in(fields, "radii"),
                                           .colors = address_in(fields, "colors")};
    read->mesh = (gesso_mesh_desc){.vertex_count = read->particles.count,
                                   .positions = {address_in(fields, "vertices"), 0},
                                   .normals = {address_in(fields, "normals"), 0},
                                   .texcoords = {address_in(fields, "texcoords"), 0},
                                   .colors = {address_in(fields, "colors"), 0},
                                   .indices = address_in(fields, "triangles"),
                                   .index_count = 3 * number_in(fields, "triangle_count")};
    return (gesso_stage_data){.molecule = address_in(fields, "molecule"),
                              .particles = read->particles.centers ? &read->particles : NULL,
                              .mesh = read->mesh.positions.data ? &read->mesh : NULL,
                              .frame_count = number_in(fields, "frame_count"),
                              .map = address_in(fields, "map")};
}
