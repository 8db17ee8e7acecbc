/* Finding the files that a model names: material libraries, buffers and textures. A model may come
 * from a stranger, so it gets only those of its own folder and of the allowed ones. */
#ifndef GESSO_FORMATS_MESH_SIBLING_H
#define GESSO_FORMATS_MESH_SIBLING_H

#include "formats/mesh/draft.h"

#include <limits.h>

typedef enum gesso_sibling {
    GESSO_SIBLING_FOUND,
    GESSO_SIBLING_MISSING,
    /* The name leads out of the folders. Whether there is such a file is not told. */
    GESSO_SIBLING_OUTSIDE
} gesso_sibling;

/* Gives the path of the regular file that `name` means in the file at `from`, if there is one.
 * The name may have backslashes, percent escapes, the wrong letter case, or leading folders that
 * only existed on its author's machine. */
gesso_sibling gesso_find_sibling(const gesso_model_desc *desc, const char *from, const char *name,
                                 char path[PATH_MAX]);

/* A format for printf, which takes what was wanted ("texture") and its name. */
#define GESSO_OUTSIDE_MESSAGE                                                                      \
    "cannot find the %s %s within the model's folder; --allow-folder DIR adds a folder"

/* Warns of every file that is missing, but only of the first that is outside. */
void gesso_warn_of_sibling(gesso_draft *draft, gesso_sibling result, const char *what,
                           const char *name);

#endif
