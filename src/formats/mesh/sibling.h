/* Finding the files that a model names: material libraries, buffers and textures. */
#ifndef GESSO_FORMATS_MESH_SIBLING_H
#define GESSO_FORMATS_MESH_SIBLING_H

#include <limits.h>
#include <stdbool.h>

/* Gives the path of the regular file that `name` means in the file at `from`, if there is one.
 * The name may have backslashes, percent escapes, the wrong letter case, or leading folders that
 * only existed on its author's machine. */
bool gesso_find_sibling(const char *from, const char *name, char path[PATH_MAX]);

#endif
