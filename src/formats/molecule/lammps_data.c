/* The data files of LAMMPS: a title, a header of counts and bounds, and sections under headings. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/atom_ids.h"
#include "formats/molecule/atom_table.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/lammps_units.h"
#include "formats/molecule/masses.h"
#include "molecule/classify.h"
#include "molecule/elements.h"

#include <stdlib.h>

enum {
    MOST_HEADER_VALUES = 3,
    IMAGE_FLAGS = 3,
    /* Ids are matched to bonds as floats, which are exact up to this. */
    LARGEST_BONDED_ID = 1 << 24
};

/* The columns of each atom style, as far as the position. */
static const char *const STYLES[][2] = {{"atomic", "id type x y z"},
                                        {"charge", "id type q x y z"},
                                        {"molecular", "id mol type x y z"},
                                        {"bond", "id mol type x y z"},
                                        {"angle", "id mol type x y z"},
                                        {"full", "id mol type q x y z"},
                                        {"sphere", "id type diameter density x y z"},
                                        {"dipole", "id type q x y z"},
                                        {"ellipsoid", "id type ellipsoidflag density x y z"},
                                        {"spin", "id type x y z"},
                                        {"hybrid", "id type x y z"}};

/* What a line of the masses says. Either is 0 if it gives no element. */
typedef struct type_element {
    uint8_t by_mass, by_label;
} type_element;

typedef struct data_file {
    gesso_stream *stream;
    gesso_builder *builder;
    double atom_count, bond_count, type_count;
    bool has_bonds;
    const gesso_lammps_units *units;
    gesso_names types; /* those with a mass */
    type_element *elements;
    size_t element_capacity;
} data_file;

/* Returns the line less its comment, which it gives too. */
static gesso_text split_comment(gesso_text line, gesso_text *comment) {
    const char *mark = memchr(line.start, '#', line.length);
    size_t length = mark ? (size_t)(mark - line.start) : line.length;
    *comment = gesso_text_after(line, length + 1);
    return gesso_text_trim((gesso_text){line.start, length});
}

/* Leaves the next line that has more than a comment in the stream. */
static bool peek_content(gesso_stream *stream, gesso_text *content, gesso_text *comment) {
    for (gesso_text line; gesso_stream_peek(stream, &line); gesso_stream_next(stream, &line)) {
        *content = split_comment(line, comment);
        if (content->length > 0) {
            return true;
        }
    }
    return false;
}

static bool next_content(gesso_stream *stream, gesso_text *content, gesso_text *comment) {
    gesso_text line;
    bool ok = peek_content(stream, content, comment) && gesso_stream_next(stream, &line);
    *content = ok ? split_comment(line, comment) : *content;
    return ok;
}

static bool read_header_line(data_file *file, gesso_text line) {
    static const char *const BOUNDS[] = {"xlo", "ylo", "zlo"};
    static const char *const EDGES[] = {"avec", "bvec", "cvec"};
    gesso_cell *cell = &file->builder->view.cell;
    double values[MOST_HEADER_VALUES] = {0};
    gesso_text whole = line;
    size_t count = gesso_take_numbers(&line, values, MOST_HEADER_VALUES);
    gesso_text key = gesso_text_next_word(&line);
    if (count == 0 ||
        !(fabs(values[0]) + fabs(values[1]) + fabs(values[2]) <= GESSO_LARGEST_COORDINATE)) {
        return gesso_stream_fail(file->stream, "'%.*s' is not a count or the bounds of a box%s",
                                 GESSO_QUOTE(whole), gesso_unseen_cause(whole));
    }
    file->atom_count = gesso_text_equals(key, "atoms") ? values[0] : file->atom_count;
    file->bond_count = gesso_text_equals(key, "bonds") ? values[0] : file->bond_count;
    file->type_count = gesso_text_equals(key, "atom") ? values[0] : file->type_count;
    for (int axis = 0; axis < 3; axis++) {
        if (gesso_text_equals(key, BOUNDS[axis])) {
            cell->origin[axis] = (float)values[0];
            cell->vectors[axis][axis] = (float)(values[1] - values[0]);
        }
        for (int edge = 0; edge < 3; edge++) {
            if (gesso_text_equals(key, EDGES[edge])) {
                cell->vectors[edge][axis] = (float)values[axis];
            }
        }
        if (gesso_text_equals(key, "xy")) {
            cell->vectors[axis ? 2 : 1][axis / 2] = (float)values[axis];
        } else if (gesso_text_equals(key, "abc")) {
            cell->origin[axis] = (float)values[axis];
        }
    }
    return true;
}

