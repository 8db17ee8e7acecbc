#include "formats/mesh/sibling.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Respells the last part of `path`, which starts at `part`, as its folder has it. Of several
 * spellings the lowest wins, so that the folder's order does not matter. */
static void match_case(char *path, char *part) {
    char first = *part;
    *part = '\0';
    DIR *folder = opendir(part == path ? "." : path);
    *part = first;
    bool found = false;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, part) == 0 && (!found || strcmp(entry->d_name, part) < 0)) {
            memcpy(part, entry->d_name, strlen(part) + 1);
            found = true;
        }
    }
    if (folder) {
        closedir(folder);
    }
}

static bool find_in(const char *folder, int folder_length, const char *name, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%.*s%s", folder_length, folder, name) >= PATH_MAX) {
        return false;
    }
    for (char *part = path + folder_length; *part;) {
        char *end = part + strcspn(part, "/");
        char separator = *end;
        *end = '\0';
        if (*part && access(path, F_OK) != 0) {
            match_case(path, part);
        }
        *end = separator;
        part = end + (separator != '\0');
    }
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool find_spelling(const char *from, const char *name, char path[PATH_MAX]) {
    const char *slash = strrchr(from, '/');
    int folder_length = slash ? (int)(slash + 1 - from) : 0;
    bool found = find_in(from, *name == '/' ? 0 : folder_length, name, path);
    while (!found && (name = strchr(name, '/'))) {
        name += strspn(name, "/");
        found = find_in(from, folder_length, name, path);
    }
    return found;
}

static bool decode_percents(char *text) {
    char *out = text;
    for (; *text; text++) {
        *out = *text;
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            const char digits[] = {text[1], text[2], '\0'};
            *out = (char)strtol(digits, NULL, 16);
            text += 2;
        }
        out++;
    }
    *out = '\0';
    return out != text;
}

bool gesso_find_sibling(const char *from, const char *name, char path[PATH_MAX]) {
    char spelling[PATH_MAX];
    if (snprintf(spelling, sizeof spelling, "%s", name) >= PATH_MAX) {
        return false;
    }
    for (char *c = spelling; (c = strchr(c, '\\'));) {
        *c = '/';
    }
    return find_spelling(from, spelling, path) ||
           (decode_percents(spelling) && find_spelling(from, spelling, path));
}
