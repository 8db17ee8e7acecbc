/* The syntax of BinaryCIF: data blocks, categories and encoded columns, in MessagePack. */
#include "formats/molecule/cif.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/bcif_column.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Runs let a tiny file claim any number of rows. Real tables take over a byte a row. */
    MOST_ROWS_PER_BYTE = 64,
    /* Each takes 24 bytes once unpacked. A large entry has about a hundred thousand. */
    MOST_OBJECTS = 10000000,
    NUMBER_TEXT_BYTES = 24
};

static const size_t MOST_FILE_BYTES = (size_t)2 << 30;

/* A category being decoded. */
typedef struct table {
    const gesso_cif_category *category;
    const msgpack_object *packed;
    size_t row_count;
    size_t batch_start, batch_end; /* the rows that the columns hold */
    gesso_bcif_column columns[GESSO_CIF_MOST_COLUMNS];
    gesso_text values[GESSO_CIF_MOST_COLUMNS];
    double numbers[GESSO_CIF_MOST_COLUMNS];
    char number_texts[GESSO_CIF_MOST_COLUMNS][NUMBER_TEXT_BYTES];
} table;

typedef struct bcif_file {
    gesso_bytes bytes;
    msgpack_unpacked unpacked;
    table first, other; /* `first` is the first category's first table, which stays open */
} bcif_file;

static void close_table(table *closed) {
    for (size_t i = 0; i < GESSO_CIF_MOST_COLUMNS; i++) {
        gesso_bcif_column_close(&closed->columns[i]);
        closed->values[i] = gesso_text_from("");
        closed->numbers[i] = NAN;
    }
    closed->batch_start = closed->batch_end = 0;
}

static bool blame_column(const table *read, size_t column, gesso_error *error) {
    return gesso_fail_because(error, error, "%s%s: %s", read->category->name,
                              read->category->columns[column], error->message);
}

static bool open_table(table *opened, gesso_error *error) {
    close_table(opened);
    msgpack_object_array columns = gesso_packed_array(opened->packed, "columns");
    for (size_t i = 0; i < columns.size; i++) {
        gesso_text name = gesso_packed_text(&columns.ptr[i], "name");
        for (size_t slot = 0; slot < opened->category->column_count; slot++) {
            if (gesso_text_equals_any_case(name, opened->category->columns[slot]) &&
                !opened->columns[slot].data &&
                !gesso_bcif_column_open(&opened->columns[slot], &columns.ptr[i], error)) {
                blame_column(opened, slot, error);
                close_table(opened);
                return false;
            }
        }
    }
    return true;
}

static bool read_batch(table *read, gesso_error *error) {
    size_t count = GESSO_MIN(read->row_count - read->batch_end, (size_t)GESSO_BCIF_BATCH);
    for (size_t i = 0; i < read->category->column_count; i++) {
        if (read->columns[i].data && !gesso_bcif_column_read(&read->columns[i], count, error)) {
            return blame_column(read, i, error);
        }
    }
    read->batch_start = read->batch_end;
    read->batch_end += count;
    return true;
}

/* Most values are those of the row before, and are left in place. */
static void fill_row(table *read, size_t in_batch) {
    for (size_t i = 0; i < read->category->column_count; i++) {
        const gesso_bcif_column *column = &read->columns[i];
        double value = column->data ? column->values[in_batch] : NAN;
        if (isnan(value)) {
            read->values[i].length = 0;
        } else if (column->has_strings) {
            read->values[i] = column->strings[(size_t)value];
            value = NAN;
        } else if (i >= read->category->number_count && value != read->numbers[i]) {
            long long whole = fabs(value) < (double)INT64_MAX ? (long long)value : INT64_MAX;
            snprintf(read->number_texts[i], NUMBER_TEXT_BYTES, "%lld", whole);
            read->values[i] = gesso_text_from(read->number_texts[i]);
        }
        read->numbers[i] = value;
    }
}

/* Encodings go only forwards, so an earlier row is found from the start. */
static bool emit_rows(const gesso_cif_reading *reading, table *read, size_t data_block,
                      size_t first, size_t count) {
    gesso_error cause;
    gesso_cif_row row = {read->values, read->numbers, .data_block = data_block};
    bool ok = (first >= read->batch_start && read->batch_end > 0) || open_table(read, &cause);
    for (size_t index = first; ok && index < GESSO_MIN(first + count, read->row_count); index++) {
        while (ok && index >= read->batch_end) {
            ok = read_batch(read, &cause);
        }
        if (ok) {
            fill_row(read, index - read->batch_start);
            row.start.offset = index;
            ok = read->category->read_row(reading->user, &row, &cause) ||
                 gesso_fail_because(&cause, &cause, "row %zu of %.*s: %s", index + 1,
                                    (int)strlen(read->category->name) - 1, read->category->name,
                                    cause.message);
        }
    }
    return ok || gesso_stream_pass_on(reading->stream, &cause);
}

