/* The names of outputs: patterns with {name} and %04d. */
#ifndef CLI_PATTERN_H
#define CLI_PATTERN_H

#include "input.h"

#include <limits.h>

/* A pattern may be NULL, which stands for an output that was not asked for. */
bool pattern_has_name(const char *pattern);
bool pattern_has_number(const char *pattern);

/* Fills in a pattern, in one pass: nothing in the input's name is taken for a placeholder. The
 * path of a NULL pattern is empty. */
bool pattern_expand(const char *pattern, const input *named, size_t number, char path[PATH_MAX],
                    gesso_error *error);

/* How many frames these inputs can have with no doubt whose a file is. With {name}%d, frame 10 of
 * "a" would be frame 0 of "a1". */
size_t pattern_frames_apart(const char *pattern, const inputs *list);

/* Makes the missing folders above `path`. A failure shows when the file is written. */
void make_folders(const char *path);

#endif
