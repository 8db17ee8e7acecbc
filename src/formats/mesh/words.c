#include "formats/mesh/words.h"

#include "base/error.h"
#include "base/memory.h"

gesso_words gesso_words_start(gesso_bytes file, const char *path, gesso_error *error) {
    char *text = (char *)file.data;
    if (!memchr(text, '\n', file.size)) {
        for (char *c = text; (c = strchr(c, '\r'));) {
            *c = '\n';
        }
    }
    gesso_text rest = gesso_text_after_byte_order_mark((gesso_text){text, file.size});
    return (gesso_words){rest.start, gesso_text_end(rest), text, path, error};
}

size_t gesso_words_line(const gesso_words *words) {
    size_t line = 1;
    for (const char *c = words->file_start; c < words->at; c++) {
        line += *c == '\n';
    }
    return line;
}

bool gesso_words_pass_on(const gesso_words *words, const gesso_error *cause) {
    const char *newline = memrchr(words->file_start, '\n', (size_t)(words->at - words->file_start));
    gesso_text line = gesso_text_between(newline ? newline : words->file_start,
                                         words->at + strcspn(words->at, "\n"));
    gesso_error whole;
    gesso_fail_because(&whole, cause, "%s%s", cause->message, gesso_unseen_cause(line));
    return gesso_pass_on_at(words->error, words->path, gesso_words_line(words), &whole);
}

bool gesso_words_fail(const gesso_words *words, const char *format, ...) {
    gesso_error cause;
    va_list list;
    va_start(list, format);
    gesso_write_message(&cause, format, list);
    va_end(list);
    return gesso_words_pass_on(words, &cause);
}

bool gesso_words_expected(const gesso_words *words, const char *what) {
    gesso_words ahead = *words;
    gesso_text found = gesso_words_next(&ahead);
    if (found.length == 0) {
        return gesso_words_fail(words, "expected %s, but the %s ends", what,
                                ahead.at == ahead.end ? "file" : "line");
    }
    if (memchr(found.start, '\0', found.length)) {
        return gesso_words_fail(words, "expected %s, not binary data or UTF-16", what);
    }
    return gesso_words_fail(words, "expected %s, not '%.*s'", what, GESSO_QUOTE(found));
}

gesso_text gesso_words_next(gesso_words *words) {
    bool found = gesso_words_more(words);
    const char *first = words->at;
    while (found && words->at < words->end && !gesso_is_blank(*words->at) && *words->at != '\n') {
        words->at++;
    }
    return gesso_text_between(first, words->at);
}

gesso_text gesso_words_rest(gesso_words *words) {
    gesso_words_more(words);
    const char *first = words->at;
    const char *last = words->at += strcspn(first, "\n");
    while (last > first && gesso_is_blank(last[-1])) {
        last--;
    }
    size_t quotes = last - first >= 2 && *first == '"' && last[-1] == '"';
    return (gesso_text){first + quotes, (size_t)(last - first) - 2 * quotes};
}

bool gesso_words_skip_empty_lines(gesso_words *words) {
    while (words->at < words->end && !gesso_words_more(words)) {
        gesso_words_next_line(words);
    }
    return words->at < words->end;
}

bool gesso_words_count(gesso_words *words, size_t most, const char *what, size_t *count) {
    int64_t value = 0;
    const char *after =
        gesso_words_more(words) ? gesso_parse_integer(words->at, words->end, &value) : NULL;
    *count = (size_t)value;
    if (!after || !gesso_words_ends_word(words, after)) {
        return gesso_words_expected(words, what);
    }
    words->at = after;
    return (value >= 0 && (uint64_t)value <= most) ||
           gesso_words_fail(words, "%s must be from 0 to %zu, not %lld", what, most,
                            (long long)value);
}

bool gesso_words_real_or_nan(gesso_words *words, double *value) {
    if (gesso_words_try_real(words, value)) {
        return true;
    }
    static const char *const spellings[] = {"nan", "inf", "1.#"};
    const char *unsigned_text = words->at + (*words->at == '-' || *words->at == '+');
    *value = NAN;
    for (size_t i = 0; i < GESSO_COUNT(spellings); i++) {
        if (strncasecmp(unsigned_text, spellings[i], strlen(spellings[i])) == 0) {
            return gesso_words_next(words).length > 0;
        }
    }
    return gesso_words_expected(words, "a number");
}
