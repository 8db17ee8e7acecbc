#include "formats/molecule/residue_values.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "molecule/selection_words.h"
#include "os/input.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BYTES = 256 << 20,
    LONGEST_NUMBER = 64,
    MOST_FIELDS = 64,
    NO_COLUMN = MOST_FIELDS + 1
};

/* What a header may call the columns that are no values. */
static const char CHAIN_NAMES[] = "chain chain_id chainid auth_asym_id";
static const char RESIDUE_NAMES[] =
    "residue resi resid resnum resno res_num residue_number position pos auth_seq_id";

typedef struct reader {
    const char *path, *wanted_column;
    gesso_residue_values *table;
    gesso_error *error;
    gesso_text text; /* of the line */
    uint32_t line;
    char separator;     /* of the line; 0 for spaces */
    size_t field_count; /* of the header or the first row, which all others must match */
    gesso_text fields[NO_COLUMN + 1], header[NO_COLUMN + 1]; /* the last of each stays empty */
    size_t chain_column, residue_column, value_column;
} reader;

static bool fail(const reader *file, const char *cause) {
    return gesso_fail_at(file->error, file->path, file->line, "'%.*s': %s%s",
                         GESSO_QUOTE(file->text), cause, gesso_unseen_cause(file->text));
}

static gesso_text unquote(gesso_text field) {
    field = gesso_text_trim(field);
    bool is_quoted =
        field.length >= 2 && field.start[0] == '"' && field.start[field.length - 1] == '"';
    return is_quoted ? gesso_text_trim((gesso_text){field.start + 1, field.length - 2}) : field;
}

/* The length of what comes before the first such character outside double quotes. */
static size_t length_before(gesso_text line, char separator) {
    size_t length = 0;
    for (bool is_quoted = false;
         length < line.length && (is_quoted || line.start[length] != separator); length++) {
        is_quoted ^= line.start[length] == '"';
    }
    return length;
}

/* The first of semicolon, tab and comma that the line has parts its fields; else space does. */
static size_t split_fields(reader *file, gesso_text line) {
    const char *separator = ";\t,";
    while (*separator && length_before(line, *separator) == line.length) {
        separator++;
    }
    file->separator = *separator;
    size_t count = 0;
    for (bool has_more = true; has_more && count <= MOST_FIELDS; count++) {
        line = *separator ? line : gesso_text_trim(line);
        gesso_text field = {line.start, length_before(line, *separator ? *separator : ' ')};
        has_more = field.length < line.length;
        line = gesso_text_after(line, field.length + has_more);
        file->fields[count] = unquote(field);
    }
    return count;
}

/* Spreadsheets part fields with semicolons where the decimal mark is a comma. Among tabs, a comma
 * before three digits may as well mark thousands. */
static bool has_decimal_comma(const reader *file, gesso_text text) {
    return file->separator == ';' ||
           (file->separator == '\t' &&
            (length_before(text, ',') + 4 != text.length || gesso_text_starts_with(text, "0,") ||
             gesso_text_starts_with(text, "-0,")));
}

static bool read_value(const reader *file, size_t column, float *value) {
    gesso_text text = file->fields[column];
    char plain[LONGEST_NUMBER] = {0};
    char comma = has_decimal_comma(file, text) ? '.' : ',';
    for (size_t i = 0; i < GESSO_MIN(text.length, sizeof plain); i++) {
        plain[i] = (char)(text.start[i] == ',' ? comma : text.start[i]);
    }
    double number = NAN;
    bool ok = text.length == 0 || gesso_spelling_is(text, "nan na n/a #n/a") ||
              (text.length <= sizeof plain &&
               gesso_parse_real(plain, plain + text.length, &number) == plain + text.length &&
               fabs(number) < 1e30);
    *value = ok ? (float)number : NAN;
    return ok;
}

static bool copy_name(gesso_text text, gesso_name *name) {
    bool ok = text.length < sizeof name->text;
    for (size_t i = 0; ok && i < text.length; i++) {
        name->text[i] = text.start[i];
        ok = text.start[i] > ' ' && text.start[i] <= '~' && !strchr("\"'", text.start[i]);
    }
    return ok;
}

