/* --contacts and --measure: their values, their labels, and their part of --info. */
#include "base/numbers.h"
#include "figure/figure.h"
#include "molecule/join.h"
#include "stage/stage.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_LENGTHS = 2000
};

/* Against the labels of residues. */
static const float LENGTH_SIZE = 0.8F;
/* In ångströms: how alike the lengths of one contact are in two copies. */
static const float SAME_LENGTH = 0.01F;

bool gesso_split_contacts(const char *text, char *sides[2], gesso_error *error) {
    sides[1] = text ? gesso_copy_text(text, error) : NULL;
    sides[0] = strsep(&sides[1], ";");
    return !text || sides[0];
}

bool gesso_value_contacts(const char *text, void *field, gesso_error *error) {
    char *sides[2] = {0};
    bool ok = gesso_value_text(text, field, error) && gesso_split_contacts(text, sides, error);
    for (int i = 0; ok && i < 2 && sides[i]; i++) {
        gesso_selection *selection = gesso_selection_create(sides[i], error);
        ok = selection != NULL;
        gesso_selection_destroy(selection);
    }
    free(sides[0]);
    return ok;
}

bool gesso_value_measurement(const char *text, void *field, gesso_error *error) {
    return gesso_value_texts(text, field, error) &&
           gesso_measure(text, (gesso_selected_desc){0}, &(gesso_measurement){0}, error);
}

/* Over the stored atoms of all molecules. */
static bool require_atoms(const gesso_subjects *inputs, const char *text, gesso_error *error) {
    gesso_selection *selection = gesso_selection_create(text, error);
    bool ok = selection != NULL, is_found = false;
    for (size_t i = 0; ok && !is_found && i < inputs->count; i++) {
        gesso_selected_desc desc = {inputs->items[i].molecule, selection, .file_index = i};
        gesso_selected *selected = desc.molecule ? gesso_selected_create(&desc, error) : NULL;
        ok = selected || !desc.molecule;
        is_found = selected && selected->atom_count > 0;
        gesso_selected_destroy(selected);
    }
    gesso_selection_destroy(selection);
    return ok && (is_found || gesso_fail_at(error, inputs->items->name, 0, "no atom matches '%s'",
                                            text + strspn(text, " ")));
}

static bool require_sides(const gesso_subjects *inputs, const char *text, gesso_error *error) {
    char *sides[2];
    bool ok = gesso_split_contacts(text, sides, error) && require_atoms(inputs, sides[0], error) &&
              (!sides[1] || require_atoms(inputs, sides[1], error));
    free(sides[0]);
    return ok;
}

/* The contacts are sorted by their atoms, so those of other copies come just before. */
static bool is_repeat(const gesso_contacts *contacts, const gesso_contact *contact) {
    for (const gesso_contact *other = contact; other-- > contacts->items &&
                                               other->atoms[0] == contact->atoms[0] &&
                                               other->atoms[1] == contact->atoms[1];) {
        if (fabsf(other->distance - contact->distance) < SAME_LENGTH) {
            return true;
        }
    }
    return false;
}

static json_t *list_atoms(const uint32_t *atoms, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_integer((json_int_t)atoms[i] + 1));
    }
    return list;
}

static json_t *list_contacts(const gesso_contacts *contacts, const gesso_molecule *molecule) {
    const float *files = gesso_molecule_column(molecule, GESSO_FILE_COLUMN);
    json_t *list = json_array();
    for (const gesso_contact *at = contacts->items; at < contacts->items + contacts->count; at++) {
        if (is_repeat(contacts, at)) {
            continue;
        }
        json_t *entry =
            json_pack("{sssfso}", "kind", gesso_contact_kind_name(at->kind), "distance",
                      gesso_thousandths(at->distance), "atoms", list_atoms(at->atoms, 2));
        if (at->copies[0] != at->copies[1]) {
            json_object_set_new(entry, "copies", list_atoms(at->copies, 2));
        }
        json_t *names = json_array();
        for (int end = 0; end < 2; end++) {
            json_array_append_new(
                names,
                gesso_report_name(gesso_site_of(molecule, at->atoms[end], GESSO_IDENTITY).name));
        }
        json_object_set_new(entry, "names", names);
        if (files) {
            json_object_set_new(
                entry, "files",
                json_pack("[ii]", (int)files[at->atoms[0]], (int)files[at->atoms[1]]));
        }
        json_array_append_new(list, entry);
    }
    return list;
}

static bool report_contacts(json_t *report, const gesso_stage *stage, gesso_selected_desc among,
                            gesso_error *error) {
    char *sides[2];
    gesso_selection *own = NULL, *partners = NULL;
    gesso_contacts *contacts = NULL;
    if (gesso_split_contacts(stage->given->contacts, sides, error) &&
        (own = gesso_selection_create(sides[0], error)) &&
        (!sides[1] || (partners = gesso_selection_create(sides[1], error)))) {
        contacts = gesso_contacts_create(
            &(gesso_contacts_desc){among.molecule, own, partners, among.assembly,
                                   stage->given->has_water_contacts, among.file_index},
            error);
    }
    bool ok = contacts && (contacts->count > 0 || stage->inputs.count > 1 ||
                           require_sides(&stage->inputs, stage->given->contacts, error));
    if (ok) {
        json_object_set_new(report, "contacts", list_contacts(contacts, among.molecule));
    }
    gesso_contacts_destroy(contacts);
    gesso_selection_destroy(own);
    gesso_selection_destroy(partners);
    free(sides[0]);
    return ok;
}

