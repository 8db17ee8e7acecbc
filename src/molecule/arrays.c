/* A caller's arrays go through the same builder as a file's records. */
#include <gesso/molecule_arrays.h>

#include "base/error.h"
#include "base/memory.h"
#include "molecule/builder.h"
#include "molecule/classify.h"
#include "molecule/measure.h"

#include <math.h>

static bool is_in_range(float value) {
    return fabsf(value) <= (float)GESSO_LARGEST_COORDINATE;
}

static bool check_places(const float *positions, size_t atom_count, const gesso_cell *cell,
                         gesso_error *error) {
    if (!positions) {
        return gesso_fail(error, "there are no positions");
    }
    for (size_t i = 0; i < 3 * atom_count; i++) {
        if (!is_in_range(positions[i])) {
            return gesso_fail(error, "the %c of positions[%zu] is not finite, or is past 1e9",
                              'x' + (int)(i % 3), i / 3);
        }
    }
    for (size_t i = 0; cell && i < 9; i++) {
        if (!is_in_range(cell->vectors[i / 3][i % 3]) || !is_in_range(cell->origin[i % 3])) {
            return gesso_fail(error, "the cell is not finite, or is past 1e9");
        }
    }
    return true;
}

static gesso_text text_at(const char *const *texts, size_t index) {
    return gesso_text_trim(gesso_text_from(texts && texts[index] ? texts[index] : ""));
}

static char letter_at(const char *letters, size_t index) {
    return (char)(letters && letters[index] != ' ' ? letters[index] : 0);
}

static bool take_name(gesso_name *name, const char *const *texts, size_t index, const char *array,
                      gesso_error *error) {
    gesso_error cause;
    return gesso_name_set(name, text_at(texts, index), &cause) ||
           gesso_fail_because(error, &cause, "%s[%zu]: %s", array, index, cause.message);
}

static bool take_element(const gesso_molecule_arrays *arrays, size_t index, uint8_t *element,
                         gesso_error *error) {
    if (arrays->elements) {
        *element = arrays->elements[index];
        return *element < GESSO_ELEMENT_COUNT ||
               gesso_fail(error, "elements[%zu] is %d, which is no atomic number", index, *element);
    }
    gesso_text symbol = text_at(arrays->symbols, index);
    if (symbol.length == 0) {
        *element = GESSO_ELEMENT_FROM_NAME;
        return true;
    }
    *element = gesso_element_by_symbol(symbol);
    return *element || gesso_text_equals_any_case(symbol, "X") ||
           gesso_fail(error, "symbols[%zu] is '%.*s', which is no element's symbol", index,
                      GESSO_QUOTE(symbol));
}

static bool starts_residue(const gesso_molecule_arrays *arrays, size_t index) {
    if (index == 0) {
        return true;
    }
    const char *const *labels[] = {arrays->residue_names, arrays->chains, arrays->segments};
    for (size_t i = 0; i < GESSO_COUNT(labels); i++) {
        if (labels[i] &&
            !gesso_texts_equal(text_at(labels[i], index - 1), text_at(labels[i], index))) {
            return true;
        }
    }
    const int32_t *numbers = arrays->residue_numbers;
    const char *codes = arrays->insertion_codes;
    return (numbers && numbers[index - 1] != numbers[index]) ||
           letter_at(codes, index - 1) != letter_at(codes, index);
}

static bool add_residue(gesso_builder *builder, const gesso_molecule_arrays *arrays, size_t index,
                        gesso_error *error) {
    gesso_residue_desc residue = {text_at(arrays->residue_names, index),
                                  .number =
                                      arrays->residue_numbers ? arrays->residue_numbers[index] : 1,
                                  .insertion_code = letter_at(arrays->insertion_codes, index)};
    if (!take_name(&residue.chain, arrays->chains, index, "chains", error) ||
        !take_name(&residue.segment, arrays->segments, index, "segments", error)) {
        return false;
    }
    residue.chain = residue.chain.text[0] ? residue.chain : residue.segment;
    return gesso_builder_add_residue(builder, &residue, error);
}

static bool add_atom(gesso_builder *builder, const gesso_molecule_arrays *arrays, size_t index,
                     gesso_error *error) {
    gesso_atom_desc atom = {.b_factor = arrays->b_factors ? arrays->b_factors[index] : 0,
                            .radius = arrays->radii ? arrays->radii[index] : 0,
                            .altloc = letter_at(arrays->altlocs, index),
                            .is_hetero = arrays->is_hetero && arrays->is_hetero[index]};
    memcpy(atom.position, arrays->positions + 3 * index, sizeof atom.position);
    if (!is_in_range(atom.radius) || atom.radius < 0) {
        return gesso_fail(error, "radii[%zu] is %g", index, atom.radius);
    }
    if (!is_in_range(atom.b_factor)) {
        return gesso_fail(error, "b_factors[%zu] is %g", index, atom.b_factor);
    }
    gesso_name type;
    if (!take_element(arrays, index, &atom.element, error) ||
        !take_name(&atom.name, arrays->names, index, "names", error) ||
        !take_name(&type, arrays->types, index, "types", error)) {
        return false;
    }
    if (!arrays->names) {
        /* Particles of no element are told apart by their types. */
        const gesso_element *element = gesso_element_at(atom.element);
        atom.element = element == gesso_element_at(0) ? 0 : atom.element;
        memcpy(atom.name.text, element->symbol, sizeof element->symbol);
        atom.name = atom.element || !type.text[0] ? atom.name : type;
    }
    return gesso_builder_add_atom(builder, &atom, error) &&
           (!arrays->types || gesso_builder_set_type(builder, gesso_text_from(type.text), error));
}

