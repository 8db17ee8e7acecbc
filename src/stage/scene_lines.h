/* The lines of a scene file: a name, and a value that runs to a comment or the line's end. */
#ifndef GESSO_STAGE_SCENE_LINES_H
#define GESSO_STAGE_SCENE_LINES_H

#include "base/text.h"

/* Cuts up a line in place. `*name` is empty for a blank line or a comment, and `*value` is NULL
 * after a name alone. */
bool gesso_scene_line_split(char *line, const char **name, const char **value, gesso_error *error);

/* Appends a line that gives back just this value. An empty one is left out. */
bool gesso_scene_line_write(gesso_string *file, const char *name, const char *value,
                            gesso_error *error);

#endif