static bool report_measurements(json_t *report, const gesso_stage *stage, gesso_selected_desc among,
                                gesso_error *error) {
    static const char *const KINDS[] = {[2] = "distance", "angle", "dihedral"};
    const gesso_texts *texts = &stage->given->measurements;
    json_t *list = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < texts->count; i++) {
        gesso_measurement found;
        ok = gesso_measure(texts->items[i], among, &found, error) &&
             (found.count > 0 || stage->inputs.count > 1 ||
              gesso_fail(error, "no atom matches a part of '%s'", texts->items[i]));
        if (found.count > 0) {
            json_array_append_new(list, json_pack("{sfso}", KINDS[found.count],
                                                  gesso_thousandths(found.value), "atoms",
                                                  list_atoms(found.atoms, found.count)));
        }
    }
    json_object_set_new(report, "measurements", list);
    return ok;
}

bool gesso_report_contacts(json_t *report, const gesso_stage *stage, const gesso_subject *loaded,
                           gesso_error *error) {
    const gesso_choices *given = stage->given;
    if (!given->contacts && given->measurements.count == 0) {
        return true;
    }
    size_t index = (size_t)(loaded - stage->inputs.items);
    gesso_complex joined = {0};
    if (given->contacts && !gesso_complex_form(&joined, given, &stage->inputs, error)) {
        return false;
    }
    const gesso_molecule *molecule =
        joined.molecule && joined.host == index ? joined.molecule : loaded->molecule;
    gesso_assembly *assembly =
        gesso_assembly_create(&(gesso_assembly_desc){molecule, .id = given->assembly}, error);
    gesso_selected_desc among = {molecule, .assembly = assembly, .file_index = index};
    bool ok =
        assembly &&
        (gesso_complex_has_guest(&joined, index) ||
         ((!given->contacts || report_contacts(report, stage, among, error)) &&
          (given->measurements.count == 0 || report_measurements(report, stage, among, error))));
    gesso_assembly_destroy(assembly);
    gesso_molecule_destroy(joined.molecule);
    return ok;
}

bool gesso_build_check_contacts(const gesso_build *set, gesso_error *error) {
    const gesso_choices *given = set->given;
    const gesso_subjects *inputs = set->inputs;
    for (size_t k = 0; k < given->measurements.count; k++) {
        bool is_found = false;
        for (size_t i = 0; i < inputs->count; i++) {
            const gesso_figure *figure = inputs->items[i].figure;
            is_found |= figure && gesso_figure_measurement_at(figure, k)->count > 0;
        }
        if (!is_found) {
            return gesso_fail_at(error, inputs->items->name, 0, "no input has all atoms of '%s'",
                                 given->measurements.items[k]);
        }
    }
    bool has_any = !given->contacts;
    for (size_t i = 0; !has_any && i < inputs->count; i++) {
        has_any = inputs->items[i].figure && gesso_figure_contacts(inputs->items[i].figure)->count;
    }
    if (has_any || !require_sides(inputs, given->contacts, error)) {
        return has_any;
    }
    gesso_warnings warnings = gesso_stage_new_warnings(set->stage);
    gesso_warn(&warnings, "'%s' has no contacts with the drawn atoms", given->contacts);
    return true;
}

/* An angle's label lies at the middle of its arc, and any other at the middle of its line. */
static bool label_value(gesso_build *set, const gesso_subject *shown, const float (*points)[3],
                        const uint32_t *atoms, size_t count, double value, gesso_error *error) {
    static const float WEIGHTS[][GESSO_MOST_MEASURED_ATOMS] = {
        [2] = {0.5F, 0.5F}, [4] = {0, 0.5F, 0.5F, 0}};
    float middle[3] = {0};
    for (size_t i = 0; i < 3 * count; i++) {
        middle[i % 3] += WEIGHTS[count][i / 3] * points[i / 3][i % 3];
    }
    if (count == 3) {
        gesso_point_on_arc(points, 0.5, middle);
    }
    char number[32], text[64];
    gesso_annotation label = {text, .size = LENGTH_SIZE,
                              .key = gesso_fingerprint(0, atoms, count * sizeof *atoms)};
    gesso_figure_place(shown->figure, middle, label.point);
    /* In whole tenths, so that no locale has a say. */
    long long tenths = llround(fabs(value) * 10);
    const char *unit = count == 2 ? gesso_subject_unit(shown) : "°";
    snprintf(number, sizeof number, "%s%lld.%lld", value < 0 ? "−" : "", tenths / 10, tenths % 10);
    /* A tenth of a metre, or of a reduced unit, can be more than the whole length. */
    if (count == 2 && shown->molecule->unit) {
        gesso_format_real(number, sizeof number, value);
    }
    snprintf(text, sizeof text, "%s%s%s", number, count == 2 && *unit ? " " : "", unit);
    return gesso_cut_removes(&set->parts.cut, label.point) ||
           gesso_annotations_add(set->annotations, &label, error);
}

bool gesso_build_label_lengths(gesso_build *set, const gesso_subject *shown, gesso_error *error) {
    const gesso_figure *figure = shown->figure;
    const gesso_contacts *contacts = gesso_figure_contacts(figure);
    size_t count = contacts && set->given->has_contact_lengths ? contacts->count : 0;
    bool ok = count <= MOST_LENGTHS ||
              gesso_fail(error, "--contact-lengths labels at most %d contacts", MOST_LENGTHS);
    for (size_t i = 0; ok && i < count; i++) {
        ok = label_value(set, shown, contacts->items[i].points, contacts->items[i].atoms, 2,
                         contacts->items[i].distance, error);
    }
    const gesso_measurement *found;
    for (size_t i = 0; ok && (found = gesso_figure_measurement_at(figure, i)); i++) {
        ok = found->count == 0 || label_value(set, shown, found->points, found->atoms, found->count,
                                              found->value, error);
    }
    return ok;
}
