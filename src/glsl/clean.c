#include "glsl/clean.h"

#include "base/memory.h"

#include <string.h>

/* Code copied from a web page or a document has these. UTF-8 sorts as its code points do. */
static const struct {
    const char *first, *last;
    bool is_space;
} UNSEEN[] = {{"\u00a0", "\u00a0", true},  {"\u00ad", "\u00ad", false}, {"\u2000", "\u200a", true},
              {"\u200b", "\u200f", false}, {"\u202f", "\u202f", true},  {"\u2060", "\u2060", false},
              {"\u3000", "\u3000", true},  {"\ufeff", "\ufeff", false}};

typedef struct cleaner {
    const char *from;
    char *to;
} cleaner;

static void copy(cleaner *at, size_t length) {
    memmove(at->to, at->from, length);
    at->from += length;
    at->to += length;
}

static void blank(cleaner *at, const char *end) {
    for (; at->from < end; at->from++) {
        *at->to++ = (char)(*at->from == '\r' || *at->from == '\n' ? *at->from : ' ');
    }
}

static bool skip_unseen(cleaner *at) {
    for (size_t i = 0; (unsigned char)*at->from > INT8_MAX && i < GESSO_COUNT(UNSEEN); i++) {
        size_t length = strlen(UNSEEN[i].first);
        if (strncmp(at->from, UNSEEN[i].first, length) >= 0 &&
            strncmp(at->from, UNSEEN[i].last, length) <= 0) {
            at->from += length;
            if (UNSEEN[i].is_space) {
                *at->to++ = ' ';
            }
            return true;
        }
    }
    return false;
}

const char *gesso_glsl_clean(char *text) {
    cleaner at = {text, text};
    const char *unclosed = NULL;
    while (*at.from) {
        const char *next = at.from + 1;
        if (*at.from == '"') {
            /* The name of a file to include. */
            size_t length = strcspn(next, "\"\r\n");
            copy(&at, 1 + length + (next[length] == '"'));
        } else if (*at.from == '/' && *next == '/') {
            blank(&at, next + strcspn(next, "\r\n"));
        } else if (*at.from == '/' && *next == '*') {
            const char *end = strstr(next + 1, "*/");
            unclosed = end ? NULL : at.to;
            blank(&at, end ? end + 2 : next + strlen(next));
        } else if (!skip_unseen(&at)) {
            *at.to++ = *at.from++;
        }
    }
    *at.to = '\0';
    return unclosed;
}
