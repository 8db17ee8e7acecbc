#include "formats/molecule/fields.h"

#include "base/lines.h"

#include <inttypes.h>

enum {
    /* Fewer decimals than this are as likely typed as printed. */
    FEWEST_FIXED_DECIMALS = 3
};

size_t gesso_take_numbers(gesso_text *text, double *values, size_t most) {
    size_t count = 0;
    for (double value; count < most && gesso_take_number(text, &value);) {
        values[count++] = value;
    }
    return count;
}

bool gesso_fail_coordinate(gesso_text word, int axis, gesso_error *error) {
    if (word.length == 0) {
        return gesso_fail(error, "the atom's %c is missing", 'x' + axis);
    }
    return gesso_fail(error, "the atom's %c is not a finite coordinate: %.*s", 'x' + axis,
                      GESSO_QUOTE(word));
}

bool gesso_take_position(gesso_text *text, float position[3], gesso_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        gesso_text before = *text;
        double value;
        if (!gesso_take_number(text, &value) || fabs(value) > GESSO_LARGEST_COORDINATE) {
            return gesso_fail_coordinate(gesso_text_next_word(&before), axis, error);
        }
        position[axis] = (float)value;
    }
    return true;
}

bool gesso_columns_position(gesso_text columns, size_t width, double scale, float position[3],
                            gesso_error *error) {
    if (columns.length < 3 * width) {
        return gesso_fail(error, "the atom's line is too short for the format's columns");
    }
    for (int axis = 0; axis < 3; axis++) {
        const char *end = columns.start + (size_t)(axis + 1) * width;
        gesso_text field = gesso_text_between(gesso_skip_space(end - width, end), end);
        double value;
        if (!gesso_field_real(field, &value) || fabs(value * scale) > GESSO_LARGEST_COORDINATE) {
            return gesso_fail(
                error, "the atom's %c is not a finite number in the format's columns: '%.*s'",
                'x' + axis, GESSO_QUOTE(field));
        }
        position[axis] = (float)(value * scale);
    }
    return true;
}

bool gesso_field_atom_count(gesso_text text, size_t *count, gesso_error *error) {
    int64_t value;
    *count = 0;
    if (!gesso_field_integer(text, &value) || value < 0) {
        return gesso_fail(error, "'%.*s' is not a count of atoms", GESSO_QUOTE(text));
    }
    if (value > GESSO_MOST_ATOMS) {
        return gesso_fail(error, "more than the limit of %d atoms", GESSO_MOST_ATOMS);
    }
    *count = (size_t)value;
    return true;
}

size_t gesso_count_words(gesso_text text) {
    size_t count = 0;
    while (gesso_text_next_word(&text).length > 0) {
        count++;
    }
    return count;
}

size_t gesso_count_decimals(gesso_text number) {
    const char *point = memchr(number.start, '.', number.length);
    return point && number.length > 1 ? (size_t)(gesso_text_end(number) - point) : 0;
}

gesso_text gesso_take_last_line(gesso_text *text) {
    if (text->length == 0) {
        return *text;
    }
    const char *newline = memrchr(text->start, '\n', text->length - 1);
    gesso_text last =
        gesso_text_between(newline ? newline + 1 : text->start, gesso_text_end(*text));
    text->length -= last.length;
    return gesso_take_line(&last);
}

static void find_last_words(gesso_text line, gesso_text words[2]) {
    words[0] = words[1] = gesso_text_from("");
    for (gesso_text word; (word = gesso_text_next_word(&line)).length > 0;) {
        words[0] = words[1];
        words[1] = word;
    }
}

bool gesso_row_is_short(gesso_text before, gesso_text line) {
    gesso_text previous = gesso_take_last_line(&before);
    gesso_text above[2];
    gesso_text last[2];
    find_last_words(previous, above);
    find_last_words(line, last);
    double number;
    return gesso_field_real(above[0], &number) && gesso_field_real(above[1], &number) &&
           (gesso_count_words(line) < gesso_count_words(previous) ||
            strchr("+-eE", gesso_text_end(last[1])[-1]));
}

bool gesso_row_is_cut(gesso_text before, gesso_text line) {
    if (gesso_row_is_short(before, line)) {
        return true;
    }
    gesso_text above[2];
    gesso_text last[2];
    find_last_words(gesso_take_last_line(&before), above);
    find_last_words(line, last);
    size_t fixed = gesso_count_decimals(above[1]);
    return fixed > FEWEST_FIXED_DECIMALS && gesso_count_decimals(above[0]) == fixed &&
           gesso_count_decimals(last[0]) == fixed && gesso_count_decimals(last[1]) < fixed;
}

bool gesso_row_may_be_cut(gesso_text before, gesso_text line) {
    gesso_text above[2];
    gesso_text last[2];
    find_last_words(gesso_take_last_line(&before), above);
    find_last_words(line, last);
    return gesso_count_decimals(last[1]) + FEWEST_FIXED_DECIMALS <= gesso_count_decimals(above[1]);
}

static gesso_name id_key(int64_t id) {
    gesso_name key = {0};
    memcpy(&key, &id, sizeof id);
    return key;
}

bool gesso_atom_ids_add(gesso_atom_ids *ids, int64_t id, gesso_error *error) {
    size_t known = ids->others.count;
    if (known == 0 && id == (int64_t)ids->in_order + 1) {
        ids->in_order++;
        return true;
    }
    gesso_name key = id_key(id);
    uint32_t number;
    if (!gesso_names_add(&ids->others, &key, &number, error)) {
        return false;
    }
    return (number == known && (id < 1 || id > ids->in_order)) ||
           gesso_fail(error, "two atoms have the number %" PRId64, id);
}

bool gesso_add_bond_by_ids(gesso_builder *builder, const gesso_atom_ids *ids, const int64_t ends[2],
                           gesso_error *error) {
    uint32_t atoms[2];
    for (int i = 0; i < 2; i++) {
        gesso_name key = id_key(ends[i]);
        if (ends[i] >= 1 && ends[i] <= ids->in_order) {
            atoms[i] = (uint32_t)ends[i] - 1;
        } else if (gesso_names_find_key(&ids->others, &key, &atoms[i])) {
            atoms[i] += ids->in_order;
        } else {
            return gesso_fail(error, "the bond is to atom %" PRId64 ", and there is none", ends[i]);
        }
    }
    return gesso_builder_add_bond(builder, atoms[0], atoms[1], error);
}