static bool add_columns(gesso_builder *builder, const gesso_molecule_arrays *arrays,
                        gesso_error *error) {
    if (arrays->column_count > GESSO_MOST_COLUMNS) {
        return gesso_fail(error, "more than the limit of %d columns", GESSO_MOST_COLUMNS);
    }
    for (size_t i = 0; i < arrays->column_count; i++) {
        const gesso_atom_column *column = arrays->columns ? &arrays->columns[i] : NULL;
        if (!column || !column->name[0] || !column->values) {
            return gesso_fail(error, "columns[%zu] needs a name and values", i);
        }
        gesso_text name = {column->name, strnlen(column->name, sizeof column->name)};
        if (!gesso_builder_add_column(builder, name, error)) {
            return false;
        }
    }
    return true;
}

static bool add_atoms(gesso_builder *builder, const gesso_molecule_arrays *arrays,
                      gesso_error *error) {
    builder->has_radii = arrays->radii != NULL;
    for (size_t i = 0; i < arrays->atom_count; i++) {
        if ((starts_residue(arrays, i) && !add_residue(builder, arrays, i, error)) ||
            !add_atom(builder, arrays, i, error)) {
            return false;
        }
        for (size_t column = 0; column < arrays->column_count; column++) {
            float value = arrays->columns[column].values[i];
            builder->column_values[column][i] = isfinite(value) ? value : NAN;
        }
    }
    return true;
}

static bool add_bonds(gesso_builder *builder, const gesso_molecule_arrays *arrays,
                      gesso_error *error) {
    if (!arrays->bonds) {
        return arrays->bond_count == 0 || gesso_fail(error, "there is a bond_count but no bonds");
    }
    builder->view.has_all_bonds = !arrays->infers_more_bonds;
    for (size_t i = 0; i < arrays->bond_count; i++) {
        const uint32_t *pair = arrays->bonds + 2 * i;
        uint8_t order = arrays->bond_orders ? arrays->bond_orders[i] : GESSO_BOND_UNKNOWN;
        if (GESSO_MAX(pair[0], pair[1]) >= arrays->atom_count) {
            return gesso_fail(error, "bonds[%zu] is to atom %u, and the last is %zu", i,
                              GESSO_MAX(pair[0], pair[1]), arrays->atom_count - 1);
        }
        if (order > GESSO_BOND_AROMATIC) {
            return gesso_fail(error, "bond_orders[%zu] is %d, and not from 0 to %d", i, order,
                              GESSO_BOND_AROMATIC);
        }
        if (!gesso_builder_add_bond(builder, pair[0], pair[1], order, error)) {
            return false;
        }
    }
    return true;
}

static bool fill(gesso_builder *builder, const gesso_molecule_arrays *arrays, gesso_error *error) {
    if (arrays->atom_count == 0 || arrays->atom_count > GESSO_MOST_ATOMS) {
        return gesso_fail(error, "it has %zu atoms, and not from 1 to the limit of %d",
                          arrays->atom_count, GESSO_MOST_ATOMS);
    }
    builder->view.model_count = 1;
    builder->view.has_cell = arrays->cell != NULL;
    builder->view.cell = arrays->cell ? *arrays->cell : (gesso_cell){0};
    return check_places(arrays->positions, arrays->atom_count, arrays->cell, error) &&
           add_columns(builder, arrays, error) && add_atoms(builder, arrays, error) &&
           add_bonds(builder, arrays, error);
}

gesso_molecule *gesso_molecule_create(const gesso_molecule_arrays *arrays, gesso_error *error) {
    const char *name = arrays->name ? arrays->name : "molecule";
    gesso_builder *builder = gesso_builder_create("arrays", name, error);
    gesso_molecule *molecule = NULL;
    if (builder && fill(builder, arrays, error)) {
        molecule = gesso_builder_finish(builder, error);
    } else if (builder) {
        gesso_molecule_destroy(&builder->view);
    }
    if (!molecule) {
        gesso_blame(error, name);
    }
    return molecule;
}

bool gesso_molecule_move(gesso_molecule *molecule, const float *positions, const gesso_cell *cell,
                         gesso_error *error) {
    gesso_builder *builder = molecule->storage;
    if (!builder || molecule != &builder->view) {
        return gesso_fail(error, "only the original of a molecule can be moved, and not a copy");
    }
    gesso_molecule moved = *molecule;
    moved.positions = (const float(*)[3])positions;
    if (!check_places(positions, molecule->atom_count, cell, error) ||
        !gesso_check_precision(&moved, error) ||
        !gesso_topology_prepare_move(builder->topology, error)) {
        return gesso_blame(error, builder->path);
    }
    memmove(builder->positions, positions, molecule->atom_count * sizeof *builder->positions);
    molecule->has_cell |= cell != NULL;
    molecule->cell = cell ? *cell : molecule->cell;
    gesso_topology_finish_move(builder->topology, molecule);
    return true;
}
