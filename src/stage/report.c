/* The JSON that describes each input. */
#include "stage/stage.h"

#include <float.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough for a float, and for a site survey's coordinates to the tenth of a millimetre. */
enum {
    DIGITS = 12
};

/* JSON holds only Unicode, so in a name that is not UTF-8 each byte past ASCII is spelled \xNN. */
json_t *gesso_report_name(const char *name) {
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

static json_t *angstroms(const float at[3]) {
    return json_pack("[fff]", gesso_thousandths(at[0]), gesso_thousandths(at[1]),
                     gesso_thousandths(at[2]));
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
            count_name(ligands, gesso_report_name(residue->name));
        } else if (residue->kind != GESSO_RESIDUE_WATER) {
            count_name(chains, gesso_report_name(molecule->chains[residue->chain].name.text));
        }
    }
    json_object_update_new(report, json_pack("{soso}", "chains", chains, "ligands", ligands));
}

static bool describe_assembly(json_t *report, const gesso_molecule *molecule,
                              const gesso_stage *stage, gesso_error *error) {
    gesso_assembly *assembly = gesso_assembly_create(
        &(gesso_assembly_desc){molecule, stage->given->assembly, stage->desc.warnings}, error);
    if (!assembly) {
        return false;
    }
    json_t *ids = json_array();
    for (size_t i = 0; i < molecule->assembly_count; i++) {
        json_array_append_new(ids, gesso_report_name(molecule->assembly_ids[i].text));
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

static bool count_selected(json_t *report, const gesso_molecule *molecule, size_t file_index,
                           const char *text, gesso_error *error) {
    gesso_selection *selection = gesso_selection_create(text, error);
    gesso_selected *selected =
        selection
            ? gesso_selected_create(
                  &(gesso_selected_desc){molecule, selection, .file_index = file_index}, error)
            : NULL;
    size_t count = selected ? selected->atom_count : 0;
    bool ok = selected && (count > 0 || gesso_fail(error, "no atom matches '%s'", text));
    json_object_set_new(report, "selected_atoms", json_integer((json_int_t)count));
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    return ok;
}

/* The report functions give NULL for want of memory, unless they write another error. */
static json_t *report_molecule(const gesso_stage *stage, gesso_subject *loaded,
                               gesso_error *error) {
    const gesso_choices *given = stage->given;
    size_t models = loaded->stored->model_count;
    if (!loaded->still && !gesso_subject_count_frames(loaded, &models, error)) {
        return NULL;
    }
    const gesso_molecule *molecule = loaded->molecule;
    if (loaded->is_empty) {
        return json_pack("{sssssIsisis{}}", "kind", "molecule", "format", molecule->format,
                         "models", (json_int_t)models, "atoms", 0, "bonds", 0, "elements");
    }
    /* A crystal is counted without the repeats on its faces. */
    const gesso_molecule *counted = molecule->cell.is_crystal ? loaded->stored : molecule;
    size_t bonds;
    if (!gesso_molecule_count_bonds(counted, &bonds, error)) {
        return NULL;
    }
    float min[3];
    float max[3];
    gesso_molecule_bounds(loaded->stored, min, max);
    json_t *report = json_pack(
        "{sssssIsIsIsososo}", "kind", "molecule", "format", molecule->format, "models",
        (json_int_t)models, "atoms", (json_int_t)counted->atom_count, "bonds", (json_int_t)bonds,
        "min", angstroms(min), "max", angstroms(max), "elements", count_elements(counted));
    if (molecule->lacks_positions) {
        json_object_del(report, "min");
        json_object_del(report, "max");
        json_object_set_new(report, "models", json_integer(0));
    }
    describe_residues(report, molecule);
    for (size_t i = 0; i < molecule->column_count; i++) {
        if (i == 0) {
            json_object_set_new(report, "columns", json_array());
        }
        json_array_append_new(json_object_get(report, "columns"),
                              gesso_report_name(molecule->columns[i].name));
    }
    if (((molecule->assembly_count > 0 || given->assembly) &&
         !describe_assembly(report, molecule, stage, error)) ||
        !gesso_report_superposition(report, stage, loaded, error) ||
        !gesso_report_contacts(report, stage, loaded, error) ||
        (given->layer.select &&
         !count_selected(report, molecule, (size_t)(loaded - stage->inputs.items),
                         given->layer.select, error))) {
        json_decref(report);
        return NULL;
    }
    return report;
}

/* A model's own unit may be anything, so digits are kept and not decimals. */
static json_t *coordinates(const double at[3]) {
    return json_pack("[fff]", at[0], at[1], at[2]);
}

static json_t *report_mesh(const char *format, size_t triangles, const double min[3],
                           const double max[3]) {
    return json_pack("{sssssIsoso}", "kind", "mesh", "format", format, "triangles",
                     (json_int_t)triangles, "min", coordinates(min), "max", coordinates(max));
}

static json_t *report_data(const gesso_stage_data *data) {
    const gesso_mesh_desc *mesh = data->mesh;
    const gesso_spheres_desc *particles = data->particles;
    gesso_vertex_array points =
        mesh ? mesh->positions : (gesso_vertex_array){.data = particles->centers};
    size_t count = mesh                 ? mesh->vertex_count
                   : particles->indices ? particles->center_count
                                        : particles->count;
    double min[3] = {FLT_MAX, FLT_MAX, FLT_MAX};
    double max[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++) {
        float at[3];
        memcpy(at, (const char *)points.data + i * (points.stride ? points.stride : sizeof at),
               sizeof at);
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = isfinite(at[axis]) ? fmin(min[axis], at[axis]) : min[axis];
            max[axis] = isfinite(at[axis]) ? fmax(max[axis], at[axis]) : max[axis];
        }
    }
    return mesh ? report_mesh("arrays", (mesh->indices ? mesh->index_count : count) / 3, min, max)
                : json_pack("{sssIsoso}", "kind", "particles", "particles",
                            (json_int_t)particles->count, "min", coordinates(min), "max",
                            coordinates(max));
}

static json_t *report_map(const gesso_map *map) {
    json_int_t grid[3];
    for (size_t i = 0; i < 3; i++) {
        grid[map->axes[i]] = (json_int_t)map->size[i];
    }
    float min[3];
    float max[3];
    gesso_map_bounds(map, min, max);
    json_t *report = json_pack(
        "{sssssss[III]sfsfsfsfsfsoso}", "kind", "map", "format", map->format, "map_kind",
        GESSO_MAP_KIND_NAMES[map->kind], "grid", grid[0], grid[1], grid[2], "value_min",
        map->value_min, "value_max", map->value_max, "mean", map->mean, "rms", map->rms, "level",
        gesso_map_default_level(map), "min", angstroms(min), "max", angstroms(max));
    if (map->molecule) {
        json_object_update_new(report,
                               json_pack("{sIso}", "atoms", (json_int_t)map->molecule->atom_count,
                                         "elements", count_elements(map->molecule)));
    }
    return report;
}

static json_t *report_input(const gesso_stage *stage, gesso_subject *loaded, gesso_error *error) {
    const gesso_model *model = loaded->model;
    const gesso_image *image = loaded->image;
    gesso_fail_memory(error);
    if (loaded->map) {
        return report_map(loaded->map);
    }
    if (model) {
        json_t *report = report_mesh(gesso_model_format(loaded->name, stage->given->format),
                                     model->triangle_count, model->min, model->max);
        bool ok = gesso_report_model(report, stage->given, model, error);
        json_decref(ok ? NULL : report);
        return ok ? report : NULL;
    }
    if (image) {
        return json_pack("{sssssssIsIsIsI}", "kind", "image", "format", image->format, "codec",
                         image->codec, "width", (json_int_t)image->width, "height",
                         (json_int_t)image->height, "mip_levels", (json_int_t)image->mip_levels,
                         "faces", (json_int_t)image->faces);
    }
    if (loaded->molecule) {
        return report_molecule(stage, loaded, error);
    }
    if (loaded->data) {
        return report_data(loaded->data);
    }
    gesso_fail(error, "a shader has nothing to report");
    return NULL;
}

bool gesso_stage_report(gesso_stage *stage, void (*take)(void *user, const char *json), void *user,
                        gesso_error *error) {
    bool ok = gesso_stage_begin(stage, NULL, error) && gesso_check_superposition(stage, error);
    bool keeps_next_molecule = ok && stage->given->superpose;
    bool needs_all =
        ok && stage->given->contacts && gesso_may_form_complex(stage->given, &stage->inputs);
    bool is_once = stage->desc.draws_once && !needs_all;
    ok = ok &&
         (!needs_all || gesso_stage_read_inputs(
                            stage, (gesso_read_request){stage->inputs, .streams = true}, error));
    for (size_t i = 0; ok && i < stage->inputs.count; i++) {
        gesso_subject *named = &stage->inputs.items[i];
        if (is_once) {
            gesso_subject_unload(named);
        }
        gesso_read_request request = {
            {1, .items = named}, .streams = !is_once, .for_facts = is_once};
        if (!gesso_stage_read_inputs(stage, request, error)) {
            return false;
        }
        json_t *report = report_input(stage, named, error);
        char *text =
            report
                ? json_dumps(report, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS))
                : NULL;
        ok = text || gesso_subject_blame(named, error);
        if (text) {
            take(user, text);
        }
        free(text);
        json_decref(report);
        if (keeps_next_molecule && named->molecule) {
            keeps_next_molecule = false;
        } else if (is_once) {
            gesso_subject_unload(named);
        }
    }
    return ok;
}
