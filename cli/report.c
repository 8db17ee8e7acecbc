#include "report.h"

#include "input.h"

#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough for a float, and for a site survey's coordinates to the tenth of a millimetre. */
enum {
    DIGITS = 12
};

/* Takes the report, which is NULL if it could not be built. */
static bool print(json_t *report, gesso_error *error) {
    bool ok = report &&
              json_dumpf(report, stdout,
                         JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS)) == 0 &&
              putchar('\n') != EOF;
    json_decref(report);
    return ok || gesso_fail(error, "cannot write the report");
}

/* JSON holds only Unicode, so in a name that is not UTF-8 each byte past ASCII is spelled \xNN. */
static json_t *name_from_file(const char *name) {
    enum {
        ESCAPE_LENGTH = 4
    };
    json_t *valid = json_string(name);
    if (valid) {
        return valid;
    }
    /* A column's name is the longest. */
    char spelled[ESCAPE_LENGTH * sizeof(((gesso_atom_column *)0)->name)] = "";
    for (char *end = spelled; *name; name++) {
        unsigned char byte = (unsigned char)*name;
        end += snprintf(end, ESCAPE_LENGTH + 1, byte > SCHAR_MAX ? "\\x%02x" : "%c", byte);
    }
    return json_string(spelled);
}

static double thousandths(double value) {
    return round(value * 1000) / 1000;
}

static json_t *angstroms(const float at[3]) {
    return json_pack("[fff]", thousandths(at[0]), thousandths(at[1]), thousandths(at[2]));
}

static json_t *count_elements(const gesso_molecule *molecule) {
    size_t counts[GESSO_ELEMENT_COUNT];
    gesso_molecule_count_elements(molecule, counts);
    json_t *elements = json_object();
    for (unsigned number = 0; number < GESSO_ELEMENT_COUNT; number++) {
        if (counts[number] > 0) {
            json_object_set_new(elements, gesso_element_at(number)->symbol,
                                json_integer((json_int_t)counts[number]));
        }
    }
    return elements;
}

/* Takes the name. */
static void count_name(json_t *counts, json_t *name) {
    const char *key = json_string_value(name);
    if (key && *key) {
        json_object_set_new(counts, key,
                            json_integer(json_integer_value(json_object_get(counts, key)) + 1));
    }
    json_decref(name);
}

/* What a selection can name: the residues of each chain, and of each kind of ligand or ion. */
static void describe_residues(json_t *report, const gesso_molecule *molecule) {
    json_t *chains = json_object();
    json_t *ligands = json_object();
    for (size_t i = 0; i < molecule->residue_count; i++) {
        const gesso_residue *residue = &molecule->residues[i];
        if (residue->kind == GESSO_RESIDUE_LIGAND || residue->kind == GESSO_RESIDUE_ION) {
            count_name(ligands, name_from_file(residue->name));
        } else if (residue->kind != GESSO_RESIDUE_WATER) {
            count_name(chains, name_from_file(molecule->chains[residue->chain].name.text));
        }
    }
    json_object_update_new(report, json_pack("{soso}", "chains", chains, "ligands", ligands));
}

static bool describe_assembly(json_t *report, const gesso_molecule *molecule, const char *id,
                              gesso_error *error) {
    gesso_assembly *assembly =
        gesso_assembly_create(&(gesso_assembly_desc){molecule, id, PRINTED_WARNINGS}, error);
    if (!assembly) {
        return false;
    }
    json_t *ids = json_array();
    for (size_t i = 0; i < molecule->assembly_count; i++) {
        json_array_append_new(ids, name_from_file(molecule->assembly_ids[i].text));
    }
    float min[3];
    float max[3];
    gesso_assembly_bounds(assembly, molecule, min, max);
    json_object_update_new(report, json_pack("{sosIsoso}", "assemblies", ids, "assembly_atoms",
                                             (json_int_t)assembly->atom_count, "assembly_min",
                                             angstroms(min), "assembly_max", angstroms(max)));
    gesso_assembly_destroy(assembly);
    return true;
}

