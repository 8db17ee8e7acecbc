#include "formats/molecule/fields.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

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

bool gesso_blame_atom(gesso_error *error, gesso_text number, gesso_text name) {
    return gesso_fail_because(error, error, "%s (atom %.*s%s%.*s)", error->message,
                              GESSO_QUOTE(number), number.length && name.length ? ", " : "",
                              GESSO_QUOTE(name));
}

bool gesso_blame_numbered_atom(gesso_error *error, int64_t number, gesso_text name) {
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return gesso_blame_atom(error, gesso_text_from(digits), name);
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
