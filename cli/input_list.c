#include "input_list.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char BLANKS[] = " \t";

bool input_list_add(input_list *list, const char *name, gesso_error *error) {
    size_t count = list->count;
    bool is_full = (count & (count - 1)) == 0;
    char **files = is_full ? reallocarray(list->paths, 2 * count + 1, sizeof *files) : list->paths;
    if (files) {
        list->paths = files;
        files[count] = strdup(name);
        list->count += files[count] != NULL;
    }
    return list->count > count || gesso_fail_as(error, GESSO_ERROR_MEMORY, "out of memory");
}

static bool add_line(input_list *list, char *line, size_t length, gesso_error *error) {
    while (length > 0 && strchr(BLANKS, line[length - 1])) {
        length--;
    }
    line[length] = '\0';
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    line += strspn(line, BLANKS);
    return !*line || *line == '#' || input_list_add(list, line, error);
}

static bool read_lines(input_list *list, const char *path, FILE *file, gesso_error *error) {
    char line[PATH_MAX];
    size_t length = 0;
    size_t number = 1;
    for (int byte = 0; byte != EOF; number += byte == '\n') {
        byte = getc(file);
        if (byte == EOF || byte == '\n' || byte == '\r') {
            if (!add_line(list, line, length, error)) {
                return false;
            }
            length = 0;
        } else if (byte == '\0' || length == sizeof line - 1) {
            return gesso_fail(error, "%s:%zu: a list must be UTF-8 text, with one name a line",
                              path, number);
        } else {
            line[length++] = (char)byte;
        }
    }
    return !ferror(file) || gesso_fail(error, "%s: %s", path, strerror(errno));
}

bool input_list_read(input_list *list, const char *path, gesso_error *error) {
    size_t earlier_count = list->count;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file) {
        return gesso_fail(error, "%s: %s", path, strerror(errno));
    }
    bool ok = read_lines(list, path, file, error);
    if (file != stdin) {
        fclose(file);
    }
    return ok &&
           (list->count > earlier_count || gesso_fail(error, "%s: the list names no file", path));
}

void input_list_release(input_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free(list->paths);
}
