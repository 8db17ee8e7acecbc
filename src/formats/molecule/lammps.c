/* The text dumps of LAMMPS, in its atom and custom styles. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/atom_table.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/lammps_units.h"
#include "formats/molecule/last_line.h"
#include "formats/molecule/moment.h"

/* Only the first frame states the units. */
typedef struct dump_file {
    const gesso_lammps_units *units;
} dump_file;

typedef struct frame_header {
    dump_file *file;
    size_t atom_count;
    bool has_count, has_box;
    gesso_cell box;
    double time;  /* NaN for none */
    int64_t step; /* -1 for none */
} frame_header;

/* What follows x, y and z in the names of positions, the most wanted first. */
static const char *const POSITION_SUFFIXES[] = {"", "s", "u", "su"};

/* Each row is the low and high bounds of the tilted box along one axis, and a tilt: xy, xz, yz. */
static void set_tilted_box(gesso_cell *box, double rows[3][4]) {
    double xy = rows[0][2];
    double xz = rows[1][2];
    double yz = rows[2][2];
    const double low[3] = {rows[0][0] - fmin(xy, 0) - fmin(xz, 0), rows[1][0] - fmin(yz, 0),
                           rows[2][0]};
    const double high[3] = {rows[0][1] - fmax(xy, 0) - fmax(xz, 0), rows[1][1] - fmax(yz, 0),
                            rows[2][1]};
    *box = (gesso_cell){.vectors = {{0}, {(float)xy}, {(float)xz, (float)yz}}};
    for (int axis = 0; axis < 3; axis++) {
        box->origin[axis] = (float)low[axis];
        box->vectors[axis][axis] = (float)(high[axis] - low[axis]);
    }
}

/* The title ends in each axis's boundaries, such as "pp pp fs". Old files have none. */
static uint8_t find_periodic_axes(gesso_text title) {
    unsigned axes = GESSO_ALL_AXES, axis = 0;
    for (gesso_text word; axis < 3 && (word = gesso_text_next_word(&title)).length > 0;) {
        if (word.length == 2 && strchr("pfsm", word.start[0])) {
            axes &= ~((unsigned)(word.start[0] != 'p') << axis++);
        }
    }
    return (uint8_t)axes;
}

static bool read_box(gesso_stream *stream, gesso_text title, gesso_cell *box) {
    /* In a general triclinic box, each row is an edge and a coordinate of the origin. */
    bool is_general = gesso_text_has_any_case(title, "abc origin");
    size_t wanted = is_general ? 4 : gesso_text_has_any_case(title, "xy") ? 3 : 2;
    double rows[3][4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        gesso_text line;
        if (!gesso_stream_need(stream, &line)) {
            return false;
        }
        for (size_t i = 0; i < wanted; i++) {
            if (!gesso_field_real(gesso_text_next_word(&line), &rows[axis][i])) {
                return gesso_stream_fail(stream, "a row of the box needs %zu finite numbers",
                                         wanted);
            }
        }
        for (int i = 0; i < 3; i++) {
            box->vectors[axis][i] = (float)rows[axis][i];
        }
        box->origin[axis] = (float)rows[axis][3];
    }
    if (!is_general) {
        set_tilted_box(box, rows);
    }
    box->periodic_axes = find_periodic_axes(title);
    return true;
}

static bool has_word(gesso_text words, const char *wanted) {
    gesso_text word;
    do {
        word = gesso_text_next_word(&words);
    } while (word.length > 0 && !gesso_text_equals(word, wanted));
    return word.length > 0;
}

/* Returns the axis whose position a column holds, or 3. */
static gesso_field_role find_axis(gesso_text name, const char *suffix) {
    bool is_position = name.start[0] >= 'x' && name.start[0] <= 'z' &&
                       gesso_text_equals(gesso_text_after(name, 1), suffix);
    return is_position ? (gesso_field_role)(name.start[0] - 'x') : GESSO_FIELD_UNUSED;
}

/* A simulation in two dimensions need not write z. */
static const char *find_position_suffix(gesso_text names) {
    for (size_t i = 0; i < GESSO_COUNT(POSITION_SUFFIXES); i++) {
        unsigned axes = 0;
        gesso_text rest = names;
        for (gesso_text name; (name = gesso_text_next_word(&rest)).length > 0;) {
            axes |= 1U << find_axis(name, POSITION_SUFFIXES[i]);
        }
        if (axes & 1U << GESSO_FIELD_X && axes & 1U << GESSO_FIELD_Y) {
            return POSITION_SUFFIXES[i];
        }
    }
    return NULL;
}

