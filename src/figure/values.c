/* The numbers behind the colour schemes that a molecule does not hold itself. */
#include "base/error.h"
#include "figure/figure.h"
#include "molecule/color_maps.h"
#include "molecule/properties.h"
#include "volume/coulomb.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Unless a layer names the scheme, the first with no colour takes it, and surfaces come first. */
static bool give_scheme(gesso_figure *figure, gesso_color_scheme scheme, const char *name,
                        gesso_error *error) {
    gesso_figure_layer *taker = NULL;
    for (size_t i = 0; i < figure->layer_count; i++) {
        gesso_figure_layer *layer = &figure->layers[i];
        if (layer->coloring.scheme == scheme) {
            return true;
        }
        bool is_better =
            !taker || (gesso_is_surface(layer->style) && !gesso_is_surface(taker->style));
        taker = layer->coloring.scheme == GESSO_COLOR_AUTO && !layer->is_implied && is_better
                    ? layer
                    : taker;
    }
    if (!taker) {
        return gesso_fail(error, "--%s is given, but no layer has the colour '%s'", name, name);
    }
    gesso_color_map map = taker->coloring.map;
    bool ok = gesso_coloring_parse(name, &taker->coloring, error);
    taker->coloring.map = map;
    return ok;
}

bool gesso_take_values(gesso_figure *figure, const gesso_figure_desc *desc, gesso_error *error) {
    figure->potential = desc->potential;
    return (!desc->potential || give_scheme(figure, GESSO_COLOR_POTENTIAL, "potential", error)) &&
           (!desc->values_path || (gesso_residue_values_read(desc->values_path, desc->values_column,
                                                             &figure->table, error) &&
                                   give_scheme(figure, GESSO_COLOR_VALUES, "values", error)));
}

static bool check_map(const gesso_drawing *drawing) {
    const gesso_figure *figure = drawing->figure;
    if (!figure->potential) {
        return gesso_fail(
            drawing->error,
            "to colour by potential, give a map with --potential; or colour by coulomb");
    }
    float value = figure->may_be_empty || !drawing->is_first ? 0 : NAN;
    for (size_t i = 0; isnan(value) && i < drawing->molecule->atom_count; i++) {
        gesso_map_sample(figure->potential, drawing->molecule->positions + i, 1, &value);
    }
    return !isnan(value) ||
           gesso_fail(drawing->error, "no atom lies inside the map of the potential");
}

static bool find_potentials(const gesso_coloring *coloring, const gesso_drawing *drawing,
                            const gesso_charges *charges, const float (*points)[3], size_t count,
                            float *values) {
    if (coloring->scheme == GESSO_COLOR_POTENTIAL) {
        gesso_map_sample(drawing->figure->potential, points, count, values);
        return true;
    }
    return gesso_coulomb_potential(charges->items, charges->count, points, count, values,
                                   drawing->error);
}

/* Charges count where a layer would show their atoms by default. */
static bool find_atom_potentials(const gesso_drawing *drawing, const gesso_coloring *coloring) {
    const gesso_molecule *molecule = drawing->molecule;
    gesso_charges charges = {0};
    bool ok = true;
    for (size_t i = 0; ok && drawing->charges && i < molecule->atom_count; i++) {
        const float *at = molecule->positions[i];
        gesso_ball charge = {{at[0], at[1], at[2]}, drawing->charges[i]};
        ok = charge.radius == 0 ||
             molecule->flags[i] & (GESSO_ATOM_SOLVENT | GESSO_ATOM_LATER_ALTLOC) ||
             GESSO_APPEND(charges, charge, drawing->error);
    }
    ok = ok && find_potentials(coloring, drawing, &charges, molecule->positions,
                               molecule->atom_count, coloring->values);
    free(charges.items);
    return ok;
}

static bool find_charges(gesso_drawing *drawing) {
    const gesso_molecule *molecule = drawing->molecule;
    if (drawing->charges) {
        return true;
    }
    if (!(drawing->charges = gesso_allocate(molecule->atom_count, sizeof(float), drawing->error))) {
        return false;
    }
    gesso_assign_charges(molecule, drawing->charges);
    bool has_any = drawing->topology->polymers.count > 0 || drawing->figure->may_be_empty;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        has_any |= drawing->charges[i] != 0;
    }
    return has_any || gesso_fail(drawing->error,
                                 "the file has no charges, and no residues with standard ones: "
                                 "use a PQR or MOL2 file, or a map of the potential");
}