static bool read_masses(data_file *file) {
    gesso_text line, comment;
    for (size_t i = 0; (double)i < file->type_count; i++) {
        if (!next_content(file->stream, &line, &comment)) {
            return gesso_stream_cut(file->stream);
        }
        uint32_t type;
        gesso_error cause;
        if (!gesso_names_add_text(&file->types, gesso_text_next_word(&line), &type, &cause) ||
            !gesso_reserve(&file->elements, &file->element_capacity, type + 1, sizeof(type_element),
                           &cause)) {
            return gesso_stream_pass_on(file->stream, &cause);
        }
        double mass;
        if (!gesso_take_number(&line, &mass)) {
            return gesso_stream_fail(file->stream, "a type needs its mass");
        }
        gesso_name label = {0};
        gesso_name_set(&label, gesso_text_next_word(&comment), NULL);
        file->elements[type] = (type_element){
            mass < GESSO_LIGHTEST_ATOM ? GESSO_ELEMENT_OF_SITE : gesso_element_by_mass(mass),
            gesso_element_by_atom_name(label.text)};
    }
    return true;
}

/* Without its comment a style shows in the count of columns, and in whether the third is a type. */
static const char *guess_style(const data_file *file, gesso_text row) {
    size_t count = gesso_count_words(row);
    int64_t third = 0;
    gesso_text_next_word(&row);
    gesso_text_next_word(&row);
    bool is_type = gesso_field_integer(gesso_text_next_word(&row), &third) && third >= 1 &&
                   (double)third <= file->type_count;
    switch (count > 7 ? count - IMAGE_FLAGS : count) {
    case 5:
        return "atomic";
    case 6:
        return is_type ? "molecular" : "charge";
    case 7:
        return is_type ? "full" : "sphere";
    default:
        return "";
    }
}

static const char *find_columns(gesso_text style) {
    for (size_t i = 0; i < GESSO_COUNT(STYLES); i++) {
        size_t length = strlen(STYLES[i][0]);
        /* An accelerated style has a suffix, as in "full/kk". */
        if (gesso_text_starts_with(style, STYLES[i][0]) &&
            (style.length == length || style.start[length] == '/')) {
            return STYLES[i][1];
        }
    }
    return NULL;
}

static bool read_atoms(data_file *file, gesso_text heading_comment) {
    gesso_stream *stream = file->stream;
    const char *columns = find_columns(gesso_text_next_word(&heading_comment));
    gesso_text row, comment;
    if (file->builder->view.column_count > 0 || file->atom_count < 1) {
        return gesso_stream_fail(stream, "there must be one count of atoms, and one Atoms section");
    }
    if (!peek_content(stream, &row, &comment)) {
        return gesso_stream_cut(stream);
    }
    columns = columns ? columns : find_columns(gesso_text_from(guess_style(file, row)));
    if (!columns) {
        return gesso_stream_fail(stream,
                                 "the atom style is not known; name it, as in 'Atoms # full'%s",
                                 gesso_unseen_cause(row));
    }
    gesso_atom_table table = {file->builder, .allows_more_fields = true};
    gesso_text names = gesso_text_from(columns);
    bool ok = true;
    for (gesso_text name; ok && (name = gesso_text_next_word(&names)).length > 0;) {
        gesso_field_role role = name.start[0] >= 'x' ? (gesso_field_role)(name.start[0] - 'x')
                                : gesso_text_equals(name, "id")   ? GESSO_FIELD_ID
                                : gesso_text_equals(name, "type") ? GESSO_FIELD_TYPE
                                                                  : GESSO_FIELD_VALUE;
        ok = gesso_atom_table_add(&table, stream, role, name);
    }
    return ok && gesso_atom_table_read(&table, stream, (size_t)file->atom_count);
}

static bool add_bond(data_file *file, const gesso_atom_ids *ids, gesso_text line,
                     gesso_error *error) {
    int64_t ends[2];
    gesso_text_next_word(&line);
    gesso_text_next_word(&line);
    return gesso_field_integer(gesso_text_next_word(&line), &ends[0]) &&
                   gesso_field_integer(gesso_text_next_word(&line), &ends[1])
               ? gesso_add_bond_by_ids(file->builder, ids, ends, GESSO_BOND_UNKNOWN, error)
               : gesso_fail(error, "a bond needs a number, a type and two atoms' ids");
}

