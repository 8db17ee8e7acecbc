/* A cursor over lines of words and numbers, for the text mesh formats. A '#' where a word could
 * start begins a comment. Line numbers are counted only when a message needs one. */
#ifndef GESSO_FORMATS_MESH_WORDS_H
#define GESSO_FORMATS_MESH_WORDS_H

#include "base/numbers.h"
#include "base/text.h"
#include "geometry/vector.h"
#include "os/input.h"

/* `end` is the start of a line or the end of the file, where a NUL stands. */
typedef struct gesso_words {
    const char *at, *end;
    const char *file_start, *path;
    gesso_error *error;
} gesso_words;

/* Skips a byte-order mark, and turns the line ends of a file that has only CRs into LFs. */
gesso_words gesso_words_start(gesso_bytes file, const char *path, gesso_error *error);

size_t gesso_words_line(const gesso_words *words);

/* These report at the cursor's line, and return false. The last quotes what stands there. */
bool gesso_words_fail(const gesso_words *words, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool gesso_words_pass_on(const gesso_words *words, const gesso_error *cause);
bool gesso_words_expected(const gesso_words *words, const char *what);

/* The length is 0 at the end of the line. */
gesso_text gesso_words_next(gesso_words *words);
/* The rest of the line, with any '#' in it, less the blanks and quotes around it. */
gesso_text gesso_words_rest(gesso_words *words);

/* Moves to the first word at or after the cursor. Returns false if there is none. */
bool gesso_words_skip_empty_lines(gesso_words *words);

static inline bool gesso_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

/* Skips blanks, and line ends after a backslash. Returns whether a word follows on this line. */
static inline bool gesso_words_more(gesso_words *words) {
    for (const char *at = words->at;; at++) {
        if (*at == '\\' && at[1 + (at[1] == '\r')] == '\n') {
            at += 1 + (at[1] == '\r');
        } else if (!gesso_is_blank(*at)) {
            words->at = at;
            return *at != '\n' && *at != '#' && at < words->end;
        }
    }
}

static inline void gesso_words_next_line(gesso_words *words) {
    const char *line_end =
        *words->at == '\n' ? words->at : memchr(words->at, '\n', (size_t)(words->end - words->at));
    words->at = line_end ? line_end + 1 : words->end;
}

static inline bool gesso_words_ends_word(const gesso_words *words, const char *at) {
    return gesso_is_blank(*at) || *at == '\n' || *at == '#' || *at == '\\' || at == words->end;
}

/* Takes the next word if it is a finite number. */
static inline bool gesso_words_try_real(gesso_words *words, double *value) {
    const char *after =
        gesso_words_more(words) ? gesso_parse_real(words->at, words->end, value) : NULL;
    if (!after || !gesso_words_ends_word(words, after)) {
        return false;
    }
    words->at = after;
    return true;
}

static inline bool gesso_words_real(gesso_words *words, double *value) {
    if (gesso_words_try_real(words, value)) {
        return true;
    }
    gesso_words_expected(words, "a finite number");
    return false;
}

static inline bool gesso_words_vector(gesso_words *words, gesso_vector *vector) {
    return gesso_words_real(words, &vector->x) && gesso_words_real(words, &vector->y) &&
           gesso_words_real(words, &vector->z);
}

/* Takes a whole number from 0 to `most`. `what` names it in the error. */
bool gesso_words_count(gesso_words *words, size_t most, const char *what, size_t *count);

/* Takes a number, or "nan" and the like as NaN, which exporters write for a missing normal. */
bool gesso_words_real_or_nan(gesso_words *words, double *value);

#endif
