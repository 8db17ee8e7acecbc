/* AMBER's restart and input coordinates as text: a title, a count, positions in rows of six, and
 * then any velocities and any box. */
#include "formats/molecule/readers.h"

#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/moment.h"

enum {
    WIDTH = 12,
    ROW_VALUES = 6,
    /* In degrees. It tells a box from the velocities of two atoms. */
    SHARPEST_ANGLE = 10
};

static bool read_positions(gesso_source *source, float (*positions)[3]) {
    gesso_stream *stream = &source->stream;
    gesso_text line = gesso_text_from("");
    for (size_t atom = 0; atom < source->atom_count; atom++) {
        gesso_error cause;
        if (atom % 2 == 0 && !gesso_stream_need(stream, &line)) {
            return false;
        }
        if (!gesso_columns_position(gesso_text_after(line, atom % 2 * 3 * WIDTH), WIDTH, 1,
                                    positions[atom], &cause)) {
            gesso_blame_numbered_atom(&cause, (int64_t)atom + 1, gesso_text_from(""));
            return gesso_stream_pass_on(stream, &cause);
        }
    }
    return true;
}

static bool read_box(gesso_source *source, gesso_molecule *view) {
    double last[ROW_VALUES] = {0};
    size_t rows = 0, velocity_rows = gesso_divide_up(source->atom_count, 2);
    for (gesso_text line; gesso_stream_next(&source->stream, &line);) {
        bool is_filled = gesso_text_trim(line).length > 0;
        for (size_t i = 0; is_filled && i < ROW_VALUES; i++) {
            /* Old files give only the lengths. */
            if (!gesso_field_real(gesso_text_columns(line, i * WIDTH, WIDTH), &last[i])) {
                last[i] = i < 3 ? 0 : 90;
            }
        }
        rows += is_filled;
    }
    bool has_box =
        rows == velocity_rows + 1 ||
        (rows == 1 && (velocity_rows > 1 || (source->atom_count == 2 && last[3] > SHARPEST_ANGLE)));
    view->has_cell = has_box && gesso_cell_from_parameters(&view->cell, last);
    gesso_cell_make_box(&view->cell);
    return !source->stream.fault &&
           (has_box || rows == 0 || rows == velocity_rows ||
            gesso_stream_fail(&source->stream,
                              "the %zu lines after the positions are neither velocities nor a box",
                              rows));
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    if (source->frame > 0 || !builder) {
        return source->frame == 0;
    }
    gesso_text line;
    gesso_error cause;
    size_t count = 0;
    if (!gesso_stream_skip_lines(stream, 1) || !gesso_stream_need(stream, &line)) {
        return false;
    }
    if (!gesso_field_atom_count(gesso_text_next_word(&line), &count, &cause)) {
        return gesso_stream_pass_on(stream, &cause);
    }
    double time;
    builder->view.moment = gesso_moment_of(gesso_take_number(&line, &time) ? time : NAN, -1);
    return gesso_source_check_atom_count(source, count) &&
           read_positions(source, builder->positions) && read_box(source, &builder->view);
}

const gesso_molecule_reader gesso_rst7_reader = {read_frame, .needs_topology = true};
