#include "formats/molecule/atom_table.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/records.h"
#include "formats/molecule/sort_atoms.h"
#include "molecule/categories.h"
#include "molecule/classify.h"

#include <float.h>
#include <stdlib.h>

typedef struct row {
    gesso_name name;
    int64_t id;
    float position[3];
    float values[]; /* and after them the words, each a gesso_name */
} row;

typedef struct filling {
    const gesso_atom_table *table;
    int64_t *ids;
    size_t id_capacity;
} filling;

static bool has_value(gesso_field_role role) {
    return role >= GESSO_FIELD_VALUE;
}

bool gesso_atom_table_add(gesso_atom_table *table, gesso_stream *stream, gesso_field_role role,
                          gesso_text name) {
    if (table->field_count == GESSO_MOST_FIELDS) {
        return gesso_stream_fail(stream, "more than the limit of %d columns", GESSO_MOST_FIELDS);
    }
    if (has_value(role) && table->value_count == GESSO_MOST_COLUMNS) {
        table->has_dropped_columns = true;
        role = role == GESSO_FIELD_TYPE ? GESSO_FIELD_NAME : GESSO_FIELD_UNUSED;
    }
    table->roles[table->field_count++] = (uint8_t)role;
    table->value_count += has_value(role);
    table->word_count += role == GESSO_FIELD_WORD;
    table->has_ids |= role == GESSO_FIELD_ID;
    gesso_error cause;
    return !has_value(role) || gesso_builder_add_column(table->builder, name, &cause) ||
           gesso_stream_pass_on(stream, &cause);
}

/* For a word that is no number: extended XYZ's true and false, or "nan". */
static float word_value(gesso_text word) {
    if (gesso_text_equals_any_case(word, "T") || gesso_text_equals_any_case(word, "true")) {
        return 1;
    }
    return gesso_text_equals_any_case(word, "F") || gesso_text_equals_any_case(word, "false") ? 0
                                                                                              : NAN;
}

static bool place_row(const gesso_atom_table *table, const double given[3], row *parsed,
                      gesso_error *error) {
    const gesso_cell *cell = &table->cell;
    for (int axis = 0; axis < 3; axis++) {
        double value = given[axis];
        if (table->is_scaled) {
            value = cell->origin[axis] + given[0] * cell->vectors[0][axis] +
                    given[1] * cell->vectors[1][axis] + given[2] * cell->vectors[2][axis];
        }
        if (!(fabs(value) <= GESSO_LARGEST_COORDINATE)) {
            return gesso_fail(error, "the atom's %c is past the limit of 1e9", 'x' + axis);
        }
        parsed->position[axis] = (float)value;
    }
    return true;
}

static bool fail_field_count(const gesso_atom_table *table, gesso_text line, gesso_error *error) {
    return gesso_fail(error, "the atom's line has %zu values split by space, not %zu",
                      gesso_count_words(line), table->field_count);
}

