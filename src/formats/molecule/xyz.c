/* XYZ files, and extended XYZ, whose comment line names the columns and gives the cell. */
#include "formats/molecule/readers.h"

#include "base/error.h"

#include "formats/molecule/atom_table.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/last_line.h"
#include "formats/molecule/moment.h"

enum {
    LATTICE_VALUES = 9
};

/* How LAMMPS starts its comment. Its numbers are types, not atomic numbers. */
static const char LAMMPS_COMMENT[] = "Atoms. Timestep";

/* Takes a key or a value: a word, or what stands in quotes or brackets. */
static gesso_text take_token(gesso_text *text) {
    static const char OPENERS[] = "\"'{[";
    static const char CLOSERS[] = "\"'}]";
    const char *end = gesso_text_end(*text);
    const char *start = gesso_skip_space(text->start, end);
    const char *opener = start < end ? strchr(OPENERS, *start) : NULL;
    const char *at = start += opener != NULL;
    for (size_t depth = 1; at < end; at++) {
        if (opener ? *at == CLOSERS[opener - OPENERS] && --depth == 0
                   : gesso_is_space(*at) || (*at == '=' && at > start)) {
            break;
        }
        depth += opener && *opener == '[' && *at == '[';
        at += *at == '\\' && at + 1 < end;
    }
    *text = gesso_text_between(at + (opener && at < end), end);
    return gesso_text_between(start, at);
}

static gesso_text find_value(gesso_text comment, const char *key) {
    while (memchr(comment.start, '=', comment.length)) {
        gesso_text name = take_token(&comment);
        comment = gesso_text_trim(comment);
        if (gesso_text_starts_with(comment, "=")) {
            comment = gesso_text_after(comment, 1);
            gesso_text value = take_token(&comment);
            if (gesso_text_equals_any_case(name, key)) {
                return value;
            }
        }
    }
    return gesso_text_from("");
}

/* Numbers split by space, commas or brackets. Returns whether there are just `count`. */
static bool read_list(gesso_text text, double *values, size_t count) {
    const char *end = gesso_text_end(text);
    size_t found = 0;
    for (const char *at = text.start; at && at < end;) {
        if (gesso_is_space(*at) || strchr(",[]", *at)) {
            at++;
        } else {
            at = found < count ? gesso_parse_real(at, end, &values[found]) : NULL;
            found = at ? found + 1 : 0;
        }
    }
    return found == count;
}

static void read_cell(gesso_text comment, gesso_molecule *view) {
    double values[LATTICE_VALUES] = {0};
    view->has_cell = read_list(find_value(comment, "Lattice"), values, LATTICE_VALUES) &&
                     gesso_cell_from_vectors(&view->cell, values, 1);
    gesso_text flags = find_value(comment, "pbc");
    for (int axis = 0; axis < 3; axis++) {
        gesso_text flag = gesso_text_next_item(&flags);
        bool is_open = gesso_text_has_any_case(flag, "F") || gesso_text_equals(flag, "0");
        view->cell.periodic_axes |= (uint8_t)(!is_open << axis);
    }
    if (view->has_cell && read_list(find_value(comment, "Origin"), values, 3)) {
        for (int axis = 0; axis < 3; axis++) {
            view->cell.origin[axis] =
                fabs(values[axis]) <= GESSO_LARGEST_COORDINATE ? (float)values[axis] : 0;
        }
    }
}

static gesso_text take_part(gesso_text *text) {
    const char *colon = memchr(text->start, ':', text->length);
    gesso_text part = gesso_text_between(text->start, colon ? colon : gesso_text_end(*text));
    *text = gesso_text_after(*text, part.length + 1);
    return part;
}

static bool add_property(gesso_atom_table *table, gesso_stream *stream, gesso_field_role role,
                         gesso_text name, int32_t width) {
    for (int32_t i = 0; i < width; i++) {
        gesso_atom_column part;
        snprintf(part.name, sizeof part.name, "%.*s[%d]", GESSO_QUOTE(name), i + 1);
        if (!gesso_atom_table_add(table, stream, role == GESSO_FIELD_X ? (gesso_field_role)i : role,
                                  width > 1 ? gesso_text_from(part.name) : name)) {
            return false;
        }
    }
    return true;
}

