/* Errors, the table of options, colours, molecules and image files. */
#include "bridge.h"

#include <gesso/color.h>
#include <gesso/image_writer.h>

/* Python gives fields as a dict of whole numbers. */
void *address_in(void *fields, const char *name) {
    PyObject *value = PyDict_GetItemString(fields, name);
    return value ? PyLong_AsVoidPtr(value) : NULL;
}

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

gesso_molecule *gesso_python_molecule_create(PyObject *fields) {
    gesso_error error;
    molecule_fields read;
    bool ok = molecule_in(fields, &read, &error);
    void *thread = PyEval_SaveThread();
    gesso_molecule *molecule = ok ? gesso_molecule_create(&read.arrays, &error) : NULL;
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
    gesso_map_arrays arrays = map_in(fields);
    gesso_error error;
    void *thread = PyEval_SaveThread();
    gesso_map *map = gesso_map_create(&arrays, &error);
    PyEval_RestoreThread(thread);
    gesso_python_check(map, &error);
    return map;
}

const float *gesso_python_map_values(const gesso_map *map) {
    return map->values;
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
