/* Stretches of text that belong to someone else, and need not end in a NUL. */
#ifndef GESSO_BASE_TEXT_H
#define GESSO_BASE_TEXT_H

#include <gesso/base.h>

#include <string.h>
#include <strings.h>

typedef struct gesso_text {
    const char *start;
    size_t length;
} gesso_text;

/* Text that grows, up to 1 MB. All zero is empty. The holder frees `bytes`. */
typedef struct gesso_string {
    char *bytes;
    size_t length, capacity;
} gesso_string;

/* `text` may be a part of what the string held before its length was set to 0. */
bool gesso_string_append(gesso_string *string, gesso_text text, gesso_error *error);
gesso_text gesso_string_text(const gesso_string *string);

enum {
    GESSO_REPLACEMENT_CHARACTER = 0xfffd,
    GESSO_LAST_CHARACTER = 0x10ffff
};

/* Takes a character of UTF-8 from text that ends in a NUL. A stray byte is one character. */
uint32_t gesso_take_character(const char **text);

/* The arguments of a "%.*s" that quotes the start of a text in a message. */
#define GESSO_QUOTE(text) (int)((text).length < 40 ? (text).length : 40), (text).start

/* Control characters, line ends among them, count as space. */
static inline bool gesso_is_space(char c) {
    return (unsigned char)c <= ' ';
}

static inline bool gesso_is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool gesso_is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static inline bool gesso_is_letter(char c) {
    return gesso_is_upper(c) || gesso_is_lower(c);
}

static inline char gesso_to_upper(char c) {
    return (char)(gesso_is_lower(c) ? c - 'a' + 'A' : c);
}

static inline gesso_text gesso_text_from(const char *string) {
    return (gesso_text){string, strlen(string)};
}

static inline gesso_text gesso_text_between(const char *start, const char *end) {
    return (gesso_text){start, (size_t)(end - start)};
}

static inline const char *gesso_text_end(gesso_text text) {
    return text.start + text.length;
}

static inline const char *gesso_skip_space(const char *text, const char *end) {
    while (text < end && gesso_is_space(*text)) {
        text++;
    }
    return text;
}

static inline gesso_text gesso_text_trim(gesso_text text) {
    const char *end = gesso_text_end(text);
    const char *start = gesso_skip_space(text.start, end);
    while (end > start && gesso_is_space(end[-1])) {
        end--;
    }
    return gesso_text_between(start, end);
}

static inline bool gesso_text_starts_with(gesso_text text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool gesso_texts_equal(gesso_text a, gesso_text b) {
    return a.length == b.length && memcmp(a.start, b.start, b.length) == 0;
}

static inline bool gesso_text_equals(gesso_text text, const char *string) {
    return gesso_texts_equal(text, gesso_text_from(string));
}

static inline bool gesso_text_starts_any_case(gesso_text text, const char *prefix) {
    return text.length >= strlen(prefix) && strncasecmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool gesso_text_equals_any_case(gesso_text text, const char *string) {
    return text.length == strlen(string) && gesso_text_starts_any_case(text, string);
}

static inline bool gesso_text_has_any_case(gesso_text text, const char *part) {
    while (text.length > 0 && !gesso_text_starts_any_case(text, part)) {
        text = (gesso_text){text.start + 1, text.length - 1};
    }
    return text.length > 0;
}

/* What to add to the cause of a fault in this line, where the eye would not find it. */
static inline const char *gesso_unseen_cause(gesso_text line) {
    return gesso_text_has_any_case(line, u8"\u00a0")
               ? "; the line has no-break spaces, as from a web page"
               : "";
}

/* What follows the first `count` characters, if anything. */
static inline gesso_text gesso_text_after(gesso_text text, size_t count) {
    return gesso_text_between(text.start + (count < text.length ? count : text.length),
                              gesso_text_end(text));
}

/* Or 0 if there is none. */
static inline char gesso_text_first(gesso_text text) {
    return (char)(text.length ? text.start[0] : 0);
}

static inline gesso_text gesso_text_after_byte_order_mark(gesso_text text) {
    const char mark[] = "\xef\xbb\xbf";
    return gesso_text_after(text, gesso_text_starts_with(text, mark) ? strlen(mark) : 0);
}

/* What stands in `width` columns from `first` on, less the space around it. */
static inline gesso_text gesso_text_columns(gesso_text line, size_t first, size_t width) {
    gesso_text rest = gesso_text_after(line, first);
    return gesso_text_trim((gesso_text){rest.start, width < rest.length ? width : rest.length});
}

/* Takes the next word off text split by space. It is empty at the end of the text. */
static inline gesso_text gesso_text_next_word(gesso_text *text) {
    const char *end = gesso_text_end(*text);
    const char *start = gesso_skip_space(text->start, end);
    const char *stop = start;
    while (stop < end && !gesso_is_space(*stop)) {
        stop++;
    }
    *text = gesso_text_between(stop, end);
    return gesso_text_between(start, stop);
}

/* Takes the next item off a list split by commas or space. It is empty at the end of the list. */
static inline gesso_text gesso_text_next_item(gesso_text *list) {
    const char *start = list->start;
    const char *end = gesso_text_end(*list);
    while (start < end && (gesso_is_space(*start) || *start == ',')) {
        start++;
    }
    const char *stop = start;
    while (stop < end && !gesso_is_space(*stop) && *stop != ',') {
        stop++;
    }
    *list = gesso_text_between(stop, end);
    return gesso_text_between(start, stop);
}

#endif