/* A number with any insertion code, or else a name. */
static bool read_residue(gesso_text text, gesso_residue_key *key) {
    int64_t number = 0;
    const char *end = gesso_text_end(text), *rest = gesso_parse_integer(text.start, end, &number);
    /* Programs that hold a column with gaps as real numbers write 52.0. */
    end = rest && gesso_text_equals(gesso_text_between(rest, end), ".0") ? rest : end;
    if (rest && (rest == end || (rest + 1 == end && gesso_is_letter(*rest)))) {
        key->number = (int32_t)number;
        key->insertion_code = rest < end ? gesso_to_upper(*rest) : 0;
        return number == key->number;
    }
    bool ok = text.length > 0 && copy_name(text, &key->name);
    for (char *letter = key->name.text; *letter; letter++) {
        *letter = gesso_to_upper(*letter);
        ok &= gesso_is_letter(*letter) || gesso_is_digit(*letter);
    }
    return ok;
}

static size_t find_column(const reader *file, const char *names) {
    for (size_t i = 0; i < file->field_count; i++) {
        if (gesso_spelling_is(file->fields[i], names)) {
            return i;
        }
    }
    return NO_COLUMN;
}

/* Columns go by their names if a header has one for the residue, and else by their order. */
static bool read_first_line(reader *file, bool *is_header) {
    size_t count = file->field_count;
    count -= count > 3 && file->fields[count - 1].length == 0;
    file->chain_column = find_column(file, CHAIN_NAMES);
    file->residue_column = find_column(file, RESIDUE_NAMES);
    file->value_column = NO_COLUMN;
    *is_header = file->residue_column != NO_COLUMN &&
                 (count != 3 || file->chain_column != NO_COLUMN || file->residue_column != 1);
    if (!*is_header) {
        if (count < 2 || count > 3) {
            return fail(file,
                        "all rows are CHAIN RESIDUE VALUE, or all are RESIDUE VALUE, unless a "
                        "first line names the columns 'chain' and 'residue'");
        }
        file->chain_column = count == 3 ? 0 : NO_COLUMN;
        file->residue_column = count - 2;
        file->value_column = count - 1;
        gesso_residue_key key = {0};
        gesso_text value = file->fields[count - 1];
        *is_header = !read_value(file, count - 1, &(float){0}) && !gesso_is_digit(value.start[0]) &&
                     !(read_residue(file->fields[count - 2], &key) && !*key.name.text);
    }
    for (size_t i = 0; *is_header && i < count; i++) {
        file->header[i] = file->fields[i];
    }
    return true;
}

static bool find_wanted_column(reader *file) {
    for (size_t i = 0; i < file->field_count; i++) {
        if (file->header[i].start &&
            gesso_text_equals_any_case(file->header[i], file->wanted_column)) {
            file->value_column = i;
            return true;
        }
    }
    return gesso_fail_at(file->error, file->path, 0, "no first line names a column '%s'",
                         file->wanted_column);
}

/* Of the other columns with a name: the only one, or the only one that has a number in this row. */
static bool choose_value_column(reader *file) {
    size_t counts[2] = {0}, columns[2] = {0};
    for (size_t i = 0; i < file->field_count; i++) {
        if (i != file->chain_column && i != file->residue_column && file->header[i].length > 0) {
            bool is_number = file->fields[i].length > 0 && read_value(file, i, &(float){0});
            counts[is_number]++;
            columns[is_number] = i;
        }
    }
    file->value_column = columns[counts[true] > 0];
    return counts[counts[true] > 0] == 1 ||
           fail(file, "one column must hold the values; choose it with --values-column");
}

