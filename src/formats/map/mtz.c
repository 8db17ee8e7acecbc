/* MTZ: rows of floats, one for each reflection, and then a header of 80-character records. */
#include "formats/map/readers.h"

#include "base/numbers.h"
#include "formats/image/span.h"
#include "formats/molecule/cell.h"
#include "volume/fourier.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    RECORD_BYTES = 80,
    STAMP_OFFSET = 8,
    BIG_ENDIAN_STAMP = 1, /* in the upper half of its first byte */
    MOST_COLUMNS = 1000,
    WANTED_COLUMNS = 5
};

static const size_t LARGEST_FILE = (size_t)GESSO_MIN(UINT64_C(4) << 30, SIZE_MAX / 2);

typedef struct mtz_file {
    gesso_span bytes;
    size_t header_offset;
    double counts[2]; /* of columns and of rows */
    double missing;   /* the value that stands for none, besides NaN */
    bool has_cell;
    gesso_coefficients coefficients;
    size_t column_count;
    gesso_text labels[MOST_COLUMNS];
    char choices[256]; /* the labels of amplitudes and phases, for a message */
} mtz_file;

static void add_column(mtz_file *file, gesso_text record) {
    gesso_text label = file->labels[file->column_count++] = gesso_text_next_word(&record);
    char type = gesso_text_first(gesso_text_next_word(&record));
    size_t length = strlen(file->choices);
    if (type == 'F' || type == 'P') {
        snprintf(file->choices + length, sizeof file->choices - length, " %.*s",
                 GESSO_QUOTE(label));
    }
}

static bool read_record(gesso_stream *stream, mtz_file *file, gesso_text key, gesso_text rest) {
    gesso_error cause;
    if (gesso_text_equals(key, "NCOL")) {
        return gesso_take_map_numbers(stream, &rest, file->counts, 2, "the counts of NCOL");
    }
    if (gesso_text_equals(key, "CELL")) {
        double parameters[GESSO_CELL_PARAMETERS];
        file->has_cell =
            gesso_take_map_numbers(stream, &rest, parameters, GESSO_CELL_PARAMETERS, "the cell") &&
            gesso_cell_from_parameters(&file->coefficients.cell, parameters);
    } else if (gesso_text_equals(key, "SYMM")) {
        return gesso_symmetry_parse(&file->coefficients.group, rest, &cause) ||
               gesso_stream_pass_on(stream, &cause);
    } else if (gesso_text_equals(key, "VALM")) {
        rest = gesso_text_trim(rest);
        gesso_parse_real(rest.start, gesso_text_end(rest), &file->missing);
    } else if (gesso_text_starts_with(key, "COLU") && file->column_count < MOST_COLUMNS) {
        add_column(file, rest);
    }
    return !stream->fault;
}

static bool check_header(gesso_stream *stream, const mtz_file *file) {
    if (!file->has_cell || file->coefficients.group.count == 0) {
        return gesso_stream_fail(stream, "the header has no %s", file->has_cell ? "SYMM" : "cell");
    }
    double bytes = RECORD_BYTES + file->counts[0] * file->counts[1] * sizeof(float);
    return (file->counts[0] == (double)file->column_count && file->counts[1] >= 0 &&
            bytes <= (double)file->header_offset) ||
           gesso_stream_fail(stream, "NCOL does not agree with the columns and rows in the file");
}

static bool read_header(gesso_stream *stream, mtz_file *file) {
    if (!gesso_span_starts_with(file->bytes, "MTZ ")) {
        return gesso_stream_fail(stream, "it does not start as an MTZ file does");
    }
    file->bytes.is_big_endian =
        gesso_span_number(file->bytes, STAMP_OFFSET, 1) >> 4 == BIG_ENDIAN_STAMP;
    file->header_offset = (size_t)(gesso_span_u32(file->bytes, 4) - 1) * sizeof(float);
    for (size_t at = file->header_offset; at + RECORD_BYTES <= file->bytes.size;
         at += RECORD_BYTES) {
        gesso_text rest = {(const char *)file->bytes.data + at, RECORD_BYTES};
        gesso_text key = gesso_text_next_word(&rest);
        if (gesso_text_equals(key, "END")) {
            return check_header(stream, file);
        }
        if (!read_record(stream, file, key, rest)) {
            return false;
        }
    }
    return gesso_stream_fail(stream, "the file is cut short: the header at its end is not whole");
}

static bool find_column(const mtz_file *file, gesso_text label, size_t *column) {
    for (*column = 0; *column < file->column_count; ++*column) {
        if (gesso_texts_equal(file->labels[*column], label)) {
            return true;
        }
    }
    return false;
}

static bool choose_columns(gesso_map_reading *reading, const mtz_file *file,
                           size_t columns[WANTED_COLUMNS]) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (!find_column(file, (gesso_text){&"HKL"[axis], 1}, &columns[axis])) {
            return gesso_stream_fail(&reading->stream, "it lacks the columns H, K and L");
        }
    }
    gesso_column_pair pairs[GESSO_MOST_COLUMN_PAIRS];
    size_t count = gesso_list_column_pairs(reading, pairs);
    for (size_t i = 0; i < count; i++) {
        if (find_column(file, pairs[i].amplitude, &columns[3]) &&
            find_column(file, pairs[i].phase, &columns[4])) {
            reading->map->view.kind = pairs[i].kind;
            return true;
        }
    }
    return gesso_lack_columns(reading, file->choices);
}

static bool read_rows(mtz_file *file, const size_t columns[WANTED_COLUMNS], gesso_error *error) {
    bool ok = true;
    for (size_t row = 0; ok && row < (size_t)file->counts[1]; row++) {
        double numbers[WANTED_COLUMNS];
        for (size_t i = 0; i < WANTED_COLUMNS; i++) {
            size_t at = RECORD_BYTES + (row * file->column_count + columns[i]) * sizeof(float);
            float value;
            memcpy(&value, &(uint32_t){gesso_span_u32(file->bytes, at)}, sizeof value);
            numbers[i] = i >= 3 && value == file->missing ? NAN : value;
        }
        ok = gesso_coefficients_add(&file->coefficients, numbers, error);
    }
    return ok;
}

bool gesso_read_mtz(gesso_map_reading *reading) {
    gesso_stream *stream = &reading->stream;
    gesso_bytes bytes;
    bool ok = gesso_input_read_all(stream->input, LARGEST_FILE, &bytes, &stream->error);
    mtz_file file = {{bytes.data, bytes.size, false}, .missing = NAN};
    size_t columns[WANTED_COLUMNS] = {0};
    gesso_error cause;
    ok = ok && read_header(stream, &file) && choose_columns(reading, &file, columns) &&
         ((read_rows(&file, columns, &cause) &&
           gesso_synthesize(&file.coefficients, reading->map, &cause)) ||
          gesso_stream_pass_on(stream, &cause));
    free(bytes.data);
    free(file.coefficients.reflections.items);
    return ok;
}
