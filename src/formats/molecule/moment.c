#include "formats/molecule/moment.h"

#include "base/numbers.h"

#include <math.h>

/* Every whole number up to here is a double. */
static const double LARGEST_STEP = 9e15;

gesso_moment gesso_moment_of(double time, int64_t step) {
    return (gesso_moment){isfinite(time), step >= 0, isfinite(time) ? time : 0,
                          step < 0 ? 0 : step};
}

/* The number after a word `key` and its `sign`, or NaN. A single letter keeps its case, since "T="
 * is a temperature. */
static double find_number(gesso_text title, const char *key, char sign) {
    const char *end = gesso_text_end(title);
    for (gesso_text word; (word = gesso_text_next_word(&title)).length > 0;) {
        const char *at = (key[1] ? gesso_text_starts_any_case : gesso_text_starts_with)(word, key)
                             ? gesso_skip_space(word.start + strlen(key), end)
                             : end;
        double value;
        if (at < end && *at == sign &&
            gesso_parse_real(gesso_skip_space(at + 1, end), end, &value)) {
            return value;
        }
    }
    return NAN;
}

gesso_moment gesso_moment_in(gesso_text title) {
    /* Of a number and NaN, fmax gives the number. */
    double time = fmax(find_number(title, "t", '='), find_number(title, "time", '='));
    double step = fmax(find_number(title, "step", '='), find_number(title, "configuration", '='));
    time = fmax(time, find_number(title, "Time", ':'));
    step = fmax(step, find_number(title, "Timestep", ':'));
    return gesso_moment_of(time, step >= 0 && step <= LARGEST_STEP ? (int64_t)step : -1);
}