static gesso_line_kind parse_row(const void *layout, gesso_text line, void *record,
                                 gesso_error *error) {
    const gesso_atom_table *table = layout;
    row *parsed = record;
    parsed->name = (gesso_name){0};
    parsed->id = 0;
    double position[3] = {0};
    float *value = parsed->values;
    gesso_name *next_word = (gesso_name *)(parsed->values + table->value_count);
    gesso_text rest = line;
    for (size_t i = 0; i < table->field_count; i++) {
        gesso_field_role role = table->roles[i];
        double number;
        if (role <= GESSO_FIELD_Z && gesso_take_number(&rest, &position[role])) {
            continue;
        }
        if (role == GESSO_FIELD_VALUE && gesso_take_number(&rest, &number)) {
            *value++ = fabs(number) <= FLT_MAX ? (float)number : NAN;
            continue;
        }
        gesso_text word = gesso_text_next_word(&rest);
        if (word.length == 0) {
            return fail_field_count(table, line, error);
        }
        if (role <= GESSO_FIELD_Z) {
            return gesso_fail_coordinate(word, (int)role, error);
        }
        if (role == GESSO_FIELD_WORD) {
            gesso_name_set(next_word,
                           (gesso_text){word.start, GESSO_MIN(word.length, sizeof *next_word - 1)},
                           NULL);
            *value++ = gesso_word_value(next_word++);
            continue;
        }
        if ((role == GESSO_FIELD_NAME || role == GESSO_FIELD_TYPE) &&
            !gesso_name_set(&parsed->name, word, error)) {
            return GESSO_LINE_FAULT;
        }
        int64_t whole;
        bool is_whole = has_value(role) && gesso_field_integer(word, &whole);
        if (role == GESSO_FIELD_ID) {
            if (!is_whole) {
                return gesso_fail(error, "'%.*s' is not an atom's id", GESSO_QUOTE(word));
            }
            parsed->id = whole;
        }
        if (has_value(role)) {
            *value++ = is_whole ? (float)whole : word_value(word);
        }
    }
    if (!table->allows_more_fields && gesso_text_next_word(&rest).length > 0) {
        return fail_field_count(table, line, error);
    }
    return place_row(table, position, parsed, error);
}

static bool add_row(void *user, const void *record, size_t line, gesso_error *error) {
    (void)line;
    filling *work = user;
    const row *added = record;
    gesso_builder *builder = work->table->builder;
    size_t index = builder->view.atom_count;
    gesso_atom_desc atom = {.name = added->name};
    memcpy(atom.position, added->position, sizeof atom.position);
    if (!gesso_builder_add_atom(builder, &atom, error)) {
        return false;
    }
    for (size_t i = 0; i < builder->view.column_count; i++) {
        builder->column_values[i][index] = added->values[i];
    }
    const gesso_name *words = (const gesso_name *)(added->values + work->table->value_count);
    for (size_t i = 0; i < work->table->word_count; i++) {
        if (!gesso_names_add(&builder->words, &words[i], &(uint32_t){0}, error)) {
            return false;
        }
    }
    if (work->table->has_ids) {
        if (index >= work->id_capacity &&
            !gesso_reserve(&work->ids, &work->id_capacity, builder->atom_capacity,
                           sizeof *work->ids, error)) {
            return false;
        }
        work->ids[index] = added->id;
    }
    return true;
}

/* By its id or else its place, and its name. */
static void blame_row(void *user, gesso_text line, gesso_error *error) {
    const gesso_atom_table *table = ((const filling *)user)->table;
    int64_t number = (int64_t)table->builder->view.atom_count + 1;
    gesso_text name = gesso_text_from("");
    for (size_t i = 0; i < table->field_count; i++) {
        gesso_text word = gesso_text_next_word(&line);
        if (table->roles[i] == GESSO_FIELD_ID) {
            gesso_field_integer(word, &number);
        } else if (table->roles[i] == GESSO_FIELD_NAME) {
            name = word;
        }
    }
    gesso_blame_numbered_atom(error, number, name);
}

static bool start_residue(gesso_builder *builder, int32_t number, gesso_error *error) {
    return gesso_builder_add_residue(
        builder, &(gesso_residue_desc){gesso_text_from(""), .number = number}, error);
}

/* Makes a residue of each run of atoms that are in one molecule. */
static bool split_residue(gesso_builder *builder, const float *molecules, gesso_error *error) {
    gesso_residue residue = builder->residues[0];
    size_t count = 0;
    for (uint32_t i = 0; i < builder->view.atom_count; i++) {
        int32_t number =
            fabsf(molecules[i]) <= GESSO_LARGEST_COORDINATE ? (int32_t)molecules[i] : 0;
        if (count == 0 || number != residue.number) {
            if (!gesso_reserve(&builder->residues, &builder->residue_capacity, count + 1,
                               sizeof residue, error)) {
                return false;
            }
            residue = (gesso_residue){.number = number, .first_atom = i};
            builder->residues[count++] = residue;
        }
        builder->residues[count - 1].atom_count++;
        builder->residue_indices[i] = (uint32_t)count - 1;
    }
    builder->view.residue_count = count;
    return true;
}