static bool read_line(reader *file) {
    size_t count = split_fields(file, file->text), filled = 0;
    for (size_t i = 0; i < count; i++) {
        filled += file->fields[i].length > 0;
    }
    /* A sheet's title has empty cells beside it, as has Excel's "sep=;". */
    bool is_title = file->field_count == 0 && filled == 1 && count > 1;
    if (filled == 0 || is_title ||
        (gesso_text_first(file->fields[0]) == '#' && !gesso_spelling_is(file->fields[0], "#n/a"))) {
        return true;
    }
    if (file->field_count == 0) {
        bool is_header;
        file->field_count = count;
        bool ok =
            read_first_line(file, &is_header) && (!file->wanted_column || find_wanted_column(file));
        if (!ok || is_header) {
            return ok;
        }
    }
    if (count != file->field_count) {
        return fail(file, "all rows are to have as many columns as the first");
    }
    if (file->value_column == NO_COLUMN && !choose_value_column(file)) {
        return false;
    }
    gesso_residue_row row = {.line = file->line};
    if (!read_value(file, file->value_column, &row.value)) {
        return fail(file, "the value is not a number such as -1.5");
    }
    if (!read_residue(file->fields[file->residue_column], &row.key) ||
        !copy_name(file->fields[file->chain_column], &row.key.chain)) {
        return fail(file, "a residue is a number such as 52 or 52A, or a name, after any chain");
    }
    return GESSO_APPEND(file->table->rows, row, file->error);
}

static int compare_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof(gesso_residue_key));
}

static bool sort_rows(const reader *file) {
    gesso_residue_row *rows = file->table->rows.items;
    if (!rows) {
        return gesso_fail_at(file->error, file->path, 0, "the table has no values");
    }
    qsort(rows, file->table->rows.count, sizeof *rows, compare_keys);
    for (size_t i = 1; i < file->table->rows.count; i++) {
        if (compare_keys(&rows[i - 1], &rows[i]) == 0) {
            return gesso_fail_at(file->error, file->path, GESSO_MAX(rows[i - 1].line, rows[i].line),
                                 "line %u already gives this residue a value",
                                 GESSO_MIN(rows[i - 1].line, rows[i].line));
        }
    }
    return true;
}

/* A NUL must follow the text. */
static bool is_utf8(gesso_text text) {
    bool is = true;
    for (const char *at = text.start; is && at < gesso_text_end(text);) {
        is = *at && gesso_take_character(&at) != GESSO_REPLACEMENT_CHARACTER;
    }
    return is;
}

bool gesso_residue_values_read(const char *path, const char *column, gesso_residue_values *table,
                               gesso_error *error) {
    gesso_bytes bytes;
    if (!gesso_read_file(path, MOST_BYTES, &bytes, error)) {
        return false;
    }
    reader file = {path, column, table, .error = error};
    gesso_text rest =
        gesso_text_after_byte_order_mark((gesso_text){(char *)bytes.data, bytes.size});
    bool ok = is_utf8(rest) ||
              gesso_fail_at(error, path, 0, "the table is not UTF-8 text; save it as CSV in UTF-8");
    while (ok && rest.length > 0) {
        file.text = (gesso_text){rest.start, 0};
        while (file.text.length < rest.length && !strchr("\r\n", rest.start[file.text.length])) {
            file.text.length++;
        }
        rest = gesso_text_after(rest, file.text.length);
        rest = gesso_text_after(rest, gesso_text_starts_with(rest, "\r\n") ? 2 : 1);
        file.line++;
        ok = read_line(&file);
    }
    gesso_text title = file.header[file.value_column];
    snprintf(table->title, sizeof table->title, "%.*s", (int)title.length,
             title.length ? title.start : "");
    free(bytes.data);
    return ok && sort_rows(&file);
}

/* A row for this very residue comes before one for any chain, and that before one for its name. */
const gesso_residue_row *gesso_residue_row_of(const gesso_residue_values *table,
                                              const gesso_molecule *molecule,
                                              const gesso_residue *residue) {
    for (int way = 0; way < 4; way++) {
        gesso_residue_key key = {.chain = way % 2 ? (gesso_name){""}
                                                  : molecule->chains[residue->chain].name};
        if (way < 2) {
            key.number = residue->number;
            key.insertion_code = (unsigned char)gesso_to_upper(residue->insertion_code);
        }
        for (size_t i = 0; way >= 2 && residue->name[i]; i++) {
            key.name.text[i] = gesso_to_upper(residue->name[i]);
        }
        const gesso_residue_row *found =
            bsearch(&key, table->rows.items, table->rows.count, sizeof *found, compare_keys);
        if (found) {
            return found;
        }
    }
    return NULL;
}
