/* Asking the file system about names, and making folders. */
#ifndef GESSO_OS_PATHS_H
#define GESSO_OS_PATHS_H

#include <gesso/system.h>

#include <limits.h>

/* It follows links. */
bool gesso_path_exists(const char *path);

bool gesso_path_is_link(const char *path);

/* Gives the absolute path with no link, "." or ".." in it. Fails where nothing has that name. */
bool gesso_path_resolve(const char *path, char resolved[PATH_MAX]);

/* Whether `path` exists and lies below `folder`, once the links of both are resolved. */
bool gesso_path_is_within(const char *path, const char *folder);

/* Respells the last part of `path` in the letter case that its folder has it in, if it has it. Of
 * several spellings the lowest wins, so that the folder's order does not matter. */
bool gesso_path_match_case(char *path);

/* Makes the folders that lead to the file at `path`; if private, for their owner's eyes alone. One
 * that cannot be made shows when the file is opened. */
void gesso_make_folders(const char *path, bool are_private);

#endif