static bool find_residue_values(const gesso_drawing *drawing, gesso_coloring *coloring) {
    const gesso_molecule *molecule = drawing->molecule;
    const gesso_residue_values *table = &drawing->figure->table;
    bool is_table = coloring->scheme == GESSO_COLOR_VALUES;
    if (is_table && table->rows.count == 0) {
        return gesso_fail(drawing->error, "to colour by values, give a table with --values");
    }
    bool has_any = drawing->figure->may_be_empty;
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        const gesso_residue_row *row =
            is_table ? gesso_residue_row_of(table, molecule, residue) : NULL;
        float value = row ? row->value : is_table ? NAN : gesso_hydrophobicity(residue);
        for (uint32_t k = 0; k < residue->atom_count; k++) {
            coloring->values[gesso_residue_atom(molecule, residue, k)] = value;
        }
        has_any |= !isnan(value);
    }
    snprintf(coloring->column, sizeof coloring->column, "%s", is_table ? table->title : "");
    return has_any || gesso_fail(drawing->error,
                                 is_table ? "no row of the table matches a residue and has a value"
                                          : "hydrophobicity needs amino acids");
}

bool gesso_find_values(gesso_drawing *drawing, gesso_figure_layer *layer) {
    const gesso_molecule *molecule = drawing->molecule;
    gesso_coloring *coloring = &layer->coloring;
    if (coloring->scheme < GESSO_COLOR_HYDROPHOBICITY) {
        return true;
    }
    free(coloring->values);
    if (!(coloring->values = gesso_allocate(molecule->atom_count, sizeof(float), drawing->error))) {
        return false;
    }
    if (!gesso_is_potential(coloring)) {
        return find_residue_values(drawing, coloring);
    }
    return (coloring->scheme == GESSO_COLOR_POTENTIAL ? check_map(drawing)
                                                      : find_charges(drawing)) &&
           (gesso_is_surface(layer->style) || find_atom_potentials(drawing, coloring));
}

static bool warn_of_unused_rows(const gesso_drawing *drawing, const gesso_figure_desc *desc) {
    const gesso_molecule *molecule = drawing->molecule;
    const gesso_residue_values *table = &drawing->figure->table;
    bool *is_used = gesso_allocate(table->rows.count, 1, drawing->error);
    for (size_t i = 0; is_used && i < molecule->residue_count; i++) {
        const gesso_residue_row *row =
            gesso_residue_row_of(table, molecule, &molecule->residues[i]);
        if (row) {
            is_used[row - table->rows.items] = true;
        }
    }
    size_t count = 0;
    uint32_t line = UINT32_MAX;
    for (size_t i = 0; is_used && i < table->rows.count; i++) {
        /* A scale for all kinds of residue may well name one that is absent. */
        if (!is_used[i] && !table->rows.items[i].key.name.text[0]) {
            line = GESSO_MIN(line, table->rows.items[i].line);
            count++;
        }
    }
    if (count > 0) {
        gesso_warn(&desc->warnings, "%s:%u: this row matches no residue; in all, %zu of %zu do not",
                   desc->values_path, line, count, table->rows.count);
    }
    free(is_used);
    return is_used != NULL;
}

static void warn_of_atoms_outside(const gesso_drawing *drawing, const gesso_figure_desc *desc) {
    const gesso_molecule *molecule = drawing->molecule;
    size_t outside = 0, count = 0;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        float value;
        gesso_map_sample(desc->potential, molecule->positions + i, 1, &value);
        bool counts = !(molecule->flags[i] & GESSO_ATOM_SOLVENT);
        count += counts;
        outside += counts && isnan(value);
    }
    if (outside > 0) {
        gesso_warn(&desc->warnings,
                   "%zu of the %zu atoms lie outside the map of the potential, and are grey",
                   outside, count);
    }
}

bool gesso_warn_of_values(const gesso_drawing *drawing, const gesso_figure_desc *desc) {
    if (desc->potential && !desc->may_be_empty) {
        warn_of_atoms_outside(drawing, desc);
    }
    return !desc->values_path || desc->may_be_empty || warn_of_unused_rows(drawing, desc);
}

/* A surface shows the potential where the centre of a water that touches it would be. */
bool gesso_color_by_potential(const gesso_drawing *drawing, const gesso_coloring *coloring,
                              const gesso_charges *charges, gesso_mesh_data *mesh) {
    size_t count = mesh->vertex_count;
    float(*points)[3] = gesso_allocate(count, sizeof *points, drawing->error);
    float *values = points ? gesso_allocate(count, sizeof *values, drawing->error) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            points[i][axis] =
                mesh->positions[i][axis] + GESSO_WATER_RADIUS * mesh->normals[i][axis];
        }
    }
    bool ok = values &&
              find_potentials(coloring, drawing, charges, (const float(*)[3])points, count, values);
    gesso_color_scale scale = gesso_color_scale_of(coloring);
    for (size_t i = 0; ok && i < count; i++) {
        gesso_store_color(gesso_scale_color(&scale, values[i]), mesh->colors[i]);
    }
    free(points);
    free(values);
    return ok;
}
