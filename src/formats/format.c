#include "formats/format.h"

#include "base/numbers.h"

#include <string.h>
#include <strings.h>

static bool ends_with(const char *text, size_t length, const char *suffix) {
    size_t suffix_length = strlen(suffix);
    if (suffix[suffix_length - 1] == '#') {
        if (length == 0 || !gesso_is_digit(text[length - 1])) {
            return false;
        }
        while (length > 0 && gesso_is_digit(text[length - 1])) {
            length--;
        }
        suffix_length--;
    }
    return length >= suffix_length &&
           strncasecmp(text + length - suffix_length, suffix, suffix_length) == 0;
}

bool gesso_format_matches(const gesso_format *format, const char *path, const char *name) {
    if (name && strcasecmp(name, format->name) == 0) {
        return true;
    }
    size_t length = name ? 0 : strlen(path) - gesso_compression_suffix_length(path);
    for (size_t i = 0; i < GESSO_MOST_SUFFIXES && format->suffixes[i]; i++) {
        const char *suffix = format->suffixes[i];
        if (name ? strcasecmp(name, suffix + 1) == 0 : ends_with(path, length, suffix)) {
            return true;
        }
    }
    return false;
}

const void *gesso_format_find(const void *rows, size_t count, size_t row_bytes, const char *path,
                              const char *name) {
    for (size_t i = 0; (path || name) && i < count; i++) {
        const void *row = (const char *)rows + i * row_bytes;
        if (gesso_format_matches(row, path, name)) {
            return row;
        }
    }
    return NULL;
}