/* Some writers leave out the name's underscore. */
static const gesso_cif_category *find_category(const gesso_cif_reading *reading, gesso_text name) {
    name = gesso_text_after(name, gesso_text_starts_with(name, "_"));
    for (size_t i = 0; i < reading->category_count; i++) {
        gesso_text wanted = gesso_text_from(reading->categories[i].name + 1);
        if (name.length + 1 == wanted.length &&
            strncasecmp(name.start, wanted.start, name.length) == 0) {
            return &reading->categories[i];
        }
    }
    return NULL;
}

static bool read_category(const gesso_cif_reading *reading, const msgpack_object *packed,
                          size_t data_block) {
    bcif_file *file = reading->file;
    const gesso_cif_category *category = find_category(reading, gesso_packed_text(packed, "name"));
    double row_count = gesso_packed_number(packed, "rowCount");
    if (!category || row_count == 0) {
        return true;
    }
    if (!(row_count > 0 && row_count <= (double)file->bytes.size * MOST_ROWS_PER_BYTE)) {
        return gesso_stream_fail(
            reading->stream, "%srowCount is missing, or too large for the file", category->name);
    }
    table *read =
        category == reading->categories && !file->first.category ? &file->first : &file->other;
    close_table(read);
    read->category = category;
    read->packed = packed;
    read->row_count = (size_t)row_count;
    return emit_rows(reading, read, data_block, 0, read->row_count);
}

static bool unpack(gesso_stream *stream, bcif_file *file) {
    if (!gesso_input_read_all(stream->input, MOST_FILE_BYTES, &file->bytes, &stream->error)) {
        stream->fault = GESSO_FAULT_BROKEN;
        return false;
    }
    /* The library allocates for a list as soon as it has read its length. */
    size_t count = gesso_packed_count_objects(file->bytes.data, file->bytes.size);
    if (count == 0 || gesso_input_is_cut(stream->input)) {
        return gesso_stream_fail(stream, "the BinaryCIF data is cut short");
    }
    if (count > MOST_OBJECTS) {
        return gesso_stream_fail(stream, "more than the limit of %d MessagePack values",
                                 MOST_OBJECTS);
    }
    size_t offset = 0;
    msgpack_unpack_return result = msgpack_unpack_next(
        &file->unpacked, (const char *)file->bytes.data, file->bytes.size, &offset);
    if (result == MSGPACK_UNPACK_NOMEM_ERROR) {
        gesso_error cause;
        gesso_fail_as(&cause, GESSO_ERROR_MEMORY, "out of memory, or MessagePack nested too deep");
        return gesso_stream_pass_on(stream, &cause);
    }
    return (result == MSGPACK_UNPACK_SUCCESS &&
            gesso_packed_member(&file->unpacked.data, "dataBlocks")) ||
           gesso_stream_fail(stream, "not BinaryCIF, or damaged");
}

static bool read_file(gesso_cif_reading *reading) {
    gesso_error cause;
    bcif_file *file = reading->file = gesso_allocate(1, sizeof *file, &cause);
    if (!file) {
        return gesso_stream_pass_on(reading->stream, &cause);
    }
    bool ok = unpack(reading->stream, file);
    msgpack_object_array blocks =
        gesso_packed_array(ok ? &file->unpacked.data : NULL, "dataBlocks");
    for (size_t block = 0; ok && block < blocks.size; block++) {
        msgpack_object_array categories = gesso_packed_array(&blocks.ptr[block], "categories");
        for (size_t i = 0; ok && i < categories.size; i++) {
            ok = read_category(reading, &categories.ptr[i], block);
        }
    }
    return ok;
}

static bool read_rows(gesso_cif_reading *reading, gesso_mark first, size_t count) {
    bcif_file *file = reading->file;
    return emit_rows(reading, &file->first, 0, (size_t)first.offset, count);
}

static void destroy_file(void *destroyed) {
    bcif_file *file = destroyed;
    if (!file) {
        return;
    }
    close_table(&file->first);
    close_table(&file->other);
    msgpack_unpacked_destroy(&file->unpacked);
    free(file->bytes.data);
    free(file);
}

const gesso_cif_syntax gesso_cif_binary = {read_file, read_rows, destroy_file};
