/* strtod is several times slower, follows the host's locale and needs a NUL after the number. */
#include "base/numbers.h"

#include "base/memory.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>

enum {
    MOST_DIGITS = 18,
    LARGEST_EXPONENT = 9999
};

/* The powers of ten that a double holds exactly. */
static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char *skip_sign(const char *text, const char *end, bool *negative) {
    *negative = text < end && *text == '-';
    return text + (text < end && (*text == '-' || *text == '+'));
}

const char *gesso_parse_integer(const char *text, const char *end, int64_t *value) {
    bool negative;
    const char *first = skip_sign(text, end, &negative);
    uint64_t magnitude = 0;
    for (text = first; text < end && gesso_is_digit(*text); text++) {
        magnitude = magnitude * 10 + (uint64_t)(*text - '0');
    }
    if (text == first || text - first > MOST_DIGITS) {
        return NULL;
    }
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return text;
}

/* Appends digits to `mantissa` while it has room, and counts those that it took. */
static const char *take_digits(const char *text, const char *end, int64_t *mantissa,
                               int64_t *taken) {
    for (*taken = 0; text < end && gesso_is_digit(*text); text++) {
        if (*mantissa < INT64_MAX / 10) {
            *mantissa = *mantissa * 10 + (*text - '0');
            ++*taken;
        }
    }
    return text;
}

static double scale_by_ten(int64_t mantissa, int64_t exponent) {
    if (exponent <= 0 && exponent > -(int64_t)GESSO_COUNT(POWERS_OF_TEN)) {
        return (double)mantissa / POWERS_OF_TEN[-exponent];
    }
    return mantissa == 0 ? 0 : (double)mantissa * pow(10, (double)exponent);
}

const char *gesso_parse_real(const char *text, const char *end, double *value) {
    bool negative;
    const char *first = skip_sign(text, end, &negative);
    int64_t mantissa = 0;
    int64_t taken;
    text = take_digits(first, end, &mantissa, &taken);
    int64_t exponent = text - first - taken;
    bool has_digits = taken > 0;
    if (text < end && *text == '.') {
        const char *fraction = text + 1;
        text = take_digits(fraction, end, &mantissa, &taken);
        exponent -= taken;
        has_digits |= text > fraction;
    }
    if (!has_digits) {
        return NULL;
    }
    if (text < end && (*text == 'e' || *text == 'E')) {
        int64_t written;
        const char *after = gesso_parse_integer(text + 1, end, &written);
        if (after) {
            exponent += GESSO_MAX(GESSO_MIN(written, LARGEST_EXPONENT), -LARGEST_EXPONENT);
            text = after;
        }
    }
    double magnitude = scale_by_ten(mantissa, exponent);
    *value = negative ? -magnitude : magnitude;
    return isfinite(magnitude) ? text : NULL;
}

void gesso_format_real(char *text, size_t size, double value) {
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    locale_t earlier = uselocale(plain);
    snprintf(text, size, fabs(value) >= 100 && fabs(value) < 1e7 ? "%.0f" : "%.3g", value);
    uselocale(earlier);
    if (plain) {
        freelocale(plain);
    }
}