static bool set_radii(gesso_builder *builder, const float *sizes, float scale, gesso_error *error) {
    builder->radii = gesso_allocate(builder->view.atom_count, sizeof(float), error);
    for (size_t i = 0; builder->radii && i < builder->view.atom_count; i++) {
        if (!(sizes[i] >= 0 && sizes[i] <= GESSO_LARGEST_COORDINATE)) {
            return gesso_fail(error, "an atom's radius is %g", sizes[i] * scale);
        }
        builder->radii[i] = sizes[i] * scale;
    }
    return builder->radii != NULL;
}

static bool use_columns(gesso_builder *builder, gesso_error *error) {
    gesso_builder_publish(builder);
    const float *molecules = gesso_molecule_column(&builder->view, "mol");
    const float *radii = gesso_molecule_column(&builder->view, "radius");
    const float *sizes = radii ? radii : gesso_molecule_column(&builder->view, "diameter");
    return (!molecules || split_residue(builder, molecules, error)) &&
           (!sizes || set_radii(builder, sizes, radii ? 1 : 0.5F, error));
}

bool gesso_atom_table_read(const gesso_atom_table *table, gesso_stream *stream, size_t count) {
    gesso_builder *builder = table->builder;
    gesso_error cause;
    if (count == 0 || !start_residue(builder, 1, &cause)) {
        return count == 0 || gesso_stream_pass_on(stream, &cause);
    }
    if (table->has_dropped_columns) {
        gesso_fail(&cause, "only the first %d columns of numbers are kept", GESSO_MOST_COLUMNS);
        gesso_stream_warn(stream, cause.message);
    }
    filling work = {.table = table};
    size_t record_bytes =
        sizeof(row) + table->value_count * sizeof(float) + table->word_count * sizeof(gesso_name);
    bool ok = gesso_read_records(stream, &(gesso_records_desc){true, count, record_bytes, parse_row,
                                                               table, add_row, &work, blame_row}) &&
              (((!work.ids || gesso_sort_atoms(builder, work.ids, &cause)) &&
                use_columns(builder, &cause)) ||
               gesso_stream_pass_on_at(stream, GESSO_FAULT_BROKEN, 0, &cause));
    free(work.ids);
    return ok;
}

/* "CA" is calcium where every name is a symbol, unless the names are those of a protein's backbone.
 */
static bool are_symbols(const gesso_names *names) {
    static const char *const BACKBONE[] = {"N", "CA", "C"};
    size_t backbone_count = 0;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->names[i].text;
        if (!gesso_element_by_symbol(gesso_text_from(name)) && strcmp(name, "X") != 0) {
            return false;
        }
        for (size_t j = 0; j < GESSO_COUNT(BACKBONE); j++) {
            backbone_count += strcmp(name, BACKBONE[j]) == 0;
        }
    }
    return backbone_count < GESSO_COUNT(BACKBONE);
}

bool gesso_elements_from_names(gesso_builder *builder, gesso_stream *stream) {
    const gesso_names *names = &builder->atom_names;
    gesso_error cause;
    uint8_t *elements = gesso_allocate(names->count, 1, &cause);
    if (!elements) {
        return gesso_stream_pass_on(stream, &cause);
    }
    bool by_symbol = are_symbols(names);
    for (size_t i = 0; i < names->count; i++) {
        gesso_text name = gesso_text_from(names->names[i].text);
        int64_t number;
        if (gesso_field_integer(name, &number)) {
            elements[i] = number > 0 && number < GESSO_ELEMENT_COUNT ? (uint8_t)number : 0;
        } else {
            elements[i] =
                by_symbol ? gesso_element_by_symbol(name) : gesso_element_by_atom_name(name.start);
        }
    }
    for (size_t i = 0; i < builder->view.atom_count; i++) {
        builder->elements[i] = elements[builder->name_indices[i]];
    }
    free(elements);
    return true;
}
