/* What the readers of grids share. */
#include "formats/map/readers.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <float.h>

enum {
    FORTRAN_EXPONENT_LENGTH = 4 /* a sign and three digits */
};

static const double LARGEST_COUNT = 1e15;

bool gesso_reserve_map_values(gesso_map_reading *reading, size_t count) {
    gesso_error cause;
    return gesso_reserve(&reading->map->values, &reading->capacity, count, sizeof(float), &cause) ||
           gesso_stream_pass_on(&reading->stream, &cause);
}

/* Fortran also writes 1.5D-03, drops the E before an exponent of three digits, and lets a minus
 * sign stand in place of the space between numbers. */
static const char *parse_number(const char *text, const char *end, double *value) {
    const char *stop = gesso_parse_real(text, end, value);
    if (stop && (stop == end || gesso_is_space(*stop))) {
        return stop;
    }
    gesso_text word = gesso_text_next_word(&(gesso_text){text, (size_t)(end - text)});
    if (!stop) {
        *value = NAN;
        gesso_text name = gesso_text_after(word, *text == '-' || *text == '+');
        bool is_named = gesso_text_equals_any_case(name, "nan") ||
                        gesso_text_equals_any_case(name, "inf") ||
                        gesso_text_equals_any_case(name, "infinity");
        return is_named ? gesso_text_end(word) : NULL;
    }
    int64_t exponent;
    bool has_letter = gesso_to_upper(*stop) == 'D';
    const char *after = gesso_parse_integer(stop + has_letter, end, &exponent);
    if (after && (has_letter || after - stop == FORTRAN_EXPONENT_LENGTH) &&
        (after == end || *after != '.')) {
        *value *= pow(10, (double)exponent);
        return after;
    }
    return *stop == '-' ? stop : NULL;
}

static bool refuse_word(gesso_stream *stream, gesso_text rest, const char *what) {
    const char *unseen = gesso_unseen_cause(rest);
    gesso_text word = gesso_text_next_word(&rest);
    return word.length == 0 ? gesso_stream_fail(stream, "the line ends before %s", what)
                            : gesso_stream_fail(stream, "expected %s, not '%.*s'%s", what,
                                                GESSO_QUOTE(word), unseen);
}

bool gesso_take_map_numbers(gesso_stream *stream, gesso_text *line, double *numbers, size_t count,
                            const char *what) {
    for (size_t i = 0; i < count; i++) {
        *line = gesso_text_trim(*line);
        const char *end = gesso_text_end(*line);
        const char *stop = line->length ? parse_number(line->start, end, &numbers[i]) : NULL;
        if (!stop || !(fabs(numbers[i]) < LARGEST_COUNT)) {
            return refuse_word(stream, *line, what);
        }
        *line = gesso_text_between(stop, end);
    }
    return true;
}

bool gesso_set_text_grid(gesso_map_reading *reading, const double counts[3], double steps[3][3]) {
    gesso_map *map = &reading->map->view;
    int64_t size[3];
    for (size_t i = 0; i < 3; i++) {
        size[i] = (int64_t)counts[2 - i];
        map->axes[i] = 2 - (int)i;
        memcpy(map->steps[i], steps[2 - i], sizeof map->steps[i]);
    }
    gesso_error cause;
    return gesso_map_set_size(reading->map, size, &cause) ||
           gesso_stream_pass_on(&reading->stream, &cause);
}

/* Less its sign. In a file whose numbers have exponents, they are all as long. */
static size_t scientific_length(gesso_text number) {
    return gesso_text_has_any_case(number, "e") ? number.length - (number.start[0] == '-') : 0;
}

static bool stop_short(gesso_stream *stream, size_t count, size_t total) {
    return gesso_stream_fail(stream, "the file is cut short: it has %zu of its %zu values", count,
                             total);
}

bool gesso_read_text_values(gesso_map_reading *reading, gesso_text line, size_t per_point,
                            size_t chosen) {
    gesso_stream *stream = &reading->stream;
    size_t total = gesso_map_point_count(&reading->map->view) * per_point;
    size_t lengths[2] = {0}; /* of the last number but one, and of the last */
    const char *end = gesso_text_end(line);
    const char *at = line.start;
    for (size_t count = 0, kept = 0, next = chosen; count < total; count++) {
        while ((at = gesso_skip_space(at, end)) == end) {
            if (!gesso_stream_next(stream, &line)) {
                return stop_short(stream, count, total);
            }
            at = line.start;
            end = gesso_text_end(line);
        }
        double value;
        const char *stop = parse_number(at, end, &value);
        if (!stop) {
            return refuse_word(stream, gesso_text_between(at, end), "a value");
        }
        if (count + 2 >= total) {
            lengths[count + 2 - total] = scientific_length(gesso_text_between(at, stop));
        }
        at = stop;
        if (count == next) {
            if (kept == reading->capacity && !gesso_reserve_map_values(reading, kept + 1)) {
                return false;
            }
            reading->map->values[kept++] = fabs(value) <= FLT_MAX ? (float)value : NAN;
            next += per_point;
        }
    }
    bool ends_file = at == end && stream->block.newline_added && stream->rest.length == 0;
    return !(ends_file && lengths[1] < lengths[0]) || stop_short(stream, total - 1, total);
}
