/* Errors, the table of options, colours, molecules and image files. */
#include "bridge.h"

#include <gesso/color.h>
#include <gesso/image_writer.h>
#include <gesso/molecule_arrays.h>
#include <stdio.h>
#include <string.h>

static const char *const CODES[] = {
    [GESSO_ERROR_INPUT] = "input",   [GESSO_ERROR_USAGE] = "usage",
    [GESSO_ERROR_SYSTEM] = "system", [GESSO_ERROR_MEMORY] = "memory",
    [GESSO_ERROR_DRIVER] = "driver", [GESSO_ERROR_CANCELLED] = "cancelled"};

static const char *const KINDS[] = {
    [GESSO_OPTION_SWITCH] = "switch",   [GESSO_OPTION_INTEGER] = "integer",
    [GESSO_OPTION_NUMBER] = "number",   [GESSO_OPTION_NUMBER_OR_TEXT] = "number or text",
    [GESSO_OPTION_NUMBERS] = "numbers", [GESSO_OPTION_SIZE] = "size",
    [GESSO_OPTION_TEXT] = "text",       [GESSO_OPTION_PATH] = "path"};

static PyObject *raise_in_python;

const char *gesso_python_start(PyObject *raise_error) {
    raise_in_python = raise_error;
    return gesso_version();
}

void gesso_python_check(bool ok, const gesso_error *error) {
    if (!ok) {
        Py_DecRef(PyObject_CallFunction(raise_in_python, "ysin", error->message, CODES[error->code],
                                        error->system_code, error->file_length));
    }
}

void gesso_python_list_options(PyObject *take) {
    const gesso_option *row;
    for (size_t i = 0; (row = gesso_option_at(i)); i++) {
        PyObject *result = PyObject_CallFunction(take, "((sssssii))", row->name, row->value,
                                                 row->help, row->default_text, KINDS[row->kind],
                                                 row->repeats, row->is_for_command);
        if (!result) {
            return;
        }
        Py_DecRef(result);
    }
}

const char *gesso_python_suggest_option(const char *name) {
    const gesso_option *option = gesso_option_suggest(name);
    return option ? option->name : NULL;
}

uint32_t gesso_python_parse_color(const char *text) {
    float rgba[4] = {0};
    gesso_error error;
    gesso_python_check(gesso_color_parse(text, rgba, &error), &error);
    return gesso_color_pack(rgba) << 8 | (uint32_t)(rgba[3] * 255 + 0.5F);
}

/* From five rows: the origin, the three edges, and whether it is periodic and lacks an origin. */
static const gesso_cell *cell_in(PyObject *fields, gesso_cell *cell) {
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

gesso_molecule *gesso_python_molecule_create(PyObject *fields) {
    enum {
        MOST_COLUMNS = 64
    };
    gesso_atom_column columns[MOST_COLUMNS];
    size_t column_count = number_in(fields, "column_count");
    const char *const *column_names = address_in(fields, "column_names");
    const float *const *column_values = address_in(fields, "column_values");
    gesso_error error;
    bool ok = column_count <= MOST_COLUMNS ||
              gesso_fail(&error, "a molecule can have up to %d columns", MOST_COLUMNS);
    for (size_t i = 0; ok && i < column_count; i++) {
        columns[i].values = column_values[i];
        ok = (size_t)snprintf(columns[i].name, sizeof columns[i].name, "%s", column_names[i]) <
                 sizeof columns[i].name ||
             gesso_fail(&error, "the column name '%s' is too long", column_names[i]);
    }
    gesso_cell cell = {0};
    gesso_molecule_arrays arrays = {.atom_count = number_in(fields, "count"),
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
                                    .columns = columns,
                                    .cell = cell_in(fields, &cell)};
    void *thread = PyEval_SaveThread();
    gesso_molecule *molecule = ok ? gesso_molecule_create(&arrays, &error) : NULL;
    PyEval_RestoreThread(thread);
    gesso_python_check(molecule, &error);
    return molecule;
}

void gesso_python_molecule_move(gesso_molecule *molecule, PyObject *fields) {
    gesso_cell cell = {0};
    gesso_error error;
    gesso_python_check(gesso_molecule_move(molecule, address_in(fields, "positions"),
                                           cell_in(fields, &cell), &error),
                       &error);
}

void gesso_python_molecule_destroy(gesso_molecule *molecule) {
    gesso_molecule_destroy(molecule);
}

gesso_map *gesso_python_map_create(PyObject *fields) {
    gesso_map_arrays arrays = {.values = address_in(fields, "values"),
                               .kind = (gesso_map_kind)number_in(fields, "kind")};
    const size_t *size = address_in(fields, "size");
    const double *lattice = address_in(fields, "lattice"); /* the origin, then the steps */
    for (size_t axis = 0; size && lattice && axis < 3; axis++) {
        arrays.size[axis] = size[axis];
        arrays.origin[axis] = lattice[axis];
        for (size_t i = 0; i < 3; i++) {
            arrays.steps[i][axis] = lattice[3 * (i + 1) + axis];
        }
    }
    gesso_error error;
    void *thread = PyEval_SaveThread();
    gesso_map *map = gesso_map_create(&arrays, &error);
    PyEval_RestoreThread(thread);
    gesso_python_check(map, &error);
    return map;
}

void gesso_python_map_destroy(gesso_map *map) {
    gesso_map_destroy(map);
}

void gesso_python_save_pixels(const char *path, PyObject *fields, double dots_per_inch) {
    gesso_image_writer_desc desc = {
        path, .width = number_in(fields, "width"), .height = number_in(fields, "height"),
        .has_alpha = number_in(fields, "has_alpha"), .dots_per_inch = dots_per_inch};
    const void *pixels = address_in(fields, "pixels");
    gesso_error error;
    void *thread = PyEval_SaveThread();
    bool ok = gesso_image_save(&desc, pixels, 0, &error);
    PyEval_RestoreThread(thread);
    gesso_python_check(ok, &error);
}
