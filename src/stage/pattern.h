/* The names of outputs: patterns with {name} and %04d. */
#ifndef GESSO_STAGE_PATTERN_H
#define GESSO_STAGE_PATTERN_H

#include "stage/inputs.h"

#include <limits.h>

/* In any letter case. */
bool gesso_path_has_suffix(const char *path, const char *suffix);

/* Whether the name, which may be NULL, is that of an HTML file. */
bool gesso_path_is_page(const char *path);

/* A pattern may be NULL, which stands for an output that was not asked for. */
bool gesso_pattern_has_name(const char *pattern);
bool gesso_pattern_has_number(const char *pattern);

/* Fills in a pattern, in one pass: nothing in the input's name is taken for a placeholder. The
 * path of a NULL pattern is empty. */
bool gesso_pattern_expand(const char *pattern, const gesso_subject *named, size_t number,
                          char path[PATH_MAX], gesso_error *error);

/* How many frames these inputs can have with no doubt whose a file is. With {name}%d, frame 10 of
 * "a" would be frame 0 of "a1". */
size_t gesso_pattern_frames_apart(const char *pattern, const gesso_subjects *list);

/* Whether the outputs are numbered, hold frames in any way, and are each input's own. */
bool gesso_has_numbers(const gesso_choices *given);
bool gesso_has_frames(const gesso_choices *given);
bool gesso_is_batch(const gesso_choices *given);

#endif
