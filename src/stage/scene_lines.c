/* People type these lines, and paste them from web pages and command lines. So a name may have "--"
 * before it and "=" or ":" after it, and a value may stand in any quotation marks. Only between
 * plain double ones does a backslash mean anything: \\, \" or \xNN. */
#include "stage/scene_lines.h"

#include "base/error.h"
#include "base/memory.h"
#include "stage/options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char BLANKS[] = " \t";

/* What word processors and web pages put in, and what it stands for. */
static const struct {
    const char *typeset, *plain;
} TYPOGRAPHY[] = {{u8"\u00a0", " "}, {u8"\u202f", " "}, {u8"\u200b", ""},   {u8"\ufeff", ""},
                  {u8"\u2018", "'"}, {u8"\u2019", "'"}, {u8"\u201c", "\""}, {u8"\u201d", "\""},
                  {u8"\u2212", "-"}, {u8"\u2013", "-"}, {u8"\u2014", "--"}};

/* The row of what starts the text, or the number of rows. */
static size_t find_typography(const char *text) {
    size_t row = 0;
    while (row < GESSO_COUNT(TYPOGRAPHY) &&
           strncmp(text, TYPOGRAPHY[row].typeset, strlen(TYPOGRAPHY[row].typeset)) != 0) {
        row++;
    }
    return row;
}

static void make_plain(char *line) {
    char *to = line;
    for (const char *from = line; *from;) {
        size_t row = find_typography(from);
        if (row == GESSO_COUNT(TYPOGRAPHY)) {
            *to++ = (char)(*from == '\t' ? ' ' : *from);
            from++;
        } else {
            to = mempcpy(to, TYPOGRAPHY[row].plain, strlen(TYPOGRAPHY[row].plain));
            from += strlen(TYPOGRAPHY[row].typeset);
        }
    }
    while (to > line && gesso_is_space(to[-1])) {
        to--;
    }
    *to = '\0';
}

static bool unescape(char *text, gesso_error *error) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool is_escape = *from == '\\';
        if (is_escape && from[1] == 'x' && isxdigit((unsigned char)from[2]) &&
            isxdigit((unsigned char)from[3]) && strncmp(from + 2, "00", 2) != 0) {
            *to++ = (char)strtol((char[]){from[2], from[3], '\0'}, NULL, 16);
            from += 3;
        } else if (is_escape && from[1] != '\\' && from[1] != '"') {
            return gesso_fail_as(error, GESSO_ERROR_USAGE,
                                 "between double quotes, a backslash starts \\\\, \\\" or \\xNN");
        } else {
            from += is_escape;
            *to++ = *from;
        }
    }
    *to = '\0';
    return true;
}

/* The mark that closes the quotation which `open` starts, or `open` if there is none. */
static const char *skip_quotation(const char *open) {
    for (const char *at = open + 1; *at; at++) {
        if (*at == *open) {
            return at;
        }
        at += *open == '"' && *at == '\\' && at[1];
    }
    return open;
}

/* The length of a value, up to its comment. That starts at a # with a space on either side, outside
 * quotes. Where a value or a part of one starts, as in "resn HEM; sticks; #f00", it takes a space
 * after the #. A quote within a word is a prime, as in O5'. */
static size_t length_before_comment(const char *text) {
    bool starts_part = true;
    const char *at = text;
    for (; *at; at++) {
        bool follows_space = at > text && at[-1] == ' ';
        if (*at == '#' && (at[1] == ' ' || (follows_space && !starts_part) ||
                           (!at[1] && (follows_space || starts_part)))) {
            break;
        }
        if (strchr("'\"", *at) && (follows_space || starts_part)) {
            at = skip_quotation(at);
        }
        starts_part = *at == ' ' ? starts_part : strchr(";=:,", *at) != NULL;
    }
    return (size_t)(at - text);
}

/* Ends the value before its comment, and gives its length. */
static size_t drop_comment(const char *name, char *text) {
    const gesso_option *option = *text == '#' ? gesso_option_find(name, NULL) : NULL;
    size_t length = option && !option->value ? 0 : length_before_comment(text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    text[length] = '\0';
    return length;
}

bool gesso_scene_line_split(char *line, const char **name, const char **value, gesso_error *error) {
    make_plain(line);
    char *start = line + strspn(line, BLANKS);
    *value = NULL;
    if (*start == '#') {
        *name = "";
        return true;
    }
    *name = start + strspn(start, "-");
    char *end = start + strcspn(start, " =:#");
    if (*name == end && *start) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "a line starts with an option's name");
    }
    char *text = end + strspn(end, BLANKS);
    text += *text == '=' || *end == ':';
    text += strspn(text, BLANKS);
    *end = '\0';
    size_t length = drop_comment(*name, text);
    bool is_quoted = length >= 2 && strchr("'\"", *text) && text[length - 1] == *text;
    if (length > 0) {
        text[length - is_quoted] = '\0';
        *value = text + is_quoted;
    }
    return !is_quoted || *text != '"' || unescape(text + 1, error);
}

/* Whether the byte must be spelled out, so that it comes back as it is. */
static bool needs_escape(const char *at) {
    return (unsigned char)*at < ' ' || *at == '\x7f' ||
           find_typography(at) < GESSO_COUNT(TYPOGRAPHY);
}

static bool append(gesso_string *file, const char *text, gesso_error *error) {
    return gesso_string_append(file, gesso_text_from(text), error);
}

static bool append_quoted(gesso_string *file, const char *value, gesso_error *error) {
    bool ok = append(file, "\"", error);
    for (size_t escaped_bytes = 0; ok && *value; value++) {
        size_t row = find_typography(value);
        escaped_bytes =
            row < GESSO_COUNT(TYPOGRAPHY) ? strlen(TYPOGRAPHY[row].typeset) : escaped_bytes;
        char spelled[sizeof "\\xNN"];
        if (escaped_bytes > 0 || needs_escape(value)) {
            snprintf(spelled, sizeof spelled, "\\x%02x", (unsigned char)*value);
        } else {
            snprintf(spelled, sizeof spelled, "%s%c", strchr("\\\"", *value) ? "\\" : "", *value);
        }
        escaped_bytes -= escaped_bytes > 0;
        ok = append(file, spelled, error);
    }
    return ok && append(file, "\"", error);
}

bool gesso_scene_line_write(gesso_string *file, const char *name, const char *value,
                            gesso_error *error) {
    bool is_plain = !*value || (!strchr(" ='\"", *value) && value[strlen(value) - 1] != ' ');
    is_plain &= !value[length_before_comment(value)];
    for (const char *at = value; *at; at++) {
        is_plain &= !needs_escape(at);
    }
    return append(file, name, error) && append(file, *value ? " " : "", error) &&
           (is_plain ? append : append_quoted)(file, value, error) && append(file, "\n", error);
}

bool gesso_options_parse(gesso_options *options, const char *line, const gesso_option **option,
                         gesso_error *error) {
    char *copy = gesso_copy_text(line, error);
    const char *name;
    const char *value;
    const gesso_option *found = copy && gesso_scene_line_split(copy, &name, &value, error)
                                    ? gesso_option_find(name, error)
                                    : NULL;
    if (found && !value && found->kind == GESSO_OPTION_SWITCH) {
        value = "";
    }
    bool ok = found &&
              (found->repeats ? gesso_options_add : gesso_options_set)(options, name, value, error);
    if (option) {
        *option = found;
    }
    free(copy);
    return ok;
}
