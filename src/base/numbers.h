/* Numbers in text, in any locale. Each function reads from `text` up to `end`, skips no space,
 * and returns where the number stops, or NULL if none starts there. */
#ifndef GESSO_BASE_NUMBERS_H
#define GESSO_BASE_NUMBERS_H

#include <gesso/base.h>

static inline bool gesso_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* A decimal with an optional sign, point and exponent. "nan", "inf" and overflow are refused. */
const char *gesso_parse_real(const char *text, const char *end, double *value);

/* At most 18 digits, with an optional sign. */
const char *gesso_parse_integer(const char *text, const char *end, int64_t *value);

/* Writes three significant digits, or all those before the point, with a point in any locale. */
void gesso_format_real(char *text, size_t size, double value);

#endif
