#include "volume/symmetry.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* Of a shift that is written as a decimal, such as 0.333, in units. */
static const double SHIFT_TOLERANCE = 0.1;
static const double LONGEST_SHIFT = 1000;

static bool add(gesso_symmetry *group, gesso_symmetry_operator added) {
    for (size_t row = 0; row < 3; row++) {
        added.shift[row] =
            (added.shift[row] % GESSO_SHIFT_UNITS + GESSO_SHIFT_UNITS) % GESSO_SHIFT_UNITS;
    }
    for (size_t i = 0; i < group->count; i++) {
        if (memcmp(&group->operators[i], &added, sizeof added) == 0) {
            return true;
        }
    }
    if (group->count == GESSO_MOST_OPERATORS) {
        return false;
    }
    group->operators[group->count++] = added;
    return true;
}

static const char *parse_shift(const char *text, const char *end, int *units) {
    double above;
    double below = 1;
    text = gesso_parse_real(text, end, &above);
    if (text && text < end && *text == '/') {
        text = gesso_parse_real(text + 1, end, &below);
    }
    double exact = text ? above / below * GESSO_SHIFT_UNITS : NAN;
    bool ok = fabs(exact) < LONGEST_SHIFT && fabs(exact - round(exact)) < SHIFT_TOLERANCE;
    *units = ok ? (int)round(exact) : 0;
    return ok ? text : NULL;
}

static bool parse_operator(gesso_text text, gesso_symmetry_operator *parsed) {
    *parsed = (gesso_symmetry_operator){0};
    const char *end = gesso_text_end(text);
    size_t row = 0;
    int sign = 1;
    for (const char *at = text.start; at && row < 3 && (at = gesso_skip_space(at, end)) < end;) {
        int axis = gesso_to_upper(*at) - 'X';
        if (*at == ',' || *at == '+' || *at == '-') {
            row += *at == ',';
            sign = *at++ == '-' ? -1 : 1;
        } else if (axis >= 0 && axis < 3) {
            parsed->rotation[row][axis] = sign;
            at++;
        } else if ((at = parse_shift(at, end, &parsed->shift[row]))) {
            parsed->shift[row] *= sign;
        } else {
            return false;
        }
    }
    int(*r)[3] = parsed->rotation;
    int determinant = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        determinant += r[0][i] * (r[1][j] * r[2][k] - r[1][k] * r[2][j]);
    }
    return row == 2 && abs(determinant) == 1;
}

bool gesso_symmetry_parse(gesso_symmetry *group, gesso_text text, gesso_error *error) {
    while (text.length > 0) {
        const char *star = memchr(text.start, '*', text.length);
        gesso_text part = star ? gesso_text_between(text.start, star) : text;
        text = gesso_text_after(text, part.length + 1);
        part = gesso_text_trim(part);
        gesso_symmetry_operator parsed;
        if (part.length > 0 && !parse_operator(part, &parsed)) {
            return gesso_fail(error, "'%.*s' is not a symmetry operator", GESSO_QUOTE(part));
        }
        if (part.length > 0 && !add(group, parsed)) {
            return gesso_fail(error, "there are more than %d symmetry operators",
                              GESSO_MOST_OPERATORS);
        }
    }
    return true;
}

static gesso_symmetry_operator multiply(const gesso_symmetry_operator *a,
                                        const gesso_symmetry_operator *b) {
    gesso_symmetry_operator product = {0};
    for (size_t row = 0; row < 3; row++) {
        product.shift[row] = a->shift[row];
        for (size_t k = 0; k < 3; k++) {
            product.shift[row] += a->rotation[row][k] * b->shift[k];
            for (size_t column = 0; column < 3; column++) {
                product.rotation[row][column] += a->rotation[row][k] * b->rotation[k][column];
            }
        }
    }
    return product;
}

void gesso_symmetry_complete(gesso_symmetry *group) {
    size_t generators = group->count;
    for (size_t i = 0; i < group->count; i++) {
        for (size_t j = 0; j < generators; j++) {
            add(group, multiply(&group->operators[i], &group->operators[j]));
        }
    }
}
