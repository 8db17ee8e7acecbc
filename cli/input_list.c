#include "input_list.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char BLANKS[] = " \t";

static bool append(options *given, const char *name, gesso_error *error) {
    size_t count = given->file_count;
    bool is_full = (count & (count - 1)) == 0;
    char **files =
        is_full ? reallocarray(given->files, 2 * count + 1, sizeof *files) : given->files;
    if (files) {
        given->files = files;
        files[count] = strdup(name);
        given->file_count += files[count] != NULL;
    }
    return given->file_count > count || gesso_fail(error, "out of memory");
}

static bool add_line(options *given, char *line, size_t length, gesso_error *error) {
    while (length > 0 && strchr(BLANKS, line[length - 1])) {
        length--;
    }
    line[length] = '\0';
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    line += strspn(line, BLANKS);
    return !*line || *line == '#' || append(given, line, error);
}

static bool read_lines(options *given, FILE *file, gesso_error *error) {
    char line[PATH_MAX];
    size_t length = 0;
    size_t number = 1;
    for (int byte = 0; byte != EOF; number += byte == '\n') {
        byte = getc(file);
        if (byte == EOF || byte == '\n' || byte == '\r') {
            if (!add_line(given, line, length, error)) {
                return false;
            }
            length = 0;
        } else if (byte == '\0' || length == sizeof line - 1) {
            return gesso_fail(error, "%s:%zu: a list must be UTF-8 text, with one name a line",
                              given->list, number);
        } else {
            line[length++] = (char)byte;
        }
    }
    return !ferror(file) || gesso_fail(error, "%s: %s", given->list, strerror(errno));
}

bool input_list_read(options *given, gesso_error *error) {
    if (!given->list) {
        return true;
    }
    char **named = given->files;
    size_t named_count = given->file_count;
    given->files = NULL;
    given->file_count = 0;
    given->owns_files = true;
    for (size_t i = 0; i < named_count; i++) {
        if (!append(given, named[i], error)) {
            return false;
        }
    }
    FILE *file = strcmp(given->list, "-") == 0 ? stdin : fopen(given->list, "re");
    if (!file) {
        return gesso_fail(error, "%s: %s", given->list, strerror(errno));
    }
    bool ok = read_lines(given, file, error);
    if (file != stdin) {
        fclose(file);
    }
    return ok && (given->file_count > named_count ||
                  gesso_fail(error, "%s: the list names no file", given->list));
}

void input_list_release(options *given) {
    if (given->owns_files) {
        for (size_t i = 0; i < given->file_count; i++) {
            free(given->files[i]);
        }
        free(given->files);
    }
}
