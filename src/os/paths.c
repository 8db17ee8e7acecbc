#include "os/paths.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool gesso_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool gesso_path_is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool gesso_path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool gesso_path_resolve(const char *path, char resolved[PATH_MAX]) {
    return realpath(path, resolved) != NULL;
}

bool gesso_path_is_within(const char *path, const char *folder) {
    char inner[PATH_MAX];
    char outer[PATH_MAX];
    if (!gesso_path_resolve(path, inner) || !gesso_path_resolve(folder, outer)) {
        return false;
    }
    size_t length = strcmp(outer, "/") == 0 ? 0 : strlen(outer);
    return strncmp(inner, outer, length) == 0 && inner[length] == '/';
}

bool gesso_path_match_case(char *path) {
    char *slash = strrchr(path, '/');
    char *part = slash ? slash + 1 : path;
    char first = *part;
    *part = '\0';
    DIR *folder = opendir(slash ? path : ".");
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
    return found;
}

void gesso_make_folders(const char *path, bool are_private) {
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, are_private ? S_IRWXU : S_IRWXU | S_IRWXG | S_IRWXO);
    }
}
