#include "formats/molecule/residue_values.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "os/input.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BYTES = 256 << 20,
    MOST_FIELDS = 3
};

typedef struct reader {
    const char *path;
    gesso_residue_values *table;
    gesso_error *error;
    gesso_text text; /* of the line */
    uint32_t line;
    size_t field_count; /* of the header or the first row, which all others must match */
    gesso_text fields[MOST_FIELDS + 1];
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

/* The first of semicolon, tab and comma that the line has parts its fields; else space does. */
static size_t split_fields(reader *file, gesso_text line) {
    const char *separator = ";\t,";
    while (*separator && !memchr(line.start, *separator, line.length)) {
        separator++;
    }
    size_t count = 0;
    for (bool has_more = true; has_more && count <= MOST_FIELDS; count++) {
        const char *end = *separator ? memchr(line.start, *separator, line.length) : NULL;
        gesso_text field = *separator
                               ? gesso_text_between(line.start, end ? end : gesso_text_end(line))
                               : gesso_text_next_word(&line);
        line = *separator ? gesso_text_after(line, field.length + 1) : gesso_text_trim(line);
        has_more = *separator ? end != NULL : line.length > 0;
        file->fields[count] = unquote(field);
    }
    return count;
}

static bool read_value(gesso_text text, float *value) {
    double number = NAN;
    bool ok =
        text.length == 0 || gesso_text_equals_any_case(text, "nan") ||
        gesso_text_equals_any_case(text, "na") ||
        (gesso_parse_real(text.start, gesso_text_end(text), &number) == gesso_text_end(text) &&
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

static bool read_line(reader *file) {
    size_t count = split_fields(file, file->text), filled = 0;
    for (size_t i = 0; i < count; i++) {
        filled += file->fields[i].length > 0;
    }
    if (filled == 0 || gesso_text_first(file->fields[0]) == '#') {
        return true;
    }
    bool is_first = file->field_count == 0;
    if (count < 2 || count > MOST_FIELDS || (!is_first && count != file->field_count)) {
        return fail(file, "all rows are CHAIN RESIDUE VALUE, or all are RESIDUE VALUE");
    }
    file->field_count = count;
    gesso_residue_row row = {.line = file->line};
    gesso_text value = file->fields[count - 1];
    bool has_residue = read_residue(file->fields[count - 2], &row.key);
    if (!read_value(value, &row.value)) {
        if (!is_first || (has_residue && !*row.key.name.text) || gesso_is_digit(value.start[0])) {
            return fail(file, "the value is not a number such as -1.5");
        }
        snprintf(file->table->title, sizeof file->table->title, "%.*s", (int)value.length,
                 value.start);
        return true;
    }
    if (!has_residue || (count == MOST_FIELDS && !copy_name(file->fields[0], &row.key.chain))) {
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

bool gesso_residue_values_read(const char *path, gesso_residue_values *table, gesso_error *error) {
    gesso_bytes bytes;
    if (!gesso_read_file(path, MOST_BYTES, &bytes, error)) {
        return false;
    }
    reader file = {path, table, .error = error};
    gesso_text rest =
        gesso_text_after_byte_order_mark((gesso_text){(char *)bytes.data, bytes.size});
    bool ok = !memchr(rest.start, 0, rest.length) ||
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
    free(bytes.data);
    return ok && sort_rows(&file);
}

/* A row for this very residue comes before one for any chain, and that before one for its name. */
float gesso_residue_value(const gesso_residue_values *table, const gesso_molecule *molecule,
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
            return found->value;
        }
    }
    return NAN;
}