static bool count_selected(json_t *report, const gesso_molecule *molecule, const char *text,
                           gesso_error *error) {
    gesso_selection *selection = gesso_selection_create(text, error);
    gesso_selected *selected =
        selection
            ? gesso_selected_create(&(gesso_selected_desc){molecule, .selection = selection}, error)
            : NULL;
    size_t count = selected ? selected->atom_count : 0;
    bool ok = selected && (count > 0 || gesso_fail(error, "no atom matches '%s'", text));
    json_object_set_new(report, "selected_atoms", json_integer((json_int_t)count));
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    return ok;
}

static bool report_molecule(const input *loaded, const options *given, gesso_error *error) {
    size_t models = loaded->molecule->model_count;
    if (loaded->trajectory && !gesso_trajectory_count_frames(loaded->trajectory, &models, error)) {
        return false;
    }
    const gesso_molecule *molecule =
        loaded->trajectory ? gesso_trajectory_molecule(loaded->trajectory) : loaded->molecule;
    float min[3];
    float max[3];
    gesso_molecule_bounds(molecule, min, max);
    json_t *report =
        json_pack("{sssssIsIsososo}", "kind", "molecule", "format", molecule->format, "models",
                  (json_int_t)models, "atoms", (json_int_t)molecule->atom_count, "min",
                  angstroms(min), "max", angstroms(max), "elements", count_elements(molecule));
    describe_residues(report, molecule);
    for (size_t i = 0; i < molecule->column_count; i++) {
        if (i == 0) {
            json_object_set_new(report, "columns", json_array());
        }
        json_array_append_new(json_object_get(report, "columns"),
                              name_from_file(molecule->columns[i].name));
    }
    if (((molecule->assembly_count > 0 || given->assembly) &&
         !describe_assembly(report, molecule, given->assembly, error)) ||
        (given->layer.select && !count_selected(report, molecule, given->layer.select, error))) {
        json_decref(report);
        return false;
    }
    return print(report, error);
}

/* A model's own unit may be anything, so digits are kept and not decimals. */
static json_t *coordinates(const double at[3]) {
    return json_pack("[fff]", at[0], at[1], at[2]);
}

static bool report_input(const input *loaded, const options *given, gesso_error *error) {
    const gesso_model *model = loaded->model;
    const gesso_image *image = loaded->image;
    if (model) {
        return print(json_pack("{sssssIsoso}", "kind", "mesh", "format",
                               gesso_model_format(loaded->name, given->format), "triangles",
                               (json_int_t)model->triangle_count, "min", coordinates(model->min),
                               "max", coordinates(model->max)),
                     error);
    }
    if (image) {
        return print(json_pack("{sssssssIsIsIsI}", "kind", "image", "format", image->format,
                               "codec", image->codec, "width", (json_int_t)image->width, "height",
                               (json_int_t)image->height, "mip_levels",
                               (json_int_t)image->mip_levels, "faces", (json_int_t)image->faces),
                     error);
    }
    return loaded->molecule ? report_molecule(loaded, given, error)
                            : gesso_fail(error, "a shader has nothing to report");
}

bool report_info(const options *given, gesso_error *error) {
    inputs list;
    bool ok = inputs_list(&list, given, error);
    for (size_t i = 0; ok && i < list.count; i++) {
        input *named = &list.items[i];
        ok = input_load(named, given, false, error) &&
             (report_input(named, given, error) || input_blame(named, error));
        input_unload(named);
    }
    inputs_release(&list);
    return ok;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool report_benchmark(double *frame_ms, size_t count, const gesso_driver *driver,
                      gesso_sphere_path spheres, gesso_error *error) {
    /* The first frame also compiles shaders, and so is reported apart. */
    double first = frame_ms[0];
    double *steady = frame_ms + (count > 1);
    size_t steady_count = count - (count > 1);
    qsort(steady, steady_count, sizeof *steady, ascending);
    double median = (steady[steady_count / 2] + steady[(steady_count - 1) / 2]) / 2;
    return print(json_pack("{sIsfsfsfssss}", "frames", (json_int_t)count, "median_ms",
                           thousandths(median), "worst_ms", thousandths(steady[steady_count - 1]),
                           "first_ms", thousandths(first), "renderer", driver->renderer, "spheres",
                           SPHERE_PATH_NAMES[spheres]),
                 error);
}
