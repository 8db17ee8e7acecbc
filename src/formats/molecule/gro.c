/* GROMACS's GRO files: a title, a count, atoms in fixed columns and a box, in nanometres. */
#include "formats/molecule/readers.h"

#include "base/error.h"

#include "formats/molecule/cell.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/last_line.h"
#include "formats/molecule/moment.h"
#include "formats/molecule/records.h"

enum {
    LABEL_WIDTH = 5,
    NUMBER = 0,
    RESIDUE = 5,
    NAME = 10,
    SERIAL = 15,
    X = 20,
    USUAL_WIDTH = 8,
    BOX_VALUES = 9
};

typedef struct line_layout {
    size_t width; /* of a number */
    bool has_velocities;
} line_layout;

typedef struct atom_line {
    gesso_site site;
    float velocity[3];
} atom_line;

static gesso_line_kind parse_atom(const void *layout, gesso_text line, void *record,
                                  gesso_error *error) {
    const line_layout *known = layout;
    atom_line *parsed = record;
    gesso_site *site = &parsed->site;
    *site = (gesso_site){.atom.element = GESSO_ELEMENT_FROM_NAME,
                         .residue_name = gesso_text_columns(line, RESIDUE, LABEL_WIDTH)};
    gesso_text name = gesso_text_columns(line, NAME, LABEL_WIDTH);
    if (!gesso_columns_position(gesso_text_after(line, X), known->width,
                                GESSO_ANGSTROMS_PER_NANOMETRE, site->atom.position, error)) {
        return gesso_blame_atom(error, gesso_text_columns(line, SERIAL, LABEL_WIDTH), name);
    }
    if (known->has_velocities &&
        !gesso_columns_position(gesso_text_after(line, X + 3 * known->width), known->width, 1,
                                parsed->velocity, NULL)) {
        parsed->velocity[0] = parsed->velocity[1] = parsed->velocity[2] = NAN;
    }
    gesso_text number = gesso_text_columns(line, NUMBER, LABEL_WIDTH);
    if (!gesso_field_int32(number, &site->residue_number)) {
        return gesso_fail(error, "'%.*s' is not a residue number in the GRO format's columns",
                          GESSO_QUOTE(number));
    }
    return gesso_name_set(&site->atom.name, name, error);
}

static bool add_atom(void *user, const void *record, size_t line, gesso_error *error) {
    (void)line;
    gesso_builder *builder = user;
    const atom_line *added = record;
    bool ok = gesso_builder_add_site(builder, &added->site, error);
    for (size_t axis = 0; ok && axis < builder->view.column_count; axis++) {
        builder->column_values[axis][builder->view.atom_count - 1] = added->velocity[axis];
    }
    return ok;
}

/* Fields are as wide as their decimal points are apart. */
static size_t find_width(gesso_text line) {
    gesso_text numbers = gesso_text_after(line, X);
    const char *first = memchr(numbers.start, '.', numbers.length);
    const char *second =
        first ? memchr(first + 1, '.', (size_t)(gesso_text_end(line) - first - 1)) : NULL;
    return second ? (size_t)(second - first) : USUAL_WIDTH;
}

static bool read_atoms(gesso_source *source, size_t count, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    gesso_text first;
    if (!builder || count == 0 || !gesso_stream_peek(stream, &first)) {
        return gesso_stream_skip_lines(stream, count);
    }
    size_t width = find_width(first);
    line_layout layout = {width, source->wants_vectors && first.length >= X + 6 * width};
    gesso_error cause;
    for (char axis = 'x'; layout.has_velocities && axis <= 'z'; axis++) {
        if (!gesso_builder_add_column(builder, (gesso_text){(char[]){'v', axis}, 2}, &cause)) {
            return gesso_stream_pass_on(stream, &cause);
        }
    }
    return gesso_read_records(stream,
                              &(gesso_records_desc){true, count, sizeof(atom_line), parse_atom,
                                                    &layout, add_atom, .user = builder});
}

static bool is_integer(gesso_text line) {
    int64_t value;
    return gesso_field_integer(gesso_text_trim(line), &value);
}

/* Blank lines may come before the title, and the title may be blank. */
static bool read_count(gesso_stream *stream, size_t *count, gesso_moment *moment) {
    gesso_text line;
    size_t line_before = stream->line;
    if (!gesso_stream_next_filled(stream, &line)) {
        return false;
    }
    *moment = gesso_moment_in(line);
    gesso_error cause;
    gesso_text next;
    bool is_count = stream->line > line_before + 1 && gesso_field_atom_count(line, count, &cause) &&
                    gesso_stream_peek(stream, &next) && !is_integer(next);
    if (is_count) {
        return true;
    }
    return gesso_stream_need(stream, &line) &&
           (gesso_field_atom_count(gesso_text_next_word(&line), count, &cause) ||
            gesso_stream_pass_on(stream, &cause));
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    /* Where each of the box's values goes among the three edges. */
    static const int PLACES[BOX_VALUES] = {0, 4, 8, 1, 2, 3, 5, 6, 7};
    gesso_stream *stream = &source->stream;
    size_t count;
    gesso_text line;
    if (!read_count(stream, &count, builder ? &builder->view.moment : &(gesso_moment){0}) ||
        !read_atoms(source, count, builder) || !gesso_stream_need(stream, &line)) {
        return false;
    }
    double values[BOX_VALUES] = {0};
    size_t value_count = gesso_take_numbers(&line, values, BOX_VALUES);
    if ((value_count != 3 && value_count != BOX_VALUES) || gesso_text_trim(line).length > 0) {
        return gesso_stream_fail(stream, "a box of 3 or 9 numbers must follow the %zu atoms",
                                 count);
    }
    double edges[BOX_VALUES];
    for (int i = 0; i < BOX_VALUES; i++) {
        edges[PLACES[i]] = values[i];
    }
    if (builder) {
        builder->view.has_cell =
            gesso_cell_from_vectors(&builder->view.cell, edges, GESSO_ANGSTROMS_PER_NANOMETRE);
        gesso_cell_make_box(&builder->view.cell);
    }
    return true;
}

/* The box's line is its own measure. */
static bool is_cut(gesso_text before, gesso_text line) {
    (void)before;
    size_t first = gesso_count_decimals(gesso_text_next_word(&line));
    size_t second = gesso_count_decimals(gesso_text_next_word(&line));
    size_t last = second;
    for (gesso_text word; (word = gesso_text_next_word(&line)).length > 0;) {
        last = gesso_count_decimals(word);
    }
    return first == second && first > 3 && last < first;
}

const gesso_molecule_reader gesso_gro_reader = {read_frame, .cut_test = is_cut};