static gesso_field_role find_role(gesso_text name, const char *suffix, const char *naming) {
    gesso_field_role axis = find_axis(name, suffix);
    if (axis != GESSO_FIELD_UNUSED) {
        return axis;
    }
    if (gesso_text_equals(name, "element") || gesso_text_equals(name, "typelabel")) {
        return gesso_text_equals(name, naming) ? GESSO_FIELD_NAME : GESSO_FIELD_WORD;
    }
    if (gesso_text_equals(name, naming)) {
        return GESSO_FIELD_TYPE;
    }
    return gesso_text_equals(name, "id") ? GESSO_FIELD_ID : GESSO_FIELD_VALUE;
}

static bool read_atoms(gesso_stream *stream, gesso_text names, const frame_header *header,
                       gesso_builder *builder) {
    const char *suffix = find_position_suffix(names);
    if (!suffix) {
        return gesso_stream_fail(stream, "no columns x y z, xs ys zs, xu yu zu or xsu ysu zsu");
    }
    if (suffix[0] == 's' && !header->has_box) {
        return gesso_stream_fail(stream, "scaled positions need ITEM: BOX BOUNDS");
    }
    builder->view.moment = gesso_moment_of(header->time, header->step);
    builder->view.has_cell = header->has_box;
    builder->view.cell = header->box;
    bool has_elements = has_word(names, "element");
    const char *naming = has_elements ? "element" : has_word(names, "type") ? "type" : "typelabel";
    gesso_atom_table table = {builder, .is_scaled = suffix[0] == 's', .cell = header->box};
    for (gesso_text name; (name = gesso_text_next_word(&names)).length > 0;) {
        if (!gesso_atom_table_add(&table, stream, find_role(name, suffix, naming), name)) {
            return false;
        }
    }
    if (!gesso_atom_table_read(&table, stream, header->atom_count)) {
        return false;
    }
    gesso_text before = stream->block.text;
    gesso_text last = stream->block.newline_added ? gesso_take_last_line(&before) : before;
    if (stream->block.newline_added && stream->rest.length == 0 &&
        gesso_row_may_be_cut(before, last)) {
        gesso_stream_warn(stream, "the last line has no end: its last value may be cut");
    }
    gesso_apply_lammps_units(builder, header->file->units, has_elements);
    /* An element's radius means nothing in another unit. */
    return builder->view.unit || !has_elements || gesso_elements_from_names(builder, stream);
}

/* Takes a title off the start of a line, whatever space is between its words. */
static bool take_title(gesso_text *line, const char *title) {
    gesso_text rest = *line;
    gesso_text words = gesso_text_from(title);
    for (gesso_text word; (word = gesso_text_next_word(&words)).length > 0;) {
        if (!gesso_texts_equal(gesso_text_next_word(&rest), word)) {
            return false;
        }
    }
    *line = rest;
    return true;
}

static bool read_item(gesso_stream *stream, gesso_text title, frame_header *header) {
    if (take_title(&title, "BOX BOUNDS")) {
        header->has_box = true;
        return read_box(stream, title, &header->box);
    }
    /* Each of the others has one line: the step, the time, the units or the count. */
    bool is_count = take_title(&title, "NUMBER OF ATOMS");
    if (!is_count && take_title(&title, "NUMBER OF")) {
        return gesso_stream_fail(stream, "this is a dump of bonds or a grid, not of atoms");
    }
    header->has_count |= is_count;
    gesso_text line;
    gesso_error cause;
    if (!gesso_stream_need(stream, &line)) {
        return false;
    }
    line = gesso_text_trim(line);
    if (take_title(&title, "UNITS")) {
        header->file->units = gesso_find_lammps_units(line);
    } else if (take_title(&title, "TIME")) {
        header->time = gesso_take_number(&line, &header->time) ? header->time : NAN;
    } else if (take_title(&title, "TIMESTEP")) {
        header->step = gesso_field_integer(line, &header->step) ? header->step : -1;
    }
    return !is_count || gesso_field_atom_count(line, &header->atom_count, &cause) ||
           gesso_stream_pass_on(stream, &cause);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    frame_header header = {.file = source->state, .time = NAN, .step = -1};
    bool has_started = false;
    for (gesso_text line; gesso_stream_next_filled(stream, &line); has_started = true) {
        if (!take_title(&line, "ITEM:")) {
            return gesso_stream_fail(stream, "'%.*s' is not an ITEM: line%s", GESSO_QUOTE(line),
                                     source->frame > 0 && !has_started
                                         ? ": are there more atoms than the count says?"
                                         : "");
        }
        if (take_title(&line, "ATOMS")) {
            if (!header.has_count) {
                return gesso_stream_fail(stream, "no ITEM: NUMBER OF ATOMS comes before the atoms");
            }
            return builder ? read_atoms(stream, line, &header, builder)
                           : gesso_stream_skip_lines(stream, header.atom_count);
        }
        if (!read_item(stream, line, &header)) {
            return false;
        }
    }
    return has_started && gesso_stream_cut(stream);
}

const gesso_molecule_reader gesso_lammps_reader = {read_frame, .cut_test = gesso_row_is_short,
                                                   .state_bytes = sizeof(dump_file)};