/* A list of name:type:width. */
static bool read_properties(gesso_atom_table *table, gesso_stream *stream, gesso_text list) {
    bool has_species =
        gesso_text_has_any_case(list, "species:") || gesso_text_has_any_case(list, "element:");
    bool has_position = false;
    while (list.length > 0) {
        gesso_text name = take_part(&list);
        gesso_text type = take_part(&list);
        int32_t width;
        if (!gesso_field_int32(take_part(&list), &width) || width < 1 || type.length != 1) {
            return gesso_stream_fail(stream, "the property '%.*s' needs a type and a width",
                                     GESSO_QUOTE(name));
        }
        gesso_field_role role =
            gesso_to_upper(type.start[0]) == 'S' ? GESSO_FIELD_WORD : GESSO_FIELD_VALUE;
        if (width == 3 && (gesso_text_equals_any_case(name, "pos") ||
                           gesso_text_equals_any_case(name, "positions"))) {
            role = GESSO_FIELD_X;
            has_position = true;
        } else if (gesso_text_equals_any_case(name, "species") ||
                   gesso_text_equals_any_case(name, "element")) {
            role = GESSO_FIELD_NAME;
        } else if (!has_species &&
                   (gesso_text_equals(name, "Z") || gesso_text_equals(name, "type"))) {
            role = GESSO_FIELD_TYPE;
        }
        if (!add_property(table, stream, role, name, width)) {
            return false;
        }
    }
    return has_position || gesso_stream_fail(stream, "the Properties have no pos:R:3");
}

static bool read_atoms(gesso_stream *stream, gesso_text comment, size_t count,
                       gesso_builder *builder) {
    gesso_text properties = find_value(comment, "Properties");
    read_cell(comment, &builder->view);
    builder->view.moment = gesso_moment_in(comment);
    builder->view.format = properties.length > 0 || builder->view.has_cell ? "extxyz" : "xyz";
    bool has_types = gesso_text_starts_with(gesso_text_trim(comment), LAMMPS_COMMENT) ||
                     gesso_text_has_any_case(properties, "type:I");
    gesso_atom_table table = {builder, .allows_more_fields = properties.length == 0};
    if (!read_properties(&table, stream,
                         properties.length ? properties : gesso_text_from("species:S:1:pos:R:3"))) {
        return false;
    }
    has_types &= !gesso_text_has_any_case(properties, "Z:I");
    if (!gesso_atom_table_read(&table, stream, count)) {
        return false;
    }
    return count == 0 || (has_types && gesso_is_digit(builder->atom_names.names[0].text[0])) ||
           gesso_elements_from_names(builder, stream);
}

static bool is_atom(gesso_text line) {
    gesso_text name = gesso_text_next_word(&line);
    double position[3];
    return !memchr(name.start, '.', name.length) && gesso_take_numbers(&line, position, 3) == 3;
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    gesso_text line;
    if (!gesso_stream_next_filled(stream, &line)) {
        return false;
    }
    size_t count;
    gesso_error cause;
    gesso_text rest = line;
    if (is_atom(line)) {
        return gesso_stream_fail_at(stream, GESSO_FAULT_BROKEN, stream->line,
                                    source->frame
                                        ? "there are more atoms than the count says"
                                        : "a count of atoms and a comment line must come first");
    }
    if (!gesso_field_atom_count(gesso_text_next_word(&rest), &count, &cause)) {
        /* Programs append tables of their own to a file, and the frames before are good. */
        return gesso_stream_pass_on_at(stream, GESSO_FAULT_CUT, stream->line, &cause);
    }
    return gesso_stream_need(stream, &line) && (builder ? read_atoms(stream, line, count, builder)
                                                        : gesso_stream_skip_lines(stream, count));
}

const gesso_molecule_reader gesso_xyz_reader = {read_frame, .cut_test = gesso_row_is_cut};