static bool read_bonds(data_file *file) {
    gesso_atom_ids ids = {0};
    gesso_error cause;
    bool ok = true;
    for (size_t i = 0; ok && i < file->builder->view.atom_count; i++) {
        float id = file->builder->column_values[0][i];
        ok = fabsf(id) < LARGEST_BONDED_ID
                 ? gesso_atom_ids_add(&ids, (int64_t)id, &cause)
                 : gesso_fail(&cause, "with bonds, ids must be below %d", LARGEST_BONDED_ID);
    }
    gesso_text line, comment;
    for (size_t i = 0; ok && (double)i < file->bond_count; i++) {
        ok = next_content(file->stream, &line, &comment)
                 ? add_bond(file, &ids, line, &cause)
                 : gesso_fail(&cause, "the file is cut short, after %zu bonds", i);
    }
    gesso_names_free(&ids.others);
    file->has_bonds = true;
    return ok || gesso_stream_pass_on(file->stream, &cause);
}

static bool read_sections(data_file *file) {
    bool ok = true, is_header = true;
    for (gesso_text line, comment; ok && next_content(file->stream, &line, &comment);) {
        is_header &= !gesso_is_upper(line.start[0]);
        ok = is_header                           ? read_header_line(file, line)
             : gesso_text_equals(line, "Masses") ? read_masses(file)
             : gesso_text_equals(line, "Atoms")  ? read_atoms(file, comment)
             : gesso_text_equals(line, "Bonds")  ? read_bonds(file)
                                                 : true;
    }
    return ok && !file->stream->fault &&
           (file->bond_count == 0 || file->has_bonds ||
            gesso_stream_fail(file->stream, "the file ends with no Bonds section"));
}

/* Only if most masses are elements', the comments name the others, and not all are the 1 of reduced
 * units. */
static bool set_elements(const data_file *file) {
    gesso_builder *builder = file->builder;
    bool are_atoms = !file->units || !file->units->unit, has_heavy = false;
    size_t weighed = 0;
    for (const type_element *type = file->elements;
         type && type < file->elements + file->types.count; type++) {
        are_atoms &= type->by_mass || type->by_label;
        has_heavy |= type->by_mass > GESSO_HYDROGEN && type->by_mass < GESSO_ELEMENT_COUNT;
        weighed += type->by_mass != 0;
    }
    are_atoms &= has_heavy && 2 * weighed > file->types.count;
    for (size_t i = 0; are_atoms && i < builder->view.atom_count; i++) {
        uint32_t type;
        if (gesso_names_find_key(&file->types, &builder->atom_names.names[builder->name_indices[i]],
                                 &type)) {
            type_element found = file->elements[type];
            builder->elements[i] = found.by_mass ? found.by_mass : found.by_label;
        }
    }
    return are_atoms;
}

/* The file names nothing, so a molecule of one oxygen and two hydrogens is called water here. */
static void name_waters(gesso_builder *builder) {
    for (size_t i = 0; i < builder->view.residue_count; i++) {
        gesso_residue *residue = &builder->residues[i];
        uint32_t hydrogens = 0, oxygens = 0;
        for (uint32_t k = 0; residue->atom_count == 3 && k < 3; k++) {
            hydrogens += builder->elements[residue->first_atom + k] == GESSO_HYDROGEN;
            oxygens += builder->elements[residue->first_atom + k] == GESSO_OXYGEN;
        }
        if (hydrogens == 2 && oxygens == 1) {
            memcpy(residue->name, "HOH", sizeof "HOH");
        }
    }
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    gesso_text title;
    if (source->frame > 0 || !builder || !gesso_stream_need(&source->stream, &title)) {
        return source->frame == 0 && !builder;
    }
    data_file file = {&source->stream, .builder = builder};
    /* The write_data command ends the title in "units = real". */
    for (gesso_text word, before = title; (word = gesso_text_next_word(&title)).length > 0;
         before = word) {
        file.units = gesso_text_equals(before, "=") ? gesso_find_lammps_units(word) : file.units;
    }
    bool ok = read_sections(&file);
    if (ok) {
        gesso_cell *cell = &builder->view.cell;
        builder->view.has_cell = cell->vectors[0][0] != 0 || cell->vectors[1][0] != 0;
        cell->periodic_axes = GESSO_ALL_AXES;
        /* Potentials for solids and reactions need no bonds, and so list none. */
        builder->view.has_all_bonds = builder->view.bond_count > 0;
        gesso_apply_lammps_units(builder, file.units, set_elements(&file));
        name_waters(builder);
    }
    gesso_names_free(&file.types);
    free(file.elements);
    return ok;
}

const gesso_molecule_reader gesso_lammps_data_reader = {.read = read_frame};
