/* The numbers on a line of a molecule file. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_FIELDS_H
#define GESSO_FORMATS_MOLECULE_FIELDS_H

#include "base/numbers.h"
#include "molecule/builder.h"

#include <math.h>

/* Whether the whole text is such a number. */
static inline bool gesso_field_integer(gesso_text text, int64_t *value) {
    const char *stop = gesso_parse_integer(text.start, gesso_text_end(text), value);
    return stop && stop == gesso_text_end(text);
}

static inline bool gesso_field_int32(gesso_text text, int32_t *value) {
    int64_t wide;
    bool ok = gesso_field_integer(text, &wide) && wide >= INT32_MIN && wide <= INT32_MAX;
    *value = ok ? (int32_t)wide : 0;
    return ok;
}

static inline bool gesso_field_real(gesso_text text, double *value) {
    const char *stop = gesso_parse_real(text.start, gesso_text_end(text), value);
    return stop && stop == gesso_text_end(text) && fabs(*value) <= GESSO_LARGEST_COORDINATE;
}

/* Takes the next word off `text` if it is a number of any size. */
static inline bool gesso_take_number(gesso_text *text, double *value) {
    const char *end = gesso_text_end(*text);
    const char *stop = gesso_parse_real(gesso_skip_space(text->start, end), end, value);
    if (!stop || (stop < end && !gesso_is_space(*stop))) {
        return false;
    }
    *text = gesso_text_between(stop, end);
    return true;
}

/* Takes up to `most` numbers, and returns how many there were. */
size_t gesso_take_numbers(gesso_text *text, double *values, size_t most);

/* Says that `word` is no good as a coordinate. Returns false. */
bool gesso_fail_coordinate(gesso_text word, int axis, gesso_error *error);

/* Adds to the cause in `error` which atom it is about. Either text may be empty. Returns false. */
bool gesso_blame_atom(gesso_error *error, gesso_text number, gesso_text name);
bool gesso_blame_numbered_atom(gesso_error *error, int64_t number, gesso_text name);

/* Takes three words as x, y and z. */
bool gesso_take_position(gesso_text *text, float position[3], gesso_error *error);

/* Reads x, y and z from three runs of `width` columns, in units of `scale` ångströms. */
bool gesso_columns_position(gesso_text columns, size_t width, double scale, float position[3],
                            gesso_error *error);

bool gesso_field_atom_count(gesso_text text, size_t *count, gesso_error *error);

size_t gesso_count_words(gesso_text text);

#endif
